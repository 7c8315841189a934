//! The keys of `#pragma pipeline`, of a buffer and of a pass. Each row is `Name: kind, "sentence for users";`.
//!
//! A *plain* key stores a flag, a number, a colour, a word or a set of words in one field, and has a fixed default.
//! Its row is all that the binder, the editor, `decompile`, Adopt, the manual and the Details panel need.
//!
//! A *special* key has a syntax of its own, or a default that depends on something else. Its row names a variant of a
//! `Special...Key` enum. Each of those tools matches on that enum exhaustively, so a new variant fails to compile
//! until all of them handle it.

#[macro_use]
mod row;
mod plain;

use crate::Word;
use crate::frame::ViewKind;
use crate::pipeline::{Blend, Buffer, BufferSize, Cull, KindWord, Pass, PassKind, Pipeline, Usage};
pub use plain::{MAX_INTEGER_DIGITS, Plain, Property, WordEntry};
pub use row::{Key, KeyKind, Row};
use row::{color, flag, integer, number, special, word, word_set};

keys! {
    /// A key of `#pragma pipeline`. The pragma's values are not expressions, so none of its keys can be a colour.
    PipelineKey of Pipeline, SpecialPipelineKey {
        Order: integer(field!(order), 0),
            "Where pipelines share an injection point, the lower order runs first.";
        Injection: special(Special::Injection, "an injection point", "`BeforePostProcess`"),
            "The point of every pass that names none.";
        Views: word_set(field!(views), &[ViewKind::Game, ViewKind::Editor], ["kind of view", "kinds of view"]),
            "The views that the pipeline runs in.";
        Requires: word_set(field!(requires), &[], ["feature of a view", "features of a view"]),
            "A view that lacks one of them skips the whole pipeline.";
        Enabled: special(Special::Enabled, "`true` or the name of a `bool`", "`true`"),
            "Switches the whole pipeline.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialPipelineKey {
    Injection,
    Enabled,
}

keys! {
    /// A key in the parentheses after a buffer's format.
    BufferKey of Buffer, SpecialBufferKey {
        Scale: number(field!(size: BufferSize::Scaled { scale, .. } => *scale), 1.0, 0.0625..=4.0),
            "The buffer's size, as a fraction of its resolution.";
        Size: special(Special::Size, "two whole numbers from 1 to 16384, as in `int2(256, 256)`", "follows the view"),
            "A size in texels that does not follow the view.";
        Resolution: special(Special::Resolution, "`Render` or `Output`", "that of the point where it is first written"),
            "Whether the buffer follows the view's size before or after upscaling.";
        Clear: special(Special::Clear, "one to four numbers, or `None`", "`0`"),
            "What the buffer holds when a frame first uses it. `None` leaves it undefined.";
        Mips: special(Special::Mips, "the integer `1`", "`1`"),
            "The number of mip levels.";
        History: flag(field!(history), false),
            "Keeps last frame's content, to be read as `.Previous`.";
        Export: flag(field!(export), false),
            "Lets materials read the buffer through `UE.DreamPassBuffer`.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialBufferKey {
    Size,
    Resolution,
    Clear,
    Mips,
}

keys! {
    /// A key in the body of a pass. A row without `for` belongs to every kind of pass.
    PassKey of Pass, SpecialPassKey {
        Injection: special(Special::Injection, "an injection point, without quotes", "the pipeline's"),
            "When in the frame the pass runs.";
        Enabled: special(Special::Enabled, "`true` or the name of a `bool`", "`true`"),
            "Switches the pass.";
        Filter for Mesh:
            special(Special::Filter, "`Stencil`, `Layer` and `List` terms, joined by `&` and `|`", "must be written"),
            "Selects the primitives to draw.";
        Material for Fullscreen | Mesh: special(Special::Material, "a material's name or object path, in quotes", "none"),
            "The material that the pass draws with.";
        Shader for Fullscreen | Compute: special(Special::Shader, "the path of a `.usf` or `.ush` file, in quotes", "none"),
            "The file that holds the pass's HLSL.";
        Entry for Fullscreen | Compute: special(Special::Entry, "a function's name", "`Main` in the pass's own block"),
            "The HLSL function that the pass runs.";
        Threads for Compute:
            special(Special::Threads, "two or three whole numbers, as in `uint3(8, 8, 1)`", "the entry's `[numthreads]`, else 8 by 8"),
            "The threads of one group: at most 1024 in all, and 64 along z.";
        Dispatch for Compute:
            special(Special::Dispatch, "`Buffer`, `Buffer * n`, `Buffer / n`, or two or three whole numbers", "the first write"),
            "How many threads run: one for each texel of a buffer, or a fixed count.";
        Mode for Mesh:
            special(Special::Mode, "`Override`, `Own` or `OwnOrOverride`", "`Override` with a `Material`, else `Own`"),
            "Whose material draws each primitive.";
        Depth for Mesh: special(Special::Depth, "`TestScene`, `None` or `Own(Buffer)`", "`TestScene`"),
            "What can hide a primitive.";
        Cull for Mesh: word(field!(kind: PassKind::Mesh(mesh) => mesh.cull), Cull::Auto),
            "Which faces are left out.";
        Blend for Mesh: word(field!(kind: PassKind::Mesh(mesh) => mesh.blend), Blend::Replace),
            "How a new value is combined with the one in the buffer.";
        Usage for Mesh:
            word_set(field!(kind: PassKind::Mesh(mesh) => mesh.usage), &Usage::DEFAULT, ["kind of primitive", "kinds of primitive"]),
            "The kinds of primitive that the pass's material draws.";
        Nanite for Mesh:
            special(Special::Nanite, "`Skip`, `StencilMask` or `AssignStencil(value)`", "`StencilMask` if the filter tests the stencil, else `Skip`"),
            "What stands in for Nanite primitives, which a pass cannot draw.";
        NaniteValue for Mesh: color(field!(kind: PassKind::Mesh(mesh) => mesh.nanite_value), [1.0, 0.0, 0.0, 0.0]),
            "What is written where the stencil marks a Nanite primitive.";
        Value for Clear: color(field!(kind: PassKind::Clear(value) => *value), [0.0; 4]),
            "The colour, or the depth, to fill the buffer with.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialPassKey {
    Injection,
    Enabled,
    Filter,
    Material,
    Shader,
    Entry,
    Threads,
    Dispatch,
    Mode,
    Depth,
    Nanite,
}

impl KindWord {
    /// The keys of this kind of pass, in the order in which they are written out.
    pub fn keys(self) -> impl Iterator<Item = PassKey> {
        PassKey::ALL.iter().copied().filter(move |&key| self.has_key(key))
    }

    pub fn has_key(self, key: PassKey) -> bool {
        let kinds = key.row().pass_kinds;
        kinds.is_empty() || kinds.contains(&self)
    }
}
