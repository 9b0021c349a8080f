//! A row as a chip: its key, and as much of the rest as fits.

use crate::narration::names;
use crate::scenario::{Algorithm, Family, Source};
use crate::side::{Both, Side};
use crate::stage::canvas::{CELL, KEY, TITLE};
use crate::stage::geometry::Rect;
use crate::stage::painter::{Painter, Place, Thing, tint};
use crate::storage::{Role, Spot};
use crate::tables::{Table, Tables};

const PADDING: i32 = 7;
/// The most cells of a row that a chip names on hover.
const MOST_CELLS: usize = 12;

/// The width of a chip that shows only its key, judged by a sample of the keys.
pub fn key_width(tables: &Tables) -> i32 {
    let keys = (0..tables.key_count() as u32).rev().step_by(tables.key_count() / 12 + 1).filter(|&key| key > 0);
    let widest = keys.map(|key| KEY.width(&tables.key_cell(key).shown())).max().unwrap_or(0);
    (widest + 12).clamp(28, 90)
}

pub struct Chip {
    pub key: String,
    /// What stands beside the key: all of it, then shorter ways to say it.
    pub labels: Vec<String>,
    pub tint: &'static str,
}

/// All of a row's other cells, and the one that it is known by.
fn labels(table: &Table, row: u32) -> [String; 2] {
    if matches!(table.spec.source, Source::Generated(_)) {
        return [format!("#{row}"), format!("#{row}")];
    }
    let others = (0..table.columns.len()).filter(|&column| column != table.spec.key_column()).take(MOST_CELLS);
    let cells: Vec<String> = others.map(|column| table.cell(row, column).shown()).collect();
    [cells.join(" · "), names::nickname(table, row).map(|(_, name)| name).unwrap_or_default()]
}

impl Chip {
    pub fn joined(tables: &Tables, pair: Both<u32>) -> Chip {
        let Both { left, right } = Both::new(|side| labels(&tables[side], pair[side]));
        let both = |at: usize| {
            [left[at].as_str(), &right[at]].join(if left[at].is_empty() || right[at].is_empty() { "" } else { " · " })
        };
        Chip {
            key: tables.key_cell(tables[Side::Left].keys[pair.left as usize]).shown(),
            labels: vec![both(0), both(1)],
            tint: tint(None),
        }
    }
}

impl Painter<'_> {
    /// Whether a pile's rows are Hadoop's (key, value) records.
    pub fn is_tagged(&self, role: Role) -> bool {
        use Role::*;
        self.run.scenario.algorithm.family() == Family::Hadoop
            && matches!(role, Emitted { .. } | Segment { .. } | Fetched { .. } | Merged { .. } | Held { .. })
    }

    /// The least width of a chip in a pile with this role.
    pub fn narrowest(&self, role: Role) -> i32 {
        self.key_width + if self.is_tagged(role) { 22 } else { 0 }
    }

    fn chip_of(&self, spot: Spot, width: i32) -> Chip {
        let (row, role, tables) = (self.run.row(spot), self.run.pile(spot.pile).role, &self.run.tables);
        let Some(side) = row.id.side() else {
            return Chip::joined(tables, self.run.outcome.results[row.id.index() as usize]);
        };
        let (mut key, mut labels) = (tables.key_cell(row.key).shown(), labels(&tables[side], row.id.index()).to_vec());
        let is_entry = match role {
            Role::HashTable { .. } => self.moment.is_late(),
            Role::Run { .. } => self.run.scenario.algorithm == Algorithm::IndexNestedLoop,
            _ => matches!(role, Role::IndexEntries | Role::IndexLevel { .. }),
        };
        if is_entry {
            labels = vec![format!("→ #{}", row.id.index() + 1)];
        } else if self.is_tagged(role) && self.run.scenario.algorithm == Algorithm::SecondarySort {
            let roomy = format!("({key}, {})", side.tag());
            key = if KEY.width(&roomy) + 2 * PADDING <= width { roomy } else { format!("{key},{}", side.tag()) };
        } else if self.is_tagged(role) {
            labels.iter_mut().for_each(|label| *label = format!("{}: {label}", side.tag()));
            labels.push(side.tag().to_owned());
        }
        Chip { key, labels, tint: tint(Some(side)) }
    }

    /// A row keeps its highlight wherever it is drawn, except in the index, whose entries repeat rows.
    fn is_now(&self, spot: Spot) -> bool {
        let in_tree = |spot: Spot| matches!(self.run.pile(spot.pile).role, Role::IndexLevel { height: 1.. });
        let same_row = |now: Spot| self.run.row(now).id == self.run.row(spot).id && !in_tree(now) && !in_tree(spot);
        self.now_rows.iter().any(|&now| now == spot || same_row(now))
    }

    pub fn row(&mut self, rect: Rect, spot: Spot, place: Place, set_back: bool) {
        let state = match () {
            _ if self.is_now(spot) => self.now,
            _ if set_back => "used",
            _ => "",
        };
        let first_shape = self.canvas.shapes.len();
        self.chip(rect, &self.chip_of(spot, rect.w), state);
        self.anchor(Thing::Row(spot), place, rect, first_shape);
    }

    pub fn chip(&mut self, rect: Rect, chip: &Chip, state: &'static str) {
        let key_style = if KEY.width(&chip.key) + 6 <= rect.w { KEY } else { TITLE };
        let key_style = key_style.tinted(if state == "missing" { "trouble" } else { chip.tint });
        let room = rect.w - 2 * PADDING - key_style.width(&chip.key) - 6;
        let fitting = chip.labels.iter().find(|label| CELL.width(label) <= room);
        let label = fitting.or(chip.labels.last().filter(|_| room >= 40)).filter(|label| !label.is_empty());

        let is_whole = fitting == chip.labels.first() && room >= 0;
        let whole = (!is_whole).then(|| format!("{} · {}", chip.key, chip.labels[0]));
        self.canvas.rect(rect, 5, ["chip", chip.tint, state]).whole = whole;
        let mut inner = rect.inset(PADDING, 0);
        match label {
            None => {
                _ = self.canvas.text(rect.inset(2, 0), &key_style.font.fit(&chip.key, rect.w - 4), key_style.middle())
            }
            Some(label) => {
                self.canvas.text(inner, &chip.key, key_style);
                let style = CELL.end().tinted(if state == "used" { "muted" } else { "" });
                self.canvas.text(inner.cut_right(room), &CELL.font.fit(label, room), style);
            }
        }
    }
}
