use super::*;
use crate::app::work::Reply;

#[test]
fn a_large_run_goes_to_a_worker_and_opens_at_the_step_asked_for_meanwhile() {
    let mut tab = Tab::at("");
    assert!(tab.load(LARGE).act(Action::Seek(40)).state.session.is_running());
    assert_eq!(tab.finish(Lane::Run).step(), 40);
    assert_eq!((tab.workers.len(), tab.run_ends), (0, vec![Ok(())]));
}

#[test]
fn cancel_or_another_scenario_stops_the_worker() {
    for action in [Action::Cancel, Action::Undo] {
        let mut tab = Tab::at("");
        tab.load(LARGE).act(action);
        assert!(tab.workers.is_empty() && matches!(tab.run_ends[..], [Err(_)]));
    }
}

#[test]
fn a_worker_that_fails_is_told_of_and_the_run_can_be_tried_again() {
    let mut tab = Tab::at("");
    tab.load(LARGE).act(Action::Reply(Lane::Run, Reply::Failed));
    assert_eq!(tab.state.session.excuse(), Reply::Failed.failure().message);
    assert!(tab.act(Action::RunAgain).finish(Lane::Run).state.session.run().is_some());
}

#[test]
fn compare_counts_in_its_own_worker_until_it_is_done_or_left() {
    let mut tab = Tab::at("");
    tab.load(LARGE).finish(Lane::Run).act(Action::Show(View::Compare));
    // The later rounds find where the winner changes.
    while tab.workers.contains_key(&Lane::Compare) {
        tab.finish(Lane::Compare);
    }
    assert!(tab.state.compare.comparison.as_ref().unwrap().is_done() && tab.workers.is_empty());
    assert!(tab.act(Action::RunAgain).workers.contains_key(&Lane::Compare));
    assert!(tab.act(Action::Show(View::Watch)).workers.is_empty());
}

#[test]
fn cancel_stops_the_playing() {
    assert!(!Tab::at("").load(LARGE).act(Action::TogglePlay).act(Action::Cancel).state.player.is_playing);
}

#[test]
fn a_missing_script_is_not_put_down_to_memory() {
    let mut tab = Tab::at("");
    let excuse = tab.load(LARGE).act(Action::Reply(Lane::Run, Reply::Missing)).state.session.excuse();
    assert!(excuse.plain(Language::English).contains("Reload the page"));
}
