//! The owner of the decoded models, images and panoramas, which it keeps in step with their files.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::assets::Assets;
use passlab_model::source::{FileKind, FilePath};
use passlab_protocol::{Blobs, codec};

use crate::documents::Documents;
use crate::media;
use crate::notices::Notices;

#[derive(Clone, Copy)]
struct Decoder {
    documents: Documents,
    notices: Notices,
    assets: RwSignal<Assets>,
}

pub fn decoded(documents: Documents, notices: Notices) -> ReadSignal<Assets> {
    let decoder = Decoder { documents, notices, assets: RwSignal::default() };
    Effect::new(move |before: Option<Arc<Blobs>>| {
        let (before, blobs) = (before.unwrap_or_default(), documents.blobs());
        if before.is_empty() && blobs.is_empty() {
            return blobs;
        }
        decoder.assets.update(|assets| {
            assets.images.retain(|path, _| blobs.contains_key(path.as_str()));
            assets.models.retain(|path, _| blobs.contains_key(path.as_str()));
            assets.panoramas.retain(|path, _| blobs.contains_key(path.as_str()));
        });
        for (path, bytes) in &*blobs {
            if !holds(&before, path, bytes) || may_name_other_files(path) {
                spawn_local(decoder.decode(path.clone(), bytes.clone()));
            }
        }
        blobs
    });
    decoder.assets.read_only()
}

impl Decoder {
    /// A file that is broken leaves the scene as it was.
    async fn decode(self, path: FilePath, bytes: Arc<[u8]>) {
        let blobs = || self.documents.contents().blobs;
        let is_current = || holds(&blobs(), &path, &bytes);
        let result = match FileKind::of(&path) {
            Some(FileKind::Image) => media::call(codec::DecodeImage { bytes: bytes.clone() }).await.map(|image| {
                if is_current() {
                    self.assets.write().images.insert(path.to_string(), Arc::new(image));
                }
            }),
            Some(FileKind::Model) if is_current() => {
                let request = codec::DecodeModel { path: path.clone(), files: blobs() };
                media::call(request).await.map(|model| {
                    if is_current() {
                        self.assets.write().models.insert(path.to_string(), Arc::new(model));
                    }
                })
            }
            Some(FileKind::Panorama) => media::call(codec::DecodePanorama { bytes: bytes.clone() }).await.map(|sky| {
                if is_current() {
                    self.assets.write().panoramas.insert(path.to_string(), Arc::new(sky));
                }
            }),
            _ => Ok(()),
        };
        if let Err(cause) = result
            && is_current()
        {
            self.notices.error(format!("{path} cannot be used: {cause}."));
        }
    }
}

fn holds(blobs: &Blobs, path: &str, bytes: &Arc<[u8]>) -> bool {
    blobs.get(path).is_some_and(|held| Arc::ptr_eq(held, bytes))
}

fn may_name_other_files(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".gltf")
}
