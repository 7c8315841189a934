//! The diagnostics of the HLSL front end.

passlab_model::codes! {
    HLSL_ERROR = Dsh 8322, Error, "The HLSL of a pass, or a file that it includes, does not compile.";
    MACRO_REDEFINED = Pl 1001, Warning, "A macro is defined again, with a different body.";
    WARNING_DIRECTIVE = Pl 1002, Warning, "The preprocessor met a `#warning`.";
    EXTRA_TOKENS = Pl 1003, Warning, "A directive's line goes on after the directive has ended.";
    IGNORED_SYNTAX = Pl 1004, Warning, "Code that DXC reads and ignores: syntax of the old effect framework, or a statement before the first `case`.";
    NOT_PORTABLE_SYNTAX = Pl 1005, Error still_drawn, "Syntax that works here, but that DXC refuses.";
    ENGINE_MACRO = Pl 1006, Warning, "An `#if` or `#ifdef` tests a macro whose value in Unreal depends on the engine, the project or the material. It is undefined here.";
    UNREACHED = Pl 1100, Warning, "An error in code that no entry reaches, and that DXC may take or never sees.";
    TRUNCATION = Pl 1101, Warning, "A vector or a matrix loses components without a cast or a swizzle.";
    VECTOR_LOGIC = Pl 1102, Error still_drawn, "`?:`, `&&` or `||` is used on vectors, which HLSL 2021 refuses. In a `@custom` body this is a warning.";
    IGNORED_INITIALIZER = Pl 1103, Warning, "An initial value is ignored, because the global is `groupshared`, or is not `static` and so an input.";
    HIDES_ENGINE_NAME = Pl 1104, Warning, "A definition takes the place of one of the engine's, and may collide in Unreal.";
    DIVERGENT_DERIVATIVE = Pl 1105, Warning, "`Sample` or a derivative is in a loop whose length differs between pixels.";
    NEEDS_FEATURE = Pl 1106, Warning, "A stand-alone shader needs more than WebGPU's default features and limits.";
    DIVERGENT_BARRIER = Pl 1107, Error, "Not every thread of a group is sure to reach a barrier.";
    TOO_COMPLEX = Pl 1108, Error, "A shader is too large, or nested too deeply, for WebGPU.";
    INTERNAL = Pl 1109, Error, "Valid HLSL could not be turned into WGSL. This is a fault of Passlab.";
    UNSUPPORTED = Pl 1110, Error, "An entry reaches HLSL that WebGPU cannot run, such as a wave intrinsic or a double.";
    BEYOND_WGSL = Pl 1111, Warning, "A shader passes a limit of WGSL, so some browsers may refuse it.";
    LOOP_SCOPE = Pl 1112, Error still_drawn, "A variable is used after the `for` that declares it, which HLSL 2021 refuses. In a `@custom` body this is a warning.";
    APPROXIMATED = Pl 1113, Warning, "DXC takes this, but WebGPU can only come close, so the result may differ in Unreal.";
    COMPOSITE_CHOICE = Pl 1200, Error still_drawn, "`?:` chooses between structs or arrays, which DXC refuses.";
    HIDDEN_FUNCTION = Pl 1201, Error still_drawn, "A variable hides the function that is called, so DXC refuses the call.";
    RESERVED_WORD = Pl 1202, Error still_drawn, "A name is a word that DXC reserves.";
    REFUSED_TYPES = Pl 1203, Error still_drawn, "An operand or an argument has a type that works here, but that DXC refuses.";
    REDECLARED_COUNTER = Pl 1204, Error still_drawn, "The body of a `for` declares the loop's variable again, which HLSL 2021 refuses. In a `@custom` body this is a warning.";
    NOT_CONSTANT_FOR_DXC = Pl 1205, Error still_drawn, "A size or a label is a constant that DXC cannot work out.";
    CANNOT_UNROLL = Pl 1206, Error still_drawn, "`[unroll]` without a count is on a loop of unknown length, which DXC refuses.";
    TEXEL_OFFSET = Pl 1207, Error still_drawn, "A texel offset is not a constant of -8 to 7, which DXC refuses.";
    READS_UNSET = Pl 1208, Error still_drawn, "A result is computed from a variable that was never set, which DXC refuses.";
    ENDLESS_LOOP = Pl 1209, Error still_drawn, "Nothing leaves a loop, which DXC refuses.";
    TOO_MUCH_GROUP_SHARED = Pl 1210, Error still_drawn, "A shader has more `groupshared` memory than Direct3D's 32 KiB.";
    REFUSED_UNREACHED = Pl 1211, Error still_drawn, "A function that no entry reaches has an error for which DXC refuses the whole shader.";
    MAY_BE_REFUSED = Pl 1220, Warning, "DXC may refuse this, depending on its version or on what its optimiser finds.";
    MAY_READ_UNSET = Pl 1221, Warning, "A result depends on a variable that was never set. It is 0 here, and undefined in Unreal.";
    HALF_AS_NAME = Pl 1222, Warning, "A name is `half`, which Unreal may define as a macro.";
}

/// The rules for code that DXC takes as HLSL 2018.
pub(crate) const TAKEN_AS_HLSL_2018: &[passlab_model::diagnostic::Rule] =
    &[VECTOR_LOGIC, LOOP_SCOPE, REDECLARED_COUNTER];
