//! Every step can be reached from anywhere, and has something to say.

use super::{by_io, for_all_runs, recorded, walk};
use crate::engine::record::Event;
use crate::narration::{caption, listing};
use crate::replay::{Run, State, StepSize};
use crate::text::{Language, Line};
use std::cell::Cell;

/// The room for a line of pseudocode, in Latin characters.
const CODE_WIDTH: usize = 33;

fn at_both_granularities(by_row: &Run, check: impl Fn(&Run)) {
    check(by_row);
    by_io(by_row).iter().for_each(check);
}

#[test]
fn the_state_at_a_step_is_the_same_however_it_was_reached() {
    let runs_with_checkpoints = Cell::new(0);
    for_all_runs(600, |by_row| {
        runs_with_checkpoints.set(runs_with_checkpoints.get() + u32::from(by_row.timeline.checkpoint_count() > 2));
        at_both_granularities(by_row, |run| {
            walk(run, |walked| {
                let sought = run.at(walked.step);
                assert_eq!((sought.event, &sought.state), (walked.event, &walked.state), "step {}", walked.step);
            });
            assert_eq!(run.at(u32::MAX).step, run.last_step());
        });
    });
    assert!(runs_with_checkpoints.get() >= 5, "too few runs are long enough to seek across checkpoints");
}

#[test]
fn a_recording_by_io_shows_what_one_by_row_shows_at_each_io() {
    let shown = |run: &Run| {
        let mut states = Vec::new();
        walk(run, |moment| {
            if moment.event.as_ref().is_some_and(Event::is_io) {
                let State { io, counters, pointers, mark, pair, task, table, .. } = moment.state;
                let pages: Vec<_> = moment.state.frames.iter().map(|frame| frame.page()).collect();
                states.push((io, counters, pointers, mark, pair, task, table, pages));
            }
        });
        states
    };
    for_all_runs(3_000, |by_row| {
        if let Some(by_io) = by_io(by_row) {
            let (coarse, fine) = (shown(&by_io), shown(by_row));
            assert_eq!(coarse.len(), fine.len());
            coarse.iter().zip(&fine).for_each(|(coarse, fine)| assert_eq!(coarse, fine));
        }
    });
}

#[test]
fn every_step_size_stops_at_the_same_steps_both_ways() {
    for_all_runs(500, |run| {
        for step_size in StepSize::ALL {
            let mut step = 0;
            while step < run.last_step() {
                let next = run.stop(step, step_size, true);
                assert!(next > step);
                assert_eq!(run.stop(next, step_size, false), step);
                step = next;
            }
        }
    });
}

#[test]
fn every_step_has_a_caption_whose_line_is_in_its_listing_in_every_language() {
    let shape = |&(line, text): &(Line, &str)| (line, text.len() - text.trim_start().len());
    let width = |letter: char| 1 + usize::from(('가'..='힣').contains(&letter));
    let check = |run: &Run| {
        walk(run, |moment| {
            let caption = caption(moment);
            for language in Language::ALL {
                let sentence = caption.sentence.plain(language);
                assert!(!sentence.is_empty() && !sentence.contains(['\n', '\r']), "{sentence:?}");
                let lines = listing(moment).map_or(&[][..], |listing| listing.lines(language));
                assert!(
                    caption.line.is_none_or(|lit| lines.iter().filter(|(line, _)| *line == lit).count() == 1),
                    "{sentence}"
                );
                assert!(
                    lines
                        .iter()
                        .map(shape)
                        .eq(listing(moment).iter().flat_map(|listing| listing.lines(Language::English)).map(shape))
                );
                assert!(
                    lines.iter().all(|(_, text)| text.chars().map(width).sum::<usize>() <= CODE_WIDTH),
                    "{lines:?}"
                );
            }
        });
    };
    for_all_runs(3_000, |by_row| {
        at_both_granularities(by_row, check);
        check(&recorded(&by_row.scenario, 0).unwrap());
    });
}
