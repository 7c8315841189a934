//! Motion blur: each pixel gathers along the fastest motion near it, so that a blur reaches past its object's edge.

use passlab_model::frame::BuiltIn;
use passlab_model::gpu_block;
use passlab_model::scene::Effect;

use super::{BLUR_FASTEST, BLUR_GATHER, BLUR_PREPARE, divided, draw, filter, is_on, read, scratch};
use crate::plan::effect::{Context, Draw, Params, Target};

/// The side of a block in pixels. A tile is several blocks, so that no shader loops over a whole one.
const BLOCK: u32 = 4;
/// A blur reaches one tile to each side.
const TILES_ACROSS: u32 = 32;

gpu_block! {
    struct Blur {
        shutter: f32 = "Shutter", "The part of a frame that the blur spans.";
        tile: f32 = "Tile", "The side of a tile in render pixels.";
    }
}

gpu_block! {
    struct Search {
        stride: u32 = "Stride", "The side of the square of source texels that each target texel stands for.";
        margin: u32 = "Margin", "How many texels beyond that square are searched too.";
    }
}

pub(crate) fn motion_blur(context: &Context) -> Vec<Draw> {
    if !is_on(Effect::MotionBlur, context) {
        return Vec::new();
    }
    let blocks_per_tile = context.render_size[0].div_ceil(BLOCK * TILES_ACROSS).clamp(2, 16);
    let tile = BLOCK * blocks_per_tile;
    let motion = scratch("BlurMotion", context.render_size);
    let blocks = scratch("BlurBlocks", divided(motion.size, BLOCK));
    let [tiles, nearby] = ["BlurTiles", "BlurNearbyTiles"].map(|name| scratch(name, divided(motion.size, tile)));
    let fastest = |from: &Target, to: &Target, stride: u32, margin: u32| {
        draw(&BLUR_FASTEST, &[read(from)], to.clone(), &Params::of(Search { stride, margin }))
    };
    let settings = Params::of(Blur { shutter: context.scene.view.shutter, tile: tile as f32 });
    vec![
        draw(&BLUR_PREPARE, &[BuiltIn::SceneDepth.into(), BuiltIn::Velocity.into()], motion.clone(), &settings),
        fastest(&motion, &blocks, BLOCK, 0),
        fastest(&blocks, &tiles, blocks_per_tile, 0),
        fastest(&tiles, &nearby, 1, 1),
        filter(&BLUR_GATHER, &[read(&motion), read(&nearby)], context.output_size, &settings),
    ]
}
