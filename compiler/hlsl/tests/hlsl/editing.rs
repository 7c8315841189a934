//! What the front end gives an editor: symbols, and watches.

use passlab_hlsl::{Bound, Members, Options, Visibility, Watch};
use passlab_model::frame::Format;
use passlab_model::source::{Location, Span};
use passlab_model::watch::{Turn, UNREACHED, WatchChoice};

use crate::compiling::{PATH, compile, hosted, module};
use crate::gpu::{TARGET, Texture, assert_near, run};

/// Takes the marks out of `a «b» c`, and gives what they enclosed.
fn marked(source: &str) -> (String, Location) {
    let (start, end) = (source.find('«').unwrap(), source.find('»').unwrap() - '«'.len_utf8());
    (source.replace(['«', '»'], ""), Span::new(start, end).in_file(&PATH.into()))
}

#[test]
fn symbols_survive_half_typed_code() {
    let source = "struct Light { float Radius; float Area() { return Radius; } };
        float Scale(inout float2 v, int by[2]) { return 1; }
        void main() { Light lamp; float2 v; int n[2]; Scale(v, n); lamp. }";
    let symbols = compile(source, &Options { symbols: true, ..Options::default() }).symbols;
    let text = |location: &Location| &source[location.span.range()];
    let definition = |name| {
        symbols.references.iter().find(|(at, _)| text(at) == name).map(|&(_, it)| &symbols.definitions[it]).unwrap()
    };
    assert_eq!(definition("Scale").declaration, "float Scale(inout float2 v, int by[2])");
    assert_eq!(definition("Radius").visibility, Visibility::Member("Light".to_owned()));
    assert!(matches!(&definition("lamp").visibility, Visibility::Local(block) if text(block).ends_with("lamp. }")));
    let (_, ty) = symbols.expressions.iter().rfind(|(at, _)| text(at) == "lamp").unwrap();
    let Members::Struct(members) = &symbols.types[*ty].members else { panic!("{:?}", symbols.types[*ty]) };
    assert_eq!(members.iter().map(|&it| &symbols.definitions[it].name[..]).collect::<Vec<_>>(), ["Radius", "Area"]);
}

#[test]
fn a_watch_shows_the_last_value_in_place_of_the_first_target() {
    let template = "static const float Gain = 3;
        float Twice(float v) { return v * 2; }
        void Bump(inout float2 v) { v.y += 10; }
        float4 main(float4 P : SV_Position) : SV_Target
        {
            float2 uv = P.xy * Gain;
            for (int i = 0; i < 3; i++) uv.x += Twice(i);
            Bump(uv);
            bool lit = uv.x > 1;
            return lit;
        }";
    let watches = [
        ("float2 uv", "float2 «uv»", "float2", [7.5, 11.5, 0., 1.]),
        ("P.xy * Gain", "P.xy «*» Gain", "float2", [1.5, 1.5, 0., 1.]),
        ("P.xy", "«P».xy", "float4", [0.5, 0.5, 0.5, 2.]),
        ("uv.x +=", "«uv».x +=", "float2", [7.5, 1.5, 0., 1.]),
        ("(float v)", "(float «v»)", "float", [2., 2., 2., 1.]),
        ("Twice(i)", "«Twice»(i)", "float", [4., 4., 4., 1.]),
        ("float Gain", "float «Gain»", "float", [3., 3., 3., 1.]),
        ("bool lit", "bool l«»it", "bool", [1., 1., 1., 1.]),
    ];
    for (plain, with_marks, ty, wanted) in watches {
        let (source, location) = marked(&template.replacen(plain, with_marks, 1));
        let module = module(
            &source,
            &Options { watch: Some(Watch { location, choice: WatchChoice::default(), output: None }), ..hosted(&[]) },
        );
        assert_eq!(module.watched.as_ref().map(|watched| &watched.ty[..]), Some(ty), "{with_marks}");
        assert_near(run(&module, &[], [1, 1]).floats(TARGET), &wanted);
    }
}

#[test]
fn a_watch_counts_the_channels_that_its_value_fills() {
    for (ty, channels) in [("float", 1), ("uint2", 2), ("float2x3", 3), ("float3x1", 3), ("Mode4", 1), ("Pass0", 1)] {
        let (source, location) = marked(&format!(
            "enum Mode4 {{ A }}; enum Pass0 {{ B }};
             float4 main(float4 P : SV_Position) : SV_Target {{ {ty} «v» = ({ty})P.x; return 0; }}"
        ));
        let module = module(
            &source,
            &Options { watch: Some(Watch { location, choice: WatchChoice::default(), output: None }), ..hosted(&[]) },
        );
        assert_eq!(module.watched.unwrap().channels, channels, "{ty}");
    }
}

#[test]
fn a_compute_shader_stores_the_watched_value() {
    let (source, location) = marked(
        "RWTexture2D<float4> Out; [numthreads(2, 1, 1)] void main(uint2 Id : SV_DispatchThreadID) { Out[Id] = «Id.x + 5» > 0; }",
    );
    let watch = Some(Watch { location, choice: WatchChoice::default(), output: Some("Out".to_owned()) });
    let module = module(&source, &Options { watch, ..hosted(&[("Out", Bound::Output(Format::Rgba32F))]) });
    let results = run(&module, &[("Out", Texture::output(wgpu::TextureFormat::Rgba32Float, [2, 1]))], [1, 1]);
    assert_near(results.floats("Out"), &[5., 5., 5., 1., 6., 6., 6., 1.]);
}

#[test]
fn a_watch_shows_the_turn_and_the_row_that_were_chosen() {
    let watch = |code: &str, turn, row| {
        let (source, location) = marked(code);
        let watch = Watch { location, choice: WatchChoice { turn, row }, output: None };
        let module = module(&source, &Options { watch: Some(watch), ..hosted(&[]) });
        let watched = module.watched.clone().unwrap();
        (run(&module, &[], [1, 1]).floats(TARGET)[0], watched.is_in_loop, watched.rows)
    };
    // The helper's own loop, and its early return, must not disturb the count of the caller's turns.
    let looped = "float Skip(float x) { for (int k = 0; k < 9; k++) if (k > x) return k; return 0; }
        float Inverse(float x) { float s = Skip(x); return «4 / x» + s; }
        float4 main(float4 P : SV_Position) : SV_Target
        {
            float sum = 0;
            for (int i = 0; i < 5; i++) { if (i == 1) continue; sum += Inverse(i - 4 * P.x); }
            return sum;
        }";
    let turns = [Turn::FirstNonFinite, Turn::First, Turn::Last, Turn::Nth(3), Turn::Nth(1), Turn::Nth(5)];
    assert_eq!(turns.map(|turn| watch(looped, turn, 0).0), [f32::INFINITY, -2.0, 2.0, 4.0, UNREACHED, UNREACHED]);
    assert!(watch(looped, Turn::Last, 0).1);

    let matrix =
        "float4 main(float4 P : SV_Position) : SV_Target { float3x2 «m» = float3x2(P.xy, 2, 3, 4, 5); return 0; }";
    assert_eq!([0, 2, 3].map(|row| watch(matrix, Turn::Last, row)), [0.5, 4.0, 4.0].map(|x| (x, false, 3)));
    let skipped = "float4 main(float4 P : SV_Position) : SV_Target { if (P.x > 1) return «P.y * 2»; return 0; }";
    assert_eq!(watch(skipped, Turn::FirstNonFinite, 0).0, UNREACHED);
}
