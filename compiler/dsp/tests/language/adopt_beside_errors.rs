//! Adopt in files that have errors or use the preprocessor.

use passlab_dsp::syntax::DeclarationKind;
use passlab_dsp::{adopt, bind, write_filter};
use passlab_model::frame::{Format, Injection};
use passlab_model::pipeline::*;
use passlab_model::source::{Span, apply_edits};

use crate::decompile::mesh;
use crate::generate::Random;
use crate::{TOUR, path};

type Change = fn(&mut Pipeline);

fn described(text: &str) -> Pipeline {
    bind(&path(), text, &[], None).pipeline
}

fn adopted(text: &str, change: Change) -> Result<String, String> {
    let mut wanted = described(text);
    change(&mut wanted);
    let edits = adopt(&path(), text, &wanted).map_err(|found| format!("{}: {}", found[0].code, found[0].message))?;
    Ok(apply_edits(text, &edits))
}

#[track_caller]
fn replaced(text: &str, before: &str, after: &str) -> String {
    assert!(text.contains(before), "{before}");
    text.replacen(before, after, 1)
}

#[test]
fn an_error_elsewhere_stays_as_it_is() {
    let damages = [
        ("RGBA16F;", "R9;"),
        ("RGBA16F;", "RGBA16F(Size = 0);"),
        ("RGBA16F;", "RGBA16F;\nbuffer Field : R8;\nuniform int Gain = 3;\npass Show : copy { }"),
        ("RGBA16F;", "RGBA16F;\n#pragma pipeline(Order = 1)\nhlsl { }"),
        ("RGBA16F;", "RGBA16F;\n#define A\n#if 0\nuniform int B;\n#endif"),
        ("uniform int Steps,", "uniform int Steps = ,"),
        ("1.0 / 2;", "1.0 /;"),
        ("Wipe : clear", "Wipe : claer"),
        ("Blend = Max;", "Blend = Max; Blend = Add;"),
        ("Cull = None;", "Cull = ;"),
        ("Material = \"Mask\"", "Material = Mask"),
        ("Material = \"Post\"", "Material = \"\""),
        ("Output0 = Marks;", "Output0 = Gone; param Bad = Oops;"),
        ("* W; }", "* W; float A = Oops;\nif ( }"),
        ("read Late;\n    write SceneColor;\n}", "read Late;\n    wri"),
    ];
    let changes: [(Change, &str, &str); 6] = [
        (|it| it.parameters[1].default = Value::Float(vec![6.0]), "0.1;", "6.0;"),
        (|it| it.order = 2, "-5", "2"),
        (|it| it.buffers[2].export = false, "Export = true", "Export = false"),
        (|it| mesh(it).blend = Blend::Min, "Max", "Min"),
        (|it| mesh(it).nanite_value = [2.0; 4], "(9);\n", "(9);\n    NaniteValue = 2;\n"),
        (
            |it| it.passes.iter_mut().filter(|pass| pass.name == "Mark").for_each(|pass| pass.params.clear()),
            "    param Gain = 1 - Gain * 2;\n",
            "",
        ),
    ];
    for (sound, damaged) in damages {
        let text = replaced(TOUR, sound, damaged);
        assert_eq!(adopted(&text, |_| {}).as_ref(), Ok(&text), "{damaged}");
        for (change, before, after) in changes {
            assert_eq!(adopted(&text, change), Ok(replaced(&text, before, after)), "{damaged} with {after}");
        }
    }
}

#[test]
fn a_value_that_does_not_bind_is_replaced_when_it_is_set() {
    let cases: [(&str, &str, Change, &str); 8] = [
        ("BeginView", "Begin", |it| it.passes[0].injection = Injection::EndOfView, "EndOfView"),
        ("BeginView", "Begin", |it| it.passes[0].injection_written = true, "AfterOpaque"),
        ("AfterOpaque", "After", |it| it.injection = Injection::AfterOpaque, "AfterOpaque"),
        ("RGBA16F", "R9", |it| it.buffers[3].format = Format::R8, "R8"),
        ("int2(64, 32)", "int2(0, 32)", |it| it.buffers[2].size = BufferSize::Fixed([2, 32]), "int2(2, 32)"),
        ("Max", "Most", |it| mesh(it).blend = Blend::Add, "Add"),
        ("Depth32", "R8", |it| it.buffers[1].format = Format::Depth32, "Depth32"),
        ("1.0, Half, 0.0", "1, Oops, 0", |it| it.parameters[2].default = Value::Float(vec![0.0, 0.0, 2.0]), "0, 0, 2"),
    ];
    for (sound, bad, change, fixed) in cases {
        assert_eq!(adopted(&replaced(TOUR, sound, bad), change), Ok(replaced(TOUR, sound, fixed)), "{bad}");
    }
}

#[test]
fn a_change_may_bring_a_semantic_error() {
    let cases: [(Change, &str, &str); 2] = [
        (|it| it.passes[7].injection = Injection::BeginView, "EndOfView", "BeginView"),
        (|it| it.buffers[1].format = Format::R8, "Depth32", "R8"),
    ];
    for (change, before, after) in cases {
        let expected = replaced(TOUR, before, after);
        assert!(bind(&path(), &expected, &[], None).has_errors());
        assert_eq!(adopted(TOUR, change), Ok(expected));
    }
}

#[test]
fn what_unread_text_may_say_is_not_written_twice() {
    let order: Change = |it| it.order = 1;
    let value: Change = |it| it.passes[0].kind = PassKind::Clear([1.0; 4]);
    let add: Change = |it| it.parameters = described("uniform int A;").parameters;
    let cases = [
        ("#pragma pipeline(Order =", order, "PL2007: `#pragma pipeline` is written with an error at line 1"),
        ("pass P : clear {\nValue = ;\n}", value, "PL2007: `Value` is written with an error at line 2"),
        ("uniform int A = ;", add, "PL2007: `A` is written with an error at line 1"),
        ("#if 0\n#pragma pipeline(Order = 2)\n#endif", order, "DSH8149"),
        ("#if 1\n#if 1\n#endif\npass P : clear { }\n#endif", value, "DSH8149"),
        ("#if 1\npass P : clear { }", value, "DSH8149"),
        ("pass P : clear {\n#if 0\nValue = 2;\n#endif\n}", value, "DSH8149"),
        ("pass P : clear { Value = 1 +\n#define A\n2; }", value, "DSH8149"),
    ];
    for (text, change, reason) in cases {
        let result = adopted(text, change);
        assert!(result.as_ref().is_err_and(|refusal| refusal.starts_with(reason)), "{text}\n{result:?}");
    }
}

#[test]
fn a_filter_is_refused_only_for_its_own_errors() {
    let file = |statement: &str| format!("buffer B : R9;\npass P : mesh {{{statement} Cull = ; write Output0 = C; }}");
    let written = |statement: &str, filter| {
        write_filter(&path(), &file(statement), "P", filter).map(|edits| apply_edits(&file(statement), &edits))
    };
    for old in [" Filter = Stencil(1);", " Filter = Stencil(256);", ""] {
        assert_eq!(written(old, "List(A)"), Ok(file(" Filter = List(A);")));
        assert!(written(old, "Stencil(256)").unwrap_err().contains("255"));
        assert!(written(old, "Stencil(").is_err());
    }
    assert!(written(" Filter = List(;", "List(A)").unwrap_err().contains("line 2"));
}

fn damaged(random: &mut Random) -> String {
    const PIECES: [&str; 14] =
        [";", "{", "}", "(", "\"", "/*", "=", "x", " Oops ", "\n#if 1\n", "\npass ", "hlsl {", "\nuniform ", "中"];
    let mut text = TOUR.to_owned();
    for _ in 0..=random.below(3) {
        let start = text.floor_char_boundary(random.below(text.len()));
        let end = text.floor_char_boundary(start + random.below(12));
        match random.below(4) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(start, PIECES[random.below(PIECES.len())]),
            2 => text.replace_range(start..end, PIECES[random.below(PIECES.len())]),
            _ => {
                let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
                let index = random.below(lines.len());
                lines.insert(index, lines[index]);
                text = lines.concat();
            }
        }
    }
    text
}

/// Sets one value as a panel would, and returns the place of its declaration's name.
fn set_value(pipeline: &mut Pipeline, kind: usize, index: usize) -> Option<Span> {
    if kind == 0 {
        let parameter = pipeline.parameters.get_mut(index % 5)?;
        match &mut parameter.default {
            Value::Float(components) => components[0] = 0.75,
            Value::Int(value) => *value = 42,
            Value::Bool(value) => *value = false,
            Value::Texture(asset) => *asset = Some("T_Other".into()),
        }
        return Some(parameter.span);
    }
    if kind < 5 {
        let buffer = pipeline.buffers.get_mut(index % 4)?;
        match kind {
            1 => buffer.format = Format::R8,
            2 => buffer.export = true,
            3 => buffer.clear = Some([1.0, 2.0, 3.0, 4.0]),
            _ => (buffer.size, buffer.resolution_inferred) = (BufferSize::Fixed([8, 8]), false),
        }
        return Some(buffer.span);
    }
    let pass = pipeline.passes.get_mut(index)?;
    match (kind, &mut pass.kind) {
        (5, _) => (pass.injection, pass.injection_written) = (Injection::AfterDof, true),
        (6, PassKind::Mesh(mesh)) => mesh.cull = Cull::Front,
        (6, PassKind::Clear(value)) => *value = [0.5; 4],
        (6, PassKind::Compute(compute)) => (compute.threads, compute.threads_written) = ([4, 4, 1], true),
        _ => pass.reads.first_mut()?.buffer = "SceneColor".into(),
    }
    Some(pass.span)
}

#[test]
fn a_change_in_a_damaged_file_is_refused_or_stays_in_its_statement() {
    let (mut tried, mut written) = (0, 0);
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let text = damaged(&mut random);
        let before = bind(&path(), &text, &[], None);
        let (kind, index, mut wanted) = (random.below(8), random.below(8), before.pipeline.clone());
        let Some(name) = set_value(&mut wanted, kind, index).filter(|_| wanted != before.pipeline) else { continue };
        tried += 1;
        let Ok(edits) = adopt(&path(), &text, &wanted) else { continue };
        written += 1;

        let declaration = before.file.declarations.iter().find(|each| each.span.to(name) == each.span).unwrap();
        let own = declaration.doc.span().map_or(declaration.span, |doc| doc.to(declaration.span));
        for edit in &edits {
            let is_addition = edit.span.start == edit.span.end;
            let is_inside = match &declaration.kind {
                // An unclosed pass ends with its last token, and a new statement goes on the line after that.
                DeclarationKind::Pass(_) if is_addition => {
                    (own.start..=before.file.to_line_end(own).end + 1).contains(&edit.span.start)
                }
                DeclarationKind::Pass(pass) => {
                    edits.len() == 1 && pass.statements.iter().any(|each| each.span.to(edit.span) == each.span)
                }
                _ => own.to(edit.span) == own,
            };
            assert!(is_inside, "seed {seed}: {edit:?}\n{text}");
        }
        let result = described(&apply_edits(&text, &edits));
        let mut set_again = result.clone();
        assert!(set_value(&mut set_again, kind, index).is_some(), "seed {seed}");
        assert_eq!(set_again, result, "seed {seed}: {edits:?}\n{text}");
    }
    assert!(tried > 300 && written * 100 > tried * 95, "{written} of {tried}");
}
