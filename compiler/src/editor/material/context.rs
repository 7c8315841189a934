//! The syntactic context of a cursor in a material, which decides the names that can stand there.

use passlab_dsp::syntax;
use passlab_model::source::Span;

use super::document::Document;
use crate::editor::cursor::{Call, Cursor, texts};
use crate::editor::naming::is_new_name;
use crate::material::nodes::{self, Node};
use crate::material::scope::Item;

pub(super) enum Context<'a> {
    /// After `UE.`, or the `Class` of `UE.Expression`.
    Node,
    /// After the expression in this span, and a dot.
    Member(Span),
    /// Where an argument starts. `may_be_value` says that it need not be a name.
    ArgumentName {
        callee: Callee<'a>,
        may_be_value: bool,
    },
    /// After `Name =` in a node's call, whose `Pipeline` is given too.
    Property {
        argument: &'static nodes::Argument,
        pipeline: Option<&'a str>,
    },
    Value,
    PragmaName,
    PragmaKey {
        instance: bool,
    },
    PragmaValue(&'a str),
    Tag,
    SamplerType,
}

pub(super) enum Callee<'a> {
    Node(&'static Node),
    Function(&'a str),
    Method(&'a str),
}

impl<'a> Callee<'a> {
    fn of(cursor: &Cursor<'a>, call: Call) -> Option<Self> {
        Some(match [2, 1, 0].map(|distance| cursor.token_text(call.callee.wrapping_sub(distance))) {
            ["UE", ".", "Expression"] => Self::Node(nodes::find(named_argument(cursor, call, "Class")?)?),
            ["UE", ".", name] => Self::Node(nodes::find(name)?),
            [_, ".", name] => Self::Method(name),
            [.., name] => Self::Function(name),
        })
    }
}

/// The word or string after `name =` in a call.
fn named_argument<'a>(cursor: &Cursor<'a>, call: Call, name: &str) -> Option<&'a str> {
    let mut inside = (call.callee + 1..cursor.tokens.len()).take_while(|index| cursor.token_text(*index) != ";");
    let index = inside.find(|index| cursor.token_text(*index) == name && cursor.token_text(index + 1) == "=")?;
    Some(cursor.token_text(index + 2).trim_matches('"'))
}

/// The name of the call's current argument, if it is written as `Name = value`.
pub(super) fn argument_name<'a>(cursor: &Cursor<'a>, call: Call) -> Option<&'a str> {
    (cursor.token_text(call.argument_start + 1) == "=").then(|| cursor.token_text(call.argument_start))
}

/// The postfix expression that ends with the token `last`.
fn operand_ending_at(cursor: &Cursor<'_>, last: usize) -> Option<Span> {
    let is_closing = |index: usize| matches!(cursor.token_text(index), ")" | "]");
    let mut first = last;
    loop {
        if is_closing(first) {
            first = cursor.open_bracket(first)?.0;
            let before = first.wrapping_sub(1);
            if cursor.is_identifier(before) || (is_closing(before) && cursor.token_text(first) == "[") {
                first = before;
                continue;
            }
        } else if cursor.token_text(first.wrapping_sub(1)) == "." {
            first = first.checked_sub(2)?;
            continue;
        }
        return Some(cursor.tokens[first].span.to(cursor.tokens[last].span));
    }
}

impl<'a> Document<'a> {
    /// What `call` calls. In a `@custom` body, only the calls of nodes are not HLSL.
    pub fn callee(&self, cursor: &Cursor<'a>, call: Call) -> Option<Callee<'a>> {
        let in_hlsl = self.file.raw_blocks.iter().any(|block| block.touches(cursor.offset));
        Callee::of(cursor, call).filter(|callee| !in_hlsl || matches!(callee, Callee::Node(_)))
    }

    /// Whether the word at the cursor is a name that is being declared.
    pub fn declares_name(&self, cursor: &Cursor<'_>) -> bool {
        let is_type = |word: &str| {
            syntax::is_type_name(word)
                || passlab_dsp::glsl::hlsl_type(word).is_some()
                || matches!(self.scope.item(word), Some(Item::Struct(_)))
        };
        is_new_name(&texts(cursor.before()), &is_type)
    }
}

impl<'a> Context<'a> {
    /// `is_unfinished` says that the word is being typed, so what follows it does not belong to it.
    pub fn at(cursor: &Cursor<'a>, is_unfinished: bool) -> Option<Self> {
        if let Some(doc) = cursor.line_before(cursor.word.start).trim_start().strip_prefix("///") {
            let is_sampler = doc.trim_end().ends_with("@sampler");
            return if doc.ends_with('@') { Some(Self::Tag) } else { is_sampler.then_some(Self::SamplerType) };
        }
        if cursor.is_in_comment || cursor.text[cursor.word.range()].starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if let Some(directive) = cursor.in_directive() {
            return Self::in_pragma(&directive);
        }
        Self::in_code(cursor, is_unfinished)
            .filter(|context| cursor.string.is_none() || matches!(context, Self::Property { .. } | Self::Node))
    }

    fn in_pragma(cursor: &Cursor<'a>) -> Option<Self> {
        match texts(cursor.before())[..] {
            ["pragma"] => Some(Self::PragmaName),
            ["pragma", name @ ("material" | "instance"), .., "(" | ","] => {
                Some(Self::PragmaKey { instance: name == "instance" })
            }
            ["pragma", "material" | "instance", .., key, "="] => Some(Self::PragmaValue(key)),
            _ => None,
        }
    }

    fn in_code(cursor: &Cursor<'a>, is_unfinished: bool) -> Option<Self> {
        let current = cursor.before().len();
        let [second_last, last] = [2, 1].map(|distance| cursor.token_text(current.wrapping_sub(distance)));
        match (second_last, last) {
            ("UE", ".") | ("Class", "=") => return Some(Self::Node),
            (_, ".") => return operand_ending_at(cursor, current.checked_sub(2)?).map(Self::Member),
            _ => {}
        }
        let Some((call, callee)) = cursor.call().and_then(|call| Some((call, Callee::of(cursor, call)?))) else {
            return Some(Self::Value);
        };
        let is_named = argument_name(cursor, call).is_some();
        Some(match callee {
            _ if call.argument_start == current && (is_named || is_unfinished) => {
                let needs_name = matches!(callee, Callee::Node(node) if call.argument >= node.positional);
                Self::ArgumentName { callee, may_be_value: !is_named && !needs_name }
            }
            Callee::Node(node) if last == "=" => match node.argument(second_last).map(|index| &node.arguments[index]) {
                Some(argument) if matches!(argument.kind, nodes::Kind::Word(..) | nodes::Kind::Text) => {
                    Self::Property { argument, pipeline: named_argument(cursor, call, "Pipeline") }
                }
                _ => Self::Value,
            },
            _ => Self::Value,
        })
    }
}
