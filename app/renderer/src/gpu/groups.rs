//! Bind groups, cached by what they bind.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::objects::ObjectToken;
use super::{Counted, Device, Module, Slice, Texture};

/// How many draws a group may go unused. Long enough for an object that comes and goes.
const MAX_IDLE_DRAWS: u64 = 2048;

#[derive(Clone)]
pub(crate) enum Bound {
    Texture(Rc<Texture>),
    Buffer(Slice),
    Sampler(Rc<Counted<wgpu::Sampler>>),
}

impl Bound {
    fn token(&self) -> &Rc<ObjectToken> {
        match self {
            Self::Texture(texture) => &texture.raw.token,
            Self::Buffer(slice) => &slice.buffer.raw.token,
            Self::Sampler(sampler) => &sampler.token,
        }
    }

    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Texture(texture) => wgpu::BindingResource::TextureView(&texture.view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            Self::Buffer(Slice { buffer, offset, size }) => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &buffer.raw,
                offset: *offset,
                size: wgpu::BufferSize::new(*size),
            }),
        }
    }
}

struct Entry {
    group: Counted<wgpu::BindGroup>,
    parts: Vec<Weak<ObjectToken>>,
    last_used: u64,
}

#[derive(Default)]
pub(crate) struct Groups {
    entries: FxHashMap<Box<[u64]>, Entry>,
    key: Vec<u64>,
    draws: u64,
    /// How many objects had been dropped at the last sweep.
    swept: u64,
}

impl Groups {
    /// `bound` has one entry for each of the module's resources.
    pub fn get(&mut self, device: &Device, module: &Module, bound: &[Bound]) -> wgpu::BindGroup {
        self.key.clear();
        self.key.push(module.layout.token.id);
        for bound in bound {
            self.key.push(bound.token().id);
            if let Bound::Buffer(slice) = bound {
                self.key.extend([slice.offset, slice.size]);
            }
        }
        if let Some(entry) = self.entries.get_mut(self.key.as_slice()) {
            entry.last_used = self.draws;
            return entry.group.clone();
        }
        let entries: Vec<_> = (module.resources.iter().zip(bound))
            .map(|(resource, bound)| wgpu::BindGroupEntry { binding: resource.binding, resource: bound.resource() })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &module.layout, entries: &entries };
        let group = device.create_bind_group(&descriptor);
        let parts = bound.iter().map(Bound::token).chain([&module.layout.token]).map(Rc::downgrade).collect();
        let entry = Entry { group: device.counted(group.clone()), parts, last_used: self.draws };
        self.entries.insert(self.key.as_slice().into(), entry);
        group
    }

    /// Drops the groups that bind an object which no longer exists, and those that have long gone unused.
    pub fn end_draw(&mut self, device: &Device) {
        let dropped = || device.counters().objects_created - device.counters().objects_alive;
        self.draws += 1;
        if dropped() != self.swept || self.draws.is_multiple_of(MAX_IDLE_DRAWS) {
            self.entries.retain(|_, entry| {
                self.draws - entry.last_used <= MAX_IDLE_DRAWS && entry.parts.iter().all(|part| part.strong_count() > 0)
            });
            self.swept = dropped();
        }
    }
}
