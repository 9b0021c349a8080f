//! Sort-merge join: sort each table that is not sorted, then merge them. With `fuse_last_pass` the merge reads a
//! table's runs directly, which saves writing and reading that table once.

use super::formula::{Cause, Differences, Sizes, Textbook};
use crate::data::{Both, Side};
use crate::engine::operators::merge::{self, Duplicates};
use crate::engine::operators::{Machine, sort};
use crate::engine::record::{Counter, Phase, PileId, Recorder};
use crate::scenario::{Scenario, SortMergeOptions};
use crate::text::{Working, grouped};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SortMergeDetails {
    pub runs_after_each_pass: Both<Vec<u32>>,
    /// The runs that the merge walks.
    pub merged: Both<Vec<PileId>>,
    /// Where both pointers stood.
    pub visits: Vec<[u32; 2]>,
}

/// For each table, the number of runs after each pass that it will make.
fn plan(scenario: &Scenario, options: SortMergeOptions, sizes: &Sizes) -> Both<Vec<u64>> {
    let frames = u64::from(scenario.frames);
    let mut passes = Both::new(|side| match scenario.tables[side].sorted {
        true => Vec::new(),
        false => sort::runs_after_each_pass(sizes.pages[side], frames),
    });
    if !options.fuse_last_pass {
        return passes;
    }
    let runs_if_fused = Both::new(|side| passes[side].iter().rev().nth(1).copied().unwrap_or(1));
    let larger = if sizes.pages.left >= sizes.pages.right { Side::Left } else { Side::Right };
    let fits = |fused: &&[Side]| {
        Side::BOTH.iter().map(|side| if fused.contains(side) { runs_if_fused[*side] } else { 1 }).sum::<u64>() < frames
    };
    let choices: [&[Side]; 3] = [&Side::BOTH, &[larger], &[larger.other()]];
    for &side in choices.into_iter().find(fits).unwrap_or_default() {
        if runs_if_fused[side] > 1 {
            passes[side].pop();
        }
    }
    passes
}

pub fn textbook(scenario: &Scenario, options: SortMergeOptions, sizes: &Sizes) -> Textbook {
    let passes = plan(scenario, options, sizes);
    let sorts = Both::new(|side| 2 * sizes.pages[side] * passes[side].len() as u64);
    let numbers = format!(
        "{} + {} + {} + {}",
        grouped(sorts.left),
        grouped(sorts.right),
        grouped(sizes.pages.left),
        grouped(sizes.pages.right)
    );
    let mut textbook =
        Textbook::new(sorts.left + sorts.right + sizes.both_tables(), Working::SortMerge.phrase(), numbers);
    for side in Side::BOTH {
        let (name, passes) = (&scenario.tables[side].name, &passes[side]);
        let runs = passes.iter().map(|&runs| grouped(runs)).collect::<Vec<_>>().join(" → ");
        textbook.working.push(match passes.last() {
            None => Working::NoSort { table: name.clone() }.phrase(),
            Some(1) => Working::Sort {
                table: name.clone(),
                runs,
                passes: passes.len(),
                pages: sizes.pages[side],
                io: sorts[side],
            }
            .phrase(),
            Some(_) => Working::FusedSort {
                table: name.clone(),
                runs,
                passes: passes.len(),
                pages: sizes.pages[side],
                io: sorts[side],
            }
            .phrase(),
        });
    }
    textbook
}

pub fn run(machine: &mut Machine, options: SortMergeOptions) -> (SortMergeDetails, Differences) {
    let (inputs, sizes) = (machine.store_tables(), Sizes::of(machine.tables));
    let passes = plan(machine.scenario, options, &sizes);
    let (mut merged, mut runs_after_each_pass): (Both<Vec<PileId>>, Both<Vec<u32>>) = Default::default();
    for side in Side::BOTH {
        if !machine.scenario.tables[side].sorted {
            let runs = passes[side].last().copied().unwrap_or(1);
            (merged[side], runs_after_each_pass[side]) =
                sort::external(machine, inputs[side], side, runs, |pass| Phase::Sort { side, pass });
        } else if sizes.stored_pages(side) > 0 {
            merged[side].push(inputs[side]);
        }
    }
    machine.pool.reserve_output_frame();
    machine.begin(Phase::Merge);
    let visits = merge::join(machine, &merged, if options.rewind { Duplicates::Rewind } else { Duplicates::Miss });
    let never_read: u32 = merged.left.iter().chain(&merged.right).map(|&run| machine.pool.unread_pages(run)).sum();
    let read_again = machine.counted(Counter::ReadAgain);
    let is_fused = merged.left.len() > 1 || merged.right.len() > 1;
    let unfused =
        if is_fused && read_again > 0 { read_again_unfused(machine, options).min(read_again) } else { read_again };
    let differences = vec![
        (Cause::ReadAgain, unfused as i64),
        (Cause::Fusing, (read_again - unfused) as i64),
        (Cause::MergeStopped, -i64::from(never_read)),
    ];
    (SortMergeDetails { runs_after_each_pass, merged, visits }, differences)
}

/// What the rewinds would read again if the runs did not take the frames that keep marked pages.
fn read_again_unfused(machine: &Machine, options: SortMergeOptions) -> u64 {
    let mut trial = Machine::new(machine.scenario, machine.tables, Recorder::new(0, &|_| ()));
    run(&mut trial, SortMergeOptions { fuse_last_pass: false, ..options });
    trial.counted(Counter::ReadAgain)
}
