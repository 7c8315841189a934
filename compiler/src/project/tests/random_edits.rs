//! A small project with every kind of file, and a seeded stream of edits to it.

use passlab_model::source::{FilePath, Files};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const PIPELINE: &str = r#"uniform float Gain = 1;
buffer Mask : R8(Export = true);
hlsl {
#include "Lib.ush"
float Half(float X) { return X / 2; }
float Spare(float X) { return Half(X) + 1; }
float4 Entry() : SV_Target0 { return Half(K); }
}
pass A : fullscreen { read In = SceneDepth; write Out = Mask; param K = Gain; hlsl { Out = Blur(K) + In[Pixel]; } }
pass B : fullscreen { write SceneColor; Entry = Entry; param K = 2.0; }
pass C : compute { write Out = SceneColor; Shader = "C.usf"; Entry = Main; param L = 1.0; }
pass D : fullscreen { write SceneColor; Material = "PP"; }
"#;

const COMPUTE: &str = r#"#define SCALE 3
#include "Lib.ush"
[numthreads(8, 8, 1)]
void Main(uint2 Id : SV_DispatchThreadID) {
    Out[Id] = Sharpen(L) + CALL(Pasted);
}
"#;

const LIBRARY: &str = r#"#pragma once
#include "Deep.ush"
#ifndef SCALE
#define SCALE 1
#endif
#define CALL(name) Get##name()
static float Count = 0;
// Blurs.
float Blur(float X) {
    return Deep(X) * SCALE;
}
float Sharpen(float X) {
    float Short = float2(X, Count);
    return Short * 5;
}
float GetPasted() { return 6; }
float Unused(float X) {
    return X + 7;
}
"#;

const HEADER: &str = r#"uniform float Shared = 0.5;
float Tone(float X) {
    float Local = X * 2;
    return Local + Shared;
}
/// @custom
float Custom(float X) {
#include "Deep.ush"
    return Deep(X);
}
"#;

const POST_PROCESS: &str = r#"#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterDOF)
#include "Lib.dsh"
export void PP(inout material m) { m.EmissiveColor = Custom(Tone(0.25)); }
"#;

const SURFACE: &str = r#"#pragma material(BlendMode = Translucent)
#include "Lib.dsh"
uniform float Amount = 1;
export void M(inout material m) { m.BaseColor = Tone(Amount); }
"#;

const FILES: [(&str, &str); 9] = [
    ("A.dsp", PIPELINE),
    ("C.usf", COMPUTE),
    ("Lib.ush", LIBRARY),
    ("Deep.ush", "#pragma once\nfloat Deep(float X) { return X + 8; }\nfloat Deeper() { return 9; }\n"),
    ("Lib.dsh", HEADER),
    ("PP.dss", POST_PROCESS),
    ("M.dss", SURFACE),
    ("MI.dsi", "#pragma instance(Parent = \"M\")\nuniform float Amount = 2;\n"),
    ("scene.toml", "[[object]]\nname = \"Box\"\nmesh = \"cube\"\nmaterial = \"MI\"\n"),
];

/// Each turns its first text into its second, or back.
const SWITCHES: &[(&str, &str, &str)] = &[
    ("A.dsp", "Blur(K)", "Unused(K)"),
    ("A.dsp", "Blur(K)", "Unusde(K)"),
    ("A.dsp", "X / 2", "X / 4"),
    ("A.dsp", "Half(X) + 1", "Half(X) + K"),
    ("A.dsp", "Half(X) + 1", "Half(Y) + 1"),
    ("A.dsp", "param L", "param Short"),
    ("A.dsp", "return Half(K)", "return __LINE__"),
    ("A.dsp", "read In = SceneDepth", "read In = Velocity"),
    ("C.usf", "SCALE 3", "SCALE Nothing"),
    ("C.usf", "CALL(Pasted)", "CALL(Other)"),
    ("C.usf", "\"Lib.ush\"", "\"Moved/Lib.ush\""),
    ("Lib.ush", "GetPasted", "GetOther"),
    ("Lib.ush", "float Unused", "float Unusdd"),
    ("Lib.ush", "X + 7", "X + 70"),
    ("Lib.ush", "X + 7", "X + Nothing"),
    ("Lib.ush", "X + 7", "X + L"),
    ("Lib.ush", "X + 7", "mod(X, 7)"),
    ("Lib.ush", "X + 7", "Count = float2(X, 7)"),
    ("Lib.ush", "    return X", "    if (X) {\n    return X"),
    ("Lib.ush", "Short * 5;", "Short * 5"),
    ("Lib.ush", "Short * 5", "Short * 50"),
    ("Lib.ush", "Count = 0", "Count = 1"),
    ("Lib.ush", "\"Deep.ush\"", "\"Deap.ush\""),
    ("Deep.ush", "X + 8", "X + 80"),
    ("Deep.ush", "return 9", "return 9 +"),
    ("Lib.dsh", "X * 2", "X * 3"),
    ("Lib.dsh", "X * 2", "X * Amount"),
    ("Lib.dsh", "Shared = 0.5", "Shared = 0.75"),
    ("PP.dss", "Tone(0.25)", "Tone(0.5)"),
    ("PP.dss", "export void", "uniform float Local;\nexport void"),
    ("M.dss", "Tone(Amount)", "Custom(Amount)"),
    ("M.dss", "Tone(Amount)", "UE.DreamPassBuffer(Pipeline = \"A\", Buffer = \"Mask\").rgb"),
    ("M.dss", "void M(", "void N("),
    ("MI.dsi", "Amount = 2", "Shared = 2"),
    ("MI.dsi", "\"M\"", "\"PP\""),
    ("scene.toml", "\"MI\"", "\"M\""),
    ("scene.toml", "[[object]]", "[view]\nloop_budget = 5000\n[[object]]"),
];

const NEW_LINES: [&str; 5] =
    ["\n", "// 注释\n", "  /* note */ ", "float Added() { return 1; }\n", "float Typed = Unu\n"];

pub struct RandomEdits {
    pub files: Files,
    /// The files as they were before the last edit.
    previous: Files,
    seed: u64,
    draws: u64,
}

impl RandomEdits {
    pub fn new(seed: u64) -> Self {
        let files: Files = FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        Self { previous: files.clone(), files, seed, draws: 0 }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) as usize % bound
    }

    /// Makes one edit, and says what it was.
    pub fn edit(&mut self) -> String {
        let (path, original) = FILES[self.below(FILES.len())];
        let moved = FilePath::from(format!("Moved/{path}"));
        let previous = std::mem::replace(&mut self.previous, self.files.clone());
        match self.below(32) {
            0..=9 => self.switch(),
            10..=15 => {
                let line = NEW_LINES[self.below(NEW_LINES.len())];
                self.replace_lines(path, 0, line)
            }
            16 => self.replace_lines(path, 1, ""),
            17 => {
                let text = self.files.remove(path);
                self.files.extend(text.map(|text| (moved, text)));
                format!("move {path}")
            }
            18 => {
                if self.files.remove(&moved).is_none() {
                    self.files.remove(path);
                }
                format!("delete {path} or its moved copy")
            }
            19..=20 => {
                self.files.insert(path.into(), original.into());
                format!("restore {path}")
            }
            21..=26 => {
                self.files = previous;
                "undo".to_owned()
            }
            _ => {
                self.files = Self::new(self.seed).files;
                "restore every file".to_owned()
            }
        }
    }

    fn switch(&mut self) -> String {
        let (path, first, second) = SWITCHES[self.below(SWITCHES.len())];
        let Some(text) = self.files.get_mut(path) else { return "nothing".to_owned() };
        let (old, new) = if text.contains(second) { (second, first) } else { (first, second) };
        *text = text.replacen(old, new, 1).into();
        format!("change {old:?} to {new:?} in {path}")
    }

    fn replace_lines(&mut self, path: &str, count: usize, new: &str) -> String {
        let Some(text) = self.files.get(path).cloned() else { return "nothing".to_owned() };
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let start = self.below(lines.len() + 1);
        lines.splice(start..lines.len().min(start + count), [new]);
        self.files.insert(path.into(), lines.concat().into());
        format!("replace {count} lines after line {start} of {path} with {new:?}")
    }
}
