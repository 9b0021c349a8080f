//! Stepping and playing.

use super::address::View;
use super::{State, presenting};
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

/// Nobody steps through more than this row by row.
const LONG_RUN: u32 = 20_000;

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

pub fn step_size(state: &State) -> StepSize {
    state.player.chosen_step_size.unwrap_or(match state.session.run() {
        Some(run) if state.layout.is_presenting => presenting::step_size(&state.session, run),
        Some(run) if run.last_step() > LONG_RUN => StepSize::Io,
        _ => StepSize::Row,
    })
}

/// A step of any size stops at a lesson's bookmark. In Predict, a step forward is the next question.
pub(super) fn step(state: &mut State, forward: bool, size: Option<StepSize>) {
    state.player.is_playing = false;
    if let (None, Some(history), Some(run)) = (size, state.followed(), state.session.run()) {
        state.session.step = history.stop(state.session.step, forward, run.last_step());
        return;
    }
    let size = size.unwrap_or(step_size(state));
    match (&mut state.predict.quiz, state.session.run()) {
        (Some(quiz), _) if forward => quiz.go_on(),
        (None, Some(run)) if state.view == View::Watch => {
            let (from, stop) = (state.session.step, run.stop(state.session.step, size, forward));
            let bookmarks = state.session.bookmarks.iter().map(|&(step, _)| step);
            state.session.step = if forward {
                bookmarks.filter(|&step| step > from).fold(stop, u32::min)
            } else {
                bookmarks.filter(|&step| step < from).fold(stop, u32::max)
            };
        }
        _ => {}
    }
}

/// Predict allows no looking ahead.
pub(super) fn seek(state: &mut State, step: u32) {
    if state.predict.quiz.is_none() {
        state.player.is_playing = false;
        state.slide = None;
        state.session.seek(step);
    }
}

pub(super) fn toggle(state: &mut State) {
    state.player.is_playing = !state.player.is_playing && state.view == View::Watch;
    if state.player.is_playing && state.session.is_finished() {
        state.slide = None;
        state.session.step = 0;
    }
}

pub(super) fn tick(state: &mut State) {
    if state.player.is_playing {
        step(state, true, None);
        state.player.is_playing = !state.session.is_finished();
    }
}
