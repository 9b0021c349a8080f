//! Gives the three zones of the Rows view their places, once for a whole run, and places each step's tables in them.

use super::content::content;
use super::sizing::{self, SizedTable};
use super::view::{Content, Need, Zone};
use crate::diagram::Room;
use crate::diagram::geometry::Rect;
use crate::diagram::measure::Font;
use crate::query::trace::{RowRef, Trace};
use crate::replay::RowsRun;

/// The space inside a panel's edge.
pub const MARGIN: i32 = 8;
/// The height of a table's title and column headings.
pub const HEAD: i32 = 46;
pub const CALLOUT: i32 = 38;
/// The size of the corner that says how many input tables are left out.
pub const HIDDEN_TABLES: (i32, i32) = (76, 18);
const PANEL_GAP: i32 = 8;
/// The space between two tables, which their lines cross.
const GAPS: (i32, i32) = (22, 70);
const FONT_SIZES: [i32; 4] = [20, 18, 16, 14];
/// A table with at most this many columns is shown whole, if the zones then still fit side by side.
const SMALL_TABLE_COLUMNS: usize = 6;
/// The most width that the inputs and the work give up, by leaving out details, so that all three zones fit side by side.
const MOST_SQUEEZED_PERCENT: i32 = 15;
/// A phone shows at most this many rows of a table.
const PHONE_ROWS: i32 = 7;

/// The places that stay the same at every step of a run.
#[derive(Clone, PartialEq)]
pub struct Arrangement {
    pub room: Room,
    pub font: Font,
    pub pitch: i32,
    /// The panel of each `Zone`. On a phone the panels are stacked, and take their heights from their tables.
    panels: Option<[Rect; 3]>,
}

pub struct PlacedTable {
    pub rect: Rect,
    pub sized: SizedTable,
}

pub struct Placement {
    pub panels: Vec<(Zone, Rect)>,
    /// In the order of `Content::tables`.
    pub tables: Vec<PlacedTable>,
}

const ZONES: [Zone; 3] = [Zone::Inputs, Zone::Work, Zone::Result];

fn least_pitch(font: Font) -> i32 {
    font.size + 9
}

impl Arrangement {
    /// Puts the zones side by side, with the largest font that fits. If none fits, the inputs go above the other two.
    pub fn of(run: &RowsRun, room: Room) -> Arrangement {
        let font = |size| Font { size, bold: false };
        if room.is_narrow() {
            return Arrangement { room, font: font(14), pitch: 27, panels: None };
        }
        // A phase's first and last steps are its widest.
        let starts = run.phase_starts();
        let steps = starts.iter().flat_map(|&start| [start.saturating_sub(1), start]).take(40);
        let contents: Vec<Content> = steps.map(|step| content(run, step, None, room)).collect();
        let most_rows = |zone: Zone| {
            let views = contents.iter().flat_map(|content| &content.tables).filter(|view| view.zone == zone);
            views.map(|view| view.rows.len().min(99) as i32).max().unwrap_or(0).max(1)
        };
        let widths = |font: Font, most_columns: usize| {
            ZONES.map(|zone| {
                contents.iter().map(|it| wanted(&run.trace, it, zone, font, most_columns)).max().unwrap_or(0)
            })
        };
        let (mut area, rows) = (Rect::new(0, 0, room.width, room.height), ZONES.map(most_rows));
        let lower_rows = rows[1].max(rows[2]);
        let pitch = |height: i32, rows: i32, font: Font| (height / rows).clamp(least_pitch(font), font.size * 5 / 2);

        let (height, all_rows) = (area.h - CALLOUT - 2 * MARGIN - HEAD, rows[0].max(lower_rows));
        for font in
            FONT_SIZES.map(font).into_iter().filter(|&font| font.size == 14 || all_rows * least_pitch(font) <= height)
        {
            let widths = widths(font, SMALL_TABLE_COLUMNS);
            if widths.iter().sum::<i32>() + 2 * PANEL_GAP <= area.w {
                let panels = Some(side_by_side(area, widths));
                return Arrangement { room, font, pitch: pitch(height, all_rows, font), panels };
            }
        }

        let (smallest, side_height, side_rows) = (font(14), height, all_rows);
        let (height, all_rows) = (area.h - PANEL_GAP - CALLOUT - 2 * (2 * MARGIN + HEAD), rows[0] + lower_rows);
        // Narrow tables that show all their rows are better than wide ones that hide some.
        if all_rows * least_pitch(smallest) > height && side_rows * least_pitch(smallest) <= side_height {
            let [inputs, work, result] = widths(smallest, 0);
            let excess = (inputs + work + result + 2 * PANEL_GAP - area.w).max(0);
            if excess <= (inputs + work) * MOST_SQUEEZED_PERCENT / 100 {
                let from_inputs = excess * inputs / (inputs + work);
                let panels = Some(side_by_side(area, [inputs - from_inputs, work - (excess - from_inputs), result]));
                return Arrangement { room, font: smallest, pitch: pitch(side_height, side_rows, smallest), panels };
            }
        }
        let fits = |font: &Font| {
            let [inputs, work, result] = widths(*font, 0);
            all_rows * least_pitch(*font) <= height && inputs.max(work + PANEL_GAP + result) <= area.w
        };
        let font = FONT_SIZES.map(font).into_iter().find(fits).unwrap_or(font(14));
        let pitch = pitch(height, all_rows, font);
        // If the rows do not all fit, the inputs still get a fair share of them.
        let slots = height / pitch;
        let input_slots = if all_rows <= slots { rows[0] } else { rows[0].min((slots / 2).max(slots - lower_rows)) };
        let inputs = area.cut_top(2 * MARGIN + HEAD + input_slots.max(3) * pitch);
        area.cut_top(PANEL_GAP);
        let result = area.cut_right(widths(font, 0)[2].clamp(area.w / 5, area.w * 2 / 5));
        area.cut_right(PANEL_GAP);
        Arrangement { room, font, pitch, panels: Some([inputs, area, result]) }
    }

    pub fn place(&self, trace: &Trace, content: &Content) -> Placement {
        let mut placement = Placement { panels: Vec::new(), tables: Vec::new() };
        for zone in ZONES {
            let views: Vec<usize> = (0..content.tables.len()).filter(|&at| content.tables[at].zone == zone).collect();
            let callout = if zone == Zone::Work { CALLOUT } else { 0 };
            let has_hidden_tables = zone == Zone::Inputs && content.hidden_inputs > 0;
            if let Some(panels) = self.panels {
                let mut inner = panels[zone as usize].inset(MARGIN, MARGIN);
                inner.cut_bottom(callout);
                inner.cut_right(if has_hidden_tables { HIDDEN_TABLES.0 } else { 0 });
                placement.tables.extend(self.band(trace, content, &views, inner));
                placement.panels.push((zone, panels[zone as usize]));
            } else if !views.is_empty() {
                let top = placement.panels.last().map_or(0, |(_, above)| above.bottom() + PANEL_GAP);
                let mut bottom = top;
                for band in phone_bands(content, &views) {
                    let inner = Rect::new(
                        MARGIN,
                        bottom + MARGIN,
                        self.room.width - 2 * MARGIN,
                        HEAD + PHONE_ROWS * self.pitch,
                    );
                    placement.tables.extend(self.band(trace, content, band, inner));
                    bottom = placement.tables.iter().map(|table| table.rect.bottom()).max().unwrap_or(top);
                }
                let callout =
                    callout * i32::from(content.callout.is_some()) + HIDDEN_TABLES.1 * i32::from(has_hidden_tables);
                placement.panels.push((zone, Rect::new(0, top, self.room.width, bottom + callout + MARGIN - top)));
            }
        }
        placement
    }

    /// Places tables side by side. The first keeps to the left, and the spare width goes into the gaps.
    fn band(&self, trace: &Trace, content: &Content, views: &[usize], inner: Rect) -> Vec<PlacedTable> {
        let room = ((inner.h - HEAD) / self.pitch).max(3) as usize;
        let mut sized: Vec<_> = views.iter().map(|&at| sized(trace, content, at, room, self.font)).collect();
        let gaps = (views.len() as i32 - 1).max(0);
        sizing::fit(&mut sized, inner.w - gaps * self.least_gap(views.len()));
        let spare = inner.w - sized.iter().map(SizedTable::width).sum::<i32>();
        let (gap, mut x) = ((spare / gaps.max(1)).min(self.usual_gap(views.len())), inner.x);
        let place = |sized: SizedTable| {
            let rect = Rect::new(x, inner.y, sized.width(), HEAD + sized.slots.len().max(1) as i32 * self.pitch);
            x = rect.right() + gap;
            PlacedTable { rect, sized }
        };
        sized.into_iter().map(place).collect()
    }

    fn least_gap(&self, tables: usize) -> i32 {
        if self.room.is_narrow() || tables > 3 { GAPS.0 } else { 2 * GAPS.0 }
    }

    fn usual_gap(&self, tables: usize) -> i32 {
        if self.panels.is_some_and(|[inputs, ..]| inputs.w < self.room.width) {
            self.least_gap(tables) + 10
        } else {
            GAPS.1
        }
    }
}

/// A phone has room for two tables side by side. Those are a join's two tables, or two of the four join types.
fn phone_bands<'v>(content: &Content, views: &'v [usize]) -> Vec<&'v [usize]> {
    if content.tables[views[0]].zone != Zone::Inputs {
        return views.chunks(if views.len() == 4 { 2 } else { 1 }).collect();
    }
    let latest = content.links.iter().rfind(|link| link.tables.iter().all(|table| views.contains(table)));
    let (alone, paired) = views.split_at(latest.map_or(0, |link| link.tables[0].min(link.tables[1]) % 2));
    [alone].into_iter().filter(|alone| !alone.is_empty()).chain(paired.chunks(2)).collect()
}

fn sized(trace: &Trace, content: &Content, at: usize, room: usize, font: Font) -> SizedTable {
    let view = &content.tables[at];
    let lit = content.lit.range(RowRef { table: view.table, row: 0 }..RowRef { table: view.table + 1, row: 0 });
    let mut focus: Vec<u32> = lit.take(200).map(|row| row.row).collect();
    if focus.is_empty() && view.zone != Zone::Result {
        focus.extend(view.arrivals.clone().next());
    }
    let slots = sizing::slots(&view.rows, room, |row| focus.binary_search(&row).is_ok());
    SizedTable::new(trace, view, slots, font)
}

/// The width of a zone's panel in which its tables show every column that the query uses. A table also shows unused
/// columns, until it has `most_columns`.
fn wanted(trace: &Trace, content: &Content, zone: Zone, font: Font, most_columns: usize) -> i32 {
    let width = |at: usize| {
        let mut table = sized(trace, content, at, 12, font);
        while table.columns.len() > most_columns && table.leave_out(Need::Unused) {}
        table.width()
    };
    let widths: Vec<i32> = (0..content.tables.len()).filter(|&at| content.tables[at].zone == zone).map(width).collect();
    let gap = if widths.len() > 3 { GAPS.0 } else { 2 * GAPS.0 } + 10;
    widths.iter().sum::<i32>() + (widths.len() as i32 - 1).max(0) * gap + 2 * MARGIN
}

/// Divides an area among panels, in proportion to the widths that they want.
fn side_by_side(mut area: Rect, wanted: [i32; 3]) -> [Rect; 3] {
    let (room, total) = (area.w - 2 * PANEL_GAP, wanted.iter().sum::<i32>().max(1));
    wanted.map(|width| {
        let panel = area.cut_left(room * width / total);
        area.cut_left(PANEL_GAP);
        panel
    })
}
