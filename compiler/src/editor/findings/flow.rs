//! Which names each expression of the user's code is computed from.
//!
//! It goes by names alone, whatever their scope and order. That is too rough to find a fault, but enough to point at
//! the likely line of one that has been measured:
//!
//! ```text
//! float Depth(float2 At) { return CalcSceneDepth(At); }    // `At` comes from Centre, UV and Step.
//! float2 Centre = UV + Step;
//! Out = Depth(Centre);
//! ```

use passlab_hlsl::Origin;
use passlab_hlsl::syntax::ast::{Declarator, Expr, ExprId, ExprKind, Function, Ident, Item, Modifiers, StmtKind, Type};
use passlab_hlsl::syntax::{Parsed, TokenSpan};
use passlab_model::order::Order;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) type Names<'p> = FxHashSet<&'p str>;

const ENGINE_INTEGERS: [&str; 6] = ["Id", "GroupId", "LocalId", "DP_ViewRect", "DP_DispatchSize", "ViewRectMinAndSize"];

fn is_integer_type(name: &str) -> bool {
    matches!(name.trim_end_matches(['1', '2', '3', '4']), "int" | "uint" | "min16int" | "min16uint")
}

pub(super) struct Flow<'p> {
    pub parsed: &'p Parsed,
    /// The user's expressions that the entry reaches, in the order of the text.
    pub expressions: Vec<&'p Expr>,
    /// The user's global variables, and the locals and parameters of the functions that the entry reaches.
    pub variables: Vec<(Modifiers, &'p Declarator)>,
    /// The user's variables and functions whose type is an integer, or a vector of them.
    integers: Names<'p>,
    /// Every use of a name, a member or a function, sorted by its first token.
    uses: Vec<(u32, &'p str)>,
    /// The reads of textures. What such a read gives is not computed from its coordinates or its texture.
    reads: Vec<TokenSpan>,
    /// The expressions that each variable is given, and that each function returns.
    sources: FxHashMap<&'p str, Vec<TokenSpan>>,
}

pub(super) fn holds(outer: TokenSpan, inner: TokenSpan) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn functions_in<'p>(items: &'p [Item], functions: &mut Vec<&'p Function>) {
    for item in items {
        match item {
            Item::Function(function) => functions.push(function),
            Item::Struct(record) => functions_in(&record.members, functions),
            Item::Namespace(namespace) => functions_in(&namespace.items, functions),
            _ => {}
        }
    }
}

impl<'p> Flow<'p> {
    /// Without an entry, or with one that the code lacks, all of it counts as reached.
    pub fn new(parsed: &'p Parsed, entry: Option<&str>, is_read: fn(&Self, &Expr) -> bool) -> Self {
        let used = |(_, expression): (ExprId, &Expr)| match &expression.kind {
            ExprKind::Name(path) | ExprKind::Call { callee: path, .. } | ExprKind::MethodCall { method: path, .. } => {
                Some(path.name)
            }
            ExprKind::Member { member, .. } => Some(*member),
            _ => None,
        };
        let mut uses: Vec<_> =
            parsed.ast.exprs().filter_map(used).map(|name| (name.span.start, &parsed.names[name.symbol])).collect();
        uses.order_by_key(|(start, _)| *start);
        let mut flow = Self {
            parsed,
            uses,
            expressions: Vec::new(),
            variables: Vec::new(),
            integers: Names::default(),
            reads: Vec::new(),
            sources: Default::default(),
        };

        let functions = flow.reached_functions(entry);
        let is_users = |span: TokenSpan| matches!(parsed.map.origin(span), Origin::User { .. });
        let owner = |span: TokenSpan| functions.iter().find(|function| is_users(span) && holds(function.span, span));
        flow.expressions = parsed.ast.exprs().map(|(_, found)| found).filter(|it| owner(it.span).is_some()).collect();
        flow.expressions.order_by_key(|expression| expression.span.start);

        let mut items: Vec<_> = parsed.ast.items.iter().collect();
        for statement in parsed.ast.stmts() {
            match (&statement.kind, owner(statement.span)) {
                (StmtKind::Declaration(declared), Some(_)) => items.extend(declared),
                (StmtKind::Return(Some(value)), Some(function)) => flow.add(flow.name_of(function), *value),
                _ => {}
            }
        }
        for item in items {
            if let Item::Variables(variables) = item {
                flow.variables.extend(variables.declarators.iter().map(|it| (variables.ty.modifiers, it)));
                variables.declarators.iter().for_each(|it| flow.note_type(it.name, &variables.ty));
            }
        }
        let parameters = functions.iter().flat_map(|function| &function.parameters);
        parameters.clone().for_each(|parameter| flow.note_type(parameter.declarator.name, &parameter.ty));
        functions.iter().for_each(|function| flow.note_type(function.path.name, &function.result));
        flow.variables.extend(parameters.map(|parameter| (parameter.ty.modifiers, &parameter.declarator)));
        flow.variables.retain(|(_, variable)| is_users(variable.name.span));
        for (_, variable) in flow.variables.clone() {
            variable.initializer.into_iter().for_each(|value| flow.add(&parsed.names[variable.name.symbol], value));
        }
        flow.expressions.clone().into_iter().for_each(|expression| flow.follow(expression, &functions));
        flow.reads = flow.expressions.iter().filter(|it| is_read(&flow, it)).map(|read| read.span).collect();
        flow
    }

    fn name_of(&self, function: &Function) -> &'p str {
        &self.parsed.names[function.path.name.symbol]
    }

    fn reached_functions(&self, entry: Option<&str>) -> Vec<&'p Function> {
        let mut all = Vec::new();
        functions_in(&self.parsed.ast.items, &mut all);
        all.retain(|function| !self.parsed.map.is_library(function.span));
        let mut reached: Vec<_> = all.extract_if(.., |function| Some(self.name_of(function)) == entry).collect();
        let mut next = 0;
        while let Some(function) = reached.get(next) {
            let called: Names = self.used_in(function.span).collect();
            reached.extend(all.extract_if(.., |function| called.contains(self.name_of(function))));
            next += 1;
        }
        if reached.is_empty() { all } else { reached }
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|(_, variable)| &self.parsed.names[variable.name.symbol] == name)
    }

    fn note_type(&mut self, name: Ident, ty: &Type) {
        let Parsed { names, map, .. } = self.parsed;
        if !map.is_library(name.span) && is_integer_type(&names[ty.path.name.symbol]) {
            self.integers.insert(&names[name.symbol]);
        }
    }

    /// Whether the expression has integers, as far as its spelling tells.
    pub fn is_integer(&self, expression: ExprId) -> bool {
        let Parsed { ast, names, .. } = self.parsed;
        let is_named = |name: Ident| {
            let name = &names[name.symbol];
            self.integers.contains(name) || (ENGINE_INTEGERS.contains(&name) && !self.is_variable(name))
        };
        match &ast[expression].kind {
            ExprKind::Int { .. } => true,
            ExprKind::Name(path) => is_named(path.name),
            ExprKind::Member { object, member } => {
                ENGINE_INTEGERS.contains(&&names[member.symbol]) || self.is_integer(*object)
            }
            ExprKind::Index { object: inner, .. } | ExprKind::Unary { operand: inner, .. } => self.is_integer(*inner),
            ExprKind::Binary { left, right, .. } | ExprKind::Conditional { then: left, otherwise: right, .. } => {
                self.is_integer(*left) && self.is_integer(*right)
            }
            ExprKind::Cast { ty, .. } => is_integer_type(&names[ty.path.name.symbol]),
            ExprKind::Call { callee, arguments } => match &names[callee.name.symbol] {
                "abs" | "clamp" | "max" | "min" => arguments.iter().all(|&argument| self.is_integer(argument)),
                name => is_integer_type(name) || is_named(callee.name),
            },
            _ => false,
        }
    }

    fn add(&mut self, name: &'p str, value: ExprId) {
        self.sources.entry(name).or_default().push(self.parsed.ast[value].span);
    }

    fn follow(&mut self, expression: &Expr, functions: &[&'p Function]) {
        let parsed = self.parsed;
        match &expression.kind {
            ExprKind::Assign { target, value, .. } => {
                // A store to one of the pass's outputs changes no variable.
                if let Some(variable) = self.used_in(parsed.ast[*target].span).next()
                    && self.is_variable(variable)
                {
                    self.add(variable, *value);
                }
            }
            ExprKind::Call { callee, arguments } | ExprKind::MethodCall { method: callee, arguments, .. } => {
                for function in functions.iter().filter(|function| function.path.name.symbol == callee.name.symbol) {
                    for (parameter, &argument) in function.parameters.iter().zip(arguments) {
                        self.add(&parsed.names[parameter.declarator.name.symbol], argument);
                    }
                }
            }
            _ => {}
        }
    }

    fn used_in(&self, span: TokenSpan) -> impl Iterator<Item = &'p str> + use<'p> {
        let [first, end] = [span.start, span.end].map(|token| self.uses.partition_point(|(start, _)| *start < token));
        let inner_reads: Vec<_> = self.reads.iter().filter(|read| holds(span, **read)).collect();
        let is_outside = |start: &u32| inner_reads.iter().all(|read| !(read.start..read.end).contains(start));
        let uses = self.uses[first..end].iter().filter(|(start, _)| is_outside(start));
        uses.map(|(_, name)| *name).collect::<Vec<_>>().into_iter()
    }

    /// The names in an expression, and all that flow into them.
    pub fn origins(&self, expression: ExprId) -> Names<'p> {
        self.trace(expression).0
    }

    /// The expression's own span, and those of all that flow into it.
    pub fn inputs(&self, expression: ExprId) -> Vec<TokenSpan> {
        self.trace(expression).1
    }

    fn trace(&self, expression: ExprId) -> (Names<'p>, Vec<TokenSpan>) {
        let (mut names, mut spans, mut next) = (Names::default(), vec![self.parsed.ast[expression].span], 0);
        while let Some(&span) = spans.get(next) {
            next += 1;
            for name in self.used_in(span).filter(|name| names.insert(name)) {
                spans.extend(self.sources.get(name).into_iter().flatten());
            }
        }
        (names, spans)
    }
}
