//! A table on its way in from a paste or a file, while its preview is open.

use super::change::Reach;
use super::key_guess::{Candidate, likeliest_keys};
use super::query::scripts;
use super::{Dialog, Effect, State, editing, query, teaching};
use crate::data::import::{self, Fault, Format, Separator, Sheet};
use crate::data::{Both, Grid, Side};
use crate::query::script::{self, Loaded};
use crate::scenario::{self, AnyScenario, Edit, NoFiles, Profile, Scenario, Source, TableSpec, limits};
use crate::study::lessons::{self, Material};
use crate::text::{Data, Phrase, Problem};
use std::rc::{Rc, Weak};

/// A longer text would hold the page up if it were read at once.
pub(super) const QUICK_BYTES: usize = 1_000_000;

#[derive(Clone)]
pub enum ImportAction {
    /// With no side, the one that was not brought in last.
    Paste(Option<Side>, String),
    Open(Option<Side>, Vec<FileInfo>),
    /// The decoded text, or nothing if the file could not be read.
    FileRead(Option<String>),
    RowsRead(Result<Sheet, Fault>),
    TableRead(Result<(Sheet, Vec<Profile>), Fault>),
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

#[derive(Clone)]
pub struct FileInfo {
    /// Among the files that were opened together.
    pub index: usize,
    pub name: String,
    pub bytes: u64,
}

#[derive(Clone)]
pub struct Importing {
    /// Those still to be accepted. The first is previewed.
    pub queue: Vec<Import>,
    /// The files that were opened beyond the first two.
    pub left_out: Vec<FileInfo>,
    pub(super) script: Option<scripts::Running>,
    next_side: Side,
    /// The tables whose key is still a guess. Any edit makes another grid, and so settles the key.
    guessed: Vec<(Weak<Grid>, Vec<usize>)>,
    /// One table has been brought in, and the other is still a lesson's.
    pub awaits_second_table: bool,
    /// The settings are a lesson's, or were until its tables were edited.
    pub(super) has_lessons_switches: bool,
}

#[derive(Clone)]
pub struct Import {
    pub side: Side,
    pub name: String,
    pub file: Option<FileInfo>,
    pub encoding: &'static str,
    pub text: Rc<str>,
    /// What the user has chosen of it.
    pub format: Format<'static>,
    pub key: usize,
    pub certainty: Certainty,
    /// The name of the key that the user chose, by which it is found again if the columns move.
    chosen_name: String,
    /// A better key for the other table, to go with this one.
    pub other_key: Option<usize>,
    pub preview: Preview,
}

#[derive(Clone)]
pub enum Preview {
    NoText,
    AwaitsFile,
    AwaitsRows,
    Table(Sheet),
    Refused(Phrase),
}

/// How far a key can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Doubtful,
    Likely,
    Chosen,
}

impl Default for Importing {
    fn default() -> Importing {
        Importing {
            queue: Vec::new(),
            left_out: Vec::new(),
            script: None,
            next_side: Side::Left,
            guessed: Vec::new(),
            awaits_second_table: false,
            has_lessons_switches: false,
        }
    }
}

impl Import {
    fn new(side: Side, file: Option<FileInfo>) -> Import {
        let name = file.as_ref().map_or("", |file| &file.name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        Import {
            side,
            name: if stem.trim().is_empty() { default_name(side) } else { stem }.to_owned(),
            file,
            encoding: "utf-8",
            text: Rc::default(),
            format: Format::default(),
            key: 0,
            certainty: Certainty::Doubtful,
            chosen_name: String::new(),
            other_key: None,
            preview: Preview::NoText,
        }
    }

    fn decode(&mut self, effects: &mut Vec<Effect>) {
        let Some(file) = &self.file else { return };
        self.text = Rc::default();
        if file.bytes > limits::FILE_BYTES {
            self.preview = Preview::Refused(Problem::FileTooLarge { megabytes: limits::FILE_MEGABYTES }.phrase());
        } else {
            self.preview = Preview::AwaitsFile;
            effects.push(Effect::ReadFile { index: file.index, encoding: self.encoding });
        }
    }

    pub fn table(&self) -> Option<&Sheet> {
        if let Preview::Table(sheet) = &self.preview { Some(sheet) } else { None }
    }

    fn read(&mut self, effects: &mut Vec<Effect>) {
        if self.file.is_none() && self.text.is_empty() {
            self.preview = Preview::NoText;
        } else if self.text.len() <= QUICK_BYTES {
            self.show(import::read(&self.text, &self.format));
        } else {
            self.preview = Preview::AwaitsRows;
            effects.push(Effect::ReadRows(self.text.clone(), self.format.clone()));
        }
    }

    /// A file whose text has not come keeps its wait, or the cause of its refusal.
    fn read_again(&mut self, effects: &mut Vec<Effect>) {
        if !self.text.is_empty() {
            self.read(effects);
        }
    }

    fn show(&mut self, sheet: Result<Sheet, Fault>) {
        self.preview = sheet.map_or_else(|fault| Preview::Refused(fault.message()), Preview::Table);
    }

    fn choose_key(&mut self, key: usize) {
        if let Some(name) = self.table().and_then(|sheet| sheet.grid.columns.get(key)).cloned() {
            (self.key, self.certainty, self.chosen_name) = (key, Certainty::Chosen, name);
        }
    }

    /// Where the chosen key is now: under its name, or else in its place.
    fn chosen_key(&self) -> Option<usize> {
        let columns = &self.table().filter(|_| self.certainty == Certainty::Chosen)?.grid.columns;
        let by_name = columns.iter().position(|name| *name == self.chosen_name);
        by_name.or(Some(self.key).filter(|&key| key < columns.len()))
    }
}

impl Importing {
    /// The files that were opened together with the one that is previewed, and come after it.
    fn later_files(&self) -> Vec<FileInfo> {
        self.queue.iter().skip(1).flat_map(|import| &import.file).chain(&self.left_out).cloned().collect()
    }

    fn is_guessed(&self, table: &TableSpec) -> bool {
        let Source::Rows(grid) = &table.source else { return false };
        self.guessed.iter().any(|(guessed, key)| guessed.as_ptr() == Rc::as_ptr(grid) && *key == table.key)
    }

    /// Fills in whichever of the two keys the user has not chosen.
    fn guess_keys(&mut self, scenario: &Scenario) {
        let Some(import) = self.queue.first() else { return };
        let Some(sheet) = import.table() else { return };
        let (chosen, other) = (import.chosen_key(), &scenario.tables[import.side.other()]);
        let ours = Candidate {
            name: own_name(&import.name),
            columns: &sheet.grid.columns,
            rows: &sheet.grid.rows,
            key: chosen,
        };
        let theirs = match &other.source {
            Source::Rows(grid) if self.stays(other) => {
                let key = other.key.first().copied().filter(|_| !self.is_guessed(other));
                Some(Candidate { name: own_name(&other.name), columns: &grid.columns, rows: &grid.rows, key })
            }
            _ => None,
        };
        let guess = likeliest_keys(&ours, theirs.as_ref());
        let import = &mut self.queue[0];
        import.key = guess.key;
        import.other_key = guess.other_key.filter(|&key| other.key.first() != Some(&key));
        if chosen.is_none() {
            import.certainty = if guess.is_sure { Certainty::Likely } else { Certainty::Doubtful };
        }
    }

    /// Whether the previewed table is meant to be joined with this one, which is no lesson's and not next to go.
    fn stays(&self, other: &TableSpec) -> bool {
        self.queue.len() == 1 && !is_from_lesson(other)
    }
}

fn lesson_tables() -> impl Iterator<Item = TableSpec> {
    let scenarios = lessons::all().flat_map(|lesson| [lesson.scenario(), lesson.tried()]);
    scenarios.flat_map(|scenario| [scenario.tables.left, scenario.tables.right])
}

fn is_from_lesson(table: &TableSpec) -> bool {
    lesson_tables().any(|taught| taught.source == table.source)
}

fn own_name(name: &str) -> Option<&str> {
    Some(name).filter(|name| !Side::BOTH.map(default_name).contains(name))
}

fn default_name(side: Side) -> &'static str {
    side.pick("R", "S")
}

pub(super) fn apply(state: &mut State, action: ImportAction) {
    let next_side = state.importing.queue.first().map_or(state.importing.next_side, |import| import.side);
    match action {
        ImportAction::Paste(_, text) | ImportAction::Adjust(Adjustment::Text(text)) if script::is_script(&text) => {
            scripts::run(state, text.into(), None, Vec::new());
        }
        ImportAction::Paste(_, text) if script::is_query(&text) => query::paste_query(state, text),
        ImportAction::Paste(side, text) => {
            state.importing.left_out.clear();
            let mut import = Import::new(side.unwrap_or(next_side), None);
            // A name that was typed over a lesson's rows is meant for the table that takes their place.
            let table = &state.session.scenario.tables[import.side];
            if is_from_lesson(table) && lesson_tables().all(|taught| taught.name != table.name) {
                import.name.clone_from(&table.name);
            }
            state.importing.queue = vec![import];
            preview_next(state);
            adjust(state, Adjustment::Text(text));
        }
        ImportAction::Open(side, files) => {
            let first = side.unwrap_or(if files.len() > 1 { Side::Left } else { next_side });
            state.importing.left_out = files.iter().skip(2).cloned().collect();
            let sided = [first, first.other()].into_iter().zip(files);
            state.importing.queue = sided.map(|(side, file)| Import::new(side, Some(file))).collect();
            preview_next(state);
        }
        ImportAction::FileRead(text) => take_file(state, text),
        ImportAction::RowsRead(sheet) => {
            let is_waiting = |import: &&mut Import| matches!(import.preview, Preview::AwaitsRows);
            if let Some(import) = state.importing.queue.first_mut().filter(is_waiting) {
                import.show(sheet);
                state.importing.guess_keys(&state.session.scenario);
            }
        }
        // Its query has left the page.
        ImportAction::TableRead(_) => {}
        ImportAction::ScriptRun(loaded) => scripts::hear(state, loaded),
        ImportAction::Adjust(adjustment) => adjust(state, adjustment),
        ImportAction::Accept => accept(state),
    }
}

fn preview_next(state: &mut State) {
    state.player.is_playing = false;
    state.dialog = None;
    if let Some(import) = state.importing.queue.first_mut() {
        import.decode(&mut state.effects);
        state.dialog = Some(Dialog::Import);
    }
}

/// A scenario file opens at once. Any other file is previewed as a table.
fn take_file(state: &mut State, text: Option<String>) {
    let is_waiting = |import: &&mut Import| matches!(import.preview, Preview::AwaitsFile);
    let Some(import) = state.importing.queue.first_mut().filter(is_waiting) else { return };
    match text {
        None => import.preview = Preview::Refused(Data::Unreadable.phrase()),
        Some(text) if text.trim_start().starts_with('{') => match open_json(state, &text) {
            Ok(()) => {
                let names: Vec<String> = state.importing.later_files().into_iter().map(|file| file.name).collect();
                (state.importing.queue, state.importing.left_out) = (Vec::new(), Vec::new());
                state.message = (!names.is_empty()).then(|| Data::ScenarioAlone { names: names.join(", ") }.phrase());
            }
            Err(problem) => state.importing.queue[0].preview = Preview::Refused(problem),
        },
        Some(text) if script::is_script(&text) => {
            let (file, later_files) = (import.file.clone().map(|file| file.name), state.importing.later_files());
            scripts::run(state, text.into(), file, later_files);
        }
        Some(text) => adjust(state, Adjustment::Text(text)),
    }
}

/// A script that came through the preview stays there, where its text or its encoding can be corrected.
pub(super) fn refuse_script(state: &mut State, text: Rc<str>, problem: Phrase) {
    match state.importing.queue.first_mut().filter(|_| state.dialog == Some(Dialog::Import)) {
        Some(import) => (import.text, import.preview) = (text, Preview::Refused(problem)),
        None => state.message = Some(problem),
    }
}

/// Opens a scenario, a lesson or a running order.
pub(super) fn open_json(state: &mut State, text: &str) -> Result<(), Phrase> {
    let value = scenario::parse(text).map_err(|refusal| refusal.message)?;
    if Material::is_meant_by(&value) {
        return teaching::take_file(state, text);
    }
    editing::open_any(state, AnyScenario::from_value(&value, &NoFiles).map_err(|refusal| refusal.message)?);
    Ok(())
}

fn adjust(state: &mut State, adjustment: Adjustment) {
    let Some(import) = state.importing.queue.first_mut() else { return };
    match adjustment {
        Adjustment::Text(text) => {
            import.text = text.into();
            import.read(&mut state.effects);
        }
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
    state.importing.guess_keys(&state.session.scenario);
}

fn accept(state: &mut State) {
    let Some(Import { side, preview: Preview::Table(sheet), .. }) = state.importing.queue.first().cloned() else {
        return;
    };
    let mut scenario = Scenario::clone(&state.session.scenario);
    let other = &scenario.tables[side.other()];
    let joins_integers = state.importing.stays(other) && other.has_integer_keys();
    let is_other_guessed = state.importing.is_guessed(other);
    let Import { name, key, certainty, other_key, .. } = state.importing.queue.remove(0);
    let name = if name.trim().is_empty() { default_name(side) } else { name.trim() }.to_owned();
    let notices = sheet.notices.clone();
    let mut grid = sheet.grid.clone();
    if joins_integers {
        grid.restore_integers(key);
    }
    let rekey = other_key.map(|key| (side.other(), Edit::Key(key)));
    let mut edits = [(side, Edit::Replace { name, grid, key })].into_iter().chain(rekey);
    if edits.try_for_each(|(side, edit)| scenario.edit(side, edit)).is_ok() {
        scenario.tables[side].notices = notices;
        let is_guessed = Both::around(side, certainty != Certainty::Chosen, is_other_guessed);
        let guessed_grid = |side: Side| match &scenario.tables[side].source {
            Source::Rows(grid) if is_guessed[side] => Some((Rc::downgrade(grid), scenario.tables[side].key.clone())),
            _ => None,
        };
        state.importing.guessed = Side::BOTH.into_iter().filter_map(guessed_grid).collect();
        let leaves_lesson = state.session.origin.is_some() && state.teaching.writing.is_none();
        // A switch that a lesson turned off would drop rows of the user's own join.
        let scenario = if state.importing.has_lessons_switches { scenario.unbroken() } else { scenario };
        editing::replace(state, scenario, Reach::Import);
        state.importing.awaits_second_table = leaves_lesson;
    }
    state.importing.next_side = side.other();
    state.layout.shows_data = !state.layout.is_bare();
    preview_next(state);
}
