use passlab_model::source::Span;

use super::{Parsed, Parser};
use crate::codes;
use crate::syntax::lexer::TokenKind;
use crate::syntax::*;

pub(super) const STORAGE_WORDS: [&str; 5] = ["uniform", "static", "const", "extern", "export"];
const LEGACY_BLOCKS: [&str; 8] = [
    "Shader",
    "ShaderFunction",
    "ShaderLayer",
    "ShaderLayerBlend",
    "Function",
    "GraphFunction",
    "Namespace",
    "VirtualFunction",
];

impl Parser<'_> {
    /// Returns the declarations, and the doc lines after the last.
    pub fn file(&mut self) -> (Vec<Declaration>, Doc) {
        let mut declarations = Vec::new();
        loop {
            let doc = self.doc();
            if self.at_end() {
                if let Some(span) = doc.span() {
                    self.fail(codes::DANGLING_DOC, span, "no declaration follows these doc lines");
                }
                return (declarations, doc);
            }
            let (first, start) = (self.at, self.peek().span);
            let parsed = self.if_value_known(|parser| parser.declaration(&doc));
            if parsed.is_err() {
                self.skip_declaration(first);
            }
            let kind = parsed.ok().flatten().unwrap_or_else(|| DeclarationKind::Broken(self.names_since(first)));
            declarations.push(Declaration { doc, kind, span: self.since(start) });
        }
    }

    fn doc(&mut self) -> Doc {
        let mut lines = Vec::new();
        loop {
            if self.peek().kind == TokenKind::Doc {
                let (line, has_stray_at) = DocLine::parse(self.text, self.bump());
                if has_stray_at {
                    self.fail(codes::STRAY_AT_SIGN, line.span, "an `@` on this line has no tag name after it");
                }
                lines.push(line);
            } else if !self.eat(";") {
                return Doc { lines };
            }
        }
    }

    fn declaration(&mut self, doc: &Doc) -> Parsed<DeclarationKind> {
        let start = self.peek().span;
        match self.word(0) {
            _ if self.peek().kind == TokenKind::Directive => Ok(self.directive()),
            "buffer" if self.is_pipeline => self.buffer().map(DeclarationKind::Buffer),
            "pass" if self.is_pipeline => self.pass().map(DeclarationKind::Pass),
            "hlsl" if self.is_pipeline => self.hlsl_block().map(DeclarationKind::Hlsl),
            word if self.at_buffer_or_pass() => {
                let message = format!("a {word} can only be declared in a `.dsp` file");
                Err(self.fail(codes::PIPELINE_DECLARATION_ELSEWHERE, start.to(self.nth(1).span), message))
            }
            "struct" => self.structure().map(DeclarationKind::Struct),
            "import" => self.import().map(DeclarationKind::Include),
            word if LEGACY_BLOCKS.contains(&word) => {
                let message = format!("`{word}` starts a block of the 1.x language, which Passlab does not read");
                Err(self.fail(codes::LEGACY_BLOCK, start, message))
            }
            word if self.is_name(0) || STORAGE_WORDS.contains(&word) => {
                let (next, first) = ((self.word(1), self.word(2)), self.at);
                self.variables_or_function(doc).inspect_err(|_| match next {
                    _ if self.at > first + 2 => {}
                    (_, ":") if self.is_pipeline => self.suggest_keyword(start, &["buffer", "pass"]),
                    ("{", _) if self.is_pipeline => self.suggest_keyword(start, &["hlsl"]),
                    (ty, _) if is_type_name(ty) => self.suggest_keyword(start, &STORAGE_WORDS),
                    _ => {}
                })
            }
            _ => Err(self.expected(codes::EXPECTED_DECLARATION, "a declaration")),
        }
    }

    fn import(&mut self) -> Parsed<Include> {
        self.bump();
        if self.peek().kind != TokenKind::String {
            return Err(self.expected(codes::UNQUOTED_INCLUDE, "a path in double quotes"));
        }
        self.has_unknown_value |= self.peek().malformed;
        let include =
            Include { path: self.word(0).trim_matches('"').to_owned(), path_span: self.bump(), is_import: true };
        self.expect(";", codes::EXPECTED_DECLARATION_END, "after the import")?;
        Ok(include)
    }

    pub(super) fn storage(&mut self) -> Parsed<(Storage, Linkage)> {
        let (mut storage, mut linkage) = (Storage::None, Linkage::Internal);
        loop {
            match (self.word(0), storage, linkage) {
                ("uniform", Storage::None, _) => storage = Storage::Uniform,
                ("static", Storage::None, _) => storage = Storage::Static,
                ("const", Storage::None, _) => storage = Storage::Const,
                ("static", Storage::Const, _) | ("const", Storage::Static, _) => storage = Storage::StaticConst,
                ("export", _, Linkage::Internal) => linkage = Linkage::Export,
                ("extern", _, Linkage::Internal) => linkage = Linkage::Extern,
                (word, ..) if STORAGE_WORDS.contains(&word) => {
                    let message = format!("`{word}` repeats or contradicts a word before it");
                    return Err(self.fail(codes::BAD_STORAGE, self.found(), message));
                }
                _ => return Ok((storage, linkage)),
            }
            self.bump();
        }
    }

    fn variables_or_function(&mut self, doc: &Doc) -> Parsed<DeclarationKind> {
        let start = self.peek().span;
        let (storage, linkage) = self.storage()?;
        let ty = self.name(codes::EXPECTED_TYPE, "a type")?;
        let name = self.name(codes::EXPECTED_NAME, &format!("a name after the type `{}`", ty.text))?;
        if self.is("(") {
            if storage != Storage::None {
                let message = "a function cannot be `uniform`, `static` or `const`";
                return Err(self.fail(codes::BAD_STORAGE, self.since(start), message));
            }
            let (parameters, body) = (self.parameters()?, self.function_body(doc)?);
            return Ok(DeclarationKind::Function(Function { linkage, return_type: ty, name, parameters, body }));
        }
        if linkage != Linkage::Internal {
            return Err(self.fail(
                codes::BAD_STORAGE,
                self.since(start),
                "only a function can be `export` or `extern`",
            ));
        }
        let declarators = self.declarators(name)?;
        self.expect(";", codes::EXPECTED_DECLARATION_END, "after the variable")?;
        Ok(DeclarationKind::Variables(Variables { storage, ty, declarators }))
    }

    /// Parses variables from their type through the last declarator.
    pub(super) fn variables(&mut self, storage: Storage) -> Parsed<Variables> {
        let ty = self.name(codes::EXPECTED_TYPE, "a type")?;
        let first = self.name(codes::EXPECTED_NAME, "a name after the type")?;
        Ok(Variables { storage, ty, declarators: self.declarators(first)? })
    }

    fn declarators(&mut self, first: Name) -> Parsed<Vec<Declarator>> {
        let mut declarators = vec![self.declarator(first)?];
        while self.eat(",") {
            let name = self.name(codes::EXPECTED_NAME, "a name after `,`")?;
            declarators.push(self.declarator(name)?);
        }
        Ok(declarators)
    }

    fn declarator(&mut self, name: Name) -> Parsed<Declarator> {
        let mut dimensions = Vec::new();
        while self.eat("[") {
            dimensions.push(if self.is("]") { None } else { Some(self.expr()?) });
            self.expect("]", codes::EXPECTED_DIMENSION_END, "after the array's length")?;
        }
        let initializer = if self.eat("=") { Some(self.initializer()?) } else { None };
        Ok(Declarator { span: self.since(name.span), name, dimensions, initializer })
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let open = self.bump();
        let mut parameters = Vec::new();
        while if parameters.is_empty() { !self.is(")") } else { self.eat(",") } {
            parameters.push(self.parameter(open)?);
        }
        self.expect(")", codes::EXPECTED_TOKEN, "or `,` after the parameter")?;
        Ok(parameters)
    }

    fn parameter(&mut self, open: Span) -> Parsed<Parameter> {
        self.skip_docs();
        self.not_at_end(open, "a list of parameters")?;
        let start = self.peek().span;
        let is_const = self.eat("const");
        let direction = match () {
            _ if self.eat("in") => Direction::In,
            _ if !is_const && self.eat("out") => Direction::Out,
            _ if !is_const && self.eat("inout") => Direction::InOut,
            _ => Direction::In,
        };
        if !is_const && direction == Direction::In {
            self.eat("const");
        }
        let ty = self.name(codes::EXPECTED_TYPE, "a parameter's type")?;
        let name = self.name(codes::EXPECTED_NAME, "the parameter's name")?;
        let parameter = Parameter { direction, ty, declarator: self.declarator(name)?, span: self.since(start) };
        self.skip_docs();
        Ok(parameter)
    }

    fn function_body(&mut self, doc: &Doc) -> Parsed<FunctionBody> {
        match self.word(0) {
            "{" if doc.tag("custom").is_some() => self.raw_block().map(FunctionBody::Custom),
            "{" => Ok(FunctionBody::Graph(self.block())),
            _ if self.is(";") || self.is_only_missing(";") => {
                self.expect(";", codes::EXPECTED_TOKEN, "or the function's body").map(|_| FunctionBody::None)
            }
            _ => Err(self.expected(codes::EXPECTED_TOKEN, "`{` and the function's body")),
        }
    }

    fn structure(&mut self) -> Parsed<Struct> {
        self.bump();
        let name = self.name(codes::EXPECTED_NAME, "the struct's name")?;
        let open = self.expect("{", codes::EXPECTED_TOKEN, "after the struct's name")?;
        let mut fields = Vec::new();
        loop {
            self.skip_docs();
            self.not_at_end(open, "a struct")?;
            if self.eat("}") {
                break;
            }
            let first = self.at;
            match self.field() {
                Ok(field) => fields.push(field),
                Err(_) => {
                    self.has_unknown_value = true;
                    self.skip_statement(first);
                }
            }
        }
        self.expect(";", codes::EXPECTED_DECLARATION_END, "after the struct")?;
        Ok(Struct { name, fields })
    }

    fn field(&mut self) -> Parsed<Field> {
        let start = self.peek().span;
        let variables = self.variables(Storage::None)?;
        self.expect(";", codes::EXPECTED_DECLARATION_END, "after the field")?;
        Ok(Field { variables, span: self.since(start) })
    }
}
