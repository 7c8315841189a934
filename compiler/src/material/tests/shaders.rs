//! The generated HLSL compiles, and is no more than a draw needs.

use passlab_model::compiled::{CompiledProject, MeshProgram, MeshPurpose, VertexKind};
use passlab_model::shader::Source;

use super::{errors, project};
use crate::material::graph::math::INTRINSICS;
use crate::material::nodes::{self, Kind, Node, Outputs, Width};
use crate::{Compiler, Options};

/// A call of the node for each word of each of its properties, with every pin connected.
fn calls(node: &Node) -> Vec<String> {
    let pins = node.arguments.iter().filter_map(|argument| {
        let value = match argument.kind {
            Kind::Pin(..) if (node.name(), argument.name()) == ("StaticSwitch", "Value") => "true",
            Kind::Pin(Width::UpTo(width), _) => ["U", "V.xy", "V"][width - 1],
            Kind::Pin(..) => "V.xy",
            Kind::Texture => "T",
            Kind::Text => "X",
            Kind::Flag(_) if node.name() != "ComponentMask" || argument.name() == "G" => "true",
            _ => return None,
        };
        Some(format!("{} = {value}", argument.name()))
    });
    let pins: Vec<String> = pins.collect();
    let words = node.arguments.iter().flat_map(|argument| match argument.kind {
        Kind::Word(words, _) => words.iter().map(|word| Some(format!("{} = {word}", argument.name()))).collect(),
        _ => Vec::new(),
    });
    let call = |word: Option<String>| {
        format!("UE.{}({})", node.name(), pins.iter().cloned().chain(word).collect::<Vec<_>>().join(", "))
    };
    words.chain([None]).map(call).collect()
}

/// A material whose `field` adds up every output of every node and every intrinsic, but those that contain `except`.
fn everything(settings: &str, field: &str, except: &[&str]) -> String {
    let mut terms = Vec::new();
    for node in nodes::all().filter(|node| !matches!(node.outputs, Outputs::None)) {
        for call in calls(node) {
            terms.extend(
                node.named_outputs().iter().map(|(output, _)| format!("{call}.{output}")).chain([call.clone()]),
            );
        }
    }
    for operand in ["U", "V"] {
        let arguments = |count: usize| [operand, operand, "U"][..count].join(", ");
        terms.extend(INTRINSICS.iter().map(|math| format!("{}({})", math.name, arguments(math.pins.len()))));
    }
    terms.retain(|term| !except.iter().any(|part| term.contains(part)));
    let sum: String = terms.iter().map(|term| format!("s += length({term});\n")).collect();
    format!(
        "#pragma material({settings})\n/// @custom\nfloat Zero() {{ return 0; }}\nENTRY {{ float s = Zero();\n{sum}m.{field} = s; }}
        --- X.dsp\nbuffer X : R32F(Export = true); pass Fill : clear {{ write X; }}"
    )
}

#[test]
fn every_node_compiles_in_every_stage_that_has_it() {
    let post_process = ["PostProcessInput", "UserSceneTexture"];
    let per_pixel = ["Scene", "DepthFade", "PixelNormal", "DD", "dd", "fwidth"];
    for text in [
        everything(
            "Domain = PostProcess",
            "Emissive",
            &["SceneColor", "SceneTexture(Coordinates = V.xy, bFiltered = true)"],
        ),
        everything("BlendMode = Translucent", "Emissive", &post_process),
        everything("TwoSided = true", "WPO", &per_pixel),
    ] {
        assert_eq!(errors(&text, true), [""; 0]);
    }
}

/// Draws a cube with each of the materials `M` and `N`.
fn drawn(text: &str) -> CompiledProject {
    let cube = |name: &str| format!("[[object]]\nmesh = \"cube\"\nmaterial = \"{name}\"\n");
    let project = Compiler::new()
        .compile(&project(&format!("{text}\n--- scene.toml\n{}{}", cube("M"), cube("N"))), &Options::default());
    assert!(!project.diagnostics.iter().any(|found| found.is_error()), "{:?}", project.diagnostics);
    project
}

fn program(project: &CompiledProject, material: &str, purpose: MeshPurpose) -> MeshProgram {
    *project.materials[material].program(purpose, VertexKind::Rigid).unwrap()
}

#[test]
fn materials_share_the_stages_that_they_do_not_change() {
    let project = drawn(
        "ENTRY { m.BaseColor = V; }\n--- N.dss\nexport void N(inout material m) { m.Emissive = UE.TexCoord().x; }",
    );
    let both = |purpose| ["M", "N"].map(|material| program(&project, material, purpose));
    let ([m, n], [depth, _]) = (both(MeshPurpose::GBuffer), both(MeshPurpose::Depth));
    assert!(m.vertex == n.vertex && m.pixel != n.pixel);
    assert_eq!(depth.pixel, None);
    for [m, n] in [MeshPurpose::Depth, MeshPurpose::Velocity].map(both) {
        assert_eq!(m, n);
    }
}

#[test]
fn an_instance_shares_all_its_parents_shaders() {
    let project =
        drawn("ENTRY { m.BaseColor = V; m.WPO = U; }\n--- N.dsi\n#pragma instance(Parent = M)\nuniform float U = 3;");
    assert_eq!(project.materials["M"].programs, project.materials["N"].programs);
}

#[test]
fn a_draw_computes_only_the_roots_that_it_needs() {
    let project = drawn(
        "#pragma material(BlendMode = Masked)
        ENTRY { m.BaseColor = T.Sample(UE.TexCoord()).rgb; m.OpacityMask = T2.Sample(UE.TexCoord()).a; }
        --- N.dsi\n#pragma instance(Parent = M)",
    );
    let textures = |purpose| {
        let resources = &project.shaders[&program(&project, "M", purpose).pixel.unwrap()].resources;
        resources.iter().filter(|resource| matches!(resource.source, Source::MaterialTexture { .. })).count()
    };
    assert_eq!([MeshPurpose::GBuffer, MeshPurpose::Depth, MeshPurpose::Velocity].map(textures), [2, 1, 1]);
}

#[test]
fn equal_expressions_are_computed_once() {
    let project = drawn(
        "float Wave() { return sin(UE.Time() * U); }
        ENTRY { m.Metallic = Wave(); m.Roughness = Wave() + sin(UE.Time() * U); }\n--- N.dsi\n#pragma instance(Parent = M)",
    );
    let wgsl = &project.shaders[&program(&project, "M", MeshPurpose::GBuffer).pixel.unwrap()].wgsl;
    assert_eq!(wgsl.matches("sin(").count(), 1, "{wgsl}");
}
