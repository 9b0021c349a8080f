//! The scenario on the page, its run, and the step that is shown.

use super::work::{self, Finished, Lane, Reply, Request, Work};
use super::{Effect, Shared};
use crate::engine;
use crate::engine::joins::Sizes;
use crate::engine::record::{Io, Phase};
use crate::engine::tables::RowId;
use crate::replay::{History, Run};
use crate::scenario::{Refusal, Scenario, limits};
use crate::study::lessons::Lesson;
use crate::text::{Phrase, Problem, Ui};
use std::rc::Rc;

#[derive(Clone)]
pub enum Status {
    Ready(Shared<Run>),
    Running { counted: Io },
    Refused(Refusal),
    Cancelled,
}

/// Where to stand in a run once it is there.
#[derive(Clone, Copy)]
pub enum Position {
    Step(u32),
    /// So many steps into a phase, or into the one in its place.
    Phase {
        phase: Phase,
        index: usize,
        offset: u32,
    },
}

/// How the scenario stands to its lesson.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LessonState {
    AsTaught,
    AsTried,
    Changed,
}

#[derive(Clone)]
pub struct Session {
    pub scenario: Rc<Scenario>,
    pub origin: Option<(Rc<Lesson>, LessonState)>,
    pub status: Status,
    /// Once the tables are prepared, even if the join is then refused.
    pub sizes: Option<Sizes>,
    pub step: u32,
    pub bookmarks: Vec<(u32, Phrase)>,
    /// The total IO before the last change of a setting.
    pub total_before: Option<u64>,
    /// Likewise the rows of the slowest task, on a cluster.
    pub slowest_before: Option<u32>,
    wanted: Position,
    /// The row that is followed, and once there is a run, its way through that.
    pub(super) followed: Option<RowId>,
    pub(super) history: Option<Shared<History>>,
}

impl Session {
    pub(super) fn new(scenario: Scenario) -> Session {
        Session {
            scenario: Rc::new(scenario),
            origin: None,
            status: Status::Cancelled,
            sizes: None,
            step: 0,
            bookmarks: Vec::new(),
            total_before: None,
            slowest_before: None,
            wanted: Position::Step(0),
            followed: None,
            history: None,
        }
    }

    pub fn run(&self) -> Option<&Shared<Run>> {
        if let Status::Ready(run) = &self.status { Some(run) } else { None }
    }

    pub fn lesson(&self) -> Option<Rc<Lesson>> {
        self.origin.as_ref().map(|(lesson, _)| lesson.clone())
    }

    pub fn standing(&self) -> Option<LessonState> {
        self.origin.as_ref().map(|&(_, standing)| standing)
    }

    pub fn bookmark_steps(&self) -> Vec<u32> {
        self.bookmarks.iter().map(|&(step, _)| step).collect()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.status, Status::Running { .. })
    }

    /// Whether the last step is shown.
    pub fn is_finished(&self) -> bool {
        self.run().is_some_and(|run| self.step == run.last_step())
    }

    /// Why there is no run to show.
    pub fn excuse(&self) -> Phrase {
        match &self.status {
            Status::Refused(refusal) => refusal.message.clone(),
            Status::Running { .. } => Ui::Running.phrase(),
            Status::Ready(_) | Status::Cancelled => Ui::Cancelled.phrase(),
        }
    }

    pub(super) fn start(
        &mut self,
        scenario: Rc<Scenario>,
        lesson: Option<Rc<Lesson>>,
        wanted: Position,
        effects: &mut Vec<Effect>,
    ) {
        self.cancel(effects);
        let is_same_row = |row: &RowId| {
            row.side().is_some_and(|side| self.scenario.tables[side].source == scenario.tables[side].source)
        };
        self.followed = self.followed.filter(is_same_row);
        let origin = lesson.map(|lesson| (lesson.clone(), LessonState::of(&scenario, &lesson)));
        *self = Session {
            scenario,
            origin,
            wanted,
            sizes: None,
            bookmarks: Vec::new(),
            total_before: None,
            ..self.clone()
        };
        self.run_again(effects);
    }

    pub(super) fn run_again(&mut self, effects: &mut Vec<Effect>) {
        if work::is_quick(&self.scenario) {
            let tables = engine::prepare(&self.scenario);
            self.sizes = tables.as_ref().ok().map(Sizes::of);
            self.show(tables.and_then(|tables| Run::on(Scenario::clone(&self.scenario), tables)));
        } else {
            self.status = Status::Running { counted: Io::default() };
            let request =
                Request::new(Scenario::clone(&self.scenario), Work::Run { max_steps: limits::RECORDED_STEPS });
            effects.push(Effect::Start(Lane::Run, request));
        }
    }

    pub(super) fn hear(&mut self, reply: Reply, effects: &mut Vec<Effect>) {
        let Status::Running { counted } = &mut self.status else { return };
        match reply {
            Reply::Progress(io) => *counted = io,
            Reply::Sized(sizes) => self.sizes = Some(sizes),
            last => self.end(last, effects),
        }
    }

    fn end(&mut self, reply: Reply, effects: &mut Vec<Effect>) {
        let scenario = Scenario::clone(&self.scenario);
        let run = reply.ran(&scenario).map(|Finished { tables, outcome, digest }| {
            Run::of(scenario, tables, outcome, digest.expect("the page's runs are recorded"))
        });
        effects.extend([Effect::Stop(Lane::Run), Effect::RunEnded(run.as_ref().map(|_| ()).map_err(Refusal::clone))]);
        self.show(run);
    }

    /// Lets go of the run, whether it is there or under way.
    pub(super) fn cancel(&mut self, effects: &mut Vec<Effect>) {
        if self.is_running() {
            let superseded = Refusal::new("scenario", Problem::Superseded);
            effects.extend([Effect::Stop(Lane::Run), Effect::RunEnded(Err(superseded))]);
        }
        (self.status, self.history) = (Status::Cancelled, None);
    }

    fn show(&mut self, run: Result<Run, Refusal>) {
        match run {
            Ok(run) => {
                self.step = self.wanted.step_in(&run).min(run.last_step());
                self.status = Status::Ready(Shared::new(run));
                self.find_bookmarks();
                self.follow(self.followed);
            }
            Err(refusal) => self.status = Status::Refused(refusal),
        }
    }

    /// Shows the run as that of a lesson which has just been written around it.
    pub(super) fn attach(&mut self, lesson: Rc<Lesson>, standing: LessonState) {
        self.origin = Some((lesson, standing));
        self.find_bookmarks();
    }

    fn find_bookmarks(&mut self) {
        self.bookmarks = match (&self.origin, self.run()) {
            (Some((lesson, LessonState::AsTaught)), Some(run)) => lesson.words.bookmarks(&**run),
            _ => Vec::new(),
        };
    }

    /// A row that the tables do not have is not followed.
    pub(super) fn follow(&mut self, row: Option<RowId>) {
        self.history = self.run().zip(row).and_then(|(run, row)| History::of(run, row)).map(Shared::new);
        self.followed = row.filter(|_| self.history.is_some() || self.run().is_none());
    }

    pub(super) fn seek(&mut self, step: u32) {
        self.wanted = Position::Step(step);
        if let Some(run) = self.run() {
            self.step = step.min(run.last_step());
        }
    }

    /// The step that is shown, or that will be.
    pub(super) fn wanted_step(&self) -> u32 {
        match (self.run(), self.wanted) {
            (Some(_), _) => self.step,
            (None, Position::Step(step)) => step,
            (None, Position::Phase { .. }) => 0,
        }
    }

    /// The same place in a changed run.
    pub(super) fn position(&self) -> Position {
        let Some(run) = self.run() else { return self.wanted };
        if self.is_finished() {
            return Position::Step(u32::MAX);
        }
        // While the user has not moved, the place that was asked for stands, even if this run has no such step.
        if matches!(self.wanted, Position::Phase { .. }) && self.wanted.step_in(run) == self.step {
            return self.wanted;
        }
        let phases = &run.timeline.phases;
        match phases.partition_point(|&(start, _)| start <= self.step).checked_sub(1) {
            Some(index) => Position::Phase { phase: phases[index].1, index, offset: self.step - phases[index].0 },
            None => Position::Step(0),
        }
    }
}

impl LessonState {
    fn of(scenario: &Scenario, lesson: &Lesson) -> LessonState {
        let book = scenario.convention.book;
        if *scenario == lesson.scenario().lettered(book) {
            LessonState::AsTaught
        } else if *scenario == lesson.tried().lettered(book) {
            LessonState::AsTried
        } else {
            LessonState::Changed
        }
    }
}

impl Position {
    fn step_in(self, run: &Run) -> u32 {
        let (phase, index, offset) = match self {
            Position::Step(step) => return step,
            Position::Phase { phase, index, offset } => (phase, index, offset),
        };
        let phases = &run.timeline.phases;
        let alike = (0..phases.len()).filter(|&other| phases[other].1 == phase);
        let Some(same) = alike.min_by_key(|other| other.abs_diff(index)) else {
            return phases.get(index).or(phases.last()).map_or(0, |&(start, _)| start);
        };
        (phases[same].0 + offset).min(phases.get(same + 1).map_or(run.last_step(), |&(next, _)| next) - 1)
    }
}
