//! Uniforms and constants: their types, doc tags and values.

use passlab_model::Word;
use passlab_model::pipeline::{Parameter, Value, ValueType};
use passlab_model::word::choices;

use super::declarations::{CaseInsensitiveNames, duplicate_message};
use super::fold::{Folded, Number};
use super::{Binder, Global};
use crate::codes;
use crate::glsl;
use crate::syntax::{Declarator, Doc, Name, NumericType, Scalar, Storage, Tag, Variables, is_type_name};
use crate::words::{DocTag, WEIGHT};

/// Tags that describe a material's functions.
const FUNCTION_TAGS: [&str; 8] = ["library", "param", "pin", "asset", "root", "custom", "layer", "layerblend"];
const TAGS_WITH_VALUES: [&str; 6] = ["default", "name", "library", "asset", "param", "pin"];

pub(super) struct Variable<'a> {
    pub declarator: &'a Declarator,
    doc: &'a Doc,
    pub is_uniform: bool,
    /// It is `None` once an error has been reported for the variable.
    pub ty: Option<Type>,
    /// A constant's value or a uniform's default, once that is folded.
    pub value: Option<Number>,
    /// The reason why a uniform's default did not fold. It is reported in a later step.
    why_not_constant: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Numeric(Scalar, usize),
    Texture,
}

impl<'a> Binder<'a> {
    pub(super) fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        match self.names.get(name)? {
            Global::Variable(index) => Some(&self.variables[*index]),
            Global::Buffer(_) => None,
        }
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &'a str> {
        self.variables.iter().map(|variable| variable.declarator.name.text.as_str())
    }

    pub(super) fn declare_variables(
        &mut self,
        doc: &'a Doc,
        group: &'a Variables,
        uniforms: &mut CaseInsensitiveNames<'a>,
    ) {
        let is_uniform = group.storage == Storage::Uniform;
        if !is_uniform && !group.storage.is_constant() {
            for Declarator { name, .. } in &group.declarators {
                let message = format!("`{}` must be `uniform`, to be set from outside, or `static const`", name.text);
                self.error(codes::VARIABLE_WITHOUT_STORAGE, name.span, message);
                self.gaps.names.insert(&name.text);
            }
            return;
        }
        // The type and the tags are checked once, and not at all if every name is refused.
        let mut group_type = None;
        for declarator in &group.declarators {
            if self.is_name_free(&declarator.name, is_uniform.then_some(&mut *uniforms)) {
                let ty = *group_type.get_or_insert_with(|| {
                    self.variable_tags(doc, is_uniform, group.ty.text.contains("Texture"));
                    self.variable_type(&group.ty, is_uniform)
                });
                let ty = ty.filter(|ty| self.check_declarator(declarator, *ty, is_uniform));
                self.names.insert(&declarator.name.text, Global::Variable(self.variables.len()));
                self.variables.push(Variable { declarator, doc, is_uniform, ty, value: None, why_not_constant: None });
            }
        }
    }

    fn is_name_free(&mut self, name: &'a Name, uniforms: Option<&mut CaseInsensitiveNames<'a>>) -> bool {
        if name.text == WEIGHT {
            let message = format!("`{WEIGHT}` is predefined: a `param` can use it without a declaration");
            self.error(codes::WEIGHT_REDECLARED, name.span, message);
            return false;
        }
        let same = self.variable(&name.text).map(|variable| &variable.declarator.name);
        let Some(earlier) = same.or_else(|| uniforms?.insert(name)) else { return true };
        self.error_with_label(
            codes::DUPLICATE_NAME,
            name.span,
            duplicate_message(name, earlier),
            (earlier.span, "first declared here"),
        );
        false
    }

    fn variable_type(&mut self, ty: &Name, is_uniform: bool) -> Option<Type> {
        let Name { text, span } = ty;
        if !is_type_name(text) {
            let unknown = self.at(codes::UNKNOWN_TYPE, *span, format!("there is no type `{text}`"));
            let unknown = unknown.with_suggestion(text, ValueType::names());
            self.report(self.glsl_type(ty, is_uniform).unwrap_or(unknown));
            return None;
        }
        match NumericType::parse(text).filter(|numeric| !numeric.is_matrix) {
            _ if is_uniform && ValueType::parse(text).is_none() => {
                let message = format!("a uniform is {}, not `{text}`", choices(ValueType::names()));
                self.fail(codes::BAD_VARIABLE, *span, message)
            }
            Some(numeric) => Some(Type::Numeric(numeric.scalar, numeric.width)),
            None if is_uniform => Some(Type::Texture),
            None => self.fail(codes::BAD_VARIABLE, *span, format!("a constant is a scalar or a vector, not `{text}`")),
        }
    }

    fn glsl_type(&self, name: &Name, is_uniform: bool) -> Option<passlab_model::diagnostic::Diagnostic> {
        let error = self.at(codes::GLSL_NAME, name.span, glsl::message(&name.text)?);
        Some(match glsl::hlsl_type(&name.text) {
            Some(hlsl) if !is_uniform || ValueType::parse(&hlsl).is_some() => error.with_replacement(&hlsl),
            _ => error.with_help(format!("a uniform is {}", choices(ValueType::names()))),
        })
    }

    fn check_declarator(&mut self, declarator: &Declarator, ty: Type, is_uniform: bool) -> bool {
        let (span, message) = match &declarator.initializer {
            _ if !declarator.dimensions.is_empty() => (declarator.span, "a pipeline has no arrays"),
            Some(value) if ty == Type::Texture => {
                (value.span, "a texture takes its asset from `/// @default`, not from `=`")
            }
            None if !is_uniform => (declarator.name.span, "a constant needs a value"),
            _ => return true,
        };
        self.error(codes::BAD_VARIABLE, span, message);
        false
    }

    fn variable_tags(&mut self, doc: &Doc, is_uniform: bool, is_texture: bool) {
        let mut seen = rustc_hash::FxHashMap::default();
        for tag in doc.tags() {
            let key = tag.key.as_str();
            if let Some(earlier) = seen.insert(key, tag.span).filter(|_| !matches!(key, "param" | "pin")) {
                let message = format!("`@{key}` is written twice; this one counts");
                self.error_with_label(codes::REPEATED_TAG, tag.span, message, (earlier, "this one is ignored"));
            }
            let home = match key {
                "default" | "sampler" if !is_texture => Some("a texture"),
                "group" | "slider" | "sort" | "name" if !is_uniform => Some("a uniform"),
                _ => FUNCTION_TAGS.contains(&key).then_some("a material's function"),
            };
            if let Some(home) = home {
                self.error(codes::MISPLACED_TAG, tag.span, format!("`@{key}` only means something on {home}"));
            }
            self.tag_value(tag);
            if DocTag::parse(key).is_none() && !FUNCTION_TAGS.contains(&key) {
                self.useless_tag(tag, "a pipeline's variable", DocTag::ALL);
            }
        }
    }

    fn tag_value(&mut self, tag: &Tag) {
        let (rule, needs) = match tag.key.as_str() {
            "slider" if tag.range().is_none() => {
                (codes::BAD_SLIDER, "a lower and a higher number, as in `@slider 0 1`")
            }
            "sort" if tag.value.parse::<i32>().is_err() => (codes::BAD_SORT, "one whole number"),
            "sampler" if tag.value.is_empty() => (codes::EMPTY_SAMPLER, "a sampler type"),
            key if tag.value.is_empty() && TAGS_WITH_VALUES.contains(&key) => (codes::EMPTY_TAG, "a value"),
            _ => return,
        };
        self.error(rule, tag.span, format!("`@{}` needs {needs}", tag.key));
    }

    /// Folds the initializers from top to bottom, so that each can use the constants above it.
    pub(super) fn initializers(&mut self) {
        for index in 0..self.variables.len() {
            let Variable { declarator, ty, is_uniform, .. } = self.variables[index];
            let (Some(Type::Numeric(scalar, width)), Some(initializer)) = (ty, &declarator.initializer) else {
                continue;
            };
            match self.initial_value(initializer, scalar, width) {
                Some(Folded::Known(number)) => self.variables[index].value = Some(number),
                Some(Folded::Unknown(why)) if is_uniform => self.variables[index].why_not_constant = Some(why),
                Some(Folded::Unknown(why)) => {
                    let message = format!("the value of `{}` is not constant: {why}", declarator.name.text);
                    self.variables[index].ty = self.fail(codes::CONSTANT_NOT_CONSTANT, initializer.span, message);
                }
                None if is_uniform => {}
                None => self.variables[index].ty = None,
            }
        }
    }

    pub(super) fn parameters(&mut self) {
        for index in 0..self.variables.len() {
            let Variable { declarator, doc, ty, value, is_uniform, .. } = self.variables[index];
            if let (Some(why), Some(initializer)) =
                (self.variables[index].why_not_constant.take(), &declarator.initializer)
            {
                let message = format!("the default of `{}` is not constant: {why}", declarator.name.text);
                self.error(codes::BAD_VARIABLE, initializer.span, message);
            }
            let text = |tag: DocTag| doc.tag(tag.name()).map_or("", |tag| &tag.value);
            let default = match ty.filter(|_| is_uniform) {
                Some(Type::Numeric(scalar, width)) => {
                    value.unwrap_or(Number { scalar, width, lanes: [0.0; 4] }).value()
                }
                Some(Type::Texture) => {
                    let asset = Some(text(DocTag::Default));
                    Value::Texture(
                        asset
                            .filter(|asset| !asset.is_empty() && !asset.eq_ignore_ascii_case("None"))
                            .map(String::from),
                    )
                }
                None => continue,
            };
            self.pipeline.parameters.push(Parameter {
                name: declarator.name.text.clone(),
                default,
                group: text(DocTag::Group).to_owned(),
                description: doc.description(),
                slider: doc.tag(DocTag::Slider.name()).and_then(Tag::range),
                sort: text(DocTag::Sort).parse().unwrap_or(0),
                span: declarator.name.span,
            });
        }
    }

    pub(super) fn constants(&self) -> Vec<(String, Value)> {
        let constants = self.variables.iter().filter(|variable| !variable.is_uniform);
        constants.filter_map(|each| Some((each.declarator.name.text.clone(), each.value?.value()))).collect()
    }
}
