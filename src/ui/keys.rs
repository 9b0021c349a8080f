//! The keyboard, which works wherever the focus is, unless that is somewhere that needs the key itself.

use super::MODEL;
use super::action::{Action, Dialog};
use super::model::Model;
use crate::replay::StepSize;
use crate::text::Ui;

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

pub const LISTED: [(&str, Ui); 11] = [
    ("→  PageDown", Ui::KeyNext),
    ("←  PageUp", Ui::KeyBack),
    ("Shift+→  Shift+←", Ui::KeyPhase),
    ("Space", Ui::KeyPlay),
    ("Home  End", Ui::KeyEnds),
    ("1…4", Ui::KeyNumbers),
    ("A…E", Ui::KeyLetters),
    ("F", Ui::KeyPresent),
    ("Ctrl+Z", Ui::KeyUndo),
    ("Esc", Ui::KeyEscape),
    ("?", Ui::KeyHelp),
];

pub fn pressed(event: &Event) -> Option<Action> {
    let event = event.dyn_ref::<KeyboardEvent>()?;
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_in = |selector: &str| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    let key = event.key();
    let is_clicker = key.starts_with("Page") && !is_in("textarea");
    if MODEL.with_borrow(|model| model.dialog.is_some()) {
        return None;
    }
    if event.default_prevented() || event.alt_key() || is_in("textarea, input[type=text]") && !is_clicker {
        return None;
    }
    let action = match key.as_str() {
        "z" if event.ctrl_key() || event.meta_key() => Action::Undo,
        _ if event.ctrl_key() || event.meta_key() => return None,
        " " if is_in("button, select, input:not([type=range])") => return None,
        _ => MODEL.with_borrow(|model| action(model, &key, &event.code(), event.shift_key()))?,
    };
    event.prevent_default();
    Some(action)
}

/// Letters go by their place on the keyboard, so that they work while Hangul is being typed.
fn action(model: &Model, key: &str, code: &str, shift: bool) -> Option<Action> {
    let step_size = shift.then_some(StepSize::Phase);

    Some(match key {
        "?" => Action::Dialog(Some(Dialog::Keys)),
        "Escape" if model.is_presenting => Action::Present(false),
        "Escape" if model.shows_data => Action::ToggleData,
        _ if !model.view.has_stage() => return None,
        "ArrowRight" | "PageDown" => Action::Step { forward: true, step_size },
        "ArrowLeft" | "PageUp" => Action::Step { forward: false, step_size },
        " " if model.quiz.is_some() => Action::Step { forward: true, step_size },
        " " => Action::TogglePlay,
        "Home" => Action::Seek(0),
        "End" => Action::Seek(u32::MAX),
        _ if code == "KeyF" => Action::Present(!model.is_presenting),
        _ if model.quiz.is_some() && code.starts_with("Key") => {
            Action::Answer(usize::from(code.as_bytes().get(3)?.checked_sub(b'A')?))
        }
        digit => {
            let at = digit.parse::<usize>().ok()?.checked_sub(1)?;
            if model.quiz.is_some() { Action::Answer(at) } else { Action::Seek(model.session.bookmarks.get(at)?.0) }
        }
    })
}
