//! Answers for an editor, on half-typed code.

mod hlsl;
