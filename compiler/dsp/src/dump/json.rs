use passlab_model::keys::{Key, PipelineKey};
use passlab_model::pipeline::{
    self as model, BufferSize, Dispatch, FilterTerm, ParamSource, PassCode, PassKind, Usage,
};
use passlab_model::source::{LineIndex, Span};
use serde_json::{Value, json};

use super::{depth_parts, extent, form, is_whole, nanite_parts};
use crate::Bound;

/// The pipeline as JSON.
pub fn dump_ir_json(bound: &Bound) -> String {
    let source = &*bound.file.path;
    let product = json!({
        "index": 0, "kind": "PassPipeline", "name": bound.pipeline.name, "backend": "Graph",
        "pipeline": Json::new(bound).pipeline(&bound.pipeline), "nodes": [], "source": source,
    });
    let root =
        json!({ "schema": "dreamshader-ir", "version": 1, "source": source, "includes": [], "products": [product] });
    format!("{root:#}\n")
}

/// Merges the members of several objects into one, in order.
pub(super) fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let members =
        objects.into_iter().filter_map(|object| if let Value::Object(members) = object { Some(members) } else { None });
    Value::Object(members.flatten().collect())
}

fn number(value: f64) -> Value {
    if is_whole(value) { (value as i64).into() } else { value.into() }
}

fn numbers(values: &[f64]) -> Value {
    values.iter().map(|value| number(*value)).collect()
}

pub(super) struct Json<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
}

impl<'a> Json<'a> {
    pub fn new(bound: &'a Bound) -> Self {
        Self { text: &bound.file.text, lines: LineIndex::new(&bound.file.text) }
    }

    /// The length is counted in UTF-16 units, as columns are.
    pub fn length(&self, span: Span) -> usize {
        self.text[span.range()].encode_utf16().count()
    }

    pub fn span(&self, span: Span) -> Value {
        let position = self.lines.position(span.start);
        json!({ "line": position.line, "column": position.column, "length": self.length(span) })
    }

    pub fn pipeline(&self, pipeline: &model::Pipeline) -> Value {
        let default_views = PipelineKey::with_defaults(Default::default()).views;
        let views = if pipeline.views == default_views { &[] } else { &pipeline.views[..] };
        let declared = json!({
            "order": pipeline.order, "injection": pipeline.injection, "views": views, "requires": pipeline.requires,
            "enabled": pipeline.enabled.as_deref().unwrap_or_default(),
            "parameters": pipeline.parameters.iter().map(|each| self.parameter(each)).collect::<Value>(),
            "buffers": pipeline.buffers.iter().map(|each| self.buffer(each)).collect::<Value>(),
            "passes": pipeline.passes.iter().map(|each| self.pass(each)).collect::<Value>(),
        });
        merged([declared, self.block(pipeline.shared_hlsl.as_ref())])
    }

    fn block(&self, block: Option<&model::HlslBlock>) -> Value {
        let extent = block.map(|block| extent(block, &self.lines));
        extent.map(|(line, lines)| json!({ "hlslLine": line, "hlslLines": lines })).unwrap_or_default()
    }

    fn parameter(&self, parameter: &model::Parameter) -> Value {
        merged([
            json!({
                "name": parameter.name, "type": parameter.default.ty(), "default": super::value(&parameter.default),
                "group": parameter.group, "description": parameter.description,
            }),
            parameter
                .slider
                .map(|(min, max)| json!({ "sliderMin": number(min), "sliderMax": number(max) }))
                .unwrap_or_default(),
            json!({ "sort": parameter.sort, "span": self.span(parameter.span) }),
        ])
    }

    fn buffer(&self, buffer: &model::Buffer) -> Value {
        let (resolution, scale, [width, height]) = match buffer.size {
            BufferSize::Scaled { resolution, scale } => (resolution.to_string(), scale, [0, 0]),
            BufferSize::Fixed(size) => ("Fixed".to_owned(), 1.0, size),
        };
        json!({
            "name": buffer.name, "format": buffer.format, "resolution": resolution,
            "resolutionWritten": !buffer.resolution_inferred, "scale": number(scale), "width": width, "height": height,
            "clear": buffer.clear.is_some(), "clearValue": numbers(&buffer.clear.unwrap_or_default()), "mips": 1,
            "history": buffer.history, "export": buffer.export, "description": buffer.description,
            "span": self.span(buffer.span),
        })
    }

    fn pass(&self, pass: &model::Pass) -> Value {
        let (material, object) = pass.material().map_or(("", ""), |material| (&material.written, &material.object));
        let (shader, virtual_path, inline) = match pass.code() {
            Some(PassCode::File { written, virtual_path, .. }) => (written.as_str(), virtual_path.as_str(), None),
            other => ("", "", other),
        };
        let bindings = |bindings: &[model::Binding]| -> Value {
            let binding = |each: &model::Binding| json!({ "slot": each.slot, "buffer": each.buffer, "previous": each.previous, "span": self.span(each.span) });
            bindings.iter().map(binding).collect()
        };
        merged([
            json!({
                "name": pass.name, "kind": pass.kind.word(), "injection": pass.injection,
                "injectionWritten": pass.injection_written, "enabled": pass.enabled.as_deref().unwrap_or_default(),
                "description": pass.description, "material": material, "materialObject": object, "shader": shader,
                "shaderVirtualPath": virtual_path, "entry": pass.code().and_then(PassCode::entry).unwrap_or_default(),
            }),
            inline.map(|code| json!({ "hlslForm": form(code) })).unwrap_or_default(),
            self.block(pass.block()),
            kind_keys(&pass.kind),
            json!({
                "reads": bindings(&pass.reads), "writes": bindings(&pass.writes),
                "params": pass.params.iter().map(|each| self.param(each)).collect::<Value>(), "span": self.span(pass.span),
            }),
        ])
    }

    fn param(&self, param: &model::Param) -> Value {
        let linear =
            |multiplier: &f64, offset: &f64| json!({ "multiplier": number(*multiplier), "offset": number(*offset) });
        let (source, parameter, rest) = match &param.source {
            ParamSource::Constant(value) => {
                ("Constant", "", json!({ "constant": constant(value), "constantType": value.ty() }))
            }
            ParamSource::Parameter { name, multiplier, offset } => {
                ("Parameter", name.as_str(), linear(multiplier, offset))
            }
            ParamSource::Weight { multiplier, offset } => ("Weight", "", linear(multiplier, offset)),
        };
        let head = json!({ "target": param.name, "source": source, "parameter": parameter });
        merged([head, rest, json!({ "span": self.span(param.span) })])
    }
}

fn constant(value: &model::Value) -> Value {
    match value {
        model::Value::Float(components) if components.len() == 1 => number(components[0]),
        model::Value::Float(components) => numbers(components),
        model::Value::Int(integer) => json!(integer),
        model::Value::Bool(truth) => json!(truth),
        model::Value::Texture(asset) => json!(asset),
    }
}

fn kind_keys(kind: &PassKind) -> Value {
    match kind {
        PassKind::Compute(compute) => {
            let (mode, buffer, scale, size) = match &compute.dispatch {
                Dispatch::Buffer { name, scale } => ("Buffer", name.as_str(), *scale, [1; 3]),
                Dispatch::Fixed(size) => ("Fixed", "", 1.0, *size),
            };
            json!({
                "threads": compute.threads, "threadsWritten": compute.threads_written, "dispatchMode": mode,
                "dispatchBuffer": buffer, "dispatchScale": number(scale), "dispatchSize": size,
            })
        }
        PassKind::Mesh(mesh) => {
            let ((depth, depth_buffer), (nanite, assigned)) = (depth_parts(&mesh.depth), nanite_parts(mesh.nanite));
            let filter: Value = mesh.filter.iter().map(|clause| clause.iter().map(term).collect::<Value>()).collect();
            let usage = if mesh.usage == Usage::DEFAULT { &[] } else { &mesh.usage[..] };
            json!({
                "filter": filter, "mode": mesh.mode, "depth": depth, "depthBuffer": depth_buffer, "cull": mesh.cull,
                "blend": mesh.blend, "usage": usage, "nanite": nanite, "assignedStencil": assigned,
                "naniteValue": numbers(&mesh.nanite_value),
            })
        }
        PassKind::Clear(color) => json!({ "value": numbers(color) }),
        PassKind::FullscreenMaterial(_) | PassKind::Fullscreen(_) | PassKind::Copy => Value::Null,
    }
}

fn term(term: &FilterTerm) -> Value {
    match term {
        FilterTerm::Stencil { value, mask } => json!({ "kind": "Stencil", "value": value, "mask": mask }),
        FilterTerm::Layer(names) => json!({ "kind": "Layer", "layers": names }),
        FilterTerm::List(name) => json!({ "kind": "List", "list": name }),
    }
}
