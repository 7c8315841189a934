//! The bases, and the materials that resolve by name in any project.

use std::sync::{Arc, OnceLock};

use passlab_model::Word;
use passlab_model::scene::{Base, Scene};

use super::Parsed;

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
    "night-1/M_NightFacade.dss",
    "night-1/M_NightStreet.dss",
    "range-1/M_RangeColors.dss",
    "range-1/M_RangeGrid.dss",
    "range-1/M_RangeRamp.dss",
    "range-1/M_RangeStar.dss",
    "range-1/M_RangeText.dss",
};

pub(super) fn text(base: Base) -> &'static str {
    match base {
        Base::Courtyard => include_str!("courtyard-1/scene.toml"),
        Base::Night => include_str!("night-1/scene.toml"),
        Base::Range => include_str!("range-1/scene.toml"),
    }
}

/// A base is parsed when it is first used.
pub(super) fn scene(base: Base) -> Arc<Scene> {
    static SCENES: [OnceLock<Arc<Scene>>; Base::ALL.len()] = [const { OnceLock::new() }; Base::ALL.len()];
    let parse = || {
        let parsed = super::parse(&format!("/Passlab/{base}/scene.toml").into(), text(base));
        Arc::new(Scene { base: Some(base), ..Arc::unwrap_or_clone(parsed.scene) })
    };
    SCENES[base as usize].get_or_init(parse).clone()
}

/// The scene of a project that has none.
pub(crate) fn sample() -> Parsed {
    // A user cannot open its file, so nothing is reported there.
    Parsed { scene: scene(Base::Courtyard), ..Parsed::default() }
}
