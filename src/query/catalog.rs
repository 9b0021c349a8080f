//! The tables that a query names, and every column that it reads or computes.

use super::dates;
use super::expr::{Aggregate, Expr, Op, Predicate};
use crate::data::{Both, ColumnType, Side, Type, same_name};
use crate::scenario::{ColumnProfile, Comparator, NamedTable, Strategy};
use crate::text::Phrase;
use serde::{Deserialize, Serialize};
use std::ops::{BitOr, Index};
use std::rc::Rc;

/// A column keeps its id wherever it goes in the plan, so moving an operator renumbers nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColumnId(usize);

/// A set of the query's table mentions, as one bit per index into `Catalog::sources`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sources(u64);

/// One mention of a table in a query. A self-join has two mentions of the same table.
#[derive(Clone)]
pub struct TableMention {
    pub alias: String,
    pub table: Rc<NamedTable>,
    pub columns: Vec<ColumnId>,
    /// Whether the rows are written in the statement itself, as in VALUES.
    pub is_listed: bool,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// The tables that the column's values come from.
    pub sources: Sources,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Stored { source: usize, at: usize },
    Computed(Type),
}

/// The tables and columns of one query, which `Sources` and `ColumnId` index.
#[derive(Clone, Default)]
pub struct Catalog {
    pub sources: Vec<TableMention>,
    columns: Vec<Column>,
    /// The tables whose columns an outer join may pad with NULLs.
    pub padded: Sources,
    /// Spark's join hints, each with the tables of the join input that it applies to.
    pub hints: Vec<(Sources, Strategy)>,
}

impl Sources {
    pub const MOST: usize = u64::BITS as usize;

    pub fn only(source: usize) -> Sources {
        Sources(1 << source)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_within(self, other: Sources) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn overlaps(self, other: Sources) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Sources::MOST - self.0.leading_zeros() as usize).filter(move |&source| self.overlaps(Sources::only(source)))
    }
}

impl BitOr for Sources {
    type Output = Sources;

    fn bitor(self, other: Sources) -> Sources {
        Sources(self.0 | other.0)
    }
}

impl Index<ColumnId> for Catalog {
    type Output = Column;

    fn index(&self, id: ColumnId) -> &Column {
        &self.columns[id.0]
    }
}

impl Catalog {
    /// The rows of all the tables. A table counts once for each time that the query names it.
    pub fn input_rows(&self) -> u64 {
        self.sources.iter().map(|source| source.table.row_count()).sum()
    }

    /// Adds a mention of a table and returns its index. If a subquery has already used the alias, a number is appended.
    pub fn add_source(&mut self, alias: &str, table: Rc<NamedTable>) -> usize {
        let source = self.sources.len();
        let alias = if self.find(alias).is_some() { format!("{alias}_{}", source + 1) } else { alias.to_owned() };
        let add = |(at, name)| self.add(name, Sources::only(source), Origin::Stored { source, at });
        let columns = table.columns().into_iter().enumerate().map(add).collect();
        self.sources.push(TableMention { alias, table, columns, is_listed: false });
        source
    }

    pub fn add(&mut self, name: String, sources: Sources, origin: Origin) -> ColumnId {
        self.columns.push(Column { name, sources, origin });
        ColumnId(self.columns.len() - 1)
    }

    pub fn find(&self, alias: &str) -> Option<usize> {
        self.sources.iter().position(|source| same_name(&source.alias, alias))
    }

    /// Returns a stored column's statistics, or `None` for a computed column.
    pub fn profile(&self, id: ColumnId) -> Option<ColumnProfile> {
        match self[id].origin {
            Origin::Stored { source, at } => Some(self.sources[source].table.profile(at)),
            Origin::Computed(_) => None,
        }
    }

    /// Returns a notice that explains why a column has the type text, if only a few of its cells are the cause.
    pub fn odd_cell_notice(&self, id: ColumnId) -> Option<Phrase> {
        self.stored(id).and_then(|(table, at)| table.odd_cell_notice(at))
    }

    /// Returns the table that a column is read from and its index in that table, or `None` for a computed column.
    pub fn stored(&self, id: ColumnId) -> Option<(&NamedTable, usize)> {
        let Origin::Stored { source, at } = self[id].origin else { return None };
        Some((&self.sources[source].table, at))
    }

    /// Returns the index of the table that a column is read from, or `None` for a computed column.
    pub fn source_of(&self, id: ColumnId) -> Option<usize> {
        if let Origin::Stored { source, .. } = self[id].origin { Some(source) } else { None }
    }

    /// Returns the strategy that is hinted for a join input, or `Auto` if there is no hint.
    pub fn hint_for(&self, input: Sources) -> Strategy {
        self.hints.iter().find(|(sources, _)| *sources == input).map_or(Strategy::Auto, |&(_, strategy)| strategy)
    }

    pub fn is_never_null(&self, expr: &Expr) -> bool {
        let is_whole = |id| !self[id].sources.overlaps(self.padded) && self.profile(id).is_some_and(|it| it.nulls == 0);
        expr.column().is_some_and(is_whole)
    }

    pub fn sources_of(&self, expr: &Expr) -> Sources {
        match expr {
            Expr::Column(id) => self[*id].sources,
            Expr::Literal(_) | Expr::Outer(_) => Sources::default(),
            Expr::Call(_, operands) => {
                operands.iter().fold(Sources::default(), |all, each| all | self.sources_of(each))
            }
        }
    }

    /// If a predicate compares an expression on one join input with an expression on the other, returns the comparison
    /// with the left input's operand first.
    pub fn across<'a>(&self, predicate: &'a Expr, inputs: Both<Sources>) -> Option<(Comparator, Both<&'a Expr>)> {
        let (comparator, left, right) = predicate.comparison()?;
        let side_of = |operand| {
            let sources = self.sources_of(operand);
            Side::BOTH.into_iter().find(|&side| !sources.is_empty() && sources.is_within(inputs[side]))
        };
        match (side_of(left)?, side_of(right)?) {
            (Side::Left, Side::Right) => Some((comparator, Both { left, right })),
            (Side::Right, Side::Left) => Some((comparator.mirrored(), Both { left, right }.swapped())),
            _ => None,
        }
    }

    /// Returns the join key: the operands of each predicate that is an equality between the two inputs.
    pub fn key<'a>(&self, on: &'a [Predicate], inputs: Both<Sources>) -> Vec<Both<&'a Expr>> {
        let across = on.iter().filter_map(|predicate| self.across(&predicate.expr, inputs));
        across.filter(|(comparator, _)| *comparator == Comparator::Equal).map(|(_, sides)| sides).collect()
    }

    pub fn kind(&self, expr: &Expr) -> Type {
        let (op, operands) = match expr {
            Expr::Column(id) | Expr::Outer(id) => {
                return match self[*id].origin {
                    Origin::Stored { source, at } => self.sources[source].table.column_type(at).kind,
                    Origin::Computed(kind) => kind,
                };
            }
            Expr::Literal(value) => return value.kind(),
            Expr::Call(op, operands) => (*op, operands),
        };
        match op {
            Op::Compare(_) | Op::And | Op::Or | Op::Not | Op::IsNull | Op::Is(_) => Type::Boolean,
            Op::In | Op::Between | Op::Like { .. } => Type::Boolean,
            Op::Cast(to) => to.kind,
            Op::Concatenate => Type::Text,
            Op::Divide | Op::Extract(_) | Op::Aggregate { function: Aggregate::Average, .. } => Type::Decimal,
            Op::DatePart(_) | Op::Aggregate { function: Aggregate::Count, .. } => Type::Integer,
            Op::DateTrunc(_) => Type::Timestamp,
            Op::Add | Op::Subtract | Op::Multiply | Op::DivideWhole | Op::Remainder => {
                let (left, right) = (self.kind(&operands[0]), self.kind(&operands[1]));
                let number = left.common(right).filter(|kind| kind.is_number());
                number.or_else(|| dates::result_type(op, left, right)).unwrap_or(Type::Unknown)
            }
            Op::Case => self.common_kind(operands.iter().skip(1).step_by(2).chain(operands.last())),
            Op::Function(function) if function.signature().result != Type::Unknown => function.signature().result,
            Op::Negate | Op::Coalesce | Op::Function(_) | Op::Aggregate { .. } => self.common_kind(operands),
        }
    }

    /// Whether a column was declared as CHAR(n).
    pub fn is_padded(&self, id: ColumnId) -> bool {
        let mut padded = self.stored(id).into_iter().flat_map(|(table, _)| &table.definition.padded);
        padded.any(|name| same_name(name, &self[id].name))
    }

    /// Returns the expressions' common type. The binder has checked that they have one.
    pub fn common_kind<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Type {
        exprs.into_iter().map(|expr| self.kind(expr)).try_fold(Type::Unknown, Type::common).unwrap_or(Type::Unknown)
    }

    /// Returns an expression's type, with a decimal's precision and scale if they are known. Spark's hash of a decimal
    /// depends on them.
    pub fn sized_type(&self, expr: &Expr) -> ColumnType {
        match (expr, self.kind(expr)) {
            (&Expr::Column(id), Type::Decimal) => {
                self.profile(id).map_or(Type::Decimal.into(), ColumnProfile::sized_type)
            }
            (&Expr::Call(Op::Cast(to), _), _) => to,
            (_, kind) => kind.into(),
        }
    }
}
