//! What a scenario says by itself, worked out with none of the engine's code.

use crate::data::hash::HashFunction;
use crate::data::hash::murmur::{Tail, murmur3};
use crate::data::{Both, Cell, Side};
use crate::scenario::{BloomOptions, Family, Scenario, Source, TableSpec};
use std::collections::BTreeMap;

/// A Bloom filter's hash functions are Murmur3 with the seeds from this one on.
const BLOOM_SEED: u32 = 1_000;

/// By its place in the table, the key of each row that passes the filter. Keys compare as the join compares them.
pub fn keys(scenario: &Scenario) -> Both<BTreeMap<u32, Cell>> {
    let rows = Both::new(|side| rows(&scenario.tables[side]));
    let has_text = |side: Side| {
        let column = scenario.tables[side].key_column();
        rows[side].iter().any(|row| matches!(row[column], Cell::Text(_)))
    };
    let as_text = scenario.algorithm().family() == Family::Hadoop || Side::BOTH.into_iter().any(has_text);
    Both::new(|side| {
        let table = &scenario.tables[side];
        let passes =
            |row: &[Cell]| table.filter.iter().all(|filter| row[filter.column].written() == filter.equals.written());
        let key = |row: &[Cell]| match &row[table.key_column()] {
            Cell::Integer(integer) if as_text => Cell::Text(integer.to_string().into()),
            cell => cell.clone(),
        };
        (0..).zip(&rows[side]).filter(|(_, row)| passes(row)).map(|(at, row)| (at, key(row))).collect()
    })
}

/// The same for every row, as if there were no filter.
pub fn unfiltered_keys(scenario: &Scenario) -> Both<BTreeMap<u32, Cell>> {
    keys(&scenario.on(Both::new(|side| TableSpec { filter: None, ..scenario.tables[side].clone() })))
}

fn rows(table: &TableSpec) -> Vec<Vec<Cell>> {
    match &table.source {
        Source::Rows(grid) => grid.rows.clone(),
        Source::Generated(generator) => {
            generator.key_column().into_iter().zip(0..).map(|(id, row)| [id, row].map(Cell::Integer).into()).collect()
        }
    }
}

pub fn keys_match(one: &Cell, other: &Cell) -> bool {
    one == other && *one != Cell::Null
}

/// The result by a plain nested loop, in order.
pub fn joined_rows(scenario: &Scenario) -> Vec<(u32, u32)> {
    let keys = keys(scenario);
    let mut pairs = Vec::new();
    for (&left, left_key) in &keys.left {
        for (&right, right_key) in &keys.right {
            if keys_match(left_key, right_key) {
                pairs.push((left, right));
            }
        }
    }
    pairs
}

/// A hash join's function at a level, where each level before it split the keys `fanout` ways.
pub fn hash(function: HashFunction, key: &Cell, level: u32, fanout: u32) -> i128 {
    match (function, key) {
        (HashFunction::Murmur, _) => murmur(key, level).into(),
        (HashFunction::Mod, Cell::Integer(key)) => i128::from(*key).div_euclid(i128::from(fanout).pow(level)),
        (HashFunction::Mod, _) => panic!("mod was not refused for {key:?}"),
    }
}

pub fn bloom_bits(filter: BloomOptions, key: &Cell) -> Vec<u32> {
    (0..filter.hashes).map(|function| murmur(key, BLOOM_SEED + function) % filter.bits).collect()
}

/// Whether a filter made of the left table's keys lets a key through.
pub fn bloom_filter<'a>(filter: BloomOptions, left: impl Iterator<Item = &'a Cell>) -> impl Fn(&Cell) -> bool {
    let mut is_set = vec![false; filter.bits as usize];
    for bit in left.filter(|key| **key != Cell::Null).flat_map(|key| bloom_bits(filter, key)) {
        is_set[bit as usize] = true;
    }
    move |key| bloom_bits(filter, key).iter().all(|&bit| is_set[bit as usize])
}

fn murmur(key: &Cell, seed: u32) -> u32 {
    match key {
        Cell::Integer(integer) => murmur3(&integer.to_le_bytes(), seed, Tail::Standard),
        Cell::Text(text) => murmur3(text.as_bytes(), seed, Tail::Standard),
        Cell::Null => panic!("a null key is never hashed"),
    }
}
