//! Fills `Parameters` before the first call of a `@custom` body that may read it.

use passlab_model::frame::BuiltIn;

use super::expression::{Body, EmitStage};
use super::module::SCENE_RECT;
use crate::material::fields::Field;
use crate::material::graph::{NodeId, Texture, input};
use crate::material::roots::in_pixel_stage;

/// How much of `Parameters` the statements so far have filled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filled {
    Nothing,
    /// All but the material's own normal, which a body may yet have to compute.
    Geometry,
    All,
}

impl Body<'_, '_> {
    pub(super) fn fill_parameters(&mut self, call: NodeId, function: usize) {
        let material = self.module.material;
        if self.parameters == Filled::All
            || !material.callees(function).iter().any(|callee| material.functions[callee].needs.parameters)
        {
            return;
        }
        if !material.is_surface() {
            self.parameters = Filled::All;
            return self.fill_post_process();
        }
        if self.parameters == Filled::Nothing {
            self.fill_geometry();
            self.parameters = if self.stage == EmitStage::Pixel { Filled::Geometry } else { Filled::All };
        }
        let feeds_normal = || material.nodes.reached([material.roots[Field::Normal]], in_pixel_stage).contains(&call);
        if self.parameters == Filled::Geometry && !feeds_normal() {
            let normal = self.field(Field::Normal);
            self.line(&format!("PL_SetNormal({normal});"));
            self.parameters = Filled::All;
        }
    }

    fn fill_geometry(&mut self) {
        use input::{BIND_NORMAL, BIND_POSITION, COLOR, FACING, NORMAL, POSITION, TANGENT, UV, VIEWPORT_UV};
        let surface = [&VIEWPORT_UV, &POSITION, &NORMAL, &TANGENT, &UV, &COLOR].map(|read| self.input(read));
        self.line(&format!("PL_SetSurface({});", surface.join(", ")));
        if self.stage == EmitStage::Pixel {
            let facing = self.input(&FACING);
            return self.line(&format!("PL_SetMeshPixel(PL_In.SvPosition.z, {facing});"));
        }
        let bind = [&BIND_POSITION, &BIND_NORMAL].map(|read| self.input(read));
        self.line(&format!("PL_SetVertex({});", bind.join(", ")));
        if self.stage == EmitStage::PreviousVertex {
            self.line("PL_SetLastFrame();");
        }
    }

    fn fill_post_process(&mut self) {
        let (uv, pixel) = (self.input(&input::VIEWPORT_UV), self.input(&input::TARGET_PIXEL));
        let device_z = if self.module.material.functions.values().any(|function| function.needs.depth) {
            let (depth, _) = self.module.texture(&Texture::Scene(BuiltIn::SceneDepth), false);
            format!("PL_PointInView({depth}, {SCENE_RECT}, {uv}).r")
        } else {
            "1.0".to_owned()
        };
        self.line(&format!("PL_SetPostProcess({uv}, {pixel}, PL_Pass.DP_ViewRect.xy, {device_z});"));
    }
}
