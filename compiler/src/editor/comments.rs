//! Picks a declaration's description out of the comments around it.

/// A comment at the top of a file is about the file if it has one of these, in any case.
const HEADER_WORDS: [&str; 3] = ["copyright", "license", "licence"];

/// Returns whether a line of a comment is part of a banner's frame: `// =====` or `// --- Noise ---`.
fn is_frame(line: &str) -> bool {
    let text = line.trim_start_matches('/').trim_start();
    let starts_with_row = |mark: char| text.chars().take_while(|next| *next == mark).count() >= 3;
    line.starts_with("////") || "=-*#~_+─━═".chars().any(starts_with_row)
}

/// Returns the description of a declaration in `file`, given the lines above it, trimmed and the nearest first.
///
/// A banner heads a section and a file's header describes the file, so neither is a description.
pub(super) fn description_above<'a>(lines: impl Iterator<Item = &'a str>, file: &str) -> String {
    let mut lines = lines.peekable();
    let mut comment: Vec<&str> = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("//") && !is_frame(line)))
        .map(|line| line.trim_start_matches('/').trim())
        .filter(|line| !line.is_empty())
        .collect();
    comment.reverse();
    let text = comment.join(" ");
    let is_about_file = || {
        let (lower, name) = (text.to_ascii_lowercase(), file.rsplit('/').next().unwrap_or(file));
        text.contains(name) || HEADER_WORDS.iter().any(|word| lower.contains(word))
    };
    let is_first = lines.all(|line| line.is_empty() || is_frame(line) || line == "#pragma once");
    if is_first && is_about_file() { String::new() } else { text }
}

/// Returns the description in the comment that ends a declaration's line.
pub(super) fn description_after(comment: &str) -> &str {
    if is_frame(comment) { "" } else { comment.trim_start_matches('/').trim() }
}

/// Drops the frame around a description. In DreamShader's languages a `///` block belongs to its declaration, even if
/// it is drawn as a banner.
pub(super) fn drop_frame(description: &mut String) {
    if description.lines().any(is_frame) {
        *description = description.lines().filter(|line| !is_frame(line)).collect::<Vec<_>>().join("\n");
    }
}
