//! Advances time for the view, and for the second view that a comparison shows.

use passlab_model::scene::Camera;
use passlab_renderer::{Checkpoint, SETTLING_FRAMES, View};

use crate::viewer::Request;

/// In seconds: one step, and the most that a slow frame moves time on.
const STEP: f64 = 1.0 / 60.0;
const LONGEST_FRAME: f64 = 0.1;
/// A sum of steps may fall this far short of a whole number of them.
const ROUNDING: f64 = 1e-9;
/// Each holds a copy of every buffer that has history.
const MAX_CHECKPOINTS: usize = 8;

pub struct Timeline {
    pub view: View,
    /// The left side of a comparison. It has a history of its own, so that the right does not show through temporal AA.
    pub left: Option<View>,
    /// When the last frame began, in milliseconds. It is `None` while paused.
    clock: Option<f64>,
    steps: u32,
    /// How many frames are to be drawn with time held, before the steps.
    holds: u32,
    /// The frames that were left by a step since the view last played or jumped, with the latest last. Each has one
    /// for each view.
    checkpoints: Vec<Vec<Checkpoint>>,
    /// The frame that the next step ends at, if it is a step back.
    returning: Vec<Checkpoint>,
    /// The camera of the frame that has just been returned to.
    pub returned_camera: Option<Option<Camera>>,
    /// How many frames history has had since the last change.
    pub frames_unchanged: u32,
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
        Self {
            view,
            left: None,
            clock: None,
            steps,
            holds: 0,
            checkpoints: Vec::new(),
            returning: Vec::new(),
            returned_camera: None,
            frames_unchanged: 0,
            fresh: true,
        }
    }

    pub fn request(&mut self, request: Request) {
        match request {
            Request::Step => (self.steps, self.holds) = (self.steps + 1, 0),
            Request::StepBack => self.step_back(),
            Request::Settle => {
                self.approach(self.time());
                self.holds = SETTLING_FRAMES;
            }
            Request::StopSettling => self.stop_settling(),
            Request::ClearHistory => {
                self.views().for_each(View::forget_history);
                self.frames_unchanged = 0;
            }
            Request::Seek(time) => self.jump(time),
            Request::Restart(time) => *self = Self::starting_at(time),
            _ => {}
        }
    }

    fn jump(&mut self, time: f64) {
        self.views().for_each(|view| view.seek(time));
        self.checkpoints.clear();
        (self.steps, self.holds, self.returning, self.frames_unchanged, self.fresh) = (0, 0, Vec::new(), 0, true);
    }

    /// Goes to a step before `time`, so that the frame there has motion to show.
    fn approach(&mut self, time: f64) {
        let steps = u32::from(time >= STEP - ROUNDING);
        self.jump((time - STEP * f64::from(steps)).max(0.0));
        self.steps = steps;
    }

    /// Without a checkpoint, only time goes back, and history stays as it is.
    fn step_back(&mut self) {
        if self.has_steps() || self.view.time() < STEP - ROUNDING {
            return;
        }
        let (mut checkpoints, frames_unchanged) = (std::mem::take(&mut self.checkpoints), self.frames_unchanged);
        let kept = checkpoints.pop();
        let is_exact = kept.is_some();
        let wanted: Vec<Checkpoint> =
            kept.unwrap_or_else(|| self.views().map(|it| it.advance_from_checkpoint(0.0).earlier(STEP)).collect());
        self.jump(wanted[0].previous_time());
        (self.checkpoints, self.returning) = (checkpoints, wanted);
        self.frames_unchanged = if is_exact { frames_unchanged } else { 0 };
    }

    /// Where time will be once all that was asked for has been drawn.
    pub fn time(&self) -> f64 {
        self.returning.first().map_or(self.view.time(), Checkpoint::time) + STEP * f64::from(self.steps)
    }

    pub fn has_steps(&self) -> bool {
        self.steps > 0 || self.holds > 0 || !self.returning.is_empty()
    }

    pub fn is_settling(&self) -> bool {
        self.holds > 0
    }

    pub fn holds(&self) -> u32 {
        self.holds
    }

    pub fn stop_settling(&mut self) {
        self.holds = 0;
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
        if !self.returning.is_empty() {
            let checkpoints = std::mem::take(&mut self.returning);
            let cameras: Vec<_> = self.views().zip(checkpoints).map(|(view, it)| view.return_to(it)).collect();
            self.returned_camera = cameras.first().copied();
            return true;
        }
        if let Some(now) = now {
            (self.holds, self.steps) = (0, self.steps.saturating_sub(1));
            let delta = before.map_or(STEP, |before| ((now - before) / 1000.0).clamp(1e-4, LONGEST_FRAME));
            self.checkpoints.clear();
            self.views().for_each(|view| view.advance(delta));
        } else if self.holds > 0 {
            self.holds -= 1;
            self.views().for_each(View::hold);
        } else if self.steps > 0 {
            self.steps -= 1;
            self.checkpoints.drain(..(self.checkpoints.len() + 1).saturating_sub(MAX_CHECKPOINTS));
            let checkpoints = self.views().map(|view| view.advance_from_checkpoint(STEP)).collect();
            self.checkpoints.push(checkpoints);
        } else {
            return false;
        }
        self.frames_unchanged = self.frames_unchanged.saturating_add(1);
        true
    }

    pub fn arrange(&mut self, size: [u32; 2], camera: Option<Camera>, has_left: bool) {
        self.left.take_if(|_| !has_left);
        if has_left && self.left.is_none() {
            self.checkpoints.clear();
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
    fn settling_ends_with_a_step_to_where_it_began() {
        let mut timeline = Timeline::starting_at(2.0);
        timeline.request(Request::Settle);
        let drawn = frames(&mut timeline, &[None; 200]);
        assert_eq!(drawn, [vec![119.0; SETTLING_FRAMES as usize + 1], vec![120.0]].concat());
    }

    #[test]
    fn a_step_back_ends_a_frame_earlier_also_past_the_checkpoints() {
        let mut timeline = Timeline::starting_at(3.0 * STEP);
        frames(&mut timeline, &[None; 3]);
        let ends = [(); 4].map(|()| {
            timeline.request(Request::StepBack);
            frames(&mut timeline, &[None; 3]).pop()
        });
        assert_eq!(ends, [Some(2.0), Some(1.0), Some(0.0), None]);
    }

    #[test]
    fn neither_a_pause_nor_a_stall_makes_time_jump() {
        let clock = [Some(0.0), Some(50.0), Some(5000.0), None, Some(9000.0)];
        assert_eq!(frames(&mut Timeline::starting_at(0.0), &clock), [0.0, 3.0, 9.0, 10.0]);
    }
}
