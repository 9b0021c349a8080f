//! Opens what the browser's address says.

use super::address::{Address, Subject};
use super::editing;
use super::state::State;
use super::state::teaching::Own;
use super::teaching::writing;
use crate::narration::names;
use crate::replay::Position;
use crate::scenario::{Book, Refusal, link};
use crate::study::homework::Question;
use crate::study::lessons::{self, Lesson, Material};
use crate::text::{Problem, Ui};
use std::rc::Rc;

/// Follows a link.
pub fn follow(state: &mut State, fragment: &str) {
    open(state, resumed(state, fragment), false);
}

/// The language is the reader's and not the entry's, and a lesson of their own opens as it was last saved.
pub fn return_to(state: &mut State, fragment: &str, has_saved_material: bool) {
    open(state, Address { language: None, ..Address::parse(fragment) }, has_saved_material);
}

/// An address that cannot be opened leaves a working page, and says why.
fn open(state: &mut State, address: Address, has_saved_material: bool) {
    state.language = address.language.unwrap_or(state.language);
    state.layout.is_embedded = address.embed;
    state.book = address.book.unwrap_or(state.book);
    (state.dialog, state.undo, state.importing.queue, state.navigation.shown) = Default::default();
    state.opened += 1;
    let has_query = address.from.as_ref().is_some_and(|from| open_subject(state, from, has_saved_material).is_ok());
    let refusal = open_subject(state, &address, has_saved_material).err();
    if let Some(refusal) = &refusal {
        let opening = lessons::opening();
        editing::start(state, opening.scenario(), Some(opening), Position::START, None);
        state.message = Some(refusal.message.clone());
    } else if let Some(Material::Lesson(lesson)) = address.write.and_then(|id| state.library.material(&id).cloned()) {
        writing::resume(state, &lesson, address.step);
    } else if has_query && state.session.join().is_some() {
        (state.place_in_query, state.navigation.query) = (Some(address.join), address.from);
    }
    state.session.follow(address.follow.filter(|_| refusal.is_none()));
    state.show(address.view);
    (state.predict.seed, state.predict.brought) = (address.seed, address.answers);
    state.compare.on_cluster = address.cluster.unwrap_or(state.compare.on_cluster);
    state.teaching.shows_slides = address.slides;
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
    let (id, step) = match lessons::find(last).is_some() {
        true => (last.clone(), state.progress.step),
        false => (lessons::first().id.clone(), 0),
    };
    Address { subject: Subject::Example(id), step, ..address }
}

fn open_subject(state: &mut State, address: &Address, has_saved_material: bool) -> Result<(), Refusal> {
    state.teaching.own = None;
    let linked = address.own.as_deref().map(|packed| Material::from_json(&link::unpack_json(packed)?)).transpose()?;
    let own = linked.map(|material| match state.library.material(material.id()).filter(|_| has_saved_material) {
        Some(saved) if material.lessons().iter().all(|old| saved.lessons().iter().any(|new| new.id == old.id)) => {
            Own::new(saved.clone())
        }
        _ => Rc::new(Own { material, packed: address.own.clone() }),
    });
    let listed = own.as_ref().map_or(&[][..], |own| own.material.lessons());
    let find = |id: &str| listed.iter().find(|lesson| lesson.id == id).cloned().or_else(|| lessons::find(id));
    let as_taught = |lesson: Rc<Lesson>| (lesson.scenario(), Some(lesson), None);
    let (mut scenario, lesson, saved_as) = match &address.subject {
        Subject::Opening => as_taught(listed.first().cloned().unwrap_or_else(lessons::opening)),
        Subject::Example(id) => {
            as_taught(find(id).ok_or_else(|| Refusal::new("example", Problem::NoSuchExample { id: names::cut(id) }))?)
        }
        Subject::Packed(packed) => (link::unpack(packed)?, address.lesson.as_deref().and_then(find), None),
        Subject::Saved(id) => {
            let (id, saved) =
                state.library.find(id.as_deref()).ok_or_else(|| Refusal::new("link", Ui::NothingSaved))?;
            (saved, None, Some(id))
        }
    };
    let mut question = address.question.as_deref().map(Question::unpack).transpose()?.unwrap_or_default();
    question.givens.lookup_cost = address.index_cost;
    if lesson.is_some() {
        scenario = address.book.into_iter().fold(scenario, |scenario, book| scenario.lettered(book));
        state.book = scenario.book().filter(|&book| book != Book::Cmu).unwrap_or(state.book);
    }
    state.teaching.own = own;
    editing::start(state, scenario, lesson, Position::Step(address.step), saved_as.as_deref());
    state.homework.has_begun |= question != Question::default();
    state.homework.question = question;
    if address.subject == Subject::Saved(None) {
        state.message = Some(Ui::LatestSaved.phrase());
    }
    Ok(())
}
