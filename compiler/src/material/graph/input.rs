//! What a graph can read of the view and of the mesh, and how each stage spells it.

#[derive(Debug)]
pub(crate) struct Input {
    pub name: &'static str,
    pub width: usize,
    /// The HLSL in a pixel shader. `PL_In` is the pixel or the vertex.
    pub hlsl: &'static str,
    /// The HLSL in a vertex shader, if it differs there.
    pub vertex: Option<&'static str>,
    /// The HLSL for last frame's vertex, if it differs from this frame's.
    pub previous: Option<&'static str>,
    /// For an input that needs a mesh, the constant that a post-process material gets instead.
    pub without_mesh: Option<[f64; 4]>,
}

/// Names are unique, so they identify rows when a graph merges equal nodes.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Input {}

impl std::hash::Hash for Input {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

const ANYWHERE: Input = Input { name: "", width: 0, hlsl: "", vertex: None, previous: None, without_mesh: None };

macro_rules! inputs {
    ($($row:ident $width:literal $hlsl:literal $(, $field:ident = $value:expr)*;)+) => {
        $(pub(crate) static $row: Input =
            Input { name: stringify!($row), width: $width, hlsl: $hlsl, $($field: Some($value),)* ..ANYWHERE };)+
    };
}

const ZERO: [f64; 4] = [0.0; 4];
const X: [f64; 4] = [1.0, 0.0, 0.0, 1.0];
const Y: [f64; 4] = [0.0, 1.0, 0.0, 0.0];
const Z: [f64; 4] = [0.0, 0.0, 1.0, 0.0];

inputs! {
    // Positions are relative to the camera. Subtract TRANSLATION to get a world position.
    POSITION 3 "PL_In.Position", without_mesh = ZERO;
    NORMAL 3 "PL_In.Normal", without_mesh = Z;
    TANGENT 4 "PL_In.Tangent", without_mesh = X;
    UV 4 "PL_In.UV", without_mesh = ZERO;
    COLOR 4 "PL_In.Color", without_mesh = [1.0; 4];
    FACING 1 "(PL_Front ? 1.0 : -1.0)", vertex = "1.0", without_mesh = X;
    // The emitter puts the material's own normal in its place.
    PIXEL_NORMAL 3 "", without_mesh = Z;

    // Only vertices have these three.
    MESH_POSITION 3 "PL_In.MeshPosition", without_mesh = ZERO;
    BIND_POSITION 3 "PL_In.BindPosition", without_mesh = ZERO;
    BIND_NORMAL 3 "PL_In.BindNormal", without_mesh = Z;

    RANDOM 1 "PL_Records[PL_In.Record].Random", without_mesh = ZERO;
    BOUNDS_CENTER 3 "PL_Records[PL_In.Record].BoundsCenter", without_mesh = ZERO;
    BOUNDS_EXTENT 3 "PL_Records[PL_In.Record].BoundsExtent", without_mesh = ZERO;
    OBJECT_X 3 "PL_Records[PL_In.Record].World[0].xyz", vertex = "PL_In.World[0].xyz", without_mesh = X;
    OBJECT_Y 3 "PL_Records[PL_In.Record].World[1].xyz", vertex = "PL_In.World[1].xyz", without_mesh = Y;
    OBJECT_Z 3 "PL_Records[PL_In.Record].World[2].xyz", vertex = "PL_In.World[2].xyz", without_mesh = Z;
    OBJECT_ORIGIN 3 "PL_Records[PL_In.Record].World[3].xyz", vertex = "PL_In.World[3].xyz", without_mesh = ZERO;
    TRANSLATED_ORIGIN 3 "PL_Origin(PL_Records[PL_In.Record].World)", vertex = "PL_In.Origin";
    INSTANCE_X 3 "PL_Records[PL_In.Record].Instance[0].xyz", without_mesh = X;
    INSTANCE_Y 3 "PL_Records[PL_In.Record].Instance[1].xyz", without_mesh = Y;
    INSTANCE_Z 3 "PL_Records[PL_In.Record].Instance[2].xyz", without_mesh = Z;
    INSTANCE_ORIGIN 3 "PL_Records[PL_In.Record].Instance[3].xyz", without_mesh = ZERO;

    VIEWPORT_UV 2 "PL_ViewportUV", vertex = "PL_Project(PL_In.Position, View.TranslatedWorldToClip)",
        previous = "PL_Project(PL_In.Position, View.PrevTranslatedWorldToClip)";
    // Only a post-process material has this one.
    TARGET_PIXEL 2 "PL_PixelPosition";
    // Only the functions behind SceneTextureLookup have these two.
    TEXTURE_UV 2 "PL_TextureUV";
    LOOKUP_VIEWPORT_UV 2 "BufferUVToViewportUV(PL_TextureUV)";
    TIME 1 "View.GameTime", previous = "View.PrevFrameGameTime";
    REAL_TIME 1 "View.RealTime", previous = "(View.RealTime - View.GameTime + View.PrevFrameGameTime)";
    DELTA_TIME 1 "View.DeltaTime";
    TRANSLATION 3 "(View.PreViewTranslationHigh + View.PreViewTranslationLow)",
        previous = "(View.PrevPreViewTranslationHigh + View.PrevPreViewTranslationLow)";
    VIEW_RIGHT 3 "View.ViewRight", previous = "View.PrevTranslatedWorldToView._m00_m10_m20";
    VIEW_UP 3 "View.ViewUp", previous = "View.PrevTranslatedWorldToView._m01_m11_m21";
    VIEW_FORWARD 3 "View.ViewForward", previous = "View.PrevTranslatedWorldToView._m02_m12_m22";
    VIEW_SIZE 4 "View.ViewSizeAndInvSize";
    BUFFER_SIZE 4 "View.BufferSizeAndInvSize";
    VIEW_OFFSET 2 "View.ViewRectMin.xy";
    PROJECTION_SCALE 2 "View.ViewToClipNoAA._m00_m11";
    TEMPORAL_SAMPLE 4 "View.TemporalAAParams";
    PRE_EXPOSURE 1 "View.PreExposure";
    RESOLUTION_FRACTION 1 "View.ResolutionFractionAndInv.x";
    NEAR_PLANE 1 "View.NearPlane";
    SUN_DIRECTION 3 "View.AtmosphereLightDirection[0].xyz";
    SUN_ILLUMINANCE 3 "(View.DirectionalLightColor.rgb * PI)";
    SECOND_SUN_DIRECTION 3 "View.AtmosphereLightDirection[1].xyz";
}
