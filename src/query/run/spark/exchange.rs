//! Runs a shuffle. One stage ends by writing its rows to partitions, and the tasks of the next stage fetch them.

use super::job::{Dataset, Job, Sent, Task};
use crate::data::Value;
use crate::data::hash::engines;
use crate::engine::cluster::adaptive::{self, Adaptation};
use crate::engine::cluster::time::TaskWork;
use crate::engine::cluster::{Fetched, ShuffleFiles};
use crate::engine::record::PileId;
use crate::engine::tables::TypedColumn;
use crate::query::catalog::{Catalog, ColumnId};
use crate::query::eval::Failure;
use crate::query::expr::Expr;
use crate::query::node::Node;
use crate::query::run::relation::Relation;
use crate::query::run::{OperatorCounts, Runner};
use crate::scenario::{QueryOptions, Rule};
use crate::text::Phrase;
use std::ops::Range;

/// How a shuffle sends a dataset's rows.
pub struct Routing {
    pub partitions: u32,
    /// The partition and the size of each row.
    pub partition_of: Vec<u32>,
    pub row_bytes: Vec<u32>,
    pub rows_per_page: u32,
}

/// A shuffle that has been written.
pub struct Shuffled {
    pub rows: Relation,
    pub files: Box<ShuffleFiles>,
    pub bytes: u64,
    pub stage: usize,
    row_bytes: Vec<u32>,
}

/// Returns the partition to which Spark's hash of `key` sends each row.
pub fn hash_partitions(rows: &Relation, key: &[Expr], partitions: u32, catalog: &Catalog) -> Result<Vec<u32>, Failure> {
    let column = |expr| {
        let column = TypedColumn { declared: catalog.sized_type(expr), values: rows.values(expr)? };
        Ok((column.sized_type(), column.values))
    };
    let columns = key.iter().map(column).collect::<Result<Vec<_>, Failure>>()?;
    let of_row = |row: usize| columns.iter().map(move |(declared, values)| (values[row].clone(), *declared));
    Ok((0..rows.len as usize).map(|row| engines::spark_partition(of_row(row), partitions)).collect())
}

/// A value's size in a line of tab-separated text, which is how every cluster job measures its rows.
pub fn value_bytes(value: &Value) -> u32 {
    1 + match value {
        Value::Null => 0,
        Value::Integer(integer) => integer.unsigned_abs().checked_ilog10().unwrap_or(0) + 1 + u32::from(*integer < 0),
        other => other.to_cell().written_length() as u32,
    }
}

/// Returns the size of each row, if it has only these columns.
pub fn row_bytes(rows: &Relation, columns: &[ColumnId]) -> Vec<u32> {
    let columns: Vec<_> = columns.iter().map(|&id| rows.column(id)).collect();
    (0..rows.len).map(|row| columns.iter().map(|column| value_bytes(column(row))).sum()).collect()
}

/// Returns the partitions that each task fetches from these shuffles. Adaptive execution coalesces small partitions.
pub fn partitions_per_task(
    shuffles: &[&Shuffled],
    options: &QueryOptions,
    counted: &mut OperatorCounts,
) -> Vec<Range<usize>> {
    let partitions = shuffles[0].files.of_partition.len();
    if !options.adaptive {
        return (0..partitions).map(|partition| partition..partition + 1).collect();
    }
    let mut rows = vec![0; partitions];
    for shuffled in shuffles {
        rows.iter_mut().zip(shuffled.files.partition_rows()).for_each(|(total, rows)| *total += rows);
    }
    let tasks = adaptive::coalesce(&rows, target_rows(shuffles, options));
    if tasks.len() < partitions {
        counted.spark.adaptations.push(Adaptation::Coalesced { partitions, tasks: tasks.len() });
    }
    tasks
}

/// The number of rows of these shuffles that adaptive execution aims to give each task.
pub fn target_rows(shuffles: &[&Shuffled], options: &QueryOptions) -> u32 {
    let rows = shuffles.iter().flat_map(|shuffled| shuffled.files.partition_rows()).map(u64::from).sum();
    adaptive::target_rows(rows, shuffles.iter().map(|shuffled| shuffled.bytes).sum(), &options.cluster)
}

impl Job {
    /// Has each task write its rows to their partitions, and ends their stage. `counted` is the Exchange's.
    pub fn shuffle(&mut self, mut input: Dataset, routing: Routing, counted: &mut OperatorCounts) -> Shuffled {
        let Routing { partitions, partition_of, row_bytes, rows_per_page } = routing;
        let (mut files, mut bytes) = (Box::new(ShuffleFiles::new(partitions, rows_per_page)), 0);
        for task in &mut input.tasks {
            let pages = files.write(&task.rows, |row| partition_of[row as usize]);
            task.work.pages += pages;
            counted.io.writes += pages;
            bytes += task.rows.iter().map(|&row| u64::from(row_bytes[row as usize])).sum::<u64>();
        }
        counted.tasks = files.partition_rows().into_iter().map(|rows| rows as usize).collect();
        counted.rows = counted.tasks.iter().sum::<usize>() as u64;
        counted.spark.sent = Some(Sent { bytes, senders: input.tasks.len(), receivers: partitions as usize });
        let (rows, stage) = self.end_stage(input);
        counted.spark.ended_stage = Some(stage);
        Shuffled { rows, files, bytes, stage, row_bytes }
    }
}

impl Shuffled {
    /// Starts a stage whose tasks fetch whole partitions. `counted` belongs to the operator that uses the rows.
    pub fn fetch_all(self, stage: impl Into<Phrase>, options: &QueryOptions, counted: &mut OperatorCounts) -> Dataset {
        let tasks = partitions_per_task(&[&self], options, counted);
        self.fetch_partitions(&tasks, stage, counted)
    }

    pub fn fetch_partitions(
        self,
        tasks: &[Range<usize>],
        stage: impl Into<Phrase>,
        counted: &mut OperatorCounts,
    ) -> Dataset {
        let blocks = tasks.iter().map(|partitions| self.files.of_partition[partitions.clone()].concat()).collect();
        let mut fetched = self.fetch_blocks(blocks, stage, counted);
        fetched.tasks.iter_mut().zip(tasks).for_each(|(task, partitions)| task.partitions_end = partitions.end);
        fetched
    }

    /// Starts a stage with a task for each list of blocks.
    pub fn fetch_blocks(
        mut self,
        blocks: Vec<Vec<PileId>>,
        stage: impl Into<Phrase>,
        counted: &mut OperatorCounts,
    ) -> Dataset {
        let fetch = |blocks: Vec<PileId>| {
            let Fetched { rows, pages, bytes } = self.files.fetch(&blocks, |row| self.row_bytes[row as usize].into());
            counted.io.reads += pages;
            counted.spark.fetched_rows += rows.len() as u64;
            let work = TaskWork { input_rows: rows.len() as u64, pages, fetched_bytes: bytes, ..TaskWork::default() };
            Task { rows, work, partitions_end: 0 }
        };
        let tasks = blocks.into_iter().map(fetch).collect();
        Dataset { rows: self.rows, tasks, stage: stage.into(), after: vec![self.stage] }
    }

    /// Starts a stage in which each task reads what one earlier task wrote, on the same machine. Nothing is sent.
    pub fn read_locally(self, stage: impl Into<Phrase>, counted: &mut OperatorCounts) -> Dataset {
        let (blocks, fetched_rows) = (self.files.of_writer.clone(), counted.spark.fetched_rows);
        let mut read = self.fetch_blocks(blocks, stage, counted);
        read.tasks.iter_mut().for_each(|task| task.work.fetched_bytes = 0);
        counted.spark.fetched_rows = fetched_rows;
        read
    }
}

impl Runner<'_> {
    /// Describes the shuffle of an operator's input.
    pub(super) fn routing(&self, input: &Node, rows: &Relation, partitions: u32, partition_of: Vec<u32>) -> Routing {
        let row_bytes = self.sent_bytes(input, rows);
        Routing { partitions, partition_of, row_bytes, rows_per_page: input.estimate.rows_per_page }
    }

    /// Returns the size of each row of an operator's input. Column pruning drops the columns that nothing else uses.
    pub(super) fn sent_bytes(&self, input: &Node, rows: &Relation) -> Vec<u32> {
        let (plan, mut columns) = (&self.planned.plan, input.columns());
        if self.planned.query.options.applies(Rule::ColumnPruning) {
            let later = plan.bottom_up().into_iter().skip(input.place_in(plan) + 1).flat_map(Node::expressions);
            let used: Vec<ColumnId> =
                later.flat_map(|it| [it.columns(), it.outer_columns()].concat()).chain(plan.columns()).collect();
            columns.retain(|id| used.contains(id));
        }
        row_bytes(rows, &columns)
    }
}
