//! From a unit to a material: check every declaration, then run the entry.

use std::collections::BTreeMap;
use std::sync::Arc;

use passlab_dsp::syntax::{DeclarationKind, Linkage, Pragma, SourceFile};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Value;
use passlab_model::source::{FileKind, LineIndex, Location, Span};
use rustc_hash::FxHashSet;

use super::custom::HlslFunction;
use super::eval::{Evaluator, Findings, Instrumentation, Mode};
use super::graph::{Graph, NodeId, Nodes, Op, Texture};
use super::headers::Headers;
use super::report::Report;
use super::roots::Roots;
use super::scope::{Scope, material_name};
use super::settings::Settings;
use super::uniforms::{self, Kind, Uniform};
use super::unit::Unit;
use super::{Checked, Material, Unchecked, codes, limits};

/// What distinguishes a material from the instances that are built from the same unit.
pub(super) struct Identity {
    pub name: String,
    pub location: Location,
    pub settings: Settings,
    pub uniforms: Vec<Uniform>,
    pub instrumentation: Option<Instrumentation>,
}

/// Checks a `.dss` or a `.dsh`. With the identity of an instance, it builds that in place of the file's own material.
pub(super) fn check(unit: &Arc<Unit>, headers: &Arc<Headers>, instance: Option<Identity>) -> Checked {
    let mut report = Report::default();
    if unit.root().is_legacy {
        let message = format!("`{}` is in the 1.x language, which only Unreal reads", unit.root().path);
        report.add(codes::UNREAL_ONLY.at(unit.root().locate(Span::default()), message));
        return apply_suppressions(report, &unit.files, None);
    }
    report.extend(unit.all_files().flat_map(|file| &file.diagnostics).cloned());
    if unit.all_files().any(|file| file.uncertain) {
        return apply_suppressions(report, &unit.files, None);
    }
    report.extend(unit.errors.iter().cloned());
    let (incomplete, none) = (!unit.errors.is_empty(), Headers::default());
    let (mut scope, shared) = match Scope::extending(&headers.scope, &unit.files, incomplete, &mut report) {
        Some(scope) => (scope, &**headers),
        None => (Scope::new(&unit.files, incomplete, &mut report), &none),
    };
    scope.link(unit, &mut report);
    report.extend(shared.diagnostics.iter().cloned());
    let (own_uniforms, references) = check_declarations(&scope, unit.root(), &mut report);
    let uniforms = shared.uniforms.iter().cloned().chain(own_uniforms).collect();
    // Running code that has errors would only add follow-up errors.
    let can_run = report.errors() == 0;
    let entry = find_entry(&scope, unit.root(), &mut report);
    let settings = read_settings(unit, entry.is_some(), &mut report);
    let can_run = can_run && !report.has(codes::UNREAL_ONLY);
    let material = match entry {
        _ if !can_run => None,
        None => {
            run_exports(&scope, unit, &mut report);
            None
        }
        Some((entry, name)) => {
            let location = scope.functions[entry].location();
            let identity = instance.unwrap_or(Identity {
                name: name.to_owned(),
                location,
                settings,
                uniforms,
                instrumentation: None,
            });
            run_entry(unit, headers, &scope, entry, identity, [&shared.references, &references], &mut report)
        }
    };
    apply_suppressions(report, &unit.files, material)
}

/// Applies the files' suppressions. A silenced error stays if nothing else explains why there is no material.
pub(super) fn apply_suppressions(report: Report, files: &[Arc<SourceFile>], material: Option<Material>) -> Checked {
    let (causes, all): (Vec<_>, Vec<_>) =
        report.finish().into_iter().partition(|found| found.code == codes::UNREAL_ONLY.code);
    let unchecked = causes.into_iter().next().map(|cause| Unchecked { cause: cause.message, place: cause.location });
    let material = material.filter(|_| unchecked.is_none());
    let is_silenced = |diagnostic: &Diagnostic| files.iter().any(|file| file.suppressions.covers(diagnostic));
    let fails = all.iter().any(|diagnostic| diagnostic.is_error() && !is_silenced(diagnostic));
    let explains = |diagnostic: &Diagnostic| diagnostic.is_error() && !fails && material.is_none();
    let mut diagnostics: Vec<_> = all.into_iter().filter(|found| !is_silenced(found) || explains(found)).collect();
    let unchecked = unchecked.filter(|_| !fails);
    diagnostics.extend(unchecked.as_ref().zip(files.last()).map(|(unchecked, root)| unchecked.note(&root.path)));
    Checked { diagnostics, material: if fails { None } else { material.map(Arc::new) }, unchecked }
}

/// The call graph, and the globals that any function refers to.
#[derive(Default)]
pub(super) struct References {
    calls: Vec<Vec<(usize, Location)>>,
    named: FxHashSet<usize>,
}

/// The references in the shared headers, followed by those in the rest of the unit.
type UnitReferences<'a> = [&'a References; 2];

fn empty_graph(root: &SourceFile) -> Graph {
    Graph::new(root.locate(Span::default()))
}

/// Checks every declaration, except those that the scope inherits from checked headers.
pub(super) fn check_declarations(scope: &Scope, root: &SourceFile, report: &mut Report) -> (Vec<Uniform>, References) {
    let graph = empty_graph(root);
    let mut checker = Evaluator::new(scope, &graph, root, Mode::Check);
    let uniforms = uniforms::declared(scope, &mut checker);
    (scope.inherited.structs..scope.structs.len()).for_each(|index| drop(checker.fields(index)));
    (scope.inherited.functions..scope.functions.len()).for_each(|index| checker.evaluate_alone(index));
    let Findings { calls, named, .. } = checker.findings;
    report.extend(checker.report.finish());
    report_cycles(scope, &calls, report);
    (uniforms, References { calls, named })
}

/// Reports each call that closes a cycle. The search keeps its own stack, since call chains may be long.
fn report_cycles(scope: &Scope, calls: &[Vec<(usize, Location)>], report: &mut Report) {
    let (mut visited, mut active) = (vec![false; calls.len()], vec![false; calls.len()]);
    for start in scope.inherited.functions..calls.len() {
        let mut path = if visited[start] { Vec::new() } else { vec![(start, calls[start].iter())] };
        while let Some((caller, remaining)) = path.last_mut() {
            (visited[*caller], active[*caller]) = (true, true);
            match remaining.next() {
                Some((callee, at)) if active[*callee] => {
                    let function = &scope.functions[*callee];
                    let rule = if function.custom.is_some() { codes::CUSTOM_CYCLE } else { codes::RECURSION };
                    report.add(rule.at(at.clone(), format!("this call makes `{}` call itself", function.name())));
                }
                Some((callee, _)) if !visited[*callee] => path.push((*callee, calls[*callee].iter())),
                Some(_) => {}
                None => {
                    active[*caller] = false;
                    path.pop();
                }
            }
        }
    }
}

fn exported<'s>(scope: &'s Scope, root: &'s SourceFile) -> impl Iterator<Item = usize> + 's {
    let is_source = FileKind::of(&root.path) == Some(FileKind::Material);
    (scope.inherited.functions..scope.functions.len()).filter(move |index| {
        let function = &scope.functions[*index];
        is_source && function.syntax.linkage == Linkage::Export && function.file.path == root.path
    })
}

fn find_entry<'a>(scope: &Scope<'a>, root: &SourceFile, report: &mut Report) -> Option<(usize, &'a str)> {
    let name = |index: usize| material_name(scope.functions[index].doc, scope.functions[index].syntax);
    let entry = exported(scope, root).find_map(|index| Some((index, name(index)?)))?;
    for other in exported(scope, root).filter(|index| *index != entry.0) {
        let (rule, message) = match name(other) {
            Some(_) => (codes::SECOND_ENTRY, "a file can export only one material"),
            None => (codes::ENTRY_WITH_EXPORTS, "a file that exports a material can export nothing else"),
        };
        let extra = rule.at(scope.functions[other].location(), message);
        report.add(extra.with_label(scope.functions[entry.0].location(), "this is its material"));
    }
    Some(entry)
}

/// The pragmas of this name in a file, each with its whole line.
pub(super) fn pragmas<'f>(file: &'f SourceFile, name: &'f str) -> impl Iterator<Item = (&'f Pragma, Location)> {
    file.declarations.iter().filter_map(move |declaration| match &declaration.kind {
        DeclarationKind::Pragma(pragma) if pragma.name.text == name => Some((pragma, file.locate(declaration.span))),
        _ => None,
    })
}

fn read_settings(unit: &Unit, has_entry: bool, report: &mut Report) -> Settings {
    let root = unit.root();
    for file in &unit.files {
        for (_, at) in pragmas(file, "instance") {
            report.add(codes::MISPLACED_DECLARATION.at(at, "`#pragma instance` belongs in a .dsi file"));
        }
        if file.path == root.path && (has_entry || root.has_errors()) {
            continue;
        }
        for (_, at) in pragmas(file, "material") {
            let unused =
                codes::SETTINGS_WITHOUT_ENTRY.at(at, "this file exports no material, so these settings do nothing");
            report.add(unused.with_help("a material is `export void Name(inout material m)`"));
        }
    }
    let arguments: Vec<_> = pragmas(root, "material").flat_map(|(pragma, _)| &pragma.arguments).collect();
    let mut settings = Settings::default();
    settings.apply(root, &arguments, false, report);
    settings
}

/// A file of exported functions stands for Unreal's function assets. It is checked, and makes no material.
fn run_exports(scope: &Scope, unit: &Unit, report: &mut Report) {
    let root = unit.root();
    let graph = empty_graph(root);
    let mut runner = Evaluator::new(scope, &graph, root, Mode::Run);
    runner.collections = Some(&unit.collections);
    for index in exported(scope, root) {
        runner.evaluate_alone(index);
        if let Some((at, _)) = runner.findings.pass_output.take() {
            report.add(
                codes::INERT_PASS_OUTPUT
                    .at(at, "`UE.DreamPassOutput` counts only in a material, not in an exported function"),
            );
        }
    }
    report.extend(runner.report.finish());
}

fn run_entry(
    unit: &Arc<Unit>,
    headers: &Arc<Headers>,
    scope: &Scope,
    entry: usize,
    identity: Identity,
    references: UnitReferences,
    report: &mut Report,
) -> Option<Material> {
    let Identity { name, location, settings, uniforms, instrumentation } = identity;
    let graph = empty_graph(unit.root());
    let mut runner = Evaluator::new(scope, &graph, unit.root(), Mode::Run);
    runner.collections = Some(&unit.collections);
    runner.post_process = settings.is_post_process();
    for uniform in uniforms.iter().filter(|uniform| uniform.kind == Kind::Switch) {
        let on = uniform.parameter.default != Value::Float(vec![0.0]);
        runner.switches.insert(scope.globals[uniform.global].public_name(), on);
    }
    if let Some(instrumentation) = instrumentation {
        runner.start_log(instrumentation);
        let numbers = uniforms.iter().filter(|uniform| matches!(uniform.kind, Kind::Scalar | Kind::Vector));
        numbers.for_each(|uniform| runner.log_uniform(uniform.global));
    }
    let fields = runner.evaluate_entry(entry);
    let Evaluator { report: run_report, findings, trace, .. } = runner;
    let failed = run_report.errors() > 0;
    report.extend(run_report.finish());
    if failed {
        return None;
    }
    let roots = Roots::new(&graph, &fields, &findings, &settings, &location, report);
    let written: Vec<NodeId> = fields.iter().flatten().map(|term| term.id).chain(roots.all()).collect();
    let lifted_widths = findings.lifted_widths;
    let nodes = graph.finish();
    let errors = report.errors();
    roots.check(&nodes, &settings, report);
    if report.errors() > errors {
        return None;
    }
    report_unread(&uniforms, &globals_read(&nodes, &nodes.reached(written, |_| true)), references, &location, report);

    let reached = nodes.reached(roots.all(), |_| true);
    let read = globals_read(&nodes, &reached);
    if read.len() > limits::PARAMETERS {
        report.add(codes::TOO_LARGE.at(location, format!("a material can read {} uniforms", limits::PARAMETERS)));
        return None;
    }
    let functions = custom_functions(scope, &nodes, &reached, references, &lifted_widths);
    report.extend(clash_of_names(scope, &functions));
    report.extend(unbound_lookup(scope, &nodes, &reached, &functions, &settings));
    let mut seen = FxHashSet::default();
    let textures = reached.iter().flat_map(|id| nodes[*id].op.textures().iter().map(|texture| (texture.clone(), *id)));
    Some(Material {
        name,
        location,
        unit: unit.clone(),
        headers: headers.clone(),
        settings,
        block: (0..uniforms.len()).filter(|index| read.contains(&uniforms[*index].global)).collect(),
        uniforms,
        textures: textures.filter(|(texture, _)| seen.insert(texture.clone())).collect(),
        functions,
        nodes,
        roots,
        emitted: Default::default(),
        trace,
    })
}

fn globals_read(nodes: &Nodes, reached: &[NodeId]) -> FxHashSet<usize> {
    let mut read = FxHashSet::default();
    for op in reached.iter().map(|id| &nodes[*id].op) {
        if let Op::Parameter(index) = op {
            read.insert(*index);
        }
        for texture in op.textures() {
            if let Texture::Parameter { index, .. } = texture {
                read.insert(*index);
            }
        }
    }
    read
}

fn report_unread(
    uniforms: &[Uniform],
    read: &FxHashSet<usize>,
    references: UnitReferences,
    material: &Location,
    report: &mut Report,
) {
    // An instance may flip a static switch, and may then read any uniform that the code refers to.
    let has_switch = uniforms.iter().any(|uniform| uniform.kind == Kind::Switch);
    let is_named = |global: &usize| references.iter().any(|part| part.named.contains(global));
    let is_read = |global: &usize| read.contains(global) || (has_switch && is_named(global));
    for uniform in uniforms {
        if uniform.is_settable && uniform.location.path == material.path && !is_read(&uniform.global) {
            let message = format!("no output depends on `{}`, so it is dropped", uniform.parameter.name);
            report.add(codes::UNREAD_UNIFORM.at(uniform.location.clone(), message));
        }
    }
}

/// The functions of a material and of its function assets become one shader here, so they need different names.
fn clash_of_names(scope: &Scope, functions: &BTreeMap<usize, HlslFunction>) -> Option<Diagnostic> {
    let mut seen = FxHashSet::default();
    let again =
        functions.keys().map(|index| &scope.functions[*index]).find(|function| !seen.insert(function.name()))?;
    let message = format!("two of its sources each have a `@custom` function `{}`", again.name());
    Some(codes::UNREAL_ONLY.at(again.location(), message))
}

/// Warns of the first `SceneTextureLookup`, unless a node makes Unreal bind the scene's textures.
fn unbound_lookup(
    scope: &Scope,
    nodes: &Nodes,
    reached: &[NodeId],
    functions: &BTreeMap<usize, HlslFunction>,
    settings: &Settings,
) -> Option<Diagnostic> {
    let call = functions.keys().map(|index| &scope.functions[*index]).find_map(|function| {
        let (_, span) = function.custom.as_ref()?.calls.iter().find(|(name, _)| name == "SceneTextureLookup")?;
        Some(function.file.locate(*span))
    })?;
    let is_node = |id: &NodeId| matches!(nodes[*id].op.textures(), [Texture::Scene(_) | Texture::PostProcessInput(_)]);
    // An opaque material gets an error for it later.
    let may_read = settings.is_post_process() || settings.blend_mode.is_blended();
    (may_read && !reached.iter().any(is_node)).then(|| {
        let id = if settings.is_post_process() { "PostProcessInput0" } else { "SceneDepth" };
        codes::LOOKUP_WITHOUT_NODE
            .at(call, "Unreal binds the scene's textures only if the material also has a `SceneTexture` node")
            .with_help(format!(
                "pass `UE.SceneTexture(SceneTextureId = {id}).Color` to the function, even if it is not used"
            ))
    })
}

fn custom_functions(
    scope: &Scope,
    nodes: &Nodes,
    reached: &[NodeId],
    references: UnitReferences,
    lifted_widths: &[Vec<usize>],
) -> BTreeMap<usize, HlslFunction> {
    let (mut functions, mut lines) = (BTreeMap::new(), BTreeMap::new());
    let mut pending: Vec<usize> = reached.iter().filter_map(|id| nodes[*id].op.function()).collect();
    while let Some(index) = pending.pop() {
        let function = &scope.functions[index];
        if let (Some(body), false) = (&function.custom, functions.contains_key(&index)) {
            let calls = references.iter().filter_map(|part| part.calls.get(index)).flatten();
            let callees = calls.map(|(callee, _)| *callee);
            let callees: Vec<usize> = callees.filter(|callee| scope.functions[*callee].custom.is_some()).collect();
            pending.extend(&callees);
            let lines = lines.entry(&function.file.path).or_insert_with(|| LineIndex::new(&function.file.text));
            functions.insert(index, HlslFunction::new(function, body, lines, &lifted_widths[index], callees));
        }
    }
    functions
}
