//! Calls of `UE.` nodes: their arguments, and the choice of an output.

use std::cell::RefCell;

use passlab_dsp::syntax::{Argument, Expr, ExprKind, Name, Scalar};
use passlab_model::source::Span;
use passlab_model::trace::Role;

use super::place::is_swizzle_like;
use super::value::Number;
use super::{Evaluator, Mode, Value};
use crate::material::codes;
use crate::material::graph::Term;
use crate::material::nodes::{self, Call, Given, Kind, Node, Open, Outputs, Width};

/// A node together with the result of [`Call::build`].
struct Built<'a> {
    node: &'static Node,
    terms: Vec<Term<'a>>,
}

impl<'a> Built<'a> {
    fn bare(&self) -> Value<'a> {
        let bare = (!self.node.named_outputs().is_empty()).then_some(self.node);
        self.terms.first().map_or(Value::Void, |&term| Value::Number(Number { term, scalar: Scalar::Float, bare }))
    }

    fn output(&self, index: usize) -> Value<'a> {
        Value::float(match self.node.outputs {
            Outputs::Channels(channels, _) => {
                let components = channels[index].chars().filter_map(|channel| Some("RGBA".find(channel)? as u8));
                self.terms[0].widen(4).pick(&components.collect::<Vec<_>>())
            }
            _ => self.terms[index],
        })
    }
}

/// Returns the name and the arguments if the expression is `UE.Name(...)`.
pub(crate) fn as_node_call(expr: &Expr) -> Option<(&Name, &[Argument])> {
    let ExprKind::Call { callee, arguments } = &expr.bare().kind else { return None };
    let ExprKind::Member { object, member } = &callee.kind else { return None };
    (object.word() == Some("UE")).then_some((member, arguments))
}

/// Returns the text of an enum value, which may be written as a name or as a string.
fn word_of(expr: &Expr) -> Option<&str> {
    match &expr.bare().kind {
        ExprKind::Name(word) | ExprKind::String(word) => Some(word),
        _ => None,
    }
}

fn is_named(argument: &Argument, name: &str) -> bool {
    argument.name.as_ref().is_some_and(|written| written.text == name)
}

/// Returns the node's name and its span. For `UE.Expression`, the `Class` argument names the node.
pub(crate) fn class_of<'e>(name: &'e Name, arguments: &'e [Argument]) -> (&'e str, Span) {
    let class = arguments.iter().find(|argument| name.text == "Expression" && is_named(argument, "Class"));
    match class.and_then(|class| Some((word_of(&class.value)?, class.value.span))) {
        Some((class, span)) => (class.rsplit("MaterialExpression").next().unwrap_or(class), span),
        None => (&name.text, name.span),
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn bare_node(&mut self, name: &Name, arguments: &'a [Argument], span: Span) -> Value<'a> {
        self.build_node(name, arguments, span).map_or(Value::Unknown, |built| built.bare())
    }

    /// Evaluates `UE.Name` or `UE.Name(...).Member`. Returns `None` for any other member access.
    pub(super) fn node_member(&mut self, object: &'a Expr, member: &Name) -> Option<Value<'a>> {
        if object.word() == Some("UE") {
            if self.find_node(&member.text, member.span).is_some() {
                let bare =
                    codes::NODE_NOT_CALLED.at(self.at(member.span), format!("`UE.{}` must be called", member.text));
                self.add(bare.with_replacement(&format!("{}()", member.text)));
            }
            return Some(Value::Unknown);
        }
        let (name, arguments) = as_node_call(object)?;
        let Some(mut built) = self.build_node(name, arguments, object.span) else { return Some(Value::Unknown) };
        // A collection's scalar has its value in every channel.
        if let (Outputs::Channels(..), [whole]) = (&built.node.outputs, &mut built.terms[..]) {
            *whole = whole.widen(4);
        }
        let outputs = built.node.named_outputs();
        if let Some(index) = outputs.iter().position(|(output, _)| *output == member.text) {
            return Some(built.output(index));
        }
        if is_swizzle_like(&member.text) || built.terms.is_empty() {
            return Some(self.take_member(&built.bare(), member));
        }
        let unknown = codes::UNKNOWN_OUTPUT
            .at(self.at(member.span), format!("`UE.{}` has no output `{}`", built.node.name(), member.text))
            .with_help(format!("it gives {}", built.node.result()));
        self.add(unknown.with_suggestion(&member.text, outputs.iter().map(|(output, _)| *output)));
        Some(Value::Unknown)
    }

    /// Evaluates `UE.Name(...)[k]`, which selects an output, or a component if the node has only one output. Returns
    /// `None` for any other indexing.
    pub(super) fn node_index(&mut self, object: &'a Expr, index: &'a Expr) -> Option<Value<'a>> {
        let (name, arguments) = as_node_call(object)?;
        let Some(built) = self.build_node(name, arguments, object.span) else { return Some(Value::Unknown) };
        let picked = match (built.node.named_outputs().len(), built.terms.first()) {
            (_, None) => Some(Value::Void),
            (0, Some(only)) => {
                let position = self.constant_index(index, only.width, codes::OUTPUT_INDEX);
                position.map(|position| Value::float(only.component(position as u8)))
            }
            (count, _) => self.constant_index(index, count, codes::OUTPUT_INDEX).map(|position| built.output(position)),
        };
        Some(picked.unwrap_or(Value::Unknown))
    }

    fn find_node(&mut self, name: &str, span: Span) -> Option<&'static Node> {
        let node = nodes::find(name);
        if node.is_none() {
            let at = self.at(span);
            self.add(match nodes::unreal_only(name) {
                _ if name == "Expression" => codes::UNKNOWN_NODE.at(at, "`UE.Expression` needs `Class = \"Node\"`"),
                Some(kind) => codes::UNREAL_ONLY.at(at, format!("`UE.{name}` exists only inside Unreal: it is {kind}")),
                None => codes::UNKNOWN_NODE
                    .at(at, format!("Passlab has no node `UE.{name}`"))
                    .with_suggestion(name, nodes::all().flat_map(Node::names)),
            });
        }
        node
    }

    fn build_node(&mut self, name: &Name, arguments: &'a [Argument], span: Span) -> Option<Built<'a>> {
        let (class, class_span) = class_of(name, arguments);
        let node = self.find_node(class, class_span)?;
        // Every node in Unreal has a `Desc` property, which is a comment.
        let is_foreign = |argument: &Argument| {
            is_named(argument, "Desc") || (name.text == "Expression" && is_named(argument, "Class"))
        };
        let given =
            self.node_arguments(node, arguments.iter().filter(|argument| !is_foreign(argument)).collect(), span)?;
        // Its width depends on the scene, which a check of headers must not.
        if node.name() == nodes::collection::NAME && self.mode == Mode::Check {
            return None;
        }
        self.graph.set_origin(self.at(span));
        let call = Call {
            graph: self.graph,
            node,
            given,
            post_process: self.post_process,
            collections: self.collections,
            remarks: RefCell::default(),
        };
        if matches!(node.outputs, Outputs::None) && self.mode == Mode::Run {
            self.pass_output(&call, span);
        }
        let terms = call.build();
        let mut failed = false;
        for (rule, message) in call.remarks.into_inner() {
            let remark = rule.at(self.at(span), message);
            failed |= remark.is_error();
            if self.mode == Mode::Run || (remark.is_error() && rule != codes::PROPERTY_NOT_CONSTANT) {
                self.add(remark);
            }
        }
        (!failed).then_some(Built { node, terms })
    }

    fn pass_output(&mut self, call: &Call<'a>, span: Span) {
        let at = self.at(span);
        if self.frame.is_in_loop() {
            self.fail(codes::REPEATED_PASS_OUTPUT, span, "`UE.DreamPassOutput` cannot stand in a loop");
        } else if let Some((first, _)) = &self.findings.pass_output {
            let again = codes::REPEATED_PASS_OUTPUT.at(at.clone(), "a material can have only one `UE.DreamPassOutput`");
            self.add(again.with_label(first.clone(), "it already has this one"));
        } else if self.frame.is_conditional() {
            let conditional = codes::CONDITIONAL_PASS_OUTPUT
                .at(at.clone(), "`UE.DreamPassOutput` cannot depend on a run-time condition");
            self.add(conditional.with_help("choose the values in the branch, and call it once after"));
        }
        let pins = call.node.arguments.iter().map(|pin| call.connected(pin.name()).map(|term| term.widen(4)));
        let pins: Vec<_> = pins.collect();
        for (pin, term) in call.node.arguments.iter().zip(&pins) {
            if let Some(term) = *term {
                self.log_variable(span, Role::Assignment, pin.name(), &Value::float(term));
            }
        }
        self.findings.pass_output.get_or_insert((at, pins));
    }

    fn node_arguments(
        &mut self,
        node: &'static Node,
        arguments: Vec<&'a Argument>,
        span: Span,
    ) -> Option<Vec<Option<Given<'a>>>> {
        let mut given = vec![None; node.arguments.len()];
        let (mut written, mut shared) = (vec![false; given.len()], Vec::new());
        let mut valid = true;
        for (position, argument) in arguments.into_iter().enumerate() {
            let index = self.node_slot(node, position, argument)?;
            let slot = &node.arguments[index];
            if std::mem::replace(&mut written[index], true) {
                self.fail(codes::REPEATED_ARGUMENT, argument.span(), format!("`{}` is given twice", slot.name()));
            }
            if let Kind::Pin(Width::Shared, _) = slot.kind {
                let number = self.number(&argument.value, codes::PIN_MISMATCH);
                shared.extend(number.map(|number| (index, number)));
                valid &= number.is_some();
            } else {
                given[index] = self.node_argument(slot, &argument.value);
                valid &= given[index].is_some();
            }
        }
        let numbers: Vec<Number> = shared.iter().map(|(_, number)| *number).collect();
        for ((index, _), term) in shared.iter().zip(self.unify(&numbers, span, codes::PIN_MISMATCH)?) {
            given[*index] = Some(Given::Term(term));
        }
        let is_required = |kind: Kind| matches!(kind, Kind::Pin(_, Open::Required) | Kind::Texture);
        let open = node.arguments.iter().zip(written).filter(|(slot, written)| is_required(slot.kind) && !written);
        let open: Vec<String> = open.map(|(slot, _)| format!("`{}`", slot.name())).collect();
        if !open.is_empty() {
            self.fail(
                codes::OPEN_PIN,
                span,
                format!("`UE.{}` lacks {}, and reads 0 there", node.name(), open.join(" and ")),
            );
        }
        valid.then_some(given)
    }

    /// Returns the index of the node's input that this argument sets.
    fn node_slot(&mut self, node: &Node, position: usize, argument: &Argument) -> Option<usize> {
        let names = || node.arguments.iter().map(nodes::Argument::name);
        let (at, title) = (self.at(argument.span()), node.name());
        let fault = match &argument.name {
            None if position < node.positional => return Some(position),
            None if node.positional == 0 => {
                codes::POSITIONAL_ARGUMENT.at(at, format!("`UE.{title}` takes its arguments by name"))
            }
            None => {
                codes::TOO_MANY_POSITIONAL.at(at, format!("`UE.{title}` takes only {} without a name", node.positional))
            }
            Some(name) => match node.argument(&name.text) {
                Some(index) => return Some(index),
                None => codes::UNKNOWN_PIN
                    .at(self.at(name.span), format!("`UE.{title}` has no pin or property `{}`", name.text))
                    .with_suggestion(&name.text, names()),
            },
        };
        let listed = if node.arguments.is_empty() { "none".to_owned() } else { names().collect::<Vec<_>>().join(", ") };
        self.add(if fault.help.is_some() { fault } else { fault.with_help(format!("it has {listed}")) });
        None
    }

    fn node_argument(&mut self, slot: &nodes::Argument, expr: &'a Expr) -> Option<Given<'a>> {
        let (name, span) = (slot.name(), expr.span);
        match (slot.kind, word_of(expr)) {
            (Kind::Pin(width, _), _) => return self.pin(name, width, expr).map(Given::Term),
            (Kind::Texture, _) => match self.value(expr) {
                Value::Texture(_, image) => return image.map(Given::Image),
                Value::Unknown => {}
                _ => drop(self.fail(codes::PIN_MISMATCH, span, format!("the pin `{name}` takes a texture"))),
            },
            (Kind::Text, Some(text)) => return Some(Given::Text(text.to_owned())),
            (Kind::Word(words, _), Some(word)) => return self.enum_word(name, words, word, span).map(Given::Word),
            (Kind::Text | Kind::Word(..), None) => {
                self.fail(codes::PROPERTY_MISMATCH, span, format!("`{name}` takes a word or a string"));
            }
            (Kind::Vector(default), _) => return self.property(name, default.len(), expr).map(Given::Term),
            (Kind::Number(_) | Kind::Flag(_), _) => return self.property(name, 1, expr).map(Given::Term),
        }
        None
    }

    fn pin(&mut self, name: &str, width: Width, expr: &'a Expr) -> Option<Term<'a>> {
        let number = self.number(expr, codes::PIN_MISMATCH)?;
        let Width::UpTo(most) = width else { return Some(number.term) };
        let term = if number.term.width < most { Some(number.term.widen(most)) } else { number.fit(most) };
        if term.is_none() {
            let message = format!(
                "the pin `{name}` takes `{}`, and this has {} components",
                nodes::float_type(most),
                number.term.width
            );
            self.fail(codes::PIN_MISMATCH, expr.span, message);
        }
        term
    }

    fn enum_word(&mut self, name: &str, words: &[&'static str], word: &str, span: Span) -> Option<&'static str> {
        let known = words.iter().copied().find(|known| *known == word);
        if known.is_none() {
            let unknown = codes::UNKNOWN_WORD.at(self.at(span), format!("`{name}` cannot be `{word}`"));
            self.add(match word.split_once('_').filter(|(_, rest)| words.contains(rest)) {
                Some((_, rest)) => unknown.with_help("leave out Unreal's prefix").with_replacement(rest),
                None => unknown
                    .with_help(format!("it takes {}", words.join(", ")))
                    .with_suggestion(word, words.iter().copied()),
            });
        }
        known
    }

    fn property(&mut self, name: &str, width: usize, expr: &'a Expr) -> Option<Term<'a>> {
        let term = match &expr.bare().kind {
            ExprKind::String(_) => None,
            _ => {
                let number = self.number(expr, codes::PROPERTY_MISMATCH)?;
                // Unreal stores a three-component vector as a colour, so it accepts an alpha and drops it.
                if (width, number.term.width) == (3, 4) { Some(number.term.xyz()) } else { number.fit(width) }
            }
        };
        match term {
            Some(term) if term.constant().is_some() => return Some(term),
            Some(_) => {
                let message = format!("`{name}` is a property, so its value must be known while compiling");
                self.add_if_running(codes::PROPERTY_NOT_CONSTANT.at(self.at(expr.span), message));
            }
            None => {
                let message = format!("`{name}` takes a constant `{}`", nodes::float_type(width));
                self.fail(codes::PROPERTY_MISMATCH, expr.span, message);
            }
        }
        None
    }
}
