//! The settings of the algorithm on screen. The rarer ones wait behind "More".

use super::storage::{self, Storage};
use super::widgets::{chooser, switch};
use crate::data::{Choice, Side};
use crate::engine::joins::hybrid::HybridShares;
use crate::narration::names;
use crate::scenario::{Algorithm, BPosition, Domain, Family, Scenario, Setting, limits};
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
    Setting(Setting),
    Swap,
    Table(Side, Storage),
}

/// The most telling first.
fn controls(scenario: &Scenario) -> Vec<Control> {
    use Control::{Frames, RowsPerPage, Swap};
    let both = |storage| Side::BOTH.map(|side| Control::Table(side, storage));
    let algorithm = scenario.algorithm;
    let applies = |setting: &&Setting| match setting {
        Setting::ABeforeB => scenario.choice::<BPosition>(Setting::BPosition) == BPosition::Between,
        Setting::BloomHashes => scenario.flag(Setting::BloomBits),
        Setting::EntriesPerPage => scenario.flag(Setting::Materialize),
        _ => true,
    };
    let own: Vec<Control> =
        algorithm.settings().iter().filter(applies).map(|&setting| Control::Setting(setting)).collect();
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
    match scenario.algorithm {
        Algorithm::SortMerge => {
            vec![sorted(Side::Left), sorted(Side::Right), Control::Setting(Setting::FuseLastPass)]
        }
        Algorithm::IndexNestedLoop => vec![sorted(Side::Right), Control::Setting(Setting::Fanout)],
        Algorithm::GraceHash | Algorithm::HybridHash => vec![Control::Setting(Setting::Partitions)],
        _ => vec![Control::Swap],
    }
}

pub fn view(model: &Model) -> Node {
    let controls = controls(&model.session.scenario);
    // Where there is neither a formula nor Hadoop's counters, there is room for one more.
    let always_shown =
        4 + usize::from(matches!(model.session.scenario.algorithm.family(), Family::Hive | Family::Spark));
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
            let name = if scenario.algorithm.family() == Family::NestedLoops { Ui::SwapOuter } else { Ui::Swap };
            button("whole", Action::Change(Change::Swap)).text(model.say(name))
        }
        Control::Table(side, storage) => storage::control(model, side, storage),
    }
}

fn option(model: &Model, setting: Setting) -> Node {
    let scenario = &model.session.scenario;
    let (id, (name, words)) = (setting.word().to_owned(), names::setting(setting));
    // Unless it is given, a hybrid join chooses its own number of partitions.
    let plan = (setting == Setting::Partitions && scenario.algorithm == Algorithm::HybridHash)
        .then(|| HybridShares::of(scenario, &Assignment::of(scenario).sizes()));
    let value = plan.flatten().map_or(scenario.value(setting), |plan| plan.spilled as i32);
    let set = move |value: i64| Action::Change(Change::Setting(setting, value as i32));
    match scenario.domain(setting) {
        Domain::Flag => switch(id, model.say(name), value != 0, set(1 - i64::from(value))),
        Domain::Words(_) => chooser(
            id,
            model.say(name),
            words.iter().map(|&word| model.say(word)).collect(),
            value as usize,
            Box::new(move |at| set(at as i64)),
        ),
        Domain::Count { min, max } => {
            let value = i64::from(value);
            let neighbours = match setting {
                Setting::BloomBits => [if value <= 4 { 0 } else { value / 2 }, (value * 2).max(4)],
                // The default is far above any table that fits the stage, so one press comes down to those.
                Setting::BroadcastThreshold => [if value <= 8 { -1 } else { (value / 2).min(256) }, (value * 2).max(8)],
                _ => [value - 1, value + 1],
            };
            model.stepper(id, model.say(name), value, min.into()..=max.into(), neighbours, Rc::new(set))
        }
    }
}
