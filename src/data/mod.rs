//! Tables as values: sides, cells, types, grids, generated rows, reading files, and every hash function.

pub mod calendar;
mod cell;
mod choice;
pub mod decimal;
pub mod encoding;
mod generate;
mod grid;
pub mod hash;
pub mod import;
pub mod limits;
mod number;
mod shared;
mod side;
mod types;
mod value;

pub use cell::{Cell, KeyValue, composed, loosely, repeated_name, same_name};
pub use choice::Choice;
pub(crate) use choice::choices;
pub use generate::{Distribution, Generator};
pub use grid::Grid;
pub use number::{Number, shortest_decimal};
pub use shared::Shared;
pub use side::{Both, Side};
pub use types::{ColumnType, Digits, Inferred, OddCell, Type};
pub use value::Value;
