//! The strip above a Hadoop or Hive job: its stages in order, with the running one lit and the absent ones struck out.

use crate::engine::cluster::Job;
use crate::engine::record::{Event, Phase};
use crate::stage::canvas::{LINE, NOTE, TITLE, outline};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::Rect;
use crate::stage::painter::{PANEL_GAP, Painter};
use crate::text::Label;

pub const STRIP_HEIGHT: i32 = 46;
const CALLOUT_WIDTH: i32 = 200;

/// How a job without reducers comes by its result.
#[derive(Clone, Copy)]
pub enum MapOnly {
    CopiedTable,
    CopiedBuckets,
    MergedBuckets,
    Scan,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Works,
    SwitchedOff,
    Absent,
}

struct Piece {
    name: &'static str,
    does: Label,
    standing: Standing,
    is_running: bool,
}

/// Keeps room for the callout beside the strip, or below it on a phone. Returns the strip and the room under it.
pub fn strip(painter: &mut Painter, height: i32) -> (Rect, Rect) {
    let mut area = painter.area();
    let mut strip = area.cut_top(height);
    painter.callout = match painter.is_narrow() {
        true => area.cut_top(36),
        false => Rect { h: strip.h + 4, ..strip.cut_right(CALLOUT_WIDTH) },
    };
    area.cut_top(PANEL_GAP - 2);
    (strip, area)
}

/// Draws the strip, and returns the room under it.
fn draw(painter: &mut Painter, pieces: &[Piece]) -> Rect {
    let per_line = if painter.is_narrow() { 2 } else { pieces.len() };
    let lines = pieces.len().div_ceil(per_line) as i32;
    let (strip, area) = strip(painter, lines * (STRIP_HEIGHT + 4) - 4);
    for (line, row) in pieces.chunks(per_line).zip(0..) {
        let mut rect = strip.row(row, lines, 4);
        let width = |piece: &Piece| TITLE.width(piece.name).max(NOTE.width(&painter.say(piece.does.clone()))) + 22;
        let widths: Vec<i32> = line.iter().map(width).collect();
        let (room, total) = (rect.w, widths.iter().sum::<i32>());
        for (at, piece) in line.iter().enumerate() {
            let mut cell = rect.cut_left(room * widths[at] / total);
            let gap = cell.cut_right(11);
            if at + 1 < line.len() {
                painter.canvas.triangle((gap.right() - 2, gap.mid_y()), 7, Kind::Pointer.tinted(Tint::Muted));
            }
            draw_piece(painter, cell, piece);
        }
    }
    area
}

fn draw_piece(painter: &mut Painter, rect: Rect, piece: &Piece) {
    let is_lit = piece.is_running && !painter.moment.state.finished && painter.moment.step > 0;
    let (state, colour) = match (piece.standing, is_lit) {
        (Standing::SwitchedOff, true) => (State::Trouble, Tint::Inverse),
        (Standing::SwitchedOff, false) => (State::Missing, Tint::Trouble),
        (Standing::Absent, _) => (State::Ghost, Tint::Muted),
        (Standing::Works, true) => (State::Now, Tint::Inverse),
        (Standing::Works, false) => (State::Plain, Tint::Plain),
    };
    painter.canvas.rect(rect, 8, Kind::Piece.with(state));
    let mut inner = rect.inset(3, 3);
    let title = inner.cut_top(LINE);
    let width = painter.canvas.text(title, piece.name, TITLE.middle().tinted(colour));
    painter.canvas.text(
        inner,
        &painter.say(piece.does.clone()),
        NOTE.middle().tinted(if colour == Tint::Plain { Tint::Muted } else { colour }),
    );
    if piece.standing != Standing::Works {
        let ends = [-1, 1].map(|end| (title.mid_x() + end * width / 2, title.mid_y() + 1));
        painter.canvas.path(outline("M L", &ends), Kind::Strike.tinted(colour));
    }
}

/// Draws the strip of a job with a shuffle, and returns the room under it.
pub fn map_reduce(painter: &mut Painter, job: Job, phase: Phase) -> Rect {
    let event = painter.moment.event;
    let assigns = matches!(event, Some(Event::Assign { .. }));
    let sorts = phase == Phase::MergeSegments
        || phase == Phase::Map && matches!(event, Some(Event::Sorted { .. } | Event::Write { .. }));
    let groups = matches!(event, Some(Event::Call { .. }));
    let piece = |name, does, is_running| Piece { name, does, standing: Standing::Works, is_running };
    let switch = |name, is_on, [on, off]: [Label; 2], is_running| match is_on {
        true => piece(name, on, is_running),
        false => Piece { standing: Standing::SwitchedOff, ..piece(name, off, is_running) },
    };
    let (sort, group) = match job.composite {
        true => (
            switch("SortComparator", job.b_sorts_first, [Label::BFirst, Label::AFirst], sorts),
            switch("GroupingComparator", !job.groups_by_tag, [Label::ByKey, Label::ByKeyAndTag], groups),
        ),
        false => (piece("sort", Label::ByKey, sorts), piece("group", Label::ByKey, groups)),
    };
    let pieces = [
        piece("map()", Label::Tags, phase == Phase::Map && !assigns && !sorts),
        switch("Partitioner", !job.partitions_by_tag, [Label::ByKey, Label::ByKeyAndTag], assigns),
        piece("shuffle", Label::OverNetwork, phase == Phase::Shuffle),
        sort,
        group,
        piece("reduce()", if job.buffers { Label::Buffers } else { Label::Streams }, phase == Phase::Reduce && !groups),
    ];
    draw(painter, &pieces)
}

/// Draws the strip of a job without one, and returns the room under it.
pub fn map_only(painter: &mut Painter, job: MapOnly, phase: Phase) -> Rect {
    let piece = |name, does, is_running| Piece { name, does, standing: Standing::Works, is_running };
    let absent = |name| Piece { standing: Standing::Absent, ..piece(name, Label::NotNeeded, false) };
    let split = painter.moment.task().and_then(|task| task.inputs.left.first());
    let maps = split.is_some_and(|&split| painter.used(split) > 0 || painter.is_at_work(split));
    let copying = |copies| {
        vec![
            piece("DistributedCache", copies, phase == Phase::Cache),
            piece("setup()", Label::Builds, phase == Phase::MapJoin && !maps),
            piece("map()", Label::Probes, maps),
        ]
    };
    let mut pieces = match job {
        MapOnly::CopiedTable => copying(Label::CopiesTable),
        MapOnly::CopiedBuckets => copying(Label::CopiesBuckets),
        MapOnly::MergedBuckets => vec![piece("map()", Label::MergesBuckets, true), absent("sort")],
        MapOnly::Scan => vec![piece("map()", Label::OnlyScans, true), absent("join")],
    };
    pieces.extend([absent("shuffle"), absent("reduce()")]);
    draw(painter, &pieces)
}
