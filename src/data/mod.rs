//! Tables as values: sides, cells, grids, generated rows, reading files, and every hash function.

mod cell;
mod choice;
mod generate;
mod grid;
pub mod hash;
pub mod import;
pub mod limits;
mod lines;
mod side;

pub use cell::{Cell, KeyValue};
pub use choice::Choice;
pub(crate) use choice::choices;
pub use generate::{Distribution, Generator};
pub use grid::Grid;
pub use side::{Both, Side};
