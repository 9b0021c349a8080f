//! The question, as it is set: the book, the sizes and B, and then what the algorithm needs.

use super::{givens, sizes};
use crate::app::Action;
use crate::app::controls::{self, Control};
use crate::app::homework::HomeworkAction;
use crate::scenario::Scenario;
use crate::study::homework::{Case, Givens, Question, Stated};
use crate::text::{Exercise, Ui};
use crate::ui::context::{Page, use_page};
use crate::ui::views::convention::BookChooser;
use crate::ui::views::settings::ScenarioControl;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct QuestionFormProps {
    pub case: Rc<Case>,
    pub scenario: Rc<Scenario>,
    pub question: Question,
    pub shows_more: bool,
}

/// What a part of the form is drawn from.
pub struct Form<'a> {
    pub page: &'a Page,
    pub case: &'a Case,
    pub question: Question,
    /// The question's sizes, or else the scenario's.
    pub stated: Stated,
    pub shows_more: bool,
}

impl Form<'_> {
    /// The action for a field of the sizes.
    pub fn restate<T>(&self, change: impl Fn(&mut Stated, T) + 'static) -> impl Fn(T) -> Option<Action> + 'static {
        let (question, stated) = (self.question, self.stated);
        move |value| {
            let mut changed = stated;
            change(&mut changed, value);
            (changed != stated).then(|| ask(Question { stated: Some(changed), ..question }))
        }
    }

    /// The action for one of the givens.
    pub fn give<T>(&self, change: impl Fn(&mut Givens, T) + 'static) -> impl Fn(T) -> Option<Action> + 'static {
        let question = self.question;
        move |value| {
            let mut changed = question;
            change(&mut changed.givens, value);
            Some(ask(changed))
        }
    }
}

fn ask(question: Question) -> Action {
    Action::Homework(HomeworkAction::Ask(Box::new(question)))
}

#[function_component]
pub fn QuestionForm(&QuestionFormProps { ref case, ref scenario, question, shows_more }: &QuestionFormProps) -> Html {
    let (page, wants_bytes) = (use_page(), use_state(|| false));
    use_effect_with(page.opened, {
        let wants_bytes = wants_bytes.setter();
        move |_| wants_bytes.set(false)
    });
    let stated = question.stated.unwrap_or_else(|| Stated::of(scenario));
    let (form, settings) = (Form { page: &page, case, question, stated, shows_more }, Rc::new(case.scenario.clone()));
    let shows_bytes = *wants_bytes || stated.has_bytes();
    html! {
        <section class="card settings question">
            <div class="heading">
                <h2>{ page.say(Exercise::Question) }</h2>
                if !stated.has_bytes() {
                    <button type="button" class="link" onclick={move |_| wants_bytes.set(!shows_bytes)}>
                        { page.say(if shows_bytes { Exercise::NoBytes } else { Exercise::InBytes }) }
                    </button>
                }
                <button type="button" class="link" aria-expanded={shows_more.to_string()} onclick={page.click(Action::ToggleMore)}>
                    { page.say(if shows_more { Ui::Fewer } else { Ui::More }) }
                </button>
            </div>
            <BookChooser id="book" book={scenario.convention.book} />
            { sizes::grid(&form, scenario, shows_bytes) }
            if shows_bytes {
                { sizes::bytes(&form) }
            }
            <ScenarioControl scenario={&settings} control={Control::Frames} />
            <ScenarioControl scenario={&settings} control={Control::Swap} />
            for control in controls::of_homework(&settings, shows_more) {
                <ScenarioControl key={format!("{control:?}")} scenario={&settings} {control} />
            }
            { givens::fields(&form) }
            <div class="toolbar afresh">
                <button type="button" onclick={page.click(Action::Homework(HomeworkAction::Clear))}>
                    { page.say(Exercise::NewQuestion) }
                </button>
            </div>
        </section>
    }
}
