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
use std::cmp::Reverse;

/// A task is called skewed if it has this many times the mean input of its stage's busy tasks.
const SKEWED: f64 = 2.5;
/// A skewed task holds its stage up if the stage takes this many times as long as it would with evenly shared work.
const HELD_UP: f64 = 1.1;
const NAMED_KEYS: usize = 2;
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

struct HotKey {
    side: Side,
    key: Key,
    rows: u32,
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
        let tasks = loads().count();
        let mean = loads().sum::<u64>().max(1) as f64 / tasks.max(1) as f64;
        let ratio = loads().max().unwrap_or(0) as f64 / mean;
        let times = format!("{ratio:.1}");
        let if_even = self.busy_seconds() / f64::from(self.schedule.cluster.slots());
        if ratio <= SKEWED {
            return innocent(Diagnosis::IsEven { times, tasks });
        }
        let hot_keys = self.hot_keys(SKEWED * mean);
        let keys = Phrase::join(hot_keys.iter().map(|hot| self.describe(hot)), "; ");
        let named = (!keys.is_empty()).then_some(Diagnosis::HotKeys { keys });
        if self.stage.end - self.stage.start <= HELD_UP * if_even {
            let evidence = named.into_iter().fold(Diagnosis::IsHarmless { times }.phrase(), Phrase::then);
            return Finding { is_guilty: false, evidence, fix: None };
        }
        let has_null = hot_keys.iter().any(|hot| hot.key == NULL_KEY);
        let can_salt = hot_keys.iter().any(|hot| hot.key != NULL_KEY);
        let fix = match self.options {
            SparkOptions { adaptive: false, .. } => Some((Diagnosis::UseAdaptive, "adaptive", true.into())),
            SparkOptions { salts: 1, .. } if can_salt => {
                Some((Diagnosis::UseSalts { salts: SALTS }, "salts", SALTS.into()))
            }
            _ => None,
        };
        let is_unsplit = self.options.adaptive && self.run.outcome.details.splits().is_empty();
        let sentences = [
            Some(Diagnosis::IsSkewed { times, tasks }),
            named,
            has_null.then_some(Diagnosis::SetNullsAside),
            is_unsplit.then_some(Diagnosis::NotSplit),
        ];
        Finding { is_guilty: true, evidence: Phrase::sentences(sentences.into_iter().flatten().map(Phrase::from)), fix }
    }

    fn busy_seconds(&self) -> f64 {
        self.stage.tasks.iter().map(|task| task.duration()).sum()
    }

    /// The most frequent keys that send more than `least_rows` rows to one task. A NULL key is shuffled only
    /// from a preserved table.
    fn hot_keys(&self, least_rows: f64) -> Vec<HotKey> {
        let (tables, salting) = (&self.run.tables, self.run.outcome.details.salting());
        let of_side = |side| (0..).zip(&tables[side].key_counts).map(move |(key, &rows)| HotKey { side, key, rows });
        let is_hot = |hot: &HotKey| {
            let tasks = salting.filter(|salting| salting.key == hot.key).map_or(1, |salting| salting.salts.len());
            f64::from(hot.rows) / tasks as f64 > least_rows && (hot.key != NULL_KEY || tables.kind.preserves(hot.side))
        };
        let mut keys: Vec<HotKey> = Side::BOTH.into_iter().flat_map(of_side).filter(is_hot).collect();
        keys.sort_by_key(|hot| Reverse(hot.rows));
        keys.truncate(NAMED_KEYS);
        keys
    }

    fn describe(&self, &HotKey { side, key, rows }: &HotKey) -> Phrase {
        let tables = &self.run.tables;
        let row = tables[side].keys.iter().position(|&own| own == key).unwrap_or(0);
        let key =
            if key == NULL_KEY { "NULL".to_owned() } else { condition::key(self.run, RowId::of(side, row as u32)) };
        let percent = (100.0 * f64::from(rows) / f64::from(tables[side].selected_count())).round() as u64;
        Diagnosis::KeyShare { key, percent, table: names::cut(tables.name(side)) }.phrase()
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
        let starting = seconds(UnitCosts::of(&self.schedule.cluster).startup) * tasks as f64;
        let percent = (100.0 * starting / self.busy_seconds().max(f64::MIN_POSITIVE)).round() as u64;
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
    use crate::scenario::{JoinScenario, NoFiles};
    use crate::study::lessons;
    use crate::text::Language;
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
    fn a_sample_at_real_size_has_its_hot_keys_named_and_each_fix_makes_it_quicker() {
        let user = |row: u32| match row % 20 {
            ..7 => json!([42]),
            7..11 => json!([null]),
            _ => json!([100 + row % 997]),
        };
        let sample = json!({"algorithm": "spark", "frames": 3, "join": "left", "options": {"partitions": 200},
            "left": {"name": "events", "columns": ["user"], "key": "user", "rows": Vec::from_iter((0..4_000).map(user))},
            "right": {"generate": {"rows": 1_200}}});
        let mut scenario = JoinScenario::from_value(&sample, &NoFiles).unwrap();
        scenario.state("scale", scenario.typical_scale().into());
        let slow = scenario.with_real_size_settings();
        let with = |name, value| {
            let mut changed = slow.clone();
            changed.state(name, value);
            JoinRun::new(changed).unwrap()
        };
        let evidence = |run| Suspect::Skew.check(&run).unwrap().evidence.plain(Language::English);
        assert!(evidence(with("salts", 1.into())).contains("42 (35% of events); NULL (20% of events)."));
        let salted = evidence(with("salts", 64.into()));
        assert!(salted.starts_with("Yes.") && salted.contains("keys: NULL (20% of events)."), "{salted}");

        let time = |run: &JoinRun| run.outcome.time.as_ref().unwrap().total;
        let before = with("salts", 1.into());
        let fixes: Vec<_> = Suspect::ALL.into_iter().filter_map(|it| it.check(&before).unwrap().fix).collect();
        assert!(!fixes.is_empty());
        for (_, name, value) in fixes {
            assert!(time(&with(name, value)) < time(&before), "{name}");
        }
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
