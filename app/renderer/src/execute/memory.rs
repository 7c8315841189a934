//! The GPU resources that a view keeps between frames.
//!
//! Drawing writes only the current frame's textures, and `end_frame` makes those the previous frame's. That is why a
//! frame can be drawn again.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::batching::Batchings;
use crate::draw_list::DrawList;
use crate::features::{MotionVectorFeature, TransformFeature};
use crate::gpu::{Buffer, Bundles, Device, Pool, Texture, TextureKind};
use crate::plan::BufferId;

#[derive(Default)]
pub(crate) struct ViewMemory {
    pub transform: TransformFeature,
    pub motion: MotionVectorFeature,
    pub(super) textures: Pool<TextureKind, Texture>,
    /// These are pooled by their size in bytes.
    pub(super) output_buffers: Pool<u64, Buffer>,
    pub(super) range_buffers: Pool<usize, Buffer>,
    pub(super) histories: FxHashMap<BufferId, History>,
    pub(super) exports: FxHashMap<BufferId, Exported>,
    pub(super) batchings: Batchings,
    pub(super) bundles: Bundles,
    pub(super) records: Option<Rc<Buffer>>,
    /// The joint matrices of this frame and of the last.
    pub(super) palettes: [Option<Rc<Buffer>>; 2],
    /// The lights, their bins and their shadow views.
    pub(super) light_buffers: [Option<Rc<Buffer>>; 3],
    /// Counts the frames that were drawn and ended.
    pub(super) frame: u64,
    drawn: bool,
    /// The draw list that was drawn last. A different one means that the project was edited.
    draw_list: Weak<DrawList>,
}

#[derive(Default)]
pub(super) struct History {
    pub previous: Option<Rc<Texture>>,
    current: Option<Rc<Texture>>,
    /// Whether the last draw wrote `current`.
    written: bool,
}

impl History {
    pub fn current(&mut self, device: &Device, kind: TextureKind) -> Rc<Texture> {
        if !self.written {
            self.current.take_if(|texture| texture.kind != kind);
        }
        self.written = true;
        self.current.get_or_insert_with(|| device.texture(kind)).clone()
    }
}

/// The copies of one exported buffer. Where one is absent, readers get the buffer's `Clear` value.
#[derive(Default)]
pub(super) struct Exported {
    /// Whether its pipeline ran in the last draw.
    pub running: bool,
    /// The copy that was current when the frame began.
    at_frame_start: Option<Rc<Texture>>,
    published: Option<Rc<Texture>>,
    /// The copies that were current when the depth prepass began, in this frame and in the last.
    pub at_prepass: Option<Rc<Texture>>,
    pub at_last_prepass: Option<Rc<Texture>>,
    /// Owns the textures above, and any spare ones.
    ring: Vec<Rc<Texture>>,
}

impl Exported {
    pub fn latest(&self) -> Option<Rc<Texture>> {
        if self.running { self.published.clone().or_else(|| self.at_frame_start.clone()) } else { None }
    }

    /// Returns the texture to copy the buffer into.
    pub fn publish(&mut self, device: &Device, kind: TextureKind) -> Rc<Texture> {
        let free = |texture: &Rc<Texture>| Rc::strong_count(texture) == 1;
        self.ring.retain(|texture| !free(texture) || texture.kind == kind);
        let texture = self.ring.iter().find(|texture| free(texture)).cloned().unwrap_or_else(|| {
            self.ring.push(device.texture(kind));
            self.ring[self.ring.len() - 1].clone()
        });
        self.published.insert(texture).clone()
    }
}

/// What a frame was left by the one before it.
pub(crate) struct Inheritance {
    histories: Vec<(BufferId, Option<Rc<Texture>>)>,
    exports: Vec<(BufferId, [Option<Rc<Texture>>; 2])>,
}

impl ViewMemory {
    /// Call [`Self::spare_inheritance`] once the frame has ended, or the next one draws over these textures.
    pub fn inheritance(&self) -> Inheritance {
        let copies = |it: &Exported| [it.at_frame_start.clone(), it.at_last_prepass.clone()];
        Inheritance {
            histories: self.histories.iter().map(|(id, history)| (id.clone(), history.previous.clone())).collect(),
            exports: self.exports.iter().map(|(id, export)| (id.clone(), copies(export))).collect(),
        }
    }

    pub fn spare_inheritance(&mut self) {
        self.histories.values_mut().for_each(|history| history.current = None);
    }

    pub fn inherit(&mut self, Inheritance { histories, exports }: Inheritance) {
        self.forget();
        self.histories
            .extend(histories.into_iter().map(|(id, previous)| (id, History { previous, ..History::default() })));
        for (id, [at_frame_start, at_last_prepass]) in exports {
            self.exports.insert(id, Exported { at_frame_start, at_last_prepass, ..Exported::default() });
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.drawn
    }

    pub(super) fn begin_draw(&mut self) {
        self.drawn = true;
        self.histories.values_mut().for_each(|history| history.written = false);
        for export in self.exports.values_mut() {
            (export.running, export.published, export.at_prepass) = (false, None, None);
        }
    }

    /// After an edit the textures that went unused are dropped at once, since they are unlikely to be wanted again.
    pub(super) fn end_draw(&mut self, draw_list: &Rc<DrawList>) {
        let edited = !std::mem::replace(&mut self.draw_list, Rc::downgrade(draw_list)).ptr_eq(&self.draw_list);
        self.bundles.end_draw();
        self.textures.end_draw(edited);
        self.output_buffers.end_draw(edited);
        self.range_buffers.end_draw(edited);
    }

    pub fn end_frame(&mut self) {
        if !std::mem::take(&mut self.drawn) {
            return;
        }
        self.frame += 1;
        self.histories.retain(|_, history| {
            std::mem::swap(&mut history.previous, &mut history.current);
            history.written
        });
        self.exports.retain(|_, export| {
            (export.at_frame_start, export.at_last_prepass) = (export.latest(), export.at_prepass.take());
            export.running
        });
    }

    /// Drops the textures that hold nothing from one frame to the next.
    pub fn trim(&mut self) {
        (self.textures, self.output_buffers) = Default::default();
    }

    pub fn forget_history(&mut self) {
        self.histories.clear();
        self.exports.clear();
    }

    pub fn forget(&mut self) {
        self.forget_history();
        self.drawn = false;
    }
}
