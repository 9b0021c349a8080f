//! Every hash function: the single-machine joins', and those of Hadoop, Hive and Spark.

pub mod engines;
mod hasher;
pub mod murmur;

pub use hasher::{HashFunction, Hasher};
