use std::sync::Arc;

use glam::{DVec3, Mat4, Quat, UVec3, Vec2, Vec3, Vec4, dvec3, vec3};
use passlab_model::Word;
use passlab_model::assets::{
    Animation, Assets, Channel, Interpolation, Model, ModelCamera, Node, Part, Property, Skin,
};
use passlab_model::mesh::{Influences, Mesh, MorphDelta, Morphs, Vertex};
use passlab_model::scene::{Clips, Instances, MeshSource, Object, Orbit, Scene, Shape, Swing};

use super::{PrimitiveKind, Ray, World};

fn shape(shape: Shape) -> Object {
    Object::new(shape.name(), MeshSource::Shape(shape))
}

fn cube() -> Object {
    shape(Shape::Cube)
}

fn world(objects: impl Into<Vec<Object>>) -> World {
    World::new(&Arc::new(Scene { objects: objects.into(), ..Scene::default() }), &Assets::default())
}

fn matrix(object: Object, time: f64) -> Mat4 {
    world([object]).pose(time).worlds[0].unwrap().as_mat4()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

#[test]
fn rotations_have_unreals_signs() {
    let turn = |rotation: Vec3, axis: Vec3| matrix(Object { rotation, ..cube() }, 0.0).transform_vector3(axis);
    assert_near(turn(vec3(90.0, 0.0, 0.0), Vec3::Z), Vec3::Y);
    assert_near(turn(vec3(0.0, 90.0, 0.0), Vec3::X), Vec3::Z);
    assert_near(turn(vec3(0.0, 0.0, 90.0), Vec3::X), Vec3::Y);

    let [(sr, cr), (sp, cp), (sy, cy)] = [20_f32, 35.0, 50.0].map(|degrees| degrees.to_radians().sin_cos());
    let rotation = vec3(20.0, 35.0, 50.0);
    assert_near(turn(rotation, Vec3::X), vec3(cp * cy, cp * sy, sp));
    assert_near(turn(rotation, Vec3::Y), vec3(sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp));
}

#[test]
fn a_point_is_scaled_then_turned_then_moved() {
    let (position, velocity) = (dvec3(10.0, 0.0, 0.0), vec3(0.0, 120.0, 0.0));
    let object = Object {
        position,
        velocity,
        scale: vec3(2.0, 1.0, 1.0),
        rotation: Vec3::Z * 30.0,
        spin: Vec3::Z * 120.0,
        ..cube()
    };
    assert_near(matrix(object, 0.5).transform_point3(Vec3::X * 50.0), vec3(10.0, 160.0, 0.0));
}

#[test]
fn periodic_motion_is_as_exact_after_a_month() {
    let orbit = Some(Orbit { radius: 200.0, period: 4.0, phase: 0.0 });
    let swing = Some(Swing { offset: Vec3::Z * 30.0, rotation: Vec3::Z * 90.0, period: 2.0, phase: 0.75 });
    for time in [1.0, 2_592_001.0] {
        let placed = matrix(Object { orbit, swing, ..cube() }, time);
        assert_near(placed.transform_point3(Vec3::X), vec3(0.0, 201.0, 30.0));
    }
}

#[test]
fn an_object_exists_from_its_first_time_until_just_before_its_last() {
    let once = Object { alive: Some([0.1, 0.5]), ..cube() };
    let world = world([Object { alive_every: Some(2.0), ..once.clone() }, once]);
    let alive = |time: f64| world.pose(time).worlds.iter().map(Option::is_some).collect::<Vec<_>>();
    assert_eq!([5.0, 6.0, 29.0, 30.0].map(|frame| alive(frame / 60.0)[1]), [false, true, true, false]);
    assert_eq!([alive(2.25), alive(2.5)], [[true, false], [false, false]]);
}

#[test]
fn the_basic_shapes_are_100_cm_across_and_closed() {
    let pi = std::f32::consts::PI;
    let volumes = [
        (Shape::Cube, 1.0),
        (Shape::Sphere, pi / 6.0),
        (Shape::Cylinder, pi / 4.0),
        (Shape::Cone, pi / 12.0),
        (Shape::Wedge, 0.5),
        (Shape::Plane, 0.0),
    ];
    for (kind, cubic_metres) in volumes {
        let mesh = world([shape(kind)]).primitives[0].mesh.clone();
        assert_near(mesh.bounds.center, Vec3::ZERO);
        assert_near(mesh.bounds.extent, vec3(50.0, 50.0, if kind == Shape::Plane { 0.0 } else { 50.0 }));
        let corners = mesh.triangles().map(|corners| corners.map(|index| mesh.vertices[index].position / 100.0));
        let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((volume - cubic_metres).abs() <= 0.01 * cubic_metres, "{kind} holds {volume}");
    }
}

#[test]
fn every_vertex_of_every_shape_has_a_frame() {
    for &kind in Shape::ALL {
        for vertex in &world([shape(kind)]).primitives[0].mesh.vertices {
            let tangent = Vec3::from_slice(&vertex.tangent);
            assert!(vertex.normal.is_normalized() && tangent.is_normalized(), "{kind}: {vertex:?}");
            assert!(vertex.normal.dot(tangent).abs() < 1e-2 && vertex.tangent[3].abs() == 1.0, "{kind}: {vertex:?}");
        }
    }
}

#[test]
fn a_mirrored_object_still_shows_its_outside() {
    let world = world([Object { scale: vec3(-1.0, 2.0, 1.0), ..cube() }]);
    let (mesh, placed) = (&world.primitives[0].mesh, world.pose(0.0).worlds[0].unwrap().as_mat4());
    for [a, b, c] in
        mesh.triangles().map(|corners| corners.map(|index| placed.transform_point3(mesh.vertices[index].position)))
    {
        assert!((b - a).cross(c - a).dot(a) > 0.0);
    }
}

#[test]
fn a_bevel_has_its_radius_after_scaling() {
    let world = world([Object { scale: vec3(4.0, 1.0, 1.0), bevel: 10.0, ..cube() }]);
    let corner = vec3(190.0, 40.0, 40.0);
    let hit = world
        .pick(0.0, Ray { origin: corner.as_dvec3() + dvec3(100.0, 100.0, -20.0), direction: vec3(-1.0, -1.0, 0.0) })
        .unwrap();
    assert_near(hit.position.as_vec3(), corner + vec3(7.071, 7.071, -20.0));
}

#[test]
fn identities_survive_edits_but_not_a_new_name_or_mesh() {
    let ids = |objects: &[Object]| world(objects).primitives.iter().map(|primitive| primitive.id).collect::<Vec<_>>();
    let first = ids(&[cube()])[0];
    assert_eq!(ids(&[shape(Shape::Cone), Object { position: DVec3::X, stencil: Some(1), ..cube() }])[1], first);
    assert_ne!(ids(&[Object { name: "Other".to_owned(), ..cube() }])[0], first);
    assert_ne!(ids(&[Object { mesh: MeshSource::Shape(Shape::Cone), ..cube() }])[0], first);
    assert_ne!(ids(&[cube(), cube()])[1], first);
}

#[test]
fn instances_are_laid_out_in_centimetres_and_scaled_one_by_one() {
    let places = |instances: Instances| {
        let world =
            world([Object { instances: Some(instances), scale: Vec3::splat(2.0), position: DVec3::Z, ..cube() }]);
        let (primitive, placed) = (&world.primitives[0], world.pose(0.0).worlds[0].unwrap().as_mat4());
        assert_eq!(primitive.kind, PrimitiveKind::Instanced);
        primitive
            .instances
            .iter()
            .map(|instance| (placed * instance.object_from_mesh).transform_point3(Vec3::X))
            .collect::<Vec<_>>()
    };
    let grid = places(Instances::Grid { count: UVec3::new(2, 1, 3), step: vec3(100.0, 7.0, 10.0) });
    assert_eq!((grid.len(), grid[5]), (6, vec3(102.0, 0.0, 21.0)));
    assert_near(places(Instances::Ring { count: 4, radius: 100.0 })[1], vec3(0.0, 102.0, 1.0));
    let scatter = |seed| {
        places(Instances::Scatter {
            count: 50,
            size: Vec3::ZERO,
            radii: Vec2::new(90.0, 100.0),
            scale: Vec2::ONE,
            seed,
        })
    };
    assert!(scatter(1).iter().all(|place| (88.0..=102.1).contains(&place.length())));
    assert_ne!(scatter(1), scatter(2));
}

#[test]
fn the_figure_walks_in_a_loop_with_its_feet_near_the_ground() {
    let world = world([shape(Shape::Figure)]);
    let primitive = &world.primitives[0];
    assert_eq!(primitive.kind, PrimitiveKind::Skinned);
    let positions = |time: f64| {
        let palette = world.pose(time).palette;
        let skinned = primitive.mesh.vertices.iter().zip(&primitive.mesh.influences).map(|(vertex, influences)| {
            (0..4)
                .map(|slot| {
                    palette[influences.joints[slot] as usize].transform_point3(vertex.position)
                        * influences.weights[slot]
                })
                .sum()
        });
        skinned.collect::<Vec<Vec3>>()
    };
    for time in (0..12).map(|step| f64::from(step) * 0.1) {
        let lowest = positions(time).iter().map(|position| position.z).fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 4.0, "its lowest point is at {lowest} at {time} s");
    }
    let farthest =
        |a: f64, b: f64| positions(a).iter().zip(positions(b)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
    assert!(farthest(0.3, 0.9) > 40.0 && farthest(0.3, 1.5) < 0.01);
}

/// A cube on a node 100 cm along X from a parent that the channel moves.
fn animated(property: Property, interpolation: Interpolation, values: &[Vec4], object: Object) -> World {
    let node = |parent, translation| Node { parent, translation, rotation: Quat::IDENTITY, scale: Vec3::ONE };
    let channel = Channel { node: 0, property, interpolation, times: vec![1.0, 3.0], values: values.to_vec() };
    let model = Model {
        nodes: vec![node(None, Vec3::ZERO), node(Some(0), Vec3::X * 100.0)],
        parts: vec![Part { node: 1, mesh: 0, material: None, skin: None }],
        meshes: vec![world([cube()]).primitives[0].mesh.clone()],
        animations: vec![Animation { name: "Move".to_owned(), duration: 4.0, channels: vec![channel] }],
        ..Model::default()
    };
    world_of_model(model, object)
}

#[test]
fn animation_interpolates_holds_its_ends_and_loops() {
    let place = |world: &World, time: f64| world.pose(time).worlds[0].unwrap().as_mat4().transform_point3(Vec3::ZERO);
    let rise = [Vec4::ZERO, Vec4::Z * 80.0];
    let linear = animated(Property::Translation, Interpolation::Linear, &rise, cube());
    assert_eq!([0.5, 1.5, 3.5, 5.5].map(|time| place(&linear, time).z), [0.0, 20.0, 80.0, 20.0]);
    assert_eq!(place(&animated(Property::Translation, Interpolation::Step, &rise, cube()), 2.9).z, 0.0);

    // z = 10 t^3 from the first key: its slope at the second is 120.
    let cubic = [0.0, 0.0, 0.0, 120.0, 80.0, 0.0].map(|z| Vec4::Z * z);
    assert_near(
        place(&animated(Property::Translation, Interpolation::CubicSpline, &cubic, cube()), 2.5),
        vec3(100.0, 0.0, 33.75),
    );

    let turn = [Quat::IDENTITY, Quat::from_rotation_z(120_f32.to_radians())].map(Vec4::from);
    let fast = Object { animation_speed: 2.0, ..cube() };
    assert_near(
        place(&animated(Property::Rotation, Interpolation::Linear, &turn, fast), 0.75),
        vec3(86.6025, 50.0, 0.0),
    );
}

fn with_model(model: Model, object: Object) -> (Object, Assets) {
    let assets = Assets { models: [("A.glb".to_owned(), Arc::new(model))].into(), ..Assets::default() };
    (Object { mesh: MeshSource::Model("A.glb".to_owned()), ..object }, assets)
}

fn world_of_model(model: Model, object: Object) -> World {
    let (object, assets) = with_model(model, object);
    World::new(&Arc::new(Scene { objects: vec![object], ..Scene::default() }), &assets)
}

const AT_REST: Node = Node { parent: None, translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

/// Two cubes, each on a node of its own.
fn two_cubes() -> Model {
    let parts = [0, 1].map(|node| Part { node, mesh: 0, material: None, skin: None }).to_vec();
    Model {
        nodes: vec![AT_REST; 2],
        parts,
        meshes: vec![world([cube()]).primitives[0].mesh.clone()],
        ..Model::default()
    }
}

/// A clip that raises nodes by `height` in `duration` seconds.
fn rise(name: &str, nodes: &[usize], height: f32, duration: f32) -> Animation {
    let channel = |&node: &usize| Channel {
        node,
        property: Property::Translation,
        interpolation: Interpolation::Linear,
        times: vec![0.0, duration],
        values: vec![Vec4::ZERO, Vec4::Z * height],
    };
    Animation { name: name.to_owned(), duration, channels: nodes.iter().map(channel).collect() }
}

#[test]
fn clips_that_move_different_nodes_play_together_and_rivals_only_by_name() {
    let animations = vec![rise("A", &[0], 10.0, 1.0), rise("Both", &[0, 1], 400.0, 2.0), rise("B", &[1], 40.0, 2.0)];
    let heights = |animation: Clips| {
        let model = Model { animations: animations.clone(), ..two_cubes() };
        let worlds = world_of_model(model, Object { animation, ..cube() }).pose(1.5).worlds;
        [0, 1].map(|index| worlds[index].unwrap().w_axis.z)
    };
    let named = |names: &[&str]| Clips::Named(names.iter().map(|&name| name.to_owned()).collect());
    assert_eq!(heights(Clips::Default), [5.0, 30.0]);
    assert_eq!(heights(named(&["B"])), [0.0, 30.0]);
    assert_eq!(heights(named(&["Both", "A"])), [5.0, 300.0]);
}

#[test]
fn only_the_triangles_of_a_mirrored_joint_are_rewound() {
    let vertices = vec![Vertex::new(Vec3::ZERO, Vec3::Z, Vec2::ZERO); 6];
    let influences = [0, 0, 0, 1, 1, 1].map(|joint| Influences { joints: [joint; 4], weights: [1.0, 0.0, 0.0, 0.0] });
    let model = Model {
        nodes: vec![AT_REST, Node { scale: vec3(-1.0, 1.0, 1.0), ..AT_REST }],
        parts: vec![Part { node: 0, mesh: 0, material: None, skin: Some(0) }],
        skins: vec![Skin { joints: vec![(0, Mat4::IDENTITY), (1, Mat4::IDENTITY)] }],
        meshes: vec![Arc::new(Mesh::new(vertices, influences.to_vec(), (0..6).collect()))],
        ..Model::default()
    };
    let indices = |scale| world_of_model(model.clone(), Object { scale, ..cube() }).primitives[0].mesh.indices.clone();
    assert_eq!(indices(Vec3::ONE), [0, 1, 2, 5, 4, 3]);
    assert_eq!(indices(Vec3::NEG_ONE), [2, 1, 0, 3, 4, 5]);
}

#[test]
fn picking_and_the_box_follow_morph_targets() {
    let mut model = two_cubes();
    let count = model.meshes[0].vertices.len();
    let delta = MorphDelta { target: 1, position: Vec3::Z * 400.0, normal: Vec3::ZERO, tangent: Vec3::ZERO };
    let morphs = Morphs { starts: (0..=count as u32).collect(), deltas: vec![delta; count] };
    model.meshes[0] = Arc::new(Mesh::clone(&model.meshes[0]).with_morphs(morphs));
    model.morph_weights = [(0, vec![1.0, 0.0]), (1, vec![0.0, 0.5])].into();
    let ray = Ray { origin: dvec3(1.0, 2.0, 900.0), direction: Vec3::NEG_Z };
    let world = world_of_model(model, cube());
    assert_near(world.pick(0.0, ray).unwrap().position.as_vec3(), vec3(1.0, 2.0, 250.0));
    assert_eq!(world.box_around(0, 0.0).unwrap()[1].z, 250.0);
}

#[test]
fn a_models_camera_moves_with_its_node_and_its_object() {
    let mut model = Model { animations: vec![rise("Crane", &[3], 80.0, 2.0)], ..two_cubes() };
    model.nodes.extend([Node { translation: Vec3::Y * 300.0, ..AT_REST }, Node { parent: Some(2), ..AT_REST }]);
    model.cameras.push(ModelCamera { name: "Shot".to_owned(), node: 3, fov: 40.0 });
    let (object, assets) = with_model(model, Object { rotation: Vec3::Z * 90.0, ..cube() });
    let [(name, camera)] = &super::model_cameras(&object, &assets, 1.0)[..] else { panic!("one camera") };
    assert_eq!((name.as_str(), camera.fov), ("Shot", 40.0));
    assert_near(camera.position.as_vec3(), vec3(-300.0, 0.0, 40.0));
    assert_near(camera.target.as_vec3(), vec3(0.0, 0.0, 40.0));
}

#[test]
fn a_models_camera_that_looks_straight_down_keeps_its_right() {
    let mut model = two_cubes();
    model.nodes.push(Node { rotation: Quat::from_rotation_x(90f32.to_radians()), ..AT_REST });
    model.cameras.push(ModelCamera { name: "Top".to_owned(), node: 2, fov: 40.0 });
    let (object, assets) = with_model(model, cube());
    let camera = super::model_cameras(&object, &assets, 0.0)[0].1;
    let forward = (camera.target - camera.position).normalize();
    assert!(forward.z < -0.9999, "{forward}");
    assert_near(DVec3::Z.cross(forward).normalize().as_vec3(), Vec3::X);
}

#[test]
fn what_cannot_be_drawn_is_named_and_the_rest_stays() {
    let huge = Instances::Grid { count: UVec3::splat(1000), step: Vec3::ONE };
    let world = world([
        Object::new("Statue", MeshSource::Model("Gone.glb".to_owned())),
        Object { instances: Some(huge), ..cube() },
        Object { animation: Clips::Named(vec!["Run".to_owned()]), ..shape(Shape::Figure) },
    ]);
    assert_eq!(world.primitives.iter().map(|primitive| primitive.object).collect::<Vec<_>>(), [2]);
    for cause in ["Gone.glb is not drawn", "`cube` is not drawn", "no animation `Run`; it has `Walk`"] {
        assert!(world.warnings().iter().any(|warning| warning.contains(cause)), "{:?}", world.warnings());
    }
}

#[test]
fn picking_finds_the_nearest_living_surface() {
    let near = Object { position: DVec3::X * -200.0, alive: Some([0.0, 1.0]), ..shape(Shape::Cone) };
    let world = world([Object { scale: Vec3::splat(2.0), ..cube() }, near]);
    let pick = |time, z| world.pick(time, Ray { origin: dvec3(-500.0, 0.01, z), direction: Vec3::X });
    assert_eq!(
        [(0.0, 0.0), (1.0, 0.0), (0.0, 60.0), (0.0, 101.0)].map(|(time, z)| pick(time, z).map(|hit| hit.object)),
        [Some(1), Some(0), Some(0), None]
    );
    assert_near(pick(0.0, 0.0).unwrap().position.as_vec3(), vec3(-225.0, 0.01, 0.0));
}

#[test]
fn picking_is_as_exact_far_from_the_origin() {
    let position = dvec3(1e8 + 0.25, 1e8 + 3.0, 0.0);
    let world = world([Object { position, ..cube() }]);
    let pick = |y| world.pick(0.0, Ray { origin: position + dvec3(-500.0, y, 1.0), direction: Vec3::X });
    assert_near((pick(49.9).unwrap().position - position).as_vec3(), vec3(-50.0, 49.9, 1.0));
    assert_eq!(pick(50.1), None);
}

#[test]
fn a_swinging_camera_turns_about_its_target() {
    use passlab_model::scene::{Camera, Swing};
    let swing = Swing { offset: Vec3::Z * 10.0, rotation: Vec3::Z * 90.0, period: 8.0, phase: 0.0 };
    let camera = Camera { swing: Some(swing), velocity: Vec3::X, ..Camera::default() };
    assert_eq!(super::camera_at(camera, 0.0), Camera::default());
    let Camera { position, target, .. } = super::camera_at(camera, 2.0);
    assert!(target.abs_diff_eq(glam::dvec3(2.0, 0.0, 10.0), 1e-9), "{target}");
    assert!(position.abs_diff_eq(glam::dvec3(2.0, -500.0, 10.0), 1e-9), "{position}");
}

#[test]
fn the_box_around_all_has_far_objects_but_no_backdrop() {
    let far = Object { position: dvec3(9000.0, 0.0, 0.0), ..cube() };
    let ground = Object { scale: vec3(500.0, 500.0, 1.0), ..cube() };
    let corners = world([cube(), ground.clone(), far]).box_around_all(0.0);
    assert_eq!(corners, Some([DVec3::splat(-50.0), dvec3(9050.0, 50.0, 50.0)]));
    assert_eq!(world([ground]).box_around_all(0.0).unwrap()[1].x, 25_000.0);
    assert_eq!(world([]).box_around_all(0.0), None);
}
