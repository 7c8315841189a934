//! Things that can be read and assigned to.

use std::rc::Rc;

use naga::{AddressSpace, Expression, Handle};

use super::buffers::{Mirror, WordPlace};
use super::choices::Choice;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::ir;
use crate::tree::Components;
use crate::types::{Bits, Type};

#[derive(Clone)]
pub enum Place {
    /// A value that has no storage, so a store to it is dropped.
    Value(Value),
    Pointer(Handle<Expression>, Type),
    /// In a buffer whose WGSL type has HLSL's layout.
    Mirrored(Handle<Expression>, Rc<Mirror>, Type),
    /// In memory that is only an array of words.
    Words(WordPlace),
    Texel {
        texture: ResourceId,
        position: Value,
        level: Option<Value>,
        ty: Type,
    },
    /// Unless `inside` holds, a load gives 0 and a store is dropped.
    Guarded {
        base: Box<Place>,
        inside: Value,
    },
    /// One for each candidate of the choice.
    Chosen {
        choice: Rc<Choice>,
        options: Vec<Place>,
    },
    Swizzle {
        base: Box<Place>,
        components: Components,
        ty: Type,
    },
    Bits {
        word: Box<Place>,
        bits: Bits,
    },
    /// A part of something that can only be read and written whole.
    Part {
        base: Box<Place>,
        index: Index,
        ty: Type,
    },
}

#[derive(Clone, Copy)]
pub enum Index {
    Known(u32),
    Computed(Value),
}

impl Place {
    pub fn ty(&self) -> Type {
        match self {
            Self::Value(Value { ty, .. }) | Self::Words(WordPlace { ty, .. }) => *ty,
            Self::Pointer(_, ty) | Self::Mirrored(_, _, ty) => *ty,
            Self::Texel { ty, .. } | Self::Swizzle { ty, .. } | Self::Part { ty, .. } => *ty,
            Self::Guarded { base, .. } => base.ty(),
            Self::Chosen { options, .. } => options[0].ty(),
            Self::Bits { bits, .. } => bits.ty,
        }
    }

    /// Whether its components can be written one by one.
    fn is_divisible(&self) -> bool {
        match self {
            Self::Pointer(..) | Self::Words(_) => true,
            Self::Guarded { base, .. } | Self::Swizzle { base, .. } => base.is_divisible(),
            Self::Chosen { options, .. } => options.iter().all(Self::is_divisible),
            _ => false,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn access(&mut self, base: Handle<Expression>, index: Index) -> Expression {
        match index {
            Index::Known(index) => Expression::AccessIndex { base, index },
            Index::Computed(index) => Expression::Access { base, index: self.at_run_time(index).handle },
        }
    }

    pub(super) fn pointer_to(&mut self, base: Handle<Expression>, index: Index) -> Handle<Expression> {
        let access = self.access(base, index);
        self.append(access)
    }

    /// A field, an element, a row or a component.
    pub(super) fn project(&mut self, place: Place, index: Index) -> Place {
        let whole = place.ty();
        let ty = self.program.types.part(whole, if let Index::Known(index) = index { index } else { 0 });
        let index = if self.is_own_part(whole) { Index::Known(0) } else { index };
        match (place, index) {
            (Place::Value(value), Index::Known(index)) => Place::Value(self.part(value, index)),
            (Place::Value(value), _) => {
                let access = self.access(value.handle, index);
                Place::Value(self.emit(access, ty))
            }
            (Place::Pointer(pointer, _), _) if self.is_own_part(whole) => Place::Pointer(pointer, ty),
            (Place::Pointer(pointer, _), _) => Place::Pointer(self.pointer_to(pointer, index), ty),
            (Place::Mirrored(pointer, mirror, _), _) if !mirror.is_leaf() => {
                self.project_mirrored(pointer, &mirror, index, ty)
            }
            (Place::Words(words), _) => Place::Words(self.project_words(words, index, ty)),
            (Place::Guarded { base, inside }, _) => {
                Place::Guarded { base: Box::new(self.project(*base, index)), inside }
            }
            (Place::Chosen { choice, options }, _) => {
                Place::Chosen { choice, options: options.into_iter().map(|it| self.project(it, index)).collect() }
            }
            (Place::Swizzle { base, components, .. }, Index::Known(index)) => {
                self.component_place(*base, components.as_slice()[index as usize])
            }
            (place, _) => Place::Part { base: Box::new(place), index, ty },
        }
    }

    /// Returns the place of one component. Those of a matrix are counted row by row.
    fn component_place(&mut self, place: Place, index: u8) -> Place {
        match place.ty().numeric() {
            Some(numeric) if numeric.is_matrix() => {
                let columns = numeric.extent().1;
                let row = self.project(place, Index::Known((index / columns).into()));
                self.project(row, Index::Known((index % columns).into()))
            }
            _ if self.program.types.part_count(place.ty()) == 0 => place,
            _ => self.project(place, Index::Known(index.into())),
        }
    }

    pub(super) fn swizzled(&mut self, base: Place, components: Components, ty: Type) -> Place {
        match components.as_slice() {
            &[only] => self.component_place(base, only),
            _ => Place::Swizzle { base: Box::new(base), components, ty },
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match *place {
            Place::Value(value) => value,
            Place::Pointer(pointer, ty) => self.read(pointer, ty),
            Place::Mirrored(pointer, ref mirror, ty) if mirror.is_leaf() => self.load_leaf(pointer, mirror, ty),
            Place::Words(words) if self.program.types.part_count(words.ty) == 0 => self.load_word(words),
            Place::Mirrored(_, _, ty @ Type::Array(_)) | Place::Words(WordPlace { ty: ty @ Type::Array(_), .. })
                if self.is_large(ty) =>
            {
                let copy = self.variable("copy", ty);
                self.copy(&Place::Pointer(copy, ty), place);
                self.read(copy, ty)
            }
            Place::Mirrored(_, _, ty) | Place::Words(WordPlace { ty, .. }) => {
                let count = self.program.types.part_count(ty);
                let part = |index| {
                    let part = self.project(place.clone(), Index::Known(index));
                    self.load(&part)
                };
                let parts: Vec<Value> = (0..count).map(part).collect();
                self.compose(ty, &parts)
            }
            Place::Texel { texture, position, level, ty } => self.load_texel(texture, position, level, ty),
            Place::Guarded { ref base, inside } => {
                let (value, zero) = (self.load(base), self.zero(base.ty()));
                self.either(inside, value, zero)
            }
            Place::Chosen { ref choice, ref options } => {
                self.dispatch(choice, place.ty(), &|this, index| this.load(&options[index]))
            }
            Place::Swizzle { ref base, components, .. } => {
                let whole = self.load(base);
                self.swizzle(whole, components.as_slice())
            }
            Place::Bits { ref word, bits } => {
                let word = self.load(word);
                self.extract_bits(word, bits)
            }
            Place::Part { ref base, index, .. } => {
                let whole = Place::Value(self.load(base));
                let part = self.project(whole, index);
                self.load(&part)
            }
        }
    }

    /// `select` for any type.
    fn either(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        if accept.ty.numeric().is_some_and(|numeric| !numeric.is_grid()) {
            return self.select(condition, accept, reject);
        }
        let chosen = self.variable("chosen", accept.ty);
        self.write(chosen, reject);
        self.when(condition, |this| this.write(chosen, accept));
        self.read(chosen, accept.ty)
    }

    /// The value has the place's type.
    pub(super) fn store(&mut self, place: &Place, value: Value) {
        match *place {
            Place::Value(_) => {}
            Place::Pointer(pointer, _) => self.write(pointer, value),
            Place::Mirrored(pointer, ref mirror, _) if mirror.is_leaf() => self.store_leaf(pointer, mirror, value),
            Place::Words(words) if self.program.types.part_count(words.ty) == 0 => self.store_word(words, value),
            Place::Texel { texture, position, .. } => self.store_texel(texture, position, value),
            Place::Guarded { ref base, inside } => self.when(inside, |this| this.store(base, value)),
            Place::Chosen { ref choice, ref options } => {
                self.dispatch(choice, Type::Void, &|this, index| {
                    this.store(&options[index], value);
                    value
                });
            }
            Place::Bits { ref word, bits } => {
                let old = self.load(word);
                let new = self.insert_bits(old, bits, value);
                self.store(word, new);
            }
            Place::Swizzle { ref base, components, .. } if self.is_own_vector(base) => {
                let old = self.load(base);
                let new = self.overwritten(old, components.as_slice(), value);
                self.store(base, new);
            }
            Place::Swizzle { ref base, components, ty } if !base.is_divisible() => {
                self.rewrite(base, value, &|this, copy| this.swizzled(copy, components, ty));
            }
            Place::Part { ref base, index, .. } => self.rewrite(base, value, &|this, copy| this.project(copy, index)),
            Place::Mirrored(..) | Place::Words(_) | Place::Swizzle { .. } => {
                for (index, part) in self.parts(value.retyped(place.ty())).into_iter().enumerate() {
                    let target = self.project(place.clone(), Index::Known(index as u32));
                    self.store(&target, part);
                }
            }
        }
    }

    /// Whether it is a vector that no other thread can be writing to.
    fn is_own_vector(&self, place: &Place) -> bool {
        let &Place::Pointer(pointer, Type::Numeric(numeric)) = place else { return false };
        let space = ir::space(&self.module, &self.current.function, pointer);
        !numeric.is_grid() && matches!(space, AddressSpace::Function | AddressSpace::Private)
    }

    /// `old`, with `new` in the components that are picked.
    fn overwritten(&mut self, old: Value, picked: &[u8], new: Value) -> Value {
        let source =
            |index: u8| picked.iter().position(|&it| it == index).map_or((false, index), |at| (true, at as u8));
        let sources: Vec<(bool, u8)> = (0..old.numeric().count()).map(source).collect();
        let run = |run: &[(bool, u8)]| {
            let indices: Vec<u8> = run.iter().map(|&(_, index)| index).collect();
            self.swizzle(if run[0].0 { new } else { old }, &indices)
        };
        let runs: Vec<Value> = sources.chunk_by(|a, b| a.0 == b.0).map(run).collect();
        self.compose(old.ty, &runs)
    }

    /// Stores to a part of `whole` by way of a copy.
    fn rewrite(&mut self, whole: &Place, value: Value, part: &dyn Fn(&mut Self, Place) -> Place) {
        let (copy, old) = (self.variable("whole", whole.ty()), self.load(whole));
        self.write(copy, old);
        let target = part(self, Place::Pointer(copy, old.ty));
        self.store(&target, value);
        let new = self.read(copy, old.ty);
        self.store(whole, new);
    }
}
