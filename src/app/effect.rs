//! What `update` asks of the browser.

use super::library::Write;
use super::work::{Lane, Request};
use crate::data::import::Format;
use crate::scenario::{Book, NamedTable, Refusal};
use crate::text::Language;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Answered, a moment later, by `Action::AddressPauseOver`.
    WriteAddress {
        fragment: Rc<str>,
        adds_entry: bool,
    },
    /// Stores this under `library::KEY`. Answered by `Action::TablesSaved`.
    SaveTables(Write, String),
    RememberLanguage(Language),
    RememberBook(Book),
    /// Stores this under `progress::KEY`.
    RememberProgress(String),
    FullScreen(bool),
    /// Starts a worker, in place of any in that lane. Answered by `Action::Reply`s.
    Start(Lane, Request),
    Stop(Lane),
    /// How the run that was in the worker ended.
    RunEnded(Result<(), Refusal>),
    /// Decodes one of the files that were last opened. Answered by `ImportAction::FileRead`.
    ReadFile {
        index: usize,
        encoding: &'static str,
    },
    /// Reads a long text as a table, in place of any other. Answered by `ImportAction::RowsRead`.
    ReadRows(Rc<str>, Format<'static>),
    /// The same for a query, with each column's profile. Answered by `ImportAction::TableRead`.
    ReadTable(Rc<str>),
    /// Runs a long script on these tables, in place of any other. Answered by `ImportAction::ScriptRun`.
    RunScript(Rc<str>, Vec<Rc<NamedTable>>),
    Download {
        name: &'static str,
        media_type: &'static str,
        text: String,
    },
}
