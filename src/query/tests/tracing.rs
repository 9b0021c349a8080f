//! The Rows view's trace: its last table is the query's result, and each row knows the rows that made it.

use super::random::Random;
use super::rows::sorted;
use super::{query, rows_run};
use crate::data::{Side, Type, Value};
use crate::narration::rows::{explanation, mistake, phase, sentence};
use crate::properties::for_all;
use crate::query::trace::{Fate, Keeper, Making, RowRef, TooLarge, Trace, TracedTable};
use crate::query::{SetKind, prepare};
use crate::replay::{QueryRun, RowsRun};
use crate::text::Language;
use proptest::prelude::any;
use serde_json::{Value as Json, json};

fn traced(sql: &str, tables: Json) -> RowsRun {
    rows_run(query(sql, 5, tables, json!({})))
}

fn result(trace: &Trace) -> Vec<Vec<Value>> {
    (0..trace[trace.result].len()).map(|row| trace[trace.result].values(row).into_iter().cloned().collect()).collect()
}

fn every_row(trace: &Trace, table: usize) -> impl Iterator<Item = RowRef> + use<> {
    (0..trace[table].len()).map(move |row| RowRef { table, row })
}

/// A column that a clause passes on has the value that it has in each of the row's parents, or NULL if no parent has it.
fn check_parents(trace: &Trace, about: &str) {
    for (table, own) in trace.tables.iter().enumerate() {
        for row in every_row(trace, table) {
            let parents = trace.parents(row);
            if let Making::Stack { .. } = own.making {
                assert_eq!(own.values(row.row), trace[parents[0].table].values(parents[0].row), "{about}");
            }
            for input in own.inputs() {
                for column in own.columns.iter().filter(|column| trace[input].columns.contains(column)) {
                    let values =
                        parents.iter().filter(|it| it.table == input).map(|it| trace[input].value(column.id, it.row));
                    let (value, values) = (own.value(column.id, row.row), values.collect::<Vec<_>>());
                    assert!(values.iter().all(|it| *it == value) && (value.is_null() || !values.is_empty()), "{about}");
                }
            }
        }
    }
}

/// Whether each result row depends only on the rows that it was made from, and not on the absence of others.
fn is_witnessed(trace: &Trace) -> bool {
    let names: Vec<_> = trace.catalog.sources.iter().map(|source| &source.table.name).collect();
    let has_no_self_join = names.iter().all(|name| names.iter().filter(|other| *other == name).count() == 1);
    let is_plain = |table: &TracedTable| match &table.making {
        Making::Join(join) => !join.kind.tests_existence(),
        Making::Keep { by, .. } => !matches!(by, Keeper::Limit { .. } | Keeper::Set { kind: SetKind::Except }),
        _ => true,
    };
    has_no_self_join && trace.tables.iter().all(|table| table.subqueries.is_empty() && is_plain(table))
}

/// The tables with only these rows, whose types are fixed so that fewer rows do not change them.
fn with_only(trace: &Trace, tables: &Json, rows: &[RowRef]) -> Json {
    let mut tables = tables.clone();
    for (source, mention) in trace.catalog.sources.iter().enumerate() {
        let Some(table) = tables.as_array_mut().unwrap().iter_mut().find(|it| it["name"] == *mention.table.name) else {
            continue;
        };
        let kept = rows.iter().filter(|row| row.table == source).map(|&row| trace[source].values(row.row));
        let types =
            (0..mention.columns.len()).map(|at| (mention.table.columns()[at].clone(), mention.table.column_type(at)));
        let types = types.filter(|(_, it)| it.kind != Type::Unknown).map(|(name, it)| (name, json!(it.to_string())));
        *table = json!({
            "name": table["name"],
            "columns": table["columns"],
            "types": types.collect::<serde_json::Map<_, _>>(),
            "rows": kept.map(|row| row.iter().map(|value| value.to_cell()).collect::<Vec<_>>()).collect::<Vec<_>>(),
        });
    }
    tables
}

#[test]
fn the_last_table_of_a_random_query_is_its_result_and_every_rows_lineage_is_right() {
    let (mut witnessed, mut removed) = (0, 0);
    for_all(800, any::<u64>(), |seed| {
        let mut random = Random::new(seed);
        let (tables, sql) = (random.tables(), random.sql());
        let refusal = QueryRun::new(query(&sql.text, 5, tables.clone(), json!({}))).err();
        if refusal.is_some_and(|it| it.message.plain(Language::English).contains("refers to tables more than")) {
            return;
        }
        let (run, about) = (traced(&sql.text, tables.clone()), format!("{}\n{tables}", sql.text));
        let (trace, found) = (&run.trace, result(&run.trace));
        let expected: Vec<Vec<Value>> =
            run.query.outcome.iter().flat_map(|it| it.rows()).map(|row| row.into_iter().cloned().collect()).collect();
        assert!(
            sorted(found.clone()) == sorted(expected.clone()) && run.agrees_with_plan,
            "{about}\n{found:?}\n{expected:?}"
        );
        assert!(!sql.is_ordered || found == expected, "{about}");
        check_parents(trace, &about);

        // Following an input row forwards agrees with following the result rows backwards.
        let sources: Vec<_> = every_row(trace, trace.result).map(|row| trace.ancestors([row], usize::MAX)).collect();
        for input in (0..trace.catalog.sources.len()).flat_map(|table| every_row(trace, table)) {
            let reached: Vec<u32> =
                (0..).zip(&sources).filter(|(_, it)| it.contains(&input)).map(|(row, _)| row).collect();
            match trace.descendants(input).1 {
                Fate::Reached(rows) => assert_eq!(rows, reached, "{about}"),
                Fate::InSubquery => assert!(reached.is_empty(), "{about}"),
                Fate::Removed { by, last } => {
                    assert!(reached.is_empty(), "{about}");
                    assert_eq!(run.step(run.removing_step(by, last).unwrap()).table, by, "{about}");
                    removed += 1;
                }
            }
        }
        // The engine makes the same row again from the row's sources alone.
        for (row, sources) in found.iter().zip(&sources).take(2).filter(|_| is_witnessed(trace)) {
            let fewer = with_only(trace, &tables, &sources.iter().copied().collect::<Vec<_>>());
            let again = super::run(query(&sql.text, 5, fewer.clone(), json!({})));
            assert!(again.outcome.unwrap().rows().any(|other| other.into_iter().eq(row)), "{about}\n{row:?}\n{fewer}");
            witnessed += 1;
        }
    });
    assert!(witnessed > 100 && removed > 1_000, "{witnessed} {removed}");
}

#[test]
fn every_step_and_row_of_a_random_query_has_a_sentence_and_every_clause_has_its_text() {
    for_all(150, any::<u64>(), |seed| {
        let mut random = Random::new(seed);
        let (tables, sql) = (random.tables(), random.sql());
        let run = traced(&sql.text, tables);
        let asked = [0, run.trace.result].into_iter().flat_map(|table| every_row(&run.trace, table));
        let asked = asked.map(|row| explanation(&run.trace, &run.explain(row).unwrap()));
        for said in (0..=run.last_step()).flat_map(|step| [sentence(&run, step), phase(&run, step)]).chain(asked) {
            for text in Language::ALL.map(|language| said.plain(language)) {
                assert!(!text.is_empty() && !text.contains(['{', '}']), "{text}\n{}", sql.text);
            }
        }
        for step in 1..run.last_step() {
            let (table, text) = (run.step(step).table, run.trace.written(run.spans_at(step)[0]).to_uppercase());
            let words = run.trace.clause_words(table);
            let keywords = match &*words {
                "GROUP BY" => vec!["GROUP BY", "SELECT"],
                "LIMIT" | "OFFSET" => vec!["LIMIT", "OFFSET", "FETCH", "TOP"],
                _ if words.ends_with("JOIN") || words == "ON" => vec!["JOIN", ","],
                _ => vec![&*words],
            };
            assert!(keywords.iter().any(|word| text.contains(word)), "{words}: {text}\n{}", sql.text);
        }
    });
}

fn shop() -> Json {
    json!([
        {"name": "customers", "columns": ["id", "name", "credit"], "rows": [[1, "Ada", 10], [2, "Bo", 20], [3, "Cleo", 30]]},
        {"name": "orders", "columns": ["cust", "item", "qty"], "rows": [[2, "lamp", 5], [1, "desk", 3], [2, "mug", 1], [null, "pen", 4]]},
    ])
}

#[test]
fn the_clauses_run_in_logical_order_and_each_highlights_its_own_text() {
    let sql = "SELECT DISTINCT name, SUM(qty) + 1 AS n FROM customers c LEFT OUTER JOIN orders ON (id = cust) \
               WHERE id IS DISTINCT FROM 9 GROUP BY name HAVING COUNT(*) > 0 ORDER BY n DESC LIMIT 2;";
    let run = traced(sql, shop());
    let mut texts: Vec<_> = (1..run.last_step()).map(|step| run.trace.written(run.spans_at(step)[0])).collect();
    texts.dedup();
    let expected = [
        "LEFT OUTER JOIN orders ON (id = cust)",
        "WHERE id IS DISTINCT FROM 9",
        "GROUP BY name",
        "HAVING COUNT(*) > 0",
        "SELECT DISTINCT name, SUM(qty) + 1 AS n",
        "DISTINCT",
        "ORDER BY n DESC",
        "LIMIT 2",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn asking_why_names_the_clause_and_the_values_that_removed_a_row() {
    let run = traced("SELECT name, item FROM customers LEFT JOIN orders ON id = cust WHERE qty > 2", shop());
    let said =
        |table, row| explanation(&run.trace, &run.explain(RowRef { table, row }).unwrap()).plain(Language::English);
    assert!(said(0, 2).starts_with("“Cleo” is not in the result. NULL > 2 is UNKNOWN"), "{}", said(0, 2));
    assert!(said(1, 2).contains("1 > 2 is FALSE, so WHERE removes"), "{}", said(1, 2));
    assert!(said(1, 3).contains("LEFT JOIN removed the row, because it has no match in customers"), "{}", said(1, 3));
    assert!(
        said(run.trace.result, 1).ends_with("“Bo” of customers, “lamp” of orders."),
        "{}",
        said(run.trace.result, 1)
    );
}

#[test]
fn a_correlated_subquery_has_its_own_rows_for_each_outer_row() {
    let run = traced("SELECT name FROM customers WHERE EXISTS (SELECT 1 FROM orders WHERE cust = id)", shop());
    let used = run.trace.tables.iter().find_map(|table| table.subqueries.first()).unwrap();
    assert_eq!(used.runs.iter().map(|it| run.trace[it.table].len()).collect::<Vec<_>>(), [1, 2, 0]);
}

#[test]
fn each_classic_mistake_is_pointed_out_only_when_the_run_has_it() {
    for (sql, expected) in [
        (
            "SELECT SUM(credit) FROM customers JOIN orders ON id = cust",
            "“Bo” of customers, so SUM(credit) adds it 2 times and gives 50. With each row added once, the sum is 30",
        ),
        ("SELECT SUM(qty) FROM customers JOIN orders ON id = cust", ""),
        ("SELECT SUM(credit * qty) FROM customers JOIN orders ON id = cust", ""),
        ("SELECT item, SUM(credit) FROM customers JOIN orders ON id = cust GROUP BY item", ""),
        (
            "SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE qty > 2",
            "WHERE cancels the LEFT JOIN. The join added 1 row",
        ),
        ("SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE qty IS NULL", ""),
        ("SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE credit > 10", ""),
        ("SELECT name FROM customers LEFT JOIN orders ON id <> cust WHERE qty > 2", ""),
        ("SELECT name FROM customers WHERE id NOT IN (SELECT cust FROM orders)", "NOT IN has a NULL"),
        ("SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE cust = NULL", "Write IS NULL instead"),
        ("SELECT name FROM customers JOIN orders ON id = cust AND NULL != qty", "Write IS NOT NULL instead"),
        ("SELECT name FROM customers LEFT JOIN orders ON id = cust WHERE cust IS NULL", ""),
        ("SELECT name, COUNT(*) FROM customers LEFT JOIN orders ON id = cust GROUP BY name", "no match in orders"),
        ("SELECT name, COUNT(cust) FROM customers LEFT JOIN orders ON id = cust GROUP BY name", ""),
        ("SELECT name, COUNT(*) FROM customers JOIN orders ON id = cust GROUP BY name", ""),
        ("SELECT COUNT(*) FROM customers LEFT JOIN orders ON id = cust WHERE cust IS NULL", ""),
        ("SELECT name FROM customers WHERE id NOT IN (1, NULL)", "NOT IN has a NULL"),
        ("SELECT name FROM customers WHERE id NOT IN (SELECT qty FROM orders)", ""),
        ("SELECT name FROM customers WHERE id IN (SELECT cust FROM orders)", ""),
        ("SELECT name FROM customers NATURAL JOIN orders", "NATURAL JOIN is a cross product of 3 × 4"),
        ("SELECT name FROM customers, orders WHERE qty > 2", "This join is a cross product of 3 × 4"),
        ("SELECT name FROM customers, orders WHERE id = cust", ""),
        ("SELECT a.name FROM customers a, customers b, orders WHERE a.id = cust AND b.id = qty", ""),
        ("SELECT name FROM customers CROSS JOIN orders", ""),
    ] {
        let run = traced(sql, shop());
        let said: Vec<_> =
            run.mistakes_at(run.last_step()).map(|it| mistake(&run.trace, it).plain(Language::English)).collect();
        assert!(said.len() == usize::from(!expected.is_empty()) && said.concat().contains(expected), "{sql}: {said:?}");
    }
}

#[test]
fn a_large_cross_product_takes_its_condition_from_where_or_is_refused() {
    let table =
        |name: &str| json!({"name": name, "columns": ["k"], "rows": (0..2_000).map(|k| [k]).collect::<Vec<_>>()});
    let run = traced("SELECT a.k FROM a, b WHERE a.k = b.k AND a.k < 5", json!([table("a"), table("b")]));
    let join = run.trace.tables.iter().find_map(|table| table.join()).unwrap();
    assert!(join.uses_where && join.rows.iter().all(|row| row[Side::Left] == row[Side::Right]));
    assert_eq!(result(&run.trace).len(), 5);
    let product = prepare(query("SELECT a.k FROM a, b", 5, json!([table("a"), table("b")]), json!({}))).unwrap();
    assert_eq!(Trace::of(&product).err(), Some(TooLarge));
}
