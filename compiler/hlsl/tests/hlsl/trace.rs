//! Instrumented shaders: they compute what the plain ones do, and their records replay to the steps of the source.

use passlab_hlsl::{Chunk, LOOP_FLAG, Module, Options, TRACE, Tracing};
use passlab_model::source::LineIndex;
use passlab_model::trace::record::{Record, Request};
use passlab_model::trace::{Action, Operator, Step, Trace};

use crate::cases::{self, ENTRY};
use crate::compiling::{Files, PATH, compile_chunks, hosted, module};
use crate::gpu::{self, Resource, Results, TARGET, floats, is_near, zeros};

pub fn traced(options: Options) -> Options {
    Options { trace: Some(Tracing::default()), ..options }
}

/// Runs an instrumented module, and replays the invocation `at`.
pub fn run(module: &Module, resources: &[(&str, Resource)], size: [u32; 2], at: [u32; 2]) -> (Trace, Results) {
    run_with_room(module, resources, size, at, 1 << 14)
}

fn run_with_room(
    module: &Module,
    resources: &[(&str, Resource)],
    size: [u32; 2],
    [x, y]: [u32; 2],
    slot_words: u32,
) -> (Trace, Results) {
    let request = Request { at: [x, y, 0], slots: 1, slot_words, ..Request::default() };
    let mut words = request.header().to_vec();
    words.resize(request.words(), 0);
    let results = gpu::run(module, &[resources, &[(TRACE, Resource::Buffer(words))]].concat(), size);
    let record = Record(results.words(TRACE));
    assert_eq!(record.invocations(), 1);
    (Trace::replay(&module.tracepoints, record.slot(0).unwrap()), results)
}

fn run_case(case: &str, input: &[f32]) -> (Trace, Results) {
    let module = module(&format!("{case}{ENTRY}"), &traced(Options::default()));
    run(&module, &[("CaseInput", floats(input)), ("CaseOutput", zeros(4))], [1, 1], [0, 0])
}

fn line(source: &str, step: &Step) -> u32 {
    LineIndex::new(source).position(step.location.span.start).line
}

/// A line for each step, with a dot for each call and turn around it.
fn listing(source: &str, trace: &Trace) -> Vec<String> {
    let spell = |step: &Step| {
        let text = match &step.action {
            Action::Variable { name, value, .. } => format!("{name} = {value}"),
            Action::Call { function } => format!("call {function}"),
            Action::Return(value) => format!("return {value}"),
            Action::Leave { function } => format!("leave {function}"),
            Action::Turn(turn) => format!("turn {turn}"),
            other => format!("{other:?}"),
        };
        format!("{} {}{text}", line(source, step), ".".repeat(trace.enclosing(step).count()))
    };
    trace.steps.iter().map(spell).collect()
}

/// The values that a variable was given, in order.
fn values(trace: &Trace, wanted: &str) -> Vec<Vec<f64>> {
    let value = |step: &Step| match &step.action {
        Action::Variable { name, value, .. } if name == wanted => Some(value.numbers().collect()),
        _ => None,
    };
    trace.steps.iter().filter_map(value).collect()
}

/// `cases::conformance` holds the plain shaders to the same numbers.
#[test]
fn a_traced_conformance_case_gives_the_plain_result_and_records_it() {
    for (name, case) in cases::sources("conformance") {
        let Some(wanted) = cases::numbers(&case, "// expect:") else { continue };
        let (trace, results) = run_case(&case, &cases::numbers(&case, "// in:").unwrap());
        let got = results.floats("CaseOutput");
        assert!(is_near(got, &wanted, 1e-4), "{name}: got {got:?}, wanted {wanted:?}");
        let [.., result, leave] = &trace.steps[..] else { panic!("{name} has too few steps") };
        let recorded: Vec<f32> = result.action.value().unwrap().numbers().map(|number| number as f32).collect();
        assert_eq!((&recorded[..], leave.parent, trace.is_cut), (got, None, false), "{name}");
    }
}

/// Running these too would take a driver several times as long.
#[test]
fn every_language_case_can_be_instrumented() {
    for (_, case) in cases::sources("language").iter().filter(|(_, case)| case.contains("// expect:")) {
        let source = format!("{case}{ENTRY}");
        let input = passlab_hlsl::Input { chunks: &[Chunk::file(PATH, &*source)], defines: &[], includes: &Files(&[]) };
        let output = passlab_hlsl::compile(&input, &traced(Options::default()));
        assert!(output.module.is_some_and(|module| !module.tracepoints.is_empty()), "{case}\n{:?}", output.diagnostics);
    }
}

#[test]
fn steps_follow_the_source_with_whole_variables() {
    let case = "struct Ray { float2 At; bool Hit; };
        int Find(float Limit, out int Turns) {
            for (Turns = 0; ; Turns++)
                if (Turns >= Limit) return -Turns;
        }
        float4 Test(float4 In) {
            const float Half = 0.5;
            Ray R = { In.xy, false };
            R.At.y *= Half;
            float2x2 M = float2x2(In);
            M[1].x = 9;
            int List[2];
            List[0] = Find(In.x, List[1]);
            return M._m10;
        }";
    let wanted = [
        "18 call Test",
        "6 .In = (1, 2, 3, 4)",
        "7 .Half = 0.5",
        "8 .R = {At: (1, 2), Hit: false}",
        "9 .R = {At: (1, 1), Hit: false}",
        "10 .M = ((1, 2), (3, 4))",
        "11 .M = ((1, 2), (9, 4))",
        "12 .List = [0, 0]",
        "13 .call Find",
        "2 ..Limit = 1",
        "3 ..Turns = 0",
        "3 ..turn 0",
        "3 ...Turns = 1",
        "3 ..turn 1",
        "4 ...return -1",
        "13 .leave Find",
        "13 .List = [0, 1]",
        "13 .List = [-1, 1]",
        "14 .return (9, 9, 9, 9)",
        "18 leave Test",
    ];
    assert_eq!(listing(&format!("{case}{ENTRY}"), &run_case(case, &[1.0, 2.0, 3.0, 4.0]).0), wanted);
}

#[test]
fn conditions_and_jumps_that_ran_are_visits_of_their_turns() {
    let case = "void Skip(float X) {
            if (X > 0)
                return;
        }
        float4 Test(float4 In) {
            for (int i = 0; ; i++) {
                if (i < In.x)
                    continue;
                if (i > In.w)
                    continue;
                break;
            }
            Skip(In.y);
            return 0;
        }";
    let (trace, _) = run_case(case, &[1.0, 2.0, 3.0, 4.0]);
    let visits = trace.visits.iter().map(|visit| {
        let line = LineIndex::new(case).position(visit.location.span.start).line;
        format!("{line} in {}", trace.steps[visit.parent.unwrap()].action)
    });
    let wanted = "7 in turn 0, 8 in turn 0, 7 in turn 1, 9 in turn 1, 11 in turn 1, 13 in call Test, 2 in call Skip, \
                  3 in call Skip";
    assert_eq!(visits.collect::<Vec<_>>().join(", "), wanted);
}

#[test]
fn a_large_array_is_recorded_whole_and_a_huge_one_by_its_element() {
    let case = "float4 Test(float4 In) {
        float2 Large[40] = (float2[40])0; float Huge[300];
        Large[In.y].y = 5; Huge[In.z + 200] = 6;
        return Large[2].y + Huge[203];
    }";
    let (trace, _) = run_case(case, &[1.0, 2.0, 3.0, 4.0]);
    let mut large = vec![0.0; 80];
    large[5] = 5.0;
    assert_eq!(values(&trace, "Large"), [vec![0.0; 80], large]);
    assert_eq!(values(&trace, "Huge[203]"), [[6.0]]);
}

#[test]
fn a_step_in_an_include_or_a_macro_has_the_place_that_a_reader_sees() {
    let (library, source) = (
        "#define BUMP(x) x += 1\nfloat Twice(float X) {\n float Y = X * 2; return Y; }",
        "#include \"Lib.ush\"\nfloat4 main(float4 P : SV_Position) : SV_Target {\n float A = Twice(P.x);\n BUMP(A); return A; }",
    );
    let output = compile_chunks(&[Chunk::file(PATH, source)], &Files(&[("Lib.ush", library)]), &traced(hosted(&[])));
    let (trace, _) = run(&output.module.unwrap(), &[], [4, 4], [2, 1]);
    let places = trace.steps.iter().filter_map(|step| {
        let Action::Variable { name, value, .. } = &step.action else { return None };
        let text = if &*step.location.path == PATH { source } else { library };
        Some(format!("{}:{} {name} = {}", step.location.path, line(text, step), value.components[0]))
    });
    let wanted = ["Test.usf:2 P = 2.5", "Lib.ush:2 X = 2.5", "Lib.ush:3 Y = 5", "Test.usf:3 A = 5", "Test.usf:4 A = 6"];
    assert_eq!(places.collect::<Vec<_>>(), wanted);
}

#[test]
fn a_reduction_sees_the_sums_of_the_other_threads() {
    let source = "RWStructuredBuffer<uint> Out; groupshared uint Sums[8];
        [numthreads(8, 1, 1)] void main(uint3 Id : SV_DispatchThreadID, uint Index : SV_GroupIndex) {
            Sums[Index] = Id.x;
            GroupMemoryBarrierWithGroupSync();
            for (uint Stride = 4; Stride > 0; Stride /= 2) {
                if (Index < Stride) Sums[Index] += Sums[Index + Stride];
                GroupMemoryBarrierWithGroupSync();
            }
            if (Index == 0) Out[Id.x / 8] = Sums[0];
        }";
    let module = module(source, &traced(Options { loop_budget: Some(100), ..hosted(&[]) }));
    let (trace, results) = run(&module, &[("Out", zeros(2)), (LOOP_FLAG, zeros(1))], [2, 1], [9, 0]);
    assert_eq!(values(&trace, "Sums[1]").concat(), [9.0, 9.0 + 13.0, 9.0 + 13.0 + 11.0 + 15.0]);
    assert_eq!(values(&trace, "Stride").concat(), [4.0, 2.0, 1.0, 0.0]);
    assert_eq!(results.words("Out"), [28, 92]);
}

#[test]
fn a_derivative_sees_its_neighbours_and_a_discard_ends_the_trace() {
    let source = "float4 main(float4 P : SV_Position) : SV_Target {
        float Square = P.x * P.x;
        float Slope = ddx_fine(Square);
        clip(P.y - 1);
        return Slope;
    }";
    let module = module(source, &traced(hosted(&[])));
    let (trace, results) = run(&module, &[], [4, 2], [3, 1]);
    assert_eq!(values(&trace, "Slope"), [[3.5 * 3.5 - 2.5 * 2.5]]);
    assert_eq!(results.floats(TARGET)[7 * 4], 6.0);
    let (trace, _) = run(&module, &[], [4, 2], [3, 0]);
    assert_eq!(trace.steps.last().map(|step| (line(source, step), &step.action)), Some((4, &Action::Discard)));
}

#[test]
fn the_first_nan_has_its_line_its_turn_and_its_operands() {
    let case = "float4 Test(float4 In) {
        float Safe = In.w != 0 ? 1 / In.w : 0;
        float2 Sum = Safe;
        for (int i = 0; i < 5; i++)
            Sum += normalize(In.xy - i);
        return sqrt(Sum).xyxy;
    }";
    let (trace, _) = run_case(case, &[3.0, 3.0, 0.0, 0.0]);
    let step = &trace.steps[trace.first_non_finite.unwrap()];
    let Action::NonFinite { operator: Operator::Normalize, operands, .. } = &step.action else { panic!("{step:?}") };
    assert_eq!((line(case, step), operands[0].to_string()), (5, "(0, 0)".to_owned()));
    assert_eq!(trace.enclosing(step).next().unwrap().action, Action::Turn(3));
    assert_eq!(run_case(case, &[9.0, 8.0, 0.0, 0.0]).0.first_non_finite, None);
}

#[test]
fn an_overflow_is_found_by_its_bits() {
    let case = "float4 Test(float4 In) {\n float A = In.x;\n A *= In.y;\n return A; }";
    let (trace, _) = run_case(case, &[1e30, 1e30, 0.0, 0.0]);
    assert_eq!(listing(&format!("{case}{ENTRY}"), &trace)[trace.first_non_finite.unwrap()], "3 .A = Infinity");
}

#[test]
fn a_full_record_cuts_the_trace_and_not_the_shader() {
    let source = "float4 main(float4 P : SV_Position) : SV_Target {
        int Sum = 0; for (int i = 0; i < 100; i++) Sum += i; return Sum; }";
    let module = module(source, &traced(hosted(&[])));
    let (whole, _) = run(&module, &[], [1, 1], [0, 0]);
    let (cut, results) = run_with_room(&module, &[], [1, 1], [0, 0], 50);
    assert!(cut.is_cut && !whole.is_cut && cut.steps.len() > 20 && whole.steps.starts_with(&cut.steps));
    assert_eq!(results.floats(TARGET)[0], 4950.0);
}
