//! Stepping, playing and presenting a query. A lesson is presented as its run, the thing to try, and the takeaway.

use super::session::Wanted;
use super::{open_at_end, try_lessons_change};
use crate::app::State;
use crate::app::address::View;
use crate::app::presenting::{self, Slide};
use crate::app::session::LessonState;

pub(super) fn step(state: &mut State, forward: bool, by_phase: bool) {
    state.player.is_playing = false;
    let Some(session) = &mut state.query else { return };
    let (from, is_presenting) = (session.step(), state.layout.is_presenting);
    match (state.view, &mut session.contest) {
        (View::Predict, Some(contest)) => return contest.quiz.step(forward, is_presenting),
        (View::Watch, _) => {}
        _ => return,
    }
    let is_at_edge =
        if forward { session.is_finished() || session.run.is_none() } else { from == 0 || state.slide.is_some() };
    let is_at_try = session.run.as_ref().is_some_and(|run| from == run.first_telling_step());
    match (session.origin.clone(), session.run.clone()) {
        (Some((lesson, LessonState::AsTried)), _)
            if is_presenting && !forward && state.slide.is_none() && is_at_try =>
        {
            open_at_end(state, lesson.scenario(), lesson);
        }
        (Some((lesson, standing)), _) if is_presenting && is_at_edge => match (standing, forward, state.slide) {
            (_, false, Some(_)) => state.slide = None,
            (_, true, Some(_)) => presenting::go_to_next(state),
            (LessonState::AsTaught | LessonState::Changed, true, None) if lesson.has_try() => try_lessons_change(state),
            (LessonState::AsTaught, false, None) => presenting::go_to_previous(state),
            (_, true, None) => state.slide = Some(Slide::Takeaway),
            _ => {}
        },
        (_, Some(run)) => {
            let is_stop = |&step: &u32| !by_phase || step == 0 || run.step(step).phase() != run.step(step - 1).phase();
            let stop = if forward { (from + 1..=run.last_step()).find(is_stop) } else { (0..from).rfind(is_stop) };
            session.seek(Wanted::Step(stop.unwrap_or(from)));
        }
        _ => {}
    }
}

/// Predict allows no looking ahead.
pub(super) fn seek(state: &mut State, step: u32) {
    if let Some(session) = state.query.as_mut().filter(|_| state.view != View::Predict) {
        (state.player.is_playing, state.slide) = (false, None);
        session.seek(Wanted::Step(step));
    }
}

pub(super) fn toggle(state: &mut State) {
    let will_play = !state.player.is_playing && state.view == View::Watch;
    if will_play && state.query.as_ref().is_some_and(|session| session.is_finished()) {
        seek(state, 0);
    }
    state.player.is_playing = will_play;
}

pub(super) fn tick(state: &mut State) {
    if let Some(session) = state.query.as_mut().filter(|_| state.player.is_playing) {
        session.seek(Wanted::Step(session.step() + 1));
        state.player.is_playing = !session.is_finished();
    }
}
