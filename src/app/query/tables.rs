//! Bringing tables into a query: from a paste, from files, by their statistics, or from the join that was on the page.

use super::{change, open, start_entry};
use crate::app::importing::{self, FileInfo, ImportAction};
use crate::app::{Effect, State, editing};
use crate::data::Side;
use crate::data::import::{self, Format};
use crate::export::sql;
use crate::query::sql::script;
use crate::scenario::{
    Contents, Engine, NamedTable, Options, Query, QueryOptions, Scenario, Series, Source, SparkOptions, limits,
};
use crate::study::{databases, lessons};
use crate::text::{Data, Phrase, Problem, Querying};
use std::rc::Rc;

const ROWS_PER_PAGE: u32 = 4;
const FRAMES: u32 = 5;

/// The user's own two tables with the SQL of their join. Any others are not worth keeping.
pub(super) fn from_join(scenario: &Scenario) -> Option<Query> {
    let mut query = Query {
        sql: sql::select(scenario),
        frames: scenario.frames,
        tables: Vec::new(),
        insert: None,
        options: match scenario.options {
            Options::Spark(SparkOptions { partitions, broadcast_threshold, .. }) => {
                QueryOptions { engine: Engine::Spark, partitions, broadcast_threshold, ..QueryOptions::default() }
            }
            _ => QueryOptions::default(),
        },
    };
    for table in Side::BOTH.map(|side| &scenario.tables[side]) {
        let Source::Rows(grid) = &table.source else { return None };
        query.add_table(NamedTable::new(&table.name, Contents::Rows(grid.clone()), table.rows_per_page)).ok()?;
    }
    Some(query)
}

pub(super) fn stated(query: &Query) -> NamedTable {
    let column = |name: &str, distinct| Series { name: name.to_owned(), distinct, offset: 1 };
    let columns = vec![column("a", 1_000), column("b", 10)];
    NamedTable::new(&query.unused_name(), Contents::Statistics { rows: 1_000, columns }, 10)
}

/// Opens a new query on the tables of some CREATE TABLE and INSERT statements.
pub fn open_script(state: &mut State, text: &str) {
    state.importing.queue.clear();
    state.dialog = None;
    match script::tables(text, ROWS_PER_PAGE) {
        Ok(tables) if !tables.is_empty() => {
            let sql = format!("SELECT *\nFROM {}", sql::name(&tables[0].name));
            let tables = tables.into_iter().map(Rc::new).collect();
            open(state, Query { sql, frames: FRAMES, tables, insert: None, options: QueryOptions::default() }, None);
            state.library.start_entry(None, state.now);
            editing::save(state);
        }
        Ok(_) => state.message = Some(Querying::NoTables.phrase()),
        Err(problem) => state.message = Some(problem),
    }
}

pub(super) fn import(state: &mut State, action: ImportAction) {
    let Some(session) = &mut state.query else { return };
    match action {
        ImportAction::Paste(_, text) => return take(state, None, &text),
        ImportAction::Open(_, files) => session.files = files,
        ImportAction::FileRead(text) if !session.files.is_empty() => {
            let FileInfo { name, .. } = session.files.remove(0);
            match text {
                Some(text) => take(state, Some(&name), &text),
                None => state.message = Some(Data::Unreadable.phrase().in_file(&name)),
            }
        }
        _ => return,
    }
    read_next(state);
}

/// A file that is refused stops those after it, so that its message stays.
fn read_next(state: &mut State) {
    let Some(session) = &mut state.query else { return };
    match session.files.first() {
        Some(file) if file.bytes > limits::FILE_BYTES => {
            state.message =
                Some(Problem::FileTooLarge { megabytes: limits::FILE_MEGABYTES }.phrase().in_file(&file.name));
            session.files.clear();
        }
        Some(file) => state.effects.push(Effect::ReadFile { index: file.index, encoding: session.encoding }),
        None => {}
    }
}

fn take(state: &mut State, file: Option<&str>, text: &str) {
    if let Err(problem) = try_to_take(state, file, text) {
        state.message = Some(file.into_iter().fold(problem, Phrase::in_file));
        state.query.iter_mut().for_each(|session| session.files.clear());
    }
}

fn try_to_take(state: &mut State, file: Option<&str>, text: &str) -> Result<(), Phrase> {
    let Some(session) = &state.query else { return Ok(()) };
    let mut query = Query::clone(&session.query);
    if text.trim_start().starts_with('{') {
        return importing::open_json(state, text);
    }
    // The user's first tables take the place of a lesson's or a sample's.
    let taught = lessons::queries().flat_map(|lesson| [lesson.scenario(), lesson.tried()]);
    let is_ours = taught.chain((0..databases::ALL.len()).map(databases::open)).any(|ours| ours.tables == query.tables);
    if is_ours {
        (query.tables, query.insert) = (Vec::new(), None);
    }
    let tables =
        if script::is_script(text) { script::tables(text, ROWS_PER_PAGE)? } else { vec![sheet(&query, file, text)?] };
    let first = tables.first().ok_or(Querying::NoTables.phrase())?.name.clone();
    let replaces = tables.iter().any(|table| query.table_named(&table.name).is_some());
    tables.into_iter().try_for_each(|table| query.add_table(table))?;
    if replaces {
        start_entry(state);
    }
    if is_ours {
        (query.sql, query.options) = (format!("SELECT *\nFROM {}", sql::name(&first)), query.options.unpinned());
    }
    change(state, query);
    state.layout.shows_data = !state.layout.is_bare();
    Ok(())
}

fn sheet(query: &Query, file: Option<&str>, text: &str) -> Result<NamedTable, Phrase> {
    let mut sheet = import::read(text, &Format::default()).map_err(|fault| fault.message())?;
    let stem = file.map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem)).filter(|stem| !stem.is_empty());
    let (name, notices) = (stem.map_or_else(|| query.unused_name(), String::from), std::mem::take(&mut sheet.notices));
    let mut table = NamedTable::new(&name, Contents::Rows(Rc::new(sheet.into_grid())), ROWS_PER_PAGE);
    table.notices = notices;
    Ok(table)
}
