//! The messages and their English. `phrase.rs` explains the templates.

mod cluster_steps;
mod code;
mod lessons;
mod names;
mod problems;
mod steps;
mod working;

pub use cluster_steps::ClusterStep;
pub use code::Code;
pub use lessons::*;
pub use names::Name;
pub use problems::{Notice, Problem};
pub use steps::{HashStep, SortStep, Step};
pub use working::Working;
