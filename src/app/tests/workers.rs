use super::*;
use crate::app::work::Work;
use crate::properties::{any_scenario, for_all, written};
use crate::scenario::Scenario;
use crate::study::lessons;
use serde_json::json;

#[test]
fn a_large_run_goes_to_a_worker_and_opens_at_the_step_asked_for_meanwhile() {
    let mut tab = BrowserTab::at("");
    assert!(tab.load(LARGE).act(Action::Seek(40)).state.session.is_running());
    assert_eq!(tab.finish(WorkerSlot::Run).step(), 40);
    assert_eq!((tab.workers.len(), tab.run_ends), (0, vec![Ok(())]));
}

#[test]
fn cancel_or_another_scenario_stops_the_worker() {
    for action in [Action::Cancel, Action::Undo] {
        let mut tab = BrowserTab::at("");
        tab.load(LARGE).act(action);
        assert!(tab.workers.is_empty() && matches!(tab.run_ends[..], [Err(_)]));
    }
}

#[test]
fn a_worker_that_fails_is_reported_and_the_run_can_be_tried_again() {
    let mut tab = BrowserTab::at("");
    tab.load(LARGE).act(Action::Reply(WorkerSlot::Run, Reply::Failed));
    assert_eq!(tab.state.session.sentence(), Reply::Failed.failure().message);
    assert!(tab.act(Action::RunAgain).finish(WorkerSlot::Run).state.session.join_run().is_some());
}

#[test]
fn compare_counts_in_its_own_worker_until_it_is_done_or_left() {
    let mut tab = BrowserTab::at("");
    tab.load(LARGE).finish(WorkerSlot::Run).act(Action::Show(View::Compare));
    // The later rounds find where the winner changes.
    while tab.workers.contains_key(&WorkerSlot::Compare) {
        tab.finish(WorkerSlot::Compare);
    }
    assert!(tab.state.compare.comparison.as_ref().unwrap().is_done() && tab.workers.is_empty());
    assert!(tab.act(Action::RunAgain).workers.contains_key(&WorkerSlot::Compare));
    assert!(tab.act(Action::Show(View::Watch)).workers.is_empty());
}

#[test]
fn cancel_stops_the_playing() {
    assert!(!BrowserTab::at("").load(LARGE).act(Action::TogglePlay).act(Action::Cancel).state.player.is_playing);
}

#[test]
fn a_missing_script_is_not_blamed_on_memory() {
    let mut tab = BrowserTab::at("");
    let excuse = tab.load(LARGE).act(Action::Reply(WorkerSlot::Run, Reply::Missing)).state.session.sentence();
    assert!(excuse.plain(Language::English).contains("Reload the page"));
}

#[test]
fn compare_waits_for_the_worker_to_size_the_tables_and_asks_no_more_of_refused_ones() {
    let one_key =
        LARGE.replace(r#""rows": 1500"#, r#""rows": 9000, "distinct": 1"#).replace("600", r#"600, "distinct": 1"#);
    let mut tab = BrowserTab::at("");
    assert!(tab.load(&one_key).act(Action::Show(View::Compare)).state.compare.comparison.is_none());
    tab.finish(WorkerSlot::Run).act(Action::ToggleData);
    assert!(tab.state.session.sizes.is_none() && tab.workers.is_empty());
    assert!(
        tab.load(LARGE)
            .act(Action::Show(View::Compare))
            .finish(WorkerSlot::Run)
            .workers
            .contains_key(&WorkerSlot::Compare)
    );
}

#[test]
fn a_workers_tables_are_those_that_the_page_would_have_prepared() {
    let rows: Vec<String> = (0..400).map(|row| format!(r#"["{}.5"], [{row}]"#, row % 7)).collect();
    let table = format!(r#"{{"columns": ["k"], "key": "k", "rows": [{}]}}"#, rows.join(","));
    let mut tab = BrowserTab::at("");
    tab.load(&format!(r#"{{"algorithm": "sort-merge", "frames": 9, "left": {table}, "right": {table}}}"#));
    let (sent, own) = (
        tab.finish(WorkerSlot::Run).state.session.join_run().cloned().unwrap(),
        crate::engine::prepare(tab.scenario()).unwrap(),
    );
    let keys = |tables: &crate::engine::tables::Tables| {
        (0..own.key_count() as u32).map(|key| tables.key_cell(key)).collect::<Vec<_>>()
    };
    assert_eq!((keys(&sent.tables), &sent.tables[Side::Right].keys), (keys(&own), &own[Side::Right].keys));
    assert_eq!(sent.tables[Side::Left].spec, own[Side::Left].spec);
}

#[test]
fn a_large_file_is_written_in_a_worker_and_saved_when_it_is_ready() {
    let table = r#"{"generate": {"keys": "cycle", "rows": 400, "distinct": 1}, "rows_per_page": 100}"#;
    let mut tab = BrowserTab::at("");
    tab.load(&format!(r#"{{"algorithm": "hash", "frames": 9, "left": {table}, "right": {table}}}"#))
        .finish(WorkerSlot::Run);
    assert!(
        tab.act(Action::Download(crate::export::download::Download::Result))
            .warning()
            .starts_with("JoinScope is preparing the file")
    );
    let Some(Effect::Download { text, .. }) = tab.finish(WorkerSlot::File).other_effects.pop() else {
        panic!("no file")
    };
    assert_eq!((text.lines().count(), tab.warning().as_str(), tab.workers.len()), (160_001, "", 0));
}

#[test]
fn a_file_of_few_rows_and_many_columns_is_written_in_a_worker_too() {
    let columns: Vec<_> = (0..200).map(|column| format!("c{column}")).collect();
    let rows: Vec<_> = (0..300).map(|key| vec![key; 200]).collect();
    let table = serde_json::json!({"columns": columns, "key": "c0", "rows": rows, "rows_per_page": 100});
    let mut tab = BrowserTab::at("");
    tab.load(&format!(r#"{{"algorithm": "hash", "frames": 9, "left": {table}, "right": {table}}}"#));
    assert!(
        tab.act(Action::Download(crate::export::download::Download::Result))
            .warning()
            .starts_with("JoinScope is preparing the file")
    );
}

fn check_sending(scenario: impl Into<Scenario>) -> usize {
    let request = Request::new(scenario, Work::Run { is_recorded: true });
    let parts: Vec<_> = request.clone().into_parts().collect();
    assert!(Request::from_parts(parts.iter().cloned()) == Some(request));
    parts.len()
}

#[test]
fn a_worker_gets_the_very_scenario_that_the_page_has() {
    for_all(200, any_scenario(), |scenario| _ = check_sending(scenario));
    lessons::queries().for_each(|lesson| _ = check_sending(lesson.scenario()));
}

#[test]
fn a_long_table_is_sent_in_several_parts() {
    let rows: Vec<_> =
        (0..15_001).map(|row| json!([row, if row % 2 == 0 { json!("5") } else { json!(null) }])).collect();
    let table = json!({"columns": ["k", "v"], "key": "k", "rows": rows});
    assert_eq!(check_sending(written(json!({"algorithm": "hash", "frames": 9, "left": table, "right": table}))), 5);
}

#[test]
fn the_page_gets_only_the_first_rows_of_a_very_large_query_and_a_report_gets_them_all() {
    let table = json!({"name": "r", "rows_per_page": 100, "generate": {"rows": 200_001, "columns": {"k": {"distinct": 200_001}}}});
    let json = json!({"sql": "SELECT k, k + 1 FROM r WHERE k >= 200", "frames": 5, "tables": [table]});
    let scenario = Scenario::from_value(&json, &crate::scenario::NoFiles).unwrap();
    let [for_page, for_report] = [true, false].map(|is_recorded| {
        let last = std::cell::RefCell::new(None);
        Request::new(scenario.clone(), Work::Run { is_recorded }).perform(|reply| *last.borrow_mut() = Some(reply));
        last.take().unwrap().queried().unwrap().unwrap()
    });
    assert_eq!([for_page.row_count(), for_report.rows().count() as u32], [199_801; 2]);
    assert!(for_page.rows().eq(for_report.rows().take(100)));
}
