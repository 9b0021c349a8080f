//! The question, as it is set.

use crate::app::Action;
use crate::app::controls::{self, Control};
use crate::data::{Both, Side};
use crate::scenario::{Algorithm, Scenario};
use crate::study::homework::{self, Assignment, MOST_INDEX_COST, MOST_PAGES, MOST_ROWS_A_PAGE};
use crate::study::lessons;
use crate::text::{Phrase, Study, hundredths};
use crate::ui::context::use_page;
use crate::ui::views::settings::ScenarioControl;
use crate::ui::widgets::{Field, Labelled, LabelledNumber, When};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct QuestionFormProps {
    pub scenario: Rc<Scenario>,
    pub assignment: Assignment,
    pub index_cost: Option<u32>,
}

#[function_component]
pub fn QuestionForm(&QuestionFormProps { ref scenario, assignment, index_cost }: &QuestionFormProps) -> Html {
    let page = use_page();
    let Assignment { pages, rows_per_page } = assignment;
    let ask = |pages, rows_per_page| Action::Homework(Assignment { pages, rows_per_page });
    let with = |sizes: Both<u32>, side: Side, size| Both::around(side, size, sizes[side.other()]);
    html! {
        <section class="card settings">
            <h2>{ page.say(Study::Question) }</h2>
            <p class="muted">{ page.say(Study::QuestionHint) }</p>
            for side in Side::BOTH {
                <LabelledNumber
                    id={format!("{}-pages", side.field())}
                    label={page.say(side.pick(Study::LeftPages, Study::RightPages))}
                    value={pages[side]}
                    range={0..=MOST_PAGES}
                    action={move |count| ask(with(pages, side, count), rows_per_page)}
                />
            }
            for side in Side::BOTH {
                <LabelledNumber
                    id={format!("{}-page-rows", side.field())}
                    label={page.say(Study::RowsAPageOf { table: side.pick("R", "S") })}
                    value={rows_per_page[side]}
                    range={1..=MOST_ROWS_A_PAGE}
                    action={move |rows| ask(pages, with(rows_per_page, side, rows))}
                />
            }
            <ScenarioControl {scenario} control={Control::Frames} />
            if scenario.algorithm() == Algorithm::IndexNestedLoop {
                <Labelled id="cost" label={page.say(Study::IndexCost)}>
                    <Field
                        id="cost"
                        class="number"
                        inputmode="decimal"
                        value={index_cost.map(|cost| hundredths(cost.into())).unwrap_or_default()}
                        accept={accept_cost}
                        when={When::AfterAPause}
                    />
                </Labelled>
            }
            for control in controls::of_homework(scenario) {
                <ScenarioControl {scenario} {control} />
            }
            if let Some(classic) = lessons::find("classic") {
                <button type="button" class="whole" onclick={page.click(Action::Lesson(classic))}>
                    { page.say(Study::Classic) }
                </button>
            }
        </section>
    }
}

fn accept_cost(typed: String) -> Result<Option<Action>, Phrase> {
    match homework::parse_index_cost(typed.trim()) {
        _ if typed.trim().is_empty() => Ok(Some(Action::IndexCost(None))),
        Some(cost) => Ok(Some(Action::IndexCost(Some(cost)))),
        None => Err(Study::NotACost { max: MOST_INDEX_COST, typed }.phrase()),
    }
}
