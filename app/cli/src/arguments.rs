//! The verbs, and the options that several of them share.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::{render, verbs};

/// Checks, compiles and renders DreamShader pipelines without an engine.
///
/// Options may also be spelled as DreamShader's own dsc spells them: -Shaders, -DiagnosticsOut=F, -Check=true.
#[derive(Parser)]
#[command(name = "dsc", version, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Report what is wrong with pipelines and materials
    Check(verbs::check::Arguments),
    /// Build pipelines into JSON and WGSL
    #[command(alias = "generate")]
    Compile(verbs::compile::Arguments),
    /// Write pipelines as the compiler understood them
    DumpIr(verbs::dump::IrArguments),
    /// Write the declarations and references of pipelines as JSON
    Index(verbs::dump::Arguments),
    /// Lay sources out in the standard style
    #[command(alias = "format")]
    Fmt(verbs::format::Arguments),
    /// Turn a compiled pipeline back into a .dsp file
    #[command(alias = "export")]
    Decompile(verbs::decompile::Arguments),
    /// Name the assets that Unreal would generate from pipelines
    ListGenerated(verbs::list_generated::Arguments),
    /// List or repair the shader slots that HLSL passes take
    PassRegistry(verbs::pass_registry::Arguments),
    /// Translate a stand-alone HLSL shader to WGSL
    Hlsl(verbs::hlsl::Arguments),
    /// Run a pipeline on a scene, and save or probe what it draws
    Render(render::Arguments),
    /// Check that pipelines give the same result under Unreal's conditions
    Verify(render::verify::Arguments),
    /// Print every value of one pixel or thread of a pass
    Trace(render::trace::Arguments),
    /// Start a pipeline from a template
    New(verbs::new::Arguments),
    /// Make a playground link of a folder
    Share(verbs::share::Arguments),
    /// Write the files of a playground link into a folder
    Unpack(verbs::unpack::Arguments),
    /// Serve editors over the Language Server Protocol
    Lsp(LspArguments),
}

#[derive(Args)]
pub struct LspArguments {
    /// Editors pass this; standard input and output are the only transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[arg(long, hide = true)]
    client_process_id: Option<String>,
}

#[derive(Args, Clone, Default)]
pub struct ProjectOptions {
    /// The source root, or a project's folder [default: that of the file's project, else the file's folder]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// A name for #if conditions
    #[arg(long, alias = "d", value_name = "NAME[=VALUE]", value_parser = define)]
    pub define: Vec<String>,
}

fn define(text: &str) -> Result<String, &'static str> {
    let name = text.split_once('=').map_or(text, |(name, _)| name);
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    is_name.then(|| text.to_owned()).ok_or("a define's name has only letters, digits and `_`, as in LEVEL=2")
}

#[derive(Args, Clone)]
pub struct Inputs {
    /// Source files; check and verify also take Markdown pages
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A source file
    #[arg(long, alias = "file", value_name = "FILE")]
    pub source: Vec<PathBuf>,
    /// Every source of the project and of its plugins; of a package, only its Assets/
    #[arg(long)]
    pub all: bool,
    /// Do not look at materials, shader files and layers
    #[arg(long)]
    pub no_references: bool,
    #[command(flatten)]
    pub project: ProjectOptions,
}

#[derive(Args)]
pub struct AssetFolder {
    /// Where compiled pipelines and the slot registry are [default: Saved/Passlab]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
}
