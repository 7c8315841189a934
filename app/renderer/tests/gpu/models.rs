//! glTF files, from their bytes to the G-buffer.

use passlab_model::assets::{Assets, Image, Model};
use passlab_renderer::plan::{Stage, StepId};
use serde_json::{Value, json};

use crate::harness::{Lab, assert_near};

/// A glTF file that is being put together.
pub struct Gltf {
    pub json: Value,
    numbers: Vec<f32>,
    image: Image,
}

impl Gltf {
    /// A square of 2 m that faces glTF's Z, with U from 0 at its left to 1 at its right. Its image is red, then blue.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [],
            "images": [{"uri": "A.png"}], "samplers": [{}], "textures": [{"source": 0, "sampler": 0}], "materials": [{}],
        });
        let image = Image::new([2, 1], vec![255, 0, 0, 255, 0, 0, 255, 255]);
        let mut file = Self { json, numbers: Vec::new(), image };
        let attributes = json!({
            "POSITION": file.per_corner("VEC3", |x, y| [x, y, 0.0]),
            "NORMAL": file.per_corner("VEC3", |_, _| [0.0, 0.0, 1.0]),
            "TEXCOORD_0": file.per_corner("VEC2", |x, y| [0.5 + x / 2.0, 0.5 - y / 2.0]),
        });
        file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "mode": 6, "material": 0}]}]);
        file
    }

    pub fn per_corner<const N: usize>(&mut self, ty: &str, value: fn(f32, f32) -> [f32; N]) -> Value {
        self.accessor(ty, &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| value(x, y)))
    }

    pub fn accessor<const N: usize>(&mut self, ty: &str, elements: &[[f32; N]]) -> Value {
        let (offset, count) = (self.numbers.len() * 4, elements.len());
        self.numbers.extend(elements.as_flattened());
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors
            .push(json!({"bufferView": 0, "byteOffset": offset, "type": ty, "componentType": 5126, "count": count}));
        json!(accessors.len() - 1)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Binds the square to node 1, a child of node 2.
    pub fn skin(&mut self) {
        self.primitive()["attributes"]["JOINTS_0"] = self.per_corner("VEC4", |_, _| [0.0; 4]);
        self.primitive()["attributes"]["WEIGHTS_0"] = self.per_corner("VEC4", |_, _| [1.0, 0.0, 0.0, 0.0]);
        self.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {"children": [1]}]);
        self.json["skins"] = json!([{"joints": [1]}]);
    }

    /// Returns assets that have the file as `A.gltf`.
    pub fn assets(&self) -> Assets {
        let (mut json, length) = (self.json.clone(), self.numbers.len() * 4);
        json["buffers"] = json!([{"uri": "A.bin", "byteLength": length}]);
        json["bufferViews"] = json!([{"buffer": 0, "byteLength": length}]);
        let read = |path: &str| match path {
            "A.bin" => Some(bytemuck::cast_slice(&self.numbers).to_vec()),
            _ => passlab_media::encode_png(&self.image).ok(),
        };
        let model: Model = passlab_media::decode_model("A.gltf", json.to_string().as_bytes(), &read).unwrap();
        assert_eq!(model.warnings, [""; 0]);
        Assets { models: [("A.gltf".to_owned(), model.into())].into(), ..Assets::default() }
    }
}

/// The square fills the view, and its left is on the left.
fn lab() -> Lab {
    let scene = "[view]\neffects = []\n[camera]\nposition = [0, 100, 0]\n[[object]]\nmesh = 'A.gltf'";
    Lab::new(&[("scene.toml", scene)])
}

fn row<const N: usize>(lab: &mut Lab, file: &Gltf, buffer: &str, columns: [u32; N]) -> [[f32; 4]; N] {
    lab.renderer.set_assets(file.assets());
    let texels = lab.texels(buffer);
    columns.map(|x| texels.get(x, 32).unwrap())
}

#[test]
fn samplers_wrap_clamp_mirror_and_filter_as_the_file_says() {
    let (mut lab, mut file) = (lab(), Gltf::square());
    // U is 1/64 at column 0, 31/64 at column 15, and 1 + 17/64 at column 40.
    let twice = json!({"KHR_texture_transform": {"scale": [2, 1]}});
    file.json["materials"][0] =
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": twice}}});
    let cases = [
        (json!({}), [0.531, 0.531, 0.969]),
        (json!({"wrapS": 33071}), [1.0, 0.531, 0.0]),
        (json!({"wrapS": 33648}), [1.0, 0.531, 0.031]),
        (json!({"magFilter": 9728}), [1.0, 1.0, 1.0]),
    ];
    for (sampler, reds) in cases {
        file.json["samplers"][0] = sampler;
        assert_near(row(&mut lab, &file, "GBufferC", [0, 15, 40]).map(|texel| texel[0]), reds, 0.01);
    }
}

#[test]
fn an_unlit_material_has_the_unlit_shading_model_and_its_own_colour() {
    let (mut lab, mut file) = (lab(), Gltf::square());
    assert!(row(&mut lab, &file, "GBufferB", [32])[0][3] > 0.0);
    file.json["materials"][0] = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 1]}, "extensions": {"KHR_materials_unlit": {}},
    });
    assert_eq!(row(&mut lab, &file, "GBufferB", [32])[0][3], 0.0);
    let color = lab.texels_after("SceneColor", StepId::Stage(Stage::Lighting)).get(32, 32).unwrap();
    assert_near([color[0], color[1], color[2]], [0.5, 0.25, 0.0], 1e-3);
}

#[test]
fn a_mirrored_skin_shows_its_front() {
    let mut file = Gltf::square();
    file.skin();
    file.json["nodes"][2]["scale"] = json!([-1, 1, 1]);
    assert_near(row(&mut lab(), &file, "GBufferA", [32])[0], [0.5, 1.0, 0.5, 0.0], 0.01);
}

#[test]
fn morph_targets_move_and_turn_each_node_by_its_own_weights() {
    let (mut lab, mut file) = (lab(), Gltf::square());
    file.primitive()["targets"] = json!([
        {"POSITION": file.per_corner("VEC3", |_, _| [0.0, 0.0, 1.0])},
        {"NORMAL": file.per_corner("VEC3", |_, _| [2.0, 0.0, 0.0])},
    ]);
    file.json["nodes"] = json!([
        {"mesh": 0, "translation": [-1, 0, 0], "weights": [0.5, 0]},
        {"mesh": 0, "translation": [1, 0, 0], "weights": [-1, 0.5]},
    ]);
    // Device Z is 10 cm over the distance.
    assert_near(row(&mut lab, &file, "SceneDepth", [20, 44]).map(|texel| texel[0]), [0.2, 0.05], 1e-5);
    assert_near(row(&mut lab, &file, "GBufferA", [20, 44]).map(|texel| texel[0]), [0.5, 0.854], 0.01);
}
