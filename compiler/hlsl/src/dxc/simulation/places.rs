//! Reads and writes variables and their parts.

use std::rc::Rc;

use super::Simulation;
use super::faults::Problem;
use super::lanes::{FaultSet, Knowledge, Lane, Value, faults_of};
use crate::syntax::TokenSpan;
use crate::tree::{ExprId, ExprKind, Gives, GlobalId, Storage};
use crate::types::Type;

pub struct Place {
    root: Root,
    /// The root's lanes that it holds, or `None` for all. After an index that only the run decides, the lanes of every
    /// candidate follow each other.
    picked: Option<Vec<usize>>,
    width: usize,
    /// The faults of its indices.
    faults: FaultSet,
    is_bit_field: bool,
    span: TokenSpan,
}

enum Root {
    Variable(usize),
    GroupShared,
    /// A value that is no variable, or an element of a texture or a buffer. A store to that is a result.
    Value(Value),
}

impl Place {
    /// Picks these lanes of each candidate.
    fn narrow(mut self, lanes: impl ExactSizeIterator<Item = usize> + Clone) -> Self {
        self.picked = Some(match &self.picked {
            Some(all) => all.chunks(self.width.max(1)).flat_map(|one| lanes.clone().map(|at| one[at])).collect(),
            None => lanes.clone().collect(),
        });
        Self { width: lanes.len(), ..self }
    }

    fn is_exact(&self) -> bool {
        !self.is_bit_field && self.picked.as_ref().is_none_or(|picked| picked.len() == self.width)
    }
}

impl Simulation<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.program.exprs[id];
        self.work += 1;
        let root = match expr.kind {
            ExprKind::Part { base, index } => return self.part(base, index, expr.ty),
            ExprKind::Index { base, index } => return self.element(base, index, expr.ty),
            ExprKind::Swizzle { base, components } => {
                return self.place(base).narrow(components.as_slice().iter().map(|&at| at.into()));
            }
            ExprKind::Bits { base, .. } => return Place { is_bit_field: true, ..self.place(base) },
            ExprKind::Update { gives: Gives::Target, .. } => return self.update(id).0,
            ExprKind::Local(local) => {
                let at = self.frame + self.places[local.index()];
                // A `case` can jump past a declaration.
                if self.state[at].len() != self.width(expr.ty) {
                    self.state[at] = self.filled(expr.ty, Knowledge::Unknown.into());
                }
                Root::Variable(at)
            }
            ExprKind::Global(global) => self.global(global),
            _ => Root::Value(self.value(id)),
        };
        let width = self.width(expr.ty);
        Place { root, picked: None, width, faults: FaultSet::default(), is_bit_field: false, span: expr.span }
    }

    fn global(&mut self, id: GlobalId) -> Root {
        let global = &self.program.globals[id];
        let value = match (&self.globals[id.index()], &global.storage) {
            ((Some(at), _), _) => return Root::Variable(*at),
            ((_, Some(value)), _) => return Root::Value(value.clone()),
            (_, Storage::GroupShared) => return Root::GroupShared,
            (_, Storage::Constant(constant)) => constant.iter().map(|&it| Knowledge::Constant(it).into()).collect(),
            _ => self.filled(global.ty, Knowledge::Unknown.into()),
        };
        self.globals[id.index()].1 = Some(value.clone());
        Root::Value(value)
    }

    /// What a constant buffer holds, which is the same at each read.
    pub(super) fn contents(&mut self, buffer: ExprId, ty: Type) -> Value {
        let ExprKind::Global(id) = self.program.exprs[buffer].kind else { return self.opaque(ty, FaultSet::default()) };
        let known = self.globals[id.index()].1.clone().filter(|value| value.len() == self.width(ty));
        let value = known.unwrap_or_else(|| self.opaque(ty, FaultSet::default()));
        self.globals[id.index()].1 = Some(value.clone());
        value
    }

    fn part(&mut self, base: ExprId, index: u32, ty: Type) -> Place {
        let start = self.program.types.census_before(self.program.exprs[base].ty, index).numbers as usize;
        self.place(base).narrow(start..start + self.width(ty))
    }

    fn element(&mut self, base: ExprId, index: ExprId, ty: Type) -> Place {
        let (mut place, width) = (self.place(base), self.width(ty));
        let at = self.scalar(index);
        place.faults = place.faults.union(at.faults);
        let count = self.program.types.part_count(self.program.exprs[base].ty);
        match at.constant().map(|at| at.integer()) {
            Some(at) if (0..count.into()).contains(&at) => {
                return place.narrow(at as usize * width..(at as usize + 1) * width);
            }
            Some(_) => {
                let fault = self.fault(Problem::IndexOutOfRange, self.program.exprs[index].span, false);
                place.faults = place.faults.union(fault);
            }
            None => {}
        }
        let picked = place.picked.take().unwrap_or_else(|| (0..place.width).collect());
        self.work += picked.len() / 8;
        Place { picked: Some(picked), width, ..place }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        let whole = match &place.root {
            Root::Variable(at) => &self.state[*at],
            Root::Value(value) => value,
            Root::GroupShared => {
                let lane = Lane { knowledge: Knowledge::Bounded, faults: self.shared_faults.union(place.faults) };
                return vec![lane; place.width].into();
            }
        };
        let is_exact = place.is_exact();
        let lane = |at: usize| whole.get(at).copied().unwrap_or(Knowledge::Unknown.into());
        match &place.picked {
            _ if place.is_bit_field => Rc::new([Knowledge::Unknown.into()]),
            None => whole.clone(),
            Some(picked) if is_exact => picked.iter().map(|&at| lane(at).with_faults(place.faults)).collect(),
            Some(picked) => {
                self.work += picked.len() / 4;
                let any = |first: usize| {
                    let candidates = picked[first..].iter().step_by(place.width).map(|&at| lane(at));
                    let one = candidates.reduce(|a, b| a.merged(b, false)).unwrap_or(Knowledge::Unknown.into());
                    Lane { faults: one.faults.doubted().union(place.faults), ..one }
                };
                (0..place.width).map(any).collect()
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: &[Lane]) {
        self.work += place.picked.as_ref().map_or(place.width, Vec::len) / 4;
        let at = match place.root {
            Root::Variable(at) => at,
            Root::GroupShared => {
                self.shared_faults = self.shared_faults.union(self.in_context(faults_of(value).union(place.faults)));
                return;
            }
            Root::Value(ref element) => {
                let stored: Vec<Lane> = value.iter().map(|&lane| self.used(lane, place.span, true)).collect();
                return self.reach_result(faults_of(&stored).union(faults_of(element)).union(place.faults));
            }
        };
        let mut whole = std::mem::take(&mut self.state[at]);
        if Rc::get_mut(&mut whole).is_none() {
            self.work += whole.len() / 8;
        }
        let (lanes, is_exact) = (Rc::make_mut(&mut whole), place.is_exact());
        for position in 0..place.picked.as_ref().map_or(place.width, Vec::len) {
            let target = place.picked.as_ref().map_or(position, |picked| picked[position]);
            let (Some(old), Some(&new)) = (lanes.get_mut(target), value.get(position % place.width)) else { continue };
            let new = Lane { faults: self.in_context(new.faults.union(place.faults)), ..new };
            *old = match is_exact {
                true => new,
                false if place.is_bit_field => Knowledge::Unknown.into(),
                false => old.merged(Lane { faults: new.faults.doubted(), ..new }, false),
            };
        }
        self.state[at] = whole;
    }
}
