//! SQL, from its text to its rows. `sql` binds it to a tree of operators, `rules` rewrites that, `plan` chooses an order
//! and a method for each operator from `estimate`s, and `run` has the engine carry each one out.

mod catalog;
mod estimate;
mod eval;
mod expr;
pub mod files;
mod insert;
mod node;
pub mod plan;
mod rules;
pub mod run;
mod show;
pub mod sql;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, ColumnId};
pub use expr::{Expr, Op, Span, Term};
pub use insert::{Inserted, Written};
pub use node::{Access, Arrangement, Exchange, Node, Operator};
pub use rules::Rewrite;
pub use show::{join_sign, shortened};

use crate::scenario::{Query, QueryOptions, Refusal, Rule, limits};
use crate::text::Stored;
use estimate::Estimator;
use plan::Pass;
use std::rc::Rc;

/// All that is decided before the query reads a page.
pub struct Planned {
    pub query: Query,
    pub inserted: Option<Inserted>,
    pub catalog: Rc<Catalog>,
    /// The names of the result's columns.
    pub columns: Vec<String>,
    pub as_written: Rc<Node>,
    pub rewrites: Vec<Rewrite>,
    pub passes: Vec<Pass>,
    pub plan: Rc<Node>,
}

/// Why a query has no plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Unplanned {
    pub refusal: Refusal,
    /// Where in the SQL, if the fault is there.
    pub span: Option<Span>,
}

impl From<Unplanned> for Refusal {
    fn from(unplanned: Unplanned) -> Refusal {
        unplanned.refusal
    }
}

impl Planned {
    pub fn new(query: Query) -> Result<Planned, Unplanned> {
        let in_sql = |error: sql::SqlError| Unplanned { span: Some(error.span), refusal: error.refusal(&query.sql) };
        let in_insert =
            |problem| Unplanned { refusal: Refusal::new("insert", Stored::InInsert { problem }), span: None };
        let inserted =
            query.insert.as_ref().map(|insert| Inserted::new(&query, insert)).transpose().map_err(in_insert)?;
        let mut after_insert = query.clone();
        after_insert.tables.extend(inserted.iter().flat_map(|it| &it.written).map(|written| written.table.clone()));
        let sql::Bound { catalog, columns, root: as_written } = sql::bind(&after_insert).map_err(in_sql)?;
        let rewrites = rules::rewrite(&as_written, &catalog, &query.options);
        let rewritten = rewrites.last().map_or(&as_written, |rewrite| &rewrite.after);
        let may_write = query.options.write.is_none() && query.options.order.is_empty();
        let (plan, passes) = plan::choose(rewritten, &catalog, &query, may_write)
            .map_err(|refusal| Unplanned { refusal, span: None })?;
        Ok(Planned { query, inserted, catalog: Rc::new(catalog), columns, as_written, rewrites, passes, plan })
    }

    pub fn rewritten(&self) -> &Rc<Node> {
        self.rewrites.last().map_or(&self.as_written, |rewrite| &rewrite.after)
    }

    /// The best plan that joins the tables in this order, unless a pinned algorithm cannot.
    pub fn in_order(&self, order: Vec<String>) -> Option<Rc<Node>> {
        let query = self.query.with(QueryOptions { order, write: None, ..self.query.options.clone() });
        Some(plan::choose(self.rewritten(), &self.catalog, &query, true).ok()?.0)
    }

    /// The rules that changed the plan, each once, in order.
    pub fn rules_used(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for rewrite in self.rewrites.iter().filter(|rewrite| rewrite.is_change) {
            if !rules.contains(&rewrite.rule) {
                rules.push(rewrite.rule);
            }
        }
        rules
    }

    /// One of an operator's terms whose share of the rows could only be guessed.
    pub fn guessed_term<'a>(&self, node: &'a Node) -> Option<&'a Term> {
        let estimator = Estimator::new(&self.catalog, &self.plan);
        node.terms().iter().find(|term| estimator.guesses(&term.expr))
    }

    pub fn estimated_io(&self) -> u64 {
        whole(self.plan.estimate.total_io)
    }

    /// A table that is too large to run, alone or with those before it, so that the plan can only be estimated.
    pub fn unrunnable_table(&self) -> Option<&str> {
        let (mut tables, mut cells) = (self.catalog.sources.iter().map(|source| &source.table), 0);
        let too_large = tables.find(|table| {
            cells += table.cells();
            !table.can_be_run() || cells > limits::QUERY_CELLS
        });
        too_large.map(|table| &*table.name)
    }
}

/// An estimate, as it is shown.
pub fn whole(estimate: f64) -> u64 {
    estimate.round() as u64
}
