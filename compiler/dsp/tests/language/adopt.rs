use passlab_dsp::{adopt, write_filter};
use passlab_model::frame::{Injection, Requirement};
use passlab_model::pipeline::*;
use passlab_model::source::apply_edits;

use crate::decompile::mesh;
use crate::{TOUR, codes_of, path, pipeline};

type Change = fn(&mut Pipeline);

fn adopted(text: &str, change: impl FnOnce(&mut Pipeline)) -> Result<String, String> {
    let mut wanted = pipeline(text);
    change(&mut wanted);
    adopt(&path(), text, &wanted).map(|edits| apply_edits(text, &edits)).map_err(|found| codes_of(&found).concat())
}

#[test]
fn one_change_replaces_one_piece_of_text() {
    let cases: [(Change, &str, &str); 19] = [
        (|it| it.parameters[3].default = Value::Int(1), "Steps,", "Steps = 1,"),
        (|it| it.parameters[4].default = Value::Int(1), "Seed = 7", "Seed = 1"),
        (|it| it.parameters[1].default = Value::Float(vec![f64::from(0.1_f32)]), "", ""),
        (|it| it.parameters[1].default = Value::Float(vec![2.0]), "0.1;", "2.0;"),
        (|it| it.parameters[2].default = Value::Float(vec![1.0, 0.5, 0.25]), "Half, 0.0)", "Half, 0.25)"),
        (|it| it.parameters[1].slider = Some((0.0, 1.0)), "-1 2.5", "0 1"),
        (|it| it.parameters[1].group.clear(), "@group Look   ", ""),
        (|it| it.parameters[2].sort = 2, "uniform float3", "/// @sort 2\nuniform float3"),
        (|it| it.parameters[2].description = "New".into(), "/// First line.\n///\n/// Third line.", "/// @desc New"),
        (|it| it.parameters[5].default = Value::Texture(None), "/// @default /Game/T_Noise\n", ""),
        (|it| it.requires.clear(), " Requires = CustomStencil,", ""),
        (|it| it.injection = Injection::BeforePostProcess, "AfterOpaque", "BeforePostProcess"),
        (
            |it| it.buffers[0].size = BufferSize::Fixed([4, 2]),
            "Scale = Half, Clear = float2(1, 2)",
            "Clear = float2(1, 2), Size = int2(4, 2)",
        ),
        (|it| it.buffers[3].history = true, "RGBA16F;", "RGBA16F(History = true);"),
        (|it| mesh(it).blend = Blend::Replace, "Max", "Replace"),
        (|it| mesh(it).mode = MeshMode::OwnOrOverride, "(9);\n", "(9);\n    Mode = OwnOrOverride;\n"),
        (|it| it.passes[4].injection = Injection::AfterDof, "AfterTonemap", "AfterDOF"),
        (|it| drop(it.passes[4].params.pop()), "    param Pair = int2(1, 2);\n", ""),
        (|it| it.passes[7].reads[0].buffer = "Marks".into(), "read Late;", "read Late = Marks;"),
    ];
    for (change, before, after) in cases {
        for terminator in ["\n", "\r\n"] {
            let saved = |text: &str| text.replace('\n', terminator);
            assert_eq!(adopted(&saved(TOUR), change), Ok(saved(&TOUR.replacen(before, after, 1))), "{after}");
        }
    }
}

#[test]
fn new_text_fits_the_text_around_it() {
    let cases: [(&str, Change, &str); 5] = [
        (
            "// Title\n\n// About A\nuniform int A;",
            |it| it.requires.push(Requirement::PostProcess),
            "// Title\n\n#pragma pipeline(Requires = PostProcess)\n\n// About A\nuniform int A;",
        ),
        (
            "pass P : clear { write SceneColor; }",
            |it| it.passes[0].kind = PassKind::Clear([1.0; 4]),
            "pass P : clear { Value = 1; write SceneColor; }",
        ),
        (
            "uniform float A = 1 /* one */ + 2;",
            |it| it.parameters[0].default = Value::Float(vec![0.5]),
            "uniform float A = /* one */ 0.5;",
        ),
        (
            "uniform int A; // a",
            |it| it.parameters.push(Parameter { name: "B".into(), ..it.parameters[0].clone() }),
            "uniform int A; // a\nuniform int B;",
        ),
        (
            "/// Doc\nuniform int A;\n// b\nuniform int B;\n",
            |it| drop(it.parameters.remove(0)),
            "// b\nuniform int B;\n",
        ),
    ];
    for (text, change, expected) in cases {
        assert_eq!(adopted(text, change).as_deref(), Ok(expected));
    }
}

#[test]
fn what_cannot_be_adopted_safely_is_refused() {
    let set: Change = |it| it.parameters[0].default = Value::Int(1);
    assert_eq!(adopted("#if 1\nuniform int B;\n#endif", set), Err("DSH8149".into()));
    assert!(adopted("hlsl {\n#define A\n}", |_| {}).is_ok());
    assert_eq!(adopted(TOUR, |it| it.parameters[3].sort = 1), Err("DSH9107".into()));
    assert_eq!(adopted(TOUR, |it| it.views.clear()), Err("DSH9216".into()));
    assert_eq!(adopted(TOUR, |it| it.buffers[2].size = BufferSize::Fixed([0, 1])), Err("PL2007".into()));
    assert_eq!(codes_of(&adopt(&"M.dss".into(), "", &pipeline("")).unwrap_err()), ["DSH9227"]);
}

#[test]
fn a_typed_filter_is_written_as_typed_or_not_at_all() {
    let file = |filter: &str| {
        format!(
            "const int Id = 2;\nbuffer B : R8;\npass P : mesh {{ Filter = {filter}; /* kept */ write Output0 = B; }}"
        )
    };
    let text = file("Stencil(1)");
    let written = |filter| write_filter(&path(), &text, "P", filter).map(|edits| apply_edits(&text, &edits));
    let nested = "(Stencil(Id) | List(L)) & Layer(\"主 角\")";
    assert_eq!(written(nested), Ok(file(nested)));
    assert_eq!(written(" Layer(A); "), Ok(file("Layer(A)")));
    assert!(written("Stencil(256)").unwrap_err().contains("255"));
    for bad in ["", "Stencil(", "Stencil(1); Cull = None", "Stencil(1) /* */", "Stencil(1) //"] {
        assert!(written(bad).is_err(), "{bad}");
    }
    assert!(write_filter(&path(), &text, "Q", "Stencil(2)").unwrap_err().contains("`Q`"));
}
