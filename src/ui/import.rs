//! A table on its way in from a paste or a file, while its preview is open.

use super::action::{Action, Dialog};
use super::dispatch;
use super::model::Model;
use crate::data::import::{self, Separator, Sheet};
use crate::data::{Cell, Side};
use crate::scenario::{Edit, NoFiles, Scenario, Source, TableSpec, limits};
use crate::text::{Data, Phrase, Problem};
use gloo::events::EventListener;
use std::rc::Rc;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{ClipboardEvent, DragEvent, Element, Event, File, FileList, FileReader};

/// Enough of a table to guess the key by.
const SAMPLE_ROWS: usize = 100;
const SAMPLE_COLUMNS: usize = 12;

#[derive(Clone)]
pub enum ImportAction {
    /// With no side, the one that was not brought in last.
    Paste(Option<Side>, String),
    Open(Option<Side>, Vec<File>),
    /// The text, as it is typed or decoded; nothing if the file could not be read.
    Text(Option<String>),
    Side(Side),
    Name(String),
    Separator(Separator),
    Header(bool),
    Encoding(&'static str),
    Key(usize),
    Accept,
}

pub struct Import {
    pub side: Side,
    pub name: String,
    pub file: Option<File>,
    pub encoding: &'static str,
    pub text: String,
    pub separator: Option<Separator>,
    pub header: bool,
    pub key: usize,
    /// A better key for the other table, to go with this one.
    pub other_key: Option<usize>,
    /// Nothing while there is no text yet.
    pub sheet: Option<Result<Sheet, Phrase>>,
    reading: Option<EventListener>,
}

impl Import {
    fn new(side: Side, file: Option<File>) -> Import {
        let name = file.as_ref().map(File::name).unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let name = if stem.trim().is_empty() { side.pick("R", "S") } else { stem }.to_owned();
        Import {
            side,
            name,
            file,
            encoding: "utf-8",
            text: String::new(),
            separator: None,
            header: true,
            key: 0,
            other_key: None,
            sheet: None,
            reading: None,
        }
    }

    fn decode(&mut self) {
        let Some(file) = &self.file else { return };
        if file.size() > limits::FILE_BYTES as f64 {
            return self.sheet = Some(Err(Problem::FileTooLarge { megabytes: limits::FILE_MEGABYTES }.phrase()));
        }
        let reader = FileReader::new().unwrap_throw();
        reader.read_as_text_with_label(file, self.encoding).unwrap_throw();
        let text = {
            let reader = reader.clone();
            move || reader.result().ok()?.as_string()
        };
        self.reading =
            Some(EventListener::new(&reader, "loadend", move |_| dispatch(Action::Import(ImportAction::Text(text())))));
        self.sheet = None;
    }

    fn read(&mut self, other: &TableSpec, may_rekey: bool) {
        let has_text = self.file.is_some() || !self.text.is_empty();
        self.sheet =
            has_text.then(|| import::read(&self.text, self.separator, self.header).map_err(|fault| fault.message()));
        if let Some(Ok(sheet)) = &self.sheet {
            let (key, other_key) = likeliest_keys(&sheet.columns, &sheet.rows, other, may_rekey);
            (self.key, self.other_key) = (key, Some(other_key).filter(|&at| at != other.key_column()));
        }
    }
}

/// The columns of the sheet and of the other table that look most like a pair of keys: those that share the most values,
/// better still under one name. The other table's key counts double, as it may have been chosen.
fn likeliest_keys(columns: &[String], rows: &[Vec<Cell>], other: &TableSpec, may_rekey: bool) -> (usize, usize) {
    let Source::Rows(grid) = &other.source else { return (0, 0) };
    let mut best = (0, (0, grid.key));
    for theirs in (0..grid.columns.len().min(SAMPLE_COLUMNS)).filter(|_| may_rekey).chain([grid.key]) {
        for ours in 0..columns.len().min(SAMPLE_COLUMNS) {
            let is_shared =
                |cell: &Cell| *cell != Cell::Null && grid.rows.iter().take(SAMPLE_ROWS).any(|row| row[theirs] == *cell);
            let shared = rows.iter().take(SAMPLE_ROWS).filter(|row| is_shared(&row[ours])).count();
            let same_name = usize::from(columns[ours].eq_ignore_ascii_case(&grid.columns[theirs]));
            let score = (2 * shared + same_name) * (1 + usize::from(theirs == grid.key));
            if score > best.0 {
                best = (score, (ours, theirs));
            }
        }
    }
    best.1
}

impl Model {
    pub fn import(&mut self, action: ImportAction) {
        let next_side = self.imports.first().map_or(self.next_import, |import| import.side);
        match action {
            ImportAction::Paste(side, text) => {
                self.imports = vec![Import::new(side.unwrap_or(next_side), None)];
                self.preview();
                self.import(ImportAction::Text(Some(text)));
            }
            ImportAction::Open(side, files) => {
                let first = side.unwrap_or(if files.len() > 1 { Side::Left } else { next_side });
                self.imports = [first, first.other()]
                    .into_iter()
                    .zip(files)
                    .map(|(side, file)| Import::new(side, Some(file)))
                    .collect();
                self.preview();
            }
            ImportAction::Accept => self.accept(),
            change => self.adjust(change),
        }
    }

    fn preview(&mut self) {
        self.imports.iter_mut().take(1).for_each(Import::decode);
        (self.dialog, self.draft, self.playing) = ((!self.imports.is_empty()).then_some(Dialog::Import), None, None);
    }

    fn adjust(&mut self, change: ImportAction) {
        let Some(import) = self.imports.first_mut() else { return };
        match change {
            ImportAction::Text(None) => return import.sheet = Some(Err(Data::Unreadable.phrase())),
            ImportAction::Text(Some(text)) if import.file.is_some() && text.trim_start().starts_with('{') => {
                return match Scenario::from_json(&text, &NoFiles) {
                    Ok(scenario) => {
                        self.imports.clear();
                        self.open(scenario, None);
                    }
                    Err(refusal) => import.sheet = Some(Err(refusal.message)),
                };
            }
            ImportAction::Text(Some(text)) => import.text = text,
            ImportAction::Separator(separator) => import.separator = Some(separator),
            ImportAction::Header(header) => import.header = header,
            ImportAction::Encoding(encoding) => {
                import.encoding = encoding;
                return import.decode();
            }
            ImportAction::Side(side) => {
                if import.name == import.side.pick("R", "S") {
                    import.name = side.pick("R", "S").to_owned();
                }
                return import.side = side;
            }
            ImportAction::Name(name) => return import.name = name,
            ImportAction::Key(key) => return (import.key, import.other_key) = (key, None),
            _ => return,
        }
        import.read(&self.session.scenario.tables[import.side.other()], self.awaits_second_table);
    }

    fn accept(&mut self) {
        if !matches!(self.imports.first(), Some(Import { sheet: Some(Ok(_)), .. })) {
            return;
        }
        let Import { side, name, key, other_key, sheet: Some(Ok(mut sheet)), .. } = self.imports.remove(0) else {
            return;
        };
        let mut scenario = self.session.scenario.clone();
        scenario.notices = std::mem::take(&mut sheet.notices);
        let name = if name.trim().is_empty() { side.pick("R", "S") } else { name.trim() }.to_owned();
        if scenario.tables[side].edit(Edit::Replace { name, grid: Rc::new(sheet.keyed_on(key)) }).is_ok() {
            let is_first = self.lesson().is_some();
            _ = other_key.map(|key| scenario.tables[side.other()].edit(Edit::Key(key)));
            self.replace(scenario, true);
            self.awaits_second_table = is_first;
        }
        (self.next_import, self.first_rows[side]) = (side.other(), 0);
        self.shows_data = !self.is_embedded && !self.is_presenting;
        self.library.refresh();
        self.preview();
    }
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect()
}

/// The table whose card an event happened in.
fn side_at(event: &Event) -> Option<Side> {
    let card = event.target()?.dyn_into::<Element>().ok()?.closest("[data-side]").ok()??;
    Side::BOTH.into_iter().find(|side| card.get_attribute("data-side").as_deref() == Some(side.field()))
}

/// Several lines pasted anywhere are a table, except in a field that takes them itself.
pub fn pasted(event: &Event) -> Option<Action> {
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    let in_dialog =
        event.target()?.dyn_into::<Element>().is_ok_and(|target| matches!(target.closest("dialog"), Ok(Some(_))));
    (text.trim().contains(['\n', '\r']) && !in_dialog).then(|| {
        event.prevent_default();
        Action::Import(ImportAction::Paste(side_at(event), text))
    })
}

pub fn dragged(event: &Event) -> Option<Action> {
    if event.dyn_ref::<DragEvent>()?.data_transfer()?.types().includes(&"Files".into(), 0) {
        event.prevent_default();
    }
    None
}

pub fn dropped(event: &Event) -> Option<Action> {
    let files = files(event.dyn_ref::<DragEvent>()?.data_transfer()?.files());
    (!files.is_empty()).then(|| {
        event.prevent_default();
        Action::Import(ImportAction::Open(side_at(event), files))
    })
}
