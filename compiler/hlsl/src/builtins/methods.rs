//! The tables of the methods of textures and buffers.

use naga::{AtomicFunction as Atomic, ImageDimension};

use super::{Op, Row, Sampling, row};
use crate::types::{Access, Class};

/// Rows that share a name differ in how many arguments they take.
pub fn methods_of(class: Class) -> impl Iterator<Item = &'static Row> {
    let tables: &[&[Row]] = match class {
        Class::Texture(texture) => match (texture.access, texture.dimension) {
            (Access::Sampled, ImageDimension::D2) => &[SAMPLE, COMPARE, GATHER, LOAD, TEXTURE_SIZE],
            (Access::Sampled, ImageDimension::Cube) => &[SAMPLE, COMPARE, GATHER, TEXTURE_SIZE],
            (Access::Sampled, _) => &[SAMPLE, LOAD, TEXTURE_SIZE],
            (Access::Multisampled, _) => &[MULTISAMPLED],
            (Access::Writable, _) => &[WRITABLE],
        },
        Class::Structured { writable: false } => &[STRUCTURED, STRUCTURED_SIZE],
        Class::Structured { writable: true } => &[STRUCTURED, STRUCTURED_SIZE, COUNTER],
        Class::Stack { appends: true } => &[APPEND, STRUCTURED_SIZE],
        Class::Stack { appends: false } => &[CONSUME, STRUCTURED_SIZE],
        Class::Bytes { writable: false } => &[BYTES],
        Class::Bytes { writable: true } => &[BYTES, WRITABLE_BYTES],
        Class::Sampler { .. } | Class::Constants => &[],
    };
    tables.iter().copied().flatten()
}

#[rustfmt::skip]
const SAMPLE: &[Row] = &[
    row("Sample", Op::Sample(Sampling::Auto), "Element Sample(SamplerState s, Coordinates uv, [Offset offset], [float clamp])", "Filters the texture at the mip level that fits the pixel, or at clamp if that is coarser. A compute shader reads the finest level."),
    row("SampleBias", Op::Sample(Sampling::Bias), "Element SampleBias(SamplerState s, Coordinates uv, float bias, [Offset offset], [float clamp])", "Sample, with a number added to the mip level."),
    row("SampleGrad", Op::Sample(Sampling::Gradient), "Element SampleGrad(SamplerState s, Coordinates uv, Gradient dx, Gradient dy, [Offset offset], [float clamp])", "Filters the texture at the mip level that fits these derivatives."),
    row("SampleLevel", Op::Sample(Sampling::Level), "Element SampleLevel(SamplerState s, Coordinates uv, float level, [Offset offset])", "Filters the texture at a given mip level."),
    row("CalculateLevelOfDetail", Op::LevelOfDetail { clamped: true }, "float CalculateLevelOfDetail(SamplerState s, Gradient uv)", "The mip level that fits the pixel, among those that exist."),
    row("CalculateLevelOfDetailUnclamped", Op::LevelOfDetail { clamped: false }, "float CalculateLevelOfDetailUnclamped(SamplerState s, Gradient uv)", "The mip level that would fit the pixel."),
];

#[rustfmt::skip]
const COMPARE: &[Row] = &[
    row("SampleCmp", Op::Sample(Sampling::Compare), "float SampleCmp(SamplerComparisonState s, Coordinates uv, float depth, [Offset offset], [float clamp])", "Compares the texels with a depth, and filters the answers."),
    row("SampleCmpLevelZero", Op::Sample(Sampling::CompareLevelZero), "float SampleCmpLevelZero(SamplerComparisonState s, Coordinates uv, float depth, [Offset offset])", "SampleCmp at mip level 0."),
    row("GatherCmp", Op::Sample(Sampling::GatherCompare), "float4 GatherCmp(SamplerComparisonState s, Coordinates uv, float depth, [Offset offset])", "Compares each of the four texels around a point with a depth."),
    row("GatherCmpRed", Op::Sample(Sampling::GatherCompare), "float4 GatherCmpRed(SamplerComparisonState s, Coordinates uv, float depth, [Offset offset])", "Compares each of the four texels around a point with a depth."),
];

#[rustfmt::skip]
const GATHER: &[Row] = &[
    row("Gather", Op::Sample(Sampling::Gather(0)), "Element4 Gather(SamplerState s, Coordinates uv, [Offset offset])", "Red of the four texels around a point: lower left, lower right, upper right, upper left."),
    row("GatherRed", Op::Sample(Sampling::Gather(0)), "Element4 GatherRed(SamplerState s, Coordinates uv, [Offset offset])", "Gather, for red."),
    row("GatherRed", Op::Sample(Sampling::Gather(0)), "Element4 GatherRed(SamplerState s, Coordinates uv, Offset x, Offset y, Offset z, Offset w)", "Gather, for red, with an offset for each texel."),
    row("GatherGreen", Op::Sample(Sampling::Gather(1)), "Element4 GatherGreen(SamplerState s, Coordinates uv, [Offset offset])", "Gather, for green."),
    row("GatherGreen", Op::Sample(Sampling::Gather(1)), "Element4 GatherGreen(SamplerState s, Coordinates uv, Offset x, Offset y, Offset z, Offset w)", "Gather, for green, with an offset for each texel."),
    row("GatherBlue", Op::Sample(Sampling::Gather(2)), "Element4 GatherBlue(SamplerState s, Coordinates uv, [Offset offset])", "Gather, for blue."),
    row("GatherBlue", Op::Sample(Sampling::Gather(2)), "Element4 GatherBlue(SamplerState s, Coordinates uv, Offset x, Offset y, Offset z, Offset w)", "Gather, for blue, with an offset for each texel."),
    row("GatherAlpha", Op::Sample(Sampling::Gather(3)), "Element4 GatherAlpha(SamplerState s, Coordinates uv, [Offset offset])", "Gather, for alpha."),
    row("GatherAlpha", Op::Sample(Sampling::Gather(3)), "Element4 GatherAlpha(SamplerState s, Coordinates uv, Offset x, Offset y, Offset z, Offset w)", "Gather, for alpha, with an offset for each texel."),
];

#[rustfmt::skip]
const LOAD: &[Row] = &[
    row("Load", Op::Load, "Element Load(Position texelAndLevel, [Offset offset])", "One texel, unfiltered; the last coordinate is the mip level. 0 outside the texture."),
];

#[rustfmt::skip]
const TEXTURE_SIZE: &[Row] = &[
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(out uint width, out uint height)", "The size in texels: one argument for each axis, and one for an array's layers."),
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(uint level, out uint width, out uint height, out uint levels)", "The size of a mip level, and the number of levels."),
];

#[rustfmt::skip]
const MULTISAMPLED: &[Row] = &[
    row("Load", Op::Load, "Element Load(Position texel, int index, [Offset offset])", "One sample of a texel. 0 outside the texture."),
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(out uint width, out uint height, out uint samples)", "The size in texels, and the samples in each."),
];

#[rustfmt::skip]
const WRITABLE: &[Row] = &[
    row("Load", Op::Load, "Element Load(Position texel)", "One texel. 0 outside the texture."),
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(out uint width, out uint height)", "The size in texels: one argument for each axis, and one for an array's layers."),
];

#[rustfmt::skip]
const STRUCTURED: &[Row] = &[
    row("Load", Op::Load, "Element Load(uint index)", "One element. 0 outside the buffer."),
];

#[rustfmt::skip]
const STRUCTURED_SIZE: &[Row] = &[
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(out uint count, [out uint stride])", "The number of elements, and the bytes in each."),
];

#[rustfmt::skip]
const COUNTER: &[Row] = &[
    row("IncrementCounter", Op::Count { up: true }, "uint IncrementCounter()", "Adds 1 to the buffer's counter, and gives its value from before."),
    row("DecrementCounter", Op::Count { up: false }, "uint DecrementCounter()", "Takes 1 from the buffer's counter, and gives its new value."),
];

#[rustfmt::skip]
const APPEND: &[Row] = &[
    row("Append", Op::Append, "void Append(Element value)", "Stores the value at the buffer's counter, and adds 1 to the counter."),
];

#[rustfmt::skip]
const CONSUME: &[Row] = &[
    row("Consume", Op::Consume, "Element Consume()", "Takes 1 from the buffer's counter, and gives the element there."),
];

#[rustfmt::skip]
const BYTES: &[Row] = &[
    row("Load", Op::Load, "uint Load(uint address)", "One word at a byte offset. Load<T> reads any type."),
    row("Load2", Op::Load, "uint2 Load2(uint address)", "Two words at a byte offset."),
    row("Load3", Op::Load, "uint3 Load3(uint address)", "Three words at a byte offset."),
    row("Load4", Op::Load, "uint4 Load4(uint address)", "Four words at a byte offset."),
    row("GetDimensions", Op::GetDimensions, "void GetDimensions(out uint bytes)", "The size in bytes."),
];

#[rustfmt::skip]
const WRITABLE_BYTES: &[Row] = &[
    row("Store", Op::Store, "void Store(uint address, uint value)", "Writes one word at a byte offset. Store<T> writes any type."),
    row("Store2", Op::Store, "void Store2(uint address, uint2 value)", "Writes two words at a byte offset."),
    row("Store3", Op::Store, "void Store3(uint address, uint3 value)", "Writes three words at a byte offset."),
    row("Store4", Op::Store, "void Store4(uint address, uint4 value)", "Writes four words at a byte offset."),
    row("InterlockedAdd", Op::Atomic(Atomic::Add), "void InterlockedAdd(uint address, I value, [out I original])", "InterlockedAdd on the word at a byte offset."),
    row("InterlockedAnd", Op::Atomic(Atomic::And), "void InterlockedAnd(uint address, I value, [out I original])", "InterlockedAnd on the word at a byte offset."),
    row("InterlockedOr", Op::Atomic(Atomic::InclusiveOr), "void InterlockedOr(uint address, I value, [out I original])", "InterlockedOr on the word at a byte offset."),
    row("InterlockedXor", Op::Atomic(Atomic::ExclusiveOr), "void InterlockedXor(uint address, I value, [out I original])", "InterlockedXor on the word at a byte offset."),
    row("InterlockedMin", Op::Atomic(Atomic::Min), "void InterlockedMin(uint address, I value, [out I original])", "InterlockedMin on the word at a byte offset."),
    row("InterlockedMax", Op::Atomic(Atomic::Max), "void InterlockedMax(uint address, I value, [out I original])", "InterlockedMax on the word at a byte offset."),
    row("InterlockedExchange", Op::Atomic(Atomic::Exchange { compare: None }), "void InterlockedExchange(uint address, I value, [out I original])", "InterlockedExchange on the word at a byte offset."),
    row("InterlockedCompareExchange", Op::CompareExchange, "void InterlockedCompareExchange(uint address, I compare, I value, out I original)", "InterlockedCompareExchange on the word at a byte offset."),
    row("InterlockedCompareStore", Op::CompareExchange, "void InterlockedCompareStore(uint address, I compare, I value)", "InterlockedCompareStore on the word at a byte offset."),
];
