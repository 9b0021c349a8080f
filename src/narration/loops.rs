//! The sentences of the nested loops, with and without an index.

use super::{Caption, emit, say};
use crate::data::Side;
use crate::engine::record::{Event, PageId, Phase};
use crate::engine::storage::Role;
use crate::engine::tables::NULL_KEY;
use crate::replay::Moment;
use crate::scenario::Algorithm;
use crate::text::{Code, Step};

pub fn listing(moment: &Moment, phase: Phase) -> Code {
    match (phase, moment.run.scenario.algorithm()) {
        (Phase::CollectEntries, _) => Code::CollectEntries,
        (Phase::BuildTree, _) => Code::BuildTree,
        (Phase::Lookups, _) => Code::Lookups,
        (_, Algorithm::SimpleNestedLoop) => Code::SimpleLoops,
        (_, Algorithm::PageNestedLoop) => Code::PageLoops,
        _ => Code::BlockLoops,
    }
}

pub fn caption(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    match phase {
        Phase::Loops => nested(moment, event, Side::Left),
        Phase::Lookups => lookup(moment, event),
        _ => build_index(moment, phase, event),
    }
}

pub fn nested(moment: &Moment, event: Event, outer: Side) -> Option<Caption> {
    let scenario = &moment.run.scenario;
    let is_outer = |page: PageId| moment.run.pile(page.pile).side == Some(outer);
    Some(match event {
        Event::Begin(_) => {
            let message = match scenario.algorithm() {
                Algorithm::SimpleNestedLoop => Step::BeginSimple,
                Algorithm::PageNestedLoop => Step::BeginPage,
                _ => Step::BeginBlock,
            };
            say(0, message, &[&moment.table(Side::Left), &moment.table(Side::Right), &(scenario.frames - 2)])
        }
        Event::Read { page, .. } if is_outer(page) => {
            with_eviction(moment, say(0, Step::ReadOuter, &[&moment.page_name(page)]))
        }
        Event::Read { page, again, .. } => with_eviction(
            moment,
            say(1, if again { Step::ReadInnerAgain } else { Step::ReadInner }, &[&moment.page_name(page)]),
        ),
        Event::Hit { page, .. } => say(1, Step::Hit, &[&moment.page_name(page)]),
        Event::Compare { left, right } => {
            let has_null = [left, right].iter().any(|&location| moment.run.row(location).key == NULL_KEY);
            say(2, if has_null { Step::NullDiffers } else { Step::Differ }, &[&moment.key(left), &moment.key(right)])
        }
        Event::Emit { left, right } => emit(moment, 3, left, right),
        _ => return None,
    })
}

fn with_eviction(moment: &Moment, caption: Caption) -> Caption {
    match moment.state.evicted {
        Some(page) => caption.then(Step::Evicts, &[&moment.page_name(page)]),
        None => caption,
    }
}

fn build_index(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let collecting = phase == Phase::CollectEntries;
    Some(match event {
        Event::Begin(_) => {
            say(0, if collecting { Step::BeginCollect } else { Step::BeginTree }, &[&moment.table(Side::Right)])
        }
        Event::Read { page, .. } => say(0, Step::Read, &[&moment.page_name(page)]),
        Event::Hit { page, .. } => say(0, Step::Hit, &[&moment.page_name(page)]),
        Event::Move { from, .. } => {
            say(1, if collecting { Step::CopyEntry } else { Step::CopyLastKey }, &[&moment.key(from)])
        }
        Event::Write { page, .. } => say(2, Step::WriteEntries, &[&moment.page_name(page)]),
        _ => return None,
    })
}

fn lookup(moment: &Moment, event: Event) -> Option<Caption> {
    let (run, index) = (moment.run, moment.run.outcome.details.index_levels());
    let sought = moment.state.pointers.left.and_then(|pointer| pointer.location);
    let key = sought.map(|location| moment.key(location)).unwrap_or_default();
    let line_of = |page: PageId| match (run.pile(page.pile).role, run.pile(page.pile).side) {
        (_, Some(Side::Left)) => 0,
        (Role::Table, _) => 4,
        _ if index.last() == Some(&page.pile) => 1,
        _ => 2,
    };
    Some(match event {
        Event::Begin(_) => say(0, Step::BeginLookups, &[&moment.table(Side::Left), &moment.table(Side::Right)]),
        Event::Lookup { at } => say(0, Step::Lookup, &[&key, &moment.who(at)]),
        Event::Read { page, .. } => {
            let (line, name) = (line_of(page), moment.page_name(page));
            let after_a_leaf = moment.state.path.last().is_some_and(|entry| entry.pile == page.pile);
            with_eviction(
                moment,
                match line {
                    0 => say(line, Step::Read, &[&name]),
                    4 if run.scenario.tables.right.sorted => say(line, Step::ReadClustered, &[&name]),
                    4 => say(line, Step::ReadUnclustered, &[&name]),
                    1 if page.pile != index[0] => say(line, Step::ReadRoot, &[&key]),
                    _ if page.pile != index[0] => say(line, Step::ReadNode, &[&key]),
                    _ if after_a_leaf => say(3, Step::ReadNextLeaf, &[&key]),
                    _ => say(line, Step::ReadLeaf, &[&key]),
                },
            )
        }
        Event::Hit { page, .. } => say(line_of(page), Step::Hit, &[&moment.page_name(page)]),
        Event::Descend { entry } if run.row(sought?).key > run.row(entry).key => say(2, Step::DescendLast, &[&key]),
        Event::Descend { entry } => say(2, Step::Descend, &[&key, &moment.key(entry)]),
        Event::Found { matches: 0, .. } => say(3, Step::NotFound, &[&key]),
        Event::Found { matches, .. } => say(3, Step::Found, &[&key, &matches]),
        Event::Emit { left, right } => emit(moment, 5, left, right),
        _ => return None,
    })
}
