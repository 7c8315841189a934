//! What must hold for any input. Every run sees the same inputs.

use passlab_dsp::mentions::mentions;
use passlab_dsp::{Bound, adopt, bind, dump_ir, dump_ir_json, format, index_json};
use passlab_model::pipeline::Pipeline;
use passlab_model::source::{FilePath, apply_edits};
use serde_json::Value;

use crate::decompile::in_place;
use crate::generate::Random;
use crate::{MATERIAL, TOUR, bound, path, pipeline};

/// A pipeline's values, as `f32`, without what only says where and how they were written.
fn values(pipeline: &Pipeline) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(members) => {
                members.retain(|key, _| !matches!(key.as_str(), "span" | "injection_written" | "resolution_inferred"));
                members.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Number(number) => *value = (number.as_f64().unwrap() as f32).into(),
            _ => {}
        }
    }
    let mut pipeline = pipeline.clone();
    pipeline.parameters.sort_by_key(|parameter| parameter.name.clone());
    pipeline.buffers.sort_by_key(|buffer| buffer.name.clone());
    let mut value = serde_json::to_value(pipeline).unwrap();
    strip(&mut value);
    value
}

#[test]
fn fmt_is_a_fixed_point_that_keeps_every_comment_and_the_meaning() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let (file, tidy): (FilePath, _) = if seed % 3 == 0 {
            ("M.dss".into(), MATERIAL.replace("/// a note", ""))
        } else {
            (path(), random.pipeline())
        };
        let (text, comments) = random.scatter(&file, &tidy);
        let formatted = format(&file, &text).unwrap_or_else(|refusal| panic!("{text}\n{refusal:?}"));
        assert_eq!(format(&file, &formatted).as_ref(), Ok(&formatted));
        assert!(comments.iter().all(|comment| formatted.matches(comment).count() == 1), "{text}");
        if file == path() {
            assert_eq!(values(&pipeline(&formatted)), values(&pipeline(&tidy)), "{text}");
        }
    }
}

#[test]
fn compiling_what_was_decompiled_gives_the_same_pipeline() {
    for seed in 0..200 {
        let first = pipeline(&Random::new(seed).pipeline());
        let decompiled = in_place(&first);
        assert_eq!(decompiled.warnings, [], "{}", decompiled.text);
        assert_eq!(values(&pipeline(&decompiled.text)), values(&first), "{}", decompiled.text);
        assert_eq!(format(&path(), &decompiled.text), Ok(decompiled.text));
    }
}

#[test]
fn adopt_reaches_any_pipeline_and_keeps_every_comment() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let (tidy, wanted) = (random.pipeline(), pipeline(&random.pipeline()));
        let (text, comments) = if seed % 2 == 0 { random.scatter(&path(), &tidy) } else { (tidy, Vec::new()) };
        assert_eq!(adopt(&path(), &text, &pipeline(&text)), Ok(Vec::new()));
        let edits = adopt(&path(), &text, &wanted)
            .unwrap_or_else(|refusal| panic!("{text}\n{}\n{refusal:?}", in_place(&wanted).text));
        let adopted = apply_edits(&text, &edits);
        assert_eq!(values(&pipeline(&adopted)), values(&wanted), "{text}\n{adopted}");
        assert!(comments.iter().all(|comment| adopted.matches(comment).count() == 1), "{text}\n{adopted}");
    }
}

#[test]
fn adopt_touches_only_the_declaration_that_changed() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let (tidy, other) = (random.pipeline(), pipeline(&random.pipeline()));
        let (text, _) = random.scatter(&path(), &tidy);
        let Bound { file, pipeline: mut wanted, .. } = bind(&path(), &text, &[], None);
        let changed = match random.below(2) {
            0 => std::mem::replace(&mut wanted.parameters[1], other.parameters[1].clone()).span,
            _ => std::mem::replace(&mut wanted.buffers[0], other.buffers[0].clone()).span,
        };
        let index = file.declarations.iter().position(|declaration| declaration.span.touches(changed.start)).unwrap();
        let own = file.declarations[index - 1].span.end..=file.declarations[index].span.end;
        for edit in adopt(&path(), &text, &wanted).unwrap() {
            assert!(own.contains(&edit.span.start) && own.contains(&edit.span.end), "{text}\n{edit:?}");
        }
    }
}

fn use_everything(text: &str) {
    let bound = bound(text);
    for diagnostic in &bound.diagnostics {
        let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(
            edits.chain([diagnostic.location.span]).all(|span| text.get(span.range()).is_some()),
            "{text}\n{diagnostic:?}"
        );
        assert!(!diagnostic.message.contains(['\n', '\r']), "{diagnostic:?}");
    }
    assert!(mentions(&bound.file).iter().all(|mention| text.get(mention.span.range()).is_some()));
    assert!(dump_ir(&bound).ends_with('\n'));
    if !bound.has_errors() {
        assert!(
            serde_json::from_str::<Value>(&dump_ir_json(&bound))
                .and(serde_json::from_str::<Value>(&index_json(&bound)))
                .is_ok()
        );
        assert_eq!(in_place(&bound.pipeline).warnings, [], "{text}");
    }
    for file in [path(), "M.dss".into()] {
        assert!(
            format(&file, text)
                .map_or_else(|refusal| !refusal.is_empty(), |formatted| formatted.len() < 8 * text.len() + 8)
        );
    }
}

#[test]
fn no_truncation_panics() {
    for example in [TOUR, MATERIAL] {
        (0..example.len()).step_by(5).for_each(|length| use_everything(&example[..length]));
    }
}

#[test]
fn no_mutation_panics() {
    let pieces: Vec<&str> = "{ } ( ) [ ] ; , . = \" \\ /* // /// # @ \n \r \n#if \n#endif\n hlsl pass read 中 😀 \u{FEFF} \0 1e 0 - ? uniform".split(' ').collect();
    let cases = crate::codes::cases();
    for seed in 0..1200 {
        let mut random = Random::new(seed);
        let case = &cases[random.below(cases.len())];
        let mut text = [TOUR, MATERIAL, &case.trigger, &case.near_miss, &case.near_miss][random.below(5)].to_owned();
        for _ in 0..=random.below(3) {
            let start = text.floor_char_boundary(random.below(text.len() + 1));
            let end = text.floor_char_boundary(start + random.below(8));
            text.replace_range(start..end, pieces[random.below(pieces.len())]);
        }
        use_everything(&text);
    }
}
