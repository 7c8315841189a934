//! The suspects that are no access to a texture: a position, a size or a step that is used in the wrong space.

use passlab_hlsl::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind};
use passlab_hlsl::syntax::{Parsed, TokenSpan};
use passlab_model::frame::Resolution;

use super::{Access, SCENE_CORNER, SCENE_UV, Suspect, Suspects, Texture, is_built_in};
use crate::editor::findings::flow::holds;

/// What holds the size of the view.
const VIEW_SIZE: [&str; 3] = ["ViewSizeAndInvSize", "GetSceneTextureViewSize", "DP_ViewRect"];

/// What holds the size of a whole texture, besides the `XSize` of a binding.
const TEXTURE_SIZE: [&str; 5] =
    ["BufferSizeAndInvSize", "GetSceneTextureBufferSize", "DP_InputSize", "DP_OutputSize", "GetDimensions"];

/// Parts of the names of functions that repeat, or that make noise.
const PATTERNS: [&str; 8] = ["frac", "fmod", "sin", "cos", "noise", "rand", "hash", "dither"];

pub(super) fn is_among(spans: &[TokenSpan], span: TokenSpan) -> bool {
    spans.iter().any(|outer| holds(*outer, span))
}

impl<'p> Suspects<'p> {
    /// Whether the coordinates wrap around, as those of a tile of noise do.
    pub(super) fn is_tiled(&self, access: &Access) -> bool {
        let inputs = self.flow.inputs(access.coordinates);
        self.flow.expressions.iter().any(|it| is_among(&inputs, it.span) && !self.repeated(it).is_empty())
    }

    /// The operands that an expression makes a pattern or noise of.
    fn repeated(&self, expression: &Expr) -> Vec<ExprId> {
        match &expression.kind {
            ExprKind::Binary { op: BinaryOp::Remainder | BinaryOp::BitAnd, left, .. } => vec![*left],
            ExprKind::Call { callee, arguments } => {
                let name = self.flow.parsed.names[callee.name.symbol].to_lowercase();
                if PATTERNS.iter().any(|part| name.contains(part)) { arguments.clone() } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }

    /// The operands of an operator, or of `mul`, whose other operand comes from a name that `is_wanted`.
    fn combined_with(&self, expression: &Expr, is_wanted: impl Fn(&str) -> bool) -> Vec<ExprId> {
        let (left, right) = match &expression.kind {
            ExprKind::Binary { left, right, .. } | ExprKind::Assign { op: Some(_), target: left, value: right } => {
                (*left, *right)
            }
            ExprKind::Call { callee, arguments } => match (&self.flow.parsed.names[callee.name.symbol], &arguments[..])
            {
                ("mul", &[left, right]) => (left, right),
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let has_wanted = |other: ExprId| self.flow.origins(other).into_iter().any(&is_wanted);
        [(left, right), (right, left)].into_iter().filter(|&(_, other)| has_wanted(other)).map(|(own, _)| own).collect()
    }

    /// All the code that flows into the operands that `pick` gives for any expression.
    pub(super) fn inputs_of(&self, pick: impl Fn(&Expr) -> Vec<ExprId>) -> Vec<TokenSpan> {
        let operands = self.flow.expressions.iter().flat_map(|expression| pick(expression));
        operands.flat_map(|operand| self.flow.inputs(operand)).collect()
    }

    /// The names and members that the user wrote and that are wanted, in the order of the text.
    pub(super) fn uses(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'p str, TokenSpan)> {
        let parsed = self.flow.parsed;
        let uses = self.flow.expressions.iter().filter_map(|expression| {
            let name = match &expression.kind {
                ExprKind::Name(path) | ExprKind::Call { callee: path, .. } => path.name,
                ExprKind::MethodCall { method, .. } => method.name,
                ExprKind::Member { member, .. } => *member,
                _ => return None,
            };
            parsed.map.written(name.span).filter(|name| is_wanted(name)).map(|text| (text, name.span))
        });
        uses.collect()
    }

    fn is_binding_size(&self, name: &str) -> bool {
        let mut bindings = self.pass.reads.iter().chain(&self.pass.writes);
        bindings.any(|binding| is_built_in(binding) && name.strip_suffix("Size") == Some(&binding.slot))
    }

    fn is_texture_size(&self, name: &str) -> bool {
        self.is_binding_size(name) || TEXTURE_SIZE.contains(&name)
    }

    /// A texture's size that is taken for the view's. It is right where it steps a UV of the scene's textures.
    pub(super) fn texture_size(&self) -> Option<Suspect> {
        let steps = self.inputs_of(|expression| self.steps(expression));
        let uses = self.uses(|name| self.is_texture_size(name)).into_iter();
        let uses = uses.filter(|&(_, span)| !is_among(&steps, span));
        let (name, span) = uses.min_by_key(|(name, _)| !self.is_binding_size(name))?;
        let size = match self.pass.code() {
            Some(_) => {
                "`DP_ViewRect.zw - DP_ViewRect.xy` in output 0, and `View.ViewSizeAndInvSize` at render resolution"
            }
            None => "`GetSceneTextureViewSize(Id)`",
        };
        Some(self.at(span, format!("`{name}` is the size of the whole texture; the view's size is {size}")))
    }

    /// What a sum or a difference adds to a UV of the scene's textures.
    fn steps(&self, expression: &Expr) -> Vec<ExprId> {
        match expression.kind {
            ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Add | BinaryOp::Subtract), .. } => {
                self.combined_with(expression, |name| SCENE_UV.contains(&name))
            }
            _ => Vec::new(),
        }
    }

    /// A step on a UV of the scene's textures that does not shrink as they grow.
    pub(super) fn fixed_step(&self) -> Option<Suspect> {
        let reads = self.accesses.iter().filter(|access| access.comes_from(&SCENE_UV));
        let coordinates: Vec<_> = reads.flat_map(|access| self.flow.inputs(access.coordinates)).collect();
        let is_scaled = |name: &str| self.is_texture_size(name) || SCENE_UV.contains(&name) || name.ends_with("UVRect");
        let is_fixed = |step: ExprId| !self.flow.origins(step).into_iter().any(is_scaled);
        let mut sums = self.flow.expressions.iter().filter(|expression| {
            let value = if let ExprKind::Assign { value, .. } = expression.kind { Some(value) } else { None };
            is_among(&coordinates, value.map_or(expression.span, |value| self.flow.parsed.ast[value].span))
        });
        let sum = sums.find(|sum| self.steps(sum).into_iter().any(is_fixed))?;
        let convert = if self.pass.code().is_some() {
            "DreamPassSceneUV(UV + Step)"
        } else {
            "ViewportUVToSceneTextureUV(UV + Step, Id)"
        };
        let help = format!(
            "this steps a UV of the whole texture, so it reaches further in a smaller view: step the view's UV and \
             then convert it, as in `{convert}`"
        );
        Some(self.at(sum.span, help))
    }

    /// A call of a helper that takes the corner away itself, on a position that no longer has it.
    pub(super) fn missing_corner(&self) -> Option<Suspect> {
        let Parsed { ast, names, .. } = self.flow.parsed;
        self.flow.expressions.iter().find_map(|call| {
            let ExprKind::Call { callee, arguments } = &call.kind else { return None };
            let name = Some(&names[callee.name.symbol]).filter(|name| name.starts_with("SvPositionTo"))?;
            let (origins, inputs) = (self.flow.origins(*arguments.first()?), self.flow.inputs(arguments[0]));
            let takes_corner_away = |it: &&Expr| match it.kind {
                ExprKind::Binary { op: BinaryOp::Subtract, right, .. } => {
                    is_among(&inputs, ast[right].span) && self.is_view_corner(right)
                }
                _ => false,
            };
            let has_corner = origins.contains("DP_ViewRect") || SCENE_CORNER.iter().any(|it| origins.contains(it));
            let is_pixel = !has_corner && (origins.contains("Pixel") || origins.contains("Id"));
            let help = format!("`{name}` takes a position that includes the view's corner, as `SV_Position` does");
            (is_pixel || self.flow.expressions.iter().any(takes_corner_away)).then(|| self.at(call.span, help))
        })
    }

    /// A use of `SV_Position` as a place in the view. Code that expects the corner is never blamed, since taking the
    /// corner away would break it, and a dither only if nothing else is left.
    pub(super) fn position(&self) -> Option<Suspect> {
        let names = &self.flow.parsed.names;
        let knows_corner = |name: &str| {
            SCENE_CORNER.contains(&name) || name == "SVPositionToTranslatedWorld" || self.is_texture_size(name)
        };
        let mut sound = self.inputs_of(|expression| match &expression.kind {
            ExprKind::Call { callee, arguments } if names[callee.name.symbol].starts_with("SvPositionTo") => {
                arguments.clone()
            }
            ExprKind::Member { object, member } if matches!(&names[member.symbol], "z" | "w" | "zw") => {
                if self.is_position(*object) { vec![*object] } else { Vec::new() }
            }
            ExprKind::Binary { op: BinaryOp::Subtract, left, right } if self.is_view_corner(*right) => vec![*left],
            _ => self.combined_with(expression, knows_corner),
        });
        let loads = self
            .accesses
            .iter()
            .filter(|it| it.counts_texels && !it.uses_rect() && !matches!(it.texture, Texture::Own(_)));
        sound.extend(loads.flat_map(|access| self.flow.inputs(access.coordinates)));
        let patterns = self.inputs_of(|expression| self.repeated(expression));
        let placed = self.inputs_of(|expression| self.combined_with(expression, |name| VIEW_SIZE.contains(&name)));

        let uses = self.uses(|name| self.positions.contains(&name)).into_iter();
        let uses = uses.filter(|&(_, span)| !is_among(&sound, span));
        let (name, span) = uses.min_by_key(|&(_, span)| (is_among(&patterns, span), !is_among(&placed, span)))?;
        let pixel = match self.pass.code() {
            Some(_) => format!("{name}.xy - DP_ViewRect.xy"),
            None => "GetPixelPosition(Parameters)".to_owned(),
        };
        Some(self.at(span, format!("`{name}` includes the view's corner: for a place in the view, write `{pixel}`")))
    }

    /// The scene's corner, added to a texel of an own buffer or taken from a position in one.
    pub(super) fn needless_corner(&self) -> Option<Suspect> {
        // In an own buffer, `DP_ViewRect` starts at 0.
        let is_corner = |it: ExprId| match self.has_own_target() {
            true => SCENE_CORNER.iter().any(|name| self.flow.origins(it).contains(name)),
            false => self.is_view_corner(it),
        };
        let differences = self.flow.expressions.iter().filter_map(|expression| match expression.kind {
            ExprKind::Binary { op: BinaryOp::Subtract, left, right } if is_corner(right) => {
                Some((expression.span, left))
            }
            _ => None,
        });
        let differences: Vec<_> = differences.collect();
        let added = self.accesses.iter().find_map(|access| {
            let Texture::Own(name) = access.texture else { return None };
            let inputs = self.flow.inputs(access.coordinates);
            let is_taken_away = differences.iter().any(|&(span, _)| is_among(&inputs, span));
            let help =
                format!("`{name}` is the pipeline's own buffer, which starts at texel 0: do not add the view's corner");
            (access.counts_texels && is_corner(access.coordinates) && !is_taken_away)
                .then(|| self.at(access.span, help))
        });
        added.or_else(|| {
            let is_own_position = |it: ExprId| self.positions.is_empty() && self.flow.origins(it).contains("SvPosition");
            let &(span, _) = differences.iter().find(|&&(_, left)| is_own_position(left))?;
            let help = "in the pipeline's own buffer `SV_Position` starts at 0: subtract `DP_ViewRect.xy`, which is right in any target";
            Some(self.at(span, help.to_owned()))
        })
    }

    /// `SV_Position` counts the target's pixels, which are not those of the render resolution after the upscaler.
    pub fn other_resolution(&self) -> Option<Suspect> {
        self.pass.code()?;
        if !self.has_own_target() && self.pass.injection.resolution() == Resolution::Render {
            return None;
        }
        let scaled = self.inputs_of(|expression| self.combined_with(expression, |name| name == "SvPosition"));
        let (name, span) = self
            .uses(|name| matches!(name, "SvPositionToBufferUV" | "BufferSizeAndInvSize"))
            .into_iter()
            .find(|&(name, span)| name == "SvPositionToBufferUV" || is_among(&scaled, span))?;
        let help =
            format!("`{name}` is for a pixel of the render resolution; at any size, write `DreamPassSceneUV(UV)`");
        Some(self.at(span, help))
    }

    fn is_position(&self, expression: ExprId) -> bool {
        let Parsed { ast, names, .. } = self.flow.parsed;
        match &ast[expression].kind {
            ExprKind::Name(path) => self.positions.contains(&&names[path.name.symbol]),
            ExprKind::Member { member, .. } => self.positions.contains(&&names[member.symbol]),
            _ => false,
        }
    }

    /// `DP_ViewRect` gives the view's size too, which takes its `zw`.
    fn is_view_corner(&self, expression: ExprId) -> bool {
        let origins = self.flow.origins(expression);
        SCENE_CORNER.iter().any(|name| origins.contains(name))
            || (origins.contains("DP_ViewRect") && !origins.contains("zw"))
    }
}
