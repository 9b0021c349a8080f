//! One of a join's two tables: its cells, the rows that pass its filter, and each row's key.

use super::Key;
use crate::data::{Cell, ColumnType, Digits, Generator, Value};
use crate::scenario::{RowSource, TableSpec};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// A worker does not send the spec, because the web page already has it. `Tables::with_specs` restores it.
    #[serde(skip, default = "no_spec")]
    pub spec: TableSpec,
    pub columns: Vec<String>,
    /// Each row's key.
    pub keys: Vec<Key>,
    /// How many rows that pass the filter have each key.
    pub key_counts: Vec<u32>,
    row_count: u32,
    /// Whether each row passes the filter, if there is a filter.
    passing: Option<Vec<bool>>,
    selected_count: u32,
    distinct_keys: u32,
    generated: Vec<i64>,
    /// The columns of an input of a query's join, which replace the cells in `spec`.
    #[serde(skip)]
    typed: Vec<TypedColumn>,
    label_column: Option<usize>,
}

/// One input of a query's join, as the query passes it to the engine.
pub struct TypedInput {
    pub rows: u32,
    /// The columns that the join compares.
    pub columns: Vec<TypedColumn>,
    /// Whether each row passes the filter, if the join reads a stored table that has one.
    pub passing: Option<Vec<bool>>,
}

#[derive(Clone)]
pub struct TypedColumn {
    pub declared: ColumnType,
    pub values: Vec<Value>,
}

fn no_spec() -> TableSpec {
    TableSpec::new("", RowSource::Generated(Generator::cycle(0, 1)), 1)
}

impl Table {
    pub(super) fn new(spec: &TableSpec) -> Table {
        let mut table =
            Table::of_input(spec, TypedInput { rows: spec.row_count(), columns: Vec::new(), passing: None });
        if let RowSource::Generated(generator) = &spec.source {
            table.generated = generator.key_column();
        }
        table.passing = (spec.filter.as_ref())
            .map(|filter| table.column(filter.column).map(|cell| cell.written() == filter.equals.written()).collect());
        table
    }

    pub(super) fn of_input(spec: &TableSpec, input: TypedInput) -> Table {
        Table {
            spec: spec.clone(),
            columns: spec.columns(),
            keys: Vec::new(),
            key_counts: Vec::new(),
            row_count: input.rows,
            passing: input.passing,
            selected_count: 0,
            distinct_keys: 0,
            generated: Vec::new(),
            typed: input.columns,
            label_column: spec.label_column(),
        }
    }

    pub fn row_count(&self) -> u32 {
        self.row_count
    }

    pub fn label_column(&self) -> Option<usize> {
        self.label_column
    }

    pub fn cell(&self, row: u32, column: usize) -> Cow<'_, Cell> {
        match (self.typed.get(column), &self.spec.source) {
            (Some(typed), _) => Cow::Owned(typed.values[row as usize].to_cell()),
            (None, RowSource::Rows(grid)) => Cow::Borrowed(&grid.rows[row as usize][column]),
            (None, RowSource::Generated(_)) if column == 0 => Cow::Owned(Cell::Integer(self.generated[row as usize])),
            (None, RowSource::Generated(_)) => Cow::Owned(Cell::Integer(row.into())),
        }
    }

    pub fn cells(&self, row: u32) -> impl Iterator<Item = Cow<'_, Cell>> {
        (0..self.columns.len()).map(move |column| self.cell(row, column))
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = Cow<'_, Cell>> {
        (0..self.row_count).map(move |row| self.cell(row, column))
    }

    /// Returns `None` if the column has no declared type.
    pub(super) fn typed_column(&self, column: usize) -> Option<Cow<'_, TypedColumn>> {
        self.typed.get(column).map(Cow::Borrowed).or_else(|| {
            let declared = self.spec.source.grid()?.types[column]?;
            let values = self.column(column).map(|cell| Value::of_cell(&cell, declared)).collect();
            Some(Cow::Owned(TypedColumn { declared, values }))
        })
    }

    pub fn has_filter(&self) -> bool {
        self.passing.is_some()
    }

    #[inline]
    pub fn passes_filter(&self, row: u32) -> bool {
        self.passing.as_ref().is_none_or(|passing| passing[row as usize])
    }

    /// The rows that take part in the join.
    pub fn selected(&self) -> impl Iterator<Item = u32> {
        (0..self.row_count).filter(|&row| self.passes_filter(row))
    }

    pub fn selected_count(&self) -> u32 {
        self.selected_count
    }

    /// A row's size as a line of tab-separated UTF-8.
    pub fn row_bytes(&self, row: u32) -> u64 {
        self.cells(row).map(|cell| cell.written_length() as u64 + 1).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.selected().map(|row| self.row_bytes(row)).sum()
    }

    pub fn distinct_keys(&self) -> u32 {
        self.distinct_keys
    }

    pub(super) fn set_keys(&mut self, keys: Vec<Key>, distinct: usize) {
        let mut counts = vec![0; distinct + 1];
        self.selected().for_each(|row| counts[keys[row as usize] as usize] += 1);
        self.selected_count = counts.iter().sum();
        self.distinct_keys = counts[1..].iter().filter(|&&count| count > 0).count() as u32;
        (self.keys, self.key_counts) = (keys, counts);
    }
}

impl TypedColumn {
    /// The column's type. A decimal type with no declared precision and scale gets as many digits as its values need.
    pub fn sized_type(&self) -> ColumnType {
        let needed = || self.values.iter().filter_map(Value::digits).reduce(Digits::covering);
        ColumnType { digits: self.declared.digits.or_else(needed), ..self.declared }
    }
}
