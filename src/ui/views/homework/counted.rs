//! What a real run of the question counted.

use crate::app::address::View;
use crate::app::{Action, Shared};
use crate::data::Side;
use crate::engine;
use crate::engine::joins::Sizes;
use crate::engine::operators::Fate;
use crate::engine::record::Counter;
use crate::narration::names;
use crate::replay::Run;
use crate::text::{Study, Ui, grouped, one_decimal};
use crate::ui::context::use_page;
use crate::ui::views::meter;
use crate::ui::widgets::Figure;
use yew::prelude::*;

/// More partitions than this are given as a range.
const PARTITIONS_LISTED: usize = 12;

#[derive(Properties, PartialEq)]
pub struct CountedProps {
    pub run: Shared<Run>,
}

#[function_component]
pub fn Counted(CountedProps { run }: &CountedProps) -> Html {
    let (page, outcome) = (use_page(), &run.outcome);
    let differing = outcome.formula.as_ref().filter(|formula| !formula.differences.is_empty());
    html! {
        <section class="card">
            <h2>{ page.say(Ui::ThisRun) }</h2>
            <div class="total"><b id="io">{ grouped(outcome.io.total()) }</b>{ page.say(Ui::Io) }</div>
            <table class="phase-io">
                <thead>
                    <tr>for name in [Study::Phase, Study::Reads, Study::Writes] { <th>{ page.say(name) }</th> }</tr>
                </thead>
                <tbody>
                    for &(phase, io) in &outcome.phases {
                        <tr>
                            <td>{ page.say(names::phase(phase, &run.tables)) }</td>
                            <td>{ grouped(io.reads) }</td>
                            <td>{ grouped(io.writes) }</td>
                        </tr>
                    }
                </tbody>
            </table>
            for finding in findings(run) {
                <p>{ page.say(finding) }</p>
            }
            if let Some((formula, textbook)) = differing.zip(engine::textbook(&run.scenario, &Sizes::of(&run.tables))) {
                <Figure name={page.say(textbook.symbols)} value={grouped(formula.total)} />
                { meter::differences(&page, formula, outcome.io.total()) }
            }
            <button type="button" class="primary" onclick={page.click(Action::Show(View::Watch))}>{ page.say(Study::Watch) }</button>
        </section>
    }
}

/// The runs after each pass, the partitions' sizes, and the measured C.
fn findings(run: &Run) -> Vec<Study> {
    let (details, counters, mut findings) = (&run.outcome.details, &run.outcome.counters, Vec::new());
    let listed =
        |counts: &[u32], between: &str| counts.iter().map(|&count| grouped(count)).collect::<Vec<_>>().join(between);
    for side in Side::BOTH {
        let (table, runs) = (names::cut(run.tables.name(side)), details.runs_after_each_pass(side));
        if !runs.is_empty() {
            findings.push(Study::RunsAfterPasses { table: table.clone(), runs: listed(runs, " → ") });
        }
        let on_disk = details.partitions().iter().filter(|pair| !matches!(pair.fate, Fate::Split | Fate::Resident));
        let pages: Vec<u32> = on_disk.map(|pair| pair.pages[side]).collect();
        let Some((&least, &most)) = pages.iter().min().zip(pages.iter().max()) else { continue };
        findings.push(if pages.len() > PARTITIONS_LISTED {
            Study::PartitionRange { partitions: pages.len(), table, least, most }
        } else {
            Study::PartitionSizes { table, sizes: listed(&pages, ", ") }
        });
    }
    if counters[Counter::IndexProbes] > 0 {
        let cost = one_decimal(counters[Counter::IndexProbeReads] as f64 / counters[Counter::IndexProbes] as f64);
        findings.push(Study::MeasuredCost { cost, levels: details.index_levels().len() });
    }
    findings
}
