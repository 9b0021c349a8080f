//! Build and probe: on whole tables, or on one pair of partitions.

use super::partition_tree;
use crate::data::Side;
use crate::engine::operators::Fate;
use crate::engine::record::{Phase, PileId};
use crate::replay::Frame;
use crate::stage::geometry::Rect;
use crate::stage::painter::{Painter, Place};
use crate::stage::parts::frames::FrameBox;
use crate::text::Label;

pub fn draw(painter: &mut Painter, phase: Phase) {
    let Some(inputs) = painter.run.inputs() else { return };
    let [disk, memory, result] = painter.columns(painter.area(), [270, 480, 200]);
    let is_probing = phase == Phase::Probe;
    if is_probing && painter.moment.is_late() {
        painter.cursors.push(inputs.left.location(0));
    }
    let inner = painter.panel(disk, Place::Disk, &painter.say(Label::DiskInput));
    painter
        .named_piles(inner, &[inputs.left, inputs.right], |painter, pile| painter.say(painter.moment.pile_name(pile)));

    let mut inner = painter.memory_panel(memory);
    painter.bloom_filter(&mut inner);
    let mut boxes =
        vec![FrameBox::or_else(painter.frame_with(if is_probing { inputs.right } else { inputs.left }), Label::Input)];
    if painter.moment.is_late() {
        boxes.push(FrameBox::or_else(
            if is_probing { painter.frame_with(inputs.left) } else { Frame::Empty },
            Label::Fetch,
        ));
    }
    frames_and_table(painter, inner, boxes, &[inputs.left, inputs.right]);
    painter.results(result);
}

pub fn draw_pair(painter: &mut Painter) {
    let [disk, memory, result] = painter.columns(painter.area(), [370, 400, 180]);
    let inner = painter.panel(disk, Place::Disk, &painter.say(Label::DiskPartitions));
    partition_tree::draw(painter, inner, u8::MAX);

    let mut inner = painter.memory_panel(memory);
    let tables: Vec<PileId> = painter.run.inputs().iter().flat_map(|both| Side::BOTH.map(|side| both[side])).collect();
    match painter.moment.pair() {
        Some(pair) if pair.fate == Fate::Join && painter.moment.state.table.is_some() => {
            let (build, probe) = (pair.piles[pair.smaller()], pair.piles[pair.smaller().other()]);
            let is_probing = painter.used(probe) > 0 || painter.frame_with(probe) != Frame::Empty;
            let input = FrameBox::or_else(painter.frame_with(if is_probing { probe } else { build }), Label::Input);
            frames_and_table(painter, inner, vec![input], &tables);
        }
        pair => {
            // A nested loop comes back to its inner pages.
            painter.cursors.extend(pair.map(|pair| pair.piles[pair.smaller().other()].location(0)));
            painter.output_frame(&mut inner);
            painter.frame_boxes(inner, painter.numbered_frames(true), painter.most_places(&tables));
        }
    }
    painter.results(result);
}

fn frames_and_table(painter: &mut Painter, mut rect: Rect, boxes: Vec<FrameBox>, tables: &[PileId]) {
    let mut frames = rect.cut_left((rect.w * 36 / 100).min(170));
    rect.cut_left(rect.w / 11);
    if frames.h > 150 {
        painter.output_frame(&mut frames);
    }
    painter.frame_boxes(frames, boxes, painter.most_places(tables));
    painter.hash_table(rect);
}
