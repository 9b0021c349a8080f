//! What a single-machine join must cost, from the rules in `docs/counting.md` and with none of the engine's code.
//!
//! A run's differences add up to its count even where a wrong IO is booked under some cause. So the model works out the
//! reads, the writes, the formula and the share of each cause by itself.

mod hashing;
mod loops;
mod sorting;

use super::oracle;
use crate::data::{Both, Cell};
use crate::engine::joins::{Cause, Formula};
use crate::engine::record::Io;
use crate::scenario::{Options, Scenario};

#[derive(Debug, PartialEq)]
pub struct Cost {
    pub io: Io,
    pub formula: Formula,
}

/// Nothing where the rules leave the count open, or the join is on a cluster.
pub fn cost(scenario: &Scenario) -> Option<Cost> {
    let (tables, frames) = (&stored(scenario), scenario.frames as usize);
    let rows_a_page = tables.left.rows_per_page;
    match scenario.options {
        Options::SimpleNestedLoop(options) => Some(loops::nested(tables, frames, 1, options)),
        Options::PageNestedLoop(options) => Some(loops::nested(tables, frames, rows_a_page, options)),
        Options::BlockNestedLoop(options) => Some(loops::nested(tables, frames, (frames - 2) * rows_a_page, options)),
        Options::IndexNestedLoop(options) => loops::indexed(tables, frames, options),
        Options::SortMerge(options) => Some(sorting::sort_merge(tables, frames, options)),
        Options::Hash(options) => Some(hashing::in_memory(tables, options)),
        Options::GraceHash(options) => Some(hashing::grace(tables, frames, options)),
        Options::HybridHash(options) => hashing::hybrid(tables, frames, options),
        Options::ReduceSide(_)
        | Options::SecondarySort(_)
        | Options::MapSide(_)
        | Options::BucketMap(_)
        | Options::SortMergeBucket(_)
        | Options::Spark(_)
        | Options::PrejoinedScan => None,
    }
}

impl Cost {
    /// `differences` are in the order in which a report names them.
    fn new(reads: usize, writes: usize, formula: usize, differences: &[(Cause, i64)]) -> Cost {
        let differences = differences.iter().copied().filter(|&(_, io)| io != 0).collect();
        Cost {
            io: Io { reads: reads as u64, writes: writes as u64 },
            formula: Formula { total: formula as u64, differences },
        }
    }
}

fn change(from: usize, to: usize) -> i64 {
    to as i64 - from as i64
}

/// Keys in the order in which they lie on disk.
#[derive(Clone)]
struct Table {
    keys: Vec<Cell>,
    rows_per_page: usize,
    sorted: bool,
}

impl Table {
    fn pages(&self) -> usize {
        self.keys.len().div_ceil(self.rows_per_page)
    }

    fn with(&self, keys: Vec<Cell>) -> Table {
        Table { keys, ..*self }
    }

    fn keeping(&self, wanted: impl Fn(&Cell) -> bool) -> Table {
        self.with(self.keys.iter().filter(|key| wanted(key)).cloned().collect())
    }

    fn without_nulls(&self) -> Table {
        self.keeping(|key| *key != Cell::Null)
    }

    /// The pages that hold a match, in order.
    fn pages_with(&self, key: &Cell) -> Vec<usize> {
        let pages = self.keys.chunks(self.rows_per_page).enumerate();
        pages.filter(|(_, page)| page.iter().any(|other| oracle::keys_match(key, other))).map(|(at, _)| at).collect()
    }
}

/// M + N.
fn pages(tables: &Both<Table>) -> usize {
    tables.left.pages() + tables.right.pages()
}

/// One machine stores a table with its filter applied.
fn stored(scenario: &Scenario) -> Both<Table> {
    let keys = oracle::keys(scenario);
    Both::new(|side| {
        let spec = &scenario.tables[side];
        let mut keys: Vec<Cell> = keys[side].values().cloned().collect();
        if spec.sorted {
            keys.sort();
        }
        Table { keys, rows_per_page: spec.rows_per_page as usize, sorted: spec.sorted }
    })
}
