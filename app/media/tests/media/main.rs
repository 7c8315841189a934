//! Tests of models, images and archives, on files that they build themselves.

mod archives;
mod broken_models;
mod compressed;
mod fixture;
mod images;
mod models;
mod morphs;
mod tangents;
mod textures;
