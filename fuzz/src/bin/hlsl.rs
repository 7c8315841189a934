#![no_main]

use passlab_hlsl::{Chunk, Input, NoIncludes, Options};

/// The conformance cases, which seed this target, define `Test` and no entry.
const ENTRY: &str = "\nfloat4 main(float4 Position : SV_Position) : SV_Target0 { return Test(Position); }";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = if text.contains("main") { text.to_owned() } else { text.to_owned() + ENTRY };
    let input = Input { chunks: &[Chunk::file("A.hlsl", &*text)], defines: &[], includes: &NoIncludes };
    let loop_budget = text.len().is_multiple_of(2).then_some(1000);
    let output = passlab_hlsl::compile(&input, &Options { loop_budget, ..Options::default() });
    passlab_fuzz::check_diagnostics(&output.diagnostics, "A.hlsl", &text);
    output.module.inspect(|module| passlab_fuzz::check_wgsl(&module.wgsl));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    passlab_fuzz::mutate_code(data, size, max_size, seed)
});
