//! The scenario on the page, its run, and the step that is shown.

use super::action::Action;
use super::worker::{self, Job, Reply, Task, Worker};
use crate::engine::record::{Io, Phase};
use crate::replay::Run;
use crate::scenario::{Refusal, Scenario, limits};
use crate::study::lessons::Lesson;
use crate::text::{Phrase, Problem, Ui};

pub enum Status {
    Ready(Box<Run>),
    /// Dropping the worker stops it.
    Running {
        counted: Io,
        _worker: Worker,
    },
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
#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    AsTaught,
    AsTried,
    Changed,
}

type OnEnd = Box<dyn FnOnce(Result<(), Refusal>)>;

pub struct Session {
    pub scenario: Scenario,
    pub lesson: Option<(&'static Lesson, Course)>,
    pub status: Status,
    pub step: u32,
    pub bookmarks: Vec<(u32, Phrase)>,
    /// The timeline's marks for IOs and for rewinds, which no step changes.
    pub marks: [yew::AttrValue; 2],
    /// The total IO before the last change of a setting.
    pub total_before: Option<u64>,
    /// Hears how the run that is under way ends.
    pub on_end: Option<OnEnd>,
    position: Position,
}

impl Session {
    pub fn new(scenario: Scenario) -> Session {
        Session {
            scenario,
            lesson: None,
            status: Status::Cancelled,
            step: 0,
            bookmarks: Vec::new(),
            marks: Default::default(),
            total_before: None,
            on_end: None,
            position: Position::Step(0),
        }
    }

    pub fn run(&self) -> Option<&Run> {
        if let Status::Ready(run) = &self.status { Some(run) } else { None }
    }

    /// Why there is no run to show.
    pub fn excuse(&self) -> Phrase {
        match &self.status {
            Status::Refused(refusal) => refusal.message.clone(),
            Status::Running { .. } => Ui::Running.phrase(),
            _ => Ui::Cancelled.phrase(),
        }
    }

    pub fn start(&mut self, scenario: Scenario, lesson: Option<&'static Lesson>, position: Position) {
        self.cancel();
        let course = |lesson: &Lesson| match () {
            _ if scenario == lesson.scenario() => Course::AsTaught,
            _ if scenario == lesson.tried() => Course::AsTried,
            _ => Course::Changed,
        };
        self.lesson = lesson.map(|lesson| (lesson, course(lesson)));
        (self.scenario, self.position, self.total_before) = (scenario, position, None);
        self.bookmarks.clear();
        self.run_again();
    }

    pub fn run_again(&mut self) {
        if worker::is_quick(&self.scenario) {
            return self.end(Run::new(self.scenario.clone()));
        }
        let job = Job::new(&self.scenario, Task::Run { max_steps: limits::RECORDED_STEPS });
        self.status = Status::Running {
            counted: Io::default(),
            _worker: Worker::start(&job, Box::new(|reply| super::dispatch(Action::RunReply(reply)))),
        };
    }

    pub fn hear(&mut self, reply: Reply) {
        let Status::Running { counted, .. } = &mut self.status else { return };
        match reply {
            Reply::Progress(io) => *counted = io,
            reply => self.end(reply.outcome().and_then(|outcome| {
                Ok(Run::of(self.scenario.clone(), crate::engine::prepare(&self.scenario)?, outcome))
            })),
        }
    }

    /// Lets go of the run, whether it is there or under way.
    pub fn cancel(&mut self) {
        self.status = Status::Cancelled;
        if let Some(on_end) = self.on_end.take() {
            on_end(Err(Refusal::new("scenario", Problem::Superseded)));
        }
    }

    fn end(&mut self, run: Result<Run, Refusal>) {
        if let Some(on_end) = self.on_end.take() {
            on_end(run.as_ref().map(|_| ()).map_err(Refusal::clone));
        }
        let run = match run {
            Ok(run) => run,
            Err(refusal) => return self.status = Status::Refused(refusal),
        };
        self.step = land(&run, self.position).min(run.last_step());
        if let Some((lesson, Course::AsTaught)) = self.lesson {
            self.bookmarks = lesson.bookmarks(&run);
        }
        self.marks = super::views::timeline_marks(&run);
        self.status = Status::Ready(Box::new(run));
    }

    pub fn seek(&mut self, step: u32) {
        match self.run() {
            Some(run) => self.step = step.min(run.last_step()),
            None => self.position = Position::Step(step),
        }
    }

    /// The step that is shown, or that will be.
    pub fn wanted_step(&self) -> u32 {
        match (&self.status, self.position) {
            (Status::Ready(_), _) => self.step,
            (_, Position::Step(step)) => step,
            _ => 0,
        }
    }

    /// The same place in a changed run.
    pub fn place(&self) -> Position {
        let Some(run) = self.run() else { return self.position };
        let phases = &run.timeline.phases;
        match phases.partition_point(|&(start, _)| start <= self.step).checked_sub(1) {
            _ if self.step == run.last_step() => Position::Step(u32::MAX),
            Some(index) => Position::Phase { phase: phases[index].1, index, offset: self.step - phases[index].0 },
            None => Position::Step(0),
        }
    }
}

fn land(run: &Run, position: Position) -> u32 {
    let (phase, index, offset) = match position {
        Position::Step(step) => return step,
        Position::Phase { phase, index, offset } => (phase, index, offset),
    };
    let phases = &run.timeline.phases;
    let Some(same) = phases.iter().position(|&(_, other)| other == phase) else {
        return phases.get(index).or(phases.last()).map_or(0, |&(start, _)| start);
    };
    (phases[same].0 + offset).min(phases.get(same + 1).map_or(run.last_step(), |&(next, _)| next) - 1)
}
