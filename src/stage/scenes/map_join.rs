//! Joins with no shuffle: a table's directories and files, and the tasks that each join one of them.

use super::pipeline::{self, MapOnly};
use super::walk;
use crate::data::Side;
use crate::data::hash::Hasher;
use crate::engine::cluster::{DRIVER, TaskKind};
use crate::engine::record::{Event, Phase, PileId};
use crate::engine::storage::Role;
use crate::stage::canvas::{LINE, NOTE};
use crate::stage::class::Tint;
use crate::stage::geometry::{Rect, window};
use crate::stage::painter::{PANEL_GAP, Painter, Place, Thing};
use crate::text::{Label, Name};

pub fn draw(painter: &mut Painter, phase: Phase, job: MapOnly) {
    let area = pipeline::map_only(painter, job, phase);
    match job {
        MapOnly::Scan => {
            let [disk, result] = painter.columns(area, [600, 350]);
            files(painter, disk, None);
            painter.results(result);
        }
        MapOnly::MergedBuckets => bucket_merge(painter, area),
        MapOnly::CopiedTable | MapOnly::CopiedBuckets => copy_and_probe(painter, area, Side::Right),
    }
}

/// A table's files, in a panel of its own.
pub fn files(painter: &mut Painter, rect: Rect, side: Option<Side>) {
    let files = painter.run.piles(|pile| matches!(pile.role, Role::Input { .. }) && pile.side == side);
    let table = side.map_or(String::new(), |side| painter.moment.table(side));
    let heading =
        painter.say(if side.is_some() { Label::DiskFiles { table, files: files.len() } } else { Label::Disk });
    let inner = painter.panel(rect, Place::Disk, &heading);
    painter.named_piles(inner, &files, file_name);
}

/// A file's path below its table.
fn file_name(painter: &Painter, file: PileId) -> String {
    let path = painter.say(painter.moment.pile_name(file));
    let table = painter.run.pile(file).side.map_or(String::new(), |side| painter.moment.table(side) + "/");
    path.strip_prefix(&table).unwrap_or(&path).to_owned()
}

/// `copied` goes to every task, and the other table stays where it is.
pub fn copy_and_probe(painter: &mut Painter, area: Rect, copied: Side) {
    let [mut streamed, tasks, result] = painter.columns(area, [400, 350, 200]);
    let driver = painter.pile_with(Role::HashTable { task: DRIVER, hasher: Hasher::Murmur { seed: 0 } }, None);
    let mut source = streamed.cut_bottom(streamed.h * 42 / 100);
    streamed.cut_bottom(PANEL_GAP);
    files(painter, streamed, Some(copied.other()));
    if let Some(table) = driver {
        let inner = painter.panel(source.column(1, 2, PANEL_GAP), Place::Memory, &painter.say(Label::Driver));
        painter.whole_list(inner, table);
        source = source.column(0, 2, PANEL_GAP);
    }
    files(painter, source, Some(copied));

    let inner = painter.panel(tasks, Place::Memory, &painter.say(Label::TasksWithCopies));
    let receiver = if let Some(Event::Send { to, .. }) = painter.moment.event
        && let Role::Copy { task } = painter.run.pile(to.pile).role
    {
        Some(task)
    } else {
        None
    };
    let (all, mut copies) = (painter.tasks_of(TaskKind::MapJoin), Vec::new());
    for (task, band) in painter.task_bands(inner, &all, receiver.or(painter.moment.state.task)) {
        let (inner, mut title) = painter.task_band(band, task);
        if title.w > 200 {
            let split = file_name(painter, painter.tasks()[task as usize].inputs[copied.other()][0]);
            painter.canvas.text(title.cut_left(title.w * 2 / 5), &split, NOTE.tinted(Tint::of(copied.other())));
        }
        painter.load_bar(title, painter.tasks()[task as usize].load);

        let own = painter.run.piles(|pile| pile.role == Role::Copy { task });
        match driver {
            Some(table) => broadcast_copy(painter, inner, own.first().copied(), table, task),
            None => copies.extend(local_copies(painter, inner, &own, task)),
        }
    }
    painter.piles(&copies);
    painter.results(result);
}

/// Draws a mapper's hash table, and returns where the files that it was sent go beside it.
fn local_copies(painter: &mut Painter, mut rect: Rect, own: &[PileId], task: u32) -> Vec<(Rect, PileId)> {
    if rect.h > 110 {
        let titles = rect.cut_top(LINE - 2);
        painter.canvas.text(titles.column(1, 2, 22), &painter.say(Name::HashTable), NOTE);
        painter.canvas.text(titles.column(0, 2, 22), &painter.say(Label::LocalCopy.phrase()), NOTE);
    }
    if let Some(table) = painter.pile_with(Role::HashTable { task, hasher: Hasher::Murmur { seed: 0 } }, None) {
        painter.whole_list(rect.column(1, 2, 22), table);
    }
    let at_work = own.iter().position(|&copy| painter.is_at_work(copy)).unwrap_or(0);
    let shown = window(0..own.len() as u32, rect.h / 34, at_work as u32);
    shown
        .clone()
        .zip(0..)
        .map(|(at, row)| (rect.column(0, 2, 22).row(row, shown.len() as i32, 3), own[at as usize]))
        .collect()
}

/// The task at work probes the driver's table itself, so that is drawn as its copy.
fn broadcast_copy(painter: &mut Painter, rect: Rect, copy: Option<PileId>, table: PileId, task: u32) {
    if painter.moment.state.task == Some(task) {
        painter.anchors.retain(|anchor| !matches!(anchor.thing, Thing::Row(location) if location.pile == table));
        painter.whole_list(rect, table);
    } else if let Some(copy) = copy {
        painter.whole_list(rect, copy);
    }
}

fn bucket_merge(painter: &mut Painter, area: Rect) {
    let [disk, mapper, result] = painter.columns(area, [320, 450, 180]);
    let task = painter.moment.state.task.unwrap_or(0);
    // With every directory pruned there is no mapper.
    if let Some(inputs) = painter.tasks().get(task as usize).map(|task| task.inputs.clone()) {
        let inner = painter.panel(mapper, Place::Memory, &painter.say(painter.moment.task_name(task)));
        walk::tables(painter, inner, &inputs, false);
    }
    // The close-up is where these pages are read to.
    for anchor in &mut painter.anchors {
        anchor.place = Place::Memory;
    }
    for side in Side::BOTH {
        files(painter, disk.row(side as i32, 2, PANEL_GAP), Some(side));
    }
    painter.results(result);
}
