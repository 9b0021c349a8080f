//! Opens the scenario, step and view that the browser's address names.

use super::address::{Address, Entrance, Subject};
use super::state::navigation::Parent;
use super::state::practice::{Practising, StudentWork};
use super::state::teaching::OpenDocument;
use super::state::{Dialog, State};
use super::teaching::writing;
use super::{editing, history, labs, lecture, presenting, side_by_side};
use crate::narration::names;
use crate::replay::{Position, QueryView};
use crate::scenario::{Book, Refusal, link};
use crate::study::calculator::CostQuestion;
use crate::study::lessons::{self, Document, Entry, Lesson, lectures};
use crate::text::{LectureText, Problem, Ui};
use std::rc::Rc;

/// The lesson whose tables "Use my own data" starts from.
const SMALLEST_JOIN: &str = "what-is-a-join";

/// Follows a link.
pub fn follow(state: &mut State, fragment: &str) {
    arrive(state, fragment, Address::parse(fragment), false);
}

/// Goes to an entry in the browser's history.
/// The current language is kept, and a user's own lesson opens as it was last saved. A reload returns to Present, but
/// the Back button does not start it.
pub fn return_to(state: &mut State, fragment: &str, has_saved_document: bool) {
    let (address, is_reload) = (Address::parse(fragment), state.opened == 0);
    arrive(
        state,
        fragment,
        Address { language: None, present: address.present && is_reload, ..address },
        has_saved_document,
    );
}

/// Goes from a local join to the distributed join that it was opened from.
pub fn return_to_parent(state: &mut State) {
    if let Some(Parent { address, .. }) = state.parent.clone() {
        history::add_entry(state);
        open(state, Address { embed: state.layout.is_embedded, ..*address }, false);
    }
}

/// Opens an address. If the address names no scenario, view or step, the start screen is shown.
fn arrive(state: &mut State, fragment: &str, address: Address, has_saved_document: bool) {
    let Address { language, book, entrance, .. } = address;
    let is_bare = address == Address { language, book, entrance, ..Address::default() } && !fragment.contains("step=");
    let address = match entrance {
        _ if !is_bare => address,
        Some(Entrance::OwnData) => Address { subject: own_tables(state), ..address },
        _ => last_open(state, address),
    };
    open(state, address, has_saved_document);
    state.shows_start = is_bare && entrance != Some(Entrance::OwnData);
    match entrance {
        Some(Entrance::OwnData) => {
            state.layout.shows_data = true;
            editing::choose_view(state, &state.session.scenario.clone(), None);
        }
        Some(Entrance::PrepareClass) => state.dialog = Some(Dialog::Teach),
        None => {}
    }
    if state.shows_start {
        presenting::set(state, false);
    }
}

/// If the address cannot be opened, the page shows the opening lesson with an error message.
fn open(state: &mut State, address: Address, has_saved_document: bool) {
    state.language = address.language.unwrap_or(state.language);
    state.layout.is_embedded = address.embed;
    // A browser allows the full screen only after a click or a key, so this Present stays in the window.
    state.layout.is_presenting |= address.present;
    state.book = address.book.unwrap_or(state.book);
    (state.dialog, state.undo, state.importing.queue, state.navigation.shown) = Default::default();
    state.opened += 1;
    let from = address.from.clone().filter(|from| open_subject(state, from, has_saved_document).is_ok());
    let parent =
        from.map(|from| Parent { address: from, is_query: state.session.query().is_some(), index: address.join });
    let refusal = open_subject(state, &address, has_saved_document).err();
    if let Some(refusal) = &refusal {
        let opening = lessons::opening();
        editing::start(state, opening.scenario(), Some(opening), Position::START, None);
        state.message = Some(refusal.message.clone());
    } else if let Some(Document::Lesson(lesson)) =
        address.write.as_ref().and_then(|id| state.library.document(id).cloned())
    {
        writing::resume(state, &lesson, address.step);
    } else if state.session.join().is_some() {
        state.parent = parent;
    }
    state.session.follow(address.follow.filter(|_| refusal.is_none()));
    state.show(address.view);
    if refusal.is_none() {
        open_parts(state, &address);
    }
    let work = address.moves.as_deref().map(StudentWork::unpack).unwrap_or_default();
    state.practice = Practising { chosen: address.task.clone(), seed: address.seed, work, ..Practising::default() };
    state.labs.sitting = None;
    if let Some(packed) = &address.lab {
        let json = link::unpack_json(packed).map_err(|refusal| refusal.message);
        state.message = json.and_then(|json| labs::sit(state, &json, address.task.as_deref())).err();
    }
    state.compare.on_cluster = address.cluster.unwrap_or(state.compare.on_cluster);
    state.teaching.shows_slides = address.slides;
    let has_failed = refusal.is_some() || address.lab.is_some() && state.labs.sitting.is_none();
    state.navigation.stand_in = has_failed.then(|| state.address().fragment());
}

/// Opens the slide, or the second run, that covers the subject. A playlist opens at its first entry.
fn open_parts(state: &mut State, address: &Address) {
    let at = address.slide.map(|number| number - 1).or((address.subject == Subject::Opening).then_some(0));
    if let Some((at, Entry::Slide(slide))) = at.and_then(|at| Some((at, state.entries().get(at)?.clone()))) {
        lecture::show(state, at, slide, address.part);
    } else if let Some(packed) = &address.beside {
        match link::unpack(packed) {
            Ok(other) => side_by_side::show(state, other, address.part),
            Err(refusal) => state.message = Some(refusal.message),
        }
    }
}

/// Returns the address of the lesson and step that the student last had open, or else of the first lesson.
fn last_open(state: &State, address: Address) -> Address {
    let last = &state.progress.lesson;
    let (id, step) = match lessons::find(last).is_some() {
        true => (last.clone(), state.progress.step),
        false => (lessons::first().id.clone(), 0),
    };
    Address { subject: Subject::Example(id), step, ..address }
}

/// Returns the tables that were saved last, or else two small tables for the user to replace.
fn own_tables(state: &State) -> Subject {
    match state.library.latest_id() {
        Some(id) => Subject::Saved(Some(id)),
        None => lessons::find(SMALLEST_JOIN)
            .and_then(|lesson| link::pack(&lesson.scenario()))
            .map(Subject::Packed)
            .unwrap_or_default(),
    }
}

fn open_subject(state: &mut State, address: &Address, has_saved_document: bool) -> Result<(), Refusal> {
    state.teaching.own = None;
    let linked = address.own.as_deref().map(|packed| Document::from_json(&link::unpack_json(packed)?)).transpose()?;
    let own = linked.map(|document| match state.library.document(document.id()).filter(|_| has_saved_document) {
        Some(saved) if document.lessons().iter().all(|old| saved.lessons().iter().any(|new| new.id == old.id)) => {
            OpenDocument::new(saved.clone())
        }
        _ => Rc::new(OpenDocument { document, packed: address.own.clone(), lecture: None }),
    });
    let missing = |id: &str| Refusal::new("lecture", LectureText::NoSuchLecture { id: names::cut(id) });
    let ready = address.lecture.as_deref().map(|id| lectures::find(id).ok_or_else(|| missing(id))).transpose()?;
    let own = own.or(ready.map(OpenDocument::new));
    let listed = own.as_ref().map(|own| own.document.lessons()).unwrap_or_default();
    let find = |id: &str| listed.iter().find(|lesson| lesson.id == id).cloned().or_else(|| lessons::find(id));
    let at_slide = own
        .as_ref()
        .zip(address.slide)
        .and_then(|(own, number)| own.document.entries().get(number - 1)?.lesson().cloned());
    let as_taught = |lesson: Rc<Lesson>| (lesson.scenario(), Some(lesson), None);
    let (mut scenario, lesson, saved_as) = match &address.subject {
        Subject::Opening => as_taught(at_slide.or(listed.first().cloned()).unwrap_or_else(lessons::opening)),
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
    let mut question = address.question.as_deref().map(CostQuestion::unpack).transpose()?.unwrap_or_default();
    question.givens.lookup_cost = address.index_cost;
    if lesson.is_some() {
        scenario = address.book.into_iter().fold(scenario, |scenario, book| scenario.with_notation(book));
        state.book = scenario.book().filter(|&book| book != Book::Cmu).unwrap_or(state.book);
    }
    if scenario.query().is_some() {
        // A link from before the Rows view names no view, and opens in Plan.
        let taught = lesson.as_ref().filter(|_| !matches!(address.subject, Subject::Packed(_)));
        state.query_view = address.query_view.unwrap_or(taught.map_or(QueryView::Plan, |lesson| lesson.view));
    }
    state.teaching.own = own;
    editing::start(state, scenario, lesson, Position::Step(address.step), saved_as.as_deref());
    state.session.show_as(state.query_view);
    state.calculator.has_begun |= question != CostQuestion::default();
    state.calculator.question = question;
    if address.subject == Subject::Saved(None) {
        state.message = Some(Ui::LatestSaved.phrase());
    }
    Ok(())
}
