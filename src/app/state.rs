//! All that the page knows.

use super::address::View;
use super::comparing::Comparing;
use super::homework::Homework;
use super::importing::Importing;
use super::library::Library;
use super::navigation::Navigation;
use super::player::Player;
use super::predict::Predict;
use super::presenting::Slide;
use super::progress::Progress;
use super::query::{Parked, QuerySession};
use super::session::{LessonState, Session};
use super::teaching::Teaching;
use super::undo::UndoStack;
use super::{Dialog, Effect, Shared};
use crate::narration::{self, story};
use crate::replay::{History, Moment};
use crate::scenario::{AnyScenario, Book, Query, Scenario};
use crate::study::lessons::{self, Events, Headline};
use crate::text::{Language, Phrase, Ui};

#[derive(Clone)]
pub struct State {
    pub session: Session,
    /// While there is one, it is on the page in the session's place.
    pub query: Option<QuerySession>,
    /// The query that was last on the page.
    pub parked: Option<Parked>,
    pub player: Player,
    pub undo: UndoStack,
    pub library: Library,
    pub progress: Progress,
    pub importing: Importing,
    pub(super) navigation: Navigation,

    pub view: View,
    pub dialog: Option<Dialog>,
    pub layout: Layout,
    pub slide: Option<Slide>,
    pub language: Language,
    /// The one that was chosen. A scenario from a file or a link has its own.
    pub book: Book,
    pub message: Option<Phrase>,

    pub predict: Predict,
    pub compare: Comparing,
    pub homework: Homework,
    pub teaching: Teaching,

    /// How many scenarios have been opened. What was half typed about one is dropped with the next.
    pub opened: u32,
    /// In milliseconds since 1970. The browser sets it before each action.
    pub now: u64,
    /// Those of the action that is being applied. `update` hands them over.
    pub(super) effects: Vec<Effect>,
}

#[derive(Clone, PartialEq)]
pub struct Warning {
    pub message: Phrase,
    /// Whether deleting some of them would mend it.
    pub offers_saved_tables: bool,
}

/// Which parts of the page are on show.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub is_presenting: bool,
    pub is_embedded: bool,
    pub shows_data: bool,
    pub shows_more: bool,
    pub shows_code: bool,
}

impl State {
    /// The first action must be `Action::Navigated`, which says what to show.
    pub fn new(language: Language, book: Book, stored_tables: &str, stored_progress: &str) -> State {
        let mut library = Library::default();
        library.read(stored_tables);
        State {
            session: Session::new(lessons::opening().scenario()),
            query: None,
            parked: None,
            player: Player::default(),
            undo: UndoStack::default(),
            library,
            progress: Progress::read(stored_progress),
            importing: Importing::default(),
            navigation: Navigation::default(),
            view: View::Watch,
            dialog: None,
            layout: Layout::default(),
            slide: None,
            language,
            book,
            message: None,
            predict: Predict::default(),
            compare: Comparing::default(),
            homework: Homework::default(),
            teaching: Teaching::default(),
            opened: 0,
            now: 0,
            effects: Vec::new(),
        }
    }

    /// What the user has to be told above the view. An open dialog shows the message itself.
    pub fn warning(&self) -> Option<Warning> {
        if let Some(message) = self.message.clone().filter(|_| self.dialog.is_none()) {
            return Some(Warning { message, offers_saved_tables: false });
        }
        let can_free = !self.library.is_empty();
        let message = if can_free { Ui::StorageFull } else { Ui::CannotSave }.phrase();
        self.library.needs_warning().then_some(Warning { message, offers_saved_tables: can_free })
    }

    /// Predict asks about the IO.
    pub fn headline(&self) -> Headline {
        if self.view == View::Predict {
            return Headline::Io;
        }
        Headline::under(self.session.lesson().as_deref(), self.session.scenario.algorithm())
    }

    /// A lesson opens with its question in the sentence's place, so that there is one thing to read. Present has room
    /// for both.
    pub fn opening_question(&self) -> Option<Phrase> {
        let is_opening = self.step() == 0 && (self.query.is_some() || self.session.run().is_some());
        let is_watched = self.view == View::Watch && !self.layout.is_presenting && self.followed().is_none();
        let (lesson, standing) = self.lesson().filter(|_| is_opening && is_watched)?;
        Some(lesson.words().question.clone())
            .filter(|question| standing == LessonState::AsTaught && !question.is_empty())
    }

    /// The join or the query that is on the page.
    pub fn scenario(&self) -> AnyScenario {
        match &self.query {
            Some(session) => Query::clone(&session.query).into(),
            None => Scenario::clone(&self.session.scenario).into(),
        }
    }

    /// Its run, once that is there.
    pub fn events(&self) -> Option<&dyn Events> {
        match &self.query {
            Some(query) => query.settled_run().map(|run| &**run as &dyn Events),
            None => self.session.run().map(|run| &**run as &dyn Events),
        }
    }

    pub fn step(&self) -> u32 {
        self.query.as_ref().map_or(self.session.step, QuerySession::step)
    }

    /// Whether the last step is shown.
    pub fn is_finished(&self) -> bool {
        self.query.as_ref().map_or_else(|| self.session.is_finished(), QuerySession::is_finished)
    }

    /// The steps that a lesson has notes on.
    pub fn bookmarks(&self) -> &[(u32, Phrase)] {
        self.query.as_ref().map_or(&self.session.bookmarks, |query| &query.bookmarks)
    }

    /// A row is followed in Watch only.
    pub fn followed(&self) -> Option<&Shared<History>> {
        self.session.history.as_ref().filter(|_| self.view == View::Watch)
    }

    /// What is said of a moment, outside Predict.
    pub fn sentence(&self, moment: &Moment) -> Phrase {
        match self.followed() {
            Some(history) => story::sentence(moment, history),
            None => narration::caption(moment).sentence,
        }
    }

    pub(super) fn show(&mut self, view: View) {
        self.view = if self.query.is_some() && view == View::Homework { View::Watch } else { view };
        self.slide = None;
        self.player.is_playing = false;
        self.predict.put_aside();
        self.session.total_before = None;
        self.compare.forget(&mut self.effects);
        self.compare.on_cluster = self.session.scenario.algorithm().on_cluster();
    }
}

impl Layout {
    /// Whether the stage stands alone, with no header or settings.
    pub fn is_bare(self) -> bool {
        self.is_presenting || self.is_embedded
    }
}
