//! Hybrid hash join: GRACE, except that a share of the keys stays in the frames that partitioning does not need, and is
//! joined while the right table is partitioned.
//!
//! If that share outgrows its frames it is written out like any other partition. With no frame left for it, the join
//! is GRACE.

use super::formula::{Cause, Differences, Sizes, Textbook};
use super::grace::{self, PartitionDetails, RowFilter};
use super::hash;
use crate::data::Side;
use crate::engine::operators::partition::{Fate, Partitioner};
use crate::engine::operators::{HashTable, Machine};
use crate::engine::record::{Event, Phase};
use crate::engine::storage::Row;
use crate::scenario::{Growth, PartitionOptions, Refusal};
use crate::text::{Working, grouped};
use serde::{Deserialize, Serialize};

/// Keys hash to `slots` places, one for each page of the left table. The first `resident_frames` of those stay in
/// memory, as partition 0, and the rest are dealt out to partitions 1 to `spilled`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HybridShares {
    pub spilled: u32,
    pub resident_frames: u32,
    pub slots: u32,
}

pub const RESIDENT: u32 = 0;

impl HybridShares {
    /// Nothing where no frame is left for a share in memory.
    pub fn of(options: PartitionOptions, frames: u32, sizes: &Sizes) -> Option<HybridShares> {
        let (pages, room) = (sizes.pages.left as u32, frames - 2);
        let spilled = match options.partitions {
            _ if pages <= room => 0,
            Some(given) => given,
            None if room == 1 => return None,
            // The least p for which M − (room − p) pages fit in p partitions of `room` pages.
            None => (pages - room).div_ceil(room - 1),
        };
        (spilled < room).then(|| HybridShares { spilled, resident_frames: room - spilled, slots: pages.max(1) })
    }

    pub fn partition_of(self, slot: u32) -> u32 {
        slot.checked_sub(self.resident_frames).map_or(RESIDENT, |beyond| 1 + beyond % self.spilled)
    }
}

/// GRACE needs at least two partitions.
fn as_grace(options: PartitionOptions) -> PartitionOptions {
    PartitionOptions { partitions: options.partitions.map(|count| count.max(2)), ..options }
}

pub fn textbook(options: PartitionOptions, frames: u32, sizes: &Sizes) -> Textbook {
    let (mut textbook, note) = match HybridShares::of(options, frames, sizes) {
        None => (grace::textbook(as_grace(options), frames, sizes), Working::HybridIsGrace.phrase()),
        Some(HybridShares { spilled: 0, .. }) => (hash::textbook(sizes), Working::HybridFits.phrase()),
        Some(HybridShares { spilled, resident_frames, slots }) => {
            let both = sizes.both_tables();
            let total = (both * u64::from(3 * slots - 2 * resident_frames)).div_ceil(slots.into());
            let symbols = "(M + N)(3 − 2(B−2−p)/M)".into();
            let numbers = format!("⌈{} × (3 − 2 × {}/{})⌉", grouped(both), grouped(resident_frames), grouped(slots));
            (
                Textbook::new(total, symbols, numbers),
                Working::HybridShare { partitions: spilled, resident: resident_frames, pages: slots }.phrase(),
            )
        }
    };
    textbook.working.insert(0, note);
    textbook
}

pub fn run(machine: &mut Machine, options: PartitionOptions) -> Result<(PartitionDetails, Differences), Refusal> {
    let (frames, sizes) = (machine.scenario.frames, &Sizes::of(machine.tables));
    let Some(shares) = HybridShares::of(options, frames, sizes) else { return grace::run(machine, as_grace(options)) };
    let hasher = hash::first_hasher(machine.tables, options.hash)?;
    let (inputs, mut pairs) = (machine.store_tables(), Vec::new());
    let partition_of = |machine: &Machine, row: &Row| {
        shares.partition_of(hasher.slot(machine.tables.key_value(row.key), shares.slots))
    };
    // With `mod`, keys that shared a partition may differ in any digit, so the next level starts from the last again.
    let next_hasher = hasher.next(1);
    let mut partitioner = Partitioner::new(machine, &mut pairs, None, hasher, shares.spilled + 1);
    let mut filter = RowFilter::new(options.bloom);
    let capacity = u64::from(shares.resident_frames) * u64::from(machine.pool.page_size(inputs.left));
    let mut resident = Some(HashTable::new(next_hasher, Growth::Static, capacity.min(sizes.rows.left) as u32));

    machine.pool.reserve_output_frame();
    machine.begin(Phase::Partition { side: Side::Left });
    filter.scan(machine, inputs.left, Side::Left, |machine, row| {
        let number = partition_of(machine, &row);
        if resident.take_if(|table| number == RESIDENT && u64::from(table.len()) == capacity).is_some() {
            let writer = partitioner.writer(RESIDENT);
            machine.record(Event::Spill { pile: writer.pile });
            writer.write_full_pages(&mut machine.pool);
        }
        match &mut resident {
            Some(table) if number == RESIDENT => table.insert(machine.tables, partitioner.keep(machine, &row, number)),
            _ => partitioner.send(machine, &row, number),
        }
    });
    let resident_frames = resident.as_ref().and_then(|_| partitioner.take_writer(RESIDENT));
    partitioner.flush(machine);

    machine.begin(Phase::Partition { side: Side::Right });
    filter.scan(machine, inputs.right, Side::Right, |machine, row| match (partition_of(machine, &row), &resident) {
        (RESIDENT, Some(table)) => table.probe_and_join(machine, &row),
        (number, _) => partitioner.send(machine, &row, number),
    });
    partitioner.flush(machine);
    if let Some(frames) = resident_frames {
        frames.abandon(&mut machine.pool);
    }

    let mut on_disk = partitioner.nodes();
    if resident.is_some() {
        pairs[on_disk.remove(0) as usize].fate = Fate::Resident;
    }
    if shares.spilled == 0 {
        // Nothing is ever written, so a dropped row saves nothing.
        return Ok((PartitionDetails { pairs, shares: Some(shares) }, Vec::new()));
    }
    let saved = 2
        * (grace::full_pages(machine, filter.passed)
            - grace::full_pages(machine, grace::rows_in(machine, &pairs, &on_disk)));
    let assumed_saving = (3 * sizes.both_tables() - textbook(options, frames, sizes).total) as i64;
    let mut differences = filter.differences(machine, inputs);
    differences.push((Cause::ResidentShare, assumed_saving - saved));
    // One frame is already the output's.
    differences.extend(grace::join_partitions(machine, &mut pairs, on_disk, next_hasher, frames - 2)?);
    Ok((PartitionDetails { pairs, shares: Some(shares) }, differences))
}
