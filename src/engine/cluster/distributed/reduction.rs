//! Semijoin reduction and the Bloom join. The left table's machine sends its keys, or a Bloom filter of them, and the
//! right table's machine chooses only the rows that may match.

use super::{Cargo, Job, Transfer, sending};
use crate::data::{Both, Side};
use crate::engine::cluster::{TaskKind, shuffle};
use crate::engine::operators::Machine;
use crate::engine::operators::bloom::BloomFilter;
use crate::engine::record::{Discard, DistributedPhase, Event, PileId};
use crate::engine::storage::{Role, Row};
use crate::engine::tables::NULL_KEY;
use crate::scenario::BloomOptions;

/// What the right table's machine knows of the left table's keys.
enum KnownKeys {
    /// Whether each key was received.
    Exactly(Vec<bool>),
    Roughly(BloomFilter),
}

impl KnownKeys {
    /// Whether a right row may have a match. Dropping a row is recorded as a step.
    fn lets_through(&self, machine: &mut Machine, row: &Row) -> bool {
        let why = match self {
            _ if row.key == NULL_KEY => Discard::NullKey,
            KnownKeys::Roughly(filter) => return filter.lets_through(machine, row),
            KnownKeys::Exactly(is_received) if is_received[row.key as usize] => return true,
            KnownKeys::Exactly(_) => Discard::KeyNotSent,
        };
        machine.record(Event::Discard { at: row.location, why });
        false
    }
}

impl Job<'_, '_> {
    pub(super) fn reduce_right_table(&mut self) {
        let homes = Both::new(|side| self.machine.scenario.placement(side).machine);
        let fragments = Both::new(|side| self.details.fragments[side][homes[side] as usize]);
        let known = match self.machine.scenario.bloom() {
            Some(options) => self.send_filter(homes, fragments.left, options),
            None => self.send_keys(homes, fragments.left),
        };
        self.begin(DistributedPhase::Reduce);
        let routed = self.on(homes.right, TaskKind::Mapper, self.machine.pool.len(fragments.right), |machine| {
            let destination = |machine: &mut Machine, row: &Row| known.lets_through(machine, row).then_some(homes.left);
            sending::route(machine, homes.right, fragments.right, destination)
        });
        self.note(Side::Right, homes.right, routed);
    }

    fn send_keys(&mut self, homes: Both<u32>, table: PileId) -> KnownKeys {
        let (tables, key_bytes) = (self.machine.tables, self.options.key_bytes);
        let [collected, received] = [homes.left, homes.right]
            .map(|machine| self.machine.pool.create(Role::Keys { machine }, Some(Side::Left), None));
        self.begin(DistributedPhase::CollectKeys);
        self.on(homes.left, TaskKind::Mapper, self.machine.pool.len(table), |machine| {
            let mut is_seen = vec![false; tables.key_count()];
            is_seen[NULL_KEY as usize] = true;
            machine.scan_filtered(table, |machine, row| {
                let event = match std::mem::replace(&mut is_seen[row.key as usize], true) {
                    true => Event::Skip { at: row.location },
                    false => Event::Map { from: row.location, to: machine.pool.hold(collected, &row).location },
                };
                machine.record(event);
            });
        });

        self.begin(DistributedPhase::SendKeys);
        let text_bytes = |row: &Row| tables.key_cell(row.key).written_length() as u64 + 1;
        let (records, bytes) = self.on(homes.right, TaskKind::Mapper, 0, |machine| {
            sending::receive(machine, 0, collected, received, |row| {
                key_bytes.map_or_else(|| text_bytes(row), u64::from)
            })
        });
        self.details.transfers.push(Transfer { from: homes.left, to: homes.right, cargo: Cargo::Keys, records, bytes });
        let mut is_received = vec![false; tables.key_count()];
        shuffle::rows_of(self.machine, received).iter().for_each(|row| is_received[row.key as usize] = true);
        KnownKeys::Exactly(is_received)
    }

    fn send_filter(&mut self, homes: Both<u32>, table: PileId, options: BloomOptions) -> KnownKeys {
        let mut filter = BloomFilter::new(options);
        self.begin(DistributedPhase::BuildFilter);
        self.on(homes.left, TaskKind::Mapper, self.machine.pool.len(table), |machine| {
            machine.scan_filtered(table, |machine, row| filter.add(machine, &row));
        });

        self.begin(DistributedPhase::SendFilter);
        let bytes = options.bits.div_ceil(8).into();
        let transfer = Transfer { from: homes.left, to: homes.right, cargo: Cargo::Filter, records: 1, bytes };
        self.on(homes.right, TaskKind::Mapper, 0, |machine| sending::deliver(machine, 0, transfer));
        self.details.transfers.push(transfer);
        KnownKeys::Roughly(filter)
    }
}
