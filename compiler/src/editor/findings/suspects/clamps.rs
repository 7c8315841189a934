//! The clamp that holds a read inside the view. It depends on the read's space, and on the texture's resolution.

use passlab_model::frame::Resolution;

use super::{Access, Suspects, Texture};

impl Suspects<'_> {
    pub(super) fn clamp_for(&self, access: &Access) -> String {
        // `View` has the render resolution, which not every read has after the upscaler.
        let is_upscaled = self.pass.injection.resolution() == Resolution::Output;
        let (rect, size) = match access.texture {
            Texture::Scene("SceneTextureLookup") => return "clamp the UV: `ClampSceneTextureUV(UV, Id)`".to_owned(),
            Texture::BuiltInRead(name) if is_upscaled => (format!("{name}UVRect"), format!("{name}Size")),
            _ => return self.clamp_at_render_resolution(access).to_owned(),
        };
        let view = format!("where `float2 Size = round(({rect}.zw - {rect}.xy) * {size}.xy)`");
        match (self.is_in_views_space(access), access.counts_texels) {
            (true, true) => format!("clamp the view's pixel: `clamp(Pixel, 0, Size - 1)`, {view}"),
            (true, false) => format!("clamp the view's UV: `clamp(UV, 0.5 / Size, 1 - 0.5 / Size)`, {view}"),
            (false, true) => {
                format!("clamp the texel: `clamp(At, round({rect}.xy * {size}.xy), round({rect}.zw * {size}.xy) - 1)`")
            }
            (false, false) => {
                format!("clamp the texture's UV: `clamp(At, {rect}.xy + 0.5 * {size}.zw, {rect}.zw - 0.5 * {size}.zw)`")
            }
        }
    }

    fn clamp_at_render_resolution(&self, access: &Access) -> &'static str {
        match (self.is_in_views_space(access), access.counts_texels) {
            (true, true) => "clamp the view's pixel: `clamp(Pixel, 0, View.ViewSizeAndInvSize.xy - 1)`",
            (true, false) => super::super::CLAMP,
            (false, true) => {
                "clamp the texel: `clamp(At, View.ViewRectMin.xy, View.ViewRectMin.xy + View.ViewSizeAndInvSize.xy - 1)`"
            }
            (false, false) => {
                "clamp the texture's UV: `clamp(At, View.BufferBilinearUVMinMax.xy, View.BufferBilinearUVMinMax.zw)`"
            }
        }
    }

    /// Whether the last thing done to the coordinates is to convert them from the view's, as `DreamPassSample` does.
    fn is_in_views_space(&self, access: &Access) -> bool {
        self.calls(access.coordinates, &["PL_InRect", "PL_FromCorner", "DreamPassSceneUV", "ViewportUVToBufferUV"])
    }
}
