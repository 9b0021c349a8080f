//! Builds a lesson's slides, with a page each for the question, the notes, the measured I/O, the experiment and the
//! takeaway.

use crate::app::state::State;
use crate::app::state::session::{LessonState, Session};
use crate::data::Shared;
use crate::narration::names;
use crate::replay::{JoinRun, Run};
use crate::scenario::{Book, Scenario};
use crate::study::lessons::{self, Headline, Lesson};
use crate::text::{Course, Phrase, Querying, Teach, Ui};
use std::rc::Rc;

/// A run that has no notes gets one slide per phase, up to this many.
const MOST_PHASES: usize = 12;

/// The lesson and the run that one deck of slides is made from.
#[derive(Clone, PartialEq)]
pub struct SlideSource {
    pub lesson: Option<Rc<Lesson>>,
    /// The run on the page, if it belongs to this lesson.
    run: Option<Run>,
    book: Book,
}

pub struct Deck {
    pub title: Phrase,
    pub pages: Vec<DeckPage>,
}

pub struct DeckPage {
    /// The lesson's own words, which take the place of the step's sentence.
    pub note: Option<Phrase>,
    pub shown: SlideContent,
}

pub enum SlideContent {
    Step(Run, u32),
    Count(Shared<JoinRun>),
    Words(Phrase),
    Takeaway(Phrase),
}

impl State {
    /// Returns the source of a lesson's slides, or of the slides of a run that belongs to no lesson.
    pub fn slide_source(&self, lesson: Option<Rc<Lesson>>) -> SlideSource {
        SlideSource {
            run: self.session.settled_run().cloned().filter(|_| lesson == self.taught_as_written()),
            lesson,
            book: self.book,
        }
    }

    /// The lesson on the page, unless its scenario has been changed.
    pub fn taught_as_written(&self) -> Option<Rc<Lesson>> {
        self.session.lesson().filter(|_| self.session.lesson_state() == Some(LessonState::Original))
    }
}

/// Returns the first step of each phase of a join, or the last step of each phase of a query.
fn phases(run: &Run) -> Vec<u32> {
    let starts = run.phase_starts().into_iter();
    if run.join().is_some() { starts.collect() } else { starts.filter(|&at| at > 1).map(|at| at - 1).collect() }
}

impl SlideSource {
    pub fn headline(&self, run: &JoinRun) -> Headline {
        Headline::under(self.lesson.as_deref(), &run.scenario)
    }

    /// A built-in lesson has the letters of the user's textbook. Any other lesson names its own textbook.
    fn lettered(&self, scenario: Scenario) -> Scenario {
        if self.lesson.as_ref().is_some_and(|it| it.is_built_in()) {
            scenario.with_notation(self.book)
        } else {
            scenario
        }
    }

    pub fn deck(&self) -> Option<Deck> {
        let words = self.lesson.as_ref().map(|lesson| &lesson.words);
        let title = match (words, &self.run) {
            (Some(words), _) => words.title(),
            (None, Some(Run::Join(run))) => names::join(&run.scenario),
            (None, Some(_)) => Querying::Choice.phrase(),
            (None, None) => return None,
        };
        let question = words.map(|words| words.question.clone()).filter(|question| !question.is_empty());
        let run = self.run.clone().map_or_else(
            || {
                self.lesson
                    .as_ref()
                    .and_then(|it| Session::run_if_quick(self.lettered(it.scenario()), it.view).transpose())
            },
            |run| Some(Ok(run)),
        );
        let plain = |shown| DeckPage { note: None, shown };
        let mut pages = match run {
            Some(Ok(run)) => moments(&run, &words.map_or(Vec::new(), |words| words.bookmarks(&run)), question),
            Some(Err(refusal)) => vec![plain(SlideContent::Words(refusal.message))],
            None => {
                let notes = words.into_iter().flat_map(|words| words.notes());
                [Teach::TooLargeForDeck.phrase()].into_iter().chain(notes).map(SlideContent::Words).map(plain).collect()
            }
        };
        pages.extend(
            self.lesson.iter().filter(|lesson| lesson.has_try()).flat_map(|it| tried(it, self.lettered(it.tried()))),
        );
        let takeaway = words.map(|words| words.takeaway.clone()).filter(|takeaway| !takeaway.is_empty());
        pages.extend(takeaway.map(|takeaway| plain(SlideContent::Takeaway(takeaway))));
        Some(Deck { title, pages })
    }
}

fn moments(run: &Run, notes: &[(u32, Phrase)], question: Option<Phrase>) -> Vec<DeckPage> {
    let mut steps: Vec<u32> = notes.iter().map(|&(step, _)| step).collect();
    if steps.is_empty() {
        steps.extend(phases(run).into_iter().take(MOST_PHASES));
    }
    steps.push(run.last_step());
    steps.dedup();
    let page = |note, shown| DeckPage { note, shown };
    let mut pages = vec![page(question, SlideContent::Step(run.clone(), 0))];
    pages.extend(
        steps.into_iter().map(|step| page(lessons::note_at(notes, step), SlideContent::Step(run.clone(), step))),
    );
    if let Run::Join(run) = run {
        pages.push(page(None, SlideContent::Count(run.clone())));
    }
    pages
}

/// Returns the experiment's two slides: the question and the answer. For a query, the answer shows the step before the
/// last, because the last step is only a list of rows. A run that is refused or too long gets slides with only text.
fn tried(lesson: &Lesson, scenario: Scenario) -> [DeckPage; 2] {
    let (change, note) = (lesson.words.to_try(), lesson.words.tried.clone());
    let (label, has_note) = (Ui::Try { change: change.clone() }.phrase().strong(), !note.is_empty());
    let question = Course::WhatWillChange { change }.phrase();
    let page = |note, shown| DeckPage { note, shown };
    let in_words = |answer| {
        [page(None, SlideContent::Words(question.clone())), page(Some(label.clone()), SlideContent::Words(answer))]
    };
    match Session::run_if_quick(scenario, lesson.view) {
        Ok(Some(run)) => {
            let last = run.last_step() - u32::from(run.query().is_some());
            let answer = if has_note { note } else { label.clone() };
            [
                page(Some(question.clone()), SlideContent::Step(run.clone(), 0)),
                page(Some(answer), SlideContent::Step(run, last)),
            ]
        }
        Err(refusal) if !has_note => in_words(refusal.message),
        Ok(None) | Err(_) => in_words(note),
    }
}
