//! Adds the sources of function assets to a scope.
//!
//! Their globals, functions and structs join the scope's lists, so the evaluator inlines them like any helper. But each
//! source keeps a namespace of its own. A header that several include is added once, to the first.

use passlab_dsp::syntax::{DeclarationKind, Linkage, Name, SourceFile};
use passlab_model::source::Location;
use rustc_hash::FxHashMap;

use super::{Global, Item, Scope};
use crate::material::externs::{Asset, Linked};
use crate::material::report::Report;
use crate::material::unit::Unit;

type Namespace<'a> = FxHashMap<&'a str, (Item, Location)>;

#[derive(Default)]
pub(super) struct Links<'a> {
    namespaces: Vec<Namespace<'a>>,
    /// The namespace of each file, by its path. The unit's own files have none.
    owners: FxHashMap<&'a str, Option<usize>>,
    functions: FxHashMap<&'a Asset, usize>,
}

impl<'a> Scope<'a> {
    /// What a name means in the code of `file`.
    pub fn item_in(&self, file: &SourceFile, name: &str) -> Option<Item> {
        match self.links.owners.get(&*file.path) {
            Some(&Some(owner)) => self.links.namespaces[owner].get(name).map(|(item, _)| *item),
            _ => self.item(name),
        }
    }

    /// The function that this asset is built from.
    pub fn source_of(&self, asset: &Asset) -> Option<usize> {
        self.links.functions.get(asset).copied()
    }

    pub(in crate::material) fn link(&mut self, unit: &'a Unit, report: &mut Report) {
        if unit.linked.is_empty() {
            return;
        }
        self.links.owners.extend(unit.files.iter().map(|file| (&*file.path, None)));
        for linked in &unit.linked {
            self.add_namespace(linked, report);
            let is_source = |function: &super::Function| {
                function.syntax.linkage == Linkage::Export
                    && Asset::of_export(&function.file.path, function.doc, function.syntax).as_ref()
                        == Some(&linked.asset)
            };
            if let Some(index) = self.functions.iter().rposition(is_source) {
                self.links.functions.insert(&linked.asset, index);
            }
        }
    }

    fn add_namespace(&mut self, linked: &'a Linked, report: &mut Report) {
        let (known, new): (Vec<_>, Vec<_>) =
            linked.files.iter().partition(|file| self.links.owners.contains_key(&*file.path));
        let mut shared = Namespace::default();
        for file in known {
            for name in file.declarations.iter().flat_map(|declaration| declared_names(&declaration.kind)) {
                let item = self.item_in(file, &name.text).unwrap_or(Item::Broken);
                shared.insert(&name.text, (item, file.locate(name.span)));
            }
        }
        let (own, headers) = (std::mem::replace(&mut self.items, shared), self.headers.take());
        let first_global = self.globals.len();
        for (index, &file) in new.iter().enumerate() {
            self.links.owners.insert(&file.path, Some(self.links.namespaces.len()));
            for declaration in &file.declarations {
                for name in self.add(file, declaration, index + 1 < new.len(), report) {
                    self.items.entry(&name.text).or_insert((Item::Broken, file.locate(name.span)));
                }
            }
        }
        self.share_parameters(first_global);
        self.links.namespaces.push(std::mem::replace(&mut self.items, own));
        self.headers = headers;
    }

    /// In Unreal, a material and its functions have one parameter for each name.
    fn share_parameters(&mut self, first: usize) {
        let (earlier, added) = self.globals.split_at(first);
        for global in added.iter().filter(|global| global.is_uniform()) {
            let is_twin = |other: &Global| {
                other.is_uniform()
                    && other.public_name() == global.public_name()
                    && other.variables.ty.text == global.variables.ty.text
            };
            let entry = self.items.get_mut(global.declarator.name.text.as_str());
            if let (Some(twin), Some((item, _))) = (earlier.iter().position(is_twin), entry) {
                *item = Item::Global(twin);
            }
        }
    }
}

fn declared_names(kind: &DeclarationKind) -> Vec<&Name> {
    match kind {
        DeclarationKind::Variables(variables) => variables.declarators.iter().map(|each| &each.name).collect(),
        DeclarationKind::Function(function) => vec![&function.name],
        DeclarationKind::Struct(syntax) => vec![&syntax.name],
        DeclarationKind::Broken(names) => names.iter().collect(),
        _ => Vec::new(),
    }
}
