//! Buffer views that are compressed with meshoptimizer.

use gltf::json::{self, buffer};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use crate::{Result, ensure, error};

/// The second is the first with one more filter and a newer vertex codec.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Whether the buffer is only for readers that cannot decompress. It may have no data at all.
pub(super) fn is_fallback(buffer: &json::Buffer) -> bool {
    let own = |name| buffer.extensions.as_ref()?.others.get(name);
    EXTENSIONS.into_iter().filter_map(own).any(|extension| extension["fallback"] == true)
}

impl Compressed {
    pub fn of(view: &buffer::View) -> Option<Result<Self>> {
        let extension = EXTENSIONS.into_iter().find_map(|name| view.extensions.as_ref()?.others.get(name))?;
        Some(Self::deserialize(extension).map_err(|cause| error!("its meshopt compression is not valid: {cause}")))
    }

    pub fn decoded_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The library assumes that sizes fit the mode and the filter, so they are checked here.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let Self { byte_stride: stride, count, mode, .. } = *self;
        let stride_fits = match mode {
            Mode::Attributes => (4..=256).contains(&stride) && stride.is_multiple_of(4),
            Mode::Triangles | Mode::Indices => stride == 2 || stride == 4,
        };
        ensure!(stride_fits, "meshopt cannot compress elements of {stride} bytes in this mode");
        ensure!(mode != Mode::Triangles || count.is_multiple_of(3), "its {count} indices are not whole triangles");

        // Words are aligned for every type of element.
        let mut words = vec![0_u32; self.decoded_length().div_ceil(4)];
        let output = &mut bytemuck::cast_slice_mut(&mut words)[..self.decoded_length()];
        let is_sound = match (mode, stride) {
            (Mode::Attributes, _) => vertexcodec::decode_vertex_buffer(output, count, stride, bytes).is_ok(),
            (Mode::Triangles, 2) => indexcodec::decode_index_buffer::<u16>(cast(output), bytes).is_ok(),
            (Mode::Triangles, _) => indexcodec::decode_index_buffer::<u32>(cast(output), bytes).is_ok(),
            (Mode::Indices, 2) => indexcodec::decode_index_sequence::<u16>(cast(output), bytes).is_ok(),
            (Mode::Indices, _) => indexcodec::decode_index_sequence::<u32>(cast(output), bytes).is_ok(),
        };
        ensure!(is_sound, "its meshopt data is damaged");
        if mode == Mode::Attributes {
            self.unfilter(output)?;
        }
        Ok(output.to_vec())
    }

    fn unfilter(&self, elements: &mut [u8]) -> Result<()> {
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast(elements)),
            (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast(elements)),
            (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast(elements)),
            (Filter::Exponential, _) => vertexfilter::decode_filter_exp(cast(elements)),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(elements),
            (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast(elements)),
            (_, stride) => return Err(error!("its meshopt filter does not take elements of {stride} bytes")),
        }
        Ok(())
    }
}

fn cast<T: bytemuck::Pod>(bytes: &mut [u8]) -> &mut [T] {
    bytemuck::cast_slice_mut(bytes)
}
