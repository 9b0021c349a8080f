//! An exercise: the desk, the question, the answer to the last move, and the buttons.

use super::desk::DeskView;
use super::{act, feedback, new_tables, watch_link, way_on};
use crate::app::practice::PracticeAction;
use crate::study::practice::desk::Spot;
use crate::study::practice::examiner::{AutomaticMove, Fault, Harm, OpenDecision, Standing};
use crate::study::practice::{PASS_MARK, PracticeProblem};
use crate::text::{Phrase, PracticeText, grouped};
use crate::ui::context::{PageContext, use_page};
use crate::ui::events::around;
use crate::ui::views::StateProps;
use crate::ui::{browser, scroll};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

/// The time that a series of automatic moves takes, unless it has very few or very many.
const AUTOMATIC_MILLISECONDS: u32 = 10_000;

#[function_component]
pub fn Performing(StateProps { state }: &StateProps) -> Html {
    let (page, practice) = (use_page(), &state.practice);
    // In Present, the arrow keys are the clicker's.
    use_effect_with(state.layout.is_presenting, |&is_presenting| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = (!is_presenting)
            .then(|| EventListener::new_with_options(&document(), "keydown", options, |it| _ = move_focus(it)));
        move || drop(listener)
    });
    use_effect_with((practice.seed, practice.work.moves.clone()), |_| {
        let timers = scroll::show_the_step();
        move || drop(timers)
    });
    let automatic_moves = practice.standing().map_or(0, |standing| standing.automatic.len());
    let showing = practice.automatic.filter(|&at| at < automatic_moves);
    use_effect_with((showing, practice.work.moves.len()), {
        let page = page.clone();
        move |&(showing, _)| {
            let pause = (AUTOMATIC_MILLISECONDS / automatic_moves.max(1) as u32).clamp(1_000, 2_500);
            // The last one waits for a click. Otherwise a late tap on it would become a move on a desk that was not seen.
            let next = showing.map(|at| at + 1).filter(|&next| next < automatic_moves);
            let timer = next
                .map(|next| Timeout::new(pause, move || page.dispatch(act(PracticeAction::ShowAutomatic(Some(next))))));
            move || drop(timer)
        }
    });
    let Some((attempt, replayed)) = practice.attempt.as_ref().and_then(|it| Some((it, it.replayed.clone()?))) else {
        return html! {};
    };
    let (standing, open) = (&replayed.0, replayed.0.open.as_ref());
    let (desk, fault) = (open.map_or(&replayed.1, |open| &open.prompt.desk), open.and_then(OpenDecision::last_fault));
    let automatic = practice.shown_automatic_move();
    let (desk, question) = match automatic {
        Some(automatic) => (&automatic.prompt.desk, Some(&automatic.prompt.question)),
        None => (desk, open.map(|open| &open.prompt.question)),
    };
    let is_last_shown = showing.is_some_and(|at| at + 1 == automatic_moves);
    // In a lab the score itself counts, and not whether it is a pass.
    let is_in_lab = state.labs.sitting.is_some();
    let (verdict, said) = match (open, fault) {
        _ if automatic.is_some() => {
            let number = showing.unwrap_or(0) + 1;
            (Some("right"), PracticeText::MakesMove { number, moves: automatic_moves }.phrase())
        }
        (Some(open), _) if practice.shows_hint => {
            (None, PracticeText::HintIs { rule: open.rule.clone().phrase() }.phrase())
        }
        (_, Some(fault)) => (Some("wrong"), wrong(fault)),
        (None, _) => (attempt.is_passed.then_some("right"), finished(standing, is_in_lab)),
        _ => ((standing.made > 0 && standing.revealed.is_none()).then_some("right"), progress(standing, is_in_lab)),
    };
    html! {
        <>
            <div class="given">
                <p>
                    if let Some(sql) = &desk.sql { <code>{ sql }</code> }
                    { desk.given.as_ref().map(|given| page.glossed(given)) }
                </p>
                if let Some((name, cost)) = &desk.cost {
                    <div class="count"><b>{ grouped(*cost) }</b><span>{ page.say(name.clone()) }</span></div>
                }
            </div>
            <DeskView key={practice.seed} replayed={replayed.clone()} automatic={showing} />
            <div class="lower">
                { feedback(&page, verdict, &said, question) }
                <div class="moves">
                    if let Some(automatic) = automatic {
                        <p class="automatic">{ page.prose(&answer_of(automatic)) }</p>
                        <button type="button" id="skip" class={is_last_shown.then_some("primary")} onclick={page.single_click(act(PracticeAction::ShowAutomatic(None)))}>
                            { page.say(if is_last_shown { PracticeText::Continue } else { PracticeText::Skip }) }
                        </button>
                    } else if let Some(open) = open {
                        { buttons(&page, open) }
                    } else {
                        { way_on(&page, state, attempt.is_passed) }
                        { new_tables(&page, state, !attempt.is_passed) }
                        if let PracticeProblem::Exercise(exercise) = &*attempt.problem {
                            { watch_link(&page, &exercise.scenario, PracticeText::WatchRun, "") }
                        }
                    }
                </div>
            </div>
        </>
    }
}

fn answer_of(AutomaticMove { prompt, answer }: &AutomaticMove) -> Phrase {
    let button = if let &Spot::Button(at) = answer { prompt.buttons.get(at).cloned() } else { None };
    button.map_or(PracticeText::AnswerIsMarked, |name| PracticeText::AnswerIs { name }).phrase()
}

fn buttons(page: &PageContext, open: &OpenDecision) -> Html {
    let button = |(number, name): (usize, &Phrase)| {
        let at = open.position(Spot::Button(number))?;
        Some(html! {
            <button type="button" data-move={at.to_string()} data-wrong={open.tried.contains(&at).then_some("")} onclick={page.click(act(PracticeAction::Move(at.to_string())))}>
                <kbd aria-hidden="true">{ (number + 1).to_string() }</kbd>{ page.say(name.clone()) }
            </button>
        })
    };
    html! {
        <>
            if open.options.len() > open.prompt.buttons.len() {
                <p class="muted">{ page.say(PracticeText::ChooseOnDesk) }<span class="wide-only">{ " " }{ page.say(PracticeText::OrUseKeys) }</span></p>
            }
            { for open.prompt.buttons.iter().enumerate().filter_map(button) }
        </>
    }
}

fn wrong(Fault { mistake, reason, harm }: &Fault) -> Phrase {
    let harm = match harm {
        Harm::Lost(rows) if rows.is_empty() => Some(PracticeText::LuckyHere),
        Harm::Lost(rows) => Some(PracticeText::WouldLose { rows: rows.len() }),
        Harm::Repeated(rows) if !rows.is_empty() => Some(PracticeText::WouldRepeat { rows: rows.len() }),
        Harm::Added(rows) if !rows.is_empty() => Some(PracticeText::WouldAdd { rows: rows.len() }),
        &Harm::ExtraIo(io) => Some(PracticeText::WouldCost { io }),
        _ => None,
    };
    let named = PracticeText::NotYet { mistake: mistake.clone().phrase() }.phrase();
    Phrase::sentences(
        [named, reason.clone()].into_iter().chain(harm.into_iter().chain([PracticeText::TryAgain]).map(Phrase::from)),
    )
}

fn progress(standing: &Standing, is_in_lab: bool) -> Phrase {
    let moves = standing.automatic.len();
    match &standing.revealed {
        // A presenter's move is not followed by the automatic moves, so the class is told of them.
        Some(rule) if moves > 0 => rule.clone().phrase().then(PracticeText::Automatic { moves }),
        Some(rule) => rule.clone().phrase(),
        None if standing.made == 0 && is_in_lab => PracticeText::BeginInLab.phrase(),
        None if standing.made == 0 => PracticeText::Begin { mark: PASS_MARK }.phrase(),
        None if moves > 0 => PracticeText::YourTurnAgain.phrase(),
        None => PracticeText::Right.phrase(),
    }
}

fn finished(standing: &Standing, is_in_lab: bool) -> Phrase {
    let (right, moves, score) = (standing.right, standing.total, standing.score());
    let mut mistakes: Vec<Phrase> = Vec::new();
    for mistake in standing.mistakes.iter().map(|mistake| mistake.clone().phrase()) {
        mistakes.extend((!mistakes.contains(&mistake)).then_some(mistake));
    }
    let verdict = match score {
        _ if standing.revealed.is_some() => return PracticeText::Complete.phrase(),
        ..100 if is_in_lab => PracticeText::ScoreInLab { right, moves, score },
        PASS_MARK.. => PracticeText::Passed { right, moves, score },
        _ => PracticeText::NotPassed { right, moves, score, mark: PASS_MARK },
    };
    let to_review = (!mistakes.is_empty())
        .then(|| PracticeText::YourMistakes { mistakes: Phrase::join(mistakes.into_iter().take(3), "; ") }.phrase());
    Phrase::sentences([verdict.phrase()].into_iter().chain(to_review))
}

/// The arrow keys go through the possible moves, and Enter makes one.
fn move_focus(event: &Event) -> Option<()> {
    let press: &KeyboardEvent = event
        .dyn_ref()
        .filter(|_| !event.default_prevented() && around(event, "select, input, textarea, dialog").is_none())?;
    let is_forward = match press.key().as_str() {
        _ if press.alt_key() || press.meta_key() => return None,
        "ArrowRight" | "ArrowDown" => true,
        "ArrowLeft" | "ArrowUp" => false,
        _ => return None,
    };
    let mut moves: Vec<HtmlElement> = browser::elements("[data-move]");
    if !is_forward {
        moves.reverse();
    }
    let next = moves.iter().position(|it| it.matches(":focus") == Ok(true)).map_or(0, |at| (at + 1) % moves.len());
    moves.get(next)?.focus().ok()?;
    event.prevent_default();
    None
}
