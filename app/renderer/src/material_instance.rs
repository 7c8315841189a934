//! A material with values for its parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec4;
use passlab_model::assets::{Assets, Image, Sampling, image_name, names_image};
use passlab_model::compiled::CompiledMaterial;
use passlab_model::pipeline::Value;

/// Every pass gives the pipeline's weight to a material that has a parameter of this name.
pub const WEIGHT_PARAMETER: &str = "DreamPassWeight";

#[derive(Clone, Debug)]
pub(crate) struct MaterialInstance {
    pub compiled: Arc<CompiledMaterial>,
    /// `vectors` and `textures` each have one entry for every parameter of the material.
    pub vectors: Vec<Vec4>,
    pub textures: Vec<TextureValue>,
}

#[derive(Clone, Debug)]
pub(crate) enum TextureValue {
    /// No image is assigned, so it is drawn white.
    Unset,
    Image(Arc<Image>, Sampling),
    /// The image cannot be used for this reason, so it is drawn mid grey.
    Missing(String),
}

impl TextureValue {
    pub fn sampling(&self) -> Sampling {
        match self {
            Self::Image(_, sampling) => *sampling,
            Self::Unset | Self::Missing(_) => Sampling::default(),
        }
    }
}

/// The images that texture parameters can name.
#[derive(Clone, Debug, Default)]
pub(crate) struct ImageLibrary {
    pub assets: Assets,
    /// By the stem of the image's file.
    pub sampling: BTreeMap<String, Sampling>,
    pub max_side: u32,
}

impl ImageLibrary {
    /// `path` is a file of the project, or an asset path whose last segment is such a file's stem.
    fn find(&self, path: &str) -> TextureValue {
        let images = &self.assets.images;
        let by_stem = || images.iter().find(|(file, _)| names_image(path, file)).map(|(_, image)| image);
        match images.get(path).or_else(by_stem) {
            Some(image) => {
                self.check_size(image, self.sampling.get(image_name(path)).copied().unwrap_or_default(), path)
            }
            None => TextureValue::Missing(format!("the project has no image for `{path}`, so it is plain grey")),
        }
    }

    fn check_size(&self, image: &Arc<Image>, sampling: Sampling, name: &str) -> TextureValue {
        let ([width, height], limit) = (image.size, self.max_side);
        if (1..=limit).contains(&width) && (1..=limit).contains(&height) {
            return TextureValue::Image(image.clone(), sampling);
        }
        TextureValue::Missing(format!(
            "`{name}` is {width}x{height}, but this device takes 1 to {limit} texels on a side"
        ))
    }
}

impl MaterialInstance {
    pub fn new(material: &Arc<CompiledMaterial>, images: &ImageLibrary) -> Self {
        let count = material.parameters.len();
        let mut instance = Self {
            compiled: material.clone(),
            vectors: vec![Vec4::ZERO; count],
            textures: vec![TextureValue::Unset; count],
        };
        for (index, parameter) in material.parameters.iter().enumerate() {
            instance.store(index, &parameter.default, images);
        }
        instance
    }

    /// Unreal compares parameter names without regard to case.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.compiled.parameters.iter().position(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    /// Does nothing if there is no such parameter: the compiler drops those that a material does not read.
    pub fn set(&mut self, name: &str, value: &Value, images: &ImageLibrary) {
        if let Some(index) = self.index_of(name) {
            self.store(index, value, images);
        }
    }

    pub fn set_image(&mut self, name: &str, image: &Arc<Image>, sampling: Sampling, images: &ImageLibrary) {
        if let Some(index) = self.index_of(name) {
            self.textures[index] = images.check_size(image, sampling, name);
        }
    }

    fn store(&mut self, index: usize, value: &Value, images: &ImageLibrary) {
        match (value, lanes(value).as_slice()) {
            (Value::Texture(Some(path)), _) => self.textures[index] = images.find(path),
            (_, []) => {}
            (_, &[scalar]) => self.vectors[index] = Vec4::splat(scalar),
            (_, lanes) => {
                let mut vector = Vec4::W.to_array();
                vector.iter_mut().zip(lanes).for_each(|(slot, lane)| *slot = *lane);
                self.vectors[index] = vector.into();
            }
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.textures.iter().filter_map(|texture| match texture {
            TextureValue::Missing(why) => Some(why.clone()),
            _ => None,
        })
    }

    /// Returns a key that is equal for two instances that draw the same.
    pub fn identity(&self) -> (Vec<usize>, Vec<Sampling>) {
        let textures = self.textures.iter().map(|texture| match texture {
            TextureValue::Unset => 0,
            TextureValue::Missing(_) => 1,
            TextureValue::Image(image, _) => Arc::as_ptr(image).addr(),
        });
        let numbers = self.vectors.iter().flat_map(Vec4::to_array).map(|number| number.to_bits() as usize);
        let words = [Arc::as_ptr(&self.compiled).addr()].into_iter().chain(textures).chain(numbers);
        (words.collect(), self.textures.iter().map(TextureValue::sampling).collect())
    }
}

/// Returns a value's components as shaders get them. Ints and bools become floats, and a texture has none.
pub(crate) fn lanes(value: &Value) -> Vec<f32> {
    match value {
        Value::Float(components) => components.iter().map(|&component| component as f32).collect(),
        Value::Int(number) => vec![*number as f32],
        Value::Bool(flag) => vec![f32::from(*flag)],
        Value::Texture(_) => Vec::new(),
    }
}
