//! The controls that every view shares.

use crate::stage::{Room, Scene};
use crate::text::{Phrase, Ui, grouped};
use crate::ui::action::{Action, Change};
use crate::ui::html::{Node, button, div, icon, span, tag, value_of};
use crate::ui::model::Model;
use crate::ui::{dispatch, svg};
use std::ops::RangeInclusive;
use std::rc::Rc;
use yew::virtual_dom::ListenerKind;

pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";

/// Gives the action for what was typed, or says what is wrong with it.
pub type Accept = Box<dyn Fn(&str) -> Result<Action, Phrase>>;

impl Model {
    pub fn say(&self, words: impl Into<Phrase>) -> String {
        words.into().plain(self.language)
    }

    /// A phrase with its emphasis.
    pub fn prose(&self, node: Node, phrase: &Phrase) -> Node {
        let spans = phrase.spans(self.language).into_iter();
        node.children(spans.map(|span| tag(if span.strong { "strong" } else { "span" }, "").text(span.text)))
    }

    pub fn icon_button(&self, path: &'static str, name: impl Into<Phrase>, action: Action) -> Node {
        button("square", action).named(self.say(name)).child(icon(path))
    }

    /// The box that a picture is laid out for, with the whole of any value that is pointed at.
    pub fn picture(&self, name: String, draw: &dyn Fn(Room) -> Scene) -> Node {
        let scene =
            self.room.map(|(width, height)| svg::scene(draw(Room { width, height, language: self.language }), name));
        div("picture").fixed("id", "picture").maybe(scene).maybe(self.peek.clone().map(|whole| span("peek", whole)))
    }

    /// What is typed stays until it is accepted: with each key if `is_live`, else on Enter or on leaving.
    pub fn field(&self, id: String, value: String, is_live: bool, accept: Accept) -> Node {
        let typed = self.draft.as_ref().filter(|(drafted, _)| *drafted == id).map(|(_, text)| text.clone());
        let (accept, drafted) = (Rc::new(accept), id.clone());
        let live = is_live.then(|| accept.clone());
        let on_input = move |event: &_| {
            let text = value_of(event);
            let action = live.as_ref().and_then(|accept| accept(&text).ok());
            dispatch(Action::Draft(Some((drafted.clone(), text))));
            action
        };
        let on_change = move |event: &_| match accept(&value_of(event)) {
            Ok(action) => {
                dispatch(Action::Draft(None));
                Some(action)
            }
            Err(message) => Some(Action::Say(Some(message))),
        };
        tag("input", "")
            .fixed("type", "text")
            .fixed("autocomplete", "off")
            .attr("id", id)
            .value(typed.unwrap_or(value))
            .on(ListenerKind::oninput, Box::new(on_input))
            .on(ListenerKind::onchange, Box::new(on_change))
    }

    pub fn number(
        &self,
        id: String,
        name: &str,
        value: i64,
        range: RangeInclusive<i64>,
        act: Rc<dyn Fn(i64) -> Action>,
    ) -> Node {
        let (name, mode) = (name.to_owned(), if *range.start() < 0 { "text" } else { "numeric" });
        let accept = move |text: &str| {
            let number = whole_number(text).filter(|number| range.contains(number));
            number.map(&*act).ok_or_else(|| {
                Ui::NotANumber { name: name.clone(), min: *range.start(), max: *range.end(), typed: text.to_owned() }
                    .phrase()
            })
        };
        self.field(id, grouped(value), false, Box::new(accept)).fixed("inputmode", mode).fixed("class", "number")
    }

    /// A stepper that goes by ones, and changes the scenario.
    pub fn counter(
        &self,
        id: String,
        name: String,
        value: u32,
        range: RangeInclusive<u32>,
        change: Rc<dyn Fn(u32) -> Change>,
    ) -> Node {
        let (value, range) = (i64::from(value), i64::from(*range.start())..=i64::from(*range.end()));
        self.stepper(
            id,
            name,
            value,
            range,
            [value - 1, value + 1],
            Rc::new(move |next| Action::Change(change(next as u32))),
        )
    }

    /// A labelled number between two buttons, which lead to `neighbours`.
    pub fn stepper(
        &self,
        id: String,
        name: String,
        value: i64,
        range: RangeInclusive<i64>,
        neighbours: [i64; 2],
        act: Rc<dyn Fn(i64) -> Action>,
    ) -> Node {
        let [less, more] = neighbours.map(|next| next.clamp(*range.start(), *range.end()));
        let step = |next: i64, sign: &str, says: Ui| {
            button("", act(next))
                .attr("aria-label", self.say(says))
                .state("aria-disabled", next == value)
                .text(sign.into())
        };
        let field = self.number(id.clone(), &name, value, range.clone(), act.clone());
        let field = field.attr("style", format!("width:{}ch", grouped(value).len().max(2) + 1));
        let stepper = div("stepper").child(step(less, "−", Ui::Less { name: name.clone() })).child(field).child(step(
            more,
            "+",
            Ui::Increase { name: name.clone() },
        ));
        labelled(id, name.clone(), stepper)
    }
}

/// A whole number as people type it, with or without commas.
pub fn whole_number(text: &str) -> Option<i64> {
    text.trim().replace(',', "").replace('−', "-").parse().ok()
}

pub fn labelled(id: String, name: String, control: Node) -> Node {
    div("control").child(tag("label", "").attr("for", id).text(name)).child(control)
}

pub fn switch(id: String, name: String, is_on: bool, toggle: Action) -> Node {
    labelled(
        id.clone(),
        name,
        button("switch", toggle).attr("id", id).fixed("role", "switch").state("aria-checked", is_on),
    )
}

pub fn option(index: usize, name: String, is_chosen: bool) -> Node {
    tag("option", "").attr("value", index.to_string()).selected(is_chosen).text(name)
}

/// A list whose options' values are indices.
pub fn select(act: Box<dyn Fn(usize) -> Action>) -> Node {
    tag("select", "").on(ListenerKind::onchange, Box::new(move |event| value_of(event).parse().ok().map(&act)))
}

pub fn choose(names: Vec<String>, chosen: usize, act: Box<dyn Fn(usize) -> Action>) -> Node {
    select(act).children(names.into_iter().enumerate().map(|(at, name)| option(at, name, at == chosen)))
}

pub fn chooser(id: String, name: String, names: Vec<String>, chosen: usize, act: Box<dyn Fn(usize) -> Action>) -> Node {
    labelled(id.clone(), name, choose(names, chosen, act).attr("id", id))
}

pub fn card(class: &'static str, heading: String) -> Node {
    tag("section", class).child(tag("h2", "").text(heading))
}

/// A name and its figure on one line.
pub fn figure(name: String, value: String) -> Node {
    div("figure").child(span("", name)).child(tag("b", "").text(value))
}
