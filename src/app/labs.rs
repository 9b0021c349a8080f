//! The actions of labs: a student does one, and a lecturer edits and grades one.

use super::effect::Effect;
use super::history;
use super::state::labs::{LABS_KEY, LabWork, ReadFile, Sitting, WORK_KEY};
use super::state::practice::{Practising, StudentWork};
use super::state::teaching::Tool;
use super::state::{Dialog, State};
use crate::scenario::link;
use crate::study::practice::Activity;
use crate::study::practice::labs::{Gradebook, HandIn, Lab, MOST_ATTEMPTS};
use crate::text::{LabText, Phrase};
use std::rc::Rc;

/// The hand-ins that are graded between two redraws of the page.
const GRADED_PER_TURN: usize = 6;

#[derive(Clone)]
pub enum LabAction {
    /// Another tab has written to the storage.
    Stored {
        labs: String,
        work: String,
    },
    /// The answer to `Effect::SaveLabs`.
    Saved(bool),
    /// Files were dropped or chosen: hand-ins, or a lab.
    Files(Vec<ReadFile>),

    SignIn {
        student: String,
        name: String,
    },
    SignOut,
    /// Opens a task, or the list of tasks.
    Open(Option<usize>),

    New,
    Edit(String),
    Change(Lab),
    /// Adds the activity with this id, on the tables that the page shows.
    AddOwn(&'static str),
    Delete,
    GradeMore,
    ClearGrades,
}

pub(super) fn apply(state: &mut State, action: LabAction) {
    if !matches!(action, LabAction::Stored { .. } | LabAction::Saved(_) | LabAction::GradeMore) {
        state.message = None;
    }
    match action {
        LabAction::Stored { labs, work } => follow_storage(state, labs.into(), work.into()),
        LabAction::Saved(is_saved) => state.labs.is_unsaved = !is_saved,
        LabAction::Files(files) => state.message = take_files(state, files).err(),

        LabAction::SignIn { student, name } => sign_in(state, &student, &name),
        LabAction::SignOut => state.labs.sitting.iter_mut().for_each(|sitting| sitting.work = None),
        LabAction::Open(task) => {
            history::add_entry(state);
            state.labs.sitting.iter_mut().for_each(|sitting| sitting.task = task);
            state.opened += 1;
            show_task(state);
        }

        LabAction::New => {
            change(state, Lab { id: format!("{:x}", state.now), title: String::new(), tasks: Vec::new() })
        }
        LabAction::Edit(id) => edit(state, state.labs.find(&id)),
        LabAction::Change(lab) => change(state, lab),
        LabAction::AddOwn(id) => state.message = add_own(state, id).err(),
        LabAction::Delete => {
            state.labs.edited.clone().inspect(|lab| state.labs.put_lab(&lab.id, None));
            state.effects.push(Effect::SaveLabs(LABS_KEY, state.labs.stored_labs.clone()));
            edit_latest(state);
        }
        LabAction::GradeMore => {
            let labs = &mut state.labs;
            let Some(gradebook) = labs.gradebook.as_mut().map(Rc::make_mut) else { return };
            for file in std::iter::from_fn(|| labs.ungraded.pop()).take(GRADED_PER_TURN) {
                gradebook.add(&file.0, file.1.as_deref().map_err(Phrase::clone));
            }
        }
        LabAction::ClearGrades => (state.labs.gradebook, state.labs.ungraded) = (None, Vec::new()),
    }
}

/// Opens a lab for a student, with the work of whoever last did it in this browser.
pub(super) fn sit(state: &mut State, json: &str, task: Option<&str>) -> Result<(), Phrase> {
    let lab = Rc::new(Lab::from_json(json)?);
    let (packed, work) = (link::pack_json(json).unwrap_or_default(), state.labs.work_in(&lab).next().map(Rc::new));
    let task = lab.tasks.iter().position(|it| Some(it.id.as_str()) == task);
    (state.labs.sitting, state.shows_start) = (Some(Sitting { lab, packed, work, task }), false);
    show_task(state);
    Ok(())
}

fn sign_in(state: &mut State, student: &str, name: &str) {
    let Some(lab) = state.labs.sitting.as_ref().map(|sitting| sitting.lab.clone()) else { return };
    if student.trim().is_empty() {
        return state.message = Some(LabText::NeedsId.phrase());
    }
    let new = || LabWork { hand_in: HandIn::new(&lab, student), drafts: Default::default() };
    let mut work = state.labs.work_of(&lab, student).unwrap_or_else(new);
    if !name.trim().is_empty() {
        work.hand_in.name = name.trim().to_owned();
    }
    save_work(state, work);
    show_task(state);
}

/// Continues from a hand-in that was saved on another computer. For each task, the work with more moves is kept.
fn resume(state: &mut State, lab: &Lab, text: &str) -> Result<(), Phrase> {
    let brought = HandIn::from_json(text)?;
    if brought.lab != lab.id {
        return Err(LabText::OtherLab.phrase());
    }
    let mut work = state
        .labs
        .work_of(lab, &brought.student)
        .unwrap_or(LabWork { hand_in: brought.clone(), drafts: Default::default() });
    for (task, attempts) in brought.moves {
        let own = work.hand_in.moves.entry(task).or_default();
        if attempts.concat().len() > own.concat().len() {
            *own = attempts;
        }
    }
    save_work(state, work);
    show_task(state);
    Ok(())
}

/// Shows the latest attempt at the open task.
fn show_task(state: &mut State) {
    state.practice = Practising::default();
    let Some(Sitting { lab, work: Some(work), task: Some(at), .. }) = &state.labs.sitting else { return };
    let (task, attempts) = (&lab.tasks[*at], work.hand_in.attempts(&lab.tasks[*at]));
    state.practice.seed = work.hand_in.seed(task, attempts.len().saturating_sub(1));
    state.practice.work =
        StudentWork { moves: attempts.last().cloned().unwrap_or_default(), draft: work.drafts.get(&task.id).cloned() };
    state.practice.begin(task.activity.clone(), None);
}

/// Changes the open task's attempts and draft, and saves them.
fn change_task(state: &mut State, change: impl FnOnce(&mut Vec<Vec<String>>)) {
    let Some(Sitting { lab, work: Some(work), task: Some(at), .. }) = &state.labs.sitting else { return };
    let (mut work, id) = (LabWork::clone(work), &lab.tasks[*at].id);
    change(work.hand_in.moves.entry(id.clone()).or_default());
    work.drafts.remove(id);
    work.drafts.extend(state.practice.work.draft.clone().map(|draft| (id.clone(), draft)));
    save_work(state, work);
}

pub(super) fn keep_work(state: &mut State) {
    let moves = state.practice.work.moves.clone();
    change_task(state, |attempts| {
        attempts.pop();
        attempts.push(moves);
    });
}

pub(super) fn try_again(state: &mut State) {
    change_task(state, |attempts| attempts.resize((attempts.len().max(1) + 1).min(MOST_ATTEMPTS), Vec::new()));
    show_task(state);
}

fn save_work(state: &mut State, work: LabWork) {
    state.labs.put_work(&work);
    state.effects.push(Effect::SaveLabs(WORK_KEY, state.labs.stored_work.clone()));
    state.labs.sitting.iter_mut().for_each(|sitting| sitting.work = Some(Rc::new(work.clone())));
}

fn follow_storage(state: &mut State, stored_labs: Rc<str>, stored_work: Rc<str>) {
    let labs = &mut state.labs;
    if labs.is_unsaved {
        return;
    }
    if std::mem::replace(&mut labs.stored_labs, stored_labs) != labs.stored_labs {
        labs.edited = labs.edited.take().map(|lab| labs.find(&lab.id).unwrap_or(lab));
    }
    labs.stored_work = stored_work;
    let Some(Sitting { lab, work: Some(work), .. }) = &labs.sitting else { return };
    if let Some(newer) = labs.work_of(lab, &work.hand_in.student).filter(|stored| *stored != **work) {
        labs.sitting.iter_mut().for_each(|sitting| sitting.work = Some(Rc::new(newer.clone())));
        show_task(state);
    }
}

pub(super) fn edit_latest(state: &mut State) {
    edit(state, state.labs.headings().first().and_then(|heading| state.labs.find(&heading.id)));
}

/// The marks stay only while they are the marks of the lab that is shown.
fn edit(state: &mut State, lab: Option<Rc<Lab>>) {
    if state.labs.gradebook.as_ref().is_some_and(|gradebook| Some(&gradebook.lab) != lab.as_ref()) {
        (state.labs.gradebook, state.labs.ungraded) = (None, Vec::new());
    }
    state.labs.edited = lab;
}

fn change(state: &mut State, lab: Lab) {
    if link::pack_json(&lab.to_json()).is_none() {
        return state.message = Some(Lab::too_large());
    }
    state.labs.put_lab(&lab.id, Some(&lab));
    state.effects.push(Effect::SaveLabs(LABS_KEY, state.labs.stored_labs.clone()));
    edit(state, Some(Rc::new(lab)));
}

fn add_own(state: &mut State, id: &str) -> Result<(), Phrase> {
    let Some(mut lab) = state.labs.edited.as_deref().cloned() else { return Ok(()) };
    lab.add(Rc::new(Activity::on_own(id, Activity::part_of(id, &state.session.scenario)?)?));
    change(state, lab);
    state.message.take().map_or(Ok(()), Err)
}

/// A student's single file is their own work. Any other files are graded, for the lab that is among them, or else for
/// the lab that is open, or else for the saved lab that most of them name.
fn take_files(state: &mut State, mut files: Vec<ReadFile>) -> Result<(), Phrase> {
    let is_lab = |(_, text): &ReadFile| {
        text.as_ref().is_ok_and(|text| serde_json::from_str(text).is_ok_and(|it| Lab::is_meant_by(&it)))
    };
    let sitting = state.labs.sitting.as_ref().map(|sitting| sitting.lab.clone()).filter(|_| state.dialog.is_none());
    if let (Some(lab), [(name, text)]) = (&sitting, &files[..]) {
        return text.clone().and_then(|text| resume(state, lab, &text)).map_err(|problem| problem.in_file(name));
    }
    let is_editing = state.shows_labs();
    (state.dialog, state.teaching.tool) = (Some(Dialog::Teach), Tool::Labs);
    if let Some((name, text)) = files.iter().position(is_lab).map(|at| files.remove(at)) {
        let lab = Lab::from_json(&text?).map_err(|problem| problem.in_file(&name))?;
        // An older copy of a saved lab is used for grading, but does not replace the saved lab.
        if state.labs.find(&lab.id).is_some() { edit(state, Some(Rc::new(lab))) } else { change(state, lab) }
    } else if !is_editing || state.labs.edited.is_none() {
        let mut named: Vec<String> =
            files.iter().filter_map(|(_, text)| Some(HandIn::from_json(text.as_ref().ok()?).ok()?.lab)).collect();
        named.sort();
        let most_named =
            named.chunk_by(String::eq).max_by_key(|same| same.len()).and_then(|same| state.labs.find(&same[0]));
        edit(state, Some(sitting.or(most_named).ok_or(LabText::NoLabToGrade)?));
    }
    if let Some(lab) = state.labs.edited.clone().filter(|_| !files.is_empty()) {
        state.labs.gradebook.get_or_insert_with(|| Rc::new(Gradebook::new(lab)));
        state.labs.ungraded.splice(..0, files.into_iter().rev().map(Rc::new));
    }
    Ok(())
}

impl State {
    /// Whether a lecturer has the Labs tool open.
    pub fn shows_labs(&self) -> bool {
        self.dialog == Some(Dialog::Teach) && self.teaching.tool == Tool::Labs
    }

    /// Whether some files are to be taken as hand-ins or a lab, and not as tables.
    pub fn takes_hand_ins(&self, mut names: impl Iterator<Item = String>) -> bool {
        self.shows_labs() || self.labs.sitting.is_some() || names.any(|name| HandIn::is_named_like(&name))
    }
}
