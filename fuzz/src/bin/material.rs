#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Use the material both ways, since only what is used is compiled to WGSL.
    let after_export = text.split_once("export void ").map_or("", |(_, rest)| rest);
    let name: String =
        after_export.chars().take_while(|&letter| letter.is_ascii_alphanumeric() || letter == '_').collect();
    let scene = format!("[[object]]\nmesh = \"cube\"\nmaterial = \"{name}\"");
    let pipeline = format!("pass P : fullscreen {{ Material = \"{name}\"; write SceneColor; }}");
    passlab_fuzz::check_project("M.dss", text, &[("A.dsp", &pipeline), ("scene.toml", &scene)]);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    passlab_fuzz::mutate_code(data, size, max_size, seed)
});
