//! What `update` asks of the browser.

use super::work::{Reply, Request, WorkerSlot};
use crate::data::import::ImportFormat;
use crate::query::Planned;
use crate::scenario::{NamedTable, Refusal};
use std::collections::HashSet;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Answered, a moment later, by `Action::AddressPauseOver`.
    WriteAddress {
        fragment: Rc<str>,
        adds_entry: bool,
        /// Whether the lesson or playlist in the address is the same as the one that is saved in this browser.
        has_saved_document: bool,
    },
    /// Stores the text under `library::KEY`. Answered by `Action::TablesSaved`.
    SaveTables(Write, String),
    /// Stores a text under a key, if the browser allows it.
    Remember(&'static str, String),
    /// Stores labs or a student's work under a key. Answered by `LabAction::Saved`.
    SaveLabs(&'static str, Rc<str>),
    FullScreen(bool),
    /// Starts a worker, which replaces any worker in the same slot. Answered by `Action::Reply`s.
    Start(WorkerSlot, Request),
    Stop(WorkerSlot),
    /// Reports how a run in a worker ended.
    RunEnded(Result<(), Refusal>),
    /// Decodes one of the files that were last opened. Answered by `ImportAction::FileRead`.
    ReadFile {
        index: usize,
        encoding: &'static str,
    },
    /// Reads all the files that were last opened, as hand-ins and their lab. Answered by `LabAction::Files`.
    ReadHandIns,
    /// Parses a long text as a table, and cancels any earlier parse or script. Answered by `ImportAction::RowsRead`.
    ReadRows {
        text: Rc<str>,
        format: ImportFormat<'static>,
        with_profiles: bool,
    },
    /// Runs a long script on these tables, and cancels any earlier parse or script. Answered by
    /// `ImportAction::ScriptRun`.
    RunScript(Rc<str>, Vec<Rc<NamedTable>>),
    Download {
        name: &'static str,
        media_type: &'static str,
        text: String,
    },
}

/// Why the storage is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Write {
    OwnTables,
    /// A lesson or a playlist is saved.
    Documents,
    /// An entry is renamed or deleted.
    RenameOrDelete,
}

/// The effects of the action that is being applied, and the slots that have a running worker.
#[derive(Clone, Default)]
pub struct Effects {
    pub waiting: Vec<Effect>,
    working: HashSet<WorkerSlot>,
}

impl Effects {
    pub fn push(&mut self, effect: impl Into<Option<Effect>>) {
        self.waiting.extend(effect.into());
    }

    /// Starts a request. All work goes through here. Quick work is done at once, and its replies are returned. Slow
    /// work goes to a worker, whose replies arrive later as actions.
    pub fn start(&mut self, slot: WorkerSlot, request: Request, planned: Option<&Planned>) -> Vec<Reply> {
        self.stop(slot);
        request.at_once(planned).unwrap_or_else(|| {
            self.working.insert(slot);
            self.push(Effect::Start(slot, request));
            Vec::new()
        })
    }

    /// Stops the worker in a slot, and returns whether there was one.
    pub fn stop(&mut self, slot: WorkerSlot) -> bool {
        let was_working = self.working.remove(&slot);
        self.push(was_working.then_some(Effect::Stop(slot)));
        was_working
    }

    pub fn is_working(&self, slot: WorkerSlot) -> bool {
        self.working.contains(&slot)
    }
}
