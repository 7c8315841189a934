//! Every code, triggered and nearly triggered.
//!
//! A case in `cases/` starts with `== CODE`, then `+CODE` for each other error that it may give, then a file name if
//! it is no pipeline. In its text `‹this¦that›` is `this` in the trigger and `that` in the near miss, and `«»` marks
//! each span that the trigger must report. A near miss has no errors at all.

use passlab_dsp::{bind, codes, limits, parse};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, apply_edits};

use crate::project::Project;
use crate::{bound, codes_of, path};

const CASES: [&str; 5] = [
    include_str!("cases/syntax.txt"),
    include_str!("cases/declarations.txt"),
    include_str!("cases/passes.txt"),
    include_str!("cases/frame.txt"),
    include_str!("cases/references.txt"),
];

/// Tests of the codes that need more than one text.
const OTHER_TESTS: [&str; 4] =
    [include_str!("codes.rs"), include_str!("format.rs"), include_str!("decompile.rs"), include_str!("adopt.rs")];

pub struct Case {
    code: &'static str,
    options: Vec<&'static str>,
    pub trigger: String,
    spans: Vec<Span>,
    pub near_miss: String,
}

pub fn cases() -> Vec<Case> {
    let case = |written: &'static str| {
        let (header, text) = written.trim_end().split_once('\n').unwrap();
        let mut options = header.split_whitespace().filter(|word| *word != "==");
        let (trigger, spans) = variant(text, true);
        Case {
            code: options.next().unwrap(),
            options: options.collect(),
            trigger,
            spans,
            near_miss: variant(text, false).0,
        }
    };
    CASES.iter().flat_map(|file| file.split("\n== ")).map(case).collect()
}

fn variant(marked: &str, is_trigger: bool) -> (String, Vec<Span>) {
    let (mut text, mut open, mut spans, mut is_kept) = (String::new(), Vec::new(), Vec::new(), true);
    for character in marked.chars() {
        match character {
            '‹' => is_kept = is_trigger,
            '¦' => is_kept = !is_trigger,
            '›' => is_kept = true,
            _ if !is_kept => {}
            '«' => open.push(text.len()),
            '»' => spans.push(Span::new(open.pop().unwrap(), text.len())),
            _ => text.push(character),
        }
    }
    spans.sort();
    (text, spans)
}

impl Case {
    fn diagnose(&self, text: &str) -> Vec<Diagnostic> {
        match self.options.iter().find(|option| option.contains('.')) {
            Some(&file) => parse(&file.into(), text, &[]).diagnostics,
            None => bound(text).diagnostics,
        }
    }

    fn failure(&self) -> Option<String> {
        let is_it = |diagnostic: &Diagnostic| diagnostic.code.to_string() == self.code;
        let is_allowed = |diagnostic: &Diagnostic| self.options.contains(&format!("+{}", diagnostic.code).as_str());
        let show = |text: &str, found: &[Diagnostic]| {
            let line = |each: &Diagnostic| {
                format!("\n  {} «{}» {}", each.code, &text[each.location.span.range()], each.message)
            };
            Some(format!("== {}\n{text}{}", self.code, found.iter().map(line).collect::<String>()))
        };
        let found = self.diagnose(&self.trigger);
        let mut spans: Vec<Span> = found.iter().filter(|each| is_it(each)).map(|each| each.location.span).collect();
        spans.sort();
        if spans.is_empty()
            || spans != self.spans
            || found.iter().any(|each| each.is_error() && !is_it(each) && !is_allowed(each))
        {
            return show(&self.trigger, &found);
        }
        let found = self.diagnose(&self.near_miss);
        found.iter().any(|each| each.is_error() || is_it(each)).then(|| show(&self.near_miss, &found))?
    }
}

#[test]
fn each_case_triggers_its_code_at_its_spans_and_its_near_miss_does_not() {
    let failures: Vec<String> = cases().iter().filter_map(Case::failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn no_code_lacks_a_test() {
    let cases = cases();
    let is_tested = |code: &String| {
        cases.iter().any(|case| case.code == code)
            || OTHER_TESTS.iter().any(|source| source.contains(&format!("\"{code}\"")))
    };
    let untested: Vec<String> =
        codes::ALL.iter().map(|rule| rule.code.to_string()).filter(|code| !is_tested(code)).collect();
    assert_eq!(untested, [""; 0]);
}

#[test]
fn each_guess_has_a_fix_and_a_fix_removes_its_diagnostic_and_adds_no_error() {
    let (mut tried, mut failures) = (0, Vec::new());
    for case in cases() {
        let before = case.diagnose(&case.trigger);
        for diagnostic in &before {
            let said = format!("{} {} {:?}", diagnostic.code, diagnostic.message, diagnostic.help);
            let Some(fix) = &diagnostic.fix else {
                failures.extend(said.contains("did you mean").then(|| format!("no fix: {said}")));
                continue;
            };
            let fixed = apply_edits(&case.trigger, &fix.edits);
            let after = case.diagnose(&fixed);
            let count =
                |found: &[Diagnostic], like: &Diagnostic| found.iter().filter(|it| it.code == like.code).count();
            let added = after.iter().find(|it| it.is_error() && count(&after, it) > count(&before, it));
            if count(&after, diagnostic) >= count(&before, diagnostic) || added.is_some() {
                failures.push(format!("{said} leaves {:?} in\n{fixed}", added.map(|it| &it.message)));
            }
            tried += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(tried >= 20, "only {tried} fixes are offered");
}

#[test]
fn conditionals_nest_64_deep() {
    let nested = |depth| bound(&("#if 1\n".repeat(depth) + &"#endif\n".repeat(depth))).diagnostics;
    assert_eq!(nested(64), []);
    assert_eq!(codes_of(&nested(70)), ["DSH1037"]);
    assert_eq!(nested(70)[0].location.span, Span::new(64 * 6, 64 * 6 + 5));
}

#[test]
fn binding_without_a_project_says_so_once() {
    let text = "// A\n#pragma pipeline()\npass P : fullscreen { Material = \"Absent\"; write SceneColor; }";
    let unchecked = bind(&path(), text, &[], None).diagnostics;
    assert_eq!(codes_of(&unchecked), ["DSH7360"]);
    assert_eq!(&text[unchecked[0].location.span.range()], "#pragma pipeline()");
    assert_eq!(codes_of(&bound(text).diagnostics), ["DSH4406"]);
}

#[test]
fn a_layer_that_the_project_does_not_list_is_only_a_warning() {
    let check = |layer| {
        let text =
            format!("pass P : mesh {{ Filter = Layer({layer}) & (List(A) | List(B)); write Output0 = SceneColor; }}");
        bind(&path(), &text, &[], Some(&Project { has_open_layers: true })).diagnostics
    };
    assert_eq!(codes_of(&check("Other")), ["PL2004"]);
    assert_eq!(check("Highlight"), []);
}

#[test]
fn including_a_pipeline_is_refused_once_for_each_thing_that_only_it_can_hold() {
    let refused = |text: &str| -> Vec<_> {
        let found = parse(&path(), text, &[]).refusals_as_include();
        found.iter().map(|each| (each.code.to_string(), text[each.location.span.range()].to_owned())).collect()
    };
    let expected = ["B", "hlsl", "P"].map(|name| ("DSH3312".to_owned(), name.to_owned()));
    assert_eq!(refused("buffer B : R8; hlsl { } pass P : clear { write B; }"), expected);
    assert_eq!(refused("uniform float A;"), []);
}

/// On a stack the size of wasm's.
#[test]
fn input_past_a_limit_is_an_error_and_not_a_crash() {
    let value = |expr: String| format!("uniform float A = {expr};");
    let filter = |count| {
        format!(
            "pass P : mesh {{ Filter = {}; write Output0 = SceneColor; }}",
            vec!["(List(A) | List(B))"; count].join(" & ")
        )
    };
    let shapes: [(&dyn Fn(usize) -> String, usize); 5] = [
        (&|count| value(format!("{}1{}", "(".repeat(count), ")".repeat(count))), limits::NESTING - 1),
        (&|count| value(format!("{}1{}", "abs(".repeat(count), ")".repeat(count))), limits::NESTING - 1),
        (&|count| value("- ".repeat(count) + "1"), limits::NESTING - 1),
        (&|count| value("1".to_owned() + &" + 1".repeat(count)), limits::EXPRESSION_HEIGHT - 1),
        (&filter, 8),
    ];
    let texts = shapes.map(|(shape, most)| [shape(most), shape(most + 1), shape(20_000)]);
    let check = move || {
        for [within, beyond, far_beyond] in texts {
            assert_eq!(bound(&within).diagnostics, []);
            assert!(passlab_dsp::format(&path(), &within).is_ok());
            assert_eq!(codes_of(&bound(&beyond).diagnostics), ["PL2002"]);
            assert_eq!(codes_of(&bound(&far_beyond).diagnostics), ["PL2002"]);
        }
        for nest in ["{", "if (a) ", "if (a) { } else ", "do "] {
            let found = parse(&"M.dss".into(), &format!("void F() {{ {} }}", nest.repeat(5_000)), &[]).diagnostics;
            assert_eq!(found[0].code.to_string(), "PL2002", "{nest}");
        }
        assert_eq!(bound(&"$;".repeat(10_000)).diagnostics.len(), limits::SYNTAX_ERRORS + 1);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_numthreads_that_an_if_may_remove_still_counts_and_is_a_warning() {
    // `2` and `4` stand for attributes, `N` for one with macros, and `F` for the function.
    let cases = [
        ("#if 0|2|#else|4|#endif|F", 2, Some("although")),
        ("#if 0 // old|2|#endif|4|F", 2, Some("although")),
        ("# if (0) /* old */|2|F|#else|4|F|#endif", 2, Some("although")),
        ("#if 0|#ifdef A|2|#endif|#endif|F", 2, Some("although")),
        ("#if 1|N|#elif A|2|#endif|F", 2, Some("although")),
        ("#ifdef A|2|#else|4|#endif|F", 2, Some("whichever")),
        ("#if 0 + A|2|#else|4|#endif|F", 2, Some("whichever")),
        ("#if 1|4|#else|2|#endif|F", 4, None),
        ("#if 0|4|#else|4|#endif|F", 4, None),
        ("#if 0|2|void Other() { }|#endif|4|F", 4, None),
        ("#ifndef GUARD|4|#if 0|2|#endif|F|#endif", 4, None),
    ];
    for (lines, size, expected) in cases {
        let line = |line: &str| match line {
            "2" | "4" | "N" => format!("[numthreads({line}, {line}, 1)]\n"),
            "F" => "void Main() { }\n".to_owned(),
            _ => format!("{line}\n"),
        };
        let code: String = lines.split('|').map(line).collect();
        for text in [
            format!("pass P : compute {{ write SceneColor; hlsl {{\n{code}}} }}"),
            format!("hlsl {{\n{code}}}\npass P : compute {{ Entry = Main; write SceneColor; }}"),
        ] {
            let bound = bound(&text);
            assert_eq!(bound.pipeline.passes[0].compute().unwrap().threads, [size, size, 1], "{text}");
            assert_eq!(codes_of(&bound.diagnostics), Vec::from_iter(expected.map(|_| "PL2008")), "{text}");
            for (warning, word) in bound.diagnostics.iter().zip(expected) {
                assert!(warning.message.contains(word), "{text}");
                assert_eq!(Some(warning.labels[0].location.span.start as usize), text.find("numthreads(2"));
            }
        }
    }
}

#[test]
fn the_warning_about_numthreads_points_into_the_included_file() {
    let found = bound("pass P : compute { Shader = \"Lib/Sized.usf\"; Entry = Fill; write SceneColor; }").diagnostics;
    assert_eq!(codes_of(&found), ["PL2008"]);
    assert_eq!(found[0].labels[0].location, Span::new(7, 17).in_file(&"Lib/Old.ush".into()));
}
