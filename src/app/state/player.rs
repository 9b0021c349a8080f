//! How far a step goes, and how fast the steps play.

use crate::replay::StepSize;
use crate::text::Ui;

/// Each speed's name, and its milliseconds a step.
pub const SPEEDS: [(&str, u32); 5] = [("½×", 3_000), ("1×", 1_500), ("2×", 750), ("5×", 300), ("30×", 50)];

pub const STEP_SIZES: [(StepSize, Ui); 4] = [
    (StepSize::Row, Ui::ByRow),
    (StepSize::Io, Ui::ByIo),
    (StepSize::KeyMoment, Ui::ByKeyMoment),
    (StepSize::Phase, Ui::ByPhase),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Player {
    pub chosen_step_size: Option<StepSize>,
    /// An index into `SPEEDS`.
    pub speed: usize,
    pub is_playing: bool,
}

impl Default for Player {
    fn default() -> Player {
        Player { chosen_step_size: None, speed: 1, is_playing: false }
    }
}

impl Player {
    /// The milliseconds between two `Action::Tick`s, while there should be any.
    pub fn tick_interval(self) -> Option<u32> {
        self.is_playing.then_some(SPEEDS[self.speed].1)
    }
}
