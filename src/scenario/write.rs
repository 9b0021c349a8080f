//! From a scenario to JSON that reads back as the same scenario. Defaults are left out, to keep links short.

use super::{Domain, Filter, HIVE_PARTITION_LIMIT, Scenario, Setting, Source, TableSpec, VERSION};
use crate::data::{Cell, Choice, Generator};
use serde_json::{Map, Value};

impl Scenario {
    pub fn to_json(&self) -> String {
        self.to_value().to_string()
    }

    pub fn to_value(&self) -> Value {
        let option = |&setting: &Setting| {
            let value: Option<Value> = self.options.given(setting).map(|given| match self.domain(setting) {
                Domain::Flag => (given != 0).into(),
                Domain::Count { .. } => given.into(),
                Domain::Words(words) => words[given as usize].into(),
            });
            (setting.word(), value.into())
        };
        object(vec![
            ("version", VERSION.into()),
            ("algorithm", self.algorithm.word().into()),
            ("frames", self.frames.into()),
            ("left", table(&self.tables.left)),
            ("right", table(&self.tables.right)),
            ("options", object(self.algorithm.settings().iter().map(option).collect())),
        ])
    }
}

fn table(table: &TableSpec) -> Value {
    let columns = table.columns();
    let column = |at: usize| Value::from(columns[at].as_str());
    let filter = |filter: &Filter| object(vec![("column", column(filter.column)), ("equals", cell(&filter.equals))]);
    let mut fields = vec![
        ("name", table.name.as_str().into()),
        ("rows_per_page", table.rows_per_page.into()),
        ("sorted", table.sorted.then_some(true).into()),
        ("buckets", table.buckets.into()),
        ("partition_by", table.partition_by.map(column).into()),
        ("partition_limit", Some(table.partition_limit).filter(|&limit| limit != HIVE_PARTITION_LIMIT).into()),
        ("filter", table.filter.as_ref().map(filter).into()),
    ];
    match &table.source {
        Source::Rows(grid) => fields.extend([
            ("columns", (0..columns.len()).map(column).collect()),
            ("key", column(grid.key)),
            ("rows", grid.rows.iter().map(|row| row.iter().map(cell).collect::<Value>()).collect()),
        ]),
        Source::Generated(generated) => fields.push(("generate", generator(generated))),
    }
    object(fields)
}

fn generator(generator: &Generator) -> Value {
    object(vec![
        ("keys", generator.keys.word().into()),
        ("rows", generator.rows.into()),
        ("distinct", generator.distinct.into()),
        ("offset", Some(generator.offset).filter(|&offset| offset != 0).into()),
        ("seed", Some(generator.seed).filter(|&seed| seed != 0).into()),
        ("skew", Some(generator.skew).filter(|&skew| skew != 1.0).into()),
    ])
}

fn cell(cell: &Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Integer(integer) => (*integer).into(),
        Cell::Text(text) => text.as_ref().into(),
    }
}

fn object(fields: Vec<(&str, Value)>) -> Value {
    let mut object = Map::new();
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        object.insert(name.to_owned(), value);
    }
    Value::Object(object)
}
