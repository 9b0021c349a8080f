//! Why a text is not a table.

use crate::data::limits;
use crate::text::{Phrase, Problem};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Workbook,
    Json,
    SqliteFile,
    ParquetFile,
    TwoResults { line: usize },
    Garbled { line: usize },
    Empty,
    OpenQuote { line: usize },
    LongRow { line: usize, cells: usize, columns: usize },
    TooManyRows,
    TooManyColumns,
    TooManyCells,
}

impl Fault {
    /// The table's field that can mend it.
    pub fn field(self) -> &'static str {
        if matches!(self, Fault::Garbled { .. }) { "encoding" } else { "file" }
    }

    pub fn message(self) -> Phrase {
        match self {
            Fault::Workbook => Problem::Workbook.phrase(),
            Fault::Json => Problem::JsonTable.phrase(),
            Fault::SqliteFile => Problem::SqliteFile.phrase(),
            Fault::ParquetFile => Problem::ParquetFile.phrase(),
            Fault::TwoResults { line } => Problem::TwoResults { line }.phrase(),
            Fault::Garbled { line } => Problem::Garbled { line }.phrase(),
            Fault::Empty => Problem::EmptyFile.phrase(),
            Fault::OpenQuote { line } => Problem::OpenQuote { line }.phrase(),
            Fault::LongRow { line, cells, columns } => Problem::LongRow { line, cells, columns }.phrase(),
            Fault::TooManyRows => Problem::FileTooManyRows { limit: limits::ROWS }.phrase(),
            Fault::TooManyColumns => Problem::FileTooManyColumns { limit: limits::COLUMNS }.phrase(),
            Fault::TooManyCells => Problem::FileTooManyCells { limit: limits::CELLS }.phrase(),
        }
    }
}
