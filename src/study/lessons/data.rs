//! The course's tables, and the notation that lessons are written in, which is far smaller in the page than code.

use crate::data::{Cell, Side};
use crate::scenario::{NoFiles, Scenario};
use serde_json::{Map, Value};

/// A table, and how many of its rows to take. It is written as its name, its columns and its rows, with commas between
/// cells. An empty cell is null, and the first column is the key unless an edit says otherwise.
pub type Table = (&'static str, u8);

/// A table that edits describe in full.
pub const GENERATED: Table = ("", 0);

pub const CUSTOMERS: &str = "customers id,name 1,Ada 2,Bo 3,Cleo 4,Dev 5,Eve 6,Finn 7,Gus 8,Hana 9,Ivo";
pub const SHUFFLED_CUSTOMERS: &str = "customers id,name 5,Eve 2,Bo 8,Hana 1,Ada 7,Gus 4,Dev 10,Jin 6,Finn 9,Ivo 3,Cleo";
pub const MOSTLY_EVEN_CUSTOMERS: &str = "customers id,name 1,Ada 2,Bo 3,Cleo 4,Dev 6,Finn 8,Hana";

/// The first 4, 6 and 8 rows are each half even and half odd, so that `mod` splits them evenly.
pub const ORDERS: &str = "orders cust,item 2,lamp 4,desk 1,pen 3,mug 2,rug 5,sofa 8,vase 7,bed 6,fan 1,clock";
pub const ALTERNATING_ORDERS: &str = "orders cust,item 1,lamp 2,desk 1,pen 2,mug 1,rug 2,sofa 1,vase 2,bed";
pub const SKEWED_ORDERS: &str = "orders cust,item 1,lamp 1,desk 2,pen 1,mug 1,rug 1,sofa 3,vase 1,bed 1,fan";
pub const REFERRED_ORDERS: &str = "orders referrer,item,buyer ,lamp,2 7,desk,5 ,pen,1 ,mug,8 2,rug,3 ,sofa,6";
pub const DATED_ORDERS: &str =
    "orders cust,item,month 2,lamp,Jan 4,desk,Jan 1,pen,Jan 3,mug,Jan 2,rug,Feb 1,sofa,Feb 4,vase,Mar 3,bed,Mar";

// Orders and payment cards both repeat a customer, which is what makes a merge rewind.
pub const PAIRED_ORDERS: &str = "orders cust,item 2,lamp 2,desk 3,pen 5,mug 7,rug 7,sofa";
pub const PAIRED_CARDS: &str = "cards owner,card 2,visa 2,amex 4,gift 5,debit 7,store 8,fuel";
pub const TRIPLE_ORDERS: &str = "orders cust,item 1,lamp 1,desk 1,pen 2,mug";
pub const TRIPLE_CARDS: &str = "cards owner,card 1,visa 1,amex 1,debit 2,visa";
pub const HOT_ORDERS: &str = "orders cust,item 3,lamp 1,desk 3,pen 2,mug 3,rug 4,sofa";
pub const HOT_CARDS: &str = "cards owner,card 3,visa 2,gift 3,amex 4,store 3,debit 1,fuel";

pub const ITEMS: &str =
    "items id,name,price,code 1,lamp,25,10 2,pen,3,20 3,desk,90,10 4,kite,12,40 5,mug,8,30 6,rug,45,10";
pub const CATEGORIES: &str = "categories code,name 10,home 20,office 30,kitchen";

/// The tables after each list of edits in turn.
///
/// An edit is `path=value`, with a path into the scenario's JSON; no value removes the field. `both.` stands for `left.`
/// and `right.`, and an option needs no `options.`. The edit `swap` exchanges the tables.
pub fn scenario(tables: [Table; 2], edits: &[&str]) -> Scenario {
    let mut root = Map::new();
    let mut tables = tables.map(table);
    for edit in edits.iter().flat_map(|edits| edits.split(' ')) {
        let Some((path, word)) = edit.split_once('=') else {
            assert!(edit == "swap");
            tables.swap(0, 1);
            continue;
        };
        match path.split_once('.') {
            Some((owner, path)) => {
                for side in Side::BOTH.into_iter().filter(|side| owner != side.other().field()) {
                    set(&mut tables[side as usize], path, word);
                }
            }
            None if matches!(path, "algorithm" | "frames") => set(&mut root, path, word),
            None => set(child(&mut root, "options"), path, word),
        }
    }
    for (side, table) in Side::BOTH.into_iter().zip(tables) {
        root.insert(side.field().into(), table.into());
    }
    let Ok(scenario) = Scenario::from_value(&root.into(), &NoFiles) else { unreachable!("every lesson is tested") };
    scenario
}

fn table((text, rows): Table) -> Map<String, Value> {
    let mut table = Map::new();
    let mut words = text.split(' ');
    if let (Some(name), Some(columns)) = (words.next(), words.next()) {
        let cells = |row: &str| row.split(',').map(value).collect::<Value>();
        let columns = cells(columns);
        table.insert("name".into(), name.into());
        table.insert("key".into(), columns[0].clone());
        table.insert("columns".into(), columns);
        table.insert("rows".into(), words.take(rows.into()).map(cells).collect());
    }
    table
}

fn set(object: &mut Map<String, Value>, path: &str, word: &str) {
    if let Some((name, path)) = path.split_once('.') {
        set(child(object, name), path, word);
    } else if word.is_empty() {
        // Rebuilt, as removing from a map would add its rebalancing code to the page.
        for (name, value) in std::mem::take(object).into_iter().filter(|(name, _)| name != path) {
            object.insert(name, value);
        }
    } else {
        object.insert(path.into(), value(word));
    }
}

fn child<'a>(object: &'a mut Map<String, Value>, name: &str) -> &'a mut Map<String, Value> {
    object.entry(name).or_insert(Map::new().into()).as_object_mut().expect("a path leads through objects")
}

fn value(word: &str) -> Value {
    match Cell::typed(word) {
        Cell::Null => Value::Null,
        Cell::Integer(integer) => integer.into(),
        Cell::Text(_) => word.parse::<bool>().map_or_else(|_| word.into(), Value::Bool),
    }
}
