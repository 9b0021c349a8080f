//! A button that copies a text, and then says whether the browser allowed it.

use crate::app::Action;
use crate::text::Ui;
use crate::ui::browser;
use crate::ui::context::use_page;
use std::time::Duration;
use yew::platform::time::sleep;
use yew::prelude::*;

const CONFIRMATION: Duration = Duration::from_secs(3);

#[derive(Properties, PartialEq)]
pub struct CopyButtonProps {
    pub name: AttrValue,
    /// Writes the text, which happens only when the button is clicked.
    pub text: Callback<(), String>,
    #[prop_or_default]
    pub class: Classes,
}

#[function_component]
pub fn CopyButton(CopyButtonProps { name, text, class }: &CopyButtonProps) -> Html {
    let (page, is_copied) = (use_page(), use_state(|| false));
    let onclick = {
        let (page, text, is_copied) = (page.clone(), text.clone(), is_copied.setter());
        move |_| {
            let (page, text, is_copied) = (page.clone(), text.emit(()), is_copied.clone());
            yew::platform::spawn_local(async move {
                if !browser::copy(&text).await {
                    return page.dispatch(Action::Say(Ui::CannotCopy.phrase()));
                }
                is_copied.set(true);
                sleep(CONFIRMATION).await;
                is_copied.set(false);
            });
        }
    };
    html! {
        <span class="copy">
            <button type="button" class={class.clone()} {onclick}>{ name }</button>
            <span role="status">{ is_copied.then(|| page.say(Ui::Copied)) }</span>
        </span>
    }
}
