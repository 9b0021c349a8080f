//! A lesson's key moments, a page each: its question, its notes, the count, the thing to try and the takeaway.

use crate::app::session::LessonState;
use crate::app::{Shared, State, work};
use crate::narration::names;
use crate::query::Planned;
use crate::replay::{QueryRun, Run};
use crate::scenario::{AnyScenario, Refusal};
use crate::study::lessons::AnyLesson;
use crate::text::{Phrase, Querying, Ui};
use std::rc::Rc;

/// Of a run that has no notes, which is shown by the starts of its phases.
const MOST_PHASES: usize = 12;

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
    Join(Shared<Run>, u32),
    Query(Shared<QueryRun>, u32),
    Count(Shared<Run>),
    Words(Phrase),
    Takeaway(Phrase),
}

impl Deck {
    /// Nothing while there is no run.
    pub fn of(state: &State) -> Option<Deck> {
        let taught = state.taught().filter(|taught| taught.standing == LessonState::AsTaught);
        let (shown, phases): (Box<dyn Fn(u32) -> Shown>, Vec<u32>) = match &state.query {
            Some(query) => {
                let run = query.run.clone().filter(|_| !query.is_running())?;
                let ends = (1..run.last_step()).filter(|&step| run.step(step).phase() != run.step(step + 1).phase());
                let ends = ends.collect();
                (Box::new(move |step| Shown::Query(run.clone(), step)), ends)
            }
            None => {
                let run = state.session.run()?.clone();
                let starts = run.timeline.phases.iter().map(|&(step, _)| step).collect();
                (Box::new(move |step| Shown::Join(run.clone(), step)), starts)
            }
        };
        let title = taught.as_ref().map_or_else(|| subject(state), |taught| taught.lesson.words().title());
        let question = taught.iter().map(|taught| taught.lesson.words().question.clone()).filter(|it| !it.is_empty());
        let asked = Phrase::join([title.clone().strong()].into_iter().chain(question), " · ");

        let (notes, last) = (state.bookmarks(), state.events()?.last_step());
        let mut steps: Vec<u32> = notes.iter().map(|&(step, _)| step).collect();
        if steps.is_empty() {
            steps.extend(phases.into_iter().take(MOST_PHASES));
        }
        steps.push(last);
        steps.dedup();
        let mut pages = vec![DeckPage { above: asked.clone(), is_note: true, shown: shown(0) }];
        for step in steps {
            let note = notes.iter().find(|(at, note)| *at == step && !note.is_empty()).map(|(_, note)| note.clone());
            pages.push(DeckPage { is_note: note.is_some(), above: note.unwrap_or(asked.clone()), shown: shown(step) });
        }
        let plain = |shown| DeckPage { above: asked.clone(), is_note: false, shown };
        pages.extend(state.session.run().filter(|_| state.query.is_none()).map(|run| plain(Shown::Count(run.clone()))));
        if let Some(lesson) = taught.map(|taught| taught.lesson) {
            pages.extend(lesson.has_try().then(|| tried(&lesson)));
            let takeaway = Some(lesson.words().takeaway.clone()).filter(|takeaway| !takeaway.is_empty());
            pages.extend(takeaway.map(|takeaway| plain(Shown::Takeaway(takeaway))));
        }
        Some(Deck { title, pages })
    }
}

fn subject(state: &State) -> Phrase {
    if state.query.is_some() { Querying::Choice.phrase() } else { names::join(&state.session.scenario) }
}

/// A run that is refused, or would hold the page up, is left to the words.
fn tried(lesson: &AnyLesson) -> DeckPage {
    let (label, note) = (Ui::Try { change: lesson.words().to_try() }.phrase().strong(), lesson.words().tried.clone());
    let has_note = !note.is_empty();
    let (above, shown) = match last_picture(lesson.tried()) {
        Ok(Some(shown)) => (Phrase::join([label].into_iter().chain(has_note.then_some(note)), " · "), shown),
        Err(refusal) if !has_note => (label, Shown::Words(refusal.message)),
        Ok(None) | Err(_) => (label, Shown::Words(note)),
    };
    DeckPage { above, is_note: true, shown }
}

fn last_picture(scenario: AnyScenario) -> Result<Option<Shown>, Refusal> {
    match scenario {
        AnyScenario::Join(join) if work::is_quick(&join) => {
            Ok(Some(Shown::Join(Shared::new(Run::new(*join)?), u32::MAX)))
        }
        AnyScenario::Join(_) => Ok(None),
        AnyScenario::Query(query) => {
            let planned = Planned::new(*query)?;
            let Some(outcome) = work::run_if_quick(&planned, false).transpose()? else { return Ok(None) };
            let run = QueryRun::of(Rc::new(planned), Some(outcome));
            let step = run.last_step() - 1;
            Ok(Some(Shown::Query(Shared::new(run), step)))
        }
    }
}
