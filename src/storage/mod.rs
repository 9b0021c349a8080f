//! Disk, pages and the buffer pool. This is the only place that counts IO.

mod pile;
mod pool;
mod replacer;
mod writer;

pub use pile::{PageId, Pile, PileId, Role, Row, Spot};
pub use pool::{FrameId, Io, Page, Pool};
pub use writer::Writer;
