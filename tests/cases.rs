//! The acceptance cases in `cases/`, run through the built command.
//!
//! A case's `expect` is a part of the report, in which `{"$unordered": [...]}` stands for a list in any order. Every
//! report must also add up, stay within its frames and, unless the case lists the rows, hold the rows of the join.

#![cfg(not(target_arch = "wasm32"))]

mod support;

use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use support::{ask, in_tests};

#[derive(Deserialize)]
struct Case {
    id: String,
    scenario: Value,
    expect: Value,
    #[serde(default)]
    message_has: Vec<String>,
    #[serde(default)]
    notice: bool,
}

type Verdict = Result<(), String>;

#[test]
fn textbook_figures() {
    check("textbook");
}

#[test]
fn what_hadoop_did() {
    check("hadoop");
}

#[test]
fn what_hive_did() {
    check("hive");
}

#[test]
fn what_spark_did() {
    check("spark");
}

#[test]
fn duplicates_nulls_hot_keys_and_refusals() {
    check("edges");
}

#[test]
fn files_as_people_save_them() {
    check("files");
}

#[test]
fn a_wrong_report_does_not_pass() {
    let expected = json!({"io": {"total": 3}, "rows": {"$unordered": [[1, null], [2, "b"], [2, "b"]]}});
    let passes = |total: u32, rows: Value| contains(&json!({"io": {"total": total}, "rows": rows}), &expected, "");
    assert_eq!(passes(3, json!([["2", "b"], [1, null], [2, "b"]])), Ok(()));
    assert!(passes(4, json!([[1, null], [2, "b"], [2, "b"]])).is_err());
    assert!(passes(3, json!([[1, null], [1, null], [2, "b"]])).is_err());
    assert!(passes(3, json!([[1, "null"], [2, "b"], [2, "b"]])).is_err());
}

/// Runs every case of a file, and lists all that fail.
fn check(name: &str) {
    let file = std::fs::read_to_string(in_tests(&format!("cases/{name}.json"))).unwrap();
    let cases: Vec<Case> = serde_json::from_str(&file).unwrap();
    assert!(!cases.is_empty());
    let failure = |case: &Case| judge(case).err().map(|why| format!("{}: {why}", case.id));
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

fn judge(case: &Case) -> Verdict {
    let mut scenario = case.scenario.clone();
    for pointer in ["/left/file", "/right/file"] {
        if let Some(file) = scenario.pointer_mut(pointer) {
            *file = json!(in_tests("cases").join(file.as_str().unwrap()));
        }
    }
    let answer = ask("run", &scenario);
    let report: Value = serde_json::from_str(&answer.stdout).map_err(|_| format!("no JSON: {}", answer.stderr))?;
    let error = &report["error"];
    require(error.is_null() == (answer.status == Some(0)), "the exit status does not agree with the output")?;

    if case.expect.get("error").is_some() {
        let message = error["message"].as_str().unwrap_or_default().to_lowercase();
        let names_cause = case.message_has.iter().all(|word| message.contains(&word.to_lowercase()));
        require(!message.is_empty() && names_cause, &format!("expected {:?} in {error}", case.message_has))?;
        return contains(&report, &case.expect, "report");
    }
    require(error.is_null(), &format!("refused: {error}"))?;
    require(!case.notice || !items(&report["notices"]).is_empty(), "expected a notice")?;
    contains(&report, &case.expect, "report")?;
    if case.expect.get("rows").is_none() {
        same_in_any_order(items(&report["rows"]), &plain_join(&scenario), "report.rows")?;
    }
    adds_up(&scenario, &report)
}

fn contains(actual: &Value, expected: &Value, path: &str) -> Verdict {
    match (actual, expected) {
        (Value::Array(actual), Value::Object(expected)) if expected.contains_key("$unordered") => {
            same_in_any_order(actual, items(&expected["$unordered"]), path)
        }
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().try_for_each(|(name, field)| contains(&actual[name], field, &format!("{path}.{name}")))
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            (0..actual.len()).try_for_each(|at| contains(&actual[at], &expected[at], &format!("{path}[{at}]")))
        }
        _ if actual == expected => Ok(()),
        _ => Err(format!("{path}: expected {:.120}, got {:.120}", expected.to_string(), actual.to_string())),
    }
}

fn same_in_any_order(actual: &[Value], expected: &[Value], path: &str) -> Verdict {
    let mut surplus: HashMap<String, i64> = HashMap::new();
    for (list, sign) in [(actual, 1), (expected, -1)] {
        list.iter().for_each(|item| *surplus.entry(as_written(item)).or_default() += sign);
    }
    match surplus.iter().filter(|(_, count)| **count != 0).min() {
        Some((item, count)) => Err(format!("{path}: {count:+} of {item}")),
        None => Ok(()),
    }
}

/// Cells compare by how they are written, so 7 and "7" are the same cell.
fn as_written(value: &Value) -> String {
    match value {
        Value::Array(cells) => format!("[{}]", cells.iter().map(as_written).collect::<Vec<_>>().join(",")),
        Value::Number(number) => format!("\"{number}\""),
        other => other.to_string(),
    }
}

fn plain_join(scenario: &Value) -> Vec<Value> {
    let mut right: HashMap<String, Vec<Vec<Value>>> = HashMap::new();
    for (key, row) in keyed_rows(&scenario["right"]) {
        right.entry(as_written(&key)).or_default().push(row);
    }
    let mut joined = Vec::new();
    for (key, row) in keyed_rows(&scenario["left"]).into_iter().filter(|(key, _)| !key.is_null()) {
        let partners = right.get(&as_written(&key)).into_iter().flatten();
        joined.extend(partners.map(|partner| Value::Array([&row[..], partner].concat())));
    }
    joined
}

fn keyed_rows(table: &Value) -> Vec<(Value, Vec<Value>)> {
    if let Some(generate) = table.get("generate") {
        let key = |row: i64| json!(row % number(&generate["distinct"]));
        return (0..number(&generate["rows"])).map(|row| (key(row), vec![key(row), json!(row)])).collect();
    }
    let key = items(&table["columns"]).iter().position(|name| *name == table["key"]).unwrap();
    items(&table["rows"]).iter().map(|row| (row[key].clone(), items(row).to_vec())).collect()
}

fn adds_up(scenario: &Value, report: &Value) -> Verdict {
    let io = |name: &str| number(&report["io"][name]);
    let sum = |list: &Value, name: &str| items(list).iter().map(|item| number(&item[name])).sum::<i64>();
    require(io("total") == io("reads") + io("writes"), "io.total is not reads + writes")?;
    let phases_add_up = ["reads", "writes"].iter().all(|name| sum(&report["phases"], name) == io(name));
    require(phases_add_up, "the phases do not add up to io")?;
    require(report["row_count"] == items(&report["rows"]).len(), "row_count is not the number of rows")?;

    let algorithm = scenario["algorithm"].as_str().unwrap();
    if ["nested-loop", "hash", "sort-merge"].iter().any(|single_machine| algorithm.ends_with(single_machine)) {
        require(number(&report["peak_frames"]) <= number(&scenario["frames"]), "used more frames than it has")?;
        let explained = number(&report["formula"]["total"]) + sum(&report["formula"]["differences"], "io");
        require(explained == io("total"), "the differences do not take the formula to io.total")?;
    }
    Ok(())
}

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().expect("a list")
}

fn number(value: &Value) -> i64 {
    value.as_i64().expect("an integer")
}
