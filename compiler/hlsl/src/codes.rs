//! The diagnostics of the HLSL front end.

passlab_model::codes! {
    HLSL_ERROR = Dsh 8322, Error, "The HLSL of a pass, or a file that it includes, does not compile.";
    MACRO_REDEFINED = Pl 1001, Warning, "A macro is defined again, with a different body.";
    WARNING_DIRECTIVE = Pl 1002, Warning, "The preprocessor met a `#warning`.";
    EXTRA_TOKENS = Pl 1003, Warning, "A directive's line goes on after the directive has ended.";
    IGNORED_SYNTAX = Pl 1004, Warning, "Code that DXC reads and ignores: syntax of the old effect framework, or a statement before the first `case`.";
    NOT_PORTABLE_SYNTAX = Pl 1005, Error still_drawn, "Syntax that works here, but that DXC refuses.";
    UNREACHED = Pl 1100, Warning, "An error in code that no entry reaches.";
    TRUNCATION = Pl 1101, Warning, "A vector or a matrix loses components without a cast or a swizzle.";
    VECTOR_LOGIC = Pl 1102, Error still_drawn, "`?:`, `&&` or `||` is used on vectors, which HLSL 2021 refuses. In a `@custom` body this is a warning.";
    IGNORED_INITIALIZER = Pl 1103, Warning, "A global that is not `static` is an input, so its initial value is ignored.";
    HIDES_ENGINE_NAME = Pl 1104, Warning, "A definition takes the place of one of the engine's, and may collide in Unreal.";
    DIVERGENT_DERIVATIVE = Pl 1105, Warning, "`Sample` or a derivative is in a loop whose length differs between pixels.";
    NEEDS_FEATURE = Pl 1106, Warning, "A stand-alone shader needs more than WebGPU's default features and limits.";
    DIVERGENT_BARRIER = Pl 1107, Error, "Not every thread of a group is sure to reach a barrier.";
    TOO_COMPLEX = Pl 1108, Error, "A shader is too large, or nested too deeply, for WebGPU.";
    INTERNAL = Pl 1109, Error, "Valid HLSL could not be turned into WGSL. This is a fault of Passlab.";
    UNSUPPORTED = Pl 1110, Error, "An entry reaches HLSL that WebGPU cannot run, such as a wave intrinsic or a double.";
    BEYOND_WGSL = Pl 1111, Warning, "A shader passes a limit of WGSL, so some browsers may refuse it.";
    LOOP_SCOPE = Pl 1112, Error still_drawn, "A variable is used after the `for` that declares it, which HLSL 2021 refuses. In a `@custom` body this is a warning.";
}

/// The rules for code that DXC takes as HLSL 2018.
pub(crate) const TAKEN_AS_HLSL_2018: &[passlab_model::diagnostic::Rule] = &[VECTOR_LOGIC, LOOP_SCOPE];
