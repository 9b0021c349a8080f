//! The hash join lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::HashLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "hash-join",
        tables: [(CUSTOMERS, 5), (ORDERS, 6)],
        setup: "algorithm=hash frames=5 hash=mod",
        change: "table=dynamic",
        text: [&BasicTitle, &BasicQuestion, &BasicTakeaway, &BasicTry, &BasicTried],
        bookmarks: &[
            (StepKind::Insert, 1, &BasicBucket),
            (StepKind::Insert, 4, &BasicCollision),
            (StepKind::Probe, 1, &BasicProbe),
        ],
    },
    Entry {
        id: "bloom-filter",
        tables: [(CUSTOMERS, 4), (ORDERS, 8)],
        setup: "algorithm=hash frames=4 hash=mod bloom_bits=12",
        change: "bloom_bits=4",
        text: [&BloomTitle, &BloomQuestion, &BloomTakeaway, &BloomTry, &BloomTried],
        bookmarks: &[
            (StepKind::BloomAdd, 1, &BloomAdd),
            (StepKind::BloomPass, 6, &BloomMaybe),
            (StepKind::Discard, 1, &BloomNo),
        ],
    },
    Entry {
        id: "materialisation",
        tables: [(CUSTOMERS, 8), (REFERRED_ORDERS, 6)],
        setup: "algorithm=hash frames=4 hash=mod materialize=late",
        change: "right.key=buyer",
        text: [&LateTitle, &LateQuestion, &LateTakeaway, &LateTry, &LateTried],
        bookmarks: &[(StepKind::Phase, 2, &LateSmall), (StepKind::Read, 6, &LateFetch)],
    },
    Entry {
        id: "grace",
        tables: [(CUSTOMERS, 8), (ORDERS, 8)],
        setup: "algorithm=grace-hash frames=4 hash=mod partitions=2",
        change: "algorithm=hash partitions=",
        text: [&GraceTitle, &GraceQuestion, &GraceTakeaway, &GraceTry, &GraceTried],
        bookmarks: &[
            (StepKind::Write, 1, &GraceFlush),
            (StepKind::Phase, 2, &GraceAlike),
            (StepKind::Pair, 1, &GracePair),
        ],
    },
    Entry {
        id: "root-n",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=grace-hash frames=4 hash=mod both.rows_per_page=1",
        change: "frames=3",
        text: [&RootTitle, &RootQuestion, &RootTakeaway, &RootTry, &RootTried],
        bookmarks: &[(StepKind::Route, 3, &RootCount), (StepKind::Pair, 1, &RootSize)],
    },
    Entry {
        id: "grace-count",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=grace-hash frames=4 hash=mod partitions=2",
        change: "both.rows_per_page=3",
        text: [&CountTitle, &CountQuestion, &CountTakeaway, &CountTry, &CountTried],
        bookmarks: &[(StepKind::Write, 3, &CountPartFilled), (StepKind::Phase, 3, &CountTwice)],
    },
    Entry {
        id: "recursive-grace",
        tables: [(MOSTLY_EVEN_CUSTOMERS, 6), (ORDERS, 8)],
        setup: "algorithm=grace-hash frames=3 hash=mod partitions=2",
        change: "frames=4",
        text: [&RecursiveTitle, &RecursiveQuestion, &RecursiveTakeaway, &RecursiveTry, &RecursiveTried],
        bookmarks: &[(StepKind::Pair, 1, &RecursiveTogether), (StepKind::Route, 16, &RecursiveApart)],
    },
    Entry {
        id: "hot-key",
        tables: [(HOT_ORDERS, 6), (HOT_CARDS, 6)],
        setup: "algorithm=grace-hash frames=3 hash=mod partitions=2",
        change: "frames=4",
        text: [&HotTitle, &HotQuestion, &HotTakeaway, &HotTry, &HotTried],
        bookmarks: &[(StepKind::Route, 16, &HotStuck), (StepKind::Pair, 4, &HotLoop)],
    },
    Entry {
        id: "hybrid-hash",
        tables: [(CUSTOMERS, 8), (ORDERS, 8)],
        setup: "algorithm=hybrid-hash frames=5 hash=mod",
        change: "frames=6",
        text: [&HybridTitle, &HybridQuestion, &HybridTakeaway, &HybridTry, &HybridTried],
        bookmarks: &[
            (StepKind::Route, 1, &HybridShare),
            (StepKind::Emit, 1, &HybridEarly),
            (StepKind::Phase, 3, &HybridRest),
        ],
    },
];
