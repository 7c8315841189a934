//! Draws the frames of a still or a clip. `www/src/record` asks for them, and is downloaded when it is first needed.

use std::cell::RefCell;

use js_sys::{Promise, Uint8Array};
use leptos::prelude::*;
use passlab_model::source::stem;
use passlab_renderer::inspect::{ColorMapping, Encoding, InspectedTexture, Inspector, Layer};
use passlab_renderer::{DrawSettings, Renderer, SETTLING_FRAMES, View};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::Engine;
use crate::bridge::{message_of, to_js};
use crate::late_class::late_class;
use crate::viewport::canvas::work_done;

#[wasm_bindgen(raw_module = "passlab:bridge")]
extern "C" {
    #[wasm_bindgen(js_name = openRecorder)]
    fn open_recorder(source: JsValue, defaults: JsValue) -> Promise;
}

/// `Source` in `www/src/record/source.ts`. It has a renderer of its own, so an edit on disk changes no clip half way.
pub struct Source {
    renderer: RefCell<Renderer>,
    inspector: RefCell<Inspector>,
    view: RefCell<View>,
    settings: DrawSettings,
    camera: Option<passlab_model::scene::Camera>,
    /// The browser's own `GPUQueue`.
    queue: JsValue,
}

late_class!(RecorderSource(Source) {
    start: start(width: u32, height: u32, time: f64, delta: f64);
    advance: advance(time: Option<f64>);
    draw: draw(read: bool) -> Result<Promise, JsError>;
});

impl Source {
    /// Drops all history.
    fn start(&self, width: u32, height: u32, time: f64, delta: f64) {
        let mut view = View::new([width, height]);
        view.set_camera(self.camera);
        view.set_delta(delta);
        view.seek(time);
        self.view.replace(view);
        self.inspector.borrow_mut().forget_textures();
    }

    /// Without a time, the next frame is at the same one.
    fn advance(&self, time: Option<f64>) {
        let mut view = self.view.borrow_mut();
        match time {
            Some(time) => view.advance_to(time),
            None => view.hold(),
        }
    }

    /// Gives the picture's RGBA bytes if `read` is set, and otherwise whether the frame has history.
    fn draw(&self, read: bool) -> Result<Promise, JsError> {
        let mut renderer = self.renderer.borrow_mut();
        let frame = renderer.draw(&mut self.view.borrow_mut(), &self.settings)?;
        if let Some(error) = frame.plan.errors().first() {
            return Err(JsError::new(error));
        }
        let source = InspectedTexture { view: frame.picture.view().clone(), channels: 4, encoding: Encoding::Plain };
        let layers = [Layer::whole(source, ColorMapping::PICTURE)];
        let picture = read.then(|| self.inspector.borrow_mut().snapshot(frame.picture.size(), &layers));
        let (done, gpu) = (JsFuture::from(work_done(&self.queue, false)), renderer.gpu().clone());
        Ok(future_to_promise(async move {
            done.await?;
            let result = match picture {
                Some(picture) => {
                    let picture = picture.await.ok_or_else(|| JsError::new("the graphics device was lost"))?;
                    Uint8Array::from(&picture.rgba[..]).into()
                }
                None => frame.plan.has_history().into(),
            };
            gpu.take_errors().first().map_or(Ok(result), |error| Err(JsError::new(error).into()))
        }))
    }
}

impl Engine {
    pub(super) fn open_recorder(&self) {
        let (viewer, live) = (self.viewer, self.renderer.borrow());
        let mut renderer = Renderer::new(live.gpu());
        renderer.set_assets(viewer.app.assets.get_untracked());
        renderer.set_project(live.project().clone());
        let source = Source {
            inspector: Inspector::new(&live.gpu().device).into(),
            renderer: renderer.into(),
            view: View::new([1, 1]).into(),
            settings: DrawSettings { captures: Vec::new(), measure: false, ..self.settings.clone() },
            camera: untrack(|| viewer.present_camera()),
            queue: self.screen.queue(),
        };
        let defaults = json!({
            "name": self.settings.pipeline.as_ref().map_or("Scene", |path| stem(path)),
            "size": self.timeline.view.size(),
            "time": self.timeline.time(),
            "settlingFrames": SETTLING_FRAMES,
        });
        let opened = JsFuture::from(open_recorder(source.into(), to_js(&defaults)));
        leptos::task::spawn_local(async move {
            if let Err(error) = opened.await {
                viewer.app.notices.error(format!("The recorder could not be loaded: {}.", message_of(&error)));
            }
        });
    }
}
