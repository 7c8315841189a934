//! Function assets. One `.dss` exports the function, and others declare it `extern` with the asset's path.

use passlab_dsp::syntax::{DeclarationKind, Linkage, SourceFile};
use passlab_model::source::{FileKind, Location, Span};

use crate::material::Library;
use crate::material::externs::Asset;

/// The `export` function or an `extern` declaration of an asset.
pub(super) struct AssetFunction {
    asset: Asset,
    is_export: bool,
    pub name: String,
    pub location: Location,
    /// Where the `@asset` tag of an `extern` spells the asset's name. An `export` has none.
    pub in_tag: Vec<Location>,
    /// It is the `export`, and the asset has its name.
    pub names_asset: bool,
}

/// The `export` function that the `extern` at `declaration` stands for, if the project has it.
pub(super) fn source_of_extern(library: &Library, declaration: &Location) -> Option<AssetFunction> {
    let functions = asset_functions(&*library.open(&declaration.path)?);
    let own = functions.into_iter().find(|function| function.location == *declaration && !function.is_export)?;
    let sources = asset_functions(&*library.source_of(&own.asset)?);
    sources.into_iter().find(|function| function.is_export && function.asset == own.asset)
}

/// Every declaration of the asset that is declared at `declaration`, that one included.
pub(super) fn declarations_of_asset(library: &Library, declaration: &Location) -> Vec<AssetFunction> {
    let own = library.open(&declaration.path).map(|file| asset_functions(&file)).unwrap_or_default();
    let Some(own) = own.into_iter().find(|function| function.location == *declaration) else { return Vec::new() };
    let paths = library.paths().iter();
    let paths = paths.filter(|path| matches!(FileKind::of(path), Some(FileKind::Material | FileKind::Header)));
    let all = paths.filter_map(|path| library.open(path)).flat_map(|file| asset_functions(&file));
    all.filter(|function| function.asset == own.asset).collect()
}

fn asset_functions(file: &SourceFile) -> Vec<AssetFunction> {
    let mut found = Vec::new();
    for declaration in &file.declarations {
        let (DeclarationKind::Function(function), doc) = (&declaration.kind, &declaration.doc) else { continue };
        let (asset, tag) = match function.linkage {
            Linkage::Export => (Asset::of_export(&file.path, doc, function), None),
            Linkage::Extern => (Asset::of_extern(doc), doc.tag("asset")),
            Linkage::Internal => continue,
        };
        let Some(asset) = asset else { continue };
        found.push(AssetFunction {
            is_export: function.linkage == Linkage::Export,
            name: function.name.text.clone(),
            location: file.locate(function.name.span),
            in_tag: tag.map(|tag| name_in_path(file, tag.span, &asset)).unwrap_or_default(),
            names_asset: tag.is_none() && doc.tag("name").is_none(),
            asset,
        });
    }
    found
}

/// An object path, such as `/Game/Fn/X.X`, has the name twice.
fn name_in_path(file: &SourceFile, path: Span, asset: &Asset) -> Vec<Location> {
    let (text, name) = (file.slice(path).to_ascii_lowercase(), asset.path().rsplit('/').next().unwrap_or_default());
    let (mut start, mut places) = (text.rfind('/').map_or(0, |slash| slash + 1), Vec::new());
    while !name.is_empty() && text[start..].starts_with(name) {
        let offset = path.start as usize + start;
        places.push(file.locate(Span::new(offset, offset + name.len())));
        if !text[start + name.len()..].starts_with('.') {
            break;
        }
        start += name.len() + 1;
    }
    places
}
