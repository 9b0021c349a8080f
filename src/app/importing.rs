//! Imports pasted text and files, for a join or a query. A table is previewed first. A script, query, scenario or
//! lesson is opened at once.

use super::change::{Change, QueryChange, Reach};
use super::effect::Effect;
use super::state::imports::{
    Certainty, FileInfo, Import, Preview, TextKind, default_name, is_from_lesson, lesson_tables,
};
use super::state::{Dialog, State};
use super::{editing, teaching};
use super::{history, labs};
use crate::data::import::{ImportError, Separator, Sheet};
use crate::data::{Both, Side};
use crate::query::script::{self, Loaded};
use crate::replay::Position;
use crate::scenario::{
    self, ColumnProfile, Contents, Edit, JoinScenario, NamedTable, NoFiles, Query, QueryOptions, RowSource, Scenario,
    limits,
};
use crate::study::databases;
use crate::study::lessons::Document;
use crate::study::practice::labs::{HandIn, Lab};
use crate::text::LabText;
use crate::text::{Data, Phrase, Script};
use std::rc::Rc;

/// A longer script is run in the background, because running it at once would freeze the page.
const QUICK_SCRIPT_BYTES: usize = 100_000;
/// The number of frames that a script's first query has.
const FRAMES: u32 = 5;

#[derive(Clone)]
pub enum ImportAction {
    /// Text was pasted. If no side is given, it goes to the side that was not imported last.
    Paste(Option<Side>, String),
    Open(Option<Side>, Vec<FileInfo>),
    /// The decoded text, or `None` if the file could not be read.
    FileRead(Option<String>),
    RowsRead(Result<(Sheet, Vec<ColumnProfile>), ImportError>),
    ScriptRun(Result<Loaded, Phrase>),
    Adjust(Adjustment),
    Accept,
}

/// What the preview's controls can change.
#[derive(Clone)]
pub enum Adjustment {
    Text(String),
    Side(Side),
    Name(String),
    Separator(Separator),
    Header(bool),
    Encoding(&'static str),
    Key(usize),
}

pub(super) fn apply(state: &mut State, action: ImportAction) {
    let imports = &mut state.importing;
    let next_side =
        imports.queue.first().map_or(imports.last_side.map_or(Side::Left, Side::other), |import| import.side);
    match (action, imports.queue.first_mut()) {
        (ImportAction::Paste(side, text), _) => {
            let mut import = Import::new(side.unwrap_or(next_side), None);
            import.name = name_for_paste(state, import.side).unwrap_or(import.name);
            state.importing.queue = vec![import];
            preview_next(state);
            take_text(state, text);
        }
        (ImportAction::Open(side, files), _) => {
            let first = side.unwrap_or(if files.len() > 1 { Side::Left } else { next_side });
            let sided = [first, first.other()].into_iter().cycle().zip(files);
            imports.queue = sided.map(|(side, file)| Import::new(side, Some(file))).collect();
            preview_next(state);
        }
        (ImportAction::FileRead(text), Some(import @ Import { preview: Preview::AwaitsFile, .. })) => match text {
            Some(text) => take_text(state, text),
            None => import.preview = Preview::Refused(Data::Unreadable.phrase()),
        },
        (ImportAction::RowsRead(read), Some(import @ Import { preview: Preview::AwaitsRows, .. })) => import.show(read),
        (ImportAction::ScriptRun(loaded), Some(Import { preview: Preview::AwaitsScript, .. })) => {
            end_script(state, loaded)
        }
        (ImportAction::Adjust(adjustment), _) => adjust(state, adjustment),
        (ImportAction::Accept, _) => accept(state),
        _ => {}
    }
    if let Some(join) = state.session.join() {
        state.importing.guess_keys(join);
    }
}

/// Returns the name for a pasted table.
/// If the user has renamed a lesson's table, the table that replaces it gets that name.
fn name_for_paste(state: &State, side: Side) -> Option<String> {
    match &state.session.scenario {
        Scenario::Join(join) => Some(&join.tables[side])
            .filter(|table| is_from_lesson(table) && lesson_tables().all(|taught| taught.name != table.name))
            .map(|table| table.name.clone()),
        Scenario::Query(query) if databases::has_only_ours(query) => Some(default_name(Side::Left).into()),
        Scenario::Query(query) => Some(query.unused_name()),
    }
}

fn preview_next(state: &mut State) {
    let (imports, is_query) = (&mut state.importing, state.session.query().is_some());
    if !is_query && imports.left_out().count() == imports.queue.len() {
        imports.queue.clear();
    }
    (state.player.is_playing, state.dialog) = (false, None);
    if let Some(import) = imports.queue.first_mut() {
        import.profiles = is_query.then(Vec::new);
        import.decode(&mut state.effects);
        state.dialog = Some(Dialog::Import);
    }
}

/// Sets the text of the first import. A table waits in the preview, and anything else is accepted at once.
fn take_text(state: &mut State, text: String) {
    adjust(state, Adjustment::Text(text));
    if matches!(state.importing.queue[0].preview, Preview::NoTable) {
        accept(state);
    }
}

fn adjust(state: &mut State, adjustment: Adjustment) {
    let Some(import) = state.importing.queue.first_mut() else { return };
    match adjustment {
        Adjustment::Text(text) => import.set_text(text, &mut state.effects),
        Adjustment::Separator(separator) => {
            import.format.separator = Some(separator);
            import.read_again(&mut state.effects);
        }
        Adjustment::Header(header) => {
            import.format.header = Some(header);
            import.read_again(&mut state.effects);
        }
        Adjustment::Encoding(encoding) => {
            import.encoding = encoding;
            import.decode(&mut state.effects);
        }
        Adjustment::Side(side) => {
            if import.name == default_name(import.side) {
                import.name = default_name(side).to_owned();
            }
            import.side = side;
            if let Some(second) = state.importing.queue.get_mut(1) {
                second.side = side.other();
            }
        }
        Adjustment::Name(name) => import.name = name,
        Adjustment::Key(key) => import.choose_key(key),
    }
}

fn accept(state: &mut State) {
    let Some(import) = state.importing.queue.first().cloned() else { return };
    let taken = match (import.kind, import.table(), state.session.scenario.clone()) {
        (TextKind::Script, ..) => return start_script(state, import.text),
        (TextKind::Json, ..) => open_json(state, &import.text),
        (TextKind::Select, ..) => {
            editing::change(state, Change::Query(QueryChange::PastedSql(import.text.to_string())));
            Ok(())
        }
        (_, Some(sheet), Scenario::Join(join)) => add_to_join(state, &join, &import, sheet),
        (_, Some(sheet), Scenario::Query(query)) => add_to_query(state, &query, &import, sheet),
        (_, None, _) => return,
    };
    state.layout.shows_data |= import.table().is_some() && taken.is_ok() && !state.layout.is_bare();
    go_on(state, taken);
}

/// Moves on to the next import. A refused import stays in the preview, where the user can correct its text or encoding.
fn go_on(state: &mut State, taken: Result<(), Phrase>) {
    match taken {
        Ok(()) => {
            state.importing.queue.remove(0);
            preview_next(state);
        }
        Err(problem) => state.importing.queue[0].preview = Preview::Refused(problem),
    }
}

/// Opens a scenario, a lesson, a playlist or a lab. Each of these is complete, so any files that came with it are ignored,
/// except that the files which come with a lab are graded.
fn open_json(state: &mut State, text: &str) -> Result<(), Phrase> {
    let (value, queue) = (scenario::parse(text).map_err(|refusal| refusal.message)?, &mut state.importing.queue);
    let (is_lab, is_hand_in) =
        (Lab::is_meant_by(&value), value.get("moves").is_some() && HandIn::from_json(text).is_ok());
    if is_lab && queue.len() > 1 || is_hand_in && queue[0].file.is_some() {
        queue.truncate(1);
        state.effects.push(Effect::ReadHandIns);
    } else if is_lab {
        history::add_entry(state);
        labs::sit(state, &value.to_string(), None)?;
    } else if is_hand_in {
        return Err(LabText::IsHandIn.phrase());
    } else if Document::is_meant_by(&value) {
        teaching::take_file(state, text)?;
    } else {
        let scenario = Scenario::from_value(&value, &NoFiles).map_err(|refusal| refusal.message)?;
        editing::open(state, scenario, None, Position::START);
    }
    let names: Vec<String> = state.importing.queue.drain(1..).filter_map(|import| Some(import.file?.name)).collect();
    state.message = (!names.is_empty()).then(|| Data::ScenarioAlone { names: names.join(", ") }.phrase());
    Ok(())
}

fn add_to_join(state: &mut State, join: &JoinScenario, import: &Import, sheet: &Sheet) -> Result<(), Phrase> {
    let (&Import { side, key, certainty, other_key, .. }, mut join) = (import, join.clone());
    let (other, mut grid) = (&join.tables[side.other()], sheet.grid.clone());
    let is_guessed = Both::around(side, certainty != Certainty::Chosen, state.importing.is_guessed(other));
    if state.importing.stays(other) && other.has_integer_keys() {
        grid.restore_integers(key);
    }
    let name = Some(import.name.trim()).filter(|name| !name.is_empty()).unwrap_or(default_name(side)).to_owned();
    join.edit(side, Edit::Replace { name, grid, key })?;
    other_key.into_iter().try_for_each(|key| join.edit(side.other(), Edit::Key(key)))?;
    join.tables[side].notices = sheet.notices.clone();
    let guessed_grid = |side: Side| match &join.tables[side].source {
        RowSource::Rows(grid) if is_guessed[side] => Some((Rc::downgrade(grid), join.tables[side].key.clone())),
        _ => None,
    };
    state.importing.guessed = Side::BOTH.into_iter().filter_map(guessed_grid).collect();
    let leaves_lesson = state.session.origin.is_some() && state.teaching.writing.is_none();
    // Turn on any safeguard that a lesson turned off, or the user's own join would lose rows.
    let join = if state.importing.has_lessons_switches { join.unbroken() } else { join };
    editing::replace(state, join.into(), Reach::Import);
    (state.importing.awaits_second_table, state.importing.last_side) = (leaves_lesson, Some(side));
    Ok(())
}

fn add_to_query(state: &mut State, query: &Query, import: &Import, sheet: &Sheet) -> Result<(), Phrase> {
    let name =
        Some(import.name.trim()).filter(|name| !name.is_empty()).map_or_else(|| query.unused_name(), String::from);
    let mut table = NamedTable::new(&name, Contents::Rows(sheet.grid.clone()), limits::LISTED_ROWS_PER_PAGE)
        .with_profiles(import.profiles.clone().unwrap_or_default());
    table.notices = sheet.notices.clone();
    let mut query = if databases::has_only_ours(query) { afresh(query, &table) } else { query.clone() };
    query.add_table(table)?;
    editing::replace(state, query.into(), Reach::Import);
    Ok(())
}

/// Returns a query with the same settings and no tables.
/// The new SQL selects all of `first`, unless the user has typed their own SQL.
fn afresh(query: &Query, first: &NamedTable) -> Query {
    let sql = if databases::has_own_sql(query) { query.sql.clone() } else { databases::select_all(first) };
    let options = query.options.clone().unpinned();
    Query { sql, frames: query.frames, tables: Vec::new(), insert: None, options }
}

/// Returns the query that a script adds its tables to. Returns `None` if there is no query, or if the script creates
/// tables and the query has only a lesson's or a sample database's tables.
fn database_for(state: &State, script: &str) -> Option<Rc<Query>> {
    let query =
        state.session.query().or(state.place_in_query().and(state.below.as_ref()).and_then(|below| below.query()))?;
    (!script::creates_table(script) || !databases::has_only_ours(query)).then(|| query.clone())
}

fn start_script(state: &mut State, text: Rc<str>) {
    let given = database_for(state, &text).map(|query| query.tables.clone()).unwrap_or_default();
    if text.len() <= QUICK_SCRIPT_BYTES {
        end_script(state, script::load(&text, given));
    } else {
        state.importing.queue[0].preview = Preview::AwaitsScript;
        state.effects.push(Effect::RunScript(text, given));
    }
}

fn end_script(state: &mut State, loaded: Result<Loaded, Phrase>) {
    let text = state.importing.queue[0].text.clone();
    let queue = &mut state.importing.queue;
    if loaded.is_err() && queue.len() > 1 && !queue[0].has_waited && !script::creates_table(&text) {
        queue[0].has_waited = true;
        queue.rotate_left(1);
        return preview_next(state);
    }
    let taken = loaded.and_then(|loaded| take_tables(state, database_for(state, &text), loaded));
    go_on(state, taken);
}

fn take_tables(
    state: &mut State,
    database: Option<Rc<Query>>,
    Loaded { tables, notices }: Loaded,
) -> Result<(), Phrase> {
    if database.as_ref().map_or(&[][..], |query| &query.tables) == tables {
        return Err(Script::NoChange.phrase());
    }
    let summary = Script::Loaded { tables: tables.len(), rows: tables.iter().map(|table| table.row_count()).sum() };
    if database.is_some() && state.session.join().is_some() {
        editing::switch_kind(state);
    }
    let blank = Query {
        sql: String::new(),
        frames: FRAMES,
        tables: Vec::new(),
        insert: None,
        options: QueryOptions::default(),
    };
    let (shown, keeps_sql) =
        (state.session.query().map_or(&blank, |query| query), database.is_some_and(|it| !it.tables.is_empty()));
    let query = tables.first().filter(|_| !keeps_sql).map_or_else(|| shown.clone(), |first| afresh(shown, first));
    let query = Query { tables, ..query }.into();
    if state.session.query().is_some() {
        editing::replace(state, query, Reach::Import);
    } else {
        editing::open(state, query, None, Position::START);
        if state.library.own_id().is_none() {
            state.library.start_entry(None, state.now);
            editing::save(state);
        }
    }
    state.importing.loaded = Some(notices.into_iter().fold(summary.phrase(), Phrase::then));
    Ok(())
}
