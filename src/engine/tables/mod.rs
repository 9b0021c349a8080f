//! A scenario's tables, ready to join: rows are ids, and keys are interned in order to integers.

pub(super) mod empty_filter;
mod interned;
mod near_miss;

pub use interned::KeyOrder;

use crate::data::{Both, Cell, Generator, KeyValue, Side};
use crate::scenario::{Refusal, Scenario, Source, TableSpec, limits};
use crate::text::{Phrase, Problem};
use interned::Interned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A key's rank among the keys of both tables, from 1, so comparing two keys is comparing two integers.
pub type Key = u32;

/// Sorts first and matches nothing.
pub const NULL_KEY: Key = 0;

/// A row of either table, or of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowId(u32);

impl RowId {
    const INDEX_BITS: u32 = 30;

    pub fn of(side: Side, index: u32) -> RowId {
        RowId((side as u32) << Self::INDEX_BITS | index)
    }

    pub fn joined(index: u32) -> RowId {
        RowId(2 << Self::INDEX_BITS | index)
    }

    /// Nothing for a row of the result.
    pub fn side(self) -> Option<Side> {
        Side::BOTH.get((self.0 >> Self::INDEX_BITS) as usize).copied()
    }

    /// Its position in the table as the scenario gave it, or in the result.
    pub fn index(self) -> u32 {
        self.0 & ((1 << Self::INDEX_BITS) - 1)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// Not sent from a worker, as the page has it. `Tables::with_specs` puts it back.
    #[serde(skip, default = "no_spec")]
    pub spec: TableSpec,
    pub columns: Vec<String>,
    /// Each row's key.
    pub keys: Vec<Key>,
    /// How many rows that pass the filter have each key.
    pub key_counts: Vec<u32>,
    selected_count: u32,
    distinct_keys: u32,
    generated: Vec<i64>,
    label_column: Option<usize>,
}

fn no_spec() -> TableSpec {
    TableSpec::new("", Source::Generated(Generator::cycle(0, 1)), 1)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tables {
    sides: Both<Table>,
    interned: Interned,
    /// What a correct join gives, known from the key counts.
    pub result_rows: u64,
    pub notices: Vec<Phrase>,
}

impl Table {
    fn new(spec: &TableSpec) -> Table {
        let generated = match &spec.source {
            Source::Generated(generator) => generator.key_column(),
            Source::Rows(_) => Vec::new(),
        };
        Table {
            spec: spec.clone(),
            columns: spec.columns(),
            keys: Vec::new(),
            key_counts: Vec::new(),
            selected_count: 0,
            distinct_keys: 0,
            generated,
            label_column: spec.label_column(),
        }
    }

    pub fn label_column(&self) -> Option<usize> {
        self.label_column
    }

    pub fn cell(&self, row: u32, column: usize) -> Cow<'_, Cell> {
        match &self.spec.source {
            Source::Rows(grid) => Cow::Borrowed(&grid.rows[row as usize][column]),
            Source::Generated(_) if column == 0 => Cow::Owned(Cell::Integer(self.generated[row as usize])),
            Source::Generated(_) => Cow::Owned(Cell::Integer(row.into())),
        }
    }

    pub fn cells(&self, row: u32) -> impl Iterator<Item = Cow<'_, Cell>> {
        (0..self.columns.len()).map(move |column| self.cell(row, column))
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = Cow<'_, Cell>> {
        (0..self.spec.row_count()).map(move |row| self.cell(row, column))
    }

    pub fn passes_filter(&self, row: u32) -> bool {
        self.spec
            .filter
            .as_ref()
            .is_none_or(|filter| self.cell(row, filter.column).written() == filter.equals.written())
    }

    /// The rows that take part in the join.
    pub fn selected(&self) -> impl Iterator<Item = u32> {
        (0..self.spec.row_count()).filter(|&row| self.passes_filter(row))
    }

    pub fn selected_count(&self) -> u32 {
        self.selected_count
    }

    /// A row's size as a line of tab-separated UTF-8.
    pub fn row_bytes(&self, row: u32) -> u64 {
        self.cells(row).map(|cell| cell.written().map_or(0, |text| text.len()) as u64 + 1).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.selected().map(|row| self.row_bytes(row)).sum()
    }

    pub fn distinct_keys(&self) -> u32 {
        self.distinct_keys
    }

    fn key_cells(&self) -> impl Iterator<Item = Cow<'_, Cell>> {
        self.column(self.spec.key_column())
    }
}

impl Tables {
    pub(super) fn new(scenario: &Scenario, order: KeyOrder) -> Result<Tables, Refusal> {
        let mut sides = Both::new(|side| Table::new(&scenario.tables[side]));
        let (interned, compared_as_text) = Interned::new(&mut sides, order);
        let matches = sides.left.key_counts.iter().zip(&sides.right.key_counts).skip(1);
        let result_rows: u64 = matches.map(|(&left, &right)| u64::from(left) * u64::from(right)).sum();
        if result_rows > limits::RESULT_ROWS {
            return Err(Refusal::new(
                "right.key",
                Problem::ResultTooLarge { rows: result_rows, limit: limits::RESULT_ROWS },
            ));
        }
        // Hints come first, as they are what the user is looking for.
        let mut notices = near_miss::hints(&sides, &interned, result_rows);
        notices.extend(scenario.notices().chain(compared_as_text));
        Ok(Tables { sides, interned, result_rows, notices })
    }

    /// Completes tables that a worker has prepared from this scenario.
    pub fn with_specs(mut self, scenario: &Scenario) -> Tables {
        for side in Side::BOTH {
            self.sides[side].spec = scenario.tables[side].clone();
        }
        self
    }

    /// One more than the largest key.
    pub fn key_count(&self) -> usize {
        self.sides.left.key_counts.len()
    }

    pub fn has_integer_keys(&self) -> bool {
        self.interned.are_integers()
    }

    /// Panics on a null key, which no algorithm hashes.
    pub fn key_value(&self, key: Key) -> KeyValue<'_> {
        self.interned.value(key)
    }

    /// Of a row of either table.
    pub fn key_of(&self, row: RowId) -> Key {
        self[row.side().expect("a table's row")].keys[row.index() as usize]
    }

    pub fn key_cell(&self, key: Key) -> Cell {
        match (key != NULL_KEY).then(|| self.key_value(key)) {
            None => Cell::Null,
            Some(KeyValue::Integer(integer)) => Cell::Integer(integer),
            Some(KeyValue::Text(text)) => Cell::Text(text.into()),
        }
    }

    pub fn result_columns(&self) -> impl Iterator<Item = &String> {
        self.sides.left.columns.iter().chain(&self.sides.right.columns)
    }

    pub fn result_cells(&self, pair: Both<u32>) -> impl Iterator<Item = Cow<'_, Cell>> {
        self.sides.left.cells(pair.left).chain(self.sides.right.cells(pair.right))
    }

    pub fn name(&self, side: Side) -> &str {
        &self.sides[side].spec.name
    }
}

impl std::ops::Index<Side> for Tables {
    type Output = Table;

    fn index(&self, side: Side) -> &Table {
        &self.sides[side]
    }
}

/// Fills in both tables' keys and key counts, and returns the distinct keys in order.
fn intern<T: Ord + Clone>(sides: &mut Both<Table>, value: fn(&Cell) -> Option<T>) -> Vec<T> {
    let values = Both::new(|side| sides[side].key_cells().map(|cell| value(&cell)).collect::<Vec<_>>());
    let mut distinct: Vec<T> = values.left.iter().chain(&values.right).flatten().cloned().collect();
    distinct.sort_unstable();
    distinct.dedup();
    for side in Side::BOTH {
        let rank = |value: &T| distinct.partition_point(|known| known <= value) as Key;
        let table = &mut sides[side];
        table.keys = values[side].iter().map(|value| value.as_ref().map_or(NULL_KEY, rank)).collect();
        let mut counts = vec![0; distinct.len() + 1];
        table.selected().for_each(|row| counts[table.keys[row as usize] as usize] += 1);
        table.selected_count = counts.iter().sum();
        table.distinct_keys = counts[1..].iter().filter(|&&count| count > 0).count() as u32;
        table.key_counts = counts;
    }
    distinct
}
