//! Putting another scenario on the page: opening one, changing this one, and undoing either.

use super::action::Change;
use super::model::Model;
use super::session::Position;
use crate::data::{Distribution, Generator, Side};
use crate::scenario::{Algorithm, Edit, Scenario};
use crate::study::homework::Assignment;
use crate::study::lessons::Lesson;
use crate::text::Phrase;

const UNDO_STEPS: usize = 100;
/// Undo keeps fewer steps of larger tables.
const UNDO_ROWS: usize = 2_000_000;

/// What was on the page before a change.
pub struct Earlier {
    scenario: Scenario,
    lesson: Option<&'static Lesson>,
    /// Whether the change was to the same tables, so that undoing it is saved in their place.
    was_edited: bool,
}

impl Model {
    /// Starts on something else, as a new entry in the browser's history.
    pub fn open(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>) {
        self.write_address();
        self.navigation.add_entry();
        self.remember(false);
        (self.dialog, self.playing, self.too_large, self.seed) = (None, None, None, 0);
        self.start(scenario, lesson, Position::Step(0));
    }

    pub fn start(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>, position: Position) {
        self.library.recognise(&scenario);
        (self.draft, self.is_unsaved) = (None, false);
        self.run(scenario, lesson, position);
    }

    fn run(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>, position: Position) {
        (self.quiz, self.comparison, self.counting, self.message, self.peek) = (None, None, None, None, None);
        self.awaits_second_table = false;
        self.navigation.forget_link();
        self.session.start(scenario, lesson, position);
    }

    /// Runs a changed scenario from the same place. Changed data makes the tables the user's own.
    pub fn replace(&mut self, scenario: Scenario, changes_data: bool) {
        let (before, lesson) = (self.session.run().map(|run| run.outcome.io.total()), self.lesson());
        let same_algorithm = scenario.algorithm() == self.session.scenario.algorithm();
        let position = if same_algorithm && !changes_data { self.session.place() } else { Position::Step(0) };
        if changes_data && lesson.is_some() {
            self.write_address();
            self.navigation.add_entry();
        }
        let total_before = before.or(self.session.total_before).filter(|_| !changes_data);
        self.remember(self.library.is_own());
        self.run(scenario, lesson.filter(|_| !changes_data), position);
        self.session.total_before = total_before;
        if changes_data || self.library.is_own() {
            self.save_tables();
        }
    }

    fn save_tables(&mut self) {
        self.is_unsaved = !self.library.save(&self.session.scenario);
    }

    pub fn change(&mut self, change: Change) {
        let changes_data = match &change {
            Change::Table(_, edit) => edit.changes_data(),
            other => matches!(other, Change::Generate),
        };
        if matches!(change, Change::Generate) {
            self.library.start_anew();
        }
        match changed(self.session.scenario.clone(), change) {
            Ok(scenario) if scenario == self.session.scenario => self.message = None,
            Ok(scenario) => self.replace(scenario, changes_data),
            Err(message) => self.message = Some(message),
        }
    }

    pub fn set_homework(&mut self, question: Assignment) {
        if question.can_run() {
            self.remember(false);
            self.start(question.scenario(&self.session.scenario), None, Position::Step(0));
        }
        self.too_large = Some(question).filter(|question| !question.can_run());
    }

    fn remember(&mut self, was_edited: bool) {
        self.undo.push(Earlier { scenario: self.session.scenario.clone(), lesson: self.lesson(), was_edited });
        let rows = |undo: &[Earlier]| undo.iter().map(|earlier| earlier.scenario.listed_rows()).sum::<usize>();
        while self.undo.len() > UNDO_STEPS || self.undo.len() > 1 && rows(&self.undo) > UNDO_ROWS {
            self.undo.remove(0);
        }
    }

    pub fn undo(&mut self) {
        let Some(Earlier { scenario, lesson, was_edited }) = self.undo.pop() else { return };
        self.draft = None;
        if was_edited {
            self.run(scenario, lesson, Position::Step(0));
            self.save_tables();
        } else {
            self.start(scenario, lesson, Position::Step(0));
        }
    }
}

fn changed(mut scenario: Scenario, change: Change) -> Result<Scenario, Phrase> {
    match change {
        Change::Algorithm(algorithm) => {
            scenario = scenario.under(algorithm);
            if matches!(algorithm, Algorithm::BucketMap | Algorithm::SortMergeBucket) {
                let buckets = scenario.tables.left.buckets.or(scenario.tables.right.buckets).unwrap_or(2);
                Side::BOTH.into_iter().for_each(|side| _ = scenario.tables[side].buckets.get_or_insert(buckets));
            }
        }
        Change::Frames(frames) => scenario = scenario.with_frames(frames),
        Change::RowsPerPage(rows) => Side::BOTH.into_iter().for_each(|side| scenario.tables[side].rows_per_page = rows),
        Change::Setting(name, value) => {
            // A setting that is back at its default is as if never given.
            scenario.reset(name);
            if !scenario.settings().iter().any(|setting| setting.name == name && setting.value() == value) {
                scenario.state(name, value);
            }
        }
        Change::Swap => std::mem::swap(&mut scenario.tables.left, &mut scenario.tables.right),
        Change::Table(side, edit) => scenario.tables[side].edit(edit)?,
        Change::Generate => {
            for side in Side::BOTH {
                let (keys, seed) = (Distribution::Uniform, 1 + side as u64);
                let generator = Generator { keys, seed, offset: 1, ..Generator::cycle(side.pick(8, 10), 8) };
                scenario.tables[side].edit(Edit::Generate(generator))?;
            }
        }
    }
    Ok(scenario)
}
