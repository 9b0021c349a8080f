//! The files that Share saves. A worker writes a large one, for which it runs the scenario again.

use super::work::{Lane, Reply, Request, Work};
use super::{Effect, State};
use crate::engine;
use crate::export::csv;
use crate::export::script::{self, Dialect};
use crate::query::{prepare, run};
use crate::scenario::{AnyScenario, Refusal, limits};
use crate::text::{Problem, Ui};
use serde::{Deserialize, Serialize};

/// The most cells that are written without holding the page up.
const QUICK_CELLS: u64 = 100_000;
const MOST_BYTES: u64 = limits::CSV_MEGABYTES * 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Download {
    Scenario,
    Lesson,
    Order,
    Result,
    Script(Dialect),
}

impl Download {
    /// Its name and its media type.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Download::Scenario => ("joinscope-scenario.json", "application/json"),
            Download::Lesson => ("joinscope-lesson.json", "application/json"),
            Download::Order => ("joinscope-running-order.json", "application/json"),
            Download::Result => ("joinscope-result.csv", "text/csv"),
            Download::Script(Dialect::Sql) => ("joinscope.sql", "application/sql"),
            Download::Script(Dialect::PySpark) => ("joinscope_spark.py", "text/x-python"),
        }
    }
}

pub(super) fn start(state: &mut State, what: Download) {
    let scenario = state.scenario();
    if cells_in(state, &scenario, what) > QUICK_CELLS {
        state.message = Some(Ui::WritingFile.phrase());
        return state.effects.push(Effect::Start(Lane::File, Request::new(scenario, Work::Write(what))));
    }
    let text = match (what, &state.query) {
        (Download::Scenario, _) => Some(Ok(scenario.to_json())),
        (Download::Lesson, _) => state.lesson().and_then(|(lesson, _)| Some(Ok(lesson.file()?.to_string()))),
        (Download::Order, _) => state.material().map(|order| Ok(order.to_json())),
        (Download::Result, Some(session)) => session
            .result()
            .map(|(run, outcome)| csv::of_query(&run.planned.columns, outcome, MOST_BYTES).map_err(too_large)),
        (Download::Result, None) => {
            state.session.run().map(|run| csv::text(&run.tables, &run.outcome.results, MOST_BYTES).map_err(too_large))
        }
        (Download::Script(dialect), _) => Some(script::write(&scenario, dialect)),
    };
    if let Some(text) = text {
        finish(state, what, text);
    }
}

fn cells_in(state: &State, scenario: &AnyScenario, what: Download) -> u64 {
    let cells = |rows: u32, columns: usize| u64::from(rows) * columns as u64;
    match (what, scenario) {
        (Download::Result, AnyScenario::Join(_)) => state
            .session
            .run()
            .map_or(0, |run| cells(run.outcome.results.len() as u32, run.tables.result_columns().count())),
        (Download::Result, AnyScenario::Query(_)) => {
            let result = state.query.as_ref().and_then(|query| query.result());
            result.map_or(0, |(run, outcome)| cells(outcome.row_count(), run.planned.columns.len()))
        }
        (Download::Script(_), AnyScenario::Join(join)) => [&join.tables.left, &join.tables.right]
            .iter()
            .map(|table| cells(table.row_count(), table.columns().len()))
            .sum(),
        (Download::Script(_), AnyScenario::Query(query)) => query.tables.iter().map(|table| table.cells()).sum(),
        (Download::Scenario | Download::Lesson | Download::Order, _) => 0,
    }
}

/// The worker's side, for a script or a result.
pub(super) fn write(scenario: &AnyScenario, what: Download) -> Result<String, Refusal> {
    match (what, scenario) {
        (Download::Script(dialect), _) => script::write(scenario, dialect),
        (_, AnyScenario::Join(join)) => {
            let tables = engine::prepare(join)?;
            csv::text(&tables, &engine::execute(join, &tables, 0, &|_| ())?.results, MOST_BYTES).map_err(too_large)
        }
        (_, AnyScenario::Query(query)) => {
            let planned = prepare(*query.clone())?;
            csv::of_query(&planned.columns, &run::execute(&planned, false, &|_| ())?, MOST_BYTES).map_err(too_large)
        }
    }
}

pub(super) fn hear(state: &mut State, reply: Reply) {
    state.effects.push(Effect::Stop(Lane::File));
    state.message.take_if(|message| *message == Ui::WritingFile.phrase());
    match reply {
        Reply::Written(what, text) => finish(state, what, text),
        other => state.message = Some(other.failure().message),
    }
}

fn finish(state: &mut State, what: Download, text: Result<String, Refusal>) {
    let (name, media_type) = what.file();
    match text {
        Ok(text) => state.effects.push(Effect::Download { name, media_type, text }),
        Err(refusal) => state.message = Some(refusal.message),
    }
}

fn too_large(bytes: u64) -> Refusal {
    Refusal::new(
        "scenario",
        Problem::CsvTooLarge { megabytes: bytes.div_ceil(1_000_000), limit: limits::CSV_MEGABYTES },
    )
}
