//! Reads and writes models, images and zip archives. Bytes in, bytes out: no file is opened here.

mod archive;
mod gltf;
mod images;
mod limits;
mod panorama;

pub use archive::{unzip, zip};
pub use gltf::decode_model;
pub use images::{decode_exr, decode_image, encode_exr, encode_png, quantize};
pub use panorama::decode_panorama;

/// The cause, in words for users. It leaves the name of the file to the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! error {
    ($($message:tt)+) => { $crate::Error(format!($($message)+)) };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($($message)+));
        }
    };
}

use {ensure, error};
