//! Changing the scenario on the page: opening another one, editing the current one, and undoing either.

use super::address::View;
use super::change::{Change, QueryChange, Reach};
use super::history;
use super::state::State;
use super::state::practice::Practising;
use super::state::session::{LessonState, Session};
use super::state::undo::{Earlier, Saving};
use crate::replay::{Position, QueryPhase, QueryView};
use crate::scenario::{Convention, NoFiles, RowSource, Scenario};
use crate::study::databases;
use crate::study::lessons::{self, Lesson};
use crate::text::Ui;
use std::rc::Rc;

const SMALL_DATABASE_ROWS: u64 = 1_000;

/// Opens another scenario, as a new entry in the browser's history.
pub fn open(state: &mut State, scenario: Scenario, lesson: Option<Rc<Lesson>>, position: Position) {
    leave(state);
    choose_view(state, &scenario, lesson.as_deref());
    start(state, scenario, lesson, position, None);
}

/// A lesson on a query opens in its own view. Any other query opens in Rows if its tables are small.
pub fn choose_view(state: &mut State, scenario: &Scenario, lesson: Option<&Lesson>) {
    if let Some(query) = scenario.query() {
        let is_small = query.tables.iter().map(|table| table.row_count()).sum::<u64>() <= SMALL_DATABASE_ROWS;
        let usual = if is_small && query.insert.is_none() { QueryView::Rows } else { QueryView::Plan };
        state.query_view = lesson.map_or(usual, |lesson| lesson.view);
    }
}

/// The two views have different steps, so the other view starts at its beginning, or stays at the result.
pub fn show_query(state: &mut State, view: QueryView) {
    if view != state.query_view || state.view != View::Watch {
        history::add_entry(state);
        state.session.seek(if state.session.is_finished() { Position::END } else { Position::START });
        state.query_view = view;
        state.show(View::Watch);
    }
}

pub fn open_lesson(state: &mut State, lesson: Rc<Lesson>) {
    open(state, lesson.scenario(), Some(lesson), Position::START);
    // A lesson is watched before it is practised.
    if state.view == View::Practice {
        state.show(View::Watch);
    }
}

/// Goes from a join to the last query, or from a query to the last join. The user's own tables take the place of a last
/// query that is only a lesson's, and a sample database is used if there is neither.
pub fn switch_kind(state: &mut State) {
    let is_own = state.session.origin.is_none() && state.place_in_query().is_none();
    let own = state.session.join().filter(|_| is_own).and_then(|join| databases::of_join(join));
    let below = state.below.as_ref().filter(|below| own.is_none() || below.origin.is_none());
    match (below, state.session.join()) {
        (Some(below), _) => {
            let (scenario, lesson, step) = (below.scenario.clone(), below.lesson(), below.wanted_step());
            leave(state);
            start(state, scenario, lesson, Position::Step(step), None);
        }
        (None, Some(_)) => open(state, own.unwrap_or_else(|| databases::open(0)).into(), None, Position::START),
        (None, None) => open_lesson(state, lessons::opening()),
    }
    state.calculator.return_to(&state.session.scenario);
}

/// Opens the join's two tables as a query.
pub fn query_tables(state: &mut State) {
    if let Some(query) = state.session.join().and_then(|join| databases::of_join(join)) {
        open(state, query.into(), None, Position::START);
        state.show(View::Watch);
    }
}

/// Opens one of a query's joins. The query's session waits in `State::below`.
pub fn open_join(state: &mut State, place: usize) {
    let opened = state.session.query_result().and_then(|(_, outcome)| outcome.counted.get(place)?.opened.as_ref());
    match opened.map(|opened| Scenario::from_json(&opened.scenario, &NoFiles)) {
        Some(Ok(join)) => open_part(state, join, place),
        refused => state.message = refused.and_then(Result::err).map(|refusal| refusal.message),
    }
}

pub fn open_local_join(state: &mut State, machine: u32) {
    let Some(run) = state.session.join_run() else { return };
    let Some(join) = run.outcome.details.distributed().and_then(|details| details.local_join(machine)) else { return };
    open_part(state, join.scenario(&run.scenario, &run.tables).into(), machine as usize);
}

fn open_part(state: &mut State, join: Scenario, index: usize) {
    let parent = state.as_parent(index);
    open(state, join, None, Position::START);
    state.show(View::Watch);
    state.parent = Some(parent);
}

pub fn leave(state: &mut State) {
    history::add_entry(state);
    remember(state, Saving::Kept, Reach::Import);
    state.shows_start = false;
    state.dialog = None;
    state.player.is_playing = false;
    state.calculator.leave(&state.session.scenario);
    state.teaching.writing = None;
    state.labs.sitting = None;
    state.opened += 1;
    state.teaching.shows_slides = false;
    state.session.follow(None);
}

/// Runs a scenario that is not an edit of the current one.
/// `saved_as` is the id of the library entry that it came from, if any.
pub fn start(
    state: &mut State,
    scenario: Scenario,
    lesson: Option<Rc<Lesson>>,
    position: Position,
    saved_as: Option<&str>,
) {
    save_typing(state);
    state.parent = None;
    if lesson.is_some() {
        state.library.close_entry();
    } else {
        state.library.recognise(&scenario, saved_as);
    }
    state.importing.has_lessons_switches = lesson.is_some();
    if scenario.join().is_some() != state.session.join().is_some() {
        state.session.cancel(&mut state.effects);
        state.calculator.leave(&state.session.scenario);
        let raised = state.below.take().unwrap_or_else(|| Session::new(scenario.clone()));
        state.below = Some(std::mem::replace(&mut state.session, raised));
    }
    // Drop the old run, so that invalid SQL is not shown with the plan of a different query.
    state.session.run.take_if(|_| state.session.scenario != scenario);
    run(state, scenario, lesson, position);
    keep_if_no_link_can(state);
}

/// Saves the scenario in the library if it is too large for a link, because a reload would otherwise lose it.
pub fn keep_if_no_link_can(state: &mut State) {
    if state.library.own_id().is_none() && !state.fits_a_link() {
        state.library.adopt(&state.session.scenario, state.now);
        save(state);
    }
}

fn run(state: &mut State, mut scenario: Scenario, lesson: Option<Rc<Lesson>>, position: Position) {
    if lesson.as_ref().is_some_and(|lesson| lesson.is_built_in()) {
        scenario = scenario.with_notation(state.book);
    }
    if let Some((before, after)) = state.session.join().zip(scenario.join()) {
        state.calculator.follow(before, after);
    }
    (state.message, state.slide, state.importing.loaded) = (None, None, None);
    (state.lecture.shown, state.side_by_side) = (None, None);
    state.importing.awaits_second_table = false;
    state.practice = Practising::default();
    state.compare.forget(&mut state.effects);
    state.navigation.forget_link();
    state.session.start(scenario, lesson, position, &mut state.effects);
}

/// Saves the user's own tables.
/// The tables of a lesson that is being written are saved in the lesson instead, if they fit.
pub fn save(state: &mut State) {
    state.has_unsaved_sql = false;
    if state.teaching.writing.as_ref().is_some_and(|writing| writing.problem.is_none()) {
        return;
    }
    if state.library.is_changed_elsewhere() {
        state.message = Some(Ui::SavedAsCopy.phrase());
    }
    state.effects.push(state.library.save(&state.session.scenario, state.now));
}

pub fn save_typing(state: &mut State) {
    if state.has_unsaved_sql {
        save(state);
    }
}

/// Runs an edited scenario. Once their data has changed, the tables count as the user's own.
pub fn replace(state: &mut State, mut scenario: Scenario, reach: Reach) {
    let (before, lesson) = (state.session.scenario.clone(), state.session.lesson());
    let (keeps_data, position) =
        (matches!(reach, Reach::Settings | Reach::Sql), position_after(state, &scenario, reach));
    // A job of another size is not the same job with one setting changed.
    let scale = |scenario: &Scenario| scenario.join().map(|join| join.cluster.scale);
    let is_comparable = reach == Reach::Settings && scale(&before) == scale(&scenario);
    let total_before = state.session.total_io().or(state.session.total_before).filter(|_| is_comparable);
    let earlier_schedule =
        state.session.schedule.clone().or(state.session.earlier_schedule.clone()).filter(|_| is_comparable);
    let leaves_lesson = !keeps_data && lesson.is_some() && state.teaching.writing.is_none();
    // The user's own tables use their textbook's convention, unless one of its switches has been changed.
    if let (true, Scenario::Join(join)) = (leaves_lesson, &mut scenario)
        && (Convention { book: Convention::default().book, ..join.convention }) == Convention::default()
    {
        Rc::make_mut(join).convention = Convention::of(join.convention.book);
    }
    state.importing.has_lessons_switches &= lesson.is_some() || !keeps_data;

    let (is_own, tables) = (state.library.own_id().is_some(), scenario.sources());
    let is_lost = |old: &RowSource| {
        let is_named = matches!(reach, Reach::Keys | Reach::Import) && state.library.is_named();
        let is_only_copy = reach.discards(old) && state.library.holds_alone(old);
        (is_named || is_only_copy) && !tables.iter().any(|new| new.extends(old))
    };
    let is_own_query =
        reach == Reach::Sql && lesson.is_none() && before.query().is_some_and(|it| !databases::has_only_ours(it));
    let starts_entry =
        if keeps_data { is_own_query && !is_own } else { !is_own || before.sources().iter().any(is_lost) };
    let saving = match reach {
        Reach::Cell(..) | Reach::Rows if starts_entry => Saving::Began,
        _ if starts_entry || !is_own => Saving::Kept,
        _ => Saving::InPlace,
    };
    // The browser's Back button must return to the lesson, or to the query's earlier tables.
    let is_as_taught = matches!(state.session.lesson_state(), Some(LessonState::Original | LessonState::Experiment));
    let rewrites_lesson = reach == Reach::Sql && is_as_taught && state.teaching.writing.is_none();
    if leaves_lesson || rewrites_lesson || starts_entry && before.query().is_some() {
        history::add_entry(state);
    }
    remember(state, saving, reach);
    if starts_entry {
        save_typing(state);
        state.library.start_entry(Some(&before), state.now);
    }

    let was_paused = state.navigation.is_paused;
    run(state, scenario, lesson.filter(|_| keeps_data), position);
    (state.session.total_before, state.session.earlier_schedule) = (total_before, earlier_schedule);
    if reach == Reach::Sql {
        (state.navigation.is_paused, state.has_unsaved_sql, state.player.is_playing) = (was_paused, true, false);
    } else {
        save(state);
    }
}

/// Returns the position to show after a change. The position is kept, unless a join's data or algorithm has changed.
/// While SQL is typed, the page shows the query as written, or stays on its result.
fn position_after(state: &State, scenario: &Scenario, reach: Reach) -> Position {
    let position = state.session.position();
    match state.session.join().zip(scenario.join()) {
        Some((old, new)) if reach != Reach::Settings || old.algorithm() != new.algorithm() => Position::START,
        None if reach == Reach::Sql && position != Position::EndOf(QueryPhase::Result) => {
            Position::EndOf(QueryPhase::AsWritten)
        }
        _ => position,
    }
}

/// Applies a change. Choosing an algorithm first switches to a join, and pasting SQL first switches to a query.
pub fn change(state: &mut State, change: Change) {
    match (&change, state.session.query(), state.session.query_run()) {
        (Change::Algorithm(_), Some(_), _) | (Change::Query(QueryChange::PastedSql(_)), None, _) => switch_kind(state),
        (Change::Query(QueryChange::Pin(_)), _, Some(run)) => {
            let phase = run.step(state.session.step).phase().max(QueryPhase::Choosing);
            if state.view != View::Watch {
                history::add_entry(state);
                state.show(View::Watch);
            }
            state.query_view = QueryView::Plan;
            state.session.seek(Position::EndOf(phase));
        }
        (Change::Query(QueryChange::Insert(Some(_))), Some(query), _) if query.insert.is_none() => {
            state.query_view = QueryView::Plan;
            state.session.seek(Position::EndOf(QueryPhase::Inserting));
        }
        _ => {}
    }
    let reach = change.reach();
    match change.applied_to(&state.session.scenario) {
        Ok(scenario) if scenario == state.session.scenario => state.message = None,
        Ok(scenario) => replace(state, scenario, reach),
        Err(message) => state.message = Some(message),
    }
}

pub fn try_lessons_change(state: &mut State) {
    if let Some(lesson) = state.session.lesson().filter(|_| state.teaching.writing.is_none()) {
        history::add_entry(state);
        replace(state, lesson.tried(), Reach::Settings);
        state.session.seek(Position::Tried);
    }
}

pub fn remember(state: &mut State, saving: Saving, reach: Reach) {
    let session = &state.session;
    let position = Position::Step(session.wanted_step());
    let (scenario, question) = (session.scenario.clone(), state.calculator.question);
    state.undo.push(Earlier { scenario, lesson: session.lesson(), question, position, saving }, reach);
}

pub fn undo(state: &mut State) {
    let Some(Earlier { scenario, lesson, question, position, saving }) = state.undo.pop() else { return };
    match saving {
        Saving::InPlace if state.library.own_id().is_some() => {
            run(state, scenario, lesson, position);
            save(state);
        }
        Saving::Began => {
            state.effects.push(state.library.withdraw());
            start(state, scenario, lesson, position, None);
        }
        Saving::InPlace | Saving::Kept => start(state, scenario, lesson, position, None),
    }
    state.calculator.question = question;
}
