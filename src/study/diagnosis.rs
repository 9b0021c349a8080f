//! Why a Spark join is slow: the usual causes, each checked against the run, with its fix and a miniature that shows it.

use crate::data::Side;
use crate::engine::cluster::SparkPlan;
use crate::engine::cluster::time::{Schedule, TimedStage, UnitCosts, seconds};
use crate::engine::record::Counter;
use crate::engine::tables::{Key, NULL_KEY, RowId};
use crate::narration::{condition, jobs, names};
use crate::replay::JoinRun;
use crate::scenario::{Options, SparkOptions, Strategy, limits};
use crate::text::{Diagnosis, Phrase};
use serde_json::Value;

/// A task is called skewed if it has this many times the mean input of its stage's busy tasks.
const SKEWED: f64 = 2.5;
/// Spark's tuning guide recommends two or three tasks per core.
const TASKS_PER_CORE: u32 = 3;
/// The salts that are offered if adaptive execution leaves a task skewed. More partitions cannot divide one key.
const SALTS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suspect {
    Skew,
    Spill,
    FewPartitions,
    ManyPartitions,
    MissedBroadcast,
}

/// What a run says about one suspect.
pub struct Finding {
    pub is_guilty: bool,
    pub evidence: Phrase,
    /// A change of one setting that addresses the cause, with its name.
    pub fix: Option<(Diagnosis, &'static str, Value)>,
}

struct Case<'a> {
    run: &'a JoinRun,
    options: SparkOptions,
    plan: SparkPlan,
    schedule: &'a Schedule,
    /// The stage that joins.
    stage: &'a TimedStage,
}

impl Suspect {
    pub const ALL: [Suspect; 5] =
        [Suspect::Skew, Suspect::Spill, Suspect::FewPartitions, Suspect::ManyPartitions, Suspect::MissedBroadcast];

    pub fn name(self) -> Diagnosis {
        match self {
            Suspect::Skew => Diagnosis::Skew,
            Suspect::Spill => Diagnosis::Spill,
            Suspect::FewPartitions => Diagnosis::FewPartitions,
            Suspect::ManyPartitions => Diagnosis::ManyPartitions,
            Suspect::MissedBroadcast => Diagnosis::MissedBroadcast,
        }
    }

    /// The id of the lesson that shows the cause and its fix on a few rows.
    pub fn miniature(self) -> &'static str {
        match self {
            Suspect::Skew => "adaptive-skew",
            Suspect::Spill => "spill",
            Suspect::FewPartitions | Suspect::ManyPartitions => "shuffle-partitions",
            Suspect::MissedBroadcast => "spark-broadcast",
        }
    }

    /// Returns `None` unless the run is a Spark join.
    pub fn check(self, run: &JoinRun) -> Option<Finding> {
        let Options::Spark(options) = run.scenario.options else { return None };
        let (plan, schedule) = (run.outcome.details.spark_plan()?, run.outcome.time.as_ref()?);
        let case = Case { run, options, plan, schedule, stage: schedule.stages.last()? };
        Some(match self {
            _ if plan.strategy == Strategy::Broadcast => innocent(Diagnosis::IsBroadcast),
            Suspect::Skew => case.skew(),
            Suspect::Spill => case.spill(),
            Suspect::FewPartitions => case.few_partitions(),
            Suspect::ManyPartitions => case.many_partitions(),
            Suspect::MissedBroadcast => case.missed_broadcast(),
        })
    }
}

fn innocent(evidence: Diagnosis) -> Finding {
    Finding { is_guilty: false, evidence: evidence.phrase(), fix: None }
}

fn guilty(evidence: Diagnosis, fix: Option<(Diagnosis, &'static str, Value)>) -> Finding {
    Finding { is_guilty: true, evidence: evidence.phrase(), fix }
}

impl Case<'_> {
    /// Buckets decide the number of partitions, so the setting is then no fix.
    fn repartition(&self, partitions: u32) -> Option<(Diagnosis, &'static str, Value)> {
        let partitions = partitions.min(limits::TASKS);
        let has_buckets = Side::BOTH.iter().any(|&side| self.run.scenario.tables[side].buckets.is_some());
        (!has_buckets && partitions != self.options.partitions)
            .then(|| (Diagnosis::UsePartitions { partitions }, "partitions", partitions.into()))
    }

    fn skew(&self) -> Finding {
        let loads = || self.stage.tasks.iter().map(|task| task.work.input_rows).filter(|&rows| rows > 0);
        let (most, all) = (loads().max().unwrap_or(0), loads().sum::<u64>().max(1));
        let (percent, tasks) = (100 * most / all, loads().count());
        // A large task holds the job up only if it has more than one core's share of the stage.
        let is_skewed =
            most as f64 * tasks as f64 > SKEWED * all as f64 && most * u64::from(self.schedule.cluster.slots()) > all;
        if !is_skewed {
            return innocent(Diagnosis::IsEven { percent, tasks });
        }
        let fix = match self.options {
            SparkOptions { adaptive: false, .. } => Some((Diagnosis::UseAdaptive, "adaptive", true.into())),
            SparkOptions { salts: 1, .. } => Some((Diagnosis::UseSalts { salts: SALTS }, "salts", SALTS.into())),
            _ => None,
        };
        let is_unsplit = self.options.adaptive && self.run.outcome.details.splits().is_empty();
        let sentences =
            [Some(Diagnosis::IsSkewed { percent, tasks }), self.hot_key(), is_unsplit.then_some(Diagnosis::NotSplit)];
        Finding { is_guilty: true, evidence: Phrase::sentences(sentences.into_iter().flatten().map(Phrase::from)), fix }
    }

    /// Names the key that has the most rows in one table. A NULL key is shuffled only from a preserved table.
    fn hot_key(&self) -> Option<Diagnosis> {
        let tables = &self.run.tables;
        let counts = Side::BOTH.into_iter().flat_map(|side| {
            let is_shuffled = move |&(key, _): &(Key, _)| key != NULL_KEY || tables.kind.preserves(side);
            (0..).zip(&tables[side].key_counts).filter(is_shuffled).map(move |(key, &rows)| (side, key, rows))
        });
        let (side, key, rows) = counts.max_by_key(|&(.., rows)| rows)?;
        let row = tables[side].keys.iter().position(|&own| own == key)?;
        Some(Diagnosis::HotKey {
            key: condition::key(self.run, RowId::of(side, row as u32)),
            percent: 100 * u64::from(rows) / u64::from(tables[side].selected_count().max(1)),
            table: names::cut(tables.name(side)),
        })
    }

    fn spill(&self) -> Finding {
        let tasks = self.stage.tasks.iter().filter(|task| task.work.spilled_pages > 0).count();
        match tasks {
            0 => innocent(Diagnosis::NothingSpills),
            1 if self.skew().is_guilty => {
                guilty(Diagnosis::SkewedTaskSpills { size: jobs::spilled(self.run) }, self.skew().fix)
            }
            _ => guilty(
                Diagnosis::Spills { tasks, size: jobs::spilled(self.run) },
                self.repartition(4 * self.options.partitions),
            ),
        }
    }

    fn few_partitions(&self) -> Finding {
        let (tasks, cores) = (self.stage.tasks.len(), self.schedule.cluster.slots());
        if tasks >= cores as usize {
            return innocent(Diagnosis::EnoughTasks { tasks, cores });
        }
        guilty(Diagnosis::TooFewTasks { tasks, cores }, self.repartition(TASKS_PER_CORE * cores))
    }

    fn many_partitions(&self) -> Finding {
        let (tasks, cores) = (self.stage.tasks.len(), self.schedule.cluster.slots());
        let busy: f64 = self.stage.tasks.iter().map(|task| task.duration()).sum();
        let starting = seconds(UnitCosts::of(&self.schedule.cluster).startup) * tasks as f64;
        let percent = (100.0 * starting / busy.max(f64::MIN_POSITIVE)).round() as u64;
        if percent < 20 || tasks <= (TASKS_PER_CORE * cores) as usize {
            return innocent(Diagnosis::StartUpIsSmall { percent, tasks });
        }
        let fewer = (self.options.partitions / 10).max(TASKS_PER_CORE * cores);
        guilty(Diagnosis::TooManyTasks { percent, tasks }, self.repartition(fewer))
    }

    fn missed_broadcast(&self) -> Finding {
        let (scenario, tables) = (&self.run.scenario, &self.run.tables);
        let Some(side) = SparkPlan::side_to_copy(scenario.join, self.plan.bytes) else {
            return innocent(Diagnosis::CannotBroadcast);
        };
        let (table, size) = (names::cut(tables.name(side)), jobs::size(self.plan.bytes[side]));
        let pages = tables[side].selected_count().div_ceil(scenario.tables[side].rows_per_page);
        let copies = self.plan.bytes[side].saturating_mul(scenario.cluster.executors.into());
        let shuffled = scenario.cluster.scaled(self.run.outcome.counters[Counter::NetworkBytes]);
        if scenario.cluster.task_memory.is_some_and(|memory| pages > memory) || copies >= shuffled {
            return innocent(Diagnosis::TooLargeToBroadcast { table, size });
        }
        // The hint of a two-table join is on the right table.
        let fix = (side == Side::Right).then(|| (Diagnosis::UseBroadcast, "strategy", "broadcast".into()));
        guilty(Diagnosis::CouldBroadcast { table, size, shuffled: jobs::size(shuffled) }, fix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::lessons;
    use serde_json::json;

    fn run(options: Value) -> JoinRun {
        let mut scenario = lessons::find("slow-job").unwrap().join();
        options.as_object().unwrap().iter().for_each(|(name, value)| scenario.state(name, value.clone()));
        JoinRun::new(scenario).unwrap()
    }

    #[test]
    fn salting_is_offered_if_adaptive_execution_cannot_divide_the_only_mappers_output() {
        let slow = run(json!({"adaptive": true, "rows_per_split": 1_000_000}));
        let (_, name, value) = Suspect::Skew.check(&slow).unwrap().fix.unwrap();
        let salted = run(json!({"adaptive": true, "rows_per_split": 1_000_000, name: value}));
        assert!(
            name == "salts" && salted.outcome.time.as_ref().unwrap().total < slow.outcome.time.as_ref().unwrap().total
        );
    }

    #[test]
    fn skew_names_the_most_frequent_key() {
        let slow = run(json!({}));
        let crate::scenario::RowSource::Generated(orders) = slow.scenario.tables.left.source else { panic!() };
        let percent = orders.key_column().iter().filter(|&&key| key == 1000).count() / 16;
        let evidence = Suspect::Skew.check(&slow).unwrap().evidence.plain(crate::text::Language::English);
        assert!(evidence.ends_with(&format!("key is 1000, in {percent}% of the rows of orders.")), "{evidence}");
    }

    #[test]
    fn each_cause_is_found_where_it_is_and_its_fix_makes_the_job_quicker() {
        use Suspect::*;
        for (options, expected) in [
            (json!({}), &[Skew, Spill, MissedBroadcast][..]),
            (json!({"partitions": 2}), &[Spill, FewPartitions, MissedBroadcast]),
            (json!({"partitions": 5_000, "adaptive": true}), &[ManyPartitions, MissedBroadcast]),
            (json!({"strategy": "broadcast"}), &[]),
        ] {
            let slow = run(options.clone());
            let found: Vec<_> = Suspect::ALL.into_iter().filter(|it| it.check(&slow).unwrap().is_guilty).collect();
            assert_eq!(found, expected, "{options}");
            for suspect in found {
                let (mut scenario, (_, name, value)) =
                    (slow.scenario.clone(), suspect.check(&slow).unwrap().fix.unwrap());
                scenario.state(name, value);
                let [before, after] =
                    [&slow, &JoinRun::new(scenario).unwrap()].map(|it| it.outcome.time.as_ref().unwrap().total);
                assert!(after < before, "{options} {suspect:?}: {before} to {after}");
                assert!(lessons::find(suspect.miniature()).is_some());
            }
        }
    }
}
