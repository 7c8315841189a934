//! The setting that moves a project's source root.

use crate::source::resolve;

/// Its path from the project's folder.
pub const SETTINGS_FILE: &str = "Config/DefaultDreamSource.ini";
const SECTION: &str = "[/Script/DreamShader.DreamShaderSourceSettings]";

/// The source root that the text of [`SETTINGS_FILE`] sets, from the project's folder. As in Unreal, names ignore
/// case, the last line counts, and an absolute or empty path is ignored.
pub fn source_directory(settings: &str) -> Option<String> {
    let (mut is_in_section, mut value) = (false, None);
    for line in settings.split(['\r', '\n']).map(|line| line.trim_start_matches('\u{feff}').trim()) {
        if line.starts_with('[') {
            is_in_section = line.eq_ignore_ascii_case(SECTION);
        } else if is_in_section {
            value = value_of(line, "SourceDirectory").or(value);
        }
    }
    let value = value?;
    let path = match value.strip_prefix('(').and_then(|fields| fields.strip_suffix(')')) {
        Some(fields) => value_of(fields, "Path")?,
        None => value,
    };
    let path = path.trim_matches('"').trim();
    (!path.is_empty() && !path.starts_with(['/', '\\']) && !path.contains(':')).then(|| resolve("", path))
}

fn value_of<'a>(assignment: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = assignment.split_once('=')?;
    name.trim().eq_ignore_ascii_case(key).then(|| value.trim())
}
