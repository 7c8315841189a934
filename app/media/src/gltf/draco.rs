//! Primitives that are compressed with Draco.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::{Accessor, Index, buffer, mesh};
use serde::Deserialize;

use super::data::{Data, Numbers};
use super::{get, known};
use crate::{Result, ensure, error, limits};

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<buffer::View>,
    attributes: BTreeMap<String, u32>,
}

pub(super) struct Decoded {
    mesh: draco_core::Mesh,
    /// Draco's id for each of glTF's attribute names.
    ids: BTreeMap<String, u32>,
}

impl Decoded {
    /// Returns `None` if the primitive is not compressed.
    pub fn of(data: &mut Data, primitive: &mesh::Primitive) -> Result<Option<Self>> {
        let Some(extension) = primitive.extensions.as_ref().and_then(|all| all.others.get(EXTENSION)) else {
            return Ok(None);
        };
        let Extension { buffer_view, attributes } =
            Extension::deserialize(extension).map_err(|cause| error!("its Draco compression is not valid: {cause}"))?;
        // Many primitives may name one stream, and each takes as long to decode.
        data.take_bytes(data.view(buffer_view)?.len())?;
        let limits = DecodeLimits::default()
            .with_max_points(limits::MODEL_VERTICES as u64)
            .with_max_faces(limits::MODEL_TRIANGLES as u64)
            .with_max_decoded_bytes(limits::MODEL_BYTES as u64);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(data.view(buffer_view)?).with_limits(limits), &mut mesh)
            .map_err(|cause| error!("its Draco data cannot be read: {cause}"))?;
        Ok(Some(Self { mesh, ids: attributes }))
    }

    pub fn indices(&self) -> Numbers {
        Numbers::new(self.mesh.faces().iter().flatten().map(|point| point.0 as f32).collect(), 1)
    }

    /// Returns `None` for an attribute that is stored beside the compressed ones.
    pub fn attribute(&self, data: &mut Data, name: &str, accessor: Index<Accessor>) -> Result<Option<Numbers>> {
        let Some(&id) = self.ids.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(|| error!("its Draco data has no {name}"))?;
        let accessor = get(data.root, accessor, "accessor")?;
        let width = known(accessor.type_, "an accessor's type")?.multiplicity();
        ensure!(usize::from(attribute.num_components()) == width, "its Draco data has another type for {name}");
        data.take_numbers(self.mesh.num_points().saturating_mul(width))?;
        let mut values = attribute.read_f32s(self.mesh.num_points(), width);
        ensure!(values.iter().all(|value| value.is_finite()), "{name} holds a number that is NaN or infinite");
        let largest = match attribute.data_type() {
            DataType::Int8 => Some(127.0),
            DataType::Uint8 => Some(255.0),
            DataType::Int16 => Some(32_767.0),
            DataType::Uint16 => Some(65_535.0),
            _ => None,
        };
        if let (true, Some(largest)) = (accessor.normalized, largest) {
            values.iter_mut().for_each(|value| *value = (*value / largest).max(-1.0));
        }
        Ok(Some(Numbers::new(values, width)))
    }
}
