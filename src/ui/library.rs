//! The user's own tables, kept in the browser's storage.
//!
//! The value is a scenario a line, the latest first. Editing tables that came from a lesson or a link adds a line, so
//! it never writes over earlier ones.

use super::browser;
use crate::data::Side;
use crate::scenario::{NoFiles, Scenario};

const KEY: &str = "joinscope.tables";
const MOST_SAVED: usize = 20;
/// Browsers store about five million characters, and a listed row takes at least four.
const MOST_ROWS: usize = 1_000_000;

#[derive(Default)]
pub struct Library {
    /// The line of the scenario on the page, if that is the user's own.
    own: Option<String>,
    /// Each line that this release can read, with its tables' names.
    pub listed: Vec<(String, String)>,
}

fn stored() -> Vec<String> {
    browser::recall(KEY).unwrap_or_default().lines().map(String::from).collect()
}

fn line_of(scenario: &Scenario) -> Option<String> {
    (scenario.listed_rows() <= MOST_ROWS).then(|| scenario.to_json())
}

impl Library {
    pub fn is_own(&self) -> bool {
        self.own.is_some()
    }

    /// The next tables that are saved go beside the present ones.
    pub fn start_anew(&mut self) {
        self.own = None;
    }

    /// Another tab may have saved since.
    pub fn refresh(&mut self) {
        let known = std::mem::take(&mut self.listed);
        let named = |line: String| {
            let name = known.iter().find(|(other, _)| *other == line).map(|(_, name)| name.clone());
            let name = name.or_else(|| Scenario::from_json(&line, &NoFiles).ok().as_ref().map(title))?;
            Some((line, name))
        };
        self.listed = stored().into_iter().filter_map(named).collect();
    }

    pub fn open(&self, at: usize) -> Option<Scenario> {
        Scenario::from_json(&self.listed.get(at)?.0, &NoFiles).ok()
    }

    /// A scenario that is one of the saved ones goes on being saved in its place.
    pub fn recognise(&mut self, scenario: &Scenario) {
        let lines = stored();
        self.own = (!lines.is_empty()).then(|| line_of(scenario)).flatten().filter(|line| lines.contains(line));
    }

    /// Whether it could be saved. If not, what was saved before stays.
    pub fn save(&mut self, scenario: &Scenario) -> bool {
        let Some(line) = line_of(scenario) else { return false };
        let mut lines = stored();
        lines.retain(|other| Some(other) != self.own.as_ref() && *other != line);
        lines.insert(0, line.clone());
        lines.truncate(MOST_SAVED);
        let is_saved = browser::store(KEY, &lines.join("\n"));
        if is_saved {
            self.listed.push((line.clone(), title(scenario)));
            self.own = Some(line);
            self.refresh();
        }
        is_saved
    }
}

fn title(scenario: &Scenario) -> String {
    let [left, right] = Side::BOTH.map(|side| &scenario.tables[side]).map(|table| {
        format!("{} ({})", crate::narration::names::cut(&table.name), crate::text::grouped(table.row_count()))
    });
    format!("{left} ⋈ {right}")
}
