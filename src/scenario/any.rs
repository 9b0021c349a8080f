//! A join or a query. They are the two kinds of thing that can be run, linked to, saved and taught.

use super::{Book, OpenFile, Query, Refusal, Scenario, parse};
use crate::text::Notation;
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum AnyScenario {
    Join(Rc<Scenario>),
    Query(Rc<Query>),
}

impl From<Scenario> for AnyScenario {
    fn from(join: Scenario) -> AnyScenario {
        AnyScenario::Join(Rc::new(join))
    }
}

impl From<Query> for AnyScenario {
    fn from(query: Query) -> AnyScenario {
        AnyScenario::Query(Rc::new(query))
    }
}

impl AnyScenario {
    pub fn from_json(json: &str, files: &dyn OpenFile) -> Result<AnyScenario, Refusal> {
        AnyScenario::from_value(&parse(json)?, files)
    }

    pub fn from_value(value: &Value, files: &dyn OpenFile) -> Result<AnyScenario, Refusal> {
        Ok(if AnyScenario::is_query(value) {
            Query::from_value(value, files)?.into()
        } else {
            Scenario::from_value(value, files)?.into()
        })
    }

    pub fn is_query(value: &Value) -> bool {
        value.get("sql").or(value.get("tables")).is_some()
    }

    pub fn to_json(&self) -> String {
        match self {
            AnyScenario::Join(join) => join.to_json(),
            AnyScenario::Query(query) => query.to_json(),
        }
    }

    pub fn join(&self) -> Option<&Rc<Scenario>> {
        if let AnyScenario::Join(join) = self { Some(join) } else { None }
    }

    pub fn query(&self) -> Option<&Rc<Query>> {
        if let AnyScenario::Query(query) = self { Some(query) } else { None }
    }

    /// A query has no book, as it shows no formula.
    pub fn book(&self) -> Option<Book> {
        self.join().map(|join| join.convention.book)
    }

    pub fn notation(&self) -> Notation {
        self.join().map(|join| join.notation()).unwrap_or_default()
    }

    /// The same counting, in another book's letters.
    pub fn lettered(self, book: Book) -> AnyScenario {
        match self {
            AnyScenario::Join(join) => Rc::unwrap_or_clone(join).lettered(book).into(),
            query => query,
        }
    }
}
