//! What must hold for every scenario, tried on random ones. `runner` says how they are seeded.

mod advice;
mod conventions;
mod counting;
mod edits;
mod filters;
pub mod formats;
mod io_model;
mod kinds;
pub mod oracle;
mod piping;
mod runner;
mod scenarios;
mod skew;
mod sqlite;
mod stepping;
mod sweeps;

pub use runner::for_all;
pub use scenarios::any_scenario;

use crate::engine;
use crate::engine::record::Granularity;
use crate::replay::{Digest, Moment, Run};
use crate::scenario::{NoFiles, Scenario};

/// The scenario that this JSON is.
pub fn written(json: serde_json::Value) -> Scenario {
    Scenario::from_json(&json.to_string(), &NoFiles).unwrap()
}

/// The run recorded in at most `max_steps` steps, unless the scenario is refused.
pub fn recorded(scenario: &Scenario, max_steps: usize) -> Option<Run> {
    let tables = engine::prepare(scenario).ok()?;
    let outcome = engine::execute(scenario, &tables, max_steps, &|_| ()).ok()?;
    let digest = Digest::of(scenario, &tables, &outcome);
    Some(Run::of(scenario.clone(), tables, outcome, digest))
}

/// The same run with one step too few for its rows, unless it has nothing but IO to record.
pub fn by_io(by_row: &Run) -> Option<Run> {
    recorded(&by_row.scenario, by_row.last_step() as usize - 1)
        .filter(|run| run.outcome.log.granularity == Granularity::Io)
}

/// Checks random scenarios that are not refused, recorded by row.
pub fn for_all_runs(cases: u32, mut check: impl FnMut(&Run)) {
    for_all(cases, any_scenario(), |scenario| {
        if let Ok(run) = Run::new(scenario) {
            check(&run);
        }
    });
}

/// Visits every step, from 0 to the end.
pub fn walk(run: &Run, mut visit: impl FnMut(&Moment)) {
    let mut moment = run.at(0);
    visit(&moment);
    while moment.step < run.last_step() {
        moment.advance();
        visit(&moment);
    }
}
