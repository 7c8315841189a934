//! The outline of a file: what it declares, from its syntax alone.

use passlab_dsp::hlsl::TopLevel;
use passlab_dsp::syntax::{DeclarationKind, Name, Pass, PassStatementKind, SourceFile, Variables};
use passlab_model::editor::{DocumentSymbol, SymbolKind};
use passlab_model::order::Order;
use passlab_model::source::{FileKind, Span, oversized};

use super::{Editor, hlsl};

/// A detail shares a line with its name, so it is cut to about this many bytes.
const DETAIL_LENGTH: usize = 120;

impl Editor<'_> {
    /// What the file declares outside the bodies of its functions, in the order of the text.
    pub fn document_symbols(&self, path: &str) -> Vec<DocumentSymbol> {
        let symbols = match FileKind::of(path) {
            Some(FileKind::Hlsl) => {
                let text = self.sources.read(path).filter(|text| oversized(text).is_none());
                text.map(|text| hlsl::outline(&text, Span::new(0, text.len())))
            }
            Some(FileKind::Pipeline | FileKind::Material | FileKind::Instance | FileKind::Header) => {
                self.library.open(path).map(|file| outline(&file))
            }
            _ => None,
        };
        nested(symbols.unwrap_or_default())
    }
}

/// Sorts the symbols, and gives each its depth.
fn nested(symbols: Vec<DocumentSymbol>) -> Vec<DocumentSymbol> {
    let mut order: Vec<(u32, usize)> = symbols.iter().map(|symbol| symbol.span.start).zip(0..).collect();
    order.order();
    let mut ends: Vec<u32> = Vec::new();
    let with_depth = |(_, index): (u32, usize)| {
        let symbol = &symbols[index];
        while ends.pop_if(|end| *end < symbol.span.end).is_some() {}
        ends.push(symbol.span.end);
        DocumentSymbol { depth: ends.len() as u32 - 1, ..symbol.clone() }
    };
    order.into_iter().map(with_depth).collect()
}

pub(super) fn symbol(name: &str, name_span: Span, kind: SymbolKind, detail: &str, span: Span) -> DocumentSymbol {
    let shown = &detail[..detail.floor_char_boundary(DETAIL_LENGTH)];
    let mut line = shown.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    if shown.len() < detail.len() {
        line.push('…');
    }
    DocumentSymbol { name: name.to_owned(), kind, detail: line, span: span.to(name_span), name_span, depth: 0 }
}

/// The symbols of a `.dsp`, `.dss`, `.dsi` or `.dsh` file, in no particular order.
pub(super) fn outline(file: &SourceFile) -> Vec<DocumentSymbol> {
    let mut outline = Outline { file, symbols: Vec::new() };
    for declaration in &file.declarations {
        let span = declaration.span;
        match &declaration.kind {
            DeclarationKind::Variables(group) => {
                let kind = if group.storage.is_constant() { SymbolKind::Constant } else { SymbolKind::Variable };
                outline.variables(group, kind, span);
            }
            DeclarationKind::Function(function) => {
                let parameters: Vec<&str> = function.parameters.iter().map(|each| file.slice(each.span)).collect();
                let detail = format!("{} ({})", function.return_type.text, parameters.join(", "));
                outline.add(&function.name, SymbolKind::Function, &detail, span);
            }
            DeclarationKind::Struct(record) => {
                outline.add(&record.name, SymbolKind::Type, "struct", span);
                record
                    .fields
                    .iter()
                    .for_each(|field| outline.variables(&field.variables, SymbolKind::Member, field.span));
            }
            DeclarationKind::Buffer(buffer) => outline.add(&buffer.name, SymbolKind::Buffer, &buffer.format.text, span),
            DeclarationKind::Pass(pass) => outline.pass(pass, span),
            DeclarationKind::Hlsl(block) => outline.symbols.extend(hlsl::outline(&file.text, block.code)),
            DeclarationKind::Pragma(_) | DeclarationKind::Include(_) | DeclarationKind::Broken(_) => {}
        }
    }
    outline.symbols
}

struct Outline<'a> {
    file: &'a SourceFile,
    symbols: Vec<DocumentSymbol>,
}

impl Outline<'_> {
    fn add(&mut self, name: &Name, kind: SymbolKind, detail: &str, span: Span) {
        self.symbols.push(symbol(&name.text, name.span, kind, detail, span));
    }

    fn variables(&mut self, group: &Variables, kind: SymbolKind, whole: Span) {
        for declarator in &group.declarators {
            let span = if group.declarators.len() == 1 { whole } else { declarator.span };
            self.add(&declarator.name, kind, &group.ty.text, span);
        }
    }

    fn pass(&mut self, pass: &Pass, span: Span) {
        self.add(&pass.name, SymbolKind::Pass, &pass.kind.text, span);
        for statement in &pass.statements {
            let span = statement.span;
            match &statement.kind {
                PassStatementKind::Read(binding) => {
                    let detail = format!(
                        "read {}",
                        self.file.slice(binding.buffer.span.to(binding.previous.unwrap_or(binding.buffer.span)))
                    );
                    self.add(binding.slot_name(), SymbolKind::Buffer, &detail, span);
                }
                PassStatementKind::Write(binding) => {
                    self.add(binding.slot_name(), SymbolKind::Buffer, &format!("write {}", binding.buffer.text), span);
                }
                PassStatementKind::Param(param) => self.add(&param.key, SymbolKind::Parameter, "param", span),
                // The variables of a block of statements are locals.
                PassStatementKind::Hlsl(block) if TopLevel::new(&self.file.text, block.code).has_declarations => {
                    self.symbols.extend(hlsl::outline(&self.file.text, block.code));
                }
                PassStatementKind::Hlsl(_) | PassStatementKind::Setting(_) | PassStatementKind::Broken => {}
            }
        }
    }
}
