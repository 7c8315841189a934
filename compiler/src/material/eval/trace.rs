//! Logs what graph code does, for a trace. Evaluation leaves no variables, calls or loops in the graph, so the log keeps
//! each with the nodes that it stands for, and with the condition under which the source would reach it.

use std::sync::Arc;

use passlab_model::source::{Location, Span};
use passlab_model::trace::{DataType, Event, Role, Scalar, Scope, Shape, WHOLE_VARIABLE_COMPONENTS};
use passlab_model::watch::WatchChoice;

use super::place::{Place, Projection};
use super::{Evaluator, Mode, Type, Value, WatchLog};
use crate::material::fields::FIELDS;
use crate::material::graph::{NodeId, Term, math};
use crate::material::limits;

pub(crate) enum Instrumentation {
    Trace,
    Watch(Location, WatchChoice),
}

#[derive(Default)]
pub(crate) struct TraceLog {
    /// With one, there are no other entries.
    pub watch: Option<WatchLog>,
    pub entries: Vec<LogEntry>,
    /// The entries and their values, counted together.
    size: usize,
}

pub(crate) struct LogEntry {
    pub location: Location,
    pub condition: NodeId,
    pub values: Vec<NodeId>,
    /// Without one, the values are only computed here, so that their reads and calls appear in order.
    pub event: Option<Event>,
}

impl TraceLog {
    pub fn is_cut(&self) -> bool {
        self.size > limits::TRACED_VALUES
    }
}

impl<'a> Evaluator<'a> {
    pub fn start_log(&mut self, instrumentation: Instrumentation) {
        let watch = match instrumentation {
            Instrumentation::Trace => None,
            Instrumentation::Watch(target, choice) => Some(WatchLog::new(target, choice)),
        };
        self.trace = Some(TraceLog { watch, ..TraceLog::default() });
        self.frame.called_if = Some(self.graph.scalar(1.0));
    }

    /// A shader leaves out the entries of uniforms that it does not have, so they do not count toward the limit.
    pub fn log_uniform(&mut self, index: usize) {
        let (value, mut values) = (self.global(index), Vec::new());
        let Some(ty) = self.flatten(&value, &mut values) else { return };
        let (global, condition) = (&self.scope.globals[index], self.graph.scalar(1.0).id);
        let name = global.declarator.name.text.to_string();
        let event = Some(Event::Variable { role: Role::Input, scope: Scope::Global, name, ty });
        if let Some(log) = self.trace.as_mut().filter(|log| log.watch.is_none()) {
            log.entries.push(LogEntry { location: global.location(), condition, values, event });
        }
    }

    /// The condition under which control is here. `None` if this code is not being logged.
    pub(super) fn reached_if(&self) -> Option<Term<'a>> {
        let called_if = self.frame.called_if?;
        if self.mode != Mode::Run || self.trace.as_ref()?.is_cut() {
            return None;
        }
        let not_returned = self.frame.exits.iter().map(|exit| exit.condition.map(&math::NOT));
        let conditions = self.frame.conditions.iter().copied().chain(not_returned);
        Some(conditions.fold(called_if, |all, next| all.zip(&math::AND, next)))
    }

    pub(super) fn log_if(&mut self, condition: Option<Term>, span: Span, event: Option<Event>, values: Vec<NodeId>) {
        let Some(condition) = condition else { return };
        let location = self.at(span);
        let Some(log) = self.trace.as_mut().filter(|log| !log.is_cut()) else { return };
        if let Some(watch) = &mut log.watch {
            event.iter().for_each(|event| watch.follow_loops(event));
        } else {
            log.size += 1 + values.len();
            log.entries.push(LogEntry { location, condition: condition.id, values, event });
        }
    }

    pub(super) fn log(&mut self, span: Span, event: impl FnOnce() -> Event) {
        let condition = self.reached_if();
        self.log_if(condition, span, condition.map(|_| event()), Vec::new());
    }

    /// Notes that the source computes these values here.
    pub(super) fn log_computed(&mut self, span: Span, values: &[Value<'a>]) {
        let Some(condition) = self.reached_if() else { return };
        for value in values {
            let mut nodes = Vec::new();
            self.flatten(value, &mut nodes);
            self.log_if(Some(condition), span, None, nodes);
        }
    }

    pub(super) fn log_value(&mut self, span: Span, value: &Value<'a>, event: impl FnOnce(Arc<DataType>) -> Event) {
        let Some(condition) = self.reached_if() else { return };
        let mut nodes = Vec::new();
        if let Some(ty) = self.flatten(value, &mut nodes) {
            self.log_if(Some(condition), span, Some(event(ty)), nodes);
        }
    }

    pub(super) fn log_variable(&mut self, span: Span, role: Role, name: &str, value: &Value<'a>) {
        if matches!(role, Role::Declaration | Role::Parameter) {
            self.log_watched(span, value);
        }
        let scope = self.frame.block_end.filter(|_| role != Role::Assignment).map_or(Scope::Function, Scope::Block);
        self.log_value(span, value, |ty| Event::Variable { role, scope, name: name.to_owned(), ty });
    }

    /// Logs the whole variable, but only the field of a material or the element of a large array.
    pub(super) fn log_assignment(&mut self, place: &Place) {
        if self.reached_if().is_none() {
            return;
        }
        let (name, whole) = (self.frame.locals[place.local].name, self.frame.values[place.local].clone());
        self.log_watched(self.frame.locals[place.local].span, &whole);
        let (name, value) = match (&whole, place.steps.first()) {
            (Value::Compound(Type::Material, fields), Some(&Projection::Part(index))) => {
                (format!("{name}.{}", FIELDS[index].names[0]), &fields[index])
            }
            (Value::Compound(Type::Array(..), elements), Some(&Projection::Part(index))) if self.is_large(&whole) => {
                (format!("{name}[{index}]"), &elements[index])
            }
            _ => (name.to_owned(), &whole),
        };
        self.log_watched(place.span, value);
        self.log_variable(place.span, Role::Assignment, &name, value);
    }

    fn is_large(&mut self, value: &Value<'a>) -> bool {
        self.flatten(value, &mut Vec::new()).is_some_and(|ty| ty.components() > WHOLE_VARIABLE_COMPONENTS as usize)
    }

    /// Lists the nodes of a value's numbers, and returns their type. A material is too large to show whole.
    fn flatten(&mut self, value: &Value<'a>, nodes: &mut Vec<NodeId>) -> Option<Arc<DataType>> {
        let shape = match value {
            Value::Number(number) => {
                nodes.push(number.term.id);
                Shape::Numeric { scalar: Scalar::Float, rows: 1, columns: number.term.width as u8 }
            }
            Value::Compound(Type::Array(..), elements) => {
                let mut types: Vec<_> = elements.iter().filter_map(|element| self.flatten(element, nodes)).collect();
                Shape::Array { length: types.len() as u32, element: types.pop()? }
            }
            Value::Compound(Type::Struct(index), parts) => {
                let names = self.fields(*index);
                let fields = names.iter().zip(parts.iter());
                let fields: Vec<_> = fields
                    .filter_map(|((name, _), part)| Some((name.to_string(), self.flatten(part, nodes)?)))
                    .collect();
                (!fields.is_empty()).then_some(Shape::Struct(fields))?
            }
            _ => return None,
        };
        Some(Arc::new(DataType { name: self.spell(&value.ty()), shape }))
    }
}
