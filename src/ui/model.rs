//! The page's state, and the one reducer that changes it.

use super::action::{Action, Dialog, Download};
use super::editing::Earlier;
use super::import::Import;
use super::library::Library;
use super::navigation::Navigation;
use super::session::Session;
use super::worker::Worker;
use super::{browser, dispatch, svg};
use crate::app::address::View;
use crate::data::{Both, Side};
use crate::replay::StepSize;
use crate::study::compare::Comparison;
use crate::study::homework::Assignment;
use crate::study::lessons::{self, Lesson};
use crate::study::quiz::{self, Quiz};
use crate::text::{Language, Phrase};
use gloo::timers::callback::Interval;

/// Each speed's name, and its milliseconds a step.
pub const SPEEDS: [(&str, u32); 5] = [("½×", 3_000), ("1×", 1_500), ("2×", 750), ("5×", 300), ("30×", 50)];

/// Nobody steps through more than this row by row.
const LONG_RUN: u32 = 20_000;

pub struct Model {
    pub session: Session,
    pub navigation: Navigation,
    pub library: Library,
    pub undo: Vec<Earlier>,

    pub view: View,
    pub dialog: Option<Dialog>,
    pub language: Language,
    pub room: Option<(i32, i32)>,
    pub is_presenting: bool,
    pub is_embedded: bool,
    pub shows_data: bool,
    pub shows_more: bool,
    /// Whether saving the tables has failed, and the user has yet to dismiss that.
    pub is_unsaved: bool,
    pub message: Option<Phrase>,
    pub peek: Option<String>,
    /// A field's id, and what is typed in it.
    pub draft: Option<(String, String)>,
    pub first_rows: Both<usize>,
    /// Those still to be previewed.
    pub imports: Vec<Import>,
    pub next_import: Side,
    /// One table has been brought in, and the other is still a lesson's.
    pub awaits_second_table: bool,

    /// The user's choice, if there is one.
    pub step_size: Option<StepSize>,
    pub speed: usize,
    pub playing: Option<Interval>,

    pub seed: u32,
    pub quiz: Option<Quiz>,
    pub comparison: Option<Comparison>,
    pub compares_cluster: bool,
    pub counting: Option<Worker>,
    /// A homework question that is too large to run.
    pub too_large: Option<Assignment>,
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
            is_unsaved: false,
            message: None,
            peek: None,
            draft: None,
            first_rows: Both::default(),
            imports: Vec::new(),
            next_import: Side::Left,
            awaits_second_table: false,
            step_size: None,
            speed: 1,
            playing: None,
            seed: 0,
            quiz: None,
            comparison: None,
            compares_cluster: false,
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
            Action::Say(None) if self.message.is_none() => self.is_unsaved = false,
            Action::Say(message) => self.message = message,
            Action::Peek(text) => self.peek = text,
            Action::Draft(None) => (self.draft, self.message) = (None, None),
            Action::Draft(draft) => self.draft = draft,

            Action::Step { forward, step_size } => self.step(forward, step_size.unwrap_or(self.step_size())),
            Action::Seek(step) if self.quiz.is_none() => {
                self.playing = None;
                self.session.seek(step);
            }
            Action::Seek(_) => {}
            Action::StepSize(step_size) => self.step_size = Some(step_size),
            Action::TogglePlay if self.playing.is_none() => self.play(),
            Action::TogglePlay => self.playing = None,
            Action::Speed(speed) => {
                self.speed = speed;
                self.playing.take().into_iter().for_each(|_| self.play());
            }
            Action::Tick => {
                let playing = self.playing.take();
                self.step(true, self.step_size());
                self.playing =
                    playing.filter(|_| self.session.run().is_none_or(|run| self.session.step < run.last_step()));
            }

            Action::Lesson(lesson) => self.open(lesson.scenario(), Some(lesson)),
            Action::Try => {
                self.session.seek(0);
                self.lesson().into_iter().for_each(|lesson| self.replace(lesson.tried(), false));
            }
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

            Action::Compare { on_cluster } => (self.compares_cluster, self.comparison) = (on_cluster, None),
            Action::CompareReply(reply) => self.hear_count(reply),
            Action::OpenVariant(variant) => {
                self.open(variant.of(&self.session.scenario), self.lesson());
                self.show(View::Watch);
            }
            Action::Homework(question) => self.set_homework(question),
            Action::IndexCost(cost) => self.index_cost = cost,
            Action::GuessTotal(total) => {
                self.message = None;
                self.quiz.iter_mut().for_each(|quiz| quiz.guess_total(total));
            }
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
    fn settle(&mut self) {
        if let (View::Predict, Some(run)) = (self.view, self.session.run()) {
            let step = self.quiz.get_or_insert_with(|| Quiz::new(run, self.seed)).step(run);
            self.session.step = step;
        }
        if self.view == View::Compare && self.comparison.is_none() {
            self.compare();
        }
        self.keep_address();
    }

    pub fn step_size(&self) -> StepSize {
        let is_long = self.session.run().is_some_and(|run| run.last_step() > LONG_RUN);
        self.step_size.unwrap_or(if is_long { StepSize::Io } else { StepSize::Row })
    }

    pub fn lesson(&self) -> Option<&'static Lesson> {
        self.session.lesson.map(|(lesson, _)| lesson)
    }

    pub fn show(&mut self, view: View) {
        (self.view, self.quiz, self.playing, self.too_large, self.peek) = (view, None, None, None, None);
        (self.comparison, self.counting) = (None, None);
        self.session.total_before = None;
        self.compares_cluster = self.session.scenario.algorithm().on_cluster();
    }

    fn step(&mut self, forward: bool, step_size: StepSize) {
        (self.playing, self.peek) = (None, None);
        match (&mut self.quiz, self.session.run()) {
            (Some(quiz), _) if forward => quiz.go_on(),
            (None, Some(run)) if self.view == View::Watch => {
                self.session.step = run.stop(self.session.step, step_size, forward)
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

    fn save(&self, download: Download) {
        let (name, kind, text) = match (download, self.session.run()) {
            (Download::Scenario, _) => ("scenario.json", "application/json", Some(self.session.scenario.to_json())),
            (Download::Stage, _) => ("stage.svg", "image/svg+xml", svg::standalone()),
            (Download::Result, run) => ("result.csv", "text/csv", run.map(crate::export::csv::result)),
        };
        if let Some(text) = text {
            browser::download(&format!("joinscope-{name}"), kind, &text);
        }
    }
}
