//! Scanning a table that was stored already joined, which is what a denormalised Hive schema does in place of a join.

use super::TaskKind;
use crate::machine::Machine;
use crate::side::{Both, Side};
use crate::storage::Role;
use crate::tables::{NULL_KEY, RowId};
use crate::trace::{Counter, Event, Phase};

pub fn run(machine: &mut Machine) {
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
    let task = machine.add_task(TaskKind::MapJoin, Both { left: vec![file], right: Vec::new() });
    machine.as_task(task, &mut |machine| {
        machine.scan(file, &mut |machine, row| {
            machine.results.push(pairs[row.id.index() as usize]);
            machine.add(Counter::MapInput, 1);
            machine.add(Counter::Results, 1);
            machine.record(Event::Emit { left: row.spot, right: row.spot });
        });
    });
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
