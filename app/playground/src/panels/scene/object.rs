//! The fields of one object.

use passlab_model::compiled::{CompiledProject, DEFAULT_MATERIAL, PassProgram};
use passlab_model::pipeline::{FilterTerm, PassKind};
use passlab_model::scene::{Object, Scene};
use passlab_model::source::{FileKind, stem};

use crate::compiler::Compiled;
use crate::edits::add_missing;
use crate::panels::form::{Field, Numbers, Section, tick};
use crate::panels::part::Part;
use crate::panels::values::{ValueInput, images, material_value, parameter_field};
use crate::viewer::Viewer;

const NO_MATERIAL: &str = "(default)";

pub fn sections(viewer: Viewer, compiled: &Compiled, object: &Object, whole: &Part<Scene>) -> Vec<Section> {
    let project = &*compiled.project;
    let name = object.name.clone();
    let part = whole.inner(move |scene| scene.objects.iter_mut().find(|object| object.name == name));
    let name = object.name.clone();
    let layers = whole.setter(move |scene, layer: (String, bool)| {
        if let Some(object) = scene.objects.iter_mut().find(|object| object.name == name) {
            tick(&mut object.layers, layer);
            scene.layers.iter_mut().for_each(|listed| add_missing(listed, &object.layers));
        }
    });
    let [known_layers, known_lists] = known_groups(project, compiled.written_scene());
    let material = part.setter(|object, name: String| {
        (object.material, object.parameters) = ((name != NO_MATERIAL).then_some(name), Default::default());
    });
    let has_stencil = part.setter(|object, on: bool| object.stencil = on.then_some(1));
    let stencil = part.setter(|object, value: f64| object.stencil = Some(value as u8));

    let mut fields = vec![
        Field::tags("Layers", &object.layers, known_layers, layers),
        Field::tags("Lists", &object.lists, known_lists, part.setter(|object, list| tick(&mut object.lists, list))),
        Field::choice("Material", object.material.as_deref().unwrap_or(NO_MATERIAL), materials(compiled), material),
        Field::toggle("Custom depth", object.stencil.is_some(), has_stencil).hint("Gives it a stencil value."),
    ];
    fields.extend(object.stencil.map(|value| Field::number("Stencil", value.into(), Numbers::WHOLE, stencil)));
    fields.push(Field::toggle("Nanite", object.nanite, part.setter(|object, on| object.nanite = on)));

    let mut sections = vec![Section { note: object.name.clone(), ..Section::new("Object", fields) }];
    sections.push(Section::new("Placement", placement(object, &part)).folded());
    let parameters = material_parameters(viewer, project, object, &part);
    sections.extend((!parameters.is_empty()).then(|| Section::new("Material parameters", parameters).folded()));
    sections
}

fn placement(object: &Object, part: &Part<Object>) -> Vec<Field> {
    let vector = |label, value, step, member: fn(&mut Object) -> &mut glam::Vec3| {
        Field::vector(label, value, step, part.inner(move |object| Some(member(object))))
    };
    vec![
        Field::point("Position", object.position, part.inner(|object| Some(&mut object.position)))
            .hint("In centimetres."),
        vector("Rotation", object.rotation, 1.0, |object| &mut object.rotation).hint("Roll, pitch and yaw in degrees."),
        vector("Scale", object.scale, 0.01, |object| &mut object.scale),
        vector("Velocity", object.velocity, 1.0, |object| &mut object.velocity).hint("In cm/s."),
        vector("Spin", object.spin, 1.0, |object| &mut object.spin).hint("In degrees a second."),
    ]
}

fn material_parameters(viewer: Viewer, project: &CompiledProject, object: &Object, part: &Part<Object>) -> Vec<Field> {
    let material = object.material.as_ref().and_then(|name| project.materials.get(name));
    let parameters = material.iter().flat_map(|material| &material.parameters);
    let field = |parameter: &passlab_model::pipeline::Parameter| {
        let value = material_value(object.parameters.get(&parameter.name), parameter);
        let name = parameter.name.clone();
        let set = part.setter(move |object, input: ValueInput| {
            object.parameters.insert(name.clone(), input.over(object.parameters.get(&name)));
        });
        parameter_field(parameter, &value, &images(viewer), set)
    };
    parameters.map(field).collect()
}

/// The layers, then the lists, that any object is in or any filter names.
fn known_groups(project: &CompiledProject, scene: &Scene) -> [Vec<String>; 2] {
    let (mut layers, mut lists) = (scene.layers.clone().unwrap_or_default(), Vec::new());
    for object in &scene.objects {
        add_missing(&mut layers, &object.layers);
        add_missing(&mut lists, &object.lists);
    }
    for pass in project.pipelines.iter().flat_map(|pipeline| &pipeline.description.passes) {
        let PassKind::Mesh(mesh) = &pass.kind else { continue };
        for term in mesh.filter.iter().flatten() {
            match term {
                FilterTerm::Layer(names) => add_missing(&mut layers, names),
                FilterTerm::List(name) => add_missing(&mut lists, std::slice::from_ref(name)),
                FilterTerm::Stencil { .. } => {}
            }
        }
    }
    [layers, lists].map(|mut names| {
        names.sort();
        names
    })
}

/// Those in use and those of the project's files, but for the post-process materials of its passes.
fn materials(Compiled { project, files, .. }: &Compiled) -> Vec<String> {
    let is_compiled = |path: &str| project.materials.values().any(|material| &*material.path == path);
    let sources =
        files.keys().filter(|path| matches!(FileKind::of(path), Some(FileKind::Material | FileKind::Instance)));
    let unused = sources.filter(|path| !is_compiled(path)).map(|path| stem(path));
    let programs = || project.pipelines.iter().flat_map(|pipeline| &pipeline.programs);
    let post_process =
        |name: &str| programs().any(|it| matches!(it, PassProgram::PostProcess { material, .. } if material == name));
    let names = project.materials.keys().map(String::as_str).chain(unused);
    let surfaces = names.filter(|name| *name != DEFAULT_MATERIAL && !post_process(name));
    std::iter::once(NO_MATERIAL).chain(surfaces).map(str::to_owned).collect()
}
