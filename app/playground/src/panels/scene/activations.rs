//! The scene's activations: which pipelines run, how strongly, where, and with what values.

use glam::{DVec3, Vec3};
use passlab_model::compiled::CompiledProject;
use passlab_model::pipeline::Parameter;
use passlab_model::scene::{Activation, Scene, Volume};
use passlab_model::source::stem;

use crate::documents::{convert, is_pipeline};
use crate::panels::form::{Field, Numbers, Section};
use crate::panels::part::Part;
use crate::panels::values::{ValueInput, images, parameter_field};
use crate::ui::Action;
use crate::viewer::Viewer;

const NEW_VOLUME: Volume = Volume { center: DVec3::ZERO, extent: Vec3::splat(500.0), blend_radius: 200.0 };

pub fn sections(viewer: Viewer, project: &CompiledProject, scene: &Scene, whole: &Part<Scene>) -> Vec<Section> {
    let section = |(index, activation): (usize, &Activation)| {
        // It is known by its place among those of its pipeline, which outlasts the removal of another's.
        let pipeline = activation.pipeline.clone();
        let rank = scene.activations[..index].iter().filter(|other| other.pipeline == pipeline).count();
        let find = move |scene: &Scene| {
            (0..scene.activations.len()).filter(|&at| scene.activations[at].pipeline == pipeline).nth(rank)
        };
        let find_again = find.clone();
        let part = whole.inner(move |scene| find(scene).map(|index| &mut scene.activations[index]));
        let remove =
            whole.setter(move |scene, ()| drop(find_again(scene).map(|index| scene.activations.remove(index))));
        Section {
            note: activation.pipeline.clone(),
            actions: vec![Action::new("Remove", move || remove(()))],
            ..Section::new(&format!("Activation {}", index + 1), fields(viewer, project, activation, &part))
        }
    };
    let add = |name: &str| {
        let add = whole.setter(|scene, pipeline| {
            scene.activations.push(Activation {
                pipeline,
                weight: 1.0,
                priority: 0,
                overrides: Default::default(),
                volume: None,
            });
        });
        let pipeline = name.to_owned();
        Action::new(format!("Activate {name}"), move || add(pipeline.clone()))
    };
    let heading = Section {
        note: "The pipeline opened last runs without one.".to_owned(),
        actions: viewer
            .app
            .documents
            .files()
            .keys()
            .filter(|path| is_pipeline(path))
            .map(|path| add(stem(path)))
            .collect(),
        ..Section::new("Activations", Vec::new())
    };
    std::iter::once(heading).chain(scene.activations.iter().enumerate().map(section)).collect()
}

fn fields(viewer: Viewer, project: &CompiledProject, activation: &Activation, part: &Part<Activation>) -> Vec<Field> {
    let weight = part.setter(|activation, weight: f64| activation.weight = weight.clamp(0.0, 1.0) as f32);
    let priority = part.setter(|activation, priority: f64| activation.priority = priority as i32);
    let bounded = part.setter(|activation, on: bool| activation.volume = on.then_some(NEW_VOLUME));
    let mut fields = vec![
        Field::number("Weight", activation.weight.into(), Numbers::ANY.slider(0.0, 1.0), weight),
        Field::number("Priority", activation.priority.into(), Numbers::WHOLE, priority),
        Field::toggle("In a volume", activation.volume.is_some(), bounded)
            .hint("It fades out as the camera leaves a box."),
    ];
    if let Some(volume) = activation.volume {
        let part = part.inner(|activation| activation.volume.as_mut());
        let radius = part.setter(|volume, radius: f64| volume.blend_radius = radius.max(0.0) as f32);
        fields.extend([
            Field::point("Volume centre", volume.center, part.inner(|volume| Some(&mut volume.center))),
            Field::vector("Volume extent", volume.extent, 1.0, part.inner(|volume| Some(&mut volume.extent))),
            Field::number("Blend radius", volume.blend_radius.into(), Numbers::ANY, radius),
        ]);
    }
    let pipeline = project.pipelines.iter().find(|pipeline| pipeline.description.name == activation.pipeline);
    let parameters = pipeline.iter().flat_map(|pipeline| &pipeline.description.parameters);
    fields.extend(parameters.map(|parameter| override_field(viewer, activation, parameter, part)));
    fields
}

fn override_field(viewer: Viewer, activation: &Activation, parameter: &Parameter, part: &Part<Activation>) -> Field {
    let written = activation.overrides.get(&parameter.name);
    let value = written.and_then(|value| convert(value, parameter.default.ty()));
    let name = parameter.name.clone();
    let set = part.setter(move |activation, input: ValueInput| {
        activation.overrides.insert(name.clone(), input.over(activation.overrides.get(&name)));
    });
    let name = parameter.name.clone();
    let clear = part.setter(move |activation, ()| drop(activation.overrides.remove(&name)));
    Field {
        label: format!("Override {}", parameter.name),
        revert: written.map(|_| Action::new("Revert", move || clear(()))),
        ..parameter_field(parameter, value.as_ref().unwrap_or(&parameter.default), &images(viewer), set)
    }
}
