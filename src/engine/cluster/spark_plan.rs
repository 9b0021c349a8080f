//! Spark's physical plan for the join: which strategy, and which sides need an Exchange.

use super::layout;
use crate::data::{Both, Side};
use crate::engine::tables::{Table, Tables};
use crate::scenario::{SparkOptions, Strategy};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    SortMergeJoin,
    ShuffledHashJoin,
    BroadcastHashJoin,
    Sort,
    Exchange,
    BroadcastExchange,
    Filter,
    Scan,
}

impl Operator {
    pub fn name(self) -> &'static str {
        match self {
            Operator::SortMergeJoin => "SortMergeJoin",
            Operator::ShuffledHashJoin => "ShuffledHashJoin",
            Operator::BroadcastHashJoin => "BroadcastHashJoin",
            Operator::Sort => "Sort",
            Operator::Exchange => "Exchange",
            Operator::BroadcastExchange => "BroadcastExchange",
            Operator::Filter => "Filter",
            Operator::Scan => "Scan",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SparkPlan {
    /// Never `Auto`.
    pub strategy: Strategy,
    /// The side that a hash table is built on.
    pub build: Side,
    pub partitions: u32,
    pub shuffled: Both<bool>,
    /// The planner's estimate of each side.
    pub bytes: Both<u64>,
}

/// Spark goes by the size of the files that it will read, so only a filter that prunes directories makes it less.
fn estimated_bytes(table: &Table) -> u64 {
    if layout::prunes(&table.spec) {
        table.bytes()
    } else {
        (0..table.spec.row_count()).map(|row| table.row_bytes(row)).sum()
    }
}

impl SparkPlan {
    pub fn of(options: SparkOptions, tables: &Tables) -> SparkPlan {
        let bytes = Both::new(|side| estimated_bytes(&tables[side]));
        let smaller = if bytes.right <= bytes.left { Side::Right } else { Side::Left };
        let threshold = i64::from(options.broadcast_threshold);
        let (strategy, build) = match options.strategy {
            Strategy::Auto if bytes[smaller] as i64 <= threshold => (Strategy::Broadcast, smaller),
            Strategy::Auto => (Strategy::SortMerge, Side::Right),
            hinted => (hinted, Side::Right),
        };
        // The side with more buckets stays where it is, and the other is shuffled to match.
        let buckets = Both::new(|side| tables[side].spec.buckets);
        let partitions = buckets.left.max(buckets.right).unwrap_or(options.partitions);
        let shuffled = Both::new(|side| strategy != Strategy::Broadcast && buckets[side] != Some(partitions));
        SparkPlan { strategy, build, partitions, shuffled, bytes }
    }

    pub fn root(&self) -> Operator {
        match self.strategy {
            Strategy::Broadcast => Operator::BroadcastHashJoin,
            Strategy::ShuffledHash => Operator::ShuffledHashJoin,
            Strategy::SortMerge | Strategy::Auto => Operator::SortMergeJoin,
        }
    }

    /// One side's operators, from the join down to the table.
    pub fn branch(&self, side: Side) -> Vec<Operator> {
        let operators = [
            (Operator::Sort, self.strategy == Strategy::SortMerge),
            (Operator::Exchange, self.shuffled[side]),
            (Operator::BroadcastExchange, self.strategy == Strategy::Broadcast && side == self.build),
            (Operator::Filter, true),
            (Operator::Scan, true),
        ];
        operators.into_iter().filter_map(|(operator, needed)| needed.then_some(operator)).collect()
    }

    pub fn pre_order(&self) -> Vec<Operator> {
        [vec![self.root()], self.branch(Side::Left), self.branch(Side::Right)].concat()
    }
}
