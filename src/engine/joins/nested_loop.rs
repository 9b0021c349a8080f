//! Nested loops compare every pair of rows. They differ only in how much of the outer table shares one scan of the
//! inner: a row, a page, or a block of B − 2 pages.

use super::formula::{Cause, Differences, Sizes, Textbook};
use crate::data::Both;
use crate::engine::operators::Machine;
use crate::engine::record::{Counter, Event, Phase, PileId};
use crate::engine::storage::{Page, Row};
use crate::engine::tables::{Key, NULL_KEY};
use crate::scenario::{LoopOptions, Refusal, limits};
use crate::text::{Problem, Working, grouped};
use serde::{Deserialize, Serialize};

/// How much of the outer table shares one scan of the inner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outer {
    Row,
    Page,
    Block,
}

pub fn textbook(outer: Outer, frames: u32, sizes: &Sizes) -> Textbook {
    let Both { left: m_pages, right: n_pages } = sizes.pages;
    let block = u64::from(frames - 2);
    let (symbols, scans) = match outer {
        Outer::Row => ("M + m·N", sizes.rows.left),
        Outer::Page => ("M + M·N", m_pages),
        Outer::Block => ("M + ⌈M/(B−2)⌉·N", m_pages.div_ceil(block)),
    };
    let numbers = format!("{} + {} × {}", grouped(m_pages), grouped(scans), grouped(n_pages));
    let mut textbook = Textbook::new(m_pages + scans * n_pages, symbols.into(), numbers);
    if outer == Outer::Block {
        textbook.working.push(Working::Blocks { block, pages: m_pages, blocks: scans }.phrase());
    }
    textbook.working.push(Working::Scans { outer: m_pages, scans, inner: n_pages }.phrase());
    textbook
}

pub fn run(machine: &mut Machine, outer: Outer, options: LoopOptions) -> Result<(Outer, Differences), Refusal> {
    let rows = Sizes::of(machine.tables).rows;
    check_comparisons(rows.left * rows.right)?;
    let inputs = machine.store_tables();
    machine.pool.replace_by(options.replacement);
    machine.pool.reserve_output_frame();
    machine.begin(Phase::Loops);
    match outer {
        Outer::Row => machine.scan(inputs.left, |machine, row| scan_inner(machine, &[row], inputs.right)),
        Outer::Page => by_blocks(machine, inputs.left, inputs.right, 1),
        Outer::Block => by_blocks(machine, inputs.left, inputs.right, machine.scenario.frames - 2),
    }
    Ok((outer, vec![(Cause::KeptInMemory, -(machine.counted(Counter::PoolHits) as i64))]))
}

pub fn check_comparisons(comparisons: u64) -> Result<(), Refusal> {
    if comparisons > limits::COMPARISONS {
        return Err(Refusal::new("algorithm", Problem::TooManyComparisons { comparisons, limit: limits::COMPARISONS }));
    }
    Ok(())
}

pub fn by_blocks(machine: &mut Machine, outer: PileId, inner: PileId, block_pages: u32) {
    let pages = machine.pool.pages(outer);
    for first in (0..pages).step_by(block_pages as usize) {
        let block = machine.pool.read_all(outer, first..pages.min(first + block_pages));
        let rows: Vec<Row> = block.iter().flat_map(|page| machine.pool.rows(page)).collect();
        scan_inner(machine, &rows, inner);
        machine.pool.release_all(block);
    }
}

fn scan_inner(machine: &mut Machine, outer_rows: &[Row], inner: PileId) {
    for number in 0..machine.pool.pages(inner) {
        let page = machine.pool.read(inner.page(number));
        let mut skimmed = 0;
        for row in outer_rows {
            // Unless each pair is a step, a page with no match needs only the quick comparison.
            if machine.pool.recorder.wants_rows() || contains(machine.pool.keys(&page), row.key) {
                compare_each(machine, row, &page);
            } else {
                skimmed += page.rows.len() as u64;
            }
        }
        machine.add(Counter::Comparisons, skimmed);
        machine.pool.release(page);
    }
}

fn compare_each(machine: &mut Machine, outer: &Row, page: &Page) {
    for at in page.rows.clone() {
        let inner = machine.pool.row(page, at);
        machine.add(Counter::Comparisons, 1);
        if outer.key == inner.key && outer.key != NULL_KEY {
            machine.emit(outer, &inner);
        } else if machine.pool.recorder.wants_rows() {
            let Both { left, right } =
                Both::around(outer.id.side().expect("a table's row"), outer.location, inner.location);
            machine.record(Event::Compare { left, right });
        }
    }
}

/// Compares every key, with no early exit, so that it vectorises.
fn contains(keys: &[Key], wanted: Key) -> bool {
    keys.iter().fold(false, |found, &key| found | (key == wanted))
}
