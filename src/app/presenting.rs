//! Present: a lesson as one sequence, which a clicker's two keys walk through in either direction. Its run is followed
//! by the count, the run of the thing to try, the takeaway, and the next lesson.

use super::address::View;
use super::change::Change;
use super::session::{LessonState, Session, Status};
use super::{Effect, State, editing, player, query};
use crate::replay::{Run, StepSize};
use crate::scenario::{Scenario, limits};
use crate::study::lessons::{AnyLesson, Lesson};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most steps of a run that is presented row by row, and the most stops in a longer one.
const WHOLE_RUN: (u32, usize) = (500, 60);
/// The thing to try goes over the same ground again.
const TRIED_RUN: (u32, usize) = (20, 20);

/// What stands in the stage's place after a run's last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slide {
    Count,
    Takeaway,
}

/// The lesson's own, or the finest that does not wear a presenter out.
pub fn step_size(session: &Session, run: &Run) -> StepSize {
    let is_tried = session.standing() == Some(LessonState::AsTried);
    if let Some(pace) =
        session.lesson().and_then(|lesson| lesson.pace).filter(|&pace| !is_tried || pace == StepSize::Phase)
    {
        return pace;
    }
    let (most_steps, most_stops) = if is_tried { TRIED_RUN } else { WHOLE_RUN };
    if run.last_step() <= most_steps {
        return StepSize::Row;
    }
    let stops = [(StepSize::Io, run.timeline.io_steps.len()), (StepSize::KeyMoment, run.timeline.key_moments.len())];
    let bearable = stops.into_iter().filter(|&(_, stops)| stops <= most_stops);
    bearable.max_by_key(|&(_, stops)| stops).map_or(StepSize::Phase, |(size, _)| size)
}

/// What it takes to get from the first step to the last.
pub fn presses(session: &Session, run: &Run, size: StepSize) -> usize {
    let phases: Vec<u32> = run.timeline.phases.iter().map(|&(step, _)| step).collect();
    let stops = match size {
        StepSize::Row => return run.last_step() as usize,
        StepSize::Io => &run.timeline.io_steps,
        StepSize::KeyMoment => &run.timeline.key_moments,
        StepSize::Phase => &phases,
    };
    let further: BTreeSet<u32> = session.bookmark_steps().into_iter().chain([run.last_step()]).collect();
    stops.len() + further.into_iter().filter(|step| *step > 0 && stops.binary_search(step).is_err()).count()
}

pub(super) fn set(state: &mut State, is_on: bool) {
    if is_on != state.layout.is_presenting {
        state.layout.is_presenting = is_on;
        state.layout.shows_data = false;
        state.slide = None;
        state.effects.push(Effect::FullScreen(is_on));
    }
}

pub(super) fn step(state: &mut State, forward: bool, size: Option<StepSize>) {
    state.player.is_playing = false;
    match state.view {
        View::Watch if forward => go_on(state, size),
        View::Watch => go_back(state, size),
        View::Predict => step_in_quiz(state, forward),
        View::Compare => {
            let frames = state.session.scenario.frames.saturating_add_signed(if forward { 1 } else { -1 });
            editing::change(state, Change::Frames(frames.clamp(limits::MIN_FRAMES, limits::FRAMES)));
        }
        View::Homework => {}
    }
}

fn go_on(state: &mut State, size: Option<StepSize>) {
    let session = &state.session;
    // A refusal may be the very thing to see, and has no steps.
    let is_over = session.is_finished() || session.run().is_none();
    match (state.slide, session.origin.clone()) {
        (Some(Slide::Takeaway), _) => go_to_next(state),
        _ if session.is_running() => {}
        (None, _) if !is_over => player::step(state, true, size),
        (None, Some((_, LessonState::AsTried))) => state.slide = Some(Slide::Takeaway),
        (None, _) if session.is_finished() => state.slide = Some(Slide::Count),
        (_, Some((lesson, _))) if lesson.has_try() => editing::open(state, lesson.tried(), Some(lesson)),
        (_, Some(_)) => state.slide = Some(Slide::Takeaway),
        (_, None) => {}
    }
}

fn go_back(state: &mut State, size: Option<StepSize>) {
    let session = &state.session;
    let is_at_start = session.run().is_none() || session.step == 0;
    match (state.slide, session.origin.clone()) {
        (Some(Slide::Takeaway), Some((lesson, _))) if !lesson.has_try() && session.run().is_some() => {
            state.slide = Some(Slide::Count);
        }
        (Some(_), _) => state.slide = None,
        _ if session.is_running() => {}
        (_, Some((lesson, LessonState::AsTried))) if is_at_start => {
            open_at(state, lesson.scenario(), lesson, Slide::Count)
        }
        (_, Some((_, LessonState::AsTaught))) if is_at_start => go_to_previous(state),
        _ => player::step(state, false, size),
    }
}

pub(super) fn go_to_next(state: &mut State) {
    if let Some(next) = state.taught().and_then(|taught| taught.next) {
        editing::open_lesson(state, next);
    }
}

/// At its takeaway.
pub(super) fn go_to_previous(state: &mut State) {
    match state.taught().and_then(|taught| taught.previous) {
        Some(AnyLesson::Join(previous)) => open_at(state, previous.tried(), previous, Slide::Takeaway),
        Some(AnyLesson::Query(previous)) => {
            query::open_at_end(state, previous.tried(), previous);
            state.slide = Some(Slide::Takeaway);
        }
        None => {}
    }
}

fn open_at(state: &mut State, scenario: Scenario, lesson: Rc<Lesson>, slide: Slide) {
    editing::open(state, scenario, Some(lesson));
    state.session.seek(u32::MAX);
    state.slide =
        Some(slide).filter(|&slide| slide == Slide::Takeaway || !matches!(state.session.status, Status::Refused(_)));
}

/// The hall answers aloud, so a question needs no answer to be given.
fn step_in_quiz(state: &mut State, forward: bool) {
    match (&mut state.predict.quiz, state.session.run()) {
        (Some(quiz), Some(run)) if forward => quiz.reveal_or_go_on(run),
        (Some(quiz), _) if !forward => quiz.go_back(),
        _ => {}
    }
}
