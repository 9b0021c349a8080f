//! One value in a table.

use super::Value;
use compact_str::CompactString;
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The largest integer that a JavaScript number holds exactly.
const SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Null,
    Integer(i64),
    /// A short text needs no heap allocation, which more than halves the memory of a large table.
    Text(CompactString),
}

/// A key that is not NULL, in the form in which it is compared and hashed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum KeyValue<'a> {
    Integer(i64),
    Text(&'a str),
}

impl Cell {
    /// Reads a cell from text. The cell is an integer only if that loses no characters, so `007` stays text.
    pub fn typed(text: &str) -> Cell {
        let has_plain_start = matches!(text.as_bytes(), [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
        if has_plain_start && let Ok(integer) = text.parse() {
            Cell::Integer(integer)
        } else if text.is_empty() {
            Cell::Null
        } else {
            Cell::Text(composed(text).into())
        }
    }

    /// Reads a cell that the user typed into a grid on the web page, where the word `null` means NULL.
    pub fn entered(text: &str) -> Cell {
        if text.trim().eq_ignore_ascii_case("null") { Cell::Null } else { Cell::typed(text.trim()) }
    }

    /// Returns the cell's value, or `None` if the cell is NULL.
    pub fn known(&self) -> Option<KeyValue<'_>> {
        match self {
            Cell::Null => None,
            Cell::Integer(integer) => Some(KeyValue::Integer(*integer)),
            Cell::Text(text) => Some(KeyValue::Text(text)),
        }
    }

    /// The cell as range partitioning compares it: NULL first, then numbers by value, and then text.
    pub fn in_range_order(&self) -> (bool, Option<Value>) {
        match self {
            Cell::Null => (false, None),
            &Cell::Integer(integer) => (false, Some(Value::Integer(integer))),
            Cell::Text(text) => match Value::parse_number(text) {
                None => (true, Some(Value::Text(text.as_str().into()))),
                number => (false, number),
            },
        }
    }

    /// Returns the cell's text, or `None` if the cell is NULL.
    pub fn written(&self) -> Option<Cow<'_, str>> {
        match self {
            Cell::Null => None,
            Cell::Integer(integer) => Some(integer.to_string().into()),
            Cell::Text(text) => Some(Cow::Borrowed(text)),
        }
    }

    /// The length in bytes of the cell's text.
    pub fn written_length(&self) -> usize {
        match self {
            Cell::Null => 0,
            Cell::Integer(integer) => {
                integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(*integer < 0)
            }
            Cell::Text(text) => text.len(),
        }
    }

    /// The text to display for the cell. NULL and empty text get a visible form.
    pub fn shown(&self) -> String {
        match self.written() {
            None => "null".to_owned(),
            Some(text) if text.is_empty() => "\"\"".to_owned(),
            Some(text) => text.replace(['\n', '\r'], "↵"),
        }
    }
}

impl From<Option<KeyValue<'_>>> for Cell {
    fn from(value: Option<KeyValue>) -> Cell {
        match value {
            None => Cell::Null,
            Some(KeyValue::Integer(integer)) => Cell::Integer(integer),
            Some(KeyValue::Text(text)) => Cell::Text(text.into()),
        }
    }
}

/// Converts a text to Unicode's composed form (NFC), so that texts that look the same are equal. For example, macOS can
/// save Hangul in decomposed form.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

pub fn loosely(name: &str) -> String {
    composed(name).to_lowercase()
}

/// Whether two table or column names are equal in SQL, which ignores letter case.
pub fn same_name(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other) || !(one.is_ascii() && other.is_ascii()) && loosely(one) == loosely(other)
}

/// The first name that repeats an earlier name.
pub fn repeated_name<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: Vec<&String> = names.collect();
    (0..names.len()).find(|&at| names[..at].iter().any(|other| same_name(other, names[at]))).map(|at| names[at].clone())
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Cell::Null => serializer.serialize_none(),
            // An i128 has the same digits in JSON, but becomes a BigInt in JavaScript, so no precision is lost.
            Cell::Integer(integer) if integer.unsigned_abs() > SAFE_INTEGER => {
                serializer.serialize_i128(integer.into())
            }
            Cell::Integer(integer) => serializer.serialize_i64(integer),
            Cell::Text(ref text) => serializer.serialize_str(text),
        }
    }
}
