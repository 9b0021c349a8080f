//! What Present puts above and below the stage.

use super::timeline::Timeline;
use crate::app::address::View;
use crate::app::presenting::Slide;
use crate::app::session::{LessonState, Status};
use crate::app::{Action, State};
use crate::data::Side;
use crate::narration::names;
use crate::replay::Moment;
use crate::text::{Course, Phrase, Ui};
use crate::ui::context::Page;
use crate::ui::views::big_number::big_number;
use crate::ui::widgets::{IconButton, icon};
use yew::prelude::*;

/// The question or a note, with the big number.
pub fn banner(page: &Page, state: &State, moment: Option<&Moment>) -> Html {
    let (text, is_note) = banner_text(state);
    html! {
        <div class="banner">
            <div class={classes!("guide", is_note.then_some("note"))}>
                <p aria-live="polite">{ page.glossed(&text) }</p>
            </div>
            if let Some(moment) = moment.filter(|_| state.slide.is_none()) {
                { big_number(page, state.headline(), moment) }
            }
        </div>
    }
}

/// With whether it is new at this step.
fn banner_text(state: &State) -> (Phrase, bool) {
    let session = &state.session;
    let Some((lesson, standing)) = &session.origin else {
        let tables = Side::BOTH.map(|side| Phrase::from(names::cut(&session.scenario.tables[side].name)));
        let algorithm = Phrase::from(names::algorithm(session.scenario.algorithm())).strong();
        return (Phrase::join([algorithm, Phrase::join(tables, " ⋈ ")], " · "), false);
    };
    let asked = Phrase::join([lesson.heading().strong(), lesson.question()], " · ");
    match standing {
        LessonState::Changed => (Ui::ChangedFrom { lesson: lesson.title() }.phrase(), false),
        // A note could give an answer away.
        _ if state.view == View::Predict => (lesson.heading().strong(), false),
        _ if state.slide.is_some() => (asked, false),
        LessonState::AsTaught => session.note().map_or((asked, session.step == 0), |note| (note, true)),
        LessonState::AsTried if session.is_finished() => (lesson.tried_note(), true),
        // A refusal has no first step at which to say what is tried.
        LessonState::AsTried if matches!(session.status, Status::Refused(_)) => {
            let tried = Phrase::from(Ui::Try { change: lesson.to_try() }).strong();
            (Phrase::join([tried, lesson.tried_note()], " · "), true)
        }
        LessonState::AsTried => (Course::WhatWillChange { change: lesson.to_try() }.phrase(), session.step == 0),
    }
}

/// The run's phases, and then what else the lesson has to come.
pub fn strip(page: &Page, state: &State) -> Html {
    let session = &state.session;
    let is_trying = state.slide.is_none() && session.standing() == Some(LessonState::AsTried);
    let parts = [
        (Course::Count, state.slide == Some(Slide::Count)),
        (Course::ToTry, is_trying),
        (Course::Takeaway, state.slide == Some(Slide::Takeaway)),
    ];
    let is_lesson = matches!(session.standing(), Some(LessonState::AsTaught | LessonState::AsTried));
    html! {
        <div class="strip">
            if let Some(run) = session.run() {
                <Timeline run={run.clone()} step={session.step} bookmarks={session.bookmark_steps()} />
            }
            for (name, is_now) in parts.into_iter().take(if is_lesson { 3 } else { 1 }) {
                <span class="part" aria-current={is_now.to_string()}>{ page.say(name) }</span>
            }
            <IconButton
                path={icon::CODE}
                name={format!("{} (P)", page.say(Ui::Pseudocode))}
                is_quiet=true
                onclick={page.click(Action::ToggleCode)}
            />
        </div>
    }
}
