//! The sun and the sky, and the point and spot lights.

use glam::{DVec3, Vec3};
use leptos::prelude::*;
use passlab_model::scene::{Light, LightKind, Scene, Sun};
use passlab_model::source::relative;

use super::names;
use crate::catalog::numbered;
use crate::panels::form::{Field, Lanes, Numbers, Section};
use crate::panels::part::Part;
use crate::ui::Action;
use crate::viewer::Viewer;

const NO_PANORAMA: &str = "(analytic sky)";
/// Straight up has no azimuth, so a sun that got there would forget its own.
const HIGHEST_SUN: f64 = 89.9;
/// A new light hangs this far above what the camera looks at, in cm.
const NEW_LIGHT_HEIGHT: f64 = 150.0;

pub fn sections(viewer: Viewer, scene: &Scene, whole: &Part<Scene>) -> Vec<Section> {
    let sun = Section::new("Sun and sky", sun_fields(viewer, &scene.sun, &whole.inner(|scene| Some(&mut scene.sun))));
    let add = |label: &str, kind: LightKind| {
        let add = whole.setter(move |scene, target: Option<DVec3>| {
            let is_free = |name: &String| names(scene).all(|taken| taken != name);
            let name = numbered("Lamp", " ").find(is_free).expect("the names are endless");
            let position = target.unwrap_or(scene.camera.target).round() + DVec3::Z * NEW_LIGHT_HEIGHT;
            viewer.select(Some(name.clone()));
            scene.lights.push(Light { kind, position, ..Light::new(name) });
        });
        Action::new(label, move || add(untrack(|| viewer.present_camera()).map(|camera| camera.target)))
    };
    let actions = vec![add("Add a point light", LightKind::Point), add("Add a spot light", LightKind::Spot)];
    let mut sections = vec![sun.folded(), Section { actions, ..Section::new("Lights", Vec::new()) }];
    let selected = selected(viewer, scene);
    for (index, light) in scene.lights.iter().enumerate().filter(|(_, light)| Some(*light) != selected) {
        sections.push(section(&format!("Light {}", index + 1), light, whole).folded());
    }
    sections
}

/// An object of the same name comes first.
pub fn selected(viewer: Viewer, scene: &Scene) -> Option<&Light> {
    let name = viewer.selected.get()?;
    scene.lights.get(names(scene).position(|other| *other == name)?.checked_sub(scene.objects.len())?)
}

/// The azimuth from +X toward +Y, and the elevation, in degrees.
fn angles(direction: Vec3) -> [f64; 2] {
    let direction = direction.as_dvec3();
    [direction.y.atan2(direction.x), direction.z.atan2(direction.truncate().length())].map(f64::to_degrees)
}

/// It is rounded, so that the file stays readable.
fn direction(azimuth: f64, elevation: f64) -> Vec3 {
    let (sin, cos) = azimuth.to_radians().sin_cos();
    let (up, level) = elevation.clamp(-HIGHEST_SUN, HIGHEST_SUN).to_radians().sin_cos();
    (DVec3::new(cos * level, sin * level, up).map(|lane| (lane * 1e5).round() / 1e5 + 0.0)).as_vec3()
}

fn color_field(color: Vec3, part: Part<Vec3>) -> Field {
    let set = part.setter(|color, lanes: Lanes| {
        let mut numbers = color.as_dvec3().to_array();
        lanes.write(&mut numbers);
        *color = DVec3::from(numbers).as_vec3().max(Vec3::ZERO);
    });
    Field::numbers("Colour", &color.as_dvec3().to_array(), Numbers { color: true, ..Numbers::ANY }, set)
}

/// The brightest channel of the colour. The slider goes up to `most`.
fn intensity_field(color: Vec3, most: f64, part: Part<Vec3>) -> Field {
    let set = part.setter(|color, intensity| *color = with_intensity(*color, intensity));
    Field::number("Intensity", color.max_element().into(), Numbers::ANY.slider(0.0, most), set)
        .hint("The colour's brightest channel. It stops just above 0, so that the hue is kept.")
}

/// The hue is rounded, so that the file stays readable and a long drag does not shift it.
fn with_intensity(color: Vec3, intensity: f64) -> Vec3 {
    let hue = if color.max_element() > 0.0 { color / color.max_element() } else { Vec3::ONE };
    ((hue.as_dvec3() * 1e3).round() / 1e3 * intensity.clamp(1e-3, 1e9)).as_vec3()
}

fn sun_fields(viewer: Viewer, sun: &Sun, part: &Part<Sun>) -> Vec<Field> {
    let [azimuth, elevation] = angles(sun.direction).map(|angle| (angle * 10.0).round() / 10.0);
    let turn = part.setter(|sun, azimuth| sun.direction = direction(azimuth, angles(sun.direction)[1]));
    let raise = part.setter(|sun, elevation| sun.direction = direction(angles(sun.direction)[0], elevation));
    let sky = part.setter(|sun, scale: f64| sun.sky = scale.max(0.0) as f32);
    let haze = part.setter(|sun, haze: f64| sun.haze = haze.clamp(0.0, 1.0) as f32);
    let mut fields = vec![
        Field::number("Azimuth", azimuth, Numbers::ANY.slider(-180.0, 180.0), turn)
            .hint("In degrees from +X toward +Y."),
        Field::number("Elevation", elevation, Numbers::ANY.slider(-20.0, 90.0), raise).hint("Below 0 the sun has set."),
        intensity_field(sun.color, 10.0, part.inner(|sun| Some(&mut sun.color))),
        color_field(sun.color, part.inner(|sun| Some(&mut sun.color)))
            .hint("What a white surface that faces it reflects."),
        Field::toggle("Shadows", sun.shadows, part.setter(|sun, on| sun.shadows = on)),
        Field::number("Sky", sun.sky.into(), Numbers::ANY.slider(0.0, 4.0), sky).hint("Scales the sky and its light."),
        Field::number("Haze", sun.haze.into(), Numbers::ANY.slider(0.0, 1.0), haze),
    ];
    let mut choices = vec![NO_PANORAMA.to_owned()];
    choices.extend(viewer.app.assets.read().panoramas.keys().cloned());
    let file = viewer.app.workspace.scene_file();
    let choose =
        part.setter(move |sun, path: String| sun.panorama = (path != NO_PANORAMA).then(|| relative(&file, &path)));
    let chosen = Field::choice("Panorama", sun.panorama.as_deref().unwrap_or(NO_PANORAMA), choices, choose);
    fields.push(chosen.hint("Add an .hdr or .exr file to the project to choose it here."));
    if sun.panorama.is_some() {
        let turn = part.setter(|sun, degrees: f64| sun.panorama_yaw = degrees as f32);
        fields.push(Field::number("Panorama yaw", sun.panorama_yaw.into(), Numbers::ANY.slider(-180.0, 180.0), turn));
    }
    fields
}

/// A light is found again by its name, which outlasts the removal of another.
pub fn section(title: &str, light: &Light, whole: &Part<Scene>) -> Section {
    let name = light.name.clone();
    let part = whole.inner(move |scene| scene.lights.iter_mut().find(|light| light.name == name));
    let name = light.name.clone();
    let remove = whole.setter(move |scene, ()| {
        if let Some(index) = scene.lights.iter().position(|light| light.name == name) {
            scene.lights.remove(index);
        }
    });
    let shown = light.clone();
    Section {
        note: light.name.clone(),
        actions: vec![Action::new("Remove", move || remove(()))],
        ..Section::lazy(title, move || light_fields(&shown, &part))
    }
}

fn light_fields(light: &Light, part: &Part<Light>) -> Vec<Field> {
    let radius = part.setter(|light, radius: f64| light.radius = radius.max(1.0) as f32);
    let mut fields = vec![
        Field::word("Kind", light.kind, part.setter(|light, kind| light.kind = kind)),
        Field::point("Position", light.position, part.inner(|light| Some(&mut light.position))).hint("In centimetres."),
        intensity_field(light.color, 50.0, part.inner(|light| Some(&mut light.color))),
        color_field(light.color, part.inner(|light| Some(&mut light.color)))
            .hint("What a white surface that faces it reflects at 100 cm."),
        Field::number("Radius", light.radius.into(), Numbers::ANY, radius)
            .hint("Where it has faded to nothing, in cm."),
        Field::toggle("Shadows", light.shadows, part.setter(|light, on| light.shadows = on)),
    ];
    if light.kind == LightKind::Spot {
        // Each angle pushes the other along, so that the inner one never exceeds the outer.
        let inner = part.setter(|light, degrees: f64| {
            light.cone.x = degrees.clamp(0.0, 90.0) as f32;
            light.cone.y = light.cone.max_element();
        });
        let outer = part.setter(|light, degrees: f64| {
            light.cone.y = degrees.clamp(0.0, 90.0) as f32;
            light.cone.x = light.cone.min_element();
        });
        fields.extend([
            Field::vector("Direction", light.direction, 0.01, part.inner(|light| Some(&mut light.direction))),
            Field::number("Inner angle", light.cone.x.into(), Numbers::ANY.slider(0.0, 90.0), inner),
            Field::number("Outer angle", light.cone.y.into(), Numbers::ANY.slider(0.0, 90.0), outer),
            Field::vector("Spin", light.spin, 1.0, part.inner(|light| Some(&mut light.spin)))
                .hint("In degrees a second."),
        ]);
    }
    fields.push(
        Field::vector("Velocity", light.velocity, 1.0, part.inner(|light| Some(&mut light.velocity))).hint("In cm/s."),
    );
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suns_angles_give_its_direction_and_back() {
        assert_eq!(direction(90.0, 30.0), Vec3::new(0.0, 0.86603, 0.5));
        let [azimuth, elevation] = angles(direction(-135.0, 90.0));
        assert!((azimuth + 135.0).abs() < 0.5 && elevation > 89.8, "{azimuth} {elevation}");
    }
}
