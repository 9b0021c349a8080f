//! Bringing tables into a query: from a paste, from files, by their statistics, or from the join that was on the page.

use super::{QueryAction, change, enter, scripts, start_entry};
use crate::app::importing::{self, FileInfo, ImportAction};
use crate::app::{Effect, State};
use crate::data::Side;
use crate::data::import::{self, Fault, Format, Sheet};
use crate::export::sql;
use crate::query::script;
use crate::scenario::{
    Contents, Engine, NamedTable, Options, Profile, Query, QueryOptions, Scenario, Series, SparkOptions, limits,
};
use crate::study::{databases, lessons};
use crate::text::{Data, Phrase, Problem};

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
        query
            .add_table(NamedTable::new(&table.name, Contents::Rows(table.source.grid()?.clone()), table.rows_per_page))
            .ok()?;
    }
    Some(query)
}

pub(super) fn stated(query: &Query) -> NamedTable {
    let column = |name: &str, distinct| Series { name: name.to_owned(), distinct, offset: 1 };
    let columns = vec![column("a", 1_000), column("b", 10)];
    NamedTable::new(&query.unused_name(), Contents::Statistics { rows: 1_000, columns }, 10)
}

/// A long text that is being read.
#[derive(Clone)]
pub(super) struct Awaited {
    file: Option<String>,
}

pub(super) fn import(state: &mut State, action: ImportAction) {
    let Some(session) = &mut state.query else { return };
    match action {
        ImportAction::Paste(_, text) if script::is_query(&text) && !script::is_script(&text) => {
            paste_query(state, text)
        }
        ImportAction::Paste(_, text) => {
            session.files.clear();
            take(state, None, text);
        }
        ImportAction::Open(_, files) => {
            (session.files, session.awaited) = (files, None);
            read_next(state);
        }
        ImportAction::FileRead(text) if !session.files.is_empty() => {
            let FileInfo { name, .. } = session.files.remove(0);
            match text {
                Some(text) => take(state, Some(name), text),
                None => go_on(state, Some(name), Err(Data::Unreadable.phrase())),
            }
        }
        ImportAction::TableRead(read) => {
            let Some(Awaited { file }) = session.awaited.take() else { return };
            state.message = None;
            let added = add_sheet(state, file.as_deref(), read);
            go_on(state, file, added);
        }
        ImportAction::ScriptRun(loaded) => scripts::hear(state, loaded),
        _ => {}
    }
}

/// A SELECT takes the place of the query's SQL, wherever on the page it is pasted.
pub fn paste_query(state: &mut State, sql: String) {
    if state.query.is_none() {
        enter(state, QueryAction::Enter);
    }
    if let Some(query) = state.query.as_ref().map(|session| Query::clone(&session.query)) {
        change(state, Query { sql, options: query.options.unpinned(), ..query });
    }
}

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

fn take(state: &mut State, file: Option<String>, text: String) {
    let Some(session) = &mut state.query else { return };
    session.awaited = None;
    let taken = if text.trim_start().starts_with('{') {
        importing::open_json(state, &text)
    } else if script::is_script(&text) {
        let later_files = std::mem::take(&mut session.files);
        return scripts::run(state, text.into(), file, later_files);
    } else if script::is_query(&text) {
        paste_query(state, text);
        Ok(())
    } else if text.len() <= importing::QUICK_BYTES {
        add_sheet(state, file.as_deref(), import::read(&text, &Format::default()).map(|sheet| (sheet, Vec::new())))
    } else {
        (session.awaited, state.message) = (Some(Awaited { file }), Some(Data::Reading.phrase()));
        return state.effects.push(Effect::ReadTable(text.into()));
    };
    go_on(state, file, taken);
}

/// A file that is refused stops those after it, so that its message stays.
pub(super) fn go_on(state: &mut State, file: Option<String>, taken: Result<(), Phrase>) {
    if let Err(problem) = taken {
        state.message = Some(file.as_deref().into_iter().fold(problem, Phrase::in_file));
        state.query.iter_mut().for_each(|session| session.files.clear());
    }
    read_next(state);
}

fn add_sheet(state: &mut State, file: Option<&str>, read: Result<(Sheet, Vec<Profile>), Fault>) -> Result<(), Phrase> {
    let (Sheet { grid, notices, .. }, profiles) = read.map_err(|fault| fault.message())?;
    let stem = file.map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem)).filter(|stem| !stem.is_empty());
    let Some(session) = &state.query else { return Ok(()) };
    let mut query = Query::clone(&session.query);
    let is_taught = taught_tables(&query);
    if is_taught {
        (query.tables, query.insert) = (Vec::new(), None);
    }
    let name = stem.map_or_else(|| query.unused_name(), String::from);
    let mut table = NamedTable::new(&name, Contents::Rows(grid), limits::LISTED_ROWS_PER_PAGE).with_profiles(profiles);
    table.notices = notices;
    if is_taught {
        (query.sql, query.options) = (select_all(&table), query.options.unpinned());
    }
    let replaces = query.table_named(&name).is_some();
    query.add_table(table)?;
    if replaces {
        start_entry(state);
    }
    change(state, query);
    state.layout.shows_data = !state.layout.is_bare();
    Ok(())
}

/// Whether a query has only the tables of one lesson or sample, however they are stored. The user's first tables take
/// the place of such tables.
pub(super) fn taught_tables(query: &Query) -> bool {
    let of_lessons = lessons::queries().flat_map(|lesson| [lesson.scenario(), lesson.tried()]);
    of_lessons.chain((0..databases::ALL.len()).map(databases::open)).any(|taught| {
        query.tables.iter().all(|table| taught.tables.iter().any(|ours| ours.contents() == table.contents()))
    })
}

pub(super) fn select_all(table: &NamedTable) -> String {
    format!("SELECT *\nFROM {}", sql::name(&table.name))
}
