//! Makes the table of each clause.
//!
//! The page traces only a query that has run without an error. An expression that fails here is therefore one whose
//! value the real run did not need, and it counts as NULL.

use super::{
    Keeper, MOST_INPUT_ROWS, MOST_WORK, Making, SHOWN_RUNS, SubqueryRun, SubqueryUse, TableId, TooLarge, Trace,
    TracedTable, Truth, Verdict,
};
use crate::data::{Both, Side, Value};
use crate::query::Planned;
use crate::query::catalog::{Catalog, TableMention};
use crate::query::clause::{ClauseKind, Heading};
use crate::query::expr::{Expr, Predicate, SqlSpan};
use crate::query::node::{Node, Operator, OutputColumn, SetKind, SetOperation, SortKey, Subquery};
use crate::query::run::{Found, Relation, aggregate, ranks_by};
use crate::query::sql::{self, BoundQuery};
use std::collections::HashMap;

/// The rows that leave an operator. A subquery adds a column to the rows without making a table, so the next clause
/// takes over the subqueries.
pub(super) struct Flow {
    pub table: TableId,
    pub rows: Relation,
    pub subqueries: Vec<SubqueryUse>,
}

pub(super) struct Tracer<'a> {
    pub catalog: &'a Catalog,
    pub tables: Vec<TracedTable>,
    work: u64,
}

impl Trace {
    pub fn of(planned: &Planned) -> Result<Trace, TooLarge> {
        Trace::of_bound(sql::bind_with_clauses(&planned.after_insert()).map_err(|_| TooLarge)?, &planned.query.sql)
    }

    /// Evaluates a query that `sql::bind_with_clauses` has bound. It needs no plan.
    pub fn of_bound(BoundQuery { catalog, root, .. }: BoundQuery, sql: &str) -> Result<Trace, TooLarge> {
        if catalog.input_rows() > MOST_INPUT_ROWS {
            return Err(TooLarge);
        }
        let input = |source: &TableMention| TracedTable {
            columns: source.columns.iter().map(|&id| Heading { name: catalog[id].name.clone(), id }).collect(),
            making: Making::Input,
            span: SqlSpan::default(),
            subqueries: Vec::new(),
            rows: Relation::of_table(source, &source.columns),
        };
        let mut tracer = Tracer { catalog: &catalog, tables: catalog.sources.iter().map(input).collect(), work: 0 };
        let result = tracer.flow(&root, &[])?.table;
        let tables = tracer.tables;
        Ok(Trace { catalog, sql: sql.to_owned(), tables, result })
    }
}

pub(super) fn values(rows: &Relation, expr: &Expr) -> Vec<Value> {
    (0..rows.len).map(|row| rows.eval(expr, row).unwrap_or(Value::Null)).collect()
}

/// The rows with equal values of `keys`, in the order of their first rows.
fn groups(rows: &Relation, keys: &[Expr]) -> Vec<Vec<u32>> {
    let columns: Vec<Vec<Value>> = keys.iter().map(|key| values(rows, key)).collect();
    let (mut groups, mut places) = (Vec::<Vec<u32>>::new(), HashMap::new());
    for row in 0..rows.len {
        let key: Vec<&Value> = columns.iter().map(|column| &column[row as usize]).collect();
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}

impl Tracer<'_> {
    pub(super) fn spend(&mut self, rows: u64) -> Result<(), TooLarge> {
        self.work = self.work.saturating_add(rows);
        if self.work > MOST_WORK { Err(TooLarge) } else { Ok(()) }
    }

    pub(super) fn add(&mut self, table: TracedTable) -> Result<Flow, TooLarge> {
        self.spend(table.len().into())?;
        let flow = Flow { table: self.tables.len(), rows: table.rows.clone(), subqueries: Vec::new() };
        self.tables.push(table);
        Ok(flow)
    }

    /// Evaluates an operator. `later` has the conditions of the WHERE that follows it, for a cross product that is too
    /// large to make without them.
    pub(super) fn flow(&mut self, node: &Node, later: &[Predicate]) -> Result<Flow, TooLarge> {
        let span = node.clause.as_ref().map_or(SqlSpan::default(), |clause| clause.span);
        let clause = node.clause.as_ref().map(|clause| &clause.kind);
        let input = match &node.operator {
            &Operator::Scan { source, .. } | &Operator::Values { source, .. } => {
                self.tables[source].span = span;
                return Ok(Flow { table: source, rows: self.tables[source].rows.clone(), subqueries: Vec::new() });
            }
            Operator::Join { .. } => return self.join(node, later),
            Operator::Subquery(subquery) => return self.subquery(node, subquery, later),
            Operator::SetOperation(operation) => return self.set_operation(node, operation),
            Operator::Filter(predicates) => self.flow(&node.inputs[0], predicates)?,
            _ => self.flow(&node.inputs[0], &[])?,
        };
        match (&node.operator, clause) {
            (Operator::Filter(predicates), _) => self.filter(input, predicates, clause, span),
            (Operator::Group { keys, .. }, Some(ClauseKind::Distinct)) => {
                let keys: Vec<Expr> = keys.iter().map(|key| key.expr.clone()).collect();
                let verdicts = verdicts_of_equal_rows(&input.rows, &keys, None);
                self.keep(input, Keeper::Distinct, verdicts, span)
            }
            (Operator::Group { keys, aggregates, .. }, _) => self.group(input, keys, aggregates, span),
            (Operator::Sort { keys, .. }, _) => self.sort(input, keys, span),
            (&Operator::Limit { count, offset }, _) => {
                let verdict = |row: u32| match u64::from(row).checked_sub(offset) {
                    None => Verdict::Skipped,
                    Some(place) if count.is_some_and(|count| place >= count) => Verdict::BeyondLimit,
                    Some(_) => Verdict::Kept,
                };
                let verdicts = (0..input.rows.len).map(verdict).collect();
                self.keep(input, Keeper::Limit { count, offset }, verdicts, span)
            }
            (Operator::Project(outputs), Some(ClauseKind::Select(columns))) => {
                self.select(input, outputs, columns, span)
            }
            (_, Some(ClauseKind::Named(alias, columns))) => self.add(TracedTable {
                columns: columns.clone(),
                making: Making::Named { input: input.table, alias: alias.clone() },
                span,
                subqueries: input.subqueries,
                rows: input.rows,
            }),
            // The last projection only passes on the columns of the SELECT list.
            _ => Ok(input),
        }
    }

    fn keep(&mut self, input: Flow, by: Keeper, verdicts: Vec<Verdict>, span: SqlSpan) -> Result<Flow, TooLarge> {
        self.spend(input.rows.len.into())?;
        let kept: Vec<u32> = (0..input.rows.len).filter(|&row| verdicts[row as usize].keeps()).collect();
        self.add(TracedTable {
            columns: self.tables[input.table].columns.clone(),
            rows: input.rows.picking(&kept),
            making: Making::Keep { input: input.table, by, verdicts, kept },
            span,
            subqueries: input.subqueries,
        })
    }

    fn filter(
        &mut self,
        input: Flow,
        predicates: &[Predicate],
        clause: Option<&ClauseKind>,
        span: SqlSpan,
    ) -> Result<Flow, TooLarge> {
        let verdict = |row| Verdict::Tested(Truth::of_all(predicates, &|id| input.rows.value(id, row)));
        let verdicts = (0..input.rows.len).map(verdict).collect();
        let clause = clause.cloned().unwrap_or(ClauseKind::Where);
        let by = Keeper::Condition { clause, predicates: predicates.to_vec(), tested: input.rows.clone() };
        self.keep(input, by, verdicts, span)
    }

    fn group(
        &mut self,
        input: Flow,
        keys: &[OutputColumn],
        aggregates: &[OutputColumn],
        span: SqlSpan,
    ) -> Result<Flow, TooLarge> {
        self.spend(input.rows.len.into())?;
        let key_exprs: Vec<Expr> = keys.iter().map(|key| key.expr.clone()).collect();
        let groups =
            if keys.is_empty() { vec![(0..input.rows.len).collect()] } else { groups(&input.rows, &key_exprs) };
        let column = |OutputColumn { id, expr }: &OutputColumn| {
            let value = |group: &Vec<u32>| match expr.is_aggregate() {
                true => aggregate(expr, &input.rows, group).ok(),
                false => input.rows.eval(expr, group[0]).ok(),
            };
            (*id, groups.iter().map(|group| value(group).unwrap_or(Value::Null)).collect::<Vec<_>>().into())
        };
        let outputs = || keys.iter().chain(aggregates);
        let rows = Relation::of(groups.len() as u32, outputs().map(column).collect());
        let aggregates = aggregates.iter().map(|output| (output.id, output.expr.clone())).collect();
        self.add(TracedTable {
            columns: outputs()
                .map(|output| Heading { name: self.catalog[output.id].name.clone(), id: output.id })
                .collect(),
            making: Making::Group { input: input.table, keys: key_exprs, aggregates, groups },
            span,
            subqueries: input.subqueries,
            rows,
        })
    }

    fn select(
        &mut self,
        input: Flow,
        outputs: &[OutputColumn],
        columns: &[Heading],
        span: SqlSpan,
    ) -> Result<Flow, TooLarge> {
        let computed = outputs.iter().filter(|output| output.expr.column() != Some(output.id));
        let computed = computed.map(|output| (output.id, values(&input.rows, &output.expr).into())).collect();
        let expr_of = |column: &Heading| outputs.iter().find(|output| output.id == column.id).map(|it| it.expr.clone());
        self.add(TracedTable {
            columns: columns.to_vec(),
            making: Making::Select { input: input.table, items: columns.iter().filter_map(expr_of).collect() },
            span,
            subqueries: input.subqueries,
            rows: Relation::of(input.rows.len, computed).beside(input.rows),
        })
    }

    fn sort(&mut self, input: Flow, keys: &[SortKey], span: SqlSpan) -> Result<Flow, TooLarge> {
        let mut order: Vec<u32> = (0..input.rows.len).collect();
        let directed = keys.iter().map(|key| (&key.expr, key.is_descending, key.has_nulls_first));
        if let Ok((ranks, _)) = ranks_by(&input.rows, directed) {
            order.sort_by_key(|&row| ranks[row as usize]);
        }
        self.add(TracedTable {
            columns: self.tables[input.table].columns.clone(),
            rows: input.rows.picking(&order),
            making: Making::Sort { input: input.table, keys: keys.to_vec(), order },
            span,
            subqueries: input.subqueries,
        })
    }

    fn set_operation(&mut self, node: &Node, operation: &SetOperation) -> Result<Flow, TooLarge> {
        let inputs = Both::try_new(|side| self.flow(node.input(side), &[]))?;
        let Some((ClauseKind::SetOperation(columns), span)) = node.clause.as_ref().map(|it| (&it.kind, it.span)) else {
            unreachable!("the binder marks every set operation")
        };
        let stacked = |(at, &id)| {
            let both = Side::BOTH.map(|side| values(&inputs[side].rows, &operation.columns[side][at]));
            (id, both.concat().into())
        };
        let (first_rows, words) = (inputs.left.rows.len, operation.words());
        let stack = self.add(TracedTable {
            columns: columns.clone(),
            making: Making::Stack { inputs: Both::new(|side| inputs[side].table), words },
            span,
            subqueries: Vec::new(),
            rows: Relation::of(
                first_rows + inputs.right.rows.len,
                operation.outputs.iter().enumerate().map(stacked).collect(),
            ),
        })?;
        if operation.kind == SetKind::Union && operation.is_all {
            return Ok(stack);
        }
        let keys: Vec<Expr> = operation.outputs.iter().copied().map(Expr::Column).collect();
        let verdicts = verdicts_of_equal_rows(&stack.rows, &keys, Some((operation, first_rows)));
        self.keep(stack, Keeper::Set { kind: operation.kind }, verdicts, span)
    }

    /// Adds the subquery's column to the outer rows.
    fn subquery(&mut self, node: &Node, subquery: &Subquery, later: &[Predicate]) -> Result<Flow, TooLarge> {
        let (mut outer, inner, correlation) = (self.flow(&node.inputs[0], later)?, &node.inputs[1], node.correlation());
        let wanted: Vec<_> = subquery.test.outer_side().iter().map(|expr| values(&outer.rows, expr)).collect();
        let (mut runs, mut answers) = (Vec::new(), Vec::new());
        if correlation.is_empty() {
            let (run, found) = self.run(inner, subquery.test.inner_side())?;
            let found = found.hashed_for(&subquery.test);
            self.spend(u64::from(outer.rows.len) * found.comparisons_per_row(&subquery.test))?;
            answers.extend((0..outer.rows.len).map(|row| found.answer(subquery, &wanted, row).unwrap_or(Value::Null)));
            runs.push(run);
        }
        for row in (0..outer.rows.len).filter(|_| !correlation.is_empty()) {
            let known_tables = self.tables.len();
            let (inner, exprs) = subquery.for_row(inner, &correlation, &|id| outer.rows.value(id, row).clone());
            let (run, found) = self.run(&inner, &exprs)?;
            answers.push(found.answer(subquery, &wanted, row).unwrap_or(Value::Null));
            if row < SHOWN_RUNS { runs.push(run) } else { self.tables.truncate(known_tables) }
        }
        outer.subqueries.push(SubqueryUse { subquery: subquery.clone(), correlation, runs });
        outer.rows = Relation::of(outer.rows.len, vec![(subquery.output, answers.into())]).beside(outer.rows);
        Ok(outer)
    }

    fn run(&mut self, inner: &Node, exprs: &[Expr]) -> Result<(SubqueryRun, Found), TooLarge> {
        // Starting a run takes about as long as making this many rows.
        self.spend(20)?;
        let Flow { table, rows, .. } = self.flow(inner, &[])?;
        let found: Vec<Vec<Value>> = exprs.iter().map(|expr| values(&rows, expr)).collect();
        Ok((SubqueryRun { table, found: found.clone() }, Found::new(rows.len, found)))
    }
}

/// Gives each row of a group of equal rows its verdict. The rows before `first_rows` are from a set operation's first
/// query. With no operation, the verdicts are those of DISTINCT.
fn verdicts_of_equal_rows(rows: &Relation, keys: &[Expr], operation: Option<(&SetOperation, u32)>) -> Vec<Verdict> {
    let mut verdicts = vec![Verdict::Kept; rows.len as usize];
    let first_rows = operation.map_or(rows.len, |(_, first_rows)| first_rows);
    for group in groups(rows, keys) {
        let left = group.partition_point(|&row| row < first_rows);
        let counts = Both { left, right: group.len() - left };
        let copies = operation.map_or(1, |(operation, _)| operation.copies(counts));
        for &row in &group[copies..] {
            verdicts[row as usize] = match operation.map(|(operation, _)| operation.kind) {
                Some(SetKind::Except) if row >= first_rows => Verdict::FromSecond,
                Some(SetKind::Except) if counts.right > 0 => Verdict::InSecond,
                Some(SetKind::Intersect) if copies == 0 => Verdict::OnlyInOne,
                _ => Verdict::MergedInto(group[0]),
            };
        }
    }
    verdicts
}
