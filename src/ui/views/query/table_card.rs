//! The editor for one of a query's tables: how it is stored, its columns, and its rows or statistics.

use crate::app::Action;
use crate::app::change::QueryChange;
use crate::data::{Choice, ColumnType, Type};
use crate::narration::{files, names};
use crate::scenario::{
    Contents, Frequencies, GridEdit, IndexKind, NamedTable, Series, StorageFormat, TableEdit, limits,
};
use crate::text::{Data, Querying, SettingName, SheetText, StatisticsText, Stored, Typing, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::data::grid::{EditableGrid, EditedTable};
use crate::ui::widgets::{Chooser, Field, IconButton, Labelled, LabelledNumber, NumberField, Select, icon};
use std::rc::Rc;
use yew::prelude::*;

const MOST_COLUMNS: usize = 30;

#[derive(Properties, PartialEq)]
pub struct QueryTableCardProps {
    pub at: usize,
    pub table: Rc<NamedTable>,
    pub can_fold: bool,
    pub shows_storage: bool,
}

fn edit(at: usize, edit: TableEdit) -> Action {
    Action::query(QueryChange::Table(at, edit))
}

#[function_component]
pub fn TableCard(&QueryTableCardProps { at, ref table, can_fold, shows_storage }: &QueryTableCardProps) -> Html {
    let (page, is_unfolded) = (use_page(), use_state(|| false));
    let toggle = {
        let is_unfolded = is_unfolded.clone();
        move |_| is_unfolded.set(!*is_unfolded)
    };
    let rename = move |name| Ok(Some(edit(at, TableEdit::Name(name))));
    html! {
        <section class="card table named">
            <div class="heading">
                <Field id={format!("table-{at}-name")} name={page.say(Data::Name)} value={table.name.clone()} accept={rename} />
                <span class="muted">{ page.say(files::size(table)) }</span>
                if can_fold {
                    <button type="button" aria-expanded={is_unfolded.to_string()} onclick={toggle}>
                        { page.say(if *is_unfolded { Querying::Fold } else { Querying::Unfold }) }
                    </button>
                }
                <IconButton
                    path={icon::CLOSE}
                    name={page.say(Querying::Remove { table: table.name.clone() })}
                    is_quiet=true
                    onclick={page.click(Action::query(QueryChange::RemoveTable(at)))}
                />
            </div>
            if *is_unfolded || !can_fold {
                { contents(&page, at, table, shows_storage) }
            }
        </section>
    }
}

fn contents(page: &PageContext, at: usize, table: &NamedTable, shows_storage: bool) -> Html {
    html! {
        <>
            if shows_storage || !matches!(table.contents(), Contents::Rows(_)) {
                { sizes_and_storage(page, at, table) }
            }
            for notice in (0..table.width()).filter_map(|column| table.odd_cell_notice(column)) {
                <p class="warning">{ page.prose(&notice) }</p>
            }
            { column_list(page, at, table) }
            if let Contents::Rows(grid) = table.contents() {
                <EditableGrid table={EditedTable::OfQuery(at)} {grid} />
            }
        </>
    }
}

fn sizes_and_storage(page: &PageContext, at: usize, table: &NamedTable) -> Html {
    let (rows, id) = (table.row_count(), |what: &str| format!("table-{at}-{what}"));
    html! {
        <div class="fields">
            if !matches!(table.contents(), Contents::Rows(_)) {
                <LabelledNumber<i64>
                    id={id("rows")}
                    label={page.say(Data::Rows)}
                    value={rows as i64}
                    range={0..=limits::STATED_ROWS as i64}
                    action={move |rows| edit(at, TableEdit::Rows(rows as u64))}
                />
            }
            <LabelledNumber
                id={id("rows-a-page")}
                label={page.say(Ui::RowsPerPage)}
                value={table.rows_per_page}
                range={1..=limits::ROWS}
                action={move |rows| edit(at, TableEdit::RowsPerPage(rows))}
            />
            if matches!(table.contents(), Contents::Statistics { .. }) {
                <LabelledNumber<i64>
                    id={id("pages")}
                    label={page.say(SheetText::Pages)}
                    value={rows.div_ceil(table.rows_per_page.into()) as i64}
                    range={rows.div_ceil(limits::ROWS.into()).max(1) as i64..=rows.max(1) as i64}
                    action={move |pages| edit(at, TableEdit::RowsPerPage(rows.div_ceil(pages as u64).max(1) as u32))}
                />
            }
            { storage(page, at, table, "table") }
            if let Some(index) = table.indexes.first() {
                <LabelledNumber
                    id={id("fanout")}
                    label={page.say(Querying::Fanout)}
                    value={index.fanout}
                    range={2..=limits::ROWS}
                    action={move |fanout| edit(at, TableEdit::Fanout(fanout))}
                />
            }
        </div>
    }
}

/// Renders a table's storage settings.
/// `place` is a prefix for the element ids, because the same controls appear in two panels.
pub fn storage(page: &PageContext, at: usize, table: &NamedTable, place: &str) -> Html {
    let id = |what: &str| format!("{place}-{at}-{what}");
    let columns = table.columns().into_iter().map(|name| names::cut(&name).into());
    let columns: Vec<AttrValue> = [page.say(Ui::None)].into_iter().chain(columns).collect();
    let formats = StorageFormat::all(table.format.rows_together().unwrap_or(table.usual_rows_together()));
    let chosen = formats.iter().position(|&format| format == table.format).unwrap_or(0);
    let is_parquet = matches!(table.format, StorageFormat::Parquet { .. });
    html! {
        <>
            <Chooser
                id={id("sorted")}
                label={page.say(Querying::SortedOn)}
                options={columns.clone()}
                chosen={table.sorted.map_or(0, |column| column + 1)}
                on_choose={page.send(move |chosen: usize| edit(at, TableEdit::Sorted(chosen.checked_sub(1))))}
            />
            <Chooser
                id={id("format")}
                label={page.say(Stored::Format)}
                options={formats.map(|format| page.say(files::format(format))).to_vec()}
                {chosen}
                on_choose={page.send(move |chosen: usize| edit(at, TableEdit::Format(formats[chosen])))}
            />
            if let Some(rows) = table.format.rows_together() {
                <LabelledNumber
                    id={id("together")}
                    label={if is_parquet { page.say(Stored::RowsPerGroup) } else { page.say(SettingName::RowsPerSplit) }}
                    value={rows}
                    range={1..=limits::ROWS}
                    action={move |rows| edit(at, TableEdit::Format(StorageFormat::all(rows)[chosen]))}
                />
            }
            <Chooser
                id={id("directories")}
                label={page.say(Stored::DirectoriesBy)}
                options={columns}
                chosen={table.partition_by.map_or(0, |column| column + 1)}
                on_choose={page.send(move |chosen: usize| edit(at, TableEdit::PartitionBy(chosen.checked_sub(1))))}
            />
        </>
    }
}

fn column_list(page: &PageContext, at: usize, table: &NamedTable) -> Html {
    let series = match table.contents() {
        Contents::Rows(_) => &[][..],
        Contents::Generated { columns, .. } | Contents::Statistics { columns, .. } => columns,
    };
    let line = |(column, name): (usize, String)| {
        let id = |what: &str| format!("table-{at}-{what}-{column}");
        let label = |what: Querying| page.say(Querying::OfColumn { what: what.phrase(), column: name.clone() });
        let rename = move |name| Ok(Some(edit(at, TableEdit::Grid(GridEdit::RenameColumn(column, name)))));
        let index = table.indexes.iter().find(|index| index.column == column);
        let set_index = move |chosen: usize| {
            edit(at, TableEdit::Index(column, chosen.checked_sub(1).map(|kind| IndexKind::ALL[kind])))
        };
        html! {
            <tr>
                <td><Field id={id("name")} name={page.say(Data::ColumnName { number: column + 1 })} value={name.clone()} accept={rename} /></td>
                if let Contents::Rows(grid) = table.contents() {
                    <td>{ type_select(page, (at, column), grid.types[column], table.column_type(column).kind, &name) }</td>
                }
                if let Some(series) = series.get(column) {
                    <td>
                        <label class="unseen" for={id("distinct")}>{ label(Querying::Distinct) }</label>
                        <NumberField<i64>
                            id={id("distinct")}
                            label={label(Querying::Distinct)}
                            value={series.distinct as i64}
                            range={1..=limits::STATED_ROWS as i64}
                            action={move |distinct| edit(at, TableEdit::Distinct(column, distinct as u64))}
                        />
                    </td>
                    <td>
                        <label class="unseen" for={id("least")}>{ label(Querying::Least) }</label>
                        <NumberField<i64>
                            id={id("least")}
                            label={label(Querying::Least)}
                            value={series.offset}
                            range={0..=i64::from(limits::DISTINCT_KEYS)}
                            action={move |least| edit(at, TableEdit::Least(column, least))}
                        />
                    </td>
                }
                <td>
                    <Select
                        id={id("index")}
                        name={label(Querying::Index)}
                        options={vec![page.say(Ui::None), page.say(Querying::BTree), page.say(Querying::Hash)]}
                        chosen={index.map_or(0, |index| index.kind as usize + 1)}
                        on_choose={page.send(set_index)}
                    />
                </td>
            </tr>
        }
    };
    let columns = table.columns();
    html! {
        <details open={!series.is_empty()}>
            <summary>{ page.say(Querying::Columns) }</summary>
            <div class="grid">
                <table>
                    <tr>
                        <th>{ page.say(Querying::Column) }</th>
                        if series.is_empty() {
                            <th>{ page.say(Typing::Type) }</th>
                        } else {
                            <th>{ page.say(Querying::Distinct) }</th><th>{ page.say(Querying::Least) }</th>
                        }
                        <th>{ page.say(Querying::Index) }</th>
                    </tr>
                    { for columns.iter().cloned().enumerate().take(MOST_COLUMNS).map(line) }
                </table>
            </div>
            if !series.is_empty() && columns.len() < MOST_COLUMNS {
                <div class="toolbar">
                    <button type="button" onclick={page.click(edit(at, TableEdit::Grid(GridEdit::AddColumn)))}>{ page.say(Data::AddColumn) }</button>
                </div>
            }
            if !series.is_empty() { { frequencies(page, at, table.row_count(), &series[..series.len().min(MOST_COLUMNS)]) } }
        </details>
    }
}

/// Renders a field for the frequent values and the histogram of each generated column.
fn frequencies(page: &PageContext, at: usize, rows: u64, columns: &[Series]) -> Html {
    let field = |(column, series): (usize, &Series)| {
        let (id, label) = (
            format!("table-{at}-histogram-{column}"),
            page.say(StatisticsText::HistogramOf { column: names::cut(&series.name) }),
        );
        let accept =
            move |typed: String| Ok(Some(edit(at, TableEdit::Frequencies(column, Frequencies::typed(&typed, rows)?))));
        html! {
            <Labelled id={id.clone()} {label}>
                <Field {id} value={series.frequencies.to_string()} placeholder={page.say(StatisticsText::Example)} {accept} />
            </Labelled>
        }
    };
    html! {
        <details class="frequencies" open={columns.iter().any(|series| !series.frequencies.is_empty())}>
            <summary>{ page.say(StatisticsText::AddHistogram) }</summary>
            <p class="muted">{ page.say(StatisticsText::HowToType) }</p>
            { for columns.iter().enumerate().map(field) }
        </details>
    }
}

/// The first choice leaves the type to be inferred from the column's cells.
fn type_select(
    page: &PageContext,
    (at, column): (usize, usize),
    declared: Option<ColumnType>,
    kind: Type,
    name: &str,
) -> Html {
    let with_digits = declared.filter(|declared| declared.digits.is_some());
    let types: Vec<ColumnType> = Type::DECLARABLE.map(ColumnType::from).into_iter().chain(with_digits).collect();
    let inferred = match (declared, kind) {
        (Some(_), _) | (_, Type::Unknown) => Typing::FromCells,
        _ => Typing::Inferred { kind: kind.word().into() },
    };
    let options: Vec<AttrValue> =
        [page.say(inferred)].into_iter().chain(types.iter().map(|it| it.to_string().into())).collect();
    let chosen = types.iter().position(|&each| Some(each) == declared).map_or(0, |place| place + 1);
    let declare =
        move |chosen: usize| edit(at, TableEdit::Type(column, chosen.checked_sub(1).map(|place| types[place])));
    html! {
        <Select
            id={format!("table-{at}-type-{column}")}
            name={page.say(Querying::OfColumn { what: Typing::Type.phrase(), column: name.to_owned() })}
            {options}
            {chosen}
            on_choose={page.send(declare)}
        />
    }
}
