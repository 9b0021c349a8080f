//! Both tables' partitions side by side. A pair that is split again branches into its parts.

use crate::data::Side;
use crate::engine::operators::{Fate, PartitionPair};
use crate::engine::record::Phase;
use crate::stage::canvas::{KEY, LINE, NOTE, TITLE, outline};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::Rect;
use crate::stage::painter::Painter;
use crate::text::Label;
use std::collections::BTreeMap;

const INDENT: i32 = 34;
/// Deeper levels share the last column.
const DEEPEST_INDENT: i32 = 2;

/// The tree down to `depth`.
pub fn draw(painter: &mut Painter, mut rect: Rect, depth: u8) {
    let nodes = painter.run.outcome.details.partitions();
    let depth = depth.min(nodes.last().map_or(0, |node| node.level));
    let leaves = leaves(painter, nodes, depth);
    let margin = (i32::from(depth).min(DEEPEST_INDENT) + 1) * INDENT + [-8, 4, 12][usize::from(depth.min(2))];
    let column = |mut line: Rect, side: Side| {
        line.cut_left(margin);
        line.column(side as i32, 2, 8)
    };
    let names = rect.cut_top(LINE + 2);
    for side in Side::BOTH {
        painter.canvas.text(column(names, side), &painter.moment.table(side), TITLE.tinted(Tint::of(side)));
    }

    let is_at_work = |&node: &u32| Side::BOTH.iter().any(|&side| painter.is_at_work(nodes[node as usize].piles[side]));
    let pair = painter.moment.state.pair.filter(|_| !painter.moment.state.finished);
    let in_pair = |&node: &u32| pair.is_some_and(|pair| pair == node || nodes[node as usize].parent == Some(pair));
    let focus = leaves.iter().position(is_at_work).or_else(|| leaves.iter().position(in_pair));
    let weights: Vec<u32> =
        leaves.iter().map(|&node| nodes[node as usize].pages).map(|pages| pages.left.max(pages.right)).collect();
    let active: Vec<bool> = leaves.iter().map(|node| is_at_work(node) || pair == Some(*node)).collect();
    let mut piles = Vec::new();
    let mut branches: Vec<(u32, Rect)> = Vec::new();
    for (at, band) in painter.bands(rect, &weights, if leaves.len() > 9 { 20 } else { 35 }, focus.unwrap_or(0)) {
        let (index, node) = (leaves[at], &nodes[leaves[at] as usize]);
        let indent = i32::from(node.level).min(DEEPEST_INDENT) * INDENT;
        let mut label = Rect::new(band.x + indent, band.y, band.w - indent, band.h);
        let inner = Rect { x: band.x, w: band.w, ..painter.band(label, active[at]) };
        label = label.cut_left(margin - indent - 2);
        let number = painter.moment.partition_number(index);
        let style = if leaves.len() <= 9 && KEY.width(&number) <= label.w { KEY } else { TITLE };
        painter.canvas.first_fitting(label, &[&number, &format!(".{}", node.number)], style);
        if let Some(note) = note(painter, node) {
            painter.canvas.text(column(inner, Side::Left).union(column(inner, Side::Right)), &note, NOTE);
        } else {
            piles.extend(Side::BOTH.map(|side| (column(inner, side), node.piles[side])));
        }
        branches.extend(node.parent.map(|parent| (parent, label.inset(-5, 0))));
    }
    painter.piles(&piles);
    while !branches.is_empty() {
        branches = join_branches(painter, &branches, rect.x, pair);
    }
}

/// What stands in place of the pages of a pair that has none.
fn note(painter: &Painter, node: &PartitionPair) -> Option<String> {
    let is_settled = painter.moment.state.phase == Some(Phase::JoinPairs);
    match node.fate {
        Fate::Resident if painter.asked.is_none() => Some(painter.say(Label::NeverWritten)),
        _ if is_settled && node.pages.left + node.pages.right == 0 => Some(painter.say(Label::Empty)),
        _ => None,
    }
}

/// The nodes without children down to `depth`, in the order of the tree.
fn leaves(painter: &Painter, nodes: &[PartitionPair], depth: u8) -> Vec<u32> {
    let by_place: BTreeMap<(Option<u32>, u32), u32> =
        nodes.iter().zip(0..).map(|(node, id)| ((node.parent, node.number), id)).collect();
    let children = |parent| by_place.range((parent, 0)..=(parent, u32::MAX)).map(|(_, &id)| id);
    // A pair branches only when its turn comes.
    let has_branched = |node: u32| {
        nodes[node as usize].level + 1 < depth
            || painter.moment.state.pair.is_some_and(|pair| pair >= node)
            || painter.moment.state.phase == Some(Phase::JoinPairs)
    };
    let (mut stack, mut leaves) = (children(None).rev().collect::<Vec<_>>(), Vec::new());
    while let Some(node) = stack.pop() {
        if nodes[node as usize].fate == Fate::Split && nodes[node as usize].level < depth && has_branched(node) {
            stack.extend(children(Some(node)).rev());
        } else {
            leaves.push(node);
        }
    }
    leaves
}

/// Draws the deepest parents with lines to their children, and returns the branches that are left.
fn join_branches(painter: &mut Painter, branches: &[(u32, Rect)], left: i32, pair: Option<u32>) -> Vec<(u32, Rect)> {
    let nodes = painter.run.outcome.details.partitions();
    let deepest = branches.iter().map(|&(parent, _)| nodes[parent as usize].level).max().unwrap_or(0);
    let mut rest = Vec::new();
    for children in branches.chunk_by(|one, next| one.0 == next.0) {
        let (parent, node) = (children[0].0, &nodes[children[0].0 as usize]);
        if node.level < deepest {
            rest.extend(children);
            continue;
        }
        let span = children[0].1.union(children[children.len() - 1].1);
        let badge = Rect::new(left - 5 + i32::from(node.level) * INDENT, span.mid_y() - 12, 24, 24);
        let state = if pair == Some(parent) { State::Now } else { State::Plain };
        if i32::from(node.level) < DEEPEST_INDENT {
            let x = badge.right() + 4;
            let line = |(_, child): &(u32, Rect)| {
                outline(
                    "M L",
                    &[(badge.right(), badge.mid_y()), (x, badge.mid_y()), (x, child.mid_y()), (child.x, child.mid_y())],
                )
            };
            painter.canvas.path(children.iter().map(line).collect(), Kind::Wire.tinted(Tint::Muted).with(state));
            painter.canvas.rect(badge, 12, Kind::Flag.with(state));
            painter.canvas.text(badge, &node.number.to_string(), TITLE.middle().tinted(Tint::Inverse));
        }
        rest.extend(
            node.parent.map(|above| (above, if i32::from(node.level) < DEEPEST_INDENT { badge } else { span })),
        );
    }
    rest
}
