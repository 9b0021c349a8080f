//! A moment in words: one sentence on what happened and why, and the line of pseudocode that did it.

pub mod arithmetic;
mod cluster;
mod hashing;
mod loops;
pub mod names;
mod sorting;
mod spark;

use crate::data::{Both, Side};
use crate::engine::joins::Sizes;
use crate::engine::record::{Counter, Discard, Event, Granularity, Location, Phase};
use crate::replay::Moment;
use crate::scenario::{Algorithm, Family};
use crate::text::{Code, Fill, Message, Phrase, Step};

pub struct Caption {
    pub sentence: Phrase,
    /// In the moment's listing.
    pub line: Option<u8>,
    /// Whether a switch that is off does its harm here.
    pub trouble: bool,
}

impl Caption {
    fn then(self, next: impl Message, values: &[&dyn Fill]) -> Caption {
        Caption { sentence: self.sentence.then(next.with(values)), ..self }
    }

    fn troubled(self) -> Caption {
        Caption { trouble: true, ..self }
    }
}

fn say(line: u8, message: impl Message, values: &[&dyn Fill]) -> Caption {
    Caption { sentence: message.with(values), line: Some(line), trouble: false }
}

fn aside(sentence: Phrase) -> Caption {
    Caption { sentence, line: None, trouble: false }
}

/// The pseudocode of what is running.
pub fn listing(moment: &Moment) -> Option<Code> {
    Some(match moment.phase()? {
        Phase::Sort { pass: 0, .. } | Phase::SortEntries { pass: 0 } => Code::MakeRuns,
        Phase::Sort { .. } | Phase::SortEntries { .. } => Code::MergeRuns,
        _ if is_merging(moment) => Code::Merge,
        phase => match moment.run.scenario.algorithm().family() {
            Family::NestedLoops | Family::Sorting => loops::listing(moment, phase),
            Family::Hashing => hashing::listing(moment, phase),
            Family::Hadoop | Family::Hive => cluster::listing(moment, phase),
            Family::Spark => spark::listing(moment, phase),
        },
    })
}

pub fn caption(moment: &Moment) -> Caption {
    let (event, phase) = match (moment.event, moment.state.phase) {
        (Some(Event::Finish(_)), _) => return finish(moment),
        (Some(event), Some(phase)) => (event, phase),
        _ => return aside(start(moment)),
    };
    let caption = match (phase, moment.run.scenario.algorithm().family()) {
        (Phase::Sort { .. } | Phase::SortEntries { .. }, _) => sorting::sort(moment, phase, event),
        _ if is_merging(moment) => sorting::merge(moment, event).or_else(|| cluster::caption(moment, phase, event)),
        (_, Family::NestedLoops | Family::Sorting) => loops::caption(moment, phase, event),
        (_, Family::Hashing) => hashing::caption(moment, phase, event),
        (_, Family::Hadoop | Family::Hive) => cluster::caption(moment, phase, event),
        (_, Family::Spark) => spark::caption(moment, phase, event),
    };
    caption.or_else(|| dropped(moment, event)).expect("every step of every phase has a sentence")
}

fn is_merging(moment: &Moment) -> bool {
    moment.phase() == Some(Phase::Merge)
        || moment.run.scenario.algorithm() == Algorithm::SortMergeBucket
        || moment.run.scenario.algorithm() == Algorithm::Spark && moment.state.pointers.left.is_some()
}

fn start(moment: &Moment) -> Phrase {
    let (scenario, tables) = (&moment.run.scenario, &moment.run.tables);
    if moment.run.outcome.log.granularity == Granularity::None {
        return Step::NotRecorded.phrase();
    }
    let sizes = Sizes::of(tables);
    let Both { left, right } = Both::new(|side| moment.table(side));
    let keys = Both::new(|side| names::cut(&tables[side].columns[tables[side].spec.key_column()]));
    let start = match scenario.algorithm().on_cluster() {
        true => {
            let rows = Both::new(|side| scenario.tables[side].row_count());
            Step::StartOnCluster.with(&[&left, &rows.left, &right, &rows.right, &keys.left, &keys.right])
        }
        false => Step::Start.with(&[
            &left,
            &sizes.pages.left,
            &right,
            &sizes.pages.right,
            &keys.left,
            &keys.right,
            &scenario.frames,
        ]),
    };
    spark::choice(moment).into_iter().fold(start, Phrase::then)
}

fn finish(moment: &Moment) -> Caption {
    let (run, outcome) = (moment.run, &moment.run.outcome);
    let (rows, io) = (outcome.results.len(), outcome.io.total());
    if run.missing_count() > 0 {
        let cause = match outcome.details.job() {
            None => Step::LostToNoRewind,
            Some(job) if job.groups_by_tag => Step::LostToGrouping,
            Some(job) if !job.b_sorts_first && !job.buffers => Step::LostToSortComparator,
            Some(_) => Step::LostToPartitioner,
        };
        return aside(Step::FinishBroken.with(&[&rows, &run.missing_count()])).then(cause, &[]).troubled();
    }
    let Some(formula) = &outcome.formula else {
        return aside(Step::FinishOnCluster.with(&[&rows, &io, &outcome.counters[Counter::NetworkRecords]]));
    };
    let done = aside(Step::Finish.with(&[&rows, &io]));
    let difference = |&(cause, io)| Phrase::notation("{0} ({1})", &[&names::cause(cause), &names::signed(io)]);
    match formula.differences.iter().map(difference).reduce(|all, next| Phrase::notation("{0}, {1}", &[&all, &next])) {
        _ if outcome.log.granularity == Granularity::None => done.then(Step::NotRecorded, &[]),
        None => done.then(Step::AsTextbook, &[]),
        Some(causes) => done.then(Step::UnlikeTextbook, &[&formula.total, &causes]),
    }
}

fn dropped(moment: &Moment, event: Event) -> Option<Caption> {
    let Event::Discard { at, why } = event else { return None };
    Some(aside(match why {
        Discard::Filter => Step::Filtered.with(&[&moment.who(at), &names::filter(&moment.run.tables[moment.side(at)])]),
        _ => Step::NullKey.with(&[&moment.who(at)]),
    }))
}

fn emit(moment: &Moment, line: u8, left: Location, right: Location) -> Caption {
    say(
        line,
        Step::Emit,
        &[&moment.key(left), &moment.who(left), &moment.who(right), &moment.state.counters[Counter::Results]],
    )
}

/// How many right rows have this left row's key.
fn partners(moment: &Moment, left: Location) -> u32 {
    moment.run.tables[Side::Right].key_counts[moment.run.row(left).key as usize]
}
