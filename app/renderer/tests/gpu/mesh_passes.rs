//! Every key of a mesh pass.

use passlab_model::frame::Format;
use passlab_renderer::{DeviceLimits, Renderer};

use crate::buffers::{color_formats, stored};
use crate::harness::{GPU, Lab, PLAIN, assert_near, material, object, slab};

const IN_A: &str = "layers = [\"A\"]";

/// Materials: `M_Value` outputs its parameter and `M_Depth` its depth; both serve as overrides and on objects.
fn lab(pipeline: &str, scene: &str) -> Lab {
    let output = "UE.DreamPassOutput(Output0 = Value, Output1 = Value * 2, Output2 = Value * 3, Output3 = Value * 4);";
    let value = "uniform float4 Value = float4(1, 0, 0, 0);";
    let half = "m.OpacityMask = UE.WorldPosition().Z > 0 ? 1.0 : 0.0;";
    let weighted = "UE.DreamPassOutput(Output0 = DreamPassWeight);";
    Lab::new(&[
        ("CP.dsp", pipeline),
        ("scene.toml", &format!("{PLAIN}{scene}")),
        ("M_Value.dss", &material("M_Value", "", value, output)),
        ("M_Depth.dss", &material("M_Depth", "", "", "UE.DreamPassOutput(Output0 = UE.PixelDepth());")),
        ("M_Weight.dss", &material("M_Weight", "", "uniform float DreamPassWeight;", weighted)),
        ("M_Both.dss", &material("M_Both", "TwoSided = true", "", "m.BaseColor = 1;")),
        ("M_Holes.dss", &material("M_Holes", "BlendMode = Masked", "", half)),
        (
            "M_OwnHoles.dss",
            &material("M_OwnHoles", "BlendMode = Masked", "", &format!("{half} UE.DreamPassOutput(Output0 = 7);")),
        ),
        ("M_Lifted.dss", &material("M_Lifted", "", "", "m.WorldPositionOffset = float3(0, 0, 300);")),
    ])
}

/// One pass, `P`, that writes `Out`.
fn one_pass(keys: &str, scene: &str) -> Lab {
    lab(&format!("buffer Out : R32F; pass P : mesh {{ {keys} write Output0 = Out; }}"), scene)
}

/// Slabs side by side, which `across` probes.
fn row(keys: [&str; 4]) -> String {
    keys.iter()
        .zip([-375.0, -125.0, 125.0, 375.0])
        .map(|(keys, y)| slab(&format!("At{y}"), [0.0, y, 200.0], keys))
        .collect()
}

fn across(lab: &mut Lab, buffer: &str, y: u32) -> [f32; 4] {
    let texels = lab.texels(buffer);
    [8, 24, 40, 56].map(|x| texels.get(x, y).unwrap()[0])
}

#[test]
fn filters_select_by_stencil_layer_and_list() {
    let scene = row([
        "stencil = 5; layers = [\"A\"]",
        "stencil = 0; lists = [\"L\"]",
        "layers = [\"A\", \"B\"]",
        "stencil = 7",
    ]);
    let cases = [
        ("Stencil(5)", [1, 0, 0, 0]),
        ("Stencil(13, 5)", [1, 0, 0, 1]),
        ("Stencil(0)", [0, 1, 0, 0]),
        ("Stencil(9, 0)", [1, 1, 0, 1]),
        ("Layer(B | A)", [1, 0, 1, 0]),
        ("Layer(A) & Layer(B) | List(L)", [0, 1, 1, 0]),
        ("(Layer(A) | List(L)) & Stencil(1, 1)", [1, 0, 0, 0]),
    ];
    let pass = |(n, (filter, _)): (usize, &(&str, _))| {
        format!(
            "buffer B{n} : R32F; pass P{n} : mesh {{ Filter = {filter}; Material = \"M_Value\"; write Output0 = B{n}; }}\n"
        )
    };
    let mut lab = lab(&cases.iter().enumerate().map(pass).collect::<String>(), &scene);
    for (n, (filter, expected)) in cases.into_iter().enumerate() {
        assert_eq!(across(&mut lab, &format!("B{n}"), 32), expected.map(|flag| flag as f32), "{filter}");
    }
    assert_eq!(across(&mut lab, "CustomStencil", 32), [5.0, 0.0, 0.0, 7.0]);
    assert_near(across(&mut lab, "CustomDepth", 32), [0.02, 0.02, 0.0, 0.02], 1e-7);
}

#[test]
fn modes_choose_between_the_primitives_material_and_the_passes() {
    let own = |name: &str| format!("{IN_A}; material = \"{name}\"");
    let scene =
        row([IN_A, &(own("M_Value") + "; parameters = { Value = [5, 0, 0, 0] }"), &own("M_Holes"), &own("M_OwnHoles")]);
    let with = "Filter = Layer(A); Depth = None; Material = \"M_Value\"; param Value = 2.0; Mode = Override;";
    let mut lab = one_pass(with, &scene);
    assert_eq!([29, 35].map(|y| across(&mut lab, "Out", y)), [[2.0, 2.0, 2.0, 7.0], [2.0, 2.0, 2.0, 0.0]]);
    let warnings = lab.pass("P").warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("`At125` is drawn with no holes")), "{warnings:?}");
    lab.edit("CP.dsp", "Mode = Override", "Mode = OwnOrOverride");
    assert_eq!(across(&mut lab, "Out", 29), [2.0, 5.0, 2.0, 7.0]);
    lab.edit("CP.dsp", "Material = \"M_Value\"; param Value = 2.0; Mode = OwnOrOverride", "Mode = Own");
    assert_eq!(across(&mut lab, "Out", 29), [0.0, 5.0, 0.0, 7.0]);
}

#[test]
fn an_override_draws_a_vertex_moving_primitive_where_its_mesh_is() {
    let scene = slab("A", [0.0, 0.0, 200.0], &format!("{IN_A}; material = \"M_Lifted\""));
    let mut lab = one_pass("Filter = Layer(A); Material = \"M_Value\";", &scene);
    assert_eq!([lab.at("Out", 32, 32)[0], lab.at("Out", 32, 12)[0]], [1.0, 0.0]);
    assert_eq!([lab.at("SceneDepth", 32, 32)[0] > 0.0, lab.at("SceneDepth", 32, 12)[0] > 0.0], [false, true]);
}

#[test]
fn own_and_override_materials_get_the_pipelines_weight() {
    let scene = slab("A", [0.0, 0.0, 200.0], &format!("{IN_A}; material = \"M_Weight\""));
    for keys in ["Mode = Own;", "Material = \"M_Weight\";"] {
        let mut lab = one_pass(&format!("Filter = Layer(A); {keys}"), &scene);
        lab.settings.weight = Some(0.25);
        assert_eq!(lab.at("Out", 32, 32)[0], 0.25);
    }
}

/// A selected slab 500 cm away with a wall over its left half, and a second one 1,000 cm away behind both.
fn half_hidden() -> String {
    slab("Near", [0.0, 0.0, 400.0], IN_A)
        + &slab("Far", [500.0, 0.0, 1600.0], IN_A)
        + &slab("Wall", [-250.0, -100.0, 200.0], "")
}

#[test]
fn test_scene_passes_only_the_visible_surface_at_any_size() {
    for (scale, jitter) in [(1.0, false), (1.0, true), (0.5, false), (2.0, true)] {
        let mut lab = one_pass("Filter = Layer(A); Material = \"M_Depth\";", &half_hidden());
        lab.edit("CP.dsp", "R32F", &format!("R32F(Scale = {scale:.1})"));
        lab.edit("scene.toml", "[view]", &format!("[view]\njitter = {jitter}"));
        let texels = lab.step().texels("Out");
        let depths = [26.0, 38.0, 52.0].map(|x| texels.get((x * scale) as u32, (32.0 * scale) as u32).unwrap()[0]);
        assert_near(depths, [0.0, 500.0, 1000.0], 0.01);
    }
}

#[test]
fn own_depth_is_tested_and_written_and_ignores_the_scene() {
    for scale in [1.0, 0.5] {
        let pipeline = format!(
            "buffer Z : Depth32; buffer Out : R32F(Scale = {scale:.1}); buffer Again : R32F(Scale = {scale:.1});
             pass P : mesh {{ Filter = Layer(A); Material = \"M_Depth\"; Depth = Own(Z); write Output0 = Out; }}
             pass Wipe : clear {{ Value = 0.015; write Z; }}
             pass Q : mesh {{ Filter = Layer(A); Material = \"M_Depth\"; Depth = Own(Z); write Output0 = Again; }}"
        );
        let mut lab = lab(&pipeline, &half_hidden());
        let line = |texels: passlab_model::assets::Texels| {
            [26.0, 52.0].map(|x| texels.get((x * scale) as u32, (32.0 * scale) as u32).unwrap()[0])
        };
        assert_near(line(lab.texels("Out")), [500.0, 1000.0], 0.01);
        assert_near(line(lab.texels_after("Z", lab.pass_id("P"))), [0.02, 0.01], 1e-7);
        assert_near(line(lab.texels("Again")), [500.0, 0.0], 0.01);
    }
}

#[test]
fn cull_follows_the_key_or_the_primitives_own_material() {
    let scene = slab("One", [0.0, -150.0, 280.0], IN_A)
        + &slab("Two", [0.0, 150.0, 280.0], &format!("{IN_A}; material = \"M_Both\""));
    let mut lab =
        one_pass("Filter = Layer(A); Material = \"M_Depth\"; Depth = None; Blend = Add; Cull = Auto;", &scene);
    let mut old = "Auto";
    for (cull, expected) in
        [("Auto", [500.0, 1100.0]), ("Back", [500.0; 2]), ("Front", [600.0; 2]), ("None", [1100.0; 2])]
    {
        lab.edit("CP.dsp", &format!("Cull = {old}"), &format!("Cull = {cull}"));
        assert_near([lab.at("Out", 24, 32)[0], lab.at("Out", 40, 32)[0]], expected, 0.3);
        old = cull;
    }
}

#[test]
fn blends_follow_their_formulas_in_every_precision() {
    let (new, old) = ([0.5, 0.125, 0.25, 0.25], [0.25, 0.5, 0.5, 0.5]);
    type Formula = fn(f32, f32) -> f32;
    let blends: [(&str, Formula); 5] = [
        ("Replace", |s, _| s),
        ("Add", |s, d| s + d),
        ("Max", f32::max),
        ("Min", f32::min),
        ("AlphaBlend", |s, d| s * 0.25 + d * 0.75),
    ];
    let formats = [Format::R8, Format::Rgba8, Format::Rg16F, Format::Rgba32F];
    let mut pipeline = String::new();
    for ((blend, _), format) in blends.iter().flat_map(|blend| formats.map(|format| (blend, format))) {
        pipeline += &format!(
            "buffer {blend}{format} : {format}(Clear = float4(0.25, 0.5, 0.5, 0.5));
             pass P{blend}{format} : mesh {{ Filter = Layer(A); Material = \"M_Value\"; Blend = {blend};
                 param Value = float4(0.5, 0.125, 0.25, 0.25); write Output0 = {blend}{format}; }}\n"
        );
    }
    let mut lab = lab(&pipeline, &slab("A", [0.0, 0.0, 200.0], IN_A));
    for ((blend, formula), format) in blends.iter().flat_map(|blend| formats.map(|format| (blend, format))) {
        let mut expected = [0.0, 0.0, 0.0, 1.0];
        (0..format.channels().into()).for_each(|channel| expected[channel] = formula(new[channel], old[channel]));
        assert_near(lab.at(&format!("{blend}{format}"), 32, 32), expected, 1.5 / 255.0);
    }
}

#[test]
fn without_the_feature_32_bit_floats_blend_in_16_bits_with_a_warning() {
    let keys =
        "Filter = Layer(A); Material = \"M_Value\"; Blend = Add; Cull = None; Depth = None; param Value = 1.0001;";
    let mut lab = one_pass(keys, &slab("A", [0.0, 0.0, 200.0], IN_A));
    lab.renderer = Renderer::with_limits(&GPU, DeviceLimits::default());
    lab.compile();
    assert_eq!(lab.at("Out", 32, 32), [2.0, 0.0, 0.0, 1.0]);
    assert!(lab.pass("P").warnings[0].contains("16 bits"));
}

#[test]
fn every_format_behaves_as_declared_through_a_mesh_pass() {
    let pass = |format| {
        format!(
            "buffer B{format} : {format}; pass P{format} : mesh {{ Filter = Layer(A); Material = \"M_Value\";
             param Value = float4(0.3, 0.7, 2, -1); write Output0 = B{format}; }}\n"
        )
    };
    let mut lab = lab(&color_formats().map(pass).collect::<String>(), &slab("A", [0.0, 0.0, 200.0], IN_A));
    for format in color_formats() {
        let (expected, tolerance) = stored(format);
        assert_near(lab.at(&format!("B{format}"), 32, 32), expected, tolerance);
    }
}

#[test]
fn four_wide_outputs_in_any_order_all_meet_the_same_own_depth() {
    let pipeline = "buffer Z : Depth32; buffer A : RGBA32F; buffer B : RGBA32F; buffer C : RGBA32F; buffer D : RGBA32F;
        buffer Third : R16F;
        pass P : mesh { Filter = Layer(A); Material = \"M_Value\"; Depth = Own(Z); Blend = Add;
            write Output3 = D; write Output0 = A; write Output2 = C; write Output1 = B; }
        pass Q : mesh { Filter = Layer(A); Material = \"M_Value\"; write Output2 = Third; }";
    // The far slab is drawn first, so both pass the test.
    let mut lab = lab(pipeline, &(slab("Far", [200.0, 0.0, 200.0], IN_A) + &slab("Near", [0.0, 0.0, 200.0], IN_A)));
    assert_eq!(["A", "B", "C", "D", "Third"].map(|name| lab.at(name, 32, 32)[0]), [2.0, 4.0, 6.0, 8.0, 3.0]);
}

#[test]
fn usage_limits_the_kinds_that_an_override_draws() {
    let grid = "instances = { pattern = \"grid\", count = [1, 2, 1], step = [0, 250, 0] }";
    let scene = slab("Static", [0.0, -375.0, 200.0], IN_A)
        + &slab("Instanced", [0.0, -125.0, 200.0], &format!("{IN_A}; {grid}"))
        + &object("Skinned", "figure", &format!("{IN_A}; position = [0, 380, -360]; scale = 3"));
    let mut lab = one_pass("Filter = Layer(A); Material = \"M_Value\"; Usage = StaticMesh | SkeletalMesh;", &scene);
    assert_eq!(across(&mut lab, "Out", 32), [1.0, 0.0, 0.0, 1.0]);
    lab.edit("CP.dsp", "StaticMesh | SkeletalMesh", "InstancedStaticMeshes");
    assert_eq!(across(&mut lab, "Out", 32), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn nanite_primitives_are_skipped_masked_or_given_a_stencil() {
    let scene = row([
        "stencil = 3",
        "stencil = 3; nanite = true",
        &format!("{IN_A}; nanite = true"),
        "stencil = 4; nanite = true",
    ]);
    let keys = "Filter = Stencil(3) | Layer(A); Material = \"M_Value\"; NaniteValue = 9; Nanite = Skip;";
    let mut lab = one_pass(keys, &scene);
    assert_eq!(across(&mut lab, "Out", 32), [1.0, 0.0, 0.0, 0.0]);
    let warnings = lab.pass("P").warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("and 1 more") && only.contains("Nanite")), "{warnings:?}");

    lab.edit("CP.dsp", "Skip", "StencilMask");
    assert_eq!(across(&mut lab, "Out", 32), [1.0, 9.0, 0.0, 0.0]);
    lab.edit("CP.dsp", "StencilMask", "AssignStencil(200)");
    assert_eq!(across(&mut lab, "Out", 32), [1.0, 9.0, 9.0, 0.0]);
    assert_eq!(across(&mut lab, "CustomStencil", 32), [3.0, 200.0, 200.0, 4.0]);
    assert_eq!(lab.pass("P").warnings, [""; 0]);
}

#[test]
fn a_mesh_pass_draws_on_scene_color_after_the_upscaler() {
    let pipeline = "pass P : mesh { Injection = PostProcess.AfterTonemap; Filter = Layer(A); Material = \"M_Value\";
        param Value = float4(4, 5, 6, 7); write Output0 = SceneColor; }";
    let mut lab = lab(pipeline, &half_hidden());
    lab.edit("scene.toml", "[view]", "[view]\nscreen_percentage = 50");
    assert_eq!(lab.at("SceneColor", 38, 32), [4.0, 5.0, 6.0, 7.0]);
    let hidden = lab.at("SceneColor", 26, 32);
    assert!(hidden[0] > 0.0 && hidden[0] <= 1.0 && hidden[3] == 0.0, "{hidden:?}");
}
