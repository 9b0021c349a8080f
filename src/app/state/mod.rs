//! The whole state of the page.

pub mod calculator;
pub mod comparing;
pub mod imports;
pub mod labs;
pub mod lecture;
pub mod library;
pub mod navigation;
pub mod player;
pub mod practice;
pub mod progress;
pub mod proving;
pub mod session;
pub mod teaching;
pub mod undo;

use super::address::View;
use super::effect::Effects;
use super::work::WorkerSlot;
use crate::data::Shared;
use crate::narration::operators;
use crate::replay::{History, QueryView};
use crate::scenario::{Book, Convention};
use crate::study::lessons::{self, Document, Headline};
use crate::text::{Language, Notation, Phrase, Querying, Ui};
use calculator::Calculator;
use comparing::Comparing;
use imports::Imports;
use labs::Labs;
use lecture::{Lecture, SideBySide};
use library::Library;
use navigation::{Navigation, Parent};
use player::Player;
use practice::Practising;
use progress::Progress;
use session::Session;
use teaching::Teaching;
use undo::UndoStack;

pub const LANGUAGE_KEY: &str = "joinscope.language";
pub const BOOK_KEY: &str = "joinscope.book";

#[derive(Clone)]
pub struct State {
    pub session: Session,
    /// The last session of the other kind: the last query while a join is shown, and the last join while a query is
    /// shown.
    pub below: Option<Session>,
    /// The query or the distributed join that the current join was opened from.
    pub parent: Option<Parent>,
    /// Whether typed SQL is waiting to be saved. SQL is saved no more often than the address is written.
    pub(super) has_unsaved_sql: bool,
    pub player: Player,
    pub undo: UndoStack,
    pub library: Library,
    pub progress: Progress,
    pub importing: Imports,
    pub(super) navigation: Navigation,

    /// The start screen covers the session, which is then the lesson that the student last had open.
    pub shows_start: bool,
    pub view: View,
    /// The view of a query in Watch. Compare is always about its plan.
    pub query_view: QueryView,
    pub dialog: Option<Dialog>,
    pub layout: PageLayout,
    pub slide: Option<Slide>,
    pub language: Language,
    /// The textbook that the user chose. A scenario from a file or a link has its own textbook.
    pub book: Book,
    pub message: Option<Phrase>,

    pub practice: Practising,
    pub labs: Labs,
    pub compare: Comparing,
    pub calculator: Calculator,
    pub teaching: Teaching,
    pub lecture: Lecture,
    /// Two runs that cover the session. Unless they are on a slide, the first is the session's.
    pub side_by_side: Option<SideBySide>,

    /// How many scenarios have been opened. Components drop any half-typed text when this number changes.
    pub opened: u32,
    /// The current time, in milliseconds since 1970. The store sets it before each action.
    pub now: u64,
    pub(super) effects: Effects,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Playlist,
    Share,
    Keys,
    Import,
    Saved,
    Teach,
    GivenPlans,
}

/// A slide that Present shows instead of the diagram, after a run's last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slide {
    Count,
    Takeaway,
}

#[derive(Clone, PartialEq)]
pub struct Warning {
    pub message: Phrase,
    /// Whether deleting some saved tables would fix the problem.
    pub offers_saved_tables: bool,
}

/// Which parts of the page are shown.
#[derive(Clone, Copy, Default)]
pub struct PageLayout {
    pub is_presenting: bool,
    pub is_embedded: bool,
    pub shows_data: bool,
    pub shows_more: bool,
    pub shows_code: bool,
    pub shows_real_code: bool,
}

impl State {
    /// The first action must be `Action::Navigated`, which says what to show.
    pub fn new(language: Language, book: Book, stored_tables: &str, stored_progress: &str) -> State {
        let mut library = Library::default();
        library.read(stored_tables);
        State {
            session: Session::new(lessons::opening().scenario()),
            below: None,
            parent: None,
            has_unsaved_sql: false,
            player: Player::default(),
            undo: UndoStack::default(),
            library,
            progress: Progress::read(stored_progress),
            importing: Imports::default(),
            navigation: Navigation::default(),
            shows_start: false,
            view: View::Watch,
            query_view: QueryView::Plan,
            dialog: None,
            layout: PageLayout::default(),
            slide: None,
            language,
            book,
            message: None,
            practice: Practising::default(),
            labs: Labs::default(),
            compare: Comparing::default(),
            calculator: Calculator::default(),
            teaching: Teaching::default(),
            lecture: Lecture::default(),
            side_by_side: None,
            opened: 0,
            now: 0,
            effects: Effects::default(),
        }
    }

    /// Returns the warning to show above the view. While a dialog is open, the dialog shows `message` itself.
    pub fn warning(&self) -> Option<Warning> {
        if let Some(message) = self.message.clone().filter(|_| self.dialog.is_none()) {
            return Some(Warning { message, offers_saved_tables: false });
        }
        let can_free = !self.library.is_empty();
        let message = if can_free { Ui::StorageFull } else { Ui::CannotSave }.phrase();
        self.library.needs_warning().then_some(Warning { message, offers_saved_tables: can_free })
    }

    /// Returns the cost to show as the big number.
    pub fn headline(&self) -> Headline {
        let join = self.session.join();
        join.map_or(Headline::Io, |join| Headline::under(self.session.lesson().as_deref(), join))
    }

    /// Returns the history of the followed row. Rows are followed only in Watch.
    pub fn followed(&self) -> Option<&Shared<History>> {
        self.session.history.as_ref().filter(|_| self.view == View::Watch)
    }

    /// Whether a query is shown, or practised, from its Rows view. A query that is too large for Rows is shown in Plan.
    pub fn is_in_rows(&self) -> bool {
        let is_wanted = self.query_view == QueryView::Rows && self.view != View::Compare;
        is_wanted && self.session.query().is_some() && !self.session.is_too_large_for_rows
    }

    /// Returns the letters for the page's text. What covers the session is in the letters of the user's textbook.
    pub fn notation(&self) -> Notation {
        let prints_playlist = self.teaching.shows_slides && matches!(self.document(), Some(Document::Playlist(_)));
        let is_covered = self.lecture.shown.is_some() || self.labs.sitting.is_some() || self.shows_start;
        if is_covered || prints_playlist {
            Notation { letters: Convention::of(self.book).notation().letters, ..Notation::default() }
        } else {
            self.session.scenario.notation()
        }
    }

    /// Returns the user's textbook as a link names it. A link leaves out the default one.
    pub fn book_for_link(&self) -> Option<Book> {
        Some(self.book).filter(|&book| book != Book::Cmu)
    }

    /// Whether a worker is measuring costs for Compare.
    pub fn is_counting(&self) -> bool {
        self.effects.is_working(WorkerSlot::Compare)
    }

    /// Returns the index of the current join in the plan of the query in `below`, if it was opened from that query.
    pub fn place_in_query(&self) -> Option<usize> {
        self.parent.as_ref().filter(|parent| parent.is_query).map(|parent| parent.index)
    }

    /// Returns the notice for a join that was opened from a query.
    pub fn opened_from_query(&self) -> Option<Phrase> {
        let (place, run) = (self.place_in_query()?, self.below.as_ref()?.query_run()?);
        let join = operators::title(run.planned.plan.bottom_up().get(place)?, &run.planned.catalog);
        let opened = run.outcome.as_ref().and_then(|outcome| outcome.counted.get(place)?.opened.as_ref());
        Some(
            opened
                .iter()
                .flat_map(|opened| opened.caveat.clone())
                .fold(Querying::Opened { join }.phrase(), Phrase::then),
        )
    }

    /// Whether the scenario's algorithm is on Compare's Cluster tab.
    pub(super) fn is_on_cluster(&self) -> bool {
        self.session.join().is_some_and(|join| join.algorithm().on_cluster())
    }

    pub(super) fn show(&mut self, view: View) {
        self.view = view;
        (self.slide, self.lecture.shown, self.side_by_side) = (None, None, None);
        self.player.is_playing = false;
        self.session.total_before = None;
        self.compare.forget(&mut self.effects);
        self.compare.on_cluster = self.is_on_cluster();
    }
}

impl PageLayout {
    /// Whether the diagram is shown alone, with no header or settings.
    pub fn is_bare(self) -> bool {
        self.is_presenting || self.is_embedded
    }
}
