//! Events, the state that they fold into, and seeking.

mod event;
mod recorder;
mod state;
mod timeline;

pub use event::{Counter, Counters, Discard, Event, Phase};
pub use recorder::{Grain, Recorder, Tape};
pub use state::{Frame, State};
pub use timeline::{Stride, Timeline};
