//! The comment that may start a block, such as `// passlab: file=CP_Blur.dsp paused`.

use passlab_model::source::{Span, is_project_path};

use super::blocks::{Block, blanked};

const CONDITIONS: [&str; 3] = ["padded", "offset", "garbage"];
const KNOWN: &str = "the options are file=NAME, project=NAME, off, hidden, readonly, open=NAME, poster=PATH, \
    height=PIXELS, paused, layout=picture|sliders, buffer=NAME, wipe, theme=light|dark, \
    conditions[=padded,offset,garbage] and faulty";

#[derive(Default)]
pub struct Options {
    pub file: Option<String>,
    pub project: Option<String>,
    pub poster: Option<String>,
    /// The buffer that the example opens on, and the comment that names it.
    pub buffer: Option<(String, Span)>,
    /// The file that the example opens on, and the comment that names it.
    pub open: Option<(String, Span)>,
    pub is_off: bool,
    pub is_faulty: bool,
}

/// Takes the comment out of the block. Each word that is no option goes to `refuse`.
pub fn take(block: &mut Block, mut refuse: impl FnMut(Span, String)) -> Options {
    let mut options = Options::default();
    let fence_end = block.fence.end as usize;
    let Some(start) = block.text.get(fence_end..).and_then(|rest| Some(fence_end + rest.find('\n')? + 1)) else {
        return options;
    };
    let line = block.text[start..].lines().next().unwrap_or_default().to_owned();
    let comment = line.trim_start().strip_prefix("//").or(line.trim_start().strip_prefix('#'));
    let Some(words) = comment.and_then(|comment| comment.trim_start().strip_prefix("passlab:")) else { return options };
    let span = Span::new(start + line.len() - line.trim_start().len(), start + line.len());
    for word in words.split_whitespace() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("file", path) if is_project_path(path) => options.file = Some(path.to_owned()),
            ("project", name) if !name.is_empty() => options.project = Some(name.to_owned()),
            ("poster", path) if !path.is_empty() => options.poster = Some(path.to_owned()),
            ("buffer", name) if !name.is_empty() => options.buffer = Some((name.to_owned(), span)),
            ("off", "") => options.is_off = true,
            ("faulty", "") => options.is_faulty = true,
            ("paused" | "conditions" | "hidden" | "readonly" | "wipe", "") => {}
            ("layout", "picture" | "sliders") | ("theme", "light" | "dark") => {}
            ("open", path) if is_project_path(path) => options.open = Some((path.to_owned(), span)),
            ("height", pixels) if pixels.parse::<u32>().is_ok() => {}
            ("conditions", names) if names.split(',').all(|name| CONDITIONS.contains(&name)) => {}
            _ => refuse(span, format!("`{word}` is not an option of a block; {KNOWN}")),
        }
    }
    block.text.replace_range(start..start + line.len(), &blanked(&line));
    options
}
