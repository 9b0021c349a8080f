//! The settings of the algorithm on screen. The rarer ones wait behind "More".

use super::storage::{self, Storage};
use super::widgets::{chooser, switch};
use crate::data::Side;
use crate::engine::joins::hybrid::HybridShares;
use crate::scenario::{Algorithm, Domain, Family, Options, Scenario, limits};
use crate::study::homework::Assignment;
use crate::text::Ui;
use crate::ui::action::{Action, Change};
use crate::ui::html::{Node, button, div, tag};
use crate::ui::model::Model;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Frames,
    RowsPerPage,
    Setting(&'static str),
    Swap,
    Table(Side, Storage),
}

/// The most telling first.
fn controls(scenario: &Scenario) -> Vec<Control> {
    use Control::{Frames, RowsPerPage, Swap};
    let both = |storage| Side::BOTH.map(|side| Control::Table(side, storage));
    let algorithm = scenario.algorithm();
    let own: Vec<Control> = scenario
        .settings()
        .iter()
        .filter(|setting| setting.applies)
        .map(|setting| Control::Setting(setting.name))
        .collect();
    let (memory, buckets) = ([Frames, RowsPerPage], both(Storage::Buckets));
    let layout = |side: Side| {
        let table = &scenario.tables[side];
        let (limit, value) =
            (table.partition_by.map(|_| Storage::PartitionLimit), table.filter.as_ref().map(|_| Storage::FilterValue));
        [Some(Storage::PartitionBy), limit, Some(Storage::FilterColumn), value]
            .map(|storage| Some(Control::Table(side, storage?)))
    };
    let layouts: Vec<Control> = Side::BOTH.into_iter().flat_map(layout).flatten().collect();
    let groups: [&[Control]; 5] = match algorithm.family() {
        _ if algorithm == Algorithm::IndexNestedLoop => {
            [&both(Storage::Sorted)[1..], &own[..2], &memory, &own[2..], &[Swap]]
        }
        Family::NestedLoops | Family::Sorting | Family::Hashing => {
            [&memory, &own, &[Swap], &both(Storage::Sorted), &[]]
        }
        _ if algorithm == Algorithm::PrejoinedScan => [&[RowsPerPage], &[], &[], &[], &[]],
        _ if algorithm == Algorithm::MapSide => [&own, &memory, &[Swap], &layouts, &[]],
        Family::Hadoop => [&own, &[RowsPerPage, Swap], &layouts, &[], &[]],
        Family::Hive => [&buckets, &layouts[..1], &memory, &layouts[1..], &own],
        Family::Spark => [&own, &buckets, &[RowsPerPage], &[Swap], &layouts],
    };
    groups.concat()
}

/// Beside the sizes, those that a textbook answer depends on.
pub fn costing(scenario: &Scenario) -> Vec<Control> {
    let sorted = |side| Control::Table(side, Storage::Sorted);
    match scenario.algorithm() {
        Algorithm::SortMerge => {
            vec![sorted(Side::Left), sorted(Side::Right), Control::Setting("fuse_last_pass")]
        }
        Algorithm::IndexNestedLoop => vec![sorted(Side::Right), Control::Setting("fanout")],
        Algorithm::GraceHash | Algorithm::HybridHash => vec![Control::Setting("partitions")],
        _ => vec![Control::Swap],
    }
}

pub fn view(model: &Model) -> Node {
    let controls = controls(&model.session.scenario);
    // Where there is neither a formula nor Hadoop's counters, there is room for one more.
    let always_shown =
        4 + usize::from(matches!(model.session.scenario.algorithm().family(), Family::Hive | Family::Spark));
    let shown = controls.iter().take(if model.shows_more { usize::MAX } else { always_shown });
    let more = button("link", Action::ToggleMore).state("aria-expanded", model.shows_more);
    let more = (controls.len() > always_shown)
        .then(|| more.text(model.say(if model.shows_more { Ui::Fewer } else { Ui::More })));
    tag("section", "card settings")
        .child(div("heading").child(tag("h2", "").text(model.say(Ui::Settings))).maybe(more))
        .children(shown.map(|&shown| control(model, shown)))
}

pub fn control(model: &Model, control: Control) -> Node {
    let scenario = &model.session.scenario;
    match control {
        Control::Frames => {
            let range = limits::MIN_FRAMES..=limits::FRAMES;
            model.counter("frames".into(), model.say(Ui::Frames), scenario.frames, range, Rc::new(Change::Frames))
        }
        Control::RowsPerPage => {
            let (name, rows) = (model.say(Ui::RowsAPage), scenario.tables.left.rows_per_page);
            model.counter("rows-per-page".into(), name, rows, 1..=limits::ROWS, Rc::new(Change::RowsPerPage))
        }
        Control::Setting(setting) => option(model, setting),
        Control::Swap => {
            let name = if scenario.algorithm().family() == Family::NestedLoops { Ui::SwapOuter } else { Ui::Swap };
            button("whole", Action::Change(Change::Swap)).text(model.say(name))
        }
        Control::Table(side, storage) => storage::control(model, side, storage),
    }
}

fn option(model: &Model, name: &'static str) -> Node {
    let scenario = &model.session.scenario;
    let setting = scenario.settings().into_iter().find(|setting| setting.name == name).expect("one of its settings");
    let (id, label, value) = (name.to_owned(), model.say(setting.label.clone()), setting.value());
    let set = move |value: serde_json::Value| Action::Change(Change::Setting(name, value));
    match setting.domain {
        Domain::Flag => switch(id, label, value == true, set((value != true).into())),
        Domain::Words(words) => chooser(
            id,
            label,
            words.iter().map(|(_, word)| model.say(word.clone())).collect(),
            words.iter().position(|(word, _)| value == *word).unwrap_or(0),
            Box::new(move |at| set(words[at].0.into())),
        ),
        Domain::Count { min, max, steps } => {
            let value = match scenario.options {
                Options::HybridHash(options) if name == "partitions" => {
                    let shares = HybridShares::of(options, scenario.frames, &Assignment::of(scenario).sizes());
                    shares.map_or(options.partitions(scenario.frames), |shares| shares.spilled).into()
                }
                _ => value.as_i64().unwrap_or(min),
            };
            model.stepper(
                id,
                label,
                value,
                min..=max,
                steps.neighbours(value, min),
                Rc::new(move |count| set(count.into())),
            )
        }
    }
}
