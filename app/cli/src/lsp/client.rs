//! What the editor says of itself when it starts the server.

use std::path::PathBuf;

use serde_json::Value;

use super::uris::file_of;

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub registers_watchers: bool,
    /// It can watch a folder that is outside its workspace.
    pub watches_any_folder: bool,
    pub nests_symbols: bool,
    /// It colours by a grammar as well, which tells the kinds of keywords apart.
    pub has_grammar: bool,
}

impl Client {
    /// Only what is needed is read, so that no oddity in the rest keeps the server from starting.
    pub fn new(initialize: &Value) -> Self {
        let has = |path: &str| initialize["capabilities"].pointer(path) == Some(&Value::Bool(true));
        Self {
            registers_watchers: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            watches_any_folder: has("/workspace/didChangeWatchedFiles/relativePatternSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            has_grammar: has("/textDocument/semanticTokens/augmentsSyntaxTokens"),
        }
    }
}

/// The workspace's folders. An editor that has only one may name it in either of two older ways.
pub fn folders(initialize: &Value) -> Vec<PathBuf> {
    let file = |uri: &Value| file_of(uri.as_str()?);
    match initialize["workspaceFolders"].as_array().filter(|folders| !folders.is_empty()) {
        Some(folders) => folders.iter().filter_map(|folder| file(&folder["uri"])).collect(),
        None => Vec::from_iter(file(&initialize["rootUri"]).or(initialize["rootPath"].as_str().map(PathBuf::from))),
    }
}
