//! Homework: a question as it is set, the textbook's answer with its working, and a real run beside it.

mod answer;
mod copy;
mod counted;
mod form;
mod givens;
mod methods;
mod sizes;
mod solve;
mod working;

use super::StateProps;
use super::guide::WarningBar;
use super::waiting::Waiting;
use crate::app::Action;
use crate::app::homework::HomeworkAction;
use crate::app::state::homework::Part;
use crate::study::homework::{Case, notes};
use crate::text::{Exercise, Phrase};
use crate::ui::context::{Page, use_page};
use crate::ui::widgets::subscripted;
use answer::Answer;
use copy::CopyButtons;
use counted::Counted;
use form::QuestionForm;
use methods::AllMethods;
use std::rc::Rc;
use working::Working;
use yew::prelude::*;

const PARTS: [(Part, Exercise); 3] =
    [(Part::Working, Exercise::Working), (Part::AllMethods, Exercise::AllMethods), (Part::Solve, Exercise::Solve)];

#[derive(Properties, PartialEq)]
pub struct CaseProps {
    pub case: Rc<Case>,
}

#[function_component]
pub fn Homework(StateProps { state }: &StateProps) -> Html {
    let (page, homework) = (use_page(), &state.homework);
    let Some((case, join)) = state.case().map(Rc::new).zip(state.session.join()) else { return html! {} };
    let run = state.session.join_run();
    let counted = run.filter(|run| case.is_run_by(&run.scenario)).map(|run| run.outcome.io.total());
    html! {
        <main class="homework">
            if let Some(warning) = state.warning() {
                <WarningBar {warning} />
            }
            <div class="cards">
                <QuestionForm
                    case={&case}
                    scenario={join}
                    question={homework.question}
                    shows_more={state.layout.shows_more}
                />
                <div class="answers">
                    <Answer case={&case} own_answer={homework.own_answer} {counted} />
                    if let Some((why, method)) = notes::namesake(&case) {
                        <div class="guide note">
                            <p>{ page.say(why) }</p>
                            <button type="button" onclick={page.click(Action::Homework(HomeworkAction::Use(method)))}>
                                { lettered(&page, method.name()) }
                            </button>
                        </div>
                    }
                    <div class="toolbar">
                        <nav aria-label={page.say(Exercise::Parts)}>
                            for (part, name) in PARTS {
                                <button
                                    type="button"
                                    class="tab"
                                    aria-pressed={(part == homework.part).to_string()}
                                    onclick={page.click(Action::Homework(HomeworkAction::Show(part)))}
                                >
                                    { lettered(&page, name) }
                                </button>
                            }
                        </nav>
                        if homework.part != Part::Solve {
                            <CopyButtons case={&case} has_all_methods={homework.part == Part::AllMethods} />
                        }
                    </div>
                    { match homework.part {
                        Part::Working => html! {
                            <div class="cards">
                                <Working case={&case} />
                                if let Some(run) = run {
                                    <Counted case={&case} run={run.clone()} />
                                } else if case.answer().is_ok() || case.scenario.algorithm().on_cluster() || case.scenario.obstacle().is_some() {
                                    <Waiting state={state.clone()} />
                                }
                            </div>
                        },
                        Part::AllMethods => html! { <AllMethods case={&case} /> },
                        Part::Solve => solve::solve(&page, homework.proving.solution.as_ref()),
                    } }
                </div>
            </div>
        </main>
    }
}

/// A phrase with no text of the user's, in which `b_r` is set with a subscript.
fn lettered(page: &Page, words: impl Into<Phrase>) -> Html {
    html! {
        <span>
            for span in words.into().lettered(page.notation).spans(page.language) {
                if span.strong { <strong>{ subscripted(&span.text) }</strong> } else { { subscripted(&span.text) } }
            }
        </span>
    }
}
