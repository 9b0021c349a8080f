//! The Data panel of a query: its named tables, and the ways to add one.

use super::insert_card;
use super::table_card::TableCard;
use crate::app::importing::ImportAction;
use crate::app::query::QueryAction;
use crate::app::{Action, Dialog};
use crate::scenario::{Query, limits};
use crate::study::databases;
use crate::text::{Data, Querying, Stored, Ui};
use crate::ui::context::use_page;
use crate::ui::views::data::FileButton;
use crate::ui::views::dialogs::EncodingChooser;
use crate::ui::widgets::{IconButton, icon};
use gloo::utils::document;
use std::rc::Rc;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// A database with more tables shows only their headings, until one is opened.
const UNFOLDED_TABLES: usize = 6;

#[derive(Properties, PartialEq)]
pub struct QueryDataProps {
    pub query: Rc<Query>,
    pub encoding: &'static str,
    pub has_saved: bool,
    pub can_undo: bool,
}

#[function_component]
pub fn QueryData(&QueryDataProps { ref query, encoding, has_saved, can_undo }: &QueryDataProps) -> Html {
    let (page, text) = (use_page(), use_node_ref());
    // Text that is refused stays in its box, to be mended.
    use_effect_with(query.tables.clone(), {
        let text = text.clone();
        move |_| text.cast::<HtmlTextAreaElement>().iter().for_each(|area| area.set_value(""))
    });
    let listed = use_mut_ref(|| query.tables.len());
    use_effect_with(query.tables.len(), move |&tables| {
        let newest = document().query_selector(".data > :last-child").ok().flatten();
        newest
            .filter(|_| listed.replace(tables) + 1 == tables)
            .iter()
            .for_each(|card| card.scroll_into_view_with_bool(false));
    });
    let add = page.send({
        let text = text.clone();
        move |_| Some(Action::Import(ImportAction::Paste(None, text.cast::<HtmlTextAreaElement>()?.value())))
    });
    let (act, is_full) = (|action| page.click(Action::Query(action)), query.tables.len() == limits::TABLES);
    html! {
        <aside class="data" aria-label={page.say(Ui::Data)}>
            <div class="heading">
                <p class="muted">{ page.say(Querying::DataHint) }</p>
                <IconButton path={icon::CLOSE} name={page.say(Ui::Close)} onclick={page.click(Action::ToggleData)} />
            </div>
            <textarea ref={text} id="table-text" aria-label={page.say(Querying::PasteBox)} spellcheck="false" />
            <div class="toolbar">
                <button type="button" onclick={add}>{ page.say(Querying::Add) }</button>
                <FileButton />
                <button type="button" disabled={is_full} onclick={act(QueryAction::AddStatedTable)}>
                    { page.say(Querying::AddStated) }
                </button>
                <button type="button" disabled={query.insert.is_some()} onclick={act(QueryAction::AddInsert)}>
                    { page.say(Stored::AddInsert) }
                </button>
                <button type="button" disabled={!can_undo} onclick={page.click(Action::Undo)}>{ page.say(Data::Undo) }</button>
            </div>
            <EncodingChooser chosen={encoding} on_choose={page.send(|label| Action::Query(QueryAction::Encoding(label)))} />
            <div class="toolbar" role="group" aria-label={page.say(Querying::Samples)}>
                for (at, (name, _)) in databases::ALL.into_iter().enumerate() {
                    <button type="button" onclick={act(QueryAction::Database(at))}>{ page.say(name) }</button>
                }
                if has_saved {
                    <button type="button" onclick={page.click(Action::OpenDialog(Dialog::Saved))}>{ page.say(Data::Saved) }</button>
                }
            </div>
            { query.insert.as_ref().map(|insert| insert_card::card(&page, insert)) }
            for (at, table) in query.tables.iter().enumerate() {
                <TableCard {at} table={table.clone()} can_fold={query.tables.len() > UNFOLDED_TABLES} />
            }
        </aside>
    }
}
