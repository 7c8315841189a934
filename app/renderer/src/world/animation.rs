//! Samples a model's animation.

use glam::{Mat4, Quat, Vec4};
use passlab_model::assets::{Animation, Channel, Interpolation, Model, Property};

/// Fills `model_from_node` with each node's matrix.
pub(super) fn pose_nodes(model: &Model, clip: Option<&Animation>, time: f64, model_from_node: &mut Vec<Mat4>) {
    let animated = clip.map(|clip| {
        let time = if clip.duration > 0.0 { time.rem_euclid(clip.duration.into()) as f32 } else { 0.0 };
        let mut nodes = model.nodes.clone();
        for channel in &clip.channels {
            let (node, value) = (&mut nodes[channel.node], sample(channel, time));
            match channel.property {
                Property::Translation => node.translation = value.truncate(),
                Property::Rotation => node.rotation = rotation(value),
                Property::Scale => node.scale = value.truncate(),
            }
        }
        nodes
    });
    model_from_node.clear();
    for node in animated.as_ref().unwrap_or(&model.nodes) {
        let local = Mat4::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
        model_from_node.push(node.parent.map_or(local, |parent| model_from_node[parent] * local));
    }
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
