//! What a lecturer prepares: lessons, running orders, problem sheets and slides.

mod route;
pub mod slides;
mod writing;

pub use route::Taught;
pub use writing::{WriteAction, Writing};

use super::address::View;
use super::session::LessonState;
use super::{Dialog, State, editing, presenting};
use crate::scenario::link;
use crate::study::lessons::{AnyLesson, Material, Order};
use crate::study::sheets::Brief;
use crate::text::{Data, Phrase, Teach};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Teaching {
    /// The lesson or the running order that the page is going through, where that is not the built-in course.
    pub own: Option<Rc<Own>>,
    pub writing: Option<Writing>,
    pub shows_slides: bool,
    pub tool: Tool,
    /// The running order that is being put together.
    pub order: Option<Rc<Order>>,
    pub brief: Brief,
    /// Whether the storage refused the last change to a lesson or an order.
    pub is_unsaved: bool,
}

pub struct Own {
    pub material: Material,
    /// As a link holds it.
    pub packed: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Lessons,
    Order,
    Sheets,
}

#[derive(Clone)]
pub enum TeachAction {
    Show(Tool),
    /// On the join or the query that is on the page.
    NewLesson,
    /// Or a copy, unless it is one that was written here.
    Edit(AnyLesson),
    Copy(AnyLesson),
    Write(WriteAction),
    Open(Material, Purpose),
    /// Of whatever is on the page.
    Slides(bool),
    /// A file's name, and its text if it could be read.
    File(String, Option<String>),
    NewOrder,
    ChooseOrder(Rc<Order>),
    ChangeOrder(Order),
    Brief(Brief),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Watch,
    Present,
    Share,
    Slides,
}

impl Own {
    pub(super) fn new(material: Material) -> Rc<Own> {
        Rc::new(Own { packed: link::pack_json(&material.to_json()), material })
    }
}

pub(super) fn apply(state: &mut State, action: TeachAction) {
    state.message = None;
    match action {
        TeachAction::Show(tool) => state.teaching.tool = tool,
        TeachAction::NewLesson => writing::begin(state),
        TeachAction::Edit(lesson) => writing::edit(state, &lesson, false),
        TeachAction::Copy(lesson) => writing::edit(state, &lesson, true),
        TeachAction::Write(action) => writing::apply(state, action),
        TeachAction::Open(material, purpose) => open(state, material, purpose),
        TeachAction::Slides(is_on) => show_slides(state, is_on),
        TeachAction::File(name, text) => {
            let taken = text.ok_or(Data::Unreadable.phrase()).and_then(|text| take_file(state, &text));
            state.message = taken.err().map(|problem| problem.in_file(&name));
        }
        TeachAction::NewOrder => {
            let id = state.library.id_for_material(state.now);
            state.teaching.order = Some(Rc::new(Order { id, title: String::new(), lessons: Vec::new() }));
        }
        TeachAction::ChooseOrder(order) => state.teaching.order = Some(order),
        TeachAction::ChangeOrder(order) => change_order(state, order),
        TeachAction::Brief(brief) => state.teaching.brief = brief,
    }
}

pub(super) fn open(state: &mut State, material: Material, purpose: Purpose) {
    let Some(first) = material.lessons().first().cloned() else {
        return state.message = Some(Teach::EmptyOrder.phrase());
    };
    editing::open_lesson(state, first);
    state.teaching.own = Some(Own::new(material));
    state.show(View::Watch);
    match purpose {
        Purpose::Watch => {}
        Purpose::Present => presenting::set(state, true),
        Purpose::Share => state.dialog = Some(Dialog::Share),
        Purpose::Slides => show_slides(state, true),
    }
}

fn show_slides(state: &mut State, is_on: bool) {
    if let Some((lesson, LessonState::AsTried)) = state.lesson().filter(|_| is_on) {
        editing::open_lesson(state, lesson);
    }
    state.show(View::Watch);
    (state.teaching.shows_slides, state.dialog) = (is_on, None);
}

/// Saves a file's lesson or order beside the user's others, never over one, and opens it.
pub(super) fn take_file(state: &mut State, text: &str) -> Result<(), Phrase> {
    let mut material = Material::from_json(text).map_err(|refusal| refusal.message)?;
    if material.lessons().is_empty() {
        return Err(Teach::EmptyOrder.phrase());
    }
    if !state.library.can_hold(&material) {
        material = material.with_id(&state.library.id_for_material(state.now)).map_err(|refusal| refusal.message)?;
    }
    state.effects.push(state.library.save_materials(std::slice::from_ref(&material), state.now));
    if let Material::Order(order) = &material {
        state.teaching.order = Some(order.clone());
    }
    open(state, material, Purpose::Watch);
    Ok(())
}

fn change_order(state: &mut State, order: Order) {
    let order = Rc::new(order);
    let material = Material::Order(order.clone());
    if let Err(refusal) = Material::check_size(material.to_json().len() as u64) {
        return state.message = Some(refusal.message);
    }
    state.effects.push(state.library.save_materials(std::slice::from_ref(&material), state.now));
    if state.teaching.own.as_ref().is_some_and(|own| own.material.id() == order.id) {
        state.teaching.own = Some(Own::new(material));
    }
    state.teaching.order = Some(order);
}

/// The writer's panel and the dialog have a place of their own to say that it was refused.
pub(super) fn hear_storage(state: &mut State, is_saved: bool) {
    state.teaching.is_unsaved = !is_saved;
    if !is_saved && state.teaching.writing.is_none() && state.dialog != Some(Dialog::Teach) {
        state.message = Some(Teach::NotSaved.phrase());
    }
}

pub(super) fn hear_other_tab(state: &mut State) {
    if let Some(order) = state.teaching.order.as_mut().filter(|_| !state.teaching.is_unsaved)
        && let Some(Material::Order(stored)) = state.library.material(&order.id)
    {
        *order = stored.clone();
    }
}

/// Lets go of a lesson or an order that the user is deleting, or the next change would save it again.
pub(super) fn forget(state: &mut State, id: &str) {
    state.teaching.writing.take_if(|writing| writing.draft.id == id);
    state.teaching.order.take_if(|order| order.id == id);
}

/// Goes on with the lesson that the address says is being written, as it was last saved.
pub(super) fn resume(state: &mut State, id: &str, step: u32) {
    if let Some(Material::Lesson(lesson)) = state.library.material(id).cloned() {
        writing::resume(state, &lesson, step);
    }
}

/// Brings what follows from the lesson on the page into line with it.
pub(super) fn settle(state: &mut State) {
    writing::settle(state);
    if state.dialog == Some(Dialog::Teach) && state.teaching.order.is_none() {
        state.teaching.order = state.library.orders().next();
    }
    let Some((lesson, _)) = state.lesson() else { return };
    if state.teaching.own.as_ref().is_none_or(|own| !own.material.lessons().contains(&lesson)) {
        state.teaching.own = lesson.file().map(|_| Own::new(Material::Lesson(lesson.clone())));
    }
}
