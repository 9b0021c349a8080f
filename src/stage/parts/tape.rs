//! A pile as one column that a pointer walks down. A long one becomes cells, above a close-up of the rows at work.

use super::cells::Cells;
use super::pages::{NUMBER_WIDTH, PAGE_EDGE, Rows, Zoom};
use crate::engine::record::PileId;
use crate::stage::canvas::{LINE, NOTE};
use crate::stage::geometry::{Rect, div_up, window};
use crate::stage::painter::Painter;
use crate::text::Label;

const PITCHES: [i32; 5] = [46, 40, 34, 29, 26];

impl Painter<'_> {
    /// Tapes side by side share a row height. The second has its page numbers on the right.
    pub fn tapes(&mut self, tapes: &[(Rect, PileId, bool)]) {
        let rows = |rect: Rect, pitch, numbers_right| {
            Rows::standing(rect.w, 1, pitch, if numbers_right { -NUMBER_WIDTH } else { NUMBER_WIDTH })
        };
        let fits = |&(rect, pile, _): &(Rect, PileId, bool), pitch| {
            Zoom::Rows(rows(rect, pitch, false)).height(self.run.pile(pile), rect.w) <= rect.h
        };
        let pitch = PITCHES.into_iter().find(|&pitch| tapes.iter().all(|tape| fits(tape, pitch))).unwrap_or(26);
        let whole: Vec<bool> = tapes.iter().map(|tape| fits(tape, pitch)).collect();
        for (&(rect, pile, numbers_right), is_whole) in tapes.iter().zip(whole) {
            let rows = rows(rect, pitch, numbers_right);
            match self.run.pile(pile).rows_per_page {
                None => self.list(rect, pile, 0..self.run.pile(pile).len(), 1),
                Some(_) if is_whole => self.pile(rect, pile, Zoom::Rows(rows)),
                Some(_) => self.close_up(rect, pile, rows),
            }
        }
    }

    fn close_up(&mut self, mut rect: Rect, id: PileId, rows: Rows) {
        let pile = self.run.pile(id);
        let most = if pile.pages() > 100 { rect.h / 2 } else { rect.h / 6 };
        let cells = Cells::largest(&|cells| cells.height(pile.pages(), rect.w) <= most);
        self.page_cells(rect.cut_top(cells.height(pile.pages(), rect.w)), id, cells);

        let edges = PAGE_EDGE + 6;
        let room = (rect.h - LINE - 6 - edges) / (rows.pitch + div_up(edges, pile.page_size() as i32));
        let shown = window(0..pile.len(), room, self.focus(id));
        let range = self.say(Label::RowsOf { first: shown.start + 1, last: shown.end, rows: pile.len() });
        let short = self.say(Label::FromRow { row: shown.start + 1 });
        self.canvas.first_fitting(rect.cut_top(LINE + 6), &[&range, &short], NOTE.middle());
        for number in pile.page_of(shown.start)..=pile.page_of(shown.end - 1) {
            let all = pile.page_rows(number);
            let part = all.start.max(shown.start)..all.end.min(shown.end);
            let page = self.disk_page((rect.x, rect.y), id.page(number), part.clone(), part.len() as i32, rows);
            rect.cut_top(page.h + 6);
        }
    }
}
