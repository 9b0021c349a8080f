//! The sentences of the external sort and the merge.

use super::{Caption, partners, say};
use crate::data::Side;
use crate::engine::operators::merge::lagging;
use crate::engine::record::{Event, Location, Phase};
use crate::engine::storage::Role;
use crate::engine::tables::NULL_KEY;
use crate::replay::Moment;
use crate::text::{Message, Name, Phrase, SortStep, Step};

pub fn sort(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let (what, pass) = match phase {
        Phase::Sort { side, pass } => (Phrase::notation("{0}", &[&moment.table(side)]), pass),
        Phase::SortEntries { pass } => (Name::IndexEntries.phrase(), pass),
        _ => return None,
    };
    let frames = moment.run.scenario.frames;
    Some(match (pass, event) {
        (0, Event::Begin(_)) => say(0, SortStep::BeginRuns, &[&what, &frames]),
        (0, Event::Read { page, .. }) => say(1, SortStep::Load, &[&moment.page_name(page)]),
        (0, Event::Sorted { to, .. }) => {
            let Role::Run { number, .. } = moment.run.pile(to).role else { return None };
            say(2, SortStep::Sorted, &[&moment.run.pile(to).len(), &(number + 1)])
        }
        (0, Event::Write { page, .. }) => say(3, SortStep::WriteRun, &[&moment.page_name(page)]),
        (_, Event::Begin(_)) => say(0, SortStep::BeginPass, &[&what, &pass, &(frames - 1)]),
        (_, Event::Read { page, .. }) if page.number == 0 => {
            say(1, SortStep::ReadFirst, &[&moment.pile_name(page.pile)])
        }
        (_, Event::Read { page, .. }) => say(5, SortStep::ReadNext, &[&moment.page_name(page)]),
        (_, Event::Hit { page, .. }) => say(1, Step::Hit, &[&moment.page_name(page)]),
        (_, Event::Move { from, .. }) => say(3, SortStep::Smallest, &[&moment.key(from), &moment.who(from)]),
        (_, Event::Write { page, .. }) => say(
            4,
            if moment.is_full(page) { SortStep::WriteFull } else { SortStep::WriteLast },
            &[&moment.page_name(page)],
        ),
        _ => return None,
    })
}

pub fn merge(moment: &Moment, event: Event) -> Option<Caption> {
    let (run, state) = (moment.run, &moment.state);
    let marked = state.mark.is_some();
    Some(match event {
        Event::Begin(Phase::Merge) => {
            let fused = Side::BOTH.iter().any(|&side| run.outcome.details.merged(side).len() > 1);
            say(
                0,
                if fused { SortStep::BeginFused } else { SortStep::BeginMerge },
                &[&moment.table(Side::Left), &moment.table(Side::Right)],
            )
        }
        Event::Read { page, again: true, .. } if marked => say(6, SortStep::EnterAgain, &[&moment.page_name(page)]),
        Event::Read { page, .. } => {
            let side = run.pile(page.pile).side?;
            let line = match (page.number, marked) {
                (0, _) => 0,
                (_, true) => side.pick(5, 4),
                (_, false) => side.pick(1, 2),
            };
            say(line, SortStep::Enter, &[&side.pointer(), &moment.page_name(page)])
        }
        Event::Compare { left, right } => compare(moment, left, right),
        Event::Mark { at } => say(3, SortStep::Mark, &[&moment.key(at)]),
        Event::Emit { left, right } => {
            say(4, SortStep::Emit, &[&moment.key(left), &moment.who(left), &moment.who(right)])
        }
        Event::Rewind { from, reads } => {
            let left = state.pointers.left?.location?;
            let rewind = say(
                6,
                if from.is_some() { SortStep::Rewind } else { SortStep::RewindFromEnd },
                &[&moment.key(left), &moment.who(left)],
            );
            match run.pile(left.pile).rows_per_page {
                None => rewind,
                Some(_) => rewind.then(if reads == 0 { SortStep::RewindIsFree } else { SortStep::RewindCosts }, &[]),
            }
        }
        Event::NoRewind { at } => {
            say(6, SortStep::NoRewind, &[&moment.key(at), &moment.who(at), &partners(moment, at)]).troubled()
        }
        _ => return None,
    })
}

fn compare(moment: &Moment, left: Location, right: Location) -> Caption {
    let rows = (moment.run.row(left), moment.run.row(right));
    let side = lagging(&rows.0, &rows.1);
    let after_a_match = matches!(previous_comparison(moment), Some(Event::Emit { left: joined, .. }) if joined == left);
    let (line, message) = match side {
        _ if side.pick(rows.0, rows.1).key == NULL_KEY => {
            return say(side.pick(1, 2), SortStep::NullLags, &[&side.pointer()]);
        }
        _ if moment.state.mark.is_some() => (5, SortStep::GroupEnds),
        _ if after_a_match => (5, SortStep::GroupEndsUnmarked),
        Side::Left => (1, SortStep::LeftLags),
        Side::Right => (2, SortStep::RightLags),
    };
    say(line, message, &[&moment.key(left), &moment.key(right)])
}

fn previous_comparison(moment: &Moment) -> Option<Event> {
    (1..moment.step).rev().filter_map(|step| moment.run.outcome.log.event(step)).find(|event| !event.is_io())
}
