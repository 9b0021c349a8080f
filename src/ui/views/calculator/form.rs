//! The form for the question: the textbook, the table sizes and B, and then the settings that the algorithm needs.

use super::{givens, network_form, sizes};
use crate::app::Action;
use crate::app::calculator::CalculatorAction;
use crate::app::change::Change;
use crate::app::controls::{self, Control};
use crate::scenario::{Algorithm, JoinScenario};
use crate::study::calculator::network::NetworkCase;
use crate::study::calculator::{CostCase, CostQuestion, Givens, JoinCondition, Stated};
use crate::text::{CalculatorText, StatisticsText, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::convention::BookChooser;
use crate::ui::views::settings::ScenarioControl;
use crate::ui::widgets::Chooser;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct QuestionFormProps {
    pub case: Rc<CostCase>,
    pub scenario: Rc<JoinScenario>,
    pub question: CostQuestion,
    pub shows_more: bool,
}

/// The data that each part of the form is rendered from.
pub struct FormContext<'a> {
    pub page: &'a PageContext,
    pub case: &'a CostCase,
    pub question: CostQuestion,
    /// The question's sizes, or else the scenario's.
    pub stated: Stated,
    pub shows_more: bool,
}

impl<'a> FormContext<'a> {
    pub fn of(page: &'a PageContext, case: &'a CostCase, question: CostQuestion) -> FormContext<'a> {
        // The case has filled in the matches that its join condition implies, and the form must not store those.
        let stated = question.stated.unwrap_or(Stated { matches: None, ..case.stated });
        FormContext { page, case, question, stated, shows_more: false }
    }

    /// Returns the function that makes an action from the value of a size field.
    pub fn restate<T>(&self, change: impl Fn(&mut Stated, T) + 'static) -> impl Fn(T) -> Option<Action> + 'static {
        let (question, stated) = (self.question, self.stated);
        move |value| {
            let mut changed = stated;
            change(&mut changed, value);
            (changed != stated).then(|| ask(CostQuestion { stated: Some(changed), ..question }))
        }
    }

    /// Returns the function that makes an action from the value of a field of `Givens`.
    pub fn give<T>(&self, change: impl Fn(&mut Givens, T) + 'static) -> impl Fn(T) -> Option<Action> + 'static {
        let question = self.question;
        move |value| {
            let mut changed = question;
            change(&mut changed.givens, value);
            Some(ask(changed))
        }
    }
}

fn ask(question: CostQuestion) -> Action {
    Action::Calculator(CalculatorAction::Ask(Box::new(question)))
}

#[function_component]
pub fn QuestionForm(&QuestionFormProps { ref case, ref scenario, question, shows_more }: &QuestionFormProps) -> Html {
    let (page, wants_bytes) = (use_page(), use_state(|| false));
    use_effect_with(page.opened, {
        let wants_bytes = wants_bytes.setter();
        move |_| wants_bytes.set(false)
    });
    let (form, settings) =
        (FormContext { shows_more, ..FormContext::of(&page, case, question) }, Rc::new(case.scenario.clone()));
    let (stated, network) = (form.stated, NetworkCase::of(case));
    let shows_bytes = *wants_bytes || stated.has_bytes();
    html! {
        <section class="card settings question">
            <div class="heading">
                <h2>{ page.say(CalculatorText::Question) }</h2>
                if !stated.has_bytes() && network.is_none() {
                    <button type="button" class="link" onclick={move |_| wants_bytes.set(!shows_bytes)}>
                        { page.say(if shows_bytes { CalculatorText::NoBytes } else { CalculatorText::InBytes }) }
                    </button>
                }
                <button type="button" class="link" aria-expanded={shows_more.to_string()} onclick={page.click(Action::ToggleMore)}>
                    { page.say(if shows_more { Ui::Fewer } else { Ui::More }) }
                </button>
            </div>
            { question_kind(&page, network.is_some()) }
            if let Some(network) = &network {
                { network_form::fields(&form, network, &settings) }
            } else {
                <BookChooser id="book" book={scenario.convention.book} />
                { sizes::grid(&form, scenario, shows_bytes) }
                if shows_bytes {
                    { sizes::bytes(&form) }
                }
                if !question.givens.are_frames_unknown {
                    <ScenarioControl scenario={&settings} control={Control::Frames} />
                }
                <ScenarioControl scenario={&settings} control={Control::Swap} />
                { condition(&form) }
                for control in controls::of_calculator(&settings, shows_more) {
                    <ScenarioControl key={format!("{control:?}")} scenario={&settings} {control} />
                }
                { givens::fields(&form) }
                <p class="muted elsewhere">
                    { page.say(StatisticsText::OtherQuestions) }
                    for (lesson, name) in [("histograms", StatisticsText::Tab), ("join-order", StatisticsText::PlanSearch)] {
                        { " " }<a href={format!("#example={lesson}&lang={}", page.language.code())}>{ page.say(name) }</a>
                    }
                </p>
            }
            <div class="toolbar afresh">
                <button type="button" onclick={page.click(Action::Calculator(CalculatorAction::Clear))}>
                    { page.say(CalculatorText::NewQuestion) }
                </button>
            </div>
        </section>
    }
}

fn question_kind(page: &PageContext, is_distributed: bool) -> Html {
    let options = vec![page.say(CalculatorText::OnOneMachine), page.say(CalculatorText::OverNetwork)];
    let on_choose = page
        .send(|at: usize| Action::Change(Change::Algorithm([Algorithm::BlockNestedLoop, Algorithm::Distributed][at])));
    html! { <Chooser id="question-kind" label={page.say(CalculatorText::QuestionKind)} {options} chosen={usize::from(is_distributed)} {on_choose} /> }
}

/// Renders the choice of the join condition. Nearly every question has an equality, so the choice is behind "More".
pub fn condition(form: &FormContext) -> Html {
    let (page, chosen) = (form.page, JoinCondition::of(&form.case.scenario));
    let options: Vec<_> = JoinCondition::ALL.iter().map(|condition| page.say(condition.name())).collect();
    let on_choose = page.send(|at: usize| Action::Calculator(CalculatorAction::Condition(JoinCondition::ALL[at])));
    html! {
        if form.shows_more || chosen != JoinCondition::Equality {
            <Chooser id="condition" label={page.say(CalculatorText::Condition)} {options} chosen={chosen as usize} {on_choose} />
        }
    }
}
