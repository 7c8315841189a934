//! A mannequin with a skeleton and a walk.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec3};
use passlab_model::assets::{Animation, Channel, Interpolation, Model, Node, Part, Property, Skin};
use passlab_model::mesh::Influences;

use super::MeshBuilder;
use super::round::arc;

/// Two steps, in seconds.
const STRIDE: f32 = 1.2;
const KEYS: usize = 24;
/// How far above and below a joint the skin is shared with the next one, in cm.
const BLEND: f32 = 7.0;

#[rustfmt::skip]
const TORSO: &[[f32; 2]] = &[
    [0.0, 160.0], [5.0, 158.0], [5.5, 151.0], [13.0, 148.0], [18.5, 142.0], [18.5, 132.0], [15.5, 120.0],
    [13.0, 110.0], [15.0, 102.0], [17.0, 94.0], [14.0, 86.0], [0.0, 83.0],
];
#[rustfmt::skip]
const ARM: &[[f32; 2]] = &[
    [0.0, 149.0], [4.5, 147.0], [6.2, 141.0], [5.2, 128.0], [4.1, 119.0], [4.0, 115.0], [4.4, 109.0], [3.6, 98.0],
    [2.7, 91.0], [4.3, 85.0], [3.4, 79.0], [0.0, 76.0],
];
#[rustfmt::skip]
const LEG: &[[f32; 2]] = &[
    [0.0, 99.0], [7.5, 95.0], [8.8, 84.0], [7.6, 68.0], [5.8, 56.0], [5.5, 50.0], [5.7, 44.0], [6.2, 35.0],
    [4.4, 19.0], [3.5, 9.0], [0.0, 4.0],
];

pub(super) fn figure() -> Model {
    let mut rig = Rig::default();
    let hips = rig.joint(None, vec3(0.0, 0.0, 95.0), |phase| Quat::from_rotation_z(0.08 * phase.sin()));
    let chest = rig
        .joint(Some(hips), vec3(0.0, 0.0, 112.0), |phase| Quat::from_rotation_z(-0.18 * phase.sin()) * forward(-3.0));
    let head = rig.joint(Some(chest), vec3(0.0, 0.0, 155.0), |phase| Quat::from_rotation_z(0.1 * phase.sin()));
    rig.animate(hips, Property::Translation, |phase| Vec4::Z * (93.2 + 1.8 * (2.0 * phase).cos()));
    rig.limb(TORSO, Mat4::from_scale(vec3(0.66, 1.0, 1.0)), [chest, hips], 112.0);
    rig.ball(vec3(1.0, 0.0, 168.0), vec3(10.5, 9.0, 12.0), head);
    for side in [-1.0, 1.0] {
        add_side(&mut rig, side, hips, chest);
    }
    Model {
        parts: vec![Part { node: hips, mesh: 0, material: None, skin: Some(0) }],
        skins: vec![Skin {
            joints: rig.places.iter().map(|&place| Mat4::from_translation(-place)).enumerate().collect(),
        }],
        animations: vec![Animation { name: "Walk".to_owned(), duration: STRIDE, channels: rig.channels }],
        meshes: vec![Arc::new(rig.mesh.finish(rig.influences))],
        nodes: rig.nodes,
        ..Model::default()
    }
}

fn add_side(rig: &mut Rig, side: f32, hips: usize, chest: usize) {
    let (leg_y, arm_y) = (9.0 * side, 22.0 * side);
    let ahead = |phase: f32| phase.sin() * -side;
    // 1 in the middle of the leg's swing through the air, 0 while it bears weight.
    let lifted = |phase: f32| ((phase + 0.5).cos() * -side).max(0.0).powi(2);

    let thigh = rig
        .joint(Some(hips), vec3(0.0, leg_y, 92.0), |phase| forward(5.0 + 22.0 * ahead(phase) + 10.0 * lifted(phase)));
    let shin = rig.joint(Some(thigh), vec3(0.0, leg_y, 50.0), |phase| forward(-7.0 - 52.0 * lifted(phase)));
    let foot =
        rig.joint(Some(shin), vec3(0.0, leg_y, 8.0), |phase| forward(2.0 - 7.0 * ahead(phase) + 12.0 * lifted(phase)));
    rig.limb(LEG, Mat4::from_translation(Vec3::Y * leg_y), [thigh, shin], 50.0);
    rig.ball(vec3(5.0, leg_y, 4.5), vec3(13.0, 5.0, 4.5), foot);

    let spread = Quat::from_rotation_x(0.08 * side);
    let arm = rig.joint(Some(chest), vec3(0.0, arm_y, 142.0), |phase| spread * forward(-3.0 - 22.0 * ahead(phase)));
    let forearm = rig.joint(Some(arm), vec3(0.0, arm_y, 115.0), |phase| forward(24.0 - 13.0 * ahead(phase)));
    rig.limb(ARM, Mat4::from_translation(Vec3::Y * arm_y), [arm, forearm], 115.0);
}

/// Swings a hanging limb toward +X.
fn forward(degrees: f32) -> Quat {
    Quat::from_rotation_y(-degrees.to_radians())
}

#[derive(Default)]
struct Rig {
    nodes: Vec<Node>,
    /// Each joint's position in the bind pose.
    places: Vec<Vec3>,
    channels: Vec<Channel>,
    mesh: MeshBuilder,
    influences: Vec<Influences>,
}

impl Rig {
    /// `turn` takes the phase of the walk in radians.
    fn joint(&mut self, parent: Option<usize>, place: Vec3, turn: impl Fn(f32) -> Quat) -> usize {
        let joint = self.nodes.len();
        let translation = place - parent.map_or(Vec3::ZERO, |parent| self.places[parent]);
        self.nodes.push(Node { parent, translation, rotation: Quat::IDENTITY, scale: Vec3::ONE });
        self.places.push(place);
        self.animate(joint, Property::Rotation, |phase| turn(phase).into());
        joint
    }

    fn animate(&mut self, node: usize, property: Property, value: impl Fn(f32) -> Vec4) {
        let fractions = (0..=KEYS).map(|key| key as f32 / KEYS as f32);
        let (times, values) = fractions.map(|fraction| (fraction * STRIDE, value(fraction * TAU))).unzip();
        self.channels.push(Channel { node, property, interpolation: Interpolation::Linear, times, values });
    }

    /// Follows the first joint above `bend_height`, and the second below it.
    fn limb(&mut self, outline: &[[f32; 2]], placement: Mat4, joints: [usize; 2], bend_height: f32) {
        self.mesh.lathe(12, outline);
        self.bind(placement, joints, |height| (0.5 + (height - bend_height) / (2.0 * BLEND)).clamp(0.0, 1.0));
    }

    fn ball(&mut self, center: Vec3, radii: Vec3, joint: usize) {
        self.mesh.revolve(14, &arc(Vec2::ZERO, 1.0, PI, 8));
        self.bind(Mat4::from_translation(center) * Mat4::from_scale(radii), [joint; 2], |_| 1.0);
    }

    /// Places the vertices added last, and gives the first joint `weight` of each by its height.
    fn bind(&mut self, placement: Mat4, joints: [usize; 2], weight: impl Fn(f32) -> f32) {
        let for_normals = placement.inverse().transpose();
        for vertex in &mut self.mesh.vertices[self.influences.len()..] {
            vertex.position = placement.transform_point3(vertex.position);
            vertex.normal = for_normals.transform_vector3(vertex.normal).normalize();
            let weight = weight(vertex.position.z);
            let joints = [joints[0] as u32, joints[1] as u32, 0, 0];
            self.influences.push(Influences { joints, weights: [weight, 1.0 - weight, 0.0, 0.0] });
        }
    }
}
