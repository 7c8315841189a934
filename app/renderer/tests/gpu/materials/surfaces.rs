//! The nodes that read a mesh, and what a surface material draws.

use glam::{Vec3, vec3};

use super::{EYE, PIXEL, UV, assert_cases, case, evaluate, mesh_pass, ray};
use crate::harness::{Lab, PLAIN, assert_near};

fn probed(keys: &str) -> String {
    format!("[[object]]\nlists = [\"Probed\"]\n{keys}\n")
}

/// A plane that faces the eye at X = 0. Its own X points up, and its Y to the right.
const SCREEN: &str = "mesh = \"plane\"\nposition = [0, 20, 30]\nrotation = [0, 90, 0]\nscale = [4, 5, 2]";

#[test]
fn mesh_nodes_describe_the_shaded_point() {
    let (point, to_eye) = (EYE + ray() * 500.0, -ray().normalize());
    let local = vec3((point.z - 30.0) / 4.0, (point.y - 20.0) / 5.0, 0.0);
    let uv = [local.x / 100.0 + 0.5, local.y / 100.0 + 0.5];
    // The material's normal leans toward U, which is up.
    let normal = vec3(-0.8, 0.0, 0.6);
    let fresnel =
        |normal: Vec3, exponent: f32, base: f32| base + (1.0 - base) * (1.0 - normal.dot(to_eye)).powf(exponent);
    let cases = [
        case("UE.WorldPosition()", point.to_array()),
        case("float3(UE.WorldPosition().XY, UE.WorldPosition().Z)", point.to_array()),
        case("UE.WorldPosition(ShaderOffsets = CameraRelative)", (point - EYE).to_array()),
        case("float3(UE.PixelDepth(), UE.ScreenPosition())", [500.0, UV[0], UV[1]]),
        case("UE.LocalPosition()", local.to_array()),
        case("UE.PreSkinnedPosition() + UE.PreSkinnedNormal()", (local + Vec3::Z).to_array()),
        case("UE.TexCoord(VTiling = 3)", [uv[0], uv[1] * 3.0]),
        case("UE.CameraVector()", to_eye.to_array()),
        case("UE.VertexNormalWS()", [-1.0, 0.0, 0.0]),
        case("UE.VertexTangentWS()", [0.0, 0.0, 1.0]),
        case("UE.PixelNormalWS()", normal.to_array()),
        case("UE.ReflectionVector()", (2.0 * normal.dot(to_eye) * normal - to_eye).to_array()),
        case("UE.Fresnel()", [fresnel(normal, 5.0, 0.04)]),
        case(
            "UE.Fresnel(ExponentIn = 0.5, BaseReflectFraction = 0.2, Normal = float3(-1, 0, 0))",
            [fresnel(-Vec3::X, 0.5, 0.2)],
        ),
        case("UE.ObjectPosition() + UE.ActorPositionWS()", [0.0, 40.0, 60.0]),
        case("UE.ObjectOrientation()", [-1.0, 0.0, 0.0]),
        case("float4(UE.ObjectBounds(), UE.ObjectRadius())", [200.0, 250.0, 0.0, 200_f32.hypot(250.0)]),
        case("UE.VertexColor()", [1.0; 4]),
        case("float3(UE.TwoSidedSign(), UE.PerInstanceRandom(), UE.PerInstanceFadeAmount())", [1.0, 0.0, 1.0]),
        case("UE.Transform(float3(1, 2, 3))", [-3.0, 2.0, 1.0]),
        case("UE.Transform(float3(1, 2, 3), Source = Local)", [-6.0, 10.0, 4.0]),
        case("UE.Transform(float3(-6, 10, 4), Source = World, Destination = Instance)", [1.0, 2.0, 3.0]),
        case("UE.TransformPosition(UE.LocalPosition())", point.to_array()),
        case("UE.TransformPosition(UE.WorldPosition(), Source = World, Destination = Local)", local.to_array()),
        case("UE.BumpOffset(Height = 1.5, HeightRatio = 0.5)", [uv[0] + to_eye.z * 0.5, uv[1] + to_eye.y * 0.5]),
        // Vertices are an eighth of U apart, so their floors are already whole and interpolate to U itself.
        case("UE.VertexInterpolator(Input = floor(UE.TexCoord().x * 8 + 0.01)) / 8", [uv[0]]),
    ];
    assert_cases(&mut mesh_pass("", "m.Normal = float3(3, 0, 4);", &cases, &probed(SCREEN)), &cases, 2e-3);
}

#[test]
fn an_offset_moves_the_surface_and_sees_the_vertex_before_it() {
    let point = EYE + ray() * 400.0;
    let cases = [
        case("UE.WorldPosition()", point.to_array()),
        case("UE.WorldPosition(ShaderOffsets = ExcludeAllShaderOffsets)", point.with_x(0.0).to_array()),
        case("UE.PixelDepth()", [400.0]),
    ];
    let offset = "m.WPO = UE.VertexNormalWS() * (100 + UE.WorldPosition().x * 7);";
    assert_cases(&mut mesh_pass("", offset, &cases, &probed(SCREEN)), &cases, 1e-2);
}

#[test]
fn normals_survive_uneven_and_mirrored_scale() {
    let cases = [case("UE.VertexNormalWS()", [0.0; 3]), case("UE.TwoSidedSign()", [0.0])];
    let mut lab = mesh_pass("", "", &cases, &probed("mesh = \"wedge\"\nscale = [2, 8, 6]"));
    let slope = vec3(-1.0 / 2.0, 0.0, 1.0 / 6.0).normalize();
    for (old, new, normal) in
        [("8, 6", "8, 6", slope), ("8, 6", "-8, 6", slope), ("-8, 6", "8, -6", slope.with_z(-slope.z))]
    {
        lab.edit("scene.toml", old, new);
        assert_near(evaluate(&mut lab, 0), normal.extend(0.0).to_array(), 1e-3);
        assert_eq!(evaluate(&mut lab, 1)[0], 1.0);
    }
}

#[test]
fn a_mirror_flips_the_bitangent_and_a_back_face_the_normal() {
    let cases = [case("UE.PixelNormalWS()", [-0.8, -0.6, 0.0])];
    let mirrored = probed(&SCREEN.replace("4, 5, 2", "4, -5, 2"));
    assert_cases(&mut mesh_pass("", "m.Normal = float3(0, 3, 4);", &cases, &mirrored), &cases, 1e-3);

    let cases = [
        case("float4(UE.PixelNormalWS(), UE.TwoSidedSign())", [-1.0, 0.0, 0.0, -1.0]),
        case("UE.VertexNormalWS()", [1.0, 0.0, 0.0]),
    ];
    let turned_away = probed(&format!("{}\nmaterial = \"M\"", SCREEN.replace("90", "-90")));
    assert_cases(&mut mesh_pass(", TwoSided = true", "", &cases, &turned_away), &cases, 1e-3);

    let cases = [case("UE.PixelNormalWS()", [0.0, 0.6, 0.8])];
    assert_cases(
        &mut mesh_pass(", bTangentSpaceNormal = false", "m.Normal = float3(0, 3, 4);", &cases, &probed(SCREEN)),
        &cases,
        1e-3,
    );
}

#[test]
fn an_instance_has_its_own_centre_and_random_number() {
    let cases = [case("float4(UE.ObjectPositionWS() - UE.ActorPositionWS(), UE.PerInstanceRandom())", [0.0; 4])];
    let row = "mesh = \"cube\"\nposition = [0, -150, 100]\nscale = 2\ninstances = { pattern = \"grid\", count = [1, 2, 1], step = [0, 300, 0] }";
    let out = mesh_pass("", "", &cases, &probed(row)).texels("Out");
    let [left, right] = [20, 44].map(|x| out.get(x, 24).unwrap());
    assert_near([left[1], right[1]], [0.0, 300.0], 1e-2);
    assert!(left[3] != right[3] && [left[3], right[3]].iter().all(|random| (0.0..1.0).contains(random)));
}

#[test]
fn pass_outputs_spread_a_scalar_and_pad_a_vector() {
    let material = "#pragma material(bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true)
        void Put() { UE.DreamPassOutput(Output0 = -2, Output1 = float3(1, 2, 3), Output3 = UE.ScreenPosition().PixelPosition); }
        export void M(inout material m) { Put(); }";
    let pipeline = "buffer A : RGBA16F; buffer B : RGBA16F; buffer C : RGBA16F(Scale = 0.5);
        pass P : mesh { Filter = List(Probed); Material = \"M\"; write Output0 = A; write Output1 = B; }
        pass Q : mesh { Filter = List(Probed); Material = \"M\"; write Output3 = C; }";
    let mut lab =
        Lab::new(&[("CP.dsp", pipeline), ("M.dss", material), ("scene.toml", &format!("{PLAIN}{}", probed(SCREEN)))]);
    assert_eq!([lab.at("A", 40, 24), lab.at("B", 40, 24)], [[-2.0; 4], [1.0, 2.0, 3.0, 0.0]]);
    assert_eq!(lab.at("C", 20, 12), [41.0, 25.0, 0.0, 0.0]);
}

/// The colour at the pixel, of a surface 100 cm in front of a wall that glows (0.5, 0.25, 1).
fn over_a_wall(settings: &str, statements: &str) -> [f32; 3] {
    let wall = "#pragma material(ShadingModel = Unlit)\nexport void Wall(inout material m) { m.Emissive = float3(0.5, 0.25, 1); }";
    let material = format!("#pragma material({settings})\nexport void M(inout material m) {{ {statements} }}");
    let scene = format!(
        "{PLAIN}[[object]]\n{SCREEN}\nmaterial = \"M\"\n[[object]]\nmesh = \"cube\"\nposition = [150, 0, 0]\nscale = [1, 9, 9]\nmaterial = \"Wall\""
    );
    let pipeline =
        "buffer Out : RGBA32F;\npass P : copy { Injection = PostProcess.AfterMotionBlur; read SceneColor; write Out; }";
    let [r, g, b, _] =
        Lab::new(&[("CP.dsp", pipeline), ("Wall.dss", wall), ("M.dss", &material), ("scene.toml", &scene)])
            .at("Out", PIXEL[0], PIXEL[1]);
    [r, g, b]
}

#[test]
fn blend_modes_follow_their_formulas() {
    let (source, behind) = (vec3(2.0, 0.5, 0.0), vec3(0.5, 0.25, 1.0));
    let statements = "m.Emissive = float3(2, 0.5, -1); m.BaseColor = 1; m.Opacity = 0.25; m.OpacityMask = 0.4;";
    for (settings, expected) in [
        ("Opaque", source),
        ("Masked", source),
        ("Masked, OpacityMaskClipValue = 0.5", behind),
        ("Translucent", source * 0.25 + behind * 0.75),
        ("Additive", source * 0.25 + behind),
        ("Modulate", source * behind),
        ("AlphaComposite", source + behind * 0.75),
        ("AlphaHoldout", behind * 0.75),
    ] {
        assert_near(
            over_a_wall(&format!("ShadingModel = Unlit, BlendMode = {settings}"), statements),
            expected.to_array(),
            4e-3,
        );
    }
}

#[test]
fn a_translucent_surface_reads_the_scene_behind_it() {
    let statements = "m.Emissive = float3(UE.SceneColor().b * 2, UE.SceneDepth() / 1000, UE.DepthFade(InOpacity = 0.5, FadeDistance = 400));";
    assert_near(over_a_wall("ShadingModel = Unlit, BlendMode = Translucent", statements), [2.0, 0.6, 0.125], 2e-3);
}

#[test]
fn a_translucent_surface_that_covers_is_lit_much_like_an_opaque_one() {
    // Its sky is only two colours, so the metal is compared in the sun's highlight.
    let highlight =
        "m.BaseColor = 0.9; m.Metallic = 1; m.Normal = UE.CameraVector() + UE.SkyAtmosphereLightDirection();";
    let matte = "m.BaseColor = float3(0.8, 0.4, 0.1); m.Roughness = 0.7;";
    for statements in [matte, highlight] {
        let [opaque, translucent] = ["Opaque", "Translucent"]
            .map(|mode| over_a_wall(&format!("BlendMode = {mode}, bTangentSpaceNormal = false"), statements));
        assert_near(translucent, opaque, 0.1 * opaque[0]);
    }
}
