//! `dsc lsp`: the playground's editor answers, over the Language Server Protocol.

mod client;
mod convert;
mod diagnostics;
mod documents;
mod link;
mod listing;
mod projects;
mod requests;
mod server;
mod symbols;
mod uris;
mod watchers;

use anyhow::Context;
use lsp_server::{Connection, Response};
use lsp_types::{
    CompletionOptions, OneOf, SemanticTokensFullOptions, SemanticTokensOptions, ServerCapabilities,
    SignatureHelpOptions, TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities,
    WorkspaceServerCapabilities,
};
use serde_json::json;

use server::Server;

/// As the protocol says, it succeeds only if the editor asked for a shutdown before it left.
pub fn run() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().context("the editor did not initialize the language server")?;
    let info = json!({ "name": "dsc", "version": env!("CARGO_PKG_VERSION") });
    connection
        .sender
        .send(Response::new_ok(id, json!({ "capabilities": capabilities(), "serverInfo": info })).into())?;
    let was_shut_down = Server::new(&connection, &params).serve()?;
    drop(connection);
    threads.join()?;
    Ok(was_shut_down)
}

fn capabilities() -> ServerCapabilities {
    let triggers = |characters: &str| Some(characters.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: symbols::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: triggers(".=\"("), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: triggers("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        rename_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        ..Default::default()
    }
}
