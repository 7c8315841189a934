//! The fields of the `material` value.

pub(crate) struct FieldRow {
    pub field: Field,
    /// Its name, then its aliases.
    pub names: &'static [&'static str],
    /// What it is if the material never sets it.
    pub default: &'static [f64],
    pub doc: &'static str,
}

/// The doc of a field that is checked and then ignored.
const IGNORED: &str = "Ignored here.";

macro_rules! fields {
    ($($field:ident $($alias:ident)* = $default:expr, $doc:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Field {
            $($field,)+
        }

        /// In the order of [`Field`].
        pub(crate) const FIELDS: &[FieldRow] = &[$(FieldRow {
            field: Field::$field,
            names: &[stringify!($field), $(stringify!($alias)),*],
            default: &$default,
            doc: $doc,
        }),+];
    };
}

fields! {
    BaseColor = [0.0; 3], "The diffuse colour, or a metal's reflectance. From 0 to 1.";
    Metallic = [0.0], "0 for a dielectric, 1 for a metal.";
    Specular = [0.5], "A dielectric's reflectance head-on: 1 stands for 8%.";
    Roughness = [0.5], "0 for a mirror, 1 for a matte surface.";
    EmissiveColor Emissive = [0.0; 3], "Light that the surface gives off, and the result of a post-process material.";
    Opacity = [1.0], "How much a blended surface covers.";
    OpacityMask = [1.0], "A Masked surface has a hole where this is below OpacityMaskClipValue.";
    AmbientOcclusion AO = [1.0], "How much ambient light reaches the surface.";
    Normal = [0.0, 0.0, 1.0], "The shading normal: in tangent space, unless bTangentSpaceNormal is false.";
    WorldPositionOffset WPO = [0.0; 3], "Centimetres added to each vertex, in every draw of the mesh.";
    SubsurfaceColor = [0.0; 3], IGNORED;
    Tangent = [1.0, 0.0, 0.0], IGNORED;
    Refraction = [1.0, 0.0, 0.0], IGNORED;
    Anisotropy = [0.0], IGNORED;
    PixelDepthOffset PDO = [0.0], IGNORED;
    CustomData0 ClearCoat = [0.0], IGNORED;
    CustomData1 ClearCoatRoughness = [0.0], IGNORED;
    Displacement = [0.0], IGNORED;
    CustomizedUV0 = [0.0; 2], IGNORED;
    CustomizedUV1 = [0.0; 2], IGNORED;
    CustomizedUV2 = [0.0; 2], IGNORED;
    CustomizedUV3 = [0.0; 2], IGNORED;
    CustomizedUV4 = [0.0; 2], IGNORED;
    CustomizedUV5 = [0.0; 2], IGNORED;
    CustomizedUV6 = [0.0; 2], IGNORED;
    CustomizedUV7 = [0.0; 2], IGNORED;
}

impl FieldRow {
    pub fn width(&self) -> usize {
        self.default.len()
    }

    pub fn is_ignored(&self) -> bool {
        self.doc == IGNORED
    }
}

pub(crate) fn find(name: &str) -> Option<&'static FieldRow> {
    FIELDS.iter().find(|row| row.names.contains(&name))
}
