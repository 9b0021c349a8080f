//! A pile is a sequence of rows that only ever grows: a table, a run, a partition, a task's buffer.
//!
//! Because nothing in a pile changes, its final contents and its length at a step say what it held at that step.

use crate::joins::Hasher;
use crate::side::Side;
use crate::tables::{Key, RowId};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PageId {
    pub pile: PileId,
    pub number: u32,
}

/// A place in a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub pile: PileId,
    pub at: u32,
}

/// A row in an algorithm's hands, and where it took it from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub spot: Spot,
    pub key: Key,
    pub id: RowId,
}

/// What a pile is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Table,
    Run {
        pass: u8,
        number: u32,
    },
    /// One side of a node of the partition tree.
    Partition {
        node: u32,
    },
    /// Keys with row ids, before an index sorts them.
    IndexEntries,
    /// The nodes of a B+ tree at one height; the leaves are at 0.
    IndexLevel {
        height: u8,
    },
    /// A file that one mapper reads. `directory` is the first row with its partition value.
    Input {
        directory: Option<u32>,
        bucket: Option<u32>,
        pruned: bool,
    },
    Segment {
        mapper: u32,
        reducer: u32,
    },
    /// A task's own copy of a table or a bucket.
    Copy {
        task: u32,
    },
    /// Rows in the order of their insertion. It takes frames only under late materialisation.
    HashTable {
        task: u32,
        hasher: Hasher,
    },
    // The rest live outside the frames and are never written.
    Emitted {
        mapper: u32,
    },
    Fetched {
        reducer: u32,
    },
    Merged {
        reducer: u32,
    },
    Held {
        reducer: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pile {
    pub role: Role,
    /// Nothing where it mixes both tables' rows.
    pub side: Option<Side>,
    /// Nothing where it lives outside the frames.
    pub rows_per_page: Option<u32>,
    /// Whether it was on disk before the run began.
    pub stored: bool,
    /// Apart from the ids, so that a nested loop scans a plain slice.
    pub keys: Vec<Key>,
    pub ids: Vec<RowId>,
}

impl PileId {
    pub fn spot(self, at: u32) -> Spot {
        Spot { pile: self, at }
    }

    pub fn page(self, number: u32) -> PageId {
        PageId { pile: self, number }
    }
}

impl Pile {
    pub fn len(&self) -> u32 {
        self.keys.len() as u32
    }

    /// A pile outside the frames is one page without end.
    pub fn page_size(&self) -> u32 {
        self.rows_per_page.unwrap_or(u32::MAX)
    }

    pub fn pages(&self) -> u32 {
        self.len().div_ceil(self.page_size())
    }

    pub fn page_of(&self, at: u32) -> u32 {
        at / self.page_size()
    }

    pub fn page_rows(&self, number: u32) -> Range<u32> {
        let start = number * self.page_size();
        start..self.len().min(start.saturating_add(self.page_size()))
    }

    pub fn row(&self, spot: Spot) -> Row {
        Row { spot, key: self.keys[spot.at as usize], id: self.ids[spot.at as usize] }
    }
}
