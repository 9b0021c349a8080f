//! The lessons on queries, which are the files of `static/lessons/queries`.

use super::bookmark::{Detail, Events};
use super::{Chapter, FOLDER, Headline, Lesson, Subject, built_in, files};
use crate::data::{Choice, choices};
use crate::query::Operator;
use crate::replay::{FileStep, QueryRun, QueryStep};
use crate::scenario::{NoFiles, Query, Refusal};
use serde_json::Value;
use std::rc::Rc;

thread_local! {
    static QUERIES: Vec<Rc<Lesson<Query>>> = FOLDER.dirs().flat_map(files).map(built_in).map(Rc::new).collect();
}

choices!(QueryEvent {
    Insert = "insert",
    AsWritten = "as-written",
    Rewrite = "rewrite",
    Pass = "pass",
    Chosen = "chosen",
    Files = "files",
    Encoded = "encoded",
    RowGroup = "row-group",
    Join = "join",
    Operator = "operator",
    Result = "result",
});

/// In course order.
pub fn queries() -> impl Iterator<Item = Rc<Lesson<Query>>> {
    QUERIES.with(Vec::clone).into_iter()
}

pub fn find_query(id: &str) -> Option<Rc<Lesson<Query>>> {
    queries().find(|lesson| lesson.id == id)
}

impl Subject for Query {
    const EVENTS: &[&str] = QueryEvent::WORDS;

    fn read(value: &Value) -> Result<Query, Refusal> {
        Query::from_value(value, &NoFiles)
    }

    fn chapter(&self) -> Chapter {
        let has_files = self.insert.is_some() || self.tables.iter().any(|table| table.is_in_files());
        if has_files { Chapter::Storage } else { Chapter::Queries }
    }

    fn headline(&self) -> Headline {
        Headline::Io
    }

    fn setting_names(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

impl Events for QueryRun {
    fn last_step(&self) -> u32 {
        self.last_step()
    }

    fn event_at(&self, step: u32) -> &'static str {
        let event = match self.step(step) {
            QueryStep::Insert(_) => QueryEvent::Insert,
            QueryStep::AsWritten => QueryEvent::AsWritten,
            QueryStep::InFiles(_, FileStep::Encoded(_)) => QueryEvent::Encoded,
            QueryStep::InFiles(_, FileStep::Group(_)) => QueryEvent::RowGroup,
            QueryStep::InFiles(..) => QueryEvent::Files,
            QueryStep::Rewrite(_) => QueryEvent::Rewrite,
            QueryStep::Pass(_) => QueryEvent::Pass,
            QueryStep::Chosen => QueryEvent::Chosen,
            QueryStep::Ran(place) => match self.planned.plan.bottom_up()[place].operator {
                Operator::Join { .. } => QueryEvent::Join,
                _ => QueryEvent::Operator,
            },
            QueryStep::Result => QueryEvent::Result,
        };
        event.word()
    }

    /// A rewrite is known by its rule, and an operator by the tables below it.
    fn details_at(&self, step: u32) -> Vec<(Detail, String)> {
        let planned = &self.planned;
        match self.step(step) {
            QueryStep::Rewrite(at) => vec![(Detail::Rule, planned.rewrites[at].rule.word().to_owned())],
            QueryStep::Ran(place) | QueryStep::InFiles(place, _) => {
                vec![(Detail::Table, planned.catalog.aliases(planned.plan.bottom_up()[place].sources))]
            }
            _ => Vec::new(),
        }
    }
}
