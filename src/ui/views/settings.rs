//! The settings of the algorithm on screen. The rarer ones wait behind "More".

use super::widgets::{chooser, labelled, switch};
use crate::gather::Gather;
use crate::joins::hybrid::Plan;
use crate::narration::names;
use crate::scenario::{Algorithm, BPosition, Cell, Choice, Domain, Edit, Family, Filter, Scenario, Setting, limits};
use crate::side::Side;
use crate::study::homework::Question;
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
    Sorted(Side),
    Buckets(Side),
    PartitionBy(Side),
    PartitionLimit(Side),
    FilterColumn(Side),
    FilterValue(Side),
}

/// The most telling first.
fn controls(scenario: &Scenario) -> Vec<Control> {
    use Control::{Buckets, FilterColumn, FilterValue, Frames, PartitionBy, PartitionLimit, RowsPerPage, Sorted, Swap};
    let algorithm = scenario.algorithm;
    let applies = |setting: &&Setting| match setting {
        Setting::ABeforeB => scenario.choice::<BPosition>(Setting::BPosition) == BPosition::Between,
        Setting::BloomHashes => scenario.flag(Setting::BloomBits),
        Setting::EntriesPerPage => scenario.flag(Setting::Materialize),
        _ => true,
    };
    let own: Vec<Control> =
        algorithm.settings().iter().filter(applies).map(|&setting| Control::Setting(setting)).gather();
    let (memory, buckets) = ([Frames, RowsPerPage], Side::BOTH.map(Buckets));
    let layout = |side: Side| {
        let table = &scenario.tables[side];
        [
            Some(PartitionBy(side)),
            table.partition_by.map(|_| PartitionLimit(side)),
            Some(FilterColumn(side)),
            table.filter.as_ref().map(|_| FilterValue(side)),
        ]
    };
    let layouts: Vec<Control> = Side::BOTH.into_iter().flat_map(layout).flatten().gather();
    let groups: [&[Control]; 5] = match algorithm.family() {
        _ if algorithm == Algorithm::IndexNestedLoop => {
            [&[Sorted(Side::Right)], &own[..2], &memory, &own[2..], &[Swap]]
        }
        Family::NestedLoops | Family::Sorting | Family::Hashing => {
            [&memory, &own, &[Swap], &Side::BOTH.map(Sorted), &[]]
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
    match scenario.algorithm {
        Algorithm::SortMerge => {
            vec![Control::Sorted(Side::Left), Control::Sorted(Side::Right), Control::Setting(Setting::FuseLastPass)]
        }
        Algorithm::IndexNestedLoop => vec![Control::Sorted(Side::Right), Control::Setting(Setting::Fanout)],
        Algorithm::GraceHash | Algorithm::HybridHash => vec![Control::Setting(Setting::Partitions)],
        _ => vec![Control::Swap],
    }
}

pub fn view(model: &Model) -> Node {
    let controls = controls(&model.session.scenario);
    // Hadoop's counters take the room of one.
    let always_shown = if model.session.scenario.algorithm.family() == Family::Hadoop { 4 } else { 5 };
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
    let count = |id: &str, name: String, value: u32, min: u32, max: u32, act: Rc<dyn Fn(u32) -> Change>| {
        let value = i64::from(value);
        model.stepper(
            id.into(),
            name,
            value,
            min.into()..=max.into(),
            [value - 1, value + 1],
            Rc::new(move |next| Action::Change(act(next as u32))),
        )
    };
    let side = match control {
        Control::Frames => {
            return count(
                "frames",
                model.say(Ui::Frames),
                scenario.frames,
                limits::MIN_FRAMES,
                limits::FRAMES,
                Rc::new(Change::Frames),
            );
        }
        Control::RowsPerPage => {
            return count(
                "rows-per-page",
                model.say(Ui::RowsAPage),
                scenario.tables.left.rows_per_page,
                1,
                limits::ROWS,
                Rc::new(Change::RowsPerPage),
            );
        }
        Control::Setting(setting) => return option(model, setting),
        Control::Swap => {
            let name = if scenario.algorithm.family() == Family::NestedLoops { Ui::SwapOuter } else { Ui::Swap };
            return button("whole", Action::Change(Change::Swap)).text(model.say(name));
        }
        Control::Sorted(side) | Control::Buckets(side) | Control::PartitionBy(side) => side,
        Control::PartitionLimit(side) | Control::FilterColumn(side) | Control::FilterValue(side) => side,
    };
    let table = &scenario.tables[side];
    let (id, named) =
        (|what: &str| format!("{}-{what}", side.field()), |name: Ui| model.tell(name, &[&names::cut(&table.name)]));
    let column = |id: String, name: String, chosen: Option<usize>, act: Box<dyn Fn(Option<usize>) -> Edit>| {
        let names = [model.say(Ui::None)].into_iter().chain(table.columns()).gather();
        chooser(
            id,
            name,
            names,
            chosen.map_or(0, |column| column + 1),
            Box::new(move |at| Action::edit(side, act(at.checked_sub(1)))),
        )
    };
    match (control, &table.filter) {
        (Control::Buckets(_), _) => {
            let act = move |buckets| Change::Table(side, Edit::Buckets(Some(buckets).filter(|&buckets| buckets > 0)));
            count(&id("buckets"), named(Ui::BucketsOf), table.buckets.unwrap_or(0), 0, limits::TASKS, Rc::new(act))
        }
        (Control::PartitionBy(_), _) => {
            column(id("partition"), named(Ui::PartitionBy), table.partition_by, Box::new(Edit::PartitionBy))
        }
        (Control::PartitionLimit(_), _) => {
            let act = move |limit| Change::Table(side, Edit::PartitionLimit(limit));
            count(&id("limit"), named(Ui::PartitionLimit), table.partition_limit, 1, limits::TASKS, Rc::new(act))
        }
        (Control::FilterColumn(_), filter) => {
            let source = table.clone();
            let filter_on = move |column: usize| Filter { column, equals: source.first_value(column) };
            column(
                id("filter"),
                named(Ui::FilterOn),
                filter.as_ref().map(|filter| filter.column),
                Box::new(move |at| Edit::Filter(at.map(&filter_on))),
            )
        }
        (Control::FilterValue(_), &Some(Filter { column, ref equals })) => {
            let accept = move |text: &str| match Cell::typed(text.trim()) {
                Cell::Null => Err(crate::text::Message::phrase(Ui::EmptyFilter)),
                equals => Ok(Action::edit(side, Edit::Filter(Some(Filter { column, equals })))),
            };
            labelled(
                id("equals"),
                named(Ui::Equals),
                model.field(id("equals"), equals.shown(), false, Box::new(accept)),
            )
        }
        _ => {
            let name = if scenario.algorithm == Algorithm::IndexNestedLoop { Ui::Clustered } else { Ui::IsSorted };
            switch(id("sorted"), named(name), table.sorted, Action::edit(side, Edit::Sorted(!table.sorted)))
        }
    }
}

fn option(model: &Model, setting: Setting) -> Node {
    let scenario = &model.session.scenario;
    let (id, (name, words)) = (setting.word().to_owned(), names::setting(setting));
    // Unless it is given, a hybrid join chooses its own number of partitions.
    let plan = (setting == Setting::Partitions && scenario.algorithm == Algorithm::HybridHash)
        .then(|| Plan::of(scenario, &Question::of(scenario).sizes()));
    let value = plan.flatten().map_or(scenario.value(setting), |plan| plan.spilled as i32);
    let set = move |value: i64| Action::Change(Change::Setting(setting, value as i32));
    match scenario.domain(setting) {
        Domain::Flag => switch(id, model.say(name), value != 0, set(1 - i64::from(value))),
        Domain::Words(_) => chooser(
            id,
            model.say(name),
            words.iter().map(|&word| model.say(word)).gather(),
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
