//! How long `dsc check` and `dsc lsp` take on large projects.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use passlab_model::source::Files;
use serde_json::{Value, json};

use crate::projects::{self, PASSES};
use crate::{median, milliseconds};

const DSC: &str = env!("CARGO_BIN_EXE_dsc");
const ROUNDS: usize = 9;

pub fn run() -> anyhow::Result<()> {
    check_all("materials", projects::materials_with_one_header)?;
    check_all("instances", projects::instances)?;

    let files = projects::passes_with_one_include(PASSES, true);
    let folder = write(&files)?;
    let mut editor = Editor::open(&folder.path().join("Lib.ush"), &files["Lib.ush"]);
    let time = median((0..ROUNDS).map(|_| editor.hover_behind_keys(40)).collect());
    println!("dsc lsp, a hover behind 40 queued keys in the include: {time:.1} ms");

    let others = (0..100_000).map(|index| (format!("Content/{}/{index}.uasset", index / 100).into(), "".into()));
    let folder = write(&files.clone().into_iter().chain(others).collect())?;
    let mut editor = Editor::open(&folder.path().join("A.dsp"), &files["A.dsp"]);
    let time = median((0..ROUNDS).map(|_| milliseconds(|| editor.key_to_diagnostics())).collect());
    println!("dsc lsp, a key beside 100,000 other files in 1,000 folders: {time:.1} ms");
    Ok(())
}

fn write(files: &Files) -> anyhow::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("passlab").tempdir()?;
    for (path, text) in files {
        let file = folder.path().join(&**path);
        std::fs::create_dir_all(file.parent().unwrap_or(folder.path()))?;
        std::fs::write(file, &**text)?;
    }
    Ok(folder)
}

fn check_all(name: &str, project: fn(usize) -> Files) -> anyhow::Result<()> {
    let time = |count| {
        let folder = write(&project(count))?;
        let mut command = Command::new(DSC);
        command.args(["check", "-All"]).current_dir(folder.path()).stdout(Stdio::null());
        let mut check = || assert!(command.status().is_ok_and(|status| status.success()));
        anyhow::Ok(median((0..ROUNDS).map(|_| milliseconds(&mut check)).collect()))
    };
    let (few, many) = (time(200)?, time(2000)?);
    println!("dsc check -All, 200 to 2,000 {name}: {few:.0} to {many:.0} ms (x{:.1})", many / few);
    Ok(())
}

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn open(file: &Path, text: &str) -> Self {
        let mut server =
            Command::new(DSC).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("dsc starts");
        let (input, output) = server.stdin.take().zip(server.stdout.take()).expect("both are piped");
        let uri = url::Url::from_file_path(file).expect("the path is absolute").to_string();
        let mut editor = Self { server, input, output: BufReader::new(output), uri };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": editor.uri, "languageId": "hlsl", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor.receive();
        editor
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.output).ok().flatten().expect("the server answers")
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).expect("the server reads");
    }

    fn request(&mut self, method: &str, params: Value) {
        let request = Request::new(1.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.input).expect("the server reads");
        while !matches!(self.receive(), Message::Response(_)) {}
    }

    /// Types a blank at the start of the file.
    fn key(&mut self) {
        let start = json!({ "line": 0, "character": 0 });
        let change = json!({ "range": { "start": start, "end": start }, "text": " " });
        let document = json!({ "uri": self.uri, "version": 2 });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    fn key_to_diagnostics(&mut self) {
        self.key();
        self.receive();
    }

    fn hover_behind_keys(&mut self, keys: usize) -> f64 {
        let place = json!({ "textDocument": { "uri": self.uri }, "position": { "line": 1, "character": 9 } });
        let time = milliseconds(|| {
            (0..keys).for_each(|_| self.key());
            self.request("textDocument/hover", place);
        });
        // Quick fixes wait for the compile, so the next round finds the server idle.
        let start = json!({ "line": 0, "character": 0 });
        let (range, context) = (json!({ "start": start, "end": start }), json!({ "diagnostics": [] }));
        let params = json!({ "textDocument": { "uri": self.uri }, "range": range, "context": context });
        self.request("textDocument/codeAction", params);
        time
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
