//! Filtered reads of textures: by the device where it can, and by loads where it cannot.

use naga::{Expression, MathFunction as Math, SampleLevel, SwizzleComponent};
use passlab_model::shader::Stage;

use super::resources::ResourceId;
use super::texels::{Coordinates, Helper};
use super::{Lowerer, Value};
use crate::builtins::Sampling;
use crate::constant::Number;
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::{Kind, Scalar, Type};

/// Direct3D rounds a position to 1/256 of a texel before it picks texels. Adding half of that has the same effect.
const HALF_STEP: f64 = 1.0 / 512.0;

/// The arguments of one read, except for its offset.
#[derive(Clone, Copy)]
struct Read<'v> {
    texture: ResourceId,
    sampler: ResourceId,
    sampling: Sampling,
    at: Coordinates,
    /// The bias, the level, the derivatives or the depth.
    extras: &'v [Value],
}

impl Lowerer<'_> {
    pub(super) fn sample(&mut self, sampling: Sampling, arguments: &[ExprId], ty: Type) -> Option<Value> {
        let (texture, sampler) = (self.resource(arguments[0])?, self.resource(arguments[1])?);
        let mut takes_level_zero = false;
        if matches!(sampling, Sampling::Auto | Sampling::Bias | Sampling::Compare) {
            let help = if sampling == Sampling::Compare {
                "use `SampleCmpLevelZero`"
            } else {
                "use `SampleLevel(sampler, uv, 0)`"
            };
            takes_level_zero = self.lacks_derivatives("this reads the finest mip level here", help);
            if !takes_level_zero {
                self.require_stage(Stage::Pixel, "choose a mip level by itself", help);
            }
        }
        let compares = matches!(sampling, Sampling::Compare | Sampling::CompareLevelZero | Sampling::GatherCompare);
        self.must_retry |= compares && self.requirements.compared.insert(texture);
        let values = self.values(&arguments[2..]);
        let (extras, mut offsets) = values[1..].split_at(match sampling {
            Sampling::Auto | Sampling::Gather(_) => 0,
            Sampling::Gradient => 2,
            Sampling::Bias
            | Sampling::Level
            | Sampling::Compare
            | Sampling::CompareLevelZero
            | Sampling::GatherCompare => 1,
        });
        let mut at = self.coordinates(self.texture(texture), values[0], 0.5);
        at.layer = at.layer.map(|layer| {
            let nearest = self.map(Math::Round, &[layer]);
            self.cast(nearest, Kind::Int)
        });
        let mut read = Read { texture, sampler, sampling, at, extras };
        let mut clamp = (offsets.len() == 2).then(|| offsets.split_off_last()).flatten();
        let finest;
        if takes_level_zero && compares {
            read.sampling = Sampling::CompareLevelZero;
        } else if takes_level_zero {
            finest = [clamp.take().copied().unwrap_or_else(|| self.float(0.0))];
            read = Read { sampling: Sampling::Level, extras: &finest, ..read };
        }
        let texel = if offsets.len() == 4 {
            let corner = |(index, &offset): (u8, &Value)| {
                let four = self.offset_read(read, Some(offset));
                self.component(four, index)
            };
            let corners = (0..4).zip(offsets).map(corner).collect();
            self.construct(corners, ty)
        } else if let Some(&clamp) = clamp
            && !compares
        {
            self.clamped_read(read, offsets[0], clamp)
        } else {
            self.offset_read(read, offsets.first().copied())
        };
        let result = self.convert(texel, ty);
        let offset = offsets.first().copied().filter(|_| offsets.len() < 4);
        self.trace_sample([texture, sampler], at.within, offset, result);
        Some(result)
    }

    /// WGSL cannot clamp the mip level, so the texture is read both freely and at the clamp, and one result is
    /// selected.
    fn clamped_read(&mut self, read: Read, offset: Value, clamp: Value) -> Value {
        let Read { texture, at, extras, .. } = read;
        let gradients = match read.sampling {
            Sampling::Gradient => [extras[0], extras[1]].map(|gradient| self.in_plane(gradient, 0.0)),
            _ => self.gradients(at.within),
        };
        let mut level = self.fitting_level(texture, at.within, gradients);
        if read.sampling == Sampling::Bias {
            level = self.binary(BinaryOp::Add, level, extras[0]);
        }
        let is_too_fine = self.binary(BinaryOp::Less, level, clamp);
        let clamped = self.offset_read(Read { sampling: Sampling::Level, extras: &[clamp], ..read }, Some(offset));
        let free = self.offset_read(read, Some(offset));
        self.select(is_too_fine, clamped, free)
    }

    /// WGSL takes only small constant offsets. Any other moves the coordinates.
    fn offset_read(&mut self, mut read: Read, offset: Option<Value>) -> Value {
        let offset =
            offset.filter(|&offset| !self.is_filled_with(offset, 0.0)).map(|offset| self.in_plane(offset, 0.0));
        let is_filterable = self.is_filterable(read.texture);
        let small =
            offset.and_then(|offset| self.numbers(offset)).filter(|it| it.iter().all(|n| (-8.0..8.0).contains(n)));
        let constant = match (offset, small) {
            (Some(offset), Some(numbers)) if is_filterable => {
                Some(self.constant(&numbers.into_iter().map(Number::Real).collect::<Vec<_>>(), offset.ty))
            }
            _ => None,
        };
        if let Some(offset) = offset
            && constant.is_none()
        {
            let level = (read.sampling == Sampling::Level).then(|| self.existing_level(read.texture, read.extras[0]));
            let level = level.map(|level| self.cast(level, Kind::Uint));
            let size = self.size(read.texture, level);
            let (offset, size) = (self.cast(offset, Kind::Float), self.cast(size, Kind::Float));
            let shift = self.binary(BinaryOp::Divide, offset, size);
            read.at.within = self.binary(BinaryOp::Add, read.at.within, shift);
        }
        if !is_filterable {
            return self.filter_by_loads(read);
        }
        // Software adapters do not round as Direct3D does, so on a border between texels they pick either one.
        let picks_texels = matches!(read.sampling, Sampling::Gather(_)) || !self.sampler_state(read.sampler).0;
        if picks_texels && self.bound(read.texture).is_some() {
            let size = self.size(read.texture, None);
            let size = self.cast(size, Kind::Float);
            let step = self.filled(HALF_STEP, size.ty);
            let shift = self.binary(BinaryOp::Divide, step, size);
            read.at.within = self.binary(BinaryOp::Add, read.at.within, shift);
        }
        self.device_read(read, constant)
    }

    fn device_read(&mut self, read: Read, offset: Option<Value>) -> Value {
        let Read { texture, sampling, at, extras, .. } = read;
        let is_depth = self.requirements.compared.contains(&texture);
        let level = match sampling {
            Sampling::Bias if !is_depth => SampleLevel::Bias(self.at_run_time(extras[0]).handle),
            Sampling::Auto | Sampling::Bias | Sampling::Compare => SampleLevel::Auto,
            Sampling::Level => {
                SampleLevel::Exact(self.cast(extras[0], if is_depth { Kind::Int } else { Kind::Float }).handle)
            }
            Sampling::Gradient if is_depth => SampleLevel::Exact(self.zero(Type::INT).handle),
            Sampling::Gradient => SampleLevel::Gradient {
                x: self.in_plane(extras[0], 0.0).handle,
                y: self.in_plane(extras[1], 0.0).handle,
            },
            Sampling::CompareLevelZero | Sampling::Gather(_) | Sampling::GatherCompare => SampleLevel::Zero,
        };
        self.has_derivatives |= matches!(level, SampleLevel::Auto | SampleLevel::Bias(_));
        let (gather, compares) = match sampling {
            Sampling::Gather(channel) if !is_depth => (Some(SwizzleComponent::XYZW[usize::from(channel)]), false),
            Sampling::Gather(_) | Sampling::GatherCompare => {
                (Some(SwizzleComponent::X), sampling == Sampling::GatherCompare)
            }
            Sampling::Compare | Sampling::CompareLevelZero => (None, true),
            Sampling::Auto | Sampling::Bias | Sampling::Level | Sampling::Gradient => (None, false),
        };
        let sample = Expression::ImageSample {
            image: self.resource_pointer(texture),
            sampler: self.resource_pointer(read.sampler),
            gather,
            coordinate: at.within.handle,
            array_index: at.layer.map(|layer| layer.handle),
            offset: offset.map(|offset| offset.handle),
            level,
            depth_ref: compares.then(|| extras[0].handle),
            clamp_to_edge: false,
        };
        match (gather, compares) {
            (Some(_), _) => self.emit(sample, Type::vector(self.texel_kind(texture).into(), 4)),
            (None, true) => self.emit(sample, Type::FLOAT),
            (None, false) => self.texel_value(texture, sample),
        }
    }

    /// A host's unfilterable textures are 2D and have one level.
    fn filter_by_loads(&mut self, Read { texture, sampler, sampling, at, .. }: Read) -> Value {
        if self.requirements.compared.contains(&texture) {
            self.error("this texture cannot be sampled with a comparison", "load it, and compare the value yourself");
        }
        let (linear, wrap) = self.sampler_state(sampler);
        let (sampling, purpose) = match sampling {
            Sampling::Gather(_) => (sampling, "gather"),
            _ => (Sampling::Level, if linear { "linear" } else { "nearest" }),
        };
        let helper = Helper::Filter { texture, linear, wrap, sampling };
        self.call_helper(
            (helper, purpose),
            &[("uv", at.within)],
            Type::vector(Scalar::Float, 4),
            &|this, parameters| {
                let size = this.size(texture, None);
                let (extent, size) = (this.cast(size, Kind::Float), this.cast(size, Kind::Int));
                let position = this.binary(BinaryOp::Multiply, parameters[0], extent);
                let shift = match sampling {
                    Sampling::Gather(_) => HALF_STEP - 0.5,
                    _ if linear => -0.5,
                    _ => HALF_STEP,
                };
                let position = this.with_number(BinaryOp::Add, position, shift);
                let (position, corner) = (this.named("position", position), this.map(Math::Floor, &[position]));
                let first = this.cast(corner, Kind::Int);
                let low = this.addressed("low", first, size, wrap);
                if sampling == Sampling::Level && !linear {
                    return Some(this.fetch(texture, Coordinates { within: low, layer: None }, None));
                }
                let second = this.with_number(BinaryOp::Add, first, 1.0);
                let high = this.addressed("high", second, size, wrap);
                let quad = this.quad(texture, low, high);
                Some(match sampling {
                    Sampling::Gather(channel) => {
                        let channels = quad.map(|texel| this.component(texel, channel));
                        this.compose(quad[0].ty, &channels)
                    }
                    _ => {
                        // At a texel's centre, a rounding error must not let a neighbour through.
                        let weight = this.binary(BinaryOp::Subtract, position, corner);
                        let (weight, whole) = (this.named("fraction", weight), this.map(Math::Round, &[weight]));
                        let error = this.binary(BinaryOp::Subtract, weight, whole);
                        let error = this.map(Math::Abs, &[error]);
                        let is_whole = this.with_number(BinaryOp::Less, error, HALF_STEP);
                        let weight = this.select(is_whole, whole, weight);
                        this.blend(quad, weight)
                    }
                })
            },
        )
    }

    /// Brings a texel's coordinates into the texture, as the sampler would.
    fn addressed(&mut self, name: &str, texel: Value, size: Value, wrap: bool) -> Value {
        let inside = if wrap {
            let remainder = self.binary(BinaryOp::Remainder, texel, size);
            let positive = self.binary(BinaryOp::Add, remainder, size);
            self.binary(BinaryOp::Remainder, positive, size)
        } else {
            let (first, last) = (self.zero(texel.ty), self.with_number(BinaryOp::Subtract, size, 1.0));
            self.map(Math::Clamp, &[texel, first, last])
        };
        self.named(name, inside)
    }

    /// Loads the four texels around a point, in the order that `Gather` returns them.
    fn quad(&mut self, texture: ResourceId, low: Value, high: Value) -> [Value; 4] {
        let corners = [
            ("lower_left", low, high),
            ("lower_right", high, high),
            ("upper_right", high, low),
            ("upper_left", low, low),
        ];
        corners.map(|(name, x, y)| {
            let parts = [self.component(x, 0), self.component(y, 1)];
            let within = self.compose(low.ty, &parts);
            let texel = self.fetch(texture, Coordinates { within, layer: None }, None);
            self.named(name, texel)
        })
    }

    fn blend(&mut self, [lower_left, lower_right, upper_right, upper_left]: [Value; 4], weight: Value) -> Value {
        let weight = self.named("weight", weight);
        let (x, y) = (self.component(weight, 0), self.component(weight, 1));
        let (upper, lower) =
            (self.map(Math::Mix, &[upper_left, upper_right, x]), self.map(Math::Mix, &[lower_left, lower_right, x]));
        self.map(Math::Mix, &[upper, lower, y])
    }
}
