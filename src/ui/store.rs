//! Holds the state, and carries out the effects of each action.
//!
//! The store does not use Yew's `use_reducer`, because `window.joinscope` must see an action's result before the next
//! render.

use super::turns::BackgroundTask;
use super::worker::Worker;
use super::{browser, crash, reading};
use crate::app::importing::ImportAction;
use crate::app::labs::LabAction;
use crate::app::state::imports::FileInfo;
use crate::app::state::library;
use crate::app::work::WorkerSlot;
use crate::app::{self, Action, Effect, State};
use crate::data::Shared;
use crate::data::Side;
use crate::scenario::Refusal;
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;
use web_sys::File;
use yew::Callback;

/// Safari allows a hundred changes of address in thirty seconds.
const ADDRESS_PAUSE_MILLISECONDS: u32 = 320;

#[derive(Clone, PartialEq)]
pub struct Store(Shared<Inner>);

struct Inner {
    state: RefCell<Shared<State>>,
    pending: RefCell<PendingWork>,
    on_change: RefCell<Callback<()>>,
}

/// The work that is in progress in the browser. Dropping a timer, a worker or a task stops it.
#[derive(Default)]
struct PendingWork {
    address_pause: Option<Timeout>,
    workers: HashMap<WorkerSlot, Worker>,
    on_run_end: Option<Callback<Result<(), Refusal>>>,
    files: Vec<File>,
    reading_file: Option<BackgroundTask>,
    reading_rows: Option<BackgroundTask>,
    reading_hand_ins: Vec<BackgroundTask>,
}

impl Store {
    pub fn new(state: State) -> Store {
        let state = RefCell::new(Shared::new(state));
        Store(Shared::new(Inner { state, pending: RefCell::default(), on_change: RefCell::default() }))
    }

    pub fn state(&self) -> Shared<State> {
        self.0.state.borrow().clone()
    }

    pub fn subscribe(&self, on_change: Callback<()>) {
        self.0.on_change.replace(on_change);
    }

    pub fn dispatch(&self, action: Action) {
        if crash::has_happened() {
            return;
        }
        let mut actions = VecDeque::from([action]);
        while let Some(action) = actions.pop_front() {
            let effects = self.update(action);
            actions.extend(effects.into_iter().filter_map(|effect| self.perform(effect)));
        }
        crash::note(&self.state());
        self.0.on_change.borrow().emit(());
    }

    fn update(&self, action: Action) -> Vec<Effect> {
        let mut state = self.0.state.borrow_mut();
        let state = state.make_mut();
        state.now = js_sys::Date::now() as u64;
        app::update(state, action)
    }

    /// Starts importing files. The store keeps the files, and the state refers to them by index.
    pub fn open_files(&self, side: Option<Side>, files: Vec<File>) {
        if self.state().takes_hand_ins(files.iter().map(File::name)) {
            return self.0.pending.borrow_mut().reading_hand_ins.push(self.read_hand_ins(files));
        }
        let info = |(index, file): (usize, &File)| FileInfo { index, name: file.name(), bytes: file.size() as u64 };
        let infos = files.iter().enumerate().map(info).collect();
        self.0.pending.borrow_mut().files = files;
        self.dispatch(Action::Import(ImportAction::Open(side, infos)));
    }

    fn read_hand_ins(&self, files: Vec<File>) -> BackgroundTask {
        let store = self.clone();
        let on_read = move |files| store.dispatch(Action::Lab(LabAction::Files(files)));
        BackgroundTask::start(async move |mut turns| reading::hand_ins(&files, &mut turns).await, on_read)
    }

    /// Sets the callback that receives the result of the run that is in progress.
    pub fn on_run_end(&self, handle_reply: Callback<Result<(), Refusal>>) {
        self.0.pending.borrow_mut().on_run_end = Some(handle_reply);
    }

    /// Carries out an effect. Returns the action that answers it, if the answer is known at once.
    fn perform(&self, effect: Effect) -> Option<Action> {
        let (mut pending, store) = (self.0.pending.borrow_mut(), self.clone());
        match effect {
            Effect::WriteAddress { fragment, adds_entry, has_saved_document } => {
                browser::write_address(&fragment, adds_entry, has_saved_document);
                let end_pause = move || store.dispatch(Action::AddressPauseOver);
                pending.address_pause = Some(Timeout::new(ADDRESS_PAUSE_MILLISECONDS, end_pause));
            }
            Effect::SaveTables(why, text) => {
                return Some(Action::TablesSaved(why, browser::store(library::KEY, &text).then_some(text)));
            }
            Effect::Remember(key, text) => _ = browser::store(key, &text),
            Effect::SaveLabs(key, text) => return Some(Action::Lab(LabAction::Saved(browser::store(key, &text)))),
            Effect::FullScreen(is_on) => browser::set_full_screen(is_on),
            Effect::Start(slot, request) => {
                let on_reply = Rc::new(move |reply| store.dispatch(Action::Reply(slot, reply)));
                pending.workers.insert(slot, Worker::start(request, on_reply));
            }
            Effect::Stop(slot) => {
                pending.workers.remove(&slot);
            }
            Effect::RunEnded(end) => pending.on_run_end.take()?.emit(end),
            Effect::ReadFile { index, encoding } => {
                let on_read = move |text| store.dispatch(Action::Import(ImportAction::FileRead(text)));
                let file = pending.files[index].clone();
                let read = async move |mut turns| reading::file(&file, encoding, &mut turns).await;
                pending.reading_file = Some(BackgroundTask::start(read, on_read));
            }
            Effect::ReadHandIns => {
                let reading = self.read_hand_ins(pending.files.clone());
                pending.reading_hand_ins.push(reading);
            }
            Effect::ReadRows { text, format, with_profiles } => {
                let on_read = move |table| store.dispatch(Action::Import(ImportAction::RowsRead(table)));
                let read =
                    async move |mut turns| reading::table(&text, &format, with_profiles, &mut turns).await.transpose();
                pending.reading_rows = Some(BackgroundTask::start(read, on_read));
            }
            Effect::RunScript(text, tables) => {
                let on_end = move |loaded| store.dispatch(Action::Import(ImportAction::ScriptRun(loaded)));
                let run = async move |mut turns| reading::script(&text, tables, &mut turns).await.transpose();
                pending.reading_rows = Some(BackgroundTask::start(run, on_end));
            }
            Effect::Download { name, media_type, text } => browser::download(name, media_type, &text),
        }
        None
    }
}
