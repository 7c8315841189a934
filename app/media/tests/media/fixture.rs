//! Builds glTF files.

use passlab_media::{Result, decode_model};
use passlab_model::assets::Model;
use serde_json::{Value, json};

pub struct Fixture {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Fixture {
    /// One triangle in metres that lies flat and faces up, in accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"name": "Tri", "primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [], "buffers": [{"byteLength": 0}],
        });
        let mut fixture = Self { json, bytes: Vec::new() };
        fixture.floats("VEC3", 3, &[0.0, 0.5, 0.0, 0.0, 0.5, 2.0, 1.0, 0.5, 0.0]);
        fixture
    }

    /// The triangle with indices, normals, UVs, two joints and an animation.
    pub fn skinned() -> Self {
        let mut fixture = Self::triangle();
        fixture.primitive()["indices"] = fixture.accessor("SCALAR", 5121, 3, &[0, 1, 2]);
        fixture.primitive()["attributes"] = json!({
            "POSITION": 0,
            "NORMAL": fixture.floats("VEC3", 3, &[0.0, 1.0, 0.0].repeat(3)),
            "TEXCOORD_0": fixture.floats("VEC2", 3, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0]),
            "JOINTS_0": fixture.accessor("VEC4", 5121, 3, &[0, 1, 99, 0].repeat(3)),
            "WEIGHTS_0": fixture.floats("VEC4", 3, &[0.5, 1.5, 0.0, 0.0].repeat(3)),
        });
        let lowered = glam::Mat4::from_translation(glam::Vec3::NEG_Y).to_cols_array();
        let matrices = fixture.floats("MAT4", 2, &[glam::Mat4::IDENTITY.to_cols_array(), lowered].concat());
        fixture.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"translation": [0, 1, 0]}, {"children": [1]}]);
        fixture.json["skins"] = json!([{"joints": [2, 1], "inverseBindMatrices": matrices}]);
        let input = fixture.floats("SCALAR", 2, &[0.0, 2.0]);
        let output = fixture.floats("VEC3", 2, &[0.0, 1.0, 0.0, 1.0, 2.0, 3.0]);
        fixture.json["animations"] = json!([{
            "name": "Slide", "samplers": [{"input": input, "output": output}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }]);
        fixture
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> Value {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        json!(list.len() - 1)
    }

    pub fn view(&mut self, bytes: &[u8]) -> Value {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.bytes.len());
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, ty: &str, component: u32, count: usize, bytes: &[u8]) -> Value {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "type": ty, "componentType": component, "count": count}))
    }

    pub fn floats(&mut self, ty: &str, count: usize, values: &[f32]) -> Value {
        self.accessor(ty, 5126, count, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.bytes.len();
        [
            b"glTF",
            &word(2)[..],
            &word(length),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }

    pub fn decode(&self) -> Result<Model> {
        decode_model("Models/Test.glb", &self.glb(), &|_| None)
    }
}
