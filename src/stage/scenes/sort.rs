//! A pass of the external sort: what it reads, the frames, and the runs that it writes.

use crate::data::Side;
use crate::engine::record::{Phase, PileId};
use crate::engine::storage::Role;
use crate::replay::Frame;
use crate::stage::painter::{Painter, Place};
use crate::stage::parts::frames::{FrameBox, MOST_FRAME_BOXES};
use crate::text::Label;

pub fn draw(painter: &mut Painter, phase: Phase) {
    let run = painter.run;
    let runs = |side, wanted: u8| {
        run.piles(|pile| pile.side == Some(side) && matches!(pile.role, Role::Run { pass, .. } if pass == wanted))
    };
    let table = |side: Side| run.inputs().iter().map(|inputs| inputs[side]).collect();
    let entries = || run.piles(|pile| pile.role == Role::IndexEntries);
    let (side, pass) = match phase {
        Phase::Sort { side, pass } => (side, Some(pass)),
        Phase::SortEntries { pass } => (Side::Right, Some(pass)),
        _ => (Side::Right, None),
    };
    let (inputs, outputs): (Vec<PileId>, _) = match (pass, phase) {
        (None, _) => (table(side), entries()),
        (Some(0), Phase::Sort { .. }) => (table(side), runs(side, 0)),
        (Some(0), _) => (entries(), runs(side, 0)),
        (Some(pass), _) => (runs(side, pass - 1), runs(side, pass)),
    };

    let [before, memory, after] = painter.columns(painter.area(), [340, 270, 340]);
    let heading = |painter: &Painter, pass: Option<u8>, count: usize, otherwise: Label| match pass {
        Some(pass) => painter.say(Label::DiskRuns { runs: count, pass }),
        None => painter.say(otherwise),
    };
    let name = |painter: &Painter, pile: PileId| painter.say(painter.moment.pile_name(pile));
    let read = heading(painter, pass.and_then(|pass| pass.checked_sub(1)), inputs.len(), Label::DiskInput);
    let inner = painter.panel(before, Place::Disk, &read);
    painter.named_piles(inner, &inputs, name);
    let inner = painter.panel(after, Place::Disk, &heading(painter, pass, outputs.len(), Label::Disk));
    painter.named_piles(inner, &outputs, name);

    let inner = painter.memory_panel(memory);
    let boxes = if pass == Some(0) { painter.numbered_frames(false) } else { merge_frames(painter, &inputs, &outputs) };
    let places =
        painter.most_places(&[inputs.first(), outputs.first()].into_iter().flatten().copied().collect::<Vec<_>>());
    painter.frame_boxes(inner, boxes, places);
}

/// A frame for each run of the group being merged, then the output frame.
fn merge_frames(painter: &Painter, inputs: &[PileId], outputs: &[PileId]) -> Vec<FrameBox> {
    let fan_in = (painter.run.scenario.frames as usize - 1).min(inputs.len()).max(1);
    let is_begun = |&pile: &PileId| painter.used(pile) > 0 || painter.is_at_work(pile);
    let latest_held = painter.frames.iter().filter_map(|frame| inputs.binary_search(&frame.page()?.pile).ok()).max();
    let group = latest_held.or_else(|| inputs.iter().rposition(is_begun)).unwrap_or(0) / fan_in;
    let input = |at: usize| inputs.get(group * fan_in + at).copied();
    let shown =
        (0..fan_in).filter(|&at| at < MOST_FRAME_BOXES || input(at).is_some_and(|pile| painter.is_at_work(pile)));
    let mut boxes: Vec<FrameBox> = shown
        .map(|at| FrameBox::or_else(input(at).map_or(Frame::Empty, |pile| painter.frame_with(pile)), Label::Input))
        .collect();
    let output = outputs.get(group).map_or(Frame::Empty, |&pile| painter.frame_with(pile));

    boxes.push(FrameBox { purpose: Some(Label::Output.phrase()), ..FrameBox::of(output) });
    boxes
}
