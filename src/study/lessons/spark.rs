//! The Spark lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::SparkLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "spark-sort-merge",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=spark frames=4 partitions=2 broadcast_threshold=-1",
        change: "partitions=3",
        text: [&MergeTitle, &MergeQuestion, &MergeTakeaway, &MergeTry, &MergeTried],
        bookmarks: &[
            (StepKind::Write, 1, &MergeExchange),
            (StepKind::Sorted, 3, &MergeSort),
            (StepKind::Rewind, 1, &MergeRewind),
        ],
    },
    Entry {
        id: "spark-broadcast",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=spark frames=4 partitions=2 broadcast_threshold=50",
        change: "broadcast_threshold=20",
        text: [&BroadcastTitle, &BroadcastQuestion, &BroadcastTakeaway, &BroadcastTry, &BroadcastTried],
        bookmarks: &[(StepKind::Phase, 1, &BroadcastChoice), (StepKind::Send, 2, &BroadcastCopy)],
    },
    Entry {
        id: "spark-shuffled-hash",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=spark frames=4 partitions=2 strategy=shuffled-hash",
        change: "partitions=1",
        text: [&HashTitle, &HashQuestion, &HashTakeaway, &HashTry, &HashTried],
        bookmarks: &[(StepKind::Insert, 1, &HashBuild), (StepKind::Probe, 1, &HashProbe)],
    },
    Entry {
        id: "spark-bucketed",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=spark frames=4 partitions=2 broadcast_threshold=-1 left.buckets=2",
        change: "right.buckets=2",
        text: [&BucketedTitle, &BucketedQuestion, &BucketedTakeaway, &BucketedTry, &BucketedTried],
        bookmarks: &[(StepKind::Phase, 1, &BucketedExchange), (StepKind::Sorted, 2, &BucketedSort)],
    },
];
