//! The examples of Markdown pages.

use crate::project::Project;

const PAGE: &str = include_str!("markdown/page.md");

fn fenced(options: &str, body: &str) -> String {
    format!(
        "```dsp\n// passlab: {options}\npass P : fullscreen {{ Injection = PostProcess.AfterTonemap; \
        read Scene = SceneColor; write Result = SceneColor;\nhlsl {{ Result = {body}; }} }}\n```\n"
    )
}

#[test]
fn blocks_are_grouped_as_the_embed_script_groups_them() {
    let project = Project::new(&[("page.md", PAGE)]);
    project.succeeds("check page.md -Shaders -DiagnosticsOut=out").says("4 source(s), 0 error(s), 0 warning(s)");
    let examples: Vec<Vec<String>> = serde_json::from_str(include_str!("markdown/files.json")).unwrap();
    for (line, files) in [12, 32].into_iter().zip(examples) {
        for file in files.iter().filter(|file| !file.ends_with(".dsh")) {
            let json = project.json(&format!("out/page.md/{line}/{file}.diagnostics.json"));
            assert!(json["files"][0]["path"].as_str().unwrap().ends_with("page.md"));
        }
    }
    project.write("page.md", PAGE.replace("0.5, 0)", "0.5, Gone)").replace("night-1", "noon-1"));
    project.fails("check page.md -Shaders").says("page.md(24,39)").says("page.md(29,9)");
}

#[test]
fn a_mistake_is_reported_at_the_pages_line_and_column() {
    let block = fenced("paused", "Gone");
    let inside = |head: &str, prefix: &str| {
        block.lines().fold(format!("{head}\n\n"), |page, line| format!("{page}{prefix}{line}\n"))
    };
    for (page, place) in [
        (inside("图", ""), "(6,17)"),
        (inside("图", "").replace('\n', "\r\n"), "(6,17)"),
        (inside("Quoted:", "> "), "(6,19)"),
        (inside("1. Listed", "   "), "(6,20)"),
        (inside("!!! note", "    "), "(6,21)"),
    ] {
        Project::new(&[("a.md", &page)]).fails("check a.md -Shaders").says(&format!("a.md{place}")).says(" 1 error(s)");
    }
    let quoted = Project::new(&[("a.md", &format!("````md\n{block}````\n"))]);
    quoted.succeeds("check a.md -Shaders").says("0 source(s)");
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let orphan = "```toml\n# passlab: project=b file=scene.toml\n```\n".to_owned();
    let page = [fenced("pasued project=a", "1"), fenced("project=a", "1"), orphan].concat();
    let run = Project::new(&[("a.md", &page)]).fails("check a.md missing.md").says("missing.md(1,1): PL6001");
    run.says("a.md(2,1): PL6010: error: `pasued`").says("a.md(6,1): PL6010").says("a.md(11,1): PL6010");
}

#[test]
fn a_name_that_leads_nowhere_is_refused() {
    let page = [fenced("file=Glow", "1"), fenced("open=Gone.dss", "1"), fenced("open=CP_Example.dsp", "1")].concat();
    let run = Project::new(&[("a.md", &page)]).fails("check a.md").says(" 2 error(s)");
    run.says("a.md(1,1): PL6010: error: `Glow`").says("a.md(7,1): PL6010: error: this example has no file `Gone.dss`");
}

#[test]
fn a_fence_may_give_its_language_as_a_class() {
    let page = fenced("", "Gone").replace("```dsp", "``` { .dsp title=\"A\" }")
        + &fenced("", "Lost").replace("```dsp", "```{.dsp}");
    Project::new(&[("a.md", &page)]).fails("check -Shaders a.md").says("`Gone`").says("`Lost`");
}

#[test]
fn an_example_opens_only_on_a_buffer_that_it_has() {
    let page = [fenced("buffer=Gone", "1"), fenced("buffer=Velocity layout=code theme=blue", "1")].concat();
    let run = Project::new(&[("a.md", &page)]).fails("check a.md").says(" 3 error(s)");
    run.says("a.md(2,1): PL6010: error: CP_Example has no buffer `Gone`").says("`layout=code`").says("`theme=blue`");
}

#[test]
fn verify_wants_a_fault_just_where_the_page_says_so() {
    let fault = "Scene.Sample(DP_LinearClamp, UV)";
    let page = [fenced("faulty", fault), fenced("", fault), fenced("faulty", "1")].concat();
    let run = Project::new(&[("a.md", &page)]).fails("verify a.md --size 33x19 --frames 1");
    run.never_says("a.md(4,").says("a.md(9,").says("a.md(11,1): PL6011");
}

#[test]
fn render_saves_the_posters() {
    let green = fenced("poster=green.png buffer=Green", "float4(0, 1, 0, 1)")
        .replace("pass P", "buffer Green : RGBA8; pass P")
        .replace("Result = SceneColor", "Result = Green");
    let page = [
        fenced("poster=/stills/red.png", "float4(1, 0, 0, 1)"),
        fenced("poster=../up.png", "1"),
        green,
        fenced("poster=stills/red.png", "0"),
    ]
    .concat();
    let project = Project::new(&[("docs/a.md", &page)]);
    project.fails("render docs/a.md --size 8x8 --out public").says("a.md(6,1): PL6012").says("a.md(16,1): PL6012");
    assert_eq!(passlab_media::decode_image(&project.bytes("public/stills/red.png")).unwrap().rgba[..3], [255, 0, 0]);
    assert_eq!(passlab_media::decode_image(&project.bytes("public/green.png")).unwrap().rgba[..3], [0, 255, 0]);
    assert!(!project.path("up.png").exists());
}
