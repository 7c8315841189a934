//! Compiling the text of a test.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use passlab_hlsl::{Bound, Chunk, Host, Includes, Input, Module, Options, Output};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{LineIndex, resolve};

pub const PATH: &str = "Test.usf";

/// Files that can be included, as path and text.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Includes for Files<'_> {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        let path = resolve(from, written);
        let found = self.0.iter().find(|(name, _)| *name == path);
        found.map(|&(name, text)| Chunk::file(name, text)).ok_or_else(|| format!("there is no file `{path}`"))
    }
}

/// With `PASSLAB_WGSL_DIR` set, all WGSL is also left there, for the browser's tests to compile.
pub fn compile_chunks(chunks: &[Chunk], includes: &Files, options: &Options) -> Output {
    let output = passlab_hlsl::compile(&Input { chunks, defines: &[], includes }, options);
    if let Some((folder, module)) = std::env::var_os("PASSLAB_WGSL_DIR").zip(output.module.as_ref()) {
        let source: String = chunks.iter().map(|chunk| &*chunk.text).collect();
        let [source, wgsl] =
            [&source, &module.wgsl].map(|text| BuildHasherDefault::<DefaultHasher>::new().hash_one(text));
        let test = std::thread::current().name().unwrap_or("test").replace("::", "-");
        let file = std::path::Path::new(&folder).join(format!("{test}-{source:016x}.{wgsl:016x}.wgsl"));
        std::fs::write(file, &module.wgsl).unwrap();
    }
    output
}

pub fn compile(source: &str, options: &Options) -> Output {
    compile_chunks(&[Chunk::file(PATH, source)], &Files(&[]), options)
}

pub fn hosted(resources: &[(&str, Bound)]) -> Options {
    let resources = resources.iter().map(|&(name, bound)| (name.to_owned(), bound)).collect();
    Options { host: Some(Host { resources, ..Host::default() }), ..Options::default() }
}

pub fn line(source: &str, diagnostic: &Diagnostic) -> u32 {
    LineIndex::new(source).position(diagnostic.location.span.start).line
}

pub fn describe(source: &str, output: &Output) -> String {
    let describe = |it: &Diagnostic| format!("line {}: {} {}\n", line(source, it), it.code, it.message);
    output.diagnostics.iter().map(describe).collect()
}

#[track_caller]
pub fn module(source: &str, options: &Options) -> Module {
    let output = compile(source, options);
    output.module.clone().unwrap_or_else(|| panic!("{}", describe(source, &output)))
}
