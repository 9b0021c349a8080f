//! Renders a slide's Markdown.

use crate::study::markdown::{self, Markup};
use crate::ui::context::PageContext;
use crate::ui::widgets::subscripted;
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub fn view(page: &PageContext, text: &str) -> Html {
    html! { <div class="markdown">{ for markdown::read(&page.notation.fill(text)).into_iter().map(node) }</div> }
}

fn node(markup: Markup) -> Html {
    match markup {
        Markup::Text(text) => text.into(),
        Markup::Formula { text, stands_alone } => html! {
            <span class={classes!("math", stands_alone.then_some("alone"))}>
                for (tag, piece) in markdown::scripts(&text) { <@{tag}>{ subscripted(piece) }</@> }
            </span>
        },
        Markup::Element { tag, attribute, children } => {
            let mut element = VTag::new(tag);
            attribute.into_iter().for_each(|(name, value)| element.add_attribute(name, value));
            if tag == "a" {
                element.add_attribute("target", "_blank");
                element.add_attribute("rel", "noreferrer");
            }
            children.into_iter().for_each(|child| element.add_child(node(child)));
            element.into()
        }
    }
}
