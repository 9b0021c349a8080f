//! Homework's question, and the scenario that runs it.

use super::change::{Change, Reach};
use super::proving::Proving;
use super::session::LessonState;
use super::{State, editing};
use crate::data::{Both, Side};
use crate::scenario::{Convention, Scenario, TableSpec};
use crate::study::homework::solution::Puzzle;
use crate::study::homework::stated::{MOST_PAGES, MOST_ROWS};
use crate::study::homework::{Case, Method, Question, Stated};
use crate::text::Exercise;

#[derive(Clone)]
pub enum HomeworkAction {
    Ask(Box<Question>),
    /// Keeps only the book, the algorithm, B and the tables' pages.
    Clear,
    Use(Method),
    Show(Part),
    OwnAnswer(Option<u64>),
    Budget(Option<u64>),
    Rival(Method),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Part {
    #[default]
    Working,
    AllMethods,
    Solve,
}

#[derive(Clone, Default)]
pub struct Homework {
    pub question: Question,
    pub part: Part,
    /// The student's figure, or their key's.
    pub own_answer: Option<u64>,
    pub budget: Option<u64>,
    rival: Option<Method>,
    pub proving: Proving,
}

impl State {
    pub fn case(&self) -> Case {
        Case::new(&self.homework.question, &self.session.scenario, self.session.sizes.as_ref())
    }

    pub(super) fn puzzle(&self) -> Puzzle {
        let case = self.case();
        let usual = if case.method() == Method::BLOCK { Method::GRACE } else { Method::BLOCK };
        let rival = self.homework.rival.filter(|&rival| rival != case.method()).unwrap_or(usual);
        Puzzle { case, budget: self.homework.budget, rival }
    }
}

impl Homework {
    /// The question lasts as long as its tables do, through whatever is changed in another view.
    pub(super) fn follow(&mut self, before: &Scenario, after: &Scenario) {
        if are_alike(&before.tables.clone().swapped(), &after.tables) && !are_alike(&before.tables, &after.tables) {
            self.question = self.question.swapped();
        } else if !are_alike(&before.tables, &after.tables) {
            self.question = Question::default();
        }
        if let Some(stated) = self.question.stated.as_mut().filter(|stated| stated.frames == before.frames) {
            stated.frames = after.frames;
        }
    }
}

pub(super) fn are_alike(one: &Both<TableSpec>, other: &Both<TableSpec>) -> bool {
    let is_alike =
        |side: Side| (&one[side].source, one[side].rows_per_page) == (&other[side].source, other[side].rows_per_page);
    Side::BOTH.into_iter().all(is_alike)
}

pub(super) fn apply(state: &mut State, action: HomeworkAction) {
    let (question, settings) = (state.homework.question, settings(state));
    match action {
        HomeworkAction::Ask(question) => ask(state, *question, settings),
        HomeworkAction::Clear => {
            let stated = question.stated.unwrap_or_else(|| Stated::of(&settings));
            start_afresh(state, stated.in_pages_alone(), settings);
        }
        HomeworkAction::Use(method) => {
            state.homework.part = Part::Working;
            ask(state, question, method.applied_to(&settings));
        }
        HomeworkAction::Show(part) => state.homework.part = part,
        HomeworkAction::OwnAnswer(figure) => state.homework.own_answer = figure,
        HomeworkAction::Budget(io) => state.homework.budget = io,
        HomeworkAction::Rival(method) => state.homework.rival = Some(method),
    }
}

fn start_afresh(state: &mut State, stated: Stated, mut settings: Scenario) {
    (settings.tables.left.sorted, settings.tables.right.sorted) = (false, false);
    settings.convention = Convention::of(settings.convention.book);
    (state.homework.own_answer, state.homework.budget) = (None, None);
    // Drops what was typed and refused, too.
    state.opened += 1;
    ask(state, Question { stated: Some(stated), ..Question::default() }, settings);
}

/// A change of a setting is a change of the question. Any other puts the question aside.
pub(super) fn change(state: &mut State, change: Change) {
    let (before, is_swap) = (settings(state), matches!(change, Change::Swap));
    match change.clone().applied_to(&before) {
        Ok(after) if is_swap || are_alike(&before.tables, &after.tables) && change.reach() == Reach::Settings => {
            let mut question = if is_swap { state.homework.question.swapped() } else { state.homework.question };
            question.stated = question.stated.map(|stated| Stated { frames: after.frames, ..stated });
            ask(state, question, after);
        }
        _ => editing::change(state, change),
    }
}

/// A lesson keeps its own way of counting, but homework is marked by the student's book.
pub(super) fn enter(state: &mut State) {
    let convention = state.session.scenario.convention;
    if matches!(state.session.standing(), Some(LessonState::AsTaught | LessonState::AsTried))
        && !convention.is_the_books()
    {
        editing::change(state, Change::Convention(Convention::of(convention.book)));
    }
}

/// The scenario with the question's B, which a run that is scaled down does not have.
fn settings(state: &State) -> Scenario {
    let scenario = &state.session.scenario;
    scenario.with_frames(state.homework.question.stated.map_or(scenario.frames, |stated| stated.frames))
}

fn ask(state: &mut State, question: Question, mut settings: Scenario) {
    if !question.is_within_limits() {
        state.message = Some(Exercise::PastLimits { pages: MOST_PAGES, rows: MOST_ROWS }.phrase());
        return;
    }
    if question.stated.is_some() {
        // Homework has no control for the rest, which were made for other tables.
        for unseen in settings.settings().into_iter().filter(|setting| !setting.in_formula) {
            settings.reset(unseen.name);
        }
    }
    let mut scenario = Case::new(&question, &settings, None).to_run();
    if question.stated.is_none() {
        scenario.tables = settings.tables;
    }
    editing::run_question(state, scenario, question.stated.is_some());
    state.homework.question = question;
    state.navigation.end_pause();
}
