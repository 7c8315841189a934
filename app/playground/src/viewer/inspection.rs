//! Which buffer the viewport shows in place of the picture, and how.

use passlab_model::frame::Format;
use passlab_model::scene::Condition;
use passlab_renderer::Capture;
pub use passlab_renderer::inspect::Kind;
use passlab_renderer::inspect::{ColorMapping, DisplayOptions};
use passlab_renderer::plan::{BufferId, StepId};
use serde::{Deserialize, Serialize};

use super::lens::Lens;

#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    pub capture: Capture,
    pub style: Style,
}

impl Inspection {
    pub fn of(buffer: BufferId, after: Option<StepId>) -> Self {
        Self { capture: Capture { buffer, after }, style: Style::default() }
    }
}

/// What the inspected buffer turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    pub kind: Kind,
    pub format: Format,
    pub channels: u8,
    pub size: [u32; 2],
}

/// The user's choices. Where one is absent, the buffer's kind decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    pub channels: Option<[bool; 4]>,
    pub range: Option<[f32; 2]>,
    pub gamma: Option<bool>,
    /// Show depth, stencil and motion as they are stored.
    pub raw: bool,
    pub hide_arrows: bool,
    /// Show the camera's share of the motion beside the true vectors.
    pub camera_only: bool,
    /// Show the plain result beside the one under this condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    pub lens: Lens,
}

impl Style {
    fn display(&self) -> DisplayOptions {
        let Self { channels, range, gamma, raw, .. } = *self;
        DisplayOptions { channels, range, gamma, raw }
    }

    /// What the values are shown as.
    pub fn shown_kind(&self, kind: Kind) -> Kind {
        self.display().shown_kind(kind)
    }

    /// For a buffer that has this many `channels`.
    pub fn color_mapping(&self, kind: Kind, channels: u8) -> ColorMapping {
        self.display().color_mapping(kind, channels)
    }
}

/// A range that shows all the values of `span`, also if they are all the same.
pub fn fitted_range([low, high]: [f32; 2], kind: Kind) -> [f32; 2] {
    let flat = low == high || kind == Kind::Motion;
    let (low, high) = if flat { (low.min(0.0), high.max(0.0)) } else { (low, high) };
    if low < high { [low, high] } else { [0.0, 1.0] }
}

/// If a channel lies wholly outside `range`, returns one that shows all channels with room to spare. A value that
/// differs from them then differs on screen, whether it is higher or lower.
pub fn range_with_headroom(extremes: &[Option<[f32; 2]>], range: [f32; 2]) -> Option<[f32; 2]> {
    let channels = || extremes.iter().flatten();
    let is_hidden =
        |&[low, high]: &[f32; 2]| (low >= range[1] && high > range[1]) || (high <= range[0] && low < range[0]);
    let widen = |[from, to]: [f32; 2], &[low, high]: &[f32; 2]| [from.min(2.0 * low), to.max(2.0 * high)];
    channels().any(is_hidden).then(|| channels().fold([0.0; 2], widen))
}

/// The shortest text that reads back as the same float.
pub fn exact(value: f32) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// Four significant digits.
pub fn rounded(value: f32) -> String {
    exact(format!("{value:.3e}").parse().unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_channels_that_the_format_has_are_shown() {
        let channels = |channels, format: Format| {
            Style { channels, ..Style::default() }.color_mapping(Kind::Plain, format.channels()).channels
        };
        assert_eq!(channels(None, Format::R8), [true, false, false, false]);
        assert_eq!(channels(None, Format::Rgba8), [true, true, true, false]);
        assert_eq!(channels(Some([false, true, true, true]), Format::Rg8), [false, true, false, false]);
        assert_eq!(channels(Some([false, false, false, true]), Format::Rg8), [true, true, false, false]);
    }

    #[test]
    fn an_empty_range_is_never_used() {
        let style = Style { range: Some([2.0, 2.0]), ..Style::default() };
        assert_eq!(style.color_mapping(Kind::Depth, 1).range, [0.0, 3000.0]);
        assert_eq!(fitted_range([-3.0, -3.0], Kind::Plain), [-3.0, 0.0]);
        assert_eq!(fitted_range([0.0, 0.0], Kind::Plain), [0.0, 1.0]);
        assert_eq!(fitted_range([2.0, 5.0], Kind::Motion), [0.0, 5.0]);
    }

    #[test]
    fn a_comparison_gets_another_range_only_if_a_channel_would_be_flat() {
        let range = |red| range_with_headroom(&[Some(red), Some([0.0, 1.0]), None], [0.0, 1.0]);
        assert_eq!(range([16.0, 64.0]), Some([0.0, 128.0]));
        assert_eq!(range([-3.0, -1.0]), Some([-6.0, 2.0]));
        assert_eq!([[0.1, 50.0], [0.0, 0.0], [1.0, 1.0]].map(range), [None; 3]);
    }

    #[test]
    fn numbers_stay_short() {
        assert_eq!([0.1, 1e-30, -0.0, f32::NAN, f32::NEG_INFINITY].map(exact), ["0.1", "1e-30", "-0", "NaN", "-inf"]);
        assert_eq!([123_456.0, 0.333_333, f32::INFINITY].map(rounded), ["123500", "0.3333", "inf"]);
    }
}
