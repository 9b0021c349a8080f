//! The strip above a Hadoop or Hive job: its stages in order, with the running one lit and the absent ones struck out.

use crate::engine::cluster::Job;
use crate::engine::record::{Event, Phase};
use crate::stage::canvas::{LINE, NOTE, TITLE, polyline};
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
enum Status {
    Works,
    SwitchedOff,
    Absent,
}

struct Component {
    name: &'static str,
    does: Label,
    status: Status,
    is_running: bool,
}

/// Keeps room for the callout beside the strip, or below it on a phone. Returns the strip and the room under it.
pub fn strip(painter: &mut Painter, height: i32) -> (Rect, Rect) {
    let mut area = painter.area();
    let mut strip = area.cut_top(height);
    painter.callout =
        if painter.is_narrow() { area.cut_top(36) } else { Rect { h: strip.h + 4, ..strip.cut_right(CALLOUT_WIDTH) } };
    area.cut_top(PANEL_GAP - 2);
    (strip, area)
}

/// Draws the strip, and returns the room under it.
fn draw(painter: &mut Painter, components: &[Component]) -> Rect {
    let per_line = if painter.is_narrow() { 2 } else { components.len() };
    let lines = components.len().div_ceil(per_line) as i32;
    let (strip, area) = strip(painter, lines * (STRIP_HEIGHT + 4) - 4);
    for (line, row) in components.chunks(per_line).zip(0..) {
        let mut rect = strip.row(row, lines, 4);
        let width = |component: &Component| {
            TITLE.width(component.name).max(NOTE.width(&painter.say(component.does.clone()))) + 22
        };
        let widths: Vec<i32> = line.iter().map(width).collect();
        let (room, total) = (rect.w, widths.iter().sum::<i32>());
        for (at, component) in line.iter().enumerate() {
            let mut cell = rect.cut_left(room * widths[at] / total);
            let gap = cell.cut_right(11);
            if at + 1 < line.len() {
                painter.canvas.triangle((gap.right() - 2, gap.mid_y()), 7, Kind::Pointer.tinted(Tint::Muted));
            }
            draw_component(painter, cell, component);
        }
    }
    area
}

fn draw_component(painter: &mut Painter, rect: Rect, component: &Component) {
    let is_lit = component.is_running && !painter.moment.state.finished && painter.moment.step > 0;
    let (state, colour) = match (component.status, is_lit) {
        (Status::SwitchedOff, true) => (State::Trouble, Tint::Inverse),
        (Status::SwitchedOff, false) => (State::Missing, Tint::Trouble),
        (Status::Absent, _) => (State::Ghost, Tint::Muted),
        (Status::Works, true) => (State::Now, Tint::Inverse),
        (Status::Works, false) => (State::Plain, Tint::Plain),
    };
    painter.canvas.rect(rect, 8, Kind::Piece.with(state));
    let mut inner = rect.inset(3, 3);
    let title = inner.cut_top(LINE);
    let width = painter.canvas.text(title, component.name, TITLE.middle().tinted(colour));
    painter.canvas.text(
        inner,
        &painter.say(component.does.clone()),
        NOTE.middle().tinted(if colour == Tint::Plain { Tint::Muted } else { colour }),
    );
    if component.status != Status::Works {
        let ends = [-1, 1].map(|end| (title.mid_x() + end * width / 2, title.mid_y() + 1));
        painter.canvas.path(polyline(&ends), Kind::Strike.tinted(colour));
    }
}

/// Draws the strip of a job with a shuffle, and returns the room under it.
pub fn map_reduce(painter: &mut Painter, job: Job, phase: Phase) -> Rect {
    let event = painter.moment.event;
    let assigns = matches!(event, Some(Event::Assign { .. }));
    let sorts = phase == Phase::MergeSegments
        || phase == Phase::Map && matches!(event, Some(Event::Sorted { .. } | Event::Write { .. }));
    let groups = matches!(event, Some(Event::Call { .. }));
    let component = |name, does, is_running| Component { name, does, status: Status::Works, is_running };
    let switch = |name, is_on, [on, off]: [Label; 2], is_running| {
        if is_on {
            component(name, on, is_running)
        } else {
            Component { status: Status::SwitchedOff, ..component(name, off, is_running) }
        }
    };
    let (sort, group) = if job.composite {
        (
            switch("SortComparator", job.b_sorts_first, [Label::BFirst, Label::AFirst], sorts),
            switch("GroupingComparator", !job.groups_by_tag, [Label::ByKey, Label::ByKeyAndTag], groups),
        )
    } else {
        (component("sort", Label::ByKey, sorts), component("group", Label::ByKey, groups))
    };
    let components = [
        component("map()", Label::Tags, phase == Phase::Map && !assigns && !sorts),
        switch("Partitioner", !job.partitions_by_tag, [Label::ByKey, Label::ByKeyAndTag], assigns),
        component("shuffle", Label::OverNetwork, phase == Phase::Shuffle),
        sort,
        group,
        component(
            "reduce()",
            if job.buffers { Label::Buffers } else { Label::Streams },
            phase == Phase::Reduce && !groups,
        ),
    ];
    draw(painter, &components)
}

/// Draws the strip of a job without one, and returns the room under it.
pub fn map_only(painter: &mut Painter, job: MapOnly, phase: Phase) -> Rect {
    let component = |name, does, is_running| Component { name, does, status: Status::Works, is_running };
    let absent = |name| Component { status: Status::Absent, ..component(name, Label::NotNeeded, false) };
    let split = painter.moment.task().and_then(|task| task.inputs.left.first());
    let maps = split.is_some_and(|&split| painter.used(split) > 0 || painter.is_at_work(split));
    let copying = |copies| {
        vec![
            component("DistributedCache", copies, phase == Phase::Cache),
            component("setup()", Label::Builds, phase == Phase::MapJoin && !maps),
            component("map()", Label::Probes, maps),
        ]
    };
    let mut components = match job {
        MapOnly::CopiedTable => copying(Label::CopiesTable),
        MapOnly::CopiedBuckets => copying(Label::CopiesBuckets),
        MapOnly::MergedBuckets => vec![component("map()", Label::MergesBuckets, true), absent("sort")],
        MapOnly::Scan => vec![component("map()", Label::OnlyScans, true), absent("join")],
    };
    components.extend([absent("shuffle"), absent("reduce()")]);
    draw(painter, &components)
}
