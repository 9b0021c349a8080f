//! Spark: the physical plan with its running operator lit, above the rows moving through it.

use super::{map_join, pipeline, reduce, shuffle, walk};
use crate::data::hash::Hasher;
use crate::data::{Both, Side};
use crate::engine::cluster::{Operator, SparkPlan, TaskKind};
use crate::engine::record::{Event, Phase, PileId};
use crate::engine::storage::Role;
use crate::scenario::Strategy;
use crate::stage::canvas::{LINE, NOTE, TITLE, Target};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::{Rect, window};
use crate::stage::painter::{PANEL_GAP, Painter, Place};
use crate::text::{Label, Name};

pub fn draw(painter: &mut Painter, phase: Phase) {
    let Some(plan) = painter.run.outcome.details.spark_plan() else { return };
    let (strip, area) = pipeline::strip(painter, if painter.is_narrow() { 96 } else { 60 });
    plan_tree(painter, strip, &plan, phase);
    match phase {
        Phase::Exchange { side } => shuffle::map(painter, area, Some(side)),
        _ if plan.strategy == Strategy::Broadcast => map_join::copy_and_probe(painter, area, plan.build),
        _ => partitions(painter, area, &plan),
    }
}

/// The operator that a step belongs to, with its side; the join has none.
fn running(painter: &Painter, plan: &SparkPlan, phase: Phase) -> Option<(Operator, Option<Side>)> {
    let side_of = |pile: PileId| painter.run.pile(pile).side;
    let exchange = if plan.strategy == Strategy::Broadcast { Operator::BroadcastExchange } else { Operator::Exchange };
    Some(match (painter.moment.event?, phase) {
        (Event::Finish(_), _) => return None,
        (Event::Read { page, .. }, _) if painter.run.pile(page.pile).stored => (Operator::Scan, side_of(page.pile)),
        (Event::Prune { pile }, _) => (Operator::Scan, side_of(pile)),
        (Event::Map { from, .. } | Event::Move { from, .. } | Event::Discard { at: from, .. }, _) => {
            (Operator::Filter, side_of(from.pile))
        }
        (_, Phase::Exchange { side }) => (exchange, Some(side)),
        (_, Phase::Broadcast) => (exchange, Some(plan.build)),
        (Event::Read { page, .. }, _) => (exchange, side_of(page.pile)),
        (Event::Send { from, .. }, _) => (exchange, side_of(from)),
        (Event::Sorted { to, .. }, _) => (Operator::Sort, side_of(to)),
        _ => (plan.root(), None),
    })
}

/// The tree lies on its side, so that rows flow through it the way that they cross the stage.
fn plan_tree(painter: &mut Painter, mut rect: Rect, plan: &SparkPlan, phase: Phase) {
    let running = running(painter, plan, phase);
    let node = |painter: &mut Painter, rect: Rect, names: &[&str], operator, side: Option<Side>| {
        let is_lit = running == Some((operator, side));
        painter.canvas.rect(rect, 7, Kind::Piece.tinted(Tint::of(side)).with_if(State::Now, is_lit));
        painter.canvas.first_fitting(
            rect.inset(2, 0),
            names,
            TITLE.middle().tinted(if is_lit { Tint::Inverse } else { Tint::of(side) }),
        );
    };
    let root_width = TITLE.width(plan.root().name()) + 20;
    let root = if painter.is_narrow() {
        Rect::new(rect.right() - root_width, rect.mid_y() - 14, root_width, 28)
    } else {
        rect.cut_right(root_width + 40).inset(0, 12).cut_right(root_width + 10).cut_left(root_width)
    };
    for side in Side::BOTH {
        let mut line = Rect::new(rect.x, side.pick(rect.y, rect.bottom() - 28), rect.w, 28);
        let mut branch = plan.branch(side);
        branch.reverse();
        let scan = format!("Scan {}", painter.moment.table(side));
        let width =
            |operator: Operator| if operator == Operator::Scan { 140 } else { TITLE.width(operator.name()) + 20 };
        let needed: i32 = branch.iter().map(|&operator| width(operator) + 16).sum();
        let mut end = None;
        for operator in branch {
            let squeeze = if operator == Operator::Scan { (needed - 16 - rect.w).clamp(0, 92) } else { 0 };
            let cell = line.cut_left(width(operator) - squeeze);
            if let Some(end) = end.replace((cell.right(), cell.mid_y())) {
                painter.canvas.wire(end, (cell.x, cell.mid_y()), Kind::Wire.tinted(Tint::of(side)).with(State::Held));
            }
            node(
                painter,
                cell,
                &[if operator == Operator::Scan { &scan } else { operator.name() }, operator.name()],
                operator,
                Some(side),
            );
            line.cut_left(16);
        }
        let into = if painter.is_narrow() {
            (root.right() - 12, side.pick(root.y, root.bottom()))
        } else {
            (root.x, root.mid_y())
        };
        painter.canvas.wire(end.unwrap_or(into), into, Kind::Wire.tinted(Tint::of(side)).with(State::Held));
    }
    node(painter, root, &[plan.root().name()], plan.root(), None);
}

fn partitions(painter: &mut Painter, area: Rect, plan: &SparkPlan) {
    let [mut sources, mut tasks, result] = painter.columns(area, [310, 460, 180]);
    let is_shuffled = plan.shuffled.left || plan.shuffled.right;
    let gutter = sources.cut_right(if is_shuffled && !painter.is_narrow() { 56 } else { 0 });
    if plan.shuffled.left && plan.shuffled.right {
        shuffle::segments(painter, sources, &painter.tasks_of(TaskKind::Mapper), None);
    } else {
        for side in Side::BOTH {
            let half = sources.row(side as i32, 2, PANEL_GAP);
            if plan.shuffled[side] {
                shuffle::segments(painter, half, &painter.tasks_of(TaskKind::Mapper), None)
            } else {
                map_join::files(painter, half, Some(side))
            }
        }
    }
    let all = painter.tasks_of(TaskKind::Reducer);
    let is_merging = painter.moment.state.pointers.left.is_some() && !painter.moment.state.finished;
    tasks = painter.panel(tasks, Place::Memory, &painter.say(Label::Partitions));
    match painter.moment.task().filter(|_| is_merging) {
        Some(task) => {
            tabs(painter, tasks.cut_top(34), &all);
            walk::tables(painter, tasks, &task.inputs, false);
        }
        None => {
            let mut fetched = Vec::new();
            for (task, band) in painter.task_bands(tasks, &all, painter.moment.state.task) {
                fetched.extend(partition(painter, band, task).into_iter().map(|pile| (task, pile)));
            }
            reduce::network(painter, gutter, &fetched);
        }
    }
    painter.results(result);
}

/// Draws a task's rows of both tables as far as it has got with them, and returns the piles that it fetches into.
fn partition(painter: &mut Painter, band: Rect, task: u32) -> Vec<PileId> {
    let (inner, mut title) = painter.task_band(band, task);

    if let Some(step) = merge_step(painter, task).filter(|_| title.w > 220) {
        let (button, name) = (title.cut_right(104), painter.say(Label::OpenMerge));
        painter.canvas.text(button, &name, NOTE.end().tinted(Tint::Link));
        let name = format!("{name}: {}", painter.say(painter.moment.task_name(task)));
        painter.canvas.target(button.inset(-3, -2), Kind::Target.plain(), name, Target::Seek(step));
    }
    let fetched = Both::new(|side| painter.pile_with(Role::Fetched { reducer: task }, Some(side)));
    let rows = |pile: Option<PileId>| pile.map_or(0, |pile| painter.moment.state.progress(pile).rows);
    let (load, mut shown) = (rows(fetched.left) + rows(fetched.right), fetched);
    let table = painter.pile_with(Role::HashTable { task, hasher: Hasher::Murmur { seed: 0 } }, None);
    for side in Side::BOTH {
        let sorted = painter.pile_with(Role::Merged { reducer: task }, Some(side));
        shown[side] = sorted.filter(|_| rows(sorted) > 0).or(fetched[side]);
    }
    painter.load_bar(title, load);
    let piles: Vec<PileId> = [shown.left, shown.right, table].into_iter().flatten().collect();
    for (&pile, column) in piles.iter().zip(0..) {
        let mut rect = inner.column(column, piles.len() as i32, if table.is_some() { 18 } else { 8 });
        if Some(pile) == table {
            painter.canvas.rect(rect.inset(-3, -1), 7, Kind::Group.plain());
            if rect.h > 60 {
                painter.canvas.text(rect.cut_bottom(LINE), &painter.say(Name::HashTable), NOTE.middle());
            }
        }
        painter.whole_list(rect, pile);
    }
    [fetched.left, fetched.right].into_iter().flatten().collect()
}

/// While one partition's merge is open, the others fold into tabs.
fn tabs(painter: &mut Painter, rect: Rect, tasks: &[u32]) {
    let open = painter.moment.task().map_or(0, |task| task.number);
    let shown = window(0..tasks.len() as u32, rect.w / 62, open);
    for (number, column) in shown.clone().zip(0..) {
        let (task, tab) = (tasks[number as usize], Rect { h: 26, ..rect.column(column, shown.len() as i32, 6) });
        let name = painter.say(painter.moment.task_name(task));
        painter.canvas.rect(tab, 7, if number == open { Kind::Flag.plain() } else { Kind::Piece.plain() });
        painter.canvas.first_fitting(
            tab,
            &[&name, &number.to_string()],
            TITLE.middle().tinted(if number == open { Tint::Inverse } else { Tint::Muted }),
        );
        if let Some(step) = merge_step(painter, task) {
            painter.canvas.target(
                tab,
                Kind::Target.plain(),
                format!("{}: {name}", painter.say(Label::OpenMerge)),
                Target::Seek(step),
            );
        }
    }
}

/// The first step of a task's merge, if it has rows of both tables to merge.
fn merge_step(painter: &Painter, task: u32) -> Option<u32> {
    let (log, moments) = (&painter.run.outcome.log, &painter.run.timeline.key_moments);
    let inputs = &painter.tasks()[task as usize].inputs;
    let last_sorted = *inputs.left.first().and(inputs.right.first()).filter(|_| painter.asked.is_none())?;
    moments
        .iter()
        .find(|&&step| matches!(log.event(step), Some(Event::Sorted { to, .. }) if to == last_sorted))
        .map(|step| step + 1)
}
