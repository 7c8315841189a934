//! A model's bytes: buffers, the files that it names, and accessors.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig};
use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index, Root, buffer};
use passlab_model::source::{is_project_path, resolve};
use percent_encoding::percent_decode_str;

use super::meshopt::{self, Compressed};
use super::{get, known};
use crate::{Result, ensure, error, limits};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(base64::engine::DecodePaddingMode::Indifferent),
);

pub(super) struct Data<'a> {
    pub root: &'a Root,
    path: &'a str,
    read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The content of each buffer view that is compressed.
    decompressed: BTreeMap<usize, Result<Vec<u8>>>,
    /// The decoded accessors are cached, because many primitives may share one.
    accessors: BTreeMap<usize, Numbers>,
    bytes_taken: usize,
    numbers_taken: usize,
}

/// An accessor's elements. Every index that a model within the limits can have is exact as a float.
#[derive(Clone)]
pub(super) struct Numbers {
    values: Rc<Vec<f32>>,
    width: usize,
}

impl Numbers {
    pub fn new(values: Vec<f32>, width: usize) -> Self {
        Self { values: Rc::new(values), width }
    }

    /// `widths` are the numbers of components that `what` may have.
    pub fn with_width(self, what: &str, widths: &[usize]) -> Result<Self> {
        ensure!(widths.contains(&self.width), "{what} cannot have {} components", self.width);
        Ok(self)
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Components that it lacks are 1.
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        std::array::from_fn(
            |component| if component < self.width { self.values[index * self.width + component] } else { 1.0 },
        )
    }

    pub fn iter<const N: usize>(&self) -> impl Iterator<Item = [f32; N]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<'a> Data<'a> {
    pub fn new(
        root: &'a Root,
        path: &'a str,
        embedded: Option<&'a [u8]>,
        read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        let mut data = Self {
            root,
            path,
            read,
            buffers: Vec::new(),
            decompressed: BTreeMap::new(),
            accessors: BTreeMap::new(),
            bytes_taken: 0,
            numbers_taken: 0,
        };
        for (index, buffer) in root.buffers.iter().enumerate() {
            if meshopt::is_fallback(buffer) {
                data.buffers.push(Cow::Borrowed(&[]));
                continue;
            }
            let bytes = match &buffer.uri {
                Some(uri) => Cow::Owned(data.fetch(uri).map_err(|cause| error!("buffer {index}: {cause}"))?),
                // Only the first buffer can be embedded. Compressors may leave another empty without marking it.
                None if index > 0 => {
                    data.buffers.push(Cow::Borrowed(&[]));
                    continue;
                }
                None => Cow::Borrowed(embedded.ok_or_else(|| error!("buffer {index} has no data"))?),
            };
            let (has, needs) = (bytes.len() as u64, buffer.byte_length.0);
            ensure!(needs <= has, "buffer {index} is cut off: it has {has} of its {needs} bytes");
            data.buffers.push(bytes);
        }
        for (index, view) in root.buffer_views.iter().enumerate() {
            if let Some(compressed) = Compressed::of(view) {
                let bytes = compressed.and_then(|compressed| data.decompress(&compressed));
                data.decompressed.insert(index, bytes);
            }
        }
        Ok(data)
    }

    fn decompress(&mut self, view: &Compressed) -> Result<Vec<u8>> {
        self.take_bytes(view.decoded_length())?;
        let bytes = slice(self.buffer(view.buffer)?, view.byte_offset, view.byte_length);
        view.decode(bytes.ok_or_else(|| error!("it reaches past the end of its buffer"))?)
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        self.buffers.get(index).map(|bytes| &**bytes).ok_or_else(|| error!("buffer {index} does not exist"))
    }

    /// Counts bytes that are about to be decompressed.
    pub fn take_bytes(&mut self, count: usize) -> Result<()> {
        let total = self.bytes_taken.saturating_add(count);
        ensure!(total <= limits::MODEL_BYTES, "the model unpacks to over {} MB", limits::MODEL_BYTES >> 20);
        self.bytes_taken = total;
        Ok(())
    }

    /// Reads a data URI or a file of the project. Any other URI is refused.
    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        ensure!(
            self.bytes_taken <= limits::MODEL_BYTES,
            "the model's files are larger than {} MB",
            limits::MODEL_BYTES >> 20
        );
        let bytes = if let Some(inline) = uri.strip_prefix("data:") {
            let (_, text) = inline.split_once(";base64,").ok_or_else(|| error!("its data URI is not base64"))?;
            BASE64.decode(text).map_err(|cause| error!("its data URI is damaged: {cause}"))?
        } else {
            let relative = percent_decode_str(uri).decode_utf8_lossy();
            let path = resolve(self.path, &relative);
            // A model that itself lies above the root may still name its neighbours.
            let is_inside = is_project_path(&path) || is_project_path(&resolve("", &relative));
            ensure!(is_inside && !relative.starts_with(['/', '\\']), "{uri:?} is not a path inside the project");
            (self.read)(&path).ok_or_else(|| error!("the file {path:?} is missing"))?
        };
        self.bytes_taken = self.bytes_taken.saturating_add(bytes.len());
        Ok(bytes)
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = get(self.root, index, "buffer view")?;
        if let Some(decompressed) = self.decompressed.get(&index.value()) {
            return decompressed.as_deref().map_err(|cause| error!("buffer view {index}: {cause}"));
        }
        let buffer = self.buffer(view.buffer.value())?;
        let bytes = slice(buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        bytes.ok_or_else(|| error!("buffer view {index} reaches past the end of its buffer"))
    }

    /// Counts numbers that are about to be stored. A refused count takes no room from the rest of the model.
    pub fn take_numbers(&mut self, count: usize) -> Result<()> {
        let total = self.numbers_taken.saturating_add(count);
        ensure!(total <= limits::MODEL_NUMBERS, "the model holds over {} numbers", limits::MODEL_NUMBERS);
        self.numbers_taken = total;
        Ok(())
    }

    /// `widths` are the numbers of components that `what` may have.
    pub fn numbers(&mut self, index: Index<Accessor>, what: &str, widths: &[usize]) -> Result<Numbers> {
        if !self.accessors.contains_key(&index.value()) {
            let accessor = get(self.root, index, "accessor")?;
            let numbers = self.decode(accessor).map_err(|cause| error!("accessor {index} ({what}): {cause}"))?;
            self.accessors.insert(index.value(), numbers);
        }
        self.accessors[&index.value()].clone().with_width(what, widths)
    }

    fn decode(&mut self, accessor: &Accessor) -> Result<Numbers> {
        let layout = Layout {
            component: known(accessor.component_type, "its component type")?.0,
            width: known(accessor.type_, "its type")?.multiplicity(),
            normalized: accessor.normalized,
        };
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        self.take_numbers(count.saturating_mul(layout.width))?;
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, layout)?,
            None => vec![0.0; count * layout.width],
        };
        if let Some(sparse) = &accessor.sparse {
            ensure!(sparse.count.0 <= accessor.count.0, "it replaces more elements than it has");
            let (replaced, component) =
                (sparse.count.0 as usize, known(sparse.indices.component_type, "its index type")?.0);
            let index_layout = Layout { component, width: 1, normalized: false };
            let places =
                self.elements(sparse.indices.buffer_view, sparse.indices.byte_offset.0, replaced, index_layout)?;
            let elements = self.elements(sparse.values.buffer_view, sparse.values.byte_offset.0, replaced, layout)?;
            for (&place, element) in places.iter().zip(elements.chunks_exact(layout.width)) {
                ensure!((place as usize) < count, "it replaces element {place}, which it does not have");
                values[place as usize * layout.width..][..layout.width].copy_from_slice(element);
            }
        }
        ensure!(values.iter().all(|value| value.is_finite()), "it holds a number that is NaN or infinite");
        Ok(Numbers::new(values, layout.width))
    }

    fn elements(&self, view: Index<buffer::View>, offset: u64, count: usize, layout: Layout) -> Result<Vec<f32>> {
        let size = layout.component.size() * layout.width;
        let stride = get(self.root, view, "buffer view")?.byte_stride.map_or(size, |stride| stride.0);
        ensure!(stride >= size, "its elements of {size} bytes overlap at a stride of {stride}");
        let length = (count as u64)
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(self.view(view)?, offset, length);
        let bytes = bytes.ok_or_else(|| error!("its {count} elements reach past the end of buffer view {view}"))?;
        let components = bytes.chunks(stride).flat_map(|element| element[..size].chunks_exact(layout.component.size()));
        Ok(components.map(|bytes| layout.number(bytes)).collect())
    }
}

fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let (value, largest) = match self.component {
            ComponentType::I8 => (f32::from(bits as i8), 127.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
            ComponentType::U16 => (bits as f32, 65_535.0),
            ComponentType::U32 => return bits as f32,
            ComponentType::F32 => return f32::from_bits(bits),
        };
        if self.normalized { (value / largest).max(-1.0) } else { value }
    }
}
