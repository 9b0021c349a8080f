//! The Data panel's content for a query: its tables, and the buttons that add one.

use super::insert_card;
use super::table_card::TableCard;
use crate::app::Action;
use crate::app::change::QueryChange;
use crate::app::importing::ImportAction;
use crate::replay::Run;
use crate::scenario::{Insert, Query, limits};
use crate::study::databases;
use crate::text::{Data, Querying, Stored};
use crate::ui::context::PageContext;
use crate::ui::views::data::FileButton;
use yew::prelude::*;

/// If a database has more tables than this, each table shows only its heading until the user expands it.
const UNFOLDED_TABLES: usize = 6;

pub fn ways_to_import(page: &PageContext) -> Html {
    html! {
        <>
            <button type="button" id="paste" onclick={page.click(Action::Import(ImportAction::Paste(None, String::new())))}>
                { page.say(Data::Paste) }
            </button>
            <FileButton />
        </>
    }
}

pub fn ways_to_define(page: &PageContext, query: &Query, run: Option<&Run>) -> Html {
    let has_run =
        run.and_then(Run::query).is_some_and(|run| run.outcome.is_some() && run.planned.query.sql == query.sql);
    let from = if has_run { Some(query.sql.clone()) } else { query.tables.first().map(|it| databases::select_all(it)) };
    let add_insert = page.click(Action::query(QueryChange::Insert(Some(Insert::of(from.unwrap_or_default())))));
    let add_stated = page.click(Action::query(QueryChange::AddStatedTable));
    html! {
        <>
            <button type="button" disabled={query.tables.len() == limits::TABLES} onclick={add_stated}>{ page.say(Querying::AddStated) }</button>
            <button type="button" disabled={query.insert.is_some()} onclick={add_insert}>{ page.say(Stored::AddInsert) }</button>
        </>
    }
}

pub fn cards(page: &PageContext, query: &Query, shows_storage: bool) -> Html {
    html! {
        <>
            <div class="toolbar" role="group" aria-label={page.say(Querying::Samples)}>
                for (at, (name, _)) in databases::ALL.into_iter().enumerate() {
                    <button type="button" onclick={page.click(Action::OpenDatabase(at))}>{ page.say(name) }</button>
                }
            </div>
            { query.insert.as_ref().map(|insert| insert_card::card(page, insert)) }
            for (at, table) in query.tables.iter().enumerate() {
                <TableCard {at} table={table.clone()} can_fold={query.tables.len() > UNFOLDED_TABLES} {shows_storage} />
            }
        </>
    }
}
