//! The sentences of Hadoop's and Hive's joins.

use super::{Caption, aside, emit, names, partners, say};
use crate::data::Side;
use crate::engine::cluster::{Job, Task};
use crate::engine::record::{Event, Location, Phase, PileId};
use crate::engine::storage::{Role, Row};
use crate::engine::tables::RowId;
use crate::replay::Moment;
use crate::scenario::Algorithm;
use crate::text::{ClusterStep, Code, Message};

impl Moment<'_> {
    pub fn task(&self) -> Option<&Task> {
        self.state.task.map(|task| &self.run.outcome.details.tasks()[task as usize])
    }

    /// The reducer of the other table's rows with this row's key, if there are any.
    pub fn partners_reducer(&self, location: Location) -> Option<u32> {
        let (row, other, tables) = (self.run.row(location), self.side(location).other(), &self.run.tables);
        let partner = Row { id: RowId::of(other, 0), ..row };
        let job = self.run.outcome.details.job()?;
        (tables[other].key_counts[row.key as usize] > 0).then(|| job.reducer(tables, &partner))
    }
}

pub fn listing(moment: &Moment, phase: Phase) -> Code {
    let job = moment.run.outcome.details.job();
    match phase {
        Phase::Map if job.is_some_and(|job| job.composite) => Code::CompositeMap,
        Phase::Map => Code::Map,
        Phase::Shuffle | Phase::MergeSegments => Code::Shuffle,
        Phase::Reduce if job.is_some_and(|job| job.buffers) => Code::BufferingReduce,
        Phase::Reduce => Code::StreamingReduce,
        Phase::Scan => Code::Scan,
        _ if moment.run.scenario.algorithm() == Algorithm::BucketMap => Code::BucketMap,
        _ => Code::MapSide,
    }
}

pub fn caption(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let job = moment.run.outcome.details.job();
    match (phase, event) {
        (_, Event::Prune { pile }) => {
            let filter = names::filter(&moment.run.tables[moment.run.pile(pile).side?]);
            Some(aside(ClusterStep::Prune.with(&[&moment.pile_name(pile), &filter])))
        }
        (Phase::Map, _) => map(moment, &job?, event),
        (Phase::Shuffle | Phase::MergeSegments, _) => shuffle(moment, &job?, event),
        (Phase::Reduce, _) => reduce(moment, &job?, event),
        (Phase::Scan, _) => scan(moment, event),
        _ => map_join(moment, event),
    }
}

/// What a Hadoop mapper and a Spark scan task have in common.
pub fn map_task(moment: &Moment, event: Event) -> Option<Caption> {
    Some(match event {
        Event::Task { task } => {
            let inputs = &moment.task()?.inputs;
            let file = *inputs.left.first().or(inputs.right.first())?;
            say(0, ClusterStep::Mapper, &[&moment.task_name(task), &moment.task()?.load, &moment.pile_name(file)])
        }
        Event::Read { page, .. } => say(0, ClusterStep::Read, &[&moment.page_name(page)]),
        Event::Write { page, .. } => say(4, ClusterStep::WriteSegment, &[&moment.page_name(page)]),
        _ => return None,
    })
}

fn map(moment: &Moment, job: &Job, event: Event) -> Option<Caption> {
    let pick = |plain, composite| if job.composite { composite } else { plain };
    Some(match event {
        Event::Begin(_) => say(
            0,
            pick(ClusterStep::BeginMap, ClusterStep::BeginCompositeMap),
            &[&moment.table(Side::Left), &moment.table(Side::Right)],
        ),
        Event::Map { to, .. } => {
            let side = moment.side(to);
            say(
                1,
                pick(ClusterStep::Map, ClusterStep::CompositeMap),
                &[&moment.who(to), &moment.key(to), &side.tag(), &moment.table(side)],
            )
        }
        Event::Assign { at, reducer } => assign(moment, job, at, reducer),
        Event::Sorted { .. } => say(
            3,
            pick(ClusterStep::SortOutput, ClusterStep::SortCompositeOutput),
            &[&moment.task_name(moment.state.task?)],
        ),
        _ => return map_task(moment, event),
    })
}

fn assign(moment: &Moment, job: &Job, at: Location, reducer: u32) -> Caption {
    let (key, side) = (moment.key(at), moment.side(at));
    let hash = job.hash(&moment.run.tables, &moment.run.row(at)).to_string();
    if !job.partitions_by_tag {
        return say(
            2,
            if job.composite { ClusterStep::AssignByKey } else { ClusterStep::Assign },
            &[&key, &hash, &job.reducers, &reducer],
        );
    }
    let assigned = say(2, ClusterStep::AssignByTag, &[&key, &side.tag(), &hash, &job.reducers, &reducer]);
    match moment.partners_reducer(at) {
        Some(other) if other != reducer => {
            assigned.then(ClusterStep::PartnersElsewhere, &[&key, &side.other().tag(), &other]).troubled()
        }
        Some(_) => assigned.then(ClusterStep::PartnersByLuck, &[&key, &side.other().tag()]),
        None => assigned,
    }
}

/// Reading a segment and sending it, in Hadoop and in Spark.
pub fn fetch(moment: &Moment, event: Event, read_line: u8, send_line: u8) -> Option<Caption> {
    let mapper_of = |pile| match moment.run.pile(pile).role {
        Role::Segment { mapper, .. } => Some(moment.task_name(mapper)),
        _ => None,
    };
    Some(match event {
        Event::Read { page, .. } => {
            say(read_line, ClusterStep::ReadSegment, &[&moment.page_name(page), &mapper_of(page.pile)?])
        }
        Event::Send { from, .. } => say(
            send_line,
            ClusterStep::Send,
            &[&moment.run.pile(from).len(), &mapper_of(from)?, &moment.task_name(moment.state.task?)],
        ),
        _ => return None,
    })
}

fn shuffle(moment: &Moment, job: &Job, event: Event) -> Option<Caption> {
    Some(match event {
        Event::Begin(Phase::Shuffle) => say(0, ClusterStep::BeginShuffle, &[]),
        Event::Begin(_) => say(4, ClusterStep::BeginMergeSegments, &[]),
        Event::Task { task } if moment.task()?.load == 0 => {
            say(0, ClusterStep::FetcherIdle, &[&moment.task_name(task)])
        }
        Event::Task { task } => say(0, ClusterStep::Fetcher, &[&moment.task_name(task)]),
        Event::Sorted { to, .. } => {
            let Role::Merged { reducer } = moment.run.pile(to).role else { return None };
            let merged = |message| say(4, message, &[&moment.task_name(reducer)]);
            match job {
                Job { composite: false, .. } => merged(ClusterStep::Merged),
                Job { b_sorts_first: true, .. } => merged(ClusterStep::MergedBFirst),
                _ if !has_a_before_its_b(moment, to) => merged(ClusterStep::MergedAFirst),
                Job { buffers: true, .. } => {
                    merged(ClusterStep::MergedAFirst).then(ClusterStep::BufferingSurvives, &[])
                }
                _ => merged(ClusterStep::MergedAFirst).then(ClusterStep::BArrivesLate, &[]).troubled(),
            }
        }
        _ => return fetch(moment, event, 2, 3),
    })
}

/// Without the Partitioner, a reducer may have no key with both tags.
fn has_a_before_its_b(moment: &Moment, merged: PileId) -> bool {
    let pile = moment.run.pile(merged);
    (1..pile.keys.len()).any(|at| pile.keys[at - 1] == pile.keys[at] && pile.ids[at - 1].side() != pile.ids[at].side())
}

fn reduce(moment: &Moment, job: &Job, event: Event) -> Option<Caption> {
    Some(match event {
        Event::Begin(_) => say(0, ClusterStep::BeginReduce, &[]),
        Event::Task { task } => say(0, ClusterStep::Reducer, &[&moment.task_name(task), &moment.task()?.load]),
        Event::Call { first, .. } if job.groups_by_tag => {
            let (key, side) = (moment.key(first), moment.side(first));
            let call = say(0, ClusterStep::UngroupedCall, &[&key, &side.tag()]);
            match moment.partners_reducer(first) {
                Some(_) => call.then(ClusterStep::Forgets, &[&key, &side.other().tag()]).troubled(),
                None => call,
            }
        }
        Event::Call { first, values, .. } => say(
            0,
            if job.composite { ClusterStep::GroupedCall } else { ClusterStep::Call },
            &[&moment.key(first), &values],
        ),
        Event::Take { at, partners: in_hand, .. } => {
            let who = moment.who(at);
            match (moment.side(at), in_hand, job.buffers) {
                (Side::Right, 0, _) => say(2, ClusterStep::HoldB, &[&who]),
                (Side::Right, ..) => say(2, ClusterStep::HoldBAndJoin, &[&who, &in_hand]),
                (Side::Left, 0, true) => say(2, ClusterStep::Wait, &[&who, &moment.state.held.len()]),
                (Side::Left, _, true) => say(2, ClusterStep::JoinAndHold, &[&who]),
                (Side::Left, 0, false) if partners(moment, at) > 0 => {
                    say(3, ClusterStep::Lost, &[&who, &partners(moment, at)]).troubled()
                }
                (Side::Left, 0, false) => say(3, ClusterStep::Unmatched, &[&who, &moment.key(at)]),
                (Side::Left, _, false) => say(3, ClusterStep::Stream, &[&who]),
            }
        }
        Event::Emit { left, right } => emit(moment, 4 + u8::from(job.buffers), left, right),
        _ => return None,
    })
}

fn map_join(moment: &Moment, event: Event) -> Option<Caption> {
    let algorithm = moment.run.scenario.algorithm();
    let (left, right) = (moment.table(Side::Left), moment.table(Side::Right));
    Some(match (event, algorithm) {
        (Event::Begin(Phase::Cache), Algorithm::MapSide) => say(0, ClusterStep::BeginCache, &[&right]),
        (Event::Begin(Phase::Cache), _) => say(0, ClusterStep::BeginBucketCache, &[&right]),
        (Event::Begin(_), Algorithm::SortMergeBucket) => say(0, ClusterStep::BeginBucketMerge, &[]),
        (Event::Begin(_), _) => say(1, ClusterStep::BeginMapJoin, &[&left]),
        (Event::Task { task }, Algorithm::SortMergeBucket) => {
            match (moment.task()?.inputs.left.first(), moment.task()?.inputs.right.first()) {
                (Some(&file), Some(_)) => {
                    say(0, ClusterStep::BucketMerger, &[&moment.task_name(task), &moment.pile_name(file), &right])
                }
                _ => say(0, ClusterStep::NothingToMerge, &[&moment.task_name(task)]),
            }
        }
        (Event::Task { task }, _) => {
            say(1, ClusterStep::MapJoiner, &[&moment.task_name(task), &moment.pile_name(moment.task()?.inputs.left[0])])
        }
        (Event::Read { page, .. }, _) => {
            say(moment.run.pile(page.pile).side?.pick(3, 2), ClusterStep::Read, &[&moment.page_name(page)])
        }
        _ => return copy_and_probe(moment, event),
    })
}

/// The steps of a join through a hash table, on the lines that every such listing gives them.
pub fn copy_and_probe(moment: &Moment, event: Event) -> Option<Caption> {
    Some(match event {
        Event::Send { from, to } => {
            let Role::Copy { task } = moment.run.pile(to.pile).role else { return None };
            say(
                0,
                ClusterStep::SendCopy,
                &[&moment.pile_name(from), &moment.run.pile(from).len(), &moment.task_name(task)],
            )
        }
        Event::Insert { to, .. } => say(2, ClusterStep::Load, &[&moment.who(to), &moment.key(to)]),
        Event::Probe { at, matches } => say(4, ClusterStep::Probe, &[&moment.who(at), &moment.key(at), &matches]),
        Event::Emit { left, right } => emit(moment, 5, left, right),
        _ => return None,
    })
}

fn scan(moment: &Moment, event: Event) -> Option<Caption> {
    Some(match event {
        Event::Begin(_) => say(0, ClusterStep::BeginScan, &[]),
        Event::Task { .. } => say(0, ClusterStep::Scanner, &[&moment.task()?.load]),
        Event::Read { page, .. } => say(0, ClusterStep::Read, &[&moment.page_name(page)]),
        Event::Emit { left, .. } => say(1, ClusterStep::Scanned, &[&moment.key(left)]),
        _ => return None,
    })
}
