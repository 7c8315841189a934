//! Odd code that DXC takes computes here what it says.

use passlab_hlsl::Options;

use crate::compiling::module;
use crate::gpu::{assert_near, floats, run, zeros};

/// The body sees the input `F`, which is 6.5, and leaves its result in the `float4` called `R`.
#[track_caller]
fn gives(declarations: &str, body: &str, expected: [f32; 4]) {
    let source = format!(
        "StructuredBuffer<float> In; RWStructuredBuffer<float4> Out;\n{declarations}
        [numthreads(1, 1, 1)] void main() {{ float F = In[0]; float4 R = 0;\n{body}\nOut[0] = R; }}"
    );
    let buffers = [("In", floats(&[6.5])), ("Out", zeros(4))];
    assert_near(run(&module(&source, &Options::default()), &buffers, [1, 1]).floats("Out"), &expected);
}

#[test]
fn a_parameter_without_a_size_takes_that_of_each_argument() {
    let functions = "float Sum(float a[], int n);
        float Sum(float a[], int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
        struct H { void Swap(inout float2 a[][2]) { a[0][1] = a[1][0].yx; } };";
    let body = "float two[] = { F, 1 }, three[] = { 1, 2, 4 }; float2 grid[2][2] = { 1, 2, 3, 4, 5, 6, 7, 8 };
        H h; h.Swap(grid); R = float4(Sum(two, 2), Sum(three, 3), grid[0][1]);";
    gives(functions, body, [7.5, 7.0, 6.0, 5.0]);
}

#[test]
fn a_cast_that_drops_components_and_an_assignment_can_be_written_to() {
    let body = "(float3)R = F; Twice((float2)R); (float)R += 1; (R.w += 2) *= 3;";
    gives("void Twice(inout float2 a) { a *= 2; }", body, [14.0, 13.0, 6.5, 6.0]);
}

#[test]
fn code_that_a_constant_skips_may_overrun_an_array_or_call_a_prototype() {
    let declarations = "static const int N = 2; float Absent(float x); void Nothing();";
    let body = "float a[N] = { 1, F }; if (N < 3) R.x = a[1]; else { R.x = a[2] + Absent(F); Nothing(); }
        R.y = N > 2 ? a[2] : a[0]; R.z = N == 2 || a[2] > 0;";
    gives(declarations, body, [6.5, 1.0, 1.0, 0.0]);
}

#[test]
fn rare_spellings_keep_their_values() {
    let declarations = "struct H { float a, b; }; float Pair(float x)[2] { float p[2] = { 1, x }; return p; }";
    let body = "float 亮度 = 0x1.8p-1f, é = H(float2(1, F)).b; R = float4(亮度, é + Pair(F)[1], firstbithigh(F), 0);
        for (int i = 0; int left = 3 - i; i++) R.w += left;";
    gives(declarations, body, [0.75, 13.0, 2.0, 6.0]);
}
