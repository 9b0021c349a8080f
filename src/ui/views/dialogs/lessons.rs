//! The course, a family of algorithms at a time.

use crate::app::Action;
use crate::app::address::{Address, Subject};
use crate::narration::names;
use crate::study::lessons::{self, Lesson};
use crate::ui::context::use_page;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct LessonListProps {
    pub current: Option<Rc<Lesson>>,
}

#[function_component]
pub fn LessonList(LessonListProps { current }: &LessonListProps) -> Html {
    let page = use_page();
    let all: Vec<_> = lessons::all().map(|lesson| (lesson.scenario().algorithm().family(), lesson)).collect();
    let entry = |lesson: &Rc<Lesson>| {
        let subject = Subject::Example(lesson.id.clone());
        let href = Address { subject, language: Some(page.language), ..Address::default() }.fragment();
        let open = Action::Lesson(lesson.clone());
        // With a key held, the browser opens the link in another tab.
        let onclick = page.send(move |click: MouseEvent| {
            (!click.ctrl_key() && !click.meta_key() && !click.shift_key()).then(|| {
                click.prevent_default();
                open.clone()
            })
        });
        html! {
            <li>
                <a {href} aria-current={(current.as_ref() == Some(lesson)).to_string()} {onclick}>
                    <b>{ page.say(lesson.title()) }</b>
                    <span>{ page.say(lesson.question()) }</span>
                </a>
            </li>
        }
    };
    html! {
        <div class="course">
            for family in all.chunk_by(|one, next| one.0 == next.0) {
                <section>
                    <h3>{ page.say(names::family(family[0].0)) }</h3>
                    <ul>{ for family.iter().map(|(_, lesson)| entry(lesson)) }</ul>
                </section>
            }
        </div>
    }
}
