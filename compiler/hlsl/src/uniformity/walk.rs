//! Building a function's graph from its statements.

use naga::{AddressSpace, Binding, Block, BuiltIn, Expression, Function, Handle, Module, SampleLevel, Span, Statement};

use passlab_model::order::Order;

use super::graph::{Dependencies, Graph, Label, Node};
use super::{Divergence, Source};
use crate::ir::{self, Exits};

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Barriers,
    /// Only loops count here: Direct3D takes derivatives under a branch as well as it can.
    Derivatives,
}

/// The barrier or derivative that requires a node to be uniform, and the branch that leads to it.
#[derive(Clone, Copy)]
struct Requirement {
    required_by: Span,
    branch: Option<Span>,
}

/// What a function requires of its callers, and what its results depend on.
#[derive(Default)]
pub struct Summary {
    /// Present if the function must be called in uniform control flow.
    of_call: Option<Requirement>,
    of_arguments: Vec<(usize, Requirement)>,
    result: Dependencies,
    /// What the target of each pointer argument depends on after the call.
    pointees: Vec<(usize, Dependencies)>,
}

/// The node of each argument's pointee, and then of each local variable.
type Variables = Vec<Node>;

struct Walk<'a> {
    module: &'a Module,
    function: &'a Function,
    summaries: &'a [Summary],
    goal: Goal,
    graph: Graph,
    uniform: Node,
    values: Vec<Node>,
    variables: Variables,
    control: Node,
    /// Control flow at the top of the innermost loop.
    loop_head: Option<Node>,
    /// The variables, merged over every `break` so far of the innermost loop or `switch`. The next two fields hold the
    /// same for `continue` and `return`.
    at_break: Option<Variables>,
    at_continue: Option<Variables>,
    at_return: Option<Variables>,
    result: Node,
    requirements: Vec<(Node, Requirement)>,
    /// A derivative outside any loop, which matters if the caller has one.
    derivative: Option<Requirement>,
}

pub fn summarize(
    module: &Module,
    function: &Function,
    summaries: &[Summary],
    goal: Goal,
    found: &mut Vec<Divergence>,
) -> Summary {
    let mut walk = Walk::new(module, function, summaries, goal);
    if walk.block(&function.body).ends {
        walk.at_return = walk.merged(walk.at_return.clone());
    }
    let Walk { graph, requirements, derivative, at_return, result, .. } = walk;
    let mut summary = Summary {
        of_call: derivative,
        result: graph.dependencies(result, &mut graph.unvisited()),
        ..Summary::default()
    };
    let mut visited = graph.unvisited();
    for (node, requirement) in requirements {
        let dependencies = graph.dependencies(node, &mut visited);
        let requirement = Requirement { branch: requirement.branch.or(dependencies.branch), ..requirement };
        if dependencies.start {
            summary.of_call.get_or_insert(Requirement { branch: None, ..requirement });
        }
        summary.of_arguments.extend(dependencies.arguments.iter().map(|&index| (index, requirement)));
        if !dependencies.sources.is_empty() {
            found.push(Divergence {
                barrier: requirement.required_by,
                branch: requirement.branch,
                sources: dependencies.sources,
            });
        }
    }
    let pointers = function.arguments.iter().enumerate().filter(|(_, argument)| ir::is_pointer(module, argument));
    for ((index, _), variables) in pointers.zip(std::iter::repeat(&at_return)) {
        summary
            .pointees
            .extend(variables.as_ref().map(|it| (index, graph.dependencies(it[index], &mut graph.unvisited()))));
    }
    summary
}

impl<'a> Walk<'a> {
    fn new(module: &'a Module, function: &'a Function, summaries: &'a [Summary], goal: Goal) -> Self {
        let mut graph = Graph::default();
        let [uniform, control, result] =
            [Label::None, Label::Start, Label::None].map(|label| graph.add(label, Vec::new()));
        let label = |(index, argument): (usize, &naga::FunctionArgument)| match argument.binding {
            None => Label::Argument(index),
            Some(Binding::BuiltIn(BuiltIn::WorkGroupId)) => Label::None,
            Some(_) => Label::Source(Source { span: Span::UNDEFINED, global: None }),
        };
        let mut variables: Variables =
            function.arguments.iter().enumerate().map(|it| graph.add(label(it), Vec::new())).collect();
        let value = |(_, expression): (_, &Expression)| match *expression {
            Expression::FunctionArgument(index) if !ir::is_pointer(module, &function.arguments[index as usize]) => {
                variables[index as usize]
            }
            _ => uniform,
        };
        let values = function.expressions.iter().map(value).collect();
        variables.resize(variables.len() + function.local_variables.len(), uniform);
        Self {
            module,
            function,
            summaries,
            goal,
            graph,
            uniform,
            values,
            variables,
            control,
            loop_head: None,
            at_break: None,
            at_continue: None,
            at_return: None,
            result,
            requirements: Vec::new(),
            derivative: None,
        }
    }

    /// Merges the current variables with `other`, for a point that both paths reach.
    fn merged(&mut self, other: Option<Variables>) -> Option<Variables> {
        let mut merged = other.unwrap_or_else(|| self.variables.clone());
        merged.iter_mut().zip(&self.variables).for_each(|(node, &own)| *node = self.graph.join(*node, own));
        Some(merged)
    }

    fn variable(&self, pointer: Handle<Expression>) -> Option<usize> {
        match *ir::root(self.function, pointer) {
            Expression::FunctionArgument(index) => Some(index as usize),
            Expression::LocalVariable(local) => Some(self.function.arguments.len() + local.index()),
            _ => None,
        }
    }

    fn source(&mut self, span: Span, global: Option<Handle<naga::GlobalVariable>>, edges: Vec<Node>) -> Node {
        self.graph.add(Label::Source(Source { span, global }), edges)
    }

    fn require_uniform_control(&mut self, requirement: Requirement) {
        match (self.goal, self.loop_head) {
            (Goal::Barriers, _) => self.requirements.push((self.control, requirement)),
            (Goal::Derivatives, Some(loop_head)) => self.requirements.push((loop_head, requirement)),
            (Goal::Derivatives, None) => self.derivative = self.derivative.or(Some(requirement)),
        }
    }

    fn expression(&mut self, handle: Handle<Expression>) -> Node {
        let (expression, span) = (&self.function.expressions[handle], self.function.expressions.get_span(handle));
        let mut edges = Vec::new();
        ir::operands(expression, &mut |operand| {
            edges.extend(Some(self.values[operand.index()]).filter(|it| *it != self.uniform))
        });
        match *expression {
            Expression::Load { pointer } | Expression::ImageLoad { image: pointer, .. } => {
                match *ir::root(self.function, pointer) {
                    Expression::GlobalVariable(global) if self.may_differ(global) => {
                        return self.source(span, Some(global), edges);
                    }
                    _ => edges.extend(self.variable(pointer).map(|variable| self.variables[variable])),
                }
            }
            Expression::Derivative { .. }
            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => {
                self.require_uniform_control(Requirement { required_by: span, branch: None });
                return self.source(span, None, edges);
            }
            _ => {}
        }
        match edges[..] {
            [] => self.uniform,
            [only] => only,
            _ => self.graph.add(Label::None, edges),
        }
    }

    fn may_differ(&self, global: Handle<naga::GlobalVariable>) -> bool {
        let variable = &self.module.global_variables[global];
        match (variable.space, &self.module.types[variable.ty].inner) {
            (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { access, .. }, .. }) => {
                access.contains(naga::StorageAccess::STORE)
            }
            (AddressSpace::Handle, _) => false,
            // The loop guard cuts every pixel's loop short alike, if at all.
            (AddressSpace::Private, _) if self.goal == Goal::Derivatives => false,
            (space, _) => !ir::is_read_only(space),
        }
    }

    fn block(&mut self, block: &Block) -> Exits {
        block.span_iter().fold(Exits::END, |so_far, (statement, &span)| so_far.then(|| self.statement(statement, span)))
    }

    fn statement(&mut self, statement: &Statement, span: Span) -> Exits {
        match *statement {
            Statement::Emit(ref range) => {
                range.clone().for_each(|handle| self.values[handle.index()] = self.expression(handle))
            }
            Statement::If { condition, ref accept, ref reject } => {
                return self.branches(condition, &[accept, reject], false, span);
            }
            Statement::Switch { selector, ref cases } => {
                let bodies: Vec<&Block> =
                    cases.iter().filter(|case| !case.fall_through).map(|case| &case.body).collect();
                return self.branches(selector, &bodies, true, span);
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.loop_statement(body, continuing, break_if);
            }
            Statement::Break | Statement::Continue | Statement::Return { .. } => return self.jump(statement),
            Statement::Store { pointer, value } => self.store(pointer, self.values[value.index()]),
            Statement::Call { function, ref arguments, result } => {
                self.call(&self.summaries[function.index()], arguments, result)
            }
            Statement::Atomic { result: Some(result), .. } => {
                self.values[result.index()] = self.source(span, None, Vec::new())
            }
            Statement::ControlBarrier(_) => {
                self.require_uniform_control(Requirement { required_by: span, branch: None })
            }
            Statement::WorkGroupUniformLoad { pointer, .. } => {
                self.require_uniform_control(Requirement { required_by: span, branch: None });
                self.requirements.push((self.values[pointer.index()], Requirement { required_by: span, branch: None }));
            }
            _ => {}
        }
        Exits::END
    }

    fn jump(&mut self, statement: &Statement) -> Exits {
        let none = Exits::default();
        match *statement {
            Statement::Break => {
                let earlier = self.at_break.take();
                self.at_break = self.merged(earlier);
                Exits { breaks: true, ..none }
            }
            Statement::Return { value } => {
                let returned = value.map_or(self.uniform, |value| self.values[value.index()]);
                [returned, self.control].into_iter().for_each(|node| self.graph.link(self.result, node));
                let earlier = self.at_return.take();
                self.at_return = self.merged(earlier);
                Exits { returns: true, ..none }
            }
            _ => {
                let earlier = self.at_continue.take();
                self.at_continue = self.merged(earlier);
                Exits { continues: true, ..none }
            }
        }
    }

    fn store(&mut self, pointer: Handle<Expression>, value: Node) {
        let Some(variable) = self.variable(pointer) else { return };
        let mut edges = vec![value, self.control];
        if matches!(self.function.expressions[pointer], Expression::Access { .. } | Expression::AccessIndex { .. }) {
            edges.extend([self.variables[variable], self.values[pointer.index()]]);
        }
        self.variables[variable] = self.graph.add(Label::None, edges);
    }

    fn call(&mut self, summary: &Summary, arguments: &[Handle<Expression>], result: Option<Handle<Expression>>) {
        let is_pointee = |index: usize| summary.pointees.iter().any(|&(pointer, _)| pointer == index);
        let node = |(index, &argument): (usize, &Handle<Expression>)| match self.variable(argument) {
            Some(variable) if is_pointee(index) => self.variables[variable],
            _ => self.values[argument.index()],
        };
        let nodes: Vec<Node> = arguments.iter().enumerate().map(node).collect();
        summary.of_call.into_iter().for_each(|requirement| self.require_uniform_control(requirement));
        self.requirements.extend(summary.of_arguments.iter().map(|&(index, requirement)| (nodes[index], requirement)));
        if let Some(result) = result {
            self.values[result.index()] = self.dependent_node(&summary.result, &nodes);
        }
        for (index, dependencies) in &summary.pointees {
            let after = self.dependent_node(dependencies, &nodes);
            self.store(arguments[*index], after);
        }
    }

    /// A node for what a callee computes from its arguments.
    fn dependent_node(&mut self, dependencies: &Dependencies, arguments: &[Node]) -> Node {
        let mut edges: Vec<Node> = dependencies.arguments.iter().map(|&index| arguments[index]).collect();
        edges.extend(
            dependencies
                .sources
                .iter()
                .take(crate::limits::DIAGNOSTICS)
                .map(|it| self.source(it.span, it.global, Vec::new())),
        );
        self.graph.add(Label::None, edges)
    }

    /// Control flow under a condition.
    fn under(&mut self, condition: Handle<Expression>, span: Span) -> Node {
        if self.goal == Goal::Derivatives && self.loop_head.is_none() {
            return self.control;
        }
        let test = self.graph.add(Label::Branch(span), vec![self.values[condition.index()]]);
        self.graph.join(self.control, test)
    }

    /// Threads reconverge after the statement, unless some branch leaves it by a jump.
    fn branches(&mut self, condition: Handle<Expression>, blocks: &[&Block], is_switch: bool, span: Span) -> Exits {
        let (before, inside, variables) = (self.control, self.under(condition, span), self.variables.clone());
        let outer_break = is_switch.then(|| self.at_break.take());
        let (mut exits, mut after, mut at_end) = (Exits::default(), inside, None);
        for block in blocks {
            self.control = inside;
            self.variables.clone_from(&variables);
            let own = self.block(block);
            at_end = if own.ends { self.merged(at_end) } else { at_end };
            (exits, after) = (exits.or(own), self.graph.join(after, self.control));
        }
        if let Some(outer_break) = outer_break {
            exits = exits.of_switch();
            if let Some(broken) = std::mem::replace(&mut self.at_break, outer_break) {
                self.variables = broken;
                at_end = self.merged(at_end);
            }
        }
        self.variables = at_end.unwrap_or(variables);
        self.control = if exits == Exits::END { before } else { after };
        exits
    }

    /// Appends the variables that a block may assign to.
    fn changed_in(&self, block: &Block, changed: &mut Vec<usize>) {
        for statement in block {
            match statement {
                Statement::Store { pointer, .. } => changed.extend(self.variable(*pointer)),
                Statement::Call { arguments, .. } => {
                    changed.extend(arguments.iter().filter_map(|&it| self.variable(it)))
                }
                _ => ir::blocks(statement, &mut |inner| self.changed_in(inner, changed)),
            }
        }
    }

    fn loop_statement(&mut self, body: &Block, continuing: &Block, break_if: Option<Handle<Expression>>) -> Exits {
        let before = self.control;
        let outer = (self.at_break.take(), self.at_continue.take(), self.loop_head);
        let loop_head = self.graph.add(Label::None, vec![before]);
        let mut changed = Vec::new();
        [body, continuing].into_iter().for_each(|block| self.changed_in(block, &mut changed));
        changed.order();
        changed.dedup();
        let mut heads = self.variables.clone();
        changed.iter().for_each(|&variable| heads[variable] = self.graph.add(Label::None, vec![heads[variable]]));
        (self.control, self.loop_head) = (loop_head, Some(loop_head));
        self.variables.clone_from(&heads);
        let exits = self.block(body);
        if exits.ends || exits.continues {
            let continued = self.at_continue.take();
            self.variables = (if exits.ends { self.merged(continued) } else { continued }).unwrap_or_default();
            self.block(continuing);
            if let Some(condition) = break_if {
                self.control = self.under(condition, self.function.expressions.get_span(condition));
                self.jump(&Statement::Break);
            }
            changed.iter().for_each(|&variable| self.graph.link(heads[variable], self.variables[variable]));
        }
        self.graph.link(loop_head, self.control);
        self.variables = self.at_break.take().unwrap_or(heads);
        (self.at_break, self.at_continue, self.loop_head) = outer;
        let exits = exits.of_loop(break_if.is_some());
        self.control = if exits == Exits::END || self.goal == Goal::Derivatives && self.loop_head.is_none() {
            before
        } else {
            loop_head
        };
        exits
    }
}
