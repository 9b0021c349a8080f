//! A lesson under test, and the ways to measure a run.

use super::*;
use crate::data::Cell;
use crate::engine::cluster::Operator;
use crate::engine::storage::{Pile, Row};
use crate::replay::{Run, State};
use crate::scenario::Scenario;
use crate::study::lessons::{Lesson, data};
use crate::text::Phrase;

/// Digits that are part of a name or a formula, and so say nothing about one run.
const NOTATION: [&str; 6] = ["B − 1", "B − 2", "M + 2", "3(M + N)", "Pass 0", "패스 0"];

pub struct Case {
    lesson: std::rc::Rc<Lesson>,
    measured: Measured,
    /// Of the bookmarks. Methods that take `mark` count these from 0.
    pub steps: Vec<u32>,
}

impl std::ops::Deref for Case {
    type Target = Measured;

    fn deref(&self) -> &Measured {
        &self.measured
    }
}

impl Case {
    pub fn of(id: &str) -> Case {
        let lesson = find(id).unwrap();
        let measured = Measured::of(lesson.scenario());
        let steps = lesson.bookmarks(&measured.run).into_iter().map(|(step, _)| step).collect();
        Case { lesson, measured, steps }
    }

    /// Asserts that the texts' numbers are exactly these: a list for the question, each note, the takeaway, the thing to
    /// try and its note. Korean may say them in another order.
    #[track_caller]
    pub fn check(&self, measured: &[&[u32]]) {
        let lesson = &self.lesson;
        let notes = lesson.bookmarks(&self.run).into_iter().map(|(_, note)| note);
        let texts: Vec<Phrase> = [lesson.title(), lesson.question()]
            .into_iter()
            .chain(notes)
            .chain([lesson.takeaway(), lesson.to_try(), lesson.tried_note()])
            .collect();
        let measured = [&[&[][..]], measured].concat();
        assert_eq!(texts.len(), measured.len());
        for (text, measured) in texts.iter().zip(measured) {
            let [english, korean] = Language::ALL.map(|language| text.plain(language));
            assert_eq!(figures(&english), measured, "{english}");
            assert_eq!(sorted(&figures(&korean)), sorted(measured), "{korean}");
        }
    }

    pub fn tried(&self) -> Measured {
        Measured::of(self.lesson.tried())
    }

    /// The field that the thing to try is refused for.
    pub fn tried_refusal(&self) -> String {
        Run::new(self.lesson.tried()).err().expect("a refusal").field
    }

    pub fn tried_scenario(&self) -> Scenario {
        self.lesson.tried()
    }

    /// A further run, with edits to the lesson's own.
    pub fn with(&self, edits: &str) -> Measured {
        Measured::of(self.edited(edits))
    }

    pub fn refuses(&self, edits: &str) -> bool {
        Run::new(self.edited(edits)).is_err()
    }

    /// The fewest frames that the edited scenario runs in.
    pub fn frames_needed(&self, edits: &str) -> u32 {
        (3..100).find(|frames| !self.refuses(&format!("{edits} frames={frames}"))).unwrap()
    }

    fn edited(&self, edits: &str) -> Scenario {
        data::scenario(self.lesson.entry().tables, &[self.lesson.entry().setup, edits])
    }

    pub fn event(&self, mark: usize) -> Event {
        self.run.outcome.log.event(self.steps[mark]).unwrap()
    }

    pub fn state(&self, mark: usize) -> State {
        self.run.at(self.steps[mark]).state
    }

    /// The table and the number, from 1, of the page that a bookmark reads or writes.
    pub fn page(&self, mark: usize) -> (Side, u32) {
        let (Event::Read { page, .. } | Event::Write { page, .. }) = self.event(mark) else { panic!("not an IO") };
        (self.run.pile(page.pile).side.unwrap(), page.number + 1)
    }

    /// The pile that a bookmark reads, writes, sends or sorts into.
    pub fn pile(&self, mark: usize) -> &Pile {
        self.run.pile(match self.event(mark) {
            Event::Read { page, .. } | Event::Write { page, .. } => page.pile,
            Event::Sorted { to: pile, .. } | Event::Send { from: pile, .. } | Event::Prune { pile } => pile,
            other => panic!("{other:?} has no pile"),
        })
    }

    /// The cells of the row that a bookmark is about.
    pub fn about(&self, mark: usize) -> String {
        self.cells(self.row(mark))
    }

    pub fn key(&self, mark: usize) -> u32 {
        self.key_of(self.row(mark))
    }

    /// Of two rows, the left.
    fn row(&self, mark: usize) -> Row {
        use Event::*;
        self.run.row(match self.event(mark) {
            Emit { left, .. } | Compare { left, .. } => left,
            Rewind { .. } => self.state(mark).pointers.left.unwrap().location.unwrap(),
            Insert { from, .. } | Route { from, .. } => from,
            Found { first, .. } | Call { first, .. } => first,
            Mark { at } | Lookup { at } | BloomAdd { at } | BloomPass { at } => at,
            Probe { at, .. } | Discard { at, .. } | Assign { at, .. } | Take { at, .. } => at,
            other => panic!("{other:?} has no row"),
        })
    }
}

fn figures(text: &str) -> Vec<u32> {
    let text = NOTATION.iter().fold(text.to_owned(), |text, notation| text.replace(notation, " "));
    let words = text.split(|letter: char| !letter.is_ascii_digit() && letter != ',');
    words.filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

fn sorted(figures: &[u32]) -> Vec<u32> {
    let mut figures = figures.to_vec();
    figures.sort_unstable();
    figures
}

#[test]
fn figures_are_told_from_notation() {
    assert_eq!(figures("B − 2 = 1 frame, 3(M + N) = 4,500; keys 2, 4 and 10MB."), [1, 4_500, 2, 4, 10]);
}

pub struct Measured {
    pub run: Run,
}

impl Measured {
    fn of(scenario: Scenario) -> Measured {
        Measured { run: Run::new(scenario).unwrap() }
    }

    /// A run on tables of so many pages, each of one row, with the keys 0, 1, 2...
    pub fn of_pages(left: u32, right: u32, edits: &str) -> Measured {
        let sizes = format!("both.rows_per_page=1 left.generate.rows={left} right.generate.rows={right}");
        Measured::of(data::scenario([data::GENERATED; 2], &[&sizes, edits]))
    }

    pub fn frames(&self) -> u32 {
        self.run.scenario.frames
    }

    pub fn setting(&self, name: &str) -> u32 {
        self.run.scenario.settings().iter().find(|setting| setting.name == name).unwrap().value().as_i64().unwrap()
            as u32
    }

    pub fn rows(&self, side: Side) -> u32 {
        self.run.tables[side].selected_count()
    }

    pub fn rows_per_page(&self, side: Side) -> u32 {
        self.run.scenario.tables[side].rows_per_page
    }

    pub fn pages(&self, side: Side) -> u32 {
        self.rows(side).div_ceil(self.rows_per_page(side))
    }

    /// M + N.
    pub fn all_pages(&self) -> u32 {
        self.pages(Left) + self.pages(Right)
    }

    pub fn all_rows(&self) -> u32 {
        self.rows(Left) + self.rows(Right)
    }

    pub fn rows_with(&self, side: Side, key: u32) -> u32 {
        let table = &self.run.tables[side];
        table.column(table.spec.key_column()).filter(|cell| **cell == Cell::Integer(key.into())).count() as u32
    }

    pub fn key_of(&self, row: Row) -> u32 {
        self.run.tables.key_cell(row.key).shown().parse().unwrap()
    }

    pub fn keys_in(&self, pile: &Pile) -> Vec<u32> {
        pile.keys.iter().map(|&key| self.run.tables.key_cell(key).shown().parse().unwrap()).collect()
    }

    pub fn cells(&self, row: Row) -> String {
        let cells = self.run.tables[row.id.side().unwrap()].cells(row.id.index());
        cells.map(|cell| cell.shown()).collect::<Vec<_>>().join(",")
    }

    pub fn io(&self) -> u32 {
        self.run.outcome.io.total() as u32
    }

    pub fn writes(&self) -> u32 {
        self.run.outcome.io.writes as u32
    }

    pub fn phase_io(&self, phases: std::ops::Range<usize>) -> u32 {
        self.run.outcome.phases[phases].iter().map(|(_, io)| io.total() as u32).sum()
    }

    pub fn textbook(&self) -> u32 {
        self.run.outcome.formula.as_ref().unwrap().total as u32
    }

    /// The IO that a cause adds to the textbook's figure.
    pub fn added_by(&self, cause: Cause) -> u32 {
        let differences = &self.run.outcome.formula.as_ref().unwrap().differences;
        differences.iter().filter(|(found, _)| *found == cause).map(|&(_, io)| u32::try_from(io).unwrap()).sum()
    }

    pub fn results(&self) -> u32 {
        self.run.outcome.results.len() as u32
    }

    pub fn missing(&self) -> u32 {
        self.run.missing_count() as u32
    }

    pub fn counted(&self, counter: Counter) -> u32 {
        self.run.outcome.counters[counter] as u32
    }

    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.run.outcome.log.events()
    }

    /// The piles of a table's rows that pages are read from, one for each read, with the page's number.
    pub fn reads(&self, side: Side) -> impl Iterator<Item = (&Pile, u32)> {
        let read = |event| if let Event::Read { page, .. } = event { Some(page) } else { None };
        let pages = self.events().filter_map(read).map(|page| (self.run.pile(page.pile), page.number));
        pages.filter(move |(pile, _)| pile.side == Some(side))
    }

    /// How often a nested loop starts on the inner table.
    pub fn scans(&self) -> u32 {
        self.reads(Right).filter(|&(_, number)| number == 0).count() as u32
    }

    /// The number of runs after each sort pass.
    pub fn runs(&self, side: Side) -> &[u32] {
        self.run.outcome.details.runs_after_each_pass(side)
    }

    pub fn partitions(&self, fate: Fate) -> u32 {
        self.run.outcome.details.partitions().iter().filter(|node| node.fate == fate).count() as u32
    }

    /// Rounds of partitioning.
    pub fn levels(&self) -> u32 {
        self.run.outcome.details.partitions().iter().map(|node| u32::from(node.level) + 1).max().unwrap()
    }

    /// The rows that each joining task takes in.
    pub fn loads(&self) -> Vec<u32> {
        self.run.outcome.details.joining_tasks().map(|task| task.load).collect()
    }

    pub fn tasks(&self) -> u32 {
        self.loads().len() as u32
    }

    /// A task's files of one table.
    pub fn inputs(&self, task: u32, side: Side) -> Vec<&Pile> {
        self.run.outcome.details.tasks()[task as usize].inputs[side].iter().map(|&id| self.run.pile(id)).collect()
    }

    pub fn sent(&self) -> u32 {
        self.counted(Counter::NetworkRecords)
    }

    pub fn operators(&self, operator: Operator) -> u32 {
        let plan = self.run.outcome.details.spark_plan().unwrap();
        plan.pre_order().iter().filter(|&&found| found == operator).count() as u32
    }
}
