//! Checks that a pass has the keys, reads, writes and params that its kind needs.

use passlab_model::keys::PassKey;
use passlab_model::pipeline::{
    KindWord, MAX_READS, MAX_WRITES, MeshMode, Nanite, PARAM_VECTORS, ParamSource, ValueType, pack_params,
};
use passlab_model::source::{Span, TextEdit};

use super::Binder;
use super::fold::Number;
use super::pass_builder::{PassBuilder, default_nanite};
use super::variables::Type;
use crate::codes;
use crate::words::MESH_OUTPUTS;

/// How many textures a post-process material can be given.
pub(super) const MATERIAL_INPUTS: usize = 5;

impl Binder<'_> {
    pub(super) fn check_requirements(&mut self, pass: &mut PassBuilder) {
        match pass.kind {
            Some(KindWord::Fullscreen) if !pass.runs_hlsl() => self.check_material_pass(pass),
            Some(KindWord::Fullscreen | KindWord::Compute) => self.check_hlsl_pass(pass),
            Some(KindWord::Mesh) => self.check_mesh_pass(pass),
            Some(KindWord::Clear) => {
                self.check_fixed_function_pass(pass, 0, "a `clear` pass has one `write` and no `read`")
            }
            Some(KindWord::Copy) => {
                self.check_fixed_function_pass(pass, 1, "a `copy` pass has one `read` and one `write`")
            }
            None => return,
        }
        let Some(block) = pass.block else { return };
        if let Some(shader) = pass.statement(PassKey::Shader) {
            let message = "a pass's HLSL is in its `Shader` or in its block, not in both";
            self.error_with_label(codes::SHADER_AND_BLOCK, block.word, message, (shader, "the shader file"));
        } else if !pass.runs_hlsl() {
            let message = "only a `compute` pass, or a `fullscreen` pass without a `Material`, runs an `hlsl` block";
            self.error(codes::USELESS_BLOCK, block.word, message);
        }
    }

    fn wrong_counts(&mut self, pass: &PassBuilder, rule: &str) {
        let message = format!("{rule}; `{}` reads {} and writes {}", pass.name(), pass.reads.len(), pass.writes.len());
        self.error(codes::BAD_BINDINGS, pass.name_span(), message);
    }

    fn useless_params(&mut self, pass: &PassBuilder, why: &str) {
        if let Some(first) = pass.params.first() {
            self.error(codes::USELESS_SETTING, first.span, format!("{why}, so its params have no effect"));
        }
    }

    fn check_fixed_function_pass(&mut self, pass: &PassBuilder, reads: usize, rule: &str) {
        if (pass.reads.len(), pass.writes.len()) != (reads, 1) {
            self.wrong_counts(pass, rule);
        }
        self.useless_params(pass, "this pass runs no shader of yours");
    }

    fn check_hlsl_pass(&mut self, pass: &mut PassBuilder) {
        self.code(pass);
        if pass.writes.is_empty() && (pass.is_compute() || pass.code.is_some() || pass.values.shader.is_some()) {
            self.wrong_counts(pass, "an HLSL pass needs a `write`");
        }
        if pass.reads.len() > MAX_READS || pass.writes.len() > MAX_WRITES {
            let (reads, writes) = (pass.reads.len(), pass.writes.len());
            let message = format!(
                "an HLSL pass has at most {MAX_READS} reads and {MAX_WRITES} writes; this has {reads} and {writes}"
            );
            self.error(codes::TOO_MANY_BINDINGS, pass.name_span(), message);
        }
        let types: Vec<ValueType> = pass.params.iter().map(|param| self.param_type(&param.source)).collect();
        if let Some(index) = types.iter().position(|ty| *ty == ValueType::Texture2D) {
            let message = "only a material can be given a texture uniform; HLSL takes its textures with `read`";
            self.error(codes::PARAMS_DO_NOT_FIT, pass.params[index].span, message);
        } else if let (Some(last), None) = (pass.params.last(), pack_params(types)) {
            let message =
                format!("the params of `{}` need more than {PARAM_VECTORS} vectors of four numbers", pass.name());
            self.error(codes::PARAMS_DO_NOT_FIT, last.span, message);
        }
    }

    fn param_type(&self, source: &ParamSource) -> ValueType {
        match source {
            ParamSource::Constant(value) => value.ty(),
            ParamSource::Weight { .. } => ValueType::Float,
            ParamSource::Parameter { name, .. } => match self.variable(name).and_then(|variable| variable.ty) {
                Some(Type::Numeric(scalar, width)) => Number::new(scalar, width, |_| 0.0).value().ty(),
                _ => ValueType::Texture2D,
            },
        }
    }

    fn check_material_pass(&mut self, pass: &PassBuilder) {
        let material = pass.place(PassKey::Material);
        for key in [PassKey::Shader, PassKey::Entry] {
            if let Some(statement) = pass.statement(key) {
                let message = format!("a pass runs a material or HLSL, so it cannot have both `Material` and `{key}`");
                self.error_with_label(codes::MATERIAL_AND_SHADER, statement, message, (material, "the material"));
            }
        }
        if pass.values.material.is_none() {
            self.no_code(pass);
        }
        if !pass.runs_material() {
            return;
        }
        match pass.writes.as_slice() {
            [write] => {
                if let Some(slot) = &write.binding.slot {
                    let named = self.at(codes::BAD_BINDINGS, slot.span, "a material has one output, which has no name");
                    let removal = TextEdit {
                        span: Span { end: write.binding.buffer.span.start, ..slot.span },
                        text: String::new(),
                    };
                    self.report(named.with_fix("Remove the name", vec![removal]));
                }
            }
            _ => self.wrong_counts(pass, "a fullscreen material has exactly one `write`"),
        }
        if let Some(extra) = pass.reads.get(MATERIAL_INPUTS) {
            self.error(
                codes::TOO_MANY_MATERIAL_INPUTS,
                extra.span,
                format!("a material can read at most {MATERIAL_INPUTS} buffers"),
            );
        }
    }

    fn check_mesh_pass(&mut self, pass: &PassBuilder) {
        if pass.statement(PassKey::Filter).is_none() {
            let missing =
                self.at(codes::MISSING_KEY, pass.name_span(), "a `mesh` pass needs a `Filter` to select what it draws");
            self.report(missing.with_help("for example `Filter = Layer(Highlight);`"));
        }
        match (pass.mode(), &pass.values.material) {
            (MeshMode::Own, Some(material)) => {
                let message = "with `Mode = Own` each primitive draws with its own material, so this one is never used";
                self.error_with_label(
                    codes::USELESS_SETTING,
                    material.span,
                    message,
                    (pass.place(PassKey::Mode), "the mode"),
                );
            }
            (mode @ (MeshMode::Override | MeshMode::OwnOrOverride), None) => {
                self.error(
                    codes::MISSING_KEY,
                    pass.place(PassKey::Mode),
                    format!("the mode `{mode}` needs a `Material`"),
                );
            }
            _ => {}
        }
        if pass.mode() == MeshMode::Own {
            self.useless_params(pass, "in the mode `Own` this pass has no material of its own");
        }
        let lacks_stencil = pass.values.filter.as_ref().is_some_and(|filter| default_nanite(filter) == Nanite::Skip);
        if pass.values.nanite == Some(Nanite::StencilMask) && lacks_stencil {
            let refused = self.at(
                codes::BAD_PASS_VALUE,
                pass.place(PassKey::Nanite),
                "`StencilMask` needs a `Stencil` term in the filter",
            );
            self.report(refused.with_help("for layers and lists, use `AssignStencil(value)`"));
        }
        self.mesh_bindings(pass);
    }

    fn mesh_bindings(&mut self, pass: &PassBuilder) {
        if !(1..=MAX_WRITES).contains(&pass.writes.len()) {
            self.wrong_counts(pass, &format!("a `mesh` pass has 1 to {MAX_WRITES} writes"));
        }
        if let Some(read) = pass.reads.first() {
            self.error(codes::BAD_BINDINGS, read.span, "a `mesh` pass cannot read buffers");
        }
        for write in &pass.writes {
            let buffer = write.buffer();
            if write.binding.slot.is_none() || !MESH_OUTPUTS.contains(&write.slot()) {
                let message = format!("a `mesh` pass writes `Output0` to `Output3`, as in `write Output0 = {buffer};`");
                self.error(codes::BAD_BINDINGS, write.span, message);
            } else if self.buffer(buffer).is_some_and(|declared| declared.buffer.format.is_integer()) {
                self.error(
                    codes::BAD_BINDINGS,
                    write.span,
                    format!("a `mesh` pass cannot write the integer buffer `{buffer}`"),
                );
            }
        }
    }
}
