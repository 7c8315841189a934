//! Which resource each texture, sampler or buffer in the code stands for. That is settled at compile time.

use super::Lowerer;
use super::resources::ResourceId;
use crate::limits;
use crate::tree::{ExprId, ExprKind, Purity, Storage};
use crate::types::Type;

/// One for each object in a value, in the order of an initialiser list. It is absent until it is assigned.
pub type Objects = Vec<Option<ResourceId>>;

const STATIC_CHOICE: &str = "choose with `if`, and use a different one in each branch";

impl Lowerer<'_> {
    pub(super) fn object_count(&self, ty: Type) -> usize {
        self.program.types.census(ty).objects as usize
    }

    /// Returns the resources that an expression holds. It emits no code.
    pub(super) fn objects(&mut self, id: ExprId) -> Objects {
        let count = self.object_count(self.program.exprs[id].ty);
        if count == 0 || !self.descend(2) {
            return vec![None; count];
        }
        let mut objects = self.known_objects(id, count);
        self.depth -= 2;
        self.work += 1;
        objects.resize(count, None);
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
                    let objects: Option<Objects> = self.resources.of(global).map(|ids| ids.map(Some).collect());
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
            ExprKind::Part { .. } | ExprKind::Index { .. } => {
                let Some((base, index)) = self.known_part(id) else {
                    let message = "WebGPU needs a constant, or the counter of a `for` with constant bounds, \
                        to index an array of textures, samplers or buffers";
                    self.error(message, STATIC_CHOICE);
                    return Vec::new();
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
            ExprKind::Conditional { then, otherwise, .. } => {
                let (mut objects, others) = (self.objects(then), self.objects(otherwise));
                self.merge_objects(&mut objects, &others, true);
                objects
            }
            _ => Vec::new(),
        }
    }

    /// Overwrites `known` with `new`. If the assignment is conditional, the two must name the same resources.
    pub(super) fn merge_objects(
        &mut self,
        known: &mut [Option<ResourceId>],
        new: &[Option<ResourceId>],
        is_conditional: bool,
    ) {
        for (known, &new) in known.iter_mut().zip(new) {
            if is_conditional && known.zip(new).is_some_and(|(known, new)| known != new) {
                self.error("WebGPU cannot choose between textures, samplers or buffers while it runs", STATIC_CHOICE);
            }
            *known = new.or(*known);
        }
    }

    /// Notes that `target` now holds these objects.
    pub(super) fn assign_objects(&mut self, target: ExprId, objects: &[Option<ResourceId>]) {
        let program = self.program;
        let (mut root, mut start) = (target, 0);
        while let Some((base, index)) = self.known_part(root) {
            start += program.types.census_before(program.exprs[base].ty, index).objects as usize;
            root = base;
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

    /// Returns the resource that an expression of an object type refers to. If there is none, an error is reported.
    pub(super) fn resource(&mut self, id: ExprId) -> Option<ResourceId> {
        let reported = self.diagnostics.len();
        let resource = self.objects(id).first().copied().flatten();
        if self.program.exprs[id].purity == Purity::Acts {
            self.value(id);
        }
        if resource.is_none() && self.diagnostics.len() == reported {
            self.error(
                "this texture, sampler or buffer has not been given a value",
                "assign it one that is declared globally",
            );
        }
        resource
    }
}
