//! Events, the state that they fold into, and seeking.

mod event;
mod recorder;
mod state;
mod tape;
mod timeline;

pub use event::{Counter, Counters, Discard, Event, Phase};
pub use recorder::Recorder;
pub use state::{Frame, State};
pub use tape::{Grain, Tape};
pub use timeline::{Stride, Timeline};
