//! The hash function of one level of a hash join.

use super::murmur;
use crate::scenario::{HashFunction, Scenario, Setting};
use crate::tables::{Key, KeyValue, Tables};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hasher {
    Murmur {
        seed: u8,
    },
    /// For working by hand, on integer keys: ⌊key / divisor⌋.
    Mod {
        divisor: u64,
    },
}

impl Hasher {
    pub fn first(scenario: &Scenario) -> Hasher {
        match scenario.choice(Setting::Hash) {
            HashFunction::Murmur => Hasher::Murmur { seed: 0 },
            HashFunction::Mod => Hasher::Mod { divisor: 1 },
        }
    }

    /// A function that tells apart keys which this one sent to the same of `slots` places.
    pub fn next(self, slots: u32) -> Hasher {
        match self {
            Hasher::Murmur { seed } => Hasher::Murmur { seed: seed + 1 },
            Hasher::Mod { divisor } => Hasher::Mod { divisor: divisor.saturating_mul(slots.into()) },
        }
    }

    pub fn hash(self, tables: &Tables, key: Key) -> i64 {
        match (self, tables.key_value(key)) {
            (Hasher::Murmur { seed }, key) => murmur::of_key(key, seed.into()).into(),
            (Hasher::Mod { divisor }, KeyValue::Integer(key)) => match i64::try_from(divisor) {
                Ok(divisor) => key.div_euclid(divisor),
                Err(_) => -i64::from(key < 0),
            },
            (Hasher::Mod { .. }, KeyValue::Text(_)) => unreachable!("mod is refused for text keys"),
        }
    }

    pub fn slot(self, tables: &Tables, key: Key, slots: u32) -> u32 {
        self.hash(tables, key).rem_euclid(slots.into()) as u32
    }
}
