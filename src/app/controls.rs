//! Which controls a scenario has, and in which order.

use crate::data::{Generator, Side};
use crate::engine::cluster::TaskKind;
use crate::engine::joins::{Cause, TableSizes, grace, hybrid};
use crate::engine::record::Counter;
use crate::engine::storage::Role;
use crate::replay::JoinRun;
use crate::scenario::{
    Algorithm, Convention, Domain, ENOUGH, Family, Increments, JoinScenario, Options, PartitionOptions, Partitions,
    PlacedBy, Setting, SparkOptions, Strategy, limits,
};
use crate::study::calculator::Stated;
use crate::study::lessons::Lesson;
use crate::text::{JobText, Ui};

/// Partly filled pages are worth a warning once they add 1/25 to the I/O of the textbook formula.
const PILE_UP: i64 = 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Frames,
    RowsPerPage,
    Setting(&'static str),
    /// The switch that sets a numeric setting to a keyword, such as "enough" partitions, instead of a number.
    Word(&'static str),
    Swap,
    Table(Side, Storage),
    Placement(Side, PlacementPart),
    Counting(Rule),
}

/// One setting of the `Convention` for counting I/O.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    OutputFrame,
    CountResult,
    ResultRowsPerPage,
    IndexInMemory,
}

/// One setting of how a table is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Sorted,
    Buckets,
    PartitionBy,
    PartitionLimit,
    FilterColumn,
    FilterValue,
}

/// One setting of where a table lies in a distributed join.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlacementPart {
    By,
    Machine,
    Column,
    Bounds,
    Spread,
    RowBytes,
}

impl Control {
    /// Returns the name that a lesson's `settings` list uses for this control, if it has one.
    pub(super) fn name(self) -> Option<String> {
        Some(match self {
            Control::Frames => "frames".to_owned(),
            Control::RowsPerPage => "rows_per_page".to_owned(),
            Control::Setting(name) => name.to_owned(),
            Control::Swap => "swap".to_owned(),
            Control::Table(side, Storage::Sorted) => format!("{}.sorted", side.field()),
            Control::Table(side, Storage::Buckets) => format!("{}.buckets", side.field()),
            Control::Table(side, Storage::PartitionBy) => format!("{}.partition_by", side.field()),
            Control::Table(side, Storage::FilterColumn) => format!("{}.filter", side.field()),
            Control::Placement(side, PlacementPart::By | PlacementPart::Machine) => {
                format!("{}.placement", side.field())
            }
            Control::Table(_, Storage::PartitionLimit | Storage::FilterValue)
            | Control::Placement(..)
            | Control::Word(_)
            | Control::Counting(_) => return None,
        })
    }
}

const MEMORY: [Control; 2] = [Control::Frames, Control::RowsPerPage];
const SORTED: [Control; 2] = both(Storage::Sorted);
const BUCKETS: [Control; 2] = both(Storage::Buckets);
const CLUSTERED: Control = Control::Table(Side::Right, Storage::Sorted);

const fn both(storage: Storage) -> [Control; 2] {
    [Control::Table(Side::Left, storage), Control::Table(Side::Right, storage)]
}

/// Returns the controls beside the diagram, the most important first.
/// An algorithm that is not named here has the controls of its family.
fn beside_diagram(scenario: &JoinScenario) -> Vec<Control> {
    use Control::{RowsPerPage, Swap};
    let of_cluster: Vec<&str> = scenario.cluster.settings().iter().map(|setting| setting.name).collect();
    let own = settings(scenario, |setting| setting.applies && !of_cluster.contains(&setting.name));
    let (cluster, layouts) = (settings(scenario, |setting| of_cluster.contains(&setting.name)), layouts(scenario));
    let (algorithm, filters) = (scenario.algorithm(), filters(scenario));
    let groups: &[&[Control]] = match (algorithm, algorithm.family()) {
        (Algorithm::IndexNestedLoop, _) => &[&[CLUSTERED], &own[..2], &MEMORY, &own[2..], &[Swap], &filters],
        (Algorithm::PrejoinedScan, _) => &[&[RowsPerPage], &filters],
        (Algorithm::MapSide, _) => &[&own, &MEMORY, &[Swap], &layouts],
        (_, Family::NestedLoops | Family::Sorting | Family::Hashing) => {
            &[&MEMORY, &own, &words(scenario), &[Swap], &SORTED, &filters]
        }
        (_, Family::Distributed) => &[
            &own[..2],
            &placements(scenario, false),
            &own[2..],
            &placements(scenario, true),
            &MEMORY,
            &[Swap],
            &filters,
        ],
        (_, Family::Hadoop) => &[&own, &[RowsPerPage, Swap], &layouts],
        (_, Family::Hive) => &[&BUCKETS, &layouts[..1], &MEMORY, &layouts[1..], &own],
        (_, Family::Spark) => &[&own, &BUCKETS, &[RowsPerPage, Swap], &layouts],
    };
    [groups.concat(), cluster, rules(scenario)].concat()
}

/// Returns the visible controls beside the diagram: the ones that the lesson is about, or else the first few. An active
/// control that filters rows or overrides another control is never hidden behind "More".
pub fn shown(scenario: &JoinScenario, lesson: Option<&Lesson>, shows_more: bool) -> Vec<Control> {
    let lesson = lesson.filter(|lesson| {
        !lesson.settings.is_empty()
            && [lesson.scenario(), lesson.tried()]
                .iter()
                .flat_map(|own| own.join())
                .any(|own| own.algorithm() == scenario.algorithm())
    });
    let is_telling = |at: usize, control: Control| match lesson {
        Some(lesson) => control.name().is_some_and(|name| lesson.settings.contains(&name)),
        // At real size, the scale takes the place of the broadcast threshold.
        None if scenario.cluster.is_scaled() => match control {
            Control::Setting("scale") => true,
            Control::Setting("broadcast_threshold") => false,
            _ => at < always_shown(scenario),
        },
        None => at < always_shown(scenario),
    };
    let is_shown =
        |&(at, control): &(usize, Control)| shows_more || is_telling(at, control) || is_in_force(scenario, control);
    beside_diagram(scenario).into_iter().enumerate().filter(is_shown).map(|(_, control)| control).collect()
}

fn is_in_force(scenario: &JoinScenario, control: Control) -> bool {
    match control {
        Control::Table(side, Storage::FilterColumn | Storage::FilterValue) => scenario.tables[side].filter.is_some(),
        Control::Word(name) => {
            scenario.settings().iter().any(|setting| setting.name == name && setting.stored == ENOUGH)
        }
        _ => false,
    }
}

/// How many of the controls beside the diagram are always shown.
fn always_shown(scenario: &JoinScenario) -> usize {
    match scenario.algorithm().family() {
        Family::NestedLoops | Family::Sorting | Family::Hashing | Family::Hadoop => 4,
        // With neither a formula nor Hadoop's counters, there is room for one more.
        Family::Hive | Family::Spark => 5,
        Family::Distributed => 2 + placements(scenario, false).len(),
    }
}

/// Returns the controls that the textbook formula depends on, apart from the sizes and the given values. A control that
/// has been set is always shown.
pub fn of_calculator(scenario: &JoinScenario, shows_more: bool) -> Vec<Control> {
    let (algorithm, book) = (scenario.algorithm(), Convention::of(scenario.convention.book));
    let is_shown = |control: &Control| match *control {
        // An index join shows these controls beside the sizes, as "clustered".
        Control::Table(..) if algorithm == Algorithm::IndexNestedLoop => false,
        Control::Table(side, _) => scenario.tables[side].sorted || algorithm.family() == Family::Sorting,
        Control::Counting(Rule::OutputFrame) => shows_more || scenario.convention.output_frame != book.output_frame,
        Control::Counting(Rule::CountResult) => shows_more || scenario.convention.count_result || book.count_result,
        _ => true,
    };
    // Numeric settings are shown with the given values instead, where they may be left empty.
    let own = settings(scenario, |setting| setting.in_formula && !matches!(setting.domain, Domain::Count { .. }));
    let controls = [own, SORTED.into(), rules(scenario)].concat().into_iter().filter(is_shown);
    controls.chain(active_filters(scenario)).collect()
}

fn rules(scenario: &JoinScenario) -> Vec<Control> {
    let (algorithm, counts_result) = (scenario.algorithm(), scenario.convention.count_result);
    let rules = [
        (Rule::IndexInMemory, algorithm == Algorithm::IndexNestedLoop),
        (Rule::OutputFrame, !counts_result),
        (Rule::CountResult, true),
        (Rule::ResultRowsPerPage, counts_result),
    ];
    rules
        .into_iter()
        .filter(|&(_, applies)| applies && !algorithm.on_cluster())
        .map(|(rule, _)| Control::Counting(rule))
        .collect()
}

pub fn of_compare(scenario: &JoinScenario, on_cluster: bool) -> Vec<Control> {
    if on_cluster && scenario.distributed().is_some() {
        return [
            vec![Control::Setting("machines"), Control::Setting("result_at")],
            placements(scenario, false),
            vec![Control::Swap],
        ]
        .concat();
    }
    [&MEMORY[..], &[Control::Swap], if on_cluster { &BUCKETS } else { &[] }, &active_filters(scenario)].concat()
}

fn settings(scenario: &JoinScenario, is_wanted: impl Fn(&Setting) -> bool) -> Vec<Control> {
    scenario.settings().into_iter().filter(is_wanted).map(|setting| Control::Setting(setting.name)).collect()
}

/// Only GRACE has the switch for "enough" partitions, because hybrid hash always makes just enough.
fn words(scenario: &JoinScenario) -> Vec<Control> {
    if scenario.algorithm() == Algorithm::GraceHash { vec![Control::Word("partitions")] } else { Vec::new() }
}

/// Returns the main controls for both tables' placements, or else the rarely used ones.
pub fn placements(scenario: &JoinScenario, are_rare: bool) -> Vec<Control> {
    let of_table = |side: Side| {
        let placement = scenario.placement(side);
        let parts = [
            (PlacementPart::By, !are_rare),
            (PlacementPart::Machine, !are_rare && placement.by == PlacedBy::Single),
            (PlacementPart::Column, are_rare && placement.has_column()),
            (PlacementPart::Bounds, are_rare && placement.by == PlacedBy::Range),
            (PlacementPart::Spread, are_rare && placement.is_spread()),
            (PlacementPart::RowBytes, are_rare),
        ];
        parts.into_iter().filter(|&(_, applies)| applies).map(move |(part, _)| Control::Placement(side, part))
    };
    Side::BOTH.into_iter().flat_map(of_table).collect()
}

fn filters(scenario: &JoinScenario) -> Vec<Control> {
    let is_filter =
        |control: &Control| matches!(control, Control::Table(_, Storage::FilterColumn | Storage::FilterValue));
    layouts(scenario).into_iter().filter(is_filter).collect()
}

fn active_filters(scenario: &JoinScenario) -> Vec<Control> {
    filters(scenario).into_iter().filter(|&control| is_in_force(scenario, control)).collect()
}

fn layouts(scenario: &JoinScenario) -> Vec<Control> {
    let of_table = |side: Side| {
        let table = &scenario.tables[side];
        let limit = table.partition_by.map(|_| Storage::PartitionLimit);
        let value = table.filter.as_ref().map(|_| Storage::FilterValue);
        let storages = [Some(Storage::PartitionBy), limit, Some(Storage::FilterColumn), value];
        storages.into_iter().flatten().map(move |storage| Control::Table(side, storage))
    };
    Side::BOTH.into_iter().flat_map(of_table).collect()
}

/// Returns the number that a setting's control shows.
/// A hash join may calculate its number of partitions from the tables' sizes.
pub fn shown_count(scenario: &JoinScenario, run: Option<&JoinRun>, setting: &Setting) -> Option<i64> {
    let sizes = || run.map_or_else(|| Stated::of(scenario).sizes(), |run| TableSizes::of(&run.tables));
    setting.value().as_i64().or_else(|| match scenario.options {
        Options::GraceHash(options) => Some(grace::partition_count(options, scenario.budget(), &sizes()).into()),
        Options::HybridHash(options) => Some(hybrid::partition_count(options, scenario.budget(), &sizes()).into()),
        _ => None,
    })
}

/// Whether a control can change this job. A setting that has been given a value is always offered, so that it can be reset.
pub fn has_effect(run: &JoinRun, control: Control) -> bool {
    let (scenario, details) = (&run.scenario, &run.outcome.details);
    let name = match control {
        Control::Setting(name) if scenario.given_settings().all(|given| given.name != name) => name,
        // A sort-merge-bucket join needs a frame per directory of the right table, and otherwise only three.
        Control::Frames if scenario.algorithm() == Algorithm::SortMergeBucket => {
            return scenario.tables.right.partition_by.is_some();
        }
        _ => return true,
    };
    let plan = details.spark_plan();
    let shuffles = |count: usize| {
        plan.is_none_or(|plan| Side::BOTH.into_iter().filter(|&side| plan.shuffled[side]).count() >= count)
    };
    match name {
        "executors" | "cores" => details.tasks().len() > 1,
        "task_memory" => !matches!(scenario.algorithm(), Algorithm::SortMergeBucket | Algorithm::PrejoinedScan),
        "byte_ns" => run.outcome.counters[Counter::NetworkBytes] > 0,
        "salts" | "adaptive" => shuffles(2),
        "partitions" | "broadcast_threshold" | "rows_per_split" if plan.is_some() => why_no_effect(run, name).is_none(),
        _ => true,
    }
}

/// Explains why the slowest task of a salted join has more than its share of the hot key, if it has.
pub fn why_salts_fall_short(run: &JoinRun) -> Option<JobText> {
    let (details, salting) = (&run.outcome.details, run.outcome.details.salting()?);
    let slowest = (0..)
        .zip(details.tasks())
        .filter(|(_, task)| task.kind != TaskKind::Mapper)
        .max_by_key(|(_, task)| task.load)?
        .0;
    let piles = run.piles(|pile| pile.role == Role::Fetched { reducer: slowest });
    let keys = || piles.iter().flat_map(|&pile| &run.pile(pile).keys);
    let hot = keys().filter(|&&key| key == salting.key).count();
    let others = keys().count() - hot;
    (hot > 0 && others > hot).then_some(JobText::SaltsShare { hot, others })
}

/// Returns the reason why a setting has no effect on this run, or `None` if there is no such reason.
pub fn why_no_effect(run: &JoinRun, name: &str) -> Option<Ui> {
    let (details, tables) = (&run.outcome.details, &run.scenario.tables);
    let is_split_by_rows = |spark: SparkOptions| spark.rows_per_split.is_some() && run.scenario.cluster.is_scaled();
    let is_broadcast = details.spark_plan().is_some_and(|plan| plan.strategy == Strategy::Broadcast);
    match (run.scenario.options, name) {
        (Options::Spark(spark), "partitions") if is_broadcast && is_split_by_rows(spark) => Some(Ui::NothingShuffled),
        (Options::Spark(spark), "rows_per_split") if is_split_by_rows(spark) => None,
        (Options::Spark(_), "partitions") => {
            let plan = details.spark_plan()?;
            let decides = |side: Side| plan.strategy != Strategy::Broadcast || side != plan.build;
            Side::BOTH
                .into_iter()
                .any(|side| decides(side) && tables[side].buckets.is_some())
                .then_some(Ui::BucketsDecide)
        }
        (Options::Spark(spark), "broadcast_threshold") => {
            (spark.strategy != Strategy::Auto).then_some(Ui::StrategyDecides)
        }
        (Options::Spark(spark), "salts") => match details.salting() {
            Some(salting) => (spark.salts as usize > salting.salts.len()).then_some(Ui::SaltsPastPartitions),
            None => (spark.salts > 1).then_some(Ui::NoShuffleToSalt),
        },
        (Options::Spark(spark), "adaptive") => {
            (spark.adaptive && details.splits().is_empty()).then_some(Ui::NothingSkewed)
        }
        (Options::Spark(_), "rows_per_split") => {
            let shuffled = details.spark_plan()?.shuffled;
            (!shuffled.left && !shuffled.right).then_some(Ui::NothingShuffled)
        }
        (Options::HybridHash(_), "partitions") => (details.hybrid_shares()?.spilled == 0).then_some(Ui::NothingSpills),
        (Options::SortMerge(merge), "fuse_last_pass") => {
            let is_fused = Side::BOTH.into_iter().any(|side| details.merged(side).len() > 1);
            (merge.fuse_last_pass && !is_fused).then_some(Ui::NothingToFuse)
        }
        (Options::GraceHash(join) | Options::HybridHash(join), "bloom_bits") => {
            let must_write = run.scenario.join.preserves(Side::Right) && !details.emits_while_partitioning();
            (join.bloom.bits > 0 && must_write).then_some(Ui::BloomCannotStop)
        }
        (Options::SortMerge(_), "rewind") => run.tables.is_key_enough().then_some(Ui::NothingToRewind),
        (_, "bucketing_version") => {
            Side::BOTH.into_iter().all(|side| tables[side].buckets == Some(1)).then_some(Ui::OneBucket)
        }
        _ => None,
    }
}

/// Returns the I/O that a GRACE join wastes on partly filled pages. Returns `None` unless the waste is large and half
/// as many partitions would be enough.
pub fn wasted_on_partitions(run: &JoinRun) -> Option<u64> {
    let (Options::GraceHash(options), Some(formula)) = (run.scenario.options, &run.outcome.formula) else {
        return None;
    };
    let count = |options| grace::partition_count(options, run.scenario.budget(), &TableSizes::of(&run.tables));
    let enough = count(PartitionOptions { partitions: Some(Partitions::Enough), ..options });
    let &(_, wasted) = formula.differences.iter().find(|(cause, _)| *cause == Cause::PartlyFilledPages)?;
    (2 * enough <= count(options) && wasted * PILE_UP >= formula.total as i64).then_some(wasted as u64)
}

/// Returns the values that a setting's − and + buttons lead to.
pub fn neighbours(steps: Increments, count: i64, min: i64) -> [i64; 2] {
    match steps {
        Increments::ByOne => [count - 1, count + 1],
        Increments::Doubling { first, useful } => {
            [if count <= first { min } else { (count / 2).min(useful) }, (count * 2).max(first)]
        }
    }
}

/// Returns the percentage of a generated table's possible keys that the other table can also have.
pub fn percent_matching(generator: Generator, other: Generator) -> u32 {
    let end = (generator.offset + generator.distinct).min(other.offset + other.distinct);
    let shared = u64::from(end.saturating_sub(generator.offset.max(other.offset)));
    ((200 * shared / u64::from(generator.distinct)).div_ceil(2)) as u32
}

/// Returns the key offset at which about `percent` of the keys match, or as many as the other table has keys for.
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
