//! The page in the browser. A `Store` holds the state and carries out its effects, `App` draws it with the components
//! of `views/` and `widgets/`, and they and `events` send it actions.

mod api;
mod browser;
mod context;
mod crash;
mod events;
mod reading;
mod room;
mod root;
mod scroll;
mod standalone;
mod store;
mod turns;
mod views;
mod widgets;
mod worker;

use crate::app::{Action, State};
use gloo::utils::document;
use root::{App, AppProps};
use store::Store;

/// Starts the page. The worker loads the same program, and has no page to start.
#[doc(hidden)]
pub fn page() {
    let Some(element) = web_sys::window().and_then(|_| document().get_element_by_id("page")) else { return };
    let state = State::new(
        browser::preferred_language(),
        browser::preferred_book(),
        &browser::stored_tables(),
        &browser::stored_progress(),
    );
    crash::install(&state);
    browser::apply_theme();
    let store = Store::new(state);
    store.dispatch(Action::Navigated(browser::fragment()));
    api::install(&store);
    yew::Renderer::<App>::with_root_and_props(element, AppProps { store }).render();
}
