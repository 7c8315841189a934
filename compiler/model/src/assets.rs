//! Decoded models and images, in our units and axes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// By path from the source root.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub images: BTreeMap<String, Arc<Image>>,
}

/// Eight bits a channel, RGBA, top row first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

/// A buffer read back from the GPU, as HLSL would load it. Top row first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    pub size: [u32; 2],
    pub values: Vec<[f32; 4]>,
}

impl Texels {
    pub fn get(&self, x: u32, y: u32) -> Option<[f32; 4]> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| self.values[(y * width + x) as usize])
    }
}
