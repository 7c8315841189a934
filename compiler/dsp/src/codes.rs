//! The diagnostics of DreamShader's syntax and of pipelines.

passlab_model::codes! {
    UNCLOSED_CONDITIONAL = Dsh 1030, Error, "An `#if` has no `#endif`.";
}
