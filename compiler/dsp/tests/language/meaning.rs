//! What valid text means, and what is made of text that is partly broken.

use passlab_dsp::bind;
use passlab_model::frame::Resolution;
use passlab_model::pipeline::*;

use crate::{bound, codes_of, path, pipeline};

#[test]
fn constants_fold_in_double_precision() {
    let cases: [(&str, &[f64]); 16] = [
        ("1 + 2 * 3 - -4", &[11.0]),
        ("7 % 4 + 1. / 8", &[3.125]),
        ("0x10 + 010 + .5f + 1e1h", &[36.5]),
        ("0.1 + 0.2", &[0.1 + 0.2]),
        ("1 < 2 && !(2 <= 1) || false ? 5 : 6", &[5.0]),
        ("float3(float2(1, 2), 3).bgr * 2", &[6.0, 4.0, 2.0]),
        ("(float2)3 + K[1]", &[5.0, 5.0]),
        ("{ K.y, 9 }", &[2.0, 9.0]),
        ("sin(0.25) + cos(0.5) * 2", &[-1.0]),
        ("atan2(1, 0)", &[std::f64::consts::FRAC_PI_2]),
        ("dot(K, K) + length(float2(3, 4)) + distance(K, K + float2(0, 1))", &[11.0]),
        ("cross(float3(1, 0, 0), float3(0, 1, 0))", &[0.0, 0.0, 1.0]),
        ("normalize(float2(0, -3))", &[0.0, -1.0]),
        ("lerp(K, 4, 0.5)", &[2.5, 3.0]),
        ("pow(Exponent = 3, Base = 2) + step(1, 2) + round(2.5)", &[11.0]),
        ("clamp(9, 0, 2) + smoothstep(0, 2, 1) + frac(-0.25)", &[3.25]),
    ];
    for (expr, expected) in cases {
        let ty = ["float", "float2", "float3"][expected.len() - 1];
        let text = format!("const float2 K = float2(1, 2); uniform {ty} A = {expr};");
        assert_eq!(pipeline(&text).parameters[0].default, Value::Float(expected.to_vec()), "{expr}");
    }
}

#[test]
fn constants_differ_from_materials_as_the_manual_says() {
    let param = |expr: &str| {
        let text = format!("pass P : compute {{ write SceneColor; param A = {expr}; hlsl {{ }} }}");
        pipeline(&text).passes[0].params[0].source.clone()
    };
    let cases = [
        ("pow(-2.0, 2.0)", Value::Float(vec![4.0])),
        ("pow(0, 0)", Value::Float(vec![1.0])),
        ("abs(-1) + clamp(9, 0, 2) + max(1, 3) + min(4, 5) + sign(-7)", Value::Int(9)),
        ("max(1, 3.0)", Value::Float(vec![3.0])),
        ("floor(3)", Value::Float(vec![3.0])),
        ("1.0 == 1.000001", Value::Bool(false)),
    ];
    for (expr, expected) in cases {
        assert_eq!(param(expr), ParamSource::Constant(expected), "{expr}");
    }
}

#[test]
fn an_intrinsic_takes_the_arguments_that_it_takes_in_a_material() {
    let messages = |expr: &str| {
        let found = bound(&format!("const float3 K = {expr};")).diagnostics;
        found.into_iter().map(|diagnostic| diagnostic.message).collect::<Vec<_>>()
    };
    assert_eq!(messages("rcp(2) + sqrt(Input = 2) + cross(1, 2)"), [""; 0]);
    assert_eq!(messages("rcp(value = 2)"), ["the arguments of `rcp` have no names"]);
    assert_eq!(messages("cross(float2(1, 2), 3)"), ["`cross` takes `float3` values"]);
}

#[test]
fn a_param_reduces_to_a_scale_and_an_offset() {
    let cases =
        [("U", 1.0, 0.0), ("2 - (U + 1) * 3", -3.0, -1.0), ("-(1 + U) / 4", -0.25, -0.25), ("K * +U - K", 2.0, -2.0)];
    for (expr, multiplier, offset) in cases {
        let text = format!(
            "uniform int U; const int K = 2; pass P : compute {{ write SceneColor; param A = {expr}; hlsl {{ }} }}"
        );
        assert_eq!(
            pipeline(&text).passes[0].params[0].source,
            ParamSource::Parameter { name: "U".into(), multiplier, offset }
        );
    }
}

#[test]
fn conditions_choose_the_lines() {
    let defines = [("Q", "2"), ("EMPTY", ""), ("NAME", "high"), ("DS_SUBSTRATE", "1")]
        .map(|(name, value)| (name.into(), value.into()));
    let cases = [
        ("Q * 3 == 6 && EMPTY == 1 && ABSENT == 0", true),
        ("-7 / 2 == -3 && -7 % 2 == -1 && 0x100000000 > 1", true),
        ("defined(Q) && !defined ABSENT && NAME == \"high\" && NAME != \"low\"", true),
        ("DS_ENGINE_MAJOR * 100 + DS_ENGINE_MINOR >= 508", true),
        ("LOCAL + 16 // why", false),
        ("DS_SUBSTRATE || defined(GONE)", false),
    ];
    for (condition, is_true) in cases {
        let text = format!(
            "#define LOCAL -0x10 // hex\n#define GONE\n#undef GONE\n  # if {condition}\nuniform int Yes;\n#elif 1\nuniform int No;\n#else\n$\n#endif"
        );
        let bound = bind(&path(), &text, &defines, None);
        assert!(!bound.has_errors(), "{condition}: {:?}", bound.diagnostics);
        let names: Vec<&str> = bound.pipeline.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        assert_eq!(names, [if is_true { "Yes" } else { "No" }], "{condition}");
    }
}

#[test]
fn a_block_keeps_its_text_and_ends_at_its_own_brace() {
    let code = "\n#if A\n#define B }\n#error $\n  /* } */ \"}\" // }\n /// }\n { 'x' 1.xxx }\n#endif\n";
    let text = format!("#if 0\nhlsl {{\n#endif\n}}\n#endif\nhlsl {{{code}}}");
    assert_eq!(pipeline(&text).shared_hlsl.unwrap().text, code);
}

#[test]
fn contextual_words_are_names_elsewhere() {
    let text = "buffer pass : R8; uniform float hlsl; pass buffer : compute { read read = pass; write write = SceneColor; param param = hlsl; hlsl { } }";
    let pass = &pipeline(text).passes[0];
    assert_eq!((&*pass.name, &*pass.reads[0].slot, &*pass.reads[0].buffer), ("buffer", "read", "pass"));
}

#[test]
fn a_resolution_follows_the_first_writer_in_frame_order() {
    let resolution = |second| {
        let text = format!(
            "buffer B : R8; pass P : clear {{ Injection = EndOfView; write B; }} pass Q : clear {{ Injection = PostProcess.{second}; write B; }}"
        );
        pipeline(&text).buffers[0].size
    };
    assert_eq!(resolution("TranslucencyAfterDOF"), BufferSize::Scaled { resolution: Resolution::Render, scale: 1.0 });
    assert_eq!(resolution("AfterMotionBlur"), BufferSize::Scaled { resolution: Resolution::Output, scale: 1.0 });
}

#[test]
fn one_broken_part_hides_no_other_and_causes_no_more() {
    let text = "uniform float Gain = 1 +;\nbuffer A R8;\nbuffer B : R9\nbuffer C : R9;\n\
        pass P : copy { read A; write ; Value = 1; }\n\
        pass Q : compute { read B; write C; param K = Gain; param L = Lost; hlsl { ' } }\n\
        pass R : clear { write SceneColor; }";
    let bound = bound(text);
    assert_eq!(
        codes_of(&bound.diagnostics),
        ["DSH2151", "DSH3301", "DSH2311", "DSH2304", "DSH7305", "DSH7311", "DSH4404"]
    );
    assert_eq!(bound.pass_faults.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn only_a_faulty_conditional_silences_the_later_stages() {
    let found = |directives: &str| codes_of(&bound(&format!("{directives}\nuniform Nonsense A;")).diagnostics);
    assert_eq!(found("#if 1 +\n#endif"), ["DSH1034"]);
    assert_eq!(found("#define DS_A\n#if 1\n#else B\n#endif"), ["DSH1039", "DSH1042", "DSH4201"]);
}

#[test]
fn reading_the_shadow_map_says_what_to_do_instead() {
    let found = bound("pass P : copy { read ShadowMap; write SceneColor; }").diagnostics;
    assert_eq!(codes_of(&found), ["DSH4403"]);
    assert!(
        found[0].help.as_ref().is_some_and(|help| help.contains("viewed but not read") && help.contains("mesh pass"))
    );
}

#[test]
fn suppression_reaches_a_file_or_one_line() {
    let cases: [(&str, &[&str]); 9] = [
        ("buffer A : R8;\n#if 0\n#pragma disable_warning(dsh1, DSH7356)\n#endif", &["DSH7236"]),
        ("buffer A : R8; // disable_warning DSH7357,DSH7356\nbuffer B : R8;", &["DSH7356"]),
        ("// disable_warning DSH7356\n\n// more\nbuffer A : R8;", &[]),
        ("// disable_warning DSH7356\n/// A doc line is code.\nbuffer A : R8;", &["DSH7356"]),
        ("// disable_error DSH7356\nbuffer A : R8;", &["DSH7356"]),
        (
            "#pragma disable_warning(DSH7326)\npass P : clear { Injection = AfterBasePass; write SceneColor; }",
            &["DSH7326"],
        ),
        ("pass P : clear { Tint = 1; write SceneColor; } // disable_error DSH7310", &[]),
        ("pass P : clear { write Absent; } // disable_error DSH4403", &["DSH4403"]),
        ("pass P : clear { write Absent; Tint = 1; } // disable_error DSH4403", &["DSH7310"]),
    ];
    for (text, expected) in cases {
        assert_eq!(codes_of(&bound(text).diagnostics), expected, "{text}");
    }
}

#[test]
fn a_pass_whose_error_is_suppressed_runs_only_if_it_can() {
    let bound = bound(
        "#pragma disable_error(DSH7310 DSH7328)\npass P : clear { Tint = 1; write SceneColor; }\npass Q : clear { write Velocity; }",
    );
    assert_eq!(bound.diagnostics, []);
    assert_eq!(bound.pass_faults.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true]);
}
