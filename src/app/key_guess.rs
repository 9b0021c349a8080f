//! Which columns of two tables the user most likely means to join.

use crate::data::Cell;
use crate::data::import::Sheet;
use crate::scenario::{Source, TableSpec};

/// Enough of a table to guess the key by.
const SAMPLE_ROWS: usize = 100;
const SAMPLE_COLUMNS: usize = 12;

/// The columns of the sheet and of the other table that look most like a pair of keys: those that share the most values,
/// better still under one name. The other table's key counts double, as it may have been chosen.
pub fn likeliest_keys(sheet: &Sheet, other: &TableSpec, may_rekey: bool) -> (usize, usize) {
    let Source::Rows(grid) = &other.source else { return (0, 0) };
    let mut best = (0, (0, grid.key));
    for theirs in (0..grid.columns.len().min(SAMPLE_COLUMNS)).filter(|_| may_rekey).chain([grid.key]) {
        for ours in 0..sheet.columns.len().min(SAMPLE_COLUMNS) {
            let is_shared =
                |cell: &Cell| *cell != Cell::Null && grid.rows.iter().take(SAMPLE_ROWS).any(|row| row[theirs] == *cell);
            let shared = sheet.rows.iter().take(SAMPLE_ROWS).filter(|row| is_shared(&row[ours])).count();
            let same_name = usize::from(sheet.columns[ours].eq_ignore_ascii_case(&grid.columns[theirs]));
            let score = (2 * shared + same_name) * (1 + usize::from(theirs == grid.key));
            if score > best.0 {
                best = (score, (ours, theirs));
            }
        }
    }
    best.1
}
