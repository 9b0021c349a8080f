//! What a run counts apart from its I/O, such as comparisons and the records that are sent.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counter {
    Results,
    Comparisons,
    ReadAgain,
    PoolHits,
    Rewinds,
    IndexProbes,
    IndexProbeReads,
    BloomOnes,
    BloomStopped,
    BloomFalsePositives,
    Fetches,
    MapInput,
    MapOutput,
    ReduceGroups,
    ReduceInput,
    NetworkRecords,
    NetworkBytes,
    SpilledPages,
    PeakHeld,
    /// This variant must stay last, because it determines the length of `Counters`.
    PeakWaiting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters([u64; Counter::PeakWaiting as usize + 1]);

impl std::ops::Index<Counter> for Counters {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl std::ops::IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}
