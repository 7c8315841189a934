//! Asks the editor to report changes on disk, such as those of another program or of a checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::request::{RegisterCapability, Request as _, UnregisterCapability};
use serde_json::{Value, json};

use super::client::Client;
use super::uris::uri_of;

/// A folder that is moved or deleted is reported by its own name only, so no pattern of extensions would do.
const EVERYTHING: &str = "**/*";

pub struct Watchers {
    client: Client,
    /// The folders that are watched besides the workspace.
    outside: BTreeSet<PathBuf>,
    requests: i32,
}

impl Watchers {
    pub fn new(client: Client) -> Self {
        Self { client, outside: BTreeSet::new(), requests: 0 }
    }

    pub fn watch_workspace(&mut self) -> Option<Request> {
        self.client.registers_watchers.then(|| self.register("workspace", json!(EVERYTHING)))
    }

    /// Returns the requests after which just these folders are watched besides the workspace.
    pub fn watch_outside(&mut self, folders: BTreeSet<PathBuf>) -> Vec<Request> {
        if !self.client.registers_watchers || !self.client.watches_any_folder {
            return Vec::new();
        }
        let (old, mut requests) = (std::mem::take(&mut self.outside), Vec::new());
        let id = |folder: &Path| folder.display().to_string();
        for folder in old.difference(&folders) {
            // The protocol keeps this misspelling.
            let params = json!({ "unregisterations": [{ "id": id(folder), "method": DidChangeWatchedFiles::METHOD }] });
            requests.push(self.request(UnregisterCapability::METHOD, params));
        }
        for folder in folders.difference(&old) {
            let Some(uri) = uri_of(folder) else { continue };
            requests.push(self.register(&id(folder), json!({ "baseUri": uri, "pattern": EVERYTHING })));
        }
        self.outside = folders;
        requests
    }

    fn register(&mut self, id: &str, pattern: Value) -> Request {
        let options = json!({ "watchers": [{ "globPattern": pattern }] });
        let registration = json!({ "id": id, "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
        self.request(RegisterCapability::METHOD, json!({ "registrations": [registration] }))
    }

    fn request(&mut self, method: &str, params: Value) -> Request {
        self.requests += 1;
        Request::new(self.requests.into(), method.to_owned(), params)
    }
}
