//! What Predict puts in place of the sentence and the controls.

use super::controls::NEXT;
use super::widgets::whole_number;
use crate::app::address::{Address, View};
use crate::narration::Caption;
use crate::study::quiz::{Quiz, Turn};
use crate::text::{Ask, Phrase};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, icon, span, tag};
use crate::ui::model::Model;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::virtual_dom::ListenerKind;

const MOST_SEED: i64 = 999_999;
const GUESS_FIELD: &str = "guess";

fn total(model: &Model) -> u64 {
    model.session.run().map_or(0, |run| run.outcome.io.total())
}

pub fn is_wrong(model: &Model) -> bool {
    model
        .quiz
        .as_ref()
        .is_some_and(|quiz| matches!(quiz.turn, Turn::Telling(at) if quiz.answers[at] != quiz.questions[at].answer))
}

pub fn sentence(model: &Model, quiz: &Quiz, caption: Option<&Caption>) -> Phrase {
    let with_reason =
        |verdict: Phrase| caption.map_or(verdict.clone(), |caption| verdict.then(caption.sentence.clone()));
    match quiz.turn {
        Turn::GuessingTotal => {
            caption.map_or(Ask::Total.phrase(), |caption| caption.sentence.clone().then(Ask::Total.phrase()))
        }
        Turn::Asking(at) => quiz.questions[at].prompt.clone(),
        Turn::Telling(at) if is_wrong(model) => with_reason({
            let wrong = Ask::Wrong { choice: quiz.questions[at].asked.choices[quiz.answers[at]].1.clone() }.phrase();
            quiz.questions[at].rule.clone().into_iter().fold(wrong, Phrase::then)
        }),
        Turn::Telling(_) => with_reason(Ask::Right.phrase()),
        Turn::Scoring => {
            let is_right = quiz.total_guessed == total(model);
            let score = Ask::Score {
                right: quiz.questions.len() - quiz.misses().count() + usize::from(is_right),
                questions: quiz.questions.len() + 1,
            }
            .phrase();
            score.then(if is_right {
                Ask::TotalRight { total: total(model) }.phrase()
            } else {
                Ask::TotalWrong { guessed: quiz.total_guessed, total: total(model) }.phrase()
            })
        }
    }
}

pub fn controls(model: &Model, quiz: &Quiz) -> Node {
    let numbered =
        |at: usize| span("muted", model.say(Ask::Numbered { number: at + 1, questions: quiz.questions.len() + 1 }));
    match quiz.turn {
        Turn::GuessingTotal => guess(model).child(numbered(0)),
        Turn::Asking(at) | Turn::Telling(at) => {
            let (question, given) = (&quiz.questions[at], quiz.answers.get(at));
            let choice = |(number, (_, name)): (usize, &(_, Phrase))| {
                let class = match given {
                    Some(_) if number == question.answer => "choice right",
                    Some(&given) if number == given => "choice wrong",
                    _ => "choice",
                };
                let choice = button(class, Action::Answer(number)).state("aria-disabled", given.is_some());
                choice
                    .child(tag("kbd", "").text(char::from(b'A' + number as u8).to_string()))
                    .text(name.plain(model.language))
            };
            let go_on = button("primary next", Action::Step { forward: true, step_size: None })
                .flag("disabled", given.is_none());
            let go_on = go_on
                .text(model.say(if at + 1 == quiz.questions.len() { Ask::SeeScore } else { Ask::GoOn }))
                .child(icon(NEXT));
            let choices = div("choices").children(question.asked.choices.iter().enumerate().map(choice));
            div("controls").child(choices).child(numbered(at + 1)).child(go_on)
        }
        Turn::Scoring => score(model, quiz),
    }
}

fn guess(model: &Model) -> Node {
    let submit = |event: &web_sys::Event| {
        event.prevent_default();
        let field =
            gloo::utils::document().get_element_by_id(GUESS_FIELD)?.unchecked_into::<web_sys::HtmlInputElement>();
        Some(match whole_number(&field.value()).and_then(|total| total.try_into().ok()) {
            Some(total) => Action::GuessTotal(total),
            None => Action::Say(Some(Ask::NotATotal { typed: field.value() }.phrase())),
        })
    };
    let field = tag("input", "number")
        .fixed("type", "text")
        .fixed("inputmode", "numeric")
        .fixed("autocomplete", "off")
        .fixed("id", GUESS_FIELD);
    tag("form", "controls")
        .on(ListenerKind::onsubmit, Box::new(submit))
        .child(tag("label", "").fixed("for", GUESS_FIELD).text(model.say(Ask::TotalField)))
        .child(field)
        .child(tag("button", "primary").text(model.say(Ask::Guess)))
}

fn score(model: &Model, quiz: &Quiz) -> Node {
    let link = |step: u32, name: String| {
        tag("a", "").attr("href", Address { view: View::Watch, step, ..model.address() }.fragment()).text(name)
    };
    let mut misses: Vec<Node> = quiz
        .misses()
        .map(|(number, asked)| link(asked.step, model.say(Ask::Miss { number: number + 1, step: asked.step })))
        .collect();
    if quiz.total_guessed != total(model) {
        misses.push(link(model.session.step, model.say(Ask::MissedTotal)));
    }
    let misses = div("choices").maybe((!misses.is_empty()).then(|| span("", model.say(Ask::Misses)))).children(misses);
    div("controls").child(misses).child(button("", Action::Problem(None)).text(model.say(Ask::Again)))
}

/// Adds the seed and the way to a fresh problem to the guide's bar.
pub fn problem(model: &Model, bar: Node) -> Node {
    let seed = model.number(
        "seed".into(),
        &model.say(Ask::Seed),
        model.seed.into(),
        0..=MOST_SEED,
        Rc::new(|seed| Action::Problem(Some(seed as u32))),
    );
    bar.child(tag("label", "").fixed("for", "seed").text(model.say(Ask::Seed)))
        .child(seed)
        .child(button("", Action::Problem(Some(model.seed % MOST_SEED as u32 + 1))).text(model.say(Ask::Fresh)))
}
