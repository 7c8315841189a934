//! Large constants, which a host binds as a buffer and a stand-alone shader looks up in a function.

use passlab_hlsl::{Options, TABLES};

use crate::cases::ENTRY;
use crate::compiling::{compile, describe, hosted, module};
use crate::gpu::{self, Resource, floats, run, zeros};

/// The numbers from 0 up.
fn count_to(length: u32) -> String {
    (0..length).map(|number| format!("{number},")).collect()
}

/// `body` has `One`, which is 1 at run time.
#[track_caller]
fn assert_value(declarations: &str, body: &str, wanted: [f32; 4]) {
    let source = format!("{declarations} float4 Test(float4 In) {{ int One = In.x; {body} }}{ENTRY}");
    for options in [hosted(&[]), Options::default()] {
        let output = compile(&source, &options);
        assert_eq!(describe(&source, &output), "");
        let module = output.module.unwrap();
        let mut resources = vec![("CaseInput", floats(&[1.; 4])), ("CaseOutput", zeros(4))];
        if options.host.is_some() {
            resources.push((TABLES, Resource::Buffer(module.tables.clone())));
        }
        assert_eq!(run(&module, &resources, [1, 1]).floats("CaseOutput"), wanted);
    }
}

#[test]
fn a_table_may_be_longer_than_a_constructor_and_is_passed_without_a_copy() {
    let declarations = format!(
        "static const int Table[] = {{ {} -5 }}; int Get(int list[2101], int i) {{ return list[i]; }}",
        count_to(2100)
    );
    assert_value(
        &declarations,
        "return float4(Get(Table, One + 1500), Table[One + 2099], Table[7], 0);",
        [1501., -5., 7., 0.],
    );
}

#[test]
fn tables_hold_any_type() {
    let declarations =
        format!("struct Row {{ float2x2 M; bool B; int16_t S; }}; static Row Rows[4][3] = {{ {} }};", count_to(72));
    let body = format!(
        "float local[] = {{ {} 1.0 / 0.0 }}; Row row = Rows[One][2]; return float4(row.M[0][1], row.B, row.S, isinf(local[One + 69]));",
        count_to(70)
    );
    assert_value(&declarations, &body, [31., 1., 35., 1.]);
}

#[test]
fn a_variable_starts_as_a_copy_of_its_table() {
    let list = count_to(66);
    let body = format!(
        "uint own[] = {{ {list} }}; own[One] = 100; State[One] += 200; return float4(own[One], own[One + 64], State[One], State[One + 64]);"
    );
    assert_value(&format!("static uint State[] = {{ {list} }};"), &body, [100., 65., 201., 65.]);
}

#[test]
fn a_table_that_is_not_indexed_at_run_time_is_not_bound() {
    let source =
        format!("static float Table[] = {{ {} }}; float4 Test(float4 In) {{ return Table[70]; }}{ENTRY}", count_to(99));
    assert!(module(&source, &hosted(&[])).tables.is_empty());
}

#[test]
fn a_long_list_of_variables_is_no_constructor() {
    let source =
        format!("float4 Test(float4 In) {{ float all[] = {{ In.x, {} }}; return all[In.y]; }}{ENTRY}", count_to(2047));
    gpu::shader(&module(&source, &Options::default()).wgsl);
}
