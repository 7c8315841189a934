//! The diagnostics of materials. Those that pipelines have too are rows of [`passlab_dsp::codes`].

pub use passlab_dsp::codes::{
    ARGUMENT_COUNT, BAD_CAST, BAD_SLIDER, BAD_SORT, BAD_SWIZZLE, BIT_OPERATOR, CONSTANT_NOT_CONSTANT,
    CONSTRUCTOR_COUNT, DUPLICATE_NAME, EMPTY_SAMPLER, EMPTY_TAG, GLSL_NAME, INTEGER_DIVISION, MISPLACED_TAG,
    NAMED_CONSTRUCTOR_ARGUMENT, OPERAND_MISMATCH, PIPELINE_INCLUDED, REPEATED_TAG, STRING_AS_NUMBER, TYPE_AS_VALUE,
    UNKNOWN_FUNCTION, UNKNOWN_TYPE, UNKNOWN_VARIABLE, VALUE_MISMATCH,
};

passlab_model::codes! {
    NO_SUCH_MEMBER = Dsh 4207, Error, "A value has no member of that name.";
    INCLUDE_CYCLE = Dsh 4211, Error, "Headers include one another in a circle.";
    REPEATED_ARGUMENT = Dsh 4215, Error, "A call gives one argument twice.";
    UNKNOWN_ARGUMENT = Dsh 4216, Error, "A call names a parameter that the function does not have.";
    MISSING_ARGUMENT = Dsh 4217, Error, "A call leaves out an argument that has no default.";
    REDECLARED_LOCAL = Dsh 4220, Error, "A local has the name of a parameter or of another local that is in scope.";
    NOT_ASSIGNABLE = Dsh 4229, Error, "The target of an assignment or of an `out` parameter cannot be written.";
    NO_VALUE = Dsh 4231, Error, "A call that gives nothing, such as `UE.DreamPassOutput`, is used as a value.";
    VECTOR_INDEX = Dsh 4233, Error, "A vector's index is not a constant within its width.";
    WRITE_TO_INPUT = Dsh 4236, Error, "A helper writes to an `in` parameter.";
    ARRAY_INDEX = Dsh 4242, Error, "An array's index is not a constant within its length.";
    HYPERBOLIC = Dsh 4246, Error, "Graph code calls a hyperbolic function.";
    CONDITION_NOT_SCALAR = Dsh 4260, Error, "A condition is not one number.";
    NOT_UNROLLABLE = Dsh 4360, Error, "A loop's count is not known while compiling, or is above 64.";
    MATRIX = Dsh 4361, Error, "Graph code uses a matrix.";
    DISCARD = Dsh 4362, Error, "A material uses `discard`.";
    CONDITIONAL_JUMP = Dsh 4363, Error, "A `break` or `continue` depends on a run-time condition, or has no loop.";
    STRUCT_AS_VALUE = Dsh 4365, Error, "A struct stands where a number is needed.";
    UNSET_FIELD = Dsh 4370, Error, "A field of the material is read before it is set.";
    SET_IN_ONE_ARM = Dsh 4372, Error, "Only one arm of a run-time branch gives a variable its first value.";
    PROPERTY_NOT_CONSTANT = Dsh 4373, Error, "A node's property is not known while compiling.";
    UNSET_LOCAL = Dsh 4376, Error, "A local is read before it is set.";
    UNREAD_UNIFORM = Dsh 4390, Info, "No output of the material depends on a uniform, so it is dropped.";
    UNKNOWN_FIELD = Dsh 5200, Error, "The material has no field of that name.";
    UNKNOWN_OUTPUT = Dsh 5201, Error, "A node has no output of that name, or one of its outputs must be chosen.";
    UNKNOWN_NODE = Dsh 5210, Error, "There is no `UE.` node of that name.";
    NODE_NOT_CALLED = Dsh 5211, Error, "A node is named but not called.";
    UNKNOWN_PIN = Dsh 5213, Error, "A node has no pin or property of that name.";
    PIN_MISMATCH = Dsh 5214, Error, "A value does not fit a node's pin.";
    UNKNOWN_WORD = Dsh 5215, Error, "A node's property does not have that word among its values.";
    OPEN_PIN = Dsh 5219, Warning, "A pin that a node needs is not connected.";
    POSITIONAL_ARGUMENT = Dsh 5220, Error, "A node takes its arguments by name only.";
    TOO_MANY_POSITIONAL = Dsh 5221, Error, "A node is given more arguments without names than it takes.";
    PROPERTY_MISMATCH = Dsh 5224, Error, "A node's property is given the wrong kind of value.";
    OUTPUT_INDEX = Dsh 5282, Error, "A node has no output with that index.";
    NEW_GENERATOR = Dsh 5301, Error, "A material with a pass node sets `bEnableNewHLSLGenerator`.";
    INERT_PASS_OUTPUT = Dsh 5302, Warning, "`UE.DreamPassOutput` does nothing in an exported function.";
    REPEATED_PASS_OUTPUT = Dsh 5303, Error, "A material has more than one `UE.DreamPassOutput`, or has it in a loop.";
    NO_PIPELINE = Dsh 5315, Error, "`UE.DreamPassBuffer` names no pipeline.";
    UNKNOWN_PIPELINE = Dsh 5316, Error, "`UE.DreamPassBuffer` names a pipeline that does not exist.";
    AMBIGUOUS_PIPELINE = Dsh 5317, Error, "More than one pipeline has the name that `UE.DreamPassBuffer` gives.";
    BROKEN_PIPELINE = Dsh 5319, Error, "The pipeline that `UE.DreamPassBuffer` reads has errors.";
    NOT_EXPORTED = Dsh 5321, Error, "`UE.DreamPassBuffer` reads a buffer that is built in or not exported.";
    UNKNOWN_BUFFER = Dsh 5322, Error, "`UE.DreamPassBuffer` names a buffer that its pipeline does not have.";
    UNREADABLE_FORMAT = Dsh 5323, Error, "`UE.DreamPassBuffer` reads a depth or an integer buffer.";
    NO_BUFFER = Dsh 5324, Error, "`UE.DreamPassBuffer` names no buffer.";
    EXPORT_CYCLE = Dsh 5325, Error, "A material reads an export of a pipeline that needs the material.";
    SECOND_ENTRY = Dsh 6200, Error, "A file exports more than one material.";
    ENTRY_WITH_EXPORTS = Dsh 6201, Error, "A file exports both a material and functions.";
    INTRINSIC_REDEFINED = Dsh 6206, Error, "A function has the name of an intrinsic.";
    OUT_NEVER_WRITTEN = Dsh 6211, Error, "A helper never writes one of its `out` parameters.";
    RECURSION = Dsh 6220, Error, "A helper calls itself, directly or through others.";
    CUSTOM_INOUT = Dsh 6251, Error, "A `@custom` function has an `inout` parameter.";
    CUSTOM_SIGNATURE = Dsh 6252, Error, "A `@custom` function takes or gives something other than numbers and textures.";
    CUSTOM_NEVER_RETURNS = Dsh 6257, Warning, "A `@custom` function has a result but no `return`.";
    CUSTOM_CYCLE = Dsh 6260, Error, "A `@custom` function calls itself, directly or through others.";
    CUSTOM_CALLS_HELPER = Dsh 6261, Error, "A `@custom` body calls a graph helper, or calls anything while `selfcontained`.";
    LIFTED_READS_LOCAL = Dsh 6326, Error, "A `UE.` call in a `@custom` body uses a local of that body.";
    LIFTING_FUNCTION_CALLED = Dsh 6327, Error, "A `@custom` body calls a function that has `UE.` calls in it.";
    UNKNOWN_SETTING = Dsh 7118, Error, "`#pragma material` has an unknown key, or a value that its key cannot take.";
    BAD_BLEND_MODE = Dsh 7127, Error, "There is no such `BlendMode`.";
    BAD_SHADING_MODEL = Dsh 7129, Error, "There is no such `ShadingModel`.";
    BAD_DOMAIN = Dsh 7130, Error, "There is no such `Domain`.";
    REPEATED_SETTING = Dsh 7200, Error, "A key of `#pragma material` is set twice.";
    SETTINGS_WITHOUT_ENTRY = Dsh 7203, Warning, "A file has `#pragma material` but exports no material.";
    GLOBAL_WITHOUT_STORAGE = Dsh 7211, Error, "A material's global is neither `uniform` nor `static const`.";
    TEXTURE_INITIALIZER = Dsh 7213, Error, "A texture has an initializer.";
    CONSTANT_WITHOUT_VALUE = Dsh 7214, Error, "A constant has no initializer.";
    UNIFORM_AGGREGATE = Dsh 7216, Error, "A uniform is an array, a struct or a material.";
    STATIC_NOT_BOOL = Dsh 7223, Error, "`@static` stands on something other than a `uniform bool`.";
    SLIDER_NOT_SCALAR = Dsh 7233, Warning, "`@slider` stands on a uniform that is not one number.";
    NO_INSTANCE_PRAGMA = Dsh 7250, Error, "A `.dsi` file has no `#pragma instance`.";
    REPEATED_INSTANCE_PRAGMA = Dsh 7251, Error, "A `.dsi` file has more than one `#pragma instance`.";
    NO_PARENT = Dsh 7252, Error, "`#pragma instance` names no `Parent`.";
    FOREIGN_TO_INSTANCE = Dsh 7254, Error, "A `.dsi` file holds something other than its pragma and uniforms.";
    OVERRIDE_WITHOUT_VALUE = Dsh 7256, Error, "An instance's uniform has no value.";
    UNKNOWN_OVERRIDE = Dsh 7258, Error, "An instance sets a parameter that its parent does not have.";
    OVERRIDE_TYPE = Dsh 7259, Error, "An instance's uniform has another type than its parent's.";
    REPEATED_OVERRIDE = Dsh 7261, Error, "An instance sets one parameter twice.";
    USELESS_INSTANCE_TAG = Dsh 7262, Warning, "A doc tag has no effect in an instance.";
    OVERRIDE_CASE = Dsh 7264, Error, "An instance's uniform differs from its parent's only in case.";
    OVERRIDE_NOT_CONSTANT = Dsh 7265, Error, "The value of an instance's uniform is not constant.";
    BAD_INSTANCE_KEY = Dsh 8249, Error, "`#pragma instance` has an unknown key.";
    BAD_INSTANCE_VALUE = Dsh 8250, Error, "A key of `#pragma instance` cannot take that value.";
    REFUSED_INSTANCE_KEY = Dsh 8251, Error, "An instance sets a key that only its material can.";
    UNKNOWN_PARENT = Dsh 8261, Error, "An instance's parent does not exist.";
    AMBIGUOUS_PARENT = Dsh 8262, Error, "More than one material has the name of an instance's parent.";
    PARENT_CYCLE = Dsh 8263, Error, "An instance is its own ancestor.";
    MISSING_INCLUDE = Dsh 8292, Error, "A material includes a file that does not exist.";

    UNREAL_ONLY = Pl 3001, Error, "A material uses a feature that exists only inside Unreal.";
    IGNORED = Pl 3002, Info, "A material's setting or field has no effect in Passlab.";
    APPROXIMATED = Pl 3003, Info, "Passlab draws something simpler than Unreal would.";
    TOO_LARGE = Pl 3004, Error, "A material is past one of the compiler's limits.";
    WRONG_STAGE = Pl 3005, Error, "An output depends on something that does not exist yet when the output is computed.";
    WRONG_DOMAIN = Pl 3006, Error, "A node cannot be used in a material of this domain or blend mode.";
    NO_MESH = Pl 3007, Warning, "A post-process material reads a mesh.";
    OPAQUE_READS_SCENE = Pl 3008, Warning, "An opaque material's pass output reads the scene, which Unreal refuses.";
    CONDITIONAL_PASS_OUTPUT = Pl 3009, Error, "`UE.DreamPassOutput` depends on a run-time condition.";
    TEXTURE_SELECTED = Pl 3010, Error, "A run-time condition chooses between textures.";
    MISSING_RETURN = Pl 3011, Error, "A helper can end without returning its result.";
    BAD_AGGREGATE = Pl 3012, Error, "An array or a struct has a shape that graph code does not allow.";
    HIDDEN_GLOBAL = Pl 3013, Warning, "A local hides a global.";
    MISPLACED_DECLARATION = Pl 3014, Error, "An `export` or a `#pragma instance` stands in the wrong kind of file.";
    UNNAMED_INPUT = Pl 3015, Error, "`UE.UserSceneTexture` has no name.";
    BROKEN_PARENT = Pl 3016, Error, "An instance's parent has errors.";
    UNKNOWN_SAMPLER = Pl 3017, Error, "`@sampler` names a sampler type that does not exist.";
    SHORT_DEFAULT = Pl 3018, Warning, "A uniform's default has fewer components than the uniform.";
}
