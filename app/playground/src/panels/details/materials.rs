//! The uniforms of a pass's material. Their values are written into the pass as `param`s, which is how Unreal gets them.

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::pipeline::{Param, ParamSource, Parameter, Pass, Pipeline, Value};
use passlab_model::source::FilePath;
use passlab_renderer::WEIGHT_PARAMETER;

use crate::panels::form::{Field, Section};
use crate::panels::part::Part;
use crate::panels::values::{ValueInput, grouped, material_value, parameter_field};
use crate::ui::Action;

/// One for each pass whose material has a uniform that nothing else sets.
pub fn sections(
    project: &CompiledProject,
    path: &FilePath,
    written: &Pipeline,
    whole: &Part<Pipeline>,
) -> Vec<Section> {
    let Some(running) = project.pipeline(path) else { return Vec::new() };
    let section = |(pass, program): (&Pass, &PassProgram)| {
        let (PassProgram::PostProcess { material, .. } | PassProgram::Mesh { override_material: Some(material) }) =
            program
        else {
            return None;
        };
        let pass = written.passes.iter().find(|it| it.name == pass.name)?;
        let name = pass.name.clone();
        let part = whole.inner(move |pipeline| pipeline.passes.iter_mut().find(|pass| pass.name == name));
        let parameters = grouped(&project.materials.get(material)?.parameters).into_iter().flatten();
        let fields: Vec<Field> = parameters.filter_map(|parameter| uniform(pass, parameter, &part)).collect();
        let title = format!("Material of {}", pass.name);
        (!fields.is_empty()).then(|| Section { note: material.clone(), ..Section::new(&title, fields) })
    };
    running.description.passes.iter().zip(&running.programs).filter_map(section).collect()
}

fn constant<'a>(pass: &'a Pass, name: &str) -> Option<&'a Value> {
    match &pass.params.iter().find(|param| param.name == name)?.source {
        ParamSource::Constant(value) => Some(value),
        ParamSource::Parameter { .. } | ParamSource::Weight { .. } => None,
    }
}

fn uniform(pass: &Pass, parameter: &Parameter, part: &Part<Pass>) -> Option<Field> {
    let name = parameter.name.clone();
    let written = constant(pass, &name);
    let is_driven = name == WEIGHT_PARAMETER || written.is_none() && pass.params.iter().any(|it| it.name == name);
    // A `param` cannot name a texture.
    if is_driven || matches!(parameter.default, Value::Texture(_)) {
        return None;
    }
    let remove = part.setter(|pass, name: String| pass.params.retain(|param| param.name != name));
    let reverted = name.clone();
    let revert = written.map(|_| Action::new("Revert", move || remove(reverted.clone())));
    let set = part.setter(move |pass, input: ValueInput| {
        let source = ParamSource::Constant(input.over(constant(pass, &name)));
        match pass.params.iter_mut().find(|param| param.name == name) {
            Some(param) => param.source = source,
            None => pass.params.push(Param { name: name.clone(), source, span: Default::default() }),
        }
    });
    Some(Field { revert, ..parameter_field(parameter, &material_value(written, parameter), &[], set) })
}
