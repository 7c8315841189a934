use passlab_hlsl::codes::UNREACHED;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Files, apply_edits};

use super::{diagnose, errors, files, material, pass};
use crate::Compiler;

/// The first file after fix all, which must leave the project without errors.
#[track_caller]
fn fixed(project: &[(&str, &str)]) -> String {
    let (mut files, (path, text)) = (files(project), project[0]);
    let fixed = apply_edits(text, &Compiler::new().editor(&files).fix_all(path));
    files.insert(path.into(), fixed.as_str().into());
    let left: Vec<_> = diagnose(&files).into_iter().filter(|it| it.is_error() || it.code == UNREACHED.code).collect();
    assert_eq!(left, [], "{fixed}");
    fixed
}

#[test]
fn glsl_in_a_pass_becomes_plain_hlsl() {
    for (glsl, hlsl) in [
        ("Out.rgb = vec3(0.5);", "Out.rgb = (float3)0.5;"),
        ("Out.rgb = float3(Gain * 2);", "Out.rgb = (float3)(Gain * 2);"),
        (
            "Out = vec4(mix(vec3(0), /* 中 */ vec3(Gain), fract(UV.x)), 1);",
            "Out = float4(lerp((float3)0, /* 中 */ (float3)Gain, frac(UV.x)), 1);",
        ),
        (
            "vec2 V = UV; Out = V == vec2(1) ? 1. : 0.; bool B = V != UV; Out += float(V == UV); Out += B && V == UV;",
            "float2 V = UV; Out = all(V == (float2)1) ? 1. : 0.; bool B = any(V != UV); Out += float(all(V == UV)); Out += B && all(V == UV);",
        ),
        ("Out.x = mod(UV.x + 1., 2.);", "Out.x = (UV.x + 1.) - 2. * floor((UV.x + 1.) / 2.);"),
        (
            "Out = texture(In, UV) + textureLod(In, UV, 0.);",
            "Out = In.SampleLevel(DP_LinearClamp, UV, 0) + In.SampleLevel(DP_LinearClamp, UV, 0.);",
        ),
        ("Out = texelFetch(In, textureSize(In, 0) / 2, 0);", "Out = In.Load(int3(int2(InSize.xy) / 2, 0));"),
        (
            "Out.xy = mat2(0, 1, -1, 0) * UV * dFdx(iTime);",
            "Out.xy = mul(UV, float2x2(0, 1, -1, 0)) * ddx(View.GameTime);",
        ),
        (
            "Out = Gian + Gian * DreamPassWeight\nOut *= SceneDepth.Load(0);",
            "Out = Gain + Gain * DP_Weight;\nOut *= In.Load(0);",
        ),
    ] {
        assert_eq!(fixed(&[("A.dsp", &pass(glsl))]), pass(hlsl));
    }
}

#[test]
fn a_whole_toy_compiles() {
    let pipeline =
        "pass P : fullscreen { Shader = \"Toy.usf\"; Entry = Main; read iChannel0 = SceneDepth; write SceneColor; }";
    let text = fixed(&[("Toy.usf", include_str!("toy.glsl")), ("A.dsp", pipeline)]);
    assert!(text.contains("// Folds space.") && text.contains("p.xz = mul(rot(T * .2), p.xz);"), "{text}");
}

#[test]
fn hundreds_of_faults_take_several_rounds() {
    let lines = |line: &str| pass(&line.repeat(300));
    let text = fixed(&[("A.dsp", &lines("Out.xy += mat2(1, 2, 3, 4) * vec2(1);\r\n"))]);
    assert_eq!(text, lines("Out.xy += mul((float2)1, float2x2(1, 2, 3, 4));\r\n"));
}

#[test]
fn a_shared_matrix_takes_the_products_of_every_pass_along() {
    let pipeline = |ty: &str, first: &str, second: &str| {
        let (first, second) = (pass(first), pass(second).replace("pass P", "pass Q"));
        format!("hlsl {{ {ty} Turn() {{ return float2x2(0, 1, 1, 2); }} }}\n{first}\n{second}")
    };
    let text = pipeline("mat2", "Out.xy = Turn() * UV;", "Out = float4(Turn() * Turn()[0], (Turn() * Turn())[1]);");
    let fix = errors(&files(&[("A.dsp", &text)])).remove(0).fix.unwrap();
    let expected = "Out = float4(mul(Turn()[0], Turn()), (mul(Turn(), Turn()))[1]);";
    assert_eq!(apply_edits(&text, &fix.edits), pipeline("float2x2", "Out.xy = mul(UV, Turn());", expected));
}

#[test]
fn a_headers_matrix_waits_for_the_products_in_other_files() {
    let (header, shared) = ("mat2 Turn() { return mat2(0, 1, 1, 2); }", "hlsl {\n#include \"L.ush\"\n}\n");
    let mut project = files(&[("L.ush", header), ("A.dsp", &(shared.to_owned() + &pass("Out.xy = Turn() * UV;")))]);
    assert_eq!(Compiler::new().editor(&project).fix_all("L.ush"), []);
    for path in ["A.dsp", "L.ush"] {
        project
            .insert(path.into(), apply_edits(&project[path], &Compiler::new().editor(&project).fix_all(path)).into());
    }
    assert_eq!(errors(&project), []);
    assert!(project["A.dsp"].contains("mul(UV, Turn())"));
}

#[test]
fn glsl_in_constants_and_materials_keeps_its_value() {
    let text = fixed(&[("A.dsp", "uniform vec3 A = vec3(mod(-7, 3), mix(vec2(0), vec2(vec4(4)), fract(-0.25)));")]);
    let bound = passlab_dsp::bind(&"A.dsp".into(), &text, &[], None);
    assert_eq!(bound.pipeline.parameters[0].default, passlab_model::pipeline::Value::Float(vec![2.0, 3.0, 3.0]));
    for (glsl, hlsl) in [
        ("vec3 c = vec3(0.5); m.Emissive = c;", "float3 c = float3(0.5); m.Emissive = c;"),
        ("m.Emissive = 2 * mod(U - 1, 2.0);", "m.Emissive = 2 * ((U - 1) - 2.0 * floor((U - 1) / 2.0));"),
        ("m.Emissive = vec3(T.Sample(U)) * atan(dFdx(U), 1);", "m.Emissive = T.Sample(U).xyz * atan2(ddx(U), 1);"),
        ("m.Emissive = mix(vec3(T.Sample(U) * 2), 1, U);", "m.Emissive = lerp((T.Sample(U) * 2).xyz, 1, U);"),
        ("m.Emissive = vec3(fract(T.Sample(U)));", "m.Emissive = float3(frac(T.Sample(U)).xyz);"),
        ("m.Emissive = texture(T, vec2(U)).rgb;", "m.Emissive = T.Sample(float2(U)).rgb;"),
    ] {
        assert_eq!(fixed(&[("M.dss", &material(glsl))]), material(hlsl));
    }
}

#[test]
fn a_fix_in_a_custom_body_keeps_its_nodes() {
    let custom =
        |body| format!("/// @custom\nfloat3 F(Texture2D Map) {{ {body} }}\n{}", material("m.Emissive = F(T);"));
    let text = fixed(&[(
        "M.dss",
        &custom("return vec3(UE.Time() * 2.) * texture(Map, mat2(1, 2, 3, 4) * UE.ScreenPosition().xy).rgb;"),
    )]);
    let expected = "return (float3)(UE.Time() * 2.) * Map.Sample(MapSampler, mul(UE.ScreenPosition().xy, float2x2(1, 2, 3, 4))).rgb;";
    assert_eq!(text, custom(expected));
}

/// Checks that each guess has a fix, and that each fix removes its diagnostic and adds no error. Returns how many
/// fixes there are.
fn check_fixes(files: &Files, failures: &mut Vec<String>) -> usize {
    let before = diagnose(files);
    let count = |all: &[Diagnostic], like: &Diagnostic| all.iter().filter(|it| it.code == like.code).count();
    for found in &before {
        let (path, said) = (&found.location.path, format!("{} {:?}", found.message, found.help));
        let Some(fix) = &found.fix else {
            failures.extend(said.contains("did you mean").then(|| format!("no fix: {said}")));
            continue;
        };
        let mut fixed = files.clone();
        fixed.insert(path.clone(), apply_edits(&files[path], &fix.edits).into());
        let after = diagnose(&fixed);
        let added = after.iter().find(|it| it.is_error() && count(&after, it) > count(&before, it));
        if count(&after, found) >= count(&before, found) || added.is_some() {
            failures.push(format!("{said} leaves {:?} in\n{}", added.map(|it| &it.message), fixed[path]));
        }
    }
    before.iter().filter(|found| found.fix.is_some()).count()
}

#[test]
fn every_guess_has_a_fix_that_works() {
    let post = "#pragma material(Domain = PostProcess)\nuniform float Tint;\nexport void Post(inout material m) { m.Emissive = Tint; }";
    let export = "buffer Heat : R8(Export = true);\npass P : clear { write Heat; }";
    let reads = |names: &str| material(&format!("m.Emissive = UE.DreamPassBuffer({names}).rgb;"));
    let others = [
        ("Post.dss", post),
        ("Glow.dsp", export),
        ("Lib/Noise.ush", ""),
        ("scene.toml", "layers = [\"Hero\", \"X Ray\"]"),
    ];
    let slips = [
        ("A.dsp", "pass P : fullscreen { Material = \"Psot\"; write SceneColor; }"),
        ("A.dsp", "pass P : fullscreen { Material = \"Post\"; write SceneColor; param Tnit = 1; }"),
        ("A.dsp", "pass P : mesh { Filter = List(Hreo) | Layer(Hreo); write Output0 = SceneColor; }"),
        ("A.dsp", "pass P : mesh { Filter = Layer(XRay); write Output0 = SceneColor; }"),
        (
            "A.dsp",
            "hlsl { float4 Draw() : SV_Target { return 1; } }\npass P : fullscreen { Entry = Darw; write SceneColor; }",
        ),
        ("A.dsp", "/// @slidr 0 1\nuniform float A;"),
        ("A.dsp", "#defnie A 1"),
        ("Fx/A.dsp", &format!("hlsl {{\n#include \"Noise.ush\"\n}}\n{}", pass("Out = 1;"))),
        ("A.dsp", &pass("#define TWICE satruate(2)\nOut = TWICE;")),
        ("M.dss", &reads("Pipeline = \"Glwo\", Buffer = \"Heat\"")),
        ("M.dss", &reads("Pipeline = \"Glow\", Buffer = \"Haet\"")),
        ("M.dss", &material("m.Emisive = Time();")),
        ("M.dss", &format!("#pragma material(BlendMode = Maskd)\n{}", material(""))),
        ("I.dsi", "#pragma instance(Parent = Psot)"),
        ("scene.toml", "[[activation]]\npipeline = \"Glwo\""),
        ("scene.toml", "[[object]]\nmesh = \"spehre\"\npositon = [0, 0, 0]"),
    ];
    let mut failures = Vec::new();
    for slip in slips {
        let tried = check_fixes(&files(&[&others[..], &[slip]].concat()), &mut failures);
        failures.extend((tried == 0).then(|| format!("nothing to fix in {}", slip.1)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn so_has_each_in_the_cases_of_the_materials() {
    let mut failures = Vec::new();
    let tried: usize = crate::material::tests::faulty_projects().map(|files| check_fixes(&files, &mut failures)).sum();
    assert!(tried >= 9 && failures.is_empty(), "{tried}: {}", failures.join("\n\n"));
}

#[test]
fn nested_calls_that_double_their_text_end() {
    for text in [pass("Out = @;"), material("m.Emissive = @;")] {
        let path = if text.starts_with("pass") { "A.dsp" } else { "M.dss" };
        let text = text.replace('@', &format!("{}1.5{}", "mod(".repeat(24), ", 2.)".repeat(24)));
        assert!(apply_edits(&text, &Compiler::new().editor(&files(&[(path, &text)])).fix_all(path)).len() < 1 << 16);
    }
}

#[test]
fn fixes_of_damaged_glsl_are_edits_of_the_text() {
    let toy = include_str!("toy.glsl");
    let tokens = passlab_hlsl::syntax::lexemes(toy);
    let mut fixes = 0;
    for (index, token) in tokens.iter().enumerate().step_by(3) {
        let intruder = ["", "*", "(", ")", "mat2", "\n#", "é", ",", "vec2("][index / 3 % 9];
        let text = format!("{}{intruder}{}", &toy[..token.span.start as usize], &toy[token.span.end as usize..]);
        let chunks = [passlab_hlsl::Chunk::file("A.usf", &*text)];
        let input = passlab_hlsl::Input { chunks: &chunks, defines: &[], includes: &passlab_hlsl::NoIncludes };
        for fix in passlab_hlsl::compile(&input, &Default::default()).diagnostics.into_iter().filter_map(|it| it.fix) {
            assert_ne!(apply_edits(&text, &fix.edits), text);
            fixes += 1;
        }
    }
    assert!(fixes > 1000);
}
