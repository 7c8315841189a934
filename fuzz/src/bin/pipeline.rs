#![no_main]

const MASK: &str = include_str!("../../../www/examples/outline/M_Mask.dss");

libfuzzer_sys::fuzz_target!(|text: &str| {
    passlab_fuzz::check_project("A.dsp", text, &[("M_Mask.dss", MASK), ("scene.toml", "")]);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    passlab_fuzz::mutate_code(data, size, max_size, seed)
});
