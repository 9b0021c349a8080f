//! The Data panel: both tables as grids that can be edited.

use super::generator;
use super::widgets::{CLOSE, choose, chooser, labelled, switch};
use crate::data::{Grid, Side};
use crate::scenario::{Edit, Source, limits};
use crate::text::{Data, Ui};
use crate::ui::action::{Action, Change};
use crate::ui::html::{Node, button, div, span, tag};
use crate::ui::import::{self, ImportAction};
use crate::ui::model::Model;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::virtual_dom::ListenerKind;

const ROWS_SHOWN: usize = 20;
const COLUMNS_SHOWN: usize = 12;
/// A larger table runs again when a cell is left, not with each key.
const LIVE_ROWS: usize = 2_000;

pub fn view(model: &Model) -> Node {
    let saved = &model.library.listed;
    let names = [model.say(Data::Saved)].into_iter().chain(saved.iter().map(|(_, name)| name.clone())).collect();
    let saved_list = choose(names, 0, Box::new(|at| at.checked_sub(1).map_or(Action::Redraw, Action::OpenSaved)));
    let toolbar = div("toolbar")
        .child(button("", Action::Undo).flag("disabled", model.undo.is_empty()).text(model.say(Data::Undo)))
        .child(button("", Action::Change(Change::Swap)).text(model.say(Ui::Swap)))
        .child(button("", Action::Change(Change::Generate)).text(model.say(Data::Generate)))
        // A new list each time, so that it goes back to its heading.
        .children(
            (!saved.is_empty())
                .then(|| saved_list.key(model.undo.len().to_string()).attr("aria-label", model.say(Data::Saved))),
        );
    tag("aside", "data")
        .attr("aria-label", model.say(Ui::Data))
        .child(div("heading").child(tag("p", "muted").text(model.say(Data::Hint))).child(model.icon_button(
            CLOSE,
            Ui::Close,
            Action::ToggleData,
        )))
        .child(toolbar)
        .children(Side::BOTH.map(|side| table(model, side)))
}

pub fn file_input(model: &Model, side: Option<Side>) -> Node {
    let open = move |event: &web_sys::Event| {
        let input = event.target()?.unchecked_into::<web_sys::HtmlInputElement>();
        let files = import::files(input.files());
        // So that choosing the same file again counts as a change.
        input.set_value("");
        (!files.is_empty()).then_some(Action::Import(ImportAction::Open(side, files)))
    };
    let input = tag("input", "").fixed("type", "file").on(ListenerKind::onchange, Box::new(open));
    tag("label", "file").text(model.say(Data::Open)).child(input)
}

fn table(model: &Model, side: Side) -> Node {
    let (table, id) = (&model.session.scenario.tables[side], |what: &str| format!("{}-{what}", side.field()));
    let name = model.field(
        id("name"),
        table.name.clone(),
        false,
        Box::new(move |name| Ok(Action::edit(side, Edit::Rename(name.into())))),
    );
    let heading = div("heading")
        .child(tag("h2", "").text(model.say(side.pick(Data::Left, Data::Right))))
        .child(button("", Action::Import(ImportAction::Paste(Some(side), String::new()))).text(model.say(Data::Paste)))
        .child(file_input(model, Some(side)));
    let set_rows = Rc::new(move |rows| Change::Table(side, Edit::RowsPerPage(rows)));
    let keys = model.field(
        id("keys"),
        String::new(),
        false,
        Box::new(move |keys| {
            Ok(if keys.trim().is_empty() { Action::Redraw } else { Action::edit(side, Edit::Keys(keys.into())) })
        }),
    );
    let key = |grid: &Grid| {
        chooser(
            id("key"),
            model.say(Data::Key),
            grid.columns.clone(),
            grid.key,
            Box::new(move |at| Action::edit(side, Edit::Key(at))),
        )
    };
    let (key, body) = match &table.source {
        Source::Rows(rows) => (Some(key(rows)), grid(model, side, rows)),
        Source::Generated(generated) => (None, generator::view(model, side, *generated)),
    };
    let fields = div("fields")
        .child(labelled(id("name"), model.say(Data::Name), name))
        .maybe(key)
        .child(model.counter(
            id("rows-per-page"),
            model.say(Ui::RowsAPage),
            table.rows_per_page,
            1..=limits::ROWS,
            set_rows,
        ))
        .child(switch(
            id("stored-sorted"),
            model.say(Data::Sorted),
            table.sorted,
            Action::edit(side, Edit::Sorted(!table.sorted)),
        ));
    tag("section", "card table")
        .fixed("data-side", side.field())
        .child(heading)
        .child(fields)
        .child(body)
        .child(labelled(id("keys"), model.say(Data::KeysField), keys.fixed("placeholder", "1 2 2 5")))
}

fn grid(model: &Model, side: Side, grid: &Grid) -> Node {
    let first = model.first_rows[side].min(grid.rows.len().saturating_sub(1)) / ROWS_SHOWN * ROWS_SHOWN;
    let (rows, columns) = (first..grid.rows.len().min(first + ROWS_SHOWN), 0..grid.columns.len().min(COLUMNS_SHOWN));
    let tool = |sign: &str, name: String, edit: Option<Edit>| {
        let action = edit.clone().map_or(Action::Redraw, |edit| Action::edit(side, edit));
        button("tool", action).named(name).flag("disabled", edit.is_none()).text(sign.into())
    };
    let heading = |column: usize| {
        let accept = move |name: &str| Ok(Action::edit(side, Edit::RenameColumn(column, name.into())));
        let name =
            model.field(format!("{}-c{column}", side.field()), grid.columns[column].clone(), false, Box::new(accept));
        let remove = (column != grid.key).then(|| {
            tool(
                "×",
                model.say(Data::RemoveColumn { column: grid.columns[column].clone() }),
                Some(Edit::RemoveColumn(column)),
            )
        });
        tag("th", "").flag("data-key", column == grid.key).child(
            div("").child(name.attr("aria-label", model.say(Data::ColumnName { number: column + 1 }))).maybe(remove),
        )
    };
    let line = |row: usize| {
        let cell = |column: usize| {
            let accept = move |text: &str| Ok(Action::edit(side, Edit::SetCell { row, column, text: text.into() }));
            let text = grid.rows[row][column].written().unwrap_or_default().into_owned();
            let field = model.field(
                format!("{}-r{row}c{column}", side.field()),
                text,
                grid.rows.len() <= LIVE_ROWS,
                Box::new(accept),
            );
            let field = field
                .fixed("placeholder", "null")
                .attr("aria-label", model.say(Data::Cell { row: row + 1, column: grid.columns[column].clone() }));
            tag("td", "").flag("data-key", column == grid.key).child(field)
        };
        let named = |name: Data| model.say(name);
        let tools = tag("td", "tools")
            .child(tool("↑", named(Data::MoveUp { row: row + 1 }), row.checked_sub(1).map(Edit::MoveDown)))
            .child(tool(
                "↓",
                named(Data::MoveDown { row: row + 1 }),
                (row + 1 < grid.rows.len()).then_some(Edit::MoveDown(row)),
            ))
            .child(tool("×", named(Data::RemoveRow { row: row + 1 }), Some(Edit::RemoveRow(row))));
        tag("tr", "").children(columns.clone().map(cell)).child(tools)
    };
    let table = tag("table", "")
        .child(tag("thead", "").child(tag("tr", "").children(columns.clone().map(heading)).child(tag("td", "tools"))))
        .child(tag("tbody", "").children(rows.clone().map(line)));

    let page = |sign: &str, name: Data, to: Option<usize>| {
        button("tool", Action::Scroll(side, to.unwrap_or(0)))
            .named(model.say(name))
            .flag("disabled", to.is_none())
            .text(sign.into())
    };
    let pager = div("pager")
        .child(page("‹", Data::EarlierRows, first.checked_sub(ROWS_SHOWN)))
        .child(span("muted", model.say(Data::Shown { first: rows.start + 1, last: rows.end, rows: grid.rows.len() })))
        .child(page("›", Data::LaterRows, Some(rows.end).filter(|&end| end < grid.rows.len())));
    let toolbar = div("toolbar")
        .child(button("", Action::edit(side, Edit::AddRow)).text(model.say(Data::AddRow)))
        .child(button("", Action::edit(side, Edit::AddColumn)).text(model.say(Data::AddColumn)))
        .maybe((grid.rows.len() > ROWS_SHOWN).then_some(pager));
    let hidden = Some(grid.columns.len() - columns.len()).filter(|&hidden| hidden > 0);
    div("")
        .child(div("grid").child(table))
        .maybe(hidden.map(|hidden| tag("p", "muted").text(model.say(Data::MoreColumns { columns: hidden }))))
        .child(toolbar)
}
