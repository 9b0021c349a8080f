//! Everything that can happen to the page.

use super::address::View;
use super::change::Change;
use super::download::Download;
use super::homework::HomeworkAction;
use super::importing::ImportAction;
use super::library::Write;
use super::query::QueryAction;
use super::teaching::TeachAction;
use super::work::{Lane, Reply};
use crate::data::Side;
use crate::engine::tables::RowId;
use crate::replay::StepSize;
use crate::scenario::{Book, Edit, Scenario};
use crate::study::compare::Variant;
use crate::study::lessons::AnyLesson;
use crate::text::Phrase;

#[derive(Clone)]
pub enum Action {
    // From the browser.
    /// The address has this fragment, and the page did not write it.
    Navigated(String),
    AddressPauseOver,
    /// What the storage holds under `library::KEY` after another tab has written it.
    TablesStored(String),
    /// Likewise, under `progress::KEY`.
    ProgressStored(String),
    /// The text of an `Effect::SaveTables`, or nothing if the storage refused it.
    TablesSaved(Write, Option<String>),
    Reply(Lane, Reply),

    // How the page looks.
    Show(View),
    OpenDialog(Dialog),
    CloseDialog,
    Present(bool),
    NextLanguage,
    ToggleData,
    ToggleMore,
    /// The pseudocode, while presenting.
    ToggleCode,
    Say(Phrase),
    /// What was typed in a field is complete, and can be used.
    FieldAccepted,
    /// Closes the warning that is on show.
    Dismiss,

    // Moving through a run.
    Step {
        forward: bool,
        /// In place of the chosen one.
        size: Option<StepSize>,
    },
    Seek(u32),
    /// Nothing stops following.
    Follow(Option<RowId>),
    StepSize(StepSize),
    TogglePlay,
    /// An index into `player::SPEEDS`.
    Speed(usize),
    Tick,

    // What is run.
    Lesson(AnyLesson),
    Try,
    Query(QueryAction),
    /// Opens a scenario in Watch, as its lesson if it is one.
    Load(Box<Scenario>),
    Change(Change),
    Book(Book),
    Undo,
    OpenSaved {
        id: String,
    },
    RenameSaved {
        id: String,
        name: String,
    },
    DeleteSaved {
        id: String,
    },
    Import(ImportAction),
    Cancel,
    RunAgain,
    Download(Download),
    Teach(TeachAction),

    // Compare, Homework and Predict.
    Compare {
        on_cluster: bool,
    },
    OpenVariant(Variant),
    Homework(HomeworkAction),
    GuessTotal(u64),
    Answer(usize),
    SameProblemAgain,
    FreshProblem {
        seed: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Lessons,
    Share,
    Keys,
    Import,
    Saved,
    Teach,
}

impl Action {
    pub const NEXT: Action = Action::Step { forward: true, size: None };
    pub const BACK: Action = Action::Step { forward: false, size: None };

    pub fn edit(side: Side, edit: Edit) -> Action {
        Action::Change(Change::Table(side, edit))
    }
}
