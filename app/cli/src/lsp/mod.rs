//! `dsc lsp`: the playground's editor answers, over the Language Server Protocol.

mod convert;
mod documents;
mod requests;

use anyhow::Context;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, OneOf, ServerCapabilities, SignatureHelpOptions, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::Value;

use documents::Documents;

pub fn run() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut documents = Documents::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(answer(&documents, request).into())?,
            Message::Notification(notification) => match take_note(&mut documents, notification) {
                Ok(true) => {
                    for published in documents.check() {
                        let method = notice::PublishDiagnostics::METHOD.to_owned();
                        connection.sender.send(Notification::new(method, published).into())?;
                    }
                }
                Ok(false) => {}
                Err(error) => eprintln!("dsc: {error:#}"),
            },
            Message::Response(_) => {}
        }
    }
    drop(connection);
    threads.join()?;
    Ok(true)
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

/// Tells whether the project may have changed.
fn take_note(documents: &mut Documents, Notification { method, params }: Notification) -> anyhow::Result<bool> {
    match method.as_str() {
        notice::DidOpenTextDocument::METHOD => documents.open(serde_json::from_value(params)?),
        notice::DidChangeTextDocument::METHOD => documents.change(serde_json::from_value(params)?),
        notice::DidCloseTextDocument::METHOD => documents.close(&serde_json::from_value(params)?),
        notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {}
        _ => return Ok(false),
    }
    Ok(true)
}

fn answer(documents: &Documents, Request { id, method, params }: Request) -> Response {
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
    handler: fn(&Documents, P) -> anyhow::Result<R>,
    documents: &Documents,
    params: Value,
) -> anyhow::Result<Value> {
    let params = serde_json::from_value(params).context("the request's parameters are malformed")?;
    Ok(serde_json::to_value(handler(documents, params)?)?)
}
