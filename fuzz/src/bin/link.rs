#![no_main]

use base64::Engine;
use passlab_link::Link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Mutation alone would never get past the checksum, so the input is tried as the JSON inside too.
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 0);
    let wrapped = format!("#v1={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed));
    for link in [text, &wrapped].into_iter().flat_map(Link::parse) {
        assert_eq!(link.to_fragment().and_then(|fragment| Link::parse(&fragment)), Ok(link));
    }
});
