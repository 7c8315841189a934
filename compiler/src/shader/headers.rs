//! The engine's files that a pass must include in Unreal. Here their names are always declared, so a use is checked.

use passlab_hlsl::syntax::{Origin, Parsed, TokenSpan};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit};

use super::{codes, collisions};

pub(crate) struct Header {
    pub path: &'static str,
    /// A name that ends in `_` stands for all that start so.
    names: &'static [&'static str],
    /// The word that the file's text has here, which shows where among the tokens it was included.
    marker: &'static str,
}

pub(super) static HEADERS: [Header; 3] = [
    Header {
        path: "/Engine/Private/DeferredShadingCommon.ush",
        names: &[
            "FGBufferData",
            "GetGBufferData",
            "FScreenSpaceData",
            "GetScreenSpaceData",
            "SHADINGMODELID_",
            "RGBToYCoCg",
            "YCoCgToRGB",
        ],
        marker: "PL_HasDeferredShading",
    },
    Header {
        path: "/Engine/Private/GammaCorrectionCommon.ush",
        names: &["LinearToSrgb", "sRGBToLinear"],
        marker: "PL_HasGammaCorrection",
    },
    Header {
        path: "/Engine/Private/Random.ush",
        names: &["PseudoRandom", "InterleavedGradientNoise", "Rand3DPCG16", "RandFast"],
        marker: "PL_HasRandom",
    },
];

impl Header {
    /// The file that declares this name in Unreal, if a pass does not start with it.
    pub fn declaring(name: &str) -> Option<&'static Self> {
        let is_meant = |known: &&str| if known.ends_with('_') { name.starts_with(known) } else { name == *known };
        HEADERS.iter().find(|header| header.names.iter().any(is_meant))
    }

    pub fn directive(&self) -> String {
        format!("#include \"{}\"", self.path)
    }

    /// Includes it at the start of a file.
    pub fn edit_of_file(&self, text: &str) -> TextEdit {
        insertion(start_of(text), format!("{}\n", self.directive()), text)
    }

    /// Includes it at the start of an `hlsl` block, whose text has this span in `text`.
    pub fn edit_of_block(&self, text: &str, block: Span) -> TextEdit {
        let code = &text[block.range()];
        let blanks = &code[..code.len() - code.trim_start().len()];
        let added = match blanks.rsplit_once(['\n', '\r']) {
            Some((_, indent)) => format!("\n{indent}{}", self.directive()),
            None => format!("\n    {}\n   ", self.directive()),
        };
        insertion(block.start as usize, added, text)
    }

    /// Includes it in a new `hlsl` block of a pipeline, below the comments and pragmas that the file starts with.
    pub fn edit_of_pipeline(&self, text: &str) -> TextEdit {
        let (mut offset, mut place) = (start_of(text), start_of(text));
        for line in text[offset..].split_inclusive('\n') {
            offset += line.len();
            match line.trim() {
                "" => place = offset,
                line if line.starts_with("#pragma") || line.starts_with("//") && !line.starts_with("///") => {}
                _ => break,
            }
        }
        insertion(place, format!("hlsl\n{{\n    {}\n}}\n\n", self.directive()), text)
    }
}

/// The offset after the byte order mark.
fn start_of(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{FEFF}').len()
}

fn insertion(offset: usize, added: String, file: &str) -> TextEdit {
    let text = if file.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
    TextEdit { span: Span::new(offset, offset), text }
}

/// What stands for an engine's file.
pub(super) fn text(path: &str) -> String {
    let header = HEADERS.iter().find(|header| header.path == path);
    header.map(|header| format!("typedef int {};", header.marker)).unwrap_or_default()
}

/// Warns of the first name of each header that is used before the header is included.
pub(super) fn check(parsed: &Parsed) -> Vec<Diagnostic> {
    let (map, names) = (&parsed.map, &parsed.names);
    let (mut settled, mut warnings) = (Vec::new(), Vec::new());
    let markers = HEADERS.each_ref().map(|header| names.find(header.marker));
    let mut is_seen = vec![false; names.spellings().len()];
    for word in parsed.words() {
        if let Some(index) = markers.iter().position(|marker| *marker == Some(word.symbol)) {
            settled.push(HEADERS[index].path);
        } else if matches!(map.origin(word.span), Origin::User { .. })
            && !is_member(parsed, word.span)
            && !std::mem::replace(&mut is_seen[word.symbol.index()], true)
            && let name = &names[word.symbol]
            && let Some(header) = Header::declaring(name).filter(|header| !settled.contains(&header.path))
            && !collisions::is_declared_by_user(parsed, word.symbol)
        {
            settled.push(header.path);
            let message = format!("in Unreal, `{name}` needs `{}` before it", header.directive());
            let warning = map.diagnostic(codes::NEEDS_INCLUDE, word.span, message);
            warnings.push(Diagnostic { unknown_variable: Some(name.into()), ..warning });
        }
    }
    warnings
}

pub(super) fn is_member(parsed: &Parsed, word: TokenSpan) -> bool {
    word.start > 0 && parsed.map.spelling(TokenSpan { start: word.start - 1, end: word.start }, &parsed.names) == "."
}
