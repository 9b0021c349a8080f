//! From the text of a SELECT to a tree of operators, as it is written. `sqlparser` does the parsing.

mod expression;
mod from;
mod grouping;
mod scope;
pub mod script;
mod select;
mod subquery;
mod tokens;

pub use tokens::{has_hint, highlights};

use super::catalog::Catalog;
use super::expr::Span;
use super::node::Node;
use crate::scenario::{Query, Refusal, limits};
use crate::text::{Phrase, SqlProblem};
use sqlparser::tokenizer::Token;
use std::rc::Rc;
use tokens::Tokens;

pub struct Bound {
    pub catalog: Catalog,
    /// The names of the result's columns.
    pub columns: Vec<String>,
    pub root: Rc<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SqlError {
    pub span: Span,
    pub problem: Phrase,
}

struct Binder<'a> {
    query: &'a Query,
    tokens: &'a Tokens<'a>,
    catalog: Catalog,
    /// The scopes of the queries that this one is a subquery of, outermost first.
    outer: Vec<scope::Scope>,
    terms: usize,
}

type Binding<T> = Result<T, SqlError>;

pub fn bind(query: &Query) -> Binding<Bound> {
    if let Some((start, _)) = query.sql.char_indices().nth(limits::SQL_CHARACTERS) {
        let span = Span { start, end: query.sql.len() };
        return Err(SqlError::new(span, SqlProblem::TooLong { limit: limits::SQL_CHARACTERS }));
    }
    let tokens = Tokens::of(&query.sql)?;
    tokens.check_start()?;
    let parsed = tokens.parse(|parser| {
        let parsed = parser.parse_query()?;
        while parser.consume_token(&Token::SemiColon) {}
        parser.expect_token(&Token::EOF).map(|_| parsed)
    })?;
    let mut binder = Binder { query, tokens: &tokens, catalog: Catalog::default(), outer: Vec::new(), terms: 0 };
    let selected = binder.select(&parsed, false)?;
    let columns = selected.items.iter().map(|item| item.name.clone()).collect();
    let (root, _) = binder.project(selected);
    Ok(Bound { catalog: binder.catalog, columns, root })
}

impl SqlError {
    fn new(span: Span, problem: impl Into<Phrase>) -> SqlError {
        SqlError { span, problem: problem.into() }
    }

    pub fn message(&self, sql: &str) -> Phrase {
        let before = &sql[..self.span.start];
        let (line, column) =
            (before.split('\n').count(), before.chars().rev().take_while(|&sign| sign != '\n').count());
        SqlProblem::At { line, column: column + 1, problem: self.problem.clone() }.phrase()
    }

    pub fn refusal(&self, sql: &str) -> Refusal {
        Refusal::new("sql", self.message(sql))
    }
}

impl Binder<'_> {
    /// For a construct that was parsed and cannot be run. It is named by the first word that is not of our SQL.
    fn unsupported(&self) -> SqlError {
        let names = self.query.tables.iter().flat_map(|table| table.columns().into_iter().chain([table.name.clone()]));
        self.tokens.first_foreign(&names.collect::<Vec<_>>())
    }
}
