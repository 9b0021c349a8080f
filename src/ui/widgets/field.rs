//! A line of text that keeps what is typed in it until that is accepted.

use crate::app::Action;
use crate::text::Phrase;
use crate::ui::context::use_page;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Gives the action for what was typed, if it calls for one, or says what is wrong with it.
pub type Accept = Callback<String, Result<Option<Action>, Phrase>>;

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub id: AttrValue,
    pub value: AttrValue,
    pub accept: Accept,
    /// Whether each key is accepted, and not just Enter or leaving the field.
    #[prop_or_default]
    pub is_live: bool,
    /// The name of a field that has no label.
    #[prop_or_default]
    pub name: Option<AttrValue>,
    #[prop_or_default]
    pub class: Option<AttrValue>,
    #[prop_or_default]
    pub style: Option<AttrValue>,
    #[prop_or_default]
    pub inputmode: Option<AttrValue>,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
}

#[function_component]
pub fn Field(props: &FieldProps) -> Html {
    let FieldProps { id, value, accept, is_live, name, class, style, inputmode, placeholder } = props;
    let (page, draft) = (use_page(), use_state(|| None::<String>));
    // A value that was changed from elsewhere takes the place of what was typed.
    use_effect_with(value.clone(), {
        let draft = draft.clone();
        move |value| {
            if draft.as_ref().is_some_and(|typed| typed.trim() != value.trim()) {
                draft.set(None);
            }
        }
    });
    let oninput = page.send({
        let (draft, accept, is_live) = (draft.clone(), accept.clone(), *is_live);
        move |event: InputEvent| {
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            draft.set(Some(typed.clone()));
            if is_live { accept.emit(typed).ok().flatten() } else { None }
        }
    });
    let onchange = page.clone().send({
        let (draft, accept) = (draft.clone(), accept.clone());
        move |event: Event| match accept.emit(event.target_unchecked_into::<HtmlInputElement>().value()) {
            Ok(action) => {
                draft.set(None);
                page.dispatch(Action::ClearMessage);
                action
            }
            Err(message) => Some(Action::Say(message)),
        }
    });
    let value = draft.as_ref().map_or_else(|| value.clone(), |typed| typed.clone().into());
    html! {
        <input
            type="text"
            autocomplete="off"
            aria-label={name}
            {id}
            {class}
            {style}
            {inputmode}
            {placeholder}
            {value}
            {oninput}
            {onchange}
        />
    }
}
