//! A query on the page. It takes the session's place, and with it the actions that move through a run.

mod contest;
pub mod scripts;
mod session;
mod stepping;
mod tables;

pub use contest::{Contest, PlanQuiz};
pub use session::{QuerySession, QueryStatus};
pub use tables::paste_query;

use super::address::View;
use super::change::Change;
use super::work::Lane;
use super::{Action, Effect, State, editing, navigation};
use crate::export::sql;
use crate::narration::operators;
use crate::query::prepare;
use crate::replay::QueryPhase;
use crate::scenario::{Contents, Insert, NoFiles, Query, QueryOptions, Scenario, TableEdit};
use crate::study::databases;
use crate::study::lessons::{self, Lesson};
use crate::study::rivals::Pins;
use crate::text::{Phrase, Querying};
use session::Wanted;
use std::rc::Rc;

const MOST_UNDOS: usize = 50;

#[derive(Clone)]
pub enum QueryAction {
    /// From a join, to the last query or to a new one.
    Enter,
    Load(Box<Query>),
    Database(usize),
    Type(String),
    Frames(u32),
    Options(QueryOptions),
    AddInsert,
    Insert(Option<Insert>),
    Pin(Pins),
    Edit(usize, TableEdit),
    AddStatedTable,
    RemoveTable(usize),
    Encoding(&'static str),
    /// The join at this place in the plan.
    Open(usize),
}

#[derive(Clone)]
pub struct Parked {
    query: Rc<Query>,
    lesson: Option<Rc<Lesson<Query>>>,
    step: u32,
    /// What to say of the join on the page, if that was opened from this query.
    pub opened: Option<Phrase>,
}

/// Deals with what means something else while a query is on the page, and gives back any other action.
pub(super) fn intercept(state: &mut State, action: Action) -> Option<Action> {
    let Some(session) = &mut state.query else { return Some(action) };
    let contest = session.contest.as_mut().zip(session.run.as_ref());
    match (action, contest) {
        (Action::Reply(Lane::Run, reply), _) => session.hear(reply, &mut state.effects),
        (Action::Reply(Lane::Compare, reply), Some((contest, run))) => contest.hear(reply, run, &mut state.effects),
        (Action::Cancel, Some((contest, run))) => contest.cancel(run, &mut state.effects),
        (Action::Cancel, None) => session.stop(&mut state.effects),
        (Action::RunAgain, _) => session.start(session.lesson(), &mut state.effects),
        (Action::Answer(choice), Some((contest, _))) => contest.quiz.answer(choice),
        (Action::SameProblemAgain, Some((contest, _))) => (contest.quiz.turn, contest.quiz.answers) = (0, Vec::new()),
        (Action::Step { forward, size }, _) => stepping::step(state, forward, size.is_some()),
        (Action::Seek(step), _) => stepping::seek(state, step),
        (Action::TogglePlay, _) => stepping::toggle(state),
        (Action::Tick, _) => stepping::tick(state),
        (Action::Try, _) => try_lessons_change(state),
        (Action::Undo, _) => {
            if let Some(earlier) = session.earlier.pop() {
                let position = session.position();
                rerun(state, earlier, position);
            }
        }
        (Action::Import(action), _) => tables::import(state, action),
        (Action::Book(book), _) => {
            state.book = book;
            state.effects.push(Effect::RememberBook(book));
        }
        (action @ Action::Change(Change::Algorithm(_)), _) => {
            editing::open(state, Scenario::clone(&state.session.scenario), state.session.lesson());
            return Some(action);
        }
        (Action::Change(_) | Action::Follow(_), _) => {}
        (action, _) => return Some(action),
    }
    None
}

pub(super) fn apply(state: &mut State, action: QueryAction) {
    let Some(session) = &mut state.query else { return enter(state, action) };
    let mut query = Query::clone(&session.query);
    let done = match action {
        QueryAction::Enter => return,
        QueryAction::Load(_) | QueryAction::Database(_) => return enter(state, action),
        QueryAction::Type(sql) => return retype(state, sql),
        QueryAction::Open(place) => return open_join(state, place),
        QueryAction::Encoding(encoding) => return session.encoding = encoding,
        QueryAction::Pin(pins) => {
            state.view = View::Watch;
            session.seek(Wanted::EndOf(session.now().phase().max(QueryPhase::Choosing)));
            return change(state, query.with(pins.on(&query.options)));
        }
        QueryAction::Frames(frames) => return change(state, Query { frames, ..query }),
        QueryAction::Options(options) => return change(state, Query { options, ..query }),
        QueryAction::AddInsert => {
            let first = query.tables.first().map(|table| format!("SELECT * FROM {}", sql::name(&table.name)));
            let from = session.result().map(|_| query.sql.clone()).or(first).unwrap_or_default();
            session.seek(Wanted::EndOf(QueryPhase::Inserting));
            return change(state, Query { insert: Some(Insert::of(from)), ..query });
        }
        QueryAction::Insert(insert) => return change(state, Query { insert, ..query }),
        QueryAction::Edit(at, edit) => query.edit(at, edit),
        QueryAction::AddStatedTable => query.add_table(tables::stated(&query)),
        QueryAction::RemoveTable(at) => {
            if matches!(query.tables.remove(at).contents(), Contents::Rows(_)) && state.library.own_id().is_some() {
                start_entry(state);
            }
            Ok(())
        }
    };
    match done {
        Ok(()) => change(state, query),
        Err(problem) => state.message = Some(problem),
    }
}

fn enter(state: &mut State, action: QueryAction) {
    match action {
        QueryAction::Load(query) => {
            let lesson = lessons::queries().find(|lesson| lesson.scenario() == *query);
            open(state, *query, lesson);
            state.show(View::Watch);
        }
        QueryAction::Database(at) => {
            let before = state.query.as_ref().map(|session| session.query.clone());
            open(state, databases::open(at), None);
            state.query.iter_mut().for_each(|session| session.earlier.extend(before.clone()));
        }
        QueryAction::Enter => match state.parked.take() {
            Some(Parked { query, lesson, step, .. }) => {
                editing::leave(state);
                start(state, Rc::unwrap_or_clone(query), lesson, step);
            }
            None => {
                let own = tables::from_join(&state.session.scenario).filter(|_| state.session.origin.is_none());
                open(state, own.unwrap_or_else(|| databases::open(0)), None);
            }
        },
        _ => {}
    }
}

/// Starts on a query, as a new entry in the browser's history.
pub(super) fn open(state: &mut State, query: Query, lesson: Option<Rc<Lesson<Query>>>) {
    editing::leave(state);
    start(state, query, lesson, 0);
}

pub(super) fn open_at_end(state: &mut State, query: Query, lesson: Rc<Lesson<Query>>) {
    editing::leave(state);
    start(state, query, Some(lesson), u32::MAX);
}

pub(super) fn start(state: &mut State, query: Query, lesson: Option<Rc<Lesson<Query>>>, step: u32) {
    park(state);
    state.session.cancel(&mut state.effects);
    if lesson.is_some() {
        state.library.let_go();
    } else {
        state.library.recognise_query(&query);
    }
    let mut session = QuerySession::new(query);
    session.seek(Wanted::Step(step));
    session.start(lesson, &mut state.effects);
    (state.query, state.parked, state.message) = (Some(session), None, None);
    state.navigation.forget_link();
    state.show(state.view);
    editing::keep_if_no_link_can(state);
}

/// Takes the query off the page, and keeps it for coming back to.
pub(super) fn park(state: &mut State) {
    save_typing(state);
    if let Some(mut session) = state.query.take() {
        state.parked = Some(Parked {
            query: session.query.clone(),
            lesson: session.lesson(),
            step: session.wanted_step(),
            opened: None,
        });
        session.stop(&mut state.effects);
    }
    state.parked.iter_mut().for_each(|parked| parked.opened = None);
}

/// Runs a changed query from the same place. Changed tables make it the user's own.
fn change(state: &mut State, query: Query) {
    let Some(session) = state.query.as_mut().filter(|session| *session.query != query) else { return };
    let (before, position) = (session.query.clone(), session.position());
    let total_before = session.total_io();
    session.earlier.push(before.clone());
    session.earlier.drain(..session.earlier.len().saturating_sub(MOST_UNDOS));
    if before.tables != query.tables {
        session.origin = None;
        if state.library.own_id().is_none() {
            start_entry(state);
        }
    }
    rerun(state, Rc::new(query), position);
    state.query.iter_mut().for_each(|session| session.total_before = total_before);
}

/// What is saved from now on goes into an entry of its own, and the last one keeps the tables that it has.
fn start_entry(state: &mut State) {
    save_typing(state);
    navigation::add_entry(state);
    state.library.start_entry(None, state.now);
}

fn rerun(state: &mut State, query: Rc<Query>, position: Wanted) {
    let Some(session) = &mut state.query else { return };
    (session.query, session.total_before, session.loaded, session.is_unsaved) = (query, None, None, true);
    session.seek(position);
    session.start(session.lesson(), &mut state.effects);
    (state.message, state.slide) = (None, None);
    state.navigation.forget_link_for_now();
}

/// Someone who is looking at the result goes on seeing it. Pins that no longer fit the query are dropped.
fn retype(state: &mut State, sql: String) {
    let Some(session) = &state.query else { return };
    let mut query = Query { sql, ..Query::clone(&session.query) };
    if query.options.has_pins() && prepare(query.clone()).is_err_and(|unplanned| unplanned.span.is_none()) {
        query.options = query.options.unpinned();
    }
    let position = match session.position() {
        end @ Wanted::EndOf(QueryPhase::Result) => end,
        _ => Wanted::EndOf(QueryPhase::AsWritten),
    };
    state.player.is_playing = false;
    rerun(state, Rc::new(query), position);
}

fn try_lessons_change(state: &mut State) {
    if let Some(lesson) =
        state.query.as_ref().and_then(QuerySession::lesson).filter(|_| state.teaching.writing.is_none())
    {
        navigation::add_entry(state);
        rerun(state, Rc::new(lesson.tried()), Wanted::Tried);
    }
}

fn open_join(state: &mut State, place: usize) {
    let Some((run, outcome)) = state.query.as_ref().and_then(QuerySession::result) else { return };
    let Some(stage) = outcome.counted.get(place).and_then(|counted| counted.stage.clone()) else { return };
    let join = operators::title(run.planned.plan.bottom_up()[place], &run.planned.catalog);
    let opened = stage.caveat.into_iter().fold(Querying::Opened { join }.phrase(), Phrase::then);
    match Scenario::from_json(&stage.scenario, &NoFiles) {
        Ok(scenario) => {
            editing::open(state, scenario, None);
            state.show(View::Watch);
            state.parked.iter_mut().for_each(|parked| parked.opened = Some(opened.clone()));
        }
        Err(refusal) => state.message = Some(refusal.message),
    }
}

fn save_typing(state: &mut State) {
    if state.query.as_mut().is_some_and(|session| std::mem::take(&mut session.is_unsaved)) {
        editing::save(state);
    }
}

/// Brings what follows from the query into line with it.
pub(super) fn settle(state: &mut State) {
    if !state.navigation.is_paused {
        save_typing(state);
    }
    let Some(session) = &mut state.query else { return };
    let is_wanted = state.view != View::Watch && matches!(session.status, QueryStatus::Ready);
    if let (true, None, Some(run)) = (is_wanted, &session.contest, &session.run) {
        session.contest = Some(Contest::start(run, &mut state.effects));
    }
}
