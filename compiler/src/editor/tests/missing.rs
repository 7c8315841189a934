//! In these texts, what stands between `«` and `»` is left out.

use passlab_model::source::{LineIndex, TextEdit, apply_edits};

use super::{errors, files, material, pass};

/// There is one error, on the line that lacks something, and its fix puts that back.
#[track_caller]
fn restores(path: &str, marked: &str, code: &str) {
    let [before, missing, after] = marked.split(['«', '»']).collect::<Vec<_>>()[..] else { panic!("{marked}") };
    let text = format!("{before}{after}");
    let base = ("Base.dss", "uniform float A, B;\nexport void Base(inout material m) { m.Emissive = A + B; }");
    let found = errors(&files(&[(path, &text), base]));
    let [error] = &found[..] else { panic!("{marked}\n{found:#?}") };
    let line = |offset| LineIndex::new(&text).position(offset).line;
    assert_eq!(
        (&*error.code.to_string(), line(error.location.span.start)),
        (code, line(before.len() as u32)),
        "{marked}"
    );
    let fix = error.fix.as_ref().unwrap_or_else(|| panic!("{marked}"));
    assert_eq!(apply_edits(&text, &fix.edits), format!("{before}{missing}{after}"));
}

#[test]
fn in_a_pipeline() {
    let uses = "pass P : copy { read A; write B; }";
    restores("A.dsp", &format!("buffer A : R8«;» // why\r\n\r\n/// Next.\r\nbuffer B : R8;\n{uses}"), "DSH2311");
    restores("A.dsp", &format!("buffer A : R8(Scale = 1«);»\nbuffer B : R8;\n{uses}"), "DSH2310");
    restores("A.dsp", "uniform float A = 1«;»\nuniform float B = 2;", "DSH3216");
    restores("A.dsp", "uniform float A = abs((1«))»;", "DSH2152");
    restores("A.dsp", "uniform float A = 1«;»\n\n", "DSH3216");
    restores("A.dsp", "pass P : copy {\n read SceneDepth«;»\n write SceneColor;\n}", "DSH2303");
    restores("A.dsp", "pass P : fullscreen {\n write Out = SceneColor«;»\n hlsl { Out = 1; }\n}", "DSH2303");
    restores("A.dsp", "pass P : clear {\n write SceneColor«;»\n}", "DSH2303");
    restores("A.dsp", "#pragma pipeline(Order = 1«)» // why\n", "DSH3202");
}

#[test]
fn in_materials_instances_and_headers() {
    let code = passlab_dsp::codes::EXPECTED_TOKEN.code.to_string();
    for body in [
        "float a = U«;»\nm.Emissive = a;",
        "float a;\na = U«;»\n++a;\nm.Emissive = a;",
        "float a = U«;»\n[unroll] for (int i = 0; i < 2; i++) a += 1;",
        "if (U > 0) m.Opacity = 1«;»\nelse m.Opacity = 0;",
        "m.Opacity = 1;\nreturn«;»",
    ] {
        restores("M.dss", &material(body), &code);
    }
    restores("M.dss", &material("float a = abs(U«);»\nm.Emissive = a;"), "DSH2152");
    restores("M.dss", &material("m.Opacity = UE.Time(«)»;"), "DSH2151");
    restores("M.dss", &material("if (U > 0«)»\n{ m.Opacity = 1; }"), "DSH2152");
    restores("M.dss", &material("float a[2] = { 1, 2 };\nm.Opacity = abs(a[0«]»);"), "DSH2153");
    restores("I.dsi", "#pragma instance(Parent = Base)\nuniform float A = 1«;»\nuniform float B = 2;", "DSH3216");
    restores("H.dsh", "struct S { float A; }«;»\nfloat F(S s) { return s.A; }", "DSH3216");
    restores("H.dsh", "struct S {\n float A«;»\n float B;\n};\nfloat F(S s) { return s.B; }", "DSH3216");
}

#[test]
fn in_hlsl() {
    for body in [
        "float a = 1«;»\nOut = a;",
        "Out = Gain«;»\nOut += 1;",
        "Out = 1«;»",
        "float a = abs(sin(Gain«));»\nOut = a;",
        "Out = abs(Gain«)»;",
        "if (UV.x > 0«)»\n{ Out = 1; }",
        "if (UV.x > 0«)»\n Out = 1;",
        "for (int i = 0; i < 2; i++«)»\n{ Out += i; }",
        "Out = atan(Gain«)»;",
        "Out = In.Load(0«)»;",
        "Out = float4(UV, 0, 1«)»;",
        "if (all(UV == saturate(UV))«)»\n{ Out = 1; }",
        "void Main(float4 P : SV_Position, out float4 C : SV_Target0«)»\n{ C = P; }",
        "float F(«)»\n{ return 1; }\nfloat4 Main() : SV_Target { return F(); }",
        "float a[2]«;»\n[loop] for (int i = 0; i < 2; i++) a[i] = 1;",
        "Out = UV[0«]»;",
        "Out = abs(UV[0«]»);",
        "Out = UV[0«];»\nOut += 1;",
    ] {
        restores("A.dsp", &pass(body), "DSH8322");
    }
}

#[test]
fn a_missing_comma_gets_no_bracket() {
    for (path, text) in [("A.dsp", pass("Out = max(Gain\n Gain);")), ("M.dss", material("m.Opacity = max(U\n U);"))] {
        let found = errors(&files(&[(path, &text)]));
        assert!(matches!(&found[..], [only] if only.fix.is_none()), "{found:#?}");
    }
}

/// Takes out each `;` that ends a line, one at a time.
#[test]
fn at_the_end_of_any_line_of_the_tours() {
    let tours = [
        ("A.dsp", include_str!("../../../dsp/tests/language/tour.dsp")),
        ("M.dss", include_str!("../../../dsp/tests/language/tour.dss")),
    ];
    for (path, tour) in tours {
        let file = passlab_dsp::parse(&path.into(), tour, &[]);
        let is_own = |offset| !file.raw_blocks.iter().any(|block| block.touches(offset));
        for [last, semicolon, next] in file.tokens.array_windows() {
            if file.slice(semicolon.span) == ";" && !semicolon.starts_line && next.starts_line && is_own(last.span.end)
            {
                let text = apply_edits(tour, &[TextEdit { span: semicolon.span, text: String::new() }]);
                let found = passlab_dsp::parse(&path.into(), &text, &[]).diagnostics;
                let places: Vec<_> = found.iter().map(|error| (error.location.span, error.fix.is_some())).collect();
                assert_eq!(places, [(last.span, true)], "{}", &tour[..semicolon.span.end as usize]);
            }
        }
    }
}
