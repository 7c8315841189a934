//! Names that people bring from other languages, and names of HLSL that WebGPU cannot serve.

/// GLSL's and WGSL's words for which HLSL has a word that can stand in the same place.
const TWINS: &[(&str, &str)] = &[
    ("mix", "lerp"),
    ("fract", "frac"),
    ("inversesqrt", "rsqrt"),
    ("inverseSqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
    ("dFdxFine", "ddx_fine"),
    ("dFdyFine", "ddy_fine"),
    ("dFdxCoarse", "ddx_coarse"),
    ("dFdyCoarse", "ddy_coarse"),
    ("dpdx", "ddx"),
    ("dpdy", "ddy"),
    ("fma", "mad"),
    ("roundEven", "round"),
    ("faceForward", "faceforward"),
    ("floatBitsToInt", "asint"),
    ("floatBitsToUint", "asuint"),
    ("intBitsToFloat", "asfloat"),
    ("uintBitsToFloat", "asfloat"),
    ("bitCount", "countbits"),
    ("countOneBits", "countbits"),
    ("bitfieldReverse", "reversebits"),
    ("findMSB", "firstbithigh"),
    ("findLSB", "firstbitlow"),
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("workgroupBarrier", "GroupMemoryBarrierWithGroupSync"),
    ("atomicAdd", "InterlockedAdd"),
    ("atomicMin", "InterlockedMin"),
    ("atomicMax", "InterlockedMax"),
    ("f32", "float"),
    ("f16", "half"),
    ("i32", "int"),
    ("u32", "uint"),
    ("fixed", "float"),
    ("fixed2", "float2"),
    ("fixed3", "float3"),
    ("fixed4", "float4"),
];

/// Names with no such twin, and what to write in their place.
const ADVICE: &[(&[&str], &str)] = &[
    (&["mod"], "write `x - y * floor(x / y)`; HLSL's `fmod` differs for a negative `x`"),
    (&["texture", "texture2D", "textureSample", "tex2D"], "write `Texture.Sample(Sampler, uv)`"),
    (&["textureLod", "textureSampleLevel", "tex2Dlod"], "write `Texture.SampleLevel(Sampler, uv, level)`"),
    (&["textureGrad"], "write `Texture.SampleGrad(Sampler, uv, dx, dy)`"),
    (&["texelFetch", "textureLoad", "imageLoad"], "write `Texture[pixel]` or `Texture.Load(int3(pixel, level))`"),
    (&["imageStore", "textureStore"], "write `Texture[pixel] = value`"),
    (&["textureSize", "textureDimensions", "imageSize"], "write `Texture.GetDimensions(width, height)`"),
    (&["sampler1D", "sampler2D", "sampler3D", "samplerCUBE"], "declare a texture and a `SamplerState` apart"),
    (&["lessThan", "greaterThan", "equal", "notEqual"], "`<`, `>`, `==` and `!=` compare vectors per component"),
    (&["lessThanEqual", "greaterThanEqual"], "`<=` and `>=` compare vectors per component"),
    (&["not"], "`!` negates a vector per component"),
    (&["matrixCompMult"], "HLSL's `*` multiplies matrices per element; write it once no `mat` type is left"),
    (&["outerProduct"], "write the rows out: row `i` is `a * b[i]`"),
    (&["asinh", "acosh", "atanh"], "HLSL has no inverse hyperbolic functions; build them from `log` and `sqrt`"),
    (&["packHalf2x16", "unpackHalf2x16"], "use `f32tof16` and `f16tof32`, one component at a time"),
    (&["iTime", "iTimeDelta", "iFrame"], "use `View.GameTime`, `View.DeltaTime` or `View.FrameNumber`"),
    (&["iResolution", "iChannelResolution"], "in a pass, each `read` and `write` has a size, such as `InSize.xy`"),
    (
        &["iChannel0", "iChannel1", "iChannel2", "iChannel3"],
        "bind it in the pass, as in `read iChannel0 = SceneColor;`",
    ),
    (&["iMouse", "iDate"], "there is no such input here; a `param` of the pass can stand in for it"),
    (&["inverse"], "HLSL has no `inverse`; for a rotation, `transpose` gives it"),
    (&["gl_FragCoord", "fragCoord"], "the pixel's position is the input with the semantic `SV_Position`"),
    (&["gl_FragColor", "fragColor"], "the pixel's colour is the output with the semantic `SV_Target`"),
    (&["gl_GlobalInvocationID"], "the thread's place is the input with the semantic `SV_DispatchThreadID`"),
    (&["let", "var", "auto"], "a declaration begins with its type, as in `float3 color = 0;`"),
];

const NO_WAVES: &str = "wave intrinsics need WebGPU's optional feature `subgroups`, and Passlab uses only the features that every device has";
const NO_RAYS: &str = "WebGPU has no ray tracing";

/// The beginnings of names that HLSL has and that cannot run here, and why.
const REFUSED: &[(&[&str], &str)] = &[
    (&["WaveActive", "WavePrefix", "WaveRead", "WaveGet", "WaveIs", "WaveMatch", "WaveMulti"], NO_WAVES),
    (&["QuadRead", "QuadAny", "QuadAll"], NO_WAVES),
    (&["InterlockedCompareStoreFloatBitwise", "InterlockedCompareExchangeFloatBitwise"], "WebGPU has no atomic floats"),
    (&["asdouble"], "WebGPU has no doubles"),
    (&["EvaluateAttribute", "GetAttributeAtVertex"], "WebGPU has no way to evaluate an input at another place"),
    (&["GetRenderTargetSample", "GetSamplePosition"], "WebGPU has no way to ask for sample positions"),
    (&["CheckAccessFullyMapped"], "WebGPU has no tiled resources"),
    (&["Texture2DMSArray"], "WebGPU has no arrays of multisampled textures"),
    (&["TextureBuffer"], "WebGPU has no texture buffers"),
    (&["ResourceDescriptorHeap", "SamplerDescriptorHeap"], "WebGPU has no descriptor heaps"),
    (&["RasterizerOrdered"], "WebGPU has no ordered writes"),
    (&["InputPatch", "OutputPatch"], "WebGPU has no tessellation"),
    (&["PointStream", "LineStream", "TriangleStream"], "WebGPU has no geometry shaders"),
    (&["SetMeshOutputCounts", "DispatchMesh"], "WebGPU has no mesh shaders"),
    (&["Raytracing", "RayQuery", "TraceRay", "RayDesc", "BuiltInTriangleIntersectionAttributes"], NO_RAYS),
    (&["RAY_FLAG_", "HIT_KIND_TRIANGLE_", "COMMITTED_", "CANDIDATE_"], NO_RAYS),
    (&["printf", "errorf", "abort"], "WebGPU has no way to report from a shader"),
];

/// The intrinsics of ray shaders. Many are also common names of variables, so only a call counts.
#[rustfmt::skip]
const RAY_FUNCTIONS: &[&str] = &[
    "AcceptHitAndEndSearch", "CallShader", "DispatchRaysDimensions", "DispatchRaysIndex", "GeometryIndex", "HitKind",
    "IgnoreHit", "InstanceID", "InstanceIndex", "ObjectRayDirection", "ObjectRayOrigin", "ObjectToWorld",
    "ObjectToWorld3x4", "ObjectToWorld4x3", "PrimitiveIndex", "RayFlags", "RayTCurrent", "RayTMin", "ReportHit",
    "WorldRayDirection", "WorldRayOrigin", "WorldToObject", "WorldToObject3x4", "WorldToObject4x3",
];

/// The sampler of every pass that filters.
pub const PASS_SAMPLER: &str = "DP_LinearClamp";

/// For an input of Shadertoy: the engine's name that it needs, what to write in its place, and its type.
pub fn shadertoy_input(name: &str) -> Option<(&'static str, &'static str, &'static str)> {
    Some(match name {
        "iTime" => ("View", "View.GameTime", "float"),
        "iTimeDelta" => ("View", "View.DeltaTime", "float"),
        "iFrame" => ("View", "int(View.FrameNumber)", "int"),
        "iResolution" => ("DP_ViewRect", "float3(DP_ViewRect.zw - DP_ViewRect.xy, 1)", "float3"),
        _ => return None,
    })
}

/// The operator for one of GLSL's functions that compare vectors.
pub fn comparison(name: &str) -> Option<&'static str> {
    Some(match name {
        "lessThan" => "<",
        "lessThanEqual" => "<=",
        "greaterThan" => ">",
        "greaterThanEqual" => ">=",
        "equal" => "==",
        "notEqual" => "!=",
        _ => return None,
    })
}

/// HLSL's word for a word of GLSL, WGSL or Cg.
pub fn twin(name: &str) -> Option<String> {
    let listed = TWINS.iter().find(|(foreign, _)| *foreign == name).map(|(_, twin)| (*twin).to_owned());
    listed.or_else(|| type_twin(name))
}

fn type_twin(name: &str) -> Option<String> {
    let scalar = |letter: &[u8]| match letter {
        b"" | b"f" | b"h" => Some("float"),
        b"i" => Some("int"),
        b"u" => Some("uint"),
        b"b" => Some("bool"),
        _ => None,
    };
    let digit = |byte: &u8| char::from(*byte);
    match name.as_bytes() {
        [b'v', b'e', b'c', size @ b'2'..=b'4', letter @ ..] | [letter @ .., b'v', b'e', b'c', size @ b'2'..=b'4'] => {
            Some(format!("{}{}", scalar(letter)?, digit(size)))
        }
        [b'm', b'a', b't', rows @ b'2'..=b'4', b'x', columns @ b'2'..=b'4', letter @ ..] => {
            Some(format!("{}{}x{}", scalar(letter)?, digit(rows), digit(columns)))
        }
        [b'm', b'a', b't', size @ b'2'..=b'4'] => Some(format!("float{0}x{0}", digit(size))),
        _ => None,
    }
}

pub fn advice(name: &str) -> Option<&'static str> {
    ADVICE.iter().find(|(names, _)| names.contains(&name)).map(|&(_, advice)| advice)
}

/// Why this name of HLSL cannot run here.
pub fn refused(name: &str, is_called: bool) -> Option<&'static str> {
    if is_called && RAY_FUNCTIONS.contains(&name) {
        return Some(NO_RAYS);
    }
    REFUSED.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start))).map(|&(_, why)| why)
}
