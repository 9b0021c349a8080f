//! The sort-merge lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::SortLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "rewind",
        tables: [(PAIRED_ORDERS, 6), (PAIRED_CARDS, 6)],
        setup: "algorithm=sort-merge frames=4 both.sorted=true",
        change: "rewind=false",
        text: [&RewindTitle, &RewindQuestion, &RewindTakeaway, &RewindTry, &RewindTried],
        bookmarks: &[
            (StepKind::Mark, 1, &RewindMark),
            (StepKind::Rewind, 1, &RewindBack),
            (StepKind::Compare, 3, &RewindNewKey),
        ],
    },
    Entry {
        id: "rewind-io",
        tables: [(TRIPLE_ORDERS, 4), (TRIPLE_CARDS, 4)],
        setup: "algorithm=sort-merge frames=3 both.sorted=true",
        change: "frames=4",
        text: [&RereadTitle, &RereadQuestion, &RereadTakeaway, &RereadTry, &RereadTried],
        bookmarks: &[
            (StepKind::Read, 3, &RereadEvict),
            (StepKind::Rewind, 1, &RereadFirst),
            (StepKind::Rewind, 2, &RereadSecond),
        ],
    },
    Entry {
        id: "more-rows",
        tables: [(TRIPLE_ORDERS, 4), (TRIPLE_CARDS, 4)],
        setup: "algorithm=sort-merge frames=4 both.sorted=true",
        change: "right.filter.column=card right.filter.equals=visa",
        text: [&MoreRowsTitle, &MoreRowsQuestion, &MoreRowsTakeaway, &MoreRowsTry, &MoreRowsTried],
        bookmarks: &[(StepKind::Emit, 3, &MoreRowsOneOrder), (StepKind::Emit, 9, &MoreRowsOneKey)],
    },
    Entry {
        id: "sort-then-merge",
        tables: [(SHUFFLED_CUSTOMERS, 10), (ORDERS, 8)],
        setup: "algorithm=sort-merge frames=4",
        change: "fuse_last_pass=true",
        text: [&UnsortedTitle, &UnsortedQuestion, &UnsortedTakeaway, &UnsortedTry, &UnsortedTried],
        bookmarks: &[
            (StepKind::Sorted, 1, &UnsortedRun),
            (StepKind::Phase, 2, &UnsortedPass),
            (StepKind::Phase, 4, &UnsortedMerge),
        ],
    },
    Entry {
        id: "two-pass-sort",
        tables: [(SHUFFLED_CUSTOMERS, 7), (ORDERS, 4)],
        setup: "algorithm=sort-merge frames=3 left.rows_per_page=1 right.sorted=true",
        change: "frames=4",
        text: [&TwoPassTitle, &TwoPassQuestion, &TwoPassTakeaway, &TwoPassTry, &TwoPassTried],
        bookmarks: &[
            (StepKind::Sorted, 3, &TwoPassRuns),
            (StepKind::Phase, 2, &TwoPassFanIn),
            (StepKind::Phase, 3, &TwoPassExtra),
        ],
    },
    Entry {
        id: "sort-or-hash",
        tables: [(HOT_ORDERS, 6), (HOT_CARDS, 6)],
        setup: "algorithm=sort-merge frames=3 both.sorted=true",
        change: "algorithm=grace-hash hash=mod",
        text: [&VersusTitle, &VersusQuestion, &VersusTakeaway, &VersusTry, &VersusTried],
        bookmarks: &[(StepKind::Phase, 1, &VersusSorted), (StepKind::Rewind, 1, &VersusSkew)],
    },
    Entry {
        id: "classic",
        tables: [GENERATED; 2],
        setup: "algorithm=sort-merge frames=102 both.generate.distinct=40000 left.generate.rows=100000 \
                left.rows_per_page=100 right.generate.rows=40000 right.rows_per_page=80",
        change: "algorithm=grace-hash",
        text: [&ClassicTitle, &ClassicQuestion, &ClassicTakeaway, &ClassicTry, &ClassicTried],
        bookmarks: &[
            (StepKind::Phase, 2, &ClassicRuns),
            (StepKind::Phase, 3, &ClassicHalf),
            (StepKind::Phase, 5, &ClassicMerge),
        ],
    },
];
