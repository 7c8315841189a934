//! The codecs of models, images and zip archives as a Web Worker.

use std::fmt::Display;

use passlab_model::source;
use passlab_protocol::{Blobs, MediaRequest, decode, encode};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn answer(message: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    Ok(match decode(message).map_err(|cause| wasm_bindgen::JsError::new(&cause))? {
        MediaRequest::DecodeText(bytes) => reply(source::decode(&bytes).ok_or("not UTF-8 or UTF-16 text")),
        MediaRequest::DecodeImage(bytes) => reply(passlab_media::decode_image(&bytes)),
        MediaRequest::DecodeModel { path, files } => {
            let read = |path: &str| files.get(path).map(|bytes| bytes.to_vec());
            reply(passlab_media::decode_model(&path, &files[&path], &read))
        }
        MediaRequest::EncodePng(texels) => reply(passlab_media::encode_png(&passlab_media::quantize(&texels, true))),
        MediaRequest::EncodeExr(texels) => reply(passlab_media::encode_exr(&texels)),
        MediaRequest::Zip(files) => {
            reply(passlab_media::zip(&files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect()))
        }
        MediaRequest::Unzip(bytes) => reply(
            passlab_media::unzip(&bytes)
                .map(|files| files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect::<Blobs>()),
        ),
    })
}

fn reply(result: Result<impl Serialize, impl Display>) -> Vec<u8> {
    encode(&result.map_err(|error| error.to_string()))
}

fn main() {
    passlab_worker::throw_on_panic();
}
