//! The MapReduce lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::HadoopLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "reduce-side",
        tables: [(ITEMS, 6), (CATEGORIES, 3)],
        setup: "algorithm=reduce-side frames=3 left.key=code",
        change: "b_position=first",
        text: [&ReduceTitle, &ReduceQuestion, &ReduceTakeaway, &ReduceTry, &ReduceTried],
        bookmarks: &[
            (StepKind::Assign, 7, &ReduceMeet),
            (StepKind::Take, 3, &ReduceWait),
            (StepKind::Take, 9, &ReduceUnmatched),
        ],
    },
    Entry {
        id: "secondary-sort",
        tables: [(ITEMS, 6), (CATEGORIES, 3)],
        setup: "algorithm=secondary-sort frames=3 left.key=code",
        change: "sort_comparator=false",
        text: [&SecondaryTitle, &SecondaryQuestion, &SecondaryTakeaway, &SecondaryTry, &SecondaryTried],
        bookmarks: &[
            (StepKind::Assign, 7, &SecondaryPartitioner),
            (StepKind::Sorted, 3, &SecondaryOrder),
            (StepKind::Call, 1, &SecondaryGroup),
        ],
    },
    Entry {
        id: "composite-key",
        tables: [(ITEMS, 6), (CATEGORIES, 3)],
        setup: "algorithm=secondary-sort frames=3 left.key=code partitioner=false sort_comparator=false \
                grouping_comparator=false",
        change: "partitioner=true",
        text: [&CompositeTitle, &CompositeQuestion, &CompositeTakeaway, &CompositeTry, &CompositeTried],
        bookmarks: &[
            (StepKind::Assign, 1, &CompositeMachine),
            (StepKind::Sorted, 3, &CompositeOrder),
            (StepKind::Call, 1, &CompositeCall),
        ],
    },
    Entry {
        id: "map-side",
        tables: [(ITEMS, 6), (CATEGORIES, 3)],
        setup: "algorithm=map-side frames=4 left.key=code rows_per_split=4",
        change: "rows_per_split=2",
        text: [&MapTitle, &MapQuestion, &MapTakeaway, &MapTry, &MapTried],
        bookmarks: &[(StepKind::Send, 2, &MapCopy), (StepKind::Task, 2, &MapSetup)],
    },
    Entry {
        id: "map-side-wrong",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=map-side frames=5 rows_per_split=2",
        change: "frames=4",
        text: [&WrongTitle, &WrongQuestion, &WrongTakeaway, &WrongTry, &WrongTried],
        bookmarks: &[(StepKind::Send, 3, &WrongCopies), (StepKind::Task, 2, &WrongLoad)],
    },
    Entry {
        id: "skew",
        tables: [(SKEWED_ORDERS, 9), (CUSTOMERS, 3)],
        setup: "algorithm=reduce-side frames=4 reducers=3",
        change: "algorithm=map-side reducers= rows_per_split=3",
        text: [&SkewTitle, &SkewQuestion, &SkewTakeaway, &SkewTry, &SkewTried],
        bookmarks: &[(StepKind::Assign, 2, &SkewFollow), (StepKind::Task, 8, &SkewStraggler)],
    },
];
