//! A run's report, as the terminal prints it and `window.joinscope.run` returns it.

use crate::data::{Both, Choice, Side};
use crate::engine::Outcome;
use crate::engine::cluster::Task;
use crate::engine::operators::merge::REPORTED_VISITS;
use crate::engine::record::{Counter, Io};
use crate::engine::tables::Tables;
use crate::narration::names;
use crate::scenario::{Algorithm, Family, Scenario};
use crate::text::Language;
use serde::Serialize;
use serde::ser::{SerializeMap, SerializeSeq, Serializer};

/// JSON whose long lists are made only as they are written, so that five million rows are never copied.
pub enum Json<'a> {
    Count(i64),
    Text(String),
    Null,
    List(Vec<Json<'a>>),
    Lazy(usize, Box<dyn Fn(usize) -> Json<'a> + 'a>),
    Object(Vec<(&'static str, Json<'a>)>),
    ResultRow(&'a Tables, Both<u32>),
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Count(count) => serializer.serialize_i64(*count),
            Json::Text(text) => serializer.serialize_str(text),
            Json::Null => serializer.serialize_none(),
            Json::List(items) => serializer.collect_seq(items),
            Json::Lazy(len, item) => serializer.collect_seq((0..*len).map(item)),
            Json::Object(fields) => {
                let mut object = serializer.serialize_map(Some(fields.len()))?;
                fields.iter().try_for_each(|(name, value)| object.serialize_entry(name, value))?;
                object.end()
            }
            Json::ResultRow(tables, pair) => {
                let mut row = serializer.serialize_seq(None)?;
                Side::BOTH
                    .iter()
                    .flat_map(|&side| tables[side].cells(pair[side]))
                    .try_for_each(|cell| row.serialize_element(&*cell))?;
                row.end()
            }
        }
    }
}

fn count<'a>(count: impl TryInto<i64>) -> Json<'a> {
    count.try_into().map_or(Json::Null, Json::Count)
}

fn text<'a>(text: &str) -> Json<'a> {
    Json::Text(text.to_owned())
}

fn list<'a, T>(items: &'a [T], item: impl Fn(&'a T) -> Json<'a> + 'a) -> Json<'a> {
    Json::Lazy(items.len(), Box::new(move |at| item(&items[at])))
}

fn both<'a>(value: &dyn Fn(Side) -> Json<'a>) -> Json<'a> {
    Json::Object(Side::BOTH.map(|side| (side.field(), value(side))).into())
}

fn rows<'a>(tables: &'a Tables, pairs: &'a [Both<u32>]) -> Json<'a> {
    list(pairs, |&pair| Json::ResultRow(tables, pair))
}

pub fn io<'a>(io: Io) -> Json<'a> {
    Json::Object(vec![("reads", count(io.reads)), ("writes", count(io.writes)), ("total", count(io.total()))])
}

pub fn columns(tables: &Tables) -> impl Iterator<Item = &String> {
    tables[Side::Left].columns.iter().chain(&tables[Side::Right].columns)
}

pub fn report<'a>(scenario: &Scenario, tables: &'a Tables, outcome: &'a Outcome, language: Language) -> Json<'a> {
    let counters = &outcome.counters;
    let algorithm = scenario.algorithm;
    let mut fields = vec![
        ("algorithm", text(algorithm.word())),
        ("io", io(outcome.io)),
        (
            "phases",
            list(&outcome.phases, move |&(phase, io)| {
                let name = Json::Text(names::phase(phase, tables).plain(language));
                Json::Object(vec![("name", name), ("reads", count(io.reads)), ("writes", count(io.writes))])
            }),
        ),
    ];
    if let Some(formula) = &outcome.formula {
        let differences = list(&formula.differences, move |&(cause, io)| {
            Json::Object(vec![("reason", Json::Text(names::cause(cause).plain(language))), ("io", Json::Count(io))])
        });
        fields.push(("formula", Json::Object(vec![("total", count(formula.total)), ("differences", differences)])));
        fields.push(("peak_frames", count(outcome.peak_frames)));
    } else {
        let (records, bytes) = (counters[Counter::NetworkRecords], counters[Counter::NetworkBytes]);
        fields.push(("peak_held_rows", count(counters[Counter::PeakHeld])));
        fields.push(("network", Json::Object(vec![("records", count(records)), ("bytes", count(bytes))])));
    }
    let details =
        if algorithm.on_cluster() { cluster_details(algorithm, tables, outcome) } else { details(algorithm, outcome) };
    fields.extend([
        ("notices", list(&tables.notices, move |notice| Json::Text(notice.plain(language)))),
        ("details", Json::Object(details)),
        ("columns", Json::List(columns(tables).map(|name| text(name)).collect())),
        ("row_count", count(outcome.results.len())),
        ("rows", rows(tables, &outcome.results)),
    ]);
    Json::Object(fields)
}

fn details(algorithm: Algorithm, outcome: &Outcome) -> Vec<(&'static str, Json<'_>)> {
    let (details, counters) = (&outcome.details, &outcome.counters);
    let mut fields = Vec::new();
    match algorithm {
        Algorithm::IndexNestedLoop => fields.push(("index_levels", count(details.index.len()))),
        Algorithm::SortMerge => {
            fields.push(("runs", both(&|side| list(&details.runs[side], |&runs| count(runs)))));
            fields.push(("rewinds", count(counters[Counter::Rewinds])));
            if details.visits.len() <= REPORTED_VISITS {
                fields.push(("visits", list(&details.visits, |visit| list(visit, |&rank| count(rank)))));
            }
        }
        Algorithm::GraceHash | Algorithm::HybridHash => {
            let written =
                details.partitions.iter().filter(|node| node.fate != crate::engine::operators::Fate::Resident);
            fields.push(("levels", count(written.map(|node| node.level + 1).max().unwrap_or(0))));
        }
        _ => {}
    }
    fields
}

fn cluster_details<'a>(
    algorithm: Algorithm,
    tables: &'a Tables,
    outcome: &'a Outcome,
) -> Vec<(&'static str, Json<'a>)> {
    let cluster = &outcome.details.cluster;
    let task = |task: &'a Task| {
        let calls = list(&task.calls, |(key, sides)| {
            let key = text(&tables.key_cell(*key).written().unwrap_or_default());
            Json::Object(vec![("key", key), ("tags", list(sides, |side| text(side.tag())))])
        });
        let results = &outcome.results[task.results.start as usize..task.results.end as usize];
        Json::Object(vec![("input_rows", count(task.load)), ("calls", calls), ("rows", rows(tables, results))])
    };
    let mut fields = vec![("tasks", Json::List(cluster.joining().map(task).collect()))];
    if algorithm.family() == Family::Hadoop {
        let counters =
            names::hadoop_counters(algorithm).iter().map(|&(name, counter)| (name, count(outcome.counters[counter])));
        fields.push(("counters", Json::Object(counters.collect())));
    }
    if let Some(plan) = &cluster.spark {
        fields.push(("operators", Json::List(plan.pre_order().iter().map(|operator| text(operator.name())).collect())));
    }
    if let Some(placement) = &cluster.placement {
        fields.push(("placement", both(&|side| list(&placement[side], |place| place.map_or(Json::Null, count)))));
    }
    fields
}
