use passlab_dsp::{DecompileOptions, Decompiled, decompile, format};
use passlab_model::pipeline::*;

use crate::{TOUR, assert_file, bound, codes_of, path, pipeline};

pub fn in_place(pipeline: &Pipeline) -> Decompiled {
    decompile(pipeline, &DecompileOptions { origin: None, source_path: path(), output_path: path() })
}

pub fn mesh(pipeline: &mut Pipeline) -> &mut MeshPass {
    let meshes = pipeline.passes.iter_mut().map(|pass| &mut pass.kind);
    meshes.filter_map(|kind| if let PassKind::Mesh(mesh) = kind { Some(mesh) } else { None }).next().unwrap()
}

#[test]
fn the_text_is_canonical_formatted_and_rebased() {
    let options = DecompileOptions {
        origin: Some("/Game/Test.Test".into()),
        source_path: path(),
        output_path: "Out/Game/Test.dsp".into(),
    };
    let Decompiled { text, warnings } = decompile(&bound(TOUR).pipeline, &options);
    assert_eq!(warnings, []);
    assert_file("tests/language/tour.decompiled.dsp", &text);
    assert_eq!(format(&path(), &text), Ok(text));
}

#[test]
fn defaults_are_left_out() {
    let text = "#pragma pipeline(Order = 0, Views = Editor | Game)\nuniform float2 A = 0;\nbuffer B : R8(Scale = 1, Resolution = Render, Clear = 0, Mips = 1);\n\
        pass P : compute { Injection = BeforePostProcess; Enabled = true; Entry = Main; Dispatch = B * 1; write B = B; hlsl {[numthreads(1, 1, 1)] void Main() { }} }";
    let expected = "uniform float2 A;\n\nbuffer B : R8;\n\npass P : compute\n{\n    write B;\n    hlsl\n    {[numthreads(1, 1, 1)] void Main() { }}\n}\n";
    assert_eq!(in_place(&pipeline(text)).text, expected);
}

#[test]
fn what_text_cannot_say_is_a_warning_and_a_comment() {
    type Change = fn(&mut Pipeline);
    let cases: [(&str, Change); 9] = [
        ("DSH9211", |it| it.passes[4].kind = PassKind::Fullscreen(PassCode::Shared { entry: String::new() })),
        ("DSH9215", |it| mesh(it).filter = vec![vec![FilterTerm::Layer(vec![String::new()])]]),
        ("DSH9216", |it| it.views.clear()),
        ("DSH9217", |it| mesh(it).usage.clear()),
        ("DSH9219", |it| it.passes[2].params[0].source = ParamSource::Constant(Value::Texture(None))),
        ("DSH9220", |it| mesh(it).depth = MeshDepth::Own(String::new())),
        ("DSH9221", |it| it.passes[0].name = "two words".into()),
        ("DSH9222", |it| it.buffers.clear()),
        ("DSH9223", |it| it.parameters[0].group = "A @sort 1".into()),
    ];
    assert_eq!(in_place(&pipeline(TOUR)).warnings, []);
    for (code, change) in cases {
        let mut changed = pipeline(TOUR);
        change(&mut changed);
        let Decompiled { text, warnings } = in_place(&changed);
        assert_eq!(codes_of(&warnings)[0], code);
        assert_eq!(text.starts_with(&format!("// {code}")), code <= "DSH9220");
    }
}
