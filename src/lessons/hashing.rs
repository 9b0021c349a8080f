//! The hash join lessons.

use super::data::*;
use super::{Cue, Lesson};
use crate::text::HashLesson::*;

pub static LESSONS: &[Lesson] = &[
    Lesson {
        id: "hash-join",
        tables: [(CUSTOMERS, 5), (ORDERS, 6)],
        setup: "algorithm=hash frames=5 hash=mod",
        change: "table=dynamic",
        text: [&BasicTitle, &BasicQuestion, &BasicTakeaway, &BasicTry, &BasicTried],
        bookmarks: &[(Cue::Insert, 1, &BasicBucket), (Cue::Insert, 4, &BasicCollision), (Cue::Probe, 1, &BasicProbe)],
    },
    Lesson {
        id: "bloom-filter",
        tables: [(CUSTOMERS, 4), (ORDERS, 8)],
        setup: "algorithm=hash frames=4 hash=mod bloom_bits=12",
        change: "bloom_bits=4",
        text: [&BloomTitle, &BloomQuestion, &BloomTakeaway, &BloomTry, &BloomTried],
        bookmarks: &[(Cue::BloomAdd, 1, &BloomAdd), (Cue::BloomPass, 6, &BloomMaybe), (Cue::Discard, 1, &BloomNo)],
    },
    Lesson {
        id: "materialisation",
        tables: [(CUSTOMERS, 8), (REFERRED_ORDERS, 6)],
        setup: "algorithm=hash frames=4 hash=mod materialize=late",
        change: "right.key=buyer",
        text: [&LateTitle, &LateQuestion, &LateTakeaway, &LateTry, &LateTried],
        bookmarks: &[(Cue::Phase, 2, &LateSmall), (Cue::Read, 6, &LateFetch)],
    },
    Lesson {
        id: "grace",
        tables: [(CUSTOMERS, 8), (ORDERS, 8)],
        setup: "algorithm=grace-hash frames=4 hash=mod partitions=2",
        change: "algorithm=hash partitions=",
        text: [&GraceTitle, &GraceQuestion, &GraceTakeaway, &GraceTry, &GraceTried],
        bookmarks: &[(Cue::Write, 1, &GraceFlush), (Cue::Phase, 2, &GraceAlike), (Cue::Pair, 1, &GracePair)],
    },
    Lesson {
        id: "root-n",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=grace-hash frames=4 hash=mod both.rows_per_page=1",
        change: "frames=3",
        text: [&RootTitle, &RootQuestion, &RootTakeaway, &RootTry, &RootTried],
        bookmarks: &[(Cue::Route, 3, &RootCount), (Cue::Pair, 1, &RootSize)],
    },
    Lesson {
        id: "grace-count",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=grace-hash frames=4 hash=mod partitions=2",
        change: "both.rows_per_page=3",
        text: [&CountTitle, &CountQuestion, &CountTakeaway, &CountTry, &CountTried],
        bookmarks: &[(Cue::Write, 3, &CountPartFilled), (Cue::Phase, 3, &CountTwice)],
    },
    Lesson {
        id: "recursive-grace",
        tables: [(MOSTLY_EVEN_CUSTOMERS, 6), (ORDERS, 8)],
        setup: "algorithm=grace-hash frames=3 hash=mod partitions=2",
        change: "frames=4",
        text: [&RecursiveTitle, &RecursiveQuestion, &RecursiveTakeaway, &RecursiveTry, &RecursiveTried],
        bookmarks: &[(Cue::Pair, 1, &RecursiveTogether), (Cue::Route, 16, &RecursiveApart)],
    },
    Lesson {
        id: "hot-key",
        tables: [(HOT_ORDERS, 6), (HOT_CARDS, 6)],
        setup: "algorithm=grace-hash frames=3 hash=mod partitions=2",
        change: "frames=4",
        text: [&HotTitle, &HotQuestion, &HotTakeaway, &HotTry, &HotTried],
        bookmarks: &[(Cue::Route, 16, &HotStuck), (Cue::Pair, 4, &HotLoop)],
    },
    Lesson {
        id: "hybrid-hash",
        tables: [(CUSTOMERS, 8), (ORDERS, 8)],
        setup: "algorithm=hybrid-hash frames=5 hash=mod",
        change: "frames=6",
        text: [&HybridTitle, &HybridQuestion, &HybridTakeaway, &HybridTry, &HybridTried],
        bookmarks: &[(Cue::Route, 1, &HybridShare), (Cue::Emit, 1, &HybridEarly), (Cue::Phase, 3, &HybridRest)],
    },
];
