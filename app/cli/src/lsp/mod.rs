//! `dsc lsp`: the playground's editor answers, over the Language Server Protocol.

mod convert;
mod documents;
mod listing;
mod requests;

use std::time::Duration;

use anyhow::Context;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, OneOf, ServerCapabilities, SignatureHelpOptions, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::Value;

use documents::Documents;

/// A change is compiled once no message has come for this long, so that queued keystrokes cost one compile.
const DEBOUNCE: Duration = Duration::from_millis(2);

pub fn run() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    serve(&connection)?;
    drop(connection);
    threads.join()?;
    Ok(true)
}

fn serve(connection: &Connection) -> anyhow::Result<()> {
    let mut documents = Documents::default();
    let mut has_changed = false;
    loop {
        let queued = if has_changed { connection.receiver.recv_timeout(DEBOUNCE).ok() } else { None };
        if has_changed && queued.as_ref().is_none_or(waits_for_diagnostics) {
            has_changed = false;
            for published in documents.check() {
                let method = notice::PublishDiagnostics::METHOD.to_owned();
                connection.sender.send(Notification::new(method, published).into())?;
            }
        }
        match queued.or_else(|| connection.receiver.recv().ok()) {
            None => return Ok(()),
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(()),
            Some(Message::Request(request)) => connection.sender.send(answer(&mut documents, request).into())?,
            Some(Message::Notification(notification)) => match handle_notification(&mut documents, notification) {
                Ok(is_change) => has_changed |= is_change,
                Err(error) => eprintln!("dsc: {error:#}"),
            },
            Some(Message::Response(_)) => {}
        }
    }
}

/// Quick fixes come from the diagnostics, and a client that shuts the server down gets those of its last change.
fn waits_for_diagnostics(message: &Message) -> bool {
    let methods = [request::CodeActionRequest::METHOD, request::Shutdown::METHOD];
    matches!(message, Message::Request(request) if methods.contains(&request.method.as_str()))
}

fn capabilities() -> ServerCapabilities {
    let triggers = |characters: &str| Some(characters.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: triggers(".=\"("), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: triggers("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        ..Default::default()
    }
}

/// Returns whether the project may have changed.
fn handle_notification(
    documents: &mut Documents,
    Notification { method, params }: Notification,
) -> anyhow::Result<bool> {
    match method.as_str() {
        notice::DidOpenTextDocument::METHOD => documents.open(serde_json::from_value(params)?),
        notice::DidChangeTextDocument::METHOD => documents.change(serde_json::from_value(params)?),
        notice::DidCloseTextDocument::METHOD => documents.close(&serde_json::from_value(params)?),
        notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(false),
    }
    Ok(true)
}

fn answer(documents: &mut Documents, Request { id, method, params }: Request) -> Response {
    let result = match method.as_str() {
        request::Completion::METHOD => call(requests::complete, documents, params),
        request::HoverRequest::METHOD => call(requests::hover, documents, params),
        request::SignatureHelpRequest::METHOD => call(requests::signature_help, documents, params),
        request::GotoDefinition::METHOD => call(requests::definition, documents, params),
        request::Rename::METHOD => call(requests::rename, documents, params),
        request::Formatting::METHOD => call(requests::format, documents, params),
        request::CodeActionRequest::METHOD => call(requests::quick_fixes, documents, params),
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("dsc does not answer {method}")),
    };
    match result {
        Ok(value) => Response::new_ok(id, value),
        Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, format!("{error:#}")),
    }
}

fn call<P: serde::de::DeserializeOwned, R: serde::Serialize>(
    handler: fn(&mut Documents, P) -> anyhow::Result<R>,
    documents: &mut Documents,
    params: Value,
) -> anyhow::Result<Value> {
    let params = serde_json::from_value(params).context("the request's parameters are malformed")?;
    Ok(serde_json::to_value(handler(documents, params)?)?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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

        serve(&server).unwrap();
        let replies: Vec<Value> = client.receiver.try_iter().map(|message| json!(message)).collect();
        let [hover, published, fixes] = &replies[..] else { panic!("{replies:#?}") };
        assert_eq!(hover["id"], 1);
        assert_eq!(published["params"]["diagnostics"][0]["code"], "DSH7305");
        assert_eq!(fixes["result"][0]["title"], "Change to `RGBA16F`");
    }
}
