//! The keys and value words of pipelines. These tables drive the binder, the editor and the reference.

use passlab_model::{Word, words};

/// A word that stands left of `=`.
pub trait Key: Word {
    /// The values that it takes, for users.
    fn takes(self) -> &'static str;

    /// What holds when it is not written, for users.
    fn default(self) -> &'static str;
}

macro_rules! keys {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal, $takes:literal, $default:literal, $doc:literal;)+ }) => {
        words! { $(#[$meta])* pub enum $name { $($variant = $text, $doc;)+ } }

        impl Key for $name {
            fn takes(self) -> &'static str {
                match self { $(Self::$variant => $takes,)+ }
            }

            fn default(self) -> &'static str {
                match self { $(Self::$variant => $default,)+ }
            }
        }
    };
}

keys! {
    /// Of `#pragma pipeline`.
    PipelineKey {
        Order = "Order", "a whole number of up to 9 digits", "`0`", "Where pipelines share an injection point, the lower order runs first.";
        Injection = "Injection", "an injection point", "`BeforePostProcess`", "The point of every pass that names none.";
        Views = "Views", "kinds of view, joined by `|`", "`Game | Editor`", "The views that the pipeline runs in.";
        Requires = "Requires", "features of a view, joined by `|`", "nothing", "A view that lacks one of them skips the whole pipeline.";
        Enabled = "Enabled", "`true` or the name of a `bool`", "`true`", "Switches the whole pipeline.";
    }
}

keys! {
    BufferKey {
        Scale = "Scale", "a number from 0.0625 to 4", "`1`", "The buffer's size, as a fraction of its resolution.";
        Size = "Size", "two whole numbers from 1 to 16384, as in `int2(256, 256)`", "follows the view", "A size in texels that does not follow the view.";
        Resolution = "Resolution", "`Render` or `Output`", "that of the point where it is first written", "Whether the buffer follows the view's size before or after upscaling.";
        Clear = "Clear", "one to four numbers, or `None`", "`0`", "What the buffer holds when a frame first uses it. `None` leaves it undefined.";
        Mips = "Mips", "the integer `1`", "`1`", "The number of mip levels.";
        History = "History", "`true` or `false`", "`false`", "Keeps last frame's content, to be read as `.Previous`.";
        Export = "Export", "`true` or `false`", "`false`", "Lets materials read the buffer through `UE.DreamPassBuffer`.";
    }
}

keys! {
    PassKey {
        Injection = "Injection", "an injection point, without quotes", "the pipeline's", "When in the frame the pass runs.";
        Enabled = "Enabled", "`true` or the name of a `bool`", "`true`", "Switches the pass.";
        Filter = "Filter", "`Stencil`, `Layer` and `List` terms, joined by `&` and `|`", "must be written", "Selects the primitives to draw.";
        Material = "Material", "a material's name or object path, in quotes", "none", "The material that the pass draws with.";
        Shader = "Shader", "the path of a `.usf` or `.ush` file, in quotes", "none", "The file that holds the pass's HLSL.";
        Entry = "Entry", "a function's name", "`Main` in the pass's own block", "The HLSL function that the pass runs.";
        Threads = "Threads", "two or three whole numbers, as in `uint3(8, 8, 1)`", "the entry's `[numthreads]`, else 8 by 8", "The threads of one group: at most 1024 in all, and 64 along z.";
        Dispatch = "Dispatch", "`Buffer`, `Buffer * n`, `Buffer / n`, or two or three whole numbers", "the first write", "How many threads run: one for each texel of a buffer, or a fixed count.";
        Mode = "Mode", "`Override`, `Own` or `OwnOrOverride`", "`Override` with a `Material`, else `Own`", "Whose material draws each primitive.";
        Depth = "Depth", "`TestScene`, `None` or `Own(Buffer)`", "`TestScene`", "What can hide a primitive.";
        Cull = "Cull", "`Auto`, `Back`, `Front` or `None`", "`Auto`", "Which faces are left out.";
        Blend = "Blend", "`Replace`, `Add`, `Max`, `Min` or `AlphaBlend`", "`Replace`", "How a new value meets the one in the buffer.";
        Usage = "Usage", "kinds of primitive, joined by `|`", "static, instanced and skeletal meshes", "The kinds of primitive that the pass's material draws.";
        Nanite = "Nanite", "`Skip`, `StencilMask` or `AssignStencil(value)`", "`StencilMask` if the filter tests the stencil, else `Skip`", "What stands in for Nanite primitives, which a pass cannot draw.";
        NaniteValue = "NaniteValue", "one to four numbers", "`float4(1, 0, 0, 0)`", "What is written where the stencil marks a Nanite primitive.";
        Value = "Value", "one to four numbers", "`0`", "The colour, or the depth, to fill the buffer with.";
    }
}

words! {
    /// Of a pass.
    pub enum Kind {
        Fullscreen = "fullscreen", "Runs a post-process material or a pixel shader once for each texel.";
        Compute = "compute", "Runs a compute shader.";
        Mesh = "mesh", "Draws selected primitives of the scene again, into buffers.";
        Clear = "clear", "Fills a buffer with one value.";
        Copy = "copy", "Copies one buffer to another, converting its size and format.";
    }
}

impl Kind {
    /// In the order in which they are written out.
    pub fn keys(self) -> &'static [PassKey] {
        use PassKey::*;
        match self {
            Self::Fullscreen => &[Injection, Enabled, Material, Shader, Entry],
            Self::Compute => &[Injection, Enabled, Shader, Entry, Threads, Dispatch],
            Self::Mesh => &[Injection, Enabled, Filter, Material, Mode, Depth, Cull, Blend, Usage, Nanite, NaniteValue],
            Self::Clear => &[Injection, Enabled, Value],
            Self::Copy => &[Injection, Enabled],
        }
    }

    pub fn of(kind: &passlab_model::pipeline::PassKind) -> Self {
        use passlab_model::pipeline::PassKind;
        match kind {
            PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) => Self::Fullscreen,
            PassKind::Compute(_) => Self::Compute,
            PassKind::Mesh(_) => Self::Mesh,
            PassKind::Clear(_) => Self::Clear,
            PassKind::Copy => Self::Copy,
        }
    }
}

words! {
    pub enum DepthWord {
        TestScene = "TestScene", "The scene hides what lies behind it.";
        None = "None", "Nothing hides a primitive: it shows through walls.";
        Own = "Own", "The pass's primitives hide only one another, by way of a Depth32 buffer.";
    }
}

words! {
    pub enum NaniteWord {
        Skip = "Skip", "Leave Nanite primitives out.";
        StencilMask = "StencilMask", "Write NaniteValue where the custom stencil meets the filter's Stencil term.";
        AssignStencil = "AssignStencil", "Give the selected Nanite primitives a stencil value from 1 to 255, then mask by it.";
    }
}

words! {
    pub enum FilterWord {
        Stencil = "Stencil", "Primitives whose custom stencil has this value, in the bits of the mask. Both are 0 to 255.";
        Layer = "Layer", "Primitives in any of these layers, which are joined by |.";
        List = "List", "Primitives that are in this list at run time.";
    }
}

words! {
    /// The doc tags that mean something in a pipeline.
    pub enum DocTag {
        Desc = "desc", "The description of a uniform, a constant, a buffer or a pass.";
        Group = "group", "The heading that a uniform is listed under.";
        Slider = "slider", "The lowest and the highest value of a uniform's slider.";
        Sort = "sort", "A uniform's place in its group: a whole number, 0 if absent.";
        Default = "default", "The asset that a texture uniform starts with, or None.";
    }
}

/// The pipeline's blend weight in the view, which a `param` can use as if it were a uniform.
pub const WEIGHT: &str = "DreamPassWeight";
pub use passlab_model::pipeline::MESH_OUTPUTS;

pub(crate) fn names<W: Word>() -> impl Iterator<Item = &'static str> {
    W::ALL.iter().map(|word| word.name())
}

/// The members of a set, in the table's order.
pub(crate) fn joined<W: Word + PartialEq>(set: &[W], separator: &str) -> String {
    W::ALL.iter().filter(|word| set.contains(word)).map(|word| word.name()).collect::<Vec<_>>().join(separator)
}

/// "`a`, `b` or `c`".
pub(crate) fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
