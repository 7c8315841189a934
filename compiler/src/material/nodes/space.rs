//! Coordinate spaces, and the values of the shaded point that several nodes share.

use passlab_model::frame::BuiltIn;

use super::Call;
use crate::material::codes;
use crate::material::graph::input::{self, Input};
use crate::material::graph::{Term, Texture, math};

/// A space's axes in world space, and its origin in the world.
#[derive(Clone, Copy)]
pub(crate) struct Space<'g> {
    pub axes: [Term<'g>; 3],
    pub origin: Term<'g>,
}

impl<'g> Space<'g> {
    /// From a normal and a tangent as the vertices or the rasteriser give them.
    pub fn tangent(normal: Term<'g>, tangent: Term<'g>) -> Self {
        let z = normal.normalize();
        let x = tangent.xyz().normalize();
        let y = z.cross(x) * tangent.component(3);
        Self { axes: [x, y, z], origin: normal.graph.vector(&[0.0; 3]) }
    }

    pub fn direction_to_world(self, direction: Term<'g>) -> Term<'g> {
        let [x, y, z] = self.axes;
        x * direction.component(0) + y * direction.component(1) + z * direction.component(2)
    }

    pub(super) fn point_to_world(self, point: Term<'g>) -> Term<'g> {
        self.direction_to_world(point) + self.origin
    }

    pub(super) fn point_in_space(self, point: Term<'g>) -> Term<'g> {
        self.direction_in_space(point - self.origin)
    }

    /// Uses Cramer's rule, since the axes may be scaled or sheared.
    pub(super) fn direction_in_space(self, direction: Term<'g>) -> Term<'g> {
        let [x, y, z] = self.axes;
        let parts = [y.cross(z), z.cross(x), x.cross(y)].map(|normal| direction.dot(normal));
        direction.graph.join(&parts) / x.dot(y.cross(z))
    }
}

impl<'g> Call<'g> {
    fn space_of(&self, inputs: [&'static Input; 4]) -> Space<'g> {
        let [x, y, z, origin] = inputs.map(|input| self.input(input));
        Space { axes: [x, y, z], origin }
    }

    pub(super) fn object_space(&self) -> Space<'g> {
        self.space_of([&input::OBJECT_X, &input::OBJECT_Y, &input::OBJECT_Z, &input::OBJECT_ORIGIN])
    }

    pub(super) fn instance_space(&self) -> Space<'g> {
        let object = self.object_space();
        let inner =
            self.space_of([&input::INSTANCE_X, &input::INSTANCE_Y, &input::INSTANCE_Z, &input::INSTANCE_ORIGIN]);
        Space {
            axes: inner.axes.map(|axis| object.direction_to_world(axis)),
            origin: object.point_to_world(inner.origin),
        }
    }

    pub(super) fn tangent_space(&self) -> Space<'g> {
        Space::tangent(self.input(&input::NORMAL), self.input(&input::TANGENT))
    }

    pub(super) fn view_space(&self) -> Space<'g> {
        let axes = [&input::VIEW_RIGHT, &input::VIEW_UP, &input::VIEW_FORWARD].map(|axis| self.input(axis));
        Space { axes, origin: self.eye() }
    }

    pub(super) fn eye(&self) -> Term<'g> {
        -self.input(&input::TRANSLATION)
    }

    /// The shaded point, relative to the eye. In a post-process material that is the opaque surface.
    pub(super) fn position(&self) -> Term<'g> {
        if !self.post_process {
            return self.input(&input::POSITION);
        }
        let here = self.input(&input::VIEWPORT_UV);
        here.zip(&math::UNPROJECT, scene_depth(here))
    }

    pub(super) fn world_position(&self) -> Term<'g> {
        self.position() - self.input(&input::TRANSLATION)
    }

    pub(super) fn camera_vector(&self) -> Term<'g> {
        let ray = match self.post_process {
            true => self.input(&input::VIEWPORT_UV).zip(&math::UNPROJECT, self.graph.scalar(1.0)),
            false => self.position(),
        };
        -ray.normalize()
    }

    pub(super) fn pixel_depth(&self) -> Term<'g> {
        self.position().dot(self.input(&input::VIEW_FORWARD))
    }

    pub(super) fn uv_set(&self, index: f64) -> Term<'g> {
        if self.post_process {
            return self.input(&input::VIEWPORT_UV);
        }
        if index >= 2.0 {
            self.report(codes::APPROXIMATED, format!("meshes have two UV sets here, so set {index} reads set 1"));
        }
        self.input(&input::UV).pick(if index < 1.0 { &[0, 1] } else { &[2, 3] })
    }

    /// A pin of mesh coordinates, whose default is the UV set that `ConstCoordinate` names.
    pub(super) fn mesh_uv(&self, pin: &str) -> Term<'g> {
        self.connected(pin).unwrap_or_else(|| self.uv_set(self.number("ConstCoordinate")))
    }

    /// A pin, whose default is this input.
    pub(super) fn pin_or(&self, pin: &str, input: &'static Input) -> Term<'g> {
        self.connected(pin).unwrap_or_else(|| self.input(input))
    }
}

pub(super) fn scene_depth(uv: Term<'_>) -> Term<'_> {
    uv.look_up(Texture::Scene(BuiltIn::SceneDepth), false).component(0).map(&math::LINEAR_DEPTH)
}
