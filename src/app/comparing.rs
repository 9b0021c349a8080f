//! Runs a comparison's variants: at once if the tables are small, else one by one in a worker.

use super::Effect;
use super::session::Session;
use super::work::{self, Lane, Reply, Request, Work};
use crate::scenario::Scenario;
use crate::study::compare::Comparison;

#[derive(Clone, Default)]
pub struct Comparing {
    pub on_cluster: bool,
    pub comparison: Option<Comparison>,
    pub is_counting: bool,
}

impl Comparing {
    /// Starts once the session knows the tables' sizes.
    pub(super) fn show(&mut self, session: &Session, effects: &mut Vec<Effect>) {
        let (None, Some(sizes)) = (&self.comparison, session.sizes.clone()) else { return };
        let scenario = &session.scenario;
        let comparison = self.comparison.insert(Comparison::plan(Scenario::clone(scenario), sizes, self.on_cluster));
        if work::is_quick(scenario) {
            comparison.count_all();
        } else {
            self.is_counting = true;
            let request = Request::new(Scenario::clone(scenario), Work::Count(comparison.variants.clone()));
            effects.push(Effect::Start(Lane::Compare, request));
        }
    }

    pub(super) fn hear(&mut self, reply: Reply, effects: &mut Vec<Effect>) {
        let Some(comparison) = &mut self.comparison else { return };
        match reply {
            Reply::Progress(io) => comparison.counted_so_far = io,
            Reply::Counted(counted) => comparison.counts.push(counted),
            other => comparison.counts.resize(comparison.variants.len(), Err(other.failure())),
        }
        if comparison.is_done() {
            match comparison.next_to_count() {
                more if more.is_empty() => self.stop(effects),
                more => effects.push(Effect::Start(
                    Lane::Compare,
                    Request::new(Scenario::clone(&comparison.base), Work::Count(more)),
                )),
            }
        }
    }

    /// Keeps what has been counted.
    pub(super) fn stop(&mut self, effects: &mut Vec<Effect>) {
        if std::mem::take(&mut self.is_counting) {
            effects.push(Effect::Stop(Lane::Compare));
        }
    }

    /// If Compare is on show, it then starts afresh.
    pub(super) fn forget(&mut self, effects: &mut Vec<Effect>) {
        self.stop(effects);
        self.comparison = None;
    }
}
