//! Compiles one shader with our front end, glslang and Slang, turn by turn in one process.

#![expect(unsafe_code, reason = "the peers are C libraries")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::process::{Command, Stdio};
use std::ptr::null_mut;

use libloading::{Library, library_filename};
use passlab_hlsl::{Chunk, Input, NoIncludes, Options};

use crate::{median, milliseconds};

const SHADER: &str = include_str!("post.hlsl");
const SHADER_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/post.hlsl");
const ROUNDS: usize = 31;

type Handle = *mut c_void;

/// Calls a C function, given its parameter types and its result.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $ty:ty),*) $(-> $result:ty)?) => {
        // SAFETY: each signature is that of the library's public header.
        unsafe {
            let name = stringify!($name);
            $library.get::<unsafe extern "C" fn($($ty),*) $(-> $result)?>(name.as_bytes()).expect(name)($($value),*)
        }
    };
}

pub fn run(glslang_folder: &Path, slang_library: &Path) -> anyhow::Result<()> {
    let source = CString::new(SHADER)?;
    let glslang = Glslang::load(glslang_folder)?;
    let slang = Slang::load(slang_library)?;
    let contenders: [(&str, &dyn Fn()); 4] = [
        ("Passlab to validated WGSL", &ours),
        ("The whole `dsc hlsl` process", &our_process),
        ("glslang to SPIR-V", &|| glslang.compile(&source)),
        ("Slang to WGSL", &|| slang.compile(&source)),
    ];
    let warm_time = |compile: &dyn Fn()| {
        compile();
        milliseconds(compile)
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| contenders.map(|(_, compile)| warm_time(compile))).collect();
    let times: [f64; 4] = std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()));
    for ((name, _), time) in contenders.iter().zip(times) {
        println!("{time:8.2} ms  {:6.1} x Slang's speed  {:5.2} x glslang's  {name}", times[3] / time, times[2] / time);
    }
    Ok(())
}

fn ours() {
    let input = Input { chunks: &[Chunk::file("post.hlsl", SHADER)], defines: &[], includes: &NoIncludes };
    assert!(passlab_hlsl::compile(&input, &Options::default()).module.is_some());
}

fn our_process() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dsc"));
    command.args(["hlsl", SHADER_FILE, "--entry", "main"]).stdout(Stdio::null());
    assert!(command.status().is_ok_and(|status| status.success()));
}

struct Glslang {
    library: Library,
    limits: Library,
}

#[repr(C)]
struct GlslangInput {
    /// Language, stage, client, its version, target, its version.
    target: [c_int; 6],
    code: *const c_char,
    /// Default version, profile, whether to force them, forward compatibility, message flags.
    defaults: [c_int; 5],
    limits: Handle,
    include_callbacks: [Handle; 4],
}

impl Glslang {
    const HLSL: c_int = 2;
    const COMPUTE: c_int = 5;
    /// SPIR-V rules, Vulkan rules, and read HLSL.
    const FLAGS: c_int = 1 << 3 | 1 << 4 | 1 << 6;

    fn load(folder: &Path) -> anyhow::Result<Self> {
        // SAFETY: loading runs only the libraries' static initialisers.
        let open = |name: &str| unsafe { Library::new(folder.join(library_filename(name))) };
        let glslang = Self { library: open("glslang")?, limits: open("glslang-default-resource-limits")? };
        call!(glslang.library, glslang_initialize_process() -> c_int);
        Ok(glslang)
    }

    fn compile(&self, source: &CStr) {
        let input = GlslangInput {
            target: [Self::HLSL, Self::COMPUTE, 1, 1 << 22, 1, 1 << 16],
            code: source.as_ptr(),
            defaults: [100, 1, 0, 0, Self::FLAGS],
            limits: call!(self.limits, glslang_default_resource() -> Handle),
            include_callbacks: [null_mut(); 4],
        };
        let library = &self.library;
        let shader = call!(library, glslang_shader_create(&input => &GlslangInput) -> Handle);
        call!(library, glslang_shader_set_entry_point(shader => Handle, c"main".as_ptr() => *const c_char));
        assert_ne!(call!(library, glslang_shader_preprocess(shader => Handle, &input => &GlslangInput) -> c_int), 0);
        assert_ne!(call!(library, glslang_shader_parse(shader => Handle, &input => &GlslangInput) -> c_int), 0);
        let program = call!(library, glslang_program_create() -> Handle);
        call!(library, glslang_program_add_shader(program => Handle, shader => Handle));
        assert_ne!(call!(library, glslang_program_link(program => Handle, Self::FLAGS => c_int) -> c_int), 0);
        // All of the options are off but the third, `disable_optimizer`.
        let mut options = [0_u8; 128];
        options[2] = 1;
        call!(library, glslang_program_SPIRV_generate_with_options(program => Handle, Self::COMPUTE => c_int, options.as_mut_ptr() => *mut u8));
        assert!(call!(library, glslang_program_SPIRV_get_size(program => Handle) -> usize) > 1000);
        call!(library, glslang_program_delete(program => Handle));
        call!(library, glslang_shader_delete(shader => Handle));
    }
}

struct Slang {
    library: Library,
    session: Handle,
}

impl Slang {
    const WGSL: c_int = 28;
    const HLSL: c_int = 2;
    const COMPUTE: c_int = 6;

    fn load(file: &Path) -> anyhow::Result<Self> {
        // SAFETY: loading runs only the library's static initialisers.
        let library = unsafe { Library::new(file) }?;
        let session = call!(library, spCreateSession(null_mut() => Handle) -> Handle);
        Ok(Self { library, session })
    }

    fn compile(&self, source: &CStr) {
        type Text = *const c_char;
        let (library, name) = (&self.library, c"post.hlsl".as_ptr());
        let request = call!(library, spCreateCompileRequest(self.session => Handle) -> Handle);
        call!(library, spAddCodeGenTarget(request => Handle, Self::WGSL => c_int) -> c_int);
        let unit = call!(library, spAddTranslationUnit(request => Handle, Self::HLSL => c_int, name => Text) -> c_int);
        call!(library, spAddTranslationUnitSourceString(request => Handle, unit => c_int, name => Text, source.as_ptr() => Text));
        call!(library, spAddEntryPoint(request => Handle, unit => c_int, c"main".as_ptr() => Text, Self::COMPUTE => c_int) -> c_int);
        assert_eq!(call!(library, spCompile(request => Handle) -> c_int), 0);
        call!(library, spDestroyCompileRequest(request => Handle));
    }
}
