//! Runs a plan from its leaves up. The engine does all that touches a page, and its pool counts it.

mod arrange;
mod join;
mod relation;

use super::Planned;
use super::catalog::ColumnId;
use super::expr::Expr;
use super::files::{self, FileScan, Request};
use super::node::{Access, Node, Operator};
use crate::data::Value;
use crate::engine::alone::{Alone, Passed};
use crate::engine::record::Io;
use crate::scenario::{Format, Refusal};
use crate::text::{Phrase, Querying, SqlProblem};
use relation::Relation;
use serde::{Deserialize, Serialize};
use std::mem::take;

/// What a run of a plan counted.
#[derive(Clone, Serialize, Deserialize)]
pub struct QueryOutcome {
    /// In the order of the plan's `bottom_up`.
    pub counted: Vec<Counted>,
    pub notices: Vec<Phrase>,
    result: Relation,
    columns: Vec<ColumnId>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Counted {
    pub rows: u64,
    pub io: Io,
    /// Whether a hash table that was expected to fit did not, so that the operator had to use the disk.
    pub has_overflowed: bool,
    /// Of a join, if it was asked for and is not too large.
    pub stage: Option<Stage>,
    pub files: Option<FileScan>,
    /// Of a join on Spark: the rows that each of its tasks gave.
    pub tasks: Vec<usize>,
}

/// A join by itself, with the inputs that it had.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    /// A scenario's JSON.
    pub scenario: String,
    /// The terms that a scenario cannot state.
    pub left_out: Option<String>,
}

struct Runner<'a> {
    planned: &'a Planned,
    keeps_stages: bool,
    most_pairs: u64,
    has_given_up: bool,
    counted: Vec<Counted>,
    notices: Vec<Phrase>,
    on_progress: &'a dyn Fn(Io),
}

/// `on_progress` hears the IO now and then.
pub fn execute(planned: &Planned, keeps_stages: bool, on_progress: &dyn Fn(Io)) -> Result<QueryOutcome, Refusal> {
    Runner::new(planned, keeps_stages, on_progress).finish()
}

/// The same, but it gives up, with nothing, on tables of over `most_rows` rows or a join of over `most_pairs` pairs.
pub fn execute_if_small(
    planned: &Planned,
    keeps_stages: bool,
    most_rows: u64,
    most_pairs: u64,
) -> Option<Result<QueryOutcome, Refusal>> {
    if planned.catalog.sources.iter().map(|source| source.table.row_count()).sum::<u64>() > most_rows {
        return None;
    }
    let mut runner = Runner { most_pairs, ..Runner::new(planned, keeps_stages, &|_| ()) };
    let outcome = runner.finish();
    (!runner.has_given_up).then_some(outcome)
}

impl QueryOutcome {
    pub fn io(&self) -> Io {
        self.counted.iter().map(|counted| counted.io).sum()
    }

    pub fn row_count(&self) -> u32 {
        self.result.len
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<&Value>> {
        let columns: Vec<_> = self.columns.iter().map(|&id| self.result.column(id)).collect();
        (0..self.result.len).map(move |row| columns.iter().map(|column| column(row)).collect())
    }
}

impl<'a> Runner<'a> {
    fn new(planned: &'a Planned, keeps_stages: bool, on_progress: &'a dyn Fn(Io)) -> Runner<'a> {
        let hint = super::sql::has_hint(&planned.query.sql).then(|| Querying::HintIgnored.phrase());
        let notices = planned.query.tables.iter().flat_map(|table| table.notices.clone()).chain(hint).collect();
        Runner {
            planned,
            keeps_stages,
            most_pairs: u64::MAX,
            has_given_up: false,
            counted: Vec::new(),
            notices,
            on_progress,
        }
    }

    fn finish(&mut self) -> Result<QueryOutcome, Refusal> {
        if let Some(table) = self.planned.unrunnable_table() {
            return Err(Refusal::new("tables", SqlProblem::OnlyEstimated { table: table.to_owned() }));
        }
        let (result, columns) = (self.run(&self.planned.plan)?, self.planned.plan.columns());
        Ok(QueryOutcome { counted: take(&mut self.counted), notices: take(&mut self.notices), result, columns })
    }

    fn run(&mut self, node: &Node) -> Result<Relation, Refusal> {
        let (rows, counted) = match &node.operator {
            Operator::Scan { source, columns, access, .. } => self.scan(*source, columns, access)?,
            Operator::Empty { .. } => Default::default(),
            Operator::Join { .. } => self.join(node)?,
            _ => {
                let input = self.run(&node.inputs[0])?;
                self.over(node, input).map_err(|expr| self.overflow(expr))?
            }
        };
        self.counted.push(Counted { rows: rows.len.into(), ..counted });
        (self.on_progress)(self.io_so_far());
        Ok(rows)
    }

    /// Fails with the expression that overflowed.
    fn over<'n>(&self, node: &'n Node, input: Relation) -> Result<(Relation, Counted), &'n Expr> {
        let alone = self.alone(node.estimate.rows_per_page);
        let mut counted = Counted::default();
        let rows = match &node.operator {
            Operator::Filter(terms) => input.picking(&input.passing(terms)?),
            Operator::Limit(count) => {
                input.picking(&(0..input.len).take_while(|&row| u64::from(row) < *count).collect::<Vec<_>>())
            }
            Operator::Project(outputs) => {
                let computed = outputs.iter().filter(|output| output.expr.column().is_none());
                let columns = computed
                    .map(|output| Ok((output.id, input.values(&output.expr)?)))
                    .collect::<Result<_, &Expr>>()?;
                Relation::of(input.len, columns).beside(input)
            }
            Operator::Sort { keys, method } => arrange::sort(&input, keys, *method, alone, &mut counted)?,
            Operator::Group { keys, aggregates, method } => {
                arrange::group(&input, keys, aggregates, *method, alone, &mut counted)?
            }
            Operator::Write => {
                counted.io = alone.write(input.len);
                input
            }
            _ => input,
        };
        Ok((rows, counted))
    }

    /// As it lies on disk.
    fn table(&self, source: usize, wanted: &[ColumnId]) -> Relation {
        let source = &self.planned.catalog.sources[source];
        let (table, sorted_on) = (&source.table, source.table.sorted.map(|at| source.columns[at]));
        let is_wanted = |&(at, id): &(usize, &ColumnId)| {
            wanted.contains(id) || table.sorted == Some(at) || table.indexes.iter().any(|index| index.column == at)
        };
        let columns = source.columns.iter().enumerate().filter(is_wanted).map(|(at, &id)| (id, table.values(at)));
        let rows = Relation::of(table.row_count() as u32, columns.collect());
        let Some(key) = sorted_on.map(|id| rows.column(id)) else { return rows.clone() };
        let mut order: Vec<u32> = (0..rows.len).collect();
        order.sort_by_key(|&row| key(row));
        rows.picking(&order)
    }

    fn scan(&self, source: usize, columns: &[ColumnId], access: &Access) -> Result<(Relation, Counted), Refusal> {
        let (at, source) = (source, &self.planned.catalog.sources[source]);
        // The size of such a file depends on every column.
        let needs_all = source.table.format != Format::Pages || source.table.written.is_some();
        let rows = self.table(at, if needs_all { &source.columns } else { columns });
        let (alone, mut files) = (self.alone(source.table.rows_per_page), None);
        let passing = |terms| rows.passing(terms).map_err(|expr| self.overflow(expr));
        let Passed { rows: read, io } = match access {
            Access::Whole => alone.scan(rows.len),
            Access::Index(index, terms) => {
                let key = rows.column(source.columns[index.column]);
                let keys = (0..rows.len).map(|row| key(row).to_key()).collect();
                alone.index_scan(*index, source.table.sorted == Some(index.column), keys, &passing(terms)?)
            }
            Access::Files { directories, groups: terms } => {
                let cells: Vec<_> = source.columns.iter().map(|&id| rows.column(id)).collect();
                let (value, in_directories) = (&|column: usize, row| cells[column](row), &passing(directories)?);
                let (rows, scan) = files::scan(&Request { source, value, columns, in_directories, terms, alone })?;
                Passed { rows, io: Io { reads: files.insert(scan).io, writes: 0 } }
            }
        };
        Ok((rows.picking(&read).keeping(columns), Counted { io, files, ..Counted::default() }))
    }

    fn alone(&self, rows_per_page: u32) -> Alone {
        Alone { frames: self.planned.query.frames, rows_per_page }
    }

    fn io_so_far(&self) -> Io {
        self.counted.iter().map(|counted| counted.io).sum()
    }

    fn overflow(&self, expr: &Expr) -> Refusal {
        Refusal::new("sql", SqlProblem::Overflow { what: self.planned.catalog.brief(expr) })
    }
}
