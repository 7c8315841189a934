//! A version that was set aside, to compare later edits with.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_renderer::DrawSettings;

use super::Viewer;

#[derive(Clone)]
pub struct Baseline {
    pub project: Arc<CompiledProject>,
    pub settings: DrawSettings,
}

impl PartialEq for Baseline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.project, &other.project) && self.settings == other.settings
    }
}

passlab_model::words! {
    #[derive(Default)]
    pub enum CompareMode {
        #[default]
        Wipe = "Wipe", "Show the pinned version left of a divider";
        Flicker = "Flicker", "Show the two in turn";
        Difference = "Difference", "Show how far they are apart, ten times as bright";
    }
}

impl Viewer {
    /// Keeps what runs now, with its values and its switched-off passes.
    pub fn pin_version(self) {
        let baseline = untrack(|| Some(Baseline { project: self.project()?, settings: self.draw_settings() }));
        self.restyle(|style| (style.condition, style.camera_only) = (None, false));
        self.wipe.set(false);
        self.divider.set(0.5);
        self.baseline.set(baseline);
    }

    pub fn drop_version(self) {
        self.baseline.set(None);
    }

    pub fn choose_compare_mode(self, mode: CompareMode) {
        self.compare_mode.set(mode);
    }

    /// Only versions can be compared in other ways than by a wipe.
    pub fn compare_mode(self) -> CompareMode {
        if self.comparison() == Some(super::Comparison::Versions) { self.compare_mode.get() } else { CompareMode::Wipe }
    }
}
