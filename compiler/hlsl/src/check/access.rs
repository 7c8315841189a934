//! Fields, swizzles and indices, and whether they can be assigned to.

use super::Checker;
use super::scopes::Entity;
use crate::builtins::methods_of;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Ident};
use crate::tree::{Components, ExprId, ExprKind, Gives, Storage};
use crate::types::{Access, Bits, Class, Kind, Numeric, Object, Scalar, Shape, Type};

/// The components that `name` picks, or what is wrong with it.
fn swizzle(name: &str, numeric: Numeric) -> Result<Components, String> {
    let (rows, columns) = numeric.extent();
    let indices: Option<Vec<u8>> = if numeric.is_matrix() {
        let element = |text: &str| match *text.as_bytes() {
            [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
            [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
            _ => None,
        };
        let index = |(row, column): (u8, u8)| (row < rows && column < columns).then_some(row * columns + column);
        name.strip_prefix('_').and_then(|rest| rest.split('_').map(|text| index(element(text)?)).collect())
    } else {
        let spell =
            |letters: &str| name.chars().map(|it| letters[..columns.into()].find(it).map(|at| at as u8)).collect();
        let spelled: Option<Vec<u8>> = spell("xyzw");
        spelled.or_else(|| spell("rgba"))
    };
    match indices {
        Some(indices) => Components::new(&indices).ok_or_else(|| "a swizzle picks at most four components".to_owned()),
        None if numeric.is_matrix() => Err(format!("its elements are `_m00` to `_m{}{}`", rows - 1, columns - 1)),
        None => Err(format!("pick from `{}` or from `{}`", &"xyzw"[..columns.into()], &"rgba"[..columns.into()])),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn part(&mut self, base: ExprId, index: u32, span: TokenSpan) -> ExprId {
        let ty = self.program.types.part(self.ty(base), index);
        let part = self.add(ExprKind::Part { base, index }, ty, span);
        self.buffer_contents(part)
    }

    pub(super) fn field_of(&mut self, object: ExprId, index: u32, bits: Option<Bits>, span: TokenSpan) -> ExprId {
        let base = self.part(object, index, span);
        bits.map_or(base, |bits| self.add(ExprKind::Bits { base, bits }, bits.ty, span))
    }

    pub(super) fn member(&mut self, object: ExprId, member: Ident, span: TokenSpan) -> ExprId {
        let object = self.buffer_contents(object);
        let (ty, name) = (self.ty(object), self.spelling(member));
        if ty == Type::Error || name.is_empty() {
            return self.failed(span);
        }
        if let Type::Numeric(numeric) = ty {
            return match swizzle(name, numeric) {
                Ok(components) => {
                    if numeric.is_matrix() && (1..components.as_slice().len()).contains(&name.matches('m').count()) {
                        self.dxc_refuses_types(member.span, "a mix of `_m00` and `_11`", "use one way to count");
                    }
                    self.swizzled(object, components, span)
                }
                Err(help) => self.bad_swizzle(object, numeric, member, help, span),
            };
        }
        let scope = self.members.get(&ty).filter(|_| matches!(ty, Type::Struct(_)));
        let Some(entry) = scope.and_then(|&scope| self.scopes.member(scope, member.symbol)) else {
            return self.no_member(ty, member, "member");
        };
        self.record_reference(member.span, entry.span);
        match entry.entity {
            Entity::Field(owner, index, bits) => {
                let base = self.convert(object, Type::Struct(owner));
                self.field_of(base, index, bits, span)
            }
            entity => self.entity_value(entity, name, span),
        }
    }

    pub(super) fn no_member(&mut self, ty: Type, member: Ident, what: &str) -> ExprId {
        let name = self.spelling(member);
        if let Some(reason) = crate::builtins::foreign::refused(name, false) {
            return self.refuse_because(member.span, &format!("`{name}`"), reason);
        }
        let known = match (self.members.get(&ty), self.program.types.as_object(ty)) {
            (Some(&scope), _) => self.names_in(&[scope]),
            (_, Some(object)) => methods_of(object.class).map(|row| row.builtin.name).collect(),
            _ => Vec::new(),
        };
        let missing = self.diagnostic(member.span, format!("`{}` has no {what} called `{name}`", self.type_name(ty)));
        let missing = self.did_you_mean(missing, member, known);
        // The engine's structs have members that we lack.
        let field = if let Type::Struct(id) = ty { self.program.types.structs[id].fields.first() } else { None };
        if field.is_some_and(|field| self.map.written(field.span).is_some()) {
            self.report_invalid(missing);
        } else {
            self.report(missing);
        }
        self.failed(member.span)
    }

    fn bad_swizzle(
        &mut self,
        object: ExprId,
        numeric: Numeric,
        member: Ident,
        help: String,
        span: TokenSpan,
    ) -> ExprId {
        let name = self.spelling(member);
        let error = self.diagnostic(member.span, format!("a `{numeric}` has no `{name}`"));
        // GLSL has a third set of letters.
        let equivalent: Option<String> = name.chars().map(|letter| "xyzw".chars().nth("stpq".find(letter)?)).collect();
        let Some((components, equivalent)) =
            equivalent.and_then(|equivalent| Some((swizzle(&equivalent, numeric).ok()?, equivalent)))
        else {
            self.report_invalid(error.with_help(help));
            return self.failed(member.span);
        };
        self.report(self.suggest(error, member, help, &equivalent));
        self.swizzled(object, components, span)
    }

    fn swizzled(&mut self, object: ExprId, components: Components, span: TokenSpan) -> ExprId {
        let object = self.concretize(object);
        let scalar = self.ty(object).numeric().map_or(Scalar::Float, |numeric| numeric.scalar);
        let ty = Type::vector(scalar, components.as_slice().len() as u8);
        self.add(ExprKind::Swizzle { base: object, components }, ty, span)
    }

    pub(super) fn index(&mut self, object: ast::ExprId, index: ast::ExprId, span: TokenSpan) -> ExprId {
        let (base, level) = match self.texture_level(object) {
            Some((texture, level)) => (texture, Some(level)),
            None => (self.expr(object), None),
        };
        let index = self.expr(index);
        if let Some(call) = self.overloaded("[]", base, &[index], span) {
            return call;
        }
        match self.ty(base) {
            Type::Error => self.failed(span),
            Type::Object(id) => self.element(base, self.program.types.objects[id], index, level, span),
            Type::Array(_) | Type::Numeric(Numeric { shape: Shape::Vector(_) | Shape::Matrix { .. }, .. }) => {
                self.indexed(base, index, span)
            }
            ty => self.fail(span, format!("a `{}` cannot be indexed", self.type_name(ty))),
        }
    }

    /// Reads `texture.mips[level]` and `texture.sample[index]`, which mean something only before another index.
    fn texture_level(&mut self, id: ast::ExprId) -> Option<(ExprId, ExprId)> {
        let ast::ExprKind::Index { object, index } = self.ast[id].kind else { return None };
        let ast::ExprKind::Member { object, member } = self.ast[object].kind else { return None };
        let ast::ExprKind::Name(path) = &self.ast[object].kind else { return None };
        let access = match self.spelling(member) {
            "mips" => Access::Sampled,
            "sample" => Access::Multisampled,
            _ => return None,
        };
        let texture = self.name(path);
        let class = self.program.types.as_object(self.ty(texture))?.class;
        matches!(class, Class::Texture(texture) if texture.access == access).then(|| {
            let level = self.expr(index);
            (texture, self.coerce(level, Type::INT))
        })
    }

    /// Converts to `size` integers, which are signed only if they already were.
    fn integer_index(&mut self, index: ExprId, size: u8) -> ExprId {
        let index = self.check_index(index, size);
        let is_signed = self.ty(index).numeric().is_some_and(|numeric| numeric.kind() == Kind::Int);
        self.coerce(index, Type::vector(if is_signed { Scalar::Int } else { Scalar::Uint }, size))
    }

    fn indexed(&mut self, base: ExprId, index: ExprId, span: TokenSpan) -> ExprId {
        let (ty, index) = (self.ty(base), self.integer_index(index, 1));
        let count = self.program.types.part_count(ty);
        match self.program.number(index).map(|number| number.integer()) {
            Some(known) if (0..count.into()).contains(&known) => self.part(base, known as u32, span),
            Some(_) if self.cx.is_skipped && matches!(ty, Type::Array(_)) => self.part(base, 0, span),
            Some(known) => {
                let message = format!("a `{}` has no element {known}", self.type_name(ty));
                self.fail_with_help(self.span(index), message, format!("its indices are 0 to {}", count - 1))
            }
            None => self.add(ExprKind::Index { base, index }, self.program.types.part(ty, 0), span),
        }
    }

    pub(super) fn element(
        &mut self,
        base: ExprId,
        object: Object,
        index: ExprId,
        level: Option<ExprId>,
        span: TokenSpan,
    ) -> ExprId {
        let size = match object.class {
            Class::Texture(texture) if !texture.is_cube() => texture.coordinates(),
            Class::Structured { .. } => 1,
            class => return self.fail(span, format!("a `{}` cannot be indexed", class.name())),
        };
        let index = self.integer_index(index, size);
        self.add(ExprKind::Element { object: base, index, level }, object.element, span)
    }

    /// Why the expression cannot be assigned to.
    pub(super) fn why_not_assignable(&self, target: ExprId) -> Option<(String, Option<&'static str>)> {
        let program = &self.program;
        let constant = |name: &str| Some((format!("`{name}` is constant, so it cannot be changed"), None));
        match program.exprs[target].kind {
            ExprKind::Error => None,
            ExprKind::Swizzle { base, components } => {
                let picked = components.as_slice();
                let repeats = (1..picked.len()).any(|index| picked[..index].contains(&picked[index]));
                let repetition =
                    repeats.then(|| ("a swizzle that repeats a component cannot be written".to_owned(), None));
                repetition.or_else(|| self.why_not_assignable(base))
            }
            ExprKind::Part { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Bits { base, .. }
            | ExprKind::Update { target: base, gives: Gives::Target, .. } => self.why_not_assignable(base),
            ExprKind::Conditional { .. } => Some((
                "in HLSL `?:` gives a value and not a variable, so it cannot be written to".to_owned(),
                Some("use `if` and `else`"),
            )),
            ExprKind::Local(id) if program.locals[id].is_const => constant(&program.locals[id].name),
            ExprKind::Global(id) if program.globals[id].is_const => constant(&program.globals[id].name),
            ExprKind::Local(_) | ExprKind::Global(_) => None,
            ExprKind::Contents(_) => Some((
                "this is an input of the shader, so it cannot be changed".to_owned(),
                Some("copy it to a local variable; a global that can change is declared `static`"),
            )),
            ExprKind::Element { object, .. } => {
                let class = program.types.as_object(self.ty(object))?.class;
                (!class.is_writable()).then(|| (format!("a `{}` can only be read", class.name()), None))
            }
            _ => Some(("this is a value and not a variable, so it cannot be written to".to_owned(), None)),
        }
    }

    /// Checks that the expression can be assigned to, and notes that it is.
    pub(super) fn write_to(&mut self, target: ExprId) -> bool {
        if let Some((message, help)) = self.why_not_assignable(target) {
            let mut diagnostic = self.diagnostic(self.span(target), message);
            diagnostic.help = help.map(str::to_owned);
            let diagnostic = self.offer_static(target, diagnostic);
            self.report(diagnostic);
            return false;
        }
        self.note_write(target);
        self.ty(target) != Type::Error
    }

    pub(super) fn note_write(&mut self, target: ExprId) {
        match self.program.exprs[self.program.root(target)].kind {
            ExprKind::Local(id) => self.program.locals[id].writes += 1,
            ExprKind::Global(id) => {
                let global = &mut self.program.globals[id];
                global.is_written = true;
                self.findings
                    .static_writers
                    .extend(matches!(global.storage, Storage::Static(_)).then_some(self.cx.owner));
            }
            _ => {}
        }
    }
}
