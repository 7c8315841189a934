//! The guard on loops.

use passlab_hlsl::{LOOP_FLAG, Module, Options};

use crate::compiling::{hosted, module};
use crate::gpu::{run, zeros};

fn guarded(body: &str, budget: u32) -> Module {
    let source = format!(
        "RWStructuredBuffer<uint> Out;
        void Spin(inout uint n) {{ while (true) {{ n++; GroupMemoryBarrierWithGroupSync(); }} }}
        void Hundred(inout uint n) {{ for (int i = 0; i < 100; i++) n++; }}
        [numthreads(2, 1, 1)] void main(uint Index : SV_GroupIndex) {{ uint n = 0; {body} Out[0] = n; }}"
    );
    module(&source, &Options { loop_budget: Some(budget), ..hosted(&[]) })
}

/// The count that the body reaches, and whether the flag is raised.
fn outcome(body: &str, budget: u32) -> (u32, bool) {
    let results = run(&guarded(body, budget), &[("Out", zeros(1)), (LOOP_FLAG, zeros(1))], [1, 1]);
    (results.words("Out")[0], results.words(LOOP_FLAG)[0] == 1)
}

#[test]
fn endless_loops_stop_and_say_so() {
    assert_eq!(outcome("for (;;) n++;", 50), (50, true));
    assert_eq!(outcome("do { n++; continue; } while (n > 0);", 50), (50, true));
    assert_eq!(outcome("for (int i = 0; i < 4; i++) { i--; n++; }", 50), (50, true));
    assert_eq!(outcome("for (uint i = 3; i >= 0; i--) n++;", 50), (50, true));
    assert_eq!(outcome("for (float f = 1e9; f < 2e9; f += 1) n++;", 50), (50, true));
}

#[test]
fn loops_share_one_budget() {
    assert_eq!(outcome("for (;;) for (;;) n++;", 50), (49, true));
    assert_eq!(outcome("for (;;) Spin(n);", 50), (49, true));
    assert_eq!(outcome("while (true) Hundred(n);", 1000), (1000, true));
}

#[test]
fn a_loop_that_ends_in_time_is_untouched() {
    assert_eq!(outcome("while (n < 50) n++;", 50), (50, false));
}

#[test]
fn provably_short_loops_have_no_guard() {
    let is_guarded = |body| guarded(body, 50).bindings.iter().any(|binding| binding.name == LOOP_FLAG);
    for body in [
        "for (int y = -8; y <= 8; ++y) for (int x = -8; x <= 8; x += 2) n++;",
        "for (uint s = 64; s > 0; s >>= 1) n++;",
        "int i; for (i = 9; i != 0 && n < 5; i--, n++) {}",
        "for (float t = 0; t < 1; t += 0.125) Hundred(n);",
        "for (uint i = 0; i < min(Index, 16); i++) n++;",
        "do { n++; } while (false);",
    ] {
        assert!(!is_guarded(body), "{body}");
    }
    assert!(is_guarded("for (int i = 0; i < 100; i++) Hundred(n);"));
    assert!(is_guarded("for (uint i = 0; i < 4; i++) Hundred(i);"));
}

#[test]
fn a_loop_without_a_way_out_is_still_valid() {
    let module = module("[numthreads(1, 1, 1)] void main() { for (;;) {} }", &Options::default());
    assert!(module.wgsl.contains("break if false") && module.bindings.is_empty(), "{}", module.wgsl);
}
