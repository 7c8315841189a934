//! Keeps the decoded models and images in step with their files.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::source::{FileKind, FilePath};
use passlab_protocol::{Blobs, MediaRequest};

use crate::media;
use crate::state::App;

impl App {
    pub fn decode_assets_on_change(self) {
        Effect::new(move |before: Option<Blobs>| {
            let (before, blobs) = (before.unwrap_or_default(), self.blobs.get());
            if before == blobs {
                return blobs;
            }
            self.assets.update(|assets| {
                assets.images.retain(|path, _| blobs.contains_key(path.as_str()));
                assets.models.retain(|path, _| blobs.contains_key(path.as_str()));
            });
            for (path, bytes) in &blobs {
                if before.get(path) != Some(bytes) || may_name_other_files(path) {
                    spawn_local(self.decode_asset(path.clone(), bytes.clone()));
                }
            }
            blobs
        });
    }

    /// A file that is broken leaves the scene as it was.
    async fn decode_asset(self, path: FilePath, bytes: Arc<[u8]>) {
        let is_current = || self.blobs.read_untracked().get(&path) == Some(&bytes);
        let result = match FileKind::of(&path) {
            Some(FileKind::Image) => media::call(MediaRequest::DecodeImage(bytes.clone())).await.map(|image| {
                if is_current() {
                    self.assets.write().images.insert(path.to_string(), Arc::new(image));
                }
            }),
            Some(FileKind::Model) => {
                let request = MediaRequest::DecodeModel { path: path.clone(), files: self.blobs.get_untracked() };
                media::call(request).await.map(|model| {
                    if is_current() {
                        self.assets.write().models.insert(path.to_string(), Arc::new(model));
                    }
                })
            }
            _ => Ok(()),
        };
        if let Err(cause) = result
            && is_current()
        {
            self.notices.error(format!("{path} cannot be used: {cause}."));
        }
    }
}

fn may_name_other_files(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".gltf")
}
