//! A lesson's key moments, a page each: its question, its notes, the count, the thing to try and the takeaway.

use crate::app::session::LessonState;
use crate::app::{Shared, State, work};
use crate::narration::names;
use crate::query::prepare;
use crate::replay::{QueryRun, Run};
use crate::scenario::{AnyScenario, Refusal};
use crate::study::lessons::{self, AnyLesson, Events, Headline, Material};
use crate::text::{Course, Phrase, Querying, Teach, Ui};
use std::rc::Rc;

/// Of a run that has no notes, which is shown by its phases.
const MOST_PHASES: usize = 12;

/// What one deck is made from.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub lesson: Option<AnyLesson>,
    /// The page's, where that is this lesson's.
    run: Option<Ran>,
}

#[derive(Clone, PartialEq)]
pub enum Ran {
    Join(Shared<Run>),
    Query(Shared<QueryRun>),
}

pub struct Deck {
    pub title: Phrase,
    pub pages: Vec<DeckPage>,
}

pub struct DeckPage {
    pub above: Phrase,
    pub is_note: bool,
    pub shown: Shown,
}

pub enum Shown {
    Step(Ran, u32),
    Count(Shared<Run>),
    Words(Phrase),
    Takeaway(Phrase),
}

impl State {
    /// The run of the page's join or query, once that is there.
    pub fn ran(&self) -> Option<Ran> {
        match &self.query {
            Some(query) => query.settled_run().cloned().map(Ran::Query),
            None => self.session.run().cloned().map(Ran::Join),
        }
    }

    /// Each lesson of a running order, or else what is on the page.
    pub fn decks(&self) -> Vec<Source> {
        let shown = self.lesson().filter(|(_, standing)| *standing == LessonState::AsTaught).map(|(lesson, _)| lesson);
        let source = |lesson: Option<AnyLesson>| Source { run: self.ran().filter(|_| lesson == shown), lesson };
        match self.material() {
            Some(Material::Order(order)) => order.lessons.iter().cloned().map(Some).map(source).collect(),
            _ => vec![source(shown.clone())],
        }
    }
}

impl Ran {
    /// Nothing if it would hold the page up.
    fn if_quick(scenario: AnyScenario) -> Result<Option<Ran>, Refusal> {
        Ok(match scenario {
            AnyScenario::Join(join) if work::is_quick(&join) => Some(Ran::Join(Shared::new(Run::new(*join)?))),
            AnyScenario::Join(_) => None,
            AnyScenario::Query(query) => {
                let planned = Rc::new(prepare(*query)?);
                let outcome = work::run_if_quick(&planned, false).transpose()?;
                outcome.map(|outcome| Ran::Query(Shared::new(QueryRun::of(planned, Some(outcome)))))
            }
        })
    }

    pub fn events(&self) -> &dyn Events {
        match self {
            Ran::Join(run) => &**run,
            Ran::Query(run) => &**run,
        }
    }

    /// Where a join's phases start, or a query's end.
    fn phases(&self) -> Vec<u32> {
        match self {
            Ran::Join(run) => run.timeline.phases.iter().map(|&(step, _)| step).collect(),
            Ran::Query(run) => {
                (1..run.last_step()).filter(|&at| run.step(at).phase() != run.step(at + 1).phase()).collect()
            }
        }
    }

    /// A query's very last step is only a list of rows.
    fn last_picture(&self) -> u32 {
        self.events().last_step() - u32::from(matches!(self, Ran::Query(_)))
    }
}

impl Source {
    pub fn headline(&self, run: &Run) -> Headline {
        Headline::under(self.lesson.clone().and_then(AnyLesson::on_join).as_deref(), run.scenario.algorithm())
    }

    pub fn deck(&self) -> Option<Deck> {
        let words = self.lesson.as_ref().map(AnyLesson::words);
        let title = match (words, &self.run) {
            (Some(words), _) => words.title(),
            (None, Some(Ran::Join(run))) => names::join(&run.scenario),
            (None, Some(Ran::Query(_))) => Querying::Choice.phrase(),
            (None, None) => return None,
        };
        let asked = words.map_or(title.clone(), |words| words.asked(title.clone()));
        let run = self
            .run
            .clone()
            .map_or_else(|| Ran::if_quick(self.lesson.as_ref()?.scenario()).transpose(), |run| Some(Ok(run)));
        let plain = |shown| DeckPage { above: asked.clone(), is_note: false, shown };
        let mut pages = match run {
            Some(Ok(run)) => moments(&run, &words.map_or(Vec::new(), |words| words.bookmarks(run.events())), &asked),
            Some(Err(refusal)) => vec![plain(Shown::Words(refusal.message))],
            None => vec![plain(Shown::Words(Teach::TooLargeForDeck.phrase()))],
        };
        pages.extend(self.lesson.iter().filter(|lesson| lesson.has_try()).flat_map(tried));
        let takeaway = words.map(|words| words.takeaway.clone()).filter(|takeaway| !takeaway.is_empty());
        pages.extend(takeaway.map(|takeaway| plain(Shown::Takeaway(takeaway))));
        Some(Deck { title, pages })
    }
}

fn moments(run: &Ran, notes: &[(u32, Phrase)], asked: &Phrase) -> Vec<DeckPage> {
    let mut steps: Vec<u32> = notes.iter().map(|&(step, _)| step).collect();
    if steps.is_empty() {
        steps.extend(run.phases().into_iter().take(MOST_PHASES));
    }
    steps.push(run.events().last_step());
    steps.dedup();
    let page =
        |note: Option<Phrase>, shown| DeckPage { is_note: note.is_some(), above: note.unwrap_or(asked.clone()), shown };
    let mut pages = vec![page(Some(asked.clone()), Shown::Step(run.clone(), 0))];
    pages.extend(steps.into_iter().map(|step| page(lessons::note_at(notes, step), Shown::Step(run.clone(), step))));
    if let Ran::Join(run) = run {
        pages.push(page(None, Shown::Count(run.clone())));
    }
    pages
}

/// The question, and then its answer. A run that is refused, or would hold the page up, is left to the words.
fn tried(lesson: &AnyLesson) -> [DeckPage; 2] {
    let (change, note) = (lesson.words().to_try(), lesson.words().tried.clone());
    let (label, has_note) = (Ui::Try { change: change.clone() }.phrase().strong(), !note.is_empty());
    let question = Course::WhatWillChange { change }.phrase();
    let title = lesson.words().title().strong();
    let pages = match Ran::if_quick(lesson.tried()) {
        Ok(Some(run)) => [
            (question, Shown::Step(run.clone(), 0)),
            (if has_note { note } else { label }, Shown::Step(run.clone(), run.last_picture())),
        ],
        Err(refusal) if !has_note => [(title, Shown::Words(question)), (label, Shown::Words(refusal.message))],
        Ok(None) | Err(_) => [(title, Shown::Words(question)), (label, Shown::Words(note))],
    };
    pages.map(|(above, shown)| DeckPage { above, is_note: true, shown })
}
