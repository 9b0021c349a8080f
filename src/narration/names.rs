//! The names of algorithms, phases, tables and rows, which the sentences and the diagram share.

use crate::data::{Cell, Side};
use crate::engine::Details;
use crate::engine::cluster::{Task, TaskKind, distributed};
use crate::engine::joins::Cause;
use crate::engine::record::{Counter, Phase};
use crate::engine::tables::{RowId, Table, Tables};
use crate::scenario::{Algorithm, Book, Family, JoinKind, JoinScenario, Rule};
use crate::text::{Name, Phrase, SolutionStep, grouped};

/// The most characters of a user's value that a sentence quotes.
const QUOTED_CHARS: usize = 20;

/// Shortens a user's text and puts it on one line.
pub fn cut(text: &str) -> String {
    let end = text.char_indices().nth(QUOTED_CHARS).map_or(text.len(), |(end, _)| end);
    text[..end].replace(['\n', '\r'], "↵") + if end < text.len() { "…" } else { "" }
}

/// Returns a table's name. If both tables have the same name, "(R)" or "(S)" is added.
pub(super) fn table(tables: &Tables, side: Side) -> String {
    let name = cut(tables.name(side));
    if name == cut(tables.name(side.other())) { format!("{name} ({})", side.pick("R", "S")) } else { name }
}

pub fn signed(amount: i64) -> String {
    format!("{}{}", if amount > 0 { "+" } else { "" }, grouped(amount))
}

/// Returns an algorithm's name, and for a single-machine join also its short name and its label on the chart.
fn long_and_short(algorithm: Algorithm) -> (Name, Option<[Name; 2]>) {
    match algorithm {
        Algorithm::SimpleNestedLoop => (Name::SimpleNestedLoop, Some([Name::ShortSimple, Name::ChartSimple])),
        Algorithm::PageNestedLoop => (Name::PageNestedLoop, Some([Name::ShortPage, Name::ChartPage])),
        Algorithm::BlockNestedLoop => (Name::BlockNestedLoop, Some([Name::ShortBlock, Name::ChartBlock])),
        Algorithm::IndexNestedLoop => (Name::IndexNestedLoop, Some([Name::ShortIndex, Name::ChartIndex])),
        Algorithm::SortMerge => (Name::SortMerge, Some([Name::ShortSortMerge, Name::ShortSortMerge])),
        Algorithm::Hash => (Name::Hash, Some([Name::ShortHash, Name::ShortHash])),
        Algorithm::GraceHash => (Name::GraceHash, Some([Name::ShortGrace, Name::ChartGrace])),
        Algorithm::HybridHash => (Name::HybridHash, Some([Name::ShortHybrid, Name::ChartHybrid])),
        Algorithm::ReduceSide => (Name::ReduceSide, None),
        Algorithm::SecondarySort => (Name::SecondarySort, None),
        Algorithm::MapSide => (Name::MapSide, None),
        Algorithm::BucketMap => (Name::BucketMap, None),
        Algorithm::SortMergeBucket => (Name::SortMergeBucket, None),
        Algorithm::Spark => (Name::Spark, None),
        Algorithm::PrejoinedScan => (Name::PrejoinedScan, None),
        Algorithm::Distributed => (Name::Distributed, None),
    }
}

pub fn algorithm(algorithm: Algorithm) -> Name {
    long_and_short(algorithm).0
}

/// The algorithm and the tables, for a join that has no title.
pub fn join(scenario: &JoinScenario) -> Phrase {
    let tables = Side::BOTH.map(|side| Phrase::from(cut(&scenario.tables[side].name)));
    Phrase::join([algorithm(scenario.algorithm()).phrase().strong(), Phrase::join(tables, " ⋈ ")], " · ")
}

pub fn short_algorithm(algorithm: Algorithm) -> Name {
    let (long, short) = long_and_short(algorithm);
    short.map_or(long, |[short, _]| short)
}

/// Returns the shortest name, for the chart in Compare.
pub fn chart_label(algorithm: Algorithm) -> Name {
    let (long, short) = long_and_short(algorithm);
    short.map_or(long, |[_, label]| label)
}

/// Returns a rewrite rule's plain name. `Rule::word` is its name in Spark.
pub fn rule(rule: Rule) -> Name {
    match rule {
        Rule::RewritePredicateSubquery => Name::RewritePredicateSubquery,
        Rule::RewriteCorrelatedScalarSubquery => Name::RewriteCorrelatedScalarSubquery,
        Rule::ConstantFolding => Name::ConstantFolding,
        Rule::SimplifyCasts => Name::SimplifyCasts,
        Rule::BooleanSimplification => Name::BooleanSimplification,
        Rule::ConstantPropagation => Name::ConstantPropagation,
        Rule::PruneFilters => Name::PruneFilters,
        Rule::CombineFilters => Name::CombineFilters,
        Rule::EliminateOuterJoin => Name::EliminateOuterJoin,
        Rule::PushDownPredicates => Name::PushDownPredicates,
        Rule::InferFiltersFromConstraints => Name::InferFiltersFromConstraints,
        Rule::ColumnPruning => Name::ColumnPruning,
    }
}

/// Returns a join type's name, which follows its SQL.
pub fn kind(kind: JoinKind) -> Name {
    match kind {
        JoinKind::Inner => Name::InnerJoin,
        JoinKind::Left => Name::LeftJoin,
        JoinKind::Right => Name::RightJoin,
        JoinKind::Full => Name::FullJoin,
        JoinKind::Semi => Name::SemiJoin,
        JoinKind::Anti => Name::AntiJoin,
    }
}

pub fn family(family: Family) -> Name {
    match family {
        Family::NestedLoops => Name::NestedLoops,
        Family::Sorting => Name::Sorting,
        Family::Hashing => Name::Hashing,
        Family::Distributed => Name::DistributedFamily,
        Family::Hadoop => Name::Hadoop,
        Family::Hive => Name::Hive,
        Family::Spark => Name::SparkFamily,
    }
}

pub fn book(book: Book) -> Name {
    match book {
        Book::Cmu => Name::Cmu,
        Book::Silberschatz => Name::Silberschatz,
        Book::GarciaMolina => Name::GarciaMolina,
        Book::Elmasri => Name::Elmasri,
    }
}

pub fn phase(phase: Phase, tables: &Tables) -> Phrase {
    phase_of(phase, |side| table(tables, side))
}

/// Like `phase`, but `table` supplies the tables' names.
pub fn phase_of(phase: Phase, table: impl Fn(Side) -> String) -> Phrase {
    let name = match phase {
        Phase::Sort { side, pass } => return Name::SortPass { table: table(side), pass }.phrase(),
        Phase::Partition { side } => return Name::PartitionPhase { table: table(side) }.phrase(),
        Phase::Exchange { side } => return Name::Exchange { table: table(side) }.phrase(),
        Phase::Split { level } => return Name::Split { level }.phrase(),
        Phase::Distributed(phase) => return distributed::phase_name(phase).phrase(),
        Phase::Loops => Name::Loops,
        Phase::CollectEntries | Phase::SortEntries { .. } | Phase::BuildTree => Name::BuildIndex,
        Phase::Lookups => Name::Lookups,
        Phase::Merge => Name::Merge,
        Phase::Build => Name::Build,
        Phase::Probe => Name::Probe,
        Phase::JoinPairs => Name::JoinPairs,
        Phase::Map => Name::Map,
        Phase::Shuffle => Name::Shuffle,
        Phase::MergeSegments => Name::MergeSegments,
        Phase::Reduce => Name::Reduce,
        Phase::Cache => Name::Cache,
        Phase::MapJoin => Name::MapJoin,
        Phase::Exchanges => Name::Exchanges,
        Phase::Broadcast => Name::Broadcast,
        Phase::JoinTasks => Name::JoinTasks,
        Phase::Scan => Name::Scan,
        Phase::ScanUnmatched => Name::ScanUnmatched,
        Phase::Fill | Phase::ProbeFill => Name::Fill,
    };
    name.phrase()
}

pub fn cause(cause: Cause, kind: JoinKind) -> Phrase {
    let reason = match cause {
        // An unmatched row of a preserved table is not dropped, so the wording differs, although the same I/O is saved.
        Cause::NullKeys if kind.preserves_either() => SolutionStep::NullKeysSettled,
        Cause::BloomFilter if kind.preserves(Side::Right) => SolutionStep::BloomSettled,
        Cause::NullKeys => SolutionStep::NullKeys,
        Cause::BloomFilter => SolutionStep::BloomFilter,
        Cause::PartlyFilledPages => SolutionStep::PartlyFilledPages,
        Cause::FurtherPasses => SolutionStep::FurtherPasses,
        Cause::BuildingIndex => SolutionStep::BuildingIndex,
        Cause::ReadAgain => SolutionStep::ReadAgain,
        Cause::Fusing => SolutionStep::Fusing,
        Cause::Fetched => SolutionStep::Fetched,
        Cause::FurtherLeaves => SolutionStep::FurtherLeaves,
        Cause::OverflowPages => SolutionStep::OverflowPages,
        Cause::Piped => SolutionStep::Piped,
        Cause::ResultSize => SolutionStep::ResultSize,
        Cause::MoreDataPages => SolutionStep::MoreDataPages,
        Cause::FewerDataPages => SolutionStep::FewerDataPages,
        Cause::KeptInMemory => SolutionStep::KeptInMemory,
        Cause::ResidentShare => SolutionStep::ResidentShare,
        Cause::MergeStopped => SolutionStep::MergeStopped,
        Cause::StoppedAtFirstMatch => SolutionStep::StoppedAtFirstMatch,
        Cause::EmptyPair => SolutionStep::EmptyPair,
    };
    reason.phrase()
}

/// Hadoop's counters, by Hadoop's names.
pub fn hadoop_counters(details: &Details) -> &'static [(&'static str, Counter)] {
    match details {
        Details::MapSide(_) => &[("MAP_INPUT_RECORDS", Counter::MapInput), ("MAP_OUTPUT_RECORDS", Counter::Results)],
        Details::ReduceSide(_) => &[
            ("MAP_INPUT_RECORDS", Counter::MapInput),
            ("MAP_OUTPUT_RECORDS", Counter::MapOutput),
            ("REDUCE_INPUT_GROUPS", Counter::ReduceGroups),
            ("REDUCE_INPUT_RECORDS", Counter::ReduceInput),
            ("REDUCE_OUTPUT_RECORDS", Counter::Results),
        ],
        Details::NestedLoop(_)
        | Details::Index(_)
        | Details::SortMerge(_)
        | Details::Hash
        | Details::Partitioned(_)
        | Details::Buckets(_)
        | Details::Spark(_)
        | Details::Distributed(_)
        | Details::Scan(_) => &[],
    }
}

pub fn filter(table: &Table) -> String {
    let condition = |filter: &crate::scenario::Filter| {
        format!("{} = {}", cut(&table.columns[filter.column]), cut(&filter.equals.shown()))
    };
    table.spec.filter.as_ref().map(condition).unwrap_or_default()
}

/// Returns the cell that best identifies a row to a reader, with its column's index.
pub fn nickname(table: &Table, row: u32) -> Option<(usize, String)> {
    table.label_column().map(|column| (column, table.cell(row, column).shown()))
}

/// Returns the name that a sentence uses for a row.
pub fn row(tables: &Tables, row: RowId) -> String {
    let (side, row) = (row.side().unwrap_or(Side::Left), row.index());
    let own = &tables[side];
    match nickname(own, row) {
        Some((column, name)) if matches!(*own.cell(row, column), Cell::Text(_)) => format!("“{}”", cut(&name)),
        Some((column, value)) => format!("“{} {value}”", cut(&own.columns[column])),
        None => format!("“{} #{}”", table(tables, side), row + 1),
    }
}

/// Returns the name that Hadoop gives to a task's output file.
pub fn output_file(task: &Task) -> String {
    format!("part-{}-{:05}", if task.kind == TaskKind::Reducer { 'r' } else { 'm' }, task.number)
}
