//! The classic mistakes of SQL with joins. Each is reported only if it changes something in this run.

use super::{Join, Keeper, Making, RowRef, SubqueryUse, TableId, Trace, Truth, Verdict};
use crate::data::{Side, Value};
use crate::query::catalog::{ColumnId, Sources};
use crate::query::clause::{ClauseKind, JoinSyntax};
use crate::query::expr::{Aggregate, Expr, Op, Predicate};
use crate::query::node::Test;
use crate::query::run::aggregate;
use crate::scenario::Comparator;
use std::collections::BTreeSet;

pub struct Mistake {
    /// The table of the clause at which the mistake shows.
    pub table: TableId,
    pub kind: MistakeKind,
}

pub enum MistakeKind {
    /// A join repeated `repeated`, so the sum is `value`. With each row of that table added once, it is `once`.
    InflatedSum {
        sum: String,
        repeated: RowRef,
        times: usize,
        value: Value,
        once: Value,
    },
    /// WHERE removed all of these many rows that the outer join had padded.
    CancelledOuterJoin {
        join: String,
        condition: String,
        rows: usize,
    },
    /// COUNT(*) is 1 for a group whose only row an outer join padded.
    CountsPaddedRow {
        group: RowRef,
        padded: TableId,
    },
    NotInWithNull,
    /// A condition uses `=` or `<>` with the literal NULL.
    ComparedWithNull {
        comparison: String,
        is_equality: bool,
    },
    CrossProduct {
        syntax: JoinSyntax,
        left: u32,
        right: u32,
    },
}

impl Trace {
    /// Looks at the given tables, which are those that the Rows view steps through.
    pub fn mistakes(&self, tables: &[TableId]) -> Vec<Mistake> {
        let in_table = |&table: &TableId| {
            let kind = match &self[table].making {
                Making::Group { input, aggregates, groups, .. } => {
                    let mut calls = aggregates.iter().map(|(_, call)| call);
                    calls.find_map(|call| {
                        self.inflated_sum(*input, call, groups)
                            .or_else(|| self.counts_padded_row(table, *input, call, groups))
                    })
                }
                Making::Keep { input, by: Keeper::Condition { clause, predicates, .. }, verdicts, .. } => self
                    .compared_with_null(predicates)
                    .or_else(|| self.cancelled_join(*input, predicates).filter(|_| *clause == ClauseKind::Where))
                    .or_else(|| self.not_in_with_null(table, predicates, verdicts)),
                Making::Join(join) => {
                    self.compared_with_null(&join.on).or_else(|| self.cross_product(table, join, tables))
                }
                _ => None,
            };
            Some(Mistake { table, kind: kind? })
        };
        tables.iter().filter_map(in_table).collect()
    }

    /// Whether the query pairs every row of two tables, without saying CROSS JOIN.
    pub fn has_cross_product(&self) -> bool {
        let tables: Vec<TableId> = (0..self.tables.len()).collect();
        tables
            .iter()
            .any(|&table| self[table].join().and_then(|join| self.cross_product(table, join, &tables)).is_some())
    }

    /// The table of FROM, below `table`, that has all of these columns.
    pub fn leaf_with(&self, table: TableId, columns: &[ColumnId]) -> Option<TableId> {
        let has_all = |&leaf: &TableId| columns.iter().all(|&id| self[leaf].columns.iter().any(|own| own.id == id));
        self.leaves(table).into_iter().find(has_all).filter(|_| !columns.is_empty())
    }

    fn inflated_sum(&self, input: TableId, call: &Expr, groups: &[Vec<u32>]) -> Option<MistakeKind> {
        let Expr::Call(Op::Aggregate { function: Aggregate::Sum, is_distinct: false }, _) = call else { return None };
        let leaf = self.leaf_with(input, &call.columns())?;
        groups.iter().find_map(|group| {
            let in_leaf: Vec<_> = group.iter().map(|&row| self.row_in(RowRef { table: input, row }, leaf)).collect();
            let (mut seen, mut firsts, mut repeated) = (BTreeSet::new(), Vec::new(), None);
            for (&row, own) in group.iter().zip(&in_leaf) {
                match own.filter(|&own| !seen.insert(own)) {
                    Some(own) if !self[input].eval(&call.operands()[0], row).is_null() => {
                        repeated = repeated.or(Some(own))
                    }
                    _ => firsts.push(row),
                }
            }
            let repeated = RowRef { table: leaf, row: repeated? };
            let [value, once] =
                [group, &firsts].map(|rows| aggregate(call, &self[input].rows, rows).unwrap_or(Value::Null));
            let times = in_leaf.iter().filter(|&&own| own == Some(repeated.row)).count();
            (value != once).then(|| MistakeKind::InflatedSum {
                sum: self.catalog.brief(call),
                repeated,
                times,
                value,
                once,
            })
        })
    }

    /// The count is probably meant as a count of matches only if each padded row is a group of its own, and some row is not padded.
    fn counts_padded_row(
        &self,
        table: TableId,
        input: TableId,
        call: &Expr,
        groups: &[Vec<u32>],
    ) -> Option<MistakeKind> {
        if !matches!(call, Expr::Call(Op::Aggregate { function: Aggregate::Count, .. }, operands) if operands.is_empty())
        {
            return None;
        }
        self.leaves(input).into_iter().find_map(|padded| {
            let is_padded = |&row: &u32| self.row_in(RowRef { table: input, row }, padded).is_none();
            let with_padding: Vec<usize> = (0..groups.len()).filter(|&at| groups[at].iter().any(is_padded)).collect();
            let is_mistaken = with_padding.len() < groups.len() && with_padding.iter().all(|&at| groups[at].len() == 1);
            let group = RowRef { table, row: *with_padding.first().filter(|_| is_mistaken)? as u32 };
            Some(MistakeKind::CountsPaddedRow { group, padded })
        })
    }

    /// The joins of the FROM clause whose last join made `table`.
    pub fn joins_in(&self, table: TableId) -> Vec<(TableId, &Join)> {
        let is_in_from = !matches!(self[table].making, Making::Input | Making::Named { .. } | Making::Stack { .. });
        let inputs = self[table].inputs().into_iter().filter(|_| is_in_from);
        inputs.flat_map(|input| self.joins_in(input)).chain(self[table].join().map(|join| (table, join))).collect()
    }

    fn cancelled_join(&self, input: TableId, predicates: &[Predicate]) -> Option<MistakeKind> {
        let on_side = |join: &Join, padded: Side| {
            let is_padded = |id| self[join.inputs[padded]].columns.iter().any(|own| own.id == id);
            let rejecting = predicates.iter().find(|predicate| predicate.expr.rejects_nulls_in(&is_padded))?;
            let rows = join.rows.iter().filter(|row| row[padded].is_none()).count();
            let condition = self.condition(std::slice::from_ref(rejecting));
            (rows > 0).then(|| MistakeKind::CancelledOuterJoin { join: join.words(), condition, rows })
        };
        let mut joins = self.joins_in(input).into_iter().filter(|(_, join)| !join.kind.tests_existence());
        joins.find_map(|(_, join)| Side::BOTH.into_iter().find_map(|side| on_side(join, side)))
    }

    fn compared_with_null(&self, predicates: &[Predicate]) -> Option<MistakeKind> {
        predicates.iter().flat_map(|predicate| predicate.expr.parts()).find_map(|part| match part {
            Expr::Call(Op::Compare(comparator @ (Comparator::Equal | Comparator::Unequal)), operands)
                if operands.iter().any(|operand| operand.literal().is_some_and(Value::is_null)) =>
            {
                let is_equality = *comparator == Comparator::Equal;
                Some(MistakeKind::ComparedWithNull { comparison: self.catalog.brief(part), is_equality })
            }
            _ => None,
        })
    }

    fn not_in_with_null(&self, table: TableId, predicates: &[Predicate], verdicts: &[Verdict]) -> Option<MistakeKind> {
        let row = verdicts.iter().position(|&verdict| verdict == Verdict::Tested(Truth::Unknown))? as u32;
        let has_null = |tested: &Expr| match tested {
            Expr::Call(Op::In, list) => list[1..].iter().any(|item| item.literal().is_some_and(Value::is_null)),
            _ => self[table].subqueries.iter().any(|used| {
                let is_in = matches!(used.subquery.test, Test::Any { comparator: Comparator::Equal, .. });
                let mut found = used.run_for(row).into_iter().flat_map(|run| run.found.iter().flatten());
                is_in && tested.column() == Some(used.subquery.output) && found.any(Value::is_null)
            }),
        };
        let mut negated = predicates.iter().flat_map(|predicate| predicate.expr.parts());
        negated
            .any(|part| matches!(part, Expr::Call(Op::Not, tested) if has_null(&tested[0])))
            .then_some(MistakeKind::NotInWithNull)
    }

    /// A comma is no mistake if later conditions connect its two inputs, even through other tables.
    fn cross_product(&self, table: TableId, join: &Join, tables: &[TableId]) -> Option<MistakeKind> {
        let (left, right) = (self[join.inputs.left].len(), self[join.inputs.right].len());
        if !join.is_cross_product() || join.syntax == JoinSyntax::Cross || left.min(right) < 2 {
            return None;
        }
        let conditions = tables.iter().filter(|&&later| later > table).flat_map(|&later| match &self[later].making {
            Making::Join(join) => &join.on[..],
            Making::Keep { by: Keeper::Condition { predicates, .. }, .. } => predicates,
            _ => &[],
        });
        let links: Vec<_> = conditions.map(|predicate| self.sources_used(&predicate.expr)).collect();
        let sources = |side: Side| self.sources_of(self[join.inputs[side]].columns.iter().map(|column| column.id));
        let grow =
            |reached, _| links.iter().fold(reached, |all, &link| if link.overlaps(all) { all | link } else { all });
        let is_connected = (0..links.len()).fold(sources(Side::Left), grow).overlaps(sources(Side::Right));
        (!is_connected).then_some(MistakeKind::CrossProduct { syntax: join.syntax, left, right })
    }

    fn sources_of(&self, columns: impl IntoIterator<Item = ColumnId>) -> Sources {
        columns.into_iter().fold(Default::default(), |all, id| all | self.catalog[id].sources)
    }

    /// The tables that a condition uses, including those that its subqueries compare or are correlated with.
    fn sources_used(&self, condition: &Expr) -> Sources {
        let subqueries = self.tables.iter().flat_map(|table| &table.subqueries);
        let used = subqueries.filter(|used| condition.has_column(used.subquery.output));
        let outer = used.flat_map(SubqueryUse::outer_columns);
        self.sources_of(condition.columns().into_iter().chain(outer))
    }
}
