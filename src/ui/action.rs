//! Everything that can happen to the page.

use super::import::ImportAction;
use super::worker::Reply;
use crate::app::address::View;
use crate::data::Side;
use crate::replay::StepSize;
use crate::scenario::{Algorithm, Edit};
use crate::study::compare::Variant;
use crate::study::homework::Assignment;
use crate::study::lessons::Lesson;
use crate::text::Phrase;

#[derive(Clone)]
pub enum Action {
    Redraw,
    /// The width and height that a picture has.
    Room((i32, i32)),
    FollowAddress,
    WriteAddress,
    Show(View),
    Dialog(Option<Dialog>),
    Present(bool),
    ToggleLanguage,
    ToggleTheme,
    ToggleData,
    ToggleMore,
    Say(Option<Phrase>),
    /// The whole of a value that the stage has cut short.
    Peek(Option<String>),
    /// A field's id and what is typed in it, until it is accepted.
    Draft(Option<(String, String)>),

    Step {
        forward: bool,
        step_size: Option<StepSize>,
    },
    Seek(u32),
    StepSize(StepSize),
    TogglePlay,
    Speed(usize),
    Tick,

    Lesson(&'static Lesson),
    Try,
    Change(Change),
    Undo,
    OpenSaved(usize),
    Import(ImportAction),
    /// The first row that a table's grid shows.
    Scroll(Side, usize),
    Cancel,
    RunAgain,
    RunReply(Reply),

    Compare {
        on_cluster: bool,
    },
    CompareReply(Reply),
    OpenVariant(Variant),
    Homework(Assignment),
    /// In hundredths.
    IndexCost(Option<u32>),
    GuessTotal(u64),
    Answer(usize),
    /// A fresh problem from this seed, or else the same one again.
    Problem(Option<u32>),

    Copy(String),
    Save(Download),
}

/// A change to the scenario.
#[derive(Clone)]
pub enum Change {
    Algorithm(Algorithm),
    Frames(u32),
    RowsPerPage(u32),
    Setting(&'static str, serde_json::Value),
    Swap,
    Table(Side, Edit),
    Generate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Lessons,
    Share,
    Keys,
    Import,
}

#[derive(Clone, Copy)]
pub enum Download {
    Scenario,
    Stage,
    Result,
}

impl Action {
    pub fn edit(side: Side, edit: Edit) -> Action {
        Action::Change(Change::Table(side, edit))
    }
}
