//! An exercise's desk. Whatever can be chosen is a button, and a row can also be dragged to its place.

use super::act;
use crate::app::address;
use crate::app::practice::PracticeAction;
use crate::data::{Choice, Shared};
use crate::study::practice::desk::{Desk, DeskColumn, Spot, Tile, TileBox, TileLook};
use crate::study::practice::examiner::{Harm, OpenDecision, Standing};
use crate::text::{DeskLabel, PracticeText};
use crate::ui::browser;
use crate::ui::context::{PageContext, use_page};
use crate::ui::events::around;
use web_sys::HtmlElement;
use yew::prelude::*;

/// The type of the data that a drag carries, which is the dragged item's move, if it has one.
const DRAGGED: &str = "application/x-joinscope-move";

#[derive(Properties, PartialEq)]
pub struct DeskViewProps {
    pub replayed: Shared<(Standing, Desk)>,
    /// The position of the automatic move to show in place of the open decision.
    pub automatic: Option<usize>,
}

#[function_component]
pub fn DeskView(DeskViewProps { replayed, automatic }: &DeskViewProps) -> Html {
    let (page, places) = (use_page(), use_mut_ref(Vec::new));
    use_effect_with((replayed.clone(), *automatic), move |_| _ = places.replace_with(|before| glide(before)));
    let automatic = automatic.and_then(|at| replayed.0.automatic.get(at));
    let (open, finished) = (replayed.0.open.as_ref().filter(|_| automatic.is_none()), &replayed.1);
    let desk = automatic.map(|it| &it.prompt).or(open.map(|it| &it.prompt)).map_or(finished, |prompt| &prompt.desk);
    let drawing = DeskDrawing { page: &page, open, answer: automatic.map(|it| it.answer) };
    // The finished desk is counted too, so that the text keeps its size as the boxes fill.
    let lines = desk.lines().max(finished.lines()).max(desk.result.as_ref().map_or(0, |rows| rows.len() + 4));
    let style = format!("--lines: {lines}; --columns: {}", desk.columns.len() + usize::from(desk.result.is_some()));
    let ondragstart = |event: DragEvent| {
        let own = around(&event, "[data-move]").and_then(|item| item.get_attribute("data-move"));
        event.data_transfer().map(|data| data.set_data(DRAGGED, &own.unwrap_or_else(|| "row".into())));
    };
    // A page or a row that is a move can be dropped in any other column. The current row is dropped on a move.
    let ondrop = page.send(|event: DragEvent| {
        let dragged = event.data_transfer()?.get_data(DRAGGED).ok().filter(|data| !data.is_empty())?;
        event.prevent_default();
        let chosen = match dragged.as_str() {
            "row" => around(&event, "[data-move]")?.get_attribute("data-move")?,
            _ => around(&event, &format!(".desk-column:not(:has([data-move='{dragged}']))")).and(Some(dragged))?,
        };
        Some(act(PracticeAction::Move(chosen)))
    });
    html! {
        <div class="desk" {style} {ondragstart} {ondrop} ondragover={|event: DragEvent| event.prevent_default()}>
            { for desk.columns.iter().map(|column| drawing.column(column)) }
            { desk.result.as_ref().map(|rows| drawing.result(rows)) }
        </div>
    }
}

struct DeskDrawing<'a> {
    page: &'a PageContext,
    open: Option<&'a OpenDecision>,
    /// The automatic move that is being shown.
    answer: Option<Spot>,
}

impl DeskDrawing<'_> {
    fn column(&self, column: &DeskColumn) -> Html {
        let title = self.page.say(column.title.clone());
        html! {
            <section class="desk-column" data-memory={column.is_memory.then_some("")} data-tint={column.tint.word()} aria-label={title.clone()}>
                <h3>{ title.clone() }</h3>
                { for column.boxes.iter().map(|own| self.tile_box(own, &title)) }
            </section>
        }
    }

    fn result(&self, rows: &[Tile]) -> Html {
        let harm = self.open.and_then(OpenDecision::last_fault).and_then(|fault| match &fault.harm {
            Harm::Lost(rows) => Some((PracticeText::LostRows, rows)),
            Harm::Repeated(rows) => Some((PracticeText::RepeatedRows, rows)),
            Harm::Added(rows) => Some((PracticeText::AddedRows, rows)),
            Harm::ExtraIo(_) | Harm::Unstated => None,
        });
        let title = self.page.say(DeskLabel::Result);
        html! {
            <section class="desk-column" data-tint="result" aria-label={title.clone()}>
                <h3>{ title.clone() }</h3>
                <div class="tile-box bare">{ for rows.iter().map(|tile| self.tile(tile, &title)) }</div>
                if let Some((name, rows)) = harm.filter(|(_, rows)| !rows.is_empty()) {
                    <div class="tile-box bare harm">
                        <span class="name">{ self.page.say(name) }</span>
                        { for rows.iter().map(|tile| self.tile(tile, "harm")) }
                    </div>
                }
            </section>
        }
    }

    fn tile_box(&self, own: &TileBox, column: &str) -> Html {
        let content = html! {
            <>
                if let Some(name) = own.name.clone() { <span class="name">{ self.page.say(name) }</span> }
                { for own.tiles.iter().map(|tile| self.tile(tile, column)) }
                for _ in own.tiles.len()..own.room { <span class="vacancy" /> }
            </>
        };
        self.item("tile-box", own.spot, own.look, ItemData::default(), content)
    }

    fn tile(&self, tile: &Tile, column: &str) -> Html {
        let rows: Vec<String> = tile.rows.iter().flat_map(|it| it.rows()).filter_map(address::row_name).collect();
        let data = ItemData {
            tint: Some(tile.tint.word()),
            row: rows.first().cloned(),
            place: Some(format!("{column} {rows:?}")),
        };
        let content = html! {
            <>
                for pointer in &tile.pointers { <span class="pointer">{ self.page.say(pointer.clone()) }</span> }
                <b>{ &tile.key }</b>{ " " }<span class="label">{ self.page.say(tile.label.clone()) }</span>
            </>
        };
        self.item("tile", tile.spot, tile.look, data, content)
    }

    /// Renders a box or a tile, as a button if it is one of the open decision's moves.
    fn item(&self, class: &'static str, spot: Option<Spot>, look: TileLook, data: ItemData, content: Html) -> Html {
        let at = self.open.zip(spot).and_then(|(open, spot)| open.position(spot));
        let is_wrong = self.open.zip(at).is_some_and(|(open, at)| open.tried.contains(&at));
        let is_movable = matches!(spot, Some(Spot::Row(_) | Spot::Page(_))) && at.is_some()
            || class == "tile" && look == TileLook::Now;
        html! {
            <@{if at.is_some() { "button" } else { "span" }}
                {class}
                type={at.map(|_| "button")}
                draggable={is_movable.then_some("true")}
                aria-current={(look == TileLook::Now).then_some("true")}
                data-done={(look == TileLook::Done).then_some("")}
                data-wrong={is_wrong.then_some("")}
                data-answer={(spot.is_some() && spot == self.answer).then_some("")}
                data-move={at.map(|at| at.to_string())}
                data-tint={data.tint}
                data-row={data.row}
                data-place={data.place}
                onclick={at.map(|at| self.page.click(act(PracticeAction::Move(at.to_string()))))}
            >
                { content }
            </@>
        }
    }
}

#[derive(Default)]
struct ItemData {
    tint: Option<&'static str>,
    /// The input row that a tile comes from, and a name for that tile in its column.
    row: Option<String>,
    place: Option<String>,
}

/// Where a tile was drawn, measured from the corner of the page.
struct TilePosition {
    row: Option<String>,
    place: Option<String>,
    at: (i32, i32),
}

/// Makes each tile travel from where it was, or from where its row was last seen. Returns the new positions.
fn glide(before: &[TilePosition]) -> Vec<TilePosition> {
    let tiles: Vec<HtmlElement> = browser::elements(".desk [data-row]:not(.harm *)");
    let position = |tile: &HtmlElement| TilePosition {
        row: tile.get_attribute("data-row"),
        place: tile.get_attribute("data-place"),
        at: (tile.offset_left(), tile.offset_top()),
    };
    let now: Vec<TilePosition> = tiles.iter().map(position).collect();
    let moved = tiles.iter().zip(&now).filter_map(|(tile, now)| {
        let from = before
            .iter()
            .find(|old| old.place == now.place)
            .or_else(|| before.iter().rfind(|old| old.row == now.row))?;
        (from.at != now.at).then(|| {
            (tile, format!("translate: {}px {}px; transition: none", from.at.0 - now.at.0, from.at.1 - now.at.1))
        })
    });
    let moved: Vec<_> = moved.collect();
    moved.iter().for_each(|(tile, style)| tile.style().set_css_text(style));
    // Reading a size applies the styles, so that removing them starts the transition.
    moved.first().map(|(tile, _)| tile.offset_width());
    moved.iter().for_each(|(tile, _)| tile.style().set_css_text(""));
    now
}
