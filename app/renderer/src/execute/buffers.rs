//! The textures behind a frame's buffers. A buffer gets its texture, and its `Clear` value, at its first use.

use std::rc::Rc;

use passlab_model::frame::Format;

use super::Executor;
use crate::gpu::{Attachment, Texture, TextureKind};
use crate::plan::BufferId;
use crate::plan::work::{BufferSpec, Read};

/// Which copy of an export a shader sees.
#[derive(Clone, Copy)]
pub(super) enum ExportVersion {
    Now,
    Prepass,
    LastPrepass,
}

impl BufferSpec {
    pub(super) fn kind(&self) -> TextureKind {
        if self.srgb {
            TextureKind::srgb(self.size)
        } else {
            TextureKind::with_storage(self.format, self.size, self.storage)
        }
    }
}

impl Executor<'_> {
    pub(super) fn exists(&self, id: &BufferId) -> bool {
        match id {
            BufferId::BuiltIn(built_in) => self.existing.contains(built_in),
            _ => self.specs.contains_key(id),
        }
    }

    /// Takes a texture from the pool, until it is released or the frame is drawn. Its content is undefined.
    pub(super) fn acquire(&mut self, kind: TextureKind) -> Rc<Texture> {
        self.memory.textures.take(kind, || self.recorder.resources.device.texture(kind))
    }

    pub(super) fn release(&mut self, texture: Rc<Texture>) {
        self.memory.textures.release(&{ texture.kind }, texture);
    }

    pub(super) fn duplicate(&mut self, texture: &Rc<Texture>) -> Rc<Texture> {
        let copy = self.acquire(texture.kind);
        self.recorder.copy(texture, &copy);
        copy
    }

    pub(super) fn filled(&mut self, kind: TextureKind, value: [f64; 4]) -> Rc<Texture> {
        let texture = self.acquire(kind);
        self.recorder.clear(&texture, value);
        texture
    }

    /// Gives the buffer a new format and size, and drops its content.
    pub(super) fn define(&mut self, id: &BufferId, spec: BufferSpec) {
        let old = self.specs.insert(id.clone(), spec);
        if let Some(texture) = self.contents.remove(id)
            && old.is_some_and(|old| !old.history)
        {
            self.release(texture);
        }
    }

    /// Returns the buffer as a render target. At its first use, the caller's render pass must apply the clear.
    pub(super) fn attach(&mut self, id: &BufferId) -> Attachment {
        if let Some(texture) = self.contents.get(id) {
            return Attachment::kept(texture);
        }
        let spec = self.specs[id];
        let texture = match spec.history {
            true => self
                .memory
                .histories
                .entry(id.clone())
                .or_default()
                .current(&self.recorder.resources.device, spec.kind()),
            false => self.acquire(spec.kind()),
        };
        self.contents.insert(id.clone(), texture.clone());
        Attachment { texture, clear: Some(spec.clear) }
    }

    /// Returns the buffer's current content, and clears it first if this is its first use.
    pub(super) fn content(&mut self, id: &BufferId) -> Rc<Texture> {
        let Attachment { texture, clear } = self.attach(id);
        if let Some(value) = clear {
            self.recorder.clear(&texture, value);
        }
        texture
    }

    /// Returns the texture that the current step reads for a buffer.
    pub(super) fn read(&mut self, Read { buffer, previous }: &Read) -> Rc<Texture> {
        if *previous {
            self.previous(buffer, false)
        } else if let Some((_, snapshot)) = self.snapshots.iter().find(|(id, _)| id == buffer) {
            snapshot.clone()
        } else if self.exists(buffer) {
            self.content(buffer)
        } else {
            self.recorder.resources.black.clone()
        }
    }

    /// Returns last frame's content. Without history that is an RGBA texture of zeros, because a format with no alpha
    /// would read 1 there.
    pub(super) fn previous(&mut self, id: &BufferId, dropped: bool) -> Rc<Texture> {
        let Some(&BufferSpec { format, size, .. }) = self.specs.get(id) else {
            return self.recorder.resources.black.clone();
        };
        let kept = self.memory.histories.get(id).and_then(|history| history.previous.clone());
        kept.filter(|texture| {
            (texture.kind.format, texture.kind.size) == (format, size) && self.has_history() && !dropped
        })
        .unwrap_or_else(|| self.filled(TextureKind::new(Format::Rgba8, size), [0.0; 4]))
    }

    /// Clears each history buffer that nothing wrote, so that the next frame reads its `Clear` value.
    pub(super) fn complete_histories(&mut self) {
        let ids: Vec<_> = self.specs.iter().filter(|(_, spec)| spec.history).map(|(id, _)| id.clone()).collect();
        ids.iter().for_each(|id| drop(self.content(id)));
    }

    /// Call this before writing a buffer. If the step also reads the buffer, it keeps reading the old content.
    pub(super) fn snapshot_if_read(&mut self, id: &BufferId, overwritten: bool) {
        if self.step.reads.iter().any(|read| read.buffer == *id && !read.previous) {
            self.snapshot(id, overwritten);
        }
    }

    /// Keeps the buffer's content for the step's reads. If the buffer is about to be `overwritten` in full, the
    /// snapshot takes its texture and no copy is made.
    pub(super) fn snapshot(&mut self, id: &BufferId, overwritten: bool) {
        if !self.exists(id) || self.snapshots.iter().any(|(taken, _)| taken == id) {
            return;
        }
        let mut texture = self.content(id);
        if overwritten && !self.specs[id].history {
            self.contents.remove(id);
        } else {
            texture = self.duplicate(&texture);
        }
        self.snapshots.push((id.clone(), texture));
    }

    pub(super) fn drop_snapshots(&mut self) {
        while let Some((_, texture)) = self.snapshots.pop() {
            self.release(texture);
        }
    }

    pub(super) fn publish(&mut self, id: &BufferId) {
        let content = self.content(id);
        let export = self.memory.exports.entry(id.clone()).or_default();
        let copy = export.publish(&self.recorder.resources.device, content.kind);
        self.recorder.copy(&content, &copy);
    }

    pub(super) fn export(&mut self, pipeline: &str, buffer: &str, version: ExportVersion) -> Rc<Texture> {
        let Some(export) = self.exports.iter().find(|export| export.is(pipeline, buffer)) else {
            return self.recorder.resources.black.clone();
        };
        let copy = self.memory.exports.get(&export.id).and_then(|copies| match version {
            ExportVersion::Now => copies.latest(),
            ExportVersion::LastPrepass if !self.inputs.frames.still => copies.at_last_prepass.clone(),
            ExportVersion::Prepass | ExportVersion::LastPrepass => copies.at_prepass.clone(),
        });
        let copy = copy.filter(|texture| texture.kind.format == export.format);
        copy.or_else(|| self.unpublished.get(&export.id).cloned()).unwrap_or_else(|| {
            let texture = self.filled(TextureKind::new(export.format, [1, 1]), export.clear);
            self.unpublished.insert(export.id.clone(), texture.clone());
            texture
        })
    }
}
