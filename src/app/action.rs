//! Everything that can happen to the page.

use super::address::View;
use super::calculator::CalculatorAction;
use super::change::{Change, QueryChange};
use super::effect::Write;
use super::importing::ImportAction;
use super::labs::LabAction;
use super::practice::PracticeAction;
use super::state::Dialog;
use super::teaching::TeachAction;
use super::work::{Reply, WorkerSlot};
use crate::data::Side;
use crate::engine::tables::RowId;
use crate::export::download::Download;
use crate::query::trace::RowRef;
use crate::replay::{QueryView, StepSize};
use crate::scenario::{Book, Edit, Scenario};
use crate::study::compare::Variant;
use crate::study::lessons::{Entry, Lesson};
use crate::text::Phrase;
use std::rc::Rc;

#[derive(Clone)]
pub enum Action {
    // Events from the browser.
    /// The address has changed to this fragment, which the page did not write itself.
    Navigated(String),
    /// Back, Forward or a reload has led to an address that the page wrote. `has_saved_document` is the flag that
    /// `Effect::WriteAddress` stored with that address.
    Returned {
        fragment: String,
        has_saved_document: bool,
    },
    AddressPauseOver,
    /// Another tab has written to the storage. This is the text under `library::KEY`.
    TablesStored(String),
    /// Another tab has written to the storage. This is the text under `progress::KEY`.
    ProgressStored(String),
    /// The answer to `Effect::SaveTables`: the text that was stored, or `None` if the storage refused it.
    TablesSaved(Write, Option<String>),
    Reply(WorkerSlot, Reply),

    // How the page looks.
    Show(View),
    ShowQuery(QueryView),
    ShowStart,
    OpenDialog(Dialog),
    CloseDialog,
    Present(bool),
    NextLanguage,
    ToggleData,
    ToggleMore,
    /// Shows or hides the code panel in Present.
    ToggleCode,
    /// Switches the code panel between pseudocode and real code.
    ShowRealCode(bool),
    Say(Phrase),
    /// The user has finished typing in a field, and the value is valid.
    FieldAccepted,
    /// Closes the warning that is shown.
    Dismiss,

    // Moving through a run.
    Step {
        forward: bool,
        /// Overrides the step size that the user has chosen.
        size: Option<StepSize>,
    },
    Seek(u32),
    /// Follows a row through the run. `None` stops following.
    Follow(Option<RowId>),
    /// Asks about a row of a query's Rows view. `None` ends the question.
    AskWhy(Option<RowRef>),
    StepSize(StepSize),
    TogglePlay,
    /// An index into `state::player::SPEEDS`.
    Speed(usize),
    Tick,
    /// Goes at once to the step that is being played towards. Any action of the user does this first.
    EndGlide,
    ToggleSingleSteps,

    // Choosing and changing the scenario.
    Lesson(Rc<Lesson>),
    /// Opens a lesson, or a slide of the open playlist.
    Entry(Entry),
    Try,
    /// Shows the lesson's own run beside its experiment, or beside the changed scenario.
    BesideLesson,
    /// Shows the join beside another algorithm on the same tables.
    BesideVariant(Variant),
    /// Goes from a join to the last query, or to a new one.
    ToQuery,
    QueryTables,
    /// Opens the join at this index in the query's plan.
    OpenJoin(usize),
    /// Opens the local join of one machine of a distributed join.
    OpenLocalJoin(u32),
    ToDistributedJoin,
    /// An index into `databases::ALL`.
    OpenDatabase(usize),
    /// Opens a scenario in Watch. If the scenario is that of a built-in lesson, it opens as that lesson.
    Load(Scenario),
    Change(Change),
    /// A change that the page has suggested. The browser's Back button takes it back.
    TakeAdvice(Change),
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

    // Compare, the cost calculator, Practice and labs.
    Compare {
        on_cluster: bool,
    },
    OpenVariant(Variant),
    Calculator(CalculatorAction),
    Practice(PracticeAction),
    Lab(LabAction),
}

impl Action {
    pub const NEXT: Action = Action::Step { forward: true, size: None };
    pub const BACK: Action = Action::Step { forward: false, size: None };

    pub fn query(change: QueryChange) -> Action {
        Action::Change(Change::Query(change))
    }

    pub fn edit(side: Side, edit: Edit) -> Action {
        Action::Change(Change::Table(side, edit))
    }
}
