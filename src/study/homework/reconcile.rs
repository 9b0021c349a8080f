//! The causes that lead from the answer that Homework shows to what a run counted.

use super::{Case, Givens, Question};
use crate::data::Both;
use crate::engine;
use crate::engine::joins::{Arithmetic, Passes, Sizes};
use crate::narration::names;
use crate::replay::Run;
use crate::text::{Exercise, Phrase, Working};

/// Puts one of a question's assumptions back to the book's, which is the second argument.
type TakeOut = fn(&mut Arithmetic, Arithmetic);

#[derive(Debug)]
pub struct Chain {
    pub answer: u64,
    /// Each with its signed IO. They add up to the count.
    pub causes: Vec<(Phrase, i64)>,
}

/// The question that a run answers: the one that was asked, or the smaller one that stands for it.
pub fn question_of(case: &Case, run: &Run) -> Case {
    if case.is_run_by(&run.scenario) {
        return case.clone();
    }
    let givens = Givens { partitions: None, fanout: None, ..case.givens };
    Case::new(&Question { stated: None, givens }, &run.scenario, Some(&Sizes::of(&run.tables)))
}

/// Takes the question's own ways of reckoning out one at a time, and then follows the run's differences.
pub fn chain(case: &Case, run: &Run) -> Option<Chain> {
    let (formula, answer) = (run.outcome.formula.as_ref()?, case.total()?);
    let mut chain = Chain { answer, causes: Vec::new() };
    let sizes =
        if case.is_stated { Sizes { unfiltered: Both::default(), ..case.joined_sizes() } } else { case.sizes.clone() };
    let total = |arithmetic| engine::textbook(&case.scenario, &sizes, arithmetic).map(|textbook| textbook.total());

    let mut arithmetic = case.arithmetic();
    chain.reach(total(arithmetic)?, Exercise::FiltersLeftOut.phrase());
    let of_passes = match case.passes() {
        Some(Passes::Sorting(_)) => Exercise::SortPassesAgainstGiven.phrase(),
        _ => Working::FurtherPasses.phrase(),
    };
    let steps: [(Phrase, TakeOut); 6] = [
        (Exercise::LookupsAgainstGiven.phrase(), |it, book| {
            (it.lookup_cost, it.index_reads) = (None, book.index_reads)
        }),
        (Exercise::MatchesAgainstGiven.phrase(), |it, _| it.matches = None),
        (Exercise::WholeScans.phrase(), |it, _| it.has_part_scans = false),
        (Working::PartFilledPages.phrase(), |it, _| it.rounds_partitions = false),
        (Working::ResidentShare.phrase(), |it, book| it.has_equal_buckets = book.has_equal_buckets),
        (of_passes, |it, book| *it = book),
    ];
    for (cause, take_out) in steps {
        take_out(&mut arithmetic, Arithmetic::of(&case.scenario));
        chain.reach(total(arithmetic)?, cause);
    }
    chain.reach(formula.total, Exercise::TablesAgainstGiven.phrase());
    for &(cause, io) in &formula.differences {
        chain.add(names::cause(cause, run.scenario.join), io);
    }
    chain.causes.retain(|&(_, io)| io != 0);
    Some(chain)
}

impl Chain {
    pub fn total(&self) -> u64 {
        self.answer.saturating_add_signed(self.causes.iter().map(|&(_, io)| io).sum())
    }

    fn reach(&mut self, total: u64, cause: Phrase) {
        self.add(cause, total as i64 - self.total() as i64);
    }

    /// A cause is named once.
    fn add(&mut self, cause: Phrase, io: i64) {
        match self.causes.iter_mut().find(|(named, _)| *named == cause) {
            Some((_, sum)) => *sum += io,
            None => self.causes.push((cause, io)),
        }
    }
}
