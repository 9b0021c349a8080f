use super::*;
use crate::app::Dialog;
use crate::app::importing::Adjustment;
use crate::scenario::limits;

const PEOPLE: &str = "id,name\n71,Ann\n72,Bo\n";
const ORDERS: &str = "item,id\npen,72\ncup,72\n";

fn fault(tab: &Tab) -> String {
    tab.state.importing.queue[0].sheet.clone().unwrap().unwrap_err().plain(Language::English)
}

#[test]
fn two_pastes_fill_the_left_table_and_then_the_right() {
    let mut tab = Tab::at("");
    assert_eq!(tab.paste(PEOPLE).state.dialog, Some(Dialog::Import));
    assert!(tab.accept().state.importing.awaits_second_table);
    tab.paste(ORDERS).accept();
    assert_eq!([tab.keys(Side::Left), tab.keys(Side::Right)], ["71 72", "72 72"]);
    assert!(tab.state.dialog.is_none() && tab.state.layout.shows_data && !tab.state.importing.awaits_second_table);
}

#[test]
fn two_dropped_files_are_previewed_in_turn_and_name_their_tables() {
    let mut tab = Tab::at("");
    tab.drop_files(&[("people.csv", PEOPLE), ("orders.2024.csv", ORDERS)]).accept().accept();
    assert_eq!(Side::BOTH.map(|side| tab.scenario().tables[side].name.as_str()), ["people", "orders.2024"]);
}

#[test]
fn the_previews_choices_reach_the_table() {
    let mut tab = Tab::at("");
    tab.paste(PEOPLE);
    for adjustment in [Adjustment::Side(Side::Right), Adjustment::Header(false), Adjustment::Key(1)] {
        tab.import(ImportAction::Adjust(adjustment));
    }
    assert_eq!(tab.accept().keys(Side::Right), "name Ann Bo");
    assert_eq!(tab.scenario().tables.right.name, "S");
}

#[test]
fn a_closed_or_faulty_preview_changes_nothing() {
    let mut tab = Tab::at("");
    let before = tab.scenario().clone();
    tab.paste(PEOPLE).act(Action::CloseDialog).accept();
    assert!(fault(tab.paste("a,b\n\"1,2\n").accept()).contains("quot"));
    assert_eq!(tab.scenario(), &before);
}

#[test]
fn a_scenario_file_opens_at_once_or_says_what_is_wrong() {
    let mut tab = Tab::at("");
    let grace = Tab::at("#example=grace").scenario().clone();
    assert_eq!(tab.drop_files(&[("a.json", &grace.to_json())]).scenario(), &grace);
    assert!(tab.state.dialog.is_none());
    assert!(fault(tab.drop_files(&[("b.json", r#"{"algorithm": "magic"}"#)])).contains("magic"));
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let huge = FileInfo { index: 0, name: "huge.csv".into(), bytes: limits::FILE_BYTES + 1 };
    assert!(fault(Tab::at("").import(ImportAction::Open(None, vec![huge]))).contains("MB"));
}

#[test]
fn a_file_that_is_read_late_does_not_replace_a_paste() {
    let mut tab = Tab::at("");
    tab.paste(PEOPLE).import(ImportAction::FileRead(Some(ORDERS.into())));
    assert_eq!(tab.accept().keys(Side::Left), "71 72");
}
