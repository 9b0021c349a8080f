//! The Practice view: an exercise or a challenge, on its own or as a task of a lab.

mod desk;
mod exercise;
mod lab;
mod query;
mod tuning;

pub use lab::LabPage;

use super::StateProps;
use super::guide::WarningBar;
use crate::app::labs::LabAction;
use crate::app::practice::PracticeAction;
use crate::app::state::labs::Sitting;
use crate::app::state::practice::Attempt;
use crate::app::{Action, State};
use crate::scenario::{Scenario, link};
use crate::study::lessons;
use crate::study::practice::labs::MOST_ATTEMPTS;
use crate::study::practice::{Activity, PracticeProblem};
use crate::text::{Course, LabText, Phrase, PracticeText, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::widgets::{Icon, Select, icon};
use yew::prelude::*;

#[function_component]
pub fn Practice(StateProps { state }: &StateProps) -> Html {
    let (page, practice) = (use_page(), &state.practice);
    let Some(attempt) = &practice.attempt else { return html! { <main /> } };
    let note = state
        .labs
        .sitting
        .as_ref()
        .and_then(|it| Some(it.lab.tasks[it.task?].note.clone()))
        .filter(|it| !it.trim().is_empty());
    html! {
        <main class="practice">
            { heading(&page, state, attempt) }
            if let Some(warning) = state.warning() {
                <WarningBar {warning} />
            } else if let Some(note) = note.map(Phrase::from).or(attempt.notice.clone()) {
                <div class="guide note"><p>{ page.prose(&note) }</p></div>
            }
            { match (&*attempt.problem, &attempt.replayed) {
                (PracticeProblem::Tuning(tuning), _) => tuning::view(&page, state, tuning),
                (PracticeProblem::Query(_), _) => html! { <query::QueryWriting state={state.clone()} /> },
                (PracticeProblem::Exercise(_), _) => html! { <exercise::Performing state={state.clone()} /> },
            } }
        </main>
    }
}

fn act(action: PracticeAction) -> Action {
    Action::Practice(action)
}

fn heading(page: &PageContext, state: &State, attempt: &Attempt) -> Html {
    let (practice, is_exercise) = (&state.practice, attempt.activity.is_exercise());
    let status = practice.standing().filter(|it| it.open.is_some()).map(|standing| {
        let place = PracticeText::MoveOf { number: standing.made + 1, moves: standing.total }.phrase();
        let mistakes = (!standing.mistakes.is_empty())
            .then(|| PracticeText::Mistakes { mistakes: standing.mistakes.len() }.phrase());
        Phrase::join([place].into_iter().chain(mistakes), " · ")
    });
    // A lab's header already leads to the list of tasks.
    let is_last_task = matches!(state.after_practice(), Some(Action::Lab(LabAction::Open(None))));
    html! {
        <div class="toolbar practice-bar">
            <h2>{ page.say(if is_exercise { PracticeText::YourTurn } else { PracticeText::Challenge }) }</h2>
            if state.labs.sitting.is_some() || state.layout.is_bare() {
                <h2>{ page.say(attempt.activity.name.clone()) }</h2>
            } else {
                { chooser(page, &attempt.activity.id) }
            }
            <span class="muted status">{ status.map(|status| page.say(status)) }</span>
            if is_exercise && !practice.is_over() {
                <button type="button" aria-pressed={practice.shows_hint.to_string()} onclick={page.click(act(PracticeAction::ToggleHint))}>
                    { page.say(PracticeText::Hint) }
                </button>
                // In a lab, a tap on this button ends an attempt, so it is offered only once the attempt has a mistake.
                if state.labs.sitting.is_none() || practice.standing().is_some_and(|it| !it.mistakes.is_empty()) {
                    { new_tables(page, state, false) }
                }
            }
            if !state.layout.is_presenting && !practice.is_over() && !is_last_task {
                { way_on(page, state, false) }
            }
        </div>
    }
}

fn chooser(page: &PageContext, id: &str) -> Html {
    let all = Activity::all();
    let (chosen, options) = (all.iter().position(|activity| activity.id == id).unwrap_or(0), options(page, 0));
    let on_choose = page.send(move |at: usize| act(PracticeAction::Choose(all[at].id.clone())));
    html! { <Select id="activity" name={page.say(PracticeText::Activities)} {chosen} {on_choose}>{ options }</Select> }
}

/// Renders the built-in activities as `<option>`s, grouped by track. The options' values count up from `first`.
pub fn options(page: &PageContext, first: usize) -> Html {
    let (tracks, all) = (lessons::tracks(), Activity::all().into_iter().zip(first..).collect::<Vec<_>>());
    let group = |activity: &Activity| (activity.track, activity.is_exercise());
    let label = |(track, is_exercise): (usize, bool)| {
        let track = tracks[track].title.clone();
        page.say(if is_exercise { PracticeText::ExercisesOf { track } } else { PracticeText::ChallengesOf { track } })
    };
    html! {
        for alike in all.chunk_by(|one, next| group(&one.0) == group(&next.0)) {
            <optgroup label={label(group(&alike[0].0))}>
                for (activity, place) in alike {
                    <option value={place.to_string()}>{ page.say(activity.name.clone()) }</option>
                }
            </optgroup>
        }
    }
}

fn new_tables(page: &PageContext, state: &State, is_primary: bool) -> Html {
    let attempts = |it: &Sitting| Some(it.work.as_ref()?.hand_in.attempts(&it.lab.tasks[it.task?]).len());
    let disabled = state.labs.sitting.as_ref().and_then(attempts) >= Some(MOST_ATTEMPTS);
    html! {
        <button type="button" class={is_primary.then_some("primary")} {disabled} onclick={page.single_click(act(PracticeAction::NewTables))}>
            { page.say(PracticeText::NewTables) }
        </button>
    }
}

/// Renders the button that leads to the next task or the next lesson.
fn way_on(page: &PageContext, state: &State, is_primary: bool) -> Html {
    let Some(action) = state.after_practice() else { return Html::default() };
    let name = match &action {
        Action::Lab(LabAction::Open(Some(_))) => LabText::NextTask.phrase(),
        Action::Lab(_) => LabText::AllTasks.phrase(),
        Action::ShowStart => Course::AllLessons.phrase(),
        _ => Ui::NextLesson.phrase(),
    };
    html! {
        <button type="button" class={is_primary.then_some("primary")} onclick={page.single_click(action)}>
            { page.say(name) }<Icon path={icon::NEXT} />
        </button>
    }
}

/// Renders a link that shows a scenario step by step, in a new tab so that the student's work stays open.
fn watch_link(page: &PageContext, scenario: &Scenario, name: PracticeText, parameters: &str) -> Html {
    let address = link::pack(scenario).map(|packed| format!("#s={packed}{parameters}&lang={}", page.language.code()));
    html! { if let Some(href) = address { <a class="button" {href} target="_blank">{ page.say(name) }{ " ↗" }</a> } }
}

/// Renders the bar that answers a move. `verdict` is `right` or `wrong`.
fn feedback(page: &PageContext, verdict: Option<&'static str>, said: &Phrase, question: Option<&Phrase>) -> Html {
    html! {
        <div class="caption feedback" data-verdict={verdict} data-trouble={(verdict == Some("wrong")).then_some("")} aria-live="polite">
            <p id="feedback">{ page.glossed(said) }</p>
            if let Some(question) = question {
                <p id="prompt">{ page.glossed(question) }</p>
            }
        </div>
    }
}
