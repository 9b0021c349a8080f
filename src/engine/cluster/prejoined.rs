//! Scanning a table that was stored already joined, which is what a denormalised Hive schema does in place of a join.
//!
//! It is one file, so a filter has to read all of it.

use super::{TaskKind, Tasks};
use crate::data::{Both, Side};
use crate::engine::operators::Machine;
use crate::engine::record::{Counter, Discard, Event, Phase};
use crate::engine::storage::Role;
use crate::engine::tables::{NULL_KEY, RowId};
use crate::scenario::{Refusal, limits};
use crate::text::Problem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScanDetails {
    pub tasks: Tasks,
    /// The row of each table that each stored row joins.
    pub stored: Vec<Both<u32>>,
}

pub fn run(machine: &mut Machine) -> Result<ScanDetails, Refusal> {
    let pairs = joined_beforehand(machine)?;
    let keys = &machine.tables[Side::Left].keys;
    let records: Vec<_> =
        pairs.iter().zip(0..).map(|(pair, at)| (keys[pair.left as usize], RowId::joined(at))).collect();
    // A joined row takes the room of both of its rows.
    let Both { left, right } = Both::new(|side| u64::from(machine.tables[side].spec.rows_per_page));
    let rows_per_page = (left * right / (left + right)).max(1) as u32;
    let file =
        machine.pool.store(Role::Input { directory: None, bucket: None, pruned: false }, None, rows_per_page, &records);

    machine.pool.reserve_output_frame();
    machine.begin(Phase::Scan);
    let mut tasks = Tasks::default();
    let task = tasks.add(machine, TaskKind::MapJoin, Both { left: vec![file], right: Vec::new() });
    tasks.run(machine, task, |machine, _| {
        machine.scan(file, |machine, row| {
            let pair = pairs[row.id.index() as usize];
            machine.add(Counter::MapInput, 1);
            if !Side::BOTH.into_iter().all(|side| machine.tables[side].passes_filter(pair[side])) {
                return machine.record(Event::Discard { at: row.location, why: Discard::Filter });
            }
            machine.results.push(pair);
            machine.add(Counter::Results, 1);
            machine.record(Event::Emit { left: row.location, right: row.location });
        });
    });
    Ok(ScanDetails { tasks, stored: pairs })
}

/// The join that was paid for when the table was written.
fn joined_beforehand(machine: &Machine) -> Result<Vec<Both<u32>>, Refusal> {
    let Both { left, right } =
        Both::new(|side| machine.records(side, 0..machine.tables[side].spec.row_count(), side == Side::Right));
    let partners = |key| match key {
        NULL_KEY => &[][..],
        _ => &right[right.partition_point(|row| row.0 < key)..right.partition_point(|row| row.0 <= key)],
    };
    let rows = left.iter().map(|&(key, _)| partners(key).len() as u64).sum();
    if rows > limits::RESULT_ROWS {
        return Err(Refusal::new("right.key", Problem::PrejoinedTooLarge { rows, limit: limits::RESULT_ROWS }));
    }
    let pairs = left.iter().flat_map(|&(key, left)| {
        partners(key).iter().map(move |(_, right)| Both { left: left.index(), right: right.index() })
    });
    Ok(pairs.collect())
}
