//! The single-machine joins: a file for each algorithm, with its formula beside it.

mod formula;
pub mod grace;
pub mod hash;
pub mod hybrid;
pub mod index_nested_loop;
pub mod nested_loop;
pub mod sort_merge;

pub use formula::{Cause, Differences, Formula, Sizes, Textbook};
