//! The tables that a query names, and every column that it reads or makes.

use super::expr::{Expr, Function, Op, Term};
use crate::data::{Both, Side, Type, same_name};
use crate::scenario::{Comparator, NamedTable, Profile};
use serde::{Deserialize, Serialize};
use std::ops::{BitOr, Index};
use std::rc::Rc;

/// A column keeps its id wherever it goes in the plan, so moving an operator renumbers nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColumnId(usize);

/// A set of the query's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sources(u8);

/// One mention of a table.
pub struct Source {
    pub alias: String,
    pub table: Rc<NamedTable>,
    pub columns: Vec<ColumnId>,
}

pub struct Column {
    pub name: String,
    /// The tables that its values come from.
    pub sources: Sources,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Stored { source: usize, at: usize },
    Computed(Type),
}

#[derive(Default)]
pub struct Catalog {
    pub sources: Vec<Source>,
    columns: Vec<Column>,
    /// The tables that an outer join may put nulls in place of.
    pub padded: Sources,
}

impl Sources {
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
        (0..u8::BITS as usize).filter(move |&source| self.overlaps(Sources::only(source)))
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
    /// An alias that a subquery has used already gets a number.
    pub fn add_source(&mut self, alias: &str, table: Rc<NamedTable>) -> usize {
        let source = self.sources.len();
        let alias = if self.find(alias).is_some() { format!("{alias}_{}", source + 1) } else { alias.to_owned() };
        let add = |(at, name)| self.add(name, Sources::only(source), Origin::Stored { source, at });
        let columns = table.columns().into_iter().enumerate().map(add).collect();
        self.sources.push(Source { alias, table, columns });
        source
    }

    pub fn add(&mut self, name: String, sources: Sources, origin: Origin) -> ColumnId {
        self.columns.push(Column { name, sources, origin });
        ColumnId(self.columns.len() - 1)
    }

    pub fn find(&self, alias: &str) -> Option<usize> {
        self.sources.iter().position(|source| same_name(&source.alias, alias))
    }

    /// Nothing for a column that the query makes.
    pub fn profile(&self, id: ColumnId) -> Option<Profile> {
        match self[id].origin {
            Origin::Stored { source, at } => Some(self.sources[source].table.profile(at)),
            Origin::Computed(_) => None,
        }
    }

    pub fn is_never_null(&self, expr: &Expr) -> bool {
        let is_whole = |id| !self[id].sources.overlaps(self.padded) && self.profile(id).is_some_and(|it| it.nulls == 0);
        expr.column().is_some_and(is_whole)
    }

    pub fn sources_of(&self, expr: &Expr) -> Sources {
        match expr {
            Expr::Column(id) => self[*id].sources,
            Expr::Literal(_) => Sources::default(),
            Expr::Call(_, operands) => {
                operands.iter().fold(Sources::default(), |all, each| all | self.sources_of(each))
            }
        }
    }

    /// A comparison of something from each of a join's inputs, with the left input's first.
    pub fn across<'a>(&self, term: &'a Expr, inputs: Both<Sources>) -> Option<(Comparator, Both<&'a Expr>)> {
        let (comparator, left, right) = term.comparison()?;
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

    /// Those of a join's terms that are equalities across it. They are its key.
    pub fn key<'a>(&self, on: &'a [Term], inputs: Both<Sources>) -> Vec<Both<&'a Expr>> {
        let across = on.iter().filter_map(|term| self.across(&term.expr, inputs));
        across.filter(|(comparator, _)| *comparator == Comparator::Equal).map(|(_, sides)| sides).collect()
    }

    pub fn kind(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Column(id) => match self[*id].origin {
                Origin::Stored { source, at } => self.sources[source].table.profile(at).kind,
                Origin::Computed(kind) => kind,
            },
            Expr::Literal(value) => value.kind(),
            Expr::Call(op, operands) => match op {
                Op::Compare(_) | Op::And | Op::Or | Op::Not | Op::IsNull | Op::In | Op::Between | Op::Like => {
                    Type::Truth
                }
                Op::Cast(kind) => *kind,
                Op::Divide | Op::Aggregate { function: Function::Average, .. } => Type::Decimal,
                Op::Aggregate { function: Function::Count, .. } => Type::Integer,
                Op::Add | Op::Subtract | Op::Multiply | Op::DivideWhole | Op::Remainder | Op::Negate => {
                    self.widest(operands)
                }
                Op::Coalesce | Op::Aggregate { .. } => self.widest(operands),
            },
        }
    }

    fn widest(&self, operands: &[Expr]) -> Type {
        operands.iter().map(|operand| self.kind(operand)).max().unwrap_or(Type::Unknown)
    }
}
