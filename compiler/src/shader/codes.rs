//! The diagnostics of the surroundings of a shader.

passlab_model::codes! {
    MISSING_INCLUDE = Dsh 8320, Error, "A relative `#include` of a pass names no file, even if an `#if` cuts it.";
    UNTRACKED_INCLUDE = Dsh 8321, Warning, "A pass includes a virtual path outside `/Engine/`, `/Plugin/` and `/ThirdParty/`.";
    FOREIGN_INCLUDE = Pl 1501, Warning, "An included file exists only in Unreal, so it is empty here.";
    UNBOUND_RESOURCE = Pl 1502, Error, "Code uses a texture, a sampler, a uniform or an input that nothing is bound to.";
    BEYOND_WEBGPU = Pl 1503, Warning, "A shader, a dispatch or a buffer needs more than every WebGPU device has.";
    TARGET_MISMATCH = Pl 1504, Warning, "The `SV_Target` outputs of an entry do not match the writes of its pass.";
    NEEDS_INCLUDE = Pl 1505, Warning, "A pass uses a name that Unreal declares only in a file that the pass does not include.";
    PIXEL_MEMBER = Pl 1506, Warning, "Code at the vertices reads a member of `Parameters` that Unreal may give only to pixels.";
}
