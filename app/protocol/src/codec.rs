//! What the page asks the media worker. Each error is a message for the user.

use std::sync::Arc;

use passlab_model::assets::{Image, Model, Panorama, Texels};
use passlab_model::source::FilePath;

use crate::Blobs;
use crate::calls::calls;

calls! {
    enum MediaRequest;
    trait MediaService;

    /// The decoder is large, so the page does not carry it.
    /// Gives each text, and whether bytes that are not of its encoding were replaced.
    decode_texts: DecodeTexts { files: Vec<Arc<[u8]>> } -> Result<Vec<(Arc<str>, bool)>, String>;
    decode_image: DecodeImage { bytes: Arc<[u8]> } -> Result<Image, String>;
    /// A `.gltf` may name any of the files.
    decode_model: DecodeModel { path: FilePath, files: Arc<Blobs> } -> Result<Model, String>;
    decode_panorama: DecodePanorama { bytes: Arc<[u8]> } -> Result<Panorama, String>;
    encode_png: EncodePng { texels: Texels } -> Result<Vec<u8>, String>;
    encode_exr: EncodeExr { texels: Texels } -> Result<Vec<u8>, String>;
    zip: Zip { files: Blobs } -> Result<Vec<u8>, String>;
    unzip: Unzip { bytes: Arc<[u8]> } -> Result<Blobs, String>;
}
