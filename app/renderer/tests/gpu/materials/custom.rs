//! The body of a Custom node runs unchanged, and gives the same when the view is a part of its textures.

use super::{Case, EYE, UV, assert_cases, case, mesh_pass_with, post_process, ray};
use crate::harness::{Lab, material, slab};

const BODIES: &str = include_str!("custom_nodes.dsh");

/// A box 300 cm away covers the columns from 24 on, and the probed pixel. A wall stands 200 cm behind it.
fn box_and_wall() -> String {
    let keys = "material = \"Box\"; stencil = 7; velocity = [0, 180, 0]";
    slab("Box", [-200.0, 175.0, 500.0], keys) + &slab("Wall", [0.0, 0.0, 2000.0], "material = \"Wall\"")
}

/// The box is lit and the wall is not, but both show only the colour that they emit.
fn in_post_process(globals: &str, cases: &[Case], box_fields: &str) -> Lab {
    let glow = format!("m.EmissiveColor = float3(1, 2, 4); m.BaseColor = 0; m.Specular = 0; {box_fields}");
    let wall = material("Wall", "ShadingModel = Unlit", "", "m.EmissiveColor = 0.5;");
    post_process(globals, cases, &box_and_wall(), &[("Box.dss", &material("Box", "", "", &glow)), ("Wall.dss", &wall)])
}

#[track_caller]
fn assert_under_every_condition(lab: &mut Lab, cases: &[Case], tolerance: f32) {
    assert_cases(lab, cases, tolerance);
    lab.edit("scene.toml", "[view]", "[view]\nconditions = [\"padded\", \"offset\"]");
    assert_cases(lab, cases, tolerance);
}

fn column(x: f32) -> String {
    format!("float2({x}, 32.5) / 64")
}

#[test]
fn post_process_bodies() {
    let hit = EYE + ray() * 300.0;
    let cases = [
        case(&format!("Kuwahara({}, 2)", column(24.5)), [1.0, 2.0, 4.0]),
        case(&format!("Kuwahara({}, 2)", column(0.5)), [0.5; 3]),
        case(&format!("DepthSobel({})", column(24.5)), [-800.0]),
        case(&format!("float2(StencilOutline({0}, 2), StencilOutline({0}, 1))", column(22.5)), [7.0, 0.0]),
        case(&format!("BoxBlur({})", column(24.5)), [0.875, 1.625, 3.125]),
        case("WrappedFunctions(2)", [2.0, 600.0, 14.0]),
        case(&format!("MarchToSphere(float3({}, {}, {}), 20)", hit.x, hit.y, hit.z), [ray().length() * 300.0 - 20.0]),
        case("RebuiltPosition()", hit.to_array()),
        case("Projected()", UV),
        case("Scanlines()", [40.5, 24.5, 40.5, 24.5]),
        case(&format!("Fringes({}, 2)", column(24.5)), [0.5, 2.0, 4.0]),
        case("FromTheGBuffer()", [1.0, 300.0, 1.0, 7.0]),
    ];
    assert_under_every_condition(&mut in_post_process(BODIES, &cases, ""), &cases, 5e-3);
}

#[test]
fn a_lookup_gives_what_the_node_gives() {
    const IDS: [(&str, u32); 14] = [
        ("SceneDepth", 1),
        ("DiffuseColor", 2),
        ("SpecularColor", 3),
        ("BaseColor", 5),
        ("Metallic", 7),
        ("WorldNormal", 8),
        ("Roughness", 11),
        ("CustomDepth", 13),
        ("PostProcessInput0", 14),
        ("PostProcessInput4", 18),
        ("ShadingModelID", 23),
        ("CustomStencil", 25),
        ("Velocity", 28),
        ("WorldTangent", 29),
    ];
    let body = "/// @custom\nfloat4 Look(float2 UV, int Id) { return SceneTextureLookup(ViewportUVToSceneTextureUV(UV, Id), Id, true); }";
    let compare = |(name, id): (&str, u32)| {
        let at = column(24.25);
        let node = format!("UE.SceneTexture(Coordinates = {at}, SceneTextureId = {name}, bFiltered = true).Color");
        case(&format!("float2(length(Look({at}, {id}) - {node}) / length({node}), length({node}) > 0)"), [0.0, 1.0])
    };
    let cases = IDS.map(compare);
    let mut lab = in_post_process(body, &cases, "m.BaseColor = float3(0.8, 0.4, 0.2); m.Metallic = 0.25;");
    assert_under_every_condition(lab.step(), &cases, 5e-3);
}

#[test]
fn nodes_stay_inside_the_view() {
    let texture = |id: &str, more: &str| format!("UE.SceneTexture(SceneTextureId = {id}, {more})");
    let cases = [
        case(&format!("{}.Color.rgb", texture("PostProcessInput0", "Coordinates = -0.2")), [0.5; 3]),
        case(&format!("{}.Color.rgb", texture("PostProcessInput0", "Coordinates = 1, bFiltered = true")), [0.5; 3]),
        case(&format!("{}.Color.r", texture("SceneDepth", &format!("Coordinates = {}", column(24.0)))), [300.0]),
        case("float2(UE.SceneDepth(), UE.SceneDepth(Input = float2(1.5, 1.5)))", [300.0, 500.0]),
        case(
            "float4(UE.SceneTexture(SceneTextureId = PostProcessInput0).Size, UE.SceneTexture(SceneTextureId = Roughness).Size)",
            [64.0; 4],
        ),
    ];
    assert_under_every_condition(&mut in_post_process("", &cases, ""), &cases, 5e-3);
}

#[test]
fn parameters_agree_with_the_nodes_on_a_surface() {
    let members = [
        ("float3", "Parameters.CameraVector", "UE.CameraVectorWS()"),
        ("float3", "Parameters.WorldNormal", "UE.PixelNormalWS()"),
        ("float3", "Parameters.ReflectionVector", "UE.ReflectionVectorWS()"),
        ("float3", "DFDemote(GetWorldPosition(Parameters))", "UE.WorldPosition().XYZ"),
        (
            "float3",
            "SvPositionToTranslatedWorld(Parameters.SvPosition)",
            "UE.WorldPosition(ShaderOffsets = CameraRelative).XYZ",
        ),
        ("float2", "SvPositionToViewportUV(Parameters.SvPosition)", "UE.ViewportUV()"),
        ("float2", "GetPixelPosition(Parameters)", "UE.ScreenPosition().PixelPosition"),
        ("float", "Parameters.ScreenPosition.w", "UE.PixelDepth()"),
    ];
    let mut globals =
        format!("{BODIES}/// @custom\nfloat3 Here() {{ return GetTranslatedWorldPosition(Parameters); }}\n");
    let mut cases = vec![
        case("RimLight(2) - UE.Fresnel(Exponent = 2, BaseReflectFraction = 0)", [0.0]),
        case(
            "Parallax(0.5) - UE.TexCoord() + UE.Transform(UE.CameraVectorWS(), Source = World, Destination = Tangent).xy * 0.5",
            [0.0; 2],
        ),
        case("UE.WorldPosition().XYZ.x", [-210.0]),
        case("UE.VertexInterpolator(Input = Here()).x", [300.0]),
    ];
    for (index, (ty, member, node)) in members.iter().enumerate() {
        globals += &format!("/// @custom\n{ty} Member{index}() {{ return {member}; }}\n");
        cases.push(case(&format!("length(Member{index}() - {node})"), [0.0]));
    }
    // The normal comes from a body too, which sees the vertex normal.
    globals += "/// @custom\nfloat3 Bent() { return Parameters.WorldNormal + float3(0, 0.5, 0); }\n";
    cases.push(case("UE.PixelNormalWS()", glam::vec3(-1.0, 0.5, 0.0).normalize().to_array()));
    let object = slab("Box", [-200.0, 175.0, 500.0], "lists = [\"Probed\"]");
    let fields = "m.Normal = Bent(); m.WorldPositionOffset = Inflate(10);";
    let mut lab = mesh_pass_with(&globals, ", bTangentSpaceNormal = false", fields, &cases, &object);
    assert_under_every_condition(&mut lab, &cases, 2e-2);
}
