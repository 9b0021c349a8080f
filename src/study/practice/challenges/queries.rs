//! A challenge to write a query that gives some rows. The query must also be right on hidden tables, so that it cannot
//! simply list the rows.

use super::Wording;
use super::mixing::{bounds_of, mixed, near_bounds};
use crate::data::Value;
use crate::query::sql;
use crate::query::trace::Trace;
use crate::scenario::{Contents, NamedTable, NoFiles, Query, QueryOptions};
use crate::study::dice::Dice;
use crate::text::{MistakeName, Phrase, PracticeText};
use serde::Deserialize;
use serde_json::json;
use std::cell::OnceCell;
use std::rc::Rc;

pub const HIDDEN_DATABASES: usize = 8;
/// The most rows in all of the user's tables that the query reads.
const MOST_OWN_ROWS: u64 = 300;
/// The number of times that tables are mixed in search of a usable version.
const MOST_MIXES: usize = 30;

#[derive(Deserialize)]
pub(super) struct QueryChallengeJson {
    story: Wording,
    answer: String,
    /// A wrong query to repair.
    #[serde(default)]
    start: String,
}

pub struct QueryChallenge(Rc<Question>);

struct Question {
    story: Phrase,
    start: String,
    /// The right query, on the tables that are shown and on the tables that the hidden ones are mixed from.
    shown: Query,
    harder: Query,
    /// Whether each student sees their own mix of the shown tables. A lecturer's tables are shown as they are.
    varies: bool,
    hidden: OnceCell<Vec<TestDatabase>>,
}

/// Some tables, with the right query and its rows.
pub struct TestDatabase {
    pub query: Query,
    pub expected: Answered,
}

pub struct Answered {
    pub columns: Vec<String>,
    /// The rows, sorted.
    pub rows: Vec<Vec<Value>>,
    has_cross_product: bool,
}

pub struct QueryProblem {
    question: Rc<Question>,
    pub shown: TestDatabase,
}

/// How a query's rows differ from the expected rows on one database.
pub enum Mismatch {
    Refused(Phrase),
    Columns {
        given: usize,
        expected: usize,
    },
    /// The rows are right, apart from the order of their columns.
    ColumnOrder,
    Rows {
        missing: Vec<Vec<Value>>,
        extra: Vec<Vec<Value>>,
        lacks_a_condition: bool,
    },
}

impl QueryChallenge {
    pub(super) fn built_in(
        json: QueryChallengeJson,
        shown: &[serde_json::Value],
        hidden: &[serde_json::Value],
    ) -> QueryChallenge {
        let [shown, harder] = [shown, hidden].map(|tables| {
            let used: Vec<_> =
                tables.iter().filter(|it| it["name"].as_str().is_some_and(|name| json.answer.contains(name))).collect();
            Query::from_value(&json!({"sql": json.answer, "frames": 9, "tables": used}), &NoFiles)
                .expect("a challenge's tables are valid")
        });
        let (story, start) = (json.story.phrase(), json.start);
        QueryChallenge(Rc::new(Question { story, start, shown, harder, varies: true, hidden: OnceCell::new() }))
    }

    /// The challenge to find the rows of the user's own query.
    pub fn of_own(own: &Query) -> Result<QueryChallenge, Phrase> {
        let is_listed = |table: &Rc<NamedTable>| matches!(table.contents(), Contents::Rows(_));
        if own.insert.is_some()
            || !own.tables.iter().all(is_listed)
            || own.tables.iter().map(|it| it.row_count()).sum::<u64>() > MOST_OWN_ROWS
        {
            return Err(PracticeText::NeedsSmallDatabase { rows: MOST_OWN_ROWS }.phrase());
        }
        let shown = Query { options: QueryOptions::default(), ..own.clone() };
        if answer(&shown)?.rows.is_empty() {
            return Err(PracticeText::NeedsRows.phrase());
        }
        let (story, start, harder) = (Phrase::sentences([]), String::new(), shown.clone());
        Ok(QueryChallenge(Rc::new(Question { story, start, shown, harder, varies: false, hidden: OnceCell::new() })))
    }

    pub fn problem(&self, seed: u32) -> QueryProblem {
        let (question, mut dice) = (self.0.clone(), Dice::new(seed, 0));
        let mut mixes = (0..MOST_MIXES)
            .filter(|_| question.varies)
            .filter_map(|_| TestDatabase::of(mixed(&question.shown, &mut dice)));
        let shown = mixes.find(|database| (2..=9).contains(&database.expected.rows.len()));
        let shown = shown.or_else(|| TestDatabase::of(question.shown.clone())).expect("the right query runs");
        QueryProblem { question, shown }
    }
}

impl QueryProblem {
    pub fn story(&self) -> &Phrase {
        &self.question.story
    }

    pub fn start(&self) -> &str {
        &self.question.start
    }

    /// The shown database, and then the hidden ones, which are the same for every student.
    pub fn databases(&self) -> impl Iterator<Item = &TestDatabase> {
        let hidden = self.question.hidden.get_or_init(|| {
            let (harder, mut dice) = (&self.question.harder, Dice::new(0, 1));
            let bounds = bounds_of(harder);
            let mixes = (0..MOST_MIXES).map(|_| near_bounds(mixed(harder, &mut dice), &bounds, &mut dice));
            let first = Some(harder.clone()).filter(|_| self.question.varies);
            first.into_iter().chain(mixes).filter_map(TestDatabase::of).take(HIDDEN_DATABASES).collect()
        });
        [&self.shown].into_iter().chain(hidden)
    }

    /// Returns `None` if the query is right on every database.
    pub fn mistake(&self, sql: &str) -> Option<MistakeName> {
        self.databases().find_map(|database| Some(database.check(sql)?.mistake(&database.expected)))
    }
}

impl TestDatabase {
    fn of(query: Query) -> Option<TestDatabase> {
        Some(TestDatabase { expected: answer(&query).ok()?, query })
    }

    pub fn with_sql(&self, sql: &str) -> Query {
        Query { sql: sql.to_owned(), ..self.query.clone() }
    }

    /// The order of the rows and the names of the columns do not matter.
    pub fn check(&self, sql: &str) -> Option<Mismatch> {
        let given = match answer(&self.with_sql(sql)) {
            Ok(given) if given.columns.len() == self.expected.columns.len() => given,
            Ok(given) => {
                return Some(Mismatch::Columns { given: given.columns.len(), expected: self.expected.columns.len() });
            }
            Err(message) => return Some(Mismatch::Refused(message)),
        };
        let (missing, extra) = (beyond(&self.expected.rows, &given.rows), beyond(&given.rows, &self.expected.rows));
        if missing.is_empty() && extra.is_empty() {
            None
        } else if without_column_order(&missing) == without_column_order(&extra) {
            Some(Mismatch::ColumnOrder)
        } else {
            let lacks_a_condition = given.has_cross_product && !self.expected.has_cross_product;
            Some(Mismatch::Rows { missing, extra, lacks_a_condition })
        }
    }
}

impl Mismatch {
    pub fn mistake(&self, expected: &Answered) -> MistakeName {
        match self {
            Mismatch::Refused(_) => MistakeName::SqlError,
            Mismatch::Columns { .. } | Mismatch::ColumnOrder => MistakeName::WrongColumns,
            Mismatch::Rows { extra, .. } if extra.is_empty() => MistakeName::QueryLosesRows,
            Mismatch::Rows { missing, .. } if !missing.is_empty() => MistakeName::WrongValues,
            Mismatch::Rows { extra, .. } if extra.iter().all(|row| expected.rows.contains(row)) => {
                MistakeName::RepeatedRow
            }
            Mismatch::Rows { .. } => MistakeName::ExtraRows,
        }
    }
}

/// The rows of `rows` that `others` lacks, counting repeats. Both must be sorted.
fn beyond(rows: &[Vec<Value>], others: &[Vec<Value>]) -> Vec<Vec<Value>> {
    let count = |row: &Vec<Value>| others.partition_point(|it| it <= row) - others.partition_point(|it| it < row);
    rows.chunk_by(|one, next| one.cmp(next).is_eq())
        .flat_map(|same| same.iter().skip(count(&same[0])))
        .cloned()
        .collect()
}

/// Each row's values as sorted text, with the rows sorted too.
fn without_column_order(rows: &[Vec<Value>]) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(Value::to_string).collect()).collect();
    rows.iter_mut().for_each(|row| row.sort());
    rows.sort();
    rows
}

/// A trace has a limit on its work, so a student's runaway cross product is refused quickly.
fn answer(query: &Query) -> Result<Answered, Phrase> {
    let bound = sql::bind_with_clauses(query).map_err(|error| error.message(&query.sql))?;
    let columns = bound.columns.clone();
    let trace = Trace::of_bound(bound, &query.sql).map_err(|_| PracticeText::TooMuchWork.phrase())?;
    let result = &trace[trace.result];
    let mut rows: Vec<Vec<Value>> =
        (0..result.len()).map(|row| result.values(row).into_iter().cloned().collect()).collect();
    rows.sort();
    Ok(Answered { columns, rows, has_cross_product: trace.has_cross_product() })
}
