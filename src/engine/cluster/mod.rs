//! MapReduce, Hive and Spark, on the same storage and joins as a single machine.
//!
//! Tasks run one after another, each with B frames. Disk IO and network traffic are counted apart.

mod buckets;
mod layout;
mod map_side;
mod prejoined;
mod reduce_side;
mod shuffle;
mod spark;
mod spark_plan;

pub use layout::filters_while_scanning;
pub use reduce_side::Job;
pub use spark::DRIVER;
pub use spark_plan::{Operator, SparkPlan};

use super::operators::Machine;
use super::record::{Event, PileId};
use super::tables::Key;
use crate::data::{Both, Side};
use crate::scenario::{Algorithm, Refusal};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClusterDetails {
    pub tasks: Vec<Task>,
    /// Each input row's bucket or partition.
    pub placement: Option<Both<Vec<Option<u32>>>>,
    pub spark: Option<SparkPlan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskKind {
    /// Reads a file and writes a segment for each reducer.
    Mapper,
    Reducer,
    /// Joins its file with no shuffle.
    MapJoin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub kind: TaskKind,
    /// Its place among the tasks of its kind.
    pub number: u32,
    /// The files that it reads, or the sorted piles that it merges.
    pub inputs: Both<Vec<PileId>>,
    /// The rows that it takes in, which is what makes a task slow.
    pub load: u32,
    /// Its rows of the result.
    pub results: Range<u32>,
    /// Each call of `reduce`: the key, and the table of each value.
    pub calls: Vec<(Key, Vec<Side>)>,
}

impl ClusterDetails {
    /// The tasks that give rows of the result.
    pub fn joining(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.kind != TaskKind::Mapper)
    }

    pub fn slowest_load(&self) -> u32 {
        self.joining().map(|task| task.load).max().unwrap_or(0)
    }
}

pub fn run(machine: &mut Machine) -> Result<(), Refusal> {
    match machine.scenario.algorithm {
        Algorithm::MapSide => map_side::run(machine),
        Algorithm::BucketMap => buckets::map_join(machine),
        Algorithm::SortMergeBucket => buckets::merge_join(machine),
        Algorithm::Spark => spark::run(machine),
        Algorithm::PrejoinedScan => {
            prejoined::run(machine);
            Ok(())
        }
        _ => reduce_side::run(machine),
    }
}

impl Machine<'_> {
    fn add_task(&mut self, kind: TaskKind, inputs: Both<Vec<PileId>>) -> u32 {
        let tasks = &mut self.details.cluster.tasks;
        let number = tasks.last().filter(|last| last.kind == kind).map_or(0, |last| last.number + 1);
        let load = inputs.left.iter().chain(&inputs.right).map(|&pile| self.pool.len(pile)).sum();
        tasks.push(Task { kind, number, inputs, load, results: 0..0, calls: Vec::new() });
        tasks.len() as u32 - 1
    }

    fn task(&mut self, task: u32) -> &mut Task {
        &mut self.details.cluster.tasks[task as usize]
    }

    /// Does `work` as this task, which owns the rows that it emits.
    fn as_task(&mut self, task: u32, work: &mut dyn FnMut(&mut Self)) {
        self.record(Event::Task { task });
        let first_result = self.results.len() as u32;
        work(self);
        self.task(task).results = first_result..self.results.len() as u32;
    }
}
