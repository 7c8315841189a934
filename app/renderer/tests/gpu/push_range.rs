//! Which draws get the two matrices depends on the range that their shader declares, not on the pass that they are in.

use std::sync::Arc;

use passlab_model::compiled::MeshPurpose;
use passlab_model::shader::{Layout, Resource, Shader, Source, Stage};

use crate::harness::{Lab, PLAIN, material, slab};

/// Stretches the mesh over the view, and writes the Y translations of the range's first and last matrix.
fn shaders(matrices: u32) -> [Shader; 2] {
    let wgsl = format!(
        "@group(0) @binding(0) var<uniform> range: array<mat4x4f, {matrices}>;
         struct Corner {{ @builtin(position) position: vec4f, @location(0) seen: vec4f }}
         @vertex fn vertex(@location(0) position: vec3f) -> Corner {{
             return Corner(vec4f(position.yz, 0.5, 1), vec4f(range[0][3].y, range[{matrices} - 1][3].y, 0, 1));
         }}
         @fragment fn pixel(corner: Corner) -> @location(0) vec4f {{ return round(corner.seen); }}"
    );
    let range = Resource { binding: 0, source: Source::DrawRange, layout: Layout::Uniform { size: 64 * matrices } };
    [(Stage::Vertex, "vertex", 0, vec![range]), (Stage::Pixel, "pixel", 1, Vec::new())].map(
        |(stage, entry, group, resources)| Shader {
            stage,
            wgsl: wgsl.clone(),
            entry: entry.to_owned(),
            group,
            resources,
            workgroup_size: [0; 3],
            workgroup_bytes: 0,
            variable_bytes: 0,
            targets: 1,
            discards: false,
            unset_variables: Vec::new(),
        },
    )
}

/// What an ordinary mesh pass sees in the second frame, if its shader has room for this many matrices.
fn seen_by_a_mesh_pass(matrices: u32) -> [f32; 4] {
    let pipeline = "buffer Out : RGBA32F;
        pass P : mesh { Filter = Layer(A); Material = \"M\"; Depth = None; Cull = None; write Output0 = Out; }";
    let scene = format!("{PLAIN}{}", slab("A", [0.0, 30.0, 100.0], "layers = [\"A\"]; velocity = [0, 600, 0]"));
    let mask = material("M", "", "", "UE.DreamPassOutput(Output0 = 1);");
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene), ("M.dss", &mask)]);

    let mut project = (**lab.renderer.project()).clone();
    let [vertex, pixel] = shaders(matrices);
    let programs = project.materials.values_mut().flat_map(|material| &mut Arc::make_mut(material).programs);
    for program in programs.filter(|program| program.purpose == MeshPurpose::PassOutput) {
        (program.vertex, program.pixel) = (vertex.id(), Some(pixel.id()));
    }
    project.shaders.extend([vertex, pixel].map(|shader| (shader.id(), Arc::new(shader))));
    lab.renderer.set_project(Arc::new(project));
    lab.step().at("Out", 32, 32)
}

#[test]
fn a_128_byte_range_gets_both_matrices_and_a_64_byte_range_gets_nothing() {
    assert_eq!(seen_by_a_mesh_pass(2), [40.0, 30.0, 0.0, 1.0]);
    assert_eq!(seen_by_a_mesh_pass(1), [0.0, 0.0, 0.0, 1.0]);
}
