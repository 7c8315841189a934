//! The suspects that convert between the view and its texture once too often, or take one's value for the other's.

use passlab_hlsl::syntax::Parsed;
use passlab_hlsl::syntax::ast::{BinaryOp, ExprId, ExprKind};

use super::arithmetic::is_among;
use super::{SCENE_UV, Suspect, Suspects};

impl Suspects<'_> {
    pub(super) fn converted_twice(&self) -> Option<Suspect> {
        let conversions = || {
            let calls = self.flow.expressions.iter().filter_map(|it| Some((it.span, self.call(it)?)));
            calls.filter(|(_, (name, _))| SCENE_UV.contains(name))
        };
        conversions().find_map(|(span, (name, input))| {
            let inputs = self.flow.inputs(input);
            let is_converted = conversions().any(|(other, _)| other != span && is_among(&inputs, other));
            let is_turned_back = self.flow.origins(input).contains("BufferUVToViewportUV");
            let help = format!("`{name}` takes a UV of the view, and this one is already of the whole texture");
            (is_converted && !is_turned_back).then(|| self.at(span, help))
        })
    }

    /// A UV of the scene's textures that is measured from the middle, or that no read takes.
    pub(super) fn texture_uv_as_place(&self) -> Option<Suspect> {
        let centred = self.inputs_of(|expression| match expression.kind {
            ExprKind::Binary { op: BinaryOp::Subtract, left, right } if self.is_literal(right) => vec![left],
            _ => Vec::new(),
        });
        let read: Vec<_> = self.accesses.iter().flat_map(|access| self.flow.inputs(access.coordinates)).collect();
        let mut uses = self.uses(|name| SCENE_UV.contains(&name)).into_iter();
        let (name, span) = uses.find(|&(_, span)| is_among(&centred, span) || !is_among(&read, span))?;
        let uv = if self.pass.code().is_some() { "UV" } else { "GetViewportUV(Parameters)" };
        Some(self.at(span, format!("`{name}` gives a UV of the whole texture: for a place in the view, use `{uv}`")))
    }

    pub(super) fn position_in_own_buffer(&self) -> Option<Suspect> {
        self.pass.code().filter(|_| self.has_own_target())?;
        let (name, span) = self.flow.expressions.iter().find_map(|it| {
            let (name, position) = self.call(it).filter(|(name, _)| name.starts_with("SvPositionTo"))?;
            self.flow.origins(position).contains("SvPosition").then_some((name, it.span))
        })?;
        let help = format!(
            "`{name}` takes a pixel of the scene's textures, not of the pipeline's own buffer: give it \
             `View.ViewRectMin.xy + UV * View.ViewSizeAndInvSize.xy`"
        );
        Some(self.at(span, help))
    }

    pub(super) fn far_corner_as_size(&self) -> Option<Suspect> {
        let Parsed { ast, names, .. } = self.flow.parsed;
        let is_rect =
            |it: ExprId| matches!(&ast[it].kind, ExprKind::Name(path) if &names[path.name.symbol] == "DP_ViewRect");
        let sizes = self.inputs_of(|expression| match expression.kind {
            ExprKind::Binary { op: BinaryOp::Subtract, left, .. } => vec![left],
            _ => Vec::new(),
        });
        let corner = self.flow.expressions.iter().find(|it| match it.kind {
            ExprKind::Member { object, member } => {
                is_rect(object) && matches!(&names[member.symbol], "z" | "w" | "zw") && !is_among(&sizes, it.span)
            }
            _ => false,
        })?;
        let help = "`DP_ViewRect.zw` is the view's far corner: its size is `DP_ViewRect.zw - DP_ViewRect.xy`";
        Some(self.at(corner.span, help.to_owned()))
    }
}
