//! Generated key columns, the same on every platform.

use super::{Choice, choices};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

choices!(Distribution { Cycle = "cycle", Uniform = "uniform", Zipf = "zipf", });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generator {
    pub keys: Distribution,
    pub rows: u32,
    pub distinct: u32,
    /// The smallest key. Two tables share the keys in which their ranges overlap.
    pub offset: u32,
    pub seed: u64,
    /// Zipf's exponent: the key of rank k has weight 1 / k^skew.
    pub skew: f64,
}

impl Generator {
    pub const COLUMNS: [&str; 2] = ["id", "row"];

    pub fn cycle(rows: u32, distinct: u32) -> Generator {
        Generator { keys: Distribution::Cycle, rows, distinct, offset: 0, seed: 0, skew: 1.0 }
    }

    pub fn key_column(&self) -> Vec<i64> {
        let mut random = Pcg32::seed_from_u64(self.seed);
        let weights = if self.keys == Distribution::Zipf { self.cumulative_weights() } else { Vec::new() };
        let mut rank = |row: u32| match self.keys {
            Distribution::Cycle => row % self.distinct,
            Distribution::Uniform => (random.next_u64() % u64::from(self.distinct)) as u32,
            Distribution::Zipf => {
                let share = (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
                weights.partition_point(|&weight| weight < share * weights[weights.len() - 1]) as u32
            }
        };
        (0..self.rows).map(|row| i64::from(self.offset) + i64::from(rank(row))).collect()
    }

    /// The share of this table's possible keys that are among the other's.
    pub fn percent_matching(&self, other: Generator) -> u32 {
        let end = (self.offset + self.distinct).min(other.offset + other.distinct);
        let shared = u64::from(end.saturating_sub(self.offset.max(other.offset)));
        ((200 * shared / u64::from(self.distinct)).div_ceil(2)) as u32
    }

    /// The offset at which about that share matches, or as much of it as the other has keys for.
    pub fn offset_matching(&self, other: Generator, percent: u32) -> u32 {
        let shared = ((u64::from(self.distinct) * u64::from(percent) + 50) / 100) as u32;
        (other.offset + other.distinct - shared.min(other.distinct)).min(super::limits::DISTINCT_KEYS)
    }

    fn cumulative_weights(&self) -> Vec<f64> {
        let mut total = 0.0;
        let mut add = |rank: u32| {
            // The standard library's powf differs between platforms.
            total += libm::pow(rank.into(), -self.skew);
            total
        };
        (1..=self.distinct).map(&mut add).collect()
    }
}

impl Distribution {
    pub fn max_distinct(self) -> u32 {
        // Zipf keeps a weight for every key.
        if self == Distribution::Zipf { super::limits::ROWS } else { super::limits::DISTINCT_KEYS }
    }
}

#[cfg(test)]
mod tests {
    use super::Generator;

    #[test]
    fn the_share_of_matching_keys_reads_back_as_it_was_set() {
        let other = Generator { offset: 5, ..Generator::cycle(100, 40) };
        let share = |distinct, percent| {
            let generator = Generator::cycle(100, distinct);
            Generator { offset: generator.offset_matching(other, percent), ..generator }.percent_matching(other)
        };
        assert_eq!([share(20, 0), share(20, 35), share(20, 100), share(80, 100)], [0, 35, 100, 50]);
    }
}
