//! The record of a run: ids, I/O counts, events, and the recorder that stores the events.

mod counters;
mod event;
mod ids;
mod io;
mod log;
mod phase;
mod recorder;

pub use counters::{Counter, Counters};
pub use event::{Discard, Event, UnmatchedCause};
pub use ids::{FrameId, Location, PageId, PileId};
pub use io::{DiskHead, Io};
pub use log::{EventLog, Granularity};
pub use phase::{DistributedPhase, Phase};
pub use recorder::Recorder;
