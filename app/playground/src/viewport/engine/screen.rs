//! The canvas as a render target.

use gloo::timers::callback::Interval;
use leptos::prelude::window;
use passlab_renderer::Gpu;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlCanvasElement;

use crate::viewport::canvas::{now, work_done};

pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    /// The browser's own `GPUQueue`.
    queue: JsValue,
    size: [u32; 2],
    is_firefox: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, canvas: &HtmlCanvasElement) -> Result<Self, String> {
        let (surface, queue) = connect(gpu, canvas)?;
        Ok(Self { gpu: gpu.clone(), surface, queue, size: [0; 2], is_firefox: is_firefox() })
    }

    pub fn queue(&self) -> JsValue {
        self.queue.clone()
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
    /// rate. So this keeps making empty submissions until its result is dropped.
    pub fn keep_polling(&self) -> Option<Interval> {
        let queue = self.is_firefox.then(|| self.gpu.queue.clone())?;
        Some(Interval::new(4, move || _ = queue.submit([])))
    }

    /// Gives the time at which all that has been submitted so far was done, or the device was lost. With `then_frame`
    /// it also waits for the animation frame after that.
    pub fn finished(&self, then_frame: bool) -> impl Future<Output = f64> + use<> {
        let done = JsFuture::from(work_done(&self.queue, then_frame));
        async { done.await.ok().and_then(|time| time.as_f64()).unwrap_or_else(now) }
    }
}

pub fn is_firefox() -> bool {
    window().navigator().user_agent().is_ok_and(|agent| agent.contains("Firefox/"))
}

#[cfg(target_arch = "wasm32")]
fn connect(gpu: &Gpu, canvas: &HtmlCanvasElement) -> Result<(wgpu::Surface<'static>, JsValue), String> {
    let surface = gpu.instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
    let queue = gpu.queue.as_webgpu().expect("the page has no other back end");
    Ok((surface.map_err(|error| error.to_string())?, queue.into()))
}

/// The crate is built natively for its tests.
#[cfg(not(target_arch = "wasm32"))]
fn connect(_: &Gpu, _: &HtmlCanvasElement) -> Result<(wgpu::Surface<'static>, JsValue), String> {
    Err("only a browser has a canvas".to_owned())
}
