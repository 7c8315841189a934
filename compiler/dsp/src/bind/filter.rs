//! Converts a mesh pass's filter to disjunctive normal form: a list of clauses, in each of which all terms must hold.
//!
//! For example, `(Layer(A) | Stencil(1)) & List(B)` becomes `[[Layer(A), List(B)], [Stencil(1), List(B)]]`.

use passlab_model::Word;
use passlab_model::pipeline::FilterTerm;
use passlab_model::source::Span;
use rustc_hash::FxHashSet;

use super::Binder;
use super::values::{KeyContext, alternatives, text};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};
use crate::words::FilterWord;
use crate::{codes, limits};

type Clauses = Vec<Vec<FilterTerm>>;

fn name(expr: &Expr) -> Option<&str> {
    expr.word().or(text(expr))
}

fn size(clauses: &Clauses) -> usize {
    clauses.iter().flatten().map(|term| if let FilterTerm::Layer(names) = term { names.len() } else { 1 }).sum()
}

impl Binder<'_> {
    pub(super) fn filter(&mut self, context: KeyContext, expr: &Expr) -> Option<Clauses> {
        let expr = expr.bare();
        match &expr.kind {
            ExprKind::Binary { op: op @ (BinaryOp::BitOr | BinaryOp::BitAnd), left, right } => {
                let (left, right) = (self.filter(context, left)?, self.filter(context, right)?);
                self.combine(*op, left, right, expr.span)
            }
            ExprKind::Call { callee, arguments } if callee.word().is_some() => {
                Some(vec![vec![self.term(context, callee, arguments, expr.span)?]])
            }
            ExprKind::Binary { op, .. } => self.fail(
                codes::BAD_FILTER,
                expr.span,
                format!("a filter joins its terms with `&` and `|`, not `{}`", op.spelling()),
            ),
            _ => self.fail(
                codes::BAD_FILTER,
                expr.span,
                "a filter's terms are `Stencil(...)`, `Layer(...)` and `List(...)`",
            ),
        }
    }

    fn combine(&mut self, op: BinaryOp, left: Clauses, right: Clauses, span: Span) -> Option<Clauses> {
        let is_or = op == BinaryOp::BitOr;
        let (left_copies, right_copies) = if is_or { (1, 1) } else { (right.len(), left.len()) };
        if size(&left).saturating_mul(left_copies).saturating_add(size(&right).saturating_mul(right_copies))
            > limits::FILTER_TERMS
        {
            let message = format!("this filter has more than {} terms once it is multiplied out", limits::FILTER_TERMS);
            return self.fail(codes::TOO_COMPLEX, span, message);
        }
        Some(match is_or {
            true => left.into_iter().chain(right).collect(),
            false => {
                left.iter().flat_map(|first| right.iter().map(move |second| [&first[..], second].concat())).collect()
            }
        })
    }

    fn term(&mut self, context: KeyContext, callee: &Expr, arguments: &[Argument], call: Span) -> Option<FilterTerm> {
        if let Some(named) = arguments.iter().find(|argument| argument.name.is_some()) {
            return self.fail(codes::BAD_FILTER, named.span(), "the arguments of a filter's term have no names");
        }
        let written = callee.word()?;
        let Some(word) = FilterWord::parse(written) else {
            let known: Vec<&str> = FilterWord::names().collect();
            self.unknown_word(codes::BAD_FILTER, callee.span, format!("a filter has no term `{written}`"), &known);
            return None;
        };
        let takes = match word {
            FilterWord::Stencil => "an integer value and perhaps a mask, each from 0 to 255",
            FilterWord::Layer => "names, bare or in quotes, joined by `|`",
            FilterWord::List => "one name, bare or in quotes",
        };
        let term = match (word, arguments) {
            (FilterWord::Stencil, [value, mask @ ..]) if mask.len() <= 1 => {
                let context = context.part(word.name(), takes);
                let value = self.integer(context, &value.value)?;
                let mask = mask.first().map_or(Some(255), |mask| self.integer(context, &mask.value))?;
                u8::try_from(value)
                    .ok()
                    .zip(u8::try_from(mask).ok())
                    .map(|(value, mask)| FilterTerm::Stencil { value, mask })
            }
            (FilterWord::Layer, [names]) => {
                let mut seen = FxHashSet::default();
                let names = alternatives(&names.value).into_iter().map(name).filter(|name| seen.insert(*name));
                names.map(|name| name.map(String::from)).collect::<Option<_>>().map(FilterTerm::Layer)
            }
            (FilterWord::List, [list]) => name(&list.value).map(|name| FilterTerm::List(name.to_owned())),
            _ => None,
        };
        term.or_else(|| self.fail(codes::BAD_FILTER, call, format!("`{word}` takes {takes}")))
    }
}
