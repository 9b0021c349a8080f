//! How far a student has come in the course, which is kept in the browser.

use super::address::View;
use super::session::LessonState;
use super::{Effect, State};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub const KEY: &str = "joinscope.progress";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The id of the lesson that was last open.
    pub lesson: String,
    pub step: u32,
    /// The ids of those that were watched to the last step.
    pub done: BTreeSet<String>,
}

impl Progress {
    /// Whatever cannot be read is a first visit.
    pub fn read(stored: &str) -> Progress {
        serde_json::from_str(stored).unwrap_or_default()
    }
}

/// Steps are stored no more often than the address is written. An embedded page is part of someone else's.
pub(super) fn keep_up(state: &mut State) {
    let Some((lesson, standing)) = state.lesson().filter(|(lesson, _)| lesson.file().is_none()) else { return };
    if state.layout.is_embedded || state.navigation.shows_stand_in() {
        return;
    }
    let id = lesson.id().to_owned();
    let (is_finished, shown) = match &state.query {
        Some(query) => (query.is_finished(), query.wanted_step()),
        None => (state.session.is_finished(), state.session.wanted_step()),
    };
    let is_watched = standing == LessonState::AsTaught && state.view == View::Watch;
    let is_newly_done = is_watched && is_finished && state.progress.done.insert(id.clone());
    let is_same_lesson = state.progress.lesson == id;
    let step = match (is_watched, is_same_lesson) {
        (true, _) => shown,
        (false, true) => state.progress.step,
        (false, false) => 0,
    };
    if is_newly_done || !is_same_lesson || (step != state.progress.step && !state.navigation.is_paused) {
        (state.progress.lesson, state.progress.step) = (id, step);
        state.effects.push(Effect::RememberProgress(serde_json::json!(state.progress).to_string()));
    }
}
