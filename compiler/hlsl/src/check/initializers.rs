//! Initialiser lists and constructors, which both flatten what they are given.

use super::Checker;
use crate::syntax::TokenSpan;
use crate::syntax::ast;
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;

impl<'a> Checker<'a> {
    /// Returns a variable's type and initial value. An initialiser list may supply an array's length.
    pub(super) fn initialized(&mut self, element: Type, declarator: &ast::Declarator) -> (Type, Option<ExprId>) {
        let Some(initializer) = declarator.initializer else { return (self.declared_type(element, declarator), None) };
        let ast::ExprKind::List(_) = self.ast[initializer].kind else {
            let ty = self.declared_type(element, declarator);
            let outer = self.initializing.replace(declarator.name);
            let value = self.expr(initializer);
            self.initializing = outer;
            if self.late_constants.contains(&value) {
                self.late_names.insert(declarator.name.span);
            }
            return (ty, Some(self.coerce(value, ty)));
        };
        let mut operands = Vec::new();
        let outer = self.initializing.replace(declarator.name);
        self.flatten_list(initializer, &mut operands);
        self.initializing = outer;
        let operands = self.pack_list(element, operands, self.ast[initializer].span);
        let ty = match declarator.dimensions.split_first() {
            Some((None, inner)) if element != Type::Void => {
                let element = self.with_dimensions(element, inner, None, declarator.name.span);
                let each = self.program.types.census(element).leaves().max(1);
                let length = self.leaf_count(&operands).div_ceil(each).max(1);
                self.with_dimensions(element, &[None], Some(length), declarator.name.span)
            }
            _ => self.declared_type(element, declarator),
        };
        (ty, Some(self.construct(ty, operands, self.ast[initializer].span)))
    }

    fn flatten_list(&mut self, id: ast::ExprId, operands: &mut Vec<ExprId>) {
        match &self.ast[id].kind {
            ast::ExprKind::List(items) => items.iter().for_each(|&item| self.flatten_list(item, operands)),
            _ => operands.push(self.expr(id)),
        }
    }

    fn leaf_count(&self, operands: &[ExprId]) -> u32 {
        operands.iter().fold(0, |sum, &it| sum.saturating_add(self.program.types.census(self.ty(it)).leaves()))
    }

    /// `float3(...)`, or a cast that is written like a call.
    pub(super) fn constructor(&mut self, ty: Type, operands: Vec<ExprId>, span: TokenSpan) -> ExprId {
        match (ty, ty.numeric(), &operands[..]) {
            (Type::Error, ..) => self.failed(span),
            (_, Some(numeric), &[operand]) if numeric.count() == 1 => {
                if let Some(given) = self.ty(operand).numeric().filter(|given| given.count() > 1) {
                    let what = format!("a `{given}` in `{numeric}(...)`");
                    self.dxc_refuses_types(span, &what, "pick one component");
                }
                self.cast(operand, ty, span)
            }
            (_, Some(_), _) => self.construct(ty, operands, span),
            (Type::Struct(_), _, [_]) if self.leaf_count(&operands) == self.program.types.census(ty).leaves() => {
                self.construct(ty, operands, span)
            }
            _ => {
                let name = self.type_name(ty);
                let help = format!("write `{name} value = {{ ... }};`, or `({name})0` for zeros");
                self.fail_with_help(span, format!("`{name}` has no constructor"), help)
            }
        }
    }

    fn construct(&mut self, ty: Type, operands: Vec<ExprId>, span: TokenSpan) -> ExprId {
        if ty == Type::Error || operands.iter().any(|&operand| self.ty(operand) == Type::Error) {
            return self.failed(span);
        }
        if let Some(&void) = operands.iter().find(|&&operand| self.ty(operand) == Type::Void) {
            return self.fail(self.span(void), "this has no value");
        }
        let (wanted, given) = (self.program.types.census(ty).leaves(), self.leaf_count(&operands));
        if wanted != given {
            let name = self.type_name(ty);
            let message = format!("`{name}` needs {wanted} components, and this has {given}");
            let error = self.diagnostic(span, message);
            self.report_invalid(match operands.len() {
                1 if given == 1 => error.with_help(format!("`({name})x` fills it with one value")),
                1 if given > wanted => error.with_help(format!("`({name})x` drops the rest")),
                _ => error,
            });
            return self.failed(span);
        }
        if !self.objects_line_up(ty, &operands) {
            return self.fail(span, format!("these values are not the ones that `{}` holds", self.type_name(ty)));
        }
        self.add(ExprKind::Construct(operands), ty, span)
    }

    /// Checks that each texture or sampler initialises a member of the same type.
    fn objects_line_up(&self, ty: Type, operands: &[ExprId]) -> bool {
        let types = &self.program.types;
        if operands.iter().map(|&operand| self.ty(operand)).chain([ty]).all(|ty| types.census(ty).objects == 0) {
            return true;
        }
        let (mut wanted, mut given) = (Vec::new(), Vec::new());
        types.leaves(ty, &mut wanted);
        operands.iter().for_each(|&operand| types.leaves(self.ty(operand), &mut given));
        wanted.iter().zip(given).all(|(&to, from)| self.conversion_cost(from, to).is_some())
    }
}
