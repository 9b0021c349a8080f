//! The page's state, and the one reducer that changes it.

use super::action::{Action, Change, Dialog, Download};
use super::import::Import;
use super::library::Library;
use super::navigation::Navigation;
use super::session::{Landing, Session};
use super::worker::{self, Job, Reply, Task, Worker};
use super::{browser, dispatch, svg};
use crate::address::View;
use crate::joins::Sizes;
use crate::lessons::{self, Lesson};
use crate::scenario::{Algorithm, Distribution, Edit, Generator, Scenario};
use crate::side::{Both, Side};
use crate::study::compare::Comparison;
use crate::study::homework::Question;
use crate::study::quiz::{self, Quiz};
use crate::tables::Tables;
use crate::text::{Language, Message, Phrase, Ui};
use crate::trace::Stride;
use gloo::timers::callback::Interval;

/// Each speed's name, and its milliseconds a step.
pub const SPEEDS: [(&str, u32); 5] = [("½×", 3_000), ("1×", 1_500), ("2×", 750), ("5×", 300), ("30×", 50)];
const UNDO_STEPS: usize = 100;
/// Undo keeps fewer steps of larger tables.
const UNDO_ROWS: usize = 2_000_000;

pub struct Model {
    pub session: Session,
    pub navigation: Navigation,
    pub library: Library,
    pub undo: Vec<(Scenario, Option<&'static Lesson>)>,

    pub view: View,
    pub dialog: Option<Dialog>,
    pub language: Language,
    pub room: Option<(i32, i32)>,
    pub is_presenting: bool,
    pub is_embedded: bool,
    pub shows_data: bool,
    pub shows_more: bool,
    pub message: Option<Phrase>,
    pub peek: Option<String>,
    /// A field's id, and what is typed in it.
    pub draft: Option<(String, String)>,
    pub first_rows: Both<usize>,
    /// Those still to be previewed.
    pub imports: Vec<Import>,
    pub next_import: Side,

    pub stride: Stride,
    pub speed: usize,
    pub playing: Option<Interval>,

    pub seed: u32,
    pub quiz: Option<Quiz>,
    pub comparison: Option<Comparison>,
    pub counting: Option<Worker>,
    /// A homework question that is too large to run.
    pub too_large: Option<Question>,
    pub index_cost: Option<u32>,
}

impl Model {
    pub fn new() -> Model {
        browser::apply_theme();
        Model {
            session: Session::new(lessons::opening().scenario()),
            navigation: Navigation::default(),
            library: Library::default(),
            undo: Vec::new(),
            view: View::Watch,
            dialog: None,
            language: browser::preferred_language(),
            room: None,
            is_presenting: false,
            is_embedded: false,
            shows_data: false,
            shows_more: false,
            message: None,
            peek: None,
            draft: None,
            first_rows: Both::default(),
            imports: Vec::new(),
            next_import: Side::Left,
            stride: Stride::Row,
            speed: 1,
            playing: None,
            seed: 0,
            quiz: None,
            comparison: None,
            counting: None,
            too_large: None,
            index_cost: None,
        }
    }

    pub fn update(&mut self, action: Action) {
        match action {
            Action::Redraw => {}
            Action::Room(room) => self.room = Some(room),
            Action::FollowAddress => self.follow_address(),
            Action::WriteAddress => return self.write_address(),
            Action::Show(view) => self.show(view),
            Action::Dialog(dialog) => {
                (self.dialog, self.playing, self.message) = (dialog, None, None);
                self.imports.clear();
            }
            Action::Present(on) if on != self.is_presenting => {
                self.is_presenting = on;
                self.shows_data = false;
                browser::set_full_screen(on);
            }
            Action::Present(_) => {}
            Action::ToggleLanguage => {
                self.language = Language::ALL[(self.language as usize + 1) % Language::ALL.len()];
                browser::prefer_language(self.language);
            }
            Action::ToggleTheme => browser::toggle_theme(),
            Action::ToggleData => {
                self.shows_data ^= true;
                self.library.refresh();
            }
            Action::ToggleMore => self.shows_more ^= true,
            Action::Say(message) => self.message = message,
            Action::Peek(text) => self.peek = text,
            Action::Draft(draft) => self.draft = draft,

            Action::Step { forward, stride } => self.step(forward, stride.unwrap_or(self.stride)),
            Action::Seek(step) if self.quiz.is_none() => {
                self.playing = None;
                self.session.seek(step);
            }
            Action::Seek(_) => {}
            Action::Stride(stride) => self.stride = stride,
            Action::TogglePlay if self.playing.take().is_none() => self.play(),
            Action::TogglePlay => {}
            Action::Speed(speed) => {
                self.speed = speed;
                self.playing.take().into_iter().for_each(|_| self.play());
            }
            Action::Tick => {
                let playing = self.playing.take();
                self.step(true, self.stride);
                self.playing =
                    playing.filter(|_| self.session.run().is_none_or(|run| self.session.step < run.last_step()));
            }

            Action::Lesson(lesson) => self.open(lesson.scenario(), Some(lesson)),
            Action::Try => self.session.lesson.into_iter().for_each(|(lesson, _)| self.replace(lesson.tried(), false)),
            Action::Change(change) => self.change(change),
            Action::Undo => self.undo(),
            Action::OpenSaved(at) => self.library.open(at).into_iter().for_each(|scenario| self.open(scenario, None)),
            Action::Import(action) => self.import(action),
            Action::Scroll(side, row) => self.first_rows[side] = row,
            Action::Cancel if self.view == View::Compare => self.counting = None,
            Action::Cancel => self.session.cancel(),
            Action::RunAgain if self.view == View::Compare => self.comparison = None,
            Action::RunAgain => self.session.run_again(),
            Action::RunReply(reply) => self.session.hear(reply),

            Action::Compare { on_cluster } => self.compare(on_cluster),
            Action::CompareReply(reply) => self.hear_count(reply),
            Action::OpenVariant(variant) => {
                self.view = View::Watch;
                self.open(variant.of(&self.session.scenario), self.lesson());
            }
            Action::Homework(question) => {
                if question.can_run() {
                    self.remember();
                    self.start(question.scenario(&self.session.scenario), None, Landing::Step(0));
                }
                self.too_large = Some(question).filter(|question| !question.can_run());
            }
            Action::IndexCost(cost) => self.index_cost = cost,
            Action::GuessTotal(total) => self.quiz.iter_mut().for_each(|quiz| quiz.guess_total(total)),
            Action::Answer(choice) => self.quiz.iter_mut().for_each(|quiz| quiz.answer(choice)),
            Action::Problem(None) => self.quiz = None,
            Action::Problem(Some(seed)) => {
                self.open(quiz::fresh_problem(&self.session.scenario, seed), None);
                self.seed = seed;
            }

            Action::Copy(text) => browser::copy(&text),
            Action::Save(download) => self.save(download),
        }
        self.settle();
    }

    /// Brings what follows from the state into line with it.
    pub fn settle(&mut self) {
        if let (View::Predict, Some(run)) = (self.view, self.session.run()) {
            let step = self.quiz.get_or_insert_with(|| Quiz::new(run, self.seed)).step(run);
            self.session.step = step;
        }
        if self.view == View::Compare && self.comparison.is_none() {
            self.compare(self.session.scenario.algorithm.on_cluster());
        }
        self.keep_address();
    }

    pub fn lesson(&self) -> Option<&'static Lesson> {
        self.session.lesson.map(|(lesson, _)| lesson)
    }

    pub fn show(&mut self, view: View) {
        (self.view, self.quiz, self.playing, self.too_large, self.peek) = (view, None, None, None, None);
        if view != View::Compare {
            (self.comparison, self.counting) = (None, None);
        }
    }

    fn step(&mut self, forward: bool, stride: Stride) {
        (self.playing, self.peek) = (None, None);
        match (&mut self.quiz, self.session.run()) {
            (Some(quiz), _) if forward => quiz.go_on(),
            (None, Some(run)) if self.view == View::Watch => {
                self.session.step = run.stop(self.session.step, stride, forward)
            }
            _ => {}
        }
    }

    fn play(&mut self) {
        if self.view == View::Watch {
            if self.session.run().is_some_and(|run| self.session.step == run.last_step()) {
                self.session.step = 0;
            }
            self.playing = Some(Interval::new(SPEEDS[self.speed].1, || dispatch(Action::Tick)));
        }
    }

    /// Starts on something else, as a new entry in the browser's history.
    pub fn open(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>) {
        self.write_address();
        self.navigation.add_entry();
        self.remember();
        (self.dialog, self.playing, self.too_large, self.seed) = (None, None, None, 0);
        self.start(scenario, lesson, Landing::Step(0));
        self.library.recognise(&self.session.scenario);
    }

    pub fn start(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>, landing: Landing) {
        (self.quiz, self.comparison, self.counting, self.message, self.peek) = (None, None, None, None, None);
        self.navigation.forget_link();
        self.session.start(scenario, lesson, landing);
    }

    /// Runs a changed scenario from the same place. Changed data makes the tables the user's own.
    pub fn replace(&mut self, scenario: Scenario, changes_data: bool) {
        let (before, lesson) = (self.session.run().map(|run| run.outcome.io.total()), self.lesson());
        let same_algorithm = scenario.algorithm == self.session.scenario.algorithm;
        let landing = if same_algorithm && !changes_data { self.session.place() } else { Landing::Step(0) };
        if changes_data && lesson.is_some() {
            self.write_address();
            self.navigation.add_entry();
        }
        let total_before = before.or(self.session.total_before).filter(|_| !changes_data);
        self.remember();
        self.start(scenario, lesson.filter(|_| !changes_data), landing);
        self.session.total_before = total_before;
        if (changes_data || self.library.is_own()) && !self.library.save(&self.session.scenario) {
            self.message = Some(Ui::CannotSave.phrase());
        }
    }

    fn change(&mut self, change: Change) {
        let mut scenario = self.session.scenario.clone();
        let changes_data =
            matches!(&change, Change::Table(_, edit) if edit.changes_data()) || matches!(change, Change::Generate);
        let edited = match change {
            Change::Table(side, edit) => scenario.tables[side].edit(edit),
            Change::Generate => Side::BOTH.into_iter().try_for_each(|side| {
                let generator = Generator {
                    keys: Distribution::Uniform,
                    seed: 1 + side as u64,
                    offset: 1,
                    ..Generator::cycle(side.pick(8, 10), 8)
                };
                scenario.tables[side].edit(Edit::Generate(generator))
            }),
            other => Ok(scenario = changed(scenario, other)),
        };
        match edited {
            Ok(()) if scenario == self.session.scenario => {}
            Ok(()) => self.replace(scenario, changes_data),
            Err(message) => self.message = Some(message),
        }
    }

    fn remember(&mut self) {
        self.undo.push((self.session.scenario.clone(), self.lesson()));
        let listed = |(scenario, _): &(Scenario, _)| scenario.listed_rows();
        while self.undo.len() > UNDO_STEPS
            || self.undo.len() > 1 && self.undo.iter().map(listed).sum::<usize>() > UNDO_ROWS
        {
            self.undo.remove(0);
        }
    }

    fn undo(&mut self) {
        let Some((scenario, lesson)) = self.undo.pop() else { return };
        let shares_a_table = Side::BOTH.iter().any(|&side| {
            Side::BOTH.iter().any(|&other| scenario.tables[side].source == self.session.scenario.tables[other].source)
        });
        self.draft = None;
        self.start(scenario, lesson, Landing::Step(0));
        // Undoing an edit is an edit; undoing the opening of other tables must not save over these.
        if self.library.is_own() && lesson.is_none() && shares_a_table {
            self.library.save(&self.session.scenario);
        } else {
            self.library.recognise(&self.session.scenario);
        }
    }

    fn compare(&mut self, on_cluster: bool) {
        let scenario = &self.session.scenario;
        let sizes = self
            .session
            .run()
            .map(|run| Sizes::of(&run.tables))
            .or_else(|| Some(Sizes::of(&Tables::new(scenario).ok()?)));
        self.counting = None;
        self.comparison = sizes.map(|sizes| Comparison::plan(scenario.clone(), sizes, on_cluster));
        let Some(comparison) = &mut self.comparison else { return };
        if worker::is_quick(scenario) {
            comparison.counts = comparison.variants.iter().map(|variant| variant.count(scenario, &|_| ())).collect();
        } else {
            let job = Job::new(scenario, Task::Count(comparison.variants.clone()));
            self.counting = Some(Worker::start(&job, Box::new(|reply| dispatch(Action::CompareReply(reply)))));
        }
    }

    fn hear_count(&mut self, reply: Reply) {
        let Some(comparison) = &mut self.comparison else { return };
        match reply {
            Reply::Progress(io) => comparison.counted_so_far = io,
            Reply::Counted(counted) => comparison.counts.push(counted),
            _ => comparison.counts.resize(comparison.variants.len(), Err(worker::failure())),
        }
        if comparison.is_done() {
            self.counting = None;
        }
    }

    fn save(&self, download: Download) {
        let (name, kind, text) = match (download, self.session.run()) {
            (Download::Scenario, _) => {
                ("scenario.json", "application/json", Some(self.session.scenario.to_value().to_string()))
            }
            (Download::Stage, _) => ("stage.svg", "image/svg+xml", svg::standalone()),
            (Download::Result, run) => ("result.csv", "text/csv", run.map(crate::download::csv)),
        };
        if let Some(text) = text {
            browser::download(&format!("joinscope-{name}"), kind, &text);
        }
    }
}

fn changed(mut scenario: Scenario, change: Change) -> Scenario {
    match change {
        Change::Algorithm(algorithm) => {
            scenario = scenario.under(algorithm);
            if matches!(algorithm, Algorithm::BucketMap | Algorithm::SortMergeBucket) {
                Side::BOTH.into_iter().for_each(|side| _ = scenario.tables[side].buckets.get_or_insert(2));
            }
        }
        Change::Frames(frames) => scenario = scenario.with_frames(frames),
        Change::RowsPerPage(rows) => Side::BOTH.into_iter().for_each(|side| scenario.tables[side].rows_per_page = rows),
        Change::Setting(setting, value) => {
            // A setting that is back at its default is as if it had never been given.
            scenario.options.set(setting, None);
            if scenario.value(setting) != value
                || setting == crate::scenario::Setting::Partitions && scenario.algorithm == Algorithm::HybridHash
            {
                scenario.options.set(setting, Some(value));
            }
        }
        Change::Swap => std::mem::swap(&mut scenario.tables.left, &mut scenario.tables.right),
        Change::Table(..) | Change::Generate => {}
    }
    scenario
}
