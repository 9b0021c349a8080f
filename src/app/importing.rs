//! A table on its way in from a paste or a file, while its preview is open.

use super::change::Reach;
use super::key_guess::likeliest_keys;
use super::{Dialog, Effect, State, editing};
use crate::data::Side;
use crate::data::import::{self, Separator, Sheet};
use crate::scenario::{Edit, NoFiles, Scenario, TableSpec, limits};
use crate::text::{Data, Phrase, Problem};
use std::rc::Rc;

#[derive(Clone)]
pub enum ImportAction {
    /// With no side, the one that was not brought in last.
    Paste(Option<Side>, String),
    Open(Option<Side>, Vec<FileInfo>),
    /// The decoded text, or nothing if the file could not be read.
    FileRead(Option<String>),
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
    next_side: Side,
    /// One table has been brought in, and the other is still a lesson's.
    pub awaits_second_table: bool,
}

#[derive(Clone)]
pub struct Import {
    pub side: Side,
    pub name: String,
    pub file: Option<FileInfo>,
    pub encoding: &'static str,
    pub text: Rc<str>,
    pub separator: Option<Separator>,
    pub header: bool,
    pub key: usize,
    /// A better key for the other table, to go with this one.
    pub other_key: Option<usize>,
    /// Nothing while there is no text yet.
    pub sheet: Option<Result<Rc<Sheet>, Phrase>>,
}

impl Default for Importing {
    fn default() -> Importing {
        Importing { queue: Vec::new(), next_side: Side::Left, awaits_second_table: false }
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
            separator: None,
            header: true,
            key: 0,
            other_key: None,
            sheet: None,
        }
    }

    fn decode(&mut self, effects: &mut Vec<Effect>) {
        let Some(file) = &self.file else { return };
        if file.bytes > limits::FILE_BYTES {
            self.sheet = Some(Err(Problem::FileTooLarge { megabytes: limits::FILE_MEGABYTES }.phrase()));
        } else {
            self.sheet = None;
            effects.push(Effect::ReadFile { index: file.index, encoding: self.encoding });
        }
    }

    fn read(&mut self, other: &TableSpec, may_rekey: bool) {
        let has_text = self.file.is_some() || !self.text.is_empty();
        let read = || import::read(&self.text, self.separator, self.header);
        self.sheet = has_text.then(|| read().map(Rc::new).map_err(|fault| fault.message()));
        if let Some(Ok(sheet)) = &self.sheet {
            let (key, other_key) = likeliest_keys(sheet, other, may_rekey);
            self.key = key;
            self.other_key = Some(other_key).filter(|&column| column != other.key_column());
        }
    }
}

fn default_name(side: Side) -> &'static str {
    side.pick("R", "S")
}

pub(super) fn apply(state: &mut State, action: ImportAction) {
    let next_side = state.importing.queue.first().map_or(state.importing.next_side, |import| import.side);
    match action {
        ImportAction::Paste(side, text) => {
            state.importing.queue = vec![Import::new(side.unwrap_or(next_side), None)];
            preview_next(state);
            adjust(state, Adjustment::Text(text));
        }
        ImportAction::Open(side, files) => {
            let first = side.unwrap_or(if files.len() > 1 { Side::Left } else { next_side });
            let sided = [first, first.other()].into_iter().zip(files);
            state.importing.queue = sided.map(|(side, file)| Import::new(side, Some(file))).collect();
            preview_next(state);
        }
        ImportAction::FileRead(text) => take_file(state, text),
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
    let is_waiting = |import: &&mut Import| import.file.is_some() && import.sheet.is_none();
    let Some(import) = state.importing.queue.first_mut().filter(is_waiting) else { return };
    match text {
        None => import.sheet = Some(Err(Data::Unreadable.phrase())),
        Some(text) if text.trim_start().starts_with('{') => match Scenario::from_json(&text, &NoFiles) {
            Ok(scenario) => {
                state.importing.queue.clear();
                editing::open(state, scenario, None);
            }
            Err(refusal) => import.sheet = Some(Err(refusal.message)),
        },
        Some(text) => adjust(state, Adjustment::Text(text)),
    }
}

fn adjust(state: &mut State, adjustment: Adjustment) {
    let Some(import) = state.importing.queue.first_mut() else { return };
    let (tables, may_rekey) = (&state.session.scenario.tables, state.importing.awaits_second_table);
    let read = |import: &mut Import| import.read(&tables[import.side.other()], may_rekey);
    match adjustment {
        Adjustment::Text(text) => {
            import.text = text.into();
            read(import);
        }
        Adjustment::Separator(separator) => {
            import.separator = Some(separator);
            read(import);
        }
        Adjustment::Header(header) => {
            import.header = header;
            read(import);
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
        }
        Adjustment::Name(name) => import.name = name,
        Adjustment::Key(key) => (import.key, import.other_key) = (key, None),
    }
}

fn accept(state: &mut State) {
    let Some(Import { sheet: Some(Ok(sheet)), .. }) = state.importing.queue.first().cloned() else { return };
    let Import { side, name, key, other_key, .. } = state.importing.queue.remove(0);
    let mut scenario = Scenario::clone(&state.session.scenario);
    scenario.notices = sheet.notices.clone();
    let name = if name.trim().is_empty() { default_name(side) } else { name.trim() }.to_owned();
    let grid = Rc::new(Rc::unwrap_or_clone(sheet).keyed_on(key));
    let rekey = other_key.map(|key| (side.other(), Edit::Key(key)));
    let mut edits = [(side, Edit::Replace { name, grid })].into_iter().chain(rekey);
    if edits.try_for_each(|(side, edit)| scenario.tables[side].edit(edit)).is_ok() {
        let is_first = state.session.origin.is_some();
        editing::replace(state, scenario, Reach::Import);
        state.importing.awaits_second_table = is_first;
    }
    state.importing.next_side = side.other();
    state.layout.shows_data = !state.layout.is_bare();
    preview_next(state);
}
