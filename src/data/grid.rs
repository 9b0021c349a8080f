//! A table whose rows are listed.

use super::Cell;

/// Rows that were typed, pasted or read from a file. Every row has a cell for each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: Vec<String>,
    pub key: usize,
    pub rows: Vec<Vec<Cell>>,
}
