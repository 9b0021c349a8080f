//! The words that programs write for NULL.

use super::lines::TextCell;
use crate::data::{Cell, Type};
use crate::text::{Notice, Phrase};
use std::collections::BTreeSet;

const ALWAYS: [&str; 2] = ["NULL", "\\N"];
/// These words mean NULL only in a column of numbers, because NA is also the country code of Namibia.
const AMONG_NUMBERS: [&str; 2] = ["NaN", "NA"];

pub fn is_usual_word(text: &str) -> bool {
    ALWAYS.contains(&text) || AMONG_NUMBERS.contains(&text)
}

/// Turns written cells into values, and notes the words that it reads as NULL.
pub struct Nulls<'a> {
    always: Vec<&'a str>,
    among_numbers: &'a [&'a str],
    /// The columns that have one of `among_numbers`, without quotes.
    doubtful: BTreeSet<usize>,
    /// The columns that have one of them in quotes, which is text.
    quoted: BTreeSet<usize>,
    found: BTreeSet<String>,
}

impl<'a> Nulls<'a> {
    /// If `given` is present, its words replace all the default words for NULL.
    pub fn new(given: Option<&[&'a str]>) -> Nulls<'a> {
        Nulls {
            always: given.unwrap_or(&ALWAYS).to_vec(),
            among_numbers: if given.is_some() { &[] } else { &AMONG_NUMBERS },
            doubtful: BTreeSet::new(),
            quoted: BTreeSet::new(),
            found: BTreeSet::new(),
        }
    }

    pub fn cell(&mut self, column: usize, written: &TextCell) -> Cell {
        let text = &*written.text;
        if written.is_filled() && !written.is_quoted && self.always.contains(&text) {
            self.note(text);
            return Cell::Null;
        }
        if self.among_numbers.contains(&text) {
            if written.is_quoted { &mut self.quoted } else { &mut self.doubtful }.insert(column);
        }
        Cell::typed(text)
    }

    /// Converts the words that mean NULL only in a column of numbers.
    /// Returns a notice that lists all the words that were read as NULL.
    pub fn finish(mut self, rows: &mut [Vec<Cell>]) -> Option<Phrase> {
        for column in &self.doubtful - &self.quoted {
            let words = self.among_numbers;
            let is_word = |cell: &Cell| matches!(cell, Cell::Text(text) if words.contains(&text.as_str()));
            let mut others =
                rows.iter().map(|row| &row[column]).filter(|cell| **cell != Cell::Null && !is_word(cell)).peekable();
            if others.peek().is_some() && others.all(|cell| Type::of_cell(cell).is_number()) {
                for cell in rows.iter_mut().map(|row| &mut row[column]).filter(|cell| is_word(cell)) {
                    self.note(&std::mem::replace(cell, Cell::Null).shown());
                }
            }
        }
        let words = Vec::from_iter(self.found).join(", ");
        (!words.is_empty()).then(|| Notice::NullWords { words }.phrase())
    }

    fn note(&mut self, word: &str) {
        if !self.found.contains(word) {
            self.found.insert(word.to_owned());
        }
    }
}
