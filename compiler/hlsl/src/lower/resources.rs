//! Declares the shader's resources in WGSL, and gives them their binding numbers.

use std::ops::{Index, Range};

use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, StorageAccess, StorageFormat,
    TypeInner,
};
use passlab_model::frame::Format;
use passlab_model::shader::{Layout, Stage};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::atomics::Memory;
use super::types::{Members, ir_scalar};
use crate::syntax::TokenSpan;
use crate::tree::{GlobalId, Program, Storage};
use crate::types::layout::{Packing, REGISTER};
use crate::types::{Access, Class, Kind, Object, Scalar, Texture, Type, Types};
use crate::{Binding, Bound, LOOP_FLAG, TABLES, TRACE, codes, limits};

/// Resources count up in the order of their declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(usize);

impl ResourceId {
    pub fn number(self) -> u32 {
        self.0 as u32
    }
}

pub struct Resource {
    pub name: String,
    pub object: Object,
    /// Of the name of the global that it is, or is in.
    pub span: TokenSpan,
    declared: Option<(Handle<GlobalVariable>, Layout)>,
    counter: Option<Handle<GlobalVariable>>,
}

impl Resource {
    fn counter_name(&self) -> String {
        format!("{}.Counter", self.name)
    }
}

pub fn storage(writable: bool) -> AddressSpace {
    AddressSpace::Storage {
        access: if writable { StorageAccess::LOAD | StorageAccess::STORE } else { StorageAccess::LOAD },
    }
}

#[derive(Default)]
pub struct Resources {
    list: Vec<Resource>,
    of_global: FxHashMap<GlobalId, Range<usize>>,
    pub loop_flag: Option<Handle<GlobalVariable>>,
}

impl Index<ResourceId> for Resources {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.list[id.0]
    }
}

impl Resources {
    pub fn new(program: &Program) -> Self {
        let mut resources = Self::default();
        for (id, global) in program.globals.iter().filter(|(_, global)| matches!(global.storage, Storage::Resource)) {
            let start = resources.list.len();
            if start <= limits::RESOURCES {
                resources.add(&program.types, global.name.clone(), global.ty, global.span);
                resources.of_global.insert(id, start..resources.list.len());
            }
        }
        resources
    }

    fn add(&mut self, types: &Types, name: String, ty: Type, span: TokenSpan) {
        if let Some(object) = types.as_object(ty) {
            return self.list.push(Resource { name, object, span, declared: None, counter: None });
        }
        for index in 0..types.part_count(ty) {
            let name = match ty {
                Type::Struct(id) => format!("{name}.{}", types.structs[id].fields[index as usize].name),
                _ => format!("{name}[{index}]"),
            };
            self.add(types, name, types.part(ty, index), span);
        }
    }

    /// Returns the resources in a global, or `None` if it was declared past the limit on resources.
    pub fn of(&self, global: GlobalId) -> Option<impl Iterator<Item = ResourceId>> {
        Some(self.of_global.get(&global)?.clone().map(ResourceId))
    }
}

impl Lowerer<'_> {
    pub(super) fn bound(&self, id: ResourceId) -> Option<Bound> {
        self.options.host.as_ref()?.resources.get(&self.resources[id].name).copied()
    }

    pub(super) fn is_filterable(&self, texture: ResourceId) -> bool {
        !matches!(self.bound(texture), Some(Bound::Texture { filterable: false } | Bound::Stencil))
    }

    /// Whether it is linear, and whether it wraps.
    pub(super) fn sampler_state(&self, sampler: ResourceId) -> (bool, bool) {
        if let Some(Bound::Sampler { linear, wrap }) = self.bound(sampler) { (linear, wrap) } else { (true, false) }
    }

    /// The format that a writable texture behaves as.
    pub(super) fn declared_format(&self, texture: ResourceId) -> Format {
        let Object { element, normalized, .. } = self.resources[texture].object;
        match (self.bound(texture), element.numeric().map_or((Kind::Float, 4), |it| (it.kind(), it.count()))) {
            (Some(Bound::Output(format)), _) => format,
            (_, (Kind::Float, 3..)) if normalized => Format::Rgba8,
            (_, (Kind::Float, 1)) => Format::R32F,
            (_, (Kind::Float, 2)) => Format::Rg32F,
            (_, (_, 1)) => Format::R32U,
            (_, (_, 2)) => Format::Rg32U,
            _ => Format::Rgba32F,
        }
    }

    /// The kind of number that WGSL reads from the texture and writes to it.
    pub(super) fn texel_kind(&self, texture: ResourceId) -> Kind {
        match self.bound(texture) {
            Some(Bound::Output(format)) if format.is_integer() => Kind::Uint,
            Some(Bound::Output(_) | Bound::Texture { .. } | Bound::Stencil) => Kind::Float,
            _ if self.requirements.compared.contains(&texture) => Kind::Float,
            _ => self.resources[texture].object.element.numeric().map_or(Kind::Float, |element| element.kind()),
        }
    }

    pub(super) fn is_buffer_backed(&self, texture: ResourceId) -> bool {
        matches!(self.bound(texture), Some(Bound::Output(_))) && self.requirements.read.contains(&texture)
    }

    pub(super) fn resource_pointer(&mut self, id: ResourceId) -> Handle<Expression> {
        let (variable, _) = self.resources[id].declared.unwrap_or_else(|| {
            let (space, ty, layout) = self.resource_type(id);
            let declared = (self.new_global(&self.resources[id].name.clone(), space, ty), layout);
            *self.resources.list[id.0].declared.insert(declared)
        });
        self.global_pointer(variable)
    }

    pub(super) fn counter_pointer(&mut self, id: ResourceId) -> Handle<Expression> {
        let variable = self.resources[id].counter.unwrap_or_else(|| {
            self.check_stage_may_use(id);
            let ty = self.intern(None, TypeInner::Atomic(naga::Scalar::U32));
            self.new_global(&self.resources[id].counter_name(), storage(true), ty)
        });
        self.resources.list[id.0].counter = Some(variable);
        self.global_pointer(variable)
    }

    fn check_stage_may_use(&mut self, id: ResourceId) {
        let class = self.resources[id].object.class;
        if class.is_writable() && self.stage == Stage::Vertex {
            self.error(format!("a vertex shader cannot use a `{}`", class.name()), "WebGPU lets it only read");
        }
    }

    fn resource_type(&mut self, id: ResourceId) -> (AddressSpace, Handle<naga::Type>, Layout) {
        let object = self.resources[id].object;
        self.check_stage_may_use(id);
        match object.class {
            Class::Sampler { comparison } => {
                let layout = Layout::Sampler { filtering: self.sampler_state(id).0 };
                (AddressSpace::Handle, self.intern(None, TypeInner::Sampler { comparison }), layout)
            }
            Class::Texture(_) if self.is_buffer_backed(id) => {
                (storage(true), self.texel_buffer_type(), Layout::Storage { writable: true })
            }
            Class::Texture(texture) => {
                let (class, layout) = self.image_class(id, texture);
                // WebGPU's 1D textures have no layers, mip levels or explicit sampling.
                let dim = if texture.axes() == 1 { ImageDimension::D2 } else { texture.dimension };
                (
                    AddressSpace::Handle,
                    self.intern(None, TypeInner::Image { dim, arrayed: texture.arrayed, class }),
                    layout,
                )
            }
            Class::Constants => {
                self.check_layout(object.element, Packing::Registers);
                let registers =
                    Packing::Registers.size(&self.program.types, object.element, false).div_ceil(REGISTER).max(1);
                let ty = self.buffer_mirror(id).map(|mirror| mirror.ty).unwrap_or_else(|| {
                    let register = self.ir_type(Type::vector(Scalar::Uint, 4));
                    self.array_type(register, Some(registers))
                });
                (AddressSpace::Uniform, ty, Layout::Uniform { size: self.layouter[ty].size })
            }
            Class::Structured { .. } | Class::Stack { .. } | Class::Bytes { .. } => {
                self.check_layout(object.element, Packing::Tight);
                let writable = object.class.is_writable();
                let element =
                    self.buffer_mirror(id).map_or_else(|| self.word_type(Memory::Buffer(id)), |mirror| mirror.ty);
                (storage(writable), self.array_type(element, None), Layout::Storage { writable })
            }
        }
    }

    fn texel_buffer_type(&mut self) -> Handle<naga::Type> {
        let (size, texel) = (self.ir_type(Type::vector(Scalar::Uint, 4)), self.ir_type(Type::vector(Scalar::Float, 4)));
        let (texels, mut members) = (self.array_type(texel, None), Members::default());
        self.add_member(&mut members, "size", size, None);
        self.add_member(&mut members, "texels", texels, None);
        self.struct_type("ReadableOutput", members)
    }

    fn image_class(&mut self, id: ResourceId, texture: Texture) -> (ImageClass, Layout) {
        let (kind, multi) = (self.texel_kind(id), texture.access == Access::Multisampled);
        if texture.access != Access::Writable {
            let sampled = ImageClass::Sampled { kind: ir_scalar(kind).kind, multi };
            let class = if self.requirements.compared.contains(&id) { ImageClass::Depth { multi } } else { sampled };
            return (class, Layout::Texture { filterable: self.is_filterable(id) && kind == Kind::Float });
        }
        let storable = self.declared_format(id).storable();
        let format = match (storable, kind, storable.channels()) {
            (Format::Rgba8, ..) => StorageFormat::Rgba8Unorm,
            (Format::Rgba16F, ..) => StorageFormat::Rgba16Float,
            (_, Kind::Float, 1) => StorageFormat::R32Float,
            (_, Kind::Float, 2) => StorageFormat::Rg32Float,
            (_, Kind::Float, _) => StorageFormat::Rgba32Float,
            (_, Kind::Int, 1) => StorageFormat::R32Sint,
            (_, Kind::Int, 2) => StorageFormat::Rg32Sint,
            (_, Kind::Int, _) => StorageFormat::Rgba32Sint,
            (_, _, 1) => StorageFormat::R32Uint,
            (_, _, 2) => StorageFormat::Rg32Uint,
            _ => StorageFormat::Rgba32Uint,
        };
        let access = match (self.requirements.read.contains(&id), self.requirements.written.contains(&id)) {
            (true, true) => StorageAccess::LOAD | StorageAccess::STORE,
            (true, false) => StorageAccess::LOAD,
            (false, _) => StorageAccess::STORE,
        };
        if access == StorageAccess::LOAD | StorageAccess::STORE && storable.channels() > 1 {
            let Resource { name, span, .. } = &self.resources[id];
            let message = format!("`{name}` is both read and written, which needs the feature `texture-formats-tier2`");
            let warning = self.map.diagnostic(codes::NEEDS_FEATURE, *span, message);
            self.report(warning.with_help("use a texture of one channel, or a `RWStructuredBuffer`"));
        }
        (ImageClass::Storage { format, access }, Layout::StorageTexture(storable))
    }

    /// Numbers the resources that were reached. Without a host, those that were not keep their numbers too. What the
    /// code does not declare comes last.
    pub(super) fn bind_resources(&mut self) -> Vec<Binding> {
        let (list, is_hosted) = (&self.resources.list, self.options.host.is_some());
        let (mut bindings, mut next) = (Vec::new(), 0);
        let mut bind = |found: Option<(Handle<GlobalVariable>, Layout)>, name: &str, span: Option<TokenSpan>| {
            if let Some((variable, layout)) = found {
                self.module.global_variables[variable].binding =
                    Some(naga::ResourceBinding { group: self.options.group, binding: next });
                let location = span.map(|span| self.map.location(span));
                bindings.push(Binding { name: name.to_owned(), binding: next, layout, location });
            }
            next += u32::from(found.is_some() || !is_hosted);
        };
        let buffer = |variable: Option<_>, writable| variable.map(|variable| (variable, Layout::Storage { writable }));
        for resource in list {
            bind(resource.declared, &resource.name, Some(resource.span));
        }
        for resource in list.iter().filter(|resource| resource.counter.is_some()) {
            bind(buffer(resource.counter, true), &resource.counter_name(), Some(resource.span));
        }
        bind(buffer(self.resources.loop_flag, true), LOOP_FLAG, None);
        bind(buffer(self.tables.buffer, false), TABLES, None);
        if let Some(tracer) = self.tracer {
            bind(buffer(Some(tracer.buffer), true), TRACE, None);
        }
        bindings
    }
}
