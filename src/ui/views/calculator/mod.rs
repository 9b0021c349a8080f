//! The cost calculator: a question, the textbook answer with its solution steps, and a real run for comparison.

mod answer;
mod copy;
mod counted;
mod form;
mod givens;
mod methods;
mod network;
mod network_form;
mod result_size;
mod sizes;
mod solution_steps;
mod solve;
mod symbolic;

use super::StateProps;
use super::guide::WarningBar;
use super::waiting::Waiting;
use crate::app::calculator::CalculatorAction;
use crate::app::change::Change;
use crate::app::state::calculator::CalculatorTab;
use crate::app::{Action, State};
use crate::data::Shared;
use crate::study::calculator::network::NetworkCase;
use crate::study::calculator::{CostCase, notes};
use crate::text::{CalculatorText, Phrase, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::widgets::subscripted;
use answer::Answer;
use counted::Counted;
use form::{FormContext, QuestionForm};
use methods::AllMethods;
use solution_steps::SolutionSteps;
use std::rc::Rc;
use yew::prelude::*;

const PARTS: [(CalculatorTab, CalculatorText); 4] = [
    (CalculatorTab::SolutionSteps, CalculatorText::SolutionSteps),
    (CalculatorTab::AllMethods, CalculatorText::AllMethods),
    (CalculatorTab::Solve, CalculatorText::Solve),
    (CalculatorTab::ResultSize, CalculatorText::ResultSize),
];

#[derive(Properties, PartialEq)]
pub struct CaseProps {
    pub case: Rc<CostCase>,
}

#[function_component]
pub fn Calculator(StateProps { state }: &StateProps) -> Html {
    let (page, calculator) = (use_page(), &state.calculator);
    let Some((case, join)) = state.case().map(Rc::new).zip(state.session.join()) else { return html! {} };
    html! {
        <main class="calculator">
            if let Some(warning) = state.warning() {
                <WarningBar {warning} />
            }
            <div class="cards">
                <QuestionForm
                    case={&case}
                    scenario={join}
                    question={calculator.question}
                    shows_more={state.layout.shows_more}
                />
                <div class="answers">
                    if let Some(network) = NetworkCase::of(&case) {
                        { network::answers(&page, state, &case, &network) }
                    } else if case.givens.has_unknown_size() && !case.scenario.algorithm().on_cluster() {
                        { symbolic::answers(&page, &case) }
                    } else {
                        { answers(&page, state, &case) }
                    }
                </div>
            </div>
        </main>
    }
}

fn answers(page: &PageContext, state: &Shared<State>, case: &Rc<CostCase>) -> Html {
    let (calculator, run) = (&state.calculator, state.session.join_run());
    let counted = run.filter(|run| case.is_run_by(&run.scenario)).map(|run| run.outcome.io.total());
    let part = PARTS.iter().map(|(part, _)| *part).find(|&part| part == calculator.part).unwrap_or_default();
    html! {
        <>
            <Answer {case} own_answer={calculator.own_answer} {counted} />
            if let Some((why, method)) = notes::namesake(case) {
                { advice(page, why, with_notation(page, method.name()), Action::Calculator(CalculatorAction::Use(method))) }
            } else if let Some(io) = case.cheaper_when_swapped() {
                { advice(page, CalculatorText::SwapIsCheaper { io }, page.say(Ui::Swap).into(), Action::Change(Change::Swap)) }
            }
            <div class="toolbar">
                { tabs(page, PARTS.map(|(part, name)| (part, name.phrase())), part) }
                if matches!(part, CalculatorTab::SolutionSteps | CalculatorTab::AllMethods) {
                    { copy::buttons(page, case, part == CalculatorTab::AllMethods) }
                }
            </div>
            { match part {
                CalculatorTab::SolutionSteps | CalculatorTab::PassesAndTime => html! {
                    <div class="cards">
                        <SolutionSteps {case} />
                        if let Some(run) = run {
                            <Counted {case} run={run.clone()} />
                        } else if case.answer().is_ok() || case.scenario.algorithm().on_cluster() || case.scenario.obstacle().is_some() {
                            <Waiting state={state.clone()} />
                        }
                    </div>
                },
                CalculatorTab::AllMethods => html! { <AllMethods {case} /> },
                CalculatorTab::Solve => solve::solve(page, calculator.proving.solution.as_ref()),
                CalculatorTab::ResultSize => result_size::result_size(&FormContext::of(page, case, calculator.question)),
            } }
        </>
    }
}

fn advice(page: &PageContext, why: CalculatorText, name: Html, action: Action) -> Html {
    html! {
        <div class="guide note">
            <p>{ with_notation(page, why) }</p>
            <button type="button" onclick={page.click(action)}>{ name }</button>
        </div>
    }
}

fn tabs(page: &PageContext, parts: impl IntoIterator<Item = (CalculatorTab, Phrase)>, shown: CalculatorTab) -> Html {
    html! {
        <nav aria-label={page.say(CalculatorText::Parts)}>
            for (part, name) in parts {
                <button
                    type="button"
                    class="tab"
                    aria-pressed={(part == shown).to_string()}
                    onclick={page.click(Action::Calculator(CalculatorAction::Show(part)))}
                >
                    { with_notation(page, name) }
                </button>
            }
        </nav>
    }
}

/// Renders a phrase with subscripts, as in `b_r`. The phrase must not contain text from the user.
fn with_notation(page: &PageContext, words: impl Into<Phrase>) -> Html {
    html! {
        <span>
            for span in words.into().with_notation(page.notation).spans(page.language) {
                if span.strong { <strong>{ subscripted(&span.text) }</strong> } else { { subscripted(&span.text) } }
            }
        </span>
    }
}
