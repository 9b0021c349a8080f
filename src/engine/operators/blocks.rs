//! An input, several pages at a time. Of a filtered table, those are pages of the rows that pass.

use super::Machine;
use crate::engine::record::{Event, PileId};
use crate::engine::storage::{Page, Role, Writer};

pub struct Blocks {
    input: PileId,
    next_page: u32,
    filter: Option<Filter>,
}

struct Filter {
    passed: PileId,
    /// The page that it is part of the way through, and its next row.
    page: Option<Page>,
    at: u32,
}

impl Blocks {
    pub fn of(machine: &mut Machine, input: PileId) -> Blocks {
        let side = machine.filtered_side(input);
        let filter = |side| Filter { passed: machine.create(Role::Filtered, side), page: None, at: 0 };
        Blocks { input, next_page: 0, filter: side.map(filter) }
    }

    /// Fills up to `frames` frames. Nothing once the input has ended.
    pub fn next(&mut self, machine: &mut Machine, frames: u32) -> Option<Vec<Page>> {
        let block = match &mut self.filter {
            Some(filter) => filter.fill(machine, self.input, frames),
            None => {
                let first = self.next_page;
                self.next_page = machine.pool.pages(self.input).min(first + frames);
                machine.pool.read_all(self.input, first..self.next_page)
            }
        };
        (!block.is_empty()).then_some(block)
    }
}

impl Filter {
    fn fill(&mut self, machine: &mut Machine, input: PileId, frames: u32) -> Vec<Page> {
        let mut block = Writer::new(self.passed);
        let mut room = u64::from(frames) * u64::from(machine.pool.page_size(input));
        while room > 0 && self.at < machine.pool.len(input) {
            let wanted = machine.pool.page_of(input.location(self.at));
            let page = self.page.get_or_insert_with(|| machine.pool.read_to_filter(wanted));
            let row = machine.pool.row(page, self.at);
            if machine.passes_filter(&row) {
                let to = block.push(&mut machine.pool, &row).location;
                machine.record(Event::Move { from: row.location, to });
                room -= 1;
            }
            self.at += 1;
            machine.pool.release_all(self.page.take_if(|page| page.rows.end == self.at));
        }
        block.into_pages(&mut machine.pool)
    }
}
