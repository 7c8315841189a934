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
        let mut server =
            project.command().args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let uri = url::Url::from_file_path(project.path(path)).unwrap().to_string();
        let mut editor = Self { replies: BufReader::new(server.stdout.take().unwrap()), server, uri, project };
        assert_eq!(
            editor.request("initialize", json!({ "capabilities": {} }))["result"]["capabilities"]["hoverProvider"],
            true
        );
        editor.notify("initialized", json!({}));
        editor.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": editor.uri, "languageId": "dsp", "version": 1, "text": text } }),
        );
        editor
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
        self.receive()["params"]["diagnostics"].take()
    }

    fn quit(mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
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
