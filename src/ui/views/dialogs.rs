//! What opens over the page: the lessons, Share, the keys, and an import's preview.

use super::import;
use super::widgets::CLOSE;
use crate::app::address::{Address, Subject, View};
use crate::narration::names;
use crate::scenario::Family;
use crate::study::lessons::{self, Lesson};
use crate::text::{Data, Ui};
use crate::ui::action::{Action, Dialog, Download};
use crate::ui::html::{Node, button, div, span, tag};
use crate::ui::model::Model;
use crate::ui::{browser, keys};
use wasm_bindgen::JsCast;
use yew::virtual_dom::ListenerKind;

/// Mail, chat and slide programs cut or refuse longer links.
const LONGEST_LINK: usize = 8_000;

pub fn view(model: &Model) -> Node {
    let content = model.dialog.and_then(|dialog| {
        Some(match dialog {
            Dialog::Lessons => (model.say(Ui::Lessons), course(model)),
            Dialog::Share => (model.say(Ui::Share), share(model)),
            Dialog::Keys => (model.say(Ui::Keys), shortcuts(model)),
            Dialog::Import => (model.say(Data::Import), import::view(model, model.imports.first()?)),
        })
    });
    // Escape goes through the model, so that the very next key reaches the stage.
    let cancel = |event: &web_sys::Event| {
        event.prevent_default();
        // A file input sends the same event when no file is chosen.
        event.target()?.has_type::<web_sys::HtmlDialogElement>().then_some(Action::Dialog(None))
    };
    // A browser may also close it without asking. That event comes late, by when another dialog may be open.
    let closed = |event: &web_sys::Event| {
        (!event.target()?.unchecked_into::<web_sys::HtmlDialogElement>().open()).then_some(Action::Dialog(None))
    };
    let dialog = tag("dialog", "")
        .fixed("id", "dialog")
        .on(ListenerKind::oncancel, Box::new(cancel))
        .on(ListenerKind::other("close".into()), Box::new(closed));
    let Some((heading, body)) = content else { return dialog };
    let close = model.icon_button(CLOSE, Ui::Close, Action::Dialog(None));
    dialog
        .attr("aria-label", heading.clone())
        .child(div("heading").child(tag("h2", "").text(heading)).child(close))
        .child(body)
}

fn course(model: &Model) -> Node {
    let all: Vec<(Family, &'static Lesson)> =
        lessons::all().map(|lesson| (lesson.scenario().algorithm().family(), lesson)).collect();
    let entry = |&(_, lesson): &(Family, &'static Lesson)| {
        let address = Address {
            subject: Subject::Example(lesson.id.into()),
            language: Some(model.language),
            ..Address::default()
        };
        let open = move |event: &web_sys::Event| {
            let click = event.unchecked_ref::<web_sys::MouseEvent>();
            (!click.ctrl_key() && !click.meta_key() && !click.shift_key()).then(|| {
                event.prevent_default();
                Action::Lesson(lesson)
            })
        };
        let link = tag("a", "")
            .attr("href", address.fragment())
            .state("aria-current", model.lesson().is_some_and(|open| open.id == lesson.id))
            .on(ListenerKind::onclick, Box::new(open))
            .child(tag("b", "").text(lesson.title().plain(model.language)))
            .child(span("", lesson.question().plain(model.language)));
        tag("li", "").child(link)
    };
    let family = |lessons: &[(Family, &'static Lesson)]| {
        tag("section", "")
            .child(tag("h3", "").text(model.say(names::family(lessons[0].0))))
            .child(tag("ul", "").children(lessons.iter().map(entry)))
    };
    div("course").children(all.chunk_by(|one, next| one.0 == next.0).map(family))
}

fn share(model: &Model) -> Node {
    let link = |embed: bool| browser::site() + &Address { embed, ..model.address() }.fragment();
    let copyable = |id: &'static str, name: Ui, copy: Ui, text: String| {
        let field = tag("input", "").fixed("type", "text").fixed("id", id).flag("readonly", true).value(text.clone());
        let line = div("toolbar")
            .child(field)
            .child(button(if id == "link" { "primary" } else { "" }, Action::Copy(text)).text(model.say(copy)));
        div("").child(tag("label", "").fixed("for", id).text(model.say(name))).child(line)
    };
    let source = link(true).replace('&', "&amp;").replace('"', "&quot;");
    let snippet =
        format!(r#"<iframe src="{source}" title="JoinScope" width="1000" height="620" allowfullscreen></iframe>"#);
    let links = match model.address().subject != Subject::Saved && link(false).len() <= LONGEST_LINK {
        true => vec![
            copyable("link", Ui::LinkToHere, Ui::CopyLink, link(false)),
            copyable("snippet", Ui::Snippet, Ui::CopySnippet, snippet),
        ],
        false => vec![tag("p", "warning").text(model.say(Ui::TooLongForLink))],
    };
    let has_run = model.session.run().is_some();
    let save = |download, name: Ui, is_there: bool| {
        button("", Action::Save(download)).flag("disabled", !is_there).text(model.say(name))
    };
    let saves = div("toolbar")
        .child(save(Download::Scenario, Ui::SaveScenario, true))
        .child(save(Download::Stage, Ui::SaveStage, has_run && model.view != View::Homework))
        .child(save(Download::Result, Ui::SaveResult, has_run));
    let status = tag("p", "muted")
        .fixed("role", "status")
        .text(model.message.as_ref().map(|message| message.plain(model.language)).unwrap_or_default());
    div("share").children(links).child(div("").child(span("", model.say(Ui::Save))).child(saves)).child(status)
}

fn shortcuts(model: &Model) -> Node {
    let line = |(keys, does): (&str, Ui)| {
        let keys = keys.split("  ").map(|key| tag("kbd", "").text(key.to_owned()));
        div("").child(tag("dt", "").children(keys)).child(tag("dd", "").text(model.say(does)))
    };
    tag("dl", "shortcuts").children(keys::LISTED.map(line))
}
