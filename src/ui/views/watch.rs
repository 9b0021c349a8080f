//! The stage with everything around it, as it is watched, predicted, presented or embedded.

use super::widgets::CLOSE;
use super::{controls, guide, meter, predict, settings};
use crate::app::address::Address;
use crate::narration::{self, Caption};
use crate::replay::Moment;
use crate::stage;
use crate::study::quiz;
use crate::text::{Line, Ui, grouped};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, span, tag};
use crate::ui::model::Model;
use crate::ui::session::Status;

pub fn view(model: &Model, is_bare: bool) -> Node {
    let question = model.quiz.as_ref().and_then(quiz::Quiz::open_question);
    let moment = model
        .session
        .run()
        .map(|run| question.map_or_else(|| run.at(model.session.step), |asked| quiz::before(run, asked.step)));
    let caption = moment.as_ref().filter(|_| question.is_none()).map(narration::caption);
    let is_trouble = caption.as_ref().is_some_and(|caption| caption.trouble);
    let stage = match &moment {
        Some(moment) => model.picture(model.say(Ui::Stage), &|room| {
            stage::scene(moment, room, is_trouble, question.map(|asked| &asked.asked))
        }),
        None => waiting(model),
    };
    let side = (!is_bare && !model.shows_data).then(|| {
        let shows_code = !model.shows_more && moment.as_ref().is_some_and(|moment| !moment.state.finished);
        let code = moment.as_ref().filter(|_| shows_code).and_then(|moment| code(model, moment, caption.as_ref()));
        div("side")
            .maybe(moment.as_ref().map(|moment| meter::view(model, moment)))
            .maybe(code)
            .child(settings::view(model))
    });
    let sentence = match (&model.quiz, &moment, &caption) {
        (Some(quiz), Some(_), _) => predict::sentence(model, quiz, caption.as_ref()),
        (.., Some(caption)) => caption.sentence.clone(),
        _ => model.session.excuse(),
    };
    let sentence = model.prose(
        tag("p", "").fixed("id", "caption").fixed("aria-live", "polite").fixed("aria-atomic", "true"),
        &sentence,
    );
    let caption = div("caption")
        .flag("data-trouble", is_trouble || predict::is_wrong(model))
        .child(sentence)
        .maybe(moment.as_ref().map(|moment| count(model, moment)))
        .maybe(way_out(model));
    let controls = match &model.quiz {
        Some(quiz) => Some(predict::controls(model, quiz)),
        None => (!model.is_presenting).then(|| controls::view(model)),
    };
    let guide = if is_bare { guide::message(model) } else { Some(guide::view(model)) };
    tag("main", "watch")
        .child(div("upper").child(div("lead").maybe(guide).child(stage)).maybe(side))
        .child(div("lower").child(caption).maybe(controls))
}

/// In place of the stage, while there is no run.
pub fn waiting(model: &Model) -> Node {
    let (heading, action) = match &model.session.status {
        Status::Running { .. } => (Ui::Running, Some((Ui::Cancel, Action::Cancel))),
        Status::Cancelled => (Ui::Cancelled, Some((Ui::RunAgain, Action::RunAgain))),
        _ => (Ui::Refused, (!model.undo.is_empty()).then_some((Ui::UndoChange, Action::Undo))),
    };
    let detail = match &model.session.status {
        Status::Running { counted, .. } => {
            let expected = crate::study::homework::expected_io(&model.session.scenario).max(counted.total()).max(1);
            let bar = tag("progress", "").attr("aria-label", model.say(Ui::Running)).fixed("max", "1000");
            div("")
                .child(bar.number("value", (counted.total() * 1000 / expected) as i32))
                .child(tag("p", "").text(model.say(Ui::CountedSoFar { io: counted.total() })))
        }
        Status::Refused(refusal) => model.prose(tag("p", "").fixed("role", "alert"), &refusal.message),
        _ => div(""),
    };
    div("waiting card")
        .child(tag("h2", "").text(model.say(heading)))
        .child(detail)
        .maybe(action.map(|(name, action)| button("", action).text(model.say(name))))
}

fn code(model: &Model, moment: &Moment, caption: Option<&Caption>) -> Option<Node> {
    let (listing, lit) = (narration::listing(moment)?.lines(model.language), caption.and_then(|caption| caption.line));
    let line = |&(at, line): &(Line, &str)| div("").state("aria-current", lit == Some(at)).text(line.to_owned());
    Some(tag("section", "card code").attr("aria-label", model.say(Ui::Pseudocode)).children(listing.iter().map(line)))
}

fn count(model: &Model, moment: &Moment) -> Node {
    div("count").child(tag("b", "").text(grouped(moment.state.io.total()))).child(span("", model.say(Ui::Io)))
}

fn way_out(model: &Model) -> Option<Node> {
    if model.is_presenting {
        return Some(
            model.icon_button(CLOSE, Ui::StopPresenting, Action::Present(false)).fixed("class", "square quiet"),
        );
    }
    let link =
        || tag("a", "").attr("href", Address { embed: false, ..model.address() }.fragment()).fixed("target", "_blank");
    model.is_embedded.then(|| link().named(model.say(Ui::OpenInFull)).text("JoinScope ↗".into()))
}
