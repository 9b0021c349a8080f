//! Runs a comparison's variants: at once if the tables are small, else one by one in the worker.

use super::action::Action;
use super::dispatch;
use super::model::Model;
use super::worker::{self, Job, Reply, Task, Worker};
use crate::engine::joins::Sizes;
use crate::study::compare::Comparison;

impl Model {
    pub fn compare(&mut self) {
        let scenario = &self.session.scenario;
        let known = self.session.run().map(|run| Sizes::of(&run.tables));
        let sizes = known.or_else(|| crate::engine::prepare(scenario).ok().as_ref().map(Sizes::of));
        self.counting = None;
        self.comparison = sizes.map(|sizes| Comparison::plan(scenario.clone(), sizes, self.compares_cluster));
        let Some(comparison) = &mut self.comparison else { return };
        if worker::is_quick(scenario) {
            comparison.counts = comparison.variants.iter().map(|variant| variant.count(scenario, &|_| ())).collect();
        } else {
            let job = Job::new(scenario, Task::Count(comparison.variants.clone()));
            self.counting = Some(Worker::start(&job, Box::new(|reply| dispatch(Action::CompareReply(reply)))));
        }
    }

    pub fn hear_count(&mut self, reply: Reply) {
        let Some(comparison) = &mut self.comparison else { return };
        match reply {
            Reply::Progress(io) => comparison.counted_so_far = io,
            Reply::Counted(counted) => comparison.counts.push(counted),
            _ => comparison.counts.resize(comparison.variants.len(), Err(worker::failure())),
        }
        if comparison.is_done() {
            self.counting = None;
        }
    }
}
