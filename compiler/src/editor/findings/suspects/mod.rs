//! Finds the line of a pass's HLSL that most likely causes a measured fault.

mod arithmetic;
mod clamps;
mod conversions;
mod sole;

use passlab_hlsl::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind, Modifier};
use passlab_hlsl::syntax::{Parsed, TokenSpan};
use passlab_model::Word;
use passlab_model::frame::BuiltIn;
use passlab_model::pipeline::{Binding, Pass, PassKind};
use passlab_model::scene::Condition;
use passlab_model::source::Location;

use super::flow::{Flow, Names};

/// The engine's functions whose first argument is a UV or a texel of the scene's textures.
const SCENE_HELPERS: [&str; 8] = [
    "CalcSceneDepth",
    "LookupDeviceZ",
    "CalcSceneColor",
    "CalcSceneCustomDepth",
    "CalcSceneCustomStencil",
    "GetGBufferData",
    "GetScreenSpaceData",
    "SceneTextureLookup",
];

/// What turns a UV of the view into one of the scene's textures.
const SCENE_UV: [&str; 6] = [
    "DreamPassSceneUV",
    "ViewportUVToBufferUV",
    "SvPositionToBufferUV",
    "GetDefaultSceneTextureUV",
    "ViewportUVToSceneTextureUV",
    "ScreenPositionScaleBias",
];

/// What holds the view's corner in the scene's textures.
const SCENE_CORNER: [&str; 2] = ["ViewRectMin", "ViewRectMinAndSize"];

const CLAMPS: [&str; 4] = ["clamp", "saturate", "min", "ClampSceneTextureUV"];

pub(super) struct Suspect {
    pub location: Location,
    /// What to write there, if that is more than the fault's general advice.
    pub help: Option<String>,
}

pub(super) struct Suspects<'p> {
    flow: Flow<'p>,
    pass: &'p Pass,
    accesses: Vec<Access<'p>>,
    /// The names that hold `SV_Position`, if that includes the view's corner.
    positions: Vec<&'p str>,
}

/// A read or a write of a texture.
struct Access<'p> {
    span: TokenSpan,
    texture: Texture<'p>,
    coordinates: ExprId,
    /// What the coordinates are computed from.
    origins: Names<'p>,
    counts_texels: bool,
}

#[derive(Clone, Copy)]
enum Texture<'p> {
    /// The scene's textures, through the helper or the struct of this name.
    Scene(&'p str),
    BuiltInRead(&'p str),
    BuiltInWrite(&'p str),
    Own(&'p str),
}

fn is_built_in(binding: &Binding) -> bool {
    BuiltIn::parse(&binding.buffer).is_some()
}

fn is_sampling(method: &str) -> bool {
    method.starts_with("Sample") || method.starts_with("Gather")
}

fn is_read(flow: &Flow, expression: &Expr) -> bool {
    let Parsed { ast, names, .. } = flow.parsed;
    match &expression.kind {
        ExprKind::Call { callee, .. } => {
            let name = &names[callee.name.symbol];
            SCENE_HELPERS.contains(&name) || name.starts_with("Texture2DSample")
        }
        ExprKind::MethodCall { method, .. } => {
            is_sampling(&names[method.name.symbol]) || &names[method.name.symbol] == "Load"
        }
        // A binding is the only name of that kind that the user has not declared.
        ExprKind::Index { object, .. } => {
            matches!(&ast[*object].kind, ExprKind::Name(path) if !flow.is_variable(&names[path.name.symbol]) && !names[path.name.symbol].starts_with("DP_"))
        }
        _ => false,
    }
}

impl Access<'_> {
    fn comes_from(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.origins.contains(name))
    }

    /// Whether the coordinates are a pixel times the size of a texel of the scene's textures.
    fn is_pixel_over_texture(&self) -> bool {
        self.comes_from(&["BufferSizeAndInvSize"])
            && self.comes_from(&["SvPosition", "Pixel", "Id"])
            && !self.comes_from(&["UV", "ViewSizeAndInvSize", "DP_DispatchSize"])
    }

    /// Whether the coordinates go through the rectangle of a read, as those of `DreamPassSample` do.
    fn uses_rect(&self) -> bool {
        self.origins.iter().any(|name| name.ends_with("UVRect") || *name == "DreamPassInputUV")
    }
}

impl<'p> Suspects<'p> {
    pub fn new(parsed: &'p Parsed, entry: Option<&str>, pass: &'p Pass) -> Self {
        let flow = Flow::new(parsed, entry, is_read);
        let mut positions = Vec::new();
        if pass.writes.first().is_some_and(is_built_in) || matches!(pass.kind, PassKind::Mesh(_)) {
            let is_position = |semantic| parsed.names[semantic].eq_ignore_ascii_case("SV_Position");
            let declared = flow.variables.iter().filter(|(_, it)| it.semantic.is_some_and(|it| is_position(it.symbol)));
            positions.extend(declared.map(|(_, variable)| &parsed.names[variable.name.symbol]).chain(["SvPosition"]));
        }
        let mut suspects = Self { flow, pass, accesses: Vec::new(), positions };
        suspects.accesses = suspects.flow.expressions.iter().filter_map(|found| suspects.access(found)).collect();
        suspects
    }

    fn access(&self, expression: &Expr) -> Option<Access<'p>> {
        let names = &self.flow.parsed.names;
        let (texture, coordinates, counts_texels) = match &expression.kind {
            ExprKind::Call { callee, arguments } => match &names[callee.name.symbol] {
                name if SCENE_HELPERS.contains(&name) => {
                    let at = *arguments.first()?;
                    let is_overloaded = matches!(name, "CalcSceneDepth" | "LookupDeviceZ");
                    let counts_texels = name == "CalcSceneCustomStencil" || (is_overloaded && self.flow.is_integer(at));
                    (Texture::Scene(name), at, counts_texels)
                }
                name if name.starts_with("Texture2DSample") => {
                    (self.texture(*arguments.first()?)?, *arguments.get(2)?, false)
                }
                _ => return None,
            },
            ExprKind::MethodCall { object, method, arguments } => match &names[method.name.symbol] {
                "Load" => (self.texture(*object)?, *arguments.first()?, true),
                name if is_sampling(name) => (self.texture(*object)?, *arguments.get(1)?, false),
                _ => return None,
            },
            ExprKind::Index { object, index } => (self.texture(*object)?, *index, true),
            _ => return None,
        };
        let origins = self.flow.origins(coordinates);
        Some(Access { span: expression.span, texture, coordinates, origins, counts_texels })
    }

    fn texture(&self, object: ExprId) -> Option<Texture<'p>> {
        let origins = self.flow.origins(object);
        if origins.contains("SceneTexturesStruct") {
            return Some(Texture::Scene("SceneTexturesStruct"));
        }
        let find = |bindings: &'p [Binding], prefix: &str| {
            let is_used = |(index, binding): &(usize, &Binding)| {
                origins.contains(&*binding.slot) || origins.contains(&*format!("{prefix}{index}"))
            };
            bindings.iter().enumerate().filter(is_used).map(|(_, binding)| binding).max_by_key(|it| is_built_in(it))
        };
        let writes = if self.pass.compute().is_some() { &self.pass.writes[..] } else { &[] };
        match (find(&self.pass.reads, "DP_Input"), find(writes, "DP_Output")) {
            (Some(read), _) if is_built_in(read) => Some(Texture::BuiltInRead(&read.slot)),
            (_, Some(write)) if is_built_in(write) => Some(Texture::BuiltInWrite(&write.slot)),
            (read, write) => read.or(write).map(|binding| Texture::Own(&binding.slot)),
        }
    }

    /// The name of a function that is called, and its first argument.
    fn call(&self, expression: &Expr) -> Option<(&str, ExprId)> {
        let ExprKind::Call { callee, arguments } = &expression.kind else { return None };
        Some((&self.flow.parsed.names[callee.name.symbol], *arguments.first()?))
    }

    fn calls(&self, expression: ExprId, functions: &[&str]) -> bool {
        self.call(&self.flow.parsed.ast[expression]).is_some_and(|(name, _)| functions.contains(&name))
    }

    fn has_own_target(&self) -> bool {
        !self.pass.writes.first().is_some_and(is_built_in)
    }

    /// The function that turns a UV of the view into one of the scene's textures. A material lacks the pass's.
    fn scene_uv(&self) -> &'static str {
        if self.pass.code().is_some() { "DreamPassSceneUV" } else { "ViewportUVToBufferUV" }
    }

    fn at(&self, span: TokenSpan, help: String) -> Suspect {
        Suspect { location: self.flow.parsed.map.location(span), help: Some(help) }
    }

    /// The coordinates as they are written, so that they can stand after a `+`. Long ones are left as `...`.
    fn written(&self, access: &Access) -> String {
        use BinaryOp::{Add, Divide, Multiply, Remainder, Subtract};
        let Parsed { ast, names, map, .. } = self.flow.parsed;
        let mut at = &ast[access.coordinates];
        // The third coordinate of a `Load` is its mip level.
        if let ExprKind::Call { callee, arguments } = &at.kind
            && matches!(&names[callee.name.symbol], "int3" | "uint3" | "float3")
        {
            let [texel, _] = arguments[..] else { return "...".to_owned() };
            at = &ast[texel];
        }
        let binds_loosely = match at.kind {
            ExprKind::Binary { op, .. } => !matches!(op, Add | Subtract | Multiply | Divide | Remainder),
            ExprKind::Conditional { .. } | ExprKind::Assign { .. } => true,
            _ => false,
        };
        match map.written(at.span).filter(|text| text.len() <= 40 && !text.contains('\n')) {
            Some(text) if binds_loosely && access.counts_texels => format!("({text})"),
            text => text.unwrap_or("...").to_owned(),
        }
    }

    pub fn misplaced(&self, condition: Condition) -> Option<Suspect> {
        let found = self.unconverted(condition).or_else(|| self.overconverted(condition));
        found.or_else(|| match condition {
            Condition::Offset => {
                let found = self.missing_corner().or_else(|| self.position());
                let found = found.or_else(|| self.needless_corner()).or_else(|| self.other_resolution());
                found.or_else(|| self.position_in_own_buffer()).or_else(|| self.far_corner_as_size())
            }
            _ => {
                let found = self.texture_size().or_else(|| self.converted_twice());
                found.or_else(|| self.fixed_step()).or_else(|| self.texture_uv_as_place())
            }
        })
    }

    /// An access to the scene's textures at coordinates of the view.
    pub fn unconverted(&self, condition: Condition) -> Option<Suspect> {
        let has_view_rect = !self.has_own_target();
        self.accesses.iter().find_map(|access| {
            let has_corner = access.comes_from(&SCENE_CORNER) || access.comes_from(&self.positions);
            let is_converted = has_corner
                || access.uses_rect()
                || access.comes_from(&SCENE_UV)
                || (access.counts_texels
                    && (condition != Condition::Offset || (has_view_rect && access.comes_from(&["DP_ViewRect"]))));
            let at = self.written(access);
            let help = match (access.texture, access.counts_texels) {
                _ if is_converted => return None,
                (Texture::Own(_), _) => return None,
                // Such a UV is already of the whole texture, so converting it would be wrong.
                (_, false) if self.pass.code().is_some() && access.is_pixel_over_texture() => {
                    "this pixel lacks the view's corner in the scene's textures: write `DreamPassSceneUV(UV)`"
                        .to_owned()
                }
                (Texture::Scene(name @ "SceneTextureLookup"), _) => {
                    format!("`{name}` takes a UV of its texture: write `ViewportUVToSceneTextureUV({at}, Id)`")
                }
                (Texture::Scene(name), false) => {
                    format!(
                        "`{name}` takes a UV of the scene's textures, not of the view: write `{}({at})`",
                        self.scene_uv()
                    )
                }
                (Texture::Scene(name), true) => {
                    format!("`{name}` takes a texel of the scene's textures: write `uint2(View.ViewRectMin.xy + {at})`")
                }
                (Texture::BuiltInRead(name), false) => format!(
                    "the view is only a part of `{name}`: write `DreamPassSample({name}, {at})`, or sample it at \
                     `lerp({name}UVRect.xy, {name}UVRect.zw, {at})`"
                ),
                (Texture::BuiltInRead(name), true) => {
                    format!("the view may not start at texel 0 of `{name}`: write `DreamPassLoad({name}, {at})`")
                }
                (Texture::BuiltInWrite(name), _) if !has_view_rect => format!(
                    "the view may not start at texel 0 of `{name}`, and `DP_ViewRect` is that of the first `write`: \
                     put `{name}` first, and write it at `DP_ViewRect.xy + Id.xy`"
                ),
                (Texture::BuiltInWrite(name), _) => {
                    format!("the view may not start at texel 0 of `{name}`: write `{name}[DP_ViewRect.xy + {at}]`")
                }
            };
            Some(self.at(access.span, help))
        })
    }

    /// An access that wants coordinates of the view, and gets those of the scene's textures.
    fn overconverted(&self, condition: Condition) -> Option<Suspect> {
        self.accesses.iter().find_map(|access| {
            let (Texture::Own(name) | Texture::BuiltInRead(name)) = access.texture else { return None };
            let wants_view = matches!(access.texture, Texture::Own(_)) || access.uses_rect();
            let is_raw_position = access.comes_from(&self.positions)
                && !access.comes_from(&["DP_ViewRect"])
                && !access.comes_from(&SCENE_CORNER)
                && !self.is_tiled(access);
            let help = match () {
                () if !wants_view => return None,
                () if access.comes_from(&SCENE_UV) => {
                    format!("this read of `{name}` takes a UV of the view: do not convert it for the scene's textures")
                }
                () if is_raw_position && condition == Condition::Offset => format!(
                    "`SV_Position` includes the view's corner, and this read of `{name}` counts from it: subtract `DP_ViewRect.xy`"
                ),
                () => return None,
            };
            Some(self.at(access.span, help))
        })
    }

    /// A read of the scene's textures that nothing holds inside the view. One that steps away from its pixel goes first.
    pub fn unclamped(&self) -> Option<Suspect> {
        let reads = self.accesses.iter().filter(|it| matches!(it.texture, Texture::Scene(_) | Texture::BuiltInRead(_)));
        let access = reads.min_by_key(|access| {
            (!self.has_sum(access) && !self.has_variable(access), access.comes_from(&CLAMPS), !self.has_sum(access))
        })?;
        Some(self.at(access.span, self.clamp_for(access)))
    }

    fn has_sum(&self, access: &Access) -> bool {
        let span = self.flow.parsed.ast[access.coordinates].span;
        self.flow.expressions.iter().any(|expression| {
            matches!(expression.kind, ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. })
                && (span.start..span.end).contains(&expression.span.start)
        })
    }

    fn has_variable(&self, access: &Access) -> bool {
        access.origins.iter().any(|name| *name != "UV" && self.flow.is_variable(name))
    }

    pub fn unset(&self, name: &str) -> Option<Suspect> {
        let mut variables = self.flow.variables.iter();
        let (modifiers, variable) =
            variables.find(|(_, it)| &self.flow.parsed.names[it.name.symbol] == name && it.initializer.is_none())?;
        let help = if modifiers.has(Modifier::GroupShared) {
            format!(
                "let the group set `{name}`, and call `GroupMemoryBarrierWithGroupSync()` before any thread uses it"
            )
        } else if modifiers.has(Modifier::Out) {
            format!("set all of `{name}` at the start of the function, or make it `inout`")
        } else {
            format!("give `{name}` a value where it is declared")
        };
        Some(self.at(variable.name.span, help))
    }
}
