//! The keys of `#pragma material` and `#pragma instance`.

use passlab_dsp::Domain;
use passlab_dsp::syntax::{PragmaArgument, SourceFile};
use passlab_model::Word;
use passlab_model::compiled::BlendMode;
use passlab_model::diagnostic::{Rule, closest};
use passlab_model::pipeline::Usage;
use passlab_model::source::Location;
use rustc_hash::FxHashMap;

use super::codes;
use super::report::Report;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub domain: Domain,
    pub blend_mode: BlendMode,
    pub lit: bool,
    pub two_sided: bool,
    pub clip_value: f64,
    pub expects_tonemapped: bool,
    pub disables_pre_exposure_scale: bool,
    pub usage: Vec<Usage>,
    pub new_hlsl_generator: bool,
    pub outputs_alpha: bool,
    pub negative_emissive: bool,
    pub tangent_space_normal: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            domain: Domain::Surface,
            blend_mode: BlendMode::Opaque,
            lit: true,
            two_sided: false,
            clip_value: 0.3333,
            expects_tonemapped: true,
            disables_pre_exposure_scale: false,
            usage: Vec::new(),
            new_hlsl_generator: false,
            outputs_alpha: false,
            negative_emissive: false,
            tangent_space_normal: true,
        }
    }
}

pub(crate) struct Key {
    pub name: &'static str,
    takes: ValueKind,
    /// An instance may replace it.
    pub on_instances: bool,
    pub doc: &'static str,
}

#[derive(Clone, Copy)]
enum ValueKind {
    Domain,
    BlendMode,
    ShadingModel,
    Location,
    ClipValue,
    Flag(fn(&mut Settings) -> &mut bool),
    Usage(Usage),
}

const fn key(name: &'static str, takes: ValueKind, on_instances: bool, doc: &'static str) -> Key {
    Key { name, takes, on_instances, doc }
}

const fn usage(name: &'static str, usage: Usage) -> Key {
    key(name, ValueKind::Usage(usage), false, "Lets a mesh pass draw that kind of mesh with this material.")
}

#[rustfmt::skip]
pub(crate) const KEYS: &[Key] = &[
    key("Domain", ValueKind::Domain, false, "Surface for meshes and mesh passes, PostProcess for fullscreen passes."),
    key("BlendMode", ValueKind::BlendMode, true, "How the surface combines with what is behind it."),
    key("ShadingModel", ValueKind::ShadingModel, true, "Unlit shows EmissiveColor only."),
    key("TwoSided", ValueKind::Flag(|s| &mut s.two_sided), true, "Draws back faces too."),
    key("OpacityMaskClipValue", ValueKind::ClipValue, true, "The OpacityMask below which a Masked surface has a hole; 0.3333 by default."),
    key("BlendableLocation", ValueKind::Location, true, "Whether the material expects HDR or display values. The pass's Injection decides when it runs."),
    key("bDisablePreExposureScale", ValueKind::Flag(|s| &mut s.disables_pre_exposure_scale), false, "Up to the tonemapper, read and write colour as it is stored, and not in scene units. Must be true if a fullscreen pass writes a buffer with this material."),
    key("BlendableOutputAlpha", ValueKind::Flag(|s| &mut s.outputs_alpha), false, "A post-process material writes Opacity as its alpha, in place of 1."),
    key("bAllowNegativeEmissiveColor", ValueKind::Flag(|s| &mut s.negative_emissive), false, "EmissiveColor is not held at 0 or above."),
    key("bTangentSpaceNormal", ValueKind::Flag(|s| &mut s.tangent_space_normal), false, "True by default. If false, Normal is in world space."),
    key("bEnableNewHLSLGenerator", ValueKind::Flag(|s| &mut s.new_hlsl_generator), false, "Must be false in a material with a pass node."),
    usage("bUsedWithSkeletalMesh", Usage::SkeletalMesh),
    usage("bUsedWithInstancedStaticMeshes", Usage::InstancedStaticMeshes),
    usage("bUsedWithSplineMeshes", Usage::SplineMesh),
    usage("bUsedWithGeometryCache", Usage::GeometryCache),
];

#[rustfmt::skip]
const LOCATIONS: [&str; 7] = [
    "SceneColorAfterTonemapping", "ReplacingTonemapper", "SceneColorBeforeDOF", "SceneColorAfterDOF",
    "SceneColorBeforeBloom", "TranslucencyAfterDOF", "SSRInput",
];
#[rustfmt::skip]
const DRAWN_AS_LIT: [&str; 10] = [
    "Subsurface", "PreintegratedSkin", "ClearCoat", "SubsurfaceProfile", "TwoSidedFoliage", "Hair", "Cloth", "Eye",
    "SingleLayerWater", "ThinTranslucent",
];
const UNREAL_DOMAINS: [&str; 8] = [
    "DeferredDecal",
    "Decal",
    "LightFunction",
    "Volume",
    "UI",
    "UserInterface",
    "RuntimeVirtualTexture",
    "VirtualTexture",
];
const BLEND_ALIASES: [(&str, BlendMode); 4] = [
    ("Cutout", BlendMode::Masked),
    ("Transparent", BlendMode::Translucent),
    ("Premultiplied", BlendMode::AlphaComposite),
    ("PremultipliedAlpha", BlendMode::AlphaComposite),
];

/// A key that contains one of these is ignored silently.
#[rustfmt::skip]
const SILENT_KEYS: [&str; 9] =
    ["backend", "substrate", "blendablepriority", "phys", "profile", "nanite", "tessell", "lod", "usedwith"];
/// A key that contains one of these, or is spelt like `bFlag`, is assumed to be one of Unreal's properties.
#[rustfmt::skip]
const UNREAL_KEYS: &[&str] = &[
    "transluc", "refraction", "displacement", "decal", "stencil", "lightmass", "blendable", "shadow", "dither",
    "usertexture", "userscenetexture", "resolution", "customizeduv", "worldpositionoffset", "pixeldepth", "precision",
    "shadingrate", "wireframe", "neural", "preview", "emissive", "rough", "normal", "velocity", "fog", "depthtest",
    "sky", "reflection", "responsive", "thinsurface", "usage", "attributes", "mobile", "forward", "lightmap", "alpha",
];

/// Normalises a word for comparison, ignoring case, blanks, `_` and `-`.
fn plain(word: &str) -> String {
    word.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).collect::<String>().to_ascii_lowercase()
}

/// Unreal finds a property whatever its case, and a flag with or without its `b`.
pub(crate) fn find_key(written: &str) -> Option<&'static Key> {
    let written = if written == "MaterialDomain" { "Domain" } else { written };
    let is = |name: &str| name.eq_ignore_ascii_case(written);
    let with_b = |name: &str| written.strip_prefix('b').is_some_and(|rest| rest == name);
    KEYS.iter().find(|key| is(key.name) || key.name.strip_prefix('b').is_some_and(is) || with_b(key.name))
}

impl Key {
    /// The values that the key accepts. Unless the key is a flag, the first is its default.
    pub fn values(&self) -> Vec<&'static str> {
        match self.takes {
            ValueKind::Domain => vec!["Surface", "PostProcess"],
            ValueKind::BlendMode => BlendMode::ALL.iter().map(|mode| mode.name()).collect(),
            ValueKind::ShadingModel => vec!["DefaultLit", "Unlit"],
            ValueKind::Location => LOCATIONS.to_vec(),
            ValueKind::ClipValue => Vec::new(),
            ValueKind::Flag(_) | ValueKind::Usage(_) => vec!["true", "false"],
        }
    }
}

enum Outcome {
    Set,
    DrawnAsLit,
    UnrealOnly,
    Invalid(Rule),
}

impl Settings {
    pub fn is_post_process(&self) -> bool {
        self.domain == Domain::PostProcess
    }

    /// Applies the arguments of a file's `#pragma material` lines, or of its `#pragma instance`.
    pub fn apply(&mut self, file: &SourceFile, arguments: &[&PragmaArgument], instance: bool, report: &mut Report) {
        let mut seen: FxHashMap<String, Location> = FxHashMap::default();
        for argument in arguments {
            let (written, at) = (&argument.key.text, file.locate(argument.key.span));
            let key = find_key(written);
            if let Some(first) = seen.insert(plain(key.map_or(written, |key| key.name)), at.clone()) {
                let repeated = codes::REPEATED_SETTING.at(at, format!("`{written}` is set twice"));
                report.add(repeated.with_label(first, "it is also set here"));
                continue;
            }
            let fixed = ["usedwith", "backend"].iter().any(|part| plain(written).contains(part));
            match key {
                _ if instance && (fixed || key.is_some_and(|key| !key.on_instances)) => {
                    let rule = if fixed { codes::REFUSED_INSTANCE_KEY } else { codes::BAD_INSTANCE_KEY };
                    report.add(rule.at(at, format!("an instance cannot change `{written}`: set it in the material")));
                }
                Some(key) => self.apply_key(key, &argument.value, file.locate(argument.value_span), instance, report),
                None => other_key(written, at, instance, report),
            }
        }
    }

    fn apply_key(&mut self, key: &Key, value: &str, at: Location, instance: bool, report: &mut Report) {
        let name = key.name;
        report.add(match self.set(key.takes, value) {
            Outcome::Set => return,
            Outcome::DrawnAsLit => codes::APPROXIMATED.at(at, format!("`{value}` is drawn as DefaultLit here")),
            Outcome::UnrealOnly => codes::UNREAL_ONLY.at(at, format!("`{name} = {value}` exists only inside Unreal")),
            Outcome::Invalid(rule) => {
                let values = key.values();
                let expected = if values.is_empty() { "a number".to_owned() } else { values.join(", ") };
                let rule = if instance { codes::BAD_INSTANCE_VALUE } else { rule };
                rule.at(at, format!("`{name}` cannot be `{value}`"))
                    .with_help(format!("it takes {expected}"))
                    .with_suggestion(value, values)
            }
        });
    }

    fn set(&mut self, takes: ValueKind, value: &str) -> Outcome {
        let unprefixed = ["MD_", "BLEND_", "MSM_", "BL_"].iter().find_map(|prefix| value.strip_prefix(prefix));
        let word = plain(unprefixed.unwrap_or(value));
        let is = |name: &str| name.eq_ignore_ascii_case(&word);
        let truth = (is("true") || is("false")).then(|| is("true"));
        match (takes, truth) {
            (ValueKind::Domain, _) if is("Surface") => self.domain = Domain::Surface,
            (ValueKind::Domain, _) if is("PostProcess") => self.domain = Domain::PostProcess,
            (ValueKind::Domain, _) if UNREAL_DOMAINS.into_iter().any(is) => return Outcome::UnrealOnly,
            (ValueKind::Domain, _) => return Outcome::Invalid(codes::BAD_DOMAIN),
            (ValueKind::BlendMode, _) => {
                let mut modes = BlendMode::ALL.iter().map(|mode| (mode.name(), *mode)).chain(BLEND_ALIASES);
                match modes.find(|(name, _)| is(name)) {
                    Some((_, mode)) => self.blend_mode = mode,
                    None if is("TranslucentColoredTransmittance") => return Outcome::UnrealOnly,
                    None => return Outcome::Invalid(codes::BAD_BLEND_MODE),
                }
            }
            (ValueKind::ShadingModel, _) if is("DefaultLit") || is("Lit") || is("Unlit") => self.lit = !is("Unlit"),
            (ValueKind::ShadingModel, _) if DRAWN_AS_LIT.into_iter().any(is) => {
                self.lit = true;
                return Outcome::DrawnAsLit;
            }
            (ValueKind::ShadingModel, _) if is("Substrate") || is("Strata") => return Outcome::UnrealOnly,
            (ValueKind::ShadingModel, _) => return Outcome::Invalid(codes::BAD_SHADING_MODEL),
            (ValueKind::Location, _) => match LOCATIONS.into_iter().position(is) {
                Some(index) => self.expects_tonemapped = index < 2,
                None => return Outcome::Invalid(codes::UNKNOWN_SETTING),
            },
            (ValueKind::ClipValue, _) => match value.trim_end_matches(['f', 'F']).parse::<f32>() {
                Ok(number) if number.is_finite() => self.clip_value = number.into(),
                _ => return Outcome::Invalid(codes::UNKNOWN_SETTING),
            },
            (ValueKind::Flag(flag), Some(truth)) => *flag(self) = truth,
            (ValueKind::Usage(usage), Some(true)) => self.usage.push(usage),
            (ValueKind::Usage(_), Some(false)) => {}
            (ValueKind::Flag(_) | ValueKind::Usage(_), None) => return Outcome::Invalid(codes::UNKNOWN_SETTING),
        }
        Outcome::Set
    }
}

fn other_key(written: &str, at: Location, instance: bool, report: &mut Report) {
    let known = || KEYS.iter().map(|key| key.name);
    let has_part = |parts: &[&str]| parts.iter().any(|part| plain(written).contains(part));
    let is_flag = written.strip_prefix('b').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_slip = closest(written, known()).is_some();
    if has_part(&SILENT_KEYS) {
        return;
    }
    report.add(if !is_slip && (is_flag || has_part(UNREAL_KEYS)) {
        codes::IGNORED.at(at, format!("`{written}` has no effect here"))
    } else {
        let rule = if instance { codes::BAD_INSTANCE_KEY } else { codes::UNKNOWN_SETTING };
        rule.at(at, format!("materials have no setting `{written}`")).with_suggestion(written, known())
    });
}
