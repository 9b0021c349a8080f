//! A finished run that can be stepped through, and one moment of it.

use crate::joins::bloom;
use crate::machine::{self, Outcome};
use crate::scenario::{Refusal, Scenario, Setting, limits};
use crate::side::{Both, Side};
use crate::storage::{Pile, PileId, Row, Spot};
use crate::tables::{NULL_KEY, Tables};
use crate::trace::{Event, Phase, State, Stride, Timeline};

/// The grid of compared pairs has at most this many cells a side; beyond it a cell stands for several rows.
const GRID_CELLS: u32 = 24;
/// A larger Bloom filter is shown by its first bits.
pub const BLOOM_BITS_SHOWN: u32 = 64;
const MISSING_ROWS_SHOWN: usize = 100;
const NEVER: u32 = u32::MAX;

pub struct Run {
    pub scenario: Scenario,
    pub tables: Tables,
    pub outcome: Outcome,
    pub timeline: Timeline,
    pub pairs: PairGrid,
    /// The step at which each bit is set.
    pub bloom_bits: Vec<u32>,
    /// Some of the rows that a correct join has and this one lacks, each with the step at which it is lost.
    pub missing: Vec<(u32, Both<u32>)>,
}

/// When each pair of rows was first compared.
pub struct PairGrid {
    pub cells: Both<u32>,
    pub rows_a_cell: Both<u32>,
    /// Row by row: the step of the first comparison, and of the first match.
    steps: Vec<[u32; 2]>,
}

impl PairGrid {
    fn new(tables: &Tables) -> PairGrid {
        let rows_a_cell = Both::new(|side| tables[side].selected_count().div_ceil(GRID_CELLS).max(1));
        let cells = Both::new(|side| tables[side].selected_count().div_ceil(rows_a_cell[side]));
        PairGrid { cells, rows_a_cell, steps: vec![[NEVER; 2]; (cells.left * cells.right) as usize] }
    }

    /// The cell that a step compares in.
    pub fn cell_of(&self, event: Event, state: &State) -> Option<Both<u32>> {
        let ranks = match (state.phase?, event) {
            (Phase::Loops, Event::Compare { left, right } | Event::Emit { left, right }) => {
                Both { left: left.at, right: right.at }
            }
            (
                Phase::Merge,
                Event::Compare { .. } | Event::Emit { .. } | Event::Mark { .. } | Event::NoRewind { .. },
            ) => Both { left: state.pointers.left?.rank, right: state.pointers.right?.rank },
            _ => return None,
        };
        Some(Both::new(|side| ranks[side] / self.rows_a_cell[side]))
    }

    fn note(&mut self, step: u32, event: Event, state: &State) {
        if let Some(cell) = self.cell_of(event, state) {
            let [compared, matched] = &mut self.steps[(cell.left * self.cells.right + cell.right) as usize];
            *compared = step.min(*compared);
            if matches!(event, Event::Emit { .. }) {
                *matched = step.min(*matched);
            }
        }
    }

    /// The step of a cell's first comparison, and of its first match.
    pub fn first_steps(&self, cell: Both<u32>) -> [u32; 2] {
        self.steps[(cell.left * self.cells.right + cell.right) as usize]
    }
}

impl Run {
    pub fn new(scenario: Scenario) -> Result<Run, Refusal> {
        let tables = Tables::new(&scenario)?;
        let outcome = machine::execute(&scenario, &tables, limits::RECORDED_STEPS, &|_| ())?;
        Ok(Run::of(scenario, tables, outcome))
    }

    pub fn of(scenario: Scenario, tables: Tables, outcome: Outcome) -> Run {
        let mut pairs = PairGrid::new(&tables);
        let mut bloom_bits = vec![NEVER; scenario.count(Setting::BloomBits).min(BLOOM_BITS_SHOWN) as usize];
        let loses_rows = (outcome.results.len() as u64) < tables.result_rows;
        let mut lost_at = vec![outcome.tape.last_step(); if loses_rows { tables[Side::Left].keys.len() } else { 0 }];
        let row = |spot: Spot| outcome.piles[spot.pile.0 as usize].row(spot);
        let timeline = Timeline::new(&outcome.tape, &outcome.piles, &mut |step, event, state| match event {
            Event::BloomAdd { at } => {
                for bit in bloom::bits_of(&scenario, &tables, row(at).key).filter(|&bit| bit < BLOOM_BITS_SHOWN) {
                    bloom_bits[bit as usize] = step.min(bloom_bits[bit as usize]);
                }
            }
            Event::NoRewind { at } | Event::Take { at, .. } if loses_rows && row(at).id.side() == Some(Side::Left) => {
                lost_at[row(at).id.index() as usize] = step;
                pairs.note(step, event, state);
            }
            _ => pairs.note(step, event, state),
        });
        let missing = missing_rows(&tables, &outcome, lost_at);
        Run { scenario, tables, outcome, timeline, pairs, bloom_bits, missing }
    }

    pub fn last_step(&self) -> u32 {
        self.outcome.tape.last_step()
    }

    pub fn stop(&self, step: u32, stride: Stride, forward: bool) -> u32 {
        self.timeline.stop(step, stride, forward, self.last_step())
    }

    /// A step past the end is the end.
    pub fn at(&self, step: u32) -> Moment<'_> {
        let (step, tape) = (step.min(self.last_step()), &self.outcome.tape);
        Moment {
            run: self,
            step,
            event: tape.event(step),
            state: self.timeline.state_at(step, tape, &self.outcome.piles),
        }
    }

    pub fn pile(&self, pile: PileId) -> &Pile {
        &self.outcome.piles[pile.0 as usize]
    }

    /// The piles that `wanted` picks, in the order of their making.
    pub fn piles(&self, wanted: &dyn Fn(&Pile) -> bool) -> Vec<PileId> {
        self.outcome.piles.iter().zip(0..).filter(|(pile, _)| wanted(pile)).map(|(_, id)| PileId(id)).collect()
    }

    pub fn row(&self, spot: Spot) -> Row {
        self.pile(spot.pile).row(spot)
    }

    pub fn missing_count(&self) -> u64 {
        self.tables.result_rows - self.outcome.results.len() as u64
    }
}

/// Where a join is broken on purpose, a left row loses all of its partners or none.
fn missing_rows(tables: &Tables, outcome: &Outcome, mut lost_at: Vec<u32>) -> Vec<(u32, Both<u32>)> {
    if lost_at.is_empty() {
        return Vec::new();
    }
    outcome.results.iter().for_each(|pair| lost_at[pair.left as usize] = NEVER);
    let key = |side: Side, row: u32| tables[side].keys[row as usize];
    let has_partner =
        |row| key(Side::Left, row) != NULL_KEY && tables[Side::Right].key_counts[key(Side::Left, row) as usize] > 0;
    let mut lost: Vec<u32> =
        tables[Side::Left].selected().filter(|&row| lost_at[row as usize] != NEVER && has_partner(row)).collect();
    lost.sort_by_key(|&row| lost_at[row as usize]);
    let partners = |left: u32| {
        let step = lost_at[left as usize];
        let rows =
            tables[Side::Right].selected().filter(move |&right| key(Side::Right, right) == key(Side::Left, left));
        rows.map(move |right| (step, Both { left, right }))
    };
    lost.into_iter().flat_map(partners).take(MISSING_ROWS_SHOWN).collect()
}

/// The state after a step, and the event that the step was about.
pub struct Moment<'a> {
    pub run: &'a Run,
    pub step: u32,
    pub event: Option<Event>,
    pub state: State,
}

impl Moment<'_> {
    /// Before the first phase begins, that one.
    pub fn phase(&self) -> Option<Phase> {
        let first = || {
            self.run
                .outcome
                .tape
                .event(1)
                .and_then(|event| if let Event::Begin(phase) = event { Some(phase) } else { None })
        };
        self.state.phase.or_else(first)
    }

    /// Moves on by one step, more cheaply than seeking to it.
    pub fn advance(&mut self) {
        let outcome = &self.run.outcome;
        outcome.tape.between(self.step, self.step + 1).for_each(|event| self.state.apply(&event, &outcome.piles));
        self.step += 1;
        self.event = outcome.tape.event(self.step);
    }
}
