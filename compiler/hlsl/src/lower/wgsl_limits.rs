//! The limits that WGSL promises. An implementation may take more, and most do, so passing one is a warning.
//!
//! The checker's own limits keep a shader inside the others: those on nesting, and on the cases of a `switch`.

use naga::{AddressSpace, Handle};
use passlab_model::shader::VARIABLE_BYTES;

use super::{Lowerer, token_span};
use crate::codes;
use crate::syntax::TokenSpan;
use crate::types::Type;

pub const MEMBERS: usize = 1_023;
/// A larger array is filled element by element.
pub const CONSTRUCTOR_ELEMENTS: usize = 2_047;
const PARAMETERS: usize = 255;
const WORKGROUP_BYTES: usize = 16_384;

const SMALLER_ARRAYS: &str = "use smaller arrays; a `static const` table does not count";

/// How much a shader has of something, and where the largest share of it is.
struct Usage {
    amount: usize,
    span: TokenSpan,
}

impl Lowerer<'_> {
    /// Returns [`Module::variable_bytes`](crate::Module::variable_bytes).
    pub(super) fn check_wgsl_limits(&mut self, entry: TokenSpan) -> u32 {
        let (module, program) = (&self.module, self.program);
        let (mut warnings, mut most) = (Vec::new(), 0);
        let mut check = |Usage { amount, span }, limit: usize, what: &str, help: &str| {
            if amount > limit {
                let message = format!("this makes {amount} {what}, and WGSL only promises a limit of {limit}");
                warnings.push(self.map.diagnostic(codes::BEYOND_WGSL, span, message).with_help(help));
            }
        };
        let or_entry = |span: naga::Span| if span.is_defined() { token_span(span) } else { entry };
        let functions =
            module.functions.iter().map(|(id, function)| (function, or_entry(module.functions.get_span(id))));
        for (function, span) in functions.chain([(&module.entry_points[0].function, entry)]) {
            let locals = &function.local_variables;
            let bytes = self.bytes(&mut locals.iter().map(|(id, local)| (local.ty, or_entry(locals.get_span(id)))));
            most = most.max(bytes.amount);
            check(bytes, VARIABLE_BYTES as usize, "bytes of local variables in one function", SMALLER_ARRAYS);
            check(Usage { amount: function.arguments.len(), span }, PARAMETERS, "parameters", "pass a struct");
        }
        let in_space = |space| {
            let variables = module.global_variables.iter().filter(|(_, variable)| variable.space == space);
            self.bytes(
                &mut variables
                    .map(|(handle, variable)| (variable.ty, or_entry(module.global_variables.get_span(handle)))),
            )
        };
        let statics = in_space(AddressSpace::Private);
        most = most.max(statics.amount);
        check(statics, VARIABLE_BYTES as usize, "bytes of `static` variables", SMALLER_ARRAYS);
        // A host checks this limit against its device.
        if self.options.host.is_none() {
            let help = "share less, or use smaller groups";
            check(in_space(AddressSpace::WorkGroup), WORKGROUP_BYTES, "bytes of `groupshared` memory", help);
        }
        for (id, record) in program.types.structs.iter() {
            if let Some(field) = record.fields.get(MEMBERS)
                && self.types.contains_key(&Type::Struct(id))
            {
                let usage = Usage { amount: record.fields.len(), span: field.span };
                check(usage, MEMBERS, "members in one struct", "use arrays, or structs inside the struct");
            }
        }
        warnings.into_iter().for_each(|warning| self.report(warning));
        u32::try_from(most).unwrap_or(u32::MAX)
    }

    fn bytes(&self, variables: &mut dyn Iterator<Item = (Handle<naga::Type>, TokenSpan)>) -> Usage {
        let (mut usage, mut largest) = (Usage { amount: 0, span: TokenSpan::default() }, 0);
        for (ty, span) in variables {
            let size = self.layouter[ty].size as usize;
            usage.amount = usage.amount.saturating_add(size);
            if size > largest {
                (usage.span, largest) = (span, size);
            }
        }
        usage
    }
}
