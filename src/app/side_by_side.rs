//! Two runs side by side: the scenario on the page with another one, or the two runs of a playlist's slide.

use super::address::View;
use super::state::State;
use super::state::lecture::SideBySide;
use super::state::session::{LessonState, Session};
use super::{editing, history};
use crate::data::Shared;
use crate::narration::names;
use crate::replay::{QueryView, Run, RunPair, SharedClock};
use crate::scenario::{Book, Scenario};
use crate::study::compare::Variant;
use crate::study::lessons::{Lesson, PlaylistSlide, pace};
use crate::text::{LectureText, Phrase};

/// Shows the lesson's own run beside the experiment or the changed scenario that is on the page.
pub(super) fn with_lesson(state: &mut State) {
    let Some((lesson, lesson_state)) = state.session.origin.clone() else { return };
    let other = if lesson_state == LessonState::Original { lesson.tried() } else { state.session.scenario.clone() };
    match pair([lesson.scenario(), other.clone()], [state.query_view; 2], Some(&lesson)) {
        Ok(_) => {
            let view = state.query_view;
            editing::open_lesson(state, lesson);
            state.query_view = view;
            show(state, other, 0);
        }
        Err(problem) => state.message = Some(problem),
    }
}

/// Shows the join on the page beside another algorithm on the same tables.
pub(super) fn with_variant(state: &mut State, variant: Variant) {
    if let Some(other) = state.session.join().map(|join| variant.of(join)) {
        history::add_entry(state);
        show(state, other.into(), 0);
    }
}

/// Shows the scenario on the page beside `other`, or says why it cannot.
pub(super) fn show(state: &mut State, other: Scenario, position: u32) {
    let (scenarios, lesson) = ([state.session.scenario.clone(), other], state.session.lesson());
    match pair(scenarios, [state.query_view; 2], lesson.as_deref()) {
        Ok(pair) => {
            state.show(View::Watch);
            state.layout.shows_data = false;
            state.side_by_side = Some(SideBySide { position: position.min(pair.runs.last_position()), ..pair });
        }
        Err(problem) => state.message = Some(problem),
    }
}

pub fn of_slide(slide: &PlaylistSlide, book: Book) -> Result<SideBySide, Phrase> {
    let runs = [&slide.runs[0], &slide.runs[1]];
    let mut pair = pair(
        runs.map(|run| run.scenario.clone().with_notation(book)),
        runs.map(|run| run.view),
        runs[1].lesson.as_deref(),
    )?;
    for (name, run) in pair.names.iter_mut().zip(runs).filter(|(_, run)| !run.name.is_empty()) {
        *name = run.name.phrase();
    }
    Ok(pair)
}

fn pair(scenarios: [Scenario; 2], views: [QueryView; 2], lesson: Option<&Lesson>) -> Result<SideBySide, Phrase> {
    let run = |at: usize| -> Result<Run, Phrase> {
        let run = Session::run_if_quick(scenarios[at].clone(), views[at]).map_err(|refusal| refusal.message)?;
        run.filter(|run| run.total_io().is_some()).ok_or(LectureText::TooLargeForTwo.phrase())
    };
    let runs = Shared::new(RunPair::new([run(0)?, run(1)?]));
    // On the clock of steps, a position is a step, and the point of the pair is what the second run does differently.
    let stops = match (runs.clock, &runs.runs) {
        (SharedClock::Steps, [first, second]) => pace::experiment_stops(second, &[], Some(first), &[]),
        _ => runs.milestones(),
    };
    Ok(SideBySide { stops, runs, names: names_of(&scenarios, lesson), scenarios, position: 0 })
}

/// Names two scenarios by what differs between them.
fn names_of(scenarios: &[Scenario; 2], lesson: Option<&Lesson>) -> [Phrase; 2] {
    let algorithm = |scenario: &Scenario| scenario.join().map(|join| join.algorithm());
    let is_experiment = |lesson: &&Lesson| {
        let as_shown =
            |scenario: Scenario, at: usize| scenarios[at].book().into_iter().fold(scenario, Scenario::with_notation);
        as_shown(lesson.scenario(), 0) == scenarios[0] && as_shown(lesson.tried(), 1) == scenarios[1]
    };
    match (scenarios.each_ref().map(algorithm), lesson.filter(is_experiment)) {
        ([Some(left), Some(right)], _) if left != right => [left, right].map(|it| names::algorithm(it).phrase()),
        (_, Some(lesson)) => {
            [LectureText::Before.phrase(), LectureText::AfterTrying { change: lesson.words.to_try() }.phrase()]
        }
        _ => [LectureText::Before.phrase(), LectureText::AfterChange.phrase()],
    }
}
