//! Builds Yew's virtual nodes with plain calls, which take far less of the download than `html!` does.
//!
//! Text and attributes are only ever set as values, never parsed as markup.

use super::action::Action;
use super::dispatch;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlInputElement, MouseEvent};
use yew::virtual_dom::{AttributeOrProperty, Attributes, Listener, ListenerKind, VList, VTag, VText};
use yew::{AttrValue, Html};

pub struct Node(Box<Parts>);

struct Parts {
    tag: VTag,
    names: Vec<&'static str>,
    values: Vec<Option<AttributeOrProperty>>,
    children: Vec<Html>,
}

type Act = Box<dyn Fn(&Event) -> Option<Action>>;

struct Handler(ListenerKind, Act);

impl Listener for Handler {
    fn kind(&self) -> ListenerKind {
        self.0.clone()
    }

    fn handle(&self, event: Event) {
        (self.1)(&event).into_iter().for_each(dispatch);
    }

    fn passive(&self) -> bool {
        false
    }
}

pub fn tag(name: &'static str, class: &'static str) -> Node {
    let node =
        Node(Box::new(Parts { tag: VTag::new(name), names: Vec::new(), values: Vec::new(), children: Vec::new() }));
    if class.is_empty() { node } else { node.fixed("class", class) }
}

pub fn div(class: &'static str) -> Node {
    tag("div", class)
}

pub fn span(class: &'static str, text: String) -> Node {
    tag("span", class).text(text)
}

/// A 24×24 outline.
pub fn icon(path: &'static str) -> Node {
    tag("svg", "icon")
        .fixed("viewBox", "0 0 24 24")
        .fixed("aria-hidden", "true")
        .child(tag("path", "").fixed("d", path))
}

pub fn button(class: &'static str, action: Action) -> Node {
    tag("button", class).fixed("type", "button").on_click(action)
}

/// What is in the field or list that an event came from.
pub fn value_of(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}

impl Node {
    fn set(mut self, name: &'static str, value: AttributeOrProperty) -> Node {
        match self.0.names.iter().position(|&known| known == name) {
            Some(at) => self.0.values[at] = Some(value),
            None => {
                self.0.names.push(name);
                self.0.values.push(Some(value));
            }
        }
        self
    }

    pub fn shared(self, name: &'static str, value: AttrValue) -> Node {
        self.set(name, AttributeOrProperty::Attribute(value))
    }

    pub fn fixed(self, name: &'static str, value: &'static str) -> Node {
        self.shared(name, AttrValue::Static(value))
    }

    pub fn attr(self, name: &'static str, value: String) -> Node {
        self.shared(name, value.into())
    }

    pub fn number(self, name: &'static str, value: i32) -> Node {
        self.attr(name, value.to_string())
    }

    /// An attribute that is there or not.
    pub fn flag(self, name: &'static str, is_set: bool) -> Node {
        if is_set { self.fixed(name, "") } else { self }
    }

    /// An ARIA state.
    pub fn state(self, name: &'static str, is_set: bool) -> Node {
        self.fixed(name, if is_set { "true" } else { "false" })
    }

    /// The name of a control that shows none, for a screen reader and as its tooltip.
    pub fn named(self, name: String) -> Node {
        self.attr("title", name.clone()).attr("aria-label", name)
    }

    pub fn key(mut self, key: String) -> Node {
        self.0.tag.key = Some(key.into());
        self
    }

    pub fn value(mut self, value: String) -> Node {
        self.0.tag.set_value(Some(AttrValue::from(value)));
        self
    }

    /// As a property, because the attribute no longer counts once the user has chosen.
    pub fn selected(self, is_selected: bool) -> Node {
        self.set("selected", AttributeOrProperty::Property(is_selected.into()))
    }

    pub fn text(mut self, text: String) -> Node {
        self.0.children.push(VText::new(text).into());
        self
    }

    pub fn child(mut self, child: Node) -> Node {
        self.0.children.push(child.into());
        self
    }

    /// Keeps a place for the child either way, so that its siblings keep their elements and the focus.
    pub fn maybe(mut self, child: Option<Node>) -> Node {
        self.0.children.push(child.map_or_else(Html::default, Html::from));
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = Node>) -> Node {
        self.list(children.into_iter().collect())
    }

    fn list(mut self, children: Vec<Node>) -> Node {
        self.0.children.push(VList::with_children(children.into_iter().map(Html::from).collect(), None).into());
        self
    }

    pub fn on(mut self, kind: ListenerKind, act: Act) -> Node {
        self.0.tag.add_listener(Rc::new(Handler(kind, act)));
        self
    }

    /// A click with a pointer does not keep the focus, so that Space goes on playing.
    pub fn on_click(self, action: Action) -> Node {
        self.on(
            ListenerKind::onclick,
            Box::new(move |event| {
                let focused = gloo::utils::document()
                    .active_element()
                    .filter(|_| event.unchecked_ref::<MouseEvent>().detail() > 0);
                if let Some(button) = focused.filter(|element| element.tag_name() == "BUTTON") {
                    _ = button.unchecked_ref::<HtmlElement>().blur();
                }
                Some(action.clone())
            }),
        )
    }
}

impl From<Node> for Html {
    fn from(node: Node) -> Html {
        let Parts { mut tag, names, values, mut children } = *node.0;
        tag.set_attributes(Attributes::Dynamic { keys: interned(names), values: values.into() });
        if let Some(place) = tag.children_mut() {
            *place = if children.len() == 1 { children.remove(0) } else { VList::with_children(children, None).into() };
        }
        tag.into()
    }
}

/// Yew compares attributes in place, with no hashing, when two nodes share one list of names. The views have only so
/// many such lists.
fn interned(names: Vec<&'static str>) -> &'static [&'static str] {
    thread_local! {
        static LISTS: RefCell<Vec<&'static [&'static str]>> = const { RefCell::new(Vec::new()) };
    }
    let is_same = |list: &&[&str]| {
        list.len() == names.len() && list.iter().zip(&names).all(|(&one, &other)| std::ptr::eq(one, other))
    };
    LISTS.with_borrow(|lists| lists.iter().copied().find(is_same)).unwrap_or_else(|| {
        let list = &*names.clone().leak();
        LISTS.with_borrow_mut(|lists| lists.push(list));
        list
    })
}
