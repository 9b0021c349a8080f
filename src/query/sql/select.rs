//! Binds one SELECT, a clause at a time, in the order in which SQL takes them.

use super::expression::{chain, literal};
use super::from::Rows;
use super::scope::Scope;
use super::{Binder, Binding, SqlError};
use crate::data::{Value, same_name};
use crate::query::catalog::{Origin, Sources};
use crate::query::expr::{Expr, Span, Term};
use crate::query::node::{Node, Operator, Output, SortKey};
use crate::scenario::limits;
use crate::text::SqlProblem;
use sqlparser::ast::{self, BinaryOperator, GroupByExpr, LimitClause, OrderByKind, OrderBySort, SelectItem, SetExpr};
use sqlparser::keywords::Keyword;
use std::rc::Rc;

/// A SELECT without its last projection, which a subquery can mostly do without.
pub struct Selected {
    pub node: Rc<Node>,
    pub items: Vec<Item>,
    /// Its WHERE's terms that are about the query around it too.
    pub correlation: Vec<Term>,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub expr: Expr,
    pub span: Span,
}

impl Binder<'_> {
    pub(super) fn start_of(&self, query: &ast::Query) -> Span {
        match &*query.body {
            SetExpr::Select(select) => self.tokens.span(select.select_token.0.span),
            _ => self.tokens.span_of(Keyword::SELECT),
        }
    }

    pub(super) fn select(&mut self, query: &ast::Query, is_correlated: bool) -> Binding<Selected> {
        let select = match &*query.body {
            SetExpr::Select(select) if is_plain(query, select) => select,
            SetExpr::Query(inner)
                if query.order_by.is_none() && query.limit_clause.is_none() && query.with.is_none() =>
            {
                return self.select(inner, is_correlated);
            }
            _ => return Err(self.unsupported()),
        };
        let start = self.start_of(query);
        let Rows { node, scope } = self.from(&select.from)?.ok_or_else(|| SqlError::new(start, SqlProblem::NoFrom))?;
        let (mut node, correlation) = self.filtered(node, select.selection.as_ref(), &scope, is_correlated)?;
        let mut items = self.items(&select.projection, &scope, start)?;
        let keys = self.group_keys(&select.group_by, &items, &scope)?;
        let mut having = self.having(select.having.as_ref(), &items, &scope)?;
        let (mut sorted_by, directions): (Vec<_>, Vec<_>) = self.sort_keys(query, &items, &scope)?.into_iter().unzip();

        let has_aggregate = items.iter().chain(&sorted_by).any(|item| item.expr.has_aggregate());
        let is_grouped = has_aggregate || !keys.is_empty() || !having.is_empty();
        if let Some(term) = correlation.first().filter(|_| is_grouped || query.limit_clause.is_some()) {
            return Err(SqlError::new(term.span, SqlProblem::CorrelatedGroups));
        }
        if is_grouped {
            node = self.grouped(node, keys, items.iter_mut().chain(&mut having).chain(&mut sorted_by), false)?;
            node = Node::filter(having.into_iter().map(|item| Term::new(item.expr, item.span)).collect(), node);
        }
        // Whether a row has a partner does not depend on how many it has.
        if matches!(select.distinct, Some(ast::Distinct::Distinct)) && correlation.is_empty() {
            node = self.grouped(node, items.clone(), items.iter_mut().chain(&mut sorted_by), true)?;
        }
        if !sorted_by.is_empty() {
            let key = |(item, (is_descending, has_nulls_first)): (Item, _)| SortKey {
                expr: item.expr,
                is_descending,
                has_nulls_first,
            };
            let keys = sorted_by.into_iter().zip(directions).map(key).collect();
            node = Node::over(Operator::Sort { keys, method: None }, node);
        }
        if let Some(limit) = &query.limit_clause {
            node = Node::over(Operator::Limit(self.limit(limit)?), node);
        }
        Ok(Selected { node, items, correlation })
    }

    /// With its projection on top, and the name and the column of each item.
    pub(super) fn project(&mut self, Selected { node, items, .. }: Selected) -> (Rc<Node>, Vec<(String, Expr)>) {
        let outputs: Vec<Output> = items.iter().map(|item| self.output(&item.name, &item.expr, node.sources)).collect();
        let columns =
            items.into_iter().zip(&outputs).map(|(item, output)| (item.name, Expr::Column(output.id))).collect();
        (Node::over(Operator::Project(outputs), node), columns)
    }

    /// The same, but with no projection where that would only pass columns on, so that joins can be reordered through it.
    pub(super) fn materialised(&mut self, selected: Selected) -> (Rc<Node>, Vec<(String, Expr)>) {
        if selected.items.iter().all(|item| item.expr.column().is_some()) {
            return (selected.node, selected.items.into_iter().map(|item| (item.name, item.expr)).collect());
        }
        self.project(selected)
    }

    pub(super) fn output(&mut self, name: &str, expr: &Expr, sources: Sources) -> Output {
        let origin = || Origin::Computed(self.catalog.kind(expr));
        let id =
            expr.column().ok_or_else(origin).unwrap_or_else(|origin| self.catalog.add(name.into(), sources, origin));
        Output { id, expr: expr.clone() }
    }

    fn items(&self, list: &[SelectItem], scope: &Scope, start: Span) -> Binding<Vec<Item>> {
        let mut items = Vec::new();
        let every = |table, span| {
            scope.all(table).map(move |column| Item { name: column.name.clone(), expr: column.expr.clone(), span })
        };
        for item in list {
            match item {
                SelectItem::UnnamedExpr(expr) => items.push(self.item(expr, scope)?),
                SelectItem::ExprWithAlias { expr, alias } => {
                    items.push(Item { name: alias.value.clone(), ..self.item(expr, scope)? });
                }
                SelectItem::Wildcard(star) => items.extend(every(None, self.tokens.span(star.wildcard_token.0.span))),
                SelectItem::QualifiedWildcard(ast::SelectItemQualifiedWildcardKind::ObjectName(name), _) => {
                    let table = self.simple_name(name)?;
                    let span = self.tokens.span(table.span);
                    if scope.all(Some(&table.value)).next().is_none() {
                        return Err(SqlError::new(span, scope.missing(Some(&table.value), "")));
                    }
                    items.extend(every(Some(&table.value), span));
                }
                _ => return Err(self.unsupported()),
            }
            if items.len() > limits::COLUMNS as usize {
                return Err(SqlError::new(start, SqlProblem::TooManyColumns { limit: limits::COLUMNS }));
            }
        }
        if items.is_empty() { Err(SqlError::new(start, SqlProblem::NoColumns)) } else { Ok(items) }
    }

    /// A column is named as its table names it, and anything else by its words.
    fn item(&self, written: &ast::Expr, scope: &Scope) -> Binding<Item> {
        let (expr, span) = self.expression(written, scope, false)?;
        let typed = match written {
            ast::Expr::Identifier(name) => Some(name),
            ast::Expr::CompoundIdentifier(parts) => parts.last(),
            _ => None,
        };
        let column =
            typed.and_then(|typed| scope.0.iter().find(|it| it.expr == expr && same_name(&it.name, &typed.value)));
        Ok(Item { name: column.map_or_else(|| self.catalog.text(&expr), |column| column.name.clone()), expr, span })
    }

    /// An item by its place or its name, or else an expression of its own.
    fn item_or_expression(
        &self,
        written: &ast::Expr,
        items: &[Item],
        scope: &Scope,
        names_first: bool,
    ) -> Binding<Item> {
        let own = self.item(written, scope);
        match written {
            ast::Expr::Identifier(name) if names_first || own.is_err() => {
                items.iter().find(|item| same_name(&item.name, &name.value)).cloned().map_or(own, Ok)
            }
            ast::Expr::Value(value) => {
                let Some(Value::Integer(place)) = literal(&value.value) else { return own };
                let item = usize::try_from(place - 1).ok().and_then(|at| items.get(at)).cloned();
                item.ok_or_else(|| {
                    SqlError::new(self.tokens.span(value.span), SqlProblem::NoSuchItem { items: items.len() })
                })
            }
            _ => own,
        }
    }

    fn group_keys(&self, group_by: &GroupByExpr, items: &[Item], scope: &Scope) -> Binding<Vec<Item>> {
        let key = |written| match self.item_or_expression(written, items, scope, false)? {
            key if key.expr.has_aggregate() => Err(SqlError::new(key.span, SqlProblem::AggregateTooEarly)),
            key => Ok(key),
        };
        match group_by {
            GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => keys.iter().map(key).collect(),
            _ => Err(self.unsupported()),
        }
    }

    /// It may use the items' names too.
    fn having(&mut self, condition: Option<&ast::Expr>, items: &[Item], scope: &Scope) -> Binding<Vec<Item>> {
        let scope = scope.with_names(items.iter().map(|item| (&item.name, &item.expr)));
        let terms = condition.into_iter().flat_map(|condition| chain(condition, &BinaryOperator::And));
        let item = |term: Term| Item { name: String::new(), expr: Expr::clone(&term.expr), span: term.span };
        terms.map(|term| self.term(term, &scope, false).map(item)).collect()
    }

    /// Each with whether it descends, and whether its nulls come first.
    fn sort_keys(&self, query: &ast::Query, items: &[Item], scope: &Scope) -> Binding<Vec<(Item, (bool, bool))>> {
        let scope = scope.with_names(items.iter().map(|item| (&item.name, &item.expr)));
        let key = |key: &ast::OrderByExpr| {
            let is_descending = match key.options.sort {
                None | Some(OrderBySort::Asc) => false,
                Some(OrderBySort::Desc) => true,
                Some(OrderBySort::Using(_)) => return Err(self.unsupported()),
            };
            let item = self.item_or_expression(&key.expr, items, &scope, true)?;
            Ok((item, (is_descending, key.options.nulls_first.unwrap_or(!is_descending))))
        };
        match query.order_by.as_ref().map(|order| &order.kind) {
            None => Ok(Vec::new()),
            Some(OrderByKind::Expressions(keys)) => keys.iter().map(key).collect(),
            Some(OrderByKind::All(_)) => Err(self.unsupported()),
        }
    }

    fn limit(&self, clause: &LimitClause) -> Binding<u64> {
        let count = match clause {
            LimitClause::LimitOffset { offset: Some(_), .. } => return Err(self.unsupported()),
            LimitClause::LimitOffset { limit: Some(ast::Expr::Value(count)), .. } => literal(&count.value),
            _ => None,
        };
        match count {
            Some(Value::Integer(count)) => Ok(count as u64),
            _ => Err(SqlError::new(self.tokens.span_of(Keyword::LIMIT), SqlProblem::LimitNeedsCount)),
        }
    }
}

/// Whether it has none of the clauses that other systems add.
fn is_plain(query: &ast::Query, select: &ast::Select) -> bool {
    let lists = [
        query.locks.len(),
        query.pipe_operators.len(),
        select.lateral_views.len(),
        select.connect_by.len(),
        select.cluster_by.len(),
        select.distribute_by.len(),
        select.sort_by.len(),
        select.named_window.len(),
    ];
    let clauses = [
        query.with.is_some(),
        query.fetch.is_some(),
        query.for_clause.is_some(),
        select.top.is_some(),
        select.into.is_some(),
        select.qualify.is_some(),
        matches!(select.distinct, Some(ast::Distinct::On(_))),
    ];
    lists.iter().all(|&length| length == 0) && !clauses.contains(&true)
}
