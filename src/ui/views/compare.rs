//! Compare: ranked bars and the chart against B for one machine, and a table of four costs for the cluster.

use super::settings::{self, Control};
use super::storage::Storage;
use super::{guide, watch};
use crate::data::Side;
use crate::narration::names;
use crate::study::compare::{Comparison, Counted, Tally, Variant, chart};
use crate::text::{Study, Ui, grouped};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, span, tag};
use crate::ui::model::Model;

type Measure = fn(&Tally) -> u64;

const CLUSTER_COSTS: [(Study, Measure); 4] = [
    (Study::DiskIo, |tally| tally.io.total()),
    (Study::Network, |tally| tally.records_sent),
    (Study::PeakMemory, |tally| tally.peak_held),
    (Study::SlowestTask, |tally| tally.slowest_task.into()),
];

pub fn view(model: &Model) -> Node {
    let main = tag("main", "compare").maybe(guide::message(model));
    let Some(comparison) = &model.comparison else { return main.child(watch::waiting(model)) };
    let on_cluster = comparison.frames.is_empty();
    let tab = |wanted, name: Study| {
        button("tab", Action::Compare { on_cluster: wanted })
            .state("aria-pressed", wanted == on_cluster)
            .text(model.say(name))
    };
    let buckets = |side| Control::Table(side, Storage::Buckets);
    let controls = [Control::Frames, Control::RowsPerPage, Control::Swap, buckets(Side::Left), buckets(Side::Right)];
    let controls = &controls[..if on_cluster { 5 } else { 3 }];
    let toolbar = div("toolbar")
        .child(div("tabs").child(tab(false, Study::OneMachine)).child(tab(true, Study::Cluster)))
        .children(controls.iter().map(|&control| settings::control(model, control)));
    let cards = if on_cluster {
        div("cards").child(cluster(model, comparison))
    } else {
        div("cards").child(bars(model, comparison)).child(chart(model, comparison))
    };

    let (progress, action) = match (&model.counting, comparison.is_done()) {
        (Some(_), _) => {
            (Ui::CountedSoFar { io: comparison.counted_so_far.total() }.phrase(), Some((Ui::Cancel, Action::Cancel)))
        }
        (None, false) => (Ui::Cancelled.phrase(), Some((Ui::RunAgain, Action::RunAgain))),
        (None, true) => (Ui::Refused.phrase(), None),
    };
    let sentence = model.prose(tag("p", "").fixed("id", "caption"), &comparison.verdict().unwrap_or(progress));
    main.child(toolbar).child(cards).child(
        div("caption").child(sentence).maybe(action.map(|(name, action)| button("", action).text(model.say(name)))),
    )
}

fn most(ranked: &[(Variant, Option<&Counted>)], measure: Measure) -> u64 {
    ranked.iter().filter_map(|(_, counted)| (*counted)?.as_ref().ok()).map(measure).max().unwrap_or(0).max(1)
}

fn sized(class: &'static str, property: &str, part: u64, whole: u64) -> Node {
    div(class).attr("style", format!("{property}:calc({}% / 10)", (part * 1000 / whole).min(1000)))
}

/// In place of the figures of a variant that has none.
fn absence(model: &Model, counted: Option<&Counted>) -> Node {
    match counted {
        Some(Err(refusal)) => span("needs", refusal.message.plain(model.language)),
        _ => span("needs", model.say(if model.counting.is_some() { Study::Counting } else { Study::NotCounted })),
    }
}

fn bars(model: &Model, comparison: &Comparison) -> Node {
    let (ranked, base) = (comparison.ranked(), &comparison.base);
    let least =
        ranked.first().and_then(|(_, counted)| (*counted)?.as_ref().ok()).map_or(1, |tally| tally.io.total().max(1));
    // One runaway loop would flatten all the others, so bars end at twelve times the winner.
    let longest = most(&ranked, |tally| tally.io.total().max(tally.textbook.unwrap_or(0))).min(12 * least);
    let bar = |&(variant, counted): &(Variant, Option<&Counted>)| {
        let name = model.say(names::short_algorithm(variant.algorithm));
        let sorted = (variant.gives_sorted_rows(base) && !matches!(counted, Some(Err(_))))
            .then(|| span("badge", model.say(Study::SortedMark)).attr("title", model.say(Study::SortedOutput)));
        let row = button("rank", Action::OpenVariant(variant)).child(span("name", name.clone()).maybe(sorted));
        let Some(Ok(Tally { io, textbook, .. })) = counted else { return row.child(absence(model, counted)) };
        let (textbook, whole) = (textbook.unwrap_or(0), longest.max(io.total()));
        let track = div("track")
            .flag("data-cut", io.total() > longest)
            .child(sized("reads", "width", io.reads, whole))
            .child(sized("writes", "width", io.writes, whole))
            .maybe((textbook <= longest).then(|| sized("formula", "left", textbook, longest)));
        row.attr("title", model.say(Study::BarName { algorithm: name, reads: io.reads, writes: io.writes, textbook }))
            .child(track)
            .child(tag("b", "").text(grouped(io.total())))
    };
    let [left, right] = [&base.tables.left, &base.tables.right].map(|table| names::cut(&table.name));
    let keys = [("key reads", Study::Reads), ("key writes", Study::Writes), ("key formula", Study::TextbookMark)];
    super::widgets::card("card", model.say(Study::Ranked { left, right, frames: base.frames }))
        .child(
            div("legend")
                .children(keys.map(|(class, name)| span(class, model.say(name))))
                .child(span("badge", model.say(Study::SortedMark)))
                .child(span("", model.say(Study::SortedOutput))),
        )
        .child(div("ranks").children(ranked.iter().map(bar)))
}

fn chart(model: &Model, comparison: &Comparison) -> Node {
    let keys = [("key run", Study::WasRun), ("key unrun", Study::FromFormula)];
    super::widgets::card("card", model.say(Study::Chart))
        .child(div("legend").children(keys.map(|(class, name)| span(class, model.say(name)))))
        .child(model.picture(model.say(Study::Chart), &|room| chart::draw(comparison, room)))
}

fn cluster(model: &Model, comparison: &Comparison) -> Node {
    let ranked = comparison.ranked();
    let heading = |name: Study| tag("th", "").fixed("scope", "col").text(model.say(name));
    let row = |&(variant, counted): &(Variant, Option<&Counted>)| {
        let name = button("link", Action::OpenVariant(variant)).text(variant.name().plain(model.language));
        let row = tag("tr", "").child(tag("th", "").fixed("scope", "row").child(name));
        let Some(Ok(tally)) = counted else {
            return row.child(tag("td", "").fixed("colspan", "4").child(absence(model, counted)));
        };
        let cost = |(_, measure): (Study, Measure)| {
            let bar = div("track").child(sized("reads", "width", measure(tally), most(&ranked, measure)));
            tag("td", "").child(div("cost").child(tag("b", "").text(grouped(measure(tally)))).child(bar))
        };
        row.children(CLUSTER_COSTS.map(cost))
    };
    let head = tag("tr", "").child(heading(Study::Join)).children(CLUSTER_COSTS.map(|(name, _)| heading(name)));
    let table = tag("table", "costs")
        .child(tag("thead", "").child(head))
        .child(tag("tbody", "").children(ranked.iter().map(row)));
    tag("section", "card").child(table)
}
