//! From JSON to a scenario, refusing whatever the format does not allow.

use super::fields::{self, Fields};
use super::{Domain, Filter, HIVE_PARTITION_LIMIT, Refusal, Scenario, Setting, Source, TableSpec, VERSION, limits};
use crate::data::import::{self, Format, Separator};
use crate::data::{Both, Distribution, Generator, Grid, Side, composed};
use crate::text::{Phrase, Problem};
use serde_json::Value;
use std::rc::Rc;

/// Gives the text of a table's `file`, decoded with the WHATWG label if there is one.
pub trait OpenFile {
    fn open(&self, path: &str, encoding: Option<&str>) -> Result<String, (&'static str, Phrase)>;
}

/// For the page and for links, which cannot reach files.
pub struct NoFiles;

impl OpenFile for NoFiles {
    fn open(&self, _: &str, _: Option<&str>) -> Result<String, (&'static str, Phrase)> {
        Err(("file", Problem::FilesNeedTerminal.phrase()))
    }
}

const DEFAULT_ROWS_PER_PAGE: u32 = 2;
const MAX_SKEW: u32 = 10;
const STORAGE_FIELDS: [&str; 8] =
    ["name", "label", "rows_per_page", "sorted", "buckets", "partition_by", "partition_limit", "filter"];

impl Scenario {
    pub fn from_json(json: &str, files: &dyn OpenFile) -> Result<Scenario, Refusal> {
        let value = serde_json::from_str(json).map_err(|error| {
            Refusal::new("scenario", Problem::NotJson { line: error.line(), column: error.column() })
        })?;
        Scenario::from_value(&value, files)
    }

    pub fn from_value(value: &Value, files: &dyn OpenFile) -> Result<Scenario, Refusal> {
        let fields = Fields::of(value, String::new())?;
        // First, because a newer version's fields would be refused as unknown.
        if let Some(version) = fields.get("version").and_then(Value::as_i64).filter(|&version| version > VERSION) {
            return Err(Refusal::new("version", Problem::NewerVersion { found: version, supported: VERSION }));
        }
        fields.integer("version", 1..=VERSION)?;
        fields.allow_only(&["version", "algorithm", "frames", "left", "right", "options"])?;
        let algorithm = fields.require("algorithm", fields.choice("algorithm")?)?;
        let frames = fields.require("frames", fields.count("frames", limits::MIN_FRAMES, limits::FRAMES)?)?;
        let mut tables =
            Both::try_new(|side| table(&fields.require(side.field(), fields.object(side.field())?)?, side, files))?;
        for side in Side::BOTH {
            let is_file = value[side.field()]["file"].is_string();
            if is_file
                && tables[side.other()].has_integer_keys()
                && let Source::Rows(grid) = &mut tables[side].source
            {
                Rc::make_mut(grid).restore_integer_keys();
            }
        }
        let mut scenario = Scenario::new(algorithm, frames, tables);
        if let Some(given) = fields.object("options")? {
            read_options(&given, &mut scenario)?;
        }
        Ok(scenario)
    }
}

fn read_options(fields: &Fields, scenario: &mut Scenario) -> Result<(), Refusal> {
    let settings = scenario.settings();
    fields.allow_only(&settings.iter().map(|setting| setting.name).collect::<Vec<_>>())?;
    for Setting { name, domain, .. } in settings {
        let given = match domain {
            Domain::Flag => fields.flag(name)?.map(Value::from),
            Domain::Count { word: Some((word, _)), .. } if fields.get(name).is_some_and(Value::is_string) => {
                fields.word(name, &[word])?.map(Value::from)
            }
            Domain::Count { min, max, .. } => fields.integer(name, min..=max)?.map(Value::from),
            Domain::Words(words) => {
                let words: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
                fields.word(name, &words)?.map(Value::from)
            }
        };
        if let Some(value) = given {
            scenario.state(name, value);
        }
    }
    Ok(())
}

fn table(fields: &Fields, side: Side, files: &dyn OpenFile) -> Result<TableSpec, Refusal> {
    let allow = |own: &[&str]| fields.allow_only(&[own, &STORAGE_FIELDS].concat());
    let name = fields.text("name")?.unwrap_or(side.pick("R", "S"));
    let mut notices = Vec::new();
    let source = if let Some(generate) = fields.object("generate")? {
        allow(&["generate", "key"])?;
        fields.word("key", &Generator::COLUMNS[..1])?;
        Source::Generated(generator(&generate)?)
    } else if let Some(path) = fields.text("file")? {
        allow(&["file", "key", "header", "encoding", "separator", "nulls"])?;
        Source::Rows(Rc::new(imported(fields, path, files, &mut notices)?))
    } else {
        allow(&["rows", "columns", "key", "generate", "file"])?;
        Source::Rows(Rc::new(listed(fields)?))
    };
    let rows_per_page = fields.count("rows_per_page", 1, limits::ROWS)?.unwrap_or(DEFAULT_ROWS_PER_PAGE);
    let mut table = TableSpec { notices, ..TableSpec::new(name, source, rows_per_page) };
    let columns = table.columns();
    table.sorted = fields.flag("sorted")?.unwrap_or(false);
    table.buckets = fields.count("buckets", 1, limits::TASKS)?;
    table.label = column(fields, "label", &columns)?;
    table.partition_by = column(fields, "partition_by", &columns)?;
    table.partition_limit = fields.count("partition_limit", 1, limits::TASKS)?.unwrap_or(HIVE_PARTITION_LIMIT);
    if let Some(filter) = fields.object("filter")? {
        filter.allow_only(&["column", "equals"])?;
        table.filter = Some(Filter {
            column: filter.require("column", column(&filter, "column", &columns)?)?,
            equals: filter.require("equals", filter.cell("equals")?)?,
        });
    }
    Ok(table)
}

/// The column that a field gives by its position, from 1, or names: exactly, or else in another letter case.
fn column(fields: &Fields, name: &str, columns: &[String]) -> Result<Option<usize>, Refusal> {
    if fields.get(name).is_some_and(Value::is_number) {
        return Ok(fields.count(name, 1, columns.len() as u32)?.map(|position| position as usize - 1));
    }
    let Some(wanted) = fields.text(name)? else { return Ok(None) };
    let loosely = |text: &str| composed(text.trim()).to_lowercase();
    let mut found: Vec<usize> = (0..columns.len()).filter(|&at| columns[at] == wanted).collect();
    if found.is_empty() {
        found.extend((0..columns.len()).filter(|&at| loosely(&columns[at]) == loosely(wanted)));
    }
    match found[..] {
        [at] => Ok(Some(at)),
        [] => Err(fields.refuse(name, |field| Problem::NoSuchColumn {
            field,
            wanted: wanted.to_owned(),
            columns: columns.join(", "),
        })),
        _ => Err(fields.refuse(name, |field| Problem::AmbiguousColumn { field, wanted: wanted.to_owned() })),
    }
}

fn generator(fields: &Fields) -> Result<Generator, Refusal> {
    fields.allow_only(&["keys", "rows", "distinct", "offset", "seed", "skew"])?;
    let keys = fields.choice("keys")?.unwrap_or(Distribution::Cycle);
    let rows = fields.require("rows", fields.count("rows", 0, limits::ROWS)?)?;
    Ok(Generator {
        keys,
        rows,
        distinct: fields.count("distinct", 1, keys.max_distinct())?.unwrap_or(rows.max(1)),
        offset: fields.count("offset", 0, limits::DISTINCT_KEYS)?.unwrap_or(0),
        seed: fields.integer("seed", 0..=i64::MAX)?.unwrap_or(0) as u64,
        skew: fields.number("skew", MAX_SKEW)?.unwrap_or(1.0),
    })
}

fn listed(fields: &Fields) -> Result<Grid, Refusal> {
    let rows = fields.list("rows")?.ok_or_else(|| fields.refuse("rows", |field| Problem::NoRows { field }))?;
    let names = fields.require("columns", fields.list("columns")?)?;
    if rows.len() > limits::ROWS as usize {
        return Err(fields.refuse("rows", |field| Problem::TooManyRows { field, limit: limits::ROWS }));
    }
    if names.len() > limits::COLUMNS as usize {
        return Err(fields.refuse("columns", |field| Problem::TooManyColumns { field, limit: limits::COLUMNS }));
    }
    let columns: Option<Vec<String>> = names.iter().map(|name| name.as_str().map(String::from)).collect();
    let columns = columns.ok_or_else(|| fields.refuse("columns", |field| Problem::NotNames { field }))?;
    let key = fields.require("key", column(fields, "key", &columns)?)?;
    let row = |(at, row): (usize, &Value)| {
        let Some(cells) = row.as_array().filter(|cells| cells.len() == columns.len()) else {
            return Err(fields.refuse(&format!("rows[{at}]"), |field| Problem::NotARow {
                field,
                found: fields::excerpt(row),
                cells: columns.len(),
            }));
        };
        let refuse = |column, value| {
            fields.refuse(&format!("rows[{at}][{column}]"), |field| Problem::NotACell {
                field,
                found: fields::excerpt(value),
            })
        };
        cells
            .iter()
            .enumerate()
            .map(|(column, value)| fields::cell(value).ok_or_else(|| refuse(column, value)))
            .collect()
    };
    let rows = rows.iter().enumerate().map(row).collect::<Result<_, _>>()?;
    Ok(Grid { columns, key, rows })
}

fn imported(fields: &Fields, path: &str, files: &dyn OpenFile, notices: &mut Vec<Phrase>) -> Result<Grid, Refusal> {
    let in_file = |message: Phrase| message.in_file(path);
    let refuse = |name: &str, message| Refusal::new(&fields.path(name), in_file(message));
    let text = files.open(path, fields.text("encoding")?).map_err(|(name, message)| refuse(name, message))?;
    let mut sheet = import::read(&text, &format(fields)?).map_err(|fault| refuse(fault.field(), fault.message()))?;
    notices.extend(sheet.notices.drain(..).map(in_file));
    let key = fields.require("key", column(fields, "key", &sheet.columns)?)?;
    Ok(sheet.keyed_on(key))
}

fn format<'a>(fields: &Fields<'a>) -> Result<Format<'a>, Refusal> {
    let separator = |text| {
        let longest = Separator::MOST_CHARACTERS;
        Separator::new(text)
            .ok_or_else(|| fields.refuse("separator", |field| Problem::NotASeparator { field, longest }))
    };
    let words = |words: &'a Vec<Value>| {
        let words: Option<Vec<&str>> = words.iter().map(Value::as_str).collect();
        words.ok_or_else(|| fields.refuse("nulls", |field| Problem::NotWords { field }))
    };
    Ok(Format {
        separator: fields.text("separator")?.map(separator).transpose()?,
        header: Some(fields.flag("header")?.unwrap_or(true)),
        nulls: fields.list("nulls")?.map(words).transpose()?,
    })
}
