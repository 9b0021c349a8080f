//! The single-machine joins: a file for each algorithm, with its formula beside it.

mod formula;
mod grace;
pub mod hash;
pub mod hybrid;
mod index_nested_loop;
mod nested_loop;
mod sort_merge;

pub use formula::{Cause, Formula, Sizes, Textbook};

use super::operators::Machine;
use super::storage::Role;
use crate::data::Both;
use crate::data::hash::HashFunction;
use crate::scenario::{Algorithm, Refusal, Scenario, Setting, limits};
use crate::text::Problem;

/// Runs the join, and gives its textbook figure with what the run counted beyond it.
pub fn run(machine: &mut Machine) -> Result<Formula, Refusal> {
    let (scenario, tables) = (machine.scenario, machine.tables);
    let sizes = Sizes::of(tables);
    if scenario.algorithm.compares_every_pair() {
        check_comparisons(sizes.rows.left * sizes.rows.right)?;
    }
    if scenario.choice::<HashFunction>(Setting::Hash) == HashFunction::Mod && !tables.has_integer_keys() {
        return Err(Refusal::new("options.hash", Problem::ModNeedsIntegers, &[]));
    }
    let inputs = Both::new(|side| {
        let table = &tables[side];
        let records = machine.records(side, table.selected(), table.spec.sorted);
        machine.pool.store(Role::Table, Some(side), table.spec.rows_per_page, &records)
    });
    machine.details.inputs = Some(inputs);
    let differences = match scenario.algorithm {
        Algorithm::IndexNestedLoop => index_nested_loop::run(machine, inputs, &sizes),
        Algorithm::SortMerge => sort_merge::run(machine, inputs, &sizes),
        Algorithm::Hash => hash::run(machine, inputs, &sizes)?,
        Algorithm::GraceHash => grace::run(machine, inputs, scenario.count(Setting::Partitions))?,
        Algorithm::HybridHash => hybrid::run(machine, inputs, &sizes)?,
        _ => nested_loop::run(machine, inputs),
    };
    Ok(Formula::new(textbook(scenario, &sizes).total, differences))
}

/// The textbook's answer for a single-machine algorithm, from sizes alone.
pub fn textbook(scenario: &Scenario, sizes: &Sizes) -> Textbook {
    match scenario.algorithm {
        Algorithm::IndexNestedLoop => index_nested_loop::textbook(scenario, sizes),
        Algorithm::SortMerge => sort_merge::textbook(scenario, sizes),
        Algorithm::Hash => hash::textbook(sizes),
        Algorithm::GraceHash => grace::textbook(scenario.count(Setting::Partitions), scenario.frames, sizes),
        Algorithm::HybridHash => hybrid::textbook(scenario, sizes),
        _ => nested_loop::textbook(scenario, sizes),
    }
}

fn check_comparisons(comparisons: u64) -> Result<(), Refusal> {
    if comparisons > limits::COMPARISONS {
        return Err(Refusal::new("algorithm", Problem::TooManyComparisons, &[&comparisons, &limits::COMPARISONS]));
    }
    Ok(())
}
