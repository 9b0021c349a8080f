use super::*;
use crate::study::lessons;

#[test]
fn a_link_opens_its_lesson_step_view_and_language() {
    let tab = BrowserTab::at("#example=grace&step=7&lang=ko");
    assert_eq!(tab.state.session.lesson().unwrap().id, "grace");
    assert_eq!((tab.step(), tab.state.view, tab.state.language), (7, View::Watch, Language::Korean));
    assert_eq!(BrowserTab::at("#example=grace&view=compare").state.view, View::Compare);
}

#[test]
fn steps_are_written_after_a_pause_and_add_no_entry() {
    let mut tab = BrowserTab::at("#example=grace&lang=en");
    tab.wait().act(Action::NEXT).act(Action::NEXT).act(Action::NEXT);
    assert_eq!(tab.history, ["#example=grace&step=1&lang=en"]);
    assert_eq!(tab.wait().history, ["#example=grace&step=3&lang=en"]);
}

#[test]
fn a_changed_scenario_is_written_at_once() {
    let mut tab = BrowserTab::at("#example=grace");
    tab.act(Action::NEXT).change(Change::Frames(7)).change(Change::Frames(8));
    assert_eq!(tab.reloaded().scenario().frames, 8);
    assert!(tab.fragment().contains("&lesson=grace"));
}

#[test]
fn back_returns_to_the_step_at_which_a_lesson_was_left() {
    let mut tab = BrowserTab::at("#example=grace");
    tab.act(Action::Seek(9)).act(Action::Lesson(lessons::find(&lessons::opening().id).unwrap())).back();
    assert_eq!((tab.state.session.lesson().unwrap().id.as_str(), tab.step()), ("grace", 9));
}

#[test]
fn a_setting_put_back_is_the_lesson_again() {
    let mut tab = BrowserTab::at("#example=rewind");
    tab.change(Change::Setting("rewind", false.into())).change(Change::Setting("rewind", true.into()));
    assert_eq!(tab.history, ["#example=rewind&lang=en"]);
}

#[test]
fn a_link_that_does_not_open_says_why_and_stays_until_the_user_moves_on() {
    for link in ["#example=nothing", "#s=damaged", "#saved"] {
        let mut tab = BrowserTab::at(link);
        assert!(tab.state.session.join_run().is_some() && !tab.warning().is_empty(), "{link}");
        assert_eq!(tab.wait().history, [link]);
        assert_eq!(tab.act(Action::NEXT).history.len(), 2);
        assert_eq!(tab.history[0], link);
    }
}

#[test]
fn a_local_join_leads_back_to_its_distributed_join_after_a_reload() {
    let mut tab = BrowserTab::at("#example=parallel-join&step=9&lang=en");
    let mut reloaded = tab.act(Action::OpenLocalJoin(1)).wait().reloaded();
    assert_eq!(reloaded.scenario(), tab.scenario());
    assert_eq!(reloaded.state.parent.as_ref().map(|parent| (parent.is_query, parent.index)), Some((false, 1)));
    assert_eq!(reloaded.act(Action::ToDistributedJoin).wait().fragment(), "#example=parallel-join&step=9&lang=en");
}

#[test]
fn a_reload_stays_in_present_but_back_does_not_start_it() {
    let mut tab = BrowserTab::at("#lecture=sql-joins");
    assert!(tab.act(Action::Present(true)).wait().reloaded().state.layout.is_presenting);
    tab.act(Action::NEXT).act(Action::Present(false)).act(Action::Lesson(lessons::opening())).wait();
    assert!(!tab.back().back().state.layout.is_presenting);
}

#[test]
fn back_takes_back_a_suggested_fix_but_not_the_changes_before_it() {
    let mut tab = BrowserTab::at("#example=spill");
    let before = tab.change(Change::Setting("partitions", 7.into())).scenario().clone();
    assert_ne!(*tab.act(Action::TakeAdvice(Change::Setting("partitions", 9.into()))).scenario(), before);
    assert_eq!(*tab.wait().back().scenario(), before);
}
