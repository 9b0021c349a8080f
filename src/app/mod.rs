//! The page's logic, apart from the browser. Whatever happens is an `Action`; `update` applies it to the `State`, and
//! returns the `Effect`s that the browser is to carry out.

mod action;
pub mod address;
pub mod change;
mod comparing;
pub mod controls;
mod download;
mod editing;
mod effect;
pub mod homework;
pub mod importing;
mod key_guess;
pub mod keys;
pub mod library;
pub mod mappers;
mod navigation;
pub mod player;
mod predict;
pub mod presenting;
pub mod progress;
mod proving;
pub mod query;
mod request_parts;
pub mod session;
mod shared;
mod state;
pub mod teaching;
#[cfg(test)]
mod tests;
mod undo;
mod update;
pub mod work;

pub use action::{Action, Dialog};
pub use download::Download;
pub use effect::Effect;
pub use shared::Shared;
pub use state::{State, Warning};
pub use update::update;
