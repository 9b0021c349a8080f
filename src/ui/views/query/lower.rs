//! Below a query's stage: the sentence, the big number, and the controls.

use super::{compare, quiz};
use crate::app::address::View;
use crate::app::query::{PlanQuiz, QuerySession, QueryStatus};
use crate::app::{Action, State};
use crate::narration::query;
use crate::replay::{QueryPhase, QueryRun, QueryStep};
use crate::text::{Ask, Phrase, Querying, Stored, Ui, grouped};
use crate::ui::context::Page;
use crate::ui::views::guide;
use crate::ui::views::watch::controls::Buttons;
use crate::ui::views::watch::timeline::Track;
use crate::ui::views::watch::{link_to_full_page, predict};
use yew::prelude::*;

pub fn lower(page: &Page, state: &State, session: &QuerySession, step: QueryStep) -> Html {
    let (quiz, layout) = (quiz(state, session), state.layout);
    let is_refused = session.refusal().is_some_and(|refusal| refusal.message == session.sentence());
    let (sentence, is_trouble) = match (quiz, &session.contest) {
        _ if is_refused => (session.sentence(), true),
        (Some(quiz), _) => of_quiz(quiz),
        (None, Some(contest)) if state.view == View::Compare => (compare::verdict(contest), false),
        _ if state.view != View::Watch => (Querying::Running.phrase(), false),
        _ => (session.sentence(), false),
    };
    let question = state.opening_question();
    let is_stale = matches!(session.status, QueryStatus::Mistyped(_));
    html! {
        <div class="lower">
            <div class="caption" data-trouble={is_trouble.then_some("")} hidden={state.slide.is_some()}>
                if let Some(question) = &question {
                    <p id="question">{ page.glossed(question) }</p>
                }
                <p id="caption" class={question.is_some().then_some("unseen")} aria-live="polite" aria-atomic="true">
                    { page.prose(&sentence) }
                </p>
                if let Some(run) = session.run.as_ref().filter(|_| state.view == View::Watch && !is_stale) {
                    { big_number(page, run, step) }
                }
                { guide::way_on(page, state) }
                if layout.is_embedded && !layout.is_presenting {
                    { link_to_full_page(page, state) }
                }
            </div>
            if let Some(quiz) = quiz {
                { quiz_controls(page, quiz) }
            } else if state.view == View::Watch {
                <div class={if layout.is_presenting { "strip" } else { "controls" }}>
                    if !layout.is_presenting {
                        <Buttons is_playing={state.player.is_playing} is_finished={session.is_finished()} />
                    }
                    if let Some(run) = &session.run {
                        { timeline(page, session, run, !layout.is_presenting) }
                    }
                </div>
            }
        </div>
    }
}

/// An estimate until the run begins, and then the count.
pub fn big_number(page: &Page, run: &QueryRun, step: QueryStep) -> Html {
    let estimate = run.planned.estimated_io();
    let (number, what, beside) = match (step, run.as_written_io) {
        (QueryStep::Insert(step), _) => {
            (run.planned.inserted.as_ref().map_or(0, |it| it.io_at(step)), Stored::IoToWrite.phrase(), None)
        }
        _ if step.phase() >= QueryPhase::Running => {
            (run.io_at(step).total(), Querying::IoSoFar.phrase(), Some(Querying::OfEstimate { io: estimate }))
        }
        (QueryStep::Chosen, written) => {
            (estimate, Querying::IoEstimated.phrase(), written.map(|io| Querying::AgainstWritten { io }))
        }
        (_, Some(written)) => (written, Querying::IoAsWritten.phrase(), None),
        (_, None) => return html! {},
    };
    html! {
        <div class="count" data-estimate={(QueryPhase::AsWritten..QueryPhase::Running).contains(&step.phase()).then_some("")}>
            <b>{ grouped(number) }</b>
            <span>{ page.say(what) }<span>{ beside.map(|beside| page.say(beside)) }</span></span>
        </div>
    }
}

fn timeline(page: &Page, session: &QuerySession, run: &QueryRun, has_count: bool) -> Html {
    let mut phases: Vec<(u32, QueryPhase)> = (0..).zip(run.steps.iter().map(|step| step.phase())).collect();
    phases.dedup_by_key(|(_, phase)| *phase);
    let phases: Vec<_> = phases.into_iter().map(|(start, phase)| (start, page.say(query::phase(phase)))).collect();
    let (step, steps) = (session.step(), run.last_step());
    let bookmarks: Vec<u32> = session.bookmarks.iter().map(|&(step, _)| step).collect();
    html! {
        <>
            <Track {phases} {step} last={steps} {bookmarks} ends_in_a_phase=true />
            if has_count {
                <div class="position step" data-widest={page.say(Ui::StepOf { step: steps, steps })}>
                    { page.say(Ui::StepOf { step, steps }) }
                </div>
            }
        </>
    }
}

/// With whether it tells of a miss.
fn of_quiz(quiz: &PlanQuiz) -> (Phrase, bool) {
    let Some(question) = quiz.question() else {
        let score = Ask::Score { right: quiz.score(), questions: quiz.questions.len() }.phrase();
        return (if quiz.questions.is_empty() { Querying::NoQuestions.phrase() } else { score }, false);
    };
    match quiz.answers.get(quiz.turn) {
        None => (question.asked.clone(), false),
        Some(None) => (question.why.clone(), false),
        Some(&Some(given)) if given == question.answer => (Ask::Right.phrase().then(question.why.clone()), false),
        Some(&Some(given)) => {
            (Ask::Wrong { choice: question.choices[given].clone() }.phrase().then(question.why.clone()), true)
        }
    }
}

fn quiz_controls(page: &Page, quiz: &PlanQuiz) -> Html {
    let Some(question) = quiz.question() else {
        return html! {
            <div class="controls">
                <button type="button" onclick={page.single_click(Action::SameProblemAgain)}>{ page.say(Ask::Again) }</button>
            </div>
        };
    };
    let (number, questions) = (quiz.turn + 1, quiz.questions.len());
    let (given, numbered) = (quiz.answers.get(quiz.turn).copied(), page.say(Ask::Numbered { number, questions }));
    predict::choice_bar(page, question.choices.iter(), question.answer, given, numbered, number == questions)
}
