//! Putting another scenario on the page: opening one, changing this one, and undoing either.

use super::change::{Change, Reach};
use super::session::Position;
use super::teaching::{self, Purpose};
use super::undo::{CellPlace, Earlier, Saving};
use super::{State, navigation, query};
use crate::data::Side;
use crate::scenario::{AnyScenario, Convention, Scenario};
use crate::study::homework::Question;
use crate::study::lessons::{AnyLesson, Lesson};
use std::rc::Rc;

/// Starts on something else, as a new entry in the browser's history.
pub fn open(state: &mut State, scenario: Scenario, lesson: Option<Rc<Lesson>>) {
    leave(state);
    start(state, Rc::new(scenario), lesson, Position::Step(0), None);
}

pub fn open_any(state: &mut State, scenario: AnyScenario) {
    leave(state);
    start_any(state, scenario, 0);
}

pub fn open_lesson(state: &mut State, lesson: AnyLesson) {
    leave(state);
    start_lesson(state, lesson, 0);
}

pub fn start_lesson(state: &mut State, lesson: AnyLesson, step: u32) {
    match lesson {
        AnyLesson::Join(lesson) => start(state, Rc::new(lesson.scenario()), Some(lesson), Position::Step(step), None),
        AnyLesson::Query(lesson) => query::start(state, lesson.scenario(), Some(lesson), step),
    }
}

pub fn start_any(state: &mut State, scenario: AnyScenario, step: u32) {
    match scenario {
        AnyScenario::Join(join) => start(state, join.into(), None, Position::Step(step), None),
        AnyScenario::Query(query) => query::start(state, *query, None, step),
    }
}

pub fn open_saved(state: &mut State, id: &str) {
    if let Some((_, scenario)) = state.library.find(Some(id)) {
        leave(state);
        start(state, Rc::new(scenario), None, Position::Step(0), Some(id));
    } else if let Some(saved) = state.library.find_query(id) {
        query::open(state, saved, None);
    } else if let Some(material) = state.library.material(id).cloned() {
        teaching::open(state, material, Purpose::Watch);
    }
}

pub fn leave(state: &mut State) {
    navigation::add_entry(state);
    if state.query.is_none() {
        remember(state, Saving::Kept, None);
    }
    state.dialog = None;
    state.player.is_playing = false;
    state.homework.question = Question::default();
    state.predict.seed = 0;
    state.opened += 1;
    state.teaching.shows_slides = false;
    state.session.follow(None);
}

/// Runs a scenario that does not come from the one before. `saved_as` is the entry that it was taken from, if any.
pub fn start(
    state: &mut State,
    scenario: Rc<Scenario>,
    lesson: Option<Rc<Lesson>>,
    position: Position,
    saved_as: Option<&str>,
) {
    query::park(state);
    if lesson.is_some() {
        state.library.let_go();
    } else {
        state.library.recognise(&scenario, saved_as);
    }
    state.importing.has_lessons_switches = lesson.is_some();
    run(state, scenario, lesson, position);
    keep_if_no_link_can(state);
}

/// Only the storage can bring back what is too large for the address.
pub fn keep_if_no_link_can(state: &mut State) {
    if state.library.own_id().is_none() && !state.fits_a_link() {
        match state.query {
            Some(_) => state.library.start_entry(None, state.now),
            None => state.library.adopt(&state.session.scenario, state.now),
        }
        save(state);
    }
}

fn run(state: &mut State, mut scenario: Rc<Scenario>, lesson: Option<Rc<Lesson>>, position: Position) {
    if lesson.as_ref().is_some_and(|lesson| lesson.is_built_in()) {
        Rc::make_mut(&mut scenario).convention.book = state.book;
    }
    state.homework.follow(&state.session.scenario, &scenario);
    state.message = None;
    state.slide = None;
    state.importing.awaits_second_table = false;
    state.predict.put_aside();
    state.compare.forget(&mut state.effects);
    state.navigation.forget_link();
    state.session.start(scenario, lesson, position, &mut state.effects);
}

/// The tables of a lesson that is being written are saved in the lesson, if it can hold them.
pub fn save(state: &mut State) {
    if state.teaching.writing.as_ref().is_some_and(|writing| writing.problem.is_none()) {
        return;
    }
    state.effects.extend(match &state.query {
        Some(session) => state.library.save_query(&session.query, state.now),
        None => state.library.save(&state.session.scenario, state.now),
    });
}

/// Runs a changed scenario, from the same place if it is the same join. Changed data makes the tables the user's own.
pub fn replace(state: &mut State, mut scenario: Scenario, reach: Reach) {
    let (before, lesson) = (state.session.scenario.clone(), state.session.lesson());
    let keeps_data = reach == Reach::Settings;
    let is_same_join = keeps_data && scenario.algorithm() == before.algorithm();
    let position = if is_same_join { state.session.position() } else { Position::Step(0) };
    let total_before = state.session.run().map(|run| run.outcome.io.total()).or(state.session.total_before);
    let slowest_before = state.session.run().map(|run| run.outcome.details.slowest_load());
    if !keeps_data && lesson.is_some() && state.teaching.writing.is_none() {
        navigation::add_entry(state);
        // The user's own tables are counted by their book, unless they have set a switch.
        if (Convention { book: Convention::default().book, ..scenario.convention }) == Convention::default() {
            scenario.convention = Convention::of(scenario.convention.book);
        }
    }

    state.importing.has_lessons_switches &= lesson.is_some() || !keeps_data;

    let is_own = state.library.own_id().is_some();
    let is_lost = |side: Side| {
        let old = &before.tables[side].source;
        let is_named = matches!(reach, Reach::Keys | Reach::Import) && state.library.is_named();
        let is_only_copy = reach.discards(old) && state.library.holds_alone(old);
        *old != scenario.tables[side].source && (is_named || is_only_copy)
    };
    let starts_entry = !keeps_data && (!is_own || Side::BOTH.into_iter().any(is_lost));
    let saving = match reach {
        Reach::Cell(_) | Reach::Rows if starts_entry => Saving::Began,
        _ if starts_entry || !is_own => Saving::Kept,
        _ => Saving::InPlace,
    };
    remember(state, saving, if let Reach::Cell(place) = reach { Some(place) } else { None });
    if starts_entry {
        state.library.start_entry(Some(&before), state.now);
    }

    run(state, Rc::new(scenario), lesson.filter(|_| keeps_data), position);
    state.session.total_before = total_before.filter(|_| keeps_data);
    state.session.slowest_before = slowest_before;
    save(state);
}

pub fn change(state: &mut State, change: Change) {
    let reach = change.reach();
    match change.applied_to(&state.session.scenario) {
        Ok(scenario) if scenario == *state.session.scenario => state.message = None,
        Ok(scenario) => replace(state, scenario, reach),
        Err(message) => state.message = Some(message),
    }
}

pub fn try_lessons_change(state: &mut State) {
    if let Some(lesson) = state.session.lesson().filter(|_| state.teaching.writing.is_none()) {
        replace(state, lesson.tried(), Reach::Settings);
        state.session.seek(0);
    }
}

/// Runs Homework's question. One with sizes of its own is no lesson's, and leaves the user's saved tables alone.
pub fn run_question(state: &mut State, scenario: Scenario, has_own_sizes: bool) {
    if scenario == *state.session.scenario {
        state.message = None;
    } else if has_own_sizes {
        remember(state, Saving::Kept, None);
        start(state, Rc::new(scenario), None, Position::Step(0), None);
    } else {
        replace(state, scenario, Reach::Settings);
    }
}

fn remember(state: &mut State, saving: Saving, typing: Option<CellPlace>) {
    let session = &state.session;
    let position = Position::Step(session.wanted_step());
    let (scenario, question) = (session.scenario.clone(), state.homework.question);
    state.undo.push(Earlier { scenario, lesson: session.lesson(), question, position, saving }, typing);
}

pub fn undo(state: &mut State) {
    let Some(Earlier { scenario, lesson, question, position, saving }) = state.undo.pop() else { return };
    match saving {
        Saving::InPlace if state.library.own_id().is_some() => {
            run(state, scenario, lesson, position);
            save(state);
        }
        Saving::Began => {
            state.effects.extend(state.library.withdraw());
            start(state, scenario, lesson, position, None);
        }
        Saving::InPlace | Saving::Kept => start(state, scenario, lesson, position, None),
    }
    state.homework.question = question;
}
