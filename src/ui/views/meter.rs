//! The IO counted so far, beside the textbook's answer or the cluster's counters.

use crate::app::Shared;
use crate::data::Side;
use crate::engine;
use crate::engine::joins::{Formula, Sizes};
use crate::engine::record::{Counter, Counters, Io};
use crate::narration::names;
use crate::replay::Run;
use crate::text::{Ui, grouped};
use crate::ui::context::{Page, use_page};
use crate::ui::widgets::Figure;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct MeterProps {
    pub run: Shared<Run>,
    pub io: Io,
    pub counters: Counters,
    pub is_finished: bool,
    /// Predict keeps the textbook's answer until the end.
    pub hides_answer: bool,
    pub shows_hadoop_counters: bool,
}

#[function_component]
pub fn Meter(props: &MeterProps) -> Html {
    let (page, &MeterProps { ref run, io, is_finished, hides_answer, .. }) = (use_page(), props);
    html! {
        <section class="card meter">
            <h2>{ page.say(if is_finished { Ui::ThisRun } else { Ui::IoSoFar }) }</h2>
            <div class="total">
                <b id="io">{ grouped(io.total()) }</b>
                <span>{ page.say(Ui::ReadsAndWrites { reads: io.reads, writes: io.writes }) }</span>
            </div>
            if let Some(formula) = &run.outcome.formula {
                <TextbookAnswer run={run.clone()} total={formula.total} is_hidden={hides_answer} />
                if is_finished {
                    { differences(&page, formula, io.total()) }
                }
            } else {
                { cluster(&page, props) }
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct TextbookAnswerProps {
    run: Shared<Run>,
    total: u64,
    is_hidden: bool,
}

#[function_component]
fn TextbookAnswer(&TextbookAnswerProps { ref run, total, is_hidden }: &TextbookAnswerProps) -> Html {
    let (page, sizes) = (use_page(), Sizes::of(&run.tables).under(run.scenario.algorithm()));
    let Some(textbook) = engine::textbook(&run.scenario, &sizes) else { return html! {} };
    let symbols = page.say(textbook.symbols);
    let size = |side: Side| {
        let (letter, table) = (side.pick("R", "S"), names::cut(run.tables.name(side)));
        let name = if table == letter { table } else { format!("{letter}: {table}") };
        let mut value = format!("{} = {}", side.pick("M", "N"), grouped(sizes.pages[side]));
        if side == Side::Left && symbols.contains('m') {
            value += &format!(", m = {}", grouped(sizes.rows.left));
        }
        html! { <Figure {name} {value} side={side.field()} /> }
    };
    html! {
        <div class="textbook">
            <h2>{ page.say(Ui::Textbook) }</h2>
            { for Side::BOTH.map(size) }
            if is_hidden {
                <div class="muted">{ page.say(Ui::Hidden) }</div>
            } else {
                <div class="muted">{ &symbols }</div>
                <div>{ format!("{} =\u{a0}", textbook.numbers) }<b>{ grouped(total) }</b></div>
            }
        </div>
    }
}

/// The causes that take the textbook's answer to the count.
pub fn differences(page: &Page, formula: &Formula, total: u64) -> Html {
    html! {
        if !formula.differences.is_empty() {
            <div class="differences">
                for &(cause, io) in &formula.differences {
                    <Figure name={page.say(names::cause(cause))} value={names::signed(io)} />
                }
                <Figure name={page.say(Ui::ThisRun)} value={format!("= {}", grouped(total))} />
            </div>
        }
    }
}

fn cluster(page: &Page, MeterProps { run, counters, is_finished, shows_hadoop_counters, .. }: &MeterProps) -> Html {
    let counters = if *is_finished { &run.outcome.counters } else { counters };
    let count = |counter: Counter| grouped(counters[counter]);
    html! {
        <div class="textbook">
            <Figure name={page.say(Ui::RecordsSent)} value={count(Counter::NetworkRecords)} />
            <Figure name={page.say(Ui::BytesSent)} value={count(Counter::NetworkBytes)} />
            <Figure name={page.say(Ui::PeakHeld)} value={count(Counter::PeakHeld)} />
            if *is_finished {
                <Figure name={page.say(Ui::SlowestTask)} value={grouped(run.outcome.details.slowest_load())} />
            }
            if *shows_hadoop_counters {
                <div class="counters">
                    for &(name, counter) in names::hadoop_counters(&run.outcome.details) {
                        <Figure {name} value={count(counter)} />
                    }
                </div>
            }
        </div>
    }
}
