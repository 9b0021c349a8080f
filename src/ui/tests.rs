//! What could differ in WebAssembly: 32-bit sizes and the vectorised comparison.

use crate::data::Side;
use crate::engine;
use crate::replay::Run;
use crate::scenario::{NoFiles, Scenario, Source, link};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn version_1_links_give_the_same_scenarios_and_keys_as_on_any_machine() {
    let fixtures: Vec<Value> = serde_json::from_str(include_str!("../../tests/fixtures/v1/links.json")).unwrap();
    for fixture in fixtures {
        let scenario = link::unpack(fixture["link"].as_str().unwrap()).unwrap();
        assert_eq!(scenario.to_value(), fixture["scenario"]);
        assert_eq!(link::unpack(&link::pack(&scenario).unwrap()).unwrap(), scenario);
        for side in Side::BOTH {
            if let Source::Generated(generator) = scenario.tables[side].source {
                assert_eq!(Value::from(generator.key_column()), fixture["keys"][side.field()]);
            }
        }
    }
}

#[wasm_bindgen_test]
fn the_quick_comparison_finds_a_key_anywhere_on_a_page_of_any_length() {
    for rows_per_page in 1..40 {
        let table = json!({"generate": {"rows": 41}, "rows_per_page": rows_per_page});
        let scenario = json!({"algorithm": "block-nested-loop", "frames": 3, "left": table, "right": table});
        let by_row = Run::new(Scenario::from_value(&scenario, &NoFiles).unwrap()).unwrap();
        let counted = engine::execute(&by_row.scenario, &by_row.tables, 0, &|_| ()).unwrap();
        assert_eq!((counted.results.len(), counted.counters), (41, by_row.outcome.counters));
    }
}
