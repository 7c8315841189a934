//! The worked examples in the comments of `recovery.rs`, `adopt/mod.rs` and `lifetime.rs`.

use passlab_dsp::adopt;
use passlab_dsp::syntax::DeclarationKind;
use passlab_model::frame::Resolution;
use passlab_model::pipeline::BufferSize;
use passlab_model::source::apply_edits;

use crate::{bound, codes_of, path, pipeline};

#[test]
fn recovery_resumes_at_the_next_declaration() {
    let bound = bound("buffer Mask R8 Scale = 0.5\nuniform float Gain;\npass P : clear { write Mask; }");
    let DeclarationKind::Broken(names) = &bound.file.declarations[0].kind else { panic!("the buffer parsed") };
    assert_eq!(names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>(), ["Mask", "R8", "Scale"]);
    assert_eq!(bound.diagnostics.len(), 1);
    assert!(bound.diagnostics[0].message.starts_with("expected `:`"));
    assert!(bound.pipeline.parameter("Gain").is_some());
}

#[test]
fn adopt_changes_one_component_and_adds_one_key() {
    let text = "const float Half = 0.5; buffer B : RGBA8(Clear = float4(Half, 0, 0, 1));";
    let mut wanted = pipeline(text);
    (wanted.buffers[0].clear, wanted.buffers[0].history) = (Some([0.5, 0.0, 1.0, 1.0]), true);
    assert_eq!(
        apply_edits(text, &adopt(&path(), text, &wanted).unwrap()),
        "const float Half = 0.5; buffer B : RGBA8(Clear = float4(Half, 0, 1, 1), History = true);"
    );
}

#[test]
fn a_lifetime_follows_the_frame_and_not_the_file() {
    let bound = bound(
        "buffer Mask : R8; pass Fill : clear { Injection = EndOfView; write Mask; }
         pass Show : copy { Injection = AfterOpaque; read Mask; write SceneColor; }",
    );
    assert_eq!(bound.pipeline.buffers[0].size, BufferSize::Scaled { resolution: Resolution::Output, scale: 1.0 });
    assert_eq!(codes_of(&bound.diagnostics), [passlab_dsp::codes::READ_BEFORE_WRITE.code.to_string()]);
    assert!(!bound.has_errors());
}
