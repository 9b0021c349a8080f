//! The Hive lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::HiveLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "pruning",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=bucket-map frames=4 both.buckets=1 left.partition_by=month left.filter.column=month \
                left.filter.equals=Mar",
        change: "left.partition_by=",
        text: [&PruneTitle, &PruneQuestion, &PruneTakeaway, &PruneTry, &PruneTried],
        bookmarks: &[(StepKind::Prune, 1, &PruneDirectory), (StepKind::Read, 3, &PruneRead)],
    },
    Entry {
        id: "small-files",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=bucket-map frames=4 bucketing_version=1 both.rows_per_page=4 both.buckets=1 \
                left.partition_by=cust",
        change: "left.partition_by= both.buckets=2",
        text: [&SmallTitle, &SmallQuestion, &SmallTakeaway, &SmallTry, &SmallTried],
        bookmarks: &[(StepKind::Send, 4, &SmallTasks), (StepKind::Read, 2, &SmallPages)],
    },
    Entry {
        id: "bucket-map",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=bucket-map frames=3 bucketing_version=1 both.buckets=2",
        change: "right.buckets=3",
        text: [&BucketTitle, &BucketQuestion, &BucketTakeaway, &BucketTry, &BucketTried],
        bookmarks: &[(StepKind::Send, 1, &BucketHalf), (StepKind::Task, 2, &BucketFits)],
    },
    Entry {
        id: "sort-merge-bucket",
        tables: [(ORDERS, 6), (CUSTOMERS, 6)],
        setup: "algorithm=sort-merge-bucket frames=3 bucketing_version=1 both.buckets=2",
        change: "algorithm=bucket-map",
        text: [&MergeTitle, &MergeQuestion, &MergeTakeaway, &MergeTry, &MergeTried],
        bookmarks: &[(StepKind::Mark, 1, &MergeStream), (StepKind::Task, 2, &MergeApart)],
    },
    Entry {
        id: "denormalised",
        tables: [(DATED_ORDERS, 8), (CUSTOMERS, 4)],
        setup: "algorithm=prejoined-scan frames=3",
        change: "algorithm=reduce-side",
        text: [&JoinedTitle, &JoinedQuestion, &JoinedTakeaway, &JoinedTry, &JoinedTried],
        bookmarks: &[(StepKind::Read, 1, &JoinedWide), (StepKind::Emit, 5, &JoinedRepeat)],
    },
];
