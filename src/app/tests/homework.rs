use super::Tab;
use crate::app::address::View;
use crate::app::change::Change;
use crate::app::homework::{HomeworkAction, Part};
use crate::app::session::LessonState;
use crate::app::work::Lane;
use crate::app::{Action, Effect};
use crate::data::Side;
use crate::scenario::{Algorithm, Book, Convention, Edit};
use crate::study::homework::solution::Proof;
use crate::study::homework::stated::Measure::{self, Pages, RowsAPage};
use crate::study::homework::{Method, Question, Stated};
use crate::study::lessons;

impl Tab {
    fn at_homework(method: Method, frames: u32) -> Tab {
        let mut tab = Tab::at("#example=block-loop&view=homework");
        tab.act(Action::Homework(HomeworkAction::Use(method))).act(Action::Change(Change::Frames(frames)));
        tab
    }

    fn type_size(&mut self, side: Side, measure: Measure) -> &mut Tab {
        let question = self.state.homework.question;
        let stated = question.stated.unwrap_or(Stated::of(&self.state.session.scenario)).with(side, measure);
        self.act(Action::Homework(HomeworkAction::Ask(Box::new(Question { stated: Some(stated), ..question }))))
    }

    fn type_sizes(&mut self, pages: [u64; 2], rows_per_page: u64) -> &mut Tab {
        for side in Side::BOTH {
            self.type_size(side, RowsAPage(rows_per_page)).type_size(side, Pages(pages[side as usize]));
        }
        self
    }

    fn answer(&self) -> u64 {
        self.state.case().total().unwrap()
    }
}

#[test]
fn a_question_too_large_to_run_can_be_swapped_undone_and_reloaded() {
    let mut tab = Tab::at_homework(Method::BLOCK, 102);
    assert_eq!(tab.type_sizes([20_000, 50], 100).answer(), 30_000);
    assert!(!tab.state.case().is_run_by(&tab.state.session.scenario));
    assert_eq!(tab.act(Action::Change(Change::Swap)).answer(), 20_050);
    assert_eq!(tab.state.session.scenario.tables.left.name, "R");
    assert_eq!(tab.wait().reloaded().answer(), 20_050);
    tab.act(Action::Show(View::Watch));
    assert_eq!(tab.wait().reloaded().act(Action::Show(View::Homework)).answer(), 20_050);
    assert_eq!(tab.act(Action::Undo).answer(), 30_000);
}

#[test]
fn typing_a_size_keeps_what_is_on_show_and_a_new_question_keeps_the_algorithm() {
    let mut tab = Tab::at_homework(Method::FUSED, 20);
    tab.act(Action::edit(Side::Right, Edit::Sorted(true)));
    assert_eq!(tab.type_sizes([100, 50], 2).answer(), 350);
    assert_eq!(tab.state.session.run().unwrap().outcome.io.total(), 350);
    assert_eq!(tab.act(Action::Homework(HomeworkAction::Clear)).answer(), 450);
    assert_eq!(tab.state.case().method(), Method::FUSED);
    tab.act(Action::edit(Side::Right, Edit::Sorted(true))).act(Action::Homework(HomeworkAction::OwnAnswer(Some(7))));
    assert_eq!(tab.act(Action::Homework(HomeworkAction::Clear)).answer(), 450);
    assert_eq!(tab.state.homework.own_answer, None);
}

#[test]
fn a_question_follows_a_change_in_watch_and_ends_with_its_tables() {
    let mut tab = Tab::at_homework(Method::BLOCK, 5);
    tab.type_sizes([4, 6], 2).act(Action::Show(View::Watch));
    assert_eq!(tab.act(Action::Change(Change::Swap)).answer(), 14);
    assert_eq!(tab.act(Action::Change(Change::Frames(8))).answer(), 10);
    assert_eq!(tab.act(Action::Change(Change::Generate)).state.homework.question, Question::default());
}

#[test]
fn a_size_past_the_limits_is_refused_and_loses_nothing() {
    let mut tab = Tab::at_homework(Method::BLOCK, 5);
    tab.type_sizes([4, 6], 2).type_size(Side::Left, RowsAPage(2)).type_size(Side::Left, Measure::Rows(90_000_000));
    assert!(tab.state.message.is_some());
    assert_eq!(tab.answer(), 16);
}

#[test]
fn a_lesson_takes_the_books_letters_and_homework_its_way_of_counting() {
    let mut tab = Tab::at("#example=block-loop");
    let counted = |tab: &Tab| tab.state.session.run().unwrap().outcome.io.total();
    let as_taught = counted(&tab);
    tab.act(Action::Book(Book::Elmasri));
    assert!(tab.other_effects.contains(&Effect::RememberBook(Book::Elmasri)));
    let mut linked = tab.wait().reloaded();
    assert_eq!((linked.state.session.standing(), counted(&linked)), (Some(LessonState::AsTaught), as_taught));
    linked.act(Action::Lesson(lessons::find_any("page-loop").unwrap()));
    assert_eq!(linked.state.session.scenario.notation().letters.frames, "n_B");

    for leaving in [Action::Show(View::Homework), Action::Change(Change::Generate)] {
        let mut tab = tab.wait().reloaded();
        assert_eq!(tab.act(leaving).wait().reloaded().state.session.scenario.convention, Convention::of(Book::Elmasri));
    }
}

#[test]
fn proofs_run_one_by_one_in_a_worker_and_stop_when_they_leave_the_screen() {
    let mut tab = Tab::at_homework(Method::GRACE, 50);
    tab.type_sizes([100, 400], 10).act(Action::Homework(HomeworkAction::Show(Part::Solve)));
    let proof = |tab: &Tab, frames| {
        tab.state.homework.proving.solution.as_ref().unwrap().trial(Method::GRACE, frames).unwrap().proof.clone()
    };
    assert!(matches!(proof(&tab, 12), Proof::ToRun(_)));
    tab.finish(Lane::Proof).finish(Lane::Proof);
    assert!(matches!((proof(&tab, 12), proof(&tab, 11)), (Proof::Counted(1_500..1_550), Proof::Counted(2_500..))));
    tab.act(Action::Change(Change::Algorithm(Algorithm::Spark)));
    assert!(!tab.workers.contains_key(&Lane::Proof));
}
