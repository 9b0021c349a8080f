//! Writes the page's current position to the browser's address, the browser's history and the student's progress.

use super::address::{Address, Entrance, Subject, View};
use super::effect::Effect;
use super::state::navigation::Parent;
use super::state::session::LessonState;
use super::state::{Dialog, State, progress};
use crate::replay::QueryView;
use crate::scenario::{Book, link};
use crate::study::lessons::{self, Lesson};
use std::rc::Rc;

impl State {
    fn packed(&self) -> &Option<String> {
        self.navigation.packed.get_or_init(|| link::pack(&self.session.scenario))
    }

    pub(super) fn fits_a_link(&self) -> bool {
        self.packed().is_some()
    }

    /// Returns the part of the address that names the scenario and the step.
    fn place(&self) -> Address {
        let session = &self.session;
        let (subject, lesson) = match &session.origin {
            Some((lesson, LessonState::Original)) => (Subject::Example(lesson.id.clone()), None),
            origin => (
                self.packed().clone().map_or_else(|| Subject::Saved(self.library.id_on_show()), Subject::Packed),
                origin.as_ref().map(|(lesson, _)| lesson.id.clone()),
            ),
        };
        let usual_view = session.lesson().filter(|_| lesson.is_none()).map_or(QueryView::Plan, |lesson| lesson.view);
        Address {
            query_view: Some(self.query_view).filter(|&view| view != usual_view && session.query().is_some()),
            book: session.scenario.book().filter(|&book| book != Book::Cmu && matches!(subject, Subject::Example(_))),
            subject,
            lesson,
            step: session.wanted_step(),
            ..self.document_address()
        }
    }

    /// Returns the address of the user's lesson or playlist that is open, or of the ready lecture.
    pub fn document_address(&self) -> Address {
        let own = self.document().and(self.teaching.own.as_ref());
        let (own, lecture) = own.map(|own| (own.packed.clone(), own.lecture.clone())).unwrap_or_default();
        Address { own, lecture, ..Address::default() }
    }

    /// Returns the way back to what is shown, for a join that is opened from it.
    pub(super) fn as_parent(&self, index: usize) -> Parent {
        Parent { address: Box::new(self.place()), is_query: self.session.query().is_some(), index }
    }

    /// Returns the address of exactly what the page shows.
    pub fn address(&self) -> Address {
        if let Some(sitting) = &self.labs.sitting {
            let task = sitting.task.map(|at| sitting.lab.tasks[at].id.clone());
            return Address {
                lab: Some(sitting.packed.clone()),
                book: self.book_for_link(),
                task,
                language: Some(self.language),
                ..Address::default()
            };
        }
        if self.shows_start {
            let entrance = (self.dialog == Some(Dialog::Teach)).then_some(Entrance::PrepareClass);
            return Address { entrance, language: Some(self.language), ..Address::default() };
        }
        if let Some(shown) = &self.lecture.shown {
            return Address {
                slide: Some(shown.at + 1),
                book: self.book_for_link(),
                part: self.part(),
                slides: self.teaching.shows_slides,
                language: Some(self.language),
                embed: self.layout.is_embedded,
                present: self.layout.is_presenting,
                ..self.document_address()
            };
        }
        let (teaching, question) = (&self.teaching, self.calculator.question);
        let practice = Some(&self.practice).filter(|_| self.view == View::Practice);
        Address {
            // If the storage has refused a change, a reload must use the newer lesson in the address.
            write: teaching.writing.as_ref().filter(|_| !teaching.is_unsaved).map(|writing| writing.draft.id.clone()),
            view: self.view,
            beside: self.side_by_side.as_ref().and_then(|pair| link::pack(&pair.scenarios[1])),
            part: self.part(),
            language: Some(self.language),
            embed: self.layout.is_embedded,
            present: self.layout.is_presenting,
            follow: self.session.followed,
            task: practice.and_then(|practice| practice.chosen.clone()),
            seed: practice.map_or(0, |practice| practice.seed),
            moves: practice.and_then(|practice| practice.work.pack()),
            cluster: Some(self.compare.on_cluster)
                .filter(|&is_on| self.view == View::Compare && is_on != self.is_on_cluster()),
            slides: teaching.shows_slides,
            from: self.parent.as_ref().map(|parent| parent.address.clone()),
            join: self.parent.as_ref().map_or(0, |parent| parent.index),
            index_cost: question.givens.lookup_cost,
            question: question.pack(),
            ..self.place()
        }
    }
}

pub fn keep_up(state: &mut State) {
    keep_progress(state);
    if !state.navigation.is_paused {
        write(state);
    }
}

/// Keeps the current address as an entry in the history, for the Back button to return to.
pub fn add_entry(state: &mut State) {
    write(state);
    state.navigation.adds_entry = true;
    state.navigation.end_pause();
}

/// Shows or hides the start screen, which covers the session. The Back button returns to what was shown before.
pub fn set_start(state: &mut State, is_shown: bool) {
    if state.shows_start != is_shown {
        add_entry(state);
        (state.shows_start, state.player.is_playing) = (is_shown, false);
    }
}

fn write(state: &mut State) {
    let fragment = state.address().fragment();
    let has_saved_document = state.document().is_some_and(|own| state.library.document(own.id()) == Some(own));
    let navigation = &mut state.navigation;
    let leaves_stand_in = navigation.stand_in.take_if(|stand_in| *stand_in != fragment).is_some();
    let adds_entry = std::mem::take(&mut navigation.adds_entry) || leaves_stand_in;
    if navigation.stand_in.is_none() && *navigation.shown != fragment {
        navigation.shown = fragment.into();
        navigation.is_paused = true;
        state.effects.push(Effect::WriteAddress { fragment: navigation.shown.clone(), adds_entry, has_saved_document });
    }
}

/// Stores the student's progress. The step is stored no more often than the address is written. An embedded page stores
/// no progress, because it is part of someone else's site.
fn keep_progress(state: &mut State) {
    let Some((lesson, lesson_state)) = state.session.origin.clone().filter(|(lesson, _)| lesson.is_built_in()) else {
        return;
    };
    let is_elsewhere = state.shows_start || state.view == View::Calculator || state.labs.sitting.is_some();
    if is_elsewhere || state.shows_parts() || state.layout.is_embedded || state.navigation.stand_in.is_some() {
        return;
    }
    let (id, is_finished, shown) = (lesson.id.clone(), state.session.is_finished(), state.session.wanted_step());
    let is_watched = lesson_state == LessonState::Original && state.view == View::Watch;
    if is_watched && is_finished && lessons::practice_of(&lesson).is_none() {
        mark_done(state, Some(lesson));
    }
    let is_same_lesson = state.progress.lesson == id;
    let step = match (is_watched, is_same_lesson) {
        (true, _) => shown,
        (false, true) => state.progress.step,
        (false, false) => 0,
    };
    if !is_same_lesson || (step != state.progress.step && !state.navigation.is_paused) {
        (state.progress.lesson, state.progress.step) = (id, step);
        store_progress(state);
    }
}

pub fn mark_done(state: &mut State, lesson: Option<Rc<Lesson>>) {
    if lesson.is_some_and(|lesson| state.progress.done.insert(lesson.id.clone())) {
        store_progress(state);
    }
}

fn store_progress(state: &mut State) {
    state.effects.push(Effect::Remember(progress::KEY, serde_json::json!(state.progress).to_string()));
}
