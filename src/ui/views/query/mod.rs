//! A query, as it is watched, predicted, compared, presented or embedded: its SQL beside its plan.

mod bars;
mod compare;
mod data;
mod editor;
mod files;
mod insert_card;
mod lower;
mod outline;
mod panel;
mod passes;
mod result;
mod table_card;
mod tree;

pub use data::QueryData;
pub use lower::big_number;
pub use tree::silhouette;

use super::guide::{self, WarningBar};
use super::watch::{present, slides};
use super::{StateProps, changing};
use crate::app::address::View;
use crate::app::presenting::Slide;
use crate::app::query::{PlanQuiz, QuerySession, QueryStatus};
use crate::app::{Action, State};
use crate::export::sql;
use crate::narration;
use crate::query::Span;
use crate::replay::{QueryRun, QueryStep};
use crate::scenario::Engine;
use crate::stage::Room;
use crate::stage::plan::Card;
use crate::text::{Phrase, Querying, Ui};
use crate::ui::context::{Page, use_page};
use crate::ui::room::Fit;
use crate::ui::scroll;
use editor::Editor;
use files::FilesPicture;
use panel::Panel;
use tree::PlanPicture;
use yew::prelude::*;

#[function_component]
pub fn QueryView(StateProps { state }: &StateProps) -> Html {
    let (page, layout) = (use_page(), state.layout);
    let quiz = state.query.as_ref().and_then(|session| quiz(state, session));
    use_effect_with((state.query.as_ref().map(QuerySession::step), quiz.map(|quiz| quiz.turn)), |_| {
        let timers = scroll::show_the_step();
        move || drop(timers)
    });
    let Some(session) = &state.query else { return html! {} };
    let step = shown_step(state, session);
    let (lit, wrong): (Vec<Span>, _) = match (&session.status, &session.run) {
        (QueryStatus::Mistyped(unplanned), _) => (Vec::new(), unplanned.span),
        (_, run) => (run.iter().flat_map(|run| run.spans_at(step)).collect(), None),
    };
    let shows_insert = matches!(step, QueryStep::Insert(_)) && session.refusal().is_none();
    let is_takeaway = state.slide == Some(Slide::Takeaway);
    html! {
        <main class="query" data-stale={wrong.is_some().then_some("")}>
            { bar(&page, state, session) }
            <div class="upper">
                if let Some(taught) = state.taught().filter(|_| is_takeaway) {
                    { slides::takeaway(&page, &taught) }
                } else {
                    <div class="source">
                        if let Some(insert) = session.query.insert.as_ref().filter(|_| shows_insert) {
                            { editor::statement(&page, &sql::insert(insert), &[]) }
                        } else {
                            <Editor sql={session.query.sql.clone()} {lit} {wrong} />
                        }
                        if !layout.is_bare() && !layout.shows_data && state.view != View::Predict {
                            <Panel
                                query={session.query.clone()}
                                run={session.run.clone()}
                                {step}
                                shows_orders={state.view == View::Watch}
                            />
                        }
                    </div>
                    <div class="lead">{ stage(&page, state, session, step) }</div>
                }
            </div>
            { lower::lower(&page, state, session, step) }
        </main>
    }
}

fn quiz<'a>(state: &State, session: &'a QuerySession) -> Option<&'a PlanQuiz> {
    let contest = session.contest.as_ref().filter(|contest| state.view == View::Predict && !contest.is_counting)?;
    Some(&contest.quiz)
}

/// An open question shows the step before its answer.
fn shown_step(state: &State, session: &QuerySession) -> QueryStep {
    match quiz(state, session).map(|quiz| (quiz.question(), quiz.is_answered())) {
        Some((Some(question), is_answered)) => {
            if is_answered {
                question.after
            } else {
                question.before
            }
        }
        Some((None, _)) => session.run.as_ref().map_or(QueryStep::AsWritten, |run| run.step(u32::MAX)),
        None if state.view == View::Predict => QueryStep::AsWritten,
        None if state.view == View::Compare => QueryStep::Chosen,
        None => session.now(),
    }
}

fn stage(page: &Page, state: &State, session: &QuerySession, step: QueryStep) -> Html {
    let Some(run) = &session.run else {
        return html! { <div class="waiting card"><p>{ page.say(Querying::NoPlanYet) }</p></div> };
    };
    let quiz = quiz(state, session);
    let asked = quiz.and_then(PlanQuiz::question).map(|question| question.after);
    // A picture measures its room only when it is drawn, so another room makes it another picture.
    let key =
        format!("{} {} {}", state.layout.shows_data, state.layout.is_presenting, state.teaching.writing.is_some());
    let fit = if state.layout.is_presenting { Fit::PresentedStage } else { Fit::Stage };
    match (step, &run.outcome, &session.contest) {
        (QueryStep::Insert(_) | QueryStep::InFiles(..), ..) => {
            html! { <FilesPicture {key} run={run.clone()} {step} /> }
        }
        (QueryStep::Chosen, _, Some(contest)) if state.view != View::Watch && asked.is_none_or(|it| it == step) => {
            compare::rivals(page, contest)
        }
        (QueryStep::Pass(at), ..) if run.planned.query.options.engine == Engine::Course => {
            passes::table(page, &run.planned, at)
        }
        (QueryStep::Result, Some(outcome), _) => {
            result::result(page, &run.planned, outcome, session.result().is_some())
        }
        _ => {
            let asked = if let Some(QueryStep::Ran(place)) = asked { Some(place) } else { None };
            let can_open = quiz.is_none() && session.result().is_some();
            html! { <PlanPicture {key} run={run.clone()} {step} {asked} {fit} {can_open} /> }
        }
    }
}

/// What stands above: a warning, the run's progress, or the lesson's words.
fn bar(page: &Page, state: &State, session: &QuerySession) -> Html {
    let with_button = |text: Phrase, name: Ui, action| {
        html! {
            <div class="guide note">
                <p role="status">{ page.prose(&text) }</p>
                <button type="button" onclick={page.click(action)}>{ page.say(name) }</button>
            </div>
        }
    };
    let is_counting = session.contest.as_ref().is_some_and(|contest| contest.is_counting);
    match (state.warning(), &session.status) {
        (Some(warning), _) => html! { <WarningBar {warning} /> },
        (_, QueryStatus::Running { counted }) => {
            let so_far = Ui::CountedSoFar { io: counted.total() };
            with_button(Querying::Running.phrase().then(so_far), Ui::Cancel, Action::Cancel)
        }
        _ if is_counting => with_button(Querying::Running.phrase(), Ui::Cancel, Action::Cancel),
        (_, QueryStatus::Cancelled) => with_button(Ui::Cancelled.phrase(), Ui::RunAgain, Action::RunAgain),
        (_, QueryStatus::Refused(refusal)) if !session.is_finished() => {
            html! { <div class="guide warning"><p role="alert">{ page.prose(&refusal.message) }</p></div> }
        }
        _ if state.layout.is_presenting && session.origin.is_some() => present::banner(page, state, None),
        _ if state.layout.is_bare() && session.origin.is_none() => html! {},
        _ => match (&session.loaded, notices(session)) {
            (Some(loaded), _) => html! { <div class="guide note"><p role="status">{ page.prose(loaded) }</p></div> },
            (_, Some(notices)) => html! { <div class="guide warning"><p>{ page.prose(&notices) }</p></div> },
            _ => guide(page, state, session),
        },
    }
}

/// The first things that the user should know about the query's tables and hints. The result lists them all.
fn notices(session: &QuerySession) -> Option<Phrase> {
    let run = session.settled_run().filter(|_| session.now() != QueryStep::Result)?;
    run.planned.notices.iter().take(2).cloned().reduce(Phrase::then)
}

fn guide(page: &Page, state: &State, session: &QuerySession) -> Html {
    let changed =
        session.total_before.zip(session.total_io()).map(|(before, after)| Ui::Changed { before, after }.phrase());
    let after_change = |text: Phrase| Phrase::sentences(changed.clone().into_iter().chain([text]));
    guide::of_lesson(page, state, &after_change).unwrap_or_else(
        || html! { <div class="guide"><p>{ page.prose(&after_change(Querying::Own.phrase())) }</p></div> },
    )
}

/// A step with its sentence, for a slide.
pub fn still(page: &Page, run: &QueryRun, step: QueryStep) -> Html {
    let (query, room) = (&run.planned.query, Room { width: 680, height: 420, language: page.language });
    let picture = match (step, &run.outcome) {
        (QueryStep::Pass(at), _) if query.options.engine == Engine::Course => passes::table(page, &run.planned, at),
        (QueryStep::Result, Some(outcome)) => result::result(page, &run.planned, outcome, false),
        (QueryStep::Insert(_) | QueryStep::InFiles(..), _) => {
            html! { <div class="still plan files card">{ files::picture(page, run, step, room) }</div> }
        }
        _ => {
            let root = Card::of(run, step, None, page.language);
            html! { <div class="still plan card">{ tree::picture(page, &root, (room.width, room.height), false) }</div> }
        }
    };
    let source = match query.insert.as_ref().filter(|_| matches!(step, QueryStep::Insert(_))) {
        Some(insert) => editor::statement(page, &sql::insert(insert), &[]),
        None => editor::statement(page, &query.sql, &run.spans_at(step)),
    };
    html! {
        <>
            <div class="query beside">{ source }{ picture }</div>
            <div class="caption"><p>{ page.prose(&narration::query::sentence(run, step)) }</p></div>
        </>
    }
}
