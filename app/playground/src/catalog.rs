//! The gallery and the templates, which the build puts into the page.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use passlab_model::source::Files;
use serde::Deserialize;

use crate::bridge;

pub static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| serde_json::from_slice(bridge::catalog().as_bytes()).expect("the build writes the catalog"));

#[derive(Deserialize)]
pub struct Catalog {
    /// The first is the default.
    pub examples: Vec<Example>,
    pub templates: Vec<Template>,
}

#[derive(Deserialize)]
pub struct Example {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub thumbnail: Option<String>,
}

#[derive(Deserialize)]
pub struct Template {
    pub title: String,
    pub summary: String,
    files: BTreeMap<String, String>,
}

impl Template {
    /// Its files under the first name for which none of their paths is taken.
    pub fn instantiate(&self, is_taken: impl Fn(&str) -> bool) -> Files {
        let named = |name: String| -> Files {
            let fill = |text: &String| text.replace("__NAME__", &name).into();
            self.files.iter().map(|(path, text)| (fill(path), fill(text))).collect()
        };
        let base = self.title.split([' ', '-']).map(capitalized).collect::<String>();
        numbered(&base, "")
            .map(named)
            .find(|files| !files.keys().any(|path| is_taken(path)))
            .expect("the names are endless")
    }
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_ascii_uppercase() + rest
}

/// `name`, then `name` with 2, 3 and so on.
pub fn numbered(name: &str, separator: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { name.to_owned() } else { format!("{name}{separator}{number}") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_takes_the_first_free_name() {
        let files = [("CP___NAME__.dsp".to_owned(), "Material = \"M___NAME__\";".to_owned())].into();
        let template = Template { title: "Mesh mask".to_owned(), summary: String::new(), files };
        let made = template.instantiate(|path| path == "CP_MeshMask.dsp");
        assert_eq!(made, [("CP_MeshMask2.dsp".into(), "Material = \"M_MeshMask2\";".into())].into());
    }
}
