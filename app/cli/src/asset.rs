//! A compiled pipeline on disk: `Game/Fx/A.json`, with its WGSL in `Game/Fx/A.wgsl/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use passlab_model::compiled::{CompiledPipeline, CompiledProject, PassProgram};
use passlab_model::pipeline::Pipeline;
use passlab_model::shader::ShaderId;
use passlab_model::source::{FilePath, is_project_path, stem};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::disk;

const SCHEMA: &str = "passlab-pipeline";
const VERSION: u64 = 1;

/// Unreal's package path, such as `/Game/Fx/A`.
#[derive(Clone, Debug, PartialEq)]
pub struct Package(String);

impl Package {
    pub fn of_source(path: &str) -> Self {
        let inside = path.trim_start_matches("../");
        Self(passlab_model::roots::asset_path(inside.rsplit_once('.').map_or(inside, |(name, _)| name)))
    }

    /// Takes `/Game/Fx/A`, `/Game/Fx/A.A`, or either as Unreal copies it: `Class'/Game/Fx/A.A'`.
    pub fn parse(written: &str) -> anyhow::Result<Self> {
        let path = written.split('\'').nth(1).unwrap_or(written);
        let package = match path.rsplit_once('.') {
            Some((package, name)) if package.ends_with(&format!("/{name}")) => package,
            _ => path,
        };
        let is_package = package.strip_prefix('/').is_some_and(is_project_path);
        ensure!(is_package, "`{written}` is not an asset path; those look like /Game/Fx/CP_Name");
        Ok(Self(package.to_owned()))
    }

    /// The render target that Unreal makes for an exported buffer.
    pub fn export(&self, buffer: &str) -> Self {
        Self(format!("{}_{buffer}", self.0))
    }

    pub fn path(&self) -> &str {
        &self.0
    }

    /// Returns Unreal's object path, such as `/Game/Fx/A.A`.
    pub fn object(&self) -> String {
        format!("{}.{}", self.0, self.0.rsplit('/').next().unwrap_or_default())
    }

    pub fn file(&self, folder: &Path, extension: &str) -> PathBuf {
        folder.join(format!("{}.{extension}", &self.0[1..]))
    }
}

/// The files of one compiled pipeline, ready to be written.
pub struct Asset {
    json_file: PathBuf,
    json: String,
    shader_folder: PathBuf,
    shaders: BTreeMap<PathBuf, String>,
}

impl Asset {
    pub fn new(folder: &Path, project: &CompiledProject, pipeline: &CompiledPipeline) -> Self {
        let package = Package::of_source(&pipeline.path);
        let mut materials = BTreeMap::new();
        let mut ids: Vec<ShaderId> = Vec::new();
        for program in &pipeline.programs {
            let (material, shader) = match program {
                PassProgram::Hlsl(shader) => (None, Some(*shader)),
                PassProgram::PostProcess { material, shader } => (Some(material), Some(*shader)),
                PassProgram::Mesh { override_material } => (override_material.as_ref(), None),
                PassProgram::Fixed | PassProgram::Unavailable { .. } => (None, None),
            };
            ids.extend(shader);
            materials.extend(material.and_then(|name| project.materials.get_key_value(name)));
        }
        let mesh_programs = materials.values().flat_map(|material| &material.programs);
        ids.extend(mesh_programs.flat_map(|program| [Some(program.vertex), program.pixel]).flatten());

        let shader_folder = package.file(folder, "wgsl");
        let mut shaders = BTreeMap::new();
        let mut descriptions = BTreeMap::new();
        for id in ids {
            let name = format!("{}.wgsl", String::from(id));
            let mut description = json!(project.shaders[&id]);
            description["wgsl"] = json!(format!("{}.wgsl/{name}", stem(&pipeline.path)));
            descriptions.insert(id, description);
            shaders.insert(shader_folder.join(name), project.shaders[&id].wgsl.clone());
        }
        let json = disk::to_json(&json!({
            "schema": SCHEMA,
            "version": VERSION,
            "source": pipeline.path,
            "pipeline": pipeline.description,
            "programs": pipeline.programs,
            "materials": materials,
            "shaders": descriptions,
        }));
        Self { json_file: package.file(folder, "json"), json, shader_folder, shaders }
    }

    pub fn is_on_disk(&self) -> bool {
        let mut files = self.shaders.iter().chain([(&self.json_file, &self.json)]);
        files.all(|(path, text)| disk::read(path).is_ok_and(|bytes| bytes == text.as_bytes()))
    }

    /// Shaders are named by their content and written first, so every shader that the JSON on disk names exists.
    pub fn write(&self) -> anyhow::Result<()> {
        self.shaders.iter().try_for_each(|(path, wgsl)| disk::write(path, wgsl))?;
        disk::write(&self.json_file, &self.json)?;
        let present = disk::list(&self.shader_folder).into_iter().map(|name| self.shader_folder.join(&*name));
        for outdated in present.filter(|path| !self.shaders.contains_key(path)) {
            std::fs::remove_file(&outdated).with_context(|| format!("cannot delete {}", outdated.display()))?;
        }
        Ok(())
    }
}

/// The part of an asset's JSON that `decompile` reads.
#[derive(Deserialize)]
pub struct StoredPipeline {
    pub source: FilePath,
    pub pipeline: Pipeline,
}

impl StoredPipeline {
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        let json: Value = serde_json::from_str(&disk::read_text(file)?).context("it is not JSON")?;
        ensure!(json["schema"] == SCHEMA, "it is not a compiled pipeline");
        match json["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(json).context("it is damaged"),
            _ => bail!("it has format version {}, and this dsc reads version {VERSION}", json["version"]),
        }
    }
}
