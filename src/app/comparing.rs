//! Runs a comparison's variants: at once if the tables are small, else one by one in a worker.

use super::Effect;
use super::session::Session;
use super::work::{self, Lane, Reply, Request, Work};
use crate::engine;
use crate::engine::joins::Sizes;
use crate::scenario::Scenario;
use crate::study::compare::Comparison;

#[derive(Clone, Default)]
pub struct Comparing {
    pub on_cluster: bool,
    pub comparison: Option<Comparison>,
    pub is_counting: bool,
    /// With no comparison, the tables themselves were refused.
    is_started: bool,
}

impl Comparing {
    pub(super) fn show(&mut self, session: &Session, effects: &mut Vec<Effect>) {
        if std::mem::replace(&mut self.is_started, true) {
            return;
        }
        let scenario = &session.scenario;
        let known = session.run().map(|run| Sizes::of(&run.tables));
        let Some(sizes) = known.or_else(|| engine::prepare(scenario).ok().as_ref().map(Sizes::of)) else { return };
        let comparison = self.comparison.insert(Comparison::plan(Scenario::clone(scenario), sizes, self.on_cluster));
        if work::is_quick(scenario) {
            comparison.count_all();
        } else {
            self.is_counting = true;
            let request = Request::new(scenario, Work::Count(comparison.variants.clone()));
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
                more => effects.push(Effect::Start(Lane::Compare, Request::new(&comparison.base, Work::Count(more)))),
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
        (self.comparison, self.is_started) = (None, false);
    }
}
