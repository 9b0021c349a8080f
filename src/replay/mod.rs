//! A finished run, stepped through: the state that its events fold into, and seeking.

mod moment;
mod pair_grid;
mod run;
mod state;
mod timeline;

pub use moment::Moment;
pub use pair_grid::PairGrid;
pub use run::{BLOOM_BITS_SHOWN, Run};
pub use state::{Frame, State};
pub use timeline::{StepSize, Timeline};

/// In place of the step of something that does not happen.
const NEVER: u32 = u32::MAX;
