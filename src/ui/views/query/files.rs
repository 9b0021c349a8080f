//! A table's files as a picture. Each tile keeps its key from step to step, so the browser glides it to its new place.

use crate::app::Shared;
use crate::data::Choice;
use crate::replay::{QueryRun, QueryStep};
use crate::stage::Room;
use crate::stage::files::{self, Tile};
use crate::text::Stored;
use crate::ui::context::{Page, use_page};
use crate::ui::room::Fit;
use crate::ui::widgets::use_size;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct FilesPictureProps {
    pub run: Shared<QueryRun>,
    pub step: QueryStep,
}

#[function_component]
pub fn FilesPicture(&FilesPictureProps { ref run, step }: &FilesPictureProps) -> Html {
    let (page, element) = (use_page(), use_node_ref());
    let room =
        use_size(&element, Fit::PresentedStage).map(|(width, height)| Room { width, height, language: page.language });
    html! {
        <div ref={element} class="picture plan files card" id="picture">
            { room.map(|room| picture(&page, run, step, room)) }
        </div>
    }
}

pub fn picture(page: &Page, run: &QueryRun, step: QueryStep, room: Room) -> Html {
    html! {
        if let Some(board) = files::board(run, step, room) {
            <svg viewBox={format!("0 0 {} {}", room.width, board.height)} role="img" aria-label={page.say(Stored::Picture)}>
                { for board.tiles.iter().map(tile) }
            </svg>
        }
    }
}

fn tile(tile: &Tile) -> Html {
    let Tile { key, rect, look, text, font } = tile;
    let (x, anchor) = if tile.is_words() { (0, "start") } else { (rect.w / 2, "middle") };
    html! {
        <g key={&**key} class={format!("tile f-{}", look.word())} transform={format!("translate({} {})", rect.x, rect.y)}>
            if !tile.is_words() {
                <rect width={rect.w.to_string()} height={rect.h.to_string()} rx={(rect.w.min(rect.h) / 3).min(6).to_string()} />
            }
            if !text.is_empty() {
                <text
                    transform={format!("translate({x} {})", rect.h / 2 + font.size * 7 / 20)}
                    text-anchor={anchor}
                    font-size={font.size.to_string()}
                    font-weight={font.bold.then_some("700")}
                >
                    { text }
                </text>
            }
        </g>
    }
}
