//! What to write in place of an engine's name that Passlab lacks, or that Unreal 5 no longer has.

use passlab_hlsl::codes::UNREACHED;
use passlab_hlsl::syntax::ast::{ExprKind, Ident};
use passlab_hlsl::syntax::{Parsed, TokenSpan};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::TextEdit;

use self::Advice::{LargeWorld, Same, Say};
use self::Owner::{Nothing, Parameters, Textures, View};
use super::build::overlap;
use super::headers::is_member;
use super::{codes, collisions};

/// What stands before the name and its `.`.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nothing,
    /// `View`, `ResolvedView` or `PrimaryView`.
    View,
    Parameters,
    Textures,
}

#[derive(Clone, Copy)]
enum Advice {
    /// This means the same as the name together with its owner.
    Same(&'static str),
    /// `PrimaryView` has the member, as a large-world value.
    LargeWorld,
    Say(&'static str),
}

/// Each row has one or more names, with spaces between. A `*` stands for any text.
#[rustfmt::skip]
const SPELLINGS: &[(Owner, &str, Advice)] = &[
    (View, "WorldCameraOrigin PrevWorldCameraOrigin PreViewTranslation PrevPreViewTranslation WorldToClip ClipToWorld ScreenToWorld", LargeWorld),
    (View, "WorldViewOrigin", Same("DFHackToFloat(PrimaryView.WorldCameraOrigin)")),
    (View, "PrevWorldViewOrigin", Same("DFHackToFloat(PrimaryView.PrevWorldCameraOrigin)")),
    (View, "ViewOriginHigh ViewOriginLow ViewOrigin ViewTilePosition RelativeWorldCameraOrigin* WorldViewOriginHigh WorldViewOriginLow",
        Say("the camera is at `DFHackToFloat(PrimaryView.WorldCameraOrigin)`")),
    (View, "TranslatedWorldToCameraView", Same("View.TranslatedWorldToView")),
    (View, "CameraViewToTranslatedWorld", Same("View.ViewToTranslatedWorld")),
    (View, "PrevTranslatedWorldToCameraView", Same("View.PrevTranslatedWorldToView")),
    (View, "PrevProjection", Same("View.PrevViewToClip")),
    (View, "WorldToView ViewMatrix", Say("use `View.TranslatedWorldToView`, on a position less the camera's")),
    (View, "ViewToWorld InvViewMatrix", Say("use `View.ViewToTranslatedWorld`, and add the camera's position")),
    (View, "ProjectionMatrix Projection", Say("the projection is `View.ViewToClip`")),
    (View, "ViewProjectionMatrix RelativeWorldToClip", Say("use `View.TranslatedWorldToClip`, on a position less the camera's")),
    (View, "ClipToRelativeWorld ScreenToRelativeWorld", Say("use `View.ClipToTranslatedWorld` or `View.ScreenToTranslatedWorld`")),
    (View, "PrevViewProj PrevWorldToClip PrevViewRotationProj PrevInvViewProj PrevScreenToTranslatedWorld PrevClipToView PrevViewToTranslatedWorld",
        Say("use `View.PrevTranslatedWorldToClip`, or `View.ClipToPrevClip` to reproject a pixel")),
    (View, "ClipToPrevClipWithAA", Say("use `View.ClipToPrevClip`, and `View.TemporalAAJitter` for the jitter")),
    (View, "RenderTargetSize", Same("View.BufferSizeAndInvSize.xy")),
    (View, "ViewSize", Same("View.ViewSizeAndInvSize.xy")),
    (View, "ViewSizeAndSceneTexelSize", Same("float4(View.ViewSizeAndInvSize.xy, View.BufferSizeAndInvSize.zw)")),
    (View, "FieldOfViewWideAngles TanAndInvTanHalfFOV", Say("`View.ClipToView[0][0]` and `[1][1]` are the tangents of half the field of view")),
    (View, "Time", Say("use `View.GameTime` or `View.RealTime`")),
    (View, "PrevFrameRealTime", Say("use `View.RealTime - View.DeltaTime`")),
    (View, "FrameCounter Random", Say("use `View.FrameNumber`, or `View.StateFrameIndexMod8` for a seed")),
    (View, "MaterialTextureMipBias", Say("there is no bias here: use 0")),
    (View, "MaterialTextureBilinearWrapedSampler SharedBilinearWrappedSampler", Same("GlobalBilinearWrappedSampler")),
    (View, "MaterialTextureBilinearClampedSampler SharedBilinearClampedSampler", Same("GlobalBilinearClampedSampler")),
    (View, "SharedPointWrappedSampler", Same("GlobalPointWrappedSampler")),
    (View, "SharedPointClampedSampler", Same("GlobalPointClampedSampler")),
    (View, "AtmosphereLightColor AtmosphereLightIlluminance*", Say("the sun's colour is `View.DirectionalLightColor`")),
    (View, "AtmosphericFogSunDirection", Same("View.DirectionalLightDirection")),
    (View, "SkyLightColor SkyIrradianceEnvironmentMap", Say("shaders cannot read the sky here: pass a colour in")),

    (Parameters, "AbsoluteWorldPosition WorldPosition", Say("write `DFHackToFloat(GetWorldPosition(Parameters))`, or `GetTranslatedWorldPosition(Parameters)` for the camera-relative position")),
    (Parameters, "WorldPosition_NoOffsets*", Say("use `UE.WorldPosition(ShaderOffsets = ExcludeAllShaderOffsets)`")),
    (Parameters, "SVPosition", Same("Parameters.SvPosition")),
    (Parameters, "ViewBufferUV", Same("ViewportUVToBufferUV(GetViewportUV(Parameters))")),
    (Parameters, "WorldTangent", Say("the mesh's tangent is `Parameters.TangentToWorld[0]`")),
    (Parameters, "TangentNormal LightVector", Say("use `Parameters.WorldNormal`, and `View.DirectionalLightDirection` for the sun")),
    (Parameters, "PerInstanceParams PerInstanceRandom", Say("use `UE.PerInstanceRandom()`")),
    (Parameters, "PrimitiveId InstanceId InstanceLocalToWorld", Say(OBJECT)),
    (Parameters, "Particle", Say("there are no particles here: pass the value in")),
    (Parameters, "SvPosition ScreenPosition", Say("only pixels have it: at the vertices, use `GetScreenPosition(Parameters)`")),
    (Parameters, "WorldNormal ReflectionVector TwoSidedSign", Say("only pixels have it: the vertex normal is `Parameters.TangentToWorld[2]`")),
    (Parameters, "CameraVector", Say("only pixels have it: at the vertices, use `-normalize(GetTranslatedWorldPosition(Parameters))`")),
    (Parameters, "PreSkinnedPosition PreSkinnedNormal", Say("only vertices have it: use `UE.PreSkinnedPosition()` or `UE.PreSkinnedNormal()`")),

    (Textures, "SceneColorTextureSampler SceneDepthTextureSampler CustomDepthTextureSampler GBufferATextureSampler GBufferBTextureSampler \
        GBufferCTextureSampler GBufferDTextureSampler GBufferETextureSampler GBufferVelocityTextureSampler", Same("SceneTexturesStruct.PointClampSampler")),
    (Textures, "ScreenSpaceAOTexture", Say("the frame has no screen-space occlusion: use 1")),

    (Nothing, "SCREEN_PASS_TEXTURE_VIEWPORT", Say("its values come from C++, which a pass does not have: `read X` gives `XSize` and `XUVRect` instead")),
    (Nothing, "*_ViewportSize *_ViewportSizeInverse *_ViewportMin *_ViewportMax *_UVViewportMin *_UVViewportMax *_UVViewportSize *_ExtentInverse *_Extent",
        Say("a pass has no `SCREEN_PASS_TEXTURE_VIEWPORT`: `read X` gives `XSize` and `XUVRect` instead")),
    (Nothing, "ScreenAlignedPosition", Say("for `ScreenAlignedPosition(P)`, write `ViewportUVToBufferUV(ScreenPosToViewportUV(P.xy / P.w))`")),
    (Nothing, "ScreenAlignedUV", Say("write `ViewportUVToBufferUV`")),
    (Nothing, "ScreenPositionToBufferUV", Say("for `ScreenPositionToBufferUV(P)`, write `ViewportUVToBufferUV(ScreenPosToViewportUV(P.xy / P.w))`")),
    (Nothing, "SvPositionToWorld SvPositionToResolvedTranslatedWorld", Say("use `SvPositionToTranslatedWorld`, which is relative to the camera")),
    (Nothing, "SvPositionToResolvedScreenPosition", Same("SvPositionToScreenPosition")),
    (Nothing, "CalcFullSceneColor", Say("use `CalcSceneColor`, or read `SceneColor` for its alpha too")),
    (Nothing, "GetGBufferDataUint GetScreenSpaceDataUint GetGBufferDataFromSceneTextures", Say("use `GetGBufferData`, at a UV of the scene textures")),
    (Nothing, "DecodeNormal", Say("a texel of `GBufferA` times 2 less 1 is the normal")),
    (Nothing, "SceneTexturesStruct_*Sampler", Same("SceneTexturesStruct.PointClampSampler")),
    (Nothing, "SceneTexturesStruct_*", Say("write it as a member of `SceneTexturesStruct`, after a `.`")),
    (Nothing, "SceneColorTexture SceneDepthTexture CustomDepthTexture CustomStencilTexture", Say("it is a member of `SceneTexturesStruct`")),
    (Nothing, "PostProcessInput* PostprocessInput*", Say("in a `@custom` body, use `SceneTextureLookup(UV, PPI_PostProcessInput0, false)`; in a pass, `read Scene = SceneColor;`")),
    (Nothing, "GetPostProcessInputSize", Say("use `GetSceneTextureViewSize(PPI_PostProcessInput0)`")),
    (Nothing, "SceneTextureFetch SceneTextureFetchFunc GetSceneTextureUV", Say("use `SceneTextureLookup`, at `GetDefaultSceneTextureUV(Parameters, Id)`")),
    (Nothing, "GetSceneTextureUVMinMax", Say("use `ClampSceneTextureUV`")),
    (Nothing, "GetPixelDepth", Say("use `UE.PixelDepth()`")),
    (Nothing, "GetWorldPosition_NoMaterialOffsets GetPrevWorldPosition GetPrevTranslatedWorldPosition", Say("use `UE.WorldPosition()`, which follows last frame where motion needs it")),
    (Nothing, "GetWorldCameraOrigin GetWorldViewOrigin", Say("the camera is at `DFHackToFloat(PrimaryView.WorldCameraOrigin)`")),
    (Nothing, "Primitive GetPrimitiveData GetObjectWorldPosition GetActorWorldPosition GetObjectOrientation GetLocalToWorld3x3", Say(OBJECT)),
    (Nothing, "TransformLocalVectorToWorld TransformTangentVectorToWorld TransformWorldVectorToTangent TransformLocalPositionToWorld",
        Say("use `UE.Transform` or `UE.TransformPosition`, or multiply by `Parameters.TangentToWorld`")),
    (Nothing, "Material", Say("a body gets its textures as parameters: `Texture2D T` comes with `TSampler`")),
    (Nothing, "GetMaterialSharedSampler", Say("use the texture's own sampler, or `GlobalBilinearWrappedSampler` and its kin")),
    (Nothing, "MaterialExpressionNoise MaterialExpressionVectorNoise", Say("use `UE.Noise` or `UE.VectorNoise`")),
    (Nothing, "GradientNoise3D_* SimplexNoise3D_* VoronoiNoise3D_* ValueNoise3D_*", Say("in a material use `UE.Noise`; in a pass, build it from `Rand3DPCG16`")),
    (Nothing, "RotateAboutAxis", Say("use `UE.RotateAboutAxis`; about a unit axis A, V becomes `lerp(A * dot(A, V), V, cos(Angle)) + cross(A, V) * sin(Angle)`")),
    (Nothing, "TextureCubeSample* Texture3DSample* Texture2DArraySample*", Say("call the texture's own method, as in `Texture.Sample(Sampler, UV)` or `Texture.SampleLevel(Sampler, UV, Level)`")),
    (Nothing, "GetTanHalfFieldOfView", Say("write `float2(View.ClipToView[0][0], View.ClipToView[1][1])`")),
    (Nothing, "IsOrthoProjection", Say("write `View.ViewToClip[3][3] >= 1`")),
    (Nothing, "EncodeNormal", Say("a normal times 0.5 plus 0.5 is a texel of `GBufferA`")),
    (Nothing, "Hammersley* *SampleHemisphere UniformSampleSphere UniformSampleDisk* ImportanceSampleGGX GetTangentBasis D_GGX Vis_Smith* \
        F_Schlick Diffuse_Lambert EnvBRDFApprox HenyeyGreensteinPhase UnitVectorToOctahedron OctahedronToUnitVector RayIntersectSphere LineBoxIntersect \
        PseudoVolumeTexture LinearRGB_2_HSV",
        Say("Passlab lacks this helper of the engine: write your own under another name, which then works in both")),
    (Nothing, "MaterialExpressionBlackBody", Say("use `UE.BlackBody`")),
    (Nothing, "GetDistanceToNearestSurfaceGlobal GetDistanceFieldGradientGlobal", Say("the frame has no distance field: use the scene's depth")),
    (Nothing, "WSDemote WSHackToFloat DFToFloat", Same("DFDemote")),
    (Nothing, "FLWCVector3 FWSVector3", Same("FDFVector3")),
    (Nothing, "DFAdd* DFSubtract* DFFast* DFMultiply* LWCAdd LWCSubtract LWCMultiply WSAdd* WSSubtract*",
        Say("convert with `DFDemote` first, or stay in camera-relative space, which needs no pairs")),
    (Nothing, "LinearToSrgbBranchless LinearToSrgbBranching", Same("LinearToSrgb")),
    (Nothing, "SafeNormalize", Say("for `SafeNormalize(V)`, write `V * rsqrt(max(dot(V, V), 1e-8))`")),
    (Nothing, "acosFast acosFast4", Say("use `acos`, which it approximates")),
    (Nothing, "asinFast asinFast4", Say("use `asin`, which it approximates")),
    (Nothing, "atanFast atanFast4 atanFastPos", Say("use `atan`, which it approximates")),
    (Nothing, "atan2Fast", Say("use `atan2`, which it approximates")),
    (Nothing, "sqrtFast", Say("use `sqrt`, which it approximates")),
    (Nothing, "rsqrtFast", Say("use `rsqrt`, which it approximates")),
    (Nothing, "rcpFast", Say("use `rcp`, which it approximates")),
    (Nothing, "lengthFast", Say("use `length`, which it approximates")),
    (Nothing, "normalizeFast", Say("use `normalize`, which it approximates")),
    (Nothing, "HSV_2_LinearRGB HUE_2_LinearRGB",
        Say("a hue H of 0 to 1 is `saturate(abs(frac(H + float3(0, 2, 1) / 3) * 6 - 3) - 1)`, and the colour is `V * lerp(1, Hue, S)`")),
    (Nothing, "Pow6", Say("write `Square(Pow3(X))`")),
    (Nothing, "GlobalTrilinearClampedSampler", Say("use `GlobalBilinearClampedSampler`")),
    (Nothing, "GlobalTrilinearWrappedSampler", Say("use `GlobalBilinearWrappedSampler`")),
    (Nothing, "Parameters", Say("only the body of a `@custom` function has it, and can hand it on as an `FMaterialPixelParameters`; a pass has `UV` and `SvPosition`")),
    (Nothing, "SceneTextureLookup GetDefaultSceneTextureUV ViewportUVToSceneTextureUV ClampSceneTextureUV GetSceneTextureViewSize GetSceneTextureBufferSize",
        Say("only a material has it: in a pass, `read X = SceneColor;` gives `DreamPassSample(X, UV)`, `XSize` and `XUVRect`")),
    (Nothing, "GetViewportUV GetPixelPosition GetScreenPosition GetTranslatedWorldPosition GetWorldPosition",
        Say("only a material has it: a pass has `UV` and `Pixel`, and rebuilds a position from depth with `SvPositionToTranslatedWorld`")),
    (Nothing, "DreamPassSceneUV", Say("only a pass has it: in a material, write `ViewportUVToBufferUV`")),
    (Nothing, "Frame", Say("its members are now those of `View`, as in `View.GameTime`")),
    (Nothing, "DecodeSceneColorForMaterialNode", Say("use `UE.SceneColor()`")),
    (Nothing, "GetSkySHDiffuse*", Say("shaders cannot read the sky here: pass a colour in")),
    (Nothing, "POSITIVE_INFINITY", Same("asfloat(0x7F800000)")),
    (Nothing, "NEGATIVE_INFINITY", Same("asfloat(0xFF800000)")),
    (Nothing, "EyeAdaptationLookup EyeAdaptation", Say("the exposure is `View.PreExposure`")),
];

const OBJECT: &str = "use a node, such as `UE.ObjectPositionWS()`, `UE.ActorPositionWS()` or `UE.TransformPosition`";

const DEMOTERS: [&str; 4] = ["DFHackToFloat", "DFDemote", "LWCHackToFloat", "LWCToFloat"];
const LARGE_WORLD_TYPES: [&str; 3] = ["FDFVector3", "FDFMatrix", "FDFInverseMatrix"];

fn advice(owner: Owner, name: &str) -> Option<Advice> {
    let is_meant = |known: &str| match known.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => known == name,
    };
    SPELLINGS.iter().find(|(of, names, _)| *of == owner && names.split(' ').any(is_meant)).map(|(.., advice)| *advice)
}

/// The spelling of the token that stands `count` before the span.
fn before(parsed: &Parsed, span: TokenSpan, count: u32) -> &str {
    let start = span.start.saturating_sub(count);
    parsed.map.spelling(TokenSpan { start, end: start + 1 }, &parsed.names)
}

/// The word's owner, and the tokens of both.
fn owner(parsed: &Parsed, word: TokenSpan) -> Option<(Owner, TokenSpan)> {
    if !is_member(parsed, word) {
        return Some((Nothing, word));
    }
    let owner = match before(parsed, word, 2) {
        "View" | "ResolvedView" | "PrimaryView" => View,
        "Parameters" => Parameters,
        "SceneTexturesStruct" => Textures,
        _ => return None,
    };
    Some((owner, TokenSpan { start: word.start - 2, ..word }))
}

fn is_demoted(parsed: &Parsed, value: TokenSpan) -> bool {
    before(parsed, value, 1) == "(" && DEMOTERS.contains(&before(parsed, value, 2))
}

/// Replaces the help of each error that is about one of these names.
pub(super) fn explain(parsed: &Parsed, diagnostics: &mut [Diagnostic]) {
    let mut errors: Vec<_> =
        diagnostics.iter_mut().filter(|it| it.stops_drawing() || it.code == UNREACHED.code).collect();
    if errors.is_empty() {
        return;
    }
    for word in parsed.words().filter(|word| !parsed.map.is_library(word.span)) {
        let (name, location) = (&parsed.names[word.symbol], parsed.map.location(word.span));
        // All of a macro's tokens have one location, so the message must be about this one.
        if let Some(error) = errors.iter_mut().find(|error| error.location == location && error.message.contains(name))
        {
            explain_name(parsed, word, error);
        }
    }
    for error in errors.into_iter().filter(|error| LARGE_WORLD_TYPES.iter().any(|ty| error.message.contains(ty))) {
        explain_large_world(parsed, error);
    }
}

fn explain_name(parsed: &Parsed, word: Ident, error: &mut Diagnostic) {
    let name = &parsed.names[word.symbol];
    let Some((owner, whole)) = owner(parsed, word.span) else { return };
    let Some(advice) = advice(owner, name) else { return };
    if owner == Nothing && collisions::is_declared_by_user(parsed, word.symbol) {
        return;
    }
    let (help, replacement) = match advice {
        Say(help) => (help.to_owned(), None),
        Same(text) => (format!("write `{text}`"), Some(text.to_owned())),
        LargeWorld => {
            let member = format!("PrimaryView.{name}");
            let text = if is_demoted(parsed, whole) { member } else { format!("DFHackToFloat({member})") };
            (
                format!(
                    "in Unreal 5 only `PrimaryView` and `ResolvedView` have it, as a large-world value: write `{text}`"
                ),
                Some(text),
            )
        }
    };
    (error.help, error.fix) = (Some(help), None);
    if let Some(text) = replacement.filter(|_| parsed.map.written(whole).is_some()) {
        *error = error.clone().with_replacement_at(parsed.map.location(whole).span, &text);
    }
}

/// Helps with an error that names a large-world type: Unreal 4 had plain floats there.
fn explain_large_world(parsed: &Parsed, error: &mut Diagnostic) {
    let map = &parsed.map;
    let is_large = |kind: &ExprKind| match kind {
        ExprKind::Member { member, .. } => {
            matches!(owner(parsed, member.span), Some((View, _)))
                && matches!(advice(View, &parsed.names[member.symbol]), Some(LargeWorld))
        }
        ExprKind::Call { callee, .. } => &parsed.names[callee.name.symbol] == "GetWorldPosition",
        _ => false,
    };
    // The error may be at an operator or a swizzle beside the value.
    let is_near = |span: TokenSpan| {
        let beside =
            [span.start.saturating_sub(1), span.end, span.end + 1].map(|start| TokenSpan { start, end: start + 1 });
        beside.into_iter().chain([span]).any(|span| overlap(&map.location(span), &error.location))
    };
    let values = parsed.ast.exprs().filter(|(_, expr)| is_large(&expr.kind)).map(|(_, expr)| expr.span);
    let edit = |span: TokenSpan| {
        Some(TextEdit { span: map.location(span).span, text: format!("DFHackToFloat({})", map.written(span)?) })
    };
    let edits: Vec<_> = values.filter(|span| !is_demoted(parsed, *span) && is_near(*span)).filter_map(edit).collect();
    error.help = Some("this is a large-world value, which `DFHackToFloat` turns into plain floats".to_owned());
    error.fix = None;
    if !edits.is_empty() {
        *error = error.clone().with_fix("Convert it with `DFHackToFloat`", edits);
    }
}

/// Warns of `Parameters.WorldPosition_CamRelative` in a vertex shader.
pub(super) fn check_vertex_members(parsed: &Parsed) -> Vec<Diagnostic> {
    const INSTEAD: &str = "GetTranslatedWorldPosition(Parameters)";
    let Some(symbol) = parsed.names.find("WorldPosition_CamRelative") else { return Vec::new() };
    let uses = parsed.words().filter(|word| word.symbol == symbol && !parsed.map.is_library(word.span));
    let warn = |word: Ident| {
        let (_, whole) = owner(parsed, word.span).filter(|(owner, _)| *owner == Parameters)?;
        let message = "this runs at the vertices, where Unreal may lack `WorldPosition_CamRelative`";
        let warning =
            parsed.map.diagnostic(codes::PIXEL_MEMBER, whole, message).with_help(format!("write `{INSTEAD}`"));
        Some(if parsed.map.written(whole).is_some() { warning.with_replacement(INSTEAD) } else { warning })
    };
    uses.filter_map(warn).collect()
}

#[cfg(test)]
mod tests {
    use passlab_model::source::Files;

    use super::*;
    use crate::{Compiler, Options, SceneChoice};

    /// Each name of the table is missing, gets its advice, and any fix for it compiles.
    #[test]
    fn every_row_is_reached_and_its_fix_compiles() {
        let mut compiler = Compiler::new();
        let mut errors = |text: &str, path: &str| {
            let files = Files::from_iter([(path.into(), text.into())]);
            compiler.compile(&files, &Options { scene: SceneChoice::NotDrawn, ..Options::default() }).diagnostics
        };
        for (owner, names, advice) in SPELLINGS {
            let object = ["", "View.", "Parameters.", "SceneTexturesStruct."][*owner as usize];
            let name = names.split(' ').next().unwrap().replace('*', "X");
            let code = format!("{object}{name};");
            let material = |field| {
                format!(
                    "/// @custom\nfloat F() {{ {code} return 1; }}\nexport void M(inout material m) {{ m.{field} = F(); }}"
                )
            };
            let texts = [
                (material("BaseColor"), "M.dss"),
                (material("WorldPositionOffset"), "M.dss"),
                (format!("pass P : fullscreen {{ write SceneColor; hlsl {{ {code} }} }}"), "P.dsp"),
            ];
            let failure = texts.iter().find_map(|(text, path)| Some((text, path, errors(text, path).pop()?)));
            let (text, path, error) = failure.unwrap_or_else(|| panic!("`{code}` exists"));
            match advice {
                Say(help) => assert_eq!(error.help.as_deref(), Some(*help), "{code}"),
                Same(_) | LargeWorld => {
                    let fixed = passlab_model::source::apply_edits(text, &error.fix.expect(&code).edits);
                    // The name of a function or a type is no statement, but it is known.
                    let unknown = errors(&fixed, path).into_iter().find(|it| it.message.contains(" called `"));
                    assert_eq!(unknown, None, "{code}");
                }
            }
        }
    }
}
