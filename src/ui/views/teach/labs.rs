//! The lab editor, with the lab's link and its marks.

use super::gradebook::Grading;
use crate::app::address::Address;
use crate::app::labs::LabAction;
use crate::app::state::labs::LabHeading;
use crate::app::{Action, State};
use crate::scenario::{Book, Scenario, link};
use crate::study::practice::Activity;
use crate::study::practice::labs::{Lab, LabTask, MOST_TASKS, table_names};
use crate::text::{LabText, Phrase, Teach, Ui};
use crate::ui::browser;
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::dialogs::{Copyable, LONGEST_LINK};
use crate::ui::views::{StateProps, practice};
use crate::ui::widgets::{DeleteButton, Field, IconButton, Labelled, Select, When, icon};
use std::rc::Rc;
use yew::prelude::*;

#[function_component]
pub fn LabEditor(StateProps { state }: &StateProps) -> Html {
    let (page, labs) = (use_page(), &state.labs);
    let mut headings = labs.headings();
    let unsaved = labs.edited.as_ref().filter(|lab| headings.iter().all(|saved| saved.id != lab.id));
    headings.extend(unsaved.map(|lab| LabHeading { id: lab.id.clone(), title: lab.title.clone() }));
    let title = |it: &LabHeading| {
        if it.title.trim().is_empty() { page.say(LabText::Untitled) } else { it.title.clone().into() }
    };
    let titles: Vec<AttrValue> = headings.iter().map(title).collect();
    let chosen = headings.iter().position(|it| labs.edited.as_ref().is_some_and(|lab| lab.id == it.id)).unwrap_or(0);
    html! {
        <>
            if labs.is_unsaved { <p class="warning" role="alert">{ page.say(LabText::LabNotSaved) }</p> }
            <div class="toolbar">
                <button type="button" onclick={page.click(Action::Lab(LabAction::New))}>{ page.say(LabText::New) }</button>
                if headings.len() > 1 {
                    <Select name={page.say(LabText::Labs)} options={titles} {chosen} on_choose={page.send(move |at: usize| Action::Lab(LabAction::Edit(headings[at].id.clone())))} />
                }
                <p class="muted">{ page.say(LabText::Intro) }</p>
            </div>
            if let Some(lab) = &labs.edited {
                <section class="order" key={&*lab.id}>
                    <Labelled id="lab-title" label={page.say(Teach::Title)}>
                        <Field id="lab-title" value={lab.title.clone()} accept={accepting(lab, |lab, title| lab.title = title)} when={When::AfterAPause} />
                    </Labelled>
                    <ol class="listed">{ for lab.tasks.iter().enumerate().map(|(at, task)| entry(&page, lab, at, task)) }</ol>
                    if lab.tasks.iter().any(|task| asks_for_a_query(task) && task.note.trim().is_empty()) {
                        <p class="warning">{ page.say(LabText::NeedsQuestion) }</p>
                    }
                    if lab.tasks.len() < MOST_TASKS {
                        <TaskAdder {lab} scenario={state.session.scenario.clone()} has_own={has_own_tables(state)} />
                    }
                    { sharing(&page, lab, state.book_for_link()) }
                </section>
                if !lab.tasks.is_empty() { <Grading state={state.clone()} /> }
            }
        </>
    }
}

fn has_own_tables(state: &State) -> bool {
    !state.session.lesson().is_some_and(|lesson| lesson.is_built_in())
}

fn asks_for_a_query(task: &LabTask) -> bool {
    task.activity.own.as_ref().and_then(Scenario::query).is_some()
}

fn changed(lab: &Lab, change: impl FnOnce(&mut Lab)) -> Action {
    let mut lab = lab.clone();
    change(&mut lab);
    Action::Lab(LabAction::Change(lab))
}

fn accepting(
    lab: &Rc<Lab>,
    set: impl Fn(&mut Lab, String) + 'static,
) -> Callback<String, Result<Option<Action>, Phrase>> {
    let lab = lab.clone();
    Callback::from(move |text| Ok(Some(changed(&lab, |lab| set(lab, text)))))
}

fn entry(page: &PageContext, lab: &Rc<Lab>, at: usize, task: &LabTask) -> Html {
    let title = task.activity.name.clone();
    let tool = |path, name: Teach, action| html! { <IconButton {path} name={page.say(name)} is_quiet=true onclick={page.single_click(action)} /> };
    let swap = |other: usize| changed(lab, |lab| lab.tasks.swap(at, other));
    html! {
        <li key={&*task.id}>
            <b>{ format!("{}. ", at + 1) }{ page.say(task.name()) }</b>
            <Field
                id={format!("task-note-{at}")}
                class="task-note"
                name={page.say(LabText::Note)}
                placeholder={page.say(if asks_for_a_query(task) { LabText::QuestionNote } else { LabText::Note })}
                value={task.note.clone()}
                accept={accepting(lab, move |lab, note| lab.tasks[at].note = note)}
                when={When::AfterAPause}
            />
            if at > 0 { { tool(icon::UP, Teach::Earlier { title: title.clone() }, swap(at - 1)) } } else { <span class="square" /> }
            { tool(icon::CLOSE, Teach::TakeOut { title }, changed(lab, |lab| _ = lab.tasks.remove(at))) }
        </li>
    }
}

#[derive(Properties, PartialEq)]
struct TaskAdderProps {
    lab: Rc<Lab>,
    scenario: Scenario,
    has_own: bool,
}

#[function_component]
fn TaskAdder(TaskAdderProps { lab, scenario, has_own }: &TaskAdderProps) -> Html {
    let (page, chosen) = (use_page(), use_state(|| 0_usize));
    let own = if *has_own { Activity::offered_for(scenario) } else { Vec::new() };
    let add = match chosen.checked_sub(1) {
        Some(at) if at < own.len() => Some(Action::Lab(LabAction::AddOwn(own[at].0))),
        at => at.and_then(|at| Activity::all().get(at - own.len()).cloned()).map(|it| changed(lab, |lab| lab.add(it))),
    };
    html! {
        <div class="toolbar">
            <Select id="add-task" name={page.say(LabText::AddTask)} options={vec![page.say(LabText::AddTask)]} chosen={*chosen} on_choose={let chosen = chosen.setter(); move |at| chosen.set(at)}>
                if *has_own {
                    <optgroup label={page.say(LabText::OnYourTables { tables: table_names(scenario) })}>
                        for ((_, name), place) in own.iter().zip(1..) {
                            <option value={place.to_string()}>{ page.say(name.clone().noting(LabText::YourTables)) }</option>
                        }
                    </optgroup>
                }
                { practice::options(&page, own.len() + 1) }
            </Select>
            <button type="button" id="add-to-lab" disabled={add.is_none()} onclick={add.map(|add| page.single_click(add))}>{ page.say(Teach::Add) }</button>
            if !has_own { <p class="muted">{ page.say(LabText::OwnTablesHint) }</p> }
            if *has_own && scenario.join().is_some() { <p class="muted">{ page.say(LabText::OwnQueryHint) }</p> }
        </div>
    }
}

fn sharing(page: &PageContext, lab: &Rc<Lab>, book: Option<Book>) -> Html {
    let json = lab.to_json();
    let address = browser::site() + &Address { lab: link::pack_json(&json), book, ..Address::default() }.fragment();
    html! {
        <div class="share">
            if address.len() > LONGEST_LINK {
                <p class="warning">{ page.say(LabText::TooLongForLink) }</p>
            } else if !lab.tasks.is_empty() {
                <Copyable id="lab-link" label={LabText::Link.phrase()} button={Ui::CopyLink} text={address.clone()} is_primary=true />
            }
            <div class="toolbar">
                if !lab.tasks.is_empty() {
                    <a class="button" href={address} target="_blank">{ page.say(LabText::TryIt) }{ " ↗" }</a>
                    <button type="button" onclick={move |_| browser::download("lab.json", "application/json", &json)}>{ page.say(LabText::SaveFile) }</button>
                }
                <DeleteButton action={page.single_click(Action::Lab(LabAction::Delete))} />
            </div>
        </div>
    }
}
