//! A value in a query. Unlike a cell, it has its column's type.

use super::{Cell, shortest_decimal};
use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Null,
    Truth(bool),
    Integer(i64),
    /// Always finite.
    Decimal(f64),
    Text(CompactString),
}

/// Each covers the cells of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    /// Of a column of nulls, which goes with any other.
    Unknown,
    Truth,
    Integer,
    Decimal,
    Text,
}

impl Type {
    pub fn of_cell(cell: &Cell) -> Type {
        match cell {
            Cell::Null => Type::Unknown,
            Cell::Integer(_) => Type::Integer,
            Cell::Text(text) if shortest_decimal(text).and(Value::decimal_in(text)).is_some() => Type::Decimal,
            Cell::Text(_) => Type::Text,
        }
    }

    pub fn of_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Type {
        cells.fold(Type::Unknown, |kind, cell| if kind == Type::Text { kind } else { kind.max(Type::of_cell(cell)) })
    }

    pub fn is_number(self) -> bool {
        matches!(self, Type::Integer | Type::Decimal)
    }

    pub fn compares_with(self, other: Type) -> bool {
        self == other || self.min(other) == Type::Unknown || self.is_number() && other.is_number()
    }
}

impl Value {
    /// A cell of a column of this type.
    pub fn of_cell(cell: &Cell, column: Type) -> Value {
        match (cell, column) {
            (Cell::Null, _) => Value::Null,
            (Cell::Integer(integer), Type::Text) => Value::Text(integer.to_compact_string()),
            (&Cell::Integer(integer), Type::Decimal) => Value::Decimal(integer as f64),
            (&Cell::Integer(integer), _) => Value::Integer(integer),
            (Cell::Text(text), Type::Decimal) => Value::decimal_in(text).unwrap_or(Value::Null),
            (Cell::Text(text), _) => Value::Text(text.clone()),
        }
    }

    pub fn decimal(number: f64) -> Option<Value> {
        // Adding zero makes −0 into 0.
        number.is_finite().then_some(Value::Decimal(number + 0.0))
    }

    pub fn decimal_in(text: &str) -> Option<Value> {
        Value::decimal(text.trim().parse().ok()?)
    }

    pub fn to_cell(&self) -> Cell {
        match self {
            Value::Null => Cell::Null,
            Value::Truth(truth) => Cell::Text(truth.to_compact_string()),
            &Value::Integer(integer) => Cell::Integer(integer),
            Value::Decimal(number) if number.fract() == 0.0 => Cell::Text(format!("{number:.1}").into()),
            Value::Decimal(number) => Cell::Text(number.to_string().into()),
            Value::Text(text) => Cell::Text(text.clone()),
        }
    }

    /// As a cell that a join compares as this value is. Text that looks like a decimal would be taken for the number, so
    /// it gets a last character that no other text ends in, and that changes no order.
    pub fn to_key(&self) -> Cell {
        match self {
            Value::Text(text) if shortest_decimal(text).is_some() => Cell::Text(format!("{text}\0").into()),
            other => other.to_cell(),
        }
    }

    pub fn kind(&self) -> Type {
        match self {
            Value::Null => Type::Unknown,
            Value::Truth(_) => Type::Truth,
            Value::Integer(_) => Type::Integer,
            Value::Decimal(_) => Type::Decimal,
            Value::Text(_) => Type::Text,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Value::Truth(true))
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Value::Integer(integer) => Some(integer as f64),
            Value::Decimal(number) => Some(number),
            _ => None,
        }
    }

    /// Nothing for a null.
    pub fn known(&self) -> Option<&Value> {
        (!self.is_null()).then_some(self)
    }
}

/// Nulls are equal to each other and come first, as GROUP BY and ORDER BY take them.
impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Integer(one), Value::Integer(other)) => one.cmp(other),
            (Value::Text(one), Value::Text(other)) => one.cmp(other),
            (Value::Truth(one), Value::Truth(other)) => one.cmp(other),
            _ => match self.number().zip(other.number()) {
                Some((one, other)) => one.total_cmp(&other),
                None => self.kind().cmp(&other.kind()),
            },
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Null => {}
            Value::Truth(truth) => truth.hash(state),
            Value::Integer(_) | Value::Decimal(_) => self.number().map(f64::to_bits).hash(state),
            Value::Text(text) => text.hash(state),
        }
    }
}
