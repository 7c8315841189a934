//! The nodes that read the mesh, the object and the camera, and those that change space.

use std::f64::consts::TAU;

use super::Outputs::{Channels, Named, One};
use super::space::Space;
use super::{Argument, Call, Choice, Kind, Node, choice, choices, flag, number, optional, pin, pin_with_default};
use crate::material::graph::{Term, input, math};

choices! {
    enum DirectionSpace { Tangent, Local, World, View, Camera, Instance }
    enum PointSpace { Local, World, TranslatedWorld, View, Camera, Instance }
    enum PositionMode { Default, ExcludeAllShaderOffsets, CameraRelative, CameraRelativeNoOffsets }
}

const fn destination<T: Choice>() -> Argument {
    Argument { names: "Destination TransformType", kind: Kind::Word(T::WORDS, "World") }
}

#[rustfmt::skip]
pub(super) static NODES: &[Node] = &[
    Node::new("TextureCoordinate TexCoord",
        &[number("Index CoordinateIndex", 0.0), number("UTiling", 1.0), number("VTiling", 1.0),
            flag("UnMirrorU", false), flag("UnMirrorV", false)],
        One(2, texture_coordinate),
        "A UV set of the mesh, times the tiling. In a post-process material, the viewport UV.").positional(1),
    Node::new("WorldPosition", &[choice::<PositionMode>("ShaderOffsets WorldPositionShaderOffset")],
        Named(&[("XYZ", 3), ("XY", 2), ("Z", 1)], world_position),
        "The shaded point in the world, in centimetres. In a post-process material, the opaque surface at this pixel."),
    Node::new("LocalPosition", &[], One(3, |c| c.input(&input::MESH_POSITION).interpolated()),
        "The point in the mesh's own space, after skinning."),
    Node::new("PreSkinnedPosition", &[], One(3, |c| c.input(&input::BIND_POSITION).interpolated()),
        "The point in the mesh's own space, before skinning."),
    Node::new("PreSkinnedNormal", &[], One(3, |c| c.input(&input::BIND_NORMAL).interpolated()),
        "The normal in the mesh's own space, before skinning."),
    Node::new("CameraPositionWS CameraPosition", &[], One(3, |c| c.eye()), "The eye's position in the world."),
    Node::new("CameraVectorWS CameraVector", &[], One(3, |c| c.camera_vector()),
        "The unit vector from the shaded point to the eye."),
    Node::new("VertexNormalWS", &[], One(3, |c| c.input(&input::NORMAL).normalize()), "The mesh's normal in world space."),
    Node::new("VertexTangentWS", &[], One(3, |c| c.input(&input::TANGENT).xyz().normalize()),
        "The mesh's tangent in world space."),
    Node::new("PixelNormalWS", &[], One(3, |c| c.input(&input::PIXEL_NORMAL)),
        "The material's Normal in world space. It cannot feed Normal or the vertex stage."),
    Node::new("ReflectionVectorWS ReflectionVector",
        &[optional("CustomWorldNormal", 3), flag("bNormalizeCustomWorldNormal", false)], One(3, reflection),
        "The camera vector mirrored about a normal (by default the pixel's)."),
    Node::new("ObjectPositionWS ObjectPosition", &[],
        One(3, |c| c.instance_space().point_to_world(c.input(&input::BOUNDS_CENTER))),
        "The centre of the object's or the instance's bounds."),
    Node::new("ActorPositionWS", &[], One(3, |c| c.input(&input::OBJECT_ORIGIN)), "The object's pivot."),
    Node::new("ObjectOrientation", &[], One(3, |c| c.input(&input::OBJECT_Z).normalize()),
        "The object's up axis in world space."),
    Node::new("ObjectRadius", &[], One(1, |c| bounds(c).map(&math::LENGTH)),
        "The radius of the sphere around the object's box."),
    Node::new("ObjectBounds", &[], One(3, bounds), "Half the size of the object's box, along its own axes."),
    Node::new("VertexColor", &[], Channels(&["RGB", "R", "G", "B", "A"], |c| c.input(&input::COLOR)),
        "The mesh's colour; white if it has none."),
    Node::new("TwoSidedSign", &[], One(1, |c| c.input(&input::FACING)), "1 on a front face, -1 on a back face."),
    Node::new("PerInstanceRandom", &[], One(1, |c| c.input(&input::RANDOM)),
        "From 0 to 1, different for each instance; 0 on a mesh that is not instanced."),
    Node::new("PerInstanceFadeAmount", &[], One(1, |c| c.graph.scalar(1.0)), "1, since instances never fade here."),
    Node::new("VertexInterpolator", &[pin("Input VS", 0)],
        One(0, |c| if c.post_process { c.get("Input") } else { c.get("Input").interpolated() }),
        "Computes its input at the vertices, and interpolates it."),
    Node::new("Transform TransformVector",
        &[pin("Input", 3), choice::<DirectionSpace>("Source TransformSourceType"), destination::<DirectionSpace>()],
        One(3, transform_direction), "A direction in another space.").positional(1),
    Node::new("TransformPosition",
        &[pin("Input", 3), choice::<PointSpace>("Source TransformSourceType"), destination::<PointSpace>()],
        One(3, transform_point), "A point in another space. TranslatedWorld has the eye at its origin.").positional(1),
    Node::new("Fresnel",
        &[pin_with_default("ExponentIn", 1, "Exponent"), pin_with_default("BaseReflectFractionIn", 1, "BaseReflectFraction"),
            optional("Normal", 3), number("Exponent", 5.0), number("BaseReflectFraction", 0.04)],
        One(1, fresnel),
        "Rises from the base fraction where a world normal (by default the pixel's) faces the eye to 1 at the rim."),
    Node::new("RotateAboutAxis",
        &[pin("NormalizedRotationAxis", 3), pin("RotationAngle", 1), pin("PivotPoint", 3), pin("Position", 3),
            number("Period", 1.0)],
        One(3, rotate_about_axis),
        "The offset that turns Position about an axis through the pivot. An angle of Period is one turn."),
];

fn texture_coordinate<'g>(call: &Call<'g>) -> Term<'g> {
    let mut uv = call.uv_set(call.number("Index"));
    for (component, flag) in [(0, "UnMirrorU"), (1, "UnMirrorV")] {
        if call.flag(flag) {
            let handedness = call.input(&input::TANGENT).component(3);
            uv = uv.with(&[component], uv.component(component) * handedness * 0.5 + 0.5);
        }
    }
    let tiling = [call.number("UTiling"), call.number("VTiling")];
    if tiling == [1.0; 2] { uv } else { uv * call.graph.vector(&tiling) }
}

fn world_position<'g>(call: &Call<'g>) -> Vec<Term<'g>> {
    let (excludes_offsets, is_camera_relative) = match call.choice("ShaderOffsets") {
        PositionMode::Default => (false, false),
        PositionMode::ExcludeAllShaderOffsets => (true, false),
        PositionMode::CameraRelative => (false, true),
        PositionMode::CameraRelativeNoOffsets => (true, true),
    };
    let mut position = call.position();
    if excludes_offsets && !call.post_process {
        position = position.interpolated();
    }
    if !is_camera_relative {
        position = position - call.input(&input::TRANSLATION);
    }
    vec![position, position.xy(), position.component(2)]
}

fn reflection<'g>(call: &Call<'g>) -> Term<'g> {
    let normal = call.pin_or("CustomWorldNormal", &input::PIXEL_NORMAL);
    let normal = if call.flag("bNormalizeCustomWorldNormal") { normal.normalize() } else { normal };
    let to_eye = call.camera_vector();
    normal * (normal.dot(to_eye) * 2.0) - to_eye
}

fn bounds<'g>(call: &Call<'g>) -> Term<'g> {
    let scale = call.instance_space().axes.map(|axis| axis.map(&math::LENGTH));
    call.input(&input::BOUNDS_EXTENT) * call.graph.join(&scale)
}

/// Returns `None` for world space, which needs no transform.
fn direction_space<'g>(call: &Call<'g>, property: &str) -> Option<Space<'g>> {
    match call.choice(property) {
        DirectionSpace::World => None,
        DirectionSpace::Tangent => Some(call.tangent_space()),
        DirectionSpace::Local => Some(call.object_space()),
        DirectionSpace::Instance => Some(call.instance_space()),
        DirectionSpace::View | DirectionSpace::Camera => Some(call.view_space()),
    }
}

fn transform_direction<'g>(call: &Call<'g>) -> Term<'g> {
    let direction = call.get("Input");
    let world = direction_space(call, "Source").map_or(direction, |space| space.direction_to_world(direction));
    direction_space(call, "Destination").map_or(world, |space| space.direction_in_space(world))
}

fn transform_point<'g>(call: &Call<'g>) -> Term<'g> {
    let point = call.get("Input");
    let world = match call.choice("Source") {
        PointSpace::World => point,
        PointSpace::TranslatedWorld => point + call.eye(),
        PointSpace::Local => call.object_space().point_to_world(point),
        PointSpace::Instance => call.instance_space().point_to_world(point),
        PointSpace::View | PointSpace::Camera => call.view_space().point_to_world(point),
    };
    match call.choice("Destination") {
        PointSpace::World => world,
        PointSpace::TranslatedWorld => world - call.eye(),
        PointSpace::Local => call.object_space().point_in_space(world),
        PointSpace::Instance => call.instance_space().point_in_space(world),
        PointSpace::View | PointSpace::Camera => call.view_space().point_in_space(world),
    }
}

fn fresnel<'g>(call: &Call<'g>) -> Term<'g> {
    let facing = call.pin_or("Normal", &input::PIXEL_NORMAL).dot(call.camera_vector()).at_least(0.0);
    let base = call.get("BaseReflectFractionIn");
    base + (1.0 - base) * (1.0 - facing).zip(&math::POW, call.get("ExponentIn"))
}

fn rotate_about_axis<'g>(call: &Call<'g>) -> Term<'g> {
    let axis = call.get("NormalizedRotationAxis");
    let period = call.number("Period");
    let turns = call.get("RotationAngle") / if period > 0.0 { period } else { TAU };
    let arm = call.get("Position") - call.get("PivotPoint");
    let radial = arm - axis * axis.dot(arm);
    radial * (turns.map(&math::COS) - 1.0) + axis.cross(radial) * turns.map(&math::SIN)
}
