//! Delimited text, as people really save and type it, to a table.

use super::lines::{line_breaks, lines};
use super::{Cell, Choice, Grid, choices, limits};
use crate::text::{Notice, Phrase, Problem};

// Of separators that split equally many lines the first wins: a tab is rarely in a cell, and a comma often is.
choices!(Separator { Tab = "\t", Bar = "|", Semicolon = ";", Comma = ",", });

/// Enough lines to tell the separator by.
const SAMPLE_LINES: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub separator: Separator,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub notices: Vec<Phrase>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Workbook,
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

/// Reads decoded text, with the given separator or else the one that the text suggests.
pub fn read(text: &str, separator: Option<Separator>, header: bool) -> Result<Sheet, Fault> {
    check_decoded(text)?;
    let (declared, body) = declared_separator(text);
    let separator = separator.or(declared).unwrap_or_else(|| likeliest_separator(body));
    let has_fuller_lines = lines(body, separator).take(SAMPLE_LINES).flatten().any(|line| line.filled() > 1);
    let mut lines = lines(body, separator);
    let mut notices = Vec::new();

    // A line with one filled cell is a title only above a table of several columns.
    let is_wide = usual_width(body, separator).is_some();
    let mut first = lines.next().ok_or(Fault::Empty)??;
    while is_wide && has_fuller_lines && first.filled() == 1 {
        notices.push(Notice::TitleSkipped { line: first.number, title: first.cells.concat() }.phrase());
        first = lines.next().ok_or(Fault::Empty)??;
    }

    let (names, first_row) = if header { (first.cells.clone(), None) } else { (Vec::new(), Some(Ok(first.clone()))) };
    let most_cells = if header { first.cells.len() } else { usual_width(body, separator).unwrap_or(1) };
    let mut width = if header { first.used() } else { 1 };
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut lengths = Vec::new();
    for line in first_row.into_iter().chain(lines) {
        let line = line?;
        if line.used() > most_cells {
            return Err(Fault::LongRow { line: line.number, cells: line.used(), columns: most_cells });
        }
        width = width.max(line.used());
        if rows.len() == limits::ROWS as usize {
            return Err(Fault::TooManyRows);
        }
        if (rows.len() as u64 + 1) * width as u64 > limits::CELLS {
            return Err(Fault::TooManyCells);
        }
        lengths.push((line.number, line.cells.len()));
        rows.push(line.cells[..line.used()].iter().map(|cell| Cell::typed(cell)).collect());
    }
    let mut short = lengths.iter().filter(|&&(_, cells)| cells < width);
    if let Some((line, _)) = short.next() {
        notices.push(Notice::ShortRows { rows: short.count() + 1, line: *line }.phrase());
    }
    rows.iter_mut().for_each(|row| row.resize(width, Cell::Null));
    Ok(Sheet { separator, columns: column_names(&names, width, &mut notices), rows, notices })
}

impl Sheet {
    /// A data frame writes integers as `1.0` once one is missing, so such a key column becomes integers again.
    pub fn keyed_on(mut self, key: usize) -> Grid {
        let whole = |cell: &Cell| match cell {
            Cell::Text(text) => {
                let (digits, zeros) = text.split_once('.')?;
                let is_whole = !zeros.is_empty() && zeros.len() < 3 && zeros.bytes().all(|digit| digit == b'0');
                Some(Cell::typed(digits)).filter(|cell| is_whole && matches!(cell, Cell::Integer(_)))
            }
            other => Some(other.clone()),
        };
        if let Some(keys) = self.rows.iter().map(|row| whole(&row[key])).collect::<Option<Vec<_>>>() {
            self.rows.iter_mut().zip(keys).for_each(|(row, whole)| row[key] = whole);
        }
        Grid { columns: self.columns, key, rows: self.rows }
    }
}

fn check_decoded(text: &str) -> Result<(), Fault> {
    // An .xlsx or .ods file is a ZIP archive; an .xls file's signature has these control characters in it.
    let start: String = text.chars().take(8).collect();
    if start.starts_with("PK\u{3}\u{4}") || start.contains('\u{11}') && start.contains('\u{1a}') {
        return Err(Fault::Workbook);
    }
    // NULs are UTF-16 read as if it were UTF-8.
    match text.find([char::REPLACEMENT_CHARACTER, '\0']) {
        Some(at) => Err(Fault::Garbled { line: line_breaks(&text[..at]) + 1 }),
        None => Ok(()),
    }
}

/// Excel's `sep=;` line, and the text from that line's end, so that lines keep their numbers.
fn declared_separator(text: &str) -> (Option<Separator>, &str) {
    let (first, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
    let declared =
        first.trim_matches('"').split_at_checked(4).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("sep="));
    match declared.and_then(|(_, separator)| Separator::named(separator.get(..1)?)) {
        Some(separator) => (Some(separator), rest),
        None => (None, text),
    }
}

/// The separator that splits the most lines into the same number of cells.
fn likeliest_separator(text: &str) -> Separator {
    let agreeing = |separator: &Separator| width_votes(text, *separator).into_iter().skip(2).max().unwrap_or(0);
    Separator::ALL
        .iter()
        .copied()
        .rev()
        .max_by_key(agreeing)
        .filter(|best| agreeing(best) > 0)
        .unwrap_or(Separator::Comma)
}

/// The number of cells that most lines have, unless that is one.
fn usual_width(text: &str, separator: Separator) -> Option<usize> {
    let votes = width_votes(text, separator);
    let width = (2..votes.len()).rev().max_by_key(|&width| votes[width])?;
    (votes[width] * 2 >= votes[1]).then_some(width)
}

/// How many sampled lines have each number of cells.
fn width_votes(text: &str, separator: Separator) -> Vec<usize> {
    let mut votes = Vec::new();
    for line in lines(text, separator).take(SAMPLE_LINES).flatten() {
        votes.resize(votes.len().max(line.cells.len() + 1), 0);
        votes[line.cells.len()] += 1;
    }
    votes
}

/// A column without a name is `c1`, `c2`...; a repeated name gets its position, so that a key can name it.
fn column_names(header: &[String], width: usize, notices: &mut Vec<Phrase>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for at in 0..width {
        let given = header.get(at).filter(|name| !name.is_empty());
        let mut name = given.map_or_else(|| format!("c{}", at + 1), |name| name.to_string());
        while names.contains(&name) {
            let renamed = format!("{name}_{}", at + 1);
            notices.push(Notice::ColumnRenamed { name, renamed: renamed.clone() }.phrase());
            name = renamed;
        }
        names.push(name);
    }
    names
}
