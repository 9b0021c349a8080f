//! The page in the browser. A `Store` holds the state and carries out its effects, `App` draws it with the components
//! of `views/` and `widgets/`, and they and `events` send it actions.

mod api;
mod browser;
mod context;
mod crash;
mod events;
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
use crate::app::address::Address;
use gloo::utils::document;
use root::{App, AppProps};
use store::Store;

/// Starts the page. The worker loads the same program, and has no page to start.
#[doc(hidden)]
pub fn page() {
    let Some(element) = web_sys::window().and_then(|_| document().get_element_by_id("page")) else { return };
    let fragment = browser::fragment();
    let mut state = State::new(
        Address::parse(&fragment).language.unwrap_or_else(browser::preferred_language),
        browser::preferred_book(),
        &browser::stored_tables(),
        &browser::stored_progress(),
    );
    state.teaching.brief = browser::stored_brief().unwrap_or_default();
    crash::install(&state);
    browser::apply_theme();
    let store = Store::new(state);
    store.dispatch(browser::arrival());
    api::install(&store);
    yew::Renderer::<App>::with_root_and_props(element, AppProps { store }).render();
}
