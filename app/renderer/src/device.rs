//! Opens a device that has WebGPU's default limits, so that a native run refuses what a browser would.

use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no WebGPU adapter is available: {0}")]
    NoAdapter(String),
    #[error("no adapter has `{wanted}` in its name; this machine has: {}", available.join("; "))]
    UnknownAdapter { wanted: String, available: Vec<String> },
    #[error("the graphics adapter gave no device: {0}")]
    NoDevice(String),
    #[error("the GPU did not return its results; the device may be lost")]
    ReadBack,
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether render bundles support read-only depth. If not, passes that need it are encoded in every frame.
    pub has_read_only_bundles: bool,
    errors: Arc<Mutex<Vec<String>>>,
}

impl Gpu {
    pub async fn new() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|e| GpuError::NoAdapter(e.to_string()))?;
        Self::open(instance, adapter).await
    }

    /// Takes the first adapter whose [name](Self::adapter_name) has `wanted` in it, in any case.
    pub async fn named(wanted: &str) -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        let available: Vec<String> = adapters.iter().map(name_of).collect();
        match available.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
            Some(index) => Self::open(instance, adapters.swap_remove(index)).await,
            None if available.is_empty() => Err(GpuError::NoAdapter("no graphics driver was found".to_owned())),
            None => Err(GpuError::UnknownAdapter { wanted: wanted.to_owned(), available }),
        }
    }

    async fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let optional =
            wgpu::Features::FLOAT32_BLENDABLE | wgpu::Features::FLOAT32_FILTERABLE | wgpu::Features::TIMESTAMP_QUERY;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & optional,
            required_limits: with_largest_groups(&adapter.limits()),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|e| GpuError::NoDevice(e.to_string()))?;

        let errors = Arc::<Mutex<Vec<String>>>::default();
        let sink = Arc::clone(&errors);
        device.on_uncaptured_error(Arc::new(move |error| {
            let message = error.to_string();
            let mut errors = sink.lock().unwrap_or_else(PoisonError::into_inner);
            if !errors.contains(&message) {
                errors.push(message);
            }
        }));
        Ok(Self { instance, adapter, device, queue, has_read_only_bundles: true, errors })
    }

    /// The device, the graphics API and the driver, each of which can change a picture's low bits.
    pub fn adapter_name(&self) -> String {
        name_of(&self.adapter)
    }

    /// Returns the device's errors since the last call. A browser reports them some time after the draw.
    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn limits(&self) -> DeviceLimits {
        DeviceLimits {
            limits: self.device.limits(),
            is_software: self.adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            blends_float32: self.device.features().contains(wgpu::Features::FLOAT32_BLENDABLE),
        }
    }
}

fn name_of(adapter: &wgpu::Adapter) -> String {
    let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = adapter.get_info();
    format!("{name}, {backend}, {driver} {driver_info}").trim_end_matches([',', ' ']).to_owned()
}

/// A thread group that shares memory cannot be split, so these are the only limits raised above the defaults.
fn with_largest_groups(adapter: &wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits {
        max_compute_invocations_per_workgroup: adapter.max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x: adapter.max_compute_workgroup_size_x,
        max_compute_workgroup_size_y: adapter.max_compute_workgroup_size_y,
        max_compute_workgroup_size_z: adapter.max_compute_workgroup_size_z,
        max_compute_workgroup_storage_size: adapter.max_compute_workgroup_storage_size,
        ..wgpu::Limits::default()
    }
}

/// The limits that a plan must stay within. The default is what every WebGPU device has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceLimits {
    pub limits: wgpu::Limits,
    /// A driver that runs on the CPU takes many minutes to compile more variables than WGSL promises.
    pub is_software: bool,
    pub blends_float32: bool,
}
