//! Document symbols and semantic tokens.

use passlab_model::editor::SymbolKind;

use super::files;
use crate::Compiler;

pub(super) const HLSL: &str = "#define TAPS(n) \\
    (2 * n)
static const float Weights[2] = { 1, 2 }, Sum = 3;
Texture2D<float4> Map : register(t0);
typedef float3 Colour;
float Later(float X);
cbuffer Block : register(b0) { float4 Packed; }
namespace Light {
    struct Ray { float3 From, To; float Length() { return 1; } Ray operator+(Ray B) { return B; } };
}
template <class T> T Same(T X) { return X; }
#if 0
[numthreads(8, 8, 1)]
void Main(uint3 Id
    : SV_DispatchThreadID) { float Local; }
#endif
float Unfinished(float X { return X; }
float Last() {";

#[track_caller]
fn check_outline(path: &str, text: &str, expected: &[&str]) {
    let symbols = Compiler::new().editor(&files(&[(path, text)])).document_symbols(path);
    let lines =
        symbols.iter().map(|it| format!("{}{:?} {}: {}", "  ".repeat(it.depth as usize), it.kind, it.name, it.detail));
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn the_outline_of_hlsl_needs_no_compile() {
    let expected = [
        "Macro TAPS: ",
        "Constant Weights: static const float",
        "Constant Sum: static const float",
        "Variable Map: Texture2D<float4>",
        "Type Colour: typedef float3",
        "Type Block: cbuffer",
        "  Variable Packed: float4",
        "Type Light: namespace",
        "  Type Ray: struct",
        "    Member From: float3",
        "    Member To: float3",
        "    Function Length: float ()",
        "    Function operator+: Ray (Ray B)",
        "Function Same: T (T X)",
        "Function Main: void (uint3 Id : SV_DispatchThreadID)",
        "Function Unfinished: float (float X",
        "Function Last: float ()",
    ];
    check_outline("A.usf", HLSL, &expected);
}

#[test]
fn a_pass_holds_its_slots_and_functions() {
    let text = "uniform float A = 1, B = 2;
        buffer Heat : R8(History = true);
        buffer ;
        pass P : compute { read Old = Heat.Previous; write Heat; param K = A; hlsl { float Local = K; } }
        pass Q : fullscreen { hlsl { float4 Main() : SV_Target0 { return 1; } } }
        hlsl { static const int Taps = 4; }";
    let expected = [
        "Variable A: float",
        "Variable B: float",
        "Buffer Heat: R8",
        "Pass P: compute",
        "  Buffer Old: read Heat.Previous",
        "  Buffer Heat: write Heat",
        "  Parameter K: param",
        "Pass Q: fullscreen",
        "  Function Main: float4 ()",
        "Constant Taps: static const int",
    ];
    check_outline("A.dsp", text, &expected);
}

#[test]
fn a_material_lists_its_globals_structs_and_functions() {
    let text = "static const float K = 1;\nstruct S { float A; };\nexport void M(inout material m) { float Local; }";
    let expected = ["Constant K: float", "Type S: struct", "  Member A: float", "Function M: void (inout material m)"];
    check_outline("M.dss", text, &expected);
}

/// Compares the tokens of the first file, less its keywords and built-in types. A `*` marks a built-in name.
#[track_caller]
fn check_tokens(project: &[(&str, &str)], expected: &str) {
    let (path, text) = project[0];
    let mut tokens = Compiler::new().editor(&files(project)).semantic_tokens(path);
    tokens.retain(|token| !(token.is_built_in && matches!(token.kind, SymbolKind::Keyword | SymbolKind::Type)));
    let words = tokens
        .iter()
        .map(|it| format!("{}:{:?}{}", &text[it.span.range()], it.kind, if it.is_built_in { "*" } else { "" }));
    assert_eq!(words.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_pipelines_words_are_classified_by_their_role() {
    let text = "static const float C = 2; buffer B : R8(Scale = C);
        pass P : fullscreen { read SceneDepth; write O = B; param K = C; hlsl { float read = K; O = saturate(read); } }";
    let expected = "C:Constant B:Buffer R8:Value* Scale:Key* C:Constant P:Pass fullscreen:Value* SceneDepth:Buffer* \
        O:Buffer B:Buffer K:Parameter C:Constant read:Variable K:Parameter O:Buffer saturate:Function* read:Variable";
    check_tokens(&[("A.dsp", text)], expected);
}

#[test]
fn a_shader_file_knows_its_includes_its_slots_and_its_locals() {
    let shader = "#include \"Lib.ush\"
        float F(Ray Far) { { float Near = 1; } return Far.To * Near * HALF; } // Near
        float G() { return Far * In.Load(InSize) * View.GameTime * Other; }";
    let library = "#define HALF 0.5\nstatic const float Near = 1, Far = 9;\nstruct Ray { float To; };";
    let pipeline = "pass P : fullscreen { Shader = \"A.usf\"; Entry = G; read In = SceneDepth; write SceneColor; }
        pass Q : fullscreen { write SceneColor; param Other = 1.0; hlsl { } }";
    let expected = "F:Function Ray:Type Far:Parameter Near:Variable Far:Parameter To:Member Near:Constant HALF:Macro \
        G:Function Far:Constant In:Buffer Load:Function InSize:Parameter View:Variable* GameTime:Member";
    check_tokens(&[("A.usf", shader), ("Lib.ush", library), ("A.dsp", pipeline)], expected);
}

#[test]
fn a_material_knows_its_headers_and_its_nodes() {
    let material =
        "#include \"Lib.dsh\"\nexport void M(inout material m) { m.Metallic = frac(Half(UE.TexCoord(Index = K).x)); }";
    let header = "static const int K = 0;\nfloat Half(float X) { return X / 2; }";
    let expected = "M:Function m:Parameter m:Parameter Metallic:Member frac:Function* Half:Function TexCoord:Function* \
        Index:Key K:Constant x:Member";
    check_tokens(&[("M.dss", material), ("Lib.dsh", header)], expected);
}
