//! A table whose rows are listed.

use super::{Cell, shortest_decimal};
use std::rc::Rc;

/// Rows that were typed, pasted or read from a file. Every row has a cell for each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// A data frame writes integers as `1.0` once one is missing. Such a column becomes integers again.
    pub fn restore_integers(self: &mut Rc<Grid>, column: usize) {
        let whole = |cell: &Cell| match cell {
            Cell::Text(text) => shortest_decimal(text)?.parse().ok().map(Cell::Integer),
            other => Some(other.clone()),
        };
        if self.column(column).any(|cell| *cell == Cell::Null)
            && self.column(column).any(|cell| matches!(cell, Cell::Text(_)))
            && let Some(cells) = self.column(column).map(whole).collect::<Option<Vec<_>>>()
        {
            Rc::make_mut(self).rows.iter_mut().zip(cells).for_each(|(row, whole)| row[column] = whole);
        }
    }
}
