//! `pow` and 16-bit floats, which follow Direct3D on every adapter.

use crate::harness::{Lab, PLAIN, assert_near, material, slab};

const INFINITY: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

/// `V` hides a number from the compiler.
const HELPERS: &str = "hlsl {
    float V(float X) { return X + DP_Time.x; }
    #define INF asfloat(0x7f800000 + (uint)DP_Time.x)
    #define NAN asfloat(0x7fc00000 + (uint)DP_Time.x)
    float Raise(float X, float Y) { return pow(X, Y); }
    float RaiseAgain(float X, float Y) { return pow(X, Y); }
}";

#[track_caller]
fn assert_same(found: &[f32], expected: &[f32], what: &str) {
    let same = |(a, b): (&f32, &f32)| {
        a == b || (a.is_nan() && b.is_nan()) || (b.is_finite() && (a - b).abs() < b.abs() * 1e-5)
    };
    assert!(found.iter().zip(expected).all(same), "{what} is {found:?}, not {expected:?}");
}

/// Each case is worked out by one texel.
#[track_caller]
fn assert_values(locals: &str, cases: &[(&str, f32)]) {
    let lines = cases.iter().enumerate().map(|(x, (code, _))| format!("if ((int)Pixel.x == {x}) Out = {code};\n"));
    let mut lab = Lab::pipeline(&format!(
        "uniform float Two = 2; buffer Out : RGBA32F; {HELPERS}
        pass P : fullscreen {{ write Out; param Two = Two; hlsl {{ float Z = DP_Time.x; {locals}\n{} }} }}",
        lines.collect::<String>()
    ));
    for ((code, expected), found) in cases.iter().zip(lab.texels("Out").values) {
        assert_same(&found[..1], &[*expected], code);
    }
}

#[test]
fn pow_is_the_exponential_of_a_logarithm() {
    #[rustfmt::skip]
    assert_values("", &[
        ("pow(Z + 2, Z + 3)", 8.0), ("pow(Z + 4, -0.5)", 0.5), ("pow(Z - 2, 3)", NAN), ("pow(Z - 2, 4)", NAN),
        ("pow(Z - 2, 1)", NAN), ("pow(Z - 2, Two)", NAN), ("pow(Z - 2, Z)", NAN), ("pow(-2, Z + 3)", NAN),
        ("pow(Z, 3)", 0.0), ("pow(-Z, 3)", 0.0), ("pow(Z, Z)", NAN), ("pow(Z, -1)", INFINITY),
        ("pow(INF, 0.5)", INFINITY), ("pow(INF, -1)", 0.0), ("pow(INF, Z)", NAN), ("pow(NAN, 3)", NAN),
        ("pow(Z + 2, NAN)", NAN), ("pow(float2(Z - 2, 1), float2(2, 3)).x", NAN), ("pow(float3(Z - 2, 3, 0), 3).y", 27.0),
        ("isnan(pow(Z - 2, 3))", 1.0), ("Z - 2 > 0 ? pow(Z - 2, 3) : 5", 5.0), ("lit(1, Z, Z).z", NAN),
    ]);
}

#[test]
fn pow_simplifies_the_constants_that_dxc_does() {
    #[rustfmt::skip]
    assert_values("float Local = 2, Copy = Two; Copy *= 1;", &[
        ("pow(Z - 3, 2)", 9.0), ("pow(Z - 3, 0)", 1.0), ("pow(1, NAN)", 1.0), ("pow(Z - 3, Local)", 9.0),
        ("Raise(Z - 3, 2)", 9.0), ("Raise(Z - 3, 3)", NAN), ("RaiseAgain(Z - 3, Two)", NAN), ("pow(Z - 3, Copy)", NAN),
        ("pow(-2.0, 3.0)", -8.0), ("pow(0.0, 0.0)", 1.0), ("pow(-2.0, 0.5)", NAN), ("pow(0.0, -1.0)", INFINITY),
    ]);
}

#[test]
fn f32tof16_rounds_toward_zero() {
    #[rustfmt::skip]
    assert_values("", &[
        ("f32tof16(Z + 1)", 0x3c00 as f32), ("f32tof16(Z + 0.3)", 0x34cc as f32), ("f32tof16(Z - 0.3)", 0xb4cc as f32),
        ("f32tof16(Z + 1e6)", 0x7bff as f32), ("f32tof16(-3e38)", 0xfbff as f32), ("f32tof16(-INF)", 0xfc00 as f32),
        ("f32tof16(Z + 1e-6)", 16.0), ("f32tof16(Z + 1e-8)", 0.0), ("f32tof16(Z + 6.1036e-5)", 0x400 as f32),
        ("f16tof32(f32tof16(Z + 2049.5))", 2048.0), ("f16tof32(f32tof16(Z + 65520))", 65504.0),
        ("f16tof32(f32tof16(INF))", INFINITY), ("f16tof32(f32tof16(NAN))", NAN),
        ("f16tof32(f32tof16(float2(Z, Z - 1e9))).y", -65504.0),
    ]);
}

const LARGE: &str = "float4(V(1e6), V(-65520), INF, NAN)";
const HELD: [f32; 4] = [65504.0, -65504.0, INFINITY, NAN];

#[test]
fn every_store_to_half_floats_holds_a_finite_value_at_65504() {
    let mut lab = Lab::pipeline(&format!(
        "buffer Drawn : RGBA16F; buffer Wide : RGBA32F; buffer Stored : RGBA16F; buffer Backed : RGBA16F;
        buffer Seen : RGBA32F; buffer Copied : RGBA16F; buffer Narrow : R16F(Scale = 0.5);
        buffer Cleared : RG16F; buffer Fresh : R16F(Clear = -1e6); {HELPERS}
        pass Draw : fullscreen {{ write Wide; write Drawn; write C = SceneColor; hlsl {{ Wide = Drawn = C = {LARGE}; }} }}
        pass Keep : copy {{ read Wide; write Copied; }}
        pass Halve : copy {{ read Wide; write Narrow; }}
        pass Wipe : clear {{ Value = 1e6; write Cleared; }}
        pass Store : compute {{ write Stored; write Backed; write Seen; hlsl {{
            Stored[Id.xy] = {LARGE}; Backed[Id.xy] = {LARGE}; Seen[Id.xy] = Backed[Id.xy]; }} }}"
    ));
    for buffer in ["Drawn", "Copied", "Stored", "Backed", "Seen"] {
        assert_same(&lab.at(buffer, 3, 3), &HELD, buffer);
    }
    assert_same(&lab.texels_after("SceneColor", lab.pass_id("Draw")).values[0], &HELD, "SceneColor");
    assert_same(&lab.at("Wide", 3, 3), &[1e6, -65520.0, INFINITY, NAN], "Wide");
    assert_eq!(["Narrow", "Cleared", "Fresh"].map(|buffer| lab.at(buffer, 3, 3)[0]), [65504.0, 65504.0, -65504.0]);
}

#[test]
fn mesh_passes_and_their_blending_stay_finite() {
    let output =
        material("M_Big", "", "uniform float Big;", "UE.DreamPassOutput(Output0 = float2(Big, -Big), Output1 = Big);");
    let pass = |name: &str, keys: &str| {
        format!("pass {name} : mesh {{ Filter = Layer(L); Material = \"M_Big\"; Depth = None; {keys} }}")
    };
    let pipeline = "buffer Half : RG16F; buffer Wide : R32F; buffer Sum : RG16F;".to_owned()
        + &pass("Once", "param Big = 1e6; write Output0 = Half; write Output1 = Wide;")
        + &pass("Twice", "param Big = 40000.0; Blend = Add; write Output0 = Sum;");
    let scene = [0.0, 200.0].map(|x| slab(&format!("S{x}"), [x, 0.0, 400.0 + x * 5.0], "layers = [\"L\"]")).concat();
    let mut lab =
        Lab::new(&[("CP.dsp", &pipeline), ("M_Big.dss", &output), ("scene.toml", &format!("{PLAIN}{scene}"))]);
    assert_eq!(lab.at("Half", 32, 32), [65504.0, -65504.0, 0.0, 1.0]);
    assert_eq!(lab.at("Wide", 32, 32)[0], 1e6);
    assert_eq!(lab.at("Sum", 32, 32), [65504.0, -65504.0, 0.0, 1.0]);
    assert_near(lab.at("Sum", 3, 32), [40000.0, -40000.0, 0.0, 1.0], 32.0);
    lab.edit("M_Big.dss", "float2(Big, -Big)", "float2(Big, -Big * 1e38)");
    assert_eq!(lab.at("Sum", 32, 32), [65504.0, -INFINITY, 0.0, 1.0]);
}
