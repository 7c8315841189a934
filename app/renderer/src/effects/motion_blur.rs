//! Motion blur: each pixel gathers along the fastest motion near it, so that a blur reaches past its object's edge.

use glam::vec4;
use passlab_model::frame::BuiltIn;
use passlab_model::scene::Effect;

use super::{BLUR_FASTEST, BLUR_GATHER, BLUR_PREPARE, divided, draw, filter, is_on, read, scratch};
use crate::plan::effect::{Context, Draw, Target};

/// The side of a block in pixels. A tile is several blocks, so that no shader loops over a whole one.
const BLOCK: u32 = 4;
/// A blur reaches one tile to each side.
const TILES_ACROSS: u32 = 32;

pub(crate) fn motion_blur(context: &Context) -> Vec<Draw> {
    if !is_on(Effect::MotionBlur, context) {
        return Vec::new();
    }
    let blocks_per_tile = context.render_size[0].div_ceil(BLOCK * TILES_ACROSS).clamp(2, 16);
    let tile = BLOCK * blocks_per_tile;
    let motion = scratch("BlurMotion", context.render_size);
    let blocks = scratch("BlurBlocks", divided(motion.size, BLOCK));
    let [tiles, nearby] = ["BlurTiles", "BlurNearbyTiles"].map(|name| scratch(name, divided(motion.size, tile)));
    let fastest = |from: &Target, to: &Target, stride: u32, margin: f32| {
        draw(&BLUR_FASTEST, &[read(from)], to.clone(), &[vec4(stride as f32, margin, 0.0, 0.0)])
    };
    let settings = [vec4(context.scene.view.shutter, tile as f32, 0.0, 0.0)];
    vec![
        draw(&BLUR_PREPARE, &[BuiltIn::SceneDepth.into(), BuiltIn::Velocity.into()], motion.clone(), &settings),
        fastest(&motion, &blocks, BLOCK, 0.0),
        fastest(&blocks, &tiles, blocks_per_tile, 0.0),
        fastest(&tiles, &nearby, 1, 1.0),
        filter(&BLUR_GATHER, &[read(&motion), read(&nearby)], context.output_size, &settings),
    ]
}
