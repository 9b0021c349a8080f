//! The bar above the stage: the lesson's question, notes and takeaway, or whatever the user has to be told.

use super::widgets::CLOSE;
use crate::data::Side;
use crate::engine::record::Granularity;
use crate::narration::names;
use crate::study::lessons::{self, Lesson};
use crate::text::{Ask, Data, Phrase, Ui};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, tag};
use crate::ui::model::Model;
use crate::ui::session::Course;

pub fn message(model: &Model) -> Option<Node> {
    let message = model.message.clone().filter(|_| model.dialog.is_none());
    let message = message.or_else(|| model.is_unsaved.then(|| Ui::CannotSave.phrase()))?;
    let text = model.prose(tag("p", "").fixed("role", "alert"), &message);
    Some(div("guide warning").child(text).child(model.icon_button(CLOSE, Ui::Close, Action::Say(None))))
}

pub fn view(model: &Model) -> Node {
    if let Some(message) = message(model) {
        return message;
    }
    let session = &model.session;
    let bar = |class, text: Phrase| div(class).child(model.prose(tag("p", ""), &text));
    if model.quiz.is_some() {
        return super::predict::problem(model, bar("guide", Ask::Hint.phrase()));
    }
    let change = session
        .total_before
        .zip(session.run())
        .map(|(before, run)| Ui::Changed { before, after: run.outcome.io.total() }.phrase());
    let after_change = |text: Phrase| change.clone().map_or(text.clone(), |change| change.then(text));
    let notices = session.run().and_then(|run| run.tables.notices.iter().cloned().reduce(Phrase::then));
    match session.lesson {
        Some((lesson, Course::AsTaught)) => taught(model, lesson),
        Some((lesson, course)) => {
            let text = if course == Course::AsTried {
                lesson.tried_note()
            } else {
                after_change(notices.unwrap_or(Ui::ChangedFrom { lesson: lesson.title() }.phrase()))
            };
            bar("guide note", text)
                .child(button("", Action::Lesson(lesson)).text(model.say(Ui::BackToLesson)))
                .maybe(next_lesson(model, lesson).filter(|_| course == Course::AsTried))
        }
        None if model.awaits_second_table => {
            let notices = session.scenario.notices.iter().cloned();
            bar("guide note", notices.fold(Data::NowTheOther.phrase(), Phrase::then))
        }
        None => {
            let [left, right] = Side::BOTH.map(|side| names::cut(&session.scenario.tables[side].name));
            let is_coarse = session.run().is_some_and(|run| run.outcome.log.granularity == Granularity::Io);
            let plain = if is_coarse { Ui::ByIoOnly.phrase() } else { Ui::OwnTables { left, right }.phrase() };
            bar(if notices.is_some() { "guide warning" } else { "guide" }, after_change(notices.unwrap_or(plain)))
        }
    }
}

fn taught(model: &Model, lesson: &'static Lesson) -> Node {
    let session = &model.session;
    let is_finished = session.run().is_some_and(|run| session.step == run.last_step());
    let note = session.bookmarks.iter().find(|(step, _)| *step == session.step).map(|(_, note)| note.clone());
    let note = note.or_else(|| is_finished.then(|| lesson.takeaway()));
    let class = if note.is_some() { "guide note" } else { "guide" };
    let text = note.unwrap_or_else(|| Phrase::join([lesson.title(), ".".into()], "").strong().then(lesson.question()));
    let bookmark = |(&(step, _), number): (&(u32, Phrase), u32)| {
        let name = model.say(Ui::Bookmark { number, step });
        button("bookmark", Action::Seek(step))
            .named(name)
            .state("aria-pressed", step == session.step)
            .text(number.to_string())
    };
    let bookmarks = div("bookmarks").children(session.bookmarks.iter().zip(1..).map(bookmark));
    div(class)
        .child(model.prose(tag("p", "").fixed("aria-live", "polite"), &text))
        .maybe((!is_finished).then_some(bookmarks))
        .maybe(is_finished.then(|| button("primary", Action::Try).text(model.say(Ui::Try { change: lesson.to_try() }))))
}

fn next_lesson(model: &Model, lesson: &Lesson) -> Option<Node> {
    let next = lessons::all().skip_while(|other| other.id != lesson.id).nth(1)?;
    Some(button("", Action::Lesson(next)).text(model.say(Ui::NextLesson)))
}
