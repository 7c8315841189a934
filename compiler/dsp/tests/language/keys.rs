//! Every plain key, found from the tables, so that a new row is tested without a line being added here.

use passlab_dsp::adopt;
use passlab_model::Word;
use passlab_model::keys::{BufferKey, Key, PipelineKey, Plain};
use passlab_model::pipeline::{KindWord, Pipeline};
use passlab_model::source::apply_edits;

use crate::decompile::in_place;
use crate::{path, pipeline};

/// The canonical text of some value that is not the key's default.
fn other_value<Owner>(key: &Plain<Owner>) -> String {
    let candidates: Vec<String> = match key {
        Plain::Flag(_) => vec!["true".into(), "false".into()],
        Plain::Integer(_) => vec!["-3".into(), "4".into()],
        Plain::Number { range, .. } => vec![range.start().to_string(), range.end().to_string()],
        Plain::Color(_) => vec!["float4(0.25, 0.5, 2, 3)".into()],
        Plain::Word { words, .. } => words.iter().map(|word| word.name.to_owned()).collect(),
        Plain::WordSet { words, .. } => vec![format!("{} | {}", words[0].name, words[words.len() - 1].name)],
    };
    candidates.into_iter().find(|text| Some(text) != key.default_text().as_ref()).unwrap()
}

/// `source` puts a `Key = Value`, or nothing, into a pipeline, and `owner` finds the struct that it is bound to.
fn check<K: Key>(key: K, source: impl Fn(&str) -> String, owner: fn(&Pipeline) -> &K::Owner) {
    let Some(plain) = key.plain() else { return };
    let (name, value) = (key.name(), other_value(plain));
    let setting = format!("{name} = {value}");
    let (unset, set) = (pipeline(&source("")), pipeline(&source(&setting)));

    assert_eq!(plain.text(owner(&unset)), plain.default_text(), "{name}");
    assert_eq!(plain.text(owner(&set)), Some(value), "{name}");
    assert!(!in_place(&unset).text.contains(&format!("{name} =")), "{name}");
    assert!(in_place(&set).text.contains(&setting), "{name}");

    for (text, wanted) in [(source(""), &set), (source(&setting), &unset)] {
        let adopted = apply_edits(&text, &adopt(&path(), &text, wanted).unwrap());
        assert_eq!(plain.text(owner(&pipeline(&adopted))), plain.text(owner(wanted)), "{adopted}");
    }
}

#[test]
fn each_plain_key_of_the_pragma_is_bound_decompiled_and_adopted() {
    let source =
        |setting: &str| if setting.is_empty() { String::new() } else { format!("#pragma pipeline({setting})\n") };
    PipelineKey::ALL.iter().for_each(|key| check(*key, source, |pipeline| pipeline));
}

#[test]
fn each_plain_key_of_a_buffer_is_bound_decompiled_and_adopted() {
    let source = |setting: &str| format!("buffer B : R8({setting}); pass P : clear {{ write B; }}");
    BufferKey::ALL.iter().for_each(|key| check(*key, source, |pipeline| &pipeline.buffers[0]));
}

#[test]
fn each_plain_key_of_a_pass_is_bound_decompiled_and_adopted() {
    for kind in KindWord::ALL {
        let rest = match kind {
            KindWord::Fullscreen | KindWord::Compute => "write SceneColor; hlsl { }",
            KindWord::Mesh => "Filter = List(L); write Output0 = SceneColor;",
            KindWord::Clear => "write SceneColor;",
            KindWord::Copy => "read SceneDepth; write SceneColor;",
        };
        let source = |setting: &str| {
            format!("pass P : {kind} {{ {setting}{} {rest} }}", if setting.is_empty() { "" } else { ";" })
        };
        kind.keys().for_each(|key| check(key, source, |pipeline| &pipeline.passes[0]));
    }
}
