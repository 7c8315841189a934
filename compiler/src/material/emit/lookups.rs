//! The part of `SceneTextureLookup` and its kin that depends on what one shader's ids are bound to.
//!
//! It specialises the templates of the engine's `Material.ush`: once for each id, and for -1, which chooses at run time.

use std::fmt::Write;

use passlab_hlsl::Chunk;
use passlab_model::shader::Source;

use super::expression::{Body, EmitStage};
use super::module::{Module, SCENE_RECT, WHOLE_TEXTURE};
use crate::material::nodes::{LOOKUPS, Lookup};

const LOOKUP_PARAMETERS: &str = "(float2 PL_TextureUV, int Id, bool bFiltered)";

/// It is a library, so only what a body calls is checked and bound.
pub(super) fn library(module: &mut Module) -> Chunk {
    let (mut text, mut colors, mut sizes, mut rects) = (String::new(), String::new(), String::new(), String::new());
    for Lookup { id, texture, nearest, filtered } in &LOOKUPS.ids {
        if texture.as_ref().is_some_and(|texture| module.binding(texture).source == Source::Black) {
            continue;
        }
        let mut statements = |root| {
            let mut body = Body::of_graph(module, &LOOKUPS.nodes, EmitStage::Pixel);
            let value = body.value(root);
            format!("{}    return {value};\n", body.text)
        };
        _ = writeln!(text, "template<> float4 SceneTextureLookup<{id}>{LOOKUP_PARAMETERS}\n{{");
        if filtered != nearest {
            _ = writeln!(text, "    if (bFiltered)\n    {{\n{}    }}", statements(*filtered));
        }
        _ = writeln!(text, "{}}}", statements(*nearest));
        _ = writeln!(colors, "    case {id}: return SceneTextureLookup<{id}>(PL_TextureUV, Id, bFiltered);");

        let Some(texture) = texture else { continue };
        let rect = module.view_rect(texture).unwrap_or_else(|| WHOLE_TEXTURE.to_owned());
        if rect != SCENE_RECT {
            let (name, _) = module.texture(texture, false);
            _ = writeln!(
                text,
                "template<> float4 GetSceneTextureBufferSize<{id}>(int Id) {{ return PL_WithInverse(PL_Size({name})); }}"
            );
            _ = writeln!(sizes, "    if (Id == {id}) return PL_WithInverse(PL_Size({name}));");
            _ = writeln!(rects, "    if (Id == {id}) return {rect};");
        }
    }
    _ = writeln!(
        text,
        "template<> float4 SceneTextureLookup<-1>{LOOKUP_PARAMETERS}\n{{\n    switch (Id)\n    {{\n{colors}    }}\n    return 0;\n}}\n\
        template<> float4 GetSceneTextureBufferSize<-1>(int Id)\n{{\n{sizes}    return View.BufferSizeAndInvSize;\n}}\n\
        float4 PL_UVRectOf(int Id)\n{{\n{rects}    return {SCENE_RECT};\n}}"
    );
    Chunk::library("/Passlab/SceneTextureLookup.ush", text)
}
