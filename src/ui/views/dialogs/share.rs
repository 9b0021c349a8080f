//! The Share dialog: links to the current step, and files to download.

use crate::app::Action;
use crate::app::address::{Address, Subject, View};
use crate::data::Side;
use crate::export::Target;
use crate::export::download::Download;
use crate::narration::names;
use crate::study::lessons::Document;
use crate::text::{CompareText, Phrase, RealCode, Stored, Teach, Ui};
use crate::ui::context::use_page;
use crate::ui::views::StateProps;
use crate::ui::widgets::{CopyButton, Switch};
use crate::ui::{browser, standalone};
use yew::prelude::*;

/// Mail, chat and slide programs cut or refuse longer links.
pub const LONGEST_LINK: usize = 8_000;

#[function_component]
pub fn Share(StateProps { state }: &StateProps) -> Html {
    let (page, is_at_this_step) = (use_page(), use_state(|| false));
    let address = match state.address() {
        Address { own, lecture, language, .. } if (own.is_some() || lecture.is_some()) && !*is_at_this_step => {
            Address { own, lecture, language, book: state.book_for_link(), ..Address::default() }
        }
        here => Address { from: None, moves: None, present: false, ..here },
    };
    let is_whole = state.lecture.shown.is_none() || address.own.is_some() || address.lecture.is_some();
    let on_change = {
        let is_at_this_step = is_at_this_step.setter();
        move |is_on| is_at_this_step.set(is_on)
    };
    let link = |embed: bool| browser::site() + &Address { embed, write: None, ..address.clone() }.fragment();
    let source = link(true).replace('&', "&amp;").replace('"', "&quot;");
    let snippet =
        format!(r#"<iframe src="{source}" title="JoinScope" width="1000" height="620" allowfullscreen></iframe>"#);
    // A slide covers the scenario, so there is then nothing of that scenario to save.
    let is_covered = state.lecture.shown.is_some();
    let has_run = state.session.total_io().is_some() && !is_covered;
    let has_diagram = standalone::has_picture();
    // A saved chart needs a title added, because on the page the title is outside the picture.
    let title = state.session.join().filter(|_| state.view == View::Compare).map(|join| {
        let tables = Side::BOTH.map(|side| names::cut(&join.tables[side].name)).join(" ⋈ ");
        page.say(CompareText::Chart.phrase().in_file(&tables))
    });
    let save_svg = {
        let title = title.clone();
        move |_| standalone::save_svg(title.as_deref())
    };
    let save_png = move |_| yew::platform::spawn_local(standalone::save_png(title.clone()));
    let (label, too_long) = match state.document() {
        Some(Document::Playlist(_)) => (Teach::LinkToPlaylist.phrase(), Teach::TooLongForLink.phrase()),
        Some(Document::Lesson(_)) => (Teach::LinkToLesson.phrase(), Teach::TooLongForLink.phrase()),
        None => (Ui::LinkToHere.phrase(), Ui::TooLongForLink.phrase()),
    };
    let is_own_lesson = state.session.lesson().is_some_and(|lesson| !lesson.is_built_in());
    let files = [
        matches!(state.document(), Some(Document::Playlist(_)))
            .then(|| (Download::Playlist, Teach::PlaylistFile.phrase())),
        (is_own_lesson && !is_covered).then(|| (Download::Lesson, Teach::LessonFile.phrase())),
        (!is_covered).then(|| (Download::Scenario, Ui::SaveScenario.phrase())),
    ];
    let scripts = [
        (Target::Hadoop, RealCode::HadoopJob.phrase()),
        (Target::Hive, RealCode::HiveScript.phrase()),
        (Target::Sql, Stored::SqlScript.phrase()),
        (Target::PySpark, Stored::PySparkScript.phrase()),
    ];
    html! {
        <div class="share">
            if !matches!(address.subject, Subject::Saved(_)) && is_whole && link(false).len() <= LONGEST_LINK {
                <Copyable id="link" {label} button={Ui::CopyLink} text={link(false)} is_primary=true />
                <Copyable id="snippet" label={Ui::Snippet.phrase()} button={Ui::CopySnippet} text={snippet} />
            } else {
                <p class="warning">{ page.say(too_long) }</p>
            }
            if address.own.is_some() || address.lecture.is_some() {
                <Switch id="at-this-step" label={page.say(Teach::AtThisStep)} is_on={*is_at_this_step} {on_change} />
            }
            <div>
                <span>{ page.say(Ui::Save) }</span>
                <div class="toolbar">
                    for (file, name) in files.into_iter().flatten() {
                        <button type="button" onclick={page.click(Action::Download(file))}>{ page.say(name) }</button>
                    }
                    <button type="button" disabled={!has_diagram} onclick={save_png}>{ page.say(Teach::SavePng) }</button>
                    <button type="button" disabled={!has_diagram} onclick={save_svg}>{ page.say(Ui::SaveDiagram) }</button>
                    <button type="button" disabled={!has_run} onclick={page.click(Action::Download(Download::Result))}>
                        { page.say(Ui::SaveResult) }
                    </button>
                </div>
            </div>
            <div hidden={is_covered}>
                <span>{ page.say(Stored::ForRealEngine) }</span>
                <div class="toolbar">
                    for (target, name) in scripts.into_iter().filter(|(target, _)| target.takes(&state.session.scenario)) {
                        <button type="button" onclick={page.click(Action::Download(Download::Script(target)))}>{ page.say(name) }</button>
                    }
                </div>
            </div>
            <p class="muted" role="status">{ state.message.clone().map(|message| page.say(message)) }</p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct CopyableProps {
    pub id: &'static str,
    pub label: Phrase,
    pub button: Ui,
    pub text: AttrValue,
    #[prop_or_default]
    pub is_primary: bool,
}

#[function_component]
pub fn Copyable(CopyableProps { id, label, button, text, is_primary }: &CopyableProps) -> Html {
    let page = use_page();
    let copied = text.to_string();
    html! {
        <div>
            <label for={*id}>{ page.say(label.clone()) }</label>
            <div class="toolbar">
                <input type="text" id={*id} readonly=true value={text} />
                <CopyButton name={page.say(button.clone())} class={classes!(is_primary.then_some("primary"))} text={move |()| copied.clone()} />
            </div>
        </div>
    }
}
