//! Finds the surface under the cursor.

use glam::{DMat4, DVec3, Mat4, Vec3};
use passlab_model::mesh::Bounds;

use super::{Pose, Primitive, World, palette};

/// In world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// An index into the scene's objects.
    pub object: usize,
    pub position: DVec3,
}

pub(super) fn nearest(world: &World, pose: &Pose, ray: Ray) -> Option<Hit> {
    let hits = world.primitives.iter().zip(&pose.worlds).filter_map(|(primitive, matrix)| {
        Some((distance_to(primitive, (*matrix)?, &pose.palette[primitive.palette.clone()], ray)?, primitive.object))
    });
    let (distance, object) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Hit { object, position: ray.origin + (ray.direction * distance).as_dvec3() })
}

/// A deformed mesh is measured by at most this many of its vertices, because its box is wanted in every frame.
const MEASURED_VERTICES: usize = 2000;
/// An object that is this many times as large as the median one is a backdrop: the ground, a sea, a far hill.
const BACKDROP_RATIO: f64 = 20.0;

impl World {
    /// The lowest and the highest corner of the box around an object at this time.
    pub fn box_around(&self, object: usize, time: f64) -> Option<[DVec3; 2]> {
        self.box_in(&self.pose(time), object)
    }

    /// The same for all objects but the backdrop, which may reach the horizon.
    pub fn box_around_all(&self, time: f64) -> Option<[DVec3; 2]> {
        let (pose, size) = (self.pose(time), |[low, high]: &[DVec3; 2]| low.distance(*high));
        let mut boxes: Vec<_> = (0..self.scene.objects.len()).filter_map(|object| self.box_in(&pose, object)).collect();
        boxes.sort_unstable_by(|a, b| size(a).total_cmp(&size(b)));
        let largest = BACKDROP_RATIO * size(boxes.get(boxes.len().checked_sub(1)? / 2)?);
        boxes.into_iter().take_while(|it| size(it) <= largest).reduce(join)
    }

    fn box_in(&self, pose: &Pose, object: usize) -> Option<[DVec3; 2]> {
        let start = self.primitives.partition_point(|primitive| primitive.object < object);
        let rest = self.primitives[start..].iter().zip(&pose.worlds[start..]);
        let own = rest.take_while(|(primitive, _)| primitive.object == object);
        let boxes =
            own.filter_map(|(primitive, matrix)| Some((primitive, (*matrix)?))).flat_map(|(primitive, matrix)| {
                let Bounds { center, extent } = posed_bounds(primitive, &pose.palette[primitive.palette.clone()]);
                primitive.instances.iter().map(move |instance| {
                    let matrix = matrix * instance.object_from_mesh.as_dmat4();
                    let (center, extent) =
                        (matrix.transform_point3(center.as_dvec3()), matrix.abs().transform_vector3(extent.as_dvec3()));
                    [center - extent, center + extent]
                })
            });
        boxes.reduce(join)
    }
}

fn join([low, high]: [DVec3; 2], [min, max]: [DVec3; 2]) -> [DVec3; 2] {
    [low.min(min), high.max(max)]
}

/// A skin's own box says nothing of where it is: compressed files leave even the scale to the joints.
fn posed_bounds(primitive: &Primitive, palette: &[Mat4]) -> Bounds {
    let count = if palette.is_empty() { 0 } else { primitive.mesh.vertices.len() };
    let measured = (0..count).step_by(count.div_ceil(MEASURED_VERTICES).max(1));
    Bounds::around(measured.map(|index| posed_vertex(primitive, palette, index))).unwrap_or(primitive.mesh.bounds)
}

fn posed_vertex(primitive: &Primitive, palette: &[Mat4], index: usize) -> Vec3 {
    let mesh = &primitive.mesh;
    let (targets, palette) = palette.split_at(primitive.morph_targets);
    let deltas = mesh.morphs.of_vertex(index).iter();
    let morphed: Vec3 = deltas.map(|delta| delta.position * palette::weight(targets, delta.target)).sum();
    let bound = mesh.vertices[index].position + morphed;
    let Some(influences) = mesh.influences.get(index).filter(|_| !palette.is_empty()) else { return bound };
    let joints = influences.joints.into_iter().zip(influences.weights);
    joints.map(|(joint, weight)| palette[joint as usize].transform_point3(bound) * weight).sum()
}

/// Returns the distance in multiples of the ray's direction, which is the same in every space.
fn distance_to(primitive: &Primitive, world_from_object: DMat4, palette: &[Mat4], ray: Ray) -> Option<f32> {
    let mesh = &primitive.mesh;
    let position = |index: usize| posed_vertex(primitive, palette, index);
    let local_rays = primitive.instances.iter().filter_map(|instance| {
        let mesh_from_world = (world_from_object * instance.object_from_mesh.as_dmat4()).try_inverse()?;
        let origin = mesh_from_world.transform_point3(ray.origin).as_vec3();
        Some(MeshRay { origin, direction: mesh_from_world.transform_vector3(ray.direction.as_dvec3()).as_vec3() })
    });
    local_rays
        .filter(|ray| !palette.is_empty() || ray.crosses(mesh.bounds))
        .flat_map(|ray| mesh.triangles().filter_map(move |corners| ray.distance_to(corners.map(position))))
        .min_by(f32::total_cmp)
}

/// A ray in the space of a mesh, where floats are precise enough.
#[derive(Clone, Copy)]
struct MeshRay {
    origin: Vec3,
    direction: Vec3,
}

impl MeshRay {
    fn crosses(self, bounds: Bounds) -> bool {
        let padded = Bounds { extent: bounds.extent + 0.01, ..bounds };
        let [a, b] = padded.corners().map(|corner| (corner - self.origin) / self.direction);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element()
    }

    /// Either side of the triangle counts.
    fn distance_to(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (edge1, edge2, offset) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(edge2), offset.cross(edge1));
        let [u, v, distance] =
            (Vec3::new(offset.dot(p), self.direction.dot(q), edge2.dot(q)) / edge1.dot(p)).to_array();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0 && distance.is_finite()).then_some(distance)
    }
}
