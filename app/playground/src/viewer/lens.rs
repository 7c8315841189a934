//! Magnifying a buffer. Points are in viewport UV: 0 to 1 from the top left corner.

use glam::{UVec2, Vec2};
use passlab_renderer::inspect::Rect;
use serde::{Deserialize, Serialize};

const STRONGEST: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    /// 1 shows the whole buffer.
    pub zoom: f32,
    /// The point of the unmagnified viewport that is in the middle.
    center: Vec2,
}

impl Default for Lens {
    fn default() -> Self {
        Self { zoom: 1.0, center: Vec2::splat(0.5) }
    }
}

impl Lens {
    pub fn is_magnified(self) -> bool {
        self.zoom > 1.0
    }

    /// What is under `point` stays there.
    pub fn zoomed(self, factor: f32, point: Vec2) -> Self {
        let zoom = (self.zoom * factor).clamp(1.0, STRONGEST);
        Self { zoom, center: self.center + (point - 0.5) * (self.zoom.recip() - zoom.recip()) }.confined()
    }

    pub fn dragged(self, drag: Vec2) -> Self {
        Self { center: self.center - drag / self.zoom, ..self }.confined()
    }

    /// The nearest lens that shows nothing outside the unmagnified viewport.
    pub fn confined(self) -> Self {
        let zoom = if self.zoom > 1.001 { self.zoom.min(STRONGEST) } else { 1.0 };
        let margin = Vec2::splat(0.5 / zoom);
        Self { zoom, center: self.center.clamp(margin, 1.0 - margin) }
    }

    /// Where a whole buffer of `size` lies in `frame`. It keeps its shape, and is centred if that leaves room.
    pub fn area(self, frame: Rect, size: [u32; 2]) -> Rect {
        let size = UVec2::from(size).as_vec2();
        let scales = frame.size / size;
        // A scaled buffer is rounded up to whole texels, but still stands for the whole view.
        let same_shape = (frame.size / (size + 1.0)).max_element() <= (frame.size / (size - 1.0)).min_element();
        let fitted = if same_shape { frame.size } else { size * scales.min_element() };
        let corner = (frame.size - fitted) / 2.0 - self.center * frame.size;
        Rect { origin: frame.origin + frame.size / 2.0 + corner * self.zoom, size: fitted * self.zoom }
    }

    /// The texel under `point`, of a buffer of `size` shown in `frame`.
    pub fn texel_at(self, frame: Rect, size: [u32; 2], point: Vec2) -> Option<[u32; 2]> {
        let area = self.area(frame, size);
        let uv = (frame.origin + point * frame.size - area.origin) / area.size;
        let inside = uv.min_element() >= 0.0 && uv.max_element() < 1.0;
        inside.then(|| (uv * UVec2::from(size).as_vec2()).as_uvec2().min(UVec2::from(size) - 1).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Rect = Rect { origin: Vec2::ZERO, size: Vec2::new(801.0, 401.0) };

    #[test]
    fn a_scaled_buffer_fills_the_view_and_a_square_one_is_centred() {
        assert_eq!(Lens::default().area(FRAME, [51, 26]), FRAME);
        let square = Rect { origin: Vec2::new(200.0, 0.0), size: Vec2::splat(401.0) };
        assert_eq!(Lens::default().area(FRAME, [64, 64]), square);
        assert_eq!(Lens::default().texel_at(FRAME, [64, 64], Vec2::new(0.1, 0.5)), None);
        assert_eq!(Lens::default().texel_at(FRAME, [1, 1], Vec2::splat(0.5)), Some([0, 0]));
    }

    #[test]
    fn zooming_keeps_the_texel_under_the_pointer() {
        let point = Vec2::new(0.2, 0.9);
        let lens = Lens::default().zoomed(4.0, point).zoomed(3.0, point);
        assert_eq!(lens.zoom, 12.0);
        assert_eq!(lens.texel_at(FRAME, [801, 401], point), Some([160, 360]));
        assert_eq!(lens.zoomed(0.01, Vec2::ZERO), Lens::default());
    }

    #[test]
    fn dragging_stops_at_the_edge() {
        let lens = Lens::default().zoomed(2.0, Vec2::splat(0.5)).dragged(Vec2::new(9.0, 0.0));
        assert_eq!(lens.area(FRAME, [801, 401]).origin, Vec2::new(0.0, -200.5));
    }
}
