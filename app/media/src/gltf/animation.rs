//! Skins and animations.

use glam::{Mat4, Vec4};
use gltf::json::{self, animation};
use passlab_model::assets::{Animation, Channel, Interpolation, Property, Skin};

use super::data::Data;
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

pub(super) fn clip(data: &mut Data, clip: &json::Animation, name: &str, hierarchy: &Hierarchy) -> Result<Animation> {
    let mut channels = Vec::new();
    for source in &clip.channels {
        let property = match known(source.target.path, "a channel's path")? {
            animation::Property::Translation => Property::Translation,
            animation::Property::Rotation => Property::Rotation,
            animation::Property::Scale => Property::Scale,
            // The mesh already warns that morph targets are ignored.
            animation::Property::MorphTargetWeights => continue,
        };
        let sampler = clip
            .samplers
            .get(source.sampler.value())
            .ok_or_else(|| error!("sampler {} does not exist", source.sampler))?;
        channels.push(channel(data, sampler, hierarchy.place(source.target.node)?, property)?);
    }
    let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    Ok(Animation { name: name.to_owned(), duration, channels })
}

fn channel(data: &mut Data, sampler: &animation::Sampler, node: usize, property: Property) -> Result<Channel> {
    let (interpolation, per_key) = match known(sampler.interpolation, "its interpolation")? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let times = data.numbers(sampler.input, "key times", &[1])?;
    let values = data.numbers(sampler.output, "key values", &[if property == Property::Rotation { 4 } else { 3 }])?;
    let (keys, count) = (times.len(), values.len());
    ensure!(keys > 0 && count == keys * per_key, "a channel has {count} values for {keys} keys");
    data.take_numbers(keys + 4 * count)?;
    let times: Vec<f32> = times.iter().map(|[time]| time).collect();
    ensure!(times.is_sorted(), "a channel's keys are not in the order of time");
    let convert = |[x, y, z, w]: [f32; 4]| match property {
        Property::Translation => position([x, y, z]).extend(0.0),
        Property::Rotation => rotation([x, y, z, w]).into(),
        Property::Scale => direction([x, y, z]).extend(0.0),
    };
    Ok(Channel { node, property, interpolation, times, values: values.iter().map(convert).collect() })
}
