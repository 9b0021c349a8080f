//! The messages and their English. `template.rs` explains the templates.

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

pub use cluster_steps::ClusterStep;
pub use course::{Course, Meaning};
pub use data::Data;
pub use exercise::Exercise;
pub use kinds::{Code, KindStep};
pub use labels::Label;
pub use names::Name;
pub use page::Ui;
pub use plan::Plan;
#[cfg(not(target_arch = "wasm32"))]
pub use problems::FileProblem;
pub use problems::{LessonProblem, Notice, Problem};
pub use querying::Querying;
pub use questions::Ask;
pub use rewriting::Rewriting;
pub use script::Script;
pub use settings::SettingName;
pub use sheets::Quest;
pub use slips::Slip;
pub use sql::SqlProblem;
pub use steps::{HashStep, SortStep, Step};
pub use stored::Stored;
pub use story::Story;
pub use study::Study;
#[cfg(not(target_arch = "wasm32"))]
pub use teaching::Finding;
pub use teaching::Teach;
pub use typing::Typing;
pub use working::Working;
