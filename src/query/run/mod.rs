//! Runs a plan from its leaves up. The engine does all the work on pages, and its buffer pool counts the I/O.

mod accumulator;
mod arrange;
mod condition;
mod join;
mod join_record;
mod opened;
mod output;
mod relation;
mod scan;
mod spark;
mod subquery;

pub(super) use accumulator::aggregate;
pub(super) use arrange::ranks_by;
pub use join_record::{JoinRecord, Reading};
pub use output::{Origin, Output};
pub(super) use relation::NO_ROW;
pub use relation::Relation;
pub use spark::SparkCounts;
pub(super) use subquery::Found;

use super::Planned;
use super::catalog::ColumnId;
use super::eval::Failure;
use super::expr::Expr;
use super::files::FileScan;
use super::node::{Node, Operator};
use crate::data::{Both, Value};
use crate::engine::cluster::time::Schedule;
use crate::engine::record::Io;
use crate::engine::unary::UnaryOperators;
use crate::scenario::{Engine, Refusal};
use crate::text::{Phrase, Problem, SqlProblem};
use output::OutputRecorder;
use serde::{Deserialize, Serialize};
use spark::Job;
use std::mem::take;
use std::rc::Rc;

/// The rows of a result that the page lists.
pub const LISTED_ROWS: usize = 100;

/// The result of running a plan, with each operator's measured rows and I/O.
#[derive(Clone, Serialize, Deserialize)]
pub struct QueryOutcome {
    /// Each operator's counts, in the order of the plan's `bottom_up`.
    pub counted: Vec<OperatorCounts>,
    pub notices: Vec<Phrase>,
    /// The rows that every operator returned, if the query is small and runs on one machine.
    pub output: Option<Output>,
    /// The modelled time of a query on Spark.
    pub time: Option<Schedule>,
    row_count: u32,
    result: Relation,
    columns: Vec<ColumnId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OperatorCounts {
    /// How many times the operator ran. Inside a correlated subquery, the other counts are the totals of all those
    /// runs.
    pub runs: u32,
    pub rows: u64,
    pub io: Io,
    /// Whether a hash table that was expected to fit did not, so that the operator had to use the disk.
    pub has_overflowed: bool,
    /// For a join, the same join as a scenario of its own, if that was requested and the inputs are not too large.
    pub opened: Option<OpenedJoin>,
    pub files: Option<FileScan>,
    /// On Spark, the number of rows that each task returned. For a shuffle, the rows of each partition.
    pub tasks: Vec<usize>,
    pub spark: SparkCounts,
    /// For a filter on a table that a join reads directly, how much of the table the join reads.
    pub direct_read: Option<DirectRead>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DirectRead {
    /// The join reads every page at least once.
    Whole { pages: u64 },
    /// The join uses an index on the table, or may stop before the table's end.
    AsNeeded,
}

/// One of a query's joins as a `JoinScenario` with the same inputs, which the page can open and step through.
#[derive(Clone, Serialize, Deserialize)]
pub struct OpenedJoin {
    /// The `JoinScenario`, as JSON.
    pub scenario: String,
    /// How the scenario differs from the join in the query, if it does.
    pub caveat: Option<Phrase>,
}

struct Runner<'a> {
    planned: &'a Planned,
    keeps_opened_joins: bool,
    most_pairs: u64,
    has_given_up: bool,
    /// Whether a correlated subquery is being run for one of its outer rows.
    is_repeating: bool,
    subquery_rows: u64,
    io: Io,
    counted: Vec<OperatorCounts>,
    job: Job,
    recorder: OutputRecorder,
    notices: Vec<Phrase>,
    on_progress: &'a dyn Fn(Io),
}

/// Runs a plan. `on_progress` is called from time to time with the I/O so far.
pub fn execute(planned: &Planned, keeps_opened_joins: bool, on_progress: &dyn Fn(Io)) -> Result<QueryOutcome, Refusal> {
    Runner::new(planned, keeps_opened_joins, on_progress).finish()
}

/// Like `execute`, but returns `None` if the tables have more than `most_rows` rows in total, or if a join has more
/// than `most_pairs` pairs of rows.
pub fn execute_if_small(
    planned: &Planned,
    keeps_opened_joins: bool,
    most_rows: u64,
    most_pairs: u64,
) -> Option<Result<QueryOutcome, Refusal>> {
    if planned.catalog.input_rows() > most_rows {
        return None;
    }
    let mut runner = Runner { most_pairs, ..Runner::new(planned, keeps_opened_joins, &|_| ()) };
    let outcome = runner.finish();
    (!runner.has_given_up).then_some(outcome)
}

impl Default for OperatorCounts {
    fn default() -> OperatorCounts {
        OperatorCounts {
            runs: 1,
            rows: 0,
            io: Io::default(),
            has_overflowed: false,
            opened: None,
            files: None,
            tasks: Vec::new(),
            spark: SparkCounts::default(),
            direct_read: None,
        }
    }
}

impl OperatorCounts {
    /// Adds another run of the same operator. Details that describe a single run are dropped when a second run is
    /// added.
    fn add(&mut self, run: OperatorCounts) {
        *self = match self.runs {
            0 => run,
            _ => OperatorCounts {
                runs: self.runs + run.runs,
                rows: self.rows + run.rows,
                io: [self.io, run.io].into_iter().sum(),
                has_overflowed: self.has_overflowed || run.has_overflowed,
                ..OperatorCounts::default()
            },
        };
    }
}

impl QueryOutcome {
    pub fn io(&self) -> Io {
        self.counted.iter().map(|counted| counted.io).sum()
    }

    /// The rows that tasks fetched over the network, from shuffles and from broadcasts.
    pub fn network_records(&self) -> u64 {
        self.counted.iter().map(|counted| counted.spark.fetched_rows).sum()
    }

    pub fn network_bytes(&self) -> u64 {
        self.time.iter().flat_map(Schedule::tasks).map(|task| task.work.fetched_bytes).sum()
    }

    pub fn spilled_pages(&self) -> u64 {
        self.counted.iter().map(|counted| counted.spark.spilled_pages).sum()
    }

    /// The position in the plan of the last join that can be opened.
    pub fn last_opened_join(&self) -> Option<usize> {
        self.counted.iter().rposition(|counted| counted.opened.is_some())
    }

    pub fn row_count(&self) -> u32 {
        self.row_count
    }

    /// Drops the rows that the page does not list, so that a worker need not send them. `row_count` stays the same.
    pub fn without_unlisted_rows(self) -> QueryOutcome {
        let len = self.row_count.min(LISTED_ROWS as u32);
        let listed = |&id: &ColumnId| (id, Rc::new((0..len).map(self.result.column(id)).cloned().collect()));
        QueryOutcome { result: Relation::of(len, self.columns.iter().map(listed).collect()), ..self }
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<&Value>> {
        let columns: Vec<_> = self.columns.iter().map(|&id| self.result.column(id)).collect();
        (0..self.result.len).map(move |row| columns.iter().map(|column| column(row)).collect())
    }
}

impl<'a> Runner<'a> {
    fn new(planned: &'a Planned, keeps_opened_joins: bool, on_progress: &'a dyn Fn(Io)) -> Runner<'a> {
        Runner {
            planned,
            keeps_opened_joins,
            most_pairs: u64::MAX,
            has_given_up: false,
            is_repeating: false,
            subquery_rows: 0,
            io: Io::default(),
            counted: Vec::new(),
            job: Job::default(),
            recorder: OutputRecorder::new(planned),
            notices: planned.notices.clone(),
            on_progress,
        }
    }

    fn finish(&mut self) -> Result<QueryOutcome, Refusal> {
        if let Some(table) = self.planned.unrunnable_table() {
            return Err(Refusal::new("tables", SqlProblem::OnlyEstimated { table: table.to_owned() }));
        }
        let columns = self.planned.plan.columns();
        let result = self.collect(&self.planned.plan)?.keeping(&columns);
        let (counted, notices) = (take(&mut self.counted), take(&mut self.notices));
        let time = self.is_on_spark().then(|| take(&mut self.job).schedule(self.planned.query.options.cluster));
        Ok(QueryOutcome {
            counted,
            notices,
            output: self.recorder.take(),
            time,
            row_count: result.len,
            result,
            columns,
        })
    }

    /// A correlated subquery runs inside one task, so its operators run as they do on one machine.
    fn is_on_spark(&self) -> bool {
        self.planned.query.options.engine == Engine::Spark && !self.is_repeating
    }

    /// Runs a whole query or subquery, and returns all its rows.
    fn collect(&mut self, root: &Node) -> Result<Relation, Refusal> {
        if self.is_on_spark() { self.run_job(root) } else { self.run(root) }
    }

    fn run(&mut self, node: &Node) -> Result<Relation, Refusal> {
        let (sources, unary) = (&self.planned.catalog.sources, self.unary(node.estimate.rows_per_page));
        let (mut counted, begun) = (OperatorCounts::default(), self.recorder.begin());
        let rows = match &node.operator {
            Operator::Scan { source, columns, access, .. } => {
                self.scan(&sources[*source], columns, access, &mut counted)?
            }
            Operator::Values { source, columns } => Relation::of_table(&sources[*source], columns),
            Operator::Empty { .. } => Relation::default(),
            Operator::Join { .. } => self.join(node, &mut counted)?,
            Operator::Subquery(subquery) => {
                let outer = self.run(&node.inputs[0])?;
                self.subquery(node, subquery, outer)?
            }
            Operator::SetOperation(operation) => {
                let inputs = Both::try_new(|side| self.run(node.input(side)))?;
                self.set_operation(inputs, operation, unary, &mut counted)?
            }
            operator => {
                let input = self.run(&node.inputs[0])?;
                self.over(operator, input, unary, &mut counted)?
            }
        };
        self.recorder.finish(begun, &rows);
        self.io = [self.io, counted.io].into_iter().sum();
        self.counted.push(OperatorCounts { rows: rows.len.into(), ..counted });
        if !self.is_repeating {
            (self.on_progress)(self.io);
        }
        Ok(rows)
    }

    /// Runs an operator that has one input.
    fn over(
        &mut self,
        operator: &Operator,
        input: Relation,
        unary: UnaryOperators,
        counted: &mut OperatorCounts,
    ) -> Result<Relation, Refusal> {
        Ok(match operator {
            Operator::Filter(predicates) => self.pick(&input, &self.checked(input.passing(predicates))?),
            &Operator::Limit { count, offset } => {
                let kept = offset..count.map_or(u64::MAX, |count| offset.saturating_add(count));
                self.pick(&input, &(0..input.len).filter(|&row| kept.contains(&row.into())).collect::<Vec<_>>())
            }
            Operator::Project(outputs) => {
                let computed = outputs.iter().filter(|output| output.expr.column() != Some(output.id));
                let columns = computed.map(|output| Ok((output.id, input.values(&output.expr)?.into())));
                Relation::of(input.len, self.checked(columns.collect())?).beside(input)
            }
            Operator::Sort { keys, method } => self.sort(input, keys, *method, unary, counted)?,
            Operator::Group { keys, aggregates, method } => {
                self.group(&input, [keys, aggregates], *method, unary, counted)?
            }
            Operator::Write => {
                counted.io = unary.write(input.len);
                input
            }
            _ => input,
        })
    }

    /// Returns some rows of an operator's only input as that operator's output.
    fn pick(&mut self, input: &Relation, rows: &[u32]) -> Relation {
        self.recorder.picked(rows);
        input.picking(rows)
    }

    fn unary(&self, rows_per_page: u32) -> UnaryOperators {
        UnaryOperators { frames: self.planned.query.frames, rows_per_page }
    }

    /// The values of each expression, for all rows.
    fn columns(&self, rows: &Relation, exprs: &[Expr]) -> Result<Vec<Vec<Value>>, Refusal> {
        self.checked(exprs.iter().map(|expr| rows.values(expr)).collect())
    }

    fn checked<T>(&self, calculated: Result<T, Failure>) -> Result<T, Refusal> {
        calculated.map_err(|failure| Refusal::new("sql", failure.message(&self.planned.catalog)))
    }

    /// Stops the run if it exceeds the limit that `execute_if_small` set.
    fn give_up_above(&mut self, pairs: u64) -> Result<(), Refusal> {
        self.has_given_up = pairs > self.most_pairs;
        if self.has_given_up { Err(Refusal::new("sql", Problem::Superseded)) } else { Ok(()) }
    }
}
