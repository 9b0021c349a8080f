//! Keeps the browser's address and the page in step, in both directions.

use super::address::{Address, Subject, View};
use super::session::{LessonState, Position};
use super::teaching::{self, Own};
use super::undo::UndoStack;
use super::{Effect, State, editing, query};
use crate::narration::names;
use crate::scenario::{AnyScenario, Book, Refusal, link};
use crate::study::homework::Question;
use crate::study::lessons::{self, AnyLesson, Material};
use crate::text::{Problem, Ui};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Navigation {
    /// The fragment that the browser has.
    shown: Rc<str>,
    /// The scenario as a link holds it, unless it is too large for one.
    packed: Rc<OnceCell<Option<String>>>,
    adds_entry: bool,
    /// What is shown in place of a link that did not open. The link stays in the address until that changes.
    stand_in: Option<String>,
    /// Browsers limit how often the address may change, so steps are written only now and then.
    pub(super) is_paused: bool,
}

impl Navigation {
    pub fn end_pause(&mut self) {
        self.is_paused = false;
    }

    pub fn shows_stand_in(&self) -> bool {
        self.stand_in.is_some()
    }

    /// For typing, which is written no more often than steps are.
    pub fn forget_link_for_now(&mut self) {
        self.packed = Rc::default();
    }

    /// Another scenario is written at once, or a reload would lose it.
    pub fn forget_link(&mut self) {
        self.forget_link_for_now();
        self.end_pause();
    }
}

impl State {
    fn packed(&self) -> &Option<String> {
        self.navigation.packed.get_or_init(|| link::pack(&self.scenario()))
    }

    pub(super) fn fits_a_link(&self) -> bool {
        self.packed().is_some()
    }

    /// Where a link to this very moment leads.
    pub fn address(&self) -> Address {
        let origin = self.lesson().map(|(lesson, standing)| (lesson.id().to_owned(), standing));
        let (subject, lesson) = match origin {
            Some((id, LessonState::AsTaught)) => (Subject::Example(id), None),
            origin => (
                self.packed().clone().map_or_else(|| Subject::Saved(self.library.id_on_show()), Subject::Packed),
                origin.map(|(id, _)| id),
            ),
        };
        let teaching = &self.teaching;
        let shared = Address {
            own: self.material().and(teaching.own.as_ref()).and_then(|own| own.packed.clone()),
            // Where the storage has refused a change, the address is the newer.
            write: teaching.writing.as_ref().filter(|_| !teaching.is_unsaved).map(|writing| writing.draft.id.clone()),
            view: self.view,
            language: Some(self.language),
            embed: self.layout.is_embedded,
            ..Address::default()
        };
        if let Some(session) = &self.query {
            let step = if self.view == View::Predict { 0 } else { session.wanted_step() };
            return Address { subject, lesson, step, ..shared };
        }
        let (question, book) = (self.homework.question, self.session.scenario.convention.book);
        Address {
            book: Some(book).filter(|&book| book != Book::Cmu && matches!(subject, Subject::Example(_))),
            subject,
            lesson,
            step: if self.predict.quiz.is_some() { 0 } else { self.session.wanted_step() },
            follow: self.session.followed,
            seed: self.predict.seed,
            index_cost: question.givens.lookup_cost.filter(|_| self.view == View::Homework),
            question: question.pack(),
            ..shared
        }
    }
}

pub fn keep_up(state: &mut State) {
    if !state.navigation.is_paused {
        write(state);
    }
}

/// Leaves the present moment in the history, for Back to return to.
pub fn add_entry(state: &mut State) {
    write(state);
    state.navigation.adds_entry = true;
    state.navigation.end_pause();
}

fn write(state: &mut State) {
    let fragment = state.address().fragment();
    let navigation = &mut state.navigation;
    let leaves_stand_in = navigation.stand_in.take_if(|stand_in| *stand_in != fragment).is_some();
    let adds_entry = std::mem::take(&mut navigation.adds_entry) || leaves_stand_in;
    if navigation.stand_in.is_none() && *navigation.shown != fragment {
        navigation.shown = fragment.into();
        navigation.is_paused = true;
        state.effects.push(Effect::WriteAddress { fragment: navigation.shown.clone(), adds_entry });
    }
}

/// An address that cannot be opened leaves a working page, and says why.
pub fn follow(state: &mut State, fragment: &str) {
    let address = resumed(state, fragment);
    state.navigation.shown = fragment.into();
    state.language = address.language.unwrap_or(state.language);
    state.layout.is_embedded = address.embed;
    state.predict.seed = address.seed;
    state.book = address.book.unwrap_or(state.book);
    state.dialog = None;
    state.opened += 1;
    state.undo = UndoStack::default();
    (state.teaching.own, state.teaching.shows_slides) = (None, false);
    let refusal = open_subject(state, &address).err();
    if let Some(refusal) = &refusal {
        let opening = lessons::opening();
        editing::start(state, Rc::new(opening.scenario()), Some(opening), Position::Step(0), None);
        state.message = Some(refusal.message.clone());
    } else if let Some(id) = &address.write {
        teaching::resume(state, id, address.step);
    }
    state.session.follow(address.follow.filter(|_| refusal.is_none() && state.query.is_none()));
    state.show(address.view);
    state.navigation.stand_in = refusal.map(|_| state.address().fragment());
}

/// An address that asks for nothing but a language or a book leads to where the student left off, or to the first lesson.
fn resumed(state: &State, fragment: &str) -> Address {
    let address = Address::parse(fragment);
    if address != (Address { language: address.language, book: address.book, ..Address::default() })
        || fragment.contains("step=")
    {
        return address;
    }
    let last = &state.progress.lesson;
    let (id, step) = match lessons::find_any(last).is_some() {
        true => (last.clone(), state.progress.step),
        false => (lessons::first().id.clone(), 0),
    };
    Address { subject: Subject::Example(id), step, ..address }
}

fn open_subject(state: &mut State, address: &Address) -> Result<(), Refusal> {
    let own = address.own.as_deref().map(|packed| Material::from_json(&link::unpack_json(packed)?)).transpose()?;
    let listed = own.as_ref().map_or(&[][..], Material::lessons);
    let find = |id: &str| listed.iter().find(|lesson| lesson.id() == id).cloned().or_else(|| lessons::find_any(id));
    let as_taught = |lesson: AnyLesson| (lesson.scenario(), Some(lesson), None);
    let (scenario, lesson, saved_as) = match &address.subject {
        Subject::Opening => as_taught(listed.first().cloned().unwrap_or_else(|| AnyLesson::Join(lessons::opening()))),
        Subject::Example(id) => {
            as_taught(find(id).ok_or_else(|| Refusal::new("example", Problem::NoSuchExample { id: names::cut(id) }))?)
        }
        Subject::Packed(packed) => (link::unpack(packed)?, address.lesson.as_deref().and_then(find), None),
        Subject::Saved(id) => match id.as_deref().and_then(|id| state.library.find_query(id)) {
            Some(query) => (query.into(), None, None),
            None => {
                let (id, join) =
                    state.library.find(id.as_deref()).ok_or_else(|| Refusal::new("link", Ui::NothingSaved))?;
                (join.into(), None, Some(id))
            }
        },
    };
    state.teaching.own = own.map(|material| Rc::new(Own { material, packed: address.own.clone() }));
    let (mut scenario, lesson) = match scenario {
        AnyScenario::Join(join) => (*join, lesson.and_then(AnyLesson::on_join)),
        AnyScenario::Query(query) => {
            query::start(state, *query, lesson.and_then(AnyLesson::on_query), address.step);
            return Ok(());
        }
    };
    scenario.convention.book = address.book.filter(|_| lesson.is_some()).unwrap_or(scenario.convention.book);
    let mut question = address.question.as_deref().map(Question::unpack).transpose()?.unwrap_or_default();
    question.givens.lookup_cost = address.index_cost;
    if lesson.is_some() && scenario.convention.book != Book::Cmu {
        state.book = scenario.convention.book;
    }
    editing::start(state, Rc::new(scenario), lesson, Position::Step(address.step), saved_as.as_deref());
    state.homework.question = question;
    if address.subject == Subject::Saved(None) {
        state.message = Some(Ui::LatestSaved.phrase());
    }
    Ok(())
}
