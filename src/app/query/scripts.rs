//! Running a script on the page's database, whether a query or a join is on the page.

use super::tables::{go_on, select_all, taught_tables};
use super::{change, enter, open, start_entry};
use crate::app::importing::FileInfo;
use crate::app::query::QueryAction;
use crate::app::{Effect, State, editing, importing};
use crate::query::script::{self, Loaded};
use crate::scenario::{NamedTable, Query, QueryOptions};
use crate::text::{Data, Phrase, Script};
use std::rc::Rc;

const FRAMES: u32 = 5;
/// A longer script would hold the page up if it were run at once.
const QUICK_BYTES: usize = 100_000;

/// A script that is being run, and where it came from.
#[derive(Clone)]
pub struct Running {
    text: Rc<str>,
    file: Option<String>,
    /// The files that were opened together with it, and are still to be read.
    later_files: Vec<FileInfo>,
    /// The tables that it runs on.
    given: Vec<Rc<NamedTable>>,
}

pub fn run(state: &mut State, text: Rc<str>, file: Option<String>, later_files: Vec<FileInfo>) {
    let given = database_for(state, &text).map(|query| query.tables.clone()).unwrap_or_default();
    let running = Running { text: text.clone(), file, later_files, given: given.clone() };
    if text.len() <= QUICK_BYTES {
        state.importing.script = None;
        finish(state, running, script::load(&text, given));
    } else {
        (state.importing.script, state.message) = (Some(running), Some(Data::Reading.phrase()));
        state.effects.push(Effect::RunScript(text, given));
    }
}

/// Takes the end of a long script. It runs again if the tables were edited in the meantime, so that no edit is lost.
pub fn hear(state: &mut State, loaded: Result<Loaded, Phrase>) {
    let Some(running) = state.importing.script.take() else { return };
    state.message = None;
    if database_for(state, &running.text).map_or(&[][..], |query| &query.tables) == running.given {
        finish(state, running, loaded);
    } else {
        run(state, running.text, running.file, running.later_files);
    }
}

/// The query whose tables a script adds to. A script that creates tables does not add them to a lesson's or a sample's.
fn database_for<'a>(state: &'a State, script: &str) -> Option<&'a Query> {
    let behind_join = state.parked.as_ref().filter(|parked| parked.opened.is_some()).map(|parked| &parked.query);
    let query = state.query.as_ref().map(|session| &session.query).or(behind_join)?;
    (!script::creates_table(script) || !taught_tables(query)).then_some(query)
}

fn finish(state: &mut State, running: Running, loaded: Result<Loaded, Phrase>) {
    let Running { text, file, later_files, given } = running;
    let loaded = loaded.and_then(|it| if it.tables == given { Err(Script::NoChange.phrase()) } else { Ok(it) });
    let Loaded { tables, notices } = match loaded {
        Ok(loaded) => loaded,
        Err(problem) if state.query.is_none() => return importing::refuse_script(state, text, problem),
        Err(problem) => return go_on(state, file, Err(problem)),
    };
    let summary = Script::Loaded { tables: tables.len(), rows: tables.iter().map(|table| table.row_count()).sum() };
    let adds = database_for(state, &text).is_some();
    (state.dialog, state.importing.queue) = (None, Vec::new());
    if adds && state.query.is_none() {
        enter(state, QueryAction::Enter);
    }
    let sql = tables.first().map(|table| select_all(table)).unwrap_or_default();
    match state.query.as_ref().map(|session| Query::clone(&session.query)) {
        Some(query) if adds => {
            // The saved entry keeps any rows that the script has deleted, changed or replaced.
            if !given.iter().all(|before| tables.iter().any(|after| after.extends(before))) {
                start_entry(state);
            }
            change(state, Query { sql: if given.is_empty() { sql } else { query.sql.clone() }, tables, ..query });
        }
        Some(query) => change(state, Query { sql, tables, insert: None, options: query.options.unpinned(), ..query }),
        None => {
            open(state, Query { sql, frames: FRAMES, tables, insert: None, options: QueryOptions::default() }, None);
            state.library.start_entry(None, state.now);
            editing::save(state);
        }
    }
    if let Some(session) = &mut state.query {
        session.loaded = Some(notices.into_iter().fold(summary.phrase(), Phrase::then));
        session.files = later_files;
    }
    go_on(state, file, Ok(()));
}
