//! Which resource each texture, sampler or buffer in the code stands for. That is settled at compile time, but
//! for an index that is known only at run time, which leaves a few candidates.

use passlab_model::order::Order;

use super::Lowerer;
use super::resources::ResourceId;
use crate::limits;
use crate::tree::{ExprId, ExprKind, Storage};
use crate::types::Type;

/// The resources that an object may stand for, in order. There are none until it is assigned.
pub type Candidates = Vec<ResourceId>;

/// One for each object in a value, in the order of an initialiser list.
pub type Objects = Vec<Candidates>;

const RUN_TIME_CHOICE: &str = "WebGPU cannot choose between textures, samplers or buffers while it runs";
const STATIC_CHOICE: &str =
    "index one global array, loop with constant bounds, or use a different one in each branch of an `if`";

impl Lowerer<'_> {
    pub(super) fn object_count(&self, ty: Type) -> usize {
        self.program.types.census(ty).objects as usize
    }

    /// Returns the resources that an expression holds. It emits no code.
    pub(super) fn objects(&mut self, id: ExprId) -> Objects {
        let count = self.object_count(self.program.exprs[id].ty);
        if count == 0 || !self.descend(2) {
            return vec![Vec::new(); count];
        }
        if let Some(&chosen) = self.current.chosen.get(&id) {
            return vec![vec![chosen]];
        }
        let mut objects = self.known_objects(id, count);
        self.depth -= 2;
        self.work += 1;
        objects.resize(count, Vec::new());
        objects
    }

    fn known_objects(&mut self, id: ExprId, count: usize) -> Objects {
        let program = self.program;
        match program.exprs[id].kind {
            ExprKind::Local(local) => self.current.objects.get(&local).cloned().unwrap_or_default(),
            ExprKind::Global(global) => match (self.globals.objects.get(&global), &program.globals[global].storage) {
                (Some(assigned), _) => assigned.clone(),
                (None, &Storage::Static(Some(initializer))) => self.objects(initializer),
                (None, Storage::Resource) => {
                    let objects: Option<Objects> =
                        self.resources.of(global).map(|ids| ids.map(|id| vec![id]).collect());
                    objects.unwrap_or_else(|| {
                        self.limit(format!(
                            "the shader declares more than the limit of {} resources",
                            limits::RESOURCES
                        ));
                        Vec::new()
                    })
                }
                _ => Vec::new(),
            },
            ExprKind::Part { base, .. } | ExprKind::Index { base, .. } => {
                let Some((_, index)) = self.known_part(id) else {
                    let mut any = vec![Vec::new(); count];
                    self.objects(base).chunks(count).for_each(|element| self.join_objects(&mut any, element));
                    return any;
                };
                let start = program.types.census_before(program.exprs[base].ty, index).objects as usize;
                self.objects(base).into_iter().skip(start).take(count).collect()
            }
            ExprKind::Convert(inner) | ExprKind::Comma { right: inner, .. } | ExprKind::Assign { value: inner, .. } => {
                self.objects(inner)
            }
            ExprKind::Construct(ref operands) => operands.iter().flat_map(|&operand| self.objects(operand)).collect(),
            ExprKind::Call { function, ref arguments } => self
                .specialization(function, arguments)
                .map(|callee| callee.returned_objects.clone())
                .unwrap_or_default(),
            ExprKind::Conditional { condition, then, otherwise } => {
                if let Some(known) = self.decided(condition) {
                    return self.objects(if known.is_true() { then } else { otherwise });
                }
                let (mut objects, others) = (self.objects(then), self.objects(otherwise));
                self.join_objects(&mut objects, &others);
                objects
            }
            _ => Vec::new(),
        }
    }

    /// Adds the candidates of `other`. As in DXC, those of one object must all be in one global.
    pub(super) fn join_objects(&mut self, known: &mut [Candidates], other: &[Candidates]) {
        for (known, other) in known.iter_mut().zip(other) {
            known.extend(other);
            known.order();
            known.dedup();
            if known.iter().any(|&id| self.resources[id].span != self.resources[known[0]].span) {
                self.choice_of_separate_resources();
                known.truncate(1);
            }
            self.must_retry |= known.len() > 1 && !std::mem::replace(&mut self.requirements.numbers_objects, true);
        }
    }

    /// The conditions may be known at each call, or in each turn of a loop, so that is tried first.
    fn choice_of_separate_resources(&mut self) {
        self.must_retry |= self.requirements.decided.insert(self.current.source);
        self.error(RUN_TIME_CHOICE, STATIC_CHOICE);
    }

    /// Overwrites `known` with `new`. If the assignment is conditional, the two must name the same resources.
    fn merge_objects(&mut self, known: &mut [Candidates], new: &[Candidates], is_conditional: bool) {
        for (known, new) in known.iter_mut().zip(new).filter(|(_, new)| !new.is_empty()) {
            if is_conditional && !known.is_empty() && known != new {
                self.choice_of_separate_resources();
            }
            known.clone_from(new);
        }
    }

    /// Notes that `target` now holds these objects.
    pub(super) fn assign_objects(&mut self, target: ExprId, objects: &[Candidates]) {
        let program = self.program;
        let (mut root, mut start) = (target, 0);
        while let Some((base, index)) = self.known_part(root) {
            start += program.types.census_before(program.exprs[base].ty, index).objects as usize;
            root = base;
        }
        if matches!(program.exprs[root].kind, ExprKind::Index { .. }) {
            return self.error(
                "a texture, sampler or buffer cannot be stored at an index that is known only at run time",
                STATIC_CHOICE,
            );
        }
        let mut all = self.objects(root);
        let is_conditional = self.current.nesting > 0 || matches!(program.exprs[root].kind, ExprKind::Global(_));
        self.merge_objects(&mut all[start..], objects, is_conditional);
        match program.exprs[root].kind {
            ExprKind::Local(local) => drop(self.current.objects.insert(local, all)),
            ExprKind::Global(global) => drop(self.globals.objects.insert(global, all)),
            _ => {}
        }
    }

    /// Returns the resources that an expression of an object type may stand for. It emits no code.
    pub(super) fn candidates(&mut self, id: ExprId) -> Candidates {
        self.objects(id).pop().unwrap_or_default()
    }
}
