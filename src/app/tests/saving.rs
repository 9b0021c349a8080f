use super::*;

fn saved(tab: &Tab) -> usize {
    tab.state.library.listed().len()
}

#[test]
fn own_tables_are_saved_in_one_place_through_edits_settings_undo_and_a_reload() {
    let mut tab = Tab::at("");
    assert_eq!(saved(tab.change(Change::Frames(9))), 0);
    tab.type_keys(Side::Left, "1").type_keys(Side::Left, "1 2").change(Change::Frames(5)).act(Action::Undo);
    let mut tab = tab.reloaded();
    assert_eq!(saved(tab.type_keys(Side::Left, "1 2 3")), 1);
    assert_eq!(Tab::with_storage("#saved", &tab.storage).keys(Side::Left), "1 2 3");
}

#[test]
fn editing_a_lesson_does_not_write_over_earlier_tables() {
    let mut tab = Tab::at("");
    tab.type_keys(Side::Left, "8 6 7").go("#example=grace").type_keys(Side::Left, "1");
    assert_eq!(tab.act(Action::OpenSaved(1)).keys(Side::Left), "8 6 7");
}

#[test]
fn what_another_tab_saved_is_kept() {
    let (mut one, mut other) = (Tab::at(""), Tab::at(""));
    one.type_keys(Side::Left, "1");
    other.act(Action::TablesStored(one.storage)).type_keys(Side::Left, "2");
    assert_eq!(other.act(Action::OpenSaved(1)).keys(Side::Left), "1");
}

#[test]
fn a_full_storage_is_told_of_and_keeps_what_it_had() {
    let mut tab = Tab::at("");
    tab.quota = tab.type_keys(Side::Left, "1").storage.len();
    assert!(tab.type_keys(Side::Left, "1 2 3 4").warning().contains("cannot be saved"));
    assert_eq!(Tab::with_storage("#saved", &tab.storage).keys(Side::Left), "1");
    assert_eq!((tab.type_keys(Side::Left, "2").warning().as_str(), saved(&tab)), ("", 1));
}

#[test]
fn a_line_that_cannot_be_read_is_kept_and_not_listed() {
    let mut tab = Tab::with_storage("", r#"{"version":9}"#);
    assert_eq!(saved(tab.type_keys(Side::Left, "1")), 1);
    assert!(tab.storage.ends_with(r#"{"version":9}"#));
}

#[test]
fn a_saved_scenario_is_known_however_its_numbers_were_written() {
    let table = r#"{"generate":{"keys":"zipf","rows":5,"distinct":3,"skew":2},"rows_per_page":2}"#;
    let line = format!(r#"{{"version":1,"algorithm":"sort-merge","frames":3,"left":{table},"right":{table}}}"#);
    assert_eq!(saved(Tab::with_storage("#saved", &line).type_keys(Side::Left, "1")), 1);
}
