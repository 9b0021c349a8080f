//! A step as one row sees it.

use super::{caption, names};
use crate::engine::record::{Event, Granularity, PageId, PileId};
use crate::engine::storage::Role;
use crate::engine::tables::{NULL_KEY, RowId};
use crate::replay::{History, Moment, Stay, Verdict};
use crate::text::{Phrase, Story};

/// More partners than this are counted, and not named.
const PARTNERS_NAMED: usize = 3;

pub fn sentence(moment: &Moment, history: &History) -> Phrase {
    let row = names::row(&moment.run.tables, history.row);
    if moment.state.finished {
        return ending(moment, history, row);
    }
    let place = history.stays_until(moment.step).next_back();
    let place = place.map_or(Story::JoinedTable.phrase(), |stay| place_name(moment, stay));
    let Some(event) = moment.event else { return Story::Starts { row, key: key(moment, history.row), place }.phrase() };
    if history.stops.binary_search(&moment.step).is_err() {
        return Story::Elsewhere { row, place }.phrase().then(caption(moment).sentence);
    }
    let page = |page: PageId| moment.page_name(page);
    let told = match event {
        Event::Read { page: read, again: false, .. } => Story::Read { row, page: page(read) }.phrase(),
        Event::Read { page: read, .. } => Story::ReadAgain { row, page: page(read) }.phrase(),
        Event::Hit { page: kept, .. } => Story::Kept { row, page: page(kept) }.phrase(),
        Event::Write { page: written, .. } => Story::Written { row, page: page(written) }.phrase(),
        Event::Sorted { to, .. } => {
            let own = history.stays_until(moment.step).next_back();
            let (pile, number) = match own {
                Some(Stay::Pile(location)) => (location.pile, location.at + 1),
                _ => (to, 1),
            };
            Story::Sorted { row, number, place: pile_name(moment, pile) }.phrase()
        }
        Event::Send { to, .. } => Story::Sent { row, place: pile_name(moment, to.pile) }.phrase(),
        Event::Prune { .. } => Story::Pruned { row }.phrase(),
        // The sentence of any other step of its own is about it already.
        _ => caption(moment).sentence,
    };
    let verdict = |step| moment.run.verdicts.at(history.row, step);
    if verdict(moment.step) == Some(Verdict::Alone) && verdict(moment.step - 1).is_none() {
        return told.then(Story::NowAlone { row: names::row(&moment.run.tables, history.row) });
    }
    told
}

fn key(moment: &Moment, row: RowId) -> String {
    names::cut(&moment.run.tables.key_cell(moment.run.tables.key_of(row)).shown())
}

fn ending(moment: &Moment, history: &History, row: String) -> Phrase {
    let (tables, side) = (&moment.run.tables, history.row.side().expect("a table's row"));
    let (key, other, rank) = (key(moment, history.row), moment.table(side.other()), tables.key_of(history.row));
    let partner = |number: u32| {
        names::row(tables, RowId::of(side.other(), moment.run.outcome.results[number as usize][side.other()])).into()
    };
    let results = history.results_until(moment.step);
    let ending = match results.len() {
        0 if !tables[side].passes_filter(history.row.index()) => {
            Story::Filtered { row, filter: names::filter(&tables[side]) }
        }
        0 if rank == NULL_KEY => Story::NullKey { row },
        0 if tables[side.other()].key_counts[rank as usize] > 0 => Story::Lost { row, key, other },
        0 if tables[side.other()].spec.filter.is_some() => Story::NonePassed { row, key, other },
        0 => Story::Alone { row, key, other },
        rows @ ..=PARTNERS_NAMED => {
            Story::Joined { row, key, rows, partners: Phrase::join(results.iter().copied().map(partner), ", ") }
        }
        rows => Story::JoinedMany { row, key, rows, other },
    };
    let is_coarse = moment.run.outcome.log.granularity == Granularity::None;
    if is_coarse { ending.phrase().then(caption(moment).sentence) } else { ending.phrase() }
}

pub fn place_name(moment: &Moment, stay: Stay) -> Phrase {
    match stay {
        Stay::Pile(location) if moment.run.pile(location.pile).role == Role::Table => {
            moment.page_name(location.pile.page(moment.run.pile(location.pile).page_of(location.at)))
        }
        Stay::Pile(location) => pile_name(moment, location.pile),
        Stay::Frame(_) => Story::Frame.phrase(),
    }
}

/// A task's own piles go by the task.
fn pile_name(moment: &Moment, pile: PileId) -> Phrase {
    match moment.run.pile(pile).role {
        Role::Emitted { mapper } => Story::OutputOf { task: moment.task_name(mapper) }.phrase(),
        Role::Fetched { reducer } | Role::Copy { task: reducer } => moment.task_name(reducer),
        Role::Merged { reducer } => Story::SortedAt { task: moment.task_name(reducer) }.phrase(),
        Role::Held { .. } => Story::Held.phrase(),
        _ => moment.pile_name(pile),
    }
}
