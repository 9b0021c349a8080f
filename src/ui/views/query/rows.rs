//! A query's Rows view, and the switch between it and the Plan view.

use super::editor;
use crate::app::{Action, State};
use crate::data::{Choice, Shared};
use crate::diagram::rows::{self, Arrangement};
use crate::diagram::{Room, Scene};
use crate::narration;
use crate::replay::{Explanation, QueryView, RowsRun};
use crate::scenario::Query;
use crate::text::RowsLabel;
use crate::ui::context::{PageContext, use_page};
use crate::ui::room::Fit;
use crate::ui::widgets::{Svg, use_size};
use std::rc::Rc;
use yew::prelude::*;

/// The button that opens a join, and the tables' columns, which are shown while SQL is typed.
pub fn beside_editor(page: &PageContext, state: &State, query: &Query) -> Html {
    let session = &state.session;
    let last_join = session.query_result().and_then(|(_, outcome)| outcome.last_opened_join());
    html! {
        <>
            if let Some(place) = last_join.filter(|_| session.is_finished() && !state.layout.is_embedded) {
                <button type="button" onclick={page.click(Action::OpenJoin(place))}>{ page.say(RowsLabel::OpenJoin) }</button>
            }
            <p class="schema-line muted">
                for table in query.tables.iter() {
                    <span><b>{ &table.name }</b>{ format!("({}) ", table.columns().join(", ")) }</span>
                }
            </p>
        </>
    }
}

pub fn tables(page: &PageContext, state: &State, run: &Shared<RowsRun>) -> Html {
    let (step, asked) = (state.session.step, state.session.asked.clone());
    let fit = if state.layout.is_presenting { Fit::PresentedPlan } else { Fit::Tables };
    let hides_result = state.layout.is_presenting || step == 0 && state.narration().is_some();
    // The first step shows the result, unless a lesson asks about it, so it also shows the result's mistakes.
    let warned_step = if step == 0 && !hides_result { run.last_step() } else { step };
    html! { <><RowsPicture run={run.clone()} {step} {asked} {fit} {hides_result} />{ mistakes(page, run, warned_step) }</> }
}

pub fn switch(page: &PageContext, shown: QueryView) -> Html {
    html! {
        <div class="view-switch" role="group" aria-label={page.say(RowsLabel::Views)}>
            for (view, name) in [(QueryView::Rows, RowsLabel::Rows), (QueryView::Plan, RowsLabel::Plan)] {
                <button
                    type="button"
                    class="tab"
                    id={format!("show-{}", view.word())}
                    aria-pressed={(view == shown).to_string()}
                    onclick={page.click(Action::ShowQuery(view))}
                >
                    { page.say(name) }
                </button>
            }
        </div>
    }
}

fn mistakes(page: &PageContext, run: &RowsRun, step: u32) -> Html {
    html! {
        // A mistake keeps its room before it is due, so that the tables do not move when it appears.
        for mistake in run.mistakes.iter().take(2) {
            <p class="mistake" role="note" data-due={run.mistakes_at(step).any(|due| std::ptr::eq(due, mistake)).then_some("")}>
                { "⚠ " }{ page.prose(&narration::rows::mistake(&run.trace, mistake)) }
            </p>
        }
    }
}

#[derive(Properties, PartialEq)]
struct RowsPictureProps {
    run: Shared<RowsRun>,
    step: u32,
    asked: Option<Shared<Explanation>>,
    fit: Fit,
    hides_result: bool,
}

#[function_component]
fn RowsPicture(&RowsPictureProps { ref run, step, ref asked, fit, hides_result }: &RowsPictureProps) -> Html {
    let (page, element) = (use_page(), use_node_ref());
    let room = use_size(&element, fit).map(|(width, height)| Room { width, height, language: page.language });
    let arrangement = use_memo((run.clone(), room), |(run, room)| room.map(|room| Arrangement::of(run, room)));
    html! {
        <div ref={element} class="picture" id="picture">
            { (*arrangement).as_ref().map(|arrangement| picture(&page, rows::scene(run, step, asked.as_deref(), arrangement, hides_result))) }
        </div>
    }
}

fn picture(page: &PageContext, scene: Scene) -> Html {
    html! { <Svg scene={Rc::new(scene)} name={page.say(RowsLabel::Picture)} on_peek={Callback::noop()} /> }
}

/// Renders one step, for a slide.
pub fn still(page: &PageContext, run: &RowsRun, step: u32, (width, height): (i32, i32)) -> Html {
    let arrangement = Arrangement::of(run, Room { width, height, language: page.language });
    html! {
        <>
            <div class="statement">{ editor::statement(page, &run.trace.sql, &run.spans_at(step)) }</div>
            <div class="still">{ picture(page, rows::scene(run, step, None, &arrangement, true)) }</div>
        </>
    }
}
