//! Every code, with a near miss.

use passlab_model::source::{FileKind, Files};

use super::{compile, errors, findings, project};
use crate::material::codes;

const PIPELINE: &str = "--- CP.dsp\nbuffer Out : R8(Export = true); buffer Kept : R8; buffer Z : Depth32;
    pass A : clear { write Out; } pass B : clear { write Kept; } pass C : clear { write Z; }";

/// The expected finding, and the source.
fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("diagnostics.txt").split("\n== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

fn variant(source: &str, choice: usize) -> Files {
    let parts = source.split(['«', '»']).enumerate();
    let text: String =
        parts.map(|(index, part)| if index % 2 == 0 { part } else { part.split('¦').nth(choice).unwrap() }).collect();
    project(&text.replace("PIPELINE", PIPELINE).replace("INSTANCE", "ENTRY {}\n--- MI.dsi"))
}

pub(crate) fn faulty_projects() -> impl Iterator<Item = Files> {
    cases().map(|(_, source)| variant(source, 0))
}

/// What is said of the materials. Most cases leave some uniform unread.
fn said(files: &Files, expected: &str) -> Vec<String> {
    let diagnostics = compile(files, false).diagnostics;
    let of_materials = diagnostics.iter().filter(|found| {
        let is_noise = found.code == codes::UNREAD_UNIFORM.code && !expected.starts_with("DSH4390");
        FileKind::of(&found.location.path) != Some(FileKind::Pipeline) && !is_noise
    });
    findings(files, of_materials).iter().map(|finding| finding.trim().to_owned()).collect()
}

#[test]
fn each_fault_gives_its_code_and_its_near_miss_none() {
    let mut failures = Vec::new();
    for (expected, source) in cases() {
        let (faulty, sound) = (said(&variant(source, 0), expected), said(&variant(source, 1), expected));
        if faulty.join(" AND ") != expected || !sound.is_empty() {
            failures.push(format!("{expected}: the fault gives {faulty:?}, and the near miss {sound:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_code_has_a_case() {
    for rule in codes::ALL {
        assert!(cases().any(|(expected, _)| expected.starts_with(&rule.code.to_string())), "{}", rule.code);
    }
}

#[test]
fn one_fault_hides_no_other_and_causes_none() {
    let text = "float F(float a) { float b = a +; return b * Missing; }
        float G( { }
        ENTRY { float3 c = F(1) + G(2) + Nope; m.Emissive = c.xyz * c; m.Opacity = V; }";
    let found = errors(text, false);
    assert_eq!(found.len(), 5, "{found:?}");
    for expected in ["DSH4200 Missing", "DSH4200 Nope", "DSH4228 V"] {
        assert!(found.iter().any(|finding| finding == expected), "{found:?}");
    }
}

#[test]
fn a_silenced_warning_goes_and_a_silenced_error_stays_if_nothing_is_built() {
    assert!(said(&project("float U = 1; // disable_warning PL3013"), "").is_empty());
    assert_eq!(errors("m.Opacity = Nope; // disable_error DSH4200", false), ["DSH4200 Nope"]);
}

#[test]
fn an_error_in_a_custom_body_is_at_its_own_text() {
    let text =
        "/// @custom\nfloat F() { float t = UE.Time(); return t * Parameters.Nope.x; }\nENTRY { m.Emissive = F(); }";
    assert_eq!(errors(text, true), ["DSH8322 Nope"]);
}

#[test]
fn a_lifted_call_may_span_lines_and_stand_inside_a_conditional() {
    let body = "#if 1\nreturn UE.Time(/* 秒 */\r\n2) * Nope;\n#else\nreturn UE.DeltaTime();\n#endif";
    let text = format!("/// @custom\nfloat F() {{\n{body}\n}}\nENTRY {{ m.Emissive = F(); }}");
    assert_eq!(errors(&text, true), ["DSH8322 Nope"]);
}

#[test]
fn a_custom_body_cannot_bring_scene_textures_into_an_opaque_draw() {
    let text = "/// @custom\nfloat F() { return CalcSceneDepth(float2(0.5, 0.5)); }\nENTRY { m.Emissive = F(); }";
    assert_eq!(errors(text, true), ["PL3006 M"]);
    assert!(errors(&format!("#pragma material(BlendMode = Translucent)\n{text}"), true).is_empty());
}
