//! The course, a chapter at a time, after the running order that the page is in.

use crate::app::address::{Address, Subject};
use crate::app::{Action, Dialog, State};
use crate::study::lessons::{self, Lesson, Material};
use crate::text::{Course, Teach};
use crate::ui::context::{Page, use_page};
use crate::ui::views::StateProps;
use crate::ui::views::thumbnail::Thumbnail;
use crate::ui::widgets::{Icon, Switch, icon};
use std::rc::Rc;
use yew::prelude::*;

#[function_component]
pub fn LessonList(StateProps { state }: &StateProps) -> Html {
    let (page, is_core_only) = (use_page(), use_state(|| false));
    let all: Vec<_> = (1..).zip(lessons::course()).collect();
    let core: Vec<_> = all.iter().filter(|(_, lesson)| lesson.is_core).cloned().collect();
    let core_done = core.iter().filter(|(_, lesson)| state.progress.done.contains(&lesson.id)).count();
    let groups: Vec<_> = if *is_core_only {
        vec![(page.say(Course::CoreOnly), &core[..])]
    } else {
        let chapters = all.chunk_by(|one, next| one.1.chapter == next.1.chapter);
        chapters.map(|lessons| (page.say(lessons[0].1.chapter.name()), lessons)).collect()
    };
    let on_change = {
        let is_core_only = is_core_only.setter();
        move |is_on| is_core_only.set(is_on)
    };
    let own = state.teaching.own.as_ref().filter(|own| matches!(own.material, Material::Order(_)));
    html! {
        <div class="course">
            <div class="toolbar">
                <p>{ page.prose(&Course::CoreRoute { done: core_done, lessons: core.len() }.phrase()) }</p>
                <Switch id="core-only" label={page.say(Course::CoreOnly)} is_on={*is_core_only} {on_change} />
                <button type="button" onclick={page.click(Action::OpenDialog(Dialog::Teach))}>{ page.say(Teach::Entry) }</button>
            </div>
            if let Some(own) = own {
                <section>
                    <h3>{ page.say(own.material.title()) }</h3>
                    <ul>{ for (1..).zip(own.material.lessons()).map(|(at, it)| entry(&page, state, at, it, own.packed.clone())) }</ul>
                </section>
            }
            for (heading, lessons) in groups {
                <section>
                    <h3>{ heading }</h3>
                    <ul>{ for lessons.iter().map(|(number, lesson)| entry(&page, state, *number, lesson, None)) }</ul>
                </section>
            }
        </div>
    }
}

/// `own` is the running order that it is in, as a link holds that.
fn entry(page: &Page, state: &State, number: u32, lesson: &Rc<Lesson>, own: Option<String>) -> Html {
    let subject = Subject::Example(lesson.id.clone());
    let href = Address { subject, own, language: Some(page.language), ..Address::default() }.fragment();
    let open = Action::Lesson(lesson.clone());
    // With a key held, the browser opens the link in another tab.
    let onclick = page.send(move |click: MouseEvent| {
        (!click.ctrl_key() && !click.meta_key() && !click.shift_key()).then(|| {
            click.prevent_default();
            open.clone()
        })
    });
    let is_current = state.session.origin.clone().is_some_and(|(shown, _)| shown == *lesson);
    html! {
        <li key={&*lesson.id} data-core={lesson.is_core.then_some("")}>
            <a {href} aria-current={is_current.to_string()} {onclick}>
                <Thumbnail lesson={lesson.clone()} turn={number} />
                <b><span class="number">{ number }</span>{ " " }{ page.say(lesson.words.title()) }</b>
                <span class="muted">{ page.say(lesson.words.question.clone()) }</span>
                <span class="marks">
                    if lesson.is_core {
                        <span class="core">{ page.say(Course::Core) }</span>
                    }
                    if state.progress.done.contains(&lesson.id) {
                        <span class="done" role="img" aria-label={page.say(Course::Done)}><Icon path={icon::TICK} /></span>
                    }
                </span>
            </a>
        </li>
    }
}
