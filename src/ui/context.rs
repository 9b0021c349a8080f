//! The context that every component can use: the language, the textbook's notation, and a way to send actions.

use super::browser;
use super::store::Store;
use crate::app::Action;
use crate::data::Side;
use crate::text::{Language, Notation, Phrase};
use web_sys::File;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct PageContext {
    pub language: Language,
    pub notation: Notation,
    /// A counter that changes when another scenario is opened.
    pub opened: u32,
    store: Store,
}

#[hook]
pub fn use_page() -> PageContext {
    use_context().expect("`App` provides the page")
}

impl PageContext {
    pub fn new(store: &Store) -> PageContext {
        let state = store.state();
        PageContext { language: state.language, notation: state.notation(), opened: state.opened, store: store.clone() }
    }

    pub fn say(&self, words: impl Into<Phrase>) -> AttrValue {
        words.into().with_notation(self.notation).plain(self.language).into()
    }

    /// Renders a phrase, with its emphasis.
    pub fn prose(&self, phrase: &Phrase) -> Html {
        html! {
            for spans in phrase.clone().with_notation(self.notation).spans(self.language).chunk_by(|one, next| one.strong == next.strong) {
                <@{if spans[0].strong { "strong" } else { "span" }}>
                    { self.lettered(&spans.iter().map(|span| &*span.text).collect::<String>()) }
                </@>
            }
        }
    }

    /// Renders a phrase like `prose`, and adds definitions to its glossary terms. Each definition is in an attribute,
    /// so it is not part of the text.
    pub fn glossed(&self, phrase: &Phrase) -> Html {
        html! {
            for passage in phrase.clone().with_notation(self.notation).glossed(self.language) {
                <@{if passage.strong { "strong" } else { "span" }}
                    class={passage.meaning.is_some().then_some("term")}
                    tabindex={passage.meaning.is_some().then_some("0")}
                    aria-description={passage.meaning.clone().map(|meaning| self.say(meaning))}
                >
                    { self.lettered(&passage.text) }
                </@>
            }
        }
    }

    /// Renders a text, with a subscript in each of the textbook's letters that has one.
    fn lettered(&self, text: &str) -> Html {
        match self.notation.find_subscript(text) {
            None => text.into(),
            Some(at) => {
                html! { <>{ &text[..at] }<sub>{ &text[at + 1..at + 2] }</sub>{ self.lettered(&text[at + 2..]) }</> }
            }
        }
    }

    pub fn dispatch(&self, action: Action) {
        self.store.dispatch(action);
    }

    pub fn open_files(&self, side: Option<Side>, files: Vec<File>) {
        self.store.open_files(side, files);
    }

    /// Returns a callback that makes an action from its value and dispatches it.
    /// `action` may return `None` to do nothing.
    pub fn send<T, A: Into<Option<Action>>>(&self, action: impl Fn(T) -> A + 'static) -> Callback<T> {
        let store = self.store.clone();
        Callback::from(move |value| {
            if let Some(action) = action(value).into() {
                store.dispatch(action);
            }
        })
    }

    /// Like `click`, but ignores the second click of a double click.
    /// Use it for a button that appears where another button was.
    pub fn single_click(&self, action: Action) -> Callback<MouseEvent> {
        let click = self.click(action);
        Callback::from(move |event: MouseEvent| {
            if event.detail() < 2 {
                click.emit(event);
            }
        })
    }

    pub fn click(&self, action: Action) -> Callback<MouseEvent> {
        self.send(move |event| {
            browser::release_focus(&event);
            action.clone()
        })
    }
}
