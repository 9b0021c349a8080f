//! Disk, pages and the buffer pool. This is the only place that counts IO.

mod pile;
mod pool;
mod replacer;
mod writer;

pub use pile::{PageId, Pile, PileId, Role, Row, Spot};
pub use pool::{FrameId, Io, Page, Pool};
pub use writer::Writer;

/// A stable sort by a rank of each item. Every sort in the engine goes through one integer sort, which keeps the page small.
pub fn sort_rows<T: Copy>(items: &mut Vec<T>, rank: impl Fn(&T) -> u64) {
    const POSITION_BITS: u32 = 24;
    let mut order: Vec<i64> =
        items.iter().zip(0..).map(|(item, at)| (rank(item) << POSITION_BITS | at) as i64).collect();
    order.sort_unstable();
    *items = order.iter().map(|ranked| items[(ranked & ((1 << POSITION_BITS) - 1)) as usize]).collect();
}
