//! Writes a material's log: as markers, which the HLSL front end turns into tracepoints, or as the value of a watch.
//!
//! The nodes are computed in the order of the source, and outside every branch, as they are in the plain shader. Only
//! the markers depend on the conditions.

use passlab_hlsl::{Marker, TRACE_MARKER};
use passlab_model::source::Location;
use passlab_model::trace::{Event, Tracepoint};
use passlab_model::watch::{Turn, UNREACHED};

use super::expression::Body;
use crate::material::eval::{LogEntry, WatchLog};
use crate::material::fields::Field;
use crate::material::graph::{NodeId, Op, input};
use crate::material::nodes::float_type;
use crate::material::roots::in_pixel_stage;

impl Body<'_, '_> {
    /// If the material is instrumented, writes its log. `roots` are the values that this pixel shader is for.
    /// Returns the variable that a watch puts in place of the first output.
    pub fn instrument(&mut self, roots: &[NodeId]) -> Option<&'static str> {
        let material = self.module.material;
        let log = material.trace.as_ref()?;
        for (id, node) in material.nodes.iter().filter(|(_, node)| matches!(node.op, Op::Unset(_))) {
            self.operands.insert(id, format!("(({})0.0)", float_type(node.width)));
        }
        let available = self.available_nodes(roots);
        if let Some(watch) = &log.watch {
            return Some(self.watch(watch, &available));
        }
        for entry in &log.entries {
            if entry.values.iter().chain([&entry.condition]).all(|id| available[id.index()]) {
                self.log_entry(entry);
            }
        }
        // What follows is not the user's code.
        let ends = log.is_cut().then_some(Event::Cut).into_iter().chain([Event::Pause]);
        for event in ends {
            let marker = self.tracepoint(None, event, &[]);
            self.line(&marker);
        }
        None
    }

    fn watch(&mut self, WatchLog { choice, values, .. }: &WatchLog, available: &[bool]) -> &'static str {
        self.line(&format!("float4 PL_Watched = asfloat({}u); bool PL_IsFinal = false;", UNREACHED.to_bits()));
        for logged in values.iter().filter(|it| available[it.condition.index()] && available[it.value.index()]) {
            let is_final = match choice.turn {
                Turn::Nth(wanted) if logged.turn != Some(wanted) => continue,
                Turn::Nth(_) | Turn::Last => "false",
                Turn::First => "true",
                Turn::FirstNonFinite => "!all(isfinite(PL_Watched))",
            };
            let (condition, value) = (self.known_value(logged.condition), self.known_value(logged.value));
            let shown = match self.module.material.nodes[logged.value].width {
                1 => format!("(float3)({value}), 1.0"),
                2 => format!("{value}, 0.0, 1.0"),
                3 => format!("{value}, 1.0"),
                _ => value,
            };
            self.line(&format!(
                "if ({condition} != 0.0 && !PL_IsFinal) {{ PL_Watched = float4({shown}); PL_IsFinal = {is_final}; }}"
            ));
        }
        "PL_Watched"
    }

    /// Says for each node whether the shader can compute it. That takes in code that no root depends on, unless it
    /// would need a uniform, a texture, a function or a varying that the draw does not have.
    fn available_nodes(&self, roots: &[NodeId]) -> Vec<bool> {
        let material = self.module.material;
        let nodes = &material.nodes;
        let is_normal = |id: &NodeId| nodes[*id].op == Op::Input(&input::PIXEL_NORMAL);
        let mut needed = nodes.reached(roots.iter().copied(), in_pixel_stage);
        if needed.iter().any(is_normal) {
            needed = nodes.reached(roots.iter().copied().chain([material.roots[Field::Normal]]), in_pixel_stage);
        }
        let in_offset = nodes.reached(material.roots.offset, |_| true);
        let mut available: Vec<bool> = Vec::with_capacity(nodes.len());
        for (id, node) in nodes.iter() {
            let is_free = match node.op {
                Op::Constant(_) | Op::Unset(_) | Op::Swizzle(_) | Op::Join | Op::Output(_) => true,
                Op::Input(_) => !is_normal(&id),
                // The vertices compute the offset, and a pixel would get other values.
                Op::Math(_) => in_offset.binary_search(&id).is_err(),
                Op::Parameter(global) => material.block.iter().any(|index| material.uniforms[*index].global == global),
                Op::Opaque | Op::Sample { .. } | Op::Size(_) | Op::Interpolate | Op::Call { .. } => false,
            };
            let has_arguments = node.arguments.iter().all(|argument| available[argument.index()]);
            available.push(needed.binary_search(&id).is_ok() || (is_free && has_arguments));
        }
        available
    }

    fn log_entry(&mut self, LogEntry { location, condition, values, event }: &LogEntry) {
        let nodes = &self.module.material.nodes;
        let (condition, start) = (self.known_value(*condition), self.text.len());
        let values: Vec<(String, usize)> = values.iter().map(|&id| (self.known_value(id), nodes[id].width)).collect();
        if self.text.len() > start {
            let source = self.marker(Marker::Source(location.clone()), &[]);
            let (pause, resume) = (self.tracepoint(None, Event::Pause, &[]), self.tracepoint(None, Event::Resume, &[]));
            self.text.insert_str(start, &format!("    {source}\n    if ({condition} == 0.0) {{ {pause} }}\n"));
            self.line(&format!("if ({condition} == 0.0) {{ {resume} }}"));
        }
        if let Some(event) = event {
            let marker = self.tracepoint(Some(location.clone()), event.clone(), &values);
            self.line(&format!("if ({condition} != 0.0) {{ {marker} }}"));
        }
    }

    /// As [`Self::value`], which walks the whole graph even for a node that has been written.
    fn known_value(&mut self, id: NodeId) -> String {
        self.operands.get(&id).cloned().unwrap_or_else(|| self.value(id))
    }

    fn tracepoint(&mut self, location: Option<Location>, event: Event, values: &[(String, usize)]) -> String {
        self.marker(Marker::Tracepoint(Tracepoint { location, event }), values)
    }

    /// Returns the declaration that places the marker. Each value comes with its width.
    fn marker(&mut self, marker: Marker, values: &[(String, usize)]) -> String {
        let name = format!("{TRACE_MARKER}{}", self.module.markers.len());
        self.module.markers.push(marker);
        let (texts, widths): (Vec<&str>, Vec<usize>) = values.iter().map(|(text, width)| (&**text, *width)).unzip();
        match widths.iter().sum::<usize>() {
            0 => format!("float {name};"),
            length => format!("float {name}[{length}] = {{ {} }};", texts.join(", ")),
        }
    }
}
