//! A lab from the lecturer's editor to the student's hand-in and back.

use super::*;
use crate::app::labs::LabAction;
use crate::app::practice::PracticeAction;
use crate::app::state::labs::LabWork;
use crate::scenario::link;
use crate::study::practice::Activity;
use std::rc::Rc;

impl BrowserTab {
    fn lab(&mut self, action: LabAction) -> &mut BrowserTab {
        self.act(Action::Lab(action))
    }

    fn sign_in(&mut self, student: &str) -> &mut BrowserTab {
        self.lab(LabAction::SignIn { student: student.into(), name: String::new() })
    }

    fn work(&self) -> Rc<LabWork> {
        self.state.labs.sitting.as_ref().unwrap().work.clone().unwrap()
    }

    fn follow_labs_of(&mut self, other: &BrowserTab) -> &mut BrowserTab {
        let labs = &other.state.labs;
        self.lab(LabAction::Stored { labs: labs.stored_labs.to_string(), work: labs.stored_work.to_string() })
    }

    /// Another tab of the same browser, at the same address.
    fn second_tab(&self) -> BrowserTab {
        let mut other = BrowserTab::at("#");
        other.follow_labs_of(self).go(self.fragment());
        other
    }

    fn give(&mut self, files: &[String]) -> &mut BrowserTab {
        self.lab(LabAction::Files(files.iter().map(|text| ("file".into(), Ok(text.clone()))).collect()))
    }
}

/// Returns the lecturer's tab, and the lab's link.
fn set_lab() -> (BrowserTab, String) {
    let mut lecturer = BrowserTab::at("#open=prepare");
    let mut lab = lecturer.lab(LabAction::New).state.labs.edited.as_deref().unwrap().clone();
    ["merge-join", "referrals"].into_iter().for_each(|id| lab.add(Activity::find(id).unwrap()));
    let link = format!("#lab={}", link::pack_json(&lab.to_json()).unwrap());
    lecturer.lab(LabAction::Change(lab)).act(Action::CloseDialog);
    (lecturer, link)
}

#[test]
fn a_student_does_a_lab_and_the_lecturer_grades_the_file() {
    let (mut lecturer, link) = set_lab();
    let mut student = BrowserTab::at(&link);
    assert_eq!(student.sign_in("  ").warning(), "Enter your student ID.");
    student
        .sign_in("007")
        .lab(LabAction::Open(Some(0)))
        .solve(100)
        .act(Action::Practice(PracticeAction::NewTables))
        .solve(0);
    assert_eq!(student.wait().progress, r#"{"lesson":"","step":0,"done":["rewind"]}"#);
    let next = student.state.after_practice().unwrap();
    student.act(next).make("SELECT 1");

    let gradebook = lecturer
        .give(&[student.work().hand_in.to_json(), "{".into()])
        .lab(LabAction::GradeMore)
        .state
        .labs
        .gradebook
        .clone()
        .unwrap();
    assert_eq!((&gradebook.students["007"].scores[..], gradebook.problems.len()), (&[100, 0][..], 1));
    assert!(BrowserTab::at("").give(&[student.work().hand_in.to_json()]).state.message.is_some());
}

#[test]
fn the_work_survives_a_reload_a_second_tab_another_student_and_another_computer() {
    let mut tab = BrowserTab::at(&set_lab().1);
    tab.sign_in("a1")
        .lab(LabAction::Open(Some(1)))
        .make("SELECT 1")
        .act(Action::Practice(PracticeAction::Draft("SEL".into())))
        .wait();
    let mut other = tab.second_tab();
    assert!(other.state.practice.work == tab.state.practice.work && other.state.practice.work.draft.is_some());
    other.lab(LabAction::Open(Some(0))).make("0");
    let work = tab.follow_labs_of(&other).make("SELECT 2").work();
    assert_eq!(work.hand_in.moves.values().map(|attempts| attempts[0].len()).collect::<Vec<_>>(), [1, 2]);

    assert!(tab.lab(LabAction::SignOut).sign_in("b2").work().hand_in.moves.is_empty());
    assert!(tab.lab(LabAction::SignOut).sign_in(" A1").work() == work);
    assert!(BrowserTab::at(&set_lab().1).give(&[work.hand_in.to_json()]).work() == work);
}

#[test]
fn a_broken_link_and_a_full_storage_are_reported() {
    let link = set_lab().1;
    assert!(BrowserTab::at(&link[..30]).warning().contains("link"));
    assert!(BrowserTab::at(&link).lab(LabAction::Saved(false)).state.labs.is_unsaved);
}

#[test]
fn hand_ins_are_graded_whatever_their_names_and_wherever_they_are_dropped() {
    let lab = ("week 1.json", r#"{"version": 1, "id": "a", "tasks": [{"activity": "grace"}]}"#);
    let hand_in = ("Kim.json", r#"{"version": 1, "lab": "a", "student": "7", "moves": {}}"#);
    for (files, is_graded) in
        [(&[lab, hand_in][..], true), (&[hand_in, lab], true), (&[hand_in], true), (&[lab], false)]
    {
        let mut tab = BrowserTab::at("#example=grace");
        assert_eq!(tab.drop_files(files).other_effects.contains(&Effect::ReadHandIns), is_graded);
        assert_eq!((tab.state.labs.sitting.is_some(), tab.state.message.is_some()), (!is_graded, false));
    }
}
