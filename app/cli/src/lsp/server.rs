//! The loop that takes the editor's messages, from its `initialize` to its `exit`.

use std::collections::BTreeMap;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use serde_json::{Value, from_value, json};

use super::client::{self, Client};
use super::documents::Documents;
use super::requests;
use super::uris::Spellings;
use super::watchers::Watchers;
use crate::console;

/// A change is compiled once no message has come for this long, so that queued keystrokes cost one compile.
const DEBOUNCE: Duration = Duration::from_millis(2);

/// A result, or an error's code and message.
type Answer = Result<Value, (ErrorCode, String)>;

pub struct Server<'a> {
    connection: &'a Connection,
    documents: Documents,
    spellings: Spellings,
    watchers: Watchers,
    /// The diagnostics that the editor shows, by its spelling of each URI.
    shown: BTreeMap<String, Value>,
    has_changed: bool,
    is_shut_down: bool,
}

impl<'a> Server<'a> {
    pub fn new(connection: &'a Connection, initialize: &Value) -> Self {
        let client = Client::new(initialize);
        Self {
            connection,
            documents: Documents::new(client, client::folders(initialize)),
            spellings: Spellings::default(),
            watchers: Watchers::new(client),
            shown: BTreeMap::new(),
            has_changed: false,
            is_shut_down: false,
        }
    }

    /// Returns whether the editor asked for a shutdown before it left.
    pub fn serve(mut self) -> anyhow::Result<bool> {
        let receiver = &self.connection.receiver;
        loop {
            let queued = if self.has_changed { receiver.recv_timeout(DEBOUNCE).ok() } else { None };
            if self.has_changed && queued.as_ref().is_none_or(waits_for_diagnostics) {
                self.has_changed = false;
                self.check()?;
            }
            match queued.or_else(|| receiver.recv().ok()) {
                None => return Ok(self.is_shut_down),
                Some(Message::Notification(Notification { method, .. })) if method == notice::Exit::METHOD => {
                    return Ok(self.is_shut_down);
                }
                Some(Message::Notification(_)) if self.is_shut_down => {}
                Some(Message::Notification(Notification { method, params })) => {
                    if let Err(error) = self.take_notice(&method, params) {
                        console::warn(format!("{method} is ignored: {error:#}"));
                    }
                }
                Some(Message::Request(Request { id, method, params })) => {
                    let response = match self.answer(&method, params) {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    };
                    self.send(response)?;
                }
                Some(Message::Response(_)) => {}
            }
        }
    }

    fn send(&self, message: impl Into<Message>) -> anyhow::Result<()> {
        Ok(self.connection.sender.send(message.into())?)
    }

    /// An open file's diagnostics are always sent, and a closed file's only when they change.
    fn check(&mut self) -> anyhow::Result<()> {
        let (mut old, mut messages) = (std::mem::take(&mut self.shown), Vec::new());
        for published in self.documents.check() {
            let mut params = json!(published);
            self.spellings.restore(&mut params);
            let uri = params["uri"].as_str().unwrap_or_default().to_owned();
            self.shown.insert(uri.clone(), params.clone());
            if old.remove(&uri).as_ref() != Some(&params) || published.version.is_some() {
                messages.push(params);
            }
        }
        // These go first, since a file may be among them under an earlier spelling.
        let cleared = old.into_keys().map(|uri| json!({ "uri": uri, "diagnostics": [] }));
        for params in cleared.chain(messages) {
            self.send(Notification::new(notice::PublishDiagnostics::METHOD.to_owned(), params))?;
        }
        let requests = self.watchers.watch_outside(self.documents.projects.outside_workspace());
        requests.into_iter().try_for_each(|request| self.send(request))
    }

    fn take_notice(&mut self, method: &str, mut params: Value) -> anyhow::Result<()> {
        // The spellings of files that are not open are not worth keeping.
        if method != notice::DidChangeWatchedFiles::METHOD {
            self.spellings.normalize(&mut params);
        }
        match method {
            notice::Initialized::METHOD => {
                return self.watchers.watch_workspace().map_or(Ok(()), |request| self.send(request));
            }
            notice::DidOpenTextDocument::METHOD => self.documents.open(from_value(params)?),
            notice::DidChangeTextDocument::METHOD => self.documents.change(from_value(params)?),
            notice::DidCloseTextDocument::METHOD => self.documents.close(&from_value(params)?),
            notice::DidChangeWorkspaceFolders::METHOD => self.documents.change_folders(from_value(params)?),
            notice::DidChangeWatchedFiles::METHOD if self.documents.is_affected_by(&params) => {}
            notice::DidSaveTextDocument::METHOD => {}
            _ => return Ok(()),
        }
        if method != notice::DidChangeTextDocument::METHOD {
            self.documents.projects.forget_roots();
        }
        self.has_changed = true;
        Ok(())
    }

    fn answer(&mut self, method: &str, mut params: Value) -> Answer {
        self.spellings.normalize(&mut params);
        let documents = &mut self.documents;
        let mut result = match method {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "dsc has been shut down".to_owned())),
            request::Initialize::METHOD => Err((ErrorCode::InvalidRequest, "dsc is initialized already".to_owned())),
            request::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            request::Completion::METHOD => call(requests::complete, documents, params),
            request::HoverRequest::METHOD => call(requests::hover, documents, params),
            request::SignatureHelpRequest::METHOD => call(requests::signature_help, documents, params),
            request::GotoDefinition::METHOD => call(requests::definition, documents, params),
            request::References::METHOD => call(requests::references, documents, params),
            request::DocumentSymbolRequest::METHOD => call(requests::document_symbols, documents, params),
            request::SemanticTokensFullRequest::METHOD => call(requests::semantic_tokens, documents, params),
            request::Rename::METHOD => call(requests::rename, documents, params),
            request::Formatting::METHOD => call(requests::format, documents, params),
            request::CodeActionRequest::METHOD => call(requests::quick_fixes, documents, params),
            "dsc/linkFragment" => call(requests::link_fragment, documents, params),
            _ => Err((ErrorCode::MethodNotFound, format!("dsc does not answer {method}"))),
        }?;
        self.spellings.restore(&mut result);
        Ok(result)
    }
}

/// Quick fixes come from the diagnostics, and a client that shuts the server down gets those of its last change.
fn waits_for_diagnostics(message: &Message) -> bool {
    let methods = [request::CodeActionRequest::METHOD, request::Shutdown::METHOD];
    matches!(message, Message::Request(request) if methods.contains(&request.method.as_str()))
}

fn call<P: serde::de::DeserializeOwned, R: serde::Serialize>(
    handler: fn(&mut Documents, P) -> anyhow::Result<R>,
    documents: &mut Documents,
    params: Value,
) -> Answer {
    let malformed = |error| (ErrorCode::InvalidParams, format!("the request's parameters are malformed: {error}"));
    let result = handler(documents, from_value(params).map_err(malformed)?);
    result.map(|result| json!(result)).map_err(|error| (ErrorCode::RequestFailed, format!("{error:#}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queued_keys_are_compiled_once_and_only_quick_fixes_wait_for_that() {
        let folder = tempfile::tempdir().unwrap();
        let uri = url::Url::from_file_path(folder.path().join("A.dsp")).unwrap().to_string();
        let (server, client) = Connection::memory();
        let send = |message: Value| client.sender.send(serde_json::from_value(message).unwrap()).unwrap();
        let document = json!({ "uri": uri, "languageId": "dsp", "version": 1, "text": "" });
        send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
        let text = "buffer B : RGBA61F;";
        for typed in 1..=text.len() {
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text[..typed] }] });
            send(json!({ "method": "textDocument/didChange", "params": params }));
        }
        let at = json!({ "line": 0, "character": 12 });
        let range = json!({ "start": at, "end": at });
        let params =
            json!({ "textDocument": document, "position": at, "range": range, "context": { "diagnostics": [] } });
        send(json!({ "id": 1, "method": "textDocument/hover", "params": params }));
        send(json!({ "id": 2, "method": "textDocument/codeAction", "params": params }));
        drop(client.sender);

        Server::new(&server, &json!({})).serve().unwrap();
        let replies: Vec<Value> = client.receiver.try_iter().map(|message| json!(message)).collect();
        let [hover, published, fixes] = &replies[..] else { panic!("{replies:#?}") };
        assert_eq!(hover["id"], 1);
        assert_eq!(published["params"]["diagnostics"][0]["code"], "DSH7305");
        assert_eq!(fixes["result"][0]["title"], "Change to `RGBA16F`");
    }
}
