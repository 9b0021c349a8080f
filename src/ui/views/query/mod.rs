//! The view of a query, with its SQL beside its plan. Watch, Compare, Present and an embedded page all use it.

mod bars;
mod calls;
mod cluster;
mod compare;
mod data;
mod editor;
mod files;
pub mod given_plans;
mod histograms;
mod insert_card;
mod lower;
mod outline;
mod panel;
mod passes;
mod result;
pub mod rows;
mod table_card;
mod tree;

pub use data::{cards, ways_to_define, ways_to_import};
pub use lower::big_number;
pub use tree::silhouette;

use super::guide::{Guide, WarningBar};
use super::watch::{present, slides};
use super::{StateProps, changing, job};
use crate::app::address::View;
use crate::app::state::Slide;
use crate::app::state::session::{Session, Status};
use crate::app::{Action, State};
use crate::data::Shared;
use crate::diagram::Room;
use crate::diagram::plan::OperatorCard;
use crate::export::sql;
use crate::query::{SqlSpan, trace};
use crate::replay::{QueryPhase, QueryRun, QueryStep, QueryView, Run};
use crate::scenario::Engine;
use crate::text::{Phrase, Querying, RowsSentence, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::room::Fit;
use crate::ui::scroll;
use editor::Editor;
use files::FilesPicture;
use panel::Panel;
use tree::PlanPicture;
use yew::prelude::*;

#[function_component]
pub fn QueryPage(StateProps { state }: &StateProps) -> Html {
    let (page, layout, session) = (use_page(), state.layout, &state.session);
    use_effect_with(session.step, |_| {
        let timers = scroll::show_the_step();
        move || drop(timers)
    });
    let Some(query) = session.query() else { return html! {} };
    let step = match (state.view, session.query_run()) {
        (View::Compare, _) => QueryStep::Chosen,
        (_, Some(run)) => run.step(session.step),
        _ => QueryStep::AsWritten,
    };
    let rows = session.run.as_ref().and_then(Run::rows);
    let (lit, wrong): (Vec<SqlSpan>, _) = match (&session.status, rows, session.query_run()) {
        (Status::InvalidQuery(unplanned), ..) => (Vec::new(), unplanned.span),
        (_, Some(rows), _) => (rows.spans_at(session.step), None),
        (.., run) => (run.iter().flat_map(|run| run.spans_at(step)).collect(), None),
    };
    let shows_insert = matches!(step, QueryStep::Insert(_)) && session.refusal().is_none();
    let is_takeaway = state.slide == Some(Slide::Takeaway);
    html! {
        <main class="query" data-stale={matches!(session.status, Status::InvalidQuery(_)).then_some("")}>
            { bar(&page, state, session) }
            if let Some(taught) = state.taught().filter(|_| is_takeaway) {
                <div class="upper">{ slides::takeaway(&page, &taught) }</div>
            } else {
                // The editor has the same place in both views, so it keeps the focus if typing changes the view.
                <div class={classes!("upper", rows.map(|_| "rows-view"))}>
                    <div class={if rows.is_some() { "statement" } else { "source" }}>
                        if !layout.is_bare() && state.view == View::Watch {
                            { rows::switch(&page, if rows.is_some() { QueryView::Rows } else { QueryView::Plan }) }
                        }
                        if let Some(insert) = query.insert.as_ref().filter(|_| shows_insert && rows.is_none()) {
                            { editor::statement(&page, &sql::insert(insert), &[]) }
                        } else {
                            <Editor sql={query.sql.clone()} {lit} {wrong} />
                        }
                        if rows.is_some() {
                            { rows::beside_editor(&page, state, query) }
                        } else if !layout.is_bare() && !layout.shows_data {
                            <Panel query={query} run={session.query_run().cloned()} {step} shows_orders={state.view == View::Watch} />
                        }
                    </div>
                    <div class="lead">
                        { rows.map_or_else(|| diagram(&page, state, session, step), |run| rows::tables(&page, state, run)) }
                        if rows.is_none() && state.view == View::Watch && shows_timeline(step) {
                            { job::timeline(state) }
                        }
                    </div>
                </div>
            }
            { lower::lower(&page, state, step) }
        </main>
    }
}

/// The timeline appears with the chosen plan. The steps that draw files need the whole height.
fn shows_timeline(step: QueryStep) -> bool {
    step == QueryStep::Chosen || step.phase() >= QueryPhase::Running && !matches!(step, QueryStep::InFiles(..))
}

fn diagram(page: &PageContext, state: &State, session: &Session, step: QueryStep) -> Html {
    let Some(run) = session.query_run() else {
        return html! { <div class="waiting card"><p>{ page.say(Querying::NoPlanYet) }</p></div> };
    };
    // A picture measures its space only when it is rendered, so a new layout needs a new key.
    let key =
        format!("{} {} {}", state.layout.shows_data, state.layout.is_presenting, state.teaching.writing.is_some());
    let timelines = session.schedule.iter().chain(&session.earlier_schedule).filter(|_| shows_timeline(step)).count();
    let key = format!("{key} {timelines}");
    let fit = if state.layout.is_presenting { Fit::PresentedPlan } else { Fit::Diagram };
    match (step, &run.outcome, &state.compare.plans) {
        (QueryStep::Insert(_) | QueryStep::InFiles(..), ..) => {
            html! { <FilesPicture {key} run={run.clone()} {step} {fit} /> }
        }
        (QueryStep::Chosen, _, Some(plans)) if state.view != View::Watch => compare::plans(page, plans),
        (QueryStep::Pass(at), ..) if run.planned.query.options.engine == Engine::Course => {
            passes::table(page, &run.planned, at)
        }
        (QueryStep::Result, Some(outcome), _) => {
            result::result(page, &run.planned, outcome, session.query_result().is_some())
        }
        _ => {
            let can_open = session.query_result().is_some();
            html! { <PlanPicture {key} run={run.clone()} {step} {fit} {can_open} /> }
        }
    }
}

/// Renders the bar at the top: a warning, the run's progress, or the lesson's text.
fn bar(page: &PageContext, state: &Shared<State>, session: &Session) -> Html {
    let with_button = |text: Phrase, name: Ui, action| {
        html! {
            <div class="guide note">
                <p role="status">{ page.prose(&text) }</p>
                <button type="button" onclick={page.click(action)}>{ page.say(name) }</button>
            </div>
        }
    };
    match (state.warning(), &session.status) {
        (Some(warning), _) => html! { <WarningBar {warning} /> },
        (_, Status::Running { counted }) => {
            let so_far = Ui::CountedSoFar { io: counted.total() };
            with_button(Querying::Running.phrase().then(so_far), Ui::Cancel, Action::Cancel)
        }
        _ if state.is_counting() => with_button(Querying::Running.phrase(), Ui::Cancel, Action::Cancel),
        (_, Status::Cancelled) => with_button(Ui::Cancelled.phrase(), Ui::RunAgain, Action::RunAgain),
        (_, Status::Refused(refusal)) if !session.is_finished() => {
            html! { <div class="guide warning"><p role="alert">{ page.prose(&refusal.message) }</p></div> }
        }
        _ if state.layout.is_presenting && session.origin.is_some() => present::banner(page, state, None),
        _ if state.layout.is_bare() && session.origin.is_none() => html! {},
        _ => match (&state.importing.loaded, notices(session)) {
            (Some(loaded), _) => html! { <div class="guide note"><p role="status">{ page.prose(loaded) }</p></div> },
            (_, Some(notices)) => html! { <div class="guide warning"><p>{ page.prose(&notices) }</p></div> },
            _ => html! { <Guide state={state.clone()} /> },
        },
    }
}

/// Returns the first two notices about the query's tables and hints. The result step lists all of them.
fn notices(session: &Session) -> Option<Phrase> {
    if session.is_too_large_for_rows {
        return Some(RowsSentence::TooLarge { inputs: trace::MOST_INPUT_ROWS, work: trace::MOST_WORK }.phrase());
    }
    let is_listed = matches!(&session.run, Some(Run::Query(run)) if run.step(session.step) == QueryStep::Result);
    let run = session.settled_run()?.query().filter(|_| !is_listed)?;
    run.planned.notices.iter().take(2).cloned().reduce(Phrase::then)
}

/// Renders one step, for a slide.
pub fn still(page: &PageContext, run: &QueryRun, step: QueryStep, (width, height): (i32, i32)) -> Html {
    let (query, room) = (&run.planned.query, Room { width, height, language: page.language });
    let picture = match (step, &run.outcome) {
        (QueryStep::Pass(at), _) if query.options.engine == Engine::Course => passes::table(page, &run.planned, at),
        (QueryStep::Result, Some(outcome)) => result::result(page, &run.planned, outcome, false),
        (QueryStep::Insert(_) | QueryStep::InFiles(..), _) => {
            html! { <div class="still plan card">{ files::picture(page, run, step, room) }</div> }
        }
        _ => {
            let root = OperatorCard::of(run, step, page.language);
            html! { <div class="still plan card">{ tree::picture(page, &root, (room.width, room.height), false) }</div> }
        }
    };
    let source = match query.insert.as_ref().filter(|_| matches!(step, QueryStep::Insert(_))) {
        Some(insert) => editor::statement(page, &sql::insert(insert), &[]),
        None => editor::statement(page, &query.sql, &run.spans_at(step)),
    };
    html! { <div class="query beside">{ source }{ picture }</div> }
}
