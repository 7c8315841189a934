//! Keeping the page responsive on a slow adapter: fewer pixels, a rest between frames, and none drawn while the user
//! types.

/// The fractions of the full resolution that are used, in order.
const SCALES: [f32; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// Below this the picture stops being useful, and the frame rate gives way instead.
const MIN_PIXELS: f32 = 120_000.0;
/// A frame that takes longer, in milliseconds, is slow.
const SLOW: f32 = 50.0;
/// The resolution rises only if a frame is then expected to take less than this.
const COMFORTABLE: f32 = 30.0;
/// A change of resolution drops history, so it takes this many slow frames in a row, or this many quick ones.
const SLOW_RUN: u32 = 3;
const QUICK_RUN: u32 = 120;
const LONGEST_REST: f32 = 1500.0;
/// A pause of this many milliseconds is longer than the gap between the keys of a word.
const TYPING_PAUSE: f32 = 300.0;

#[derive(Debug, Default)]
pub struct Throttle {
    level: usize,
    /// The length of the current run of slow frames, and the cheapest of them.
    slow: Option<(u32, f32)>,
    quick: u32,
}

impl Throttle {
    pub fn scale(&self) -> f32 {
        SCALES[self.level]
    }

    /// Takes note of a frame that took `cost` milliseconds, in a viewport of `pixels` at full resolution.
    pub fn record(&mut self, cost: f32, pixels: f32) {
        let scale = self.scale();
        let expected = |cost: f32, level: usize| cost * (SCALES[level] / scale).powi(2);
        self.slow = (cost > SLOW).then(|| self.slow.map_or((1, cost), |(run, least)| (run + 1, least.min(cost))));
        self.quick = if self.level > 0 && expected(cost, self.level - 1) < COMFORTABLE { self.quick + 1 } else { 0 };

        if let Some((SLOW_RUN.., least)) = self.slow {
            let mut level = self.level;
            let useful = |level: usize| SCALES.get(level).is_some_and(|scale| pixels * scale * scale >= MIN_PIXELS);
            while expected(least, level) > SLOW && useful(level + 1) {
                level += 1;
            }
            *self = Self { level, ..Self::default() };
        } else if self.quick >= QUICK_RUN {
            *self = Self { level: self.level - 1, ..Self::default() };
        }
    }
}

/// How many milliseconds to leave the machine alone after a frame. A software adapter shares the editor's processor.
pub fn rest_after(cost: f32) -> Option<f32> {
    (cost > SLOW).then(|| (cost / 4.0).min(LONGEST_REST))
}

/// How many milliseconds a frame of this cost must wait for the user to stop typing. It would hold up the editor's paint.
pub fn wait_for_typing_pause(cost: f32, since_edit: f32) -> Option<f32> {
    (cost > SLOW && since_edit < TYPING_PAUSE).then_some(TYPING_PAUSE - since_edit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL_HD: f32 = 1920.0 * 1080.0;

    fn after(costs: impl IntoIterator<Item = f32>, pixels: f32) -> Throttle {
        let mut pace = Throttle::default();
        costs.into_iter().for_each(|cost| pace.record(cost, pixels));
        pace
    }

    #[test]
    fn hitches_change_nothing() {
        assert_eq!(after([900.0, 900.0, 8.0, 900.0, 8.0], FULL_HD).scale(), 1.0);
    }

    #[test]
    fn slow_frames_go_straight_to_a_resolution_that_suffices() {
        assert_eq!(after([2000.0, 180.0, 190.0], FULL_HD).scale(), 0.5);
    }

    #[test]
    fn the_picture_stays_large_enough_to_use() {
        assert_eq!(after([5000.0; 9], 1000.0 * 500.0).scale(), 0.5);
        assert_eq!(after([5000.0; 9], 400.0 * 300.0).scale(), 1.0);
    }

    #[test]
    fn the_resolution_returns_only_with_room_to_spare() {
        let recover = |cost| after([180.0; 3].into_iter().chain([cost; 130]), FULL_HD).scale();
        assert_eq!(recover(20.0), 0.5);
        assert_eq!(recover(10.0), 0.75);
    }

    #[test]
    fn only_slow_frames_are_followed_by_a_rest() {
        assert_eq!([16.0, 200.0].map(rest_after), [None, Some(50.0)]);
    }

    #[test]
    fn only_slow_frames_wait_for_a_pause_in_typing() {
        assert_eq!(wait_for_typing_pause(16.0, 0.0), None);
        assert_eq!(wait_for_typing_pause(200.0, 100.0), Some(200.0));
        assert_eq!(wait_for_typing_pause(200.0, 300.0), None);
    }
}
