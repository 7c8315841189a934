//! `scene.toml`.
