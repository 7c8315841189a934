//! Under Unreal's conditions the view is a part of its textures, and undefined memory holds junk.

use crate::harness::{Lab, assert_near, material, slab};

fn scene(view: &str) -> String {
    let marked = slab("Near", [-200.0, 80.0, 150.0], "stencil = 3; layers = [\"Marked\"]; velocity = [0, 200, 0]");
    format!("[view]\neffects = []\n{view}\n[sun]\nshadows = false\n{}{marked}", slab("Wall", [0.0, -100.0, 500.0], ""))
}

#[test]
fn the_names_describe_the_view_inside_its_textures() {
    let pipeline = "
        buffer A : RGBA32F(Size = int2(8, 1));
        pass Store : compute { read Scene = SceneColor; write Out = A; hlsl {
            const float4 Values[8] = { SceneSize, SceneUVRect, View.ViewRectMin, View.ViewSizeAndInvSize,
                View.BufferSizeAndInvSize, View.BufferBilinearUVMinMax, View.ScreenPositionScaleBias, Scene[uint2(0, 0)] };
            Out[Id.xy] = Values[Id.x]; } }
        pass Draw : fullscreen { write Out = SceneColor; write Own = B; hlsl {
            Own = float4(UV, SvPositionToTranslatedWorld(float4(SvPosition.xy, 0.1, 1)).yz);
            Out = float4(SvPosition.xy - DP_ViewRect.xy, DP_ViewRect.xy); } }
        pass Keep : copy { read SceneColor; write C; }
        buffer B : RGBA32F;
        buffer C : RGBA32F;";
    let mut lab = Lab::new(&[("CP.dsp", pipeline), ("scene.toml", &scene("conditions = [\"offset\"]"))]);
    let values = lab.texels("A").values;
    let ([width, height, ..], [x, y, ..]) = (values[0], values[2]);
    assert!(x > 0.0 && y > 0.0 && width > x + 64.0 && height > y + 64.0 && width != height);
    assert_near(values[0], [width, height, 1.0 / width, 1.0 / height], 1e-6);
    assert_near(values[1], [x / width, y / height, (x + 64.0) / width, (y + 64.0) / height], 1e-6);
    assert_near(values[3], [64.0, 64.0, 1.0 / 64.0, 1.0 / 64.0], 1e-6);
    assert_eq!(values[4], values[0]);
    assert_near(values[5], [(x + 0.5) / width, (y + 0.5) / height, (x + 63.5) / width, (y + 63.5) / height], 1e-6);
    assert_near(values[6], [32.0 / width, -32.0 / height, (y + 32.0) / height, (x + 32.0) / width], 1e-6);
    assert_eq!(values[7], [2.0, 0.0, 2.0, 2.0], "what lies outside the view is loud");
    assert_eq!(lab.at("C", 3, 5), [3.5, 5.5, x, y]);
    // Device Z 0.1 is 100 cm away, where the view spans 200 cm.
    assert_near(lab.at("B", 47, 15), [47.5 / 64.0, 15.5 / 64.0, 15.5 * 3.125, 16.5 * 3.125], 1e-3);
}

#[test]
fn a_sound_pipeline_gives_the_same_buffers_under_every_condition() {
    let pipeline = "
        buffer Mask : RGBA16F(Scale = 0.5);
        buffer Seen : RGBA32F;
        pass Albedo : compute { Injection = AfterBasePass; write Out = GBufferC; hlsl {
            Out[DP_ViewRect.xy + Id.xy] *= float4(Id.x / 48.0, 1, 1, 1); } }
        pass Mark : mesh { Filter = Layer(Marked); Material = \"M_Mark\"; write Output0 = Mask; }
        pass Look : fullscreen { read Motion = Velocity; write Out = Seen; hlsl {
            Out = float4(LookupDeviceZ(DreamPassSceneUV(UV)), CalcSceneCustomStencil(uint2(Pixel + View.ViewRectMin.xy)),
                DreamPassLoad(Motion, Pixel).xy); } }
        pass Nodes : fullscreen { Injection = PostProcess.AfterTonemap; Material = \"PP\"; read Mask; write SceneColor; }
        pass Late : fullscreen { Injection = EndOfView; read Scene = SceneColor; write Out = SceneColor; hlsl {
            Out = DreamPassSample(Scene, UV) * UV.y; } }";
    let mark = material(
        "M_Mark",
        "ShadingModel = Unlit",
        "",
        "UE.DreamPassOutput(Output0 = float4(UE.ScreenPosition().ViewportUV, UE.SceneDepth() / 1000.0, 1.0));",
    );
    let nodes = "#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterTonemapping)
        export void PP(inout material m) { m.EmissiveColor = UE.SceneTexture(SceneTextureId = PostProcessInput0).Color.rgb
            + UE.UserSceneTexture(UserSceneTexture = \"Mask\").Color.rgb + UE.SceneTexture(SceneTextureId = WorldNormal).Color.rgb * 0.1; }";
    let buffers = |conditions: &str| {
        let scene = scene(&format!("screen_percentage = 75\nconditions = [{conditions}]"));
        let mut lab =
            Lab::new(&[("CP.dsp", pipeline), ("M_Mark.dss", &mark), ("PP.dss", nodes), ("scene.toml", &scene)]);
        lab.step();
        ["SceneColor", "GBufferC", "Mask", "Seen"].map(|buffer| lab.texels(buffer))
    };
    let plain = buffers("");
    assert!(plain.iter().all(|texels| texels.values.iter().any(|texel| *texel != texels.values[0])));
    for conditions in ["'padded'", "'padded', 'offset', 'garbage'"] {
        for (plain, other) in plain.iter().zip(buffers(conditions)) {
            assert_eq!(plain.size, other.size);
            plain.values.iter().zip(other.values).for_each(|(plain, other)| assert_near(other, *plain, 0.002));
        }
    }
}

#[test]
fn a_mesh_pass_after_the_upscaler_finds_the_view_in_scene_color() {
    let pipeline = "
        buffer Seen : RGBA32F;
        pass Ramp : fullscreen { Injection = PostProcess.AfterTonemap; write Out = SceneColor; hlsl { Out = float4(UV, 0, 1); } }
        pass Mark : mesh { Injection = PostProcess.AfterTonemap; Filter = Layer(Marked); Material = \"M_Mark\"; write Output0 = Seen; }";
    let settings = "ShadingModel = Unlit, BlendMode = Translucent";
    let mark = material("M_Mark", settings, "", "UE.DreamPassOutput(Output0 = float4(UE.SceneColor().rgb, 1.0));");
    let seen = |conditions: &str| {
        let scene = scene(&format!("screen_percentage = 50\nconditions = [{conditions}]"));
        Lab::new(&[("CP.dsp", pipeline), ("M_Mark.dss", &mark), ("scene.toml", &scene)]).texels("Seen").values
    };
    let plain = seen("");
    assert!(plain.iter().any(|texel| texel[0] > 0.1));
    plain.iter().zip(seen("'offset'")).for_each(|(plain, other)| assert_near(other, *plain, 0.002));
}

#[test]
fn undefined_memory_is_zero_by_default_and_junk_under_garbage() {
    let pipeline = "
        buffer Uncleared : R32F(Clear = None);
        buffer A : RGBA32F(Size = int2(8, 1));
        pass Touch : compute { Dispatch = int2(1, 1); write Out = Uncleared; hlsl { Out[Id.xy] = 0; } }
        pass Store : compute { read Uncleared; write Out = A; hlsl {
            struct Ray { float3 Origin; uint Steps[3]; };
            groupshared Ray Rays[2];
            static float Static;
            void Skip(bool Early, out float Value) { if (Early) return; Value = 1; }
            [numthreads(8, 1, 1)] void Main(uint Id : SV_GroupIndex) {
                float Local; if (Id == 7) Local = 1;
                float Passed = 0; Skip(Id < 7, Passed);
                Out[uint2(Id, 0)] = Id == 1 ? Static : float4(Uncleared[uint2(5, 5)].r, Rays[1].Steps[2], Local, Passed); } } }";
    let mut lab = Lab::pipeline(pipeline);
    assert_eq!(lab.at("A", 3, 0), [0.0; 4]);
    lab.edit("scene.toml", "[view]", "[view]\nconditions = ['garbage']");
    assert!(lab.at("A", 3, 0).iter().all(|value| value.abs() > 100.0), "{:?}", lab.at("A", 3, 0));
    assert_eq!(lab.at("A", 1, 0), [0.0; 4], "a static starts at 0 everywhere");
    assert_eq!(lab.at("A", 7, 0)[2..], [1.0, 1.0]);
}
