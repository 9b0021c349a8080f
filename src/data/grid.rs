//! A table whose rows are listed.

use super::{Cell, shortest_decimal};

/// Rows that were typed, pasted or read from a file. Every row has a cell for each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: Vec<String>,
    pub key: usize,
    pub rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn keys(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(|row| &row[self.key])
    }

    /// A data frame writes integers as `1.0` once one is missing. Such keys become integers again.
    pub fn restore_integer_keys(&mut self) {
        let whole = |cell: &Cell| match cell {
            Cell::Text(text) => shortest_decimal(text)?.parse().ok().map(Cell::Integer),
            other => Some(other.clone()),
        };
        if self.keys().any(|key| *key == Cell::Null)
            && let Some(keys) = self.keys().map(whole).collect::<Option<Vec<_>>>()
        {
            self.rows.iter_mut().zip(keys).for_each(|(row, whole)| row[self.key] = whole);
        }
    }
}
