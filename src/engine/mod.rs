//! Runs a scenario.

pub mod cluster;
pub mod joins;
pub mod operators;
pub mod record;
pub mod storage;
pub mod tables;

pub use operators::{Outcome, execute};
