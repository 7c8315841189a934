//! Advances time for the view, and for the second view that a comparison shows.

use passlab_model::scene::Camera;
use passlab_renderer::View;

use crate::viewer::Request;

/// In seconds: one step, and the most that a slow frame moves time on.
const STEP: f64 = 1.0 / 60.0;
const LONGEST_FRAME: f64 = 0.1;

pub struct Timeline {
    pub view: View,
    /// The left side of a comparison. It has a history of its own, so that the right does not show through temporal AA.
    pub left: Option<View>,
    /// When the last frame began, in milliseconds. It is `None` while paused.
    clock: Option<f64>,
    steps: u32,
    /// Whether the current frame has yet to be drawn. Time must not advance before it is.
    fresh: bool,
}

impl Timeline {
    /// It starts a step early, so that the frame at `time` has motion to show.
    pub fn starting_at(time: f64) -> Self {
        let mut view = View::new([1, 1]);
        let steps = u32::from(time >= STEP);
        if time > 0.0 {
            view.seek(time - STEP * f64::from(steps));
        }
        Self { view, left: None, clock: None, steps, fresh: true }
    }

    pub fn request(&mut self, request: Request) {
        match request {
            Request::Step => self.steps += 1,
            Request::Seek(time) => {
                self.views().for_each(|view| view.seek(time));
                (self.steps, self.fresh) = (0, true);
            }
            Request::Restart(time) => *self = Self::starting_at(time),
            _ => {}
        }
    }

    pub fn has_steps(&self) -> bool {
        self.steps > 0
    }

    pub fn stop_clock(&mut self) {
        self.clock = None;
    }

    /// Goes on to the next frame, if one is due. `now` is given while playing. Returns whether there is a new frame.
    pub fn tick(&mut self, now: Option<f64>) -> bool {
        let before = std::mem::replace(&mut self.clock, now);
        if std::mem::take(&mut self.fresh) {
            return true;
        }
        let delta = match (now, before) {
            _ if self.steps > 0 => {
                self.steps -= 1;
                STEP
            }
            (Some(now), Some(before)) => ((now - before) / 1000.0).clamp(1e-4, LONGEST_FRAME),
            (Some(_), None) => STEP,
            (None, _) => return false,
        };
        self.views().for_each(|view| view.advance(delta));
        true
    }

    pub fn arrange(&mut self, size: [u32; 2], camera: Option<Camera>, has_left: bool) {
        self.left.take_if(|_| !has_left);
        if has_left && self.left.is_none() {
            self.left.insert(View::new(size)).seek(self.view.time());
        }
        for view in self.views() {
            view.resize(size);
            view.set_camera(camera);
        }
    }

    fn views(&mut self) -> impl Iterator<Item = &mut View> {
        std::iter::once(&mut self.view).chain(&mut self.left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of each new frame, in steps.
    fn frames(timeline: &mut Timeline, clock: &[Option<f64>]) -> Vec<f64> {
        let mut tick = |now| timeline.tick(now).then(|| (timeline.view.time() / STEP * 100.0).round() / 100.0);
        clock.iter().copied().filter_map(&mut tick).collect()
    }

    #[test]
    fn a_restored_time_is_reached_by_a_step() {
        assert_eq!(frames(&mut Timeline::starting_at(2.0), &[None; 4]), [119.0, 120.0]);
        assert_eq!(frames(&mut Timeline::starting_at(0.0), &[None; 4]), [0.0]);
    }

    #[test]
    fn every_step_is_drawn() {
        let mut timeline = Timeline::starting_at(0.0);
        [Request::Seek(1.0), Request::Step, Request::Step].into_iter().for_each(|request| timeline.request(request));
        assert_eq!(frames(&mut timeline, &[None; 5]), [60.0, 61.0, 62.0]);
    }

    #[test]
    fn neither_a_pause_nor_a_stall_makes_time_jump() {
        let clock = [Some(0.0), Some(50.0), Some(5000.0), None, Some(9000.0)];
        assert_eq!(frames(&mut Timeline::starting_at(0.0), &clock), [0.0, 3.0, 9.0, 10.0]);
    }
}
