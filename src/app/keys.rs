//! The keyboard, which works wherever the focus is, unless that is somewhere that needs the key itself.

use super::{Action, Dialog, State};
use crate::replay::StepSize;
use crate::text::Ui;

/// The keys, and what they do.
pub const LISTED: [(&[&str], Ui); 11] = [
    (&["→", "PageDown"], Ui::KeyNext),
    (&["←", "PageUp"], Ui::KeyBack),
    (&["Shift+→", "Shift+←"], Ui::KeyPhase),
    (&["Space"], Ui::KeyPlay),
    (&["Home", "End"], Ui::KeyEnds),
    (&["1…4"], Ui::KeyNumbers),
    (&["A…E"], Ui::KeyLetters),
    (&["F"], Ui::KeyPresent),
    (&["Ctrl+Z"], Ui::KeyUndo),
    (&["Esc"], Ui::KeyEscape),
    (&["?"], Ui::KeyHelp),
];

/// `key` and `code` are those of a `KeyboardEvent`.
#[derive(Clone, Default)]
pub struct KeyPress {
    pub key: String,
    pub code: String,
    pub shift: bool,
    pub alt: bool,
    /// Ctrl, or ⌘.
    pub command: bool,
    pub focus: Focus,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Focus {
    #[default]
    Page,
    /// A button or a list, which takes Space.
    Control,
    TextField,
    TextArea,
}

pub fn action(state: &State, press: &KeyPress) -> Option<Action> {
    let key = press.key.as_str();
    let is_taken = match press.focus {
        Focus::Page => false,
        Focus::Control => key == " ",
        // A presenter's clicker sends PageUp and PageDown.
        Focus::TextField => !key.starts_with("Page"),
        Focus::TextArea => true,
    };
    if is_taken || press.alt || state.dialog.is_some() {
        return None;
    }
    if press.command {
        return (key == "z").then_some(Action::Undo);
    }
    match key {
        "?" => Some(Action::OpenDialog(Dialog::Keys)),
        "Escape" if state.layout.is_presenting => Some(Action::Present(false)),
        "Escape" if state.layout.shows_data => Some(Action::ToggleData),
        _ if state.view.has_stage() => on_stage(state, press),
        _ => None,
    }
}

/// Letters go by their place on the keyboard, so that they work while Hangul is being typed.
fn on_stage(state: &State, press: &KeyPress) -> Option<Action> {
    let (size, is_quiz) = (press.shift.then_some(StepSize::Phase), state.predict.quiz.is_some());
    let letter = press.code.strip_prefix("Key").and_then(|letter| letter.bytes().next());
    Some(match (press.key.as_str(), letter) {
        ("ArrowRight" | "PageDown", _) => Action::Step { forward: true, size },
        ("ArrowLeft" | "PageUp", _) => Action::Step { forward: false, size },
        (" ", _) if is_quiz => Action::NEXT,
        (" ", _) => Action::TogglePlay,
        ("Home", _) => Action::Seek(0),
        ("End", _) => Action::Seek(u32::MAX),
        (_, Some(b'F')) => Action::Present(!state.layout.is_presenting),
        (_, Some(letter)) if is_quiz => Action::Answer(letter.checked_sub(b'A')?.into()),
        (digit, _) => {
            let index = digit.parse::<usize>().ok()?.checked_sub(1)?;
            if is_quiz { Action::Answer(index) } else { Action::Seek(state.session.bookmarks.get(index)?.0) }
        }
    })
}
