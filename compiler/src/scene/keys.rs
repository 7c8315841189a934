//! The keys of each table: how each is read and, if the page can change it, how it is written.

use std::collections::BTreeMap;

use glam::{DVec3, UVec3, Vec2, Vec3};
use passlab_model::Word;
use passlab_model::assets::{Filter, Sampling};
use passlab_model::pipeline::Value;
use passlab_model::scene::{
    Activation, Camera, Clips, Instances, Light, MeshSource, Object, Orbit, Shape, Sun, Swing, ViewSettings, Volume,
};
use passlab_model::source::{FileKind, resolve, stem};
use toml_edit::Value as Toml;

use super::field::Field;
use super::{codes, limits};

pub(super) struct Key<T> {
    pub name: &'static str,
    pub read: fn(&mut T, Field) -> Option<()>,
    pub write: Option<fn(&T) -> Toml>,
    pub differs: fn(&T, &T) -> bool,
}

/// A row is `field: reader => writer`, where the field has the key's name. `field in reader` is for a reader that adds
/// to the field's present value.
macro_rules! keys {
    ($($field:ident $(: $read:expr)? $(, in $extend:expr)? $(=> $write:expr)?;)+) => {
        &[$(Key {
            name: stringify!($field),
            read: |target, field| {
                $(target.$field = typed($read)(field)?;)?
                $($extend(field, &mut target.$field)?;)?
                Some(())
            },
            write: keys!(@write $field $($write)?),
            differs: |a, b| a.$field != b.$field,
        }),+]
    };
    (@write $field:ident) => { None };
    (@write $field:ident $write:expr) => { Some(|source| $write(&source.$field)) };
}

/// Tells a closure in the tables the type of its argument.
fn typed<'a, T>(read: impl FnOnce(Field<'a>) -> Option<T>) -> impl FnOnce(Field<'a>) -> Option<T> {
    read
}

pub(super) const VIEW: &[Key<ViewSettings>] = keys! {
    kind: Field::word => word;
    screen_percentage: |field| Some(field.within(25.0..=100.0)? as f32) => number;
    post_process: Field::boolean => boolean;
    scene_resolve: Field::boolean => boolean;
    custom_stencil: Field::boolean => boolean;
    separate_translucency: Field::boolean => boolean;
    path_traced: Field::boolean => boolean;
    effects: |field| field.list(Field::word) => words;
    jitter: Field::boolean => boolean;
    conditions: |field| field.list(Field::word) => words;
    velocity: Field::word => word;
    exposure: |field| Some(field.within(1e-6..=1e6)? as f32) => number;
    loop_budget: |field| Some(field.whole(1.0..=limits::LOOP_BUDGET.into())? as u32) => integer;
    focus_distance: |field| field.unless_false(Field::size) => |distance| or_false(distance, number);
    aperture: |field| Some(field.within(0.0..=3.0)? as f32) => number;
    shutter: |field| Some(field.within(0.0..=2.0)? as f32) => number;
    bloom_intensity: fraction => number;
};

pub(super) const CAMERA: &[Key<Camera>] = keys! {
    position: Field::point => point;
    target: Field::point => point;
    fov: |field| Some(field.within(1.0..=179.0)? as f32) => number;
    velocity: Field::vector => vector;
    swing: |field| field.unless_false(swing) => |swing| or_false(swing, write_swing);
};

pub(super) const SUN: &[Key<Sun>] = keys! {
    direction: direction => vector;
    color: Field::sizes => vector;
    shadows: Field::boolean => boolean;
    sky: Field::size => number;
    haze: fraction => number;
    panorama: |field| field.unless_false(panorama) => |path| or_false(path, string);
    panorama_yaw: Field::float => number;
};

pub(super) const LIGHT: &[Key<Light>] = keys! {
    name: Field::string;
    kind: Field::word => word;
    position: Field::point => point;
    color: Field::sizes => vector;
    radius: |field| Some(field.within(1.0..=limits::MAGNITUDE)? as f32) => number;
    direction: |field| direction(field).and_then(|_| field.vector()) => vector;
    cone: cone => pair;
    shadows: Field::boolean => boolean;
    velocity: Field::vector => vector;
    spin: Field::vector => vector;
    alive: |field| field.unless_false(lifetime);
    alive_every: |field| field.unless_false(|field| field.within(limits::PERIOD..=limits::MAGNITUDE));
    orbit: |field| field.unless_false(orbit);
    swing: |field| field.unless_false(swing);
};

pub(super) const OBJECT: &[Key<Object>] = keys! {
    name: Field::string;
    mesh: mesh => write_mesh;
    position: Field::point => point;
    rotation: Field::vector => vector;
    scale: Field::vector_or_number => vector;
    velocity: Field::vector => vector;
    spin: Field::vector => vector;
    alive: |field| field.unless_false(lifetime);
    alive_every: |field| field.unless_false(|field| field.within(limits::PERIOD..=limits::MAGNITUDE));
    orbit: |field| field.unless_false(orbit);
    swing: |field| field.unless_false(swing);
    instances: |field| field.unless_false(instances);
    bevel: Field::size => number;
    animation: |field| Some(Clips::Named(field.unless_false(clip_names)?.unwrap_or_default()));
    animation_speed: Field::float => number;
    material: |field| field.unless_false(Field::string) => |material| or_false(material, string);
    parameters, in Field::parameters => parameters;
    layers: |field| field.list(Field::string) => strings;
    lists: |field| field.list(Field::string) => strings;
    stencil: |field| field.unless_false(|field| Some(field.whole(0.0..=255.0)? as u8)) => |stencil| or_false(stencil, integer);
    nanite: Field::boolean => boolean;
    shadow: Field::boolean => boolean;
    light_scale: Field::size => number;
};

pub(super) const ACTIVATION: &[Key<Activation>] = keys! {
    pipeline: |field| Some(stem(&field.string()?).to_owned()) => string;
    weight: fraction => number;
    priority: |field| Some(field.whole(i32::MIN.into()..=i32::MAX.into())? as i32) => integer;
    overrides, in Field::parameters => parameters;
    volume: |field| field.unless_false(volume) => |volume| or_false(volume, write_volume);
};

pub(super) fn new_activation() -> Activation {
    Activation { pipeline: String::new(), weight: 1.0, priority: 0, overrides: BTreeMap::new(), volume: None }
}

pub(super) const IMAGE: &[&str] = &["name", "filter", "mips", "wrap"];

pub(super) fn sampling(table: Field) -> Option<Sampling> {
    let default = Sampling::default();
    let filter = table.get_or("filter", Filter::Linear, Field::word);
    let mips = table.get_or("mips", true, Field::boolean);
    let wrap = table.get_or("wrap", default.wrap, |field| {
        if field.is_array() { field.array(Field::word) } else { Some([field.word()?; 2]) }
    });
    Some(Sampling { wrap: wrap?, magnify: filter?, minify: filter?, mips: mips?.then_some(filter?) })
}

fn clip_names(field: Field) -> Option<Vec<String>> {
    if field.is_array() { field.list(Field::string) } else { Some(vec![field.string()?]) }
}

fn fraction(field: Field) -> Option<f32> {
    Some(field.within(0.0..=1.0)? as f32)
}

fn direction(field: Field) -> Option<Vec3> {
    field.vector()?.try_normalize().or_else(|| field.fail(codes::OUT_OF_RANGE, "`direction` cannot be zero".to_owned()))
}

fn cone(field: Field) -> Option<Vec2> {
    let [inner, outer] = field.array(|angle| Some(angle.within(0.0..=90.0)? as f32))?;
    if inner > outer {
        return field.fail(codes::OUT_OF_RANGE, "`cone` takes the inner half angle first, then the outer".to_owned());
    }
    Some(Vec2::new(inner, outer))
}

fn panorama(field: Field) -> Option<String> {
    let written = field.string()?;
    if FileKind::of(&written) != Some(FileKind::Panorama) {
        return field.fail(codes::WRONG_TYPE, "`panorama` takes the path of an .hdr or .exr file".to_owned());
    }
    Some(resolve(field.file.path, &written))
}

fn mesh(field: Field) -> Option<MeshSource> {
    let written = field.string()?;
    if FileKind::of(&written) == Some(FileKind::Model) {
        return Some(MeshSource::Model(resolve(field.file.path, &written)));
    }
    let shapes: Vec<_> = Shape::ALL.iter().map(|shape| shape.name()).collect();
    Shape::parse(&written).map(MeshSource::Shape).or_else(|| field.unknown_word(&shapes, ", or a .glb or .gltf file"))
}

fn lifetime(field: Field) -> Option<[f64; 2]> {
    let [from, to] = field.array(|end| end.within(f64::NEG_INFINITY..=f64::INFINITY))?;
    if from > to {
        return field.fail(codes::OUT_OF_RANGE, "`alive` ends before it starts".to_owned());
    }
    // JSON has no infinity.
    Some([from.max(f64::MIN), to.min(f64::MAX)])
}

fn period(table: Field) -> Option<f64> {
    let field = table.require("period")?;
    let too_short = || field.fail(codes::OUT_OF_RANGE, format!("`period` must be at least {} s long", limits::PERIOD));
    Some(field.number()?).filter(|seconds| seconds.abs() >= limits::PERIOD).or_else(too_short)
}

fn orbit(field: Field) -> Option<Orbit> {
    let table = field.table(&["radius", "period", "phase"])?;
    Some(Orbit {
        radius: table.require("radius")?.size()?,
        period: period(table)?,
        phase: table.get_or("phase", 0.0, Field::number)?,
    })
}

fn swing(field: Field) -> Option<Swing> {
    let table = field.table(&["offset", "rotation", "period", "phase"])?;
    Some(Swing {
        offset: table.get_or("offset", Vec3::ZERO, Field::vector)?,
        rotation: table.get_or("rotation", Vec3::ZERO, Field::vector)?,
        period: period(table)?,
        phase: table.get_or("phase", 0.0, Field::number)?,
    })
}

fn instances(field: Field) -> Option<Instances> {
    field.entries()?;
    let count = |field: Field| Some(field.whole(1.0..=limits::INSTANCES_PER_OBJECT.into())? as u32);
    let pair = |field: Field| field.array(Field::size).map(Vec2::from);
    let pattern = field.require("pattern")?;
    let instances = match pattern.string()?.as_str() {
        "grid" => Instances::Grid {
            count: UVec3::from(field.table(&["pattern", "count", "step"])?.require("count")?.array(count)?),
            step: field.require("step")?.vector()?,
        },
        "ring" => Instances::Ring {
            count: count(field.table(&["pattern", "count", "radius"])?.require("count")?)?,
            radius: field.require("radius")?.size()?,
        },
        "scatter" => Instances::Scatter {
            count: count(field.table(&["pattern", "count", "size", "radii", "scale", "seed"])?.require("count")?)?,
            size: field.get_or("size", Vec3::ZERO, Field::sizes)?,
            radii: field.get_or("radii", Vec2::ZERO, pair)?,
            scale: field.get_or("scale", Vec2::ONE, pair)?,
            seed: field.get_or("seed", 0.0, |seed| seed.whole(0.0..=u32::MAX.into()))? as u32,
        },
        _ => return pattern.unknown_word(&["grid", "ring", "scatter"], ""),
    };
    if instances.count() > limits::INSTANCES_PER_OBJECT.into() {
        return field
            .fail(codes::TOO_LARGE, format!("an object can have {} instances at most", limits::INSTANCES_PER_OBJECT));
    }
    Some(instances)
}

fn volume(field: Field) -> Option<Volume> {
    let table = field.table(&["center", "extent", "blend_radius"])?;
    Some(Volume {
        center: table.get_or("center", DVec3::ZERO, Field::point)?,
        extent: table.require("extent")?.sizes()?,
        blend_radius: table.get_or("blend_radius", 0.0, Field::size)?,
    })
}

/// A model's path is relative to the source root, which is the folder of the scene file that the page edits.
pub(super) fn write_mesh(mesh: &MeshSource) -> Toml {
    match mesh {
        MeshSource::Shape(shape) => word(shape),
        MeshSource::Model(path) => string(path),
    }
}

fn write_volume(volume: &Volume) -> Toml {
    let Volume { center, extent, blend_radius } = volume;
    Toml::from_iter([("center", point(center)), ("extent", vector(extent)), ("blend_radius", number(blend_radius))])
}

fn boolean(value: &bool) -> Toml {
    (*value).into()
}

fn integer(value: &(impl Into<i64> + Copy)) -> Toml {
    (*value).into().into()
}

/// Writes a number with the fewest digits that give the same `f32`.
fn number(value: &f32) -> Toml {
    value.to_string().parse().unwrap_or_else(|_| f64::from(*value).into())
}

fn pair(value: &Vec2) -> Toml {
    value.to_array().iter().map(number).collect()
}

fn vector(value: &Vec3) -> Toml {
    value.to_array().iter().map(number).collect()
}

fn point(value: &DVec3) -> Toml {
    let coordinate = |value: f64| value.to_string().parse().unwrap_or_else(|_| Toml::from(value));
    value.to_array().into_iter().map(coordinate).collect()
}

fn string(value: &impl AsRef<str>) -> Toml {
    value.as_ref().into()
}

fn strings(values: &[String]) -> Toml {
    values.iter().map(string).collect()
}

fn word(value: &impl Word) -> Toml {
    value.name().into()
}

fn words(values: &[impl Word]) -> Toml {
    values.iter().map(word).collect()
}

fn write_swing(Swing { offset, rotation, period, phase }: &Swing) -> Toml {
    let times = [("period", (*period).into()), ("phase", (*phase).into())];
    [("offset", vector(offset)), ("rotation", vector(rotation))].into_iter().chain(times).collect()
}

fn or_false<T>(value: &Option<T>, write: fn(&T) -> Toml) -> Toml {
    value.as_ref().map_or(false.into(), write)
}

fn parameters(values: &BTreeMap<String, Value>) -> Toml {
    let parameter = |value: &Value| match value {
        Value::Float(components) if components.len() == 1 => Toml::from(components[0]),
        Value::Float(components) => components.iter().copied().collect(),
        Value::Int(value) => (*value).into(),
        Value::Bool(value) => (*value).into(),
        Value::Texture(path) => path.as_deref().unwrap_or_default().into(),
    };
    values.iter().map(|(name, value)| (name.as_str(), parameter(value))).collect()
}
