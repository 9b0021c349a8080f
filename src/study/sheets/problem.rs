//! One problem with its answers, and what the problems are made with.

use crate::data::{Both, Generator, Side};
use crate::engine::joins::Sizes;
use crate::engine::{self, Outcome};
use crate::scenario::{Algorithm, AnyScenario, Book, Convention, Scenario, Source, TableSpec};
use crate::study::homework::{Case, Question, letter};
use crate::text::{Language, Phrase, Quest, grouped};
use rand_core::RngCore;
use rand_pcg::Pcg32;
use std::ops::RangeInclusive;

pub struct Problem {
    pub given: Phrase,
    pub tables: Tables,
    pub parts: Vec<Part>,
}

pub enum Tables {
    /// Each table's pages, each page's rows, and each row's key and label.
    Rows(Both<Vec<Vec<(u32, char)>>>),
    /// Lines of cells, the first of which is the heading.
    Sizes(Vec<Vec<Phrase>>),
}

pub struct Part {
    pub asked: Phrase,
    /// The room to answer in.
    pub lines: u32,
    pub answer: Phrase,
    pub working: Vec<Phrase>,
    /// What shows the answer, each with its name if there are several.
    pub runs: Vec<(Option<Phrase>, AnyScenario)>,
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u32, stream: u64) -> Dice {
        Dice(Pcg32::new(seed.into(), stream))
    }

    pub fn roll(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.0.next_u32() % (range.end() - range.start() + 1)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() as u32 - 1) as usize]
    }
}

impl Problem {
    /// The same for two problems only if they are the same problem.
    pub fn facts(&self) -> String {
        let tables = match &self.tables {
            Tables::Rows(rows) => format!("{rows:?}"),
            Tables::Sizes(lines) => lines.iter().flatten().map(|cell| cell.plain(Language::English) + "|").collect(),
        };
        self.given.plain(Language::English) + &tables
    }
}

impl Part {
    pub fn new(asked: impl Into<Phrase>, answer: impl Into<Phrase>, run: impl Into<AnyScenario>) -> Part {
        Part {
            asked: asked.into(),
            lines: 2,
            answer: answer.into(),
            working: Vec::new(),
            runs: vec![(None, run.into())],
        }
    }

    /// The book's working of a join's IO. Returns `None` where `worked` does.
    pub fn of_io(asked: impl Into<Phrase>, scenario: Scenario) -> Option<Part> {
        let (io, working) = worked(&scenario)?;
        Some(Part { working, lines: 3, ..Part::new(asked, Quest::Ios { io }, scenario) })
    }
}

pub fn count(scenario: &Scenario) -> Option<(Sizes, Outcome)> {
    let tables = engine::prepare(scenario).ok()?;
    Some((Sizes::of(&tables), engine::execute(scenario, &tables, 0, &|_| ()).ok()?))
}

/// Returns the textbook's I/O and its solution steps. A run that names an effect which the formula leaves out, such as a
/// merge that stops early, makes a poor problem and gives `None`. Any other difference is reported in the steps.
pub fn worked(scenario: &Scenario) -> Option<(u64, Vec<Phrase>)> {
    let (sizes, outcome) = count(scenario)?;
    outcome.formula.as_ref().filter(|formula| formula.differences.is_empty())?;
    let answer = Case::new(&Question::default(), scenario, Some(&sizes)).answer().ok()?;
    let io = answer.total();
    let sum = Phrase::join([answer.symbols, answer.numbers.into(), grouped(io).into()], " = ");
    Some((io, answer.working.into_iter().chain([sum]).chain(disagreement(io, outcome.io.total())).collect()))
}

/// A warning for the key, if a calculated answer is not what its run measured.
pub fn disagreement(calculated: u64, measured: u64) -> Option<Phrase> {
    (calculated != measured).then(|| Quest::RunDisagrees { calculated, measured }.phrase())
}

/// Counted as the book counts, with as many results to a page as R has rows.
pub fn join(algorithm: Algorithm, frames: u32, tables: Both<TableSpec>, book: Book) -> Scenario {
    let convention = Convention::of(book);
    let result_rows_per_page = convention.count_result.then_some(tables.left.rows_per_page);
    let mut scenario = Scenario::new(algorithm, frames, tables);
    scenario.convention = Convention { result_rows_per_page, ..convention };
    if matches!(algorithm, Algorithm::Hash | Algorithm::GraceHash) {
        scenario.state("hash", "mod".into());
    }
    scenario
}

/// Whole pages, whose keys go round the first `keys` numbers.
pub fn generated(pages: Both<u32>, rows_per_page: u32, keys: u32) -> Both<TableSpec> {
    Both::new(|side| {
        let keys = Generator { offset: 1, ..Generator::cycle(pages[side] * rows_per_page, keys) };
        TableSpec::new(letter(side), Source::Generated(keys), rows_per_page)
    })
}

/// A problem on tables that are given by their sizes.
pub fn on_sizes(scenario: &Scenario, given: impl Into<Phrase>, parts: Vec<Part>) -> Option<Problem> {
    let heading = vec![Quest::Table.phrase(), Quest::Rows.phrase(), Quest::RowsAPage.phrase(), Quest::Pages.phrase()];
    let line = |side: Side| {
        let (rows, each) = (scenario.tables[side].row_count(), scenario.tables[side].rows_per_page);
        vec![letter(side).into(), rows.into(), each.into(), rows.div_ceil(each).into()]
    };
    let result = match scenario.result_rows_per_page() {
        Some(each) => Some(Quest::ResultSize { rows: count(scenario)?.0.result_rows, each }.phrase()),
        None => None,
    };
    let frames = Quest::Frames { frames: scenario.frames }.phrase();
    let given = Phrase::sentences([frames, given.into()].into_iter().chain(result));
    Some(Problem { given, tables: Tables::Sizes([heading].into_iter().chain(Side::BOTH.map(line)).collect()), parts })
}
