//! Binds a FROM clause: its tables, its subqueries and its joins.

use super::expression::chain;
use super::scope::{Scope, Visible, suggesting};
use super::{Binder, Binding, SqlError};
use crate::data::{Side, same_name};
use crate::query::expr::{Expr, Op, Span, Term};
use crate::query::node::Node;
use crate::scenario::{Comparator, JoinKind, limits};
use crate::text::SqlProblem;
use sqlparser::ast::{self, BinaryOperator, Ident, JoinConstraint, JoinOperator, TableAlias, TableFactor};
use sqlparser::keywords::Keyword;
use std::rc::Rc;

/// Some rows, and the names of their columns.
pub struct Rows {
    pub node: Rc<Node>,
    pub scope: Scope,
}

impl Binder<'_> {
    /// Nothing if it lists no table.
    pub(super) fn from(&mut self, list: &[ast::TableWithJoins]) -> Binding<Option<Rows>> {
        let mut rows = None;
        for item in list {
            // As in SQLite, a comma binds as tightly as JOIN, so an ON may name the tables before a comma.
            let first = self.factor(&item.relation, rows.as_ref())?;
            let mut joined = match rows {
                Some(left) => self.join(JoinKind::Inner, &JoinConstraint::None, left, first)?,
                None => first,
            };
            for join in &item.joins {
                let right = self.factor(&join.relation, Some(&joined))?;
                let (kind, constraint) = kind(&join.join_operator).ok_or_else(|| self.unsupported())?;
                joined = self.join(kind, constraint, joined, right)?;
            }
            rows = Some(joined);
        }
        Ok(rows)
    }

    pub(super) fn simple_name<'a>(&self, name: &'a ast::ObjectName) -> Binding<&'a Ident> {
        name.0.last().and_then(ast::ObjectNamePart::as_ident).ok_or_else(|| self.unsupported())
    }

    fn factor(&mut self, factor: &TableFactor, before: Option<&Rows>) -> Binding<Rows> {
        match factor {
            TableFactor::Table { name, alias, args: None, with_hints, version: None, sample: None, .. }
                if with_hints.is_empty() =>
            {
                let name = self.simple_name(name)?;
                let alias = self.alias(alias)?;
                self.check_new(alias.unwrap_or(name), before)?;
                self.table(name, alias)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => {
                let alias = self.alias(alias)?;
                alias.map_or(Ok(()), |alias| self.check_new(alias, before))?;
                let selected = self.select(subquery, false)?;
                let (node, columns) = self.materialised(selected);
                let table = alias.map(|alias| alias.value.clone());
                let visible = |(name, expr)| Visible { table: table.clone(), name, expr, is_merged: false };
                Ok(Rows { node, scope: Scope(columns.into_iter().map(visible).collect()) })
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => {
                self.from(std::slice::from_ref(table_with_joins))?.ok_or_else(|| self.unsupported())
            }
            _ => Err(self.unsupported()),
        }
    }

    fn alias<'a>(&self, alias: &'a Option<TableAlias>) -> Binding<Option<&'a Ident>> {
        match alias {
            Some(alias) if !alias.columns.is_empty() => {
                Err(SqlError::new(self.tokens.span(alias.name.span), SqlProblem::AliasColumns))
            }
            _ => Ok(alias.as_ref().map(|alias| &alias.name)),
        }
    }

    fn check_new(&self, alias: &Ident, before: Option<&Rows>) -> Binding<()> {
        if before.is_some_and(|rows| rows.scope.tables().any(|table| same_name(table, &alias.value))) {
            return Err(SqlError::new(
                self.tokens.span(alias.span),
                SqlProblem::AliasTwice { name: alias.value.clone() },
            ));
        }
        Ok(())
    }

    fn table(&mut self, name: &Ident, alias: Option<&Ident>) -> Binding<Rows> {
        let (span, tables) = (self.tokens.span(name.span), &self.query.tables);
        let Some(table) = tables.iter().find(|table| same_name(&table.name, &name.value)) else {
            let problem = SqlProblem::NoTable { name: name.value.clone() };
            return Err(SqlError::new(span, suggesting(problem, &name.value, tables.iter().map(|table| &*table.name))));
        };
        if self.catalog.sources.len() == limits::TABLES {
            return Err(SqlError::new(span, SqlProblem::TooManyTables { limit: limits::TABLES }));
        }
        let alias = alias.map_or(&table.name, |alias| &alias.value);
        let source = self.catalog.add_source(alias, table.clone());
        let columns = self.catalog.sources[source].columns.clone();
        let visible = |&id| Visible {
            table: Some(alias.clone()),
            name: self.catalog[id].name.clone(),
            expr: Expr::Column(id),
            is_merged: false,
        };
        let scope = Scope(columns.iter().map(visible).collect());
        Ok(Rows { node: Node::scanning(source, &self.catalog), scope })
    }

    fn join(&mut self, kind: JoinKind, constraint: &JoinConstraint, mut left: Rows, mut right: Rows) -> Binding<Rows> {
        let mut on = Vec::new();
        match constraint {
            JoinConstraint::None => {}
            JoinConstraint::On(condition) => {
                let both = Scope([&left.scope.0[..], &right.scope.0].concat());
                for term in chain(condition, &BinaryOperator::And) {
                    on.push(self.row_term(term, &both, false)?);
                }
            }
            JoinConstraint::Using(names) => {
                for name in names {
                    let name = self.simple_name(name)?;
                    on.push(self.merge(
                        kind,
                        &name.value,
                        self.tokens.span(name.span),
                        &mut left.scope,
                        &mut right.scope,
                    )?);
                }
            }
            JoinConstraint::Natural => {
                let is_shared = |name: &String| right.scope.all(None).any(|column| same_name(&column.name, name));
                let shared: Vec<_> = left.scope.all(None).map(|column| column.name.clone()).filter(is_shared).collect();
                for name in shared {
                    on.push(self.merge(
                        kind,
                        &name,
                        self.tokens.span_of(Keyword::NATURAL),
                        &mut left.scope,
                        &mut right.scope,
                    )?);
                }
            }
            JoinConstraint::UsingAlias(..) => return Err(self.unsupported()),
        }
        if !kind.tests_existence() {
            left.scope.0.extend(right.scope.0);
            for side in Side::BOTH.into_iter().filter(|side| kind.keeps(side.other())) {
                self.catalog.padded = self.catalog.padded | side.pick(&left.node, &right.node).sources;
            }
        }
        Ok(Rows { node: Node::join(kind, on, left.node, right.node), scope: left.scope })
    }

    /// Makes one column of the two that have this name, in the left one's place, and gives their equality.
    fn merge(&mut self, kind: JoinKind, name: &str, span: Span, left: &mut Scope, right: &mut Scope) -> Binding<Term> {
        self.count_term(span)?;
        let take = |scope: &mut Scope| {
            let found = scope.find(None, name).and_then(|found| found.ok_or_else(|| scope.missing(None, name)));
            let column = found.map_err(|problem| SqlError::new(span, problem))?.clone();
            let at = scope.0.iter().position(|each| !each.is_merged && each.name == column.name).unwrap_or_default();
            scope.0[at].is_merged = true;
            Ok::<_, SqlError>((at, column))
        };
        let ((at, one), (_, other)) = (take(left)?, take(right)?);
        let (equal, both) = (Op::Compare(Comparator::Equal), vec![one.expr.clone(), other.expr.clone()]);
        self.checked(equal, &both, span)?;
        let expr = match kind {
            JoinKind::Right => other.expr,
            JoinKind::Full => Expr::Call(Op::Coalesce, both.clone()),
            _ => one.expr,
        };
        left.0.insert(at, Visible { table: None, name: one.name, expr, is_merged: false });
        Ok(Term::new(Expr::Call(equal, both), span))
    }
}

fn kind(operator: &JoinOperator) -> Option<(JoinKind, &JoinConstraint)> {
    use JoinOperator::*;
    Some(match operator {
        Join(constraint) | Inner(constraint) | CrossJoin(constraint) => (JoinKind::Inner, constraint),
        Left(constraint) | LeftOuter(constraint) => (JoinKind::Left, constraint),
        Right(constraint) | RightOuter(constraint) => (JoinKind::Right, constraint),
        FullOuter(constraint) => (JoinKind::Full, constraint),
        Semi(constraint) | LeftSemi(constraint) => (JoinKind::Semi, constraint),
        Anti(constraint) | LeftAnti(constraint) => (JoinKind::Anti, constraint),
        _ => return None,
    })
}
