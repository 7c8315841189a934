//! Bloom: bright light is halved in size several times, and the levels are summed on the way back up.

use passlab_model::frame::BuiltIn;
use passlab_model::gpu_block;
use passlab_model::scene::Effect;

use super::{BLOOM_DOWN, BLOOM_EXTRACT, BLOOM_UP, divided, draw, is_on, read, scratch};
use crate::plan::BufferId;
use crate::plan::effect::{Context, Draw, Params, Target};

const LEVELS: [&str; 6] = ["BloomDown4", "BloomDown8", "BloomDown16", "BloomDown32", "BloomDown64", "BloomDown128"];
const SUMS: [&str; 4] = ["BloomUp8", "BloomUp16", "BloomUp32", "BloomUp64"];
/// The coarsest level is about this wide, so that the glow covers the same part of the view at any size.
const COARSEST_WIDTH: u32 = 12;

gpu_block! {
    struct Sum {
        scale: f32 = "Scale", "Multiplies the sum of the two levels.";
    }
}

pub(crate) fn bloom(context: &Context) -> Vec<Draw> {
    if !is_on(Effect::Bloom, context) {
        return Vec::new();
    }
    let size = |level: usize| divided(context.output_size, 4 << level);
    let count = (2..LEVELS.len()).find(|&level| size(level)[0] < COARSEST_WIDTH).unwrap_or(LEVELS.len());
    let levels: Vec<Target> = (0..count).map(|level| scratch(LEVELS[level], size(level))).collect();

    let mut draws = vec![draw(&BLOOM_EXTRACT, &[BuiltIn::SceneColor.into()], levels[0].clone(), &Params::NONE)];
    draws.extend(levels.windows(2).map(|pair| draw(&BLOOM_DOWN, &[read(&pair[0])], pair[1].clone(), &Params::NONE)));
    let mut coarser = read(&levels[count - 1]);
    for (index, level) in levels[..count - 1].iter().enumerate().rev() {
        let (buffer, scale) = match index {
            0 => (BufferId::BLOOM, context.scene.view.bloom_intensity / count as f32),
            _ => (BufferId::Internal(SUMS[index - 1]), 1.0),
        };
        let sum = Target { buffer, ..level.clone() };
        let inputs = [read(level), std::mem::replace(&mut coarser, read(&sum))];
        draws.push(draw(&BLOOM_UP, &inputs, sum, &Params::of(Sum { scale })));
    }
    draws
}
