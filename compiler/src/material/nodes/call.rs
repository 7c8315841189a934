//! The checked arguments of one node call, as the node's row reads them.

use std::cell::RefCell;

use passlab_model::diagnostic::Rule;

use super::texture::Image;
use super::{Choice, Kind, Node, Open, Outputs};
use crate::material::codes;
use crate::material::collections::Collections;
use crate::material::graph::input::Input;
use crate::material::graph::{Graph, Term};

#[derive(Clone)]
pub(crate) enum Given<'g> {
    /// A pin's value, or a property's constant.
    Term(Term<'g>),
    Image(Image),
    Word(&'static str),
    Text(String),
}

pub(crate) struct Call<'g> {
    pub graph: &'g Graph,
    pub node: &'static Node,
    /// One for each argument of the node.
    pub given: Vec<Option<Given<'g>>>,
    pub post_process: bool,
    pub collections: Option<&'g Collections>,
    /// The diagnostics that the node reports for this call.
    pub remarks: RefCell<Vec<(Rule, String)>>,
}

impl<'g> Call<'g> {
    /// The node's outputs. For channel views, that is the whole `float4`.
    pub fn build(&self) -> Vec<Term<'g>> {
        match self.node.outputs {
            Outputs::Math(math) => {
                let pins = self.node.arguments.iter().filter(|argument| argument.is_pin());
                vec![self.graph.apply(math, &pins.map(|pin| self.get(pin.name())).collect::<Vec<_>>())]
            }
            Outputs::One(_, build) | Outputs::Channels(_, build) => vec![build(self)],
            Outputs::Named(_, build) => build(self),
            Outputs::None => Vec::new(),
        }
    }

    pub(super) fn report(&self, rule: Rule, message: String) {
        self.remarks.borrow_mut().push((rule, message));
    }

    fn argument(&self, name: &str) -> (Kind, Option<&Given<'g>>) {
        let index = self.node.argument(name).expect("a node reads only the arguments that its row lists");
        (self.node.arguments[index].kind, self.given[index].as_ref())
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        self.argument(name).1.is_some()
    }

    /// Returns a pin's value, or `None` if nothing is connected to it.
    pub fn connected(&self, name: &str) -> Option<Term<'g>> {
        match self.argument(name).1 {
            Some(Given::Term(term)) => Some(*term),
            _ => None,
        }
    }

    /// A pin or a numeric property, or its default.
    pub(super) fn get(&self, name: &str) -> Term<'g> {
        self.connected(name).unwrap_or_else(|| match self.argument(name).0 {
            Kind::Pin(_, Open::Property(property)) => self.get(property),
            Kind::Pin(super::Width::UpTo(width), _) => self.graph.scalar(0.0).widen(width),
            Kind::Number(default) => self.graph.scalar(default),
            Kind::Vector(default) => self.graph.vector(default),
            Kind::Flag(default) => self.graph.scalar(f64::from(u8::from(default))),
            _ => self.graph.scalar(0.0),
        })
    }

    pub(super) fn number(&self, name: &str) -> f64 {
        self.get(name).constant().unwrap_or_default().x
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    pub(super) fn word(&self, name: &str) -> &'static str {
        match self.argument(name) {
            (_, Some(Given::Word(word))) => word,
            (Kind::Word(_, default), _) => default,
            _ => "",
        }
    }

    pub(super) fn choice<T: Choice>(&self, name: &str) -> T {
        let word = self.word(name);
        let index = T::WORDS.iter().position(|known| *known == word);
        T::ALL[index.expect("a node reads a choice as the type that its row declares")]
    }

    pub(super) fn text(&self, name: &str) -> &str {
        match self.argument(name).1 {
            Some(Given::Text(text)) => text.trim(),
            _ => "",
        }
    }

    pub(super) fn image(&self, name: &str) -> Option<Image> {
        match self.argument(name).1 {
            Some(Given::Image(image)) => Some(*image),
            _ => None,
        }
    }

    pub(super) fn input(&self, input: &'static Input) -> Term<'g> {
        match input.without_mesh {
            Some(neutral) if self.post_process => {
                let name = self.node.name();
                self.report(
                    codes::NO_MESH,
                    format!("`UE.{name}` reads the mesh, and a post-process material has none"),
                );
                self.graph.vector(&neutral[..input.width])
            }
            _ => self.graph.input(input),
        }
    }
}
