//! The Data panel, where the user edits the tables of a join or a query.

mod generator;
pub mod grid;
mod predicates;

use super::query;
use crate::app::change::Change;
use crate::app::importing::ImportAction;
use crate::app::{Action, Dialog};
use crate::data::Shared;
use crate::data::Side;
use crate::replay::{JoinRun, Run};
use crate::scenario::{Edit, JoinScenario, RowSource, Scenario, limits};
use crate::text::{Data, Querying, Ui};
use crate::ui::browser;
use crate::ui::context::use_page;
use crate::ui::widgets::{Chooser, Field, IconButton, Labelled, Stepper, Switch, icon};
use generator::GeneratorForm;
use gloo::utils::document;
use grid::{EditableGrid, EditedTable};
use predicates::Predicates;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DataPanelProps {
    pub scenario: Scenario,
    pub run: Option<Run>,
    pub has_saved: bool,
    pub can_undo: bool,
    /// Whether a query is in its Rows view, which shows nothing of how the tables are stored.
    pub is_in_rows: bool,
}

#[function_component]
pub fn DataPanel(DataPanelProps { scenario, run, has_saved, can_undo, is_in_rows }: &DataPanelProps) -> Html {
    let (page, tables) = (use_page(), scenario.query().map(|query| query.tables.len()));
    let listed = use_mut_ref(|| tables);
    use_effect_with(tables, move |&tables| {
        let is_one_more = listed.replace(tables).zip(tables).is_some_and(|(before, now)| before + 1 == now);
        if let Some(newest) = document().query_selector(".data > :last-child").ok().flatten().filter(|_| is_one_more) {
            newest.scroll_into_view_with_bool(false);
        }
    });
    html! {
        <aside class="data" aria-label={page.say(Ui::Data)}>
            <div class="heading">
                <p class="muted">{ if tables.is_some() { page.say(Querying::DataHint) } else { page.say(Data::Hint) } }</p>
                <IconButton path={icon::CLOSE} name={page.say(Ui::Close)} onclick={page.click(Action::ToggleData)} />
            </div>
            <div class="toolbar">
                <button type="button" disabled={!can_undo} onclick={page.click(Action::Undo)}>{ page.say(Data::Undo) }</button>
                if let Some(query) = scenario.query() {
                    { query::ways_to_import(&page) }
                    if !is_in_rows { { query::ways_to_define(&page, query, run.as_ref()) } }
                } else {
                    <button type="button" onclick={page.click(Action::Change(Change::Swap))}>{ page.say(Ui::Swap) }</button>
                    <button type="button" onclick={page.click(Action::Change(Change::Generate))}>{ page.say(Data::Generate) }</button>
                    if scenario.grids().count() == 2 {
                        <button type="button" onclick={page.click(Action::QueryTables)}>{ page.say(Data::QueryTables) }</button>
                    }
                }
                if *has_saved {
                    <button type="button" onclick={page.click(Action::OpenDialog(Dialog::Saved))}>{ page.say(Data::Saved) }</button>
                }
            </div>
            { scenario.query().map(|query| query::cards(&page, query, !is_in_rows)) }
            if let Some(scenario) = scenario.join() {
                <Predicates {scenario} />
                for side in Side::BOTH {
                    <TableCard {scenario} run={run.as_ref().and_then(Run::join).cloned()} {side} />
                }
            }
        </aside>
    }
}

#[derive(Properties, PartialEq)]
struct TableCardProps {
    scenario: Rc<JoinScenario>,
    run: Option<Shared<JoinRun>>,
    side: Side,
}

#[function_component]
fn TableCard(&TableCardProps { ref scenario, ref run, side }: &TableCardProps) -> Html {
    let (page, table) = (use_page(), &scenario.tables[side]);
    let id = |what: &str| format!("{}-{what}", side.field());
    let edit = move |edit| Action::edit(side, edit);
    let set_keys = move |keys: String| Ok((!keys.trim().is_empty()).then(|| edit(Edit::Keys(keys))));
    let columns = table.columns();
    let others: Vec<usize> = (0..columns.len()).filter(|column| !table.key.contains(column)).collect();
    let set_label = {
        let others = others.clone();
        move |index: usize| edit(Edit::Label(others[index]))
    };
    let compared: Vec<usize> = scenario.predicates().iter().map(|predicate| predicate.columns[side]).collect();
    let paste = Action::Import(ImportAction::Paste(Some(side), String::new()));
    html! {
        <section class="card table" data-side={side.field()}>
            <div class="heading">
                <h2>{ page.say(side.pick(Data::Left, Data::Right)) }</h2>
                <button type="button" onclick={page.click(paste)}>{ page.say(Data::Paste) }</button>
                <FileButton {side} />
            </div>
            <div class="fields">
                <Labelled id={id("name")} label={page.say(Data::Name)}>
                    <Field
                        id={id("name")}
                        value={table.name.clone()}
                        accept={move |name| Ok(Some(edit(Edit::Rename(name))))}
                    />
                </Labelled>
                if let Some(label) = table.label_column().filter(|_| others.len() > 1) {
                    <Chooser
                        id={id("label")}
                        label={page.say(Data::Label)}
                        options={others.iter().map(|&column| columns[column].clone().into()).collect::<Vec<_>>()}
                        chosen={others.iter().position(|&column| column == label).unwrap_or(0)}
                        on_choose={page.send(set_label)}
                    />
                }
                <Stepper
                    id={id("rows-per-page")}
                    label={page.say(Ui::RowsPerPage)}
                    value={table.rows_per_page}
                    range={1..=limits::ROWS}
                    action={move |rows| edit(Edit::RowsPerPage(rows))}
                />
                <Switch
                    id={id("stored-sorted")}
                    label={page.say(Data::Sorted)}
                    is_on={table.sorted}
                    on_change={page.send(move |is_on| edit(Edit::Sorted(is_on)))}
                />
            </div>
            { match &table.source {
                RowSource::Rows(grid) => html! { <EditableGrid table={EditedTable::OfJoin(side)} {grid} {compared} /> },
                &RowSource::Generated(generator) => html! {
                    <GeneratorForm {side} {generator} {scenario} run={run.clone()} />
                },
            } }
            <Labelled id={id("keys")} label={page.say(Data::KeysField)}>
                <Field id={id("keys")} value="" placeholder="1 2 2 5" accept={set_keys} />
            </Labelled>
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct FileButtonProps {
    /// The table that the file replaces. With `None`, the button accepts several files.
    #[prop_or_default]
    pub side: Option<Side>,
}

#[function_component]
pub fn FileButton(&FileButtonProps { side }: &FileButtonProps) -> Html {
    let page = use_page();
    let label = page.say(Data::Open);
    let onchange = move |event: Event| {
        let files = browser::chosen_files(&event.target_unchecked_into());
        if !files.is_empty() {
            page.open_files(side, files);
        }
    };
    html! { <label class="file">{ label }<input type="file" multiple={side.is_none()} {onchange} /></label> }
}
