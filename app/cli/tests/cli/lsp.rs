use std::collections::BTreeSet;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::project::Project;

const TEXT: &str = "/// How strong.
uniform float Gain = 1;
pass Tint : fullscreen
{
    write Out = SceneColor;
    /* 增益😀 */ param K = Gain;
    hlsl { Out = lerp(0, K, View.GameTime); }
}
";

struct Editor {
    project: Project,
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn open(text: &str) -> Self {
        Self::open_in(Project::new(&[("我的 效果/A.dsp", "// what is saved does not count")]), "我的 效果/A.dsp", text)
    }

    fn open_in(project: Project, path: &str, text: &str) -> Self {
        let mut editor = Self::start(project, json!({ "capabilities": {} }));
        editor.show(&uri(&editor.project, path), text);
        editor
    }

    fn start(project: Project, initialize: Value) -> Self {
        let mut server =
            project.command().args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor =
            Self { replies: BufReader::new(server.stdout.take().unwrap()), server, uri: String::new(), project };
        assert_eq!(editor.request("initialize", initialize)["result"]["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    /// Opens a file, which later questions are about.
    fn show(&mut self, uri: &str, text: &str) {
        self.uri = uri.to_owned();
        let document = json!({ "uri": uri, "languageId": "dsp", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn show_saved(&mut self, path: &str) {
        self.show(&uri(&self.project, path), &self.project.text(path));
    }

    /// Waits for the compile of every change so far, and returns what the server has sent meanwhile.
    fn settle(&mut self) -> Vec<Value> {
        self.send(Request::new(2.into(), "textDocument/codeAction".to_owned(), Value::Null).into());
        std::iter::repeat_with(|| self.receive()).take_while(|message| message["method"].is_string()).collect()
    }

    /// The same, as the name of each file that got diagnostics, and their number.
    fn counts(&mut self) -> Vec<String> {
        let count = |message: &Value| {
            let name = message["params"]["uri"].as_str()?.rsplit('/').next()?;
            Some(format!("{name} {}", message["params"]["diagnostics"].as_array()?.len()))
        };
        self.settle().iter().filter_map(count).collect()
    }

    fn changed_on_disk(&mut self, path: &str) {
        let changes = json!([{ "uri": uri(&self.project, path), "type": 2 }]);
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    /// The names of the files that a rename at this place edits.
    fn renamed_files(&mut self, mut place: Value) -> Vec<String> {
        self.settle();
        place["newName"] = json!("Renamed");
        let edit = self.ask("rename", place);
        let names = edit["changes"].as_object().unwrap().keys().map(|uri| uri.rsplit('/').next().unwrap().to_owned());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        json!(Message::read(&mut self.replies).unwrap().unwrap())
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.to_owned(), params).into());
        self.receive()
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn diagnostics(&mut self) -> Value {
        let mut published = self.settle().into_iter().map(|mut message| message["params"].take());
        published.rfind(|params| params["uri"] == self.uri).unwrap()["diagnostics"].take()
    }

    fn quit(mut self) {
        self.settle();
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn uri(project: &Project, path: &str) -> String {
    url::Url::from_file_path(project.path(path)).unwrap().to_string()
}

fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn questions_are_answered_at_utf16_positions() {
    let mut editor = Editor::open(TEXT);
    assert_eq!(editor.diagnostics(), json!([]));

    let hover = editor.ask("hover", at(5, 26));
    assert_eq!(hover["range"], range(5, 25, 29));
    assert!(hover["contents"].to_string().contains("How strong."), "{hover}");
    assert_eq!(editor.ask("definition", at(5, 26)), json!({ "uri": editor.uri, "range": range(1, 14, 18) }));

    let members = editor.ask("completion", at(6, 33));
    assert!(members.as_array().unwrap().iter().any(|item| item["label"] == "ClipToPrevClip"), "{members}");
    assert_eq!(editor.ask("signatureHelp", at(6, 25))["activeParameter"], 1);

    let renamed = editor.ask("rename", json!({ "position": { "line": 1, "character": 15 }, "newName": "Power" }));
    let edits =
        json!([{ "range": range(1, 14, 18), "newText": "Power" }, { "range": range(5, 25, 29), "newText": "Power" }]);
    assert_eq!(renamed["changes"][&editor.uri], edits);
    assert_eq!(editor.request("textDocument/unknown", json!({}))["error"]["code"], -32601);
    editor.quit();
}

#[test]
fn a_rename_leaves_a_file_of_another_encoding_alone() {
    let pass = "pass P : fullscreen { write Out = SceneColor; hlsl { Out = Turn(); } }";
    let mut editor = Editor::open(&format!("{pass}\nhlsl {{\n#include \"Lib.ush\"\n}}\n"));
    editor.diagnostics();
    let mut rename = |library: &[u8]| {
        editor.project.write("我的 效果/Lib.ush", library);
        let position = json!({ "line": 0, "character": pass.find("Turn") });
        let params = json!({ "textDocument": { "uri": editor.uri }, "position": position, "newName": "Angle" });
        editor.request("textDocument/rename", params)
    };
    assert_eq!(rename(b"float Turn() { return 90; }")["result"]["changes"].as_object().unwrap().len(), 2);
    let refusal = rename(b"float Turn() { return 90; } // \xB0");
    assert!(refusal["error"]["message"].as_str().unwrap().contains("`Lib.ush` has bytes that are not UTF-8"));
    editor.quit();
}

#[test]
fn a_typo_is_marked_and_its_fix_clears_it() {
    let mut editor = Editor::open(&TEXT.replace("= Gain;", "= Gian;"));
    let diagnostics = editor.diagnostics();
    assert_eq!((&diagnostics[0]["code"], &diagnostics[0]["range"]), (&json!("DSH4404"), &range(5, 25, 29)));

    let actions = editor.ask("codeAction", json!({ "range": range(5, 26, 26), "context": { "diagnostics": [] } }));
    let edit = &actions[0]["edit"]["changes"][&editor.uri][0];
    let change = json!({ "range": edit["range"], "text": edit["newText"] });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": editor.uri, "version": 2 }, "contentChanges": [change] }),
    );
    assert_eq!(editor.diagnostics(), json!([]));

    let edits = editor.ask("formatting", json!({ "options": { "tabSize": 4, "insertSpaces": true } }));
    assert!(!edits.as_array().unwrap().is_empty());
    editor.quit();
}

#[test]
fn an_included_file_gets_the_errors_that_only_its_materials_show() {
    let custom = "/// @custom\nfloat F(float X)\n{ return Gian; }\n";
    let helper = "float F(int X)\n{ float A[2] = { 1, 2 };\nreturn A[X]; }\n";
    for (path, text, mistake, mended, place) in [
        ("Lib.dsh", custom, "Gian", "X", range(2, 9, 13)),
        ("Lib.dss", custom, "Gian", "X", range(2, 9, 13)),
        ("Lib.dsh", helper, "[X]", "[1]", range(2, 9, 10)),
    ] {
        let material = format!("#include \"{path}\"\nexport void M(inout material m) {{ m.Metallic = F(5); }}");
        let mut editor = Editor::open_in(Project::new(&[(path, ""), ("M.dss", &material)]), path, text);
        let diagnostics = editor.diagnostics();
        assert_eq!((&diagnostics[0]["range"], &diagnostics[0]["severity"]), (&place, &json!(1)), "{diagnostics}");
        let changes = json!([{ "text": text.replace(mistake, mended) }]);
        let document = json!({ "uri": editor.uri, "version": 2 });
        editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        assert_eq!(editor.diagnostics(), json!([]));
        editor.quit();
    }
}

#[test]
fn fix_all_is_given_to_an_editor_that_asks_for_it() {
    let mut editor = Editor::open("uniform vec2 A = vec2(1, 2)\n");
    editor.diagnostics();
    let context = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let actions = editor.ask("codeAction", json!({ "range": range(0, 0, 0), "context": context }));
    let edits = actions[0]["edit"]["changes"][&editor.uri].as_array().unwrap();
    assert_eq!(edits.iter().map(|edit| &edit["newText"]).collect::<Vec<_>>(), ["float2", "float2(1, 2);"]);
    editor.quit();
}

const RUNS_SHADER: &str = "pass P : fullscreen { Shader = \"Fx.usf\"; Entry = Main; write SceneColor; }\n";
const SHADER: &str = "#include \"Lib.ush\"\nfloat4 Main() : SV_Target0 { return Half(1); }\n";
const LIBRARY: &str = "float Half(float X) { return X / 2; }\n";

#[test]
fn an_error_in_a_closed_file_marks_its_pipeline_until_the_disk_changes() {
    let broken = LIBRARY.replace("X /", "Gian /");
    let project = Project::new(&[("A.dsp", RUNS_SHADER), ("Fx.usf", SHADER), ("Lib.ush", &broken)]);
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::start(project, json!({ "capabilities": capabilities }));
    assert_eq!(editor.receive()["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");

    editor.show_saved("A.dsp");
    let [pipeline, library] = &editor.settle()[..] else { panic!("two files have errors") };
    let (marker, library_uri) = (&pipeline["params"]["diagnostics"][0], uri(&editor.project, "Lib.ush"));
    assert_eq!((&marker["range"], &marker["severity"]), (&range(0, 31, 39), &json!(1)));
    assert!(marker["message"].as_str().unwrap().starts_with("in line 1 of Lib.ush: "), "{marker}");
    assert_eq!(marker["relatedInformation"][0]["location"], json!({ "uri": library_uri, "range": range(0, 29, 33) }));
    assert_eq!(
        (&library["params"]["uri"], &library["params"]["diagnostics"][0]["range"]),
        (&json!(library_uri), &range(0, 29, 33))
    );

    editor.project.write("Lib.ush", LIBRARY);
    editor.changed_on_disk("Lib.ush");
    assert_eq!(editor.counts(), ["Lib.ush 0", "A.dsp 0"]);
    editor.project.write("Lib.ush", &broken);
    editor.changed_on_disk("Lib.ush");
    assert_eq!(editor.counts(), ["A.dsp 1", "Lib.ush 1"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri } }));
    assert_eq!(editor.counts(), ["A.dsp 0", "Lib.ush 0"]);
    editor.quit();
}

#[test]
fn shared_code_marks_only_the_pipeline_that_it_fails_in() {
    let with_param = RUNS_SHADER.replace("write", "param K = 1.0; write");
    let project = Project::new(&[
        ("A.dsp", RUNS_SHADER),
        ("B.dsp", &with_param),
        ("Fx.usf", "float4 Main() : SV_Target0 { return K; }"),
    ]);
    let mut editor = Editor::start(project, json!({ "capabilities": {} }));
    editor.show_saved("A.dsp");
    assert_eq!(editor.counts(), ["A.dsp 1", "Fx.usf 1"]);
    editor.show_saved("B.dsp");
    assert_eq!(editor.counts(), ["A.dsp 1", "B.dsp 0"]);
    editor.quit();
}

#[test]
fn a_workspace_folder_is_one_project() {
    let caller = |name: &str| {
        format!("#include \"../Lib/Lib.dsh\"\nexport void {name}(inout material m) {{ m.Metallic = Half(1); }}")
    };
    let files = [("Lib/Lib.dsh", LIBRARY), ("Fx/A.dss", &caller("A")), ("Other/B.dss", &caller("B"))];
    for key in ["workspaceFolders", "rootUri"] {
        let project = Project::new(&files);
        let folders = json!([{ "uri": uri(&project, ""), "name": "" }]);
        let named = if key == "rootUri" { &folders[0]["uri"] } else { &folders };
        let mut editor = Editor::start(project, json!({ "capabilities": {}, key: named }));
        editor.show_saved("Lib/Lib.dsh");
        assert_eq!(editor.renamed_files(at(0, 7)), ["A.dss", "B.dss", "Lib.dsh"]);
        editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": folders } }));
        assert_eq!(editor.renamed_files(at(0, 7)), ["Lib.dsh"]);
        editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": folders, "removed": [] } }));
        assert_eq!(editor.renamed_files(at(0, 7)), ["A.dss", "B.dss", "Lib.dsh"]);
        editor.quit();
    }
}

#[test]
fn the_exit_code_says_whether_there_was_a_shutdown() {
    for (shuts_down, exits) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut editor = Editor::start(Project::new(&[]), json!({ "capabilities": {} }));
        assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
        if shuts_down {
            editor.request("shutdown", Value::Null);
            assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
        }
        let mut input = editor.server.stdin.take();
        if exits {
            Message::from(Notification::new("exit".to_owned(), ())).write(input.as_mut().unwrap()).unwrap();
        } else {
            drop(input.take());
        }
        assert_eq!(editor.server.wait().unwrap().code(), Some(i32::from(!shuts_down)));
    }
}

#[test]
#[cfg(unix)]
fn a_uri_comes_back_as_the_editor_spelled_it() {
    for spelled in ["[a|b] ^", "%5Ba%7Cb%5D%20%5E", "%5ba|b%5d%20^"] {
        let project = Project::new(&[("[a|b] ^/Fx.usf", SHADER), ("[a|b] ^/Lib.ush", LIBRARY)]);
        let (folder, mut editor) =
            (uri(&project, "").trim_end_matches('/').to_owned(), Editor::start(project, json!({ "capabilities": {} })));
        editor.show(&format!("{folder}/{spelled}/Fx.usf"), SHADER);
        assert_eq!(editor.diagnostics(), json!([]));
        let edit = editor.ask("rename", json!({ "position": { "line": 1, "character": 8 }, "newName": "Start" }));
        assert_eq!(edit["changes"][&editor.uri][0]["newText"], "Start");
        assert_eq!(editor.ask("definition", at(1, 37))["uri"], format!("{folder}/%5Ba%7Cb%5D%20%5E/Lib.ush"));
        editor.quit();
    }
}

#[test]
fn references_symbols_and_tokens_count_utf16_units() {
    let capabilities = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut editor = Editor::start(Project::new(&[]), json!({ "capabilities": capabilities }));
    editor.show(&uri(&editor.project, "A.dsp"), &TEXT.replace('\n', "\r\n"));
    editor.settle();

    let places = [range(1, 14, 18), range(5, 25, 29)].map(|range| json!({ "uri": editor.uri, "range": range }));
    for (includes, expected) in [(true, &places[..]), (false, &places[1..])] {
        let params =
            json!({ "position": { "line": 5, "character": 26 }, "context": { "includeDeclaration": includes } });
        assert_eq!(editor.ask("references", params), json!(expected));
    }

    let symbols = editor.ask("documentSymbol", json!({}));
    assert_eq!((&symbols[0]["name"], &symbols[1]["name"]), (&json!("Gain"), &json!("Tint")));
    assert_eq!(symbols[1]["children"][1]["selectionRange"], range(5, 21, 22));

    let data: Vec<u32> = serde_json::from_value(editor.ask("semanticTokens/full", json!({}))["data"].take()).unwrap();
    let (mut line, mut column, mut words) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let units: Vec<u16> = TEXT.lines().nth(line as usize).unwrap().encode_utf16().collect();
        words.push(String::from_utf16(&units[column as usize..][..token[2] as usize]).unwrap());
    }
    let expected =
        "uniform float Gain pass Tint fullscreen write Out SceneColor param K Gain hlsl Out lerp K View GameTime";
    assert_eq!(words.join(" "), expected);
    editor.quit();
}

#[test]
fn an_editor_that_takes_no_tree_gets_a_list_of_symbols() {
    let mut editor = Editor::open(TEXT);
    editor.settle();
    let symbols = editor.ask("documentSymbol", json!({}));
    assert_eq!((&symbols[3]["name"], &symbols[3]["containerName"]), (&json!("K"), &json!("Tint")));
    assert_eq!(symbols[3]["location"]["uri"], editor.uri);
    editor.quit();
}

#[test]
fn a_link_has_the_unsaved_pipeline_and_only_what_it_needs() {
    let material = |name: &str| format!("export void {name}(inout material m) {{ m.Metallic = 1; }}");
    let project = Project::new(&[
        ("A.dsp", ""),
        ("B.dsp", TEXT),
        ("Fx.usf", SHADER),
        ("Lib.ush", LIBRARY),
        ("M_Used.dss", &material("M_Used")),
        ("M_Other.dss", &material("M_Other")),
        ("Other.png", ""),
        ("scene.toml", "[[object]]\nname = \"Ball\"\nmesh = \"sphere\"\nmaterial = \"M_Used\"\n"),
    ]);
    let mut editor = Editor::open_in(project, "A.dsp", RUNS_SHADER);
    editor.settle();
    let answer = editor.request("dsc/linkFragment", json!({ "textDocument": { "uri": editor.uri } }));
    let link = passlab_link::Link::parse(answer["result"].as_str().unwrap()).unwrap();
    assert_eq!(Vec::from_iter(link.files.keys()), ["A.dsp", "Fx.usf", "Lib.ush", "M_Used.dss", "scene.toml"]);
    assert_eq!((link.open.as_str(), link.files["A.dsp"].as_str(), link.assets.len()), ("A.dsp", RUNS_SHADER, 0));
    editor.quit();
}

#[test]
fn an_unreal_project_is_followed_into_its_plugins_and_its_shaders_folder() {
    let shader = SHADER.replace("Lib.ush", "/Plugin/Toon/Lib.ush");
    let project = Project::new(&[
        ("Game/Game.uproject", "{}"),
        ("Game/DreamSource/Shader/A.dsp", &RUNS_SHADER.replace("Fx.usf", "../../Shaders/Fx.usf")),
        ("Game/Shaders/Fx.usf", &shader),
        ("Game/Plugins/Art/Kit/Toon.uplugin", "{}"),
        ("Game/Plugins/Art/Kit/Shaders/Lib.ush", LIBRARY),
    ]);
    let folder = uri(&project, "");
    let mut editor = Editor::start(project, json!({ "capabilities": {}, "rootUri": folder }));
    editor.show_saved("Game/Plugins/Art/Kit/Shaders/Lib.ush");
    assert_eq!(editor.renamed_files(at(0, 7)), ["Fx.usf", "Lib.ush"]);
    let library = editor.uri.clone();
    editor.show(&uri(&editor.project, "Game/Shaders/Fx.usf"), &shader.replace("(1)", "(Gian)"));
    assert_eq!(editor.counts(), ["Lib.ush 0", "Fx.usf 1"]);
    assert_eq!(editor.ask("definition", at(1, 37))["uri"], library);
    editor.quit();
}

#[test]
fn a_root_outside_the_workspace_is_watched_while_it_has_an_open_file() {
    let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true, "relativePatternSupport": true } });
    let mut editor =
        Editor::start(Project::new(&[("Fx/A.dsp", TEXT)]), json!({ "capabilities": { "workspace": watching } }));
    editor.settle();
    editor.show_saved("Fx/A.dsp");
    let registration = editor.settle()[1]["params"]["registrations"][0].take();
    assert_eq!(registration["registerOptions"]["watchers"][0]["globPattern"]["baseUri"], uri(&editor.project, "Fx"));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri } }));
    assert_eq!(editor.settle()[1]["params"]["unregisterations"][0]["id"], registration["id"]);
    editor.quit();
}
