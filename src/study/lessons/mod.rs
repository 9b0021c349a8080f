//! The course. A lesson is one question, the smallest tables that answer it, a few bookmarked moments, a takeaway and
//! something to try. Lessons are static data, a file for each family, and `tests/` checks their claims against real runs.

mod data;
mod hadoop;
mod hashing;
mod hive;
mod loops;
mod sorting;
mod spark;
#[cfg(test)]
mod tests;

use crate::engine::record::Event;
use crate::replay::Run;
use crate::scenario::Scenario;
use crate::text::Phrase;
use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub struct Lesson {
    pub id: String,
    position: usize,
}

struct Entry {
    id: &'static str,
    tables: [data::Table; 2],
    /// Edits that make the tables a scenario; `data::scenario` explains them.
    setup: &'static str,
    /// Further edits, for the thing to try.
    change: &'static str,
    /// The title, the question, the takeaway, the thing to try, and what that does.
    text: [&'static dyn Line; 5],
    /// A kind of step, which one of that kind (from 1), and its note. A step number would shift with the engine.
    bookmarks: &'static [(StepKind, u8, &'static dyn Line)],
}

thread_local! {
    static COURSE: Vec<Rc<Lesson>> =
        entries().enumerate().map(|(position, entry)| Rc::new(Lesson { id: entry.id.into(), position })).collect();
}

/// In course order, a family at a time.
pub fn all() -> impl Iterator<Item = Rc<Lesson>> {
    COURSE.with(Vec::clone).into_iter()
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    [loops::LESSONS, sorting::LESSONS, hashing::LESSONS, hadoop::LESSONS, hive::LESSONS, spark::LESSONS]
        .into_iter()
        .flatten()
}

pub fn find(id: &str) -> Option<Rc<Lesson>> {
    all().find(|lesson| lesson.id == id)
}

/// The lesson that the page opens on.
pub fn opening() -> Rc<Lesson> {
    find("rewind").expect("the opening lesson is in the course")
}

impl Lesson {
    fn entry(&self) -> &'static Entry {
        entries().nth(self.position).expect("a lesson is made from an entry")
    }

    pub fn scenario(&self) -> Scenario {
        data::scenario(self.entry().tables, &[self.entry().setup])
    }

    pub fn title(&self) -> Phrase {
        self.entry().text[0].say()
    }

    pub fn question(&self) -> Phrase {
        self.entry().text[1].say()
    }

    /// The steps worth stopping at in a run of `scenario()`, in order, each with its note.
    pub fn bookmarks(&self, run: &Run) -> Vec<(u32, Phrase)> {
        let step_of = |cue: StepKind, nth: u8| {
            let is_cued = |&step: &u32| run.outcome.log.event(step).is_some_and(|event| cue.matches(event));
            (1..run.last_step()).filter(is_cued).nth(usize::from(nth) - 1)
        };
        self.entry().bookmarks.iter().filter_map(|&(cue, nth, note)| Some((step_of(cue, nth)?, note.say()))).collect()
    }

    /// For the last step: it may give the total away.
    pub fn takeaway(&self) -> Phrase {
        self.entry().text[2].say()
    }

    /// The label of the button that leads to `tried()`.
    pub fn to_try(&self) -> Phrase {
        self.entry().text[3].say()
    }

    /// Running it may be refused, where the refusal is the point.
    pub fn tried(&self) -> Scenario {
        data::scenario(self.entry().tables, &[self.entry().setup, self.entry().change])
    }

    pub fn tried_note(&self) -> Phrase {
        self.entry().text[4].say()
    }
}

/// A message of any family's enum.
trait Line: Sync {
    fn say(&self) -> Phrase;
}

impl<M: Into<Phrase> + Clone + Sync> Line for M {
    fn say(&self) -> Phrase {
        self.clone().into()
    }
}

/// The kinds of step that a bookmark can name.
#[derive(Clone, Copy)]
enum StepKind {
    Phase,
    Read,
    ReadAgain,
    Write,
    Emit,
    Compare,
    Discard,
    Sorted,
    Mark,
    Rewind,
    Lookup,
    Descend,
    Found,
    Route,
    Pair,
    Insert,
    Probe,
    BloomAdd,
    BloomPass,
    Task,
    Prune,
    Assign,
    Send,
    Call,
    Take,
}

impl StepKind {
    fn matches(self, event: Event) -> bool {
        matches!(
            (self, event),
            (StepKind::Phase, Event::Begin(_))
                | (StepKind::Read, Event::Read { .. })
                | (StepKind::ReadAgain, Event::Read { again: true, .. })
                | (StepKind::Write, Event::Write { .. })
                | (StepKind::Emit, Event::Emit { .. })
                | (StepKind::Compare, Event::Compare { .. })
                | (StepKind::Discard, Event::Discard { .. })
                | (StepKind::Sorted, Event::Sorted { .. })
                | (StepKind::Mark, Event::Mark { .. })
                | (StepKind::Rewind, Event::Rewind { .. })
                | (StepKind::Lookup, Event::Lookup { .. })
                | (StepKind::Descend, Event::Descend { .. })
                | (StepKind::Found, Event::Found { .. })
                | (StepKind::Route, Event::Route { .. })
                | (StepKind::Pair, Event::Pair { .. })
                | (StepKind::Insert, Event::Insert { .. })
                | (StepKind::Probe, Event::Probe { .. })
                | (StepKind::BloomAdd, Event::BloomAdd { .. })
                | (StepKind::BloomPass, Event::BloomPass { .. })
                | (StepKind::Task, Event::Task { .. })
                | (StepKind::Prune, Event::Prune { .. })
                | (StepKind::Assign, Event::Assign { .. })
                | (StepKind::Send, Event::Send { .. })
                | (StepKind::Call, Event::Call { .. })
                | (StepKind::Take, Event::Take { .. })
        )
    }
}
