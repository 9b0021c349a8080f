//! The reduce side of a Hadoop job: segments crossing the network, their merge into groups, and what `reduce` holds.

use super::{pipeline, shuffle};
use crate::engine::cluster::TaskKind;
use crate::engine::record::{Counter, Event, Phase, PileId};
use crate::engine::storage::Role;
use crate::stage::canvas::{BIG, CELL, HEADING, LINE, NOTE, TITLE};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::Rect;
use crate::stage::painter::{Painter, Place, Thing};
use crate::text::Label;

const CALL_WIDTH: i32 = 104;

pub fn draw(painter: &mut Painter, phase: Phase) {
    let Some(job) = painter.run.outcome.details.job() else { return };
    let area = pipeline::map_reduce(painter, job, phase);
    match phase {
        Phase::Map => shuffle::map(painter, area, None),
        Phase::Reduce => reduce(painter, area),
        _ => fetch_and_sort(painter, area),
    }
}

fn fetch_and_sort(painter: &mut Painter, area: Rect) {
    let [mut disk, memory] = painter.columns(area, [440, 510]);
    let gutter = disk.cut_right(if painter.is_narrow() { 0 } else { 64 });
    shuffle::segments(painter, disk, &painter.tasks_of(TaskKind::Mapper), None);

    let inner = painter.panel(memory, Place::Memory, &painter.say(Label::FetchedThenSorted));
    let sorting = if let Some(Event::Sorted { to, .. }) = painter.moment.event
        && let Role::Merged { reducer } = painter.run.pile(to).role
    {
        Some(reducer)
    } else {
        None
    };
    let mut fetched = Vec::new();
    for (reducer, band) in
        painter.task_bands(inner, &painter.tasks_of(TaskKind::Reducer), sorting.or(painter.moment.state.task))
    {
        let (inner, title) = painter.task_band(band, reducer);
        let piles = [Role::Fetched { reducer }, Role::Merged { reducer }].map(|role| painter.pile_with(role, None));
        let [Some(before), Some(after)] = piles else { continue };
        painter.load_bar(title, painter.moment.state.progress(before).rows);
        painter.whole_list(inner.column(0, 2, 50), before);
        groups(painter, inner.column(1, 2, 50), after, false);
        trace_rows(painter, before, after, None, sorting == Some(reducer));
        fetched.push((reducer, before));
    }
    network(painter, gutter, &fetched);
}

/// Lines from the segments that have been sent to where their rows arrived.
pub fn network(painter: &mut Painter, gutter: Rect, fetched: &[(u32, PileId)]) {
    if gutter.w == 0 {
        return;
    }
    let heading = Rect::new(gutter.x, gutter.y + 8, gutter.w + 10, LINE + 2);
    painter.canvas.text(heading, &painter.say(Label::Network), HEADING.middle());
    let drawn = painter
        .anchors
        .iter()
        .filter_map(|anchor| if let Thing::Pile(pile) = anchor.thing { Some(pile) } else { None });
    for segment in drawn.collect::<Vec<_>>() {
        let pile = painter.run.pile(segment);
        let Role::Segment { reducer, .. } = pile.role else { continue };
        let goes_to = |&&(task, into): &&(u32, PileId)| {
            task == painter.moment.reducer_task(reducer)
                && painter.run.pile(into).side.is_none_or(|side| Some(side) == pile.side)
        };
        let Some(&(_, into)) = fetched.iter().find(goes_to) else { continue };
        let is_sent = painter.moment.state.progress(segment).used == pile.len();
        match [segment, into].map(|pile| painter.rect_of(Thing::Pile(pile))) {
            // Without chips at both ends, one line stands for the whole segment.
            [Some(from), Some(to)]
                if is_sent
                    && (painter.chips_of(segment).is_empty()
                        || painter.chips_of(into).len() < painter.moment.state.progress(into).rows as usize) =>
            {
                painter.canvas.wire(
                    (gutter.x, from.mid_y()),
                    (gutter.right() + 5, to.mid_y()),
                    Kind::Wire.tinted(Tint::of(pile.side)),
                );
            }
            _ => trace_rows(painter, segment, into, Some(gutter), false),
        }
    }
}

/// A line for each row that is drawn in both piles. It crosses only the gutter, if there is one.
fn trace_rows(painter: &mut Painter, from: PileId, to: PileId, gutter: Option<Rect>, is_now: bool) {
    let (starts, ends) = (painter.chips_of(from), painter.chips_of(to));
    let in_columns = |chips: &[(u32, Rect)]| chips.iter().any(|(_, chip)| chip.x != chips[0].1.x);
    if gutter.is_none() && (in_columns(&starts) || in_columns(&ends)) {
        return;
    }
    for (at, start) in starts {
        let id = painter.run.row(from.location(at)).id;
        if let Some((_, end)) = ends.iter().find(|&&(at, _)| painter.run.row(to.location(at)).id == id) {
            let (x0, x1) = gutter.map_or((start.right(), end.x), |gutter| (gutter.x, gutter.right() + 10));
            painter.canvas.wire(
                (x0, start.mid_y()),
                (x1, end.mid_y()),
                Kind::Wire.tinted(Tint::of(id.side())).with_if(State::Held, is_now),
            );
        }
    }
}

/// A merged pile with a box round the values of each call of `reduce`.
fn groups(painter: &mut Painter, mut rect: Rect, pile: PileId, with_names: bool) {
    let Some(job) = painter.run.outcome.details.job() else { return };
    let rows = painter.run.pile(pile).len();
    let names =
        (with_names && rows as i32 * 26 <= rect.h + 1 && rect.w > 2 * CALL_WIDTH).then(|| rect.cut_left(CALL_WIDTH));

    painter.whole_list(rect.inset(3, 1), pile);
    let chips = painter.chips_of(pile);
    let row = |at: u32| painter.run.row(pile.location(at));
    let calls: Vec<&[(u32, Rect)]> =
        chips.chunk_by(|one, next| job.same_call(&row(one.0), &row(next.0)) && one.1.x == next.1.x).collect();

    for call in calls {
        let (first, mut bounds) = (pile.location(call[0].0), call[0].1.union(call[call.len() - 1].1).inset(-3, -1));
        let is_running = painter
            .moment
            .state
            .call
            .is_some_and(|(start, values)| start.pile == pile && (start.at..start.at + values).contains(&first.at));
        bounds = bounds.union(Rect { x: names.map_or(bounds.x, |names| names.x), ..bounds });
        painter.canvas.rect(bounds, 7, Kind::Group.with_if(State::Active, is_running));
        if let Some(names) = names {
            let tag = if job.groups_by_tag { format!(", {}", painter.moment.side(first).tag()) } else { String::new() };
            let (key, style) =
                (painter.moment.key(first) + &tag, if is_running { TITLE.tinted(Tint::Now) } else { CELL });
            painter.canvas.first_fitting(
                Rect { y: bounds.y, h: bounds.h, ..names.inset(2, 0) },
                &[&format!("reduce({key})"), &format!("({key})")],
                style.middle(),
            );
        }
    }
}

fn reduce(painter: &mut Painter, area: Rect) {
    let [sorted, memory, result] = painter.columns(area, [420, 240, 290]);
    let inner = painter.panel(sorted, Place::Disk, &painter.say(Label::SortedAndGrouped));
    for (reducer, band) in painter.task_bands(inner, &painter.tasks_of(TaskKind::Reducer), painter.moment.state.task) {
        let (inner, title) = painter.task_band(band, reducer);
        painter.load_bar(title, painter.tasks()[reducer as usize].load);
        if let Some(pile) = painter.pile_with(Role::Merged { reducer }, None) {
            groups(painter, inner, pile, true);
        }
    }

    let state = &painter.moment.state;
    let mut inner = painter.panel(memory, Place::Memory, &painter.say(Label::Held));
    let mut count = inner.cut_top(36);
    let width = painter.canvas.text(count, &state.held.len().to_string(), BIG);
    count.cut_left(width + 8);
    painter.canvas.text(count, &painter.say(Label::HeldNow { peak: state.counters[Counter::PeakHeld] }), NOTE);
    if painter.run.outcome.details.job().is_some_and(|job| job.buffers) {
        painter.canvas.text(
            inner.cut_bottom(LINE),
            &painter.say(Label::Waited { rows: state.counters[Counter::PeakWaiting] }),
            NOTE.tinted(Tint::Plain),
        );
    }
    if let Some(held) = state.task.and_then(|reducer| painter.pile_with(Role::Held { reducer }, None)) {
        painter.list(
            Rect { h: inner.h.min(state.held.len() as i32 * 38), ..inner.inset(6, 4) },
            held,
            state.held.clone(),
            3,
        );
    }
    painter.results(result);
}
