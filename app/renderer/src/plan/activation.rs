//! Which pipelines run in a view, at what weight and with what parameters.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use passlab_model::compiled::CompiledPipeline;
use passlab_model::frame::Requirement;
use passlab_model::order::{Gather, Order};
use passlab_model::pipeline::{ParamSource, Value};
use passlab_model::scene::{Activation, ViewSettings};
use passlab_model::source::stem;

use super::{Off, PipelineRun, Request, values};

/// A pipeline in this view.
pub(super) struct ActivatedPipeline<'a> {
    pub pipeline: &'a CompiledPipeline,
    pub run: PipelineRun,
}

/// Every pipeline of the project, in the order that they run.
pub(super) fn activate<'a>(request: &Request<'a>, warnings: &mut Vec<String>) -> Vec<ActivatedPipeline<'a>> {
    let mut pipelines: Vec<_> = request.project.pipelines.iter().collect();
    pipelines.order_by_key(|pipeline| (pipeline.description.order, &pipeline.path));
    pipelines.into_iter().map(|pipeline| ActivatedPipeline::new(pipeline, request, warnings)).collect()
}

impl<'a> ActivatedPipeline<'a> {
    fn new(pipeline: &'a CompiledPipeline, request: &Request<'a>, warnings: &mut Vec<String>) -> Self {
        let (description, settings, scene) = (&pipeline.description, request.settings, request.context.scene);
        let parameters = description.parameters.iter().map(|p| (p.name.clone(), p.default.clone())).gather();
        let (path, name) = (pipeline.path.clone(), description.name.clone());
        let mut this = Self { pipeline, run: PipelineRun { path, name, weight: 0.0, parameters, off: None } };

        let mut activations: Vec<_> =
            scene.activations.iter().filter(|activation| stem(&activation.pipeline) == description.name).collect();
        activations.order_by_key(|activation| activation.priority);
        for activation in &activations {
            let weight = weight_at(activation, request.context.camera.position);
            this.run.weight = this.run.weight.max(weight);
            this.apply(&activation.overrides, weight, warnings);
        }
        let chosen = settings.pipeline.as_ref() == Some(&pipeline.path);
        if chosen {
            let own = if activations.is_empty() { 1.0 } else { this.run.weight };
            this.run.weight = settings.weight.unwrap_or(own).clamp(0.0, 1.0);
            this.apply(&settings.overrides, 1.0, warnings);
            // The compiler reports the unknown names of an activation, at their lines.
            let unknown = settings.overrides.keys().filter(|name| description.parameter(name).is_none());
            warnings.extend(unknown.map(|name| format!("{} has no parameter `{name}` to override", description.name)));
        }
        this.run.off = if !chosen && activations.is_empty() {
            Some(Off::NotActivated)
        } else if settings.pipelines_off {
            Some(Off::SwitchedOff)
        } else {
            this.reason_to_be_off(&scene.view)
        };
        this
    }

    fn apply(&mut self, overrides: &BTreeMap<String, Value>, weight: f32, warnings: &mut Vec<String>) {
        let pipeline = &self.run.name;
        for (name, value) in overrides {
            let Some((_, current)) = self.run.parameters.iter_mut().find(|(known, _)| known == name) else {
                continue;
            };
            match values::convert(value, current) {
                Some(value) => values::blend(current, value, weight),
                None => warnings.push(format!(
                    "the override of `{name}` in {pipeline} is ignored: it is of type {}, but the parameter is of type {}",
                    value.ty(),
                    current.ty()
                )),
            }
        }
    }

    fn reason_to_be_off(&self, view: &ViewSettings) -> Option<Off> {
        let description = &self.pipeline.description;
        let lacks = |requirement: &Requirement| match requirement {
            Requirement::PostProcess => !view.post_process,
            Requirement::SceneResolve => !view.scene_resolve,
            Requirement::CustomStencil => !view.custom_stencil,
        };
        if !description.views.contains(&view.kind) {
            Some(Off::ViewKind(view.kind))
        } else if let Some(requirement) = description.requires.iter().copied().find(lacks) {
            Some(Off::Lacks(requirement))
        } else if let Some(switch) = self.disabling_uniform(description.enabled.as_deref()) {
            Some(Off::Disabled(switch))
        } else {
            (self.run.weight <= 0.0).then_some(Off::ZeroWeight)
        }
    }

    pub fn is_running(&self) -> bool {
        self.run.off.is_none()
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.run.parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Returns the name of an `Enabled` key's uniform, if its value is false.
    pub fn disabling_uniform(&self, enabled: Option<&str>) -> Option<String> {
        enabled.filter(|name| self.value(name) == Some(&Value::Bool(false))).map(str::to_owned)
    }

    pub fn evaluate(&self, source: &ParamSource) -> Value {
        match source {
            ParamSource::Constant(value) => value.clone(),
            ParamSource::Weight { multiplier, offset } => values::scale(&self.weight(), *multiplier, *offset),
            ParamSource::Parameter { name, multiplier, offset } => {
                values::scale(self.value(name).unwrap_or(&Value::Int(0)), *multiplier, *offset)
            }
        }
    }

    pub fn weight(&self) -> Value {
        Value::Float(vec![self.run.weight.into()])
    }
}

fn weight_at(activation: &Activation, camera: DVec3) -> f32 {
    let presence = activation.volume.map_or(1.0, |volume| {
        let outside = ((camera - volume.center).as_vec3().abs() - volume.extent).max(Vec3::ZERO).length();
        if outside == 0.0 { 1.0 } else { (1.0 - outside / volume.blend_radius).max(0.0) }
    });
    (activation.weight * presence).clamp(0.0, 1.0)
}
