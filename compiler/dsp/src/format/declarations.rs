use passlab_model::source::Span;

use super::expressions::listed;
use super::printer::Printer;
use crate::syntax::*;

pub(crate) fn doc_line(line: &DocLine) -> String {
    let tags = line.tags.iter().map(|tag| format!("@{} {}", tag.key, tag.value).trim_end().to_owned());
    let pieces: Vec<String> =
        Some(line.free_text.clone()).filter(|text| !text.is_empty()).into_iter().chain(tags).collect();
    format!("/// {}", pieces.join("   ")).trim_end().to_owned()
}

fn binding(word: &str, binding: &Binding) -> String {
    let slot = binding.slot.as_ref().map(|slot| format!("{} = ", slot.text)).unwrap_or_default();
    format!("{word} {slot}{}{};", binding.buffer.text, if binding.previous.is_some() { ".Previous" } else { "" })
}

impl Printer<'_> {
    pub(super) fn declaration(&mut self, Declaration { doc, kind, span }: &Declaration) {
        let line = match kind {
            DeclarationKind::Pragma(pragma) => self.pragma(pragma, *span),
            DeclarationKind::Include(Include { path, is_import: true, .. }) => format!("import \"{path}\";"),
            DeclarationKind::Include(Include { path, .. }) => format!("#include \"{path}\""),
            DeclarationKind::Variables(variables) => self.variables(variables),
            DeclarationKind::Buffer(Buffer { name, format, arguments, arguments_span }) => {
                let arguments = arguments_span.map(|_| format!("({})", listed(arguments, |each| self.setting(each))));
                format!("buffer {} : {}{};", name.text, format.text, arguments.unwrap_or_default())
            }
            DeclarationKind::Broken(_) => self.file.slice(*span).to_owned(),
            DeclarationKind::Hlsl(block) => return self.raw(doc, *span, "hlsl", block.code),
            DeclarationKind::Pass(pass) => return self.pass(doc, *span, pass),
            DeclarationKind::Function(function) => return self.function(doc, *span, function),
            DeclarationKind::Struct(structure) => return self.structure(doc, *span, structure),
        };
        self.leaf(doc, *span, &line);
    }

    fn pragma(&self, pragma: &Pragma, span: Span) -> String {
        let argument = |PragmaArgument { key, value, quoted, .. }: &PragmaArgument| {
            format!("{} = {}", key.text, if *quoted { quote(value) } else { value.clone() })
        };
        match pragma.name.text.as_str() {
            name if PRAGMAS_WITH_KEYS.contains(&name) => {
                format!("#pragma {name}({})", listed(&pragma.arguments, argument))
            }
            _ => format!("#pragma {}", self.file.slice(Span { start: pragma.name.span.start, ..span })),
        }
    }

    fn pass(&mut self, doc: &Doc, span: Span, pass: &Pass) {
        self.open(doc, span, pass.body.start);
        self.line(&format!("pass {} : {}", pass.name.text, pass.kind.text));
        self.braces(span.end, "}", |printer| pass.statements.iter().for_each(|each| printer.pass_statement(each)));
        self.close(span);
    }

    fn pass_statement(&mut self, PassStatement { kind, span }: &PassStatement) {
        let line = match kind {
            PassStatementKind::Setting(setting) => format!("{};", self.setting(setting)),
            PassStatementKind::Param(setting) => format!("param {};", self.setting(setting)),
            PassStatementKind::Read(read) => binding("read", read),
            PassStatementKind::Write(write) => binding("write", write),
            PassStatementKind::Broken => self.file.slice(*span).to_owned(),
            PassStatementKind::Hlsl(block) => return self.raw(&Doc::default(), *span, "hlsl", block.code),
        };
        self.leaf(&Doc::default(), *span, &line);
    }

    fn function(&mut self, doc: &Doc, span: Span, function: &Function) {
        let linkage = match function.linkage {
            Linkage::Internal => "",
            Linkage::Export => "export ",
            Linkage::Extern => "extern ",
        };
        let parameters = listed(&function.parameters, |parameter| self.parameter(parameter));
        let head = format!("{linkage}{} {}({parameters})", function.return_type.text, function.name.text);
        match &function.body {
            FunctionBody::None => self.leaf(doc, span, &format!("{head};")),
            FunctionBody::Custom(code) => self.raw(doc, span, &head, *code),
            FunctionBody::Graph(block) => {
                self.open(doc, span, block.span.start);
                self.line(&head);
                self.block(block);
                self.close(span);
            }
        }
    }

    fn parameter(&self, parameter: &Parameter) -> String {
        let words = self.file.tokens_in(Span { end: parameter.ty.span.end, ..parameter.span }).iter();
        let head: Vec<&str> = words.map(|word| self.file.slice(word.span)).collect();
        format!("{} {}", head.join(" "), self.declarator(&parameter.declarator))
    }

    fn structure(&mut self, doc: &Doc, span: Span, structure: &Struct) {
        self.open(doc, span, structure.name.span.end);
        self.line(&format!("struct {}", structure.name.text));
        self.braces(span.end, "};", |printer| {
            for field in &structure.fields {
                printer.leaf(&Doc::default(), field.span, &printer.variables(&field.variables));
            }
        });
        self.close(span);
    }
}
