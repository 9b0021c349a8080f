//! The query on the page, its plan and its run, and the step that is shown.

use super::contest::Contest;
use super::tables::Awaited;
use crate::app::importing::FileInfo;
use crate::app::session::LessonState;
use crate::app::work::{self, Lane, Reply, Request, Work};
use crate::app::{Effect, Shared};
use crate::engine::record::Io;
use crate::narration;
use crate::query::run::QueryOutcome;
use crate::query::{Inserted, Planned, Unplanned};
use crate::replay::{QueryPhase, QueryRun, QueryStep};
use crate::scenario::{Query, Refusal};
use crate::study::lessons::Lesson;
use crate::text::{Phrase, Problem, Ui};
use std::rc::Rc;

#[derive(Clone)]
pub struct QuerySession {
    /// As it is typed, right or wrong.
    pub query: Rc<Query>,
    pub origin: Option<(Rc<Lesson<Query>>, LessonState)>,
    /// The last good plan. Until it has run, its steps end at the choice.
    pub run: Option<Shared<QueryRun>>,
    pub status: QueryStatus,
    pub bookmarks: Vec<(u32, Phrase)>,
    /// The total IO before the last change of a setting.
    pub total_before: Option<u64>,
    /// What the script that has just run did. The next change clears it.
    pub loaded: Option<Phrase>,
    /// For Compare and Predict.
    pub contest: Option<Contest>,
    /// What was there before each change but typing, which the editor undoes itself.
    pub earlier: Vec<Rc<Query>>,
    /// The files that are still to be read, and their encoding.
    pub(super) files: Vec<FileInfo>,
    pub encoding: &'static str,
    pub(super) awaited: Option<Awaited>,
    pub(super) is_unsaved: bool,
    wanted: Wanted,
}

#[derive(Clone)]
pub enum QueryStatus {
    Ready,
    Running {
        counted: Io,
    },
    /// It has no plan.
    Mistyped(Unplanned),
    /// It has a plan, which could not be run.
    Refused(Refusal),
    Cancelled,
}

/// Where to stand in a run once it is there.
#[derive(Clone, Copy)]
pub enum Wanted {
    Step(u32),
    /// The last step of this phase, or of the latest before it.
    EndOf(QueryPhase),
    /// This step, or else the end of its phase.
    Same(QueryStep),
    /// Where a lesson's thing to try first shows.
    Tried,
}

impl QuerySession {
    pub(super) fn new(query: Query) -> QuerySession {
        QuerySession {
            query: Rc::new(query),
            origin: None,
            run: None,
            status: QueryStatus::Cancelled,
            bookmarks: Vec::new(),
            total_before: None,
            loaded: None,
            contest: None,
            earlier: Vec::new(),
            files: Vec::new(),
            encoding: "utf-8",
            awaited: None,
            is_unsaved: false,
            wanted: Wanted::Step(0),
        }
    }

    pub fn lesson(&self) -> Option<Rc<Lesson<Query>>> {
        self.origin.as_ref().map(|(lesson, _)| lesson.clone())
    }

    pub fn step(&self) -> u32 {
        let end_of =
            |run: &QueryRun, phase| run.steps.iter().rposition(|step| step.phase() <= phase).unwrap_or(0) as u32;
        match (&self.run, self.wanted) {
            (None, _) => 0,
            (Some(run), Wanted::Step(step)) => step.min(run.last_step()),
            (Some(run), Wanted::EndOf(phase)) => end_of(run, phase),
            (Some(run), Wanted::Tried) => run.first_telling_step(),
            (Some(run), Wanted::Same(step)) => {
                (0..=run.last_step()).find(|&at| run.step(at) == step).unwrap_or_else(|| end_of(run, step.phase()))
            }
        }
    }

    /// The step that is shown, or that will be.
    pub fn wanted_step(&self) -> u32 {
        match self.wanted {
            Wanted::Step(step) if self.is_running() => step,
            _ => self.step(),
        }
    }

    pub fn now(&self) -> QueryStep {
        self.run.as_ref().map_or(QueryStep::AsWritten, |run| run.step(self.step()))
    }

    pub fn is_running(&self) -> bool {
        matches!(self.status, QueryStatus::Running { .. })
    }

    pub fn is_finished(&self) -> bool {
        !self.is_running() && self.run.as_ref().is_some_and(|run| self.step() == run.last_step())
    }

    /// Nothing unless the query as it now stands has run.
    pub fn result(&self) -> Option<(&QueryRun, &QueryOutcome)> {
        let run = self.run.as_ref().filter(|_| matches!(self.status, QueryStatus::Ready))?;
        Some((run, run.outcome.as_ref()?))
    }

    /// With its insert's.
    pub fn total_io(&self) -> Option<u64> {
        let (run, outcome) = self.result()?;
        Some(outcome.io().total() + run.planned.inserted.as_ref().map_or(0, |inserted| inserted.io().total()))
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.status {
            QueryStatus::Mistyped(Unplanned { refusal, .. }) | QueryStatus::Refused(refusal) => Some(refusal),
            _ => None,
        }
    }

    /// What is said of the step that is shown. A run that was refused says so where it would have begun.
    pub fn sentence(&self) -> Phrase {
        match (&self.status, &self.run) {
            (QueryStatus::Mistyped(unplanned), _) => unplanned.refusal.message.clone(),
            (QueryStatus::Refused(refusal), _) if self.is_finished() => refusal.message.clone(),
            (_, Some(run)) => narration::query::sentence(run, self.now()),
            (_, None) => Ui::Cancelled.phrase(),
        }
    }

    /// The run of the query as it now stands, once nothing more will come of it.
    pub fn settled_run(&self) -> Option<&Shared<QueryRun>> {
        self.run.as_ref().filter(|_| matches!(self.status, QueryStatus::Ready | QueryStatus::Refused(_)))
    }

    /// Shows the run as that of a lesson which has just been written around it.
    pub(in crate::app) fn attach(&mut self, lesson: Rc<Lesson<Query>>, standing: LessonState) {
        self.origin = Some((lesson, standing));
        self.find_bookmarks();
    }

    fn find_bookmarks(&mut self) {
        self.bookmarks = match (&self.origin, self.settled_run()) {
            (Some((lesson, LessonState::AsTaught)), Some(run)) => lesson.words.bookmarks(&**run),
            _ => Vec::new(),
        };
    }

    pub(super) fn seek(&mut self, wanted: Wanted) {
        self.wanted = wanted;
    }

    /// The same place in a changed run.
    pub(super) fn position(&self) -> Wanted {
        match (self.wanted, self.now()) {
            (Wanted::Step(_) | Wanted::Tried, step @ QueryStep::InFiles(..)) => Wanted::Same(step),
            (Wanted::Step(_) | Wanted::Tried, step) => Wanted::EndOf(step.phase()),
            (kept, _) => kept,
        }
    }

    pub(super) fn start(&mut self, lesson: Option<Rc<Lesson<Query>>>, effects: &mut Vec<Effect>) {
        self.stop(effects);
        let standing = |lesson: &Lesson<Query>| match &*self.query {
            query if *query == lesson.scenario() => LessonState::AsTaught,
            query if *query == lesson.tried() => LessonState::AsTried,
            _ => LessonState::Changed,
        };
        self.origin = lesson.map(|lesson| (lesson.clone(), standing(&lesson)));
        self.bookmarks.clear();
        let earlier = self.run.as_ref().and_then(|run| run.planned.inserted.as_ref());
        let inserted = Inserted::run(&self.query, earlier).map_err(Unplanned::from);
        let planned = match inserted.and_then(|inserted| Planned::new(Query::clone(&self.query), inserted)) {
            Ok(planned) => Rc::new(planned),
            Err(unplanned) => return self.status = QueryStatus::Mistyped(unplanned),
        };
        if planned.unrunnable_table().is_some() {
            self.show(planned, None, QueryStatus::Ready);
        } else if let Some(outcome) = work::run_if_quick(&planned, true) {
            self.end(planned, outcome);
        } else {
            self.show(planned, None, QueryStatus::Running { counted: Io::default() });
            effects.push(Effect::Start(
                Lane::Run,
                Request::new(Query::clone(&self.query), Work::Query { keeps_stages: true }),
            ));
        }
    }

    pub(super) fn hear(&mut self, reply: Reply, effects: &mut Vec<Effect>) {
        let (QueryStatus::Running { counted }, Some(run)) = (&mut self.status, &self.run) else { return };
        if let Reply::Progress(io) = reply {
            return *counted = io;
        }
        let outcome = reply.queried();
        effects
            .extend([Effect::Stop(Lane::Run), Effect::RunEnded(outcome.as_ref().map(|_| ()).map_err(Refusal::clone))]);
        self.end(run.planned.clone(), outcome);
    }

    /// Stops whatever is in a worker.
    pub(super) fn stop(&mut self, effects: &mut Vec<Effect>) {
        if self.is_running() {
            effects.extend([
                Effect::Stop(Lane::Run),
                Effect::RunEnded(Err(Refusal::new("scenario", Problem::Superseded))),
            ]);
            self.status = QueryStatus::Cancelled;
        }
        if let Some(mut contest) = self.contest.take() {
            contest.stop(effects);
        }
    }

    fn end(&mut self, planned: Rc<Planned>, outcome: Result<QueryOutcome, Refusal>) {
        match outcome {
            Ok(outcome) => self.show(planned, Some(outcome), QueryStatus::Ready),
            Err(refusal) => self.show(planned, None, QueryStatus::Refused(refusal)),
        }
    }

    fn show(&mut self, planned: Rc<Planned>, outcome: Option<QueryOutcome>, status: QueryStatus) {
        (self.run, self.status) = (Some(Shared::new(QueryRun::of(planned, outcome))), status);
        self.find_bookmarks();
    }
}
