//! Finds a pass's HLSL, and checks that its entry function is there.

use passlab_model::keys::PassKey;
use passlab_model::pipeline::{HlslBlock, PassCode};
use passlab_model::source::{FilePath, Location, Span};

use super::Binder;
use super::pass_builder::PassBuilder;
use crate::codes;
use crate::hlsl::{Liveness, TopLevel};
use crate::syntax;

pub(crate) const DEFAULT_ENTRY: &str = "Main";

/// The result of searching HLSL for an entry function.
pub(super) enum EntryLookup {
    Found {
        /// It is `None` unless the function has a `[numthreads]` of three plain numbers.
        group_size: Option<[u32; 3]>,
        /// Where that attribute is, if an `#if` may have selected another size.
        doubtful: Option<(Location, Liveness)>,
    },
    /// The list names the functions that do exist.
    Missing(Vec<String>),
    /// The function may be in an included file that cannot be read.
    Hidden,
}

impl EntryLookup {
    /// `path` is the file that `top_level` was made from.
    pub fn find(top_level: &TopLevel, path: &FilePath, name: &str) -> Self {
        match top_level.function(name) {
            Some(function) => Self::Found {
                group_size: function.group_size(),
                doubtful: top_level.doubtful_numthreads(name).map(|used| (used.span.in_file(path), used.liveness)),
            },
            None => Self::Missing(top_level.functions.iter().map(|function| function.name.clone()).collect()),
        }
    }
}

impl PassBuilder<'_> {
    pub(super) fn entry(&self) -> Option<&str> {
        self.code.as_ref()?.entry()
    }

    fn entry_place(&self) -> Span {
        self.statement(PassKey::Entry).or(self.block.map(|block| block.word)).unwrap_or(self.name_span())
    }
}

impl Binder<'_> {
    pub(super) fn hlsl_text(&self, block: syntax::HlslBlock) -> HlslBlock {
        HlslBlock { text: self.file.slice(block.code).to_owned(), span: block.code }
    }

    pub(super) fn locate_code(&self, pass: &mut PassBuilder) -> Option<PassCode> {
        pass.runs_hlsl().then_some(())?;
        let entry = pass.values.entry.clone();
        if pass.statement(PassKey::Shader).is_some() {
            return Some(PassCode::File {
                written: pass.values.shader.clone()?,
                virtual_path: String::new(),
                entry: entry?,
            });
        }
        let Some(block) = pass.block else { return Some(PassCode::Shared { entry: entry? }) };
        pass.top_level = TopLevel::of_block(self.file, block.code);
        Some(match pass.top_level.has_declarations {
            true => PassCode::Block { block: self.hlsl_text(block), entry: entry.unwrap_or(DEFAULT_ENTRY.into()) },
            false => PassCode::Body(self.hlsl_text(block)),
        })
    }

    pub(super) fn no_code(&mut self, pass: &PassBuilder) {
        let material = if pass.is_compute() { "" } else { "a `Material`, " };
        let missing =
            self.at(codes::MISSING_KEY, pass.name_span(), format!("pass `{}` has nothing to run", pass.name()));
        self.report(missing.with_help(format!(
            "give it {material}an `hlsl` block, an `Entry` of the file's block, or a `Shader` and an `Entry`"
        )));
    }

    pub(super) fn code(&mut self, pass: &mut PassBuilder) {
        match (&pass.code, &self.shared) {
            (None, _) if pass.values.shader.is_some() => {
                let message = "a `Shader` needs an `Entry` that names the function to run";
                self.error(codes::MISSING_KEY, pass.place(PassKey::Shader), message);
            }
            (None, _) => self.no_code(pass),
            (Some(PassCode::File { .. }), _) => {}
            (Some(PassCode::Body(_)), _) => self.body(pass),
            (Some(PassCode::Block { entry, .. }), _) => {
                let found = EntryLookup::find(&pass.top_level, &self.file.path, entry);
                self.entry(pass, found, "the pass's `hlsl` block");
            }
            (Some(PassCode::Shared { entry }), Some((_, top_level))) => {
                let found = EntryLookup::find(top_level, &self.file.path, entry);
                self.entry(pass, found, "the file's `hlsl` block");
            }
            (Some(PassCode::Shared { .. }), None) if self.gaps.any => pass.fault = Some("its entry is missing".into()),
            (Some(PassCode::Shared { entry }), None) => {
                let missing = self.at(
                    codes::BAD_ENTRY,
                    pass.entry_place(),
                    format!("the file has no `hlsl` block to hold `{entry}`"),
                );
                self.report(missing.with_help("add one outside the passes, or name a file with `Shader`"));
            }
        }
    }

    fn body(&mut self, pass: &PassBuilder) {
        if let Some(statement) = pass.statement(PassKey::Entry) {
            let message = "this pass's block holds statements and no functions, so there is no entry to name";
            self.error(codes::ENTRY_WITH_BODY, statement, message);
        }
        for include in &pass.top_level.includes {
            let misplaced =
                self.at(codes::INCLUDE_IN_BODY, include.line, "this `#include` would land inside a function");
            self.report(misplaced.with_help("move it to an `hlsl` block outside the passes"));
        }
    }

    /// Checks the entry against its pass. `holder` names the block or the file that was searched, for messages.
    pub(super) fn entry(&mut self, pass: &mut PassBuilder, found: EntryLookup, holder: &str) {
        let (name, place) = (pass.entry().unwrap_or_default().to_owned(), pass.entry_place());
        match found {
            EntryLookup::Missing(known) => {
                let mut missing = self.at(codes::BAD_ENTRY, place, format!("{holder} has no function `{name}`"));
                if let Some(near) = passlab_model::diagnostic::closest(&name, known.iter().map(String::as_str))
                    .or(known.last().map(String::as_str))
                {
                    missing = missing.with_help(format!("to run `{near}`, write `Entry = {near};`"));
                    if passlab_model::diagnostic::closest(&name, [near]).is_some() {
                        missing = self.file.with_respelling(missing, "Entry", &name, near);
                    }
                }
                self.report(missing);
            }
            EntryLookup::Found { group_size: Some(_), .. } if !pass.is_compute() => {
                self.error(
                    codes::BAD_ENTRY,
                    place,
                    format!("`{name}` has `[numthreads]`, so only a `compute` pass can run it"),
                );
            }
            EntryLookup::Found { group_size: Some(size @ [x, y, z]), doubtful } => {
                pass.group_size = Some(size);
                if let Some((attribute, liveness)) = doubtful {
                    let why = match liveness {
                        Liveness::Dead => "although an `#if` removes that attribute",
                        Liveness::Conditional | Liveness::Live => "whichever attribute its `#if` selects",
                    };
                    let message = format!("`{name}` runs with `[numthreads({x}, {y}, {z})]`, {why}");
                    let warning = self.at(codes::CONDITIONAL_NUMTHREADS, place, message);
                    self.report(
                        warning
                            .with_label(attribute, "the first one counts, as in Unreal")
                            .with_help("delete the ones that you do not use, or turn them into comments"),
                    );
                }
                if pass.values.threads.is_some_and(|threads| threads != size) {
                    let message =
                        format!("`{name}` has `[numthreads({x}, {y}, {z})]`, which is not what `Threads` says");
                    self.report(
                        self.at(codes::THREADS_MISMATCH, pass.place(PassKey::Threads), message)
                            .with_help("leave `Threads` out"),
                    );
                }
            }
            EntryLookup::Found { group_size: None, .. } | EntryLookup::Hidden
                if pass.is_compute() && pass.values.threads.is_none() =>
            {
                let message = format!("no `[numthreads(x, y, z)]` of three plain numbers was found on `{name}`");
                self.report(self.at(codes::UNKNOWN_GROUP_SIZE, place, message).with_help("add one, or set `Threads`"));
            }
            EntryLookup::Found { group_size: None, .. } | EntryLookup::Hidden => {}
        }
    }
}
