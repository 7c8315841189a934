//! Declared buffers: formats, sizes, clears and history.

use passlab_model::Word;
use passlab_model::frame::Format;

use crate::harness::{Lab, PLAIN, assert_near};

pub fn color_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| !format.is_integer() && *format != Format::Depth32)
}

/// What a buffer of this format holds once (0.3, 0.7, 2, -1) is written to it, and how exactly.
pub fn stored(format: Format) -> ([f32; 4], f32) {
    let (value, tolerance) = match format.name() {
        name if name.ends_with('8') => ([0.3, 0.7, 1.0, 0.0], 0.51 / 255.0),
        name if name.ends_with("16F") => ([0.3, 0.7, 2.0, -1.0], 5e-4),
        _ => ([0.3, 0.7, 2.0, -1.0], 0.0),
    };
    let mut expected = [0.0, 0.0, 0.0, 1.0];
    let channels = usize::from(format.channels());
    expected[..channels].copy_from_slice(&value[..channels]);
    (expected, tolerance)
}

/// Checks what a later pass loads from `B`, which `writer` fills, in each format.
fn check_every_format(keys: &str, writer: &str) {
    let mut text = String::from(
        "buffer Source : RGBA32F(Size = int2(2, 2), Clear = float4(0.3, 0.7, 2, -1));
         hlsl { float4 Load(float4 P : SV_Position) : SV_Target0 { return DP_Input0.Load(int3(1, 1, 0)); } }",
    );
    for format in color_formats() {
        text += &format!(
            "\nbuffer B_{format} : {format}(Size = int2(4, 4){keys}); buffer Seen_{format} : RGBA32F(Size = int2(1, 1));
             {}
             pass Read_{format} : fullscreen {{ read B_{format}; write Seen_{format}; Entry = Load; }}",
            writer.replace('#', format.name())
        );
    }
    let mut lab = Lab::pipeline(&text);
    for format in color_formats() {
        let (expected, tolerance) = stored(format);
        assert_near(lab.at(&format!("Seen_{format}"), 0, 0), expected, tolerance);
        assert_near(lab.at(&format!("B_{format}"), 3, 3), expected, tolerance);
    }
}

#[test]
fn every_format_behaves_as_declared_through_a_fullscreen_pass() {
    check_every_format("", "pass W_# : fullscreen { write O = B_#; hlsl { O = float4(0.3, 0.7, 2, -1); } }");
}

#[test]
fn every_format_behaves_as_declared_through_a_compute_pass() {
    check_every_format("", "pass W_# : compute { write O = B_#; hlsl { O[Id.xy] = float4(0.3, 0.7, 2, -1); } }");
}

#[test]
fn every_format_behaves_as_declared_through_a_compute_pass_that_reads_its_output() {
    let writer = "pass W_# : compute { write O = B_#; hlsl { O[Id.xy] = float4(O[Id.xy].r - 0.7, 0.7, 2, -1); } }";
    check_every_format(", Clear = 1", writer);
}

#[test]
fn every_format_behaves_as_declared_through_a_copy_a_clear_and_its_clear_key() {
    check_every_format("", "pass W_# : copy { read Source; write B_#; }");
    check_every_format("", "pass W_# : clear { Value = float4(0.3, 0.7, 2, -1); write B_#; }");
    check_every_format(", Clear = float4(0.3, 0.7, 2, -1)", "");
}

#[test]
fn a_widened_buffer_stays_narrow_when_it_is_also_drawn_to() {
    let writer = "pass C_# : compute { write O = B_#; hlsl { O[Id.xy] = 0.5; } }
                  pass W_# : fullscreen { write O = B_#; hlsl { O = float4(0.3, 0.7, 2, -1); } }";
    check_every_format("", writer);
}

#[test]
fn every_format_samples_linearly() {
    let mut text = String::new();
    for format in color_formats() {
        text += &format!(
            "buffer B_{format} : {format}(Size = int2(2, 1)); buffer Seen_{format} : R32F(Size = int2(1, 1));
             pass W_{format} : fullscreen {{ write O = B_{format}; hlsl {{ O = floor(Pixel.x); }} }}
             pass R_{format} : fullscreen {{ read I = B_{format}; write O = Seen_{format};
                 hlsl {{ O = DreamPassSample(I, float2(0.375, 0.5)); }} }}\n"
        );
    }
    let mut lab = Lab::pipeline(&text);
    for format in color_formats() {
        assert_near([lab.at(&format!("Seen_{format}"), 0, 0)[0]], [0.25], 1.0 / 255.0);
    }
}

#[test]
fn sizes_round_up_from_their_resolution() {
    let pipeline = "buffer Third : R8(Scale = 0.3); buffer Tenth : R8(Scale = 0.1, Resolution = Output);
        buffer Tiny : R8(Scale = 0.0625); buffer Fixed : R8(Size = int2(5, 7)); buffer Late : R8;
        pass P : clear { Injection = PostProcess.AfterTonemap; write Late; }";
    let scene = PLAIN.replace("[view]", "[view]\nscreen_percentage = 50");
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene)]).sized([70, 21]);
    let sizes =
        ["SceneDepth", "Third", "Tenth", "Tiny", "Fixed", "Late", "SceneColor"].map(|name| lab.texels(name).size);
    assert_eq!(sizes, [[35, 11], [11, 4], [7, 3], [3, 1], [5, 7], [70, 21], [70, 21]]);
}

#[test]
fn a_buffer_holds_its_clear_value_at_its_first_use_in_every_frame() {
    let mut lab = Lab::pipeline(
        "buffer B : R32F(Size = int2(2, 1), Clear = 5);
         pass P : compute { Dispatch = int2(1, 1); write B; hlsl { B[Id.xy] = B[Id.xy] + 1; } }",
    );
    lab.step().step();
    assert_eq!(lab.texels("B").values, [[6.0, 0.0, 0.0, 1.0], [5.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn a_copy_rescales_with_a_linear_filter() {
    let mut lab = Lab::pipeline(
        "buffer Ramp : R32F(Size = int2(4, 1)); buffer Half : RG16F(Size = int2(2, 1));
         pass W : fullscreen { write Ramp; hlsl { Ramp = floor(Pixel.x); } }
         pass C : copy { read Ramp; write Half; }",
    );
    assert_eq!(lab.texels("Half").values, [[0.5, 0.0, 0.0, 1.0], [2.5, 0.0, 0.0, 1.0]]);
}

#[test]
fn writes_of_different_sizes_and_past_32_bytes_all_land() {
    let mut lab = Lab::pipeline(
        "buffer A : RGBA32F(Size = int2(8, 8)); buffer B : RGBA32F(Size = int2(8, 8));
         buffer C : RGBA32F(Size = int2(8, 8)); buffer Small : RGBA32F(Size = int2(2, 2));
         pass P : fullscreen { write A; write B; write C; write Small;
             hlsl { A = 1; B = 2; C = float4(Pixel, UV); Small = float4(UV, SmallSize.xy); } }",
    );
    assert_eq!([lab.at("A", 7, 7), lab.at("B", 7, 7)], [[1.0; 4], [2.0; 4]]);
    assert_eq!(lab.at("C", 1, 3), [1.5, 3.5, 0.1875, 0.4375]);
    assert_eq!(lab.at("Small", 1, 0), [0.75, 0.25, 2.0, 2.0]);
}

#[test]
fn two_outputs_of_a_compute_pass_can_be_one_buffer() {
    let mut lab = Lab::pipeline(
        "buffer B : R32F(Size = int2(2, 1)); buffer Runs : R32F(Size = int2(1, 1));
         pass P : compute { Dispatch = int2(1, 1); write Left = B; write Right = B; write Runs;
             hlsl { Left[int2(0, 0)] = 1; Right[int2(1, 0)] = 2; Runs[Id.xy] += 1; } }",
    );
    assert_eq!([lab.at("B", 0, 0)[0], lab.at("B", 1, 0)[0], lab.at("Runs", 0, 0)[0]], [1.0, 2.0, 1.0]);
}

#[test]
fn outputs_beyond_the_writes_lead_nowhere() {
    let mut lab = Lab::pipeline(
        "buffer B : R8(Size = int2(2, 1));
         pass P : compute { write B;
             hlsl { DP_Output1[Id.xy] = 0.2; DP_Output0[Id.xy] = 1; DP_Output3[Id.xy] += 0.4; } }",
    );
    assert_eq!([lab.at("B", 0, 0), lab.at("B", 1, 0)], [[1.0, 0.0, 0.0, 1.0]; 2]);
}

const COUNTER: &str = "buffer Count : R32F(Clear = 9, History = true); buffer Seen : RGBA32F(Size = int2(1, 1));
    buffer Fixed : R32F(Size = int2(1, 1), History = true); uniform bool On = true;
    pass Add : fullscreen { Enabled = On; read Old = Count.Previous; write Count;
        hlsl { Count = DreamPassLoad(Old, Pixel).r + 1; } }
    pass AddFixed : compute { read Old = Fixed.Previous; write Fixed; hlsl { Fixed[Id.xy] = Old[Id.xy].r + 1; } }
    pass Peek : fullscreen { read Old = Count.Previous; write Seen; hlsl { Seen = DreamPassLoad(Old, int2(3, 3)); } }";

#[test]
fn history_starts_as_four_zeros_and_moves_only_when_the_view_advances() {
    let mut lab = Lab::pipeline(COUNTER);
    assert_eq!(lab.at("Seen", 0, 0), [0.0; 4]);
    lab.step().step();
    for _redraw in 0..3 {
        assert_eq!([lab.at("Count", 9, 9), lab.at("Seen", 0, 0)], [[3.0, 0.0, 0.0, 1.0], [2.0, 0.0, 0.0, 1.0]]);
    }
    lab.view.seek(4.0);
    assert_eq!(lab.at("Count", 9, 9)[0], 4.0);
    lab.view.reset();
    assert_eq!(lab.at("Count", 9, 9)[0], 1.0);
}

#[test]
fn history_survives_an_edit_but_not_a_change_of_its_own_size_or_format() {
    let mut lab = Lab::pipeline(COUNTER);
    lab.step().step();
    lab.edit("CP.dsp", "Pixel).r + 1", "Pixel).r + 10");
    assert_eq!(lab.at("Count", 0, 0)[0], 12.0);
    lab.view.resize([32, 32]);
    assert_eq!([lab.at("Count", 0, 0)[0], lab.at("Fixed", 0, 0)[0]], [10.0, 3.0]);
    lab.edit("CP.dsp", "Fixed : R32F", "Fixed : R16F");
    assert_eq!(lab.at("Fixed", 0, 0)[0], 1.0);
}

#[test]
fn a_skipped_writer_leaves_the_clear_value_as_history() {
    let mut lab = Lab::pipeline(COUNTER);
    lab.settings.passes_off.insert(lab.pass_id("Add"));
    assert_eq!(lab.step().at("Seen", 0, 0)[0], 9.0);
}

#[test]
fn a_thumbnail_keeps_no_history() {
    let pipeline = format!("#pragma pipeline(Views = Thumbnail)\n{COUNTER}");
    let scene = PLAIN.replace("[view]", "[view]\nkind = \"Thumbnail\"");
    let mut lab = Lab::new(&[("CP.dsp", &pipeline), ("scene.toml", &scene)]);
    assert_eq!(lab.step().step().at("Count", 0, 0)[0], 1.0);
}
