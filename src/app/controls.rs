//! Which controls a scenario has, and in which order.

use crate::data::{Generator, Side};
use crate::engine::joins::hybrid::HybridShares;
use crate::scenario::{Algorithm, Family, Options, Scenario, Setting, Steps, limits};
use crate::study::homework::Assignment;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Frames,
    RowsPerPage,
    Setting(&'static str),
    Swap,
    Table(Side, Storage),
}

/// How one table is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Sorted,
    Buckets,
    PartitionBy,
    PartitionLimit,
    FilterColumn,
    FilterValue,
}

const MEMORY: [Control; 2] = [Control::Frames, Control::RowsPerPage];
const SORTED: [Control; 2] = both(Storage::Sorted);
const BUCKETS: [Control; 2] = both(Storage::Buckets);
const CLUSTERED: Control = Control::Table(Side::Right, Storage::Sorted);

const fn both(storage: Storage) -> [Control; 2] {
    [Control::Table(Side::Left, storage), Control::Table(Side::Right, storage)]
}

/// Those beside the stage, the most telling first. An algorithm has its family's, unless it is named here.
pub fn of_stage(scenario: &Scenario) -> Vec<Control> {
    use Control::{RowsPerPage, Swap};
    let (own, layouts) = (settings(scenario, |setting| setting.applies), layouts(scenario));
    let algorithm = scenario.algorithm();
    let groups: &[&[Control]] = match (algorithm, algorithm.family()) {
        (Algorithm::IndexNestedLoop, _) => &[&[CLUSTERED], &own[..2], &MEMORY, &own[2..], &[Swap]],
        (Algorithm::PrejoinedScan, _) => &[&[RowsPerPage]],
        (Algorithm::MapSide, _) => &[&own, &MEMORY, &[Swap], &layouts],
        (_, Family::NestedLoops | Family::Sorting | Family::Hashing) => &[&MEMORY, &own, &[Swap], &SORTED],
        (_, Family::Hadoop) => &[&own, &[RowsPerPage, Swap], &layouts],
        (_, Family::Hive) => &[&BUCKETS, &layouts[..1], &MEMORY, &layouts[1..], &own],
        (_, Family::Spark) => &[&own, &BUCKETS, &[RowsPerPage, Swap], &layouts],
    };
    groups.concat()
}

/// How many of the stage's controls are on show without "More".
pub fn always_shown(scenario: &Scenario) -> usize {
    match scenario.algorithm().family() {
        Family::NestedLoops | Family::Sorting | Family::Hashing | Family::Hadoop => 4,
        // With neither a formula nor Hadoop's counters, there is room for one more.
        Family::Hive | Family::Spark => 5,
    }
}

/// Beside the sizes, those that a textbook answer depends on. Where no setting does, which table comes first may.
pub fn of_homework(scenario: &Scenario) -> Vec<Control> {
    let own = settings(scenario, |setting| setting.in_formula);
    let algorithm = scenario.algorithm();
    if algorithm == Algorithm::IndexNestedLoop {
        [&[CLUSTERED][..], &own].concat()
    } else if algorithm.family() == Family::Sorting {
        [&SORTED[..], &own].concat()
    } else if own.is_empty() {
        vec![Control::Swap]
    } else {
        own
    }
}

pub fn of_compare(on_cluster: bool) -> Vec<Control> {
    [&MEMORY[..], &[Control::Swap], if on_cluster { &BUCKETS } else { &[] }].concat()
}

fn settings(scenario: &Scenario, is_wanted: impl Fn(&Setting) -> bool) -> Vec<Control> {
    scenario.settings().into_iter().filter(is_wanted).map(|setting| Control::Setting(setting.name)).collect()
}

fn layouts(scenario: &Scenario) -> Vec<Control> {
    let of_table = |side: Side| {
        let table = &scenario.tables[side];
        let limit = table.partition_by.map(|_| Storage::PartitionLimit);
        let value = table.filter.as_ref().map(|_| Storage::FilterValue);
        let storages = [Some(Storage::PartitionBy), limit, Some(Storage::FilterColumn), value];
        storages.into_iter().flatten().map(move |storage| Control::Table(side, storage))
    };
    Side::BOTH.into_iter().flat_map(of_table).collect()
}

/// The count that a setting's control shows. Hybrid hash works its partitions out from the tables' sizes.
pub fn shown_count(scenario: &Scenario, setting: &Setting) -> Option<i64> {
    if let (Options::HybridHash(options), "partitions") = (scenario.options, setting.name) {
        let shares = HybridShares::of(options, scenario.frames, &Assignment::of(scenario).sizes());
        return Some(shares.map_or(options.partitions(scenario.frames), |shares| shares.spilled).into());
    }
    setting.value().as_i64()
}

/// The counts that a setting's − and + buttons lead to.
pub fn neighbours(steps: Steps, count: i64, min: i64) -> [i64; 2] {
    match steps {
        Steps::ByOne => [count - 1, count + 1],
        Steps::Doubling { first, useful } => {
            [if count <= first { min } else { (count / 2).min(useful) }, (count * 2).max(first)]
        }
    }
}

/// The share of a generated table's possible keys that are among the other's.
pub fn percent_matching(generator: Generator, other: Generator) -> u32 {
    let end = (generator.offset + generator.distinct).min(other.offset + other.distinct);
    let shared = u64::from(end.saturating_sub(generator.offset.max(other.offset)));
    ((200 * shared / u64::from(generator.distinct)).div_ceil(2)) as u32
}

/// The offset at which about that share matches, or as much of it as the other has keys for.
pub fn offset_matching(generator: Generator, other: Generator, percent: u32) -> u32 {
    let shared = ((u64::from(generator.distinct) * u64::from(percent) + 50) / 100) as u32;
    (other.offset + other.distinct - shared.min(other.distinct)).min(limits::DISTINCT_KEYS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_matching_keys_reads_back_as_it_was_set() {
        let other = Generator { offset: 5, ..Generator::cycle(100, 40) };
        let share = |distinct, percent| {
            let generator = Generator::cycle(100, distinct);
            percent_matching(Generator { offset: offset_matching(generator, other, percent), ..generator }, other)
        };
        assert_eq!([share(20, 0), share(20, 35), share(20, 100), share(80, 100)], [0, 35, 100, 50]);
    }
}
