//! A scenario's tables, ready to join: rows are ids, and keys are interned in order to integers.

pub(super) mod empty_filter;
mod interned;
mod key;
mod near_miss;
mod result;

pub use interned::KeyOrder;
pub use result::{Partners, ResultRow};

use crate::data::{Both, Cell, Generator, KeyValue, Side};
use crate::scenario::{Comparator, JoinKind, Refusal, Scenario, Source, TableSpec, Term, limits};
use crate::text::{Notice, Phrase, Problem};
use interned::{Interned, Ranked};
use key::RankedKey;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::rc::Rc;

/// A key's rank among the keys of both tables, from 1, so comparing two keys is comparing two integers.
pub type Key = u32;

pub type PairTest = Rc<dyn Fn(Both<u32>) -> bool>;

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
    /// Unless the key has just one.
    key_columns: Vec<Ranked>,
    condition: Vec<(Comparator, Ranked)>,
    /// What a query asks of a pair beyond comparing columns. It counts as part of the last term of the condition.
    #[serde(skip)]
    pub further: Option<PairTest>,
    pub kind: JoinKind,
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

    fn set_keys(&mut self, keys: Vec<Key>, distinct: usize) {
        let mut counts = vec![0; distinct + 1];
        self.selected().for_each(|row| counts[keys[row as usize] as usize] += 1);
        self.selected_count = counts.iter().sum();
        self.distinct_keys = counts[1..].iter().filter(|&&count| count > 0).count() as u32;
        (self.keys, self.key_counts) = (keys, counts);
    }
}

impl Tables {
    pub(super) fn new(scenario: &Scenario, order: KeyOrder) -> Result<Tables, Refusal> {
        let mut sides = Both::new(|side| Table::new(&scenario.tables[side]));
        let RankedKey { whole: Ranked { values: interned, mut ranks, demoted }, columns: key_columns } =
            RankedKey::new(&sides, order);
        for side in Side::BOTH {
            sides[side].set_keys(std::mem::take(&mut ranks[side]), interned.len());
        }
        let ranked = |term: &Term| (term.comparator, Ranked::new(&sides, term.columns, KeyOrder::ByType));
        let condition = scenario.condition.iter().map(ranked).collect();
        let mut tables =
            Tables { sides, interned, key_columns, condition, further: None, kind: scenario.join, notices: Vec::new() };
        if let Some(rows) = tables.known_result_rows().filter(|&rows| rows > limits::RESULT_ROWS) {
            return Err(Refusal::new("right.key", Problem::ResultTooLarge { rows, limit: limits::RESULT_ROWS }));
        }
        // Hints come first, as they are what the user is looking for.
        let mut notices = near_miss::hints(&tables);
        notices.extend(scenario.notices());
        let name = |side: Side| tables.name(side).to_owned();
        notices.extend(
            demoted.map(|side| Notice::ComparedAsText { numbers: name(side), texts: name(side.other()) }.phrase()),
        );
        notices.extend(tables.columns_compared_as_text(scenario));
        tables.notices = notices;
        Ok(tables)
    }

    /// Among the columns of a longer key, and those of the condition.
    fn columns_compared_as_text(&self, scenario: &Scenario) -> Vec<Phrase> {
        let ranked = self.key_columns.iter().chain(self.condition.iter().map(|(_, columns)| columns));
        let notice = |(ranked, term): (&Ranked, &Term)| {
            let name = |side: Side| format!("{}.{}", self.name(side), self[side].columns[term.columns[side]]);
            let side = ranked.demoted?;
            Some(Notice::ColumnsComparedAsText { numbers: name(side), texts: name(side.other()) }.phrase())
        };
        ranked.rev().zip(scenario.terms().iter().rev()).filter_map(notice).collect()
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

    /// The value of each column of a row's key, as Hive and Spark hash them. Nothing stands for a null.
    pub fn key_parts(&self, row: RowId) -> impl Iterator<Item = Option<KeyValue<'_>>> {
        let (side, key) = (row.side().expect("a table's row"), self.key_of(row));
        let whole = (self[side].spec.key.len() == 1).then(|| (key != NULL_KEY).then(|| self.key_value(key)));
        let part = move |column: &'_ Ranked| column.rank(side, row.index());
        let parts = self.key_columns.iter().map(move |column| part(column).map(|rank| column.values.value(rank)));
        whole.into_iter().chain(parts)
    }

    /// The first term of the further condition that two rows do not satisfy.
    #[inline]
    pub fn failing_term(&self, rows: Both<u32>) -> Option<usize> {
        let failing = self.condition.iter().position(|(comparator, columns)| {
            !comparator.holds(columns.rank(Side::Left, rows.left), columns.rank(Side::Right, rows.right))
        });
        failing.or_else(|| self.further.as_ref().filter(|holds| !holds(rows)).map(|_| self.condition.len() - 1))
    }

    /// Whether a null makes a term of the further condition fail, whatever the other row is.
    pub fn has_null_in_condition(&self, row: RowId) -> bool {
        let side = row.side().expect("a table's row");
        self.condition
            .iter()
            .any(|(comparator, columns)| comparator.rejects_nulls() && columns.rank(side, row.index()).is_none())
    }

    /// Of a row of either table.
    pub fn key_of(&self, row: RowId) -> Key {
        self[row.side().expect("a table's row")].keys[row.index() as usize]
    }

    pub fn key_cell(&self, key: Key) -> Cell {
        (key != NULL_KEY).then(|| self.key_value(key)).into()
    }

    pub fn result_columns(&self) -> impl Iterator<Item = &String> {
        self.kind.result_sides().iter().flat_map(|&side| &self[side].columns)
    }

    /// Nulls stand in for a row that is not there.
    pub fn result_cells(&self, result: ResultRow) -> impl Iterator<Item = Cow<'_, Cell>> {
        self.kind.result_sides().iter().flat_map(move |&side| {
            let cell = move |column| result.of(side).map_or(Cow::Owned(Cell::Null), |row| self[side].cell(row, column));
            (0..self[side].columns.len()).map(cell)
        })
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
