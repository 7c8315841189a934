//! Quick fixes that rewrite expressions, for what the checker found of GLSL.
//!
//! A finding names one token and says how to rewrite the expression around it. Its fix also rewrites the findings
//! inside that expression, since it may move or repeat them: `mod(vec2(a), b)` becomes
//! `((float2)a) - b * floor(((float2)a) / b)`. Once a matrix has its HLSL name, nothing tells its products from HLSL's
//! own `*`. So a fix that renames one takes all of the products along, and there is none until it can.

mod structs;
mod text;

use std::cmp::Reverse;

use passlab_model::diagnostic::{Diagnostic, Fix};
use passlab_model::order::Order;
use passlab_model::source::{FilePath, Location, Span, TextEdit};
use rustc_hash::{FxHashMap, FxHashSet};

use self::text::{Run, Text, is_postfix};
use crate::syntax::{self, Origin, Parsed};

/// Each nested `mod` doubles the text.
const LONGEST_REPLACEMENT: usize = 1 << 14;
const LONGEST_TITLE: usize = 48;

pub struct Finding {
    /// The location and the message of the diagnostic that gets the fix.
    pub location: Location,
    pub message: String,
    pub token: syntax::TokenSpan,
    pub rewrite: Rewrite,
    pub names_matrix: bool,
}

#[derive(PartialEq)]
pub enum Rewrite {
    /// No fix would keep the meaning.
    None,
    Word(String),
    /// The same, if the word is a parameter's type.
    ParameterType(&'static str),
    /// The same, if the word is called and the result is not used.
    Statement(String),
    /// Replaces a call. In the template `$0` is the first argument, and `#0` is that as an operand.
    Call(String, Binds),
    /// Turns a call into a cast to this type, or to the one that is called.
    Cast(Option<String>),
    /// The token is a `*` or a `*=`.
    Product,
    /// The token is a struct that is called.
    Struct,
}

/// How well an expression holds together without parentheses.
#[derive(Clone, Copy, PartialEq)]
pub enum Binds {
    Tightly,
    AsPrefix,
    Loosely,
}

/// A finding, as it applies to the written text.
struct Change {
    chunk: usize,
    /// The token that it was found at.
    token: usize,
    run: Run,
    template: String,
    arguments: Vec<Run>,
    /// An insertion elsewhere in the file that the new text needs.
    helper: Option<TextEdit>,
    is_product: bool,
    names_matrix: bool,
}

#[derive(Clone, Default)]
struct Rendered {
    text: String,
    helpers: Vec<TextEdit>,
    names_matrix: bool,
}

struct Rewriter<'a> {
    parsed: &'a Parsed,
    texts: FxHashMap<usize, Text<'a>>,
    macros: FxHashSet<&'a str>,
    /// In the order of the text, outer ones first.
    changes: Vec<Change>,
}

pub fn add_fixes(parsed: &Parsed, findings: &[Finding], diagnostics: &mut [Diagnostic]) {
    if findings.is_empty() {
        return;
    }
    let macros = parsed.map.macros().filter(|found| matches!(found.origin, Origin::User { .. }));
    let macros = macros.map(|found| &parsed.names[found.symbol]).collect();
    let mut rewriter = Rewriter { parsed, texts: FxHashMap::default(), macros, changes: Vec::new() };
    let sites = rewriter.collect(findings);
    let rendered: Vec<Option<Rendered>> = (0..rewriter.changes.len()).map(|index| rewriter.render(index)).collect();
    let by_site: FxHashMap<_, _> =
        rewriter.changes.iter().map(|change| (change.chunk, change.token)).zip(0..).collect();
    for diagnostic in diagnostics {
        let index = sites.get(&(&diagnostic.location, &*diagnostic.message)).and_then(|site| by_site.get(site));
        if let Some(fix) = index.and_then(|&index| rewriter.fix(index, &rendered, &diagnostic.location.path)) {
            diagnostic.fix = Some(fix);
        }
    }
}

impl<'a> Rewriter<'a> {
    /// Fills `changes`, and returns the chunk and the token of each diagnostic's change.
    fn collect<'f>(&mut self, findings: &'f [Finding]) -> FxHashMap<(&'f Location, &'f str), (usize, usize)> {
        let (mut sites, mut seen) = (FxHashMap::default(), FxHashSet::default());
        // The file of each product, or `None` for one that cannot be rewritten.
        let mut product_files = FxHashSet::default();
        // A syntax error may hide a product.
        if self.parsed.diagnostics.iter().any(Diagnostic::stops_drawing) {
            product_files.insert(None);
        }
        for finding in findings {
            let change = self.parsed.map.user_sites(finding.token).find_map(|site| self.change(finding, site));
            if finding.rewrite == Rewrite::Product {
                product_files.insert(change.as_ref().map(|change| self.path(change)));
            }
            let Some(change) = change else { continue };
            sites.entry((&finding.location, &*finding.message)).or_insert((change.chunk, change.token));
            if seen.insert((change.chunk, change.token)) {
                self.changes.push(change);
            }
        }
        let mut changes = std::mem::take(&mut self.changes);
        changes.retain(|change| !change.names_matrix || product_files.iter().all(|it| *it == Some(self.path(change))));
        changes.order_by_key(|change| (change.chunk, change.run.start, Reverse(change.run.end)));
        self.changes = changes;
        sites
    }

    fn path(&self, change: &Change) -> &'a FilePath {
        self.parsed.map.chunks()[change.chunk].path()
    }

    fn change(&mut self, finding: &Finding, (chunk, offset): (usize, u32)) -> Option<Change> {
        let parsed = self.parsed;
        let text = self.texts.entry(chunk).or_insert_with(|| Text::new(&parsed.map.chunks()[chunk].text));
        let token = text.token_at(offset)?;
        let (word, call) = (text.near(token, 0), text.call(token));
        // A macro may stand for a type that is cast to, but no other word may be taken for the token itself.
        (word == parsed.map.spelling(finding.token, &parsed.names) || finding.rewrite == Rewrite::Cast(None))
            .then_some(())?;
        let renamed = |name: &str| (token..token + 1, name.to_owned(), Vec::new());
        let mut helper = None;
        let (run, template, arguments) = match (&finding.rewrite, call) {
            (Rewrite::Word(name), _) | (Rewrite::Cast(Some(name)), None) => renamed(name),
            (Rewrite::ParameterType(name), _) if matches!(text.near(token, 2), "," | ")") => renamed(name),
            (Rewrite::Statement(name), Some((run, _)))
                if matches!(text.near(token, -1), "" | ";" | "{" | "}" | ")" | "else")
                    && text.near(run.end - 1, 1) == ";" =>
            {
                renamed(name)
            }
            (Rewrite::Call(template, binds), Some((run, arguments))) => {
                (run.clone(), enclosed(text, &run, template, *binds), arguments)
            }
            (Rewrite::Cast(ty), Some((run, arguments))) if arguments.len() == 1 => {
                let template = format!("({})#0", ty.as_deref().unwrap_or(word));
                (run.clone(), enclosed(text, &run, &template, Binds::AsPrefix), arguments)
            }
            (Rewrite::Product, _) => {
                let [left, right] = text.operands(token)?;
                let steps = left.clone().any(|index| matches!(text.near(index, 0), "++" | "--"));
                let template = if word == "*" { "mul($1, $0)" } else { (!steps).then_some("$0 = mul($1, $0)")? };
                (left.start..right.end, template.to_owned(), vec![left, right])
            }
            (Rewrite::Struct, Some((run, arguments))) => {
                let factory = structs::factory(parsed, word, arguments.len());
                let around = [text.near(token, -3), text.near(token, -1), text.near(run.end - 1, 1)];
                if around == [word, "=", ";"] && factory.is_some() {
                    let inside = token + 2..run.end - 1;
                    (run, "{ $0 }".to_owned(), vec![inside])
                } else {
                    let factory = factory?;
                    if let Some((place, text)) = factory.definition {
                        (place.path == *parsed.map.chunks()[chunk].path()).then_some(())?;
                        helper = Some(TextEdit { span: place.span, text });
                    }
                    renamed(&factory.name)
                }
            }
            _ => return None,
        };
        let (is_product, names_matrix) = (finding.rewrite == Rewrite::Product, finding.names_matrix);
        Some(Change { chunk, token, run, template, arguments, helper, is_product, names_matrix })
    }

    fn render(&self, index: usize) -> Option<Rendered> {
        let mut rendered = Rendered::default();
        rendered.text = self.expand(index, &mut rendered)?;
        Some(rendered)
    }

    /// The new text of a change. What it and the changes inside it need is added to `needs`.
    fn expand(&self, index: usize, needs: &mut Rendered) -> Option<String> {
        let change = &self.changes[index];
        needs.names_matrix |= change.names_matrix;
        needs.helpers.extend(change.helper.clone());
        let arguments: Option<Vec<String>> = change.arguments.iter().map(|run| self.copy(index, run, needs)).collect();
        let (arguments, in_macro) = (arguments?, self.texts[&change.chunk].in_macro(change.token));
        let (mut text, mut characters) = (String::new(), change.template.chars());
        while let Some(character) = characters.next() {
            if !matches!(character, '$' | '#') {
                text.push(character);
                continue;
            }
            let argument = arguments.get(characters.next()?.to_digit(10)? as usize)?;
            if character == '$' || is_postfix(argument, |word| in_macro || self.macros.contains(word)) {
                text += argument;
            } else {
                text += &format!("({argument})");
            }
        }
        (text.len() <= LONGEST_REPLACEMENT).then_some(text)
    }

    /// The text of a run inside the change `outer`, with the changes inside it made.
    fn copy(&self, outer: usize, run: &Run, needs: &mut Rendered) -> Option<String> {
        let chunk = self.changes[outer].chunk;
        let text = &self.texts[&chunk];
        let (mut copy, mut rest) = (String::new(), text.span(run).range());
        let mut next = run.start;
        loop {
            let index = self.changes.partition_point(|it| (it.chunk, it.run.start) < (chunk, next)).max(outer + 1);
            let inner = self.changes[index..].iter().take_while(|it| it.chunk == chunk && it.run.start < run.end);
            let Some((inner, index)) = inner.zip(index..).find(|(inner, _)| inner.run.end <= run.end) else {
                return Some(copy + &text.source[rest]);
            };
            let span = text.span(&inner.run).range();
            copy += &text.source[rest.start..span.start];
            copy += &self.expand(index, needs)?;
            (rest.start, next) = (span.end, inner.run.end);
        }
    }

    fn fix(&self, own: usize, rendered: &[Option<Rendered>], path: &FilePath) -> Option<Fix> {
        let Rendered { text, names_matrix, .. } = rendered[own].as_ref()?;
        (self.path(&self.changes[own]) == path).then_some(())?;
        let (mut edits, mut covered) = (Vec::new(), (0, 0));
        for (index, change) in self.changes.iter().enumerate() {
            let is_wanted = index == own || (*names_matrix && change.is_product);
            if is_wanted && (change.chunk, change.run.start) >= covered {
                let Rendered { text, helpers, .. } = rendered[index].as_ref()?;
                let offset = self.parsed.map.chunks()[change.chunk].extent()?.span.start;
                let Span { start, end } = self.texts[&change.chunk].span(&change.run);
                edits.push(TextEdit { span: Span { start: offset + start, end: offset + end }, text: text.clone() });
                edits.extend_from_slice(helpers);
                covered = (change.chunk, change.run.end);
            }
        }
        // A file that is included twice is two chunks.
        edits.order_by_key(|edit| (edit.span.start, Reverse(edit.span.end)));
        edits.dedup_by(|next, last| next.span.collides(last.span));
        let title = match *names_matrix && self.changes.iter().any(|change| change.is_product) {
            true => "Change to HLSL's matrix, and every product to `mul`".to_owned(),
            false if text.len() > LONGEST_TITLE || text.contains(['\n', '\r']) => "Write this in HLSL".to_owned(),
            false => format!("Change to `{text}`"),
        };
        Some(Fix { title, edits })
    }
}

/// The template, in parentheses if the tokens around `run` could pull it apart.
fn enclosed(text: &Text<'_>, run: &Run, template: &str, binds: Binds) -> String {
    let (before, after) = (text.near(run.start, -1), text.near(run.end - 1, 1));
    let stands_alone = match binds {
        Binds::Tightly => true,
        Binds::AsPrefix => !matches!(after, "." | "[" | ""),
        // A macro's argument is pasted as it is, so only the ends of a statement are safe.
        Binds::Loosely => matches!(before, "=" | "+=" | "-=" | "*=" | "return") && after == ";",
    };
    if stands_alone { template.to_owned() } else { format!("({template})") }
}
