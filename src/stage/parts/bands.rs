//! Horizontal bands, one for each task or partition, as many as fit around the one at work.

use crate::stage::canvas::{LINE, NOTE, TITLE};
use crate::stage::class::{Kind, State};
use crate::stage::geometry::{Rect, window};
use crate::stage::painter::{Painter, Place, Thing};
use crate::text::Label;

pub const BAND_GAP: i32 = 4;
/// A name and one line of chips.
pub const NAMED_BAND: i32 = 53;

impl Painter<'_> {
    /// Each band that is shown, by its place in `weights`. Heights go by weight, down to `least`.
    pub fn bands(&mut self, mut rect: Rect, weights: &[u32], least: i32, focus: usize) -> Vec<(usize, Rect)> {
        let room = |rect: Rect| (rect.h + BAND_GAP) / (least + BAND_GAP);
        let mut shown = 0..weights.len() as u32;
        if weights.len() as i32 > room(rect) {
            shown = window(shown, room(Rect { h: rect.h - LINE, ..rect }), focus as u32);
            self.more(&mut rect, weights.len() - shown.len());
        }
        let shown = shown.start as usize..shown.end as usize;
        // Unequal heights would tell where the rows are going.
        let weight = |at: usize| if self.asked.is_some() { 1 } else { weights[at].clamp(1, 12) as i32 };
        let heights = |unit: i32| shown.clone().map(move |at| (weight(at) * unit).max(least));
        let spare = |unit: i32| rect.h + BAND_GAP - heights(unit).map(|height| height + BAND_GAP).sum::<i32>();
        let unit = (1..rect.h).take_while(|&unit| spare(unit) >= 0).last().unwrap_or(0);
        let extra = spare(unit).max(0) / shown.len().max(1) as i32;
        let band = |(at, height): (usize, i32)| {
            let band = rect.cut_top(height + extra);
            rect.cut_top(BAND_GAP);
            (at, band)
        };
        shown.clone().zip(heights(unit)).map(band).collect()
    }

    /// Draws a band's backing, and returns the room in it.
    pub fn band(&mut self, rect: Rect, is_at_work: bool) -> Rect {
        self.canvas.rect(rect.inset(-5, 0), 8, Kind::Band.with_if(State::Active, is_at_work));
        rect.inset(0, if rect.h > 80 { 4 } else { 2 })
    }

    /// A task's band under its name. Returns the room below the name, and the room beside it.
    pub fn task_band(&mut self, rect: Rect, task: u32) -> (Rect, Rect) {
        let is_at_work = self.moment.state.task == Some(task) && !self.moment.state.finished;
        if is_at_work {
            self.locate(Thing::Task, Place::Memory, Rect { h: LINE + 4, ..rect.inset(-5, 0) });
        }
        let mut inner = self.band(rect, is_at_work);
        let mut title = inner.cut_top(LINE - 1);
        let width = self.canvas.text(title, &self.say(self.moment.task_name(task)), TITLE);
        title.cut_left(width + 10);
        (inner, title)
    }

    /// How many rows a task has taken in so far, against the most that any task takes.
    pub fn load_bar(&mut self, mut rect: Rect, rows: u32) {
        let details = &self.run.outcome.details;
        let (most, tasks) = (details.slowest_load().max(1), details.joining_tasks().count() as u32);
        let all: u32 = details.joining_tasks().map(|task| task.load).sum();
        let straggles = rows == most && tasks > 1 && u64::from(most) * u64::from(tasks) * 2 > u64::from(all) * 3;
        let (count, slowest) = (self.say(Label::Rows { rows }), self.say(Label::Straggler { rows }));
        let (texts, style): (&[&str], _) = if straggles { (&[&slowest, &count], TITLE) } else { (&[&count], NOTE) };
        let words = rect.cut_right(if rect.w > 220 { 140 } else { 72 });
        self.canvas.first_fitting(words, texts, style.end());
        if rect.w >= 24 {
            let track = Rect::new(rect.x, rect.mid_y() - 5, rect.w - 4, 10);
            let bar = Rect { w: (i64::from(track.w) * i64::from(rows) / i64::from(most)) as i32, ..track };
            self.canvas.rect(track, 3, Kind::Track.plain());
            self.canvas.rect(bar, 3, Kind::Bar.with_if(State::Held, straggles));
        }
    }
}
