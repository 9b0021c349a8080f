//! The sentences of Spark's plans.

use super::{Caption, arithmetic, cluster, say};
use crate::data::Side;
use crate::engine::record::{Event, Phase};
use crate::replay::Moment;
use crate::scenario::{Options, Strategy};
use crate::text::{ClusterStep, Code, Message, Phrase};

pub fn listing(moment: &Moment, phase: Phase) -> Code {
    match (phase, moment.run.outcome.details.spark_plan().map(|plan| plan.strategy)) {
        (Phase::Exchange { .. }, _) => Code::Exchange,
        (_, Some(Strategy::Broadcast)) => Code::Broadcast,
        (_, Some(Strategy::ShuffledHash)) => Code::ShuffledHash,
        _ => Code::GatherAndSort,
    }
}

/// Why Spark planned this join.
pub fn choice(moment: &Moment) -> Option<Phrase> {
    let Options::Spark(options) = moment.run.scenario.options else { return None };
    let (plan, threshold) = (moment.run.outcome.details.spark_plan()?, options.broadcast_threshold);
    let smaller = if plan.bytes.right <= plan.bytes.left { Side::Right } else { Side::Left };
    let message = match (options.strategy, plan.strategy) {
        (Strategy::Auto, Strategy::Broadcast) => ClusterStep::ChoseBroadcast,
        (Strategy::Auto, _) if threshold < 0 => ClusterStep::BroadcastOff,
        (Strategy::Auto, _) => ClusterStep::ChoseSortMerge,
        _ => return Some(ClusterStep::Hinted.with(&[&plan.root().name()])),
    };
    Some(message.with(&[&moment.table(smaller), &plan.bytes[smaller], &threshold]))
}

pub fn caption(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let plan = moment.run.outcome.details.spark_plan()?;
    let broadcasts = plan.strategy == Strategy::Broadcast;
    Some(match (phase, event) {
        (_, Event::Prune { .. }) => return cluster::caption(moment, phase, event),

        (Phase::Exchange { side }, Event::Begin(_)) => {
            let begin = say(0, ClusterStep::BeginExchange, &[&moment.table(side), &plan.partitions]);
            if plan.shuffled[side.other()] {
                begin
            } else {
                begin.then(ClusterStep::OtherIsBucketed, &[&moment.table(side.other())])
            }
        }
        (_, Event::Map { to, .. }) => say(1, ClusterStep::PassFilter, &[&moment.who(to), &moment.key(to)]),
        (_, Event::Assign { at, reducer }) => {
            let hash = arithmetic::number(arithmetic::of(moment, event)?.hash);
            say(2, ClusterStep::AssignPartition, &[&moment.key(at), &hash, &plan.partitions, &reducer])
        }
        (Phase::Exchange { .. }, Event::Sorted { .. }) => {
            say(3, ClusterStep::GroupBlocks, &[&moment.task_name(moment.state.task?)])
        }
        (Phase::Exchange { .. }, _) => return cluster::map_task(moment, event),

        (Phase::Broadcast, Event::Begin(_)) => {
            say(1, ClusterStep::BeginBroadcast, &[&moment.table(plan.build), &moment.table(plan.build.other())])
        }
        (Phase::Broadcast, Event::Read { page, .. }) => say(2, ClusterStep::Read, &[&moment.page_name(page)]),
        (_, Event::Begin(_)) if broadcasts => {
            say(3, ClusterStep::BeginBroadcastTasks, &[&moment.table(plan.build.other())])
        }
        (_, Event::Begin(_)) if plan.shuffled.left || plan.shuffled.right => say(0, ClusterStep::BeginJoinTasks, &[]),
        (_, Event::Begin(_)) => say(0, ClusterStep::BeginBucketedTasks, &[]),
        (_, Event::Task { task }) => {
            say(if broadcasts { 3 } else { 0 }, ClusterStep::Joiner, &[&moment.task_name(task)])
        }
        (_, Event::Read { page, .. }) if moment.run.pile(page.pile).stored => {
            say(if broadcasts { 3 } else { 1 }, ClusterStep::Read, &[&moment.page_name(page)])
        }
        (_, Event::Move { to, .. }) => say(1, ClusterStep::Gather, &[&moment.who(to)]),
        (_, Event::Sorted { to, .. }) => {
            say(2, ClusterStep::SortPartition, &[&moment.run.pile(to).len(), &moment.pile_name(to)])
        }
        _ => return cluster::fetch(moment, event, 1, 1).or_else(|| cluster::copy_and_probe(moment, event)),
    })
}
