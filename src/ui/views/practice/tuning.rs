//! A challenge with settings: its goal, its settings, and the runs that the student has tried.

use super::{act, feedback, watch_link, way_on};
use crate::app::State;
use crate::app::practice::PracticeAction;
use crate::narration::names;
use crate::study::practice::challenges::tuning::{Knob, Measure, Tuning, TuningTrial};
use crate::text::{Phrase, PracticeText, grouped};
use crate::ui::context::PageContext;
use crate::ui::views::job::JobTimeline;
use crate::ui::widgets::{Chooser, subscripted};
use yew::prelude::*;

const MOST_LISTED_TRIES: usize = 7;

pub fn view(page: &PageContext, state: &State, tuning: &Tuning) -> Html {
    let (work, is_passed) = (&state.practice.work, state.practice.is_over());
    let chosen = tuning.chosen(work.draft.as_ref().or(work.moves.last()).map_or("", String::as_str));
    let last = work.moves.last().and_then(|last| Some((tuning.chosen(last), tuning.trial(last)?)));
    let setting = |(at, knob): (usize, &Knob)| {
        let others = chosen.to_vec();
        let on_choose = page.send(move |option: usize| {
            let mut chosen = others.clone();
            chosen[at] = option;
            act(PracticeAction::Draft(Tuning::move_for(&chosen)))
        });
        let options: Vec<AttrValue> = knob.options.iter().map(|(name, _)| page.say(name.clone())).collect();
        html! { <Chooser id={format!("setting-{at}")} label={page.say(knob.name.clone())} {options} chosen={chosen[at]} {on_choose} /> }
    };
    let start = tuning.trial(&Tuning::move_for(tuning.chosen(""))).and_then(TuningTrial::schedule);
    let verdict = last.map(|(_, trial)| if tuning.mistake(trial).is_some() { "wrong" } else { "right" });
    let said = last.map_or(PracticeText::ChooseSettings.phrase(), |(_, trial)| outcome(tuning, trial));
    html! {
        <>
            <div class="challenge">
                <section class="card">
                    <p class="story">{ page.glossed(&tuning.story) }</p>
                    <ul class="facts">for fact in &tuning.facts { <li>{ page.prose(fact) }</li> }</ul>
                    <p class="goal">{ page.prose(&PracticeText::Goal { goal: amount(tuning, tuning.goal), best: tuning.best }.phrase()) }</p>
                    { for tuning.knobs.iter().enumerate().map(setting) }
                    <button type="button" id="run" class={(!is_passed).then_some("primary")} onclick={page.click(act(PracticeAction::Move(Tuning::move_for(chosen))))}>
                        { page.say(PracticeText::Run) }
                    </button>
                </section>
                <section class="card tries">
                    if let Some(schedule) = last.and_then(|(_, trial)| trial.schedule()).or(start) {
                        <JobTimeline schedule={schedule.clone()} earlier={start.filter(|&start| start != schedule).cloned()} now={None} is_large=true />
                    }
                    <h3>{ page.say(PracticeText::YourRuns) }</h3>
                    { tries(page, tuning, &work.moves) }
                    if !tuning.formulas.is_empty() {
                        <details class="formula-hint" ontoggle={|event: Event| event.target_unchecked_into::<web_sys::Element>().scroll_into_view()}>
                            <summary>{ page.say(PracticeText::Formulas) }</summary>
                            for (algorithm, symbols) in &tuning.formulas {
                                <p><span>{ page.say(names::algorithm(*algorithm)) }</span><b>{ subscripted(&page.say(symbols.clone())) }</b></p>
                            }
                            <p class="muted">{ page.prose(&PracticeText::Letters.phrase()) }</p>
                        </details>
                    }
                </section>
            </div>
            <div class="lower">
                { feedback(page, verdict, &said, None) }
                <div class="moves">
                    if is_passed { { way_on(page, state, true) } }
                    if let Some(Ok(scenario)) = last.map(|(chosen, _)| tuning.scenario(chosen)) {
                        { watch_link(page, &scenario, PracticeText::WatchRun, "") }
                    }
                </div>
            </div>
        </>
    }
}

fn amount(tuning: &Tuning, count: u64) -> Phrase {
    match tuning.measure {
        Measure::Io => PracticeText::Ios { count },
        Measure::Sent => PracticeText::RecordsSent { count },
        Measure::PeakHeld => PracticeText::RowsBuffered { count },
        Measure::Time => PracticeText::ModelledMinutes { count },
        Measure::SlowestLoad => PracticeText::SlowestRows { count },
    }
    .phrase()
}

fn outcome(tuning: &Tuning, trial: &TuningTrial) -> Phrase {
    match trial {
        TuningTrial::Refused(why) => PracticeText::DoesNotRun.phrase().then(why.clone()),
        TuningTrial::LostRows(why) => PracticeText::LosesRows.phrase().then(why.clone()),
        TuningTrial::Ran { score, why, .. } => {
            let cost = amount(tuning, *score);
            let verdict = match *score {
                score if score > tuning.goal => PracticeText::AboveGoal { cost, goal: tuning.goal },
                score if score > tuning.best => PracticeText::GoalReached { cost, best: tuning.best },
                _ => PracticeText::BestReached { cost },
            };
            why.iter().cloned().fold(verdict.phrase(), Phrase::then)
        }
    }
}

fn tries(page: &PageContext, tuning: &Tuning, moves: &[String]) -> Html {
    let listed: Vec<_> = moves
        .iter()
        .rev()
        .take(MOST_LISTED_TRIES)
        .filter_map(|it| Some((tuning.chosen(it), tuning.trial(it)?)))
        .collect();
    let longest = listed.iter().filter_map(|(_, trial)| trial.score()).fold(tuning.goal.max(1), u64::max);
    let share = |score: u64| format!("{}%", 100 * score / longest);
    let entry = |&(chosen, trial): &(&[usize], &TuningTrial)| {
        let settings = tuning.knobs.iter().zip(chosen).map(|(knob, &at)| knob.options[at].0.clone());
        let mistake = tuning.mistake(trial);
        let score = trial.score().map(|score| Phrase::from(grouped(score))).or(mistake.clone().map(Phrase::from));
        html! {
            <li data-passed={mistake.is_none().then_some("")}>
                <span>{ page.say(Phrase::join(settings, " · ")) }</span>
                <b>{ mistake.is_none().then_some("✓ ") }{ score.map(|score| page.say(score)) }</b>
                <i style={format!("--score: {}; --goal: {}", share(trial.score().unwrap_or(0)), share(tuning.goal))} />
            </li>
        }
    };
    html! { if listed.is_empty() { <p class="muted">{ page.say(PracticeText::NoRuns) }</p> } else { <ol>{ for listed.iter().map(entry) }</ol> } }
}
