//! The user's saved tables, to open, name or delete.

use crate::app::Action;
use crate::app::state::library::Listed;
use crate::text::{Data, Language};
use crate::ui::context::use_page;
use crate::ui::widgets::{DeleteButton, Field};
use js_sys::{Date, JSON};
use wasm_bindgen::UnwrapThrowExt;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SavedListProps {
    pub entries: Vec<Listed>,
}

#[function_component]
pub fn SavedList(SavedListProps { entries }: &SavedListProps) -> Html {
    let page = use_page();
    html! {
        <div class="saved">
            <p class="muted">{ page.say(if entries.is_empty() { Data::NoneSaved } else { Data::SavedHint }) }</p>
            <ul>
                for entry in entries {
                    <SavedEntry key={entry.id.clone()} entry={entry.clone()} />
                }
            </ul>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct SavedEntryProps {
    entry: Listed,
}

#[function_component]
fn SavedEntry(SavedEntryProps { entry }: &SavedEntryProps) -> Html {
    let page = use_page();
    let Listed { id, name, summary, time, bytes, is_open } = entry.clone();
    let summary = page.say(summary).to_string();
    let (open, delete) = (Action::OpenSaved { id: id.clone() }, Action::DeleteSaved { id: id.clone() });
    let field = format!("saved-{id}");
    let rename = move |name| Ok(Some(Action::RenameSaved { id: id.clone(), name }));
    let facts = [
        (!name.is_empty()).then(|| summary.clone()),
        time.map(|time| date(time, page.language)),
        Some(page.say(Data::Kilobytes { size: bytes.div_ceil(1_000) }).to_string()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    html! {
        <li aria-current={is_open.to_string()}>
            <div>
                <Field
                    id={field}
                    name={page.say(Data::SavedName { summary: summary.clone() })}
                    placeholder={summary}
                    value={name}
                    accept={rename}
                />
                <span class="muted">{ facts }</span>
            </div>
            <DeleteButton action={page.single_click(delete)}>
                <button type="button" disabled={is_open} onclick={page.click(open)}>
                    { page.say(if is_open { Data::OnScreen } else { Data::OpenSaved }) }
                </button>
            </DeleteButton>
        </li>
    }
}

fn date(milliseconds: u64, language: Language) -> String {
    let style = JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_throw();
    Date::new(&(milliseconds as f64).into()).to_locale_string(language.code(), &style).into()
}
