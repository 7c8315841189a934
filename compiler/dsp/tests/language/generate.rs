//! Random valid pipelines, and random ways to lay them out.

use passlab_dsp::parse;
use passlab_dsp::syntax::TokenKind;
use passlab_model::source::FilePath;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Random(TestRng);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8)))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// Replaces each `‹a¦b¦c›` with one of its choices, which may hold more, and each `§` with a float.
    fn expand(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(close) = text.find('›') {
            let open = text[..close].rfind('‹').unwrap();
            let choices: Vec<&str> = text[open + '‹'.len_utf8()..close].split('¦').collect();
            let choice = choices[self.below(choices.len())].to_owned();
            text.replace_range(open..close + '›'.len_utf8(), &choice);
        }
        while let Some(at) = text.find('§') {
            let number = [0.0, 1.0, 0.1, 3e-7, 2.5e12, (self.0.random::<f64>() - 0.5) * 100.0][self.below(6)];
            text.replace_range(at..at + '§'.len_utf8(), &format!("{number:?}"));
        }
        text
    }

    pub fn pipeline(&mut self) -> String {
        let mut passes: Vec<&str> = PASSES.into_iter().filter(|_| self.below(4) > 0).collect();
        let turn = self.below(passes.len() + 1);
        passes.rotate_left(turn);
        self.expand(&(DECLARATIONS.to_owned() + &passes.concat()))
    }

    /// Puts random blanks and numbered comments between the tokens. Returns the comments too.
    pub fn scatter(&mut self, path: &FilePath, text: &str) -> (String, Vec<String>) {
        let file = parse(path, text, &[]);
        let (mut result, mut comments) = (String::new(), Vec::new());
        let mut copied = 0;
        for token in
            file.tokens.iter().filter(|token| !file.raw_blocks.iter().any(|block| block.touches(token.span.start)))
        {
            let gap = &text[copied..token.span.start as usize];
            // The gap before the token that follows a raw block holds that block.
            result += if gap.contains('}') { gap } else { "" };
            let comment = match self.below(24) {
                0 => format!("// c{}.", comments.len()),
                1 => format!("/* c{}. */", comments.len()),
                _ => String::new(),
            };
            let is_line = matches!(token.kind, TokenKind::Directive | TokenKind::Doc);
            let after = if is_line || comment.starts_with("//") { "\n" } else { "" };
            result += &format!("{}{comment}{after}{}", self.expand("‹ ¦ ¦ ¦ ¦ ¦\t¦\n¦\n\n  ›"), file.slice(token.span));
            result += if is_line { "\n" } else { "" };
            comments.extend((!comment.is_empty()).then_some(comment));
            copied = token.span.end as usize;
        }
        (result, comments)
    }
}

const DECLARATIONS: &str = "\
‹¦#pragma pipeline(‹Order = ‹0¦-7›¦Enabled = On¦Requires = SceneResolve | PostProcess›‹¦, Views = ‹Game¦Editor | Game››‹¦, Injection = ‹AfterOpaque¦PostProcess.AfterFXAA››)›
static const float K = 0.5;
uniform bool On‹¦ = true›;
‹¦/// ‹Text¦@desc 中文 \"x\"¦One\n/// Two›\n›‹¦/// @group ‹A¦B|C›‹¦   @sort ‹1¦-2››‹¦   @slider ‹0¦-0.1› 9›\n›uniform float Gain‹¦ = §¦ = K * 2›;
‹¦uniform ‹int Tint = ‹3¦-1›¦float2 Tint = float2(§, K)¦float4 Tint = ‹§¦float4(§, §, §, §)›¦Texture2D Tint›;›
‹¦/// @default ‹None¦/Game/T››
uniform Texture2D Image;
‹¦/// @desc The first›
buffer A : ‹R8¦RGBA16F›(History = true‹¦, Scale = ‹K¦1¦0.3›‹¦, Resolution = ‹Render¦Output››¦, Size = int2(‹8¦9›, 4)›‹¦, Clear = ‹§¦float3(§, §, §)››);
buffer B : RG32F‹¦()¦(Export = ‹true¦false›)¦(Mips = 1)›;
buffer Z : Depth32‹¦(Clear = None)›;
buffer Flat : R8;
‹¦buffer Spare : R16F;›
hlsl { ‹¦static const int N = 1; ›[numthreads(4, 4, 1)] void Fill() { } }
";

const PASSES: [&str; 5] = [
    "pass One : ‹clear { ‹¦Value = ‹§¦float2(§, §)›;› ¦copy { read A.Previous; ›write ‹A¦B›; }\n",
    "‹¦/// Second\n›pass Two : compute\n{\n‹¦Injection = ‹AfterOpaque¦EndOfView›;\n›‹¦Dispatch = ‹A¦B / 3¦SceneColor * K¦int2(5, 6)›;\n›\
     ‹¦read ‹¦Old = ›A.Previous;\n›write ‹Out = A¦B›;\n‹¦param P = ‹§¦2¦true¦float2(§, §)¦On¦Gain * § - 3¦1 - DreamPassWeight›;\n›‹¦param Q = Gain;\n›\
     ‹Entry = Fill;¦Shader = \"‹a¦../b›.usf\"; Entry = \"half\";¦‹¦Threads = int2(2, ‹2¦8›);› hlsl { ‹¦Out[Id.xy] = 1;› }›\n}\n",
    "pass Three : mesh { Filter = ‹List(L)¦Layer(\"a b\" | C) & (Stencil(1‹¦, 3›) | List(\"in\"))›; \
     ‹¦Material = \"M\"; ‹¦Mode = OwnOrOverride;› ‹¦param T = Image;›› ‹¦Depth = ‹None¦TestScene›;› ‹¦Cull = ‹Auto¦Front›;› ‹¦Blend = Add;› \
     ‹¦Usage = ‹Landscape¦SkeletalMesh | StaticMesh›;› ‹¦Nanite = ‹Skip¦AssignStencil(4)›;› ‹¦NaniteValue = §;› write Output‹0¦2› = ‹A¦B›; }\n",
    "pass Four : fullscreen { ‹¦Enabled = ‹On¦true›;› ‹Material = \"‹P¦/Game/Q›\";¦hlsl { float4 Main() { return 1; } }¦Entry = F; hlsl { void F() { } }› \
     ‹¦read A;› ‹¦read X = B;› write SceneColor; }\n",
    "pass Five : mesh { Injection = BeforeBasePass; Filter = List(L); Depth = Own(Z); write Output0 = Flat; }\n",
];
