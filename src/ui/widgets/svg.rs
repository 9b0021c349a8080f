//! A scene as SVG.

use crate::app::Action;
use crate::stage::canvas::Align;
use crate::stage::{Form, Scene, Shape, Target};
use crate::study::compare::Variant;
use crate::ui::context::{Page, use_page};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SvgProps {
    pub scene: Rc<Scene>,
    pub name: AttrValue,
    /// Hears the whole of the value that is pointed at, if the scene has cut it short.
    pub on_peek: Callback<Option<String>>,
}

#[function_component]
pub fn Svg(SvgProps { scene, name, on_peek }: &SvgProps) -> Html {
    let page = use_page();
    let mut keys = HashSet::new();
    let elements = scene.shapes.iter().map(|shape| {
        let mut key = identity(shape);
        while !keys.insert(key) {
            key = key.wrapping_add(1);
        }
        element(&page, shape, key)
    });
    html! {
        <svg
            class="scene"
            viewBox={format!("0 0 {} {}", scene.width, scene.height)}
            role="group"
            aria-label={name}
            onmouseover={on_peek.reform(|event: MouseEvent| whole_value(&event))}
            onfocusin={on_peek.reform(|event: FocusEvent| whole_value(&event))}
            onmouseout={on_peek.reform(|_| None)}
            onfocusout={on_peek.reform(|_| None)}
        >
            { for elements }
        </svg>
    }
}

fn whole_value(event: &Event) -> Option<String> {
    event.target_dyn_into::<Element>().filter(|shape| shape.has_attribute("tabindex"))?.get_attribute("aria-label")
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

fn element(page: &Page, shape: &Shape, key: u64) -> Html {
    let class = class(shape);
    let style = shape.flies_from.map(|(x, y)| format!("--from:{x}px {y}px"));
    let whole = shape.whole.clone();
    let tabindex = whole.is_some().then_some("0");
    let role = whole.is_some().then_some(if shape.target.is_some() { "button" } else { "img" });
    let onclick = shape.target.map(|target| page.click(action(target)));
    let onkeydown = shape.target.map(|target| {
        page.send(move |event: KeyboardEvent| {
            matches!(event.key().as_str(), "Enter" | " ").then(|| {
                event.prevent_default();
                action(target)
            })
        })
    });
    match &shape.form {
        Form::Box { rect, radius } => html! {
            <rect
                x={rect.x.to_string()}
                y={rect.y.to_string()}
                width={rect.w.to_string()}
                height={rect.h.to_string()}
                rx={(*radius).min(rect.h / 2).to_string()}
                aria-label={whole} {key} {class} {style} {tabindex} {role} {onclick} {onkeydown}
            />
        },
        Form::Text { bounds, text, font, align } => html! {
            <text
                x={(bounds.x + bounds.w * *align as i32 / 2).to_string()}
                y={(bounds.y + font.size * 7 / 8).to_string()}
                font-size={font.size.to_string()}
                aria-label={whole} {key} {class} {style} {tabindex} {role} {onclick} {onkeydown}
            >
                { text }
            </text>
        },
        Form::Path(path) => html! {
            <path d={path.clone()} aria-label={whole} {key} {class} {style} {tabindex} {role} {onclick} {onkeydown} />
        },
        Form::Cells { lines, size, gap } => html! {
            <path
                d={lines.clone()}
                stroke-width={size.to_string()}
                stroke-dasharray={format!("{size} {gap}")}
                aria-label={whole} {key} {class} {style} {tabindex} {role} {onclick} {onkeydown}
            />
        },
    }
}

/// The prefix keeps the page's own classes off the shapes.
fn class(shape: &Shape) -> Classes {
    let mut names: Vec<&str> = shape.class.names().collect();
    if let Form::Text { font, align, .. } = shape.form {
        match align {
            Align::Start => {}
            Align::Middle => names.push("middle"),
            Align::End => names.push("end"),
        }
        names.extend(font.bold.then_some("bold"));
    }
    names.extend(shape.flies_from.map(|_| "flies"));
    names.into_iter().map(|name| format!("s-{name}")).collect()
}

fn action(target: Target) -> Action {
    match target {
        Target::Seek(step) => Action::Seek(step),
        Target::Answer(choice) => Action::Answer(choice),
        Target::Open(algorithm, frames) => Action::OpenVariant(Variant { algorithm, frames, strategy: None }),
    }
}
