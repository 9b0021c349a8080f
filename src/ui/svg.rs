//! A scene as SVG: live in the page, or standing alone in a file.

use super::action::Action;
use super::html::{Node, tag};
use crate::stage::{Form, Scene, Shape, Target};
use crate::study::compare::Variant;
use gloo::utils::{document, window};
use std::hash::{DefaultHasher, Hash, Hasher};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, XmlSerializer};
use yew::virtual_dom::ListenerKind;

/// What a drawing program needs of the style sheet.
const PAINT: [&str; 9] = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "stroke-linecap",
    "stroke-linejoin",
    "opacity",
    "font-weight",
    "font-family",
];

pub fn scene(scene: Scene, name: String) -> Node {
    let mut seen: Vec<u64> = Vec::new();
    let keyed = |shape: Shape| {
        let mut key = identity(&shape);
        while seen.contains(&key) {
            key = key.wrapping_add(1);
        }
        seen.push(key);
        element(shape).key(format!("{key:x}"))
    };
    let peek = |event: &Event| {
        let shape = event.target()?.dyn_into::<Element>().ok()?;
        Some(Action::Peek(shape.get_attribute("aria-label").filter(|_| shape.has_attribute("tabindex"))))
    };
    tag("svg", "scene")
        .attr("viewBox", format!("0 0 {} {}", scene.width, scene.height))
        .fixed("role", "group")
        .attr("aria-label", name)
        .on(ListenerKind::onmouseover, Box::new(peek))
        .on(ListenerKind::onfocusin, Box::new(peek))
        .on(ListenerKind::onmouseout, Box::new(|_| Some(Action::Peek(None))))
        .on(ListenerKind::onfocusout, Box::new(|_| Some(Action::Peek(None))))
        .children(scene.shapes.into_iter().map(keyed))
}

/// A still shape is known by its place, so that a step rewrites its element, which is quicker than making one. A shape
/// that is animated or can be chosen is known by all of its content, so that another one starts afresh.
fn identity(shape: &Shape) -> u64 {
    let mut hasher = DefaultHasher::new();
    let is_still = shape.flies_from.is_none() && shape.target.is_none();
    match shape.form {
        Form::Box { rect, .. } if is_still => rect.hash(&mut hasher),
        Form::Text { bounds, .. } if is_still => (bounds.y, shape.class).hash(&mut hasher),
        _ => shape.hash(&mut hasher),
    }
    hasher.finish()
}

fn element(Shape { class, form, flies_from, whole, target }: Shape) -> Node {
    let mut class = class.to_vec();
    let mut node = match form {
        Form::Box { rect, radius } => {
            let node = tag("rect", "").number("x", rect.x).number("y", rect.y).number("width", rect.w);
            node.number("height", rect.h).number("rx", radius.min(rect.h / 2))
        }
        Form::Text { bounds, text, font, align } => {
            class.extend([["", "middle", "end"][align as usize], if font.bold { "bold" } else { "" }]);
            tag("text", "")
                .number("x", bounds.x + bounds.w * align as i32 / 2)
                .number("y", bounds.y + font.size * 7 / 8)
                .number("font-size", font.size)
                .text(text)
        }
        Form::Path(path) => tag("path", "").attr("d", path),
        Form::Cells { lines, size, gap } => tag("path", "")
            .attr("d", lines)
            .number("stroke-width", size)
            .attr("stroke-dasharray", format!("{size} {gap}")),
    };
    if let Some((x, y)) = flies_from {
        class.push("flies");
        node = node.attr("style", format!("--from:{x}px {y}px"));
    }
    if let Some(whole) = whole {
        node = node
            .attr("aria-label", whole)
            .fixed("tabindex", "0")
            .fixed("role", if target.is_some() { "button" } else { "img" });
    }
    if let Some(action) = target.map(action) {
        let by_key = action.clone();
        let on_key = move |event: &Event| {
            matches!(event.unchecked_ref::<KeyboardEvent>().key().as_str(), "Enter" | " ").then(|| {
                event.prevent_default();
                by_key.clone()
            })
        };
        node = node.on_click(action).on(ListenerKind::onkeydown, Box::new(on_key));
    }
    // The prefix keeps the page's own classes off the shapes.
    node.attr("class", class.iter().filter(|name| !name.is_empty()).flat_map(|name| ["s-", name, " "]).collect())
}

fn action(target: Target) -> Action {
    match target {
        Target::Seek(step) => Action::Seek(step),
        Target::Answer(choice) => Action::Answer(choice),
        Target::Open(algorithm, frames) => Action::OpenVariant(Variant { algorithm, frames, strategy: None }),
    }
}

/// The picture on the page, with its paint written on each shape, so that slides and drawing programs show it too.
pub fn standalone() -> Option<String> {
    let live = document().query_selector("#picture svg").ok()??;
    let copy: Element = live.clone_node_with_deep(true).ok()?.unchecked_into();
    let (mut original, mut next) = (live.first_element_child(), copy.first_element_child());
    while let (Some(from), Some(to)) = (original, next) {
        let style = window().get_computed_style(&from).ok()??;
        for name in PAINT.into_iter().chain(["text-anchor"]) {
            to.set_attribute(name, &style.get_property_value(name).ok()?).ok()?;
        }
        ["class", "style", "tabindex", "role"].into_iter().try_for_each(|name| to.remove_attribute(name)).ok()?;
        (original, next) = (from.next_element_sibling(), to.next_element_sibling());
    }
    let view_box = copy.get_attribute("viewBox")?;
    ["width", "height"]
        .into_iter()
        .zip(view_box.split(' ').skip(2))
        .try_for_each(|(name, size)| copy.set_attribute(name, size))
        .ok()?;
    let backdrop = document().create_element_ns(copy.namespace_uri().as_deref(), "rect").ok()?;
    let colour =
        window().get_computed_style(document().body()?.as_ref()).ok()??.get_property_value("background-color").ok()?;
    [("width", "100%"), ("height", "100%"), ("fill", &colour)]
        .into_iter()
        .try_for_each(|(name, value)| backdrop.set_attribute(name, value))
        .ok()?;
    copy.prepend_with_node_1(&backdrop).ok()?;
    // XML cannot hold most control characters, and a cell can.
    let svg = XmlSerializer::new().ok()?.serialize_to_string(&copy).ok()?;
    Some(svg.replace(|letter: char| letter < ' ' || matches!(letter, '\u{fffe}' | '\u{ffff}'), " "))
}
