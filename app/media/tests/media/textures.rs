use std::io::Cursor;

use passlab_media::encode_png;
use passlab_model::assets::{Filter, Image, Sampling, Wrap};
use passlab_model::pipeline::Value;
use serde_json::json;

use crate::fixture::Fixture;

/// Image 0 is a black PNG, and image 1 an orange WebP.
fn textured(textures: serde_json::Value, material: serde_json::Value) -> Fixture {
    let mut fixture = Fixture::triangle();
    let png = encode_png(&Image::new([1, 1], vec![0, 0, 0, 255])).unwrap();
    let mut webp = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, [255, 128, 0, 200].into())
        .write_to(&mut webp, image::ImageFormat::WebP)
        .unwrap();
    fixture.json["images"] = json!([{"bufferView": fixture.view(&png)}, {"bufferView": fixture.view(webp.get_ref())}]);
    (fixture.json["textures"], fixture.json["materials"]) = (textures, json!([material]));
    fixture.primitive()["material"] = json!(0);
    fixture
}

#[test]
fn each_map_has_its_own_sampler_and_transform() {
    let moved = |u: f32| json!({"KHR_texture_transform": {"offset": [u, 0], "texCoord": 1}});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": moved(0.25)}},
        "normalTexture": {"index": 1, "extensions": moved(0.5)}, "occlusionTexture": {"index": 1},
    });
    let mut fixture = textured(json!([{"source": 0, "sampler": 0}, {"source": 0}]), material);
    fixture.json["samplers"] = json!([{"wrapS": 33648, "magFilter": 9728, "minFilter": 9729}]);
    let material = &fixture.decode().unwrap().materials[0];
    let own =
        Sampling { wrap: [Wrap::Mirror, Wrap::Repeat], magnify: Filter::Nearest, minify: Filter::Linear, mips: None };
    assert_eq!(
        ["BaseColorTexture", "NormalTexture"].map(|name| material.textures[name]),
        [(0, own), (0, Sampling::default())]
    );
    for (slot, offset, set) in [("BaseColor", 0.25, 1.0), ("Normal", 0.5, 1.0), ("Occlusion", 0.0, 0.0)] {
        assert_eq!(material.parameters[&format!("{slot}U")], Value::Float(vec![1.0, 0.0, offset]), "{slot}");
        assert_eq!(material.parameters[&format!("{slot}Set")], Value::Float(vec![set]), "{slot}");
    }
}

#[test]
fn webp_is_read_and_an_unreadable_map_neither_glows_nor_turns_to_metal() {
    let source = |extension: &str| json!({"extensions": {extension: {"source": 1}}});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 7}},
        "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1],
    });
    let mut fixture = textured(json!([source("EXT_texture_webp"), source("KHR_texture_basisu")]), material);
    fixture.json["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_texture_basisu"]);
    let model = fixture.decode().unwrap();
    let material = &model.materials[0];
    assert_eq!(model.images[material.textures["BaseColorTexture"].0].rgba, [255, 128, 0, 200]);
    assert_eq!(material.parameters["Emissive"], Value::Float(vec![0.0; 3]));
    assert_eq!(material.parameters["Metallic"], Value::Float(vec![0.0]));
    let expected = [
        "texture 1 is left out: it needs KHR_texture_basisu, and only PNG, JPEG and WebP can be read",
        "texture 7 is left out: texture 7 does not exist",
    ];
    assert_eq!(model.warnings, expected);
}

#[test]
fn seven_4k_maps_fit_and_an_eighth_is_named() {
    // A damaged image counts as a whole one does, and takes no time to read.
    let mut png = Cursor::new(Vec::new());
    image::GrayImage::new(4096, 4096).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut fixture = Fixture::triangle();
    let view = fixture.view(&png.get_ref()[..100]);
    let for_each_map = |item: &dyn Fn(usize) -> serde_json::Value| (0..8).map(item).collect::<serde_json::Value>();
    fixture.json["images"] = for_each_map(&|_| json!({"bufferView": view}));
    fixture.json["textures"] = for_each_map(&|index| json!({"source": index}));
    fixture.json["materials"] = for_each_map(&|index| json!({"emissiveTexture": {"index": index}}));
    fixture.json["meshes"][0]["primitives"] =
        for_each_map(&|index| json!({"attributes": {"POSITION": 0}, "material": index}));
    let warnings = fixture.decode().unwrap().warnings;
    let too_many = warnings.iter().map(|warning| warning.contains("the model's images have over"));
    assert_eq!(too_many.collect::<Vec<_>>(), [false, false, false, false, false, false, false, true]);
}
