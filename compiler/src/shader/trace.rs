//! Builds the instrumented variant of a shader. Its tracepoints hold offsets into the text, so it is not cached.

use std::sync::Arc;

use passlab_hlsl::{Options, Tracing};
use passlab_model::pipeline::Param;
use passlab_model::shader::ShaderId;
use passlab_model::trace::{Event, Texture, Tracepoint};

use super::{Builder, Request, build};
use crate::material::LIFTED;

impl Builder<'_> {
    /// `program` is the number that the shader writes into its record. The error says why there is no shader.
    pub fn build_traced(
        &mut self,
        request: &Request,
        params: &[Param],
        program: usize,
    ) -> Result<(ShaderId, Vec<Tracepoint>), String> {
        let declared = request.reserved.iter().filter(|it| params.iter().any(|param| param.span == it.location.span));
        let inputs = declared.map(|it| (it.declared.clone(), it.name.clone())).collect();
        let trace =
            Tracing { program: program as u32, hidden_prefix: Some(LIFTED), markers: request.markers.clone(), inputs };
        let parsed = request.parse(self.sources);
        let options = Options { trace: Some(trace), ..request.options(self.loop_budget) };
        let passlab_hlsl::Output { module, mut diagnostics, .. } = passlab_hlsl::compile_parsed(&parsed, &options);
        let built = module.and_then(|mut module| {
            let tracepoints = std::mem::take(&mut module.tracepoints);
            Some((build::link(module, request, &parsed, &mut diagnostics)?, tracepoints))
        });
        let Some((shader, mut tracepoints)) = built else {
            let error = diagnostics.into_iter().find(|found| found.stops_drawing());
            return Err(error.map_or_else(|| "its code has errors".to_owned(), |error| error.message));
        };
        for Tracepoint { event, .. } in &mut tracepoints {
            if let Event::Sample { texture, .. } | Event::Load { texture, .. } | Event::Store { texture, .. } = event {
                resolve(texture, request);
            }
        }
        let id = shader.id();
        self.shaders.insert(id, Arc::new(shader));
        Ok((id, tracepoints))
    }
}

/// Finds what is bound to the texture, and gives a slot the name that the user wrote.
fn resolve(texture: &mut Texture, request: &Request) {
    texture.source = request.all_slots().find(|slot| slot.name == texture.name).map(|slot| slot.source.clone());
    if let Some(reserved) = request.reserved.iter().find(|reserved| reserved.declared == texture.name) {
        texture.name.clone_from(&reserved.name);
    }
}
