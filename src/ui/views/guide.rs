//! The bar above the diagram. It shows the lesson's title or takeaway, or a message for the user.

use super::{StateProps, convention};
use crate::app::address::View;
use crate::app::change::Change;
use crate::app::route::LessonView;
use crate::app::state::session::{LessonState, Session};
use crate::app::teaching::TeachAction;
use crate::app::teaching::writing::WriteAction;
use crate::app::{Action, Dialog, State, Warning, controls};
use crate::data::Side;
use crate::engine::record::Granularity;
use crate::export::sql;
use crate::narration::jobs;
use crate::narration::names;
use crate::scenario::{ENOUGH, JoinKind};
use crate::study::lessons::Entry;
use crate::text::{Data, DistributedText, JobText, LectureText, Phrase, Querying, Teach, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::widgets::{IconButton, icon};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct WarningBarProps {
    pub warning: Warning,
}

#[function_component]
pub fn WarningBar(WarningBarProps { warning }: &WarningBarProps) -> Html {
    let page = use_page();
    html! {
        <div class="guide warning">
            <p role="alert">{ page.prose(&warning.message) }</p>
            if warning.offers_saved_tables {
                <button type="button" onclick={page.click(Action::OpenDialog(Dialog::Saved))}>
                    { page.say(Data::Saved) }
                </button>
            }
            <IconButton path={icon::CLOSE} name={page.say(Ui::Close)} onclick={page.click(Action::Dismiss)} />
        </div>
    }
}

#[function_component]
pub fn Guide(StateProps { state }: &StateProps) -> Html {
    let (page, session) = (use_page(), &state.session);
    if let Some(opened) = state.opened_from_query() {
        return html! {
            <div class="guide note">
                <p>{ page.prose(&after_change(session, opened)) }</p>
                <button type="button" onclick={page.single_click(Action::ToQuery)}>
                    { page.say(Querying::BackToQuery) }
                </button>
            </div>
        };
    }
    if let Some(parent) = state.parent.as_ref().filter(|parent| !parent.is_query) {
        return html! {
            <div class="guide note">
                <p>{ page.prose(&after_change(session, DistributedText::IsLocalJoin { machine: parent.index as u32 }.phrase())) }</p>
                <button type="button" onclick={page.single_click(Action::ToDistributedJoin)}>
                    { page.say(DistributedText::BackToDistributed) }
                </button>
            </div>
        };
    }
    if let Some(scaled) = state.scaled_question() {
        return html! { <div class="guide note"><p>{ page.prose(&after_change(session, scaled)) }</p></div> };
    }
    of_lesson(&page, state).unwrap_or_else(|| match session.join() {
        Some(join) if state.importing.awaits_second_table => {
            let text = join.notices().fold(Data::NowTheOther.phrase(), Phrase::then);
            html! { <div class="guide note"><p>{ page.prose(&text) }</p></div> }
        }
        _ => own_tables(&page, session),
    })
}

fn of_lesson(page: &PageContext, state: &State) -> Option<Html> {
    let (taught, session) = (state.taught()?, &state.session);
    let after_change = |text| after_change(session, text);
    let words = &taught.lesson.words;
    Some(match (&state.teaching.writing, taught.lesson_state) {
        (Some(writing), _) if writing.is_trying => html! {
            <div class="guide note">
                <p>{ page.prose(&after_change(Teach::Trying.phrase())) }</p>
                <button type="button" class="primary" onclick={page.click(Action::Teach(TeachAction::Write(WriteAction::Try(false))))}>
                    { page.say(Teach::BackFromTry) }
                </button>
            </div>
        },
        (Some(writing), _) => {
            let lost = if state.session.settled_run().is_some() {
                writing.draft.notes.len().saturating_sub(state.session.bookmarks.len())
            } else {
                0
            };
            let (step, notices) = (
                state.session.step,
                (lost > 0).then(|| Teach::NotesLost { notes: lost }.phrase()).or(notices(session)),
            );
            let have_moved = session.total_before.is_some() && !state.session.bookmarks.is_empty();
            let can_add = state.session.settled_run().is_some()
                && writing.draft.has_room_for_a_note()
                && state.session.bookmarks.iter().all(|&(at, _)| at != step);
            let (class, text) = match (notices, taught.note) {
                (Some(notices), _) => ("guide warning", after_change(notices)),
                (None, Some(note)) => ("guide note", note),
                (None, None) => {
                    ("guide", after_change(if have_moved { Teach::NotesMoved } else { Teach::NotesHint }.phrase()))
                }
            };
            html! {
                <div {class}>
                    <p>{ page.prose(&text) }</p>
                    if can_add {
                        <button type="button" id="add-note" onclick={page.click(Action::Teach(TeachAction::Write(WriteAction::AddNote)))}>
                            { page.say(Teach::AddNote) }
                        </button>
                    }
                </div>
            }
        }
        (None, LessonState::Original) => as_taught(page, state, &taught),
        (None, LessonState::Experiment) => {
            let note =
                if words.tried.is_empty() { Ui::Try { change: words.to_try() }.phrase() } else { words.tried.clone() };
            // At the last step, the Next button leads to the next lesson.
            let next = taught.next.clone().filter(|_| state.after_last_step().is_none());
            way_back(page, state, &taught, &note, next, false)
        }
        (None, LessonState::Changed) => {
            let text = notices(session).or(statement(session));
            let text = after_change(text.unwrap_or(Ui::ChangedFrom { lesson: words.title() }.phrase()));
            way_back(page, state, &taught, &text, None, wasted_io(session).is_some())
        }
    })
}

fn as_taught(page: &PageContext, state: &State, taught: &LessonView) -> Html {
    let (lesson, is_watched) = (&taught.lesson, state.view == View::Watch);
    let is_over = taught.is_finished && is_watched;
    let notes = taught.note.clone().into_iter().chain([lesson.words.takeaway.clone()]);
    let note = Some(Phrase::sentences(notes)).filter(|note| is_over && !note.is_empty());
    let is_writers = !state.layout.is_bare() && state.library.document(&lesson.id).is_some();
    html! {
        <div class={classes!("guide", note.is_some().then_some("note"))}>
            <p class={note.is_none().then_some("title")} aria-live="polite">
                { note.as_ref().map_or_else(|| page.prose(&taught.heading.clone().strong()), |note| page.glossed(note)) }
            </p>
            if let Some(join) = state.session.join().filter(|_| note.is_none()) {
                if let Some(statement) = statement(&state.session) {
                    <code class="sql">{ page.say(statement) }</code>
                }
                { convention::lessons_own(page, join) }
            }
            if let Some(place) = taught.place.clone().filter(|_| note.is_none()) {
                <span class="muted place">{ page.say(place) }</span>
            }
            if is_writers {
                <button type="button" onclick={page.click(Action::Teach(TeachAction::Edit(lesson.clone())))}>{ page.say(Teach::Edit) }</button>
            }
            if is_over && lesson.has_try() {
                <button type="button" class="primary" onclick={page.single_click(Action::Try)}>
                    { page.say(Ui::Try { change: lesson.words.to_try() }) }
                </button>
            }
        </div>
    }
}

/// Renders the bar for an experiment or a changed lesson, with a button that returns to the lesson.
fn way_back(
    page: &PageContext,
    state: &State,
    taught: &LessonView,
    text: &Phrase,
    next: Option<Entry>,
    offers_enough: bool,
) -> Html {
    // The button back to the lesson is as wide as the Try button was, so "Next lesson" never appears under the pointer.
    let tried = next.as_ref().map(|_| page.say(Ui::Try { change: taught.lesson.words.to_try() }));
    html! {
        <div class="guide note">
            <p>{ page.glossed(text) }</p>
            if offers_enough {
                { enough_button(page) }
            }
            if let Some(next) = next.filter(|next| next.lesson().is_some()) {
                <button type="button" onclick={page.click(Action::Entry(next))}>{ page.say(Ui::NextLesson) }</button>
            }
            if state.session.total_io().is_some() && state.view == View::Watch && !state.layout.shows_data {
                <IconButton path={icon::SIDE_BY_SIDE} name={page.say(LectureText::SideBySide)} onclick={page.click(Action::BesideLesson)} />
            }
            <button type="button" class="back" data-widest={tried} onclick={page.single_click(Action::Lesson(taught.lesson.clone()))}>
                { page.say(Ui::BackToLesson) }
            </button>
        </div>
    }
}

fn own_tables(page: &PageContext, session: &Session) -> Html {
    let names = session.join().map(|join| Side::BOTH.map(|side| names::cut(&join.tables[side].name)));
    let own = names.map_or(Querying::Own.phrase(), |[left, right]| Ui::OwnTables { left, right }.phrase());
    let is_coarse = session.join_run().is_some_and(|run| run.outcome.log.granularity == Granularity::Io);
    let plain = statement(session).unwrap_or(own);
    let plain = if is_coarse { Ui::ByIoOnly.phrase() } else { plain };
    let notices = notices(session);
    html! {
        <div class={classes!("guide", notices.is_some().then_some("warning"))}>
            <p>{ page.prose(&after_change(session, notices.unwrap_or(plain))) }</p>
            if wasted_io(session).is_some() {
                { enough_button(page) }
            }
        </div>
    }
}

/// Returns the join's SQL, or `None` for a plain inner join on one column.
fn statement(session: &Session) -> Option<Phrase> {
    let scenario = session.join()?;
    let is_plain =
        scenario.join == JoinKind::Inner && scenario.condition.is_empty() && scenario.tables.left.key.len() == 1;
    (!is_plain).then(|| sql::select(scenario).into())
}

fn notices(session: &Session) -> Option<Phrase> {
    let wasted = wasted_io(session).map(|io| Ui::PagesPileUp { io }.phrase());
    session.join_run()?.tables.notices.iter().cloned().chain(wasted).reduce(Phrase::then)
}

fn wasted_io(session: &Session) -> Option<u64> {
    controls::wasted_on_partitions(session.join_run()?)
}

fn enough_button(page: &PageContext) -> Html {
    let onclick = page.click(Action::TakeAdvice(Change::Setting("partitions", ENOUGH.into())));
    html! { <button type="button" {onclick}>{ page.say(Ui::UseEnough) }</button> }
}

/// Prefixes `text` with the effect of the last changed setting on the total I/O and on a cluster job's time.
fn after_change(session: &Session, text: Phrase) -> Phrase {
    let Some((before, after)) = session.total_before.zip(session.total_io()) else { return text };
    let times = session.earlier_schedule.as_ref().zip(session.schedule.as_ref());
    let time = times.map(|(before, after)| JobText::TimeChanged {
        before: jobs::duration(before.total),
        after: jobs::duration(after.total),
    });
    // The I/O of a job of real size is only that of its miniature.
    let io =
        (!times.is_some_and(|(_, after)| after.cluster.is_scaled())).then(|| Ui::Changed { before, after }.phrase());
    Phrase::sentences(time.map(Phrase::from).into_iter().chain(io).chain([text]))
}
