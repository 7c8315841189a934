//! What to compile, and for whom.

use std::collections::BTreeMap;

use passlab_model::diagnostic::Code;
use passlab_model::frame::Format;
use passlab_model::shader::Stage;
use passlab_model::source::Location;
use passlab_model::trace::Tracepoint;
use passlab_model::watch::WatchChoice;

use crate::codes;

/// The default options compile a stand-alone shader's `main`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Without one, the code is only checked.
    pub entry: Option<String>,
    /// Where to report a missing entry. Without it, that is the start of the code.
    pub entry_location: Option<Location>,
    /// Without one, the entry's attributes and semantics decide.
    pub stage: Option<Stage>,
    /// The bind group of every resource.
    pub group: u32,
    /// Takes the place of `[numthreads]`.
    pub threads: Option<[u32; 3]>,
    /// How many turns a thread may take in all loops that are not provably short. `None` leaves loops unguarded.
    pub loop_budget: Option<u32>,
    /// Set when a renderer runs the shader from its [`Binding`](crate::Binding) list.
    pub host: Option<Host>,
    pub internal: InternalNames,
    pub watch: Option<Watch>,
    /// Instruments a pixel or a compute shader, so that one invocation records what it does in [`TRACE`](crate::TRACE).
    pub trace: Option<Tracing>,
    /// Whether to fill [`Output::symbols`](crate::Output::symbols).
    pub symbols: bool,
    /// Without an entry, checks the functions as a hosted shader checks those that it does not reach.
    pub unreached: bool,
    pub dxc: Dxc,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: Some("main".to_owned()),
            entry_location: None,
            stage: None,
            group: 0,
            threads: None,
            loop_budget: None,
            host: None,
            internal: InternalNames::default(),
            watch: None,
            trace: None,
            symbols: false,
            unreached: false,
            dxc: Dxc::Unused,
        }
    }
}

/// How DXC will compile the same code. What it is then sure to refuse is an error, though one that does not stop
/// drawing. What else it may refuse is a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dxc {
    Unused,
    Hlsl2021,
    /// Unreal may compile a material as either.
    Hlsl2018Or2021,
}

impl Dxc {
    pub(crate) fn is_sure_to_refuse(self, code: Code) -> bool {
        match self {
            Self::Unused => false,
            Self::Hlsl2021 => true,
            Self::Hlsl2018Or2021 => codes::TAKEN_AS_HLSL_2018.iter().all(|rule| rule.code != code),
        }
    }
}

/// A renderer that binds whatever the shader asks for.
///
/// With a host, only the resources that the entry reaches are numbered; errors in functions that it does not reach
/// are warnings; a large group that shares no memory is split; an output that is also read is backed by a buffer;
/// large constants are read from [`TABLES`](crate::TABLES);
/// a spent loop budget sets [`LOOP_FLAG`](crate::LOOP_FLAG); and every pixel output is widened to `float4`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Host {
    /// By [`Binding::name`](crate::Binding::name). Other textures are filterable, and other samplers linear.
    pub resources: BTreeMap<String, Bound>,
    /// Bit n is set if the target of pixel output n holds 16-bit floats.
    pub half_targets: u8,
    /// The code never loads a texel outside a texture, so its loads need not ask for the size.
    pub loads_inside: bool,
}

/// The names in library and generated text that a user's code cannot see, and that are never suggested.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct InternalNames {
    pub prefix: Option<&'static str>,
    /// Names that the user chose, though generated text declares them.
    pub except: Vec<String>,
}

impl InternalNames {
    pub fn covers(&self, name: &str) -> bool {
        self.prefix.is_some_and(|prefix| name.starts_with(prefix)) && !self.except.iter().any(|other| other == name)
    }
}

/// What the host will bind to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// The shader itself filters one that the device cannot.
    Texture {
        filterable: bool,
    },
    /// A texture with a byte in `r` as 0 to 1, which loads as a stencil view does: with the whole number in `g`.
    Stencil,
    Sampler {
        linear: bool,
        wrap: bool,
    },
    /// A `RWTexture2D`, with the format that its buffer was declared with.
    Output(Format),
}

/// Shows a value in place of the shader's first output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Watch {
    /// Picks the smallest numeric expression or declared variable that covers it. The name in a declaration
    /// stands for every value that the variable is given.
    pub location: Location,
    pub choice: WatchChoice,
    /// For a compute shader, the `RWTexture2D` whose stores write the watched value.
    pub output: Option<String>,
}

/// Generated code places a [`Marker`] by declaring a local with this name, followed by the marker's index.
pub const TRACE_MARKER: &str = "PL_Marker";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tracing {
    /// Goes into the record, so that a host can tell apart the shaders that share one.
    pub program: u32,
    /// Generated parameters whose names start with this are left out, as internal ones are.
    pub hidden_prefix: Option<&'static str>,
    pub markers: Vec<Marker>,
    /// The generated constants that are recorded at the start. Each has its declared name, and then the user's.
    pub inputs: Vec<(String, String)>,
}

/// Ties generated code to the source that it was made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// The statements that follow were made from this place.
    Source(Location),
    /// If the marker's variable is an array, its elements are the event's values.
    Tracepoint(Tracepoint),
}
