//! Describes one step of a run: a sentence on what happened and why, and the line of pseudocode that did it.

pub mod arithmetic;
pub mod calls;
mod cluster;
pub mod condition;
pub mod distributed;
pub mod files;
mod hashing;
pub mod jobs;
mod kinds;
mod loops;
pub mod names;
pub mod operators;
mod places;
mod pseudocode;
pub mod query;
pub mod rows;
pub mod side_by_side;
mod sorting;
mod spark;
mod spark_query;
pub mod story;
#[cfg(test)]
mod tests;

pub use pseudocode::Dialect;

use crate::data::{Both, Side};
use crate::engine::cluster::Job;
use crate::engine::joins::TableSizes;
use crate::engine::record::{Counter, Discard, Event, FrameId, Granularity, Location, Phase};
use crate::engine::storage::Role;
use crate::engine::tables::{Key, RowId};
use crate::replay::{JoinRun, Moment, Run};
use crate::scenario::Algorithm;
use crate::text::{CodeLine, KindStep, Listing, Phrase, SolutionStep, Step};

/// The sentence and the line of pseudocode for one step of a join.
pub struct Caption {
    pub sentence: Phrase,
    /// The line to highlight in the pseudocode that `listing` returns.
    pub line: Option<CodeLine>,
    /// Whether this step goes wrong because a setting that the join needs is switched off.
    pub trouble: bool,
}

impl Caption {
    fn then(self, next: impl Into<Phrase>) -> Caption {
        Caption { sentence: self.sentence.then(next), ..self }
    }

    fn troubled(self) -> Caption {
        Caption { trouble: true, ..self }
    }
}

fn say(line: CodeLine, sentence: impl Into<Phrase>) -> Caption {
    Caption { sentence: sentence.into(), line: Some(line), trouble: false }
}

fn aside(sentence: impl Into<Phrase>) -> Caption {
    Caption { sentence: sentence.into(), line: None, trouble: false }
}

/// Returns the pseudocode listing for the current phase.
pub fn listing(moment: &Moment) -> Option<Listing> {
    use Algorithm::*;
    let phase = moment.phase()?;
    if let Phase::Sort { pass, .. } | Phase::SortEntries { pass } = phase {
        return Some(if pass == 0 { Listing::MakeRuns } else { Listing::MergeRuns });
    }
    Some(match moment.run.scenario.algorithm() {
        SimpleNestedLoop => Listing::SimpleLoops,
        PageNestedLoop => Listing::PageLoops,
        BlockNestedLoop => Listing::BlockLoops,
        IndexNestedLoop => loops::index_listing(moment, phase),
        SortMerge | SortMergeBucket => sorting::merge_listing(moment),
        Hash | GraceHash | HybridHash => hashing::listing(moment, phase),
        ReduceSide | SecondarySort => cluster::listing(moment.run.outcome.details.job()?, phase),
        MapSide => Listing::MapSide,
        BucketMap => Listing::BucketMap,
        Spark => spark::listing(moment, phase)?,
        PrejoinedScan => Listing::Scan,
        Distributed => distributed::listing(moment.run.scenario.distributed()?),
    })
}

pub fn caption(moment: &Moment) -> Caption {
    if let Some(caption) = jobs::at_real_size(moment) {
        return caption;
    }
    let (event, phase) = match (moment.event, moment.state.phase) {
        (Some(Event::Finish(_)), _) => return finish(moment),
        (Some(Event::WriteResult { number }), _) => return write_result(moment, number + 1),
        (Some(event), Some(phase)) => (event, phase),
        _ => return aside(start(moment)),
    };
    // Filtering, sorting, pruning and dropping a row have the same sentences in every algorithm.
    let caption = jobs::caption(moment, event)
        .or_else(|| distributed::caption(moment, phase, event))
        .or_else(|| filtering(moment, event))
        .or_else(|| kinds::caption(moment, phase, event))
        .or_else(|| sorting::sort(moment, phase, event))
        .or_else(|| cluster::pruned(moment, event))
        .or_else(|| by_algorithm(moment, phase, event))
        .or_else(|| dropped(moment, event))
        .expect("every step of every phase has a sentence");
    if let Event::Read { page, piped: true, .. } = event {
        return Caption { sentence: Step::Piped { page: moment.page_name(page) }.phrase(), ..caption };
    }
    kinds::remark(moment, event).into_iter().fold(caption, Caption::then)
}

fn by_algorithm(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    use Algorithm::*;
    match moment.run.scenario.algorithm() {
        SimpleNestedLoop | PageNestedLoop | BlockNestedLoop => loops::caption(moment, event),
        IndexNestedLoop => loops::index_caption(moment, phase, event),
        SortMerge => sorting::merge(moment, event),
        Hash | GraceHash | HybridHash => hashing::caption(moment, phase, event),
        ReduceSide | SecondarySort => cluster::reduce_side(moment, phase, event),
        MapSide => cluster::map_join(moment, event),
        BucketMap => cluster::bucket_map(moment, event),
        SortMergeBucket => cluster::bucket_merge(moment, event),
        Spark => spark::caption(moment, phase, event),
        PrejoinedScan => cluster::scan(moment, event),
        // Its sentences come before the shared ones, because it gives some events another meaning.
        Distributed => None,
    }
}

fn start(moment: &Moment) -> Phrase {
    let (scenario, tables) = (&moment.run.scenario, &moment.run.tables);
    if moment.run.outcome.log.granularity == Granularity::None {
        return Step::NotRecorded.phrase();
    }
    let sizes = TableSizes::of(tables);
    let Both { left, right } = Both::new(|side| moment.table(side));
    let on = condition::clause(moment);
    let start = if scenario.algorithm().on_cluster() {
        let rows = Both::new(|side| scenario.tables[side].row_count());
        Step::StartOnCluster { left, left_rows: rows.left, right, right_rows: rows.right, on }.phrase()
    } else {
        Step::Start {
            left,
            left_pages: sizes.stored_pages(Side::Left),
            right,
            right_pages: sizes.stored_pages(Side::Right),
            on,
            frames: scenario.frames,
        }
        .phrase()
    };
    let runs_as_grace = scenario.algorithm() == Algorithm::HybridHash && moment.hybrid_shares().is_none();
    let start = if runs_as_grace { start.then(SolutionStep::HybridIsGrace) } else { start };
    kinds::purpose(moment)
        .into_iter()
        .chain(spark::choice(moment))
        .chain(distributed::start(moment))
        .fold(start, Phrase::then)
}

fn finish(moment: &Moment) -> Caption {
    let (run, outcome) = (moment.run, &moment.run.outcome);
    let (rows, io) = (outcome.results.len(), outcome.io.total());
    let (missing, extra) = (run.losses.missing_count, run.losses.extra_count);
    if missing > 0 || extra > 0 {
        let causes = outcome.details.job().map_or(vec![Step::LostToNoRewind], |job| causes_of_loss(run, job));
        let wrong = match (missing, extra) {
            (0, _) => aside(KindStep::FinishWithExtra { rows, extra }),
            (_, 0) => aside(Step::FinishBroken { rows, missing }),
            _ => aside(Step::FinishBroken { rows, missing }).then(KindStep::AlsoExtra { extra }),
        };
        return causes.into_iter().fold(wrong, Caption::then).troubled();
    }
    let is_outer = run.scenario.join.preserves_either() && !run.scenario.join.tests_existence();
    let unmatched = outcome.results.iter().filter(|row| !row.is_pair()).count();
    let padded = (is_outer && unmatched > 0).then_some(KindStep::UnmatchedRows { rows: unmatched });
    let done = |sentence: Phrase| padded.clone().into_iter().fold(aside(sentence), Caption::then);
    if let Some(sentence) = distributed::finish(run) {
        return done(sentence.phrase());
    }
    let Some(formula) = &outcome.formula else {
        return done(Step::FinishOnCluster { rows, io, records: outcome.counters[Counter::NetworkRecords] }.phrase());
    };
    let done = done(Step::Finish { rows, io }.phrase());
    let difference = |&(cause, io)| names::cause(cause, run.scenario.join).noting(names::signed(io));
    if outcome.log.granularity == Granularity::None {
        done.then(Step::NotRecorded)
    } else if formula.differences.is_empty() {
        done.then(Step::AsTextbook)
    } else {
        let causes = Phrase::join(formula.differences.iter().map(difference), ", ");
        done.then(Step::UnlikeTextbook { textbook: formula.total, causes })
    }
}

/// Names each missing part of a secondary sort that caused lost rows in this run. The sort comparator and the grouping
/// comparator are blamed only for keys whose A and B rows reached the same reducer.
fn causes_of_loss(run: &JoinRun, job: Job) -> Vec<Step> {
    let tables = &run.tables;
    let lost = tables[Side::Left].selected().filter(|&row| run.losses.has_missed_match(RowId::of(Side::Left, row)));
    let (apart, together): (Vec<Key>, Vec<Key>) =
        lost.map(|row| tables[Side::Left].keys[row as usize]).partition(|&key| job.separates(tables, key));
    let b_comes_too_late = !job.buffers && !job.b_sorts_first;
    let at_one_reducer = match job {
        Job { groups_by_tag: true, .. } => Step::LostToGrouping,
        _ if b_comes_too_late => Step::LostToSortComparator,
        _ => Step::LostToOneB,
    };
    // A reducer that keeps one B record also loses results of rows that do find a match.
    let is_to_blame =
        !together.is_empty() || at_one_reducer == Step::LostToOneB && job.assumes_one_b && apart.is_empty();
    let causes = [(!apart.is_empty(), Step::LostToPartitioner), (is_to_blame, at_one_reducer)];
    causes.into_iter().filter(|(applies, _)| *applies).map(|(_, cause)| cause).collect()
}

fn write_result(moment: &Moment, number: u32) -> Caption {
    let rows_per_page = moment.run.scenario.result_rows_per_page().unwrap_or(1);
    let is_full = u64::from(number) * u64::from(rows_per_page) <= moment.run.outcome.results.len() as u64;
    aside(if is_full { Step::WriteResult { number } } else { Step::WriteLastResult { number } })
}

/// Returns the caption for a step of a filter that fills a join's frames.
fn filtering(moment: &Moment, event: Event) -> Option<Caption> {
    Some(aside(match event {
        Event::Read { page, frame: FrameId::FILTER, .. } => Step::FilterReads { page: moment.page_name(page) },
        Event::Move { from, to } if moment.run.pile(to.pile).role == Role::Filtered => {
            Step::Passes { row: moment.who(from), filter: names::filter(&moment.run.tables[moment.side(from)]) }
        }
        _ => return None,
    }))
}

fn dropped(moment: &Moment, event: Event) -> Option<Caption> {
    let Event::Discard { at, why } = event else { return None };
    Some(aside(match why {
        Discard::Filter => {
            Step::Filtered { row: moment.who(at), filter: names::filter(&moment.run.tables[moment.side(at)]) }.phrase()
        }
        _ => Step::NullKey { row: moment.who(at) }.phrase(),
    }))
}

fn emit(moment: &Moment, line: CodeLine, left: Location, right: Location) -> Caption {
    say(
        line,
        Step::Emit {
            key: moment.key(left),
            left: moment.who(left),
            right: moment.who(right),
            number: moment.state.counters[Counter::Results],
        },
    )
}

/// Returns the number of right rows that have this left row's key.
fn matching_rows(moment: &Moment, left: Location) -> u32 {
    moment.run.tables[Side::Right].key_counts[moment.run.row(left).key as usize]
}

pub fn sentence(run: &Run, step: u32) -> Phrase {
    match run {
        Run::Join(run) => caption(&run.at(step)).sentence,
        Run::Query(run) => query::sentence(run, run.step(step)),
        Run::Rows(run) => rows::sentence(run, step),
    }
}

/// The name of the phase that a step is in. A join has none before its first phase begins.
pub fn phase(run: &Run, step: u32) -> Option<Phrase> {
    match run {
        Run::Join(run) => Some(names::phase(run.at(step).state.phase?, &run.tables)),
        Run::Query(run) => Some(query::phase(run.step(step).phase())),
        Run::Rows(run) => Some(rows::phase(run, step)),
    }
}
