//! The page in the browser. A `Store` holds the state and carries out its effects, `App` draws it with the components
//! of `views/` and `widgets/`, and they and `events` send it actions.

mod api;
mod browser;
mod context;
mod crash;
mod events;
pub mod message;
pub mod reading;
mod room;
mod root;
mod scroll;
mod standalone;
mod store;
pub mod turns;
mod views;
mod widgets;
pub mod worker;

use crate::app::State;
use crate::app::state::labs::{LABS_KEY, WORK_KEY};
use crate::app::state::{library, progress};
use crate::study::sheets::Brief;
use gloo::utils::document;
use root::{App, AppProps};
use store::Store;
use wasm_bindgen::prelude::*;

/// Starts the page. `static/boot.js` calls this with its description of the program, which a worker needs.
#[wasm_bindgen]
pub fn page(program: JsValue) {
    let element = document().get_element_by_id("page").expect("index.html has #page");
    worker::set_program(program);
    let mut state = State::new(
        browser::document_language(),
        browser::preferred_book(),
        &browser::stored(library::KEY),
        &browser::stored(progress::KEY),
    );
    state.teaching.brief = browser::stored_brief().unwrap_or(Brief { book: state.book, ..Brief::default() });
    (state.labs.stored_labs, state.labs.stored_work) =
        (browser::stored(LABS_KEY).into(), browser::stored(WORK_KEY).into());
    crash::install(&state);
    let store = Store::new(state);
    store.dispatch(browser::arrival());
    api::install(&store);
    yew::Renderer::<App>::with_root_and_props(element, AppProps { store }).render();
}
