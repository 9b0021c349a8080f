//! Putting another scenario on the page: opening one, changing this one, and undoing either.

use super::address::View;
use super::change::Change;
use super::session::Position;
use super::{State, navigation};
use crate::scenario::Scenario;
use crate::study::homework::Assignment;
use crate::study::lessons::Lesson;
use std::collections::VecDeque;
use std::rc::Rc;

const UNDO_STEPS: usize = 100;
/// Undo keeps fewer steps of larger tables.
const UNDO_ROWS: usize = 2_000_000;

#[derive(Clone, Default)]
pub struct UndoStack(VecDeque<Earlier>);

/// What was on the page before a change.
#[derive(Clone)]
struct Earlier {
    scenario: Rc<Scenario>,
    lesson: Option<Rc<Lesson>>,
    /// Whether the change was to the same tables, so that undoing it is saved in their place.
    was_edited: bool,
}

impl UndoStack {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, earlier: Earlier) {
        self.0.push_back(earlier);
        while self.0.len() > UNDO_STEPS || self.0.len() > 1 && self.listed_rows() > UNDO_ROWS {
            self.0.pop_front();
        }
    }

    fn listed_rows(&self) -> usize {
        self.0.iter().map(|earlier| earlier.scenario.listed_rows()).sum()
    }
}

/// Starts on something else, as a new entry in the browser's history.
pub fn open(state: &mut State, scenario: Scenario, lesson: Option<Rc<Lesson>>) {
    navigation::add_entry(state);
    remember(state, false);
    state.dialog = None;
    state.player.is_playing = false;
    state.homework.too_large = None;
    state.predict.seed = 0;
    start(state, Rc::new(scenario), lesson, Position::Step(0));
}

pub fn open_saved(state: &mut State, index: usize) {
    if let Some(scenario) = state.library.open(index) {
        open(state, scenario, None);
    }
}

/// Runs a scenario that does not come from the one before.
pub fn start(state: &mut State, scenario: Rc<Scenario>, lesson: Option<Rc<Lesson>>, position: Position) {
    state.library.recognise(&scenario);
    run(state, scenario, lesson, position);
}

fn run(state: &mut State, scenario: Rc<Scenario>, lesson: Option<Rc<Lesson>>, position: Position) {
    state.message = None;
    state.predict.quiz = None;
    state.importing.awaits_second_table = false;
    state.compare.forget(&mut state.effects);
    state.navigation.forget_link();
    state.session.start(scenario, lesson, position, &mut state.effects);
}

/// Runs a changed scenario from the same place. Changed data makes the tables the user's own.
pub fn replace(state: &mut State, scenario: Scenario, changes_data: bool) {
    let session = &state.session;
    let is_same_join = scenario.algorithm() == session.scenario.algorithm() && !changes_data;
    let position = if is_same_join { session.position() } else { Position::Step(0) };
    let total_before = session.run().map(|run| run.outcome.io.total()).or(session.total_before);
    let lesson = session.lesson();
    if changes_data && lesson.is_some() {
        navigation::add_entry(state);
    }
    remember(state, state.library.is_own());
    run(state, Rc::new(scenario), lesson.filter(|_| !changes_data), position);
    state.session.total_before = total_before.filter(|_| !changes_data);
    if changes_data || state.library.is_own() {
        state.library.save(&state.session.scenario, &mut state.effects);
    }
}

pub fn change(state: &mut State, change: Change) {
    let changes_data = change.changes_data();
    if matches!(change, Change::Generate) {
        state.library.start_anew();
    }
    let sets_homework = state.view == View::Homework && matches!(change, Change::Algorithm(_));
    match change.applied_to(&state.session.scenario) {
        Ok(scenario) if scenario == *state.session.scenario => state.message = None,
        Ok(scenario) if sets_homework => replace(state, scenario.with_enough_partitions(), changes_data),
        Ok(scenario) => replace(state, scenario, changes_data),
        Err(message) => state.message = Some(message),
    }
}

pub fn try_lessons_change(state: &mut State) {
    if let Some(lesson) = state.session.lesson() {
        state.session.seek(0);
        replace(state, lesson.tried(), false);
    }
}

pub fn set_homework(state: &mut State, assignment: Assignment) {
    if assignment.can_run() {
        remember(state, false);
        start(state, Rc::new(assignment.scenario(&state.session.scenario)), None, Position::Step(0));
    }
    state.homework.too_large = Some(assignment).filter(|assignment| !assignment.can_run());
}

fn remember(state: &mut State, was_edited: bool) {
    state.undo.push(Earlier { scenario: state.session.scenario.clone(), lesson: state.session.lesson(), was_edited });
}

pub fn undo(state: &mut State) {
    let Some(Earlier { scenario, lesson, was_edited }) = state.undo.0.pop_back() else { return };
    if was_edited {
        run(state, scenario, lesson, Position::Step(0));
        state.library.save(&state.session.scenario, &mut state.effects);
    } else {
        start(state, scenario, lesson, Position::Step(0));
    }
}
