//! The sentences of the Rows view: what a step does, why a row is in the result or missing from it, and the classic mistakes.

use crate::data::{Both, Side};
use crate::query::clause::JoinSyntax;
use crate::query::show::literal;
use crate::query::trace::{
    Fate, Join, Keeper, Making, Mistake, MistakeKind, RowRef, TableId, Trace, Truth, Verdict, cell_text,
};
use crate::query::{SetKind, SortKey, shortened};
use crate::replay::{Act, Explanation, RowsRun, RowsStep};
use crate::scenario::JoinKind;
use crate::text::{Phrase, RowsLabel, RowsSentence as Say};
use std::ops::Range;

/// A sentence names at most this many of a result row's input rows.
const NAMED_SOURCES: usize = 4;

pub fn phase(run: &RowsRun, step: u32) -> Phrase {
    let RowsStep { table, act } = run.step(step);
    let clause = run.trace.clause_words(*table);
    let name = match (act, run.trace[*table].join()) {
        (Act::Start, _) => return "FROM".into(),
        (Act::Result, _) => RowsLabel::ResultPhase.phrase(),
        (Act::Unmatched(_), _) => RowsLabel::AddUnmatched.phrase(),
        (Act::JoinTypes, _) => RowsLabel::JoinTypes.phrase(),
        (_, Some(join)) if !join.on.is_empty() => RowsLabel::FindMatches { clause }.phrase(),
        _ => clause.into(),
    };
    if run.trace.path_to_result(*table).is_some() { name } else { RowsLabel::InSubquery { phase: name }.phrase() }
}

pub fn sentence(run: &RowsRun, step: u32) -> Phrase {
    let (trace, &RowsStep { table, ref act }) = (&run.trace, run.step(step));
    let own = &trace[table];
    let said = match (act, &own.making) {
        (Act::Start, _) => return start(trace),
        (Act::Result, _) => {
            let result = Say::Result { rows: own.len() }.phrase();
            return result.then(if run.agrees_with_plan { Say::ClickARow } else { Say::LimitHasNoOrder });
        }
        (_, Making::Join(join)) => joining(trace, table, join, act),
        (_, Making::Keep { input, by, verdicts, .. }) => keeping(trace, table, *input, by, verdicts, act),
        (Act::Gather, Making::Group { input, keys, .. }) if keys.is_empty() => {
            Say::OneGroup { rows: trace[*input].len() }.phrase()
        }
        (Act::Gather, Making::Group { keys, .. }) => {
            Say::Gather { keys: shortened(trace.catalog.list(keys)), groups: own.len() }.phrase()
        }
        (&Act::One(row), Making::Group { keys, groups, .. }) => {
            let rows = groups[row as usize].len();
            let group = match keys.is_empty() {
                true => Say::ReduceAll { rows },
                false => Say::Reduce { group: trace.row_name(RowRef { table, row }), rows },
            };
            let values = aggregates(trace, RowRef { table, row });
            group.phrase().then(if values.is_empty() { Phrase::from("") } else { Say::Aggregates { values }.phrase() })
        }
        (_, Making::Group { .. }) => Say::ReduceOthers { rows: own.len() }.phrase(),
        (&Act::One(row), Making::Select { input, .. }) => {
            Say::SelectWithSubquery { row: trace.row_name(RowRef { table: *input, row }) }.phrase()
        }
        (_, Making::Sort { keys, .. }) => {
            let key = |key: &SortKey| trace.catalog.text(&key.expr) + if key.is_descending { " DESC" } else { "" };
            Say::Sort { keys: shortened(keys.iter().map(key).collect::<Vec<_>>().join(", ")) }.phrase()
        }
        (_, Making::Stack { inputs, words }) => {
            let Both { left, right } = Both::new(|side| trace[inputs[side]].len());
            Say::Stack { clause: words.clone(), first: left, second: right }.phrase()
        }
        _ => {
            let columns = shortened(own.columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", "));
            Say::Select { columns }.phrase()
        }
    };
    if trace.path_to_result(table).is_some() { said } else { Say::InSubquery.phrase().then(said) }
}

fn start(trace: &Trace) -> Phrase {
    let tables = (0..trace.catalog.sources.len()).filter(|&table| !trace[table].columns.is_empty());
    let names: Vec<String> = tables.map(|table| trace.table_name(table)).collect();
    if names.is_empty() { Say::NoFrom } else { Say::Start { tables: shortened(names.join(", ")) } }.phrase()
}

/// The aggregates of one group, as in `SUM(qty) = 6`.
pub fn aggregates(trace: &Trace, group: RowRef) -> String {
    let Making::Group { aggregates, .. } = &trace[group.table].making else { return String::new() };
    let with_value = |(id, call): &(_, _)| {
        format!("{} = {}", trace.catalog.brief(call), shortened(literal(trace[group.table].value(*id, group.row))))
    };
    aggregates.iter().take(2).map(with_value).collect::<Vec<_>>().join(", ")
}

fn joining(trace: &Trace, table: TableId, join: &Join, act: &Act) -> Phrase {
    let (clause, names) = (join.words(), Both::new(|side| trace.table_name(join.inputs[side])));
    let name = |side: Side, row| trace.row_name(RowRef { table: join.inputs[side], row });
    let said = match act {
        &Act::One(left) => matching(trace, join, left),
        Act::Many(rows) if rows.is_empty() => Say::NoLeftRows { table: names.left }.phrase(),
        Act::Many(rows) => {
            Say::MatchOthers { others: rows.len(), table: names.left, rows: join.matched_rows() }.phrase()
        }
        Act::Unmatched(rows) if rows.is_empty() => return Say::NoneUnmatched { clause }.phrase(),
        Act::Unmatched(rows) if rows.len() == 1 => {
            let sides = join.rows[rows.start as usize];
            let (side, row) = sides.left.map_or((Side::Right, sides.right.unwrap_or(0)), |row| (Side::Left, row));
            return Say::Unmatched { row: name(side, row), clause, other: names[side.other()].clone() }.phrase();
        }
        Act::Unmatched(rows) => return Say::UnmatchedOthers { clause, rows: rows.len() }.phrase(),
        _ => {
            let [inner, left, right] =
                [JoinKind::Inner, JoinKind::Left, JoinKind::Right].map(|kind| join.rows_as(kind).count());
            return Say::JoinTypes { inner, left, right, full: trace[table].len() }.phrase();
        }
    };
    if join.uses_where && act.items().start == 0 { Say::UsesWhere.phrase() } else { said }
}

fn matching(trace: &Trace, join: &Join, left: u32) -> Phrase {
    let (row, other) =
        (trace.row_name(RowRef { table: join.inputs.left, row: left }), trace.table_name(join.inputs.right));
    let (matches, clause) = (join.matches_of(left).len(), join.words());
    let rights = trace[join.inputs.right].len();
    let is_unknown = |right| trace.tested_pair(join, Both { left, right }).1 == Truth::Unknown;
    match matches {
        _ if join.kind.tests_existence() => match (matches > 0, join.kind == JoinKind::Semi) {
            (true, true) => Say::MatchKeeps { row, other, clause },
            (true, false) => Say::MatchRemoves { row, other, clause },
            (false, true) => Say::NoMatchRemoves { row, other, clause },
            (false, false) => Say::NoMatchKeeps { row, other, clause },
        },
        _ if join.is_cross_product() => Say::Pairs { row, other, rows: matches },
        0 if rights > 0 && (0..rights.min(100)).all(is_unknown) => Say::NullMatchesNothing { row },
        0 => Say::NoMatch { row, other },
        _ => Say::Matches { row, other, matches },
    }
    .phrase()
}

fn keeping(trace: &Trace, table: TableId, input: TableId, by: &Keeper, verdicts: &[Verdict], act: &Act) -> Phrase {
    let (clause, before, after) = (trace.clause_words(table), trace[input].len(), trace[table].len());
    let kept = |rows: &Range<u32>| rows.clone().filter(|&row| verdicts[row as usize].keeps()).count();
    match (by, act) {
        _ if before == 0 => Say::NoRows { clause },
        (_, &Act::One(row)) => return tested(trace, table, RowRef { table: input, row }),
        (Keeper::Condition { .. }, _) => {
            Say::TestOthers { clause, others: act.items().len(), kept: kept(&act.items()), rows: after }
        }
        (Keeper::Distinct | Keeper::Set { kind: SetKind::Union }, _) => {
            Say::Distinct { clause, removed: before - after, rows: after }
        }
        (Keeper::Set { kind: SetKind::Intersect }, _) => Say::Intersect { rows: after },
        (Keeper::Set { kind: SetKind::Except }, _) => Say::Except { rows: after },
        (Keeper::Limit { offset: 0, .. }, _) => Say::Limit { kept: after, removed: before - after },
        (Keeper::Limit { offset, .. }, _) => Say::Offset { skipped: (*offset).min(before.into()), kept: after },
    }
    .phrase()
}

/// What the condition that made `table` decided about one row of its input.
fn tested(trace: &Trace, table: TableId, row: RowRef) -> Phrase {
    let (condition, truth) = trace.tested_row(table, row.row).unwrap_or((String::new(), Truth::True));
    let (condition, clause, row) = (shortened(condition), trace.clause_words(table), trace.row_name(row));
    match truth {
        Truth::True => Say::IsTrue { condition, clause, row },
        Truth::False => Say::IsFalse { condition, clause, row },
        Truth::Unknown => Say::IsUnknown { condition, clause, row },
    }
    .phrase()
}

pub fn explanation(trace: &Trace, Explanation { row, fate, related }: &Explanation) -> Phrase {
    let name = trace.row_name(*row);
    match fate {
        _ if row.table == trace.result => {
            let sources = related.iter().filter(|source| matches!(trace[source.table].making, Making::Input));
            let sources: Vec<_> = sources.filter(|source| !trace[source.table].columns.is_empty()).collect();
            let named = sources.iter().take(NAMED_SOURCES).map(|&&source| {
                Say::RowOf { row: trace.row_name(source), table: trace.table_name(source.table) }.phrase()
            });
            let more = (sources.len() > NAMED_SOURCES).then(|| Phrase::from("…"));
            match sources.len() {
                0 => Say::MadeFromNothing.phrase(),
                _ => Say::MadeFrom { sources: Phrase::join(named.chain(more), ", ") }.phrase(),
            }
        }
        Fate::Reached(rows) => Say::Reached { row: name, rows: rows.len() }.phrase(),
        Fate::InSubquery => Say::OnlyInSubquery { row: name }.phrase(),
        // A table that FROM names twice may have this row in the result under its other name.
        &Fate::Removed { by, last } if trace.is_used_twice(row.table) => {
            Say::MissingAs { row: name, table: trace.table_name(row.table) }.phrase().then(removal(trace, by, last))
        }
        &Fate::Removed { by, last } => Say::Missing { row: name }.phrase().then(removal(trace, by, last)),
    }
}

fn removal(trace: &Trace, by: TableId, last: RowRef) -> Phrase {
    let clause = trace.clause_words(by);
    match &trace[by].making {
        Making::Join(join) if join.inputs.left == last.table && join.kind == JoinKind::Anti => {
            matching(trace, join, last.row)
        }
        Making::Join(join) if join.inputs.left != last.table && join.kind.tests_existence() => {
            Say::OnlyLeftRows { clause }.phrase()
        }
        Making::Join(join) => {
            let other = join.inputs[if join.inputs.left == last.table { Side::Right } else { Side::Left }];
            Say::JoinRemoved { clause, other: trace.table_name(other) }.phrase()
        }
        Making::Keep { verdicts, .. } => match verdicts[last.row as usize] {
            Verdict::Tested(_) => tested(trace, by, last),
            verdict => Say::RemovedBy { clause, reason: verdict_label(verdict) }.phrase(),
        },
        _ => Phrase::from(""),
    }
}

/// The few words beside a row that say why it was kept or removed.
pub fn verdict_label(verdict: Verdict) -> Phrase {
    match verdict {
        Verdict::Tested(truth) => return truth.word().into(),
        Verdict::Kept => RowsLabel::Kept,
        Verdict::MergedInto(_) => RowsLabel::Duplicate,
        Verdict::Skipped => RowsLabel::Skipped,
        Verdict::BeyondLimit => RowsLabel::BeyondLimit,
        Verdict::OnlyInOne => RowsLabel::OnlyInOne,
        Verdict::InSecond => RowsLabel::InSecond,
        Verdict::FromSecond => RowsLabel::FromSecond,
    }
    .phrase()
}

pub fn mistake(trace: &Trace, mistake: &Mistake) -> Phrase {
    match &mistake.kind {
        MistakeKind::InflatedSum { sum, repeated, times, value, once } => Say::InflatedSum {
            sum: sum.clone(),
            row: trace.row_name(*repeated),
            table: trace.table_name(repeated.table),
            times: *times,
            value: cell_text(value),
            once: cell_text(once),
        },
        MistakeKind::CancelledOuterJoin { join, condition, rows } => {
            Say::CancelledOuterJoin { join: join.clone(), condition: shortened(condition.clone()), rows: *rows }
        }
        MistakeKind::ComparedWithNull { comparison, is_equality } => Say::ComparedWithNull {
            comparison: comparison.clone(),
            test: if *is_equality { "IS NULL" } else { "IS NOT NULL" },
        },
        &MistakeKind::CountsPaddedRow { group, padded } => {
            Say::CountsPaddedRow { group: trace.row_name(group), table: trace.table_name(padded) }
        }
        MistakeKind::NotInWithNull => Say::NotInWithNull,
        &MistakeKind::CrossProduct { syntax: JoinSyntax::Natural, left, right } => Say::NaturalProduct { left, right },
        &MistakeKind::CrossProduct { left, right, .. } => Say::CommaProduct { left, right },
    }
    .phrase()
}
