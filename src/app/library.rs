//! The user's own tables, kept in the browser's storage.
//!
//! The value is a scenario a line, the latest first. Editing tables that came from a lesson or a link adds a line, so
//! it never writes over earlier ones.

use super::Effect;
use crate::data::Side;
use crate::narration::names;
use crate::scenario::{NoFiles, Scenario};
use crate::text::grouped;
use std::cell::OnceCell;
use std::rc::Rc;

pub const KEY: &str = "joinscope.tables";
const MOST_SAVED: usize = 20;
/// Browsers store about five million characters, and a listed row takes at least four.
const MOST_ROWS: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Library {
    lines: Vec<Rc<Line>>,
    /// The line of the scenario on the page, if that is the user's own.
    own: Option<Rc<Line>>,
    /// Whether saving the tables has failed, and the user has yet to dismiss that.
    pub is_unsaved: bool,
}

struct Line {
    text: String,
    scenario: OnceCell<Option<Scenario>>,
}

impl Line {
    /// Nothing if this release cannot read it. Such a line is still kept.
    fn scenario(&self) -> Option<&Scenario> {
        self.scenario.get_or_init(|| Scenario::from_json(&self.text, &NoFiles).ok()).as_ref()
    }
}

impl Library {
    /// The title of each saved scenario that can be opened.
    pub fn listed(&self) -> Vec<String> {
        self.scenarios().map(title).collect()
    }

    pub(super) fn open(&self, index: usize) -> Option<Scenario> {
        self.scenarios().nth(index).cloned()
    }

    fn scenarios(&self) -> impl Iterator<Item = &Scenario> {
        self.lines.iter().filter_map(|line| line.scenario())
    }

    pub(super) fn is_own(&self) -> bool {
        self.own.is_some()
    }

    /// The next tables that are saved go beside the present ones.
    pub(super) fn start_anew(&mut self) {
        self.own = None;
    }

    pub(super) fn read(&mut self, stored: &str) {
        let line = |text: &str| {
            let known = self.lines.iter().find(|line| line.text == text).cloned();
            known.unwrap_or_else(|| Rc::new(Line { text: text.to_owned(), scenario: OnceCell::new() }))
        };
        self.lines = stored.lines().map(line).collect();
    }

    /// A scenario that is one of the saved ones goes on being saved in its place.
    pub(super) fn recognise(&mut self, scenario: &Scenario) {
        let text = (!self.lines.is_empty()).then(|| line_of(scenario)).flatten();
        let is_same = |line: &&Rc<Line>| Some(&line.text) == text.as_ref() || line.scenario() == Some(scenario);
        self.own = self.lines.iter().find(is_same).cloned();
        self.is_unsaved = false;
    }

    pub(super) fn save(&mut self, scenario: &Scenario, effects: &mut Vec<Effect>) {
        let Some(text) = line_of(scenario) else {
            self.is_unsaved = true;
            return;
        };
        let is_replaced = |other: &str| other == text || self.own.as_ref().is_some_and(|own| own.text == other);
        let others = self.lines.iter().map(|line| line.text.as_str()).filter(|other| !is_replaced(other));
        let lines: Vec<&str> = [text.as_str()].into_iter().chain(others).take(MOST_SAVED).collect();
        effects.push(Effect::SaveTables(lines.join("\n")));
    }

    /// If the storage refused the text, what was saved before stays.
    pub(super) fn saved(&mut self, stored: Option<&str>) {
        self.is_unsaved = stored.is_none();
        if let Some(stored) = stored {
            self.read(stored);
            self.own = self.lines.first().cloned();
        }
    }
}

fn line_of(scenario: &Scenario) -> Option<String> {
    (scenario.listed_rows() <= MOST_ROWS).then(|| scenario.to_json())
}

fn title(scenario: &Scenario) -> String {
    let tables = Side::BOTH.map(|side| &scenario.tables[side]);
    let [left, right] = tables.map(|table| format!("{} ({})", names::cut(&table.name), grouped(table.row_count())));
    format!("{left} ⋈ {right}")
}
