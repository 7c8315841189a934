//! In Unreal a binding's names are macros, which replace every word that is spelled like them.

use passlab_hlsl::Chunk;
use passlab_hlsl::codes::HLSL_ERROR;
use passlab_hlsl::syntax::ast::{ExprKind, Ident, Item, StmtKind};
use passlab_hlsl::syntax::{Origin, Parsed, Symbol};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::source::Location;

/// A name that a `read`, a `write` or a `param` takes for itself.
#[derive(Clone, Debug)]
pub(crate) struct Reserved {
    pub name: String,
    /// The statement's own name, such as `Scene` for `SceneSize`. A macro may make the one from the other.
    pub slot: String,
    /// The name in the generated declaration. It differs from `name` if HLSL or the engine uses that too.
    pub declared: String,
    /// The code that declares the name and defines it as a macro. The output of a pixel body has none, but is
    /// reserved because a variable of its name would hide it.
    pub declaration: Option<Chunk>,
    /// The statement.
    pub location: Location,
}

#[derive(Clone, Copy)]
enum Use {
    Variable,
    /// A field, a function, a type or the like.
    Declaration,
    Member,
    Call,
}

pub(super) fn check(parsed: &Parsed, reserved: &[Reserved]) -> Vec<Diagnostic> {
    if reserved.is_empty() {
        return Vec::new();
    }
    let symbols: Vec<_> = reserved.iter().map(|reserved| parsed.names.find(&reserved.declared)).collect();
    let mut diagnostics = Vec::new();
    visit_names(parsed, &mut |name, usage| {
        let Some(index) = symbols.iter().position(|symbol| *symbol == Some(name.symbol)) else { return };
        let is_users = matches!(parsed.map.origin(name.span), Origin::User { .. });
        if is_users && (reserved[index].declaration.is_some() || matches!(usage, Use::Variable)) {
            diagnostics.push(collision(parsed, name, usage, &reserved[index]));
        }
    });
    diagnostics.order_by(|a, b| a.location.cmp(&b.location));
    diagnostics
}

fn collision(parsed: &Parsed, at: Ident, usage: Use, reserved: &Reserved) -> Diagnostic {
    let name = &reserved.name;
    let message = match usage {
        _ if reserved.declaration.is_none() => format!("this `{name}` hides the pass's output"),
        Use::Variable | Use::Declaration => format!("`{name}` is a binding of the pass, and cannot name anything else"),
        Use::Member => format!("`{name}` is a binding of the pass, so it cannot follow a `.`"),
        Use::Call => format!("`{name}` is a binding of the pass, so no function of that name can be called"),
    };
    let help = match usage {
        _ if reserved.declaration.is_none() => "assign to the output, without a type in front",
        Use::Variable | Use::Declaration => "in Unreal a binding is a macro; rename one of the two",
        Use::Member | Use::Call => "in Unreal a binding is a macro; give it another name",
    };
    let error = parsed.map.diagnostic(HLSL_ERROR, at.span, message);
    error.with_label(reserved.location.clone(), "the binding").with_help(help)
}

/// Whether the user's code declares anything of this name, in any scope.
pub(super) fn is_declared_by_user(parsed: &Parsed, symbol: Symbol) -> bool {
    let mut is_declared = false;
    visit_names(parsed, &mut |name, usage| {
        is_declared |= name.symbol == symbol
            && matches!(usage, Use::Variable | Use::Declaration)
            && !parsed.map.is_library(name.span);
    });
    is_declared
}

fn visit_names(parsed: &Parsed, visit: &mut dyn FnMut(Ident, Use)) {
    visit_items(&parsed.ast.items, Use::Declaration, visit);
    for statement in parsed.ast.stmts() {
        if let StmtKind::Declaration(items) = &statement.kind {
            visit_items(items, Use::Variable, visit);
        }
    }
    for (_, expression) in parsed.ast.exprs() {
        match &expression.kind {
            ExprKind::Member { member, .. } => visit(*member, Use::Member),
            ExprKind::MethodCall { method, .. } => visit(method.name, Use::Member),
            ExprKind::Call { callee, .. } => visit(callee.name, Use::Call),
            _ => {}
        }
    }
}

fn visit_items(items: &[Item], variables: Use, visit: &mut dyn FnMut(Ident, Use)) {
    for item in items {
        let (names, members): (Vec<Ident>, &[Item]) = match item {
            Item::Variables(declared) => {
                declared.declarators.iter().for_each(|declarator| visit(declarator.name, variables));
                continue;
            }
            Item::Typedef(aliases) => (aliases.declarators.iter().map(|alias| alias.name).collect(), &[]),
            Item::Function(function) => {
                let parameters = function.parameters.iter().map(|parameter| parameter.declarator.name);
                (parameters.chain([function.path.name]).collect(), &[])
            }
            Item::Struct(record) => (vec![record.name], &record.members),
            Item::Enum(list) => (list.values.iter().map(|(name, _)| *name).chain([list.name]).collect(), &[]),
            Item::Namespace(namespace) => (namespace.name.into_iter().collect(), &namespace.items),
            Item::ConstantBuffer(buffer) => (Vec::new(), &buffer.members),
            _ => continue,
        };
        names.into_iter().for_each(|name| visit(name, Use::Declaration));
        visit_items(members, Use::Declaration, visit);
    }
}
