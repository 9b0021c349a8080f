//! The IO counted so far, beside the textbook's answer or the cluster's counters.

use super::widgets::{card, figure};
use crate::data::Side;
use crate::engine::joins::{Formula, Sizes};
use crate::engine::record::Counter;
use crate::narration::names;
use crate::replay::Moment;
use crate::study::quiz::Turn;
use crate::text::{Ui, grouped};
use crate::ui::html::{Node, div, span, tag};
use crate::ui::model::Model;

pub fn view(model: &Model, moment: &Moment) -> Node {
    let (state, run) = (&moment.state, moment.run);
    let total = div("total")
        .child(tag("b", "").fixed("id", "io").text(grouped(state.io.total())))
        .child(span("", model.say(Ui::ReadsAndWrites { reads: state.io.reads, writes: state.io.writes })));
    let meter = card("card meter", model.say(if state.finished { Ui::ThisRun } else { Ui::IoSoFar })).child(total);

    let sizes = Sizes::of(&run.tables);
    let (Some(formula), Some(textbook)) = (&run.outcome.formula, crate::engine::textbook(&run.scenario, &sizes)) else {
        return meter.child(cluster(model, moment));
    };
    let letters = Side::BOTH.map(|side| {
        let rows = (side == Side::Left && textbook.symbols.plain(model.language).contains('m'))
            .then(|| format!(", m = {}", grouped(sizes.rows.left)));
        let size = format!("{} = {}{}", side.pick("M", "N"), grouped(sizes.pages[side]), rows.unwrap_or_default());
        let (letter, name) = (side.pick("R", "S"), moment.table(side));
        let label = if name == letter { letter.to_owned() } else { format!("{letter}: {name}") };
        figure(label, size).fixed("data-side", side.field())
    });
    let is_hidden = model.quiz.as_ref().is_some_and(|quiz| quiz.turn != Turn::Scoring);
    let sum = match is_hidden {
        true => div("muted").text(model.say(Ui::Hidden)),
        false => div("").text(textbook.numbers.clone() + " =\u{a0}").child(tag("b", "").text(grouped(formula.total))),
    };
    let symbols = (!is_hidden).then(|| div("muted").text(textbook.symbols.plain(model.language)));
    let textbook =
        div("textbook").child(tag("h2", "").text(model.say(Ui::Textbook))).children(letters).maybe(symbols).child(sum);
    meter.child(textbook).maybe(differences(model, formula, state.io.total()).filter(|_| state.finished))
}

/// The causes that take the textbook's answer to the count.
pub fn differences(model: &Model, formula: &Formula, total: u64) -> Option<Node> {
    let difference = |&(cause, io)| figure(names::cause(cause).plain(model.language), names::signed(io));
    let sum = figure(model.say(Ui::ThisRun), format!("= {}", grouped(total)));
    (!formula.differences.is_empty())
        .then(|| div("differences").children(formula.differences.iter().map(difference)).child(sum))
}

fn cluster(model: &Model, moment: &Moment) -> Node {
    let (run, state) = (moment.run, &moment.state);
    let counters = if state.finished { &run.outcome.counters } else { &state.counters };
    let count = |counter: Counter| grouped(counters[counter]);
    let hadoop = names::hadoop_counters(&run.outcome.details)
        .iter()
        .map(|&(name, counter)| figure(name.to_owned(), count(counter)));
    let figures = [
        (Ui::RecordsSent, Counter::NetworkRecords),
        (Ui::BytesSent, Counter::NetworkBytes),
        (Ui::PeakHeld, Counter::PeakHeld),
    ];
    div("textbook")
        .children(figures.map(|(name, counter)| figure(model.say(name), count(counter))))
        .maybe(state.finished.then(|| figure(model.say(Ui::SlowestTask), grouped(run.outcome.details.slowest_load()))))
        .maybe((!model.shows_more).then(|| div("counters").children(hadoop)))
}
