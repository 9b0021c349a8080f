//! When no keys match, what would have: another letter case, leading zeros, another column.

use crate::side::{Both, Side};
use crate::tables::Table;
use crate::text::{Message, Notice, Phrase};

/// A hint needs only a look at the top of each column.
const SAMPLE_ROWS: usize = 2_000;
const SAMPLE_COLUMNS: usize = 12;

type Loosen = fn(&str) -> String;

const LOOSER_MATCHES: [(Notice, Loosen); 3] = [
    (Notice::WouldMatchCase, |text| text.to_lowercase()),
    (Notice::WouldMatchSpaces, |text| text.trim().to_owned()),
    (Notice::WouldMatchZeros, |text| text.trim_start_matches('0').to_owned()),
];

pub fn explain(tables: &Both<Table>) -> Option<Phrase> {
    if Side::BOTH.iter().any(|&side| tables[side].selected_count() == 0) {
        return None;
    }
    let keys = Both::new(|side| sample(&tables[side], tables[side].spec.key_column()));
    let looser = LOOSER_MATCHES.iter().find_map(|&(notice, loosen)| {
        let mut right: Vec<String> = keys.right.iter().map(|key| loosen(key)).collect();
        right.sort_unstable();
        let left = keys.left.iter().find(|key| right.binary_search(&loosen(key)).is_ok())?;
        Some(notice.with(&[left, keys.right.iter().find(|key| loosen(key) == loosen(left))?]))
    });
    Some(looser.or_else(|| other_columns(tables)).unwrap_or_else(|| Notice::NothingMatches.phrase()))
}

/// The pair of columns that share the most values.
fn other_columns(tables: &Both<Table>) -> Option<Phrase> {
    let columns = Both::new(|side| {
        let table = &tables[side];
        (0..table.columns.len().min(SAMPLE_COLUMNS)).map(|column| sample(table, column)).collect::<Vec<_>>()
    });
    let pairs = (0..columns.left.len()).flat_map(|left| (0..columns.right.len()).map(move |right| (left, right)));
    let shared = |&(left, right): &(usize, usize)| {
        columns.left[left].iter().filter(|value| columns.right[right].binary_search(value).is_ok()).count()
    };
    let (left, right) = pairs.rev().max_by_key(shared).filter(|pair| shared(pair) > 0)?;
    let name = |table: &Table, column: usize| format!("{}.{}", table.spec.name, table.columns[column]);
    Some(Notice::WouldMatchColumns.with(&[&name(&tables.left, left), &name(&tables.right, right)]))
}

/// Distinct values, sorted.
fn sample(table: &Table, column: usize) -> Vec<String> {
    let rows = table.selected().take(SAMPLE_ROWS);
    let mut values: Vec<String> = rows.filter_map(|row| table.cell(row, column).written().map(String::from)).collect();
    values.sort_unstable();
    values.dedup();
    values
}
