//! A lab as a student sees it: their ID, the list of tasks with their scores, and the file to hand in.

use super::Practice;
use crate::app::labs::LabAction;
use crate::app::state::labs::LabWork;
use crate::app::{Action, State};
use crate::study::practice::labs::{Lab, LabTask, MOST_ID_CHARACTERS, mean};
use crate::text::{Course, LabText, Phrase, PracticeText, Ui};
use crate::ui::browser;
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::StateProps;
use crate::ui::widgets::{Icon, icon};
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[function_component]
pub fn LabPage(StateProps { state }: &StateProps) -> Html {
    let page = use_page();
    let Some(sitting) = &state.labs.sitting else { return html! {} };
    let task = sitting.task.filter(|_| sitting.work.is_some());
    html! {
        <>
            <header>
                <h1><Icon path={icon::JOIN} /><span>{ "JoinScope" }</span></h1>
                if let Some(task) = task {
                    <button type="button" onclick={page.click(Action::Lab(LabAction::Open(None)))}>{ page.say(LabText::AllTasks) }</button>
                    <span class="lab-place">{ page.say(LabText::TaskOf { number: task + 1, tasks: sitting.lab.tasks.len() }) }</span>
                }
                <div class="tools lab-tools">
                    if task.is_none() {
                        <a class="button" href={format!("#lang={}", page.language.code())} target="_blank">{ page.say(Course::AllLessons) }{ " ↗" }</a>
                    }
                    <button type="button" lang={page.language.next().code()} onclick={page.click(Action::NextLanguage)}>{ page.say(Ui::OtherLanguage) }</button>
                </div>
            </header>
            if state.labs.is_unsaved {
                <p class="warning" role="alert">{ page.say(LabText::WorkNotSaved) }</p>
            }
            <div class="body">
                if task.is_some() {
                    <Practice state={state.clone()} />
                } else {
                    <main class="lab">
                        <h2>{ page.say(sitting.lab.name()) }</h2>
                        { message(&page, state) }
                        if let Some(work) = &sitting.work {
                            <TaskList lab={sitting.lab.clone()} {work} />
                        } else {
                            <SignIn />
                        }
                    </main>
                }
            </div>
        </>
    }
}

fn message(page: &PageContext, state: &State) -> Html {
    html! { if let Some(message) = state.message.as_ref().filter(|_| state.dialog.is_none()) { <p class="warning" role="alert">{ page.prose(message) }</p> } }
}

#[function_component]
fn SignIn() -> Html {
    let (page, student, name) = (use_page(), use_node_ref(), use_node_ref());
    let onsubmit = page.send({
        let fields = [student.clone(), name.clone()];
        move |event: SubmitEvent| {
            event.prevent_default();
            let [student, name] = fields.each_ref().map(|it| it.cast::<HtmlInputElement>().map(|field| field.value()));
            Some(Action::Lab(LabAction::SignIn { student: student?, name: name? }))
        }
    });
    let onchange = {
        let page = page.clone();
        move |event: Event| page.open_files(None, browser::chosen_files(&event.target_unchecked_into()))
    };
    let maxlength = MOST_ID_CHARACTERS.to_string();
    html! {
        <form class="card" {onsubmit}>
            <p>{ page.say(LabText::SignInHint) }</p>
            <label for="student">{ page.say(LabText::StudentId) }</label>
            <input ref={student} id="student" type="text" autocomplete="off" maxlength={maxlength.clone()} />
            <label for="student-name">{ page.say(LabText::Name) }</label>
            <input ref={name} id="student-name" type="text" autocomplete="name" {maxlength} />
            <div class="toolbar">
                <button class="primary">{ page.say(LabText::Start) }</button>
                <label class="file">{ page.say(LabText::ContinueFromFile) }<input type="file" {onchange} /></label>
            </div>
        </form>
    }
}

#[derive(Properties, PartialEq)]
struct TaskListProps {
    lab: Rc<Lab>,
    work: Rc<LabWork>,
}

#[function_component]
fn TaskList(TaskListProps { lab, work }: &TaskListProps) -> Html {
    let (page, hand_in) = (use_page(), &work.hand_in);
    let marks: Vec<_> = lab.tasks.iter().map(|task| hand_in.mark(task)).collect();
    let next = marks.iter().position(|marking| !marking.is_passed());
    let entry = |(at, task): (usize, &LabTask)| {
        let (score, has_begun) = (marks[at].score, hand_in.attempts(task).iter().any(|moves| !moves.is_empty()));
        let status = match marks[at].is_finished {
            true if marks[at].is_passed() => LabText::TaskPassed { score },
            true => LabText::TaskScore { score },
            false if has_begun => LabText::TaskBegun { score },
            false => LabText::TaskNew,
        };
        html! {
            <li data-passed={marks[at].is_passed().then_some("")}>
                <button type="button" class={(next == Some(at)).then_some("primary")} onclick={page.click(Action::Lab(LabAction::Open(Some(at))))}>
                    <b>{ format!("{}. ", at + 1) }{ page.say(task.name()) }</b>
                    <span>{ page.say(if task.activity.is_exercise() { PracticeText::Exercise } else { PracticeText::ChallengeKind }) }</span>
                    <span>{ page.say(status) }</span>
                </button>
            </li>
        }
    };
    let scoring = [(true, LabText::ScoreOfExercise), (false, LabText::ScoreOfChallenge)]
        .into_iter()
        .filter(|&(is_exercise, _)| lab.tasks.iter().any(|task| task.activity.is_exercise() == is_exercise));
    let (save, saved) = (work.clone(), use_state(|| false));
    let is_saved = *saved;
    let onclick = move |_| {
        browser::download(&save.hand_in.file_name(), "application/json", &save.hand_in.to_json());
        saved.set(true);
    };
    html! {
        <>
            <div class="toolbar">
                <p>{ page.prose(&LabText::SignedIn { student: hand_in.student.clone() }.phrase()) }{ " " }{ &hand_in.name }</p>
                <button type="button" class="link" onclick={page.click(Action::Lab(LabAction::SignOut))}>{ page.say(LabText::SignOut) }</button>
            </div>
            <ol class="tasks">{ for lab.tasks.iter().enumerate().map(entry) }</ol>
            <p>{ page.prose(&LabText::YourTotal { score: mean(marks.iter().map(|it| it.score)) }.phrase()) }</p>
            <div class="toolbar hand-in">
                <button type="button" class={next.is_none().then_some("primary")} {onclick}>{ page.say(LabText::SaveHandIn) }</button>
                <p role="status">{ page.prose(&if is_saved { LabText::HandInSaved { file: hand_in.file_name() } } else { LabText::HandInHint }.phrase()) }</p>
            </div>
            <p class="muted">{ page.say(Phrase::sentences(scoring.map(|(_, rule)| rule.phrase()))) }</p>
        </>
    }
}
