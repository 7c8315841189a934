use passlab_model::source::apply_edits;

use super::{material, pass, with_cursor};
use crate::Compiler;

/// The texts that change.
fn renamed(project: &[(&str, &str)], new: &str) -> Result<String, String> {
    let (files, path, offset) = with_cursor(project);
    Ok(Compiler::new()
        .editor(&files)
        .rename(&path, offset, new)?
        .iter()
        .map(|file| apply_edits(&files[&file.path], &file.edits))
        .collect())
}

#[test]
fn a_derived_name_renames_what_it_is_derived_from() {
    let expected = pass("Out = Cover.Load(0) * CoverSize * CoverUVRect;").replace("read In", "read Cover");
    for (body, new) in [
        ("Out = In.Load(0) * ¦InSize * InUVRect;", "CoverSize"),
        ("Out = In.Load(0) * InSize¦ * InUVRect;", "CoverSize"),
        ("Out = In.Load(0) * InSi¦ze * InUVRect;", "Cover"),
        ("Out = In.Load(0) * InSize * InUV¦Rect;", "CoverUVRect"),
    ] {
        assert_eq!(renamed(&[("A.dsp", &pass(body))], new).as_ref(), Ok(&expected));
    }
    let text = renamed(&[("A.dsp", &pass("Out = Ga¦in;"))], "GridSize").unwrap();
    assert!(text.contains("param GridSize = 2.0") && text.contains("Out = GridSize;"));
    let custom = "/// @custom\nfloat4 F(Texture2D Map) { return Map.Sample(MapSam¦pler, 0); }";
    let expected = custom.replace('¦', "").replace("Map", "Sky");
    assert_eq!(renamed(&[("H.dsh", custom)], "SkySampler"), Ok(expected));
}

#[test]
fn a_name_that_would_collide_is_refused_with_the_reason() {
    let slot = format!(
        "hlsl {{ static const float Shared = 1; struct S {{ float Radius; }}; }}\n{}",
        pass("S s = (S)0; float FarSize = s.Radius; Out = ¦In.Load(0) * FarSize;")
    );
    let custom = "/// @custom\nfloat F(float ¦a) { return a; }";
    let entry = material("").replace("void M", "void ¦M");
    for (path, text, new, reason) in [
        ("A.dsp", &*slot, "rgb", "swizzle"),
        ("A.dsp", &slot, "_m00", "swizzle"),
        ("A.dsp", &slot, "Load", "already uses"),
        ("A.dsp", &slot, "Radius", "already uses"),
        ("A.dsp", &slot, "Far", "`FarSize`"),
        ("A.dsp", &slot, "switch", "name of HLSL"),
        ("A.dsp", &slot, "lerp", "name of HLSL"),
        ("A.dsp", &slot, "View", "engine"),
        ("A.dsp", &slot, "Shared", "would break line 1 of A.dsp"),
        ("A.dsp", &slot, "UV", "would break"),
        ("A.dsp", "uniform float ¦A;", "lerp", "word of the pipeline"),
        ("A.dsp", &pass("float ¦a = 1; Out = a;"), "InSize", "in use"),
        ("A.dsp", &pass("float ¦a = 1; Out = a;"), "point", "reserved word `point`"),
        ("A.usf", "float ¦a;", "double2", "word of HLSL"),
        ("A.usf", "#define ¦K 2", "xy", "swizzle"),
        ("A.usf", "#define ¦K 2\nfloat F(Texture2D t) { return t.Load(K).x; }", "Load", "in use"),
        ("A.usf", "static float ¦g;\n#define ADD(v) (v + g)\nfloat F() { return ADD(1); }", "v", "in use"),
        ("A.usf", "static float g;\nstruct S { float ¦a; float F() { return g; } };", "g", "in use"),
        ("H.dsh", custom, "switch", "name of HLSL"),
        ("H.dsh", "struct S { float ¦a; float b; };\nfloat F() { S s = { 1, 2 }; return 1; }", "b", "two fields"),
        ("M.dss", &entry, "Other", "material `Other` already"),
    ] {
        let refusal = renamed(&[(path, text), ("O.dss", "export void Other(inout material m) { }")], new);
        assert!(refusal.as_ref().is_err_and(|refusal| refusal.contains(reason)), "{new} in {text}: {refusal:?}");
    }
}

#[test]
fn errors_that_were_there_do_not_stop_a_rename() {
    let text = renamed(&[("A.dsp", &pass("float ¦a = Oops; Out = a;"))], "b");
    assert_eq!(text, Ok(pass("float b = Oops; Out = b;")));
}

#[test]
fn a_uniform_takes_its_values_in_the_scene_along_whatever_its_case() {
    let scene = "[[object]]\nmesh = \"cube\"\nmaterial = \"M\"\nparameters = { U = 1.0 }\n[[activation]]\npipeline = \"A\"\noverrides = { K = 1.0 }";
    let (pipeline, material) = ("uniform float K;", material("m.Emissive = U;"));
    let text = renamed(&[("A.dsp", pipeline), ("M.dss", &material.replace("= U", "= ¦U")), ("Scene.toml", scene)], "V");
    assert!(text.unwrap().contains("{ V = 1.0 }"));
    let text = renamed(&[("A.dsp", "uniform float ¦K;"), ("M.dss", &material), ("Scene.toml", scene)], "L");
    assert!(text.unwrap().contains("{ L = 1.0 }"));
}
