//! What scenes are made of. Each part fills the rectangle that it is given, and zooms out until it fits.

pub mod bands;
mod buckets;
mod cells;
pub mod chips;
pub mod frames;
mod list;
pub mod pages;
mod pair_grid;
mod results;
pub mod shelves;
mod tape;
