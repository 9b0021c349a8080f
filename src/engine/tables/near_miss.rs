//! When no keys match, what would have: another letter case, leading zeros, another column.

use super::Table;
use crate::data::{Both, Side};
use crate::scenario::Source;
use crate::text::{Notice, Phrase};
use std::collections::{BTreeSet, HashSet};

/// A hint needs only a look at the top of each column.
const SAMPLE_ROWS: usize = 2_000;
const SAMPLE_COLUMNS: usize = 12;

type Loosen = fn(&str) -> String;
type Hint = fn(String, String) -> Notice;

const LOOSER_MATCHES: [(Hint, Loosen); 3] = [
    (|left, right| Notice::WouldMatchCase { left, right }, str::to_lowercase),
    (|left, right| Notice::WouldMatchSpaces { left, right }, |text| text.trim().to_owned()),
    (|left, right| Notice::WouldMatchZeros { left, right }, |text| text.trim_start_matches('0').to_owned()),
];

pub fn explain(tables: &Both<Table>) -> Option<Phrase> {
    if Side::BOTH.iter().any(|&side| tables[side].selected_count() == 0) {
        return None;
    }
    let keys = Both::new(|side| sample(&tables[side], tables[side].spec.key_column()));
    let looser = LOOSER_MATCHES.iter().find_map(|&(notice, loosen)| {
        let right: HashSet<String> = keys.right.iter().map(|key| loosen(key)).collect();
        let left = keys.left.iter().find(|key| right.contains(&loosen(key)))?;
        Some(notice(left.clone(), keys.right.iter().find(|key| loosen(key) == loosen(left))?.clone()).phrase())
    });
    Some(looser.or_else(|| other_columns(tables)).unwrap_or_else(|| Notice::NothingMatches.phrase()))
}

/// The pair of columns that share the most values.
fn other_columns(tables: &Both<Table>) -> Option<Phrase> {
    let columns = Both::new(|side| {
        let table = &tables[side];
        // A generated table's key is always its first column.
        let choices = if matches!(table.spec.source, Source::Generated(_)) { 1 } else { SAMPLE_COLUMNS };
        (0..table.columns.len().min(choices)).map(|column| sample(table, column)).collect::<Vec<_>>()
    });
    let pairs = (0..columns.left.len()).flat_map(|left| (0..columns.right.len()).map(move |right| (left, right)));
    let shared = |&(left, right): &(usize, usize)| columns.left[left].intersection(&columns.right[right]).count();
    let (left, right) = pairs.rev().max_by_key(shared).filter(|pair| shared(pair) > 0)?;
    let name = |table: &Table, column: usize| format!("{}.{}", table.spec.name, table.columns[column]);
    Some(Notice::WouldMatchColumns { left: name(&tables.left, left), right: name(&tables.right, right) }.phrase())
}

fn sample(table: &Table, column: usize) -> BTreeSet<String> {
    let rows = table.selected().take(SAMPLE_ROWS);
    rows.filter_map(|row| table.cell(row, column).written().map(String::from)).collect()
}

#[cfg(test)]
mod tests {
    use crate::engine::tables::{KeyOrder, Tables};
    use crate::scenario::{NoFiles, Scenario};
    use crate::text::{Notice, Phrase};
    use serde_json::{Value, json};

    fn keys(keys: Value) -> Value {
        let rows: Vec<Value> = keys.as_array().unwrap().iter().map(|key| json!([key])).collect();
        json!({"columns": ["id"], "key": "id", "rows": rows})
    }

    fn first_notice(left: Value, right: Value) -> Option<Phrase> {
        let scenario = json!({"algorithm": "sort-merge", "frames": 3, "left": left, "right": right});
        Tables::new(&Scenario::from_value(&scenario, &NoFiles).unwrap(), KeyOrder::ByType)
            .unwrap()
            .notices
            .into_iter()
            .next()
    }

    #[test]
    fn names_two_keys_that_nearly_match() {
        for (left, right, expected) in [
            (json!(["x", "k"]), json!(["K"]), Notice::WouldMatchCase { left: "k".into(), right: "K".into() }.phrase()),
            (
                json!(["K "]),
                json!(["y", "K"]),
                Notice::WouldMatchSpaces { left: "K ".into(), right: "K".into() }.phrase(),
            ),
            (
                json!([7, null]),
                json!(["007"]),
                Notice::WouldMatchZeros { left: "7".into(), right: "007".into() }.phrase(),
            ),
        ] {
            assert_eq!(first_notice(keys(left), keys(right)), Some(expected));
        }
    }

    #[test]
    fn names_the_columns_that_share_the_most_values() {
        let left = json!({"columns": ["id", "size", "code"], "key": "id", "rows": [[1, 7, 7], [2, 0, 8]]});
        let expected = Notice::WouldMatchColumns { left: "R.code".into(), right: "S.id".into() }.phrase();
        assert_eq!(first_notice(left, keys(json!([7, 8]))), Some(expected));
    }

    #[test]
    fn never_suggests_a_column_that_cannot_be_the_key() {
        let generated = |offset: u32| json!({"generate": {"rows": 4, "offset": offset}});
        assert_eq!(first_notice(generated(0), generated(100)), Some(Notice::NothingMatches.phrase()));
    }

    #[test]
    fn nulls_are_not_shared_values() {
        assert_eq!(first_notice(keys(json!([1, null])), keys(json!([2, null]))), Some(Notice::NothingMatches.phrase()));
    }

    #[test]
    fn says_nothing_where_a_key_matches_or_a_table_is_empty() {
        assert_eq!(first_notice(keys(json!(["k", "T"])), keys(json!(["K", "T"]))), None);
        assert_eq!(first_notice(keys(json!([])), keys(json!([1]))), None);
    }
}
