//! A row as a chip: its key, and its label if that fits.

use crate::data::{Both, Side};
use crate::engine::Details;
use crate::engine::record::Location;
use crate::engine::storage::Role;
use crate::engine::tables::{RowId, Table, Tables};
use crate::narration::names;
use crate::replay::Verdict;
use crate::scenario::Source;
use crate::stage::canvas::{CELL, KEY, LARGE_CELL, LARGE_KEY, TITLE, polyline};
use crate::stage::class::{Kind, State, Tint};
use crate::stage::geometry::Rect;
use crate::stage::painter::{Painter, Place, Thing};
use crate::text::{Label, Story};

const PADDING: i32 = 7;
/// The most cells of a row that a chip names on hover.
const MOST_CELLS: usize = 12;

/// The widths of a run's keys and labels, judged by a sample, so that chips of one size are all written alike.
#[derive(Clone, Copy)]
pub struct Widths {
    /// Of a chip that shows only its key.
    pub key: i32,
    labels: Both<i32>,
}

impl Widths {
    pub fn of(tables: &Tables) -> Widths {
        let sample = |count: usize| (0..count as u32).rev().step_by(count / 12 + 1);
        let keys =
            sample(tables.key_count()).filter(|&key| key > 0).map(|key| KEY.width(&tables.key_cell(key).shown()));
        let widest = |table: &Table| sample(table.keys.len()).map(|row| CELL.width(&label(table, row))).max();
        let labels = Both::new(|side| widest(&tables[side]).unwrap_or(0));
        Widths { key: (keys.max().unwrap_or(0) + 12).clamp(28, 90), labels }
    }
}

struct Chip {
    key: String,
    /// What stands beside the key: its label, then shorter ways to say it. Each has the width that its like need.
    labels: Vec<(String, i32)>,
    /// All of the row's other cells.
    rest: String,
    tint: Tint,
}

fn label(table: &Table, row: u32) -> String {
    match table.spec.source {
        Source::Generated(_) => format!("#{row}"),
        Source::Rows(_) => names::nickname(table, row).map(|(_, name)| name).unwrap_or_default(),
    }
}

fn rest(table: &Table, row: u32) -> String {
    if matches!(table.spec.source, Source::Generated(_)) {
        return label(table, row);
    }
    let others = (0..table.columns.len()).filter(|&column| column != table.spec.key_column()).take(MOST_CELLS);
    others.map(|column| table.cell(row, column).shown()).collect::<Vec<_>>().join(" · ")
}

impl Painter<'_> {
    /// Whether a pile's rows are Hadoop's (key, value) records.
    pub fn is_tagged(&self, role: Role) -> bool {
        use Role::*;
        self.run.outcome.details.job().is_some()
            && matches!(role, Emitted { .. } | Segment { .. } | Fetched { .. } | Merged { .. })
    }

    /// The least width of a chip in a pile with this role.
    pub fn narrowest(&self, role: Role) -> i32 {
        self.widths.key + if self.is_tagged(role) { 22 } else { 0 }
    }

    /// The least width of a chip, and the least with a word beside its key.
    pub fn chip_widths(&self, role: Role) -> [i32; 2] {
        let word = self.widths.labels.left.max(self.widths.labels.right).min(70);
        [self.narrowest(role), self.narrowest(role) + word + 6 + if self.is_tagged(role) { 16 } else { 0 }]
    }

    pub fn result_chip(&mut self, rect: Rect, pair: Both<u32>, state: State) {
        self.chip(rect, &self.joined(pair), state);
    }

    fn joined(&self, pair: Both<u32>) -> Chip {
        let tables = &self.run.tables;
        let both = |words: fn(&Table, u32) -> String| {
            let sides = Side::BOTH.map(|side| words(&tables[side], pair[side]));
            sides.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" · ")
        };
        let width = self.widths.labels.left + self.widths.labels.right + 14;
        let key = tables.key_cell(tables[Side::Left].keys[pair.left as usize]).shown();
        Chip { key, labels: vec![(both(label), width)], rest: both(rest), tint: Tint::Result }
    }

    fn chip_of(&self, location: Location, width: i32) -> Chip {
        let (row, role, tables) = (self.run.row(location), self.run.pile(location.pile).role, &self.run.tables);
        let Some(side) = row.id.side() else {
            return self.joined(self.run.outcome.details.prejoined()[row.id.index() as usize]);
        };
        let mut key = tables.key_cell(row.key).shown();
        let mut labels = vec![(label(&tables[side], row.id.index()), self.widths.labels[side])];
        let is_entry = match role {
            Role::HashTable { .. } => self.moment.is_late(),
            Role::Run { .. } => matches!(self.run.outcome.details, Details::Index(_)),
            _ => matches!(role, Role::IndexEntries | Role::IndexLevel { height: 0 }),
        };
        if let Role::IndexLevel { height: height @ 1.. } = role {
            let number = location.at + 1;
            let child = self.say(if height == 1 { Label::ToLeaf { number } } else { Label::ToNode { number } });
            labels = vec![(child.clone(), CELL.width(&child)), (String::new(), 0)];
        } else if is_entry {
            let row_id =
                format!("→ #{}", row.id.index() + u32::from(!matches!(tables[side].spec.source, Source::Generated(_))));
            labels = vec![(row_id.clone(), CELL.width(&row_id))];
        } else if self.is_tagged(role) && self.run.outcome.details.job().is_some_and(|job| job.composite) {
            let roomy = format!("({key}, {})", side.tag());
            key = if self.chip_widths(role)[1] + 30 <= width { roomy } else { format!("{key},{}", side.tag()) };
        } else if self.is_tagged(role) {
            for (label, width) in &mut labels {
                *label = format!("{}: {label}", side.tag());
                *width += 20;
            }
            labels.push((side.tag().to_owned(), 11));
        }
        Chip { key, labels, rest: rest(&tables[side], row.id.index()), tint: Tint::of(side) }
    }

    /// A row keeps its highlight wherever it is drawn, except in the index, whose entries repeat rows.
    fn is_now(&self, location: Location) -> bool {
        let in_tree =
            |location: Location| matches!(self.run.pile(location.pile).role, Role::IndexLevel { height: 1.. });
        let same_row =
            |now: Location| self.run.row(now).id == self.run.row(location).id && !in_tree(now) && !in_tree(location);
        self.now_rows.iter().any(|&now| now == location || same_row(now))
    }

    pub fn row(&mut self, rect: Rect, location: Location, place: Place, set_back: bool) {
        let state = if self.is_now(location) {
            self.now
        } else if set_back {
            State::Used
        } else {
            State::Plain
        };
        self.row_as(rect, location, place, state, true);
    }

    /// For a scene that shows a row in several places at once, and so says itself how each of them looks.
    pub fn row_as(&mut self, rect: Rect, location: Location, place: Place, state: State, shows_verdict: bool) {
        let row = self.run.row(location).id;
        let is_row = self.run.pile(location.pile).role.holds_rows();
        let verdict = self.run.verdicts.at(row, self.moment.step).filter(|_| is_row && shows_verdict);
        let state = match state {
            _ if is_row && self.followed.is_some_and(|history| history.row == row) => State::Followed,
            State::Plain | State::Used if verdict == Some(Verdict::Alone) => State::Alone,
            state => state,
        };
        let first_shape = self.canvas.shapes.len();
        self.chip(rect, &self.chip_of(location, rect.w), state);
        if let Some(verdict) = verdict {
            self.badge(rect, verdict);
            let meaning = self.say(if verdict == Verdict::Matched { Story::HasMatched } else { Story::NoPartner });
            let whole = &mut self.canvas.shapes[first_shape].whole;
            *whole = Some(whole.take().map_or(meaning.clone(), |whole| format!("{whole} ({meaning})")));
        }
        self.anchor(Thing::Row(location), place, rect, first_shape);
    }

    /// A row apart from any pile.
    pub fn loose_chip(&mut self, rect: Rect, row: RowId, state: State) {
        let (tables, side) = (&self.run.tables, row.side().expect("a table's row"));
        let key = tables.key_cell(tables.key_of(row)).shown();
        let labels = vec![(label(&tables[side], row.index()), self.widths.labels[side])];
        self.chip(rect, &Chip { key, labels, rest: rest(&tables[side], row.index()), tint: Tint::of(side) }, state);
    }

    /// A tick or a dash, on the chip's corner.
    fn badge(&mut self, chip: Rect, verdict: Verdict) {
        let (x, y) = (chip.right() - 1, chip.y + 3);
        let (tint, sign) = match verdict {
            Verdict::Matched => (Tint::Result, polyline(&[(x - 3, y), (x - 1, y + 2), (x + 3, y - 2)])),
            Verdict::Alone => (Tint::Muted, polyline(&[(x - 3, y), (x + 3, y)])),
        };
        self.canvas.rect(Rect::around(x, y, 14, 14), 7, Kind::Badge.tinted(tint));
        self.canvas.path(sign, Kind::Sign.plain());
    }

    fn chip(&mut self, rect: Rect, chip: &Chip, state: State) {
        // As if all digits were as wide, or neighbours would come out in different sizes.
        let key_width =
            KEY.width(&chip.key.replace(|letter: char| letter.is_ascii_digit(), "4")).max(self.widths.key - 12);
        let spare = rect.w - 2 * PADDING - 4;
        let fitting = chip.labels.iter().position(|&(_, width)| key_width + width <= spare);
        let width = key_width + fitting.map_or(0, |at| chip.labels[at].1);
        let large_room = if fitting.is_some() { spare } else { rect.w - 8 };
        let (key_style, cell_style) = if rect.h >= 31 && width * 5 / 4 <= large_room {
            (LARGE_KEY, LARGE_CELL)
        } else if rect.h >= KEY.font.size && KEY.width(&chip.key).max(self.widths.key - 12) + 6 <= rect.w {
            (KEY, CELL)
        } else {
            (TITLE, CELL)
        };
        let (key_tint, label_tint) = match state {
            State::Missing => (Tint::Trouble, Tint::Plain),
            State::Followed => (Tint::Inverse, Tint::Inverse),
            State::Alone => (Tint::Muted, Tint::Muted),
            State::Used | State::Ghost => (chip.tint, Tint::Muted),
            _ => (chip.tint, Tint::Plain),
        };
        let key_style = key_style.tinted(key_tint);
        let room = spare - key_style.width(&chip.key);
        // The start of a word still says something; the start of a row's number does not.
        let last = chip.labels.last().filter(|(label, _)| spare - key_width >= 52 && !label.contains('#'));
        let label = fitting.map(|at| &chip.labels[at]).or(last).map(|(label, _)| cell_style.font.fit(label, room));
        let label = label.unwrap_or_default();

        let is_whole = label.ends_with(&chip.rest) && key_style.width(&chip.key) <= rect.w - 4;
        let whole = (!is_whole).then(|| format!("{} · {}", chip.key, chip.rest));
        self.canvas.rect(rect, 5, Kind::Chip.tinted(chip.tint).with(state)).whole = whole;
        if label.is_empty() {
            self.canvas.text(rect.inset(2, 0), &key_style.font.fit(&chip.key, rect.w - 4), key_style.middle());
        } else {
            let mut inner = rect.inset(PADDING, 0);
            self.canvas.text(inner, &chip.key, key_style);
            self.canvas.text(inner.cut_right(room), &label, cell_style.end().tinted(label_tint));
        }
    }
}
