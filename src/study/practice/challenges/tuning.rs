//! A challenge to reach a cost by changing a few settings. The best score comes from running every combination.

use super::Wording;
use crate::data::{Choice, Shared, Side};
use crate::engine::cluster::time::Schedule;
use crate::engine::joins::{FormulaRules, TableSizes};
use crate::engine::record::Counter;
use crate::narration::{self, names};
use crate::replay::JoinRun;
use crate::scenario::{Algorithm, JoinScenario, NoFiles, Refusal, Scenario};
use crate::text::{MistakeName, Phrase, PracticeText};
use crate::{engine, query, scenario};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::cell::OnceCell;
use std::rc::Rc;

/// The most rows of each of the user's tables. Every combination of the settings is run on the page's own thread.
const MOST_OWN_ROWS: u32 = 2_000;

/// New values for a scenario's fields, by JSON Pointer. `/swap` swaps a join's tables.
type Patch = Map<String, Value>;

#[derive(Deserialize)]
pub(super) struct TuningJson {
    story: Wording,
    measure: Measure,
    /// How far above the best score the goal is, in percent.
    slack: u64,
    scenario: Value,
    variants: Vec<Patch>,
    settings: Vec<KnobJson>,
}

#[derive(Deserialize)]
struct KnobJson {
    name: Wording,
    options: Vec<(Wording, Patch)>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Io,
    Sent,
    PeakHeld,
    SlowestLoad,
    /// Modelled seconds.
    Time,
}

/// A setting that the student may change. It starts at its first option.
#[derive(Clone)]
pub struct Knob {
    pub name: Phrase,
    pub options: Vec<(Phrase, Patch)>,
}

pub struct TuningChallenge {
    story: Phrase,
    measure: Measure,
    slack: u64,
    knobs: Vec<Knob>,
    variants: Vec<(Value, OnceCell<Rc<Tuning>>)>,
}

/// One variant of a challenge, with the outcome of every combination of its settings.
pub struct Tuning {
    pub story: Phrase,
    pub measure: Measure,
    /// The sizes that the student needs in order to reason about the cost.
    pub facts: Vec<Phrase>,
    /// The textbook formula of each algorithm that the student can choose, in symbols.
    pub formulas: Vec<(Algorithm, Phrase)>,
    pub knobs: Vec<Knob>,
    pub best: u64,
    pub goal: u64,
    base: Value,
    trials: Vec<(Vec<usize>, TuningTrial)>,
}

pub enum TuningTrial {
    /// `why` has the textbook's formula for the cost, if there is one.
    Ran {
        score: u64,
        why: Option<Phrase>,
        schedule: Option<Shared<Schedule>>,
    },
    LostRows(Phrase),
    Refused(Phrase),
}

impl TuningChallenge {
    pub(super) fn built_in(json: TuningJson) -> TuningChallenge {
        let knob = |knob: KnobJson| Knob {
            name: knob.name.phrase(),
            options: knob.options.into_iter().map(|(name, patch)| (name.phrase(), patch)).collect(),
        };
        let variants = json.variants.iter().map(|patch| (patched(&json.scenario, [patch]), OnceCell::new())).collect();
        let knobs = json.settings.into_iter().map(knob).collect();
        TuningChallenge { story: json.story.phrase(), measure: json.measure, slack: json.slack, knobs, variants }
    }

    /// The challenge to find the cheapest algorithm and outer table for the user's join, with its own B.
    pub fn of_own(join: &JoinScenario) -> Result<TuningChallenge, Phrase> {
        if Side::BOTH.iter().any(|&side| join.tables[side].row_count() > MOST_OWN_ROWS) {
            return Err(PracticeText::TooManyRows { rows: MOST_OWN_ROWS }.phrase());
        }
        let patch = |pointer: &str, value: Value| Patch::from_iter([(pointer.to_owned(), value)]);
        let algorithms = Algorithm::ALL.iter().filter(|algorithm| !algorithm.on_cluster());
        let algorithms = algorithms.map(|&it| (names::algorithm(it).phrase(), patch("/algorithm", it.word().into())));
        // Swapping the tables of a semi or anti join would change its result.
        let outer = join
            .join
            .result_sides()
            .iter()
            .map(|&side| (join.tables[side].name.as_str().into(), patch("/swap", (side == Side::Right).into())));
        let knobs = vec![
            Knob { name: PracticeText::Algorithm.phrase(), options: algorithms.collect() },
            Knob { name: PracticeText::OuterTable.phrase(), options: outer.collect() },
        ];
        let base = patched(
            &scenario::parse(&join.to_json()).map_err(|refusal| refusal.message)?,
            [&patch("/options", json!({}))],
        );
        Ok(TuningChallenge {
            story: PracticeText::OwnJoinStory.phrase(),
            measure: Measure::Io,
            slack: 0,
            knobs,
            variants: vec![(base, OnceCell::new())],
        })
    }

    pub fn variant(&self, seed: u32) -> Rc<Tuning> {
        let (base, tuning) = &self.variants[seed as usize % self.variants.len()];
        tuning.get_or_init(|| Rc::new(self.solve(base.clone()))).clone()
    }

    fn solve(&self, base: Value) -> Tuning {
        let (story, measure, knobs) = (self.story.clone(), self.measure, self.knobs.clone());
        let mut tuning = Tuning {
            story,
            measure,
            facts: Vec::new(),
            formulas: Vec::new(),
            knobs,
            best: 0,
            goal: 0,
            base,
            trials: Vec::new(),
        };
        let combinations = self.knobs.iter().fold(vec![Vec::new()], |all: Vec<Vec<usize>>, knob| {
            all.iter()
                .flat_map(|earlier| (0..knob.options.len()).map(move |option| [earlier, &[option][..]].concat()))
                .collect()
        });
        let trial = |chosen: Vec<usize>| {
            let ran = tuning.scenario(&chosen).and_then(|scenario| run(&scenario, measure));
            // The engine's own message would name the algorithm to use instead.
            let why = |refusal: Refusal| match refusal.field.as_str() {
                "frames" => PracticeText::NeedsFrames.phrase(),
                "options.task_memory" => PracticeText::NeedsMemory.phrase(),
                _ => refusal.message,
            };
            (chosen, ran.unwrap_or_else(|refusal| TuningTrial::Refused(why(refusal))))
        };
        tuning.trials = combinations.into_iter().map(trial).collect();
        tuning.facts = tuning.scenario(tuning.chosen("")).map(|start| facts(&start)).unwrap_or_default();
        tuning.formulas = tuning.find_formulas();
        tuning.best = tuning.trials.iter().filter_map(|(_, trial)| trial.score()).min().unwrap_or(0);
        Tuning { goal: tuning.best + tuning.best * self.slack / 100, ..tuning }
    }
}

impl TuningTrial {
    /// The timeline of a job whose time is the score.
    pub fn schedule(&self) -> Option<&Shared<Schedule>> {
        if let TuningTrial::Ran { schedule, .. } = self { schedule.as_ref() } else { None }
    }

    pub fn score(&self) -> Option<u64> {
        if let TuningTrial::Ran { score, .. } = self { Some(*score) } else { None }
    }
}

impl Tuning {
    /// A move lists the chosen option of each setting, as in `2.0.1`.
    pub fn move_for(chosen: &[usize]) -> String {
        chosen.iter().map(usize::to_string).collect::<Vec<_>>().join(".")
    }

    /// The options that a move chooses. Any other text stands for the settings at the start.
    pub fn chosen(&self, given: &str) -> &[usize] {
        &self.find(given).unwrap_or(&self.trials[0]).0
    }

    pub fn trial(&self, given: &str) -> Option<&TuningTrial> {
        self.find(given).map(|(_, trial)| trial)
    }

    fn find(&self, given: &str) -> Option<&(Vec<usize>, TuningTrial)> {
        let chosen: Vec<usize> = given.split('.').map(|option| option.parse().ok()).collect::<Option<_>>()?;
        self.trials.iter().find(|(own, _)| *own == chosen)
    }

    #[cfg(test)]
    pub fn moves(&self) -> impl Iterator<Item = String> {
        self.trials.iter().map(|(chosen, _)| Tuning::move_for(chosen))
    }

    /// Returns `None` if the trial reaches the goal.
    pub fn mistake(&self, trial: &TuningTrial) -> Option<MistakeName> {
        match trial {
            TuningTrial::Ran { score, .. } => (*score > self.goal).then_some(MistakeName::AboveGoal),
            TuningTrial::LostRows(_) => Some(MistakeName::JobLosesRows),
            TuningTrial::Refused(_) => Some(MistakeName::CannotRun),
        }
    }

    fn find_formulas(&self) -> Vec<(Algorithm, Phrase)> {
        let Ok(Scenario::Join(join)) = self.scenario(self.chosen("")) else { return Vec::new() };
        let Ok(sizes) = engine::prepare(&join).map(|tables| TableSizes::of(&tables)) else { return Vec::new() };
        let mut algorithms: Vec<Algorithm> = self
            .trials
            .iter()
            .filter_map(|(chosen, _)| Some(self.scenario(chosen).ok()?.join()?.algorithm()))
            .collect();
        algorithms.sort_by_key(|&algorithm| algorithm as usize);
        algorithms.dedup();
        let formula = |it| Some((it, engine::textbook(&join.under(it), &sizes, FormulaRules::of(&join))?.symbols));
        algorithms.into_iter().filter_map(formula).collect()
    }

    pub fn scenario(&self, chosen: &[usize]) -> Result<Scenario, Refusal> {
        let mut value = patched(&self.base, self.knobs.iter().zip(chosen).map(|(knob, &at)| &knob.options[at].1));
        let is_swapped = value.as_object_mut().and_then(|fields| fields.remove("swap")) == Some(true.into());
        Ok(match Scenario::from_value(&value, &NoFiles)? {
            Scenario::Join(join) => {
                let join = Rc::unwrap_or_clone(join);
                let mut join = if is_swapped { join.swapped() } else { join };
                join.fit_fanout();
                join.with_enough_partitions().into()
            }
            query => query,
        })
    }
}

fn facts(scenario: &Scenario) -> Vec<Phrase> {
    let size = |name: &str, rows: u64, per_page: u32| {
        PracticeText::TableSize { table: names::cut(name), rows, pages: rows.div_ceil(per_page.into()) }.phrase()
    };
    match scenario {
        // The challenge's story gives the real sizes.
        Scenario::Join(join) if join.cluster.is_scaled() => Vec::new(),
        Scenario::Join(join) => {
            let table = |side: Side| {
                let table = &join.tables[side];
                let sorted = table.sorted.then(|| PracticeText::IsSorted.phrase());
                Phrase::sentences(
                    [size(&table.name, table.row_count().into(), table.rows_per_page)].into_iter().chain(sorted),
                )
            };
            Side::BOTH.map(table).into_iter().chain([PracticeText::Frames { frames: join.frames }.phrase()]).collect()
        }
        Scenario::Query(query) => {
            let tables = query.tables.iter().map(|table| size(&table.name, table.row_count(), table.rows_per_page));
            [query.sql.as_str().into()]
                .into_iter()
                .chain(tables)
                .chain([PracticeText::Frames { frames: query.frames }.phrase()])
                .collect()
        }
    }
}

fn patched<'a>(base: &Value, patches: impl IntoIterator<Item = &'a Patch>) -> Value {
    let mut value = base.clone();
    for (pointer, new) in patches.into_iter().flatten() {
        let (parent, field) = pointer.rsplit_once('/').expect("a pointer starts with a slash");
        value.pointer_mut(parent).expect("a challenge changes objects that its scenario has")[field] = new.clone();
    }
    value
}

fn run(scenario: &Scenario, measure: Measure) -> Result<TuningTrial, Refusal> {
    let join = match scenario {
        Scenario::Join(join) => join,
        Scenario::Query(own) => {
            let outcome = query::run::execute(&query::prepare((**own).clone())?, false, &|_| ())?;
            return Ok(TuningTrial::Ran { score: outcome.io().total(), why: None, schedule: None });
        }
    };
    let tables = engine::prepare(join)?;
    let outcome = engine::execute(join, &tables, 0, &|_| ())?;
    if tables.known_result_rows() > Some(outcome.results.len() as u64) {
        let run = JoinRun::on((**join).clone(), tables)?;
        let why = narration::caption(&run.at(run.last_step())).sentence;
        return Ok(TuningTrial::LostRows(why));
    }
    let score = match measure {
        Measure::Io => outcome.io.total(),
        Measure::Sent => outcome.counters[Counter::NetworkRecords],
        Measure::PeakHeld => outcome.counters[Counter::PeakHeld],
        Measure::Time => outcome.time.as_ref().map_or(0, |schedule| (schedule.total / 60.0).round() as u64),
        Measure::SlowestLoad => outcome.details.slowest_load().into(),
    };
    let textbook = engine::textbook(join, &TableSizes::of(&tables), FormulaRules::of(join));
    let why =
        textbook.map(|it| PracticeText::Formula { io: it.total(), symbols: it.symbols, numbers: it.numbers }.phrase());
    let differences = outcome.formula.iter().flat_map(|formula| &formula.differences);
    let reasons =
        Phrase::join(differences.map(|&(cause, io)| names::cause(cause, join.join).noting(names::signed(io))), ", ");
    let why =
        why.map(|formula| if reasons.is_empty() { formula } else { formula.then(PracticeText::Differs { reasons }) });
    Ok(TuningTrial::Ran { score, why, schedule: outcome.time.filter(|_| measure == Measure::Time).map(Shared::new) })
}
