//! What an algorithm runs on, and what is left when it has run.

use super::PartitionPair;
use crate::data::{Both, Side};
use crate::engine::cluster::{self, ClusterDetails};
use crate::engine::joins::{self, Formula};
use crate::engine::record::{Counter, Counters, Event, EventLog, Granularity, Io, Phase, PileId, Recorder};
use crate::engine::storage::{Pile, Pool, Role, Row};
use crate::engine::tables::{Key, RowId, Tables};
use crate::scenario::{Refusal, Scenario, Setting};
use serde::{Deserialize, Serialize};

pub struct Machine<'a> {
    pub scenario: &'a Scenario,
    pub tables: &'a Tables,
    pub pool: Pool<'a>,
    pub details: Details,
    /// The row of each table that each result row joins.
    pub results: Vec<Both<u32>>,
    /// Each phase, with the IO before it.
    phase_starts: Vec<(Phase, Io)>,
}

/// What only some algorithms have to tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// The two tables as a single machine stores them.
    pub inputs: Option<Both<PileId>>,
    /// The number of runs after each sort pass.
    pub runs: Both<Vec<u32>>,
    /// The runs that the merge walks.
    pub merged: Both<Vec<PileId>>,
    /// Where both pointers stood, up to one more than a report shows.
    pub visits: Vec<[u32; 2]>,
    /// The B+ tree's levels, from the leaves up.
    pub index: Vec<PileId>,
    pub partitions: Vec<PartitionPair>,
    pub cluster: ClusterDetails,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub io: Io,
    pub phases: Vec<(Phase, Io)>,
    pub peak_frames: u32,
    pub counters: Counters,
    pub formula: Option<Formula>,
    pub results: Vec<Both<u32>>,
    pub details: Details,
    pub piles: Vec<Pile>,
    pub log: EventLog,
}

/// Runs the scenario's algorithm, recording at most `max_steps` steps.
pub fn execute(
    scenario: &Scenario,
    tables: &Tables,
    max_steps: usize,
    on_progress: &dyn Fn(Io),
) -> Result<Outcome, Refusal> {
    let pool = Pool::new(scenario.frames, scenario.choice(Setting::Replacement), Recorder::new(max_steps, on_progress));
    let mut machine =
        Machine { scenario, tables, pool, details: Details::default(), results: Vec::new(), phase_starts: Vec::new() };
    let formula = if scenario.algorithm.on_cluster() {
        cluster::run(&mut machine)?;
        None
    } else {
        Some(joins::run(&mut machine)?)
    };
    Ok(machine.finish(formula))
}

impl Machine<'_> {
    pub fn begin(&mut self, phase: Phase) {
        if self.phase_starts.last().is_none_or(|(last, _)| *last != phase.heading()) {
            self.phase_starts.push((phase.heading(), self.pool.io()));
        }
        self.record(Event::Begin(phase));
    }

    pub fn record(&mut self, event: Event) {
        self.pool.recorder.record(event);
    }

    pub fn add(&mut self, counter: Counter, amount: u64) {
        self.pool.recorder.add(counter, amount);
    }

    pub fn counted(&self, counter: Counter) -> u64 {
        self.pool.recorder.counters[counter]
    }

    /// Joins a row of each table, given in either order.
    pub fn emit(&mut self, one: &Row, other: &Row) {
        let Both { left, right } = Both::around(one.id.side().expect("a table's row"), one, other);
        self.results.push(Both { left: left.id.index(), right: right.id.index() });
        self.add(Counter::Results, 1);
        self.record(Event::Emit { left: left.location, right: right.location });
    }

    /// A pile on disk with the table's rows a page.
    pub fn create(&mut self, role: Role, side: Side) -> PileId {
        self.pool.create(role, Some(side), Some(self.tables[side].spec.rows_per_page))
    }

    /// The given rows of a table, in key order if asked.
    pub fn records(&self, side: Side, rows: impl Iterator<Item = u32>, sorted: bool) -> Vec<(Key, RowId)> {
        let mut records: Vec<_> =
            rows.map(|row| (self.tables[side].keys[row as usize], RowId::of(side, row))).collect();
        if sorted {
            records.sort_by_key(|&(key, _)| key);
        }
        records
    }

    /// Reads a pile a page at a time, through one frame.
    pub fn scan(&mut self, pile: PileId, visit: &mut dyn FnMut(&mut Self, Row)) {
        for number in 0..self.pool.pages(pile) {
            let page = self.pool.read(pile.page(number));
            for at in page.rows.clone() {
                visit(self, self.pool.row(&page, at));
            }
            self.pool.release(page);
        }
    }

    fn finish(self, formula: Option<Formula>) -> Outcome {
        let (io, peak_frames) = (self.pool.io(), self.pool.peak_frames());
        let ends = self.phase_starts.iter().skip(1).map(|&(_, start)| start).chain([io]);
        let phases =
            self.phase_starts.iter().zip(ends).map(|(&(phase, start), end)| (phase, end.since(start))).collect();
        let (piles, recorder) = self.pool.finish();
        let counters = recorder.counters;
        let log = recorder.finish(io);
        let piles = if log.granularity == Granularity::None { Vec::new() } else { piles };
        Outcome { io, phases, peak_frames, counters, formula, results: self.results, details: self.details, piles, log }
    }
}
