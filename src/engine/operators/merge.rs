//! The merge of two sorted inputs, shared by sort-merge, Hive's sort-merge-bucket join and Spark's SortMergeJoin.
//!
//! The pointer on the smaller key moves on. The first match of a key marks the right pointer, and each further left
//! row with that key rewinds it to the mark, also from past the end of its table.
//!
//! A table that is stored in key order is filtered as it is merged: a pointer drops the rows that fail.

use super::Machine;
use super::cursor::Cursor;
use crate::data::{Both, Side};
use crate::engine::record::{Counter, Event, PileId};
use crate::engine::storage::Row;
use crate::engine::tables::{Key, NULL_KEY};

/// A report lists the pointers' positions only up to this many.
pub const REPORTED_VISITS: usize = 10_000;

/// Which pointer moves when the keys differ or are null. A null sorts first, so it is always the one to go.
pub fn lagging(left: &Row, right: &Row) -> Side {
    if left.key <= right.key { Side::Left } else { Side::Right }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Duplicates {
    /// The right pointer goes back over their pages.
    Rewind,
    /// Hive and Spark hold the right rows of a key in memory, and go back over those.
    Buffer,
    /// Broken on purpose: only a key's first left row is joined.
    Miss,
}

/// Joins the runs, which must fit in B − 1 frames. Returns where both pointers stood, up to one more place than a report
/// shows.
pub fn join(machine: &mut Machine, runs: &Both<Vec<PileId>>, duplicates: Duplicates) -> Vec<[u32; 2]> {
    if runs.left.is_empty() || runs.right.is_empty() {
        return Vec::new();
    }
    let spare_frames = machine.scenario.frames - 1 - (runs.left.len() + runs.right.len()) as u32;
    let cursors = Both::new(|side| Cursor::open(&mut machine.pool, &runs[side], Some(side), spare_frames));
    let mut merge = Merge { machine, cursors, duplicates, visits: Vec::new() };
    merge.run();
    let Merge { cursors, visits, .. } = merge;
    cursors.left.close(&mut machine.pool);
    cursors.right.close(&mut machine.pool);
    visits
}

struct Merge<'m, 'a> {
    machine: &'m mut Machine<'a>,
    cursors: Both<Cursor>,
    duplicates: Duplicates,
    visits: Vec<[u32; 2]>,
}

impl Merge<'_, '_> {
    fn run(&mut self) {
        let mut last_joined = None;
        loop {
            self.drop_failing(Side::Left, None);
            self.drop_failing(Side::Right, None);
            let Some((left, right)) = self.compare() else { return };
            if left.key == right.key && left.key != NULL_KEY {
                last_joined = Some(left.key);
                self.join_key(left, right);
            } else {
                self.machine.record(match last_joined {
                    Some(key) if key == left.key => Event::NoRewind { at: left.location },
                    _ => Event::Compare { left: left.location, right: right.location },
                });
                self.advance(lagging(&left, &right));
            }
        }
    }

    /// Joins every left row that has this key, or only the first if the rewind is off.
    fn join_key(&mut self, mut left: Row, mut right: Row) {
        if self.duplicates == Duplicates::Miss {
            self.scan_group(&left, right);
            if self.row(Side::Right).is_some() {
                self.advance(Side::Left);
            }
            return;
        }
        self.cursors.right.mark();
        self.machine.record(Event::Mark { at: right.location });
        loop {
            self.scan_group(&left, right);
            self.advance(Side::Left);
            self.drop_failing(Side::Left, Some(left.key));
            if self.row(Side::Left).is_none_or(|next| next.key != left.key) {
                break;
            }
            self.rewind();
            (left, right) = self.compare().expect("both pointers are on rows after a rewind");
        }
        self.cursors.right.unmark(&mut self.machine.pool);
        self.machine.record(Event::Unmark);
    }

    fn scan_group(&mut self, left: &Row, mut right: Row) {
        for size in 1.. {
            if self.duplicates == Duplicates::Buffer {
                self.machine.pool.recorder.raise(Counter::PeakHeld, size);
            }
            self.machine.emit(left, &right);
            self.advance(Side::Right);
            self.drop_failing(Side::Right, Some(left.key));
            let Some((_, next)) = self.compare() else { return };
            if next.key != left.key {
                return self.machine.record(Event::Compare { left: left.location, right: next.location });
            }
            right = next;
        }
    }

    /// Moves a pointer past the rows that fail their filter: those with the key being joined, or else any, for as long
    /// as the other table has a row to match.
    fn drop_failing(&mut self, side: Side, joining: Option<Key>) {
        if self.machine.tables[side].spec.filter.is_none() || joining.is_none() && self.row(side.other()).is_none() {
            return;
        }
        while let Some(row) = self.row(side).filter(|row| joining.is_none_or(|key| key == row.key))
            && !self.machine.passes_filter(&row)
        {
            self.advance(side);
        }
    }

    fn rewind(&mut self) {
        let from = self.visit().map(|(_, right)| right.location);
        self.machine.add(Counter::Rewinds, 1);
        self.machine.record(Event::Rewind { from, reads: self.cursors.right.rewind_reads(&self.machine.pool) });
        self.cursors.right.rewind(&mut self.machine.pool);
    }

    fn compare(&mut self) -> Option<(Row, Row)> {
        self.visit().inspect(|_| self.machine.add(Counter::Comparisons, 1))
    }

    /// The rows under both pointers, unless one is past its end.
    fn visit(&mut self) -> Option<(Row, Row)> {
        let rows = self.row(Side::Left).zip(self.row(Side::Right))?;
        if self.visits.len() <= REPORTED_VISITS {
            self.visits.push([self.cursors.left.rank(), self.cursors.right.rank()]);
        }
        Some(rows)
    }

    fn row(&self, side: Side) -> Option<Row> {
        self.cursors[side].row(&self.machine.pool)
    }

    fn advance(&mut self, side: Side) {
        self.cursors[side].advance(&mut self.machine.pool);
    }
}
