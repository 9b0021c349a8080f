//! A hash table as buckets with their chains, and a Bloom filter as its bits.

use crate::engine::operators::bloom;
use crate::engine::record::{Counter, Discard, Event, PileId};
use crate::replay::BLOOM_BITS_SHOWN;
use crate::stage::canvas::{HEADING, LINE, NOTE, TITLE};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::{Rect, div_up, window};
use crate::stage::painter::{Painter, Place, Thing};
use crate::text::{Label, one_decimal};

/// A larger table is not hashed again at every step just to be drawn.
const MOST_ROWS: u32 = 2_000;
const BIT: i32 = 26;

impl Painter<'_> {
    pub fn hash_table(&mut self, mut rect: Rect) {
        let Some((pile, _, buckets)) = self.moment.hash_table() else { return };
        let rows = self.moment.state.progress(pile).rows;
        let heading = self.say(Label::HashTable { buckets });
        self.canvas.first_fitting(rect.cut_top(LINE), &[&heading, &self.say(Label::Buckets { buckets })], NOTE);
        if self.run.pile(pile).len() > MOST_ROWS {
            let mut inner = self.band(rect.inset(5, 0), false);
            self.canvas.text(inner.cut_top(30), &self.say(Label::Rows { rows }), TITLE);
            return self.list(inner, pile, 0..rows, 4);
        }
        let is_hashed =
            matches!(self.moment.event, Some(Event::Insert { .. } | Event::Probe { .. } | Event::Emit { .. }));
        let now_bucket = self
            .now_rows
            .first()
            .filter(|&&location| self.run.row(location).key > 0)
            .and_then(|&location| self.moment.bucket_of(location));
        let bucket_of_row: Vec<_> =
            (0..self.run.pile(pile).len()).map(|at| self.moment.bucket_of(pile.location(at))).collect();
        let chain = |bucket: u32, rows: u32| {
            (0..rows).filter(|&at| bucket_of_row[at as usize] == Some(bucket)).collect::<Vec<_>>()
        };

        let focus =
            now_bucket.filter(|_| self.asked.is_none()).or(bucket_of_row[..rows as usize].last().copied().flatten());
        rect.h = rect.h.min(buckets.min(100) as i32 * 56);
        let bands = self.bands(rect.inset(5, 0), &vec![1; buckets as usize], 32, focus.unwrap_or(0) as usize);
        let longest = bands.iter().map(|&(bucket, _)| chain(bucket as u32, bucket_of_row.len() as u32).len()).max();
        for (bucket, band) in bands {
            let is_rehashed = matches!(self.moment.event, Some(Event::Rehash { .. }));
            let mut inner = self.band(band, is_hashed && now_bucket == Some(bucket as u32) || is_rehashed);
            self.locate(Thing::Bucket(bucket as u32), Place::Memory, band.inset(-5, 0));
            self.canvas.text(inner.cut_left(TITLE.width(&buckets.to_string()) + 8), &bucket.to_string(), TITLE);
            self.chain(inner, pile, &chain(bucket as u32, rows), longest.unwrap_or(0) as i32);
        }
    }

    fn chain(&mut self, mut rect: Rect, pile: PileId, rows: &[u32], longest: i32) {
        let pitch = (rect.w / longest.max(1)).clamp(self.widths.key + 4, 150);
        let mut shown = 0..rows.len() as u32;
        if rows.len() as i32 * pitch > rect.w {
            let focus = rows.iter().position(|&at| self.now_rows.contains(&pile.location(at))).unwrap_or(0);
            let note = rect.cut_right(34);
            shown = window(shown, rect.w / pitch, focus as u32);
            self.canvas.text(note, &format!("+{}", rows.len() - shown.len()), NOTE.end());
        }
        for at in shown {
            let place = rect.cut_left(pitch);
            let chip = Rect::new(place.x, place.mid_y() - place.h.min(36) / 2, place.w - 4, place.h.min(36));
            self.row(chip, pile.location(rows[at as usize]), Place::Memory, false);
        }
    }

    /// Takes its room from the foot of `rect`, if there is a filter.
    pub fn bloom_filter(&mut self, rect: &mut Rect) {
        let Some(filter) = self.run.scenario.options.bloom() else { return };
        let (bits, counters) = (filter.bits, &self.moment.state.counters);
        let across = (rect.w / BIT).max(1);
        let shown = (bits.min(BLOOM_BITS_SHOWN) as i32).min(across * if rect.h > 280 { 2 } else { 1 });
        let mut area = rect.cut_bottom(3 * LINE + 4 + div_up(shown, across) * BIT);
        let heading = self.say(if shown < bits as i32 {
            Label::BloomPart { set: counters[Counter::BloomOnes], bits }
        } else {
            Label::Bloom { set: counters[Counter::BloomOnes], bits }
        });
        self.canvas.text(area.cut_top(LINE + 4), &heading, HEADING);

        let is_tested = matches!(
            self.moment.event,
            Some(Event::BloomAdd { .. } | Event::BloomPass { .. } | Event::Discard { why: Discard::BloomFilter, .. })
        );
        let tested: Vec<u32> = (self.now_rows.iter().filter(|_| is_tested))
            .flat_map(|&location| self.run.bloom_bits_of(location))
            .collect();
        let cells = area.cut_top(div_up(shown, across) * BIT);
        for bit in 0..shown {
            let cell = Rect::new(cells.x + bit % across * BIT, cells.y + bit / across * BIT, BIT - 3, BIT - 3);
            let is_set = self.run.bloom_bits[bit as usize] <= self.moment.step;
            self.canvas.rect(cell, 4, Kind::Bit.with_if(State::Held, is_set));
            self.canvas.text(
                cell,
                &bit.to_string(),
                NOTE.middle().tinted(if is_set { Tint::Inverse } else { Tint::Muted }),
            );
            if tested.contains(&(bit as u32)) {
                self.canvas.rect(cell.inset(-2, -2), 5, Kind::Ring.with(self.now));
            }
        }
        let (stopped, wrong) = (counters[Counter::BloomStopped], counters[Counter::BloomFalsePositives]);
        let predicted = one_decimal(100.0 * bloom::predicted_rate(filter, &self.run.tables));
        let measured = if stopped + wrong == 0 {
            "–".to_owned()
        } else {
            one_decimal(100.0 * wrong as f64 / (stopped + wrong) as f64) + "%"
        };
        self.canvas.text(
            area.cut_top(LINE),
            &self.say(Label::BloomCounts { stopped, false_positives: wrong }),
            NOTE.tinted(Tint::Plain),
        );
        self.canvas.text(
            area.cut_top(LINE),
            &self.say(Label::BloomRates { measured, predicted }),
            NOTE.tinted(Tint::Plain),
        );
    }
}
