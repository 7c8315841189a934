//! Loads, stores and sizes of textures. As in Direct3D, a load outside gives 0 and a store outside is dropped.

use naga::{Expression, Handle, ImageQuery, MathFunction as Math, RelationalFunction, Statement};
use passlab_model::frame::Format;

use super::builder::FunctionState;
use super::places::Index;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::Bound;
use crate::builtins::Sampling;
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::layout::Packing;
use crate::types::{Access, Class, Kind, Scalar, Texture, Type};

/// A function that we write, once for each resource or size of vector that needs it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    Load { texture: ResourceId, has_level: bool },
    Store(ResourceId),
    Filter { texture: ResourceId, linear: bool, wrap: bool, sampling: Sampling },
    Power(u8),
    FloatToHalf(u8),
    WithinHalfRange,
}

/// A place in a texture, as WGSL takes it.
#[derive(Clone, Copy)]
pub struct Coordinates {
    pub within: Value,
    pub layer: Option<Value>,
}

impl Lowerer<'_> {
    pub(super) fn texture(&self, id: ResourceId) -> Texture {
        match self.resources[id].object.class {
            Class::Texture(texture) => texture,
            _ => Texture { dimension: naga::ImageDimension::D2, arrayed: false, access: Access::Sampled },
        }
    }

    /// Calls a helper function. On first use, `build` writes its body from its parameters.
    pub(super) fn call_helper(
        &mut self,
        (helper, purpose): (Helper, &str),
        arguments: &[(&str, Value)],
        result: Type,
        build: &dyn Fn(&mut Self, &[Value]) -> Option<Value>,
    ) -> Value {
        let function = self.helpers.get(&helper).copied().unwrap_or_else(|| {
            let outer: FunctionState = std::mem::take(&mut self.current);
            let parameters: Vec<Value> =
                arguments.iter().map(|&(name, value)| self.value_argument(name, value.ty)).collect();
            if let Some(value) = build(self, &parameters) {
                self.current.function.result = Some(naga::FunctionResult { ty: self.ir_type(result), binding: None });
                self.push(Statement::Return { value: Some(value.handle) });
            }
            let name = match helper {
                Helper::Load { texture, .. } | Helper::Store(texture) | Helper::Filter { texture, .. } => {
                    format!("{}_{purpose}", self.resources[texture].name.replace(['.', '[', ']'], "_"))
                }
                Helper::Power(_) | Helper::FloatToHalf(_) | Helper::WithinHalfRange => purpose.to_owned(),
            };
            let function = self.finish_function(outer, name).function;
            self.module.functions.append(function, naga::Span::UNDEFINED)
        });
        self.helpers.insert(helper, function);
        self.call_ir(function, arguments.iter().map(|(_, value)| value.handle).collect(), result)
    }

    /// A 1D texture is stored as a 2D one with a single row, so a 1D coordinate gets `row` as its second component.
    pub(super) fn in_plane(&mut self, value: Value, row: f64) -> Value {
        let scalar = value.numeric().scalar;
        if value.numeric().count() > 1 {
            return value;
        }
        let parts = [value, self.filled(row, Type::scalar(scalar))];
        self.compose(Type::vector(scalar, 2), &parts)
    }

    pub(super) fn coordinates(&mut self, texture: Texture, value: Value, row: f64) -> Coordinates {
        let within = self.leading(value, texture.axes());
        Coordinates {
            within: self.in_plane(within, row),
            layer: texture.arrayed.then(|| self.component(value, texture.axes())),
        }
    }

    pub(super) fn query(&mut self, id: ResourceId, query: ImageQuery) -> Value {
        let image = self.resource_pointer(id);
        self.emit(Expression::ImageQuery { image, query }, Type::UINT)
    }

    /// Returns the size of one layer: two numbers, or three for a volume.
    pub(super) fn size(&mut self, id: ResourceId, level: Option<Value>) -> Value {
        let is_volume = self.texture(id).dimension == naga::ImageDimension::D3;
        let size = if self.is_buffer_backed(id) {
            let buffer = self.resource_pointer(id);
            let header = self.pointer_to(buffer, Index::Known(0));
            let header = self.read(header, Type::vector(Scalar::Uint, 4));
            self.leading(header, 2)
        } else {
            self.query(id, ImageQuery::Size { level: level.map(|level| level.handle) })
        };
        self.named("size", size.retyped(Type::vector(Scalar::Uint, if is_volume { 3 } else { 2 })))
    }

    /// Negative coordinates are large once they are unsigned.
    fn is_below(&mut self, value: Value, limit: Value) -> Value {
        let unsigned = self.cast(value, Kind::Uint);
        let below = self.binary(BinaryOp::Less, unsigned, limit);
        self.reduce(RelationalFunction::All, below)
    }

    fn is_inside(&mut self, id: ResourceId, at: Coordinates, size: Value, level: Option<Value>) -> Value {
        let is_multisampled = self.texture(id).access == Access::Multisampled;
        let levels = if is_multisampled { ImageQuery::NumSamples } else { ImageQuery::NumLevels };
        let mut inside = self.is_below(at.within, size);
        for (value, query) in [(at.layer, ImageQuery::NumLayers), (level, levels)] {
            if let Some(value) = value {
                let count = self.query(id, query);
                let exists = self.is_below(value, count);
                inside = self.binary(BinaryOp::And, inside, exists);
            }
        }
        self.named("inside", inside)
    }

    fn texel_pointer(&mut self, id: ResourceId, at: Value, size: Value) -> Handle<Expression> {
        let at = self.cast(at, Kind::Uint);
        let (x, y, width) = (self.component(at, 0), self.component(at, 1), self.component(size, 0));
        let row = self.binary(BinaryOp::Multiply, y, width);
        let (index, buffer) = (self.binary(BinaryOp::Add, row, x), self.resource_pointer(id));
        let texels = self.pointer_to(buffer, Index::Known(1));
        self.pointer_to(texels, Index::Computed(index))
    }

    /// Loads four components with no bounds check. For a multisampled texture, `level` is the index of the sample.
    pub(super) fn fetch(&mut self, id: ResourceId, at: Coordinates, level: Option<Value>) -> Value {
        let access = self.texture(id).access;
        let level = (access != Access::Writable).then(|| level.unwrap_or_else(|| self.zero(Type::INT)).handle);
        let (level, sample) = if access == Access::Multisampled { (None, level) } else { (level, None) };
        let (image, array_index) = (self.resource_pointer(id), at.layer.map(|layer| layer.handle));
        self.texel_value(id, Expression::ImageLoad { image, coordinate: at.within.handle, array_index, sample, level })
    }

    /// Evaluates a load or a sample as four components. A depth texture gives only one.
    pub(super) fn texel_value(&mut self, id: ResourceId, expression: Expression) -> Value {
        let size = if self.requirements.compared.contains(&id) { 1 } else { 4 };
        let texel = self.emit(expression, Type::vector(self.texel_kind(id).into(), size));
        if self.bound(id) == Some(Bound::Stencil) {
            let (stored, zero) = (self.component(texel, 0), self.zero(Type::scalar(Scalar::Float)));
            // The extra half keeps the conversion to an integer from falling short.
            let value = self.with_number(BinaryOp::Multiply, stored, 255.5);
            return self.compose(texel.ty, &[zero, value, zero, zero]);
        }
        self.widened(texel)
    }

    pub(super) fn load_texel(&mut self, id: ResourceId, position: Value, level: Option<Value>, ty: Type) -> Value {
        let texture = self.texture(id);
        self.must_retry |= texture.access == Access::Writable && self.requirements.read.insert(id);
        let level = level.filter(|&level| !self.is_filled_with(level, 0.0));
        let mut arguments = vec![("position", self.cast(position, Kind::Int))];
        arguments.extend(level.map(|level| ("level", level)));
        let (helper, texel) =
            (Helper::Load { texture: id, has_level: level.is_some() }, Type::vector(self.texel_kind(id).into(), 4));
        let loaded = self.call_helper((helper, "load"), &arguments, texel, &|this, parameters| {
            let (at, level) = (this.coordinates(texture, parameters[0], 0.0), parameters.get(1).copied());
            if texture.access == Access::Sampled && this.options.host.as_ref().is_some_and(|host| host.loads_inside) {
                return Some(this.fetch(id, at, level));
            }
            let size = this.size(id, if texture.access == Access::Sampled { level } else { None });
            let inside = this.is_inside(id, at, size, level);
            let found = if this.is_buffer_backed(id) {
                let pointer = this.texel_pointer(id, at.within, size);
                let mut stored = this.read(pointer, Type::vector(Scalar::Float, 4));
                if this.declared_format(id).storable() == Format::Rgba8 {
                    let (is_nan, zero) = (this.compare_with_infinity(BinaryOp::Greater, stored), this.zero(stored.ty));
                    stored = this.select(is_nan, zero, stored);
                }
                this.cast(stored, this.texel_kind(id))
            } else {
                this.fetch(id, at, level)
            };
            let (found, zero) = (this.named("texel", found), this.zero(texel));
            Some(this.select(inside, found, zero))
        });
        let result = self.convert(loaded, ty);
        self.trace_load(id, position, level, result);
        result
    }

    pub(super) fn load_method(&mut self, arguments: &[ExprId], ty: Type) -> Option<Value> {
        let id = self.resource(arguments[0])?;
        let texture = self.texture(id);
        let values = self.values(&arguments[1..]);
        let (level, offset) = match texture.access {
            Access::Sampled => (Some(self.component(values[0], texture.coordinates())), values.get(1)),
            Access::Multisampled => (Some(values[1]), values.get(2)),
            Access::Writable => (None, None),
        };
        let mut position = self.leading(values[0], texture.coordinates());
        if let Some(&offset) = offset {
            let parts = vec![offset, self.zero(Type::INT)];
            let offset = self.construct(parts, position.ty);
            position = self.binary(BinaryOp::Add, position, offset);
        }
        Some(self.load_texel(id, position, level, ty))
    }

    pub(super) fn store_texel(&mut self, id: ResourceId, position: Value, value: Value) {
        self.requirements.written.insert(id);
        self.trace_store(id, position, value);
        let value = self.watch_in_place_of(id).unwrap_or(value);
        let value = self.cast(value, self.texel_kind(id));
        let arguments = [("position", self.cast(position, Kind::Int)), ("texel", self.widened(value))];
        self.call_helper((Helper::Store(id), "store"), &arguments, Type::Void, &|this, parameters| {
            let (at, size) = (this.coordinates(this.texture(id), parameters[0], 0.0), this.size(id, None));
            let inside = this.is_inside(id, at, size, None);
            this.when(inside, |this| this.put(id, at, size, parameters[1]));
            None
        });
    }

    /// Stores a texel. If a wider format or a buffer backs the texture, the channels that its declared format lacks are
    /// set to (0, 0, 1).
    fn put(&mut self, id: ResourceId, at: Coordinates, size: Value, mut texel: Value) {
        let (format, is_buffer) = (self.declared_format(id), self.is_buffer_backed(id));
        if is_buffer || format.storable() != format {
            let present = self.leading(texel, format.channels());
            let present = if is_buffer { self.rounded_to(format, present) } else { present };
            texel = self.widened(present);
        }
        if !is_buffer && format.is_half() {
            texel = self.within_half_range(texel);
        }
        if is_buffer {
            let pointer = self.texel_pointer(id, at.within, size);
            return self.write(pointer, texel);
        }
        let (image, array_index) = (self.resource_pointer(id), at.layer.map(|layer| layer.handle));
        self.push(Statement::ImageStore { image, coordinate: at.within.handle, array_index, value: texel.handle });
    }

    /// What would be read back from a texture of this format.
    fn rounded_to(&mut self, format: Format, value: Value) -> Value {
        match format.storable() {
            Format::Rgba8 => {
                let unit = self.map(Math::Saturate, &[value]);
                let steps = self.with_number(BinaryOp::Multiply, unit, 255.0);
                let steps = self.map(Math::Round, &[steps]);
                let rounded = self.with_number(BinaryOp::Divide, steps, 255.0);
                // A NaN stays in the buffer, where a check can find it. A load makes it 0, and so does the texture.
                let is_nan = self.compare_with_infinity(BinaryOp::Greater, value);
                self.select(is_nan, value, rounded)
            }
            Format::Rgba16F => {
                let bits = self.float_to_half(value);
                self.half_to_float(bits)
            }
            _ => self.cast(value, Kind::Float),
        }
    }

    pub(super) fn get_dimensions(&mut self, arguments: &[ExprId]) -> Option<()> {
        let (id, mut targets) = (self.resource(arguments[0])?, &arguments[1..]);
        let object = self.resources[id].object;
        let answers = match object.class {
            Class::Texture(texture) => {
                let has_level = targets.len() == usize::from(texture.sizes()) + 2;
                let level = has_level.then(|| targets.split_off_first()).flatten().map(|&level| self.value(level));
                let size = self.size(id, level);
                let mut answers = self.parts(size);
                answers.truncate((texture.sizes() - u8::from(texture.arrayed)).into());
                if texture.arrayed {
                    answers.push(self.query(id, ImageQuery::NumLayers));
                }
                if has_level {
                    answers.push(self.query(id, ImageQuery::NumLevels));
                }
                if texture.access == Access::Multisampled {
                    answers.push(self.query(id, ImageQuery::NumSamples));
                }
                answers
            }
            Class::Bytes { .. } => {
                let words = self.buffer_length(id);
                vec![self.with_number(BinaryOp::Multiply, words, 4.0)]
            }
            Class::Structured { .. } | Class::Stack { .. } => {
                vec![self.buffer_length(id), self.uint(Packing::Tight.size(&self.program.types, object.element, false))]
            }
            Class::Sampler { .. } | Class::Constants => unreachable!("the checker knows that it has no such method"),
        };
        targets.iter().zip(answers).for_each(|(&target, answer)| _ = self.assign(target, answer));
        Some(())
    }
}
