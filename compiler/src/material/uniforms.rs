//! Uniforms and their doc tags.

use passlab_dsp::syntax::{Scalar, Tag};
use passlab_model::Word;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::{self, Parameter};
use passlab_model::source::Location;
use rustc_hash::FxHashSet;

use super::codes;
use super::eval::{Evaluator, Type};
use super::nodes::texture::{Decoding, Dimension};
use super::report::Report;
use super::scope::{Global, Scope};

#[derive(Clone, Debug)]
pub(crate) struct Uniform {
    /// Its index among the globals.
    pub global: usize,
    pub kind: Kind,
    /// False for a `static const` texture, which nothing outside can set.
    pub is_settable: bool,
    pub has_default: bool,
    pub location: Location,
    pub parameter: Parameter,
    /// As it is declared, for a single number. The parameter is a float all the same.
    scalar: Option<Scalar>,
}

impl Uniform {
    /// The parameter with a default of the declared type, so that a `bool` or an `int` gets the control that suits it.
    pub fn as_declared(&self) -> Parameter {
        use pipeline::Value::{Bool, Float, Int};
        let default = match (self.scalar, &self.parameter.default) {
            (Some(Scalar::Bool), Float(lanes)) if lanes[..] == [0.0] || lanes[..] == [1.0] => Bool(lanes[0] == 1.0),
            (Some(Scalar::Int | Scalar::Uint), Float(lanes)) if lanes[0].fract() == 0.0 => Int(lanes[0] as i64),
            (_, other) => other.clone(),
        };
        Parameter { default, ..self.parameter.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Scalar,
    Vector,
    /// A `@static` bool.
    Switch,
    Texture(Dimension),
}

/// The tags that mean something on a variable.
pub(crate) const TAGS: [(&str, &str); 8] = [
    ("group", "The group that its control is in. `A|B` nests."),
    ("sort", "Its place in the group: a whole number."),
    ("desc", "Its tooltip."),
    ("slider", "The lowest and the highest value of a scalar's slider."),
    ("name", "The name that `param` and instances know it by."),
    ("static", "Fixes a `uniform bool` while compiling, so the untaken branch is dropped. An instance may change it."),
    ("default", "A texture's asset: the project's image with the path's last segment as its stem."),
    ("sampler", "How a texture's texels are decoded."),
];

/// Lists the uniforms and textures of a unit, except those that its scope inherits from checked headers.
pub(crate) fn declared<'a>(scope: &'a Scope<'a>, evaluator: &mut Evaluator<'a>) -> Vec<Uniform> {
    let mut uniforms = Vec::new();
    for (index, global) in scope.globals.iter().enumerate().skip(scope.inherited.globals) {
        let ty = evaluator.global(index).ty();
        check_tags(global, &ty, &mut evaluator.report);
        let scalar = if let Type::Number(scalar, 1) = ty { Some(scalar) } else { None };
        let (kind, default, fallback) = match ty {
            Type::Texture(dimension) => {
                let asset = global.doc.tag("default").map(|tag| tag.value.trim_matches('"').to_owned());
                let value =
                    asset.map(|asset| pipeline::Value::Texture((!asset.eq_ignore_ascii_case("None")).then_some(asset)));
                (Kind::Texture(dimension), value, pipeline::Value::Texture(None))
            }
            Type::Number(_, width) if global.is_uniform() => {
                let kind = [Kind::Scalar, Kind::Vector][usize::from(width > 1)];
                let value = evaluator.default_of(index).map(pipeline::Value::Float);
                (if global.is_switch() { Kind::Switch } else { kind }, value, pipeline::Value::Float(vec![0.0; width]))
            }
            _ => continue,
        };
        uniforms.push(Uniform {
            global: index,
            kind,
            is_settable: global.is_uniform(),
            has_default: default.is_some(),
            location: global.location(),
            parameter: parameter(global, default.unwrap_or(fallback), kind),
            scalar,
        });
    }
    uniforms
}

fn parameter(global: &Global, default: pipeline::Value, kind: Kind) -> Parameter {
    let tag = |key: &str| global.doc.tag(key);
    let name = global.public_name();
    Parameter {
        // The space in a constant's name ensures that no `param` can set it.
        name: if global.is_uniform() { name.to_owned() } else { format!("const {name}") },
        default,
        group: tag("group").map(|tag| tag.value.clone()).unwrap_or_default(),
        description: global.doc.description(),
        slider: if kind == Kind::Scalar { tag("slider").and_then(Tag::range) } else { None },
        sort: tag("sort").and_then(|tag| tag.value.parse().ok()).unwrap_or(0),
        span: global.declarator.name.span,
    }
}

fn check_tags(global: &Global, ty: &Type, report: &mut Report) {
    if *ty == Type::Unknown {
        return;
    }
    let mut seen = FxHashSet::default();
    for tag in global.doc.tags() {
        let at = global.file.locate(tag.span);
        if TAGS.iter().any(|(key, _)| *key == tag.key) && !seen.insert(&tag.key) {
            report.add(
                codes::REPEATED_TAG.at(at.clone(), format!("`@{}` is written again, and this one counts", tag.key)),
            );
        }
        report.extend(tag_fault(global, ty, tag, at));
    }
    if matches!(ty, Type::Texture(Dimension::Cube | Dimension::Layered)) {
        let message = "textures are flat images here: a cube map reads one as a panorama, and a volume ignores z";
        report.add(codes::APPROXIMATED.at(global.file.locate(global.variables.ty.span), message));
    }
}

fn tag_fault(global: &Global, ty: &Type, tag: &Tag, at: Location) -> Option<Diagnostic> {
    let (key, value) = (tag.key.as_str(), tag.value.as_str());
    let misplaced = |place: &str| codes::MISPLACED_TAG.at(at.clone(), format!("`@{key}` belongs on {place}"));
    Some(match key {
        "static" if !global.is_switch() => codes::STATIC_NOT_BOOL.at(at, "`@static` needs a `uniform bool`"),
        "custom" | "layer" | "layerblend" | "asset" => misplaced("a function"),
        "default" | "sampler" if !matches!(ty, Type::Texture(_)) => misplaced("a texture"),
        "group" | "slider" | "sort" | "name" if !global.is_uniform() => misplaced("a uniform"),
        "sampler" if value.is_empty() => codes::EMPTY_SAMPLER.at(at, "`@sampler` needs a type, such as `LinearColor`"),
        "default" | "name" if value.is_empty() => codes::EMPTY_TAG.at(at, format!("`@{key}` needs a value")),
        "sampler" if value.starts_with("Virtual") || value.contains("Font") || value == "External" => {
            codes::UNREAL_ONLY.at(at, format!("the sampler type `{value}` exists only inside Unreal"))
        }
        "sampler" if Decoding::parse(value).is_none() => {
            let known: Vec<&str> = Decoding::ALL.iter().map(|decoding| decoding.name()).collect();
            codes::UNKNOWN_SAMPLER
                .at(at, format!("there is no sampler type `{value}`"))
                .with_help(format!("there are {}", known.join(", ")))
        }
        "slider" if tag.range().is_none() => codes::BAD_SLIDER.at(at, "`@slider` needs a lower and a higher number"),
        "slider" if !matches!(ty, Type::Number(_, 1)) => {
            codes::SLIDER_NOT_SCALAR.at(at, "only a scalar can have a slider")
        }
        "sort" if value.parse::<i32>().is_err() => codes::BAD_SORT.at(at, "`@sort` needs a whole number"),
        _ => return None,
    })
}
