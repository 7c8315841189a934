use passlab_dsp::{dump_ir, dump_ir_json, index_json};
use serde_json::{Value, json};

use crate::{TOUR, assert_file, bound};

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_text_shows_every_value() {
    assert_file("tests/language/tour.ir.txt", &dump_ir(&bound(TOUR)));
}

#[test]
fn the_json_has_its_keys_in_order() {
    let root: Value = serde_json::from_str(&dump_ir_json(&bound(TOUR))).unwrap();
    let pipeline = &root["products"][0]["pipeline"];
    let (mesh, compute) = (&pipeline["passes"][2], &pipeline["passes"][3]);
    let pass = "name kind injection injectionWritten enabled description material materialObject shader shaderVirtualPath entry";
    assert_eq!(keys(&root), "schema version source includes products");
    assert_eq!(keys(&root["products"][0]), "index kind name backend pipeline nodes source");
    assert_eq!(keys(&pipeline["parameters"][1]), "name type default group description sliderMin sliderMax sort span");
    assert_eq!(
        keys(&pipeline["buffers"][0]),
        "name format resolution resolutionWritten scale width height clear clearValue mips history export description span"
    );
    assert_eq!(
        keys(compute),
        format!(
            "{pass} threads threadsWritten dispatchMode dispatchBuffer dispatchScale dispatchSize reads writes params span"
        )
    );
    assert_eq!(
        keys(mesh),
        format!(
            "{pass} filter mode depth depthBuffer cull blend usage nanite assignedStencil naniteValue reads writes params span"
        )
    );
    assert_eq!(
        mesh["filter"][1],
        json!([{ "kind": "Stencil", "value": 3, "mask": 7 }, { "kind": "List", "list": "Enemies" }])
    );
    let span = json!({ "line": 54, "column": 5, "length": 26 });
    assert_eq!(
        mesh["params"],
        json!([{ "target": "Gain", "source": "Parameter", "parameter": "Gain", "multiplier": -2, "offset": 1, "span": span }])
    );
}

#[test]
fn the_index_places_declarations_and_uses_in_utf16() {
    let text = "/// 半😀\nconst float Half = 0.5;\nbuffer B : R8(Scale = Half);";
    let root: Value = serde_json::from_str(&index_json(&bound(text))).unwrap();
    assert_eq!(keys(&root), "schema version file declarations references includes pipeline");
    let declared = json!({
        "kind": "constant", "name": "Half", "signature": "static const float Half", "type": "float", "doc": "半😀",
        "file": "Test.dsp", "line": 2, "column": 13, "offset": 20, "length": 4,
    });
    assert_eq!(root["declarations"], json!([declared]));
    let used = json!({ "file": "Test.dsp", "line": 3, "column": 23, "offset": 54, "length": 4 });
    assert_eq!(root["references"], json!([{ "name": "Half", "spans": [used] }]));
}
