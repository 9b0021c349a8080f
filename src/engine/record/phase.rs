//! The named parts of a run.

use crate::data::Side;
use serde::{Deserialize, Serialize};

/// A named part of a run, such as one sorting pass or the probe phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Loops,
    CollectEntries,
    SortEntries {
        pass: u8,
    },
    BuildTree,
    Lookups,
    Sort {
        side: Side,
        pass: u8,
    },
    Merge,
    Build,
    Probe,
    Partition {
        side: Side,
    },
    Split {
        level: u8,
    },
    JoinPairs,
    Map,
    Shuffle,
    MergeSegments,
    Reduce,
    Cache,
    MapJoin,
    Exchange {
        side: Side,
    },
    /// The heading of the two `Exchange` phases, which run at the same time.
    Exchanges,
    Broadcast,
    JoinTasks,
    Scan,
    /// The extra scan of a preserved table for unmatched rows.
    ScanUnmatched,
    /// `Fill` and `ProbeFill` are the two halves of each round of a hash join that refills its table.
    Fill,
    ProbeFill,
    Distributed(DistributedPhase),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DistributedPhase {
    CollectKeys,
    SendKeys,
    BuildFilter,
    SendFilter,
    /// The right table's machine finds the rows that may match.
    Reduce,
    /// Each machine scans its rows, and chooses a destination for each.
    Route,
    SendRows,
    LocalJoins,
    SendResult,
}

impl Phase {
    /// Returns the phase that the user sees. Building an index has several internal phases, each with its own diagram,
    /// but is shown as one phase. The rounds of a refilled hash table are also shown as one phase.
    pub fn heading(self) -> Phase {
        match self {
            Phase::CollectEntries | Phase::SortEntries { .. } => Phase::BuildTree,
            Phase::ProbeFill => Phase::Fill,
            other => other,
        }
    }
}
