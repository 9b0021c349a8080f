//! The second form of scenario: SQL over named tables.

mod definition;
mod directories;
mod edit;
mod profile;
mod read;
mod storage;
mod stored;
mod table;
mod write;

pub use definition::*;
pub use directories::{Directory, File, directories};
pub use edit::TableEdit;
pub use profile::*;
pub use storage::{Compression, Format, Insert, Target, USUAL_TASKS};
pub use stored::{Encoded, RowGroup, Stored};
pub use table::{Buckets, Contents, Index, NamedTable, Series, WrittenFiles};

use super::read::parse;
use super::{Algorithm, OpenFile, Refusal, SPARK_BROADCAST_THRESHOLD, SPARK_PARTITIONS, Scenario};
use crate::data::{Choice, choices};
use serde_json::Value;
use std::rc::Rc;

choices!(Engine { Course = "course", Spark = "spark", });
choices!(Search { Selinger = "selinger", Greedy = "greedy", Bushy = "bushy", });
choices!(Objective { Io = "io", Rows = "rows", });
choices!(Rule {
    RewritePredicateSubquery = "RewritePredicateSubquery",
    RewriteCorrelatedScalarSubquery = "RewriteCorrelatedScalarSubquery",
    ConstantFolding = "ConstantFolding",
    SimplifyCasts = "SimplifyCasts",
    BooleanSimplification = "BooleanSimplification",
    ConstantPropagation = "ConstantPropagation",
    PruneFilters = "PruneFilters",
    CombineFilters = "CombineFilters",
    EliminateOuterJoin = "EliminateOuterJoin",
    PushDownPredicates = "PushDownPredicates",
    InferFiltersFromConstraints = "InferFiltersFromConstraints",
    ColumnPruning = "ColumnPruning",
});

#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub sql: String,
    pub frames: u32,
    pub tables: Vec<Rc<NamedTable>>,
    /// Runs first. The query can read what it writes.
    pub insert: Option<Insert>,
    pub options: QueryOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueryOptions {
    pub engine: Engine,
    pub rewrite: bool,
    pub rules_off: Vec<Rule>,
    pub search: Search,
    /// What the search makes least.
    pub cost: Objective,
    /// The aliases of a left-deep plan, outermost first. With none, the optimiser chooses.
    pub order: Vec<String>,
    /// For each join, lowest first. Where there is none, the optimiser chooses.
    pub joins: Vec<Option<Algorithm>>,
    /// The aliases whose filtered rows are written to a temporary file.
    pub write: Option<Vec<String>>,
    pub partitions: u32,
    pub broadcast_threshold: i32,
}

impl Default for QueryOptions {
    fn default() -> QueryOptions {
        QueryOptions {
            engine: Engine::Course,
            rewrite: true,
            rules_off: Vec::new(),
            search: Search::Selinger,
            cost: Objective::Io,
            order: Vec::new(),
            joins: Vec::new(),
            write: None,
            partitions: SPARK_PARTITIONS,
            broadcast_threshold: SPARK_BROADCAST_THRESHOLD,
        }
    }
}

impl QueryOptions {
    pub fn applies(&self, rule: Rule) -> bool {
        let is_sparks = rule == Rule::InferFiltersFromConstraints;
        self.rewrite && !self.rules_off.contains(&rule) && (self.engine == Engine::Spark || !is_sparks)
    }

    /// The options of the plan that the optimiser's is compared with: no rule, no other order, and nothing pinned.
    pub fn as_written(&self) -> QueryOptions {
        let mut rules_off = self.rules_off.clone();
        if self.rewrite && !rules_off.contains(&Rule::RewritePredicateSubquery) {
            rules_off.push(Rule::RewritePredicateSubquery);
        }
        QueryOptions { rewrite: false, rules_off, ..self.clone().unpinned() }
    }

    /// Whether the user has fixed any part of the plan.
    pub fn has_pins(&self) -> bool {
        !self.order.is_empty() || self.write.is_some() || self.joins.iter().any(Option::is_some)
    }

    pub fn unpinned(self) -> QueryOptions {
        QueryOptions { order: Vec::new(), joins: Vec::new(), write: None, ..self }
    }
}

impl Query {
    pub fn with(&self, options: QueryOptions) -> Query {
        Query { options, ..self.clone() }
    }
}

/// A scenario of either form.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyScenario {
    Join(Box<Scenario>),
    Query(Box<Query>),
}

impl From<Scenario> for AnyScenario {
    fn from(join: Scenario) -> AnyScenario {
        AnyScenario::Join(Box::new(join))
    }
}

impl From<Query> for AnyScenario {
    fn from(query: Query) -> AnyScenario {
        AnyScenario::Query(Box::new(query))
    }
}

impl AnyScenario {
    pub fn from_json(json: &str, files: &dyn OpenFile) -> Result<AnyScenario, Refusal> {
        AnyScenario::from_value(&parse(json)?, files)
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

    pub fn from_value(value: &Value, files: &dyn OpenFile) -> Result<AnyScenario, Refusal> {
        Ok(if AnyScenario::is_query(value) {
            Query::from_value(value, files)?.into()
        } else {
            Scenario::from_value(value, files)?.into()
        })
    }
}
