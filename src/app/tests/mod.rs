//! The page's logic, driven as a user would, in a browser that is only a history, a storage and two idle workers.

mod address;
mod controls;
mod either_kind;
mod homework;
mod importing;
mod keys;
mod playing;
mod predicting;
mod presenting;
mod progress;
mod queries;
mod saving;
mod teaching;
mod undoing;
mod workers;

use super::address::View;
use super::change::Change;
use super::importing::ImportAction;
use super::state::imports::{FileInfo, Preview};
use super::work::{Lane, Reply, Request};
use super::{Action, Effect, State, update};
use crate::data::{Cell, Side, import};
use crate::scenario::{Book, Edit, GridEdit, NoFiles, Refusal, Scenario, Source};
use crate::text::Language;
use std::cell::RefCell;
use std::collections::HashMap;

struct Tab {
    state: State,
    history: Vec<String>,
    /// What the page has noted beside each address that it wrote.
    marks: HashMap<String, bool>,
    storage: String,
    progress: String,
    /// The most bytes that the storage takes.
    quota: usize,
    workers: HashMap<Lane, Request>,
    run_ends: Vec<Result<(), Refusal>>,
    files: Vec<String>,
    /// Those that nothing here answers.
    other_effects: Vec<Effect>,
}

impl Tab {
    fn at(fragment: &str) -> Tab {
        Tab::with_storage(fragment, "")
    }

    /// With no fragment, on the rewind lesson.
    fn with_storage(fragment: &str, storage: &str) -> Tab {
        Tab::visiting(if fragment.is_empty() { "#example=rewind" } else { fragment }, storage, "")
    }

    fn visiting(fragment: &str, storage: &str, progress: &str) -> Tab {
        let mut tab = Tab {
            state: State::new(Language::English, Book::Cmu, storage, progress),
            history: Vec::new(),
            marks: HashMap::new(),
            storage: storage.into(),
            progress: progress.into(),
            quota: 5_000_000,
            workers: HashMap::new(),
            run_ends: Vec::new(),
            files: Vec::new(),
            other_effects: Vec::new(),
        };
        tab.go(fragment);
        tab
    }

    fn act(&mut self, action: Action) -> &mut Tab {
        let effects = update(&mut self.state, action);
        let answers: Vec<Action> = effects.into_iter().filter_map(|effect| self.perform(effect)).collect();
        answers.into_iter().fold(self, Tab::act)
    }

    fn perform(&mut self, effect: Effect) -> Option<Action> {
        match effect {
            Effect::WriteAddress { fragment, adds_entry, has_saved_material } => {
                self.marks.insert(fragment.to_string(), has_saved_material);
                if !adds_entry {
                    self.history.pop();
                }
                self.history.push(fragment.to_string());
            }
            Effect::SaveTables(why, text) if text.len() > self.quota => return Some(Action::TablesSaved(why, None)),
            Effect::SaveTables(why, text) => {
                self.storage = text.clone();
                return Some(Action::TablesSaved(why, Some(text)));
            }
            Effect::Remember(super::state::progress::KEY, text) => self.progress = text,
            Effect::Start(lane, request) => _ = self.workers.insert(lane, request),
            Effect::Stop(lane) => _ = self.workers.remove(&lane),
            Effect::RunEnded(end) => self.run_ends.push(end),
            Effect::ReadFile { index, .. } => {
                return Some(Action::Import(ImportAction::FileRead(Some(self.files[index].clone()))));
            }
            other => self.other_effects.push(other),
        }
        None
    }

    /// Lets a worker do all of its work.
    fn finish(&mut self, lane: Lane) -> &mut Tab {
        let replies = RefCell::new(Vec::new());
        Request::from_parts(self.workers[&lane].clone().into_parts()).unwrap().perform(|reply| {
            let mut sent: Reply = postcard::from_bytes(&postcard::to_allocvec(&reply).unwrap()).unwrap();
            if let (Reply::Ran(Ok(sent)), Reply::Ran(Ok(ran))) = (&mut sent, reply) {
                sent.outcome.log.packed = ran.outcome.log.packed;
            }
            replies.borrow_mut().push(sent);
        });
        replies.into_inner().into_iter().fold(self, |tab, reply| tab.act(Action::Reply(lane, reply)))
    }

    /// Reads the long text that was last asked for.
    fn finish_reading(&mut self) -> &mut Tab {
        let read = match self.other_effects.pop() {
            Some(Effect::ReadRows { text, format, .. }) => {
                ImportAction::RowsRead(import::read(&text, &format).map(|sheet| (sheet, Vec::new())))
            }
            Some(Effect::RunScript(text, tables)) => ImportAction::ScriptRun(crate::query::script::load(&text, tables)),
            _ => panic!("nothing to read"),
        };
        self.import(read)
    }

    fn finish_any(&mut self, lane: Lane) -> &mut Tab {
        if self.workers.contains_key(&lane) { self.finish(lane) } else { self }
    }

    fn wait(&mut self) -> &mut Tab {
        self.act(Action::AddressPauseOver)
    }

    fn go(&mut self, fragment: &str) -> &mut Tab {
        self.history.push(fragment.into());
        self.act(Action::Navigated(fragment.into()))
    }

    fn back(&mut self) -> &mut Tab {
        self.history.pop();
        let fragment = self.fragment().to_owned();
        match self.marks.get(&fragment) {
            Some(&has_saved_material) => self.act(Action::Returned { fragment, has_saved_material }),
            None => self.act(Action::Navigated(fragment)),
        }
    }

    fn reloaded(&self) -> Tab {
        Tab::with_storage(self.fragment(), &self.storage)
    }

    fn change(&mut self, change: Change) -> &mut Tab {
        self.act(Action::Change(change))
    }

    fn type_keys(&mut self, side: Side, keys: &str) -> &mut Tab {
        self.act(Action::edit(side, Edit::Keys(keys.into())))
    }

    fn type_cell(&mut self, row: usize, text: &str) -> &mut Tab {
        self.act(Action::edit(Side::Left, Edit::Grid(GridEdit::SetCell { row, column: 0, text: text.into() })))
    }

    fn load(&mut self, json: &str) -> &mut Tab {
        self.act(Action::Load(Scenario::from_json(json, &NoFiles).unwrap().into()))
    }

    fn import(&mut self, action: ImportAction) -> &mut Tab {
        self.act(Action::Import(action))
    }

    fn paste(&mut self, text: &str) -> &mut Tab {
        self.import(ImportAction::Paste(None, text.into()))
    }

    fn accept(&mut self) -> &mut Tab {
        self.import(ImportAction::Accept)
    }

    fn drop_files(&mut self, files: &[(&str, &str)]) -> &mut Tab {
        self.files = files.iter().map(|(_, text)| text.to_string()).collect();
        let info = |(index, (name, text)): (usize, &(&str, &str))| FileInfo {
            index,
            name: name.to_string(),
            bytes: text.len() as u64,
        };
        self.import(ImportAction::Open(None, files.iter().enumerate().map(info).collect()))
    }

    fn fragment(&self) -> &str {
        self.history.last().unwrap()
    }

    fn scenario(&self) -> &Scenario {
        self.state.session.join().unwrap()
    }

    fn step(&self) -> u32 {
        self.state.session.step
    }

    fn last_step(&self) -> u32 {
        self.state.session.join_run().unwrap().last_step()
    }

    fn keys(&self, side: Side) -> String {
        let Source::Rows(grid) = &self.scenario().tables[side].source else { panic!("generated") };
        grid.rows.iter().map(|row| Cell::shown(&row[self.scenario().tables[side].key[0]])).collect::<Vec<_>>().join(" ")
    }

    /// Why the preview has refused what it was given.
    fn refused(&self) -> String {
        let Preview::Refused(message) = &self.state.importing.queue[0].preview else { panic!("not refused") };
        message.plain(Language::English)
    }

    fn warning(&self) -> String {
        self.state.warning().map(|warning| warning.message.plain(Language::English)).unwrap_or_default()
    }
}

/// Too many rows to run without a worker.
const LARGE: &str = r#"{"algorithm": "sort-merge", "frames": 20,
    "left": {"generate": {"keys": "cycle", "rows": 1500}, "rows_per_page": 100},
    "right": {"generate": {"keys": "cycle", "rows": 600}, "rows_per_page": 100}}"#;
