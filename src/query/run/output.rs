//! Records the rows that each operator of a small query returns, and the input rows that each of them was made from.

use super::join_record::JoinRecord;
use super::relation::Relation;
use crate::data::{Both, Side};
use crate::query::Planned;
use crate::scenario::Engine;
use serde::{Deserialize, Serialize};

/// A query is recorded only if its tables have at most this many rows in total.
const MOST_TABLE_ROWS: u64 = 40;
/// Recording stops after this many rows, which a cross product or a correlated subquery can reach.
const MOST_RECORDED_ROWS: u32 = 1_000;

/// The rows of an operator's first and second input that one output row was made from.
pub type Origin = Both<Vec<u32>>;

/// What one run of an operator returned.
#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    pub rows: Relation,
    /// The origin of each row.
    pub origins: Vec<Origin>,
    pub join: Option<JoinRecord>,
    /// The outputs of the operator's inputs. A subquery has its outer input, and then one output for each of its runs.
    pub inputs: Vec<Output>,
}

pub(super) struct OutputRecorder {
    /// The outputs whose parents have not finished yet. `None` if the query is not being recorded.
    outputs: Option<Vec<Output>>,
    origins: Option<Vec<Origin>>,
    join: Option<JoinRecord>,
    recorded_rows: u32,
}

impl OutputRecorder {
    pub fn new(planned: &Planned) -> OutputRecorder {
        let rows = planned.catalog.input_rows();
        let is_on = rows <= MOST_TABLE_ROWS && planned.query.options.engine == Engine::Course;
        OutputRecorder { outputs: is_on.then(Vec::new), origins: None, join: None, recorded_rows: 0 }
    }

    pub fn is_on(&self) -> bool {
        self.outputs.is_some()
    }

    /// Call this before an operator runs its inputs, and give the result to `finish`.
    pub fn begin(&self) -> usize {
        self.outputs.as_ref().map_or(0, Vec::len)
    }

    /// Notes the origins of the current operator's rows.
    pub fn made_from(&mut self, origins: impl Iterator<Item = Origin>) {
        self.origins = self.is_on().then(|| origins.take(MOST_RECORDED_ROWS as usize).collect());
    }

    /// Notes that the current operator returns these rows of its only input.
    pub fn picked(&mut self, rows: &[u32]) {
        self.made_from(rows.iter().map(|&row| origin(Side::Left, row)));
    }

    pub fn joined(&mut self, join: JoinRecord) {
        self.join = Some(join);
    }

    /// Records an operator's rows. Unless their origins were noted, each comes from the input row at the same position.
    pub fn finish(&mut self, begun: usize, rows: &Relation) {
        self.recorded_rows = self.recorded_rows.saturating_add(rows.len).saturating_add(1);
        self.outputs.take_if(|_| self.recorded_rows > MOST_RECORDED_ROWS);
        let Some(outputs) = &mut self.outputs else { return };
        let inputs = outputs.split_off(begun);
        let same_position = |row| if inputs.is_empty() { Origin::default() } else { origin(Side::Left, row) };
        let origins = self.origins.take().unwrap_or_else(|| (0..rows.len).map(same_position).collect());
        outputs.push(Output { rows: rows.clone(), origins, join: self.join.take(), inputs });
    }

    /// Returns the output of the plan's root.
    pub fn take(&mut self) -> Option<Output> {
        self.outputs.take()?.pop()
    }
}

/// The origin of a row that was made from one input row.
pub fn origin(side: Side, row: u32) -> Origin {
    Both::around(side, vec![row], Vec::new())
}
