//! Scanning a table that was stored already joined, which is what a denormalised Hive schema does in place of a join.

use super::{TaskKind, Tasks};
use crate::data::{Both, Side};
use crate::engine::operators::Machine;
use crate::engine::record::{Counter, Event, Phase};
use crate::engine::storage::Role;
use crate::engine::tables::{NULL_KEY, RowId};

pub fn run(machine: &mut Machine) -> Tasks {
    let pairs = joined_beforehand(machine);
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
            machine.results.push(pairs[row.id.index() as usize]);
            machine.add(Counter::MapInput, 1);
            machine.add(Counter::Results, 1);
            machine.record(Event::Emit { left: row.location, right: row.location });
        });
    });
    tasks
}

/// The join that was paid for when the table was written.
fn joined_beforehand(machine: &Machine) -> Vec<Both<u32>> {
    let right = machine.records(Side::Right, machine.tables[Side::Right].selected(), true);
    let mut pairs = Vec::new();
    for (key, left) in machine.records(Side::Left, machine.tables[Side::Left].selected(), false) {
        let partners = right[right.partition_point(|&(other, _)| other < key)..].iter();
        let partners = partners.take_while(|&&(other, _)| other == key && key != NULL_KEY);
        pairs.extend(partners.map(|(_, right)| Both { left: left.index(), right: right.index() }));
    }
    pairs
}
