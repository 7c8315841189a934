//! The nodes that need no mesh.

use std::f32::consts::{E, FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, LN_2};

use glam::Vec3;

use super::{EYE, UV, assert_cases, assert_folded_and_run, case, evaluate, post_process, ray};
use crate::harness::assert_near;

#[test]
fn arithmetic_nodes_follow_their_formulas() {
    let cases = [
        case(
            "float4(UE.Constant(2), UE.Constant2Vector(3, G = 4), UE.Constant3Vector(float3(5, 6, 7)).z)",
            [2.0, 3.0, 4.0, 7.0],
        ),
        case("UE.Constant4Vector(Constant = float4(1, 2, 3, 4))", [1.0, 2.0, 3.0, 4.0]),
        case("UE.AppendVector(A = UE.Mask(One * float4(1, 2, 3, 4), G = true, A = true), B = 9)", [2.0, 4.0, 9.0]),
        case(
            "float4(UE.Add(A = One), UE.Subtract(B = One * 3), UE.Multiply(A = One, ConstB = 4), UE.Divide(A = One))",
            [2.0, -2.0, 4.0, 0.5],
        ),
        case(
            "float4(UE.Min(A = One * 2), UE.Max(A = One * 2), UE.Lerp(A = One, B = 3), UE.Power(Base = One * 3))",
            [1.0, 2.0, 2.0, 9.0],
        ),
        case("UE.Clamp(Input = One * float2(-1, 2))", [0.0, 1.0]),
        case(
            "float2(UE.Clamp(Input = One * 5, ClampMode = ClampMin), UE.Clamp(Input = -One, ClampMode = ClampMax))",
            [5.0, -1.0],
        ),
        case(
            "float3(UE.Step(Y = One * 2), UE.SmoothStep(Max = 4, Value = One), UE.Fmod(A = One * 7, B = 4))",
            [0.0, 0.15625, 3.0],
        ),
        case(
            "float4(UE.Floor(Input = -1.5 * One), UE.Ceil(Input = 1.2 * One), UE.Round(Input = 2.6 * One), UE.Truncate(Input = -1.5 * One))",
            [-2.0, 2.0, 3.0, -1.0],
        ),
        case(
            "float4(UE.Abs(Input = -One), UE.Frac(Input = 1.25 * One), UE.Sign(Input = -4 * One), UE.Saturate(Input = 2 * One))",
            [1.0, 0.25, -1.0, 1.0],
        ),
        case(
            "float4(UE.SquareRoot(Input = 4 * One), UE.DotProduct(A = One, B = float2(1, 2)), UE.Distance(A = One, B = 5), UE.Length(Input = One * float2(3, 4)))",
            [2.0, 3.0, 4.0, 5.0],
        ),
        case("UE.Normalize(VectorInput = UE.CrossProduct(A = float2(One * 2, 0), B = float2(0, 3)))", [0.0, 0.0, 1.0]),
        case(
            "float4(UE.Arcsine(Input = One / 2), UE.Arccosine(Input = One / 2), UE.Arctangent(Input = One), UE.Arctangent2(Y = One, X = -1))",
            [FRAC_PI_6, FRAC_PI_3, FRAC_PI_4, 3.0 * FRAC_PI_4],
        ),
        case(
            "float3(UE.Exponential(Input = One), UE.Exponential2(Input = One * 3), UE.Logarithm(Input = One * 2))",
            [E, 8.0, LN_2],
        ),
        case("float2(UE.Logarithm2(X = One * 8), UE.Logarithm10(X = One * 100))", [3.0, 2.0]),
        case(
            "float3(UE.Sine(Input = One, Period = 4), UE.Cosine(Input = One, Period = 0), UE.Tangent(Input = One / 8))",
            [1.0, 1_f32.cos(), 1.0],
        ),
        case(
            "float3(UE.OneMinus(Input = One * 3), UE.ConstantBiasScale(Input = One * 3), UE.ConstantBiasScale(Input = One, Bias = 2, Scale = 3))",
            [-2.0, 2.0, 9.0],
        ),
        case(
            "float4(Three(One), Three(-One), Three(One - 1), UE.If(A = One, B = 1, AGreaterThanB = 1, ALessThanB = 3))",
            [1.0, 3.0, 2.0, 1.0],
        ),
        case(
            "float2(UE.StaticSwitch(A = One, B = 2, Value = true), UE.StaticSwitch(True = One, False = 2))",
            [1.0, 2.0],
        ),
        case(
            "float3(UE.QualitySwitch(Default = One, Low = 2), UE.FeatureLevelSwitch(Default = One), UE.ShadingPathSwitch(Default = One))",
            [1.0; 3],
        ),
        case("UE.Expression(Class = \"OneMinus\", Input = One * 4, Desc = \"a comment\")", [-3.0]),
        case("UE.Panner(float2(1, 2), One * 3, float2(0.5, 0.25))", [2.5, 2.75]),
        case("UE.Panner(Coordinate = 1, Time = One * 3, SpeedX = 0.5, FractionalPart = true)", [1.5, 1.0]),
        case(
            "UE.Rotator(Coordinate = float2(1.5, 2.5), Time = One * 2)",
            [0.5 + 0.5_f32.cos() - 2.0 * 0.5_f32.sin(), 0.5 + 0.5_f32.sin() + 2.0 * 0.5_f32.cos()],
        ),
        case(
            "UE.RotateAboutAxis(NormalizedRotationAxis = float3(0, 0, 1), RotationAngle = One, PivotPoint = 1, Position = float3(3, 1, 9), Period = 4)",
            [-2.0, 2.0, 0.0],
        ),
        case(
            "float3(UE.SphereMask(A = One * 255, B = 0), UE.SphereMask(A = One * 257, B = 0), UE.SphereMask(A = One * float2(3, 0), B = 0, Radius = 4, Hardness = 0.5))",
            [1.0, 0.0, 0.5],
        ),
        case("UE.Desaturation(Input = float3(One, 0, 0))", [0.3; 3]),
        case("UE.Desaturation(Input = float3(0, One, 0), Fraction = 0.5)", [0.295, 0.795, 0.295]),
        case("UE.DeriveNormalZ(InXY = One * float2(0.6, 0))", [0.6, 0.0, 0.8]),
        case("UE.BlackBody(Temp = One * 6500)", [2.6_f32.powi(4); 3]),
        case("UE.BlackBody(Temp = One * 2000) > UE.BlackBody(Temp = One * 2000).gbr", [1.0, 1.0, 0.0]),
    ];
    assert_folded_and_run(
        "float Three(float a) { return UE.If(A = a, AGreaterThanB = 1, AEqualsB = 2, ALessThanB = 3); }",
        &cases,
    );
}

#[test]
fn view_nodes_describe_the_view_and_the_time() {
    let cases = [
        case("float4(UE.ViewportUV(), UE.ScreenPosition().PixelPosition)", [UV[0], UV[1], 40.5, 24.5]),
        case("UE.TexCoord(0, UTiling = 2)", [UV[0] * 2.0, UV[1]]),
        case("float4(UE.ViewSize(), UE.SceneTexelSize() * 128)", [64.0, 64.0, 2.0, 2.0]),
        case(
            "float4(UE.ViewProperty(Property = FieldOfView), UE.ViewProperty(Property = TanHalfFieldOfView))",
            [FRAC_PI_2, FRAC_PI_2, 1.0, 1.0],
        ),
        case(
            "float4(UE.ViewProperty(Property = BufferSize), UE.ViewProperty(Property = ViewSize).InvProperty * 32)",
            [64.0, 64.0, 0.5, 0.5],
        ),
        case(
            "float4(UE.ViewProperty(Property = ViewportOffset), UE.ViewProperty(Property = TemporalSampleOffset))",
            [0.0; 4],
        ),
        case(
            "float3(UE.ViewProperty(Property = NearPlane), UE.ViewProperty(Property = PreExposure), UE.ViewProperty(Property = ResolutionFraction))",
            [10.0, 1.0, 1.0],
        ),
        case(
            "float4(UE.ViewProperty(Property = WorldSpaceCameraPosition), UE.EyeAdaptation())",
            [-500.0, 0.0, 0.0, 1.0],
        ),
        case("UE.CameraPositionWS()", EYE.to_array()),
        case("UE.CameraVectorWS()", (-ray().normalize()).to_array()),
        case("UE.SkyAtmosphereLightDirection()", [0.0, 0.6, 0.8]),
        case("UE.SkyAtmosphereLightIlluminance()", [3.0 * std::f32::consts::PI; 3]),
        case(
            "float4(UE.Time(), UE.Time(2), UE.Time(Period = 2, Override_Period = false), UE.DeltaTime() * 60)",
            [2.5, 0.5, 2.5, 1.0],
        ),
        case("UE.Panner(SpeedY = 2)", [UV[0], UV[1] + 5.0]),
        case(
            "float3(UE.DDX(Value = UE.ViewportUV().x), ddy(UE.ViewportUV().y * 2), fwidth(UE.ViewportUV().x - UE.ViewportUV().y)) * 64",
            [1.0, 2.0, 2.0],
        ),
        case("UE.Transform(float3(1, 2, 3), Source = View, Destination = World)", [3.0, 1.0, 2.0]),
        case("UE.TransformPosition(float3(1, 2, 3), Source = World, Destination = View)", [2.0, 3.0, 501.0]),
        case("UE.TransformPosition(float3(1, 2, 3), Source = TranslatedWorld)", [-499.0, 2.0, 3.0]),
    ];
    let mut lab = post_process("", &cases, "direction = [0, 3, 4]", &[]);
    lab.view.advance_to(2.5 - 1.0 / 60.0);
    assert_cases(lab.step(), &cases, 1e-4);
}

#[test]
fn a_pass_input_is_read_at_a_viewport_uv_and_filtered_only_on_request() {
    let read = |arguments: &str| format!("UE.UserSceneTexture(UserSceneTexture = \"Ramp\"{arguments})");
    let cases = [
        case(&format!("{}.Color", read("")), [5.0, 1.0, 0.0, 1.0]),
        case(&format!("{}.Color.xy", read(", bFiltered = true")), [UV[0] * 8.0 - 0.5, UV[1] * 4.0 - 0.5]),
        case(&format!("{}.Color.xy", read(", Coordinates = float2(1.3, -1)")), [7.0, 0.0]),
        case(&format!("float4({0}.Size, {0}.InvSize)", read("")), [8.0, 4.0, 0.125, 0.25]),
        case("UE.UserSceneTexture(UserSceneTexture = Unbound).Color.rgb", [0.0; 3]),
    ];
    assert_cases(&mut post_process("", &cases, "", &[]), &cases, 4e-3);
}

#[test]
fn scene_textures_hold_the_opaque_surface() {
    let surface = "export void S(inout material m) {
        m.BaseColor = float3(0.8, 0.4, 2); m.Metallic = 0.2; m.Specular = 0.6; m.Roughness = 0.4; m.AO = 0.8; }";
    let wall = "[[object]]\nmesh = \"cube\"\nposition = [100, 0, 0]\nscale = [1, 4, 4]\nmaterial = \"S\"\nstencil = 7\nvelocity = [0, 600, 0]\n";
    let texture = |id: &str| format!("UE.SceneTexture(SceneTextureId = {id}).Color");
    let base = Vec3::new(0.8, 0.4, 1.0);
    let cases = [
        case(&texture("SceneDepth"), [550.0; 4]),
        case(&texture("CustomDepth"), [550.0; 4]),
        case(&texture("CustomStencil"), [7.0; 4]),
        case(&texture("WorldNormal"), [-1.0, 0.0, 0.0, 0.0]),
        case(&format!("abs({})", texture("WorldTangent")), [0.0, 1.0, 0.0, 0.0]),
        case(&format!("{}.xy * 55", texture("Velocity")), [1.0, 0.0]),
        case(&texture("BaseColor"), base.extend(0.0).to_array()),
        case(&texture("DiffuseColor"), (base * 0.8).extend(0.0).to_array()),
        case(&texture("SpecularColor"), (base * 0.2 + 0.048 * 0.8).extend(0.0).to_array()),
        case(&texture("Metallic"), [0.2; 4]),
        case(&texture("Specular"), [0.6; 4]),
        case(&texture("Roughness"), [0.4; 4]),
        case(&texture("MaterialAO"), [0.8; 4]),
        case(&texture("ShadingModelID"), [1.0; 4]),
        case(&texture("AmbientOcclusion"), [1.0; 4]),
        case(&texture("PostProcessInput3"), [0.0; 4]),
        case(
            &format!("({} - UE.UserSceneTexture(UserSceneTexture = SceneColor).Color)", texture("PostProcessInput0")),
            [0.0; 4],
        ),
        case("UE.SceneTexture(SceneTextureId = ShadingModelID, Coordinates = 0).Color.r", [0.0]),
        case(
            "float3(UE.SceneDepth(), UE.SceneDepth(Input = 0.01) > 1e7, UE.SceneDepth(Input = 0.01, InputMode = OffsetFraction))",
            [550.0, 1.0, 550.0],
        ),
        case("UE.WorldPosition()", (EYE + ray() * 550.0).to_array()),
    ];
    let mut lab = post_process("", &cases, wall, &[("S.dss", surface)]);
    assert_cases(lab.step(), &cases, 3e-3);
}

#[test]
fn noise_keeps_its_range_is_smooth_and_tiles() {
    let at = "float3(UE.ViewportUV() * 8 - 3, 0.3)";
    let noise = |function: &str, rest: &str| {
        format!(
            "UE.Noise(Position = {at}{rest}, NoiseFunction = {function}, Levels = 1, Turbulence = false, OutputMin = 2, OutputMax = 4)"
        )
    };
    let vector =
        |function: &str, shift: &str| format!("UE.VectorNoise(Position = {at}{shift}, NoiseFunction = {function})");
    let functions = ["GradientALU", "ValueALU", "VoronoiALU"];
    let mut cases = Vec::from(functions.map(|function| case(&noise(function, ""), [0.0])));
    cases.push(case(&vector("CellnoiseALU", ""), [0.0; 3]));
    let mut lab = post_process("", &cases, "", &[]);
    for (index, (expression, _)) in cases.iter().enumerate() {
        evaluate(&mut lab, index);
        let values: Vec<f32> = lab.texels("Out").values.iter().map(|texel| texel[0]).collect();
        let (low, high) =
            values.iter().fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(*value), high.max(*value)));
        let [bottom, top] = if index < 3 { [2.0, 4.0] } else { [0.0, 1.0] };
        assert!(bottom <= low && high <= top && high - low > (top - bottom) * 0.4, "{expression}: {low} to {high}");
        let steepest =
            values.chunks(64).flat_map(|row| row.windows(2)).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max);
        assert_eq!(steepest < 0.5, index < 3, "{expression}: {steepest}");
    }

    let tiled = |shift: &str| noise("GradientALU", &format!("{shift}, Tiling = true, RepeatSize = 4"));
    let slope = format!(
        "({}.w - {}.w) / 0.002",
        vector("GradientALU", " + float3(0.001, 0, 0)"),
        vector("GradientALU", " - float3(0.001, 0, 0)")
    );
    let curl = |axis: usize, sign: &str| {
        format!(
            "{}[{axis}]",
            vector("CurlALU", &format!(" {sign} float3(0 == {axis}, 1 == {axis}, 2 == {axis}) * 0.001"))
        )
    };
    let divergence = [0, 1, 2].map(|axis| format!("{} - {}", curl(axis, "+"), curl(axis, "-"))).join(" + ");
    let cases = [
        case(&format!("{} - {}", tiled(""), tiled(" + float3(4, -8, 4)")), [0.0]),
        case(&format!("{slope} - {}.x", vector("GradientALU", "")), [0.0]),
        case(&format!("({divergence}) * 20"), [0.0]),
        case(&format!("distance({0}.xyz, {at}) - {0}.w", vector("VoronoiALU", "")), [0.0]),
    ];
    let mut lab = post_process("", &cases, "", &[]);
    (0..cases.len()).for_each(|index| assert_near([evaluate(&mut lab, index)[0]], [0.0], 5e-3));
}
