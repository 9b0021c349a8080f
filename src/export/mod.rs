//! What a run is written out as.

pub mod csv;
pub mod report;
