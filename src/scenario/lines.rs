//! The filled lines of delimited text, split into cells and numbered as an editor numbers them.

use super::import::{Fault, Separator};
use super::{Choice, limits};
use std::io::Cursor;

/// Follows the text as a line of its own. A quote that is never closed swallows it, which gives the fault away.
const END: &str = "\0";

/// A spreadsheet may save its whole width, mostly empty.
const SPREADSHEET_COLUMNS: usize = 16_384;

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last filled one.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub fn lines(text: &str, separator: Separator) -> impl Iterator<Item = Result<Line, Fault>> + use<> {
    let text = format!("{}\n{END}", without_spaces_before_quotes(text, separator));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator.word().as_bytes()[0])
        .has_headers(false)
        .flexible(true)
        .from_reader(Cursor::new(text));
    let mut record = csv::StringRecord::new();
    let (mut counted_to, mut number) = (0, 1);
    let next = move || {
        reader.read_record(&mut record).ok().filter(|&found| found && &record[0] != END)?;
        // The reader's own line numbers count only \n, and its position is before any blank lines.
        let text = reader.get_ref().get_ref();
        let start = text.len() - text[record.position()?.byte() as usize..].trim_start_matches(['\r', '\n']).len();
        number += line_breaks(&text[counted_to..start]);
        counted_to = start;
        Some(to_line(&record, number))
    };
    std::iter::from_fn(next).filter(|line| !matches!(line, Ok(line) if line.filled() == 0))
}

fn to_line(record: &csv::StringRecord, number: usize) -> Result<Line, Fault> {
    if record.as_slice().ends_with(END) {
        return Err(Fault::OpenQuote { line: number });
    }
    let mut beyond_limit = record.iter().skip(limits::COLUMNS as usize);
    if record.len() > SPREADSHEET_COLUMNS || beyond_limit.any(|cell| !cell.is_empty()) {
        return Err(Fault::TooManyColumns);
    }
    let cell =
        |cell: &str| if cell.contains('\r') { cell.trim().replace("\r\n", "\n") } else { cell.trim().to_owned() };
    Ok(Line { number, cells: record.iter().map(cell).collect() })
}

pub fn line_breaks(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}

/// People type `1, "a, b"`, and CSV sees a quote only at the very start of a cell.
fn without_spaces_before_quotes(text: &str, separator: Separator) -> String {
    let mut tight = String::with_capacity(text.len());
    for (at, part) in text.split('"').enumerate() {
        let trimmed = part.trim_end_matches(' ');
        let starts_cell = trimmed.ends_with(separator.word()) || trimmed.ends_with(['\r', '\n']);
        tight.push_str(if at > 0 { "\"" } else { "" });
        tight.push_str(if at % 2 == 0 && starts_cell { trimmed } else { part });
    }
    tight
}
