//! A scenario's `options`: their names, ranges and defaults. One table drives the reader, the writer and the controls.

use super::{Algorithm, Scenario, limits};
use crate::data::hash::HashFunction;
use crate::data::{Choice, choices};

choices!(Setting {
    Replacement = "replacement",
    Fanout = "fanout",
    BuildIndex = "build_index",
    Rewind = "rewind",
    FuseLastPass = "fuse_last_pass",
    Hash = "hash",
    BloomBits = "bloom_bits",
    BloomHashes = "bloom_hashes",
    Table = "table",
    Materialize = "materialize",
    EntriesPerPage = "entries_per_page",
    Partitions = "partitions",
    Reducers = "reducers",
    RowsPerSplit = "rows_per_split",
    BPosition = "b_position",
    ABeforeB = "a_before_b",
    Partitioner = "partitioner",
    SortComparator = "sort_comparator",
    GroupingComparator = "grouping_comparator",
    Reducer = "reducer",
    BucketingVersion = "bucketing_version",
    Strategy = "strategy",
    BroadcastThreshold = "broadcast_threshold",
});

// The first value of each is its default.
choices!(Replacement { None = "none", Lru = "lru", Mru = "mru", });
choices!(Growth { Static = "static", Dynamic = "dynamic", });
choices!(Materialize { Early = "early", Late = "late", });
choices!(BPosition { Last = "last", First = "first", Between = "between", });
choices!(ReducerKind { Streaming = "streaming", Buffering = "buffering", });
choices!(Strategy { Auto = "auto", SortMerge = "sort-merge", ShuffledHash = "shuffled-hash", Broadcast = "broadcast", });

/// `spark.sql.autoBroadcastJoinThreshold`, in bytes.
const SPARK_BROADCAST_THRESHOLD: i32 = 10 * 1024 * 1024;

/// What a setting may hold. Every value is kept as an integer: 0 or 1, the count, or the word's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Flag,
    Count { min: i32, max: i32 },
    Words(&'static [&'static str]),
}

/// The settings that a scenario gives; the rest take their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options([Option<i32>; Setting::WORDS.len()]);

impl Options {
    pub fn given(&self, setting: Setting) -> Option<i32> {
        self.0[setting as usize]
    }

    pub fn set(&mut self, setting: Setting, value: Option<i32>) {
        self.0[setting as usize] = value;
    }
}

impl Scenario {
    pub fn domain(&self, setting: Setting) -> Domain {
        let count = |min, max: u32| Domain::Count { min, max: max as i32 };
        match setting {
            Setting::BuildIndex | Setting::Rewind | Setting::FuseLastPass => Domain::Flag,
            Setting::Partitioner | Setting::SortComparator | Setting::GroupingComparator => Domain::Flag,
            Setting::Replacement => Domain::Words(Replacement::WORDS),
            Setting::Hash => Domain::Words(HashFunction::WORDS),
            Setting::Table => Domain::Words(Growth::WORDS),
            Setting::Materialize => Domain::Words(Materialize::WORDS),
            Setting::BPosition => Domain::Words(BPosition::WORDS),
            Setting::Reducer => Domain::Words(ReducerKind::WORDS),
            Setting::Strategy => Domain::Words(Strategy::WORDS),
            Setting::Fanout => count(2, limits::ROWS),
            Setting::BloomBits => count(0, limits::BLOOM_BITS),
            Setting::BloomHashes => count(1, limits::BLOOM_HASHES),
            Setting::EntriesPerPage | Setting::RowsPerSplit | Setting::ABeforeB => count(1, limits::ROWS),
            Setting::Partitions if self.algorithm == Algorithm::Spark => count(1, limits::TASKS),
            Setting::Partitions if self.algorithm == Algorithm::HybridHash => count(1, self.frames - 1),
            Setting::Partitions => count(2, self.frames - 1),
            Setting::Reducers => count(1, limits::TASKS),
            Setting::BucketingVersion => count(1, 2),
            Setting::BroadcastThreshold => count(-1, i32::MAX as u32),
        }
    }

    pub fn value(&self, setting: Setting) -> i32 {
        self.options.given(setting).unwrap_or_else(|| match setting {
            Setting::Rewind | Setting::Partitioner | Setting::SortComparator | Setting::GroupingComparator => 1,
            Setting::ABeforeB => 1,
            Setting::BloomHashes | Setting::Reducers | Setting::BucketingVersion => 2,
            Setting::Fanout => 4,
            Setting::EntriesPerPage => 4 * self.tables.left.rows_per_page as i32,
            Setting::Partitions if self.algorithm == Algorithm::Spark => 3,
            Setting::Partitions => self.frames as i32 - 1,
            Setting::RowsPerSplit => self.tables.left.row_count().max(self.tables.right.row_count()).max(1) as i32,
            Setting::BroadcastThreshold => SPARK_BROADCAST_THRESHOLD,
            _ => 0,
        })
    }

    pub fn flag(&self, setting: Setting) -> bool {
        self.value(setting) != 0
    }

    pub fn count(&self, setting: Setting) -> u32 {
        self.value(setting) as u32
    }

    pub fn choice<T: Choice>(&self, setting: Setting) -> T {
        T::ALL[self.value(setting) as usize]
    }

    /// The same tables under another algorithm, with the settings that mean the same there.
    pub fn under(&self, algorithm: Algorithm) -> Scenario {
        let mut options = Options::default();
        for &setting in algorithm.settings() {
            if setting != Setting::Partitions || algorithm == self.algorithm {
                options.set(setting, self.options.given(setting));
            }
        }
        let mut scenario = Scenario { algorithm, options, ..self.clone() };
        if algorithm != self.algorithm {
            scenario.fit_fanout();
        }
        scenario
    }

    /// Gives an index nodes of at least a page's rows, where the default fanout would make it far too deep.
    pub fn fit_fanout(&mut self) {
        self.options.set(Setting::Fanout, None);
        let rows = self.tables.right.rows_per_page as i32;
        if self.algorithm == Algorithm::IndexNestedLoop && rows > self.value(Setting::Fanout) {
            self.options.set(Setting::Fanout, Some(rows));
        }
    }

    /// The same scenario with another B, and no more partitions than that leaves room for.
    pub fn with_frames(&self, frames: u32) -> Scenario {
        let mut scenario = Scenario { frames, ..self.clone() };
        if let Domain::Count { max, .. } = scenario.domain(Setting::Partitions) {
            scenario
                .options
                .set(Setting::Partitions, self.options.given(Setting::Partitions).map(|count| count.min(max)));
        }
        scenario
    }
}
