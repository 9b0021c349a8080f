//! Runs database and cluster joins step by step, counting every page I/O.
//!
//! `scenario` reads what to run, using the cells and generators of `data`. `engine` runs a join through a buffer pool
//! that counts I/O, and records events. `query` plans SQL, and runs the engine for each operator. `export` writes the
//! results and the measured I/O. To show a step, `replay` folds the events up to that step into a state, `narration`
//! describes the state with sentences from `text`, and `diagram` lays it out as shapes. `study` builds lessons and
//! questions from runs, `app` holds the page's state, and `ui` draws the page.
//!
//! A folder imports only from the folders that are listed before it in `tests/layers.rs`. The crate's interface is its
//! two programs, whose input formats are described in `docs/`.

mod data;
mod engine;
mod export;
#[cfg(test)]
mod properties;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;
#[cfg(target_arch = "wasm32")]
mod ui;

// Much of the following modules is used only by `ui`, so a native build allows dead code in them. The WebAssembly build
// still reports it.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod app;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod diagram;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod narration;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod query;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod replay;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod scenario;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod study;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod text;

#[cfg(not(target_arch = "wasm32"))]
pub use terminal::terminal;

/// The items that `tests/ui.rs` needs. The module is hidden from Clippy, so that Clippy still finds dead code in these
/// types.
#[cfg(all(target_arch = "wasm32", not(clippy)))]
#[doc(hidden)]
pub mod internals {
    pub use crate::app::work::{Reply, Request, Work};
    pub use crate::scenario::{NoFiles, Scenario};
    pub use crate::ui::message::Message;
    pub use crate::ui::turns::{BackgroundTask, Turns};
    pub use crate::ui::worker::{Worker, parts_of, set_program};
    pub use crate::ui::{page, reading};
}
