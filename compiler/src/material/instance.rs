//! `.dsi` files: a parent, and the settings and parameter values that replace its own.

use std::sync::Arc;

use passlab_dsp::syntax::{DeclarationKind, PragmaArgument, SourceFile, Storage};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Value;
use passlab_model::source::{Location, Span, stem};
use rustc_hash::FxHashMap;

use super::build::{self, Identity, pragmas};
use super::report::Report;
use super::scope::Scope;
use super::uniforms::{Kind, Uniform};
use super::{Checked, Material, codes};

/// The `Parent` of an instance's pragma.
pub(crate) fn parent_argument(file: &SourceFile) -> Option<&PragmaArgument> {
    let (pragma, _) = pragmas(file, "instance").next()?;
    pragma.arguments.iter().find(|argument| argument.key.text == "Parent" && !argument.value.trim().is_empty())
}

/// Where an instance is declared.
pub(super) fn location(file: &SourceFile) -> Location {
    pragmas(file, "instance").next().map_or(file.locate(Span::default()), |(_, at)| at)
}

/// `parent` is `None` if the file names no parent. Otherwise it is that material, or the diagnostic that says why it is
/// unavailable.
pub(super) fn check(file: &Arc<SourceFile>, parent: Option<Result<Arc<Material>, Diagnostic>>) -> Checked {
    let files = std::slice::from_ref(file);
    let mut report = Report::default();
    report.extend(file.diagnostics.iter().cloned());
    if file.uncertain {
        return build::apply_suppressions(report, files, None);
    }
    check_shape(file, &mut report);
    let scope = Scope::new(files, false, &mut Report::default());
    let (overrides, _) = build::check_declarations(&scope, file, &mut report);
    check_overrides(&scope, &overrides, &mut report);
    let parent = match parent {
        Some(Ok(parent)) => parent,
        missing => {
            report.extend(missing.and_then(Result::err));
            return build::apply_suppressions(report, files, None);
        }
    };
    let identity = identity(file, &parent, &overrides, &mut report);
    if report.errors() > 0 {
        return build::apply_suppressions(report, files, None);
    }
    // The parent's check has reported everything else, but other switches and settings may cause new errors.
    let built = build::check(&parent.unit, &parent.headers, Some(identity));
    report.extend(built.unchecked.map(|unchecked| codes::UNREAL_ONLY.at(unchecked.place, unchecked.cause)));
    for error in built.diagnostics.into_iter().filter(Diagnostic::is_error) {
        let broken =
            codes::BROKEN_PARENT.at(location(file), "the parent does not compile with this instance's settings");
        report.add(broken.with_label(error.location, error.message));
    }
    build::apply_suppressions(report, files, built.material.and_then(Arc::into_inner))
}

fn check_shape(file: &SourceFile, report: &mut Report) {
    let lines: Vec<Location> = pragmas(file, "instance").map(|(_, at)| at).collect();
    match &lines[..] {
        _ if file.has_errors() => {}
        [] => report.add(
            codes::NO_INSTANCE_PRAGMA.at(location(file), "an instance needs `#pragma instance(Parent = \"Name\")`"),
        ),
        [first, ..] if parent_argument(file).is_none() => {
            report.add(
                codes::NO_PARENT.at(first.clone(), "an instance needs a `Parent`: a material or another instance"),
            );
        }
        _ => {}
    }
    for again in lines.iter().skip(1) {
        report.add(codes::REPEATED_INSTANCE_PRAGMA.at(again.clone(), "an instance has only one `#pragma instance`"));
    }
    for declaration in &file.declarations {
        let message = match &declaration.kind {
            DeclarationKind::Pragma(pragma) if pragma.name.text == "material" => {
                "an instance's settings go in `#pragma instance`"
            }
            DeclarationKind::Pragma(_) | DeclarationKind::Broken(_) => continue,
            DeclarationKind::Variables(variables) if variables.storage == Storage::Uniform => continue,
            _ => "an instance holds only its pragma and uniforms",
        };
        report.add(codes::FOREIGN_TO_INSTANCE.at(file.locate(declaration.span), message));
    }
}

/// Reports the errors in the overrides that do not depend on the parent.
fn check_overrides(scope: &Scope, overrides: &[Uniform], report: &mut Report) {
    let mut seen = FxHashMap::default();
    for uniform in overrides {
        let (global, name) = (&scope.globals[uniform.global], &uniform.parameter.name);
        if let Some(first) = seen.insert(name, uniform.location.clone()) {
            let again = codes::REPEATED_OVERRIDE.at(uniform.location.clone(), format!("`{name}` is set twice"));
            report.add(again.with_label(first, "it is also set here"));
        }
        if !uniform.has_default && global.declarator.initializer.is_none() {
            let how =
                if matches!(uniform.kind, Kind::Texture(_)) { "`/// @default <asset>`" } else { "an initializer" };
            report.add(codes::OVERRIDE_WITHOUT_VALUE.at(uniform.location.clone(), format!("`{name}` needs {how}")));
        }
        for tag in global.doc.tags().filter(|tag| ["group", "sort", "desc", "slider", "sampler"].contains(&&*tag.key)) {
            let message = format!("`@{}` has no effect in an instance: the parent's counts", tag.key);
            report.add(codes::USELESS_INSTANCE_TAG.at(global.file.locate(tag.span), message));
        }
    }
}

fn identity(file: &SourceFile, parent: &Material, overrides: &[Uniform], report: &mut Report) -> Identity {
    let mut settings = parent.settings.clone();
    let arguments = pragmas(file, "instance").take(1).flat_map(|(pragma, _)| &pragma.arguments);
    let keys: Vec<_> = arguments.filter(|argument| argument.key.text != "Parent").collect();
    settings.apply(file, &keys, true, report);
    let mut uniforms = parent.uniforms.clone();
    for new in overrides.iter().filter(|uniform| uniform.is_settable) {
        report.extend(replace_default(&mut uniforms, new).err().map(|error| *error));
    }
    Identity { name: stem(&file.path).to_owned(), location: location(file), settings, uniforms, instrumentation: None }
}

fn replace_default(uniforms: &mut [Uniform], new: &Uniform) -> Result<(), Box<Diagnostic>> {
    let (name, at) = (&new.parameter.name, new.location.clone());
    let Some(index) = uniforms.iter().position(|old| old.parameter.name == *name) else {
        let names = || uniforms.iter().map(|old| old.parameter.name.as_str());
        let error = match names().find(|old| old.eq_ignore_ascii_case(name)) {
            Some(old) => codes::OVERRIDE_CASE.at(at, format!("the parent spells `{name}` as `{old}`")),
            None => codes::UNKNOWN_OVERRIDE.at(at, format!("the parent has no parameter `{name}`")),
        };
        return Err(Box::new(error.with_suggestion(name, names())));
    };
    let old = &mut uniforms[index];
    if old.kind != new.kind {
        let message = format!("`{name}` is {} here, and {} in the parent", describe(new.kind), describe(old.kind));
        return Err(Box::new(
            codes::OVERRIDE_TYPE.at(at, message).with_label(old.location.clone(), "the parent declares it here"),
        ));
    }
    match (&mut old.parameter.default, &new.parameter.default) {
        // A shorter vector keeps the parent's last components, such as its alpha.
        (Value::Float(old), Value::Float(new)) => old.iter_mut().zip(new).for_each(|(old, new)| *old = *new),
        (old, new) => old.clone_from(new),
    }
    Ok(())
}

fn describe(kind: Kind) -> &'static str {
    match kind {
        Kind::Scalar => "a scalar",
        Kind::Vector => "a vector",
        Kind::Switch => "a `@static` bool",
        Kind::Texture(super::nodes::texture::Dimension::Flat) => "a `Texture2D`",
        Kind::Texture(_) => "a texture with three coordinates",
    }
}
