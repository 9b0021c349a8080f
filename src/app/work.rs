//! Work that may take long: the requests, the replies, and the code that does the work on the page or in a worker.

use crate::engine::joins::{FormulaRules, TableSizes};
use crate::engine::record::Io;
use crate::engine::tables::Tables;
use crate::engine::{self, Outcome};
use crate::export::download::{self, Download};
use crate::query::run::{self, QueryOutcome};
use crate::query::{self, Planned, trace};
use crate::replay::RunIndex;
use crate::scenario::{JoinScenario, Query, Refusal, Scenario, limits};
use crate::study::calculator::Stated;
use crate::study::compare::{Measurement, Variant};
use crate::study::plans::Pins;
use crate::text::{Language, Problem};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// Within these limits on rows and on pairs of rows, no algorithm freezes the page, whatever the keys are.
const QUICK_ROWS: u64 = 2_000;
const QUICK_PAIRS: u64 = 100_000;
/// The most cells that can be written to a file without freezing the page.
pub const QUICK_CELLS: u64 = 100_000;
/// The most input rows, summed over all variants, that a comparison may process without a worker.
const QUICK_COUNTED_ROWS: u64 = 200_000;

/// Whether a scenario can run at once, with no worker.
fn is_quick(scenario: &JoinScenario) -> bool {
    let (left, right) = (u64::from(scenario.tables.left.row_count()), u64::from(scenario.tables.right.row_count()));
    left + right <= QUICK_ROWS && left * right <= QUICK_PAIRS
}

/// Estimates the I/O of a run, for a progress bar.
pub fn expected_io(scenario: &JoinScenario) -> u64 {
    let sizes = Stated::of(scenario).sizes();
    engine::textbook(scenario, &sizes, FormulaRules::default())
        .map_or(3 * sizes.both_tables(), |textbook| textbook.total())
}

/// A purpose that a worker can have. The page runs at most one worker per slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WorkerSlot {
    Run,
    #[default]
    Compare,
    Slides,
    Proof,
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    /// A recorded run can be stepped through, and the joins of a recorded query can be opened.
    Run {
        is_recorded: bool,
    },
    Count(Vec<Variant>),
    CountPlans(Vec<Pins>),
    Write(Download, Language),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(super) scenario: Scenario,
    pub(super) work: Work,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Progress(Io),
    /// The tables are ready, and the join begins.
    Sized(TableSizes),
    Ran(Result<Box<Finished>, Refusal>),
    Counted(Measurement),
    /// The result of a query. The outcome is `None` if a table has only statistics or is too large to run.
    Queried(Result<Option<Box<QueryOutcome>>, Refusal>),
    PlanCounted(Result<u64, Refusal>),
    Written(Download, Result<String, Refusal>),
    /// The worker stopped before it finished.
    Failed,
    /// The worker's scripts could not be loaded.
    Missing,
}

/// A finished join, with everything that would freeze the page if the page had to compute it again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finished {
    pub tables: Tables,
    pub outcome: Outcome,
    /// This is `None` if the run was not recorded.
    pub run_index: Option<RunIndex>,
}

impl Request {
    pub fn new(scenario: impl Into<Scenario>, work: Work) -> Request {
        Request { scenario: scenario.into(), work }
    }

    /// Does the work inside a worker, and passes each reply to `send`.
    pub fn perform(&self, send: impl Fn(Reply)) {
        self.carry_out(None, false, &send);
    }

    /// Does the work on the page and returns its replies, or returns `None` if the work would freeze the page. Passing
    /// `planned` avoids planning a query a second time.
    pub fn at_once(&self, planned: Option<&Planned>) -> Option<Vec<Reply>> {
        let is_quick = match (&self.work, self.scenario.join()) {
            (&Work::Write(what, _), _) => what != Download::Result && self.scenario.cells() <= QUICK_CELLS,
            (Work::Count(variants), Some(join)) => {
                let rows = u64::from(join.tables.left.row_count() + join.tables.right.row_count());
                is_quick(join) && variants.len() as u64 * rows <= QUICK_COUNTED_ROWS
            }
            // The input sizes of a query's joins are known only while it runs.
            (_, join) => join.is_none_or(|join| is_quick(join)),
        };
        let replies = RefCell::new(Vec::new());
        is_quick.then(|| self.carry_out(planned, true, &|reply| replies.borrow_mut().push(reply)))??;
        Some(replies.into_inner())
    }

    /// Returns `None` if `must_be_quick` is set and a query turns out to be too large.
    fn carry_out(&self, planned: Option<&Planned>, must_be_quick: bool, send: &dyn Fn(Reply)) -> Option<()> {
        let on_progress = |io| send(Reply::Progress(io));
        let execute = |planned: &Planned, keeps_opened_joins| match must_be_quick {
            true => run::execute_if_small(planned, keeps_opened_joins, QUICK_ROWS, QUICK_PAIRS),
            false => Some(run::execute(planned, keeps_opened_joins, &on_progress)),
        };
        let to_plan = self.scenario.query().filter(|_| planned.is_none() && !matches!(self.work, Work::Write(..)));
        let prepared = to_plan.map(|query| query::prepare(Query::clone(query)));
        let planned = planned.map(Ok).or(prepared.as_ref().map(Result::as_ref));
        match (&self.work, self.scenario.join(), planned) {
            (&Work::Write(what, language), ..) => {
                send(Reply::Written(what, download::write(&self.scenario, what, language)))
            }
            (&Work::Run { is_recorded }, Some(join), _) => {
                let ran = engine::prepare(join).and_then(|tables| {
                    send(Reply::Sized(TableSizes::of(&tables)));
                    let max_steps = if is_recorded { limits::RECORDED_STEPS } else { 0 };
                    let outcome = engine::execute(join, &tables, max_steps, &on_progress)?;
                    let run_index = is_recorded.then(|| RunIndex::of(join, &tables, &outcome));
                    Ok(Box::new(Finished { tables, outcome, run_index }))
                });
                send(Reply::Ran(ran));
            }
            (Work::Count(variants), Some(join), _) => {
                variants.iter().for_each(|variant| send(Reply::Counted(variant.count(join, &on_progress))));
            }
            (&Work::Run { is_recorded }, _, Some(planned)) => send(Reply::Queried(match planned {
                Ok(planned) if planned.unrunnable_table().is_some() => Ok(None),
                // Of the page's views, only Rows needs every row of the result.
                Ok(planned) if is_recorded && planned.catalog.input_rows() > trace::MOST_INPUT_ROWS => {
                    execute(planned, true)?.map(|outcome| Some(Box::new(outcome.without_unlisted_rows())))
                }
                Ok(planned) => execute(planned, is_recorded)?.map(|outcome| Some(Box::new(outcome))),
                Err(unplanned) => Err(unplanned.refusal.clone()),
            })),
            (Work::CountPlans(plans), _, Some(Ok(chosen))) => {
                for pins in plans {
                    send(Reply::PlanCounted(match chosen.with(pins.on(&chosen.query.options)) {
                        Ok(planned) => execute(&planned, false)?.map(|outcome| outcome.io().total()),
                        Err(unplanned) => Err(unplanned.refusal),
                    }));
                }
            }
            _ => send(Reply::Failed),
        }
        Some(())
    }
}

impl Reply {
    /// Converts the last reply to `Work::Run` into a join's result.
    pub fn ran(self, scenario: &JoinScenario) -> Result<Finished, Refusal> {
        match self {
            Reply::Ran(ran) => ran.map(|ran| Finished { tables: ran.tables.with_specs(scenario), ..*ran }),
            other => Err(other.failure()),
        }
    }

    /// Converts the last reply to `Work::Run` into a query's result.
    pub fn queried(self) -> Result<Option<QueryOutcome>, Refusal> {
        match self {
            Reply::Queried(outcome) => outcome.map(|outcome| outcome.map(|boxed| *boxed)),
            other => Err(other.failure()),
        }
    }

    /// Returns the error to show when this reply is not the expected one.
    pub fn failure(&self) -> Refusal {
        Refusal::new(
            "scenario",
            if matches!(self, Reply::Missing) { Problem::WorkerMissing } else { Problem::WorkerFailed },
        )
    }
}
