//! The names that a pass gives its reads, writes and params. In Unreal, those of an HLSL pass are macros.

use passlab_model::keys::PassKey;
use passlab_model::pipeline::PassCode;
use passlab_model::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Binder;
use super::pass_builder::PassBuilder;
use crate::{codes, hlsl};

/// A slot's name plus one of these suffixes is defined in HLSL too, as `MaskSize` is for `Mask`.
pub const READ_SUFFIXES: &[&str] = &["Size", "UVRect"];
pub const WRITE_SUFFIXES: &[&str] = &["Size"];
const COMPUTE_BODY_NAMES: &[&str] = &["Id", "GroupId", "LocalId", "LocalIndex"];
const PIXEL_BODY_NAMES: &[&str] = &["SvPosition", "Pixel", "UV"];

struct Slot<'a> {
    name: &'a str,
    statement: &'static str,
    span: Span,
    suffixes: &'static [&'static str],
    /// Whether the name itself is a macro. A pixel shader's output is a variable instead.
    is_macro: bool,
}

impl Slot<'_> {
    fn macros(&self) -> impl Iterator<Item = String> {
        let own = self.is_macro.then(|| self.name.to_owned());
        own.into_iter().chain(self.suffixes.iter().map(|suffix| [self.name, suffix].concat()))
    }
}

/// Lists the reads, then the writes, then the params.
fn slots<'a>(pass: &'a PassBuilder) -> impl Iterator<Item = Slot<'a>> {
    let slot = |name, statement, span, suffixes, is_macro| Slot { name, statement, span, suffixes, is_macro };
    let reads = pass.reads.iter().map(move |read| slot(read.slot(), "read", read.span, READ_SUFFIXES, true));
    let writes =
        pass.writes.iter().map(move |write| slot(write.slot(), "write", write.span, WRITE_SUFFIXES, pass.is_compute()));
    reads.chain(writes).chain(pass.params.iter().map(move |param| slot(&param.name, "param", param.span, &[], true)))
}

impl Binder<'_> {
    pub(super) fn slots(&mut self, pass: &PassBuilder) {
        let (mut names, mut macros) = (FxHashMap::default(), FxHashMap::default());
        for slot in slots(pass) {
            let key = if pass.runs_hlsl() {
                ("", slot.name.to_owned())
            } else {
                (slot.statement, slot.name.to_ascii_lowercase())
            };
            let first = *names.entry(key).or_insert(slot.span);
            if first != slot.span {
                let repeated =
                    self.at(codes::SLOT_CLASH, slot.span, format!("this pass already uses the name `{}`", slot.name));
                let repeated = repeated.with_label(self.file.locate(first), "used here");
                self.report(
                    repeated.with_help(format!("give one of them another name: `{} Name = ...;`", slot.statement)),
                );
            } else if pass.runs_hlsl() {
                self.hlsl_slot(pass, &slot, &mut macros);
            }
        }
    }

    fn hlsl_slot(&mut self, pass: &PassBuilder, slot: &Slot, macros: &mut FxHashMap<String, Span>) {
        let (main, generated) = match pass.is_compute() {
            true => ("DreamPassMainCS", COMPUTE_BODY_NAMES),
            false => ("DreamPassMainPS", PIXEL_BODY_NAMES),
        };
        if slot.name.starts_with("DP_") {
            return self.error(codes::SLOT_CLASH, slot.span, "names that start with `DP_` are reserved");
        }
        if matches!(pass.code, Some(PassCode::Body(_))) && generated.contains(&slot.name) {
            let message = format!("the statements of this pass's block already have a `{}`", slot.name);
            self.error(codes::GENERATED_NAME, slot.span, message);
        }
        for name in slot.macros() {
            let first = *macros.entry(name.clone()).or_insert(slot.span);
            let message = |what| format!("this defines `{name}`, which is {what}");
            if pass.entry() == Some(&name) || name == main {
                return self.error(codes::SLOT_CLASH, slot.span, message("the name of the pass's entry function"));
            } else if first != slot.span {
                return self.error_with_label(
                    codes::SLOT_CLASH,
                    slot.span,
                    message("already defined"),
                    (first, "this defines it too"),
                );
            }
        }
    }

    /// Checks the file's `hlsl` block. It is compiled, without its entries, in front of every inline pass, so it must
    /// not use their macros, and no code can call one of its entries.
    pub(super) fn shared_code(&mut self, passes: &[PassBuilder]) {
        let Some((block, top_level)) = self.shared.take().filter(|_| !self.gaps.any) else { return };
        let named: FxHashSet<&str> = passes
            .iter()
            .filter(|pass| matches!(pass.code, Some(PassCode::Shared { .. })))
            .filter_map(PassBuilder::entry)
            .collect();
        let entries: Vec<&hlsl::Function> =
            top_level.functions.iter().filter(|function| named.contains(function.name.as_str())).collect();
        let entry_around = |span: Span| {
            let entry = entries.get(entries.partition_point(|entry| entry.span.end <= span.start))?;
            (entry.span.start <= span.start).then_some(entry.name.as_str())
        };
        let (file, identifiers) = (self.file, hlsl::block_identifiers(self.file, block.code));
        let mut macros = defined_macros(passes);
        for identifier in identifiers.iter().filter(|identifier| entry_around(identifier.span).is_none()) {
            if let Some((name, (pass, place))) = macros.remove_entry(file.slice(identifier.span)) {
                let message = format!("shared code cannot use the name `{name}`: pass `{pass}` defines it as a macro");
                self.error_with_label(codes::MACRO_IN_SHARED_CODE, identifier.span, message, (place, "defined here"));
            }
        }
        if entries.is_empty() {
            return;
        }
        let defined: FxHashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        let own_blocks = passes.iter().filter(|pass| pass.runs_hlsl()).filter_map(|pass| pass.block);
        for call in identifiers.into_iter().chain(own_blocks.flat_map(|own| hlsl::block_identifiers(file, own.code))) {
            let name = file.slice(call.span);
            if call.is_called && defined.contains(name) && entry_around(call.span) != Some(name) {
                let called = self.at(
                    codes::ENTRY_CALLED,
                    call.span,
                    format!("`{name}` is a pass's entry, which other code cannot see"),
                );
                self.report(called.with_help("move what both need into a function of its own"));
            }
        }
    }
}

/// Maps each macro of an inline pass to the first pass and statement that define it.
fn defined_macros<'a>(passes: &[PassBuilder<'a>]) -> FxHashMap<String, (&'a str, Span)> {
    let mut macros = FxHashMap::default();
    for pass in passes.iter().filter(|pass| !matches!(pass.code, None | Some(PassCode::File { .. }))) {
        let entry = pass.entry().map(|entry| (entry.to_owned(), pass.place(PassKey::Entry)));
        let bound = slots(pass).flat_map(|slot| slot.macros().map(|name| (name, slot.span)).collect::<Vec<_>>());
        for (name, place) in bound.chain(entry) {
            macros.entry(name).or_insert((pass.name(), place));
        }
    }
    macros
}
