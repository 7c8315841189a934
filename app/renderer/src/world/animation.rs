//! Samples a model's animations.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec4};
use passlab_model::assets::{Animation, Channel, Interpolation, Model, Property};
use rustc_hash::FxHashSet;

/// The first clip, and each later one that moves nothing which those before it move. Blender exports one clip for each
/// object, and these belong together. A character's walk and run move the same bones, so only one is chosen.
pub(super) fn default_clips(model: &Model) -> Vec<usize> {
    let subject = |channel: &Channel| (channel.node, matches!(channel.property, Property::Weights { .. }));
    let (mut chosen, mut moved) = (Vec::new(), FxHashSet::default());
    for (index, clip) in model.animations.iter().enumerate() {
        if clip.channels.iter().all(|channel| !moved.contains(&subject(channel))) {
            moved.extend(clip.channels.iter().map(subject));
            chosen.push(index);
        }
    }
    chosen
}

/// Pairs each channel with the time in its clip. Every clip loops by its own length.
fn channels<'a>(clips: impl IntoIterator<Item = &'a Animation>, time: f64) -> impl Iterator<Item = (&'a Channel, f32)> {
    clips.into_iter().flat_map(move |clip| {
        let time = if clip.duration > 0.0 { time.rem_euclid(clip.duration.into()) as f32 } else { 0.0 };
        clip.channels.iter().map(move |channel| (channel, time))
    })
}

/// Fills `model_from_node` with each node's matrix.
pub(super) fn pose_nodes<'a>(
    model: &Model,
    clips: impl IntoIterator<Item = &'a Animation>,
    time: f64,
    model_from_node: &mut Vec<Mat4>,
) {
    let mut nodes = Cow::Borrowed(&model.nodes[..]);
    for (channel, time) in channels(clips, time) {
        let node = &mut nodes.to_mut()[channel.node];
        match channel.property {
            Property::Translation => node.translation = sample(channel, time).truncate(),
            Property::Rotation => node.rotation = rotation(sample(channel, time)),
            Property::Scale => node.scale = sample(channel, time).truncate(),
            Property::Weights { .. } => {}
        }
    }
    model_from_node.clear();
    for node in nodes.iter() {
        let local = Mat4::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
        model_from_node.push(node.parent.map_or(local, |parent| model_from_node[parent] * local));
    }
}

/// Returns the weights of the morph targets, by node.
pub(super) fn morph_weights<'a>(
    model: &Model,
    clips: impl IntoIterator<Item = &'a Animation>,
    time: f64,
) -> BTreeMap<usize, Vec<f32>> {
    let mut all = model.morph_weights.clone();
    for (channel, time) in channels(clips, time) {
        if let (Property::Weights { first }, Some(weights)) = (channel.property, all.get_mut(&channel.node)) {
            let values = sample(channel, time).to_array();
            weights.iter_mut().skip(first).zip(values).for_each(|(weight, value)| *weight = value);
        }
    }
    all
}

fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

fn sample(channel: &Channel, time: f32) -> Vec4 {
    let Channel { times, values, interpolation, .. } = channel;
    let value = |key: usize| values[if *interpolation == Interpolation::CubicSpline { key * 3 + 1 } else { key }];
    let next = times.partition_point(|&key| key <= time);
    let key = next.saturating_sub(1);
    if next == 0 || next == times.len() {
        return value(key);
    }
    let span = times[next] - times[key];
    let t = (time - times[key]) / span;
    match interpolation {
        Interpolation::Step => value(key),
        Interpolation::Linear if channel.property == Property::Rotation => {
            rotation(value(key)).slerp(rotation(value(next)), t).into()
        }
        Interpolation::Linear => value(key).lerp(value(next), t),
        Interpolation::CubicSpline => {
            let (leaving, arriving) = (values[key * 3 + 2] * span, values[next * 3] * span);
            let eased = value(key).lerp(value(next), t * t * (3.0 - 2.0 * t));
            eased + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
        }
    }
}
