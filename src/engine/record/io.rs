//! Pages moved between disk and frames.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Io {
    pub reads: u64,
    pub writes: u64,
}

impl Io {
    pub fn total(self) -> u64 {
        self.reads + self.writes
    }

    pub fn since(self, earlier: Io) -> Io {
        Io { reads: self.reads - earlier.reads, writes: self.writes - earlier.writes }
    }
}
