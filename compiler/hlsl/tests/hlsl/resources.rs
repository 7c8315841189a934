//! Resources that are chosen by an index, named by a variable, or counted.

use passlab_hlsl::{Module, Options, codes};
use wgpu::TextureFormat;

use crate::compiling::{compile, module};
use crate::gpu::{Resource, Texture, floats, run, zeros};

/// `body` runs in three threads, each with its `Id`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "{declarations} RWStructuredBuffer<float> Out; [numthreads(3, 1, 1)] void main(uint Id : SV_GroupIndex) {{ {body} }}"
    )
}

fn bindings(module: &Module) -> Vec<(&str, u32)> {
    module.bindings.iter().map(|binding| (&*binding.name, binding.binding)).collect()
}

/// What the threads leave in `Out`, when `R[0]` to `R[2]` hold 10, 20 and 30.
#[track_caller]
fn chosen(declarations: &str, body: &str) -> Vec<f32> {
    let holding = |value: f32| match declarations.starts_with("Texture2D") {
        true => Resource::Texture(Texture::new(
            TextureFormat::Rgba16Float,
            [1, 1],
            &[half::f16::from_f32(value).to_bits(); 4],
        )),
        false => floats(&[value; 4]),
    };
    let sampler = Resource::Sampler(Default::default());
    let resources =
        [("R[0]", holding(10.)), ("R[1]", holding(20.)), ("R[2]", holding(30.)), ("S", sampler), ("Out", zeros(3))];
    run(&module(&shader(declarations, body), &Options::default()), &resources, [1, 1]).floats("Out").to_vec()
}

#[test]
fn an_index_that_is_constant_at_each_call_binds_only_what_it_picks() {
    let source = shader(
        "RWStructuredBuffer<float> Levels[100];
        void Put(uint Level, float Value) { uint next = Level + 1; Levels[next][0] = Value; }
        void PutTwo(int First) { for (int i = 0; i < 2; i++) Put(First + i, First * 10 + i); }",
        "PutTwo(3); Put(98, 7);",
    );
    let module = module(&source, &Options::default());
    assert_eq!(bindings(&module), [("Levels[4]", 4), ("Levels[5]", 5), ("Levels[99]", 99)]);
    let names = ["Levels[4]", "Levels[5]", "Levels[99]"];
    let results = run(&module, &names.map(|name| (name, zeros(1))), [1, 1]);
    assert_eq!(names.map(|name| results.floats(name)[0]), [30., 31., 7.]);
}

#[test]
fn a_small_array_is_indexed_at_run_time() {
    let textures = "Texture2D R[3]; SamplerState S;
        Texture2D Pick(uint i) { if (i == 0) return R[2]; return R[i - 1]; }
        struct Layer { float Gain; Texture2D Image; };
        float Read(Layer layer) { return layer.Gain * layer.Image.Load(0).x; }";
    assert_eq!(chosen(textures, "Out[Id] = R[NonUniformResourceIndex(Id)].SampleLevel(S, 0.5, 0).x;"), [10., 20., 30.]);
    let kept =
        "Texture2D a = Pick(Id), b = Pick(2 - Id); Layer layer = { 100, b }; Out[Id] = a[uint2(0, 0)].x + Read(layer);";
    assert_eq!(chosen(textures, kept), [2030., 1010., 3020.]);
    let once = "uint i = Id; Texture2D t = R[i++ % 3]; Out[Id] = R[i++ % 3].Load(0).x + t.Load(0).x * 10 + i;";
    assert_eq!(chosen(textures, once), [122., 233., 314.]);
}

#[test]
fn a_buffer_that_is_chosen_at_run_time_is_written() {
    let floats = "RWStructuredBuffer<float2> R[3]; void Double(inout float x) { x *= 2; }";
    assert_eq!(
        chosen(floats, "R[2 - Id][1].y += Id; Double(R[2 - Id][1].y); Out[Id] = R[2 - Id][1].y;"),
        [60., 42., 24.]
    );
    let atomic = "uint old; R[Id].InterlockedAdd(0, 1 << 23, old); Out[Id] = asfloat(old) + asfloat(R[Id].Load(0));";
    assert_eq!(chosen("RWByteAddressBuffer R[3];", atomic), [30., 60., 90.]);
}

#[test]
fn a_constant_buffer_is_passed_and_assigned() {
    let lamps = "struct Lamp { float Power; float Twice() { return 2 * Power; } }; ConstantBuffer<Lamp> R[3];
        ConstantBuffer<Lamp> Last() { return R[2]; }
        float Power(ConstantBuffer<Lamp> lamp) { return lamp.Power; }
        struct Rig { ConstantBuffer<Lamp> Key; };";
    let body = "ConstantBuffer<Lamp> first = R[0], own; own = R[Id]; Lamp copy = own; Rig rig; rig.Key = R[1];
        Out[Id] = first.Twice() + copy.Power * 10 + Power(Last()) * 100 + rig.Key.Power * 1000;";
    assert_eq!(chosen(lamps, body), [23120., 23220., 23320.]);
}

#[test]
fn separate_globals_cannot_be_chosen_between() {
    let source = shader("Texture2D A, B;", "Texture2D both[2] = { A, B }; Out[Id] = both[Id].Load(0).x;");
    let output = compile(&source, &Options::default());
    assert!(output.module.is_none() && output.diagnostics[0].code == codes::HLSL_ERROR.code);
}

#[test]
fn separate_globals_are_chosen_by_what_is_constant_at_each_call() {
    let declarations = "StructuredBuffer<float> A, B, C;
        #define Source StructuredBuffer<float>
        Source ByIf(int i) { if (i == 0) return A; else if (i == 1) return B; return C; }
        Source BySwitch(uint i) { switch (i) { case 0: return A; case 5: case 1: return B; case 2: break; default: return A; } return C; }
        float ByChoice(bool first) { Source it = first ? A : B; return it[0]; }
        float ByAssignment(int i, float gain) { Source it = A; if (i > 0) it = C; if (gain > 1) return 0; return it[0]; }";
    let value = |body: &str| {
        let module = module(&shader(declarations, body), &Options::default());
        let resources = [("A", floats(&[1.])), ("B", floats(&[2.])), ("C", floats(&[3.])), ("Out", zeros(3))];
        run(&module, &resources, [1, 1]).floats("Out").to_vec()
    };
    assert_eq!(value("Out[Id] = ByIf(0)[0] * 100 + ByIf(1)[0] * 10 + ByIf(7)[0];"), [123.; 3]);
    assert_eq!(value("Out[Id] = BySwitch(5)[0] * 100 + BySwitch(2)[0] * 10 + BySwitch(9)[0];"), [231.; 3]);
    assert_eq!(value("Out[Id] = ByChoice(true) * 10 + ByChoice(false);"), [12.; 3]);
    assert_eq!(value("Out[Id] = ByAssignment(1, Id) * 10 + ByAssignment(0, Id);"), [31., 31., 0.]);
    assert_eq!(value("for (int i = 0; i < 3; i++) Out[Id] = Out[Id] * 10 + ByIf(2 - i)[0];"), [321.; 3]);
    let varying = compile(&shader(declarations, "Out[Id] = ByIf(Id)[0];"), &Options::default());
    assert!(varying.module.is_none() && varying.diagnostics[0].message.contains("while it runs"));
}

#[test]
fn an_index_from_a_constant_table_binds_only_what_it_picks() {
    let declarations = "Texture2D Many[32]; static const uint Map[2] = { 4, 20 };";
    let source = shader(declarations, "for (int i = 0; i < 2; i++) Out[Id] += Many[Map[i]].Load(0).x;");
    assert_eq!(bindings(&module(&source, &Options::default())), [("Many[4]", 4), ("Many[20]", 20), ("Out", 32)]);
}

#[test]
fn a_struct_may_have_a_field_that_webgpu_lacks_until_it_is_used() {
    let library =
        "struct Key { uint64_t Bits; float Weight; }; struct Entry { Key Own; }; StructuredBuffer<Entry> Entries;
        float Trace() { RayQuery<RAY_FLAG_NONE> query; return query.CommittedRayT(); }";
    assert_eq!(bindings(&module(&shader(library, "Out[Id] = 1;"), &Options::default())), [("Out", 1)]);
    for body in ["Key key = (Key)0; Out[Id] = key.Weight;", "Out[Id] = Entries[0].Own.Weight;", "Out[Id] = Trace();"] {
        let output = compile(&shader(library, body), &Options::default());
        assert!(output.module.is_none() && output.diagnostics[0].code == codes::UNSUPPORTED.code, "{body}");
    }
}

#[test]
fn what_no_entry_reaches_may_be_bindless_or_trace_rays() {
    let library = "Texture2D All[] : register(t0, space3); SamplerState Many[2048];
        float4 Hit(uint i) { RayDesc ray; return All[i + 500].Sample(Many[7], WorldRayOrigin().xy * RayTCurrent()); }";
    assert_eq!(bindings(&module(&shader(library, "Out[Id] = 1;"), &Options::default())), [("Out", 2)]);
}

#[test]
fn counters_are_bound_after_the_declared_resources() {
    let source = shader(
        "struct P { float3 At; }; ConsumeStructuredBuffer<float> Free; AppendStructuredBuffer<P> Live;",
        "P p = (P)Free.Consume(); Live.Append(p); Out[Out.IncrementCounter()] = 1;",
    );
    let module = module(&source, &Options::default());
    assert_eq!(bindings(&module)[3..], [("Free.Counter", 3), ("Live.Counter", 4), ("Out.Counter", 5)]);
    let counter = |start| Resource::Buffer(vec![start]);
    let resources = [
        ("Free", floats(&[1., 2., 3., 4., 5.])),
        ("Live", zeros(12)),
        ("Out", zeros(4)),
        ("Free.Counter", counter(4)),
        ("Live.Counter", counter(1)),
        ("Out.Counter", counter(2)),
    ];
    let results = run(&module, &resources, [1, 1]);
    let mut live = results.floats("Live").to_vec();
    live[3..].sort_by(f32::total_cmp);
    assert_eq!(live, [0., 0., 0., 2., 2., 2., 3., 3., 3., 4., 4., 4.]);
    assert_eq!(results.floats("Out"), [0., 0., 1., 1.]);
    assert_eq!(["Free.Counter", "Live.Counter", "Out.Counter"].map(|name| results.words(name)[0]), [1, 4, 5]);
}
