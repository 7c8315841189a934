//! Inspects buffers: as pictures, as single texels and as statistics.
//!
//! An [`Inspector`] works on any texture that can be bound, and knows nothing of the frame that made it. Inspecting a
//! texture a second time creates no GPU object.

mod bindings;
mod kind;
mod layer;
mod measure;
mod present;
mod staging;

use passlab_model::assets::Image;

pub use kind::{DisplayOptions, Kind};
pub use layer::{ColorMapping, Encoding, InspectedTexture, Layer, Rect, Reprojection};
pub use measure::{HISTOGRAM_BINS, Statistics, Texel};

use bindings::LayerBindings;
use measure::Analyzer;
use present::Painter;

/// A method that takes no encoder submits its work at once. The futures borrow nothing, and give `None` if the device was lost.
pub struct Inspector {
    bindings: LayerBindings,
    painter: Painter,
    analyzer: Analyzer,
}

impl Inspector {
    pub fn new(device: &wgpu::Device) -> Self {
        let bindings = LayerBindings::new(device);
        Self { painter: Painter::new(&bindings), analyzer: Analyzer::new(&bindings), bindings }
    }

    /// Draws the layers in order, over black. The target receives display values, so its format is not an sRGB one.
    pub fn present(&mut self, target: &wgpu::Texture, layers: &[Layer]) {
        let mut encoder = self.bindings.device.create_command_encoder(&Default::default());
        self.present_in(&mut encoder, target, layers);
        self.bindings.queue.submit([encoder.finish()]);
    }

    /// As [`present`](Self::present), after the encoder's work. Submit that before using the inspector again.
    pub fn present_in(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, layers: &[Layer]) {
        let view = target.create_view(&Default::default());
        self.painter.paint(&mut self.bindings, encoder, &view, layers);
    }

    /// What [`present`](Self::present) would draw on a target of this size.
    pub fn snapshot(&mut self, size: [u32; 2], layers: &[Layer]) -> impl Future<Output = Option<Image>> + use<> {
        self.painter.snapshot(&mut self.bindings, size, layers)
    }

    /// Reads the exact value at a position, which must lie inside the texture.
    pub fn texel(
        &mut self,
        source: &InspectedTexture,
        position: [u32; 2],
    ) -> impl Future<Output = Option<Texel>> + use<> {
        self.analyzer.texel(&mut self.bindings, source, position)
    }

    /// Computes statistics of the channels that `mapping` shows, with a histogram over its range.
    pub fn statistics(
        &mut self,
        source: &InspectedTexture,
        mapping: &ColorMapping,
    ) -> impl Future<Output = Option<Statistics>> + use<> {
        self.analyzer.statistics(&mut self.bindings, source, mapping)
    }

    /// Lets go of the textures seen so far. Call it when they have been replaced, as after a resize.
    pub fn forget_textures(&mut self) {
        self.bindings.forget_textures();
    }
}
