//! Random scenarios, and the runner that tries a property on them.

use crate::data::{Both, Cell, Choice, Distribution, Generator, Grid};
use crate::scenario::{Algorithm, Domain, Family, Filter, Options, Scenario, Setting, Source, Steps, TableSpec};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;
use std::rc::Rc;

const MOST_ROWS: usize = 40;
const MOST_SETTINGS: usize = 12;
const PLAIN_KEYS: [i64; 12] = [1, 2, 3, 10, 4, 0, 5, 100, 6, 7, 8, 9];
const AWKWARD_KEYS: [i64; 12] = [-1, 0, i64::MIN, i64::MAX, 1 << 32, 1 << 53, -7, 64, 128, 4_096, -4_096, 6];
const TEXT_KEYS: [&str; 12] =
    ["K", "k", "1", "주방", "", "10", "007", "é", "a b", "two\nlines", "*{0}<b>", "a key that is far too long to show"];
const TABLE_NAMES: [&str; 5] = ["R", "items", "고객", "two\nlines", "a table with a name that goes on and on"];

/// Tries `check`, which asserts, on the same `cases` values every time. A failure is shrunk before it is shown.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 2_000, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let passes = |value| {
        check(value);
        Ok(())
    };
    if let Err(failure) = runner.run(&strategy, passes) {
        panic!("{failure}");
    }
}

/// Any algorithm with any of its options, on small tables. Most run; a few are refused, as a user's would be.
pub fn any_scenario() -> impl Strategy<Value = Scenario> {
    let keys = prop_oneof![4 => Just(Keys::Plain), 1 => Just(Keys::Awkward), 2 => Just(Keys::Text)];
    let tables = keys.prop_flat_map(|keys| (any_table(keys), any_table(keys)));
    let frames = prop_oneof![4 => 3..=6u32, 1 => 7..=20u32];
    let options = vec(weighted(0.6, 0..1_000u32), MOST_SETTINGS);
    (select(Algorithm::ALL), frames, tables, options, prop::bool::weighted(0.9)).prop_map(
        |(algorithm, frames, (left, right), options, mended)| {
            let tables = Both { left, right };
            let mut scenario = Scenario::new(algorithm, frames, tables);
            for (at, setting) in scenario.settings().iter().enumerate() {
                if let Some(pick) = options[at] {
                    scenario.state(setting.name, option(setting, pick));
                }
            }
            if mended {
                mend(&mut scenario);
            }
            scenario
        },
    )
}

#[derive(Clone, Copy, Debug)]
enum Keys {
    Plain,
    Awkward,
    Text,
}

impl Keys {
    fn cell(self, rank: usize) -> Cell {
        match self {
            Keys::Plain => Cell::Integer(PLAIN_KEYS[rank]),
            Keys::Awkward => Cell::Integer(AWKWARD_KEYS[rank]),
            Keys::Text => Cell::Text(TEXT_KEYS[rank].into()),
        }
    }
}

fn any_table(keys: Keys) -> impl Strategy<Value = TableSpec> {
    let source = prop_oneof![5 => any_grid(keys), 1 => any_generator()];
    let rows_per_page = prop_oneof![6 => 1..=4u32, 1 => 5..=50u32];
    let layout = (weighted(0.3, 1..=7u32), weighted(0.25, 0..3usize), weighted(0.05, 1..=40u32));
    let filter = weighted(0.2, (0..3usize, 0..3i64, any::<bool>()));
    (select(&TABLE_NAMES[..]), source, rows_per_page, prop::bool::weighted(0.3), layout, filter).prop_map(
        |(name, source, rows_per_page, sorted, (buckets, partition_by, limit), filter)| {
            let table = TableSpec::new(name, source, rows_per_page);
            let width = table.columns().len();
            let partition_by = partition_by.map(|column| column % width);
            let filter = filter.map(|(column, equals, prunes)| Filter {
                column: partition_by.filter(|_| prunes).unwrap_or(column % width),
                equals: Cell::Integer(equals),
            });
            let partition_limit = limit.unwrap_or(table.partition_limit);
            TableSpec { sorted, buckets, partition_by, partition_limit, filter, ..table }
        },
    )
}

fn any_grid(keys: Keys) -> impl Strategy<Value = Source> {
    let row = (0..100u32, 0..PLAIN_KEYS.len(), weighted(0.9, 0..3i64));
    let rows = prop_oneof![1 => Just(Vec::new()), 4 => vec(row.clone(), 1..=6), 8 => vec(row, 1..=MOST_ROWS)];
    let percent = |share: u32| prop_oneof![2 => Just(0), 1 => Just(share)];
    (rows, 1..=PLAIN_KEYS.len(), percent(20), percent(60), 1..=3usize, 0..3usize).prop_map(
        move |(rows, distinct, nulls, hot, width, turn)| {
            let key = turn % width;
            let row = |(at, (chance, rank, region)): (usize, (u32, usize, Option<i64>))| {
                let key_cell = match chance {
                    _ if 100 - chance <= nulls => Cell::Null,
                    _ if chance < hot => keys.cell(0),
                    _ => keys.cell(rank % distinct),
                };
                let cells = [key_cell, region.map_or(Cell::Null, Cell::Integer), Cell::Text(format!("n{at}").into())];
                let mut cells = cells[..width].to_vec();
                cells.rotate_right(key);
                cells
            };
            let mut columns = ["id", "region", "이름"].map(String::from)[..width].to_vec();
            columns.rotate_right(key);
            Source::Rows(Rc::new(Grid { columns, key, rows: rows.into_iter().enumerate().map(row).collect() }))
        },
    )
}

fn any_generator() -> impl Strategy<Value = Source> {
    let seed = prop_oneof![0..3u64, 0..=i64::MAX as u64];
    (select(Distribution::ALL), 0..=2 * MOST_ROWS as u32, 1..=60u32, 0..4u32, seed, 0..=300u32).prop_map(
        |(keys, rows, distinct, offset, seed, skew)| {
            Source::Generated(Generator { keys, rows, distinct, offset, seed, skew: f64::from(skew) / 100.0 })
        },
    )
}

/// A value in the setting's range, small enough to matter on small tables.
fn option(setting: &Setting, pick: u32) -> Value {
    let pick = i64::from(pick);
    match &setting.domain {
        Domain::Flag => (pick % 2 == 1).into(),
        Domain::Words(words) => words[pick as usize % words.len()].0.into(),
        Domain::Count { min, max, steps: Steps::ByOne } => (min + pick % (max - min + 1).min(9)).into(),
        Domain::Count { min, steps: Steps::Doubling { .. }, .. } => (min + (pick % 16).pow(2)).into(),
    }
}

/// Does what the refusal would ask for: more frames, or bucket counts that fit.
fn mend(scenario: &mut Scenario) {
    if scenario.algorithm().family() == Family::Hive {
        let algorithm = scenario.algorithm();
        let Both { left, right } = &mut scenario.tables;
        let count = left.buckets.or(right.buckets).unwrap_or(1 + left.row_count() % 4);
        let factor = |table: &TableSpec| match algorithm {
            Algorithm::BucketMap => 1 + table.row_count() % 2,
            _ => 1,
        };
        (left.buckets, right.buckets) = (Some(count * factor(left)), Some(count * factor(right)));
    }
    let keeps_a_table = [Algorithm::Hash, Algorithm::MapSide, Algorithm::BucketMap, Algorithm::SortMergeBucket];
    let lacks_frames =
        |scenario: &Scenario| crate::replay::Run::new(scenario.clone()).is_err_and(|refusal| refusal.field == "frames");
    while keeps_a_table.contains(&scenario.algorithm()) && lacks_frames(scenario) {
        scenario.frames += 1;
    }
}
