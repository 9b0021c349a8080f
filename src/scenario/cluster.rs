//! The cluster that a Hadoop, Hive or Spark job runs on: its size, each task's memory, and the costs of its time model.

use super::JoinScenario;

/// The rows that a job of real size is assumed to have in its larger table, until the user says otherwise.
const TYPICAL_ROWS: u32 = 100_000_000;
const REAL_COSTS: [(&str, u32); 4] = [("startup_ms", 500), ("page_us", 1), ("row_us", 1), ("byte_ns", 10)];

/// The default costs suit tables that fit in the diagram. A real cluster is about a thousand times faster per row and per byte.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ClusterOptions {
    pub executors: u32,
    /// The number of tasks that one executor runs at once.
    pub cores: u32,
    /// The pages that one task may use for a sort or a hash table. `None` means no limit.
    pub task_memory: Option<u32>,
    /// The number of real rows that each row stands for.
    pub scale: u32,
    pub startup_ms: u32,
    pub page_us: u32,
    pub row_us: u32,
    pub byte_ns: u32,
}

impl Default for ClusterOptions {
    fn default() -> ClusterOptions {
        ClusterOptions {
            executors: 4,
            cores: 2,
            task_memory: None,
            scale: 1,
            startup_ms: 20,
            page_us: 10_000,
            row_us: 2_000,
            byte_ns: 50_000,
        }
    }
}

impl ClusterOptions {
    pub fn slots(&self) -> u32 {
        self.executors * self.cores
    }

    /// Slots are dealt to the executors in turn, so that a few tasks spread over the cluster as they do in Spark.
    pub fn executor_of(&self, slot: u32) -> u32 {
        slot % self.executors
    }

    /// Whether the job stands for a larger one.
    pub fn is_scaled(&self) -> bool {
        self.scale > 1
    }

    /// The number of copies of a broadcast that these tasks need. The diagram shows each task as an executor of its own.
    /// At real size, an executor's tasks share one copy.
    pub fn broadcast_copies(&self, tasks: usize) -> usize {
        if self.is_scaled() { tasks.min(self.executors as usize) } else { tasks }
    }

    /// The real quantity that a measured number of rows, pages or bytes stands for.
    pub fn scaled(&self, count: u64) -> u64 {
        count.saturating_mul(self.scale.into())
    }
}

impl JoinScenario {
    /// The power of ten that makes a sample about as large as a typical real job.
    pub fn typical_scale(&self) -> u32 {
        10_u32.pow((TYPICAL_ROWS / self.most_rows()).ilog10() + 1)
    }

    fn most_rows(&self) -> u32 {
        self.tables.left.row_count().max(self.tables.right.row_count()).max(1)
    }

    /// Gives a job that has just been scaled a real cluster's costs, and two input splits per core. A setting that the
    /// user has made is kept.
    pub fn with_real_size_settings(mut self) -> JoinScenario {
        let splits = ("rows_per_split", self.most_rows().div_ceil(2 * self.cluster.slots()));
        for (name, value) in REAL_COSTS.into_iter().chain([splits]) {
            if self.given_settings().all(|given| given.name != name) {
                self.state(name, value.into());
            }
        }
        self
    }
}
