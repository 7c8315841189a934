use passlab_model::source::{Files, apply_edits};

use crate::Compiler;

const HEADER: &str = "/// Weighs the channels.\nfloat Grey(float3 Colour, float Gain = 1.0) { return Colour.g * Gain; }\n\
    struct Hit { float3 Point; float Depth; };\nuniform float Shared = 1.0;\n";
const PIPELINE: &str = "buffer Heat : R16F(Export = true);\n\
    pass P : fullscreen { Material = \"M\"; read Warm = Heat; write SceneColor; param Tint = 1; }\n";

/// A project with `text` as its file `path`, and the place of the `|` in it.
fn project(path: &str, text: &str) -> (Files, u32) {
    let others = [("Lib.dsh", HEADER), ("CP_Heat.dsp", PIPELINE)];
    let mut files: Files = others.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    files.insert("M.dss".into(), material("m.Emissive = Tint.rgb;").into());
    files.insert(path.into(), text.replacen('|', "", 1).into());
    (files, text.find('|').expect("the text has a cursor") as u32)
}

fn material(body: &str) -> String {
    format!(
        "#include \"Lib\"\n// 颜色 😀\nuniform float4 Tint = 1;\nuniform Texture2D Map;\nexport void M(inout material m) {{\n{body}\n}}\n"
    )
}

fn offered_in(path: &str, text: &str) -> Vec<String> {
    let (files, offset) = project(path, text);
    Compiler::new()
        .editor(&files)
        .complete(path, offset)
        .map_or(Vec::new(), |all| all.items.into_iter().map(|item| item.label).collect())
}

#[track_caller]
fn assert_offers(path: &str, text: &str, present: &str, absent: &str) {
    let labels = offered_in(path, text);
    for word in present.split_whitespace() {
        assert!(labels.iter().any(|label| label == word), "{text}: no `{word}` in {labels:?}");
    }
    for word in absent.split_whitespace() {
        assert!(labels.iter().all(|label| label != word), "{text}: `{word}` is offered");
    }
}

#[test]
fn completion_knows_its_place_in_half_typed_code() {
    for (body, present, absent) in [
        ("float x = UE.|", "Fresnel TexCoord DreamPassOutput", "Tint sin"),
        ("float x = UE.Fre|; m.Opacity = 1;", "Fresnel", "Tint"),
        ("float x = UE.Fresnel(|", "ExponentIn Exponent Normal", "Tint"),
        ("float x = UE.Fresnel(Exponent = max(1, 2), |);", "Normal", "Tint"),
        ("float x = UE.Fresnel(ExponentIn = |", "Tint Shared Grey lerp", "Normal"),
        ("float2 x = UE.Panner(|", "Coordinate Tint", ""),
        ("float4 x = UE.SceneTexture(SceneTextureId = Post|", "PostProcessInput0 SceneDepth", "Tint"),
        ("float4 x = UE.SceneTexture(SceneTextureId = SceneDepth).|", "Color Size InvSize", "Tint"),
        ("float x = UE.ScreenPosition().ViewportUV.|", "x y xy rg", "z"),
        ("float x = UE.Expression(Class = \"Fresnel\", |", "ExponentIn", "Tint"),
        ("float4 x = UE.DreamPassBuffer(Pipeline = \"|\");", "CP_Heat", "Tint"),
        ("float4 x = UE.DreamPassBuffer(Pipeline = \"CP_Heat\", Buffer = \"|\");", "Heat", "CP_Heat"),
        ("float4 x = UE.UserSceneTexture(UserSceneTexture = \"|\").Color;", "Warm", "Heat"),
        ("m.|", "BaseColor EmissiveColor WorldPositionOffset", "WPO x"),
        ("float3 c = 1; m.Opacity = (c * 2).|", "x xyz rgb", "w"),
        ("const int N = 2; Hit h[N]; m.Opacity = h[1].|", "Point Depth", "x"),
        ("float4 x = Map.|", "Sample SampleLevel", "x"),
        ("float a = 1; { float b = 2; } for (int i = 0; i < 2; i++) { a = | } float c;", "a i m", "b c"),
        ("m.Opacity = Grey(|", "Colour Gain Tint", ""),
        ("// UE.|", "", "Fresnel Tint"),
    ] {
        assert_offers("M.dss", &material(body), present, absent);
    }
}

#[test]
fn completion_knows_pragmas_tags_and_instances() {
    assert_offers("N.dss", "#pragma material(Domain = Surface, |", "BlendMode TwoSided", "Parent Surface");
    assert_offers("N.dss", "#pragma material(BlendMode = Tr|)", "Translucent Masked", "TwoSided");
    assert_offers("N.dss", "/// @|\nuniform float A;", "slider custom", "uniform");
    assert_offers("N.dss", "/// @sampler |\nuniform Texture2D A;", "Normal LinearColor", "uniform");
    assert_offers("MI.dsi", "#pragma instance(|", "Parent TwoSided", "Domain");
    assert_offers("MI.dsi", "#pragma instance(Parent = \"|", "M", "MI");
    assert_offers("MI.dsi", "#pragma instance(Parent = \"M\")\nuniform float4 |", "Tint Map Shared", "");
    assert_offers("N.dss", "/// @custom\nfloat F() { return UE.|; }", "Time", "");
}

#[test]
fn hover_shows_a_declaration_and_its_doc() {
    for (body, code, doc) in [
        ("m.Opacity = Gr|ey(1);", "float Grey(float3 Colour, float Gain = 1.0)", "Weighs the channels."),
        ("m.Opacity = s|in(1);", "sin(Input)", "turns"),
        ("m.Opacity = Ti|nt.x;", "uniform float4 Tint = 1", ""),
        ("m.Emissive = Tint.z|yx;", "float3 zyx", ""),
        ("m.W|PO = 0;", "float3 WPO", "each vertex"),
        ("m.Opacity = UE.Pixel|Depth();", "UE.PixelDepth() : float", "view axis"),
        ("m.Opacity = UE.SceneTexture(Filt|ered = true).Color.r;", "bFiltered = false", "property"),
    ] {
        let (files, offset) = project("M.dss", &material(body));
        let hover = Compiler::new().editor(&files).hover("M.dss", offset).expect(body);
        assert_eq!(hover.code, code);
        assert!(hover.doc.contains(doc), "{body}: {}", hover.doc);
    }
}

#[test]
fn signature_help_follows_names_and_positions() {
    for (body, active) in [
        ("m.Opacity = lerp(1, max(2, 3), |", "Alpha"),
        ("m.Opacity = Grey(Gain = (1 + 2) * |", "float Gain = 1.0"),
        ("m.Opacity = UE.Fresnel(Normal = float3(0, 0, 1)|", "float3 Normal"),
    ] {
        let (files, offset) = project("M.dss", &material(body));
        let help = Compiler::new().editor(&files).signature_help("M.dss", offset).expect(body);
        let signature = &help.signatures[0];
        assert_eq!(&signature.label[signature.parameters[help.active_parameter].range()], active);
    }
}

#[test]
fn definitions_cross_files() {
    for (path, text, file, following) in [
        ("M.dss", material("m.Opacity = Grey(1, Ga|in = 2);"), "Lib.dsh", "Gain = 1.0"),
        ("M.dss", material("Hit h; h.De|pth = 1;"), "Lib.dsh", "Depth;"),
        ("M.dss", material("float a = 1; m.Opacity = |a;"), "M.dss", "a = 1"),
        ("N.dss", "#include \"L|ib\"".to_owned(), "Lib.dsh", "/// Weighs"),
        ("MI.dsi", "#pragma instance(Parent = \"|M\")".to_owned(), "M.dss", "M(inout"),
        ("MI.dsi", "#pragma instance(Parent = \"M\")\nuniform float4 Ti|nt = 0;".to_owned(), "M.dss", "Tint = 1"),
    ] {
        let (files, offset) = project(path, &text);
        let found = Compiler::new().editor(&files).definition(path, offset).expect(&text);
        assert_eq!(&*found.path, file);
        assert!(files[file][found.span.start as usize..].starts_with(following), "{text}");
    }
}

fn renamed(text: &str, new_name: &str) -> Result<Files, String> {
    let (mut files, offset) = project("M.dss", text);
    files.insert("MI.dsi".into(), "#pragma instance(Parent = \"M\")\nuniform float4 Tint = 0;".into());
    files.insert("scene.toml".into(), "[[object]]\nname = \"M\"\nmaterial = \"M\"\n".into());
    for file in Compiler::new().editor(&files).rename("M.dss", offset, new_name)? {
        files.insert(file.path.clone(), apply_edits(&files[&file.path], &file.edits).into());
    }
    Ok(files)
}

#[test]
fn renaming_a_uniform_follows_it_into_instances_and_params() {
    let files = renamed(&material("m.Emissive = Ti|nt.rgb; { float Tint = 1; m.Opacity = Tint; }"), "Hue").unwrap();
    assert_eq!(
        *files["M.dss"],
        material("m.Emissive = Hue.rgb; { float Tint = 1; m.Opacity = Tint; }").replace("4 Tint", "4 Hue")
    );
    assert!(files["MI.dsi"].ends_with("Hue = 0;"));
    assert!(files["CP_Heat.dsp"].contains("param Hue"));
}

#[test]
fn renaming_a_material_follows_it_into_every_reference() {
    let files = renamed(&material("").replace("void M", "void |M"), "M_New").unwrap();
    assert!(files["MI.dsi"].contains("Parent = \"M_New\""));
    assert!(files["CP_Heat.dsp"].contains("Material = \"M_New\""));
    assert_eq!(&*files["scene.toml"], "[[object]]\nname = \"M\"\nmaterial = \"M_New\"\n");
}

#[test]
fn renaming_reaches_named_arguments_and_custom_bodies() {
    let files = renamed(&material("m.Opacity = Grey(1, Ga|in = 2);"), "Scale").unwrap();
    assert_eq!(*files["Lib.dsh"], HEADER.replace("Gain", "Scale"));
    assert!(files["M.dss"].contains("Scale = 2"));
    let files = renamed("/// @custom\nfloat4 F(Texture2D |T) { return T.Sample(TSampler, 0); }", "Map").unwrap();
    assert!(files["M.dss"].ends_with("F(Texture2D Map) { return Map.Sample(MapSampler, 0); }"));
}

#[test]
fn renaming_refuses_what_would_change_meaning() {
    for (body, new_name) in [
        ("float |a = 1, b = 2;", "b"),
        ("float |a = 1;", "Tint"),
        ("float |a;", "for"),
        ("m.Opacity = s|in(1);", "wave"),
    ] {
        assert!(renamed(&material(body), new_name).is_err(), "{body} to {new_name}");
    }
}

#[test]
fn every_answer_survives_every_truncation() {
    let text = material("float3 c = UE.Fresnel(Normal = Map.Sample(UE.TexCoord()).xyz)[0]; m.Emissive = Grey(c);");
    for (offset, _) in text.char_indices() {
        let files: Files = [("M.dss".into(), text[..offset].into())].into();
        let replaced =
            Compiler::new().editor(&files).complete("M.dss", offset as u32).map(|completions| completions.replace);
        assert!(replaced.is_none_or(|span| span.touches(offset as u32)));
        Compiler::new().editor(&files).hover("M.dss", offset as u32);
        Compiler::new().editor(&files).signature_help("M.dss", offset as u32);
    }
}
