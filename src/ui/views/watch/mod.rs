//! The stage with everything around it, as it is watched, predicted, presented or embedded.

mod controls;
mod predict;
mod timeline;

use super::StateProps;
use super::guide::{Guide, WarningBar};
use super::meter::Meter;
use super::settings::Settings;
use super::waiting::Waiting;
use crate::app::address::Address;
use crate::app::{Action, Shared, State, player};
use crate::narration::{self, Caption};
use crate::replay::{Moment, Run};
use crate::stage;
use crate::study::quiz::{self, Question, Quiz, Turn};
use crate::text::{Line, Listing, Ui, grouped};
use crate::ui::context::{Page, use_page};
use crate::ui::room::{self, Fit};
use crate::ui::widgets::{IconButton, Picture, icon};
use controls::Controls;
use predict::{ProblemBar, QuizControls};
use yew::prelude::*;

#[function_component]
pub fn Watch(StateProps { state }: &StateProps) -> Html {
    let (page, session, layout) = (use_page(), &state.session, state.layout);
    use_effect_with(session.step, |_| room::show_the_step());

    let quiz = state.predict.quiz.as_ref();
    let question = quiz.and_then(Quiz::open_question);
    let moment = session.run().map(|run| shown_moment(run, session.step, question));
    let caption = moment.as_ref().filter(|_| question.is_none()).map(narration::caption);
    let is_trouble = caption.as_ref().is_some_and(|caption| caption.trouble);
    let is_bad_news = is_trouble || quiz.is_some_and(Quiz::is_telling_a_miss);
    let sentence = match (quiz.zip(session.run()), &caption) {
        (Some((quiz, run)), _) => quiz.sentence(run, caption.as_ref().map(|caption| caption.sentence.clone())),
        (None, _) => moment.as_ref().map_or_else(|| session.excuse(), |moment| state.sentence(moment)),
    };
    html! {
        <main class="watch">
            <div class="upper">
                <div class="lead">
                    if let Some(warning) = state.warning() {
                        <WarningBar {warning} />
                    } else if !layout.is_bare() && quiz.is_some() {
                        <ProblemBar seed={state.predict.seed} />
                    } else if !layout.is_bare() {
                        <Guide state={state.clone()} />
                    }
                    if let Some(run) = session.run() {
                        { stage(&page, state, run, is_trouble) }
                    } else {
                        <Waiting state={state.clone()} />
                    }
                </div>
                if !layout.is_bare() && !layout.shows_data {
                    { side(state, moment.as_ref(), caption.as_ref()) }
                }
            </div>
            <div class="lower">
                <div class="caption" data-trouble={is_bad_news.then_some("")}>
                    <p id="caption" aria-live="polite" aria-atomic="true">{ page.prose(&sentence) }</p>
                    if let Some(moment) = &moment {
                        <div class="count">
                            <b>{ grouped(moment.state.io.total()) }</b><span>{ page.say(Ui::Io) }</span>
                        </div>
                    }
                    { way_out(&page, state) }
                </div>
                if quiz.is_some() {
                    <QuizControls state={state.clone()} />
                } else if !layout.is_presenting {
                    <Controls
                        run={session.run().cloned()}
                        step={session.step}
                        step_size={player::step_size(state)}
                        player={state.player}
                    />
                }
            </div>
        </main>
    }
}

/// An open question shows the moment before its answer.
fn shown_moment<'a>(run: &'a Run, step: u32, question: Option<&Question>) -> Moment<'a> {
    question.map_or_else(|| run.at(step), |question| quiz::before(run, question.step))
}

fn stage(page: &Page, state: &State, run: &Shared<Run>, is_trouble: bool) -> Html {
    let (drawn, step, followed) = (run.clone(), state.session.step, state.followed().cloned());
    let question = state.predict.quiz.as_ref().and_then(Quiz::open_question).cloned();
    let draw = move |room| {
        let moment = shown_moment(&drawn, step, question.as_ref());
        match &followed {
            Some(history) => stage::following(&moment, room, is_trouble, history),
            None => stage::scene(&moment, room, is_trouble, question.as_ref().map(|question| &question.asked)),
        }
    };
    let fit = if state.layout.is_presenting { Fit::PresentedStage } else { Fit::Stage };
    let can_follow = state.predict.quiz.is_none();
    html! { <Picture name={page.say(Ui::Stage)} run={run.clone()} {fit} {draw} {can_follow} /> }
}

fn side(state: &State, moment: Option<&Moment>, caption: Option<&Caption>) -> Html {
    let shows_more = state.layout.shows_more;
    let listing = moment.filter(|moment| !shows_more && !moment.state.finished).and_then(narration::listing);
    html! {
        <div class="side">
            if let Some((run, moment)) = state.session.run().zip(moment) {
                <Meter
                    run={run.clone()}
                    io={moment.state.io}
                    counters={moment.state.counters}
                    is_finished={moment.state.finished}
                    hides_answer={state.predict.quiz.as_ref().is_some_and(|quiz| quiz.turn != Turn::Scoring)}
                    shows_hadoop_counters={!shows_more}
                />
            }
            if let Some(listing) = listing {
                <Pseudocode {listing} lit={caption.and_then(|caption| caption.line)} />
            }
            <Settings scenario={state.session.scenario.clone()} run={state.session.run().cloned()} {shows_more} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct PseudocodeProps {
    listing: Listing,
    lit: Option<Line>,
}

#[function_component]
fn Pseudocode(&PseudocodeProps { listing, lit }: &PseudocodeProps) -> Html {
    let page = use_page();
    html! {
        <section class="card code" aria-label={page.say(Ui::Pseudocode)}>
            for &(line, text) in listing.lines(page.language) {
                <div aria-current={(lit == Some(line)).to_string()}>{ text }</div>
            }
        </section>
    }
}

fn way_out(page: &Page, state: &State) -> Html {
    html! {
        if state.layout.is_presenting {
            <IconButton
                path={icon::CLOSE}
                name={page.say(Ui::StopPresenting)}
                is_quiet=true
                onclick={page.click(Action::Present(false))}
            />
        } else if state.layout.is_embedded {
            <a
                href={Address { embed: false, ..state.address() }.fragment()}
                target="_blank"
                title={page.say(Ui::OpenInFull)}
                aria-label={page.say(Ui::OpenInFull)}
            >
                { "JoinScope ↗" }
            </a>
        }
    }
}
