//! The sample scene, and the materials that resolve by name in any project.

use std::sync::LazyLock;

use super::Parsed;

pub(super) const BASE: &str = "courtyard-1";

macro_rules! files {
    ($($name:literal,)+) => { &[$((concat!("/Passlab/", $name), include_str!($name))),+] };
}

/// The path and the text of each built-in material.
pub(crate) const MATERIALS: &[(&str, &str)] = files! {
    "courtyard-1/M_CourtyardGlass.dss",
    "courtyard-1/M_CourtyardLattice.dss",
    "courtyard-1/M_CourtyardPlant.dss",
    "courtyard-1/M_CourtyardSolid.dss",
    "courtyard-1/M_CourtyardStone.dss",
    "courtyard-1/MI_CourtyardPaving.dsi",
    "courtyard-1/MI_CourtyardPlaster.dsi",
    "courtyard-1/MI_CourtyardTerracotta.dsi",
    "courtyard-1/MI_CourtyardTrim.dsi",
    "gltf/M_Gltf.dss",
    "gltf/MI_GltfMasked.dsi",
    "gltf/MI_GltfMaskedTwoSided.dsi",
    "gltf/MI_GltfTranslucent.dsi",
    "gltf/MI_GltfTranslucentTwoSided.dsi",
    "gltf/MI_GltfTwoSided.dsi",
    "gltf/MI_GltfUnlit.dsi",
    "gltf/MI_GltfUnlitTwoSided.dsi",
    "gltf/MI_GltfUnlitMasked.dsi",
    "gltf/MI_GltfUnlitMaskedTwoSided.dsi",
    "gltf/MI_GltfUnlitTranslucent.dsi",
    "gltf/MI_GltfUnlitTranslucentTwoSided.dsi",
};

pub(super) static COURTYARD: LazyLock<Parsed> =
    LazyLock::new(|| super::parse(&"/Passlab/courtyard-1/scene.toml".into(), include_str!("courtyard-1/scene.toml")));

/// The scene of a project that has none.
pub(crate) fn sample() -> Parsed {
    // A user cannot open its file, so nothing is reported there.
    Parsed { scene: COURTYARD.scene.clone(), ..Parsed::default() }
}
