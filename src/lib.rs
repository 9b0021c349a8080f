//! Runs database and cluster joins step by step, counting every page IO.
//!
//! Data flows one way. `scenario` reads what to run, and `tables` interns its keys. `machine` runs an algorithm from
//! `joins` or `cluster`, which reaches rows only through the buffer pool in `storage`, and reports events to the
//! recorder in `trace`. `report` writes what was counted. To show a step, `run` folds the events up to it into a state;
//! `narration` says it in words from `text`, `stage` lays it out as shapes, and `ui` draws those as SVG.
//!
//! The crate's interface is its two programs; the formats that they take are in `docs/`.

// Only the page uses every part, so the WebAssembly build is the one that finds dead code.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod address;
mod cluster;
mod download;
mod joins;
mod lessons;
mod machine;
mod narration;
mod near_miss;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
mod report;
mod run;
mod scenario;
mod side;
mod stage;
mod storage;
mod study;
mod tables;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;
mod text;
mod trace;
#[cfg(target_arch = "wasm32")]
mod ui;
#[cfg(all(test, target_arch = "wasm32"))]
mod wasm_tests;

#[cfg(not(target_arch = "wasm32"))]
pub use terminal::terminal;
#[cfg(target_arch = "wasm32")]
pub use ui::page;
