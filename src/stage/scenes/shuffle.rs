//! The map side of a shuffle, in Hadoop and in Spark: splits, what each mapper emits, and its sorted segments.

use crate::data::Side;
use crate::engine::cluster::{Task, TaskKind};
use crate::engine::record::{Event, PileId};
use crate::engine::storage::Role;
use crate::narration::arithmetic;
use crate::stage::canvas::{LINE, NOTE, TITLE};
use crate::stage::class::Tint;
use crate::stage::geometry::{Rect, window};
use crate::stage::painter::{Painter, Place, Thing};
use crate::stage::parts::bands::NAMED_BAND;
use crate::text::Label;

const MOST_REDUCER_COLUMNS: i32 = 6;

impl Painter<'_> {
    pub fn tasks(&self) -> &[Task] {
        self.run.outcome.details.tasks()
    }

    pub fn tasks_of(&self, kind: TaskKind) -> Vec<u32> {
        (0..self.tasks().len() as u32).filter(|&task| self.tasks()[task as usize].kind == kind).collect()
    }

    /// A band for each task that fits, as tall as its load asks.
    pub fn task_bands(&mut self, rect: Rect, tasks: &[u32], focus: Option<u32>) -> Vec<(u32, Rect)> {
        let loads: Vec<u32> = tasks.iter().map(|&task| self.tasks()[task as usize].load + 1).collect();
        let focus = tasks.iter().position(|&task| Some(task) == focus).unwrap_or(0);
        self.bands(rect, &loads, NAMED_BAND, focus).into_iter().map(|(at, band)| (tasks[at], band)).collect()
    }

    pub fn pile_with(&self, role: Role, side: Option<Side>) -> Option<PileId> {
        self.run.piles(|pile| pile.role == role && (side.is_none() || pile.side == side)).pop()
    }

    /// The side and the file that a mapper reads.
    fn split_of(&self, mapper: u32) -> (Side, PileId) {
        let inputs = &self.tasks()[mapper as usize].inputs;
        let side = if inputs.left.is_empty() { Side::Right } else { Side::Left };
        (side, inputs[side][0])
    }
}

/// With a side, only that table's mappers.
pub fn map(painter: &mut Painter, area: Rect, only: Option<Side>) {
    let mut mappers = painter.tasks_of(TaskKind::Mapper);
    mappers.retain(|&mapper| only.is_none_or(|side| painter.split_of(mapper).0 == side));
    let is_spark = painter.moment.uses_spark_terms();
    let [input, output, disk] = painter.columns(area, [270, 280, 400]);

    let inner = painter.panel(input, Place::Disk, &painter.say(Label::DiskSplits));
    let mut splits = Vec::new();
    for (mapper, band) in painter.task_bands(inner, &mappers, painter.moment.state.task) {
        let ((side, split), mut inner) =
            (painter.split_of(mapper), painter.band(band, painter.moment.state.task == Some(mapper)));
        let name = painter.say(painter.moment.pile_name(split));
        let title = if is_spark { name } else { painter.say(Label::Tagged { table: name, tag: side.tag() }) };
        painter.canvas.text(inner.cut_top(LINE - 1), &title, TITLE.tinted(Tint::of(side)));
        splits.push((inner, split));
    }
    painter.piles(&splits);

    let inner = painter.panel(
        output,
        Place::Memory,
        &painter.say(if is_spark { Label::FilteredRows } else { Label::MapOutput }),
    );
    for (mapper, band) in painter.task_bands(inner, &mappers, painter.moment.state.task) {
        emitted(painter, band, mapper);
    }
    segments(painter, disk, &mappers, painter.moment.state.task);
}

fn emitted(painter: &mut Painter, band: Rect, mapper: u32) {
    let (mut inner, title) = painter.task_band(band, mapper);

    let Some(pile) = painter.pile_with(Role::Emitted { mapper }, None) else { return };
    let (rows, assigned) = (painter.run.pile(pile).len(), painter.moment.state.progress(pile).used);
    // A mapper's segments are made right after its output, which is done with once they are sorted.
    let is_sorted = rows > 0 && painter.moment.state.progress(PileId(pile.0 + 1)).rows > 0;
    painter.cursors.push(pile.location(if is_sorted { rows } else { 0 }));
    if rows as i32 * 26 > inner.h + 3 {
        return painter.whole_list(inner, pile);
    }
    let badges = inner.cut_right(44);
    let is_spark = painter.moment.uses_spark_terms();
    painter.canvas.text(title, &painter.say(if is_spark { Label::ToPartition } else { Label::ToReducer }), NOTE.end());
    painter.whole_list(inner, pile);
    for (at, chip) in painter.chips_of(pile).into_iter().filter(|&(at, _)| at < assigned) {
        let assign = Event::Assign { at: pile.location(at), reducer: 0 };
        let Some(sum) = arithmetic::of(painter.moment, assign) else { continue };
        let colour = if painter.now_rows == [pile.location(at)] { painter.now_tint() } else { Tint::Plain };
        painter.canvas.text(
            Rect { y: chip.y, h: chip.h, ..badges },
            &format!("→ {}", sum.slot()),
            TITLE.end().tinted(colour),
        );
    }
}

/// A band for each mapper, with a column for each reducer.
pub fn segments(painter: &mut Painter, rect: Rect, mappers: &[u32], focus: Option<u32>) {
    let is_spark = painter.moment.uses_spark_terms();
    let inner =
        painter.panel(rect, Place::Disk, &painter.say(if is_spark { Label::DiskBlocks } else { Label::DiskSegments }));
    let all = painter.run.piles(|pile| matches!(pile.role, Role::Segment { .. }));
    let place = |pile: PileId| match painter.run.pile(pile).role {
        Role::Segment { mapper, reducer } => (mapper, reducer),
        _ => (0, 0),
    };
    let places: Vec<(u32, u32)> = all.iter().map(|&pile| place(pile)).collect();
    let at_work = all.iter().position(|&pile| painter.is_at_work(pile)).map(|at| places[at]);
    let assigned = if let Some(Event::Assign { reducer, .. }) = painter.moment.event { Some(reducer) } else { None };
    let fetching = painter.moment.task().filter(|task| task.kind == TaskKind::Reducer).map(|task| task.number);
    let reducer = assigned.or(at_work.map(|(_, reducer)| reducer)).or(fetching);
    let count = painter.tasks_of(TaskKind::Reducer).len() as u32;
    let columns = window(0..count, MOST_REDUCER_COLUMNS.min(inner.w / 52), reducer.unwrap_or(0));
    let mapper = at_work.map(|(mapper, _)| mapper).or(focus);

    let mut piles = Vec::new();
    for (task, band) in painter.task_bands(inner, mappers, mapper) {
        let mut inner = painter.band(band, mapper == Some(task));
        let titles = inner.cut_top(LINE - 1);
        for (number, column) in columns.clone().zip(0..) {
            let cell = |rect: Rect| rect.column(column, columns.len() as i32, 6);
            let (from, to) =
                (painter.moment.task_name(task), painter.moment.task_name(painter.moment.reducer_task(number)));
            let (from, to) = (painter.say(from), painter.say(to));
            let is_now = mapper == Some(task) && reducer == Some(number);
            let names = [format!("{from} → {to}"), format!("→ {to}"), format!("→ {number}")];
            let skipped = usize::from(painter.moment.state.task.is_none_or(|task| !mappers.contains(&task)));
            let names: Vec<&str> = names[1 - skipped..].iter().map(String::as_str).collect();
            painter.canvas.first_fitting(
                cell(titles),
                &names,
                if is_now { TITLE.tinted(painter.now_tint()) } else { NOTE },
            );
            if mapper == Some(task) {
                painter.locate(Thing::Reducer(number), Place::Disk, cell(band));
            }
            piles.extend(places.binary_search(&(task, number)).ok().map(|at| (cell(inner), all[at])));
        }
    }
    painter.piles(&piles);
}
