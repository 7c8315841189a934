//! An HLSL 2021 front end for naga: parse, check to a typed tree, lower, validate, and write WGSL.

mod builtins;
mod check;
pub mod codes;
mod constant;
mod dxc;
mod ir;
pub mod limits;
mod lower;
mod options;
mod output;
mod rewrite;
mod stage;
mod symbols;
pub mod syntax;
mod tree;
mod types;
mod uniformity;
mod wgsl;

use passlab_model::diagnostic::Diagnostic;

pub use options::{Bound, Dxc, Host, InternalNames, Marker, Options, TRACE_MARKER, Tracing, Watch};
pub use output::{Binding, GLOBALS, LOOP_FLAG, Module, Output, TABLES, TRACE};
pub use symbols::{Builtin, Definition, Members, Symbols, TypeInfo, Visibility};
pub use syntax::{Chunk, Includes, Input, NoIncludes, Origin};

/// Compiles one entry point.
pub fn compile(input: &Input<'_>, options: &Options) -> Output {
    let stage::Analysis { parsed, checked, diagnostics } = stage::analyze(input, options);
    generate(&parsed, checked, diagnostics, options)
}

/// The same, for a caller that has looked at the syntax already.
pub fn compile_parsed(parsed: &syntax::Parsed, options: &Options) -> Output {
    let (checked, diagnostics) = check::check(parsed, options);
    generate(parsed, checked, diagnostics, options)
}

fn generate(
    parsed: &syntax::Parsed,
    checked: check::Checked,
    mut diagnostics: Vec<Diagnostic>,
    options: &Options,
) -> Output {
    let entry = checked.entry.filter(|_| !diagnostics.iter().any(Diagnostic::stops_drawing));
    let mut work = parsed.work + checked.work;
    let module =
        entry.and_then(|entry| lower::lower(&checked, entry, &parsed.map, options, &mut diagnostics, &mut work));
    if let Some(entry) = entry.filter(|_| module.is_some() && options.watch.is_none() && options.trace.is_none()) {
        diagnostics.extend(dxc::simulation::check(&checked.program, entry, parsed));
    }
    if options.dxc == Dxc::Unused {
        diagnostics.retain(|it| it.code != codes::HALF_AS_NAME.code);
    }
    diagnostics.iter_mut().filter(|it| !options.dxc.is_sure_to_refuse(it.code)).for_each(Diagnostic::tolerate);
    Output { diagnostics, module, symbols: checked.symbols, work, has_glsl: checked.has_glsl }
}

/// Every intrinsic function.
pub fn intrinsics() -> impl Iterator<Item = Builtin> {
    builtins::INTRINSICS.iter().map(|row| row.builtin)
}

/// The methods of a built-in type such as `Texture2D`.
pub fn methods(type_name: &str) -> impl Iterator<Item = Builtin> + use<> {
    types::Class::named(type_name).into_iter().flat_map(builtins::methods_of).map(|row| row.builtin)
}
