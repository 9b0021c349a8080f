//! What an optimiser knows of a column.

use crate::data::{Cell, Grid, Type, Value};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub kind: Type,
    pub distinct: u64,
    pub nulls: u64,
    /// The least and the greatest, of numbers.
    pub range: Option<(f64, f64)>,
    /// Of the column in a text file, separators and all.
    pub bytes: f64,
}

/// A listed column's profile, from the cells that have been added so far.
pub struct Tally {
    profile: Profile,
    seen: HashSet<Value>,
}

impl Profile {
    pub(super) fn of_column(grid: &Grid, column: usize, kind: Type) -> Profile {
        let mut tally = Tally::new(kind, grid.rows.len());
        grid.column(column).for_each(|cell| tally.add(cell));
        tally.profile()
    }

    /// Of so many rows, among which the integers from `first` on come round evenly.
    pub(super) fn of_series(rows: u64, first: i64, distinct: u64) -> Profile {
        let distinct = distinct.min(rows);
        let last = first + distinct.max(1) as i64 - 1;
        let range = Some((first as f64, last as f64));
        Profile { kind: Type::Integer, distinct, nulls: 0, range, bytes: mean_bytes(first, last) * rows as f64 }
    }

    /// Whether its numbers fit in 32 bits.
    pub fn is_narrow(self) -> bool {
        self.range.is_none_or(|(least, most)| least >= i32::MIN.into() && most <= i32::MAX.into())
    }
}

impl Tally {
    pub fn new(kind: Type, rows: usize) -> Tally {
        let profile = Profile { kind, distinct: 0, nulls: 0, range: None, bytes: 0.0 };
        Tally { profile, seen: HashSet::with_capacity(rows) }
    }

    pub fn add(&mut self, cell: &Cell) {
        let Tally { profile, seen } = self;
        let value = Value::of_cell(cell, profile.kind);
        profile.bytes += cell.written().map_or(0, |text| text.len()) as f64 + 1.0;
        if let Some(number) = value.number() {
            let (least, most) = profile.range.unwrap_or((number, number));
            profile.range = Some((least.min(number), most.max(number)));
        }
        if value.is_null() {
            profile.nulls += 1;
        } else if seen.insert(value) {
            profile.distinct += 1;
        }
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }
}

/// The mean length of the integers from `first` to `last`, with a separator.
fn mean_bytes(first: i64, last: i64) -> f64 {
    let reaching = |power: u32| (last - first.max(10i64.pow(power)) + 1).max(0) as f64;
    2.0 + (1..=18).map(reaching).sum::<f64>() / (last - first + 1) as f64
}
