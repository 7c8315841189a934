//! Edits a doc block one tag at a time.

use passlab_model::Word;

use super::edit_builder::EditBuilder;
use crate::decompile::canonical::{self, Tags};
use crate::format::doc_line;
use crate::syntax::{Declaration, DocLine};
use crate::words::DocTag;

fn value(tags: &Tags, wanted: DocTag) -> Option<&str> {
    tags.iter().find(|(tag, _)| *tag == wanted).map(|(_, value)| value.as_str())
}

impl EditBuilder<'_> {
    pub(super) fn doc(&mut self, declaration: &Declaration, old: &Tags, new: &Tags) {
        let mut lines = declaration.doc.lines.clone();
        let mut added = Tags::new();
        for &tag in DocTag::ALL.iter().filter(|tag| value(old, **tag) != value(new, **tag)) {
            let wanted = value(new, tag);
            let written = lines.iter_mut().flat_map(|line| &mut line.tags).rfind(|written| written.key == tag.name());
            match (written, wanted) {
                (Some(written), Some(wanted)) if !wanted.contains('\n') => written.value = wanted.to_owned(),
                _ => {
                    lines.iter_mut().for_each(|line| remove_tag(line, tag));
                    added.extend(wanted.map(|wanted| (tag, wanted.to_owned())));
                }
            }
        }
        let is_rewriting_text = value(old, DocTag::Desc) != value(new, DocTag::Desc);
        for (before, after) in declaration.doc.lines.iter().zip(&lines) {
            match (doc_line(before), doc_line(after)) {
                (old_line, new_line) if new_line == "///" && (old_line != new_line || is_rewriting_text) => {
                    self.remove(before.span)
                }
                (old_line, new_line) if old_line != new_line => self.replace(before.span, &new_line),
                _ => {}
            }
        }
        if !added.is_empty() {
            let start = declaration.span.start;
            let indent = self.indent_at(start);
            let lines = canonical::doc(&added).replace('\n', &format!("\n{}", indent.unwrap_or_default()));
            self.insert(start, &if indent.is_some() { lines } else { format!("\n{lines}") });
        }
    }
}

fn remove_tag(line: &mut DocLine, tag: DocTag) {
    line.tags.retain(|written| written.key != tag.name());
    if tag == DocTag::Desc {
        line.free_text.clear();
    }
}
