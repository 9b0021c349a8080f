//! The Korean of every message in `english/`, file for file.
//!
//! A particle after a slot depends on the value, so it is a slot too: `{key}{key~이/가}`.

mod cluster_steps;
mod code;
mod course;
mod data;
mod exercise;
mod kinds;
mod labels;
mod names;
mod page;
mod plan;
mod problems;
mod querying;
mod questions;
mod rewriting;
mod script;
mod settings;
mod sheets;
mod slips;
mod sql;
mod steps;
mod stored;
mod story;
mod study;
mod teaching;
mod typing;
mod working;
