//! What a lecturer prepares: lessons, running orders, problem sheets and slides.

pub mod slides;
pub mod writing;

use super::address::View;
use super::effect::Effect;
use super::state::session::LessonState;
use super::state::teaching::{Own, SHEET_KEY, Tool};
use super::state::{Dialog, State};
use super::{editing, history, presenting};
use crate::replay::Position;
use crate::study::lessons::{Lesson, Material, Order};
use crate::study::sheets::Brief;
use crate::text::{Data, Phrase, Teach};
use std::rc::Rc;
use writing::WriteAction;

#[derive(Clone)]
pub enum TeachAction {
    Show(Tool),
    /// On the join or the query that is on the page.
    NewLesson,
    /// Or a copy, unless it is one that was written here.
    Edit(Rc<Lesson>),
    Copy(Rc<Lesson>),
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

pub(super) fn apply(state: &mut State, action: TeachAction) {
    state.message = None;
    match action {
        TeachAction::Show(tool) => state.teaching.tool = tool,
        TeachAction::NewLesson => writing::begin(state),
        TeachAction::Edit(lesson) => writing::edit(state, &lesson, false),
        TeachAction::Copy(lesson) => writing::edit(state, &lesson, true),
        TeachAction::Write(action) => writing::apply(state, action),
        TeachAction::Open(material, purpose) => open(state, material, purpose),
        TeachAction::Slides(is_on) => {
            history::add_entry(state);
            show_slides(state, is_on);
        }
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
        TeachAction::Brief(brief) => {
            state.effects.push(Effect::Remember(SHEET_KEY, serde_json::json!(brief).to_string()));
            state.teaching.brief = brief;
        }
    }
}

pub(super) fn open(state: &mut State, material: Material, purpose: Purpose) {
    let Some(first) = material.lessons().first().cloned() else {
        return state.message = Some(Teach::EmptyOrder.phrase());
    };
    // The writer stays open behind its own Share and Slides.
    let is_written = state.teaching.writing.as_ref().is_some_and(|writing| writing.draft.id == material.id());
    if is_written && matches!(purpose, Purpose::Share | Purpose::Slides) {
        history::add_entry(state);
        writing::leave_try(state);
    } else {
        editing::open_lesson(state, first);
        state.teaching.own = Some(Own::new(material));
    }
    state.show(View::Watch);
    match purpose {
        Purpose::Watch => {}
        Purpose::Present => presenting::set(state, true),
        Purpose::Share => state.dialog = Some(Dialog::Share),
        Purpose::Slides => show_slides(state, true),
    }
}

fn show_slides(state: &mut State, is_on: bool) {
    if state.teaching.writing.is_some() {
        writing::leave_try(state);
    } else if let Some((lesson, LessonState::AsTried)) = state.session.origin.clone().filter(|_| is_on) {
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

/// Whatever this tab shows of the saved lessons and orders follows what another tab has made of them.
pub(super) fn hear_other_tab(state: &mut State, stored: &str) {
    let shown = state.material().filter(|own| state.library.material(own.id()) == Some(own)).cloned();
    state.library.read(stored);
    if state.teaching.is_unsaved {
        return;
    }
    if let Some(order) = &mut state.teaching.order
        && let Some(Material::Order(stored)) = state.library.material(&order.id)
    {
        *order = stored.clone();
    }
    if state.teaching.writing.is_some() {
        return writing::follow_storage(state);
    }
    let changed = shown.and_then(|old| state.library.material(old.id()).filter(|new| **new != old).cloned());
    let (Some(material), Some((old, standing))) = (changed, state.session.origin.clone()) else { return };
    let Some(lesson) = material.lessons().iter().find(|lesson| lesson.id == old.id).cloned() else { return };
    state.teaching.own = Some(Own::new(material));
    state.navigation.end_pause();
    let position = Position::Step(state.session.wanted_step());
    match standing {
        LessonState::AsTaught if lesson.scenario() != old.scenario() => {
            editing::start(state, lesson.scenario(), Some(lesson), position, None)
        }
        LessonState::AsTried if lesson.tried() != old.tried() => {
            editing::start(state, lesson.tried(), Some(lesson), position, None)
        }
        _ => state.session.attach(lesson, standing),
    }
}

/// Lets go of a lesson or an order that the user is deleting, or the next change would save it again.
pub(super) fn forget(state: &mut State, id: &str) {
    state.teaching.writing.take_if(|writing| writing.draft.id == id);
    state.teaching.order.take_if(|order| order.id == id);
}

/// Brings what follows from the lesson on the page into line with it.
pub(super) fn settle(state: &mut State) {
    writing::settle(state);
    if state.dialog == Some(Dialog::Teach) && state.teaching.order.is_none() {
        state.teaching.order = state.library.orders().next();
    }
    let Some((lesson, _)) = state.session.origin.clone() else { return };
    if state.teaching.own.as_ref().is_none_or(|own| !own.material.lessons().contains(&lesson)) {
        state.teaching.own = lesson.file().map(|_| Own::new(Material::Lesson(lesson.clone())));
    }
}
