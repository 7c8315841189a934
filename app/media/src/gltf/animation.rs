//! Skins and animations.

use glam::{Mat4, Vec4};
use gltf::json::{self, animation};
use passlab_model::assets::{Animation, Channel, Interpolation, Model, Property, Skin};

use super::data::{Data, Numbers};
use super::nodes::Hierarchy;
use super::{CENTIMETRES, direction, known, position, rotation};
use crate::{Result, ensure, error};

pub(super) fn skin(data: &mut Data, skin: &json::Skin, hierarchy: &Hierarchy) -> Result<Skin> {
    let ours_from_gltf = Mat4::from_cols(Vec4::X * CENTIMETRES, Vec4::Z * CENTIMETRES, Vec4::Y * CENTIMETRES, Vec4::W);
    let gltf_from_ours = ours_from_gltf.inverse();
    let count = skin.joints.len();
    let matrices =
        skin.inverse_bind_matrices.map(|index| data.numbers(index, "inverse bind matrices", &[16])).transpose()?;
    ensure!(matrices.iter().all(|matrices| matrices.len() >= count), "it has fewer matrices than its {count} joints");
    data.take_numbers(count.saturating_mul(16))?;
    let joints = skin.joints.iter().enumerate().map(|(index, &node)| {
        let matrix = matrices.as_ref().map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_array(&matrices.get(index)));
        Ok((hierarchy.place(node)?, ours_from_gltf * matrix * gltf_from_ours))
    });
    Ok(Skin { joints: joints.collect::<Result<_>>()? })
}

/// Call it once `model` has its morph weights.
pub(super) fn clip(
    data: &mut Data,
    clip: &json::Animation,
    name: &str,
    hierarchy: &Hierarchy,
    model: &mut Model,
) -> Result<Animation> {
    let mut channels = Vec::new();
    for source in &clip.channels {
        let (node, path) = (hierarchy.place(source.target.node)?, known(source.target.path, "a channel's path")?);
        let sampler = clip
            .samplers
            .get(source.sampler.value())
            .ok_or_else(|| error!("sampler {} does not exist", source.sampler))?;
        let property = match path {
            animation::Property::Translation => Property::Translation,
            animation::Property::Rotation => Property::Rotation,
            animation::Property::Scale => Property::Scale,
            animation::Property::MorphTargetWeights => {
                // A node that is not drawn has no weights.
                let Some(targets) = model.morph_weights.get(&node).map(Vec::len) else { continue };
                match weight_channels(data, sampler, node, targets) {
                    Ok(groups) => channels.extend(groups),
                    Err(cause) => model.warnings.push(format!("animation `{name}` leaves morph targets out: {cause}")),
                }
                continue;
            }
        };
        channels.push(transform_channel(data, sampler, node, property)?);
    }
    let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    Ok(Animation { name: name.to_owned(), duration, channels })
}

struct Keys {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Numbers,
}

impl Keys {
    /// Each value is `elements` elements of `width` components.
    fn read(data: &mut Data, sampler: &animation::Sampler, width: usize, elements: usize) -> Result<Self> {
        let (interpolation, per_key) = match known(sampler.interpolation, "its interpolation")? {
            animation::Interpolation::Step => (Interpolation::Step, elements),
            animation::Interpolation::Linear => (Interpolation::Linear, elements),
            animation::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3 * elements),
        };
        let times = data.numbers(sampler.input, "key times", &[1])?;
        let values = data.numbers(sampler.output, "key values", &[width])?;
        let (keys, count) = (times.len(), values.len());
        ensure!(keys > 0 && count == keys.saturating_mul(per_key), "a channel has {count} values for {keys} keys");
        data.take_numbers(elements.div_ceil(4) * (keys + 4 * count / elements))?;
        let times: Vec<f32> = times.iter().map(|[time]| time).collect();
        ensure!(times.is_sorted(), "a channel's keys are not in the order of time");
        Ok(Self { interpolation, times, values })
    }
}

fn transform_channel(
    data: &mut Data,
    sampler: &animation::Sampler,
    node: usize,
    property: Property,
) -> Result<Channel> {
    let width = if property == Property::Rotation { 4 } else { 3 };
    let Keys { interpolation, times, values } = Keys::read(data, sampler, width, 1)?;
    let convert = |[x, y, z, w]: [f32; 4]| match property {
        Property::Translation => position([x, y, z]).extend(0.0),
        Property::Rotation => rotation([x, y, z, w]).into(),
        _ => direction([x, y, z]).extend(0.0),
    };
    Ok(Channel { node, property, interpolation, times, values: values.iter().map(convert).collect() })
}

/// Makes a channel for every four targets.
fn weight_channels(data: &mut Data, sampler: &animation::Sampler, node: usize, targets: usize) -> Result<Vec<Channel>> {
    let Keys { interpolation, times, values } = Keys::read(data, sampler, 1, targets)?;
    let channel = |first: usize| {
        let weight =
            |row: usize, target| if target < targets { values.get::<1>(row * targets + target)[0] } else { 0.0 };
        let rows =
            (0..values.len() / targets).map(|row| Vec4::from([0, 1, 2, 3].map(|lane| weight(row, first + lane))));
        let property = Property::Weights { first };
        Channel { node, property, interpolation, times: times.clone(), values: rows.collect() }
    };
    Ok((0..targets).step_by(4).map(channel).collect())
}
