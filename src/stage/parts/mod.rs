//! What scenes are made of. Each part fills the rectangle that it is given, and zooms out until it fits.

pub mod bands;
mod buckets;
mod cells;
pub mod chips;
pub mod columns;
pub mod frames;
mod list;
mod named_piles;
pub mod pages;
mod pair_grid;
mod results;
