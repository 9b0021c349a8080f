//! The rows are right, and every count agrees with every other.

use super::{any_scenario, by_io, for_all, for_all_runs, recorded, walk};
use crate::data::{Both, Cell, Choice};
use crate::engine::record::{Event, Granularity, Io};
use crate::replay::{Frame, Run};
use crate::scenario::{Algorithm, Options, ReducerKind, Scenario, Setting, Source, TableSpec};
use crate::text::Language;
use serde_json::{Value, json};
use std::cell::RefCell;

fn report(run: &Run) -> Value {
    json!(crate::export::report::Report::new(run.scenario.algorithm(), &run.tables, &run.outcome, Language::English))
}

/// From the scenario alone: each row's key as written, or nothing where it is null or filtered out.
fn written_keys(table: &TableSpec) -> Vec<Option<String>> {
    let rows: Vec<Vec<Cell>> = match &table.source {
        Source::Rows(grid) => grid.rows.clone(),
        Source::Generated(generator) => {
            generator.key_column().into_iter().zip(0..).map(|(id, row)| [id, row].map(Cell::Integer).into()).collect()
        }
    };
    let passes =
        |row: &[Cell]| table.filter.iter().all(|filter| row[filter.column].written() == filter.equals.written());
    rows.iter().map(|row| row[table.key_column()].written().filter(|_| passes(row)).map(String::from)).collect()
}

fn plain_nested_loop(scenario: &Scenario) -> Vec<(u32, u32)> {
    let mut pairs = Vec::new();
    let right_keys = written_keys(&scenario.tables.right);
    for (left_key, left) in written_keys(&scenario.tables.left).iter().zip(0..) {
        for (right_key, right) in right_keys.iter().zip(0..) {
            if left_key.is_some() && left_key == right_key {
                pairs.push((left, right));
            }
        }
    }
    pairs
}

fn sorted(pairs: impl Iterator<Item = Both<u32>>) -> Vec<(u32, u32)> {
    let mut pairs: Vec<_> = pairs.map(|pair| (pair.left, pair.right)).collect();
    pairs.sort_unstable();
    pairs
}

fn is_broken_on_purpose(scenario: &Scenario) -> bool {
    match scenario.options {
        Options::SortMerge(merge) => !merge.rewind,
        Options::SecondarySort(job) => {
            !job.partitioner
                || !job.grouping_comparator
                || !job.sort_comparator && job.reducer == ReducerKind::Streaming
        }
        _ => false,
    }
}

#[test]
fn most_scenarios_of_every_algorithm_run_and_give_rows() {
    let tried = RefCell::new(Vec::new());
    for_all(3_000, any_scenario(), |scenario| {
        let rows = recorded(&scenario, 0).map(|run| run.outcome.results.len());
        tried.borrow_mut().push((scenario, rows));
    });
    for &algorithm in Algorithm::ALL {
        let tried = tried.borrow();
        let own: Vec<_> = tried.iter().filter(|(scenario, _)| scenario.algorithm() == algorithm).collect();
        let ran: Vec<_> = own.iter().filter(|(_, rows)| rows.is_some()).collect();
        let with_rows = ran.iter().filter(|(_, rows)| *rows > Some(0)).count();
        assert!(ran.len() * 4 > own.len() * 3, "{algorithm:?}: {} of {} run", ran.len(), own.len());
        assert!(with_rows * 6 > own.len(), "{algorithm:?}: {with_rows} of {} give rows", own.len());
        for (at, first) in ran[0].0.settings().into_iter().enumerate() {
            let varies = ran.iter().any(|(scenario, _)| scenario.settings()[at].value() != first.value());
            assert!(varies, "{algorithm:?} always runs with the same {}", first.name);
        }
    }
}

#[test]
fn the_rows_are_those_of_a_plain_nested_loop() {
    for_all_runs(6_000, |run| {
        let (expected, found) = (plain_nested_loop(&run.scenario), sorted(run.outcome.results.iter().copied()));
        let lost: Vec<_> = expected.iter().copied().filter(|pair| found.binary_search(pair).is_err()).collect();
        assert_eq!(found.len() + lost.len(), expected.len(), "a row is wrong, or there twice");
        assert!(lost.is_empty() || is_broken_on_purpose(&run.scenario), "lost {lost:?}");

        assert_eq!(run.missing_count(), lost.len() as u64);
        let mut shown = sorted(run.missing.iter().map(|&(_, pair)| pair));
        shown.dedup();
        assert_eq!(shown.len(), lost.len().min(100));
        assert!(shown.iter().all(|pair| lost.contains(pair)));
        assert!(run.missing.iter().all(|&(step, _)| (1..=run.last_step()).contains(&step)));
    });
}

#[test]
fn no_step_holds_more_than_b_frames() {
    for_all_runs(3_000, |run| {
        assert!(run.outcome.peak_frames <= run.scenario.frames);
        walk(run, |moment| {
            let state = &moment.state;
            assert!(state.frames_in_use() <= run.outcome.peak_frames as usize, "step {}", moment.step);
            let beside_output = run.scenario.frames as usize - usize::from(state.has_output_frame);
            assert!(state.frames.iter().skip(beside_output).all(|frame| *frame == Frame::Empty));
        });
        let end = run.at(run.last_step()).state;
        assert!(end.frames.iter().all(|frame| matches!(frame, Frame::Empty | Frame::Keeps(_))), "a page is still held");
    });
}

#[test]
fn the_io_events_add_up_to_the_report_and_its_phases() {
    for_all_runs(3_000, |by_row| {
        for run in [Some(by_row), by_io(by_row).as_ref()].into_iter().flatten() {
            let mut phases = Vec::new();
            for event in run.outcome.log.events() {
                match (event, phases.last_mut()) {
                    (Event::Begin(next), Some((phase, _))) if next.heading() == *phase => {}
                    (Event::Begin(next), _) => phases.push((next.heading(), Io::default())),
                    (Event::Read { .. }, phase) => phase.unwrap().1.reads += 1,
                    (Event::Write { .. }, phase) => phase.unwrap().1.writes += 1,
                    _ => {}
                }
            }
            assert_eq!(phases, run.outcome.phases);
            let (reads, writes): (u64, u64) =
                (phases.iter().map(|(_, io)| io.reads).sum(), phases.iter().map(|(_, io)| io.writes).sum());
            assert_eq!(report(run)["io"], json!({"reads": reads, "writes": writes, "total": reads + writes}));
            assert_eq!(run.at(run.last_step()).state.counters, run.outcome.counters);
        }
    });
}

#[test]
fn the_differences_take_the_formula_to_the_count() {
    for_all_runs(10_000, |run| {
        assert_eq!(run.outcome.formula.is_none(), run.scenario.algorithm().on_cluster());
        if let Some(formula) = &run.outcome.formula {
            let differences: i64 = formula.differences.iter().map(|&(_, io)| io).sum();
            assert_eq!(formula.total as i64 + differences, run.outcome.io.total() as i64, "{formula:?}");
        }
    });
}

#[test]
fn recording_by_row_by_io_and_not_at_all_count_the_same() {
    for_all_runs(3_000, |by_row| {
        assert_eq!(by_row.outcome.log.granularity, Granularity::Row);
        let expected = report(by_row);
        // The recording gives way at its end, halfway, at its start, and before it starts.
        for max_steps in [by_row.last_step() as usize - 1, by_row.last_step() as usize / 2, 1, 0] {
            let coarser = recorded(&by_row.scenario, max_steps).unwrap();
            assert!(coarser.last_step() as usize <= max_steps.max(1));
            assert_eq!(report(&coarser), expected);
            assert_eq!(coarser.outcome.counters, by_row.outcome.counters);
        }
    });
}
