//! How keys compare: as numbers where both key columns hold only numbers, and else as text.

use super::{Key, Table, intern};
use crate::data::{Both, Cell, KeyValue, Number, Side, shortest_decimal};
use crate::text::{Notice, Phrase};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum KeyOrder {
    /// As numbers where both key columns hold only those, and else as text.
    ByType,
    AsText,
}

/// The narrowest kind of value that covers a key column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Nulls,
    Integers,
    Decimals,
    Texts,
}

/// The distinct keys of both tables, in order.
#[derive(Clone, Serialize, Deserialize)]
pub enum Interned {
    Integers(Vec<i64>),
    /// Each is an integer if it is whole, and else its shortest text.
    Numbers(#[serde(with = "as_written")] Vec<Cell>),
    Texts(Vec<String>),
}

/// A cell's own serialised form is JSON's, which a worker's reply cannot read back.
mod as_written {
    use crate::data::Cell;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(cells: &[Cell], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(cells.iter().map(|cell| cell.written().unwrap_or_default()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Cell>, D::Error> {
        Ok(Vec::<String>::deserialize(deserializer)?.iter().map(|text| Cell::typed(text)).collect())
    }
}

impl Interned {
    /// Fills in both tables' keys, with a notice if one table's numbers have to be taken as text.
    pub fn new(sides: &mut Both<Table>, order: KeyOrder) -> (Interned, Option<Phrase>) {
        let kinds = Both::new(|side| kind(&sides[side]));
        let interned = match (order, kinds.left.max(kinds.right)) {
            (KeyOrder::AsText, _) | (_, Kind::Texts) => {
                Interned::Texts(intern(sides, |cell| cell.written().map(Cow::into_owned)))
            }
            (_, Kind::Decimals) => Interned::Numbers(intern(sides, Number::of).iter().map(Number::to_cell).collect()),
            (_, Kind::Integers | Kind::Nulls) => {
                Interned::Integers(intern(sides, |cell| if let Cell::Integer(key) = cell { Some(*key) } else { None }))
            }
        };
        let is_demoted =
            |side: &Side| matches!(kinds[*side], Kind::Integers | Kind::Decimals) && kinds[side.other()] == Kind::Texts;
        let name = |side: Side| sides[side].spec.name.clone();
        let notice = |side| Notice::ComparedAsText { numbers: name(side), texts: name(side.other()) }.phrase();
        (interned, Side::BOTH.into_iter().find(is_demoted).map(notice))
    }

    pub fn are_integers(&self) -> bool {
        match self {
            Interned::Integers(_) => true,
            Interned::Numbers(keys) => keys.iter().all(|key| matches!(key, Cell::Integer(_))),
            Interned::Texts(_) => false,
        }
    }

    pub fn value(&self, key: Key) -> KeyValue<'_> {
        let at = key as usize - 1;
        match self {
            Interned::Integers(keys) => KeyValue::Integer(keys[at]),
            Interned::Numbers(keys) => match &keys[at] {
                Cell::Integer(integer) => KeyValue::Integer(*integer),
                Cell::Text(text) => KeyValue::Text(text),
                Cell::Null => unreachable!("a null is not interned"),
            },
            Interned::Texts(keys) => KeyValue::Text(&keys[at]),
        }
    }
}

fn kind(table: &Table) -> Kind {
    let of_cell = |cell: Cow<Cell>| match &*cell {
        Cell::Null => Kind::Nulls,
        Cell::Integer(_) => Kind::Integers,
        Cell::Text(text) if shortest_decimal(text).is_some() => Kind::Decimals,
        Cell::Text(_) => Kind::Texts,
    };
    table.key_cells().map(of_cell).max().unwrap_or(Kind::Nulls)
}
