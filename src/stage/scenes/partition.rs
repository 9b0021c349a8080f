//! Partitioning: a row goes from the input frame to the frame of its partition, and full frames go to disk.

use super::partition_tree;
use crate::data::Side;
use crate::engine::joins::hybrid::RESIDENT;
use crate::engine::record::{Phase, PileId};
use crate::engine::storage::Role;
use crate::replay::Frame;
use crate::stage::geometry::Rect;
use crate::stage::painter::{PANEL_GAP, Painter, Place, Thing};
use crate::stage::parts::frames::{CALLOUT_HEIGHT, FrameBox, MOST_FRAME_BOXES};
use crate::text::{Label, Name};

pub fn draw(painter: &mut Painter, phase: Phase) {
    let Some(tables) = painter.run.inputs() else { return };
    let level = if let Phase::Split { level } = phase { level } else { 0 };
    let is_hybrid = level == 0 && painter.moment.hybrid_shares().is_some();
    let sources = if level == 0 { Some(tables) } else { painter.moment.pair().map(|pair| pair.piles) };
    let sources: Vec<PileId> = sources.iter().flat_map(|both| Side::BOTH.map(|side| both[side])).collect();

    let [disk, memory, mut partitions] = painter.columns(painter.area(), [245, 385, 320]);
    let inner = painter.panel(disk, Place::Disk, &painter.say(Label::DiskInput));
    painter.named_piles(inner, &sources, |painter, pile| {
        let side = painter.run.pile(pile).side.unwrap_or(Side::Left);
        let number = painter.moment.state.pair.map(|pair| painter.moment.partition_number(pair));
        format!("{} {}", painter.moment.table(side), number.unwrap_or_default())
    });

    let mut inner = painter.memory_panel(memory);
    // Murmur3's figures need the panel's whole width; a short sum stands under the row that it is about.
    let has_short_sums = painter.run.scenario.options.hashes_by_mod();
    inner.h += CALLOUT_HEIGHT;
    painter.callout = inner.cut_bottom(if has_short_sums { 0 } else { 52 });
    if level == 0 {
        painter.bloom_filter(&mut inner);
    }
    let places = painter.most_places(&[tables.left, tables.right]);
    let mut before = inner.cut_left(inner.w * 42 / 100);
    inner.cut_left(inner.w / 4);
    if painter.moment.state.has_output_frame && before.h > 260 {
        painter.output_frame(&mut before);
    }
    let input_height = (25 + 34 * places.min(4)).min(before.h - 56);
    before.cut_top((before.h - input_height - 76).max(0) / 2);
    let held = sources.iter().map(|&pile| painter.frame_with(pile)).find(|frame| *frame != Frame::Empty);
    painter.frame_boxes(
        before.cut_top(input_height),
        vec![FrameBox::or_else(held.unwrap_or_default(), Label::Input)],
        places,
    );
    if has_short_sums {
        painter.callout = Rect { h: before.h.min(76), ..before.inset(-6, 0) };
    }
    painter.arrange_frames(inner, partition_frames(painter, level), places, true);

    if is_hybrid {
        painter.results(partitions.cut_bottom(partitions.h * 3 / 10));
        partitions.cut_bottom(PANEL_GAP);
    }
    let inner = painter.panel(partitions, Place::Disk, &painter.say(Label::DiskPartitions));
    partition_tree::draw(painter, inner, level);
}

/// A frame for each partition being written, and all the frames of a hybrid join's share in memory.
fn partition_frames(painter: &Painter, level: u8) -> Vec<FrameBox> {
    let pairs = painter.run.outcome.details.partitions();
    let resident = painter.moment.hybrid_shares().filter(|_| level == 0);
    let is_at_work = |pair: u32| Side::BOTH.iter().any(|&side| painter.is_at_work(pairs[pair as usize].piles[side]));
    let siblings = (0..pairs.len() as u32).filter(|&pair| {
        pairs[pair as usize].level == level && pairs[pair as usize].parent == painter.moment.state.pair
    });
    let mut boxes = Vec::new();
    for (pair, _) in siblings.zip(0..).filter(|&(pair, at)| at < MOST_FRAME_BOXES || is_at_work(pair)) {
        let fills = |frame: &&Frame| matches!(frame, Frame::Fills(page) if painter.run.pile(page.pile).role == Role::Partition { node: pair });
        let mut frames: Vec<Frame> = painter.frames.iter().filter(fills).copied().collect();
        frames.sort_by_key(|frame| frame.page().map_or(0, |page| page.number));
        let share =
            resident.filter(|_| pair == RESIDENT).map(|shares| shares.resident_frames.min(shares.slots) as usize);
        frames.resize(frames.len().max(share.unwrap_or(1).min(MOST_FRAME_BOXES)), Frame::Empty);
        let name = Name::Partition { number: painter.moment.partition_number(pair) }.phrase();
        let purpose = if share.is_some() { Label::Stays { partition: name }.phrase() } else { name };
        let frame_box = |frame| FrameBox { frame, purpose: Some(purpose.clone()), thing: Some(Thing::Partition(pair)) };
        boxes.extend(frames.into_iter().map(frame_box));
    }
    boxes
}
