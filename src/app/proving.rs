//! Runs the proofs of "Solve for B": at once if the tables are small, else one by one in a worker.

use super::Effect;
use super::work::{self, Lane, Reply, Request, Work};
use crate::scenario::Scenario;
use crate::study::compare::{Counted, Variant};
use crate::study::homework::solution::{Puzzle, Solution};

#[derive(Clone, Default)]
pub struct Proving {
    pub solution: Option<Solution>,
    is_counting: bool,
}

impl Proving {
    /// With no puzzle, nothing is on show.
    pub(super) fn show(&mut self, puzzle: Option<Puzzle>, effects: &mut Vec<Effect>) {
        if puzzle.as_ref() != self.solution.as_ref().map(|solution| &solution.puzzle) {
            self.solution = puzzle.map(Solution::of);
            self.go_on(effects);
        }
    }

    pub(super) fn hear(&mut self, reply: Reply, effects: &mut Vec<Effect>) {
        let Some(solution) = self.solution.as_mut().filter(|_| self.is_counting) else { return };
        match reply {
            Reply::Progress(_) => return,
            Reply::Counted(counted) => solution.record(total(counted)),
            _ => solution.record(None),
        }
        self.go_on(effects);
    }

    fn go_on(&mut self, effects: &mut Vec<Effect>) {
        while let Some(solution) = &mut self.solution
            && let Some(scenario) = solution.next_to_run()
        {
            let variant = Variant::new(scenario.algorithm(), scenario.frames);
            if !work::is_quick(scenario) {
                self.is_counting = true;
                return effects.push(Effect::Start(
                    Lane::Proof,
                    Request::new(Scenario::clone(scenario), Work::Count(vec![variant])),
                ));
            }
            let io = total(variant.count(scenario, &|_| ()));
            solution.record(io);
        }
        if std::mem::take(&mut self.is_counting) {
            effects.push(Effect::Stop(Lane::Proof));
        }
    }
}

fn total(counted: Counted) -> Option<u64> {
    counted.ok().map(|tally| tally.io.total())
}
