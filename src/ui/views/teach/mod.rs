//! A lecturer's tools: the dialog for lessons, playlists, labs and problem sheets, the lesson editor, and the slides.

mod banks;
mod gradebook;
mod labs;
mod lessons;
mod playlist;
mod sheets;
mod slide_editor;
mod slides;
mod writer;

pub use slides::Slides;
pub use writer::Writer;

use super::StateProps;
use crate::app::state::teaching::Tool;
use crate::app::teaching::{Purpose, TeachAction};
use crate::app::{Action, State};
use crate::study::lessons::{Document, Lesson, course, place_of};
use crate::text::{Phrase, Teach, Ui};
use crate::ui::context::{PageContext, use_page};
use std::rc::Rc;
use yew::prelude::*;

const TOOLS: [(Tool, Teach); 4] = [
    (Tool::Lessons, Teach::YourLessons),
    (Tool::Playlist, Teach::Playlist),
    (Tool::Labs, Teach::Labs),
    (Tool::Sheets, Teach::Sheets),
];

#[function_component]
pub fn Preparing(StateProps { state }: &StateProps) -> Html {
    let (page, teaching) = (use_page(), &state.teaching);
    let problem = state.message.clone().or(teaching.is_unsaved.then(|| Teach::NotSaved.phrase()));
    html! {
        <div class="preparing">
            <div class="toolbar">
                for (tool, name) in TOOLS {
                    <button
                        type="button"
                        class="tab"
                        aria-pressed={(tool == teaching.tool).to_string()}
                        onclick={page.click(Action::Teach(TeachAction::Show(tool)))}
                    >
                        { page.say(name) }
                    </button>
                }
                if teaching.tool != Tool::Sheets {
                    <lessons::FileOpener state={state.clone()} />
                }
            </div>
            if let Some(problem) = problem {
                <p class="warning" role="alert">{ page.prose(&problem) }</p>
            }
            { match teaching.tool {
                Tool::Lessons => html! { <lessons::OwnLessons state={state.clone()} /> },
                Tool::Playlist => playlist::playlists(&page, state),
                Tool::Labs => html! { <labs::LabEditor state={state.clone()} /> },
                Tool::Sheets => html! { <sheets::ProblemSheets brief={teaching.brief.clone()} /> },
            } }
        </div>
    }
}

fn button(page: &PageContext, name: impl Into<Phrase>, action: TeachAction) -> Html {
    html! { <button type="button" onclick={page.click(Action::Teach(action))}>{ page.say(name) }</button> }
}

/// Renders the Present, Share and Slides buttons of a lesson or playlist.
fn uses(page: &PageContext, document: &Document) -> Html {
    let open = |purpose| TeachAction::Open(document.clone(), purpose);
    html! {
        <>
            { button(page, Ui::Present, open(Purpose::Present)) }
            { button(page, Ui::Share, open(Purpose::Share)) }
            { button(page, Teach::Slides, open(Purpose::Slides)) }
        </>
    }
}

/// Returns the lessons to choose from: the user's own, then any that came from a link, and then the built-in lessons.
fn choosable(state: &State) -> Vec<Rc<Lesson>> {
    let mut lessons: Vec<_> = state.library.lessons().collect();
    let linked = state.document().into_iter().flat_map(Document::lessons);
    let linked: Vec<_> = linked.filter(|lesson| lesson.file().is_some() && !lessons.contains(lesson)).collect();
    lessons.extend(linked.into_iter().chain(course()));
    lessons
}

/// Renders lessons as `<option>`s, grouped by track. The options' values count up from `first`.
fn options(page: &PageContext, lessons: &[Rc<Lesson>], first: usize) -> Html {
    let group = |lesson: &Rc<Lesson>| match place_of(lesson) {
        Some((track, _)) => page.say(track.title.clone()),
        None => page.say(Teach::YourLessons),
    };
    let placed: Vec<_> = lessons.iter().zip(first..).map(|(lesson, place)| (group(lesson), lesson, place)).collect();
    html! {
        for alike in placed.chunk_by(|one, next| one.0 == next.0) {
            <optgroup label={alike[0].0.clone()}>
                for (_, lesson, place) in alike {
                    <option value={place.to_string()}>{ page.say(lesson.words.title()) }</option>
                }
            </optgroup>
        }
    }
}
