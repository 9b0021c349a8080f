//! Reads one stored table: whole, through an index, or from its files.

use super::relation::Relation;
use super::{Counted, Runner};
use crate::engine::alone::Passed;
use crate::engine::record::Io;
use crate::engine::tables::TypedColumn;
use crate::query::catalog::{ColumnId, Source};
use crate::query::expr::{Expr, Op, Term};
use crate::query::files::{self, Request};
use crate::query::node::Access;
use crate::scenario::{Comparator, Index, Refusal};
use std::collections::BTreeSet;

impl Runner<'_> {
    pub(super) fn scan(
        &self,
        source: &Source,
        columns: &[ColumnId],
        access: &Access,
        counted: &mut Counted,
    ) -> Result<Relation, Refusal> {
        let (rows, alone) = (Relation::of_table(source, columns), self.alone(source.table.rows_per_page));
        let Passed { rows: read, io } = match access {
            Access::Whole => alone.scan(rows.len),
            Access::Index(index, terms) => {
                let (table, stored) = (&source.table, source.table.stored());
                let keys = TypedColumn {
                    declared: table.column_type(index.column),
                    values: stored.column(index.column).to_vec(),
                };
                alone.index_scan(
                    *index,
                    table.sorted == Some(index.column),
                    &keys,
                    &self.lookups(source, *index, terms)?,
                )
            }
            Access::Files { directories, groups: terms } => {
                let stored = &source.table.stored();
                let opened = &self.checked(files::opened_directories(stored, directories))?;
                let (rows, scan) = files::scan(&Request { source, stored, columns, opened, terms, alone })?;
                Passed { rows, io: Io { reads: counted.files.insert(scan).io, writes: 0 } }
            }
        };
        counted.io = io;
        Ok(rows.picking(&read))
    }

    /// The rows that each lookup in the index is for. An IN list takes a lookup for each value, in key order.
    fn lookups(&self, source: &Source, index: Index, terms: &[Term]) -> Result<Vec<Vec<u32>>, Refusal> {
        let id = source.columns[index.column];
        let keys = Relation::of_table(source, &[id]);
        let passing = self.checked(keys.passing(terms))?;
        let is_equality = |term: &Term| matches!(term.expr.comparison(), Some((Comparator::Equal, ..)));
        let list = terms.iter().find(|term| matches!(*term.expr, Expr::Call(Op::In, _)));
        let Some(list) = list.filter(|_| !terms.iter().any(is_equality)) else { return Ok(vec![passing]) };
        let values: BTreeSet<_> = list.expr.operands().iter().filter_map(|it| it.literal()?.known()).collect();
        let rows_with = |value| passing.iter().copied().filter(|&row| keys.value(id, row) == value).collect();
        Ok(values.into_iter().map(rows_with).collect())
    }
}
