//! The page's end of a worker that runs the compiler. It keeps the worker's copy of the project current.

use std::sync::Arc;

use passlab_model::compiled::CompiledProject;
use passlab_model::source::Files;
use passlab_protocol::query::{self, Query, Request, Written};
use passlab_protocol::{Call, FileChanges, decode, encode};

use crate::bridge;
use crate::documents::Document;

pub struct Worker {
    /// As `www/src/worker.ts` has it.
    name: &'static str,
    /// `None` while it holds nothing.
    document: Option<Document>,
    files: Arc<Files>,
    compiled: Arc<CompiledProject>,
}

impl Worker {
    pub fn new(name: &'static str) -> Self {
        Self { name, document: None, files: Arc::default(), compiled: Arc::default() }
    }

    pub fn holds(&self, document: &Document) -> bool {
        self.document.as_ref() == Some(document)
    }

    /// The answer is still encoded.
    pub async fn send(&mut self, document: &Document, files: &Arc<Files>, query: Query) -> Result<Vec<u8>, String> {
        let reset = !self.holds(document);
        if reset {
            *self = Self::new(self.name);
        }
        let request = Request { reset, changes: FileChanges::between(&self.files, files), query };
        self.files = files.clone();
        let answer = bridge::call_worker(self.name, &encode(&request)).await;
        self.document = answer.is_ok().then(|| document.clone());
        answer
    }

    pub async fn call<Q: Call<Query>>(
        &mut self,
        document: &Document,
        files: &Arc<Files>,
        query: Q,
    ) -> Result<Q::Answer, String> {
        decode(&self.send(document, files, query.into()).await?)
    }

    pub async fn compile(
        &mut self,
        document: &Document,
        files: &Arc<Files>,
        query: query::Compile,
    ) -> Result<(Arc<CompiledProject>, Written), String> {
        let (update, written) = self.call(document, files, query).await?;
        self.compiled = Arc::new(update.apply(&self.compiled));
        bridge::measure_compile();
        Ok((self.compiled.clone(), written))
    }
}
