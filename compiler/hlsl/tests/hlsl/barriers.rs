//! Groupshared memory, atomics, and where a barrier may stand.

use passlab_hlsl::{Options, codes};

use crate::compiling::{compile, describe, hosted, line, module};
use crate::gpu::{Resource, run, zeros};

const SYNC: &str = "#define SYNC GroupMemoryBarrierWithGroupSync()\n";

fn guarded() -> Options {
    Options { loop_budget: Some(1000), ..hosted(&[]) }
}

#[track_caller]
fn words(code: &str, count: usize) -> Vec<u32> {
    let module =
        module(&format!("{SYNC}RWStructuredBuffer<uint> Out; cbuffer C {{ uint Eight; }};\n{code}"), &guarded());
    let resources = [("Out", zeros(count)), ("C", Resource::Buffer(vec![8; 4])), (passlab_hlsl::LOOP_FLAG, zeros(1))];
    run(&module, &resources, [1, 1]).words("Out").to_vec()
}

#[test]
fn a_reduction_sums_the_group() {
    let code = "groupshared uint2 Sums[8];
        static const uint Count = Eight;
        void Step(uint index, uint stride) { if (index < stride) Sums[index] += Sums[index + stride]; SYNC; }
        [numthreads(8, 1, 1)] void main(uint Index : SV_GroupIndex)
        {
            Sums[Index].yx = uint2(1, Index);
            SYNC;
            for (uint stride = Count / 2; stride > 0; stride >>= 1) Step(Index, stride);
            Out[Index % 2] = Sums[0][Index % 2];
        }";
    assert_eq!(words(code, 2), [28, 8]);
}

#[test]
fn every_interlocked_operation_is_atomic() {
    let code = "struct Stats { float Untouched; int Low; int2 High; };
        groupshared Stats Signed;
        groupshared uint Bins[4], Or, And, Xor, Swapped, Lock, Winners, Most;
        [numthreads(64, 1, 1)] void main(uint Index : SV_GroupIndex)
        {
            if (Index == 0) { And = ~0; Signed.Untouched = 2.5; }
            SYNC;
            uint before;
            InterlockedAdd(Bins[Index % 3], 2);
            InterlockedOr(Or, 1u << Index % 8);
            InterlockedAnd(And, ~(Index & 6));
            InterlockedXor(Xor, Index + 1);
            InterlockedMin(Signed.Low, 5 - (int)Index);
            InterlockedMax(Signed.High.y, 5 - (int)Index);
            InterlockedMax(Most, 5 - Index);
            InterlockedExchange(Swapped, 7, before);
            InterlockedAdd(Out[0], before);
            InterlockedCompareExchange(Lock, 0, Index + 1, before);
            InterlockedAdd(Winners, before == 0);
            InterlockedCompareStore(Bins[3], 0, 9);
            InterlockedAdd(Out[99], 1);
            SYNC;
            uint all[] = { Bins, Or, ~And, Xor, -Signed.Low, Signed.High.y, Signed.Untouched * 2, Winners, Most };
            if (Index < 12) Out[Index + 1] = all[Index];
        }";
    assert_eq!(words(code, 13), [63 * 7, 44, 42, 42, 9, 255, 6, 64, 58, 5, 5, 1, u32::MAX]);
}

#[test]
fn atomics_reach_through_inout_parameters() {
    let code = "struct Range { int Low; uint Count; void Count1() { InterlockedAdd(Count, 1); } };
        groupshared Range Ranges[2]; groupshared uint Total;
        void Add(inout uint sum, uint amount) { InterlockedAdd(sum, amount); }
        void Include(inout Range range, int value) { InterlockedMin(range.Low, value); Add(range.Count, 2); }
        [numthreads(64, 1, 1)] void main(uint Index : SV_GroupIndex)
        {
            Add(Total, Index);
            Include(Ranges[Index & 1], -(int)Index);
            Ranges[1].Count1();
            Add(Out[0], 1);
            Add(Out[99], 1);
            SYNC;
            uint all[] = { Total, -Ranges[0].Low, -Ranges[1].Low, Ranges[0].Count, Ranges[1].Count };
            if (Index < 5) Out[Index + 1] = all[Index];
        }";
    assert_eq!(words(code, 6), [64, 63 * 32, 62, 63, 64, 128]);
}

#[test]
fn a_groupshared_condition_can_guard_a_barrier() {
    let code = "groupshared uint Turns; groupshared uint Total;
        [numthreads(4, 1, 1)] void main(uint Index : SV_GroupIndex)
        {
            InterlockedMax(Turns, Index);
            SYNC;
            if (Turns == 0) return;
            for (uint i = 0; i < Turns; i++) { if (Index == i) Total += 10; SYNC; }
            Out[0] = Total;
        }";
    assert_eq!(words(code, 1), [30]);
}

#[test]
fn a_guarded_loop_can_decide_a_barrier() {
    let code = "uint Log2(uint n) { uint log = 0; while (n >>= 1) log++; return log; }
        [numthreads(4, 1, 1)] void main() { uint turns = 0; while (turns < Log2(Eight)) { turns++; SYNC; } Out[0] = turns; }";
    assert_eq!(words(code, 1), [3]);
}

fn with_body(body: &str) -> String {
    format!(
        "{SYNC}cbuffer C {{ uint N; }}; groupshared uint Shared[4]; static uint Written, Unwritten = 3;
        RWStructuredBuffer<uint> Out; Texture2D<uint> T;
        void Wait() {{ SYNC; }} void WaitIf(bool b) {{ if (b) SYNC; }} uint Same(uint v) {{ return v; }}
        void Copy(out uint to, uint from) {{ to = from; }}
        [numthreads(4, 1, 1)] void main(uint3 Id : SV_DispatchThreadID, uint3 Group : SV_GroupID)
        {{ {body} }}"
    )
}

#[test]
fn uniform_flow_may_reach_a_barrier() {
    let bodies = [
        "if (Group.x > N) return; SYNC;",
        "if (Id.x > N) Out[0] = 1; SYNC;",
        "if (Unwritten > Written) Wait();",
        "WaitIf(Same(N) > T[Group.xy]); Out[0] = Same(Id.x);",
        "uint v = Id.x; v = N; if (v) SYNC;",
        "uint v = Id.x; Copy(v, N); if (v) SYNC;",
        "for (uint i = 0; i < Id.x; i++) { if (i == 2) break; } SYNC;",
        "switch (Id.x) { case 0: Out[0] = 1; case 1: Out[1] = 1; break; } SYNC;",
        "switch (N) { case 0: if (Id.x > 0) { case 1: Out[0] = 1; } SYNC; { case 2: SYNC; } }",
        "switch (N) { case 0: SYNC; case 1: Wait(); break; default: return; } SYNC;",
        "uint i = 0; do { if (++i == 2) continue; Wait(); } while (i < N);",
        "if (Shared[Group.x] > 1) { AllMemoryBarrierWithGroupSync(); DeviceMemoryBarrier(); }",
    ];
    for body in bodies {
        let output = compile(&with_body(body), &guarded());
        assert!(output.module.is_some(), "{body}\n{}", describe(&with_body(body), &output));
    }
}

#[test]
fn divergent_flow_may_not() {
    let bodies = [
        ("if (Id.x > N) return; SYNC;", 7),
        ("if (Id.x > N) Wait();", 4),
        ("WaitIf(Same(Id.x) > 0);", 4),
        ("uint v = 0; if (Id.x) v = 1; if (v) SYNC;", 7),
        ("uint v; Copy(v, Id.y); if (v) SYNC;", 7),
        ("uint v[2] = { 0, 0 }; v[Id.x] = 1; if (v[0]) SYNC;", 7),
        ("for (uint i = 0; i < 4; i++) { SYNC; if (i == Id.x) break; }", 7),
        ("for (uint i = 0; i < 4; i++) { if (i == Id.x) continue; SYNC; }", 7),
        ("uint a = 0, b = 0; for (int i = 0; i < 4; i++) { if (a) SYNC; a = b; b = Id.x; }", 7),
        ("for (uint i = 0; i < 4; i++) { if (i == Id.x) return; } SYNC;", 7),
        ("if (Shared[Id.x]) SYNC;", 7),
        ("if (Out[0]) SYNC;", 7),
        ("Written = N; if (Written) SYNC;", 7),
    ];
    for (body, wanted) in bodies {
        let source = with_body(body);
        let output = compile(&source, &guarded());
        let [error] = &output.diagnostics[..] else { panic!("{body}\n{}", describe(&source, &output)) };
        assert_eq!((error.code, line(&source, error)), (codes::DIVERGENT_BARRIER.code, wanted), "{body}");
        assert!(error.help.is_some() && !error.labels.is_empty() && output.module.is_none(), "{body}");
    }
}

#[test]
fn the_branch_that_diverges_is_pointed_out() {
    let source = with_body("if (N > 1) { if (Id.x > 2) return; } if (N > 3) SYNC;");
    let output = compile(&source, &guarded());
    let labels = output.diagnostics[0].labels.iter().map(|label| &source[label.location.span.range()]);
    assert!(labels.clone().any(|text| text == "Id.x > 2"), "{:?}", labels.collect::<Vec<_>>());
}
