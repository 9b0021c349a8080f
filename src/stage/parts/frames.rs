//! Memory: all B frames as a strip of cells, and the frames at work with their rows.

use super::cells::{Cells, ranges};
use super::pages::{PAGE_EDGE, PageView, Rows, places};
use crate::data::Side;
use crate::engine::record::{Counter, Event, PageId, Phase, PileId};
use crate::engine::storage::Role;
use crate::replay::Frame;
use crate::stage::canvas::{LINE, NOTE};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::{Rect, div_up, window};
use crate::stage::painter::{Painter, Place, Thing};
use crate::text::{Label, Phrase};

pub const CALLOUT_HEIGHT: i32 = 36;
const FRAME_GAP: i32 = 5;
const NARROWEST_FRAME: i32 = 76;
/// More frames than a panel can show.
pub const MOST_FRAME_BOXES: usize = 40;

/// A frame, placed by what it is for.
#[derive(Clone)]
pub struct FrameBox {
    pub frame: Frame,
    /// What it is for; without one it is called by its page.
    pub purpose: Option<Phrase>,
    pub thing: Option<Thing>,
}

impl FrameBox {
    pub fn of(frame: Frame) -> FrameBox {
        FrameBox { frame, purpose: None, thing: None }
    }

    /// Called by its page while it has one.
    pub fn or_else(frame: Frame, purpose: Label) -> FrameBox {
        FrameBox { purpose: (frame == Frame::Empty).then(|| purpose.phrase()), ..FrameBox::of(frame) }
    }
}

impl Painter<'_> {
    /// Draws the panel and its strip, keeps its foot for the callout, and returns the room between.
    pub fn memory_panel(&mut self, rect: Rect) -> Rect {
        let count = self.run.scenario.frames;
        let mut inner = self.panel(rect, Place::Memory, &self.say(Label::Memory { frames: count }));
        let most = if count > 24 { inner.h / 4 } else { 14 };
        let cells = Cells::largest(|cells| cells.size <= 14 && cells.height(count, inner.w) <= most);
        let strip = inner.cut_top(cells.height(count, inner.w));
        cells.draw(&mut self.canvas, strip, std::slice::from_ref(&(0..count)), Kind::Cells.with(State::Free));
        for side in [Some(Side::Left), Some(Side::Right), None] {
            let has_side = |frame: &Frame| frame.page().is_some_and(|page| self.run.pile(page.pile).side == side);
            let held = self.frames.iter().zip(0..).filter(|(frame, _)| has_side(frame)).map(|(_, at)| at);
            let output = (side.is_none() && self.moment.state.has_output_frame).then_some(count - 1);
            let held = ranges(held.chain(output));
            cells.draw(&mut self.canvas, strip, &held, Kind::Cells.tinted(Tint::of(side)).with(State::Held));
        }
        inner.cut_top(6);
        self.callout = inner.cut_bottom(CALLOUT_HEIGHT);
        inner
    }

    /// The frames in the order of their numbers, without the one for the output. Those never used are left out.
    pub fn numbered_frames(&self, has_output: bool) -> Vec<FrameBox> {
        // An index's nodes need the room more than its idle frames do.
        let least = if self.run.outcome.details.index_levels().is_empty() { 5 } else { 3 };
        let count = self.run.scenario.frames.min(self.run.outcome.peak_frames.max(least)) - u32::from(has_output);
        let frame = |at: usize| self.frames.get(at).copied().unwrap_or_default();
        let is_wanted = |&at: &usize| at < MOST_FRAME_BOXES || self.is_busy(frame(at));
        let numbered = (0..count as usize).filter(is_wanted).map(|at| FrameBox::of(frame(at)));
        self.filter_frame().into_iter().chain(numbered).collect()
    }

    /// Nothing unless a filter fills the other frames in this phase.
    fn filter_frame(&self) -> Option<FrameBox> {
        let side = match self.moment.phase()? {
            Phase::Loops => Side::Left,
            Phase::Sort { side, pass: 0 } => side,
            _ => return None,
        };
        self.run.piles(|pile| pile.role == Role::Filtered && pile.side == Some(side)).first()?;
        Some(FrameBox { purpose: Some(Label::FilterFrame.phrase()), ..FrameBox::of(self.moment.state.filter_frame) })
    }

    /// The frame with the furthest page of a pile.
    pub fn frame_with(&self, pile: PileId) -> Frame {
        let frames = self.frames.iter().filter(|frame| frame.page().is_some_and(|page| page.pile == pile));
        frames.max_by_key(|frame| frame.page().map(|page| page.number)).copied().unwrap_or_default()
    }

    fn is_busy(&self, frame: Frame) -> bool {
        let has_row = |page| self.now_rows.iter().chain(&self.cursors).any(|&location| self.page_of(location) == page);
        frame.page().is_some_and(|page| self.now_page == Some(page) || has_row(page))
    }

    /// Draws the boxes with up to `places` rows each; if they do not all fit, those at work.
    pub fn frame_boxes(&mut self, rect: Rect, boxes: Vec<FrameBox>, places: i32) {
        self.arrange_frames(rect, boxes, places, false);
    }

    /// `is_spread` shares out the height that is left over.
    pub fn arrange_frames(&mut self, mut rect: Rect, mut boxes: Vec<FrameBox>, places: i32, is_spread: bool) {
        let height = |places: i32, pitch: i32| LINE + places * pitch + PAGE_EDGE + FRAME_GAP;
        let most_columns = ((rect.w + FRAME_GAP) / (NARROWEST_FRAME.max(self.widths.key + 8) + FRAME_GAP)).max(1);
        let fits = |&(columns, places, pitch): &(i32, i32, i32)| {
            columns <= most_columns && div_up(boxes.len() as i32, columns) * height(places, pitch) - FRAME_GAP <= rect.h
        };
        let full = places.min(6);
        let ways =
            [(1, full, 40), (1, full, 34), (1, full, 29), (1, full, 26), (2, full, 29), (2, full, 26), (3, full, 26)];
        let fewer_rows =
            [3, 2].into_iter().filter(|&fewer| fewer < full).flat_map(|fewer| [(1, fewer, 26), (2, fewer, 26)]);
        let (columns, places, pitch) = ways.into_iter().chain(fewer_rows).find(fits).unwrap_or_else(|| {
            let places = full.min(if rect.h > 200 { 3 } else { 1 });
            (1, places, 26)
        });
        if !fits(&(columns, places, pitch)) {
            let room = ((rect.h + FRAME_GAP) / height(places, pitch)).max(1) as usize;
            let mut spare = room.saturating_sub(boxes.iter().filter(|frame_box| self.is_busy(frame_box.frame)).count());
            boxes.retain(|frame_box| {
                if self.is_busy(frame_box.frame) {
                    return true;
                }
                let has_room = spare > 0;
                spare = spare.saturating_sub(1);
                has_room
            });
            boxes.truncate(room);
        }
        let lines = div_up(boxes.len() as i32, columns).max(1);
        let spare = if is_spread { (rect.h / lines - height(places, pitch)).max(0) } else { 0 };
        for line in boxes.chunks(columns as usize) {
            let line_rect = rect.cut_top(height(places, pitch) + spare).inset(0, spare / 2);
            for (frame_box, column) in line.iter().zip(0..) {
                let rect = line_rect.column(column, columns, FRAME_GAP);
                self.frame_box(rect, frame_box, places, Rows::vertical(rect.w, 1, pitch, 0));
            }
        }
    }

    fn frame_box(&mut self, mut rect: Rect, frame_box: &FrameBox, places: i32, rows: Rows) {
        let (mut title, (w, h)) = (rect.cut_top(LINE), rows.page_size(places));
        let rect = Rect { w, h, ..rect };
        let there = frame_box.frame.page().map_or(0..0, |page| {
            let all = self.run.pile(page.pile).page_rows(page.number);
            all.start..all.end.min(self.moment.state.progress(page.pile).rows).max(all.start)
        });
        if there.len() as i32 > places {
            let hidden = format!("+{}", there.len() as i32 - places);
            title.w = w;
            self.canvas.text(title.cut_right(NOTE.width(&hidden) + 4), &hidden, NOTE.end());
        }
        let [long, short] = match (&frame_box.purpose, frame_box.frame.page()) {
            (Some(purpose), _) => [self.say(purpose.clone()), self.say(purpose.clone())],
            (None, Some(page)) => self.page_names(page),
            (None, None) => [self.say(Label::Free), String::new()],
        };
        let number = long.rsplit(' ').next().unwrap_or("");
        self.canvas.first_fitting(
            title,
            &[&long, &short, if frame_box.thing.is_some() { number } else { &short }],
            NOTE,
        );
        if let Some(thing) = frame_box.thing {
            self.locate(thing, Place::Memory, rect);
        }
        let Some(page) = frame_box.frame.page() else {
            self.canvas.rect(rect, 7, Kind::Page.with(State::Ghost));
            return;
        };
        let is_sorted = matches!(self.moment.event, Some(Event::Sorted { to, .. }) if to == page.pile);
        let state = match frame_box.frame {
            _ if self.now_page == Some(page) || is_sorted => self.now,
            Frame::Keeps(_) => State::Kept,
            _ => State::Held,
        };
        let shown = window(there, places, self.focus(page.pile));
        self.page(page, PageView { rect, place: Place::Memory, state, shown, rows });
    }

    fn page_names(&self, page: PageId) -> [String; 2] {
        let short = self.say(Label::Page { number: page.number + 1 });
        [format!("{} · {short}", self.say(self.moment.pile_name(page.pile))), short]
    }

    /// The frame that the result leaves through, at the foot of `rect`, with the latest row in it.
    pub fn output_frame(&mut self, rect: &mut Rect) {
        let mut area = rect.cut_bottom(LINE + 29 + PAGE_EDGE + FRAME_GAP);
        self.canvas.text(area.cut_top(LINE), &self.say(Label::Output), NOTE);
        let frame = Rect { h: 29 + PAGE_EDGE, w: Rows::vertical(area.w, 1, 29, 0).page_size(1).0, ..area };
        self.canvas.rect(frame, 7, Kind::Page.tinted(Tint::Result).with(State::Held));
        if let Some(last) = (self.moment.state.counters[Counter::Results] as usize).checked_sub(1) {
            self.result_chip(frame.inset(4, 4), self.run.outcome.results[last], State::Plain);
        }
    }

    /// The most rows that a page of these piles shows.
    pub fn most_places(&self, piles: &[PileId]) -> i32 {
        piles.iter().map(|&pile| places(self.run.pile(pile))).max().unwrap_or(1)
    }
}
