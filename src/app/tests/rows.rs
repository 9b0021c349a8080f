//! Which view a query opens in, and asking why in the Rows view.

use super::*;
use crate::app::change::QueryChange;
use crate::app::teaching::TeachAction;
use crate::query::trace::RowRef;
use crate::replay::QueryView;
use crate::scenario::link;
use crate::study::lessons;

impl BrowserTab {
    fn shows_rows(&self) -> bool {
        self.state.session.shows_rows()
    }

    fn said(&self) -> String {
        self.state.session.sentence().plain(Language::English)
    }
}

#[test]
fn a_new_query_and_a_sql_lesson_open_in_rows_and_an_optimiser_lesson_and_an_earlier_link_in_plan() {
    assert!(BrowserTab::at("").act(Action::ToQuery).shows_rows());
    assert!(BrowserTab::at("#example=on-or-where").shows_rows());
    assert!(!BrowserTab::at("#example=on-or-where").go("#example=filter-first").shows_rows());
    let packed = link::pack(&lessons::find("on-or-where").unwrap().tried()).unwrap();
    for earlier in [format!("#s={packed}&step=2"), format!("#s={packed}&lesson=on-or-where")] {
        assert!(!BrowserTab::at(&earlier).shows_rows(), "{earlier}");
    }
}

#[test]
fn the_view_and_its_step_survive_a_reload_back_and_a_visit_to_compare() {
    let mut tab = BrowserTab::at("#example=on-or-where");
    tab.act(Action::Try).act(Action::Seek(6)).wait();
    assert!(tab.reloaded().shows_rows() && tab.reloaded().step() == 6);
    assert!(!tab.act(Action::Show(View::Compare)).shows_rows());
    assert!(tab.act(Action::Show(View::Watch)).shows_rows() && tab.step() == 6);
    assert!(!tab.act(Action::ShowQuery(QueryView::Plan)).shows_rows() && !tab.reloaded().shows_rows());
    assert!(tab.back().shows_rows() && tab.step() == 6);
}

#[test]
fn rows_gives_the_whole_querys_io_at_every_step_and_stays_while_sql_is_typed() {
    let mut tab = BrowserTab::at("#example=on-or-where");
    let run = tab.state.session.run.clone().unwrap();
    assert!((0..=run.last_step()).all(|step| Some(run.io_at(step).total()) == run.total_io()));
    tab.act(Action::Seek(u32::MAX));
    for sql in ["SELECT nam", "SELECT cust, COUNT(*) FROM orders", "SELECT name FROM customers"] {
        assert!(tab.act(Action::query(QueryChange::TypedSql(sql.into()))).shows_rows(), "{sql}");
    }
    assert!(tab.said().starts_with("The result has 4 rows"), "{}", tab.said());
}

#[test]
fn asking_about_a_missing_row_goes_to_the_clause_that_removed_it_and_a_step_ends_the_question() {
    let mut tab = BrowserTab::at("#example=on-or-where");
    tab.act(Action::Try).act(Action::Seek(u32::MAX)).act(Action::AskWhy(Some(RowRef { table: 0, row: 3 })));
    assert!(tab.said().starts_with("“Dev” is not in the result. NULL > 2 is UNKNOWN"), "{}", tab.said());
    assert!(tab.act(Action::AskWhy(None)).said().starts_with("NULL > 2 is UNKNOWN"), "{}", tab.said());
    assert!(tab.act(Action::AskWhy(Some(RowRef { table: 0, row: 0 }))).act(Action::BACK).state.session.asked.is_none());
    assert!(tab.act(Action::AskWhy(Some(RowRef { table: 99, row: 0 }))).state.session.asked.is_none());
}

#[test]
fn asking_about_an_unmatched_right_row_goes_to_the_left_row_that_came_closest() {
    let mut tab = BrowserTab::at("#example=on-or-where&step=99");
    let desk = RowRef { table: 1, row: 1 };
    assert!(tab.act(Action::AskWhy(Some(desk))).said().starts_with("“desk” is not in the result"), "{}", tab.said());
    assert!(tab.act(Action::AskWhy(None)).said().contains("Ada"), "{}", tab.said());
}

#[test]
fn a_join_that_is_opened_from_rows_leads_back_to_rows() {
    let mut tab = BrowserTab::at("#example=sql-to-algorithm&step=999");
    let (step, place) = (tab.step(), tab.state.session.query_result().unwrap().1.last_opened_join().unwrap());
    assert!(tab.act(Action::OpenJoin(place)).state.session.join().is_some());
    for tab in [&mut tab.reloaded(), &mut tab] {
        assert!(tab.act(Action::ToQuery).shows_rows() && tab.step() == step);
    }
}

#[test]
fn a_copied_lesson_keeps_its_view_and_its_notes() {
    let mut tab = BrowserTab::at("#example=exists");
    let steps = tab.state.session.bookmark_steps();
    tab.act(Action::Teach(TeachAction::Copy(lessons::find("exists").unwrap()))).wait();
    assert!(tab.reloaded().shows_rows());
    assert_eq!(tab.reloaded().state.session.bookmark_steps(), steps);
}

#[test]
fn back_returns_to_the_lesson_after_its_sql_is_rewritten() {
    let mut tab = BrowserTab::at("#example=on-or-where&lang=en");
    for sql in ["SELECT 1", "SELECT name FROM customers"] {
        tab.change(Change::Query(QueryChange::TypedSql(sql.into()))).wait();
    }
    assert_eq!(tab.back().fragment(), "#example=on-or-where&lang=en");
}

#[test]
fn the_practice_of_an_own_query_has_its_type_of_join() {
    for (join, exercise) in [("JOIN", "inner-join"), ("left join", "outer-join")] {
        let mut tab = BrowserTab::at("#example=on-or-where");
        tab.change(Change::Query(QueryChange::TypedSql(format!(
            "SELECT * FROM customers {join} orders ON cid = cust"
        ))));
        tab.act(Action::Show(View::Practice));
        assert_eq!(tab.state.practice.attempt.as_ref().unwrap().activity.id, exercise);
    }
}

#[test]
fn a_query_that_is_typed_on_own_tables_is_saved() {
    let mut tab = BrowserTab::at("#open=data");
    tab.type_cell(0, "7").act(Action::QueryTables);
    tab.change(Change::Query(QueryChange::TypedSql("SELECT name FROM customers".into()))).wait();
    let later = BrowserTab::with_storage("#open=data", &tab.storage);
    assert_eq!(later.state.session.query().unwrap().sql, "SELECT name FROM customers");
}
