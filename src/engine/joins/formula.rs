//! The textbook's figure for a join, and the causes that take it to a run's count.

use crate::data::{Both, Side};
use crate::engine::tables::Tables;
use crate::text::Phrase;
use serde::{Deserialize, Serialize};

/// All that a formula knows of the tables.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizes {
    /// M and N.
    pub pages: Both<u64>,
    /// m and n.
    pub rows: Both<u64>,
    pub distinct_right: u64,
    /// C in hundredths, where a question gives it.
    pub index_cost: Option<u64>,
}

impl Sizes {
    pub fn of(tables: &Tables) -> Sizes {
        let rows = Both::new(|side| u64::from(tables[side].selected_count()));
        let pages = Both::new(|side| rows[side].div_ceil(tables[side].spec.rows_per_page.into()));
        Sizes { pages, rows, distinct_right: tables[Side::Right].distinct_keys().into(), index_cost: None }
    }

    /// M + N.
    pub fn both_tables(&self) -> u64 {
        self.pages.left + self.pages.right
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Textbook {
    pub total: u64,
    pub symbols: Phrase,
    /// The symbols with this scenario's numbers in their place.
    pub numbers: String,
    /// Where those numbers come from.
    pub working: Vec<Phrase>,
    /// The textbook's estimate once further partitioning passes are allowed for; otherwise `total`.
    pub with_recursion: u64,
}

impl Textbook {
    pub fn new(total: u64, symbols: Phrase, numbers: String) -> Textbook {
        Textbook { total, symbols, numbers, working: Vec::new(), with_recursion: total }
    }
}

/// In the order in which a report names them, each counted after those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    NullKeys,
    BloomFilter,
    PartFilledPages,
    FurtherPasses,
    BuildingIndex,
    ReadAgain,
    Fetched,
    FurtherLeaves,
    MoreDataPages,
    FewerDataPages,
    KeptInMemory,
    ResidentShare,
    MergeStopped,
    EmptyPartner,
}

/// Signed IO for each cause.
pub type Differences = Vec<(Cause, i64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub total: u64,
    pub differences: Differences,
}

impl Formula {
    pub fn new(total: u64, mut differences: Differences) -> Formula {
        differences.retain(|&(_, io)| io != 0);
        differences.sort_by_key(|&(cause, _)| cause);
        Formula { total, differences }
    }
}
