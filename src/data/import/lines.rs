//! The filled lines of a text, numbered as an editor numbers them, and a line as cells.

use super::Fault;
use std::borrow::Cow;

pub type Lines<'a> = Box<dyn Iterator<Item = Result<Line<'a>, Fault>> + 'a>;

/// A row of the text. A quoted cell may carry it over several lines.
pub struct Line<'a> {
    pub number: usize,
    pub cells: Vec<Written<'a>>,
}

/// A cell without its quotes or the spaces around it.
pub struct Written<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

impl<'a> Written<'a> {
    pub fn bare(text: &'a str) -> Written<'a> {
        Written { text: text.trim().into(), is_quoted: false }
    }

    pub fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }
}

impl Line<'_> {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| cell.is_filled()).count()
    }

    /// The number of cells up to the last filled one.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(Written::is_filled).map_or(0, |last| last + 1)
    }
}

/// Each line that is not blank, with its number.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut number) = (text, 1);
    std::iter::from_fn(move || {
        let first_mark = rest.find(|mark: char| !mark.is_whitespace())?;
        let start = rest[..first_mark].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        number += line_breaks(&rest[..start]);
        let end = rest[start..].find(['\r', '\n']).map_or(rest.len(), |at| start + at);
        let line = &rest[start..end];
        rest = &rest[end..];
        Some((number, line))
    })
}

pub fn line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_break = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    (0..bytes.len()).filter(is_break).count()
}
