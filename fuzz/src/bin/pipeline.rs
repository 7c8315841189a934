#![no_main]

const MASK: &str = include_str!("../../../www/examples/outline/M_Mask.dss");

libfuzzer_sys::fuzz_target!(|text: &str| {
    passlab_fuzz::check_project("A.dsp", text, &[("M_Mask.dss", MASK), ("scene.toml", "")]);
});
