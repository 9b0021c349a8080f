//! The last step of a query: the findings of its run, and its result rows.

use crate::app::Action;
use crate::export::download::Download;
use crate::narration::query;
use crate::query::run::{LISTED_ROWS, QueryOutcome};
use crate::query::{Planned, shortened};
use crate::text::{Plan, Querying, Ui};
use crate::ui::context::PageContext;
use yew::prelude::*;

const MOST_COLUMNS: usize = 40;

pub fn result(page: &PageContext, planned: &Planned, outcome: &QueryOutcome, can_open: bool) -> Html {
    let last_join = outcome.last_opened_join();
    let last_join = last_join.map(|at| (at, shortened(planned.catalog.aliases(planned.plan.bottom_up()[at].sources))));
    let size = match outcome.row_count() {
        rows if rows as usize > LISTED_ROWS => page.say(Querying::FirstRows { shown: LISTED_ROWS, rows }),
        rows => page.say(Plan::Rows { rows: rows.into() }),
    };
    html! {
        <section class="result card">
            <ul class="findings">
                for finding in query::findings(planned, outcome).iter().chain(&outcome.notices) {
                    <li>{ page.prose(finding) }</li>
                }
            </ul>
            if planned.columns.len() > MOST_COLUMNS {
                <p class="muted">{ page.say(Querying::FirstColumns { shown: MOST_COLUMNS, columns: planned.columns.len() }) }</p>
            }
            <div class="heading">
                <h2>{ size.clone() }</h2>
                if let Some((place, join)) = last_join.filter(|_| can_open) {
                    <button type="button" onclick={page.click(Action::OpenJoin(place))}>
                        { page.say(Querying::OpenJoin { join }) }
                    </button>
                }
                <button type="button" onclick={page.click(Action::Download(Download::Result))}>{ page.say(Ui::SaveResult) }</button>
            </div>
            <div class="rows" tabindex="0" role="group" aria-label={size}>
                <table>
                    <thead><tr>for name in planned.columns.iter().take(MOST_COLUMNS) { <th>{ name }</th> }</tr></thead>
                    <tbody>
                        for row in outcome.rows().take(LISTED_ROWS) {
                            <tr>
                                for value in row.into_iter().take(MOST_COLUMNS) {
                                    <td class={value.is_null().then_some("null")}>{ shortened(value.to_cell().shown()) }</td>
                                }
                            </tr>
                        }
                    </tbody>
                </table>
            </div>
        </section>
    }
}
