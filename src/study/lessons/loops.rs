//! The nested loop lessons.

use super::data::*;
use super::{Entry, StepKind};
use crate::text::LoopLesson::*;

pub static LESSONS: &[Entry] = &[
    Entry {
        id: "simple-loop",
        tables: [(CUSTOMERS, 4), (ORDERS, 6)],
        setup: "algorithm=simple-nested-loop frames=3",
        change: "algorithm=page-nested-loop",
        text: [&SimpleTitle, &SimpleQuestion, &SimpleTakeaway, &SimpleTry, &SimpleTried],
        bookmarks: &[(StepKind::Emit, 1, &SimpleMatch), (StepKind::ReadAgain, 1, &SimpleRescan)],
    },
    Entry {
        id: "page-loop",
        tables: [(CUSTOMERS, 4), (ORDERS, 6)],
        setup: "algorithm=page-nested-loop frames=3",
        change: "frames=6",
        text: [&PageTitle, &PageQuestion, &PageTakeaway, &PageTry, &PageTried],
        bookmarks: &[(StepKind::Emit, 1, &PageShared), (StepKind::ReadAgain, 1, &PageRescan)],
    },
    Entry {
        id: "block-loop",
        tables: [(CUSTOMERS, 8), (ORDERS, 6)],
        setup: "algorithm=block-nested-loop frames=4",
        change: "frames=6",
        text: [&BlockTitle, &BlockQuestion, &BlockTakeaway, &BlockTry, &BlockTried],
        bookmarks: &[(StepKind::Read, 2, &BlockFull), (StepKind::ReadAgain, 1, &BlockRescan)],
    },
    Entry {
        id: "outer-table",
        tables: [(ORDERS, 10), (CUSTOMERS, 4)],
        setup: "algorithm=block-nested-loop frames=4",
        change: "swap",
        text: [&OuterTitle, &OuterQuestion, &OuterTakeaway, &OuterTry, &OuterTried],
        bookmarks: &[(StepKind::Read, 3, &OuterInner), (StepKind::ReadAgain, 3, &OuterLastBlock)],
    },
    Entry {
        id: "lru-flooding",
        tables: [(CUSTOMERS, 6), (ORDERS, 6)],
        setup: "algorithm=page-nested-loop frames=4 replacement=lru",
        change: "replacement=mru",
        text: [&FloodTitle, &FloodQuestion, &FloodTakeaway, &FloodTry, &FloodTried],
        bookmarks: &[(StepKind::Read, 4, &FloodEvict), (StepKind::ReadAgain, 1, &FloodBehind)],
    },
    Entry {
        id: "index-lookup",
        tables: [(ORDERS, 3), (CUSTOMERS, 9)],
        setup: "algorithm=index-nested-loop frames=4 fanout=3 right.sorted=true",
        change: "build_index=true",
        text: [&IndexTitle, &IndexQuestion, &IndexTakeaway, &IndexTry, &IndexTried],
        bookmarks: &[
            (StepKind::Descend, 1, &IndexRoot),
            (StepKind::Found, 1, &IndexLeaf),
            (StepKind::Lookup, 2, &IndexAgain),
        ],
    },
    Entry {
        id: "unclustered",
        tables: [(CUSTOMERS, 2), (ALTERNATING_ORDERS, 8)],
        setup: "algorithm=index-nested-loop frames=4",
        change: "right.sorted=true",
        text: [&UnclusteredTitle, &UnclusteredQuestion, &UnclusteredTakeaway, &UnclusteredTry, &UnclusteredTried],
        bookmarks: &[(StepKind::Found, 1, &UnclusteredScattered), (StepKind::Read, 10, &UnclusteredWasted)],
    },
];
