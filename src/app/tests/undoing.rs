use super::*;

#[test]
fn undo_goes_back_through_settings_and_tables_to_the_lesson() {
    let mut tab = Tab::at("#example=rewind");
    let lesson = tab.scenario().clone();
    tab.change(Change::Frames(9)).type_keys(Side::Left, "4 4");
    assert_eq!((tab.act(Action::Undo).scenario().frames, &tab.scenario().tables), (9, &lesson.tables));
    assert_eq!(tab.act(Action::Undo).scenario(), &lesson);
    assert!(tab.state.undo.is_empty() && tab.fragment().starts_with("#example=rewind"));
}

#[test]
fn a_change_that_changes_nothing_or_is_refused_leaves_nothing_to_undo() {
    let mut tab = Tab::at("#example=rewind");
    let frames = tab.scenario().frames;
    tab.change(Change::Frames(frames)).act(Action::edit(Side::Left, Edit::Rename(" ".into())));
    assert!(tab.state.undo.is_empty() && !tab.warning().is_empty());
}

#[test]
fn undo_keeps_the_last_hundred_changes() {
    let mut tab = Tab::at("#example=rewind");
    for frames in 10..130 {
        tab.change(Change::Frames(frames));
    }
    while !tab.state.undo.is_empty() {
        tab.act(Action::Undo);
    }
    assert_eq!(tab.scenario().frames, 29);
}

#[test]
fn a_changed_setting_keeps_the_phase_and_tells_the_total_before() {
    let mut tab = Tab::at("#example=grace&step=40");
    let phase = |tab: &Tab| tab.state.session.run().unwrap().at(tab.step()).phase();
    let (before, total) = (phase(&tab), tab.state.session.run().unwrap().outcome.io.total());
    tab.change(Change::Setting("bloom_bits", 16.into()));
    assert_eq!((phase(&tab), tab.state.session.total_before), (before, Some(total)));
}
