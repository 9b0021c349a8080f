//! A lesson's stage, to be shown small.

use super::Lesson;
use crate::data::{Both, Generator, Side};
use crate::query::prepare;
use crate::replay::{QueryRun, QueryStep, Run};
use crate::scenario::{Query, Scenario, Source, TableSpec};
use crate::stage::plan::{Card, Tree};
use crate::stage::{self, Room, Scene};
use crate::text::Language;
use std::rc::Rc;

/// Larger tables are scaled down to this many rows together, so that no thumbnail holds the page up.
const MOST_ROWS: u32 = 280;
/// Enough to sort those in two passes.
const SCALED_FRAMES: u32 = 16;
const ROOM: Room = Room { width: 880, height: 440, language: Language::English };

impl Lesson<Query> {
    /// Its plan, by the estimates, which take no run.
    pub fn thumbnail(&self) -> Option<Tree> {
        let run = QueryRun::of(Rc::new(prepare(self.scenario()).ok()?), None);
        Some(Tree::of(&Card::of(&run, QueryStep::Chosen, None, Language::English), 0))
    }
}

impl Lesson {
    /// At its middle bookmark. Listed rows cannot be scaled down, so a lesson with many has none.
    pub fn thumbnail(&self) -> Option<Scene> {
        let listed = Side::BOTH.into_iter().filter_map(|side| self.scenario.tables[side].source.grid());
        let is_small = listed.map(|grid| grid.rows.len()).sum::<usize>() <= MOST_ROWS as usize;
        let run = Run::new(is_small.then(|| small(&self.scenario))?).ok()?;
        let bookmarks = self.words.bookmarks(&run);
        let step = bookmarks.get(bookmarks.len() / 2).map_or(run.last_step() / 2, |&(step, _)| step);
        Some(stage::scene(&run.at(step), ROOM, false, None))
    }
}

pub(super) fn small(scenario: &Scenario) -> Scenario {
    let factor = (scenario.tables.left.row_count() + scenario.tables.right.row_count()).div_ceil(MOST_ROWS);
    if factor <= 1 {
        return scenario.clone();
    }
    let scaled = |table: &TableSpec| match table.source {
        Source::Generated(generator) => {
            let (rows, distinct) = (generator.rows.div_ceil(factor), generator.distinct.div_ceil(factor));
            let source = Source::Generated(Generator { rows, distinct, ..generator });
            TableSpec { source, rows_per_page: table.rows_per_page.div_ceil(factor), ..table.clone() }
        }
        _ => table.clone(),
    };
    scenario.with_frames(scenario.frames.min(SCALED_FRAMES)).on(Both::new(|side| scaled(&scenario.tables[side])))
}
