//! The padded copies of built-in buffers that the user's shaders get under Unreal's conditions.

use std::rc::Rc;

use passlab_model::frame::Format;

use super::Executor;
use crate::conditions::{Fill, ViewRect};
use crate::gpu::{Slice, Texture, TextureKind};
use crate::plan::BufferId;
use crate::plan::work::Read;

/// What the current step has padded for its reads.
#[derive(Default)]
pub(super) struct PaddedReads {
    textures: Vec<(BufferId, Rc<Texture>)>,
    view: Option<Slice>,
}

impl Executor<'_> {
    pub(super) fn max_side(&self) -> u32 {
        self.inputs.limits.limits.max_texture_dimension_2d
    }

    /// Returns where a built-in buffer of this size lies in its padded copy, if the conditions call for one.
    pub(super) fn view_rect(&self, size: [u32; 2]) -> Option<ViewRect> {
        Some(self.conditions.padding?.layout.place(size, self.max_side()))
    }

    /// The `View` block of the user's shaders.
    pub(super) fn users_view(&mut self) -> Slice {
        let Some(rect) = self.view_rect(self.inputs.frames.now.render_size) else { return self.view() };
        let plain = &self.view_blocks[self.view_index()];
        let stretch = self.conditions.padding.map_or(1.0, |padding| padding.stretch);
        self.padded
            .view
            .get_or_insert_with(|| self.recorder.resources.uniform(&rect.view_uniforms(plain, stretch)))
            .clone()
    }

    /// The texture that the user's shaders read for a buffer.
    pub(super) fn users_read(&mut self, read: &Read) -> Rc<Texture> {
        if let Some((_, copy)) = self.padded.textures.iter().find(|(id, _)| *id == read.buffer) {
            return copy.clone();
        }
        let texture = self.read(read);
        let is_built_in = matches!(read.buffer, BufferId::BuiltIn(_)) && self.exists(&read.buffer);
        let (Some(rect), true) = (self.view_rect(texture.kind.size), is_built_in) else { return texture };
        let copy = self.pad(&texture, rect);
        self.padded.textures.push((read.buffer.clone(), copy.clone()));
        copy
    }

    /// A copy of depth is a colour texture, which reads the same.
    pub(super) fn pad(&mut self, texture: &Rc<Texture>, rect: ViewRect) -> Rc<Texture> {
        let size = rect.texture.into();
        let copy = self.acquire(match texture.kind.format {
            Format::Depth32 => TextureKind::new(Format::R32F, size),
            _ => TextureKind { size, ..texture.kind },
        });
        let fill = self.conditions.padding.map_or(Fill::Loud, |padding| padding.fill);
        self.recorder.pad(texture, &copy, rect, fill);
        copy
    }

    /// Copies the view's part of a padded copy back, and releases the copy.
    pub(super) fn unpad(&mut self, copy: Rc<Texture>, rect: ViewRect, texture: &Texture) {
        self.recorder.crop(&copy, rect.corner.into(), texture);
        self.release(copy);
    }

    pub(super) fn drop_padded_reads(&mut self) {
        for (_, copy) in std::mem::take(&mut self.padded).textures {
            self.release(copy);
        }
    }
}
