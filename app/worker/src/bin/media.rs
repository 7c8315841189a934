//! The codecs of models, images and zip archives as a Web Worker.

use std::sync::Arc;

use passlab_model::assets::{Image, Model, Panorama};
use passlab_model::source;
use passlab_protocol::codec::{
    DecodeImage, DecodeModel, DecodePanorama, DecodeTexts, EncodeExr, EncodePng, MediaService, Unzip, Zip,
};
use passlab_protocol::{Blobs, decode};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn answer(message: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    Ok(Codecs.answer(decode(message).map_err(|cause| wasm_bindgen::JsError::new(&cause))?))
}

struct Codecs;

impl MediaService for Codecs {
    fn decode_texts(&mut self, DecodeTexts { files }: DecodeTexts) -> Result<Vec<(Arc<str>, bool)>, String> {
        Ok(files.iter().map(|bytes| source::decode(bytes)).map(|it| (it.text.into(), it.is_lossy)).collect())
    }

    fn decode_image(&mut self, DecodeImage { bytes }: DecodeImage) -> Result<Image, String> {
        passlab_media::decode_image(&bytes).map_err(message)
    }

    fn decode_model(&mut self, DecodeModel { path, files }: DecodeModel) -> Result<Model, String> {
        let read = |path: &str| files.get(path).map(|bytes| bytes.to_vec());
        passlab_media::decode_model(&path, &files[&path], &read).map_err(message)
    }

    fn decode_panorama(&mut self, DecodePanorama { bytes }: DecodePanorama) -> Result<Panorama, String> {
        passlab_media::decode_panorama(&bytes).map_err(message)
    }

    fn encode_png(&mut self, EncodePng { texels }: EncodePng) -> Result<Vec<u8>, String> {
        passlab_media::encode_png(&passlab_media::quantize(&texels, true)).map_err(message)
    }

    fn encode_exr(&mut self, EncodeExr { texels }: EncodeExr) -> Result<Vec<u8>, String> {
        passlab_media::encode_exr(&texels).map_err(message)
    }

    fn zip(&mut self, Zip { files }: Zip) -> Result<Vec<u8>, String> {
        passlab_media::zip(&files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect())
            .map_err(message)
    }

    fn unzip(&mut self, Unzip { bytes }: Unzip) -> Result<Blobs, String> {
        let files = passlab_media::unzip(&bytes).map_err(message)?;
        Ok(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

fn message(error: impl ToString) -> String {
    error.to_string()
}

fn main() {
    passlab_worker::throw_on_panic();
}
