//! What the page asks of a worker, and what the worker does about it.

use super::download::{self, Download};
use crate::engine::joins::{Arithmetic, Sizes};
use crate::engine::record::Io;
use crate::engine::tables::Tables;
use crate::engine::{self, Outcome};
use crate::query::run::{self, QueryOutcome};
use crate::query::{self, Planned, Unplanned};
use crate::replay::Digest;
use crate::scenario::{AnyScenario, Query, Refusal, Scenario};
use crate::study::compare::{Counted, Variant};
use crate::study::homework::Stated;
use crate::study::rivals::Pins;
use crate::text::Problem;
use serde::{Deserialize, Serialize};

/// Below these no algorithm holds the page up, whatever the keys are.
const QUICK_ROWS: u64 = 2_000;
const QUICK_PAIRS: u64 = 100_000;

/// Whether a scenario can run at once, with no worker.
pub fn is_quick(scenario: &Scenario) -> bool {
    let (left, right) = (u64::from(scenario.tables.left.row_count()), u64::from(scenario.tables.right.row_count()));
    left + right <= QUICK_ROWS && left * right <= QUICK_PAIRS
}

/// A query's run, unless it would hold the page up. What its joins take in is known only as it runs.
pub fn run_if_quick(planned: &Planned, keeps_stages: bool) -> Option<Result<QueryOutcome, Refusal>> {
    run::execute_if_small(planned, keeps_stages, QUICK_ROWS, QUICK_PAIRS)
}

/// About how much IO a run will take, for a progress bar.
pub fn expected_io(scenario: &Scenario) -> u64 {
    let sizes = Stated::of(scenario).sizes();
    engine::textbook(scenario, &sizes, Arithmetic::default())
        .map_or(3 * sizes.both_tables(), |textbook| textbook.total())
}

/// The page has at most one worker for each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Run,
    Compare,
    Proof,
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Run { max_steps: usize },
    Count(Vec<Variant>),
    Query { keeps_stages: bool },
    CountPlans(Vec<Pins>),
    Write(Download),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(super) scenario: AnyScenario,
    pub(super) work: Work,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Progress(Io),
    /// The tables are ready, and the join begins.
    Sized(Sizes),
    Ran(Result<Box<Finished>, Refusal>),
    Counted(Counted),
    Queried(Result<Box<QueryOutcome>, Refusal>),
    PlanCounted(Result<u64, Refusal>),
    Written(Download, Result<String, Refusal>),
    /// The worker stopped in mid-work.
    Failed,
    /// The worker's scripts could not be loaded.
    Missing,
}

/// With all that the page would freeze over if it worked it out again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finished {
    pub tables: Tables,
    pub outcome: Outcome,
    /// Unless the run was only to be counted.
    pub digest: Option<Digest>,
}

impl Request {
    pub fn new(scenario: impl Into<AnyScenario>, work: Work) -> Request {
        Request { scenario: scenario.into(), work }
    }

    pub fn perform(&self, send: impl Fn(Reply)) {
        let scenario = &self.scenario;
        let on_progress = |io| send(Reply::Progress(io));
        let run_plan =
            |planned: Result<Planned, Unplanned>, keeps_stages| run::execute(&planned?, keeps_stages, &on_progress);
        match (&self.work, scenario) {
            (Work::Run { max_steps }, AnyScenario::Join(scenario)) => {
                let ran = engine::prepare(scenario).and_then(|tables| {
                    send(Reply::Sized(Sizes::of(&tables)));
                    let outcome = engine::execute(scenario, &tables, *max_steps, &on_progress)?;
                    let digest = (*max_steps > 0).then(|| Digest::of(scenario, &tables, &outcome));
                    Ok(Box::new(Finished { tables, outcome, digest }))
                });
                send(Reply::Ran(ran));
            }
            (Work::Count(variants), AnyScenario::Join(scenario)) => {
                for variant in variants {
                    send(Reply::Counted(variant.count(scenario, &on_progress)));
                }
            }
            (Work::Query { keeps_stages }, AnyScenario::Query(query)) => {
                send(Reply::Queried(run_plan(query::prepare(Query::clone(query)), *keeps_stages).map(Box::new)));
            }
            (Work::CountPlans(plans), AnyScenario::Query(query)) => {
                let chosen = query::prepare(Query::clone(query));
                for pins in plans {
                    let planned =
                        chosen.as_ref().map_err(Unplanned::clone).and_then(|it| it.with(pins.on(&query.options)));
                    send(Reply::PlanCounted(run_plan(planned, false).map(|outcome| outcome.io().total())));
                }
            }
            (&Work::Write(what), _) => send(Reply::Written(what, download::write(scenario, what))),
            _ => send(Reply::Failed),
        }
    }
}

impl Reply {
    /// Of the last reply to `Work::Run`.
    pub fn ran(self, scenario: &Scenario) -> Result<Finished, Refusal> {
        match self {
            Reply::Ran(ran) => ran.map(|ran| Finished { tables: ran.tables.with_specs(scenario), ..*ran }),
            other => Err(other.failure()),
        }
    }

    /// Of the last reply to `Work::Query`.
    pub fn queried(self) -> Result<QueryOutcome, Refusal> {
        match self {
            Reply::Queried(outcome) => outcome.map(|outcome| *outcome),
            other => Err(other.failure()),
        }
    }

    /// What to say if this is not the reply that was due.
    pub fn failure(&self) -> Refusal {
        Refusal::new(
            "scenario",
            if matches!(self, Reply::Missing) { Problem::WorkerMissing } else { Problem::WorkerFailed },
        )
    }
}
