//! A challenge to write a query: the tables, the wanted rows, the student's SQL, and how its rows differ.

use super::{act, feedback, watch_link, way_on};
use crate::app::practice::PracticeAction;
use crate::data::{Cell, Value};
use crate::query::trace::cell_text;
use crate::scenario::Contents;
use crate::study::practice::PracticeProblem;
use crate::study::practice::challenges::queries::{Mismatch, QueryProblem, TestDatabase};
use crate::text::{Phrase, PracticeText, Querying};
use crate::ui::context::{PageContext, use_page};
use crate::ui::scroll;
use crate::ui::views::StateProps;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

const MOST_EXTRA_ROWS: usize = 6;
const MOST_LINES: usize = 12;

/// A query's first mismatch with the position of its database, and the number of databases on which it is right.
struct Checked {
    first: Option<(usize, Mismatch)>,
    right: usize,
}

#[function_component]
pub fn QueryWriting(StateProps { state }: &StateProps) -> Html {
    let (page, work) = (use_page(), &state.practice.work);
    let problem = state.practice.attempt.as_ref().map(|attempt| attempt.problem.clone());
    let checked = use_memo((problem.clone(), work.moves.last().cloned()), |(problem, sql)| match problem.as_deref() {
        Some(PracticeProblem::Query(problem)) => sql.as_ref().map(|sql| check(problem, sql)),
        _ => None,
    });
    use_effect_with(work.moves.last().cloned(), |_| {
        let timers = scroll::show_the_step();
        move || drop(timers)
    });
    let Some(PracticeProblem::Query(problem)) = problem.as_deref() else { return html! {} };
    let sql = work.draft.as_ref().or(work.moves.last()).map_or(problem.start(), String::as_str).to_owned();
    let first = checked.as_ref().as_ref().and_then(|checked| checked.first.as_ref());
    let (place, databases) = (first.map_or(0, |(place, _)| *place), problem.databases().count());
    let database = problem.databases().nth(place).unwrap_or(&problem.shown);
    let submit = act(PracticeAction::Move(sql.clone()));
    let onkeydown = page.send({
        let submit = submit.clone();
        move |event: KeyboardEvent| {
            (event.key() == "Enter" && (event.ctrl_key() || event.meta_key())).then(|| submit.clone())
        }
    });
    let oninput = page.send(|event: InputEvent| {
        act(PracticeAction::Draft(event.target_unchecked_into::<HtmlTextAreaElement>().value()))
    });
    let verdict = checked.as_ref().as_ref().map(|checked| if checked.first.is_some() { "wrong" } else { "right" });
    let said = checked
        .as_ref()
        .as_ref()
        .map_or(PracticeText::WriteQuery.phrase(), |checked| outcome(checked, database, databases));
    html! {
        <>
            <div class="challenge">
                <section class="card">
                    <p class="story">{ page.glossed(problem.story()) }</p>
                    <p class="goal">{ page.prose(&PracticeText::QueryGoal { hidden: databases - 1, databases }.phrase()) }</p>
                    <textarea id="answer" rows={(sql.lines().count() + 3).min(MOST_LINES).to_string()} aria-label={page.say(Querying::Editor)} spellcheck="false" autocapitalize="off" autocomplete="off" value={sql.clone()} {oninput} {onkeydown} />
                    <button type="button" id="run" title="Ctrl+Enter" class={(!state.practice.is_over()).then_some("primary")} disabled={sql.trim().is_empty()} onclick={page.click(submit)}>
                        { page.say(PracticeText::Check) }
                    </button>
                </section>
                <section class="card database" tabindex="0" aria-label={page.say(PracticeText::Tables)}>
                    <h3>{ page.say(if place == 0 { PracticeText::Tables } else { PracticeText::HiddenTables { number: place } }) }</h3>
                    { wanted(&page, database, first.map(|(_, mismatch)| mismatch)) }
                    { tables(database) }
                </section>
            </div>
            <div class="lower">
                { feedback(&page, verdict, &said, None) }
                <div class="moves">
                    if state.practice.is_over() { { way_on(&page, state, true) } }
                    if let Some(sql) = work.moves.last().filter(|_| !matches!(first, Some((_, Mismatch::Refused(_))))) {
                        { watch_link(&page, &database.with_sql(sql).into(), PracticeText::WatchQuery, "&show=rows") }
                    }
                </div>
            </div>
        </>
    }
}

fn check(problem: &QueryProblem, sql: &str) -> Checked {
    let mut checked = Checked { first: None, right: 0 };
    for (place, database) in problem.databases().enumerate() {
        match database.check(sql) {
            None => checked.right += 1,
            Some(mismatch @ (Mismatch::Refused(_) | Mismatch::Columns { .. } | Mismatch::ColumnOrder))
                if place == 0 =>
            {
                return Checked { first: Some((0, mismatch)), right: 0 };
            }
            Some(mismatch) => _ = checked.first.get_or_insert((place, mismatch)),
        }
    }
    checked
}

fn outcome(&Checked { ref first, right }: &Checked, database: &TestDatabase, databases: usize) -> Phrase {
    let Some((place, mismatch)) = first else { return PracticeText::QueryRight { databases }.phrase() };
    let named = PracticeText::NotYet { mistake: mismatch.mistake(&database.expected).phrase() }.phrase();
    match mismatch {
        Mismatch::Refused(why) => named.then(why.clone()),
        &Mismatch::Columns { given, expected } => named.then(PracticeText::ColumnCount { given, expected }),
        Mismatch::ColumnOrder => {
            named.then(PracticeText::ColumnOrder { columns: database.expected.columns.join(", ") })
        }
        Mismatch::Rows { lacks_a_condition: true, .. } => named.then(PracticeText::NoJoinCondition),
        Mismatch::Rows { missing, extra, .. } => {
            let sentences = [
                (*place > 0).then_some(PracticeText::FailsOnHidden),
                (!missing.is_empty()).then_some(PracticeText::RowsMissing { rows: missing.len() }),
                (!extra.is_empty()).then_some(PracticeText::RowsExtra { rows: extra.len() }),
                Some(PracticeText::RightOn { right, databases }),
            ];
            sentences.into_iter().flatten().fold(named, Phrase::then)
        }
    }
}

fn wanted(page: &PageContext, database: &TestDatabase, mismatch: Option<&Mismatch>) -> Html {
    let (mut missing, extra) = match mismatch {
        Some(Mismatch::Rows { missing, extra, .. }) => (missing.clone(), &extra[..]),
        _ => (Vec::new(), &[][..]),
    };
    let line = |row: &Vec<Value>, fault: Option<PracticeText>| {
        html! {
            <tr data-wrong={fault.is_some().then_some("")}>
                for value in row { <td>{ cell_text(value) }</td> }
                if let Some(fault) = fault { <td><b>{ page.say(fault) }</b></td> }
            </tr>
        }
    };
    let expected = database.expected.rows.iter().map(|row| {
        let is_missing = missing.iter().position(|it| it == row).map(|at| missing.remove(at)).is_some();
        line(row, is_missing.then_some(PracticeText::Missing))
    });
    html! {
        <>
        <table data-tint="result">
            <caption>{ page.say(PracticeText::WantedRows) }</caption>
            <tr>for column in &database.expected.columns { <th>{ column }</th> }</tr>
            { for expected }
        </table>
        if !extra.is_empty() {
            <table data-tint="trouble">
                <caption>{ page.say(PracticeText::Extra) }</caption>
                { for extra.iter().take(MOST_EXTRA_ROWS).map(|row| line(row, None)) }
            </table>
        }
        </>
    }
}

fn tables(database: &TestDatabase) -> Html {
    let text = |cell: &Cell| if *cell == Cell::Null { "NULL".to_owned() } else { cell.shown() };
    html! {
        for (table, tint) in database.query.tables.iter().zip(["left", "right", "third", "fourth", "fifth", "sixth"].into_iter().cycle()) {
            if let Contents::Rows(grid) = table.contents() {
                <table data-tint={tint}>
                    <caption>{ &table.name }</caption>
                    <tr>for column in &grid.columns { <th>{ column }</th> }</tr>
                    for row in &grid.rows { <tr>for cell in row { <td>{ text(cell) }</td> }</tr> }
                </table>
            }
        }
    }
}
