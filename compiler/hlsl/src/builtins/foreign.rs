//! Names that people bring from other languages, and names of HLSL that WebGPU cannot serve.

/// GLSL's and WGSL's words for which HLSL has a word that can stand in the same place.
const TWINS: &[(&str, &str)] = &[
    ("mix", "lerp"),
    ("fract", "frac"),
    ("inversesqrt", "rsqrt"),
    ("inverseSqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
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
    (&["texelFetch", "textureLoad", "imageLoad"], "write `Texture[pixel]` or `Texture.Load(int3(pixel, level))`"),
    (&["imageStore", "textureStore"], "write `Texture[pixel] = value`"),
    (&["textureSize", "textureDimensions", "imageSize"], "write `Texture.GetDimensions(width, height)`"),
    (&["sampler1D", "sampler2D", "sampler3D", "samplerCUBE"], "declare a texture and a `SamplerState` apart"),
    (&["lessThan", "greaterThan", "equal", "notEqual"], "`<`, `>`, `==` and `!=` compare vectors per component"),
    (&["inverse"], "HLSL has no `inverse`; for a rotation, `transpose` gives it"),
    (&["gl_FragCoord", "fragCoord"], "the pixel's position is the input with the semantic `SV_Position`"),
    (&["gl_FragColor", "fragColor"], "the pixel's colour is the output with the semantic `SV_Target`"),
    (&["gl_GlobalInvocationID"], "the thread's place is the input with the semantic `SV_DispatchThreadID`"),
    (&["let", "var", "auto"], "a declaration begins with its type, as in `float3 color = 0;`"),
];

/// The beginnings of names that HLSL has and WebGPU lacks, and what they are.
const REFUSED: &[(&[&str], &str)] = &[
    (&["WaveActive", "WavePrefix", "WaveRead", "WaveGet", "WaveIs", "WaveMatch", "WaveMulti"], "wave intrinsics"),
    (&["QuadRead", "QuadAny", "QuadAll"], "wave intrinsics"),
    (&["asdouble"], "doubles"),
    (&["EvaluateAttribute", "GetAttributeAtVertex"], "way to evaluate an input at another place"),
    (&["GetRenderTargetSample", "GetSamplePosition"], "way to ask for sample positions"),
    (&["CheckAccessFullyMapped"], "tiled resources"),
    (&["AppendStructuredBuffer", "ConsumeStructuredBuffer"], "buffer counters"),
    (&["IncrementCounter", "DecrementCounter"], "buffer counters"),
    (&["Texture2DMSArray"], "arrays of multisampled textures"),
    (&["TextureBuffer"], "texture buffers"),
    (&["RasterizerOrdered"], "ordered writes"),
    (&["InputPatch", "OutputPatch"], "tessellation"),
    (&["PointStream", "LineStream", "TriangleStream"], "geometry shaders"),
    (&["Raytracing", "RayQuery", "TraceRay"], "ray tracing"),
    (&["printf", "errorf", "abort"], "way to report from a shader"),
];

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

/// What WebGPU lacks for this name to work.
pub fn refused(name: &str) -> Option<&'static str> {
    REFUSED.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start))).map(|&(_, what)| what)
}
