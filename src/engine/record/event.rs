//! The events that an algorithm reports as it runs. Events are small, and carry ids instead of text.

use super::{Counter, FrameId, Io, Location, PageId, Phase, PileId};
use crate::data::{Both, Side};
use serde::{Deserialize, Serialize};

/// Why a row is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Discard {
    NullKey,
    BloomFilter,
    Filter,
    /// Spark's Filter also drops a row that cannot satisfy the join's non-key condition because of a NULL.
    NullInCondition,
    /// A semijoin has not received the row's key.
    KeyNotSent,
    /// The table is replicated, and another machine joins its own copy of the row.
    OtherCopy,
}

/// How a join learns that a row has no match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnmatchedCause {
    NullKey,
    BloomFilter,
    /// The row's own search has ended: an inner scan, an index lookup, a probe, or a reducer's check of its buffer.
    Searched,
    /// All rows of the other table have been processed, and the row's matched flag is still clear.
    Unmarked,
    /// A merge pointer has moved past the row.
    PassedBy,
    /// The other input is empty or has ended.
    NothingLeft,
}

/// One action of an algorithm.
/// Values are absolute and never increments, so the last event of a kind can replace the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Begin(Phase),
    Finish(Io),
    Count(Counter, u64),

    // The buffer pool.
    Read {
        page: PageId,
        frame: FrameId,
        again: bool,
        /// Whether the page was pipelined from a child operator, and so cost no I/O.
        piped: bool,
    },
    Write {
        page: PageId,
        frame: FrameId,
    },
    Hit {
        page: PageId,
        frame: FrameId,
    },
    Claim {
        frame: FrameId,
        page: PageId,
    },
    Keep {
        frame: FrameId,
    },
    Free {
        frame: FrameId,
    },
    OutputFrame,
    /// The output frame is written as a page of the result.
    WriteResult {
        number: u32,
    },

    // Any join.
    /// Two rows match. A semi join adds only the left row to the result.
    Emit {
        left: Location,
        right: Location,
    },
    Compare {
        left: Location,
        right: Location,
    },
    /// Two rows with equal keys fail this predicate of the join's non-key condition.
    Reject {
        left: Location,
        right: Location,
        predicate: u8,
    },
    /// An anti join finds a match, which keeps the left row out of the result.
    Exclude {
        left: Location,
        right: Location,
    },
    /// An unmatched row is added to the result.
    EmitUnmatched {
        at: Location,
        why: UnmatchedCause,
    },
    /// The scan for unmatched rows skips a row whose matched flag is set.
    Skip {
        at: Location,
    },
    /// A semi or anti join has found a match for every left row in memory, so the inner scan stops early.
    StopScan {
        unread_pages: u32,
    },
    Discard {
        at: Location,
        why: Discard,
    },
    /// A row is copied to another pile, as the next row of a merged run, an index entry, or a row that passed a filter.
    Move {
        from: Location,
        to: Location,
    },
    /// The rows that start at `from` have been sorted into the pile `to`.
    Sorted {
        from: Location,
        to: PileId,
    },

    // The merge. `rank` is the position in the whole sorted table, and `to` is `None` past the table's end.
    Point {
        side: Side,
        to: Option<Location>,
        rank: u32,
    },
    Mark {
        at: Location,
    },
    Unmark,
    Rewind {
        from: Option<Location>,
        reads: u32,
        /// Whether the rewind is to find the unmatched right rows, and not to join another left row.
        for_unmatched: bool,
    },
    /// The left pointer is on a key that has just been joined, and the rewind is off.
    NoRewind {
        at: Location,
    },

    // The index.
    Lookup {
        at: Location,
    },
    Descend {
        entry: Location,
    },
    Found {
        first: Location,
        matches: u32,
    },
    /// A page of a hash index has no entry for the key. `is_absent` is set if this was the bucket's last page and no
    /// earlier page had an entry.
    Miss {
        page: PageId,
        is_absent: bool,
    },

    // Hashing.
    Route {
        from: Location,
        to: Location,
    },
    /// The in-memory partition of a hybrid hash join no longer fits, and spills `rows` rows to disk.
    Spill {
        rows: u32,
    },
    /// After a spill, the rows that stay in memory are packed into a new pile, which ends at `end`.
    Repack {
        end: Location,
    },
    /// The join starts work on a pair of partitions.
    Pair {
        node: u32,
    },
    Table {
        pile: PileId,
        buckets: u32,
    },
    Insert {
        from: Location,
        to: Location,
    },
    Rehash {
        buckets: u32,
    },
    Probe {
        at: Location,
        matches: u32,
    },
    BloomAdd {
        at: Location,
    },
    BloomPass {
        at: Location,
    },

    // The cluster.
    /// The events that follow are this task's.
    Turn {
        task: u32,
    },
    /// The modelled time of the events that follow, and the phase that their task is in.
    Clock {
        seconds: f64,
        phase: Phase,
    },
    /// The current task has no more events.
    TaskEnds,
    Task {
        task: u32,
    },
    Prune {
        pile: PileId,
    },
    Map {
        from: Location,
        to: Location,
    },
    Assign {
        at: Location,
        reducer: u32,
    },
    Send {
        from: PileId,
        to: Location,
    },
    /// A task cannot sort the `pages` of a pile in its memory, so an external sort does this I/O.
    SortSpills {
        pile: PileId,
        pages: u32,
        io: Io,
    },
    /// A reducer drops its buffered rows before position `kept`.
    Release {
        kept: u32,
    },
    /// A call of `reduce` begins. Its values start at `first`, and the rows that it buffers start at position `held`.
    Call {
        first: Location,
        values: u32,
        held: u32,
    },
    /// A reducer takes a value and finds `matching_rows` rows of the other table in its buffer. `held` is the buffer's end.
    Take {
        at: Location,
        matching_rows: u32,
        held: Location,
    },

    // The distributed join.
    /// The next step is the transfer with this index.
    Transfer {
        index: u32,
    },
    /// A Bloom filter or a part of the result crosses the network. Unlike what `Send` carries, neither is a pile.
    Deliver,
    /// A machine joins its rows with a single-machine algorithm, which does this I/O.
    LocalJoin {
        machine: u32,
        io: Io,
    },
}

impl Event {
    /// Whether the event is a step of its own. Any other event belongs to the next step.
    pub fn is_step(&self) -> bool {
        use Event::*;
        !matches!(
            self,
            Count(..) | Claim { .. } | Keep { .. } | Free { .. } | OutputFrame | Point { .. } | Unmark | Table { .. }
        ) && !matches!(self, Turn { .. } | Clock { .. } | TaskEnds | Release { .. } | Transfer { .. })
    }

    /// Whether the event adds a row to the result.
    pub fn gives_result(&self) -> bool {
        matches!(self, Event::Emit { .. } | Event::EmitUnmatched { .. })
    }

    /// The two rows that the event compares, whether or not they match.
    pub fn compared(&self) -> Option<Both<Location>> {
        use Event::*;
        match *self {
            Compare { left, right } | Emit { left, right } | Exclude { left, right } | Reject { left, right, .. } => {
                Some(Both { left, right })
            }
            _ => None,
        }
    }

    /// The row that the event is about. For an event about two rows, this is the left row.
    pub fn row(&self) -> Option<Location> {
        use Event::*;
        match *self {
            Insert { from, .. } | Route { from, .. } | Move { from, .. } | Map { from, .. } => Some(from),
            Found { first, .. } | Call { first, .. } => Some(first),
            Mark { at } | NoRewind { at } | Lookup { at } | BloomAdd { at } | BloomPass { at } | Skip { at } => {
                Some(at)
            }
            EmitUnmatched { at, .. } | Probe { at, .. } | Discard { at, .. } | Assign { at, .. } | Take { at, .. } => {
                Some(at)
            }
            _ => self.compared().map(|pair| pair.left),
        }
    }

    pub fn is_io(&self) -> bool {
        matches!(self, Event::Read { .. } | Event::Write { .. } | Event::WriteResult { .. })
    }

    /// Whether a log with `Granularity::Io` keeps every event of this kind.
    pub fn is_page_level(&self) -> bool {
        use Event::*;
        self.is_io()
            || matches!(self, Begin(_) | Finish(_) | Claim { .. } | Free { .. } | OutputFrame | Sorted { .. })
            || matches!(self, Repack { .. } | Turn { .. } | SortSpills { .. } | Deliver | LocalJoin { .. })
            || matches!(self, Spill { .. } | Pair { .. } | Table { .. } | Task { .. } | Prune { .. } | Send { .. })
    }

    pub fn is_key_moment(&self) -> bool {
        use Event::*;
        matches!(self, Begin(_) | Finish(_) | Rewind { .. } | NoRewind { .. } | Sorted { .. } | Lookup { .. })
            || matches!(self, Spill { .. } | Pair { .. } | Rehash { .. } | Task { .. } | Prune { .. } | Call { .. })
            || matches!(self, SortSpills { .. } | LocalJoin { .. })
    }

    /// Whether this event overwrites all of `earlier`'s effect on the replayed state.
    pub fn supersedes(&self, earlier: &Event) -> bool {
        match (self, earlier) {
            (Event::Count(counter, _), Event::Count(other, _)) => counter == other,
            (Event::Point { side, .. }, Event::Point { side: other, .. }) => side == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(earlier),
        }
    }
}
