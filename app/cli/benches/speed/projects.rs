//! Generated projects of the size that a studio has.

use passlab_model::source::Files;

pub const PASSES: usize = 20;
const HLSL_FUNCTIONS: usize = 300;
const HEADER_FUNCTIONS: usize = 700;

/// `Lib.ush`, of 3,000 lines. Its functions call each other in chains of five.
fn hlsl_library() -> String {
    let function = |index: usize| {
        let inner =
            if index.is_multiple_of(5) { "Color".to_owned() } else { format!("Filter{}(Color, UV)", index - 1) };
        format!(
            "// Filter number {index}.
float3 Filter{index}(float3 Color, float2 UV)
{{
    float3 Inner = {inner};
    float Weight = saturate(dot(Inner, float3(0.3, 0.59, 0.11)) * {index}.5 + UV.x);
    float2 Offset = frac(UV * Weight) - 0.5;
    if (Weight > 0.5) Inner = lerp(Inner, Inner.zxy, length(Offset));
    return max(Inner * Weight, 0) / (1 + abs(Offset.y));
}}

"
        )
    };
    (0..HLSL_FUNCTIONS).map(function).collect()
}

/// Passes that each call one chain of `Lib.ush`. Each has a `.usf` of its own, or else a block in `A.dsp`.
pub fn passes_with_one_include(count: usize, in_files: bool) -> Files {
    let mut files = Files::from([("Lib.ush".into(), hlsl_library().into()), ("scene.toml".into(), "".into())]);
    let include = "#include \"Lib.ush\"";
    let mut pipeline = if in_files { String::new() } else { format!("hlsl {{\n{include}\n}}\n") };
    for index in 0..count {
        let value = format!("float4(Filter{}(In[Pixel].rgb, Pixel), 1.0)", index * 5 + 4);
        let code = if in_files {
            let entry = format!(
                "float4 Main(float4 At : SV_Position) : SV_Target0 {{ float2 Pixel = At.xy; return {value}; }}"
            );
            files.insert(format!("P{index}.usf").into(), format!("// Pass {index}.\n{include}\n{entry}\n").into());
            format!("Shader = \"P{index}.usf\"; Entry = Main;")
        } else {
            format!("hlsl {{ Out = {value}; }}")
        };
        pipeline += &format!(
            "pass P{index} : fullscreen {{ read In = SceneColor; write Out = SceneColor; param Gain{index} = 1.0; {code} }}\n"
        );
    }
    files.insert("A.dsp".into(), pipeline.into());
    files
}

/// Materials that share `Lib.dsh`, of 112 kB, with a scene that shows one of them and a small pipeline.
pub fn materials_with_one_header(count: usize) -> Files {
    let function = |index| {
        format!(
            "float3 Shade{index}(float3 Color, float Amount)
{{
    float Weight = saturate(Color.x * {index}.5 + Amount);
    return lerp(Color, Color.zxy, Weight) * 0.25;
}}
"
        )
    };
    let mut files = Files::from([
        ("Lib.dsh".into(), (0..HEADER_FUNCTIONS).map(function).collect::<String>().into()),
        ("A.dsp".into(), "pass P : fullscreen { write Out = SceneColor; hlsl { Out = 1.0; } }".into()),
        ("scene.toml".into(), "[[object]]\nname = \"Box\"\nmesh = \"cube\"\nmaterial = \"M0\"\n".into()),
    ]);
    for index in 0..count {
        let text = format!(
            "#include \"Lib.dsh\"\nuniform float Amount = 0.5;
export void M{index}(inout material m) {{ m.BaseColor = Shade{}(float3(1, 0.5, 0), Amount); }}\n",
            index % HEADER_FUNCTIONS
        );
        files.insert(format!("Materials/M{index}.dss").into(), text.into());
    }
    files
}

/// Instances of one small material.
pub fn instances(count: usize) -> Files {
    let parent = "uniform float Amount = 0.5;\nexport void M(inout material m) { m.Metallic = Amount; }";
    let instance = |index| {
        let text = format!("#pragma instance(Parent = \"M\")\nuniform float Amount = {index};");
        (format!("MI{index}.dsi").into(), text.into())
    };
    (0..count).map(instance).chain([("M.dss".into(), parent.into())]).collect()
}
