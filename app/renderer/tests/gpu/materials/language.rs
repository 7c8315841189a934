//! Operators, intrinsics, control flow, textures and `@custom` bodies.

use std::f32::consts::{E, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, LN_2};
use std::sync::Arc;

use passlab_model::assets::{Assets, Image};

use super::{assert_cases, assert_folded_and_run, case, post_process};

#[test]
fn operators_and_intrinsics_mean_the_same_folded_and_run() {
    let cases = [
        case("float3(sin(One * 0.25), cos(One * 0.5), tan(One * 0.125))", [1.0, -1.0, 1.0]),
        case(
            "float4(asin(One * 0.5), acos(One * 0.5), atan(One), atan2(X = -One, Y = 1))",
            [FRAC_PI_6, FRAC_PI_3, FRAC_PI_4, 3.0 * FRAC_PI_4],
        ),
        case("float3((int)(One * 2.5), (bool)(One * 0.25), uint(One * -3.5))", [2.5, 0.25, -3.5]),
        case("round(One * float4(0.5, 1.5, 2.5, -2.5))", [0.0, 2.0, 2.0, -2.0]),
        case(
            "float4(floor(One * -1.5), ceil(One * -1.5), trunc(One * -1.5), frac(One * -1.25))",
            [-2.0, -1.0, -1.0, 0.75],
        ),
        case("float3(fmod(One * -7, 3), (One * 7) % -3, One * 5.5 % 2)", [-1.0, 1.0, 1.5]),
        case("pow(One * float3(-2, 0, 2), Exponent = float3(2, 0, 3))", [0.0, 0.0, 8.0]),
        case("float4(exp(One), exp2(One * 3), log(One * 2), log2(One * 8) + log10(One * 100))", [E, 8.0, LN_2, 5.0]),
        case("float4(sqrt(One * 9), rsqrt(One * 4), rcp(One * 8), abs(-One))", [3.0, 0.5, 0.125, 1.0]),
        case("sign(One * float3(-3, 0, 0.1))", [-1.0, 0.0, 1.0]),
        case("saturate(One * float3(-1, 0.5, 2)) + clamp(One * float3(-1, 5, 20), 0, Max = 10)", [0.0, 5.5, 11.0]),
        case("float4(min(One, float2(0, 2)), max(float2(0, 2), One))", [0.0, 1.0, 1.0, 2.0]),
        case("step(One, float3(0.5, 1, 2))", [0.0, 1.0, 1.0]),
        case("float3(smoothstep(0, 4, One), smoothstep(4, 0, One), lerp(2, 4, One * 1.5))", [0.15625, 0.84375, 5.0]),
        case(
            "float4(dot(One * 2, float3(1, 2, 3)), length(One * float2(3, 4)), distance(One, 4), dot(One, 3))",
            [12.0, 5.0, 3.0, 3.0],
        ),
        case("float3(normalize(One * float2(3, -4)), normalize(-2 * One))", [0.6, -0.8, -1.0]),
        case("cross(One * float3(1, 2, 3), float3(4, 5, 6))", [-3.0, 6.0, -3.0]),
        case("reflect(float3(One, 0, -1), float3(0, 0, 1))", [1.0, 0.0, 1.0]),
        case("refract(float3(0.6, 0, -0.8), float3(0, 0, One), 0.5)", [0.3, 0.0, -(0.91_f32.sqrt())]),
        case("float4(One == 1.000001, One == 1.001, One != 1.000001, !(One * 0.5))", [1.0, 0.0, 0.0, 0.0]),
        case("float4(One < 1, One <= 1, One > 1, One >= 1)", [0.0, 1.0, 0.0, 1.0]),
        case("float4(One * 0.5 && -2, One && 0, 0 || One * 3, One - 1 || 0)", [1.0, 0.0, 1.0, 0.0]),
        case("(One * float3(0, 1, 2) > 0.5) * 3", [0.0, 3.0, 3.0]),
        case("-One * 0.25 ? float2(1, 2) : 7", [1.0, 2.0]),
        case("float4(One * float2(1, 2), 3, One.x * 4).wzy.bgg + - -One", [3.0, 4.0, 4.0]),
        case("min(1 / (One - 1), 5)", [5.0]),
    ];
    assert_folded_and_run("", &cases);
}

#[test]
fn helpers_branches_and_loops_run_as_written() {
    let helpers = "
        struct Span { float From, To; };
        static const float Weights[] = { 1, 10, Hundred };
        static const float Hundred = 100;
        float Grade(float x) { if (x < 1) { if (x < 0) { return -1; } x; } else if (x < 2) { return 1; } else { return 2; } return 0; }
        void Order(inout float a, inout float b, out float swapped) { swapped = 0; if (a <= b) { return; } float t = a; a = b; b = t; swapped = 1; }
        float3 Sorted(float2 v) { float2 w = v; float swapped; Order(w.x, w.y, swapped); return float3(w, swapped); }
        float FirstAbove(float x) { for (int i = 0; i < 3; i++) { if (Weights[i] > x) { return i; } } return -1; }
        float Jumps() { float s = 0; for (int i = 0; ; ++i) { if (i == 1) continue; if (i == 3) break; s += Weights[i] * One; } return s; }
        float2 Counts() { int a = 0, b = 5; while (a < 3) a++; do { b--; } while (b > 9); return float2(a, b); }
        float3 Steps() { float a = One; float b = a++, c = ++a; a *= 2; return float3(a, b, c); }
        Span Widen(Span s, float By = 1) { Span t = s; if (One > 0) { t.To += By; } else { t = Span(0, 0); } return t; }
        float4 Parts() { float4 v; v.wx = float2(One, 2); v.yz = 3; v.zyx.y = 4; v[2] += 2; return v; }
        float2 Effects() { float a = 0, b = 0; float c = One > 0 ? (a = 5) : (b = 6); return float2(a, b); }
        float Guarded(int i) { return i < 3 ? Weights[i] : One; }
        void Paint(inout material s) { s.Roughness = One * 0.25; s.AO = s.Roughness * 2; }
        float Painted() { material s; Paint(s); return s.AmbientOcclusion; }";
    let cases = [
        case("float4(Grade(-One), Grade(One * 0.5), Grade(One), Grade(One * 2))", [-1.0, 0.0, 1.0, 2.0]),
        case("Sorted(float2(3, One))", [1.0, 3.0, 1.0]),
        case("Sorted(float2(One, 3))", [1.0, 3.0, 0.0]),
        case("float3(FirstAbove(One - 1), FirstAbove(One * 5), FirstAbove(One * 500))", [0.0, 1.0, -1.0]),
        case("float3(Jumps(), Counts())", [101.0, 3.0, 4.0]),
        case("Steps()", [6.0, 1.0, 3.0]),
        case("float2(Widen(Span(1, 2)).To, Widen(By = 5, s = Span(1, 2)).To)", [3.0, 7.0]),
        case("Parts()", [2.0, 4.0, 5.0, 1.0]),
        case("Effects()", [5.0, 0.0]),
        case("float3(Guarded(2), Guarded(3), Painted())", [100.0, 1.0, 0.5]),
    ];
    assert_folded_and_run(helpers, &cases);
}

#[test]
fn a_custom_body_is_true_hlsl_and_its_node_calls_are_graph_code() {
    let functions = r#"
        /// @custom
        float3 Native(float Angle, int Count, bool Flag) { return float3(sin(Angle), Count / 2, Flag); }
        /// @custom
        int Collatz(uint N, out float Peak, out int2 Unwritten)
        {
            #include "Odd.ush"
            #define Position 7
            int Steps = 0;
            for (; N != 1; ++Steps) { N = IsOdd(N) ? 3 * N + 1 : N >> 1; Peak = max(Peak, N); }
            return Steps;
        }
        float4 Collatzed() { float Peak; int2 Unwritten; float Steps = Collatz(One * 6, Peak, Unwritten); return float4(Steps, Peak, Unwritten); }
        /// @custom
        float2 Outer(float2 V) { return Turn(V) * 2; /* } UE.Nothing() */ }
        /// @custom
        float2 Turn(float2 V) { return mul(V, float2x2(0, 1, -1, 0)); }
        /// @custom
        float4 Lifted(float Turns)
        {
            int Axis = 1;
            return float4(UE.Sine(Input = Turns * One), UE.ScreenPosition().PixelPosition[Axis], UE.ScreenPosition()[1].x, View.ViewSizeAndInvSize.x);
        }
        /// @custom
        float Silent() { }"#;
    let cases = [
        case("Native(One, One * 7.9, One * 0.25)", [1_f32.sin(), 3.0, 1.0]),
        case("Collatzed()", [8.0, 16.0, 0.0, 0.0]),
        case("float3(Outer(float2(One, 2)), Silent())", [-4.0, 2.0, 0.0]),
        case("Lifted(0.75)", [-1.0, 24.5, 40.5, 64.0]),
    ];
    let header = ("Odd.ush", "bool IsOdd(uint N) { return N & 1; }");
    assert_cases(&mut post_process(&format!("uniform float One = 1;{functions}"), &cases, "", &[header]), &cases, 2e-4);
}

#[test]
fn textures_are_decoded_by_their_tag_and_wrap() {
    let globals = "
        /// @default /Game/Art/Pair.Pair
        uniform Texture2D Colour;
        /// @default Pair @sampler LinearColor
        static const Texture2D Raw;
        /// @default Pair @sampler Normal
        uniform Texture2D Bumps;
        /// @default Pair @sampler Alpha
        uniform TextureCube Around;
        uniform SamplerState S;
        static const float2 Left = float2(0.25, 0.5);
        float4 Fetch(Texture2D Map, float U) { return Map.Sample(S, float2(U, 0.5)); }
        /// @custom
        float4 Inner(Texture2D Map) { return Texture2DSample(Map, MapSampler, float2(1.25, 0.5)); }
        /// @custom
        float4 Through(Texture2D Map) { return (Inner(Map) + Inner(Map, MapSampler)) / 2; }";
    let (left, right) = ([0.8, 0.4, 0.2, 0.6], [0.0, 0.0, 0.0, 1.0]);
    let cases = [
        case("Colour.Sample(Left)", [0.6038, 0.1329, 0.0331, 0.6]),
        case("Texture2DSample(Raw, Raw, Left)", left),
        case("Fetch(Raw, -0.25)", right),
        case("Fetch(Raw, 0.5)", [0.4, 0.2, 0.1, 0.8]),
        case("Texture2DSampleLevel(Raw, S, Left, 1)", [0.4, 0.2, 0.1, 0.8]),
        case("Bumps.SampleLevel(Left, 0).xyz", [0.6, -0.2, 0.6_f32.sqrt()]),
        case("Around.Sample(float3(0, -2, 0))", [0.8; 4]),
        case("Through(Raw)", left),
        case(
            "UE.TextureSample(TextureObject = Raw, UV = float2(1.25, 0.5), SamplerSource = Clamp_WorldGroupSettings)",
            right,
        ),
        case("UE.TextureSample(TextureObject = Raw, UV = Left, MipValueMode = MipLevel, MipValue = 1).G", [0.2]),
        case("UE.TextureSample(TextureObject = Raw, Coordinates = Left)", [0.8, 0.4, 0.2]),
    ];
    let mut lab = post_process(globals, &cases, "", &[]);
    let image = Arc::new(Image::new([2, 1], vec![204, 102, 51, 153, 0, 0, 0, 255]));
    lab.renderer.set_assets(Assets { images: [("Pair.png".to_owned(), image)].into(), ..Assets::default() });
    assert_cases(&mut lab, &cases, 6e-3);
}
