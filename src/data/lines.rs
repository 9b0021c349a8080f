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
    let text = format!("{}\n{END}", with_strict_quotes(text, separator));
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

/// People type `1, "a, b"` and `"Big" mug`. CSV would split the first, and drop the quotes from the second.
fn with_strict_quotes(text: &str, separator: Separator) -> String {
    let cell_ends = [separator.word().as_bytes()[0], b'\r', b'\n'];
    let (mut strict, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(quote) = rest.find('"') {
        let (before, from_quote) = rest.split_at(quote);
        let tight = before.trim_end_matches(' ');
        let opens_cell = tight.bytes().last().is_none_or(|last| cell_ends.contains(&last));
        let quoted = if opens_cell { quoted_length(from_quote) } else { 0 };
        let after = from_quote.bytes().skip(quoted).take_while(|byte| !cell_ends.contains(byte)).count();
        let cell;
        (cell, rest) = from_quote.split_at(quoted + after);
        strict.push_str(if opens_cell { tight } else { before });
        if !opens_cell || cell[quoted..].trim().is_empty() {
            strict.push_str(cell);
        } else if cell.contains(['\r', '\n']) {
            // What seems to close it opens a cell on a later line, so it is left open and swallows no row unseen.
            return strict + "\"";
        } else {
            strict.push_str(&format!("\"{}\"", cell.replace('"', "\"\"")));
        }
    }
    strict + rest
}

/// From an opening quote to just after the one that closes it, or to the end.
fn quoted_length(text: &str) -> usize {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length = text[length + 1..].find('"').map_or(text.len(), |at| length + at + 2);
    }
    length
}
