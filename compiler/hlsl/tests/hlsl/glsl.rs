//! Pasted GLSL computes what it did before its quick fixes were applied, in whichever order.

use passlab_hlsl::Options;
use passlab_model::source::apply_edits;

use crate::compiling::{compile, describe, module};
use crate::gpu::{assert_near, run, zeros};

/// Applies the first fix, or the last, until the source is clean.
fn fixed(mut source: String, takes_first: bool) -> String {
    for _ in 0..200 {
        let output = compile(&source, &Options::default());
        let mut fixes = output.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
        match if takes_first { fixes.next() } else { fixes.next_back() } {
            Some(fix) => source = apply_edits(&source, &fix.edits),
            None if output.diagnostics.is_empty() => return source,
            None => panic!("{source}\n{}", describe(&source, &output)),
        }
    }
    panic!("the fixes do not end: {source}")
}

/// The body leaves its result in the `vec4` called `r`.
#[track_caller]
fn gives(declarations: &str, body: &str, expected: [f32; 4]) {
    let source = format!(
        "{declarations}\nRWStructuredBuffer<float4> Out;\n[numthreads(1, 1, 1)] void main() {{\n{body}\nOut[0] = r; }}"
    );
    for takes_first in [true, false] {
        let module = module(&fixed(source.clone(), takes_first), &Options::default());
        assert_near(run(&module, &[("Out", zeros(4))], [1, 1]).floats("Out"), &expected);
    }
}

#[test]
fn constructors_splat_and_truncate() {
    gives("", "vec4 r = vec4(vec2(0.5), vec3(vec4(1, 2, 3, 4)).yz) * vec4(1. + 1.);", [1.0, 1.0, 4.0, 6.0]);
    gives(
        "#define V vec2\n#define TWO(a) vec2(a + 1.)",
        "vec4 r = vec4(V(3.).st, 2. * TWO(1.));",
        [3.0, 3.0, 4.0, 4.0],
    );
    gives("", "float a[3]; vec4 r = vec4(a.length(), vec2(1, 2), vec3(4, 5, 6) + 1.);", [3.0, 1.0, 2.0, 5.0]);
    gives("", "ivec2 i = ivec2(vec2(-1.5, 2.5)); vec4 r = vec4(i, float2(7));", [-1.0, 2.0, 7.0, 7.0]);
}

#[test]
fn mod_has_the_sign_of_the_divisor_and_runs_its_argument_once() {
    let body = "vec4 r = vec4(mod(-1. - .5, 2.), 3. * mod(vec2(5., -7.), -3.), mod(-7, 3));";
    gives("", body, [0.5, -3.0, -3.0, 2.0]);
    let declarations = "float seed;\nfloat step1() { seed += 2.5; return seed; }\nfloat next() { return step1(); }\n#define SUM 1. + 2.";
    let body = "float n = 5.; vec4 r = vec4(mod(next(), 2.), mod(n++, 4.), mod(SUM, 2.), 0); r.w = n + seed;";
    gives(declarations, body, [0.5, 1.0, 1.0, 8.5]);
}

#[test]
fn matrices_are_columns_and_star_is_their_product() {
    // The columns of `a` are (1, 2) and (3, 4), and `b` swaps and doubles.
    let matrices = "const mat2 a = mat2(1., 2., 3., 4.);\n#define B mat2(0., 1., 2., 0.)\n#define TURN(p) p *= a * B";
    gives(matrices, "vec2 v = vec2(1., 10.); vec4 r = vec4(a * v, v * a);", [31.0, 42.0, 21.0, 43.0]);
    gives(matrices, "mat2 m = a * B; vec4 r = vec4(m[0], m[1]);", [3.0, 4.0, 2.0, 4.0]);
    gives(matrices, "vec4 r = vec4(1., 10., 1., 0.); TURN(r.xy); r.zw *= a;", [43.0, 42.0, 1.0, 3.0]);
    let body = "vec4 r = vec4(1. - 8. / -vec2(2., 4.) * a * .5, a * mat2(2.) * -vec2(1.));";
    gives(matrices, body, [5.0, 11.0, -8.0, -12.0]);
    let body = "mat2x3 m = mat2x3(vec3(1, 2, 3), vec3(4, 5, 6)); vec4 r = vec4(m * vec2(1, 10), (vec3(1) * m).y);";
    gives("", body, [41.0, 52.0, 63.0, 15.0]);
}

#[test]
fn functions_keep_their_results() {
    let body = "vec4 r = vec4(mix(1., 3., fract(-.25)), atan(1., -1.), inversesqrt(4.), findMSB(0) < 0 ? 1 : 0);";
    gives("", body, [2.5, std::f32::consts::FRAC_PI_4 * 3.0, 0.5, 1.0]);
    let body =
        "vec2 v = vec2(1., 2.); vec4 r = vec4(vec2(not(lessThan(v + 1., vec2(2.5)))), floatBitsToUint(2.) >> 30, 0);
        if (v == vec2(1., 2.)) r.w += 1.; if (v != vec2(1., 0.)) r.w += 2.;";
    gives("", body, [0.0, 1.0, 1.0, 3.0]);
}

#[test]
fn declarations_become_hlsl() {
    let declarations = "#version 300 es\nprecision highp float;\nconst highp float K = 2., L = 3.;
        const vec2[2] taps = vec2[2](vec2(1.), vec2(2., 5.));\nstruct Ray { vec2 o; float t; };
        Ray make(mediump float t) { return Ray(vec2(t), t + 1.); }";
    let body = "float w[] = float[](1., 4.); Ray a = Ray(taps[1], K), b = make(L); Ray c = Ray(a.o, 7.);
        vec4 r = vec4(c.o.y, w[1], b.t + c.t, taps[0].y * K);";
    gives(declarations, body, [5.0, 4.0, 11.0, 2.0]);
}

#[test]
fn without_a_fix_that_keeps_the_meaning_there_is_only_help() {
    for code in ["inverse(m)", "matrixCompMult(m, m)", "mod(1., n++)", "m * P.xy", "iMouse"] {
        let source = format!(
            "float4 main(float4 P : SV_Position) : SV_Target {{ float2x2 m = 1; float n = 1; {code}; return P; }}"
        );
        let diagnostics = compile(&source, &Options::default()).diagnostics;
        assert!(matches!(&diagnostics[..], [only] if only.fix.is_none() && only.help.is_some()), "{diagnostics:?}");
    }
}
