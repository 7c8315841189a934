//! The diagnostics of the HLSL front end.

passlab_model::codes! {
    HLSL_ERROR = Dsh 8322, Error, "The HLSL of a pass, or a file that it includes, does not compile.";
    MACRO_REDEFINED = Pl 1001, Warning, "A macro is defined again, with a different body.";
    WARNING_DIRECTIVE = Pl 1002, Warning, "The preprocessor met a `#warning`.";
    EXTRA_TOKENS = Pl 1003, Warning, "A directive's line goes on after the directive has ended.";
    IGNORED_SYNTAX = Pl 1004, Warning, "Syntax of the old effect framework, which DXC reads and ignores.";
    NOT_PORTABLE_SYNTAX = Pl 1005, Warning, "Syntax that works here, but that DXC refuses.";
    UNREACHED = Pl 1100, Warning, "An error in code that no entry reaches.";
}
