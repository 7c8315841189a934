//! The keys of a pass that name something else: a material, a shader, an entry, buffers, or objects of the scene.

use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::pipeline::{
    Binding, ComputePass, Dispatch, FilterTerm, MaterialReference, MeshMode, MeshPass, Pass, PassCode, PassKind,
    Pipeline,
};
use passlab_model::source::{FileKind, FilePath, stem};

use crate::panels::form::Field;
use crate::panels::part::Part;
use crate::viewer::Viewer;

const NO_MATERIAL: &str = "(none)";
const PREVIOUS: &str = ".Previous";

/// The project's files, as a pipeline would name them.
pub struct Choices {
    materials: Vec<String>,
    shaders: Vec<String>,
}

impl Choices {
    pub fn new<'a>(pipeline: &str, files: impl Iterator<Item = &'a FilePath> + Clone) -> Self {
        let is_material =
            |path: &&FilePath| matches!(FileKind::of(path), Some(FileKind::Material | FileKind::Instance));
        let is_shader = |path: &&FilePath| [".usf", ".ush"].iter().any(|end| path.to_ascii_lowercase().ends_with(end));
        Self {
            materials: files.clone().filter(is_material).map(|path| stem(path).to_owned()).collect(),
            shaders: files.filter(is_shader).map(|path| relative(pipeline, path)).collect(),
        }
    }
}

/// The path by which the file `from` names the file `to`.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len().saturating_sub(shared + 1)) + &to[shared..].join("/")
}

pub fn filter(viewer: Viewer, pass: &Pass) -> Option<Field> {
    let name = pass.name.clone();
    let set = move |text| viewer.app.edits.edit_filter(name.clone(), text);
    let field = Field::text("Filter", &filter_text(pass.mesh()?), set);
    Some(field.hint("Stencil(value, mask), Layer(A | B) and List(Name), joined by & and |."))
}

pub fn material(pass: &Pass, choices: &Choices, part: &Part<Pass>) -> Option<Field> {
    let material = pass.material().map_or(NO_MATERIAL, |material| &material.written);
    match &pass.kind {
        PassKind::FullscreenMaterial(_) => {
            let set = part.setter(|pass, name| pass.kind = PassKind::FullscreenMaterial(reference(name)));
            Some(Field::choice("Material", material, choices.materials.clone(), set))
        }
        PassKind::Mesh(_) => {
            let options = [&[NO_MATERIAL.to_owned()], &choices.materials[..]].concat();
            Some(Field::choice("Material", material, options, part.setter(set_mesh_material)))
        }
        PassKind::Fullscreen(_) | PassKind::Compute(_) | PassKind::Clear(_) | PassKind::Copy => None,
    }
}

pub fn shader(pass: &Pass, choices: &Choices, part: &Part<Pass>) -> Option<Field> {
    let PassCode::File { written, .. } = pass.code()? else { return None };
    let set = part.inner(Pass::code_mut).setter(|code, path| {
        if let PassCode::File { written, .. } = code {
            *written = path;
        }
    });
    Some(Field::choice("Shader", written, choices.shaders.clone(), set))
}

pub fn entry(pass: &Pass, part: &Part<Pass>) -> Option<Field> {
    let set = part.inner(Pass::code_mut).setter(|code, name: String| {
        if let PassCode::File { entry, .. } | PassCode::Block { entry, .. } | PassCode::Shared { entry } = code {
            *entry = name.trim().to_owned();
        }
    });
    Some(Field::text("Entry", pass.code()?.entry()?, set))
}

fn reference(written: String) -> MaterialReference {
    MaterialReference { written, object: String::new(), span: Default::default() }
}

/// Changes the mode along with the material, because only `Own` works without a material, and it ignores one.
fn set_mesh_material(pass: &mut Pass, name: String) {
    let PassKind::Mesh(mesh) = &mut pass.kind else { return };
    mesh.material = (name != NO_MATERIAL).then(|| reference(name));
    mesh.mode = match (&mesh.material, mesh.mode) {
        (None, _) => MeshMode::Own,
        (Some(_), MeshMode::Own) => MeshMode::Override,
        (Some(_), mode) => mode,
    };
}

fn filter_text(mesh: &MeshPass) -> String {
    let name = |name: &String| {
        let is_word = name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if is_word { name.clone() } else { format!("{name:?}") }
    };
    let term = |term: &FilterTerm| match term {
        FilterTerm::Stencil { value, mask: u8::MAX } => format!("Stencil({value})"),
        FilterTerm::Stencil { value, mask } => format!("Stencil({value}, {mask})"),
        FilterTerm::Layer(names) => format!("Layer({})", names.iter().map(name).collect::<Vec<_>>().join(" | ")),
        FilterTerm::List(list) => format!("List({})", name(list)),
    };
    let clause = |terms: &Vec<FilterTerm>| terms.iter().map(term).collect::<Vec<_>>().join(" & ");
    mesh.filter.iter().map(clause).collect::<Vec<_>>().join(" | ")
}

/// A list of buffers for each `read` and `write`. The slot keeps its name, so the pass's code still compiles.
pub fn of_bindings(pipeline: &Pipeline, pass: &Pass, part: &Part<Pass>) -> Vec<Field> {
    let colors = || pipeline.buffers.iter().filter(|buffer| buffer.format != Format::Depth32);
    let built_in = BuiltIn::ALL.iter().filter(|&&buffer| buffer != BuiltIn::CustomStencil).map(BuiltIn::to_string);
    let writable: Vec<String> = colors().map(|buffer| buffer.name.clone()).chain(built_in).collect();
    let earlier = colors().filter(|buffer| buffer.history).map(|buffer| format!("{}{PREVIOUS}", buffer.name));
    let readable: Vec<String> = writable.iter().cloned().chain(earlier).collect();
    let mut fields = Vec::new();
    for (is_read, bindings, options) in [(true, &pass.reads, readable), (false, &pass.writes, writable)] {
        for (index, binding) in bindings.iter().enumerate() {
            let slot = if has_slots(pass, is_read) { &binding.slot[..] } else { "" };
            let label = format!("{} {slot}", if is_read { "read" } else { "write" });
            let now = format!("{}{}", binding.buffer, if binding.previous { PREVIOUS } else { "" });
            let set = part.setter(move |pass, name: String| bind(pass, is_read, index, &name));
            fields.push(Field::choice(label.trim_end(), &now, options.clone(), set));
        }
    }
    fields
}

/// Whether HLSL or a material refers to these bindings by their slot names.
fn has_slots(pass: &Pass, is_read: bool) -> bool {
    match pass.kind {
        PassKind::Clear(_) | PassKind::Copy => false,
        PassKind::FullscreenMaterial(_) => is_read,
        PassKind::Fullscreen(_) | PassKind::Compute(_) | PassKind::Mesh(_) => true,
    }
}

fn bind(pass: &mut Pass, is_read: bool, index: usize, name: &str) {
    let keeps_slot = has_slots(pass, is_read);
    let Some(binding) = if is_read { &mut pass.reads } else { &mut pass.writes }.get_mut(index) else { return };
    let buffer = name.trim_end_matches(PREVIOUS).to_owned();
    // A dispatch over the buffer that is written follows the write.
    if let PassKind::Compute(ComputePass { dispatch: Dispatch::Buffer { name: sized_by, .. }, .. }) = &mut pass.kind
        && !is_read
        && *sized_by == binding.buffer
    {
        sized_by.clone_from(&buffer);
    }
    let slot = if keeps_slot { &binding.slot } else { &buffer }.clone();
    *binding = Binding { slot, previous: buffer != name, buffer, span: binding.span };
}
