//! The controls for how one table is stored.

use super::widgets::{chooser, labelled, switch};
use crate::data::{Cell, Side};
use crate::narration::names;
use crate::scenario::{Algorithm, Edit, Filter, limits};
use crate::text::Ui;
use crate::ui::action::{Action, Change};
use crate::ui::html::Node;
use crate::ui::model::Model;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Sorted,
    Buckets,
    PartitionBy,
    PartitionLimit,
    FilterColumn,
    FilterValue,
}

pub fn control(model: &Model, side: Side, storage: Storage) -> Node {
    let (algorithm, table) = (model.session.scenario.algorithm(), &model.session.scenario.tables[side]);
    let (id, name) = match storage {
        Storage::Sorted if algorithm == Algorithm::IndexNestedLoop => ("sorted", Ui::Clustered),
        Storage::Sorted => ("sorted", Ui::IsSorted { table: names::cut(&table.name) }),
        Storage::Buckets => ("buckets", Ui::BucketsOf { table: names::cut(&table.name) }),
        Storage::PartitionBy => ("partition", Ui::PartitionBy { table: names::cut(&table.name) }),
        Storage::PartitionLimit => ("limit", Ui::PartitionLimit),
        Storage::FilterColumn => ("filter", Ui::FilterOn { table: names::cut(&table.name) }),
        Storage::FilterValue => ("equals", Ui::Equals),
    };
    let (id, name) = (format!("{}-{id}", side.field()), model.say(name));
    let column = |chosen: Option<usize>, edit: Box<dyn Fn(Option<usize>) -> Edit>| {
        let names = [model.say(Ui::None)].into_iter().chain(table.columns()).collect();
        let act = Box::new(move |at: usize| Action::edit(side, edit(at.checked_sub(1))));
        chooser(id.clone(), name.clone(), names, chosen.map_or(0, |column| column + 1), act)
    };
    let filtered = table.filter.as_ref().map(|filter| filter.column);
    match storage {
        Storage::Sorted => switch(id, name, table.sorted, Action::edit(side, Edit::Sorted(!table.sorted))),
        Storage::Buckets => {
            let act = move |buckets| Change::Table(side, Edit::Buckets(Some(buckets).filter(|&buckets| buckets > 0)));
            model.counter(id, name, table.buckets.unwrap_or(0), 0..=limits::TASKS, Rc::new(act))
        }
        Storage::PartitionBy => column(table.partition_by, Box::new(Edit::PartitionBy)),
        Storage::PartitionLimit => {
            let act = move |limit| Change::Table(side, Edit::PartitionLimit(limit));
            model.counter(id, name, table.partition_limit, 1..=limits::TASKS, Rc::new(act))
        }
        Storage::FilterColumn => {
            let table = table.clone();
            let filter_on = move |column| Filter { column, equals: table.first_value(column) };
            column(filtered, Box::new(move |chosen| Edit::Filter(chosen.map(&filter_on))))
        }
        Storage::FilterValue => {
            let accept = move |text: &str| match Cell::typed(text.trim()) {
                Cell::Null => Err(Ui::EmptyFilter.phrase()),
                equals => Ok(Action::edit(side, Edit::Filter(filtered.map(|column| Filter { column, equals })))),
            };
            let value = table.filter.as_ref().map(|filter| filter.equals.shown()).unwrap_or_default();
            labelled(id.clone(), name, model.field(id, value, false, Box::new(accept)))
        }
    }
}
