//! Tables as values: sides, cells, grids, generated rows, reading files, and every hash function.

mod cell;
mod choice;
pub mod encoding;
mod generate;
mod grid;
pub mod hash;
pub mod import;
pub mod limits;
mod number;
mod side;
mod value;

pub use cell::{Cell, KeyValue, composed, loosely, same_name};
pub use choice::Choice;
pub(crate) use choice::choices;
pub use generate::{Distribution, Generator};
pub use grid::Grid;
pub use number::{Number, shortest_decimal};
pub use side::{Both, Side};
pub use value::{Type, Value};
