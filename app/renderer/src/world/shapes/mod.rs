//! The built-in meshes. Released scenes are made of them, so none may change.

mod blocks;
mod builder;
mod figure;
mod plants;
mod round;

use std::sync::Arc;

use glam::{Quat, Vec3};
use passlab_model::assets::{Model, Node, Part};
use passlab_model::scene::{Object, Shape};
use rustc_hash::FxHashMap;

use builder::MeshBuilder;

/// Half the size of a shape, in cm.
const HALF: f32 = 50.0;

/// Makes each shape once.
#[derive(Default)]
pub(super) struct Library(FxHashMap<(Shape, [u32; 3]), Arc<Model>>);

impl Library {
    pub(super) fn get(&mut self, shape: Shape, object: &Object) -> Arc<Model> {
        let is_bevelled = shape == Shape::Cube && object.bevel > 0.0;
        let bevel = if is_bevelled { (object.bevel / object.scale.abs()).min(Vec3::splat(HALF)) } else { Vec3::ZERO };
        self.0
            .entry((shape, bevel.to_array().map(f32::to_bits)))
            .or_insert_with(|| Arc::new(model(shape, bevel)))
            .clone()
    }
}

fn model(shape: Shape, bevel: Vec3) -> Model {
    let mesh = match shape {
        Shape::Figure => return figure::figure(),
        Shape::Cube if bevel == Vec3::ZERO => blocks::cube(),
        Shape::Cube => blocks::bevelled_cube(bevel),
        Shape::Plane => blocks::plane(),
        Shape::Wedge => blocks::wedge(),
        Shape::Arch => blocks::arch(),
        Shape::Gem => blocks::gem(),
        Shape::Sphere => round::sphere(),
        Shape::Cylinder => round::cylinder(),
        Shape::Cone => round::cone(),
        Shape::Torus => round::torus(),
        Shape::Knot => round::knot(),
        Shape::Column => round::column(),
        Shape::Vase => round::vase(),
        Shape::Basin => round::basin(),
        Shape::Rock => plants::rock(),
        Shape::Grass => plants::grass(),
        Shape::Foliage => plants::foliage(),
    };
    Model {
        nodes: vec![Node { parent: None, translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }],
        parts: vec![Part { node: 0, mesh: 0, material: None, skin: None }],
        meshes: vec![Arc::new(mesh.finish(Vec::new()))],
        ..Model::default()
    }
}
