//! The canvas as a render target.

use futures::channel::oneshot;
use gloo::timers::callback::Interval;
use leptos::prelude::window;
use passlab_renderer::Gpu;
use web_sys::HtmlCanvasElement;

pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    size: [u32; 2],
    is_firefox: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, canvas: &HtmlCanvasElement) -> Result<Self, String> {
        let is_firefox = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Firefox/"));
        Ok(Self { gpu: gpu.clone(), surface: surface_of(gpu, canvas)?, size: [0; 2], is_firefox })
    }

    /// Give the result to [`Screen::show`] once the work of `draw` is submitted.
    pub fn paint(&mut self, size: [u32; 2], draw: impl FnOnce(&wgpu::Texture)) -> Option<wgpu::SurfaceTexture> {
        if std::mem::replace(&mut self.size, size) != size {
            self.configure();
        }
        let wgpu::CurrentSurfaceTexture::Success(target) = self.surface.get_current_texture() else { return None };
        draw(&target.texture);
        Some(target)
    }

    pub fn show(&self, painted: Option<wgpu::SurfaceTexture>) {
        if let Some(target) = painted {
            self.gpu.queue.present(target);
        }
    }

    fn configure(&self) {
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            // The first is the one that the browser prefers. Firefox's software compositor crashes on any other.
            format: self.surface.get_capabilities(&self.gpu.adapter).formats[0],
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: self.size[0],
            height: self.size[1],
            desired_maximum_frame_latency: 1,
            present_mode: wgpu::PresentMode::Fifo,
            alpha_mode: wgpu::CompositeAlphaMode::Opaque,
            view_formats: Vec::new(),
        };
        self.surface.configure(&self.gpu.device, &configuration);
    }

    /// Firefox looks for finished work only at a submission, or else ten times a second, which would then be the frame
    /// rate. This submits nothing again and again, until it is dropped.
    pub fn keep_polling(&self) -> Option<Interval> {
        let queue = self.is_firefox.then(|| self.gpu.queue.clone())?;
        Some(Interval::new(4, move || _ = queue.submit([])))
    }

    /// Waits for all that has been submitted, or for the loss of the device.
    pub async fn finished(&self) {
        let (sender, done) = oneshot::channel();
        self.gpu.queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        done.await.unwrap_or_default();
    }
}

#[cfg(target_arch = "wasm32")]
fn surface_of(gpu: &Gpu, canvas: &HtmlCanvasElement) -> Result<wgpu::Surface<'static>, String> {
    gpu.instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone())).map_err(|error| error.to_string())
}

/// The crate is built natively for its tests.
#[cfg(not(target_arch = "wasm32"))]
fn surface_of(_: &Gpu, _: &HtmlCanvasElement) -> Result<wgpu::Surface<'static>, String> {
    Err("only a browser has a canvas".to_owned())
}
