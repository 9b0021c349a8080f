//! The sentences of Spark's plans.

use super::{Caption, arithmetic, cluster, names, say, sorting};
use crate::data::{KeyValue, Side};
use crate::engine::record::{Event, Phase};
use crate::replay::Moment;
use crate::scenario::{Options, Strategy};
use crate::text::{ClusterStep, Line, Listing, Phrase};

pub fn listing(moment: &Moment, phase: Phase) -> Option<Listing> {
    Some(match (phase, moment.run.outcome.details.spark_plan()?.strategy) {
        _ if is_merging(moment) => Listing::Merge,
        (Phase::Exchange { .. }, _) => Listing::Exchange,
        (_, Strategy::Broadcast) => Listing::Broadcast,
        (_, Strategy::ShuffledHash) => Listing::ShuffledHash,
        (_, Strategy::SortMerge | Strategy::Auto) => Listing::GatherAndSort,
    })
}

fn is_merging(moment: &Moment) -> bool {
    moment.state.pointers.left.is_some()
}

/// Why Spark planned this join.
pub fn choice(moment: &Moment) -> Option<Phrase> {
    let Options::Spark(options) = moment.run.scenario.options else { return None };
    let (plan, threshold) = (moment.run.outcome.details.spark_plan()?, options.broadcast_threshold);
    let smaller = if plan.bytes.right <= plan.bytes.left { Side::Right } else { Side::Left };
    let (table, bytes) = (moment.table(smaller), plan.bytes[smaller]);
    let reason = match (options.strategy, plan.strategy) {
        (Strategy::Auto, Strategy::Broadcast) => ClusterStep::ChoseBroadcast { table, bytes, threshold },
        (Strategy::Auto, _) if threshold < 0 => ClusterStep::BroadcastOff,
        (Strategy::Auto, _) => ClusterStep::ChoseSortMerge { table, bytes, threshold },
        _ => ClusterStep::Hinted { operator: plan.root().name() },
    };
    Some(reason.phrase())
}

pub fn caption(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let plan = moment.run.outcome.details.spark_plan()?;
    let broadcasts = plan.strategy == Strategy::Broadcast;
    Some(match (phase, event) {
        _ if is_merging(moment) => return sorting::merge(moment, event),

        (Phase::Exchange { side }, Event::Begin(_)) => {
            let begin =
                say(Line::Start, ClusterStep::BeginExchange { table: moment.table(side), partitions: plan.partitions });
            if plan.shuffled[side.other()] {
                begin
            } else {
                begin.then(ClusterStep::OtherIsBucketed { table: moment.table(side.other()) })
            }
        }
        (_, Event::Map { to, .. }) => {
            let (row, key, table) = (moment.who(to), moment.key(to), &moment.run.tables[moment.side(to)]);
            match table.spec.filter {
                Some(_) => say(Line::Map, ClusterStep::PassValueFilter { row, filter: names::filter(table), key }),
                None => say(Line::Map, ClusterStep::PassFilter { row, key }),
            }
        }
        (_, Event::Assign { at, reducer }) => {
            let hash = arithmetic::number(arithmetic::of(moment, event)?.hash);
            let is_integer = matches!(moment.run.tables.key_value(moment.run.row(at).key), KeyValue::Integer(_));
            say(
                Line::Route,
                ClusterStep::AssignPartition {
                    sql_type: if is_integer { "BIGINT" } else { "STRING" },
                    key: moment.key(at),
                    hash,
                    partitions: plan.partitions,
                    partition: reducer,
                },
            )
        }
        (Phase::Exchange { .. }, Event::Sorted { .. }) => {
            say(Line::Sort, ClusterStep::GroupBlocks { task: moment.task_name(moment.state.task?) })
        }
        (Phase::Exchange { .. }, _) => return cluster::map_task(moment, event),

        (Phase::Broadcast, Event::Begin(_)) => say(
            Line::Build,
            ClusterStep::BeginBroadcast { built: moment.table(plan.build), streamed: moment.table(plan.build.other()) },
        ),
        (Phase::Broadcast, Event::Read { page, .. }) => {
            say(Line::Insert, ClusterStep::Read { page: moment.page_name(page) })
        }
        (_, Event::Begin(_)) if broadcasts => {
            say(Line::Stream, ClusterStep::BeginBroadcastTasks { table: moment.table(plan.build.other()) })
        }
        (_, Event::Begin(_)) if plan.shuffled.left || plan.shuffled.right => {
            say(Line::Start, ClusterStep::BeginJoinTasks)
        }
        (_, Event::Begin(_)) => say(Line::Start, ClusterStep::BeginBucketedTasks),
        (_, Event::Task { task }) => say(
            if broadcasts { Line::Stream } else { Line::Start },
            ClusterStep::Joiner { task: moment.task_name(task) },
        ),
        (_, Event::Read { page, .. }) if moment.run.pile(page.pile).stored => {
            say(if broadcasts { Line::Stream } else { Line::Read }, ClusterStep::Read { page: moment.page_name(page) })
        }
        (_, Event::Move { to, .. }) => say(Line::Read, ClusterStep::Gather { row: moment.who(to) }),
        (_, Event::Sorted { to, .. }) => {
            say(Line::Sort, ClusterStep::SortPartition { rows: moment.run.pile(to).len(), table: moment.pile_name(to) })
        }
        _ => {
            return cluster::fetch(moment, event, Line::Read, Line::Read)
                .or_else(|| cluster::copy_and_probe(moment, event));
        }
    })
}
