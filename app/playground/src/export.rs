//! A project as a zip for an Unreal project.

use std::sync::Arc;

use leptos::task::spawn_local;
use passlab_link::{VALUES_FILE, write_values_file};
use passlab_protocol::codec;

use crate::documents::{Contents, write_tunings};
use crate::notices::Notices;
use crate::{bridge, media};

/// The folder of an Unreal project that holds the sources.
pub const SOURCE_ROOT: &str = "DShader/";

pub fn export(Contents { name, files, blobs, tunings }: Contents, notices: Notices) {
    let texts = files.iter().map(|(path, text)| (&**path, Arc::<[u8]>::from(text.clone())));
    let mut entries: Vec<_> = texts.chain(blobs.iter().map(|(path, bytes)| (&**path, bytes.clone()))).collect();
    if !tunings.is_empty() {
        entries.push((VALUES_FILE, write_values_file(write_tunings(&tunings)).into_bytes().into()));
    }
    let entries = entries.into_iter().map(|(path, bytes)| (format!("{SOURCE_ROOT}{path}").into(), bytes));
    let request = codec::Zip { files: entries.collect() };
    spawn_local(async move {
        match media::call(request).await {
            Ok(zip) => bridge::download(&format!("{name}.zip"), &zip),
            Err(cause) => return notices.error(format!("The project was not exported: {cause}.")),
        }
        if !tunings.is_empty() {
            notices.info(format!(
                "Your tuned values are in {VALUES_FILE}, which Passlab reads back. Unreal uses the defaults in the \
                 text: Adopt Into Source writes the values there."
            ));
        }
    });
}
