//! Tests of models, images and archives, on files that they build themselves.

mod archives;
mod broken_models;
mod compressed;
mod fixture;
mod images;
mod lights;
mod models;
mod morphs;
mod panoramas;
mod tangents;
mod textures;
