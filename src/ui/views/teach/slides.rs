//! A lesson's key moments, or a whole playlist, as printable 16:9 slides, which replace the whole page.

use crate::app::state::lecture::SideBySide;
use crate::app::teaching::TeachAction;
use crate::app::teaching::slides::{Deck, DeckPage, SlideContent, SlideSource};
use crate::app::{Action, State, side_by_side};
use crate::narration;
use crate::replay::Run;
use crate::scenario::Book;
use crate::study::lessons::{Document, Entry, PlaylistSlide, SlideKind};
use crate::text::{Course, LectureText, Phrase, Teach, Ui};
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::big_number::big_number;
use crate::ui::views::still::still;
use crate::ui::views::watch::slides;
use crate::ui::views::{StateProps, lecture, query};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use std::rc::Rc;
use yew::prelude::*;

/// The sizes of the pictures on a slide. Present uses about the same sizes in a 1280×720 window.
const DIAGRAM_SIZE: (i32, i32) = (980, 420);
const PLAN_SIZE: (i32, i32) = (680, 420);
const TABLES_SIZE: (i32, i32) = (1_100, 420);

/// Each lesson is drawn in a separate browser task, so that a long playlist does not freeze the page.
#[function_component]
pub fn Slides(StateProps { state }: &StateProps) -> Html {
    let (page, drawn) = (use_page(), use_state(|| 1));
    let entries: Vec<Option<Entry>> = match state.document() {
        Some(playlist @ Document::Playlist(_)) => playlist.entries().into_iter().map(Some).collect(),
        _ => vec![state.taught_as_written().map(Entry::Lesson)],
    };
    use_effect_with((*drawn, entries.len()), {
        let drawn = drawn.setter();
        move |&(done, lessons)| {
            let timer = (done < lessons).then(|| Timeout::new(0, move || drawn.set(done + 1)));
            move || drop(timer)
        }
    });
    let is_running = state.session.is_running();
    let unready = match state.session.settled_run() {
        _ if is_running => Some(Ui::Running.phrase()),
        _ if *drawn < entries.len() => Some(Teach::Drawing { done: *drawn, parts: entries.len() }.phrase()),
        _ if state.is_measuring_slides() => Some(LectureText::MeasuringSlides.phrase()),
        run => (run.is_none() && entries.first() == Some(&None)).then(|| state.session.sentence()),
    };
    html! {
        <main class="deck" data-presenting="">
            <style>{ "@page { size: 1280px 720px; margin: 0; }" }</style>
            <div class="toolbar">
                <h1>{ page.say(Teach::Slides) }</h1>
                <p role="status">{ page.say(unready.clone().unwrap_or(Teach::SlidesAre.phrase())) }</p>
                <button type="button" class="primary" disabled={unready.is_some()} onclick={|_| _ = window().print()}>
                    { page.say(Teach::Print) }
                </button>
                <button type="button" onclick={page.click(Action::Teach(TeachAction::Slides(false)))}>{ page.say(Ui::Close) }</button>
            </div>
            for entry in entries.into_iter().take(if is_running { 0 } else { *drawn }) {
                { match entry {
                    Some(Entry::Slide(slide)) if slide.kind == SlideKind::SideBySide => html! { <PairSlides {slide} book={state.book} /> },
                    Some(Entry::Slide(slide)) => playlist_slide(&page, state, &slide),
                    entry => html! { <LessonSlides source={state.slide_source(entry.and_then(|it| it.lesson().cloned()))} /> },
                } }
            }
        </main>
    }
}

/// A question has a second page, with its answer.
fn playlist_slide(page: &PageContext, state: &State, slide: &PlaylistSlide) -> Html {
    let has_answer = slide.kind == SlideKind::Question && !slide.answer.is_empty();
    html! {
        for shows_answer in [false].into_iter().chain(has_answer.then_some(true)) {
            <div class="deck-page">{ lecture::slide::view(page, &state.lecture, slide, shows_answer, None) }</div>
        }
    }
}

#[derive(Properties, PartialEq)]
struct PairSlidesProps {
    slide: Rc<PlaylistSlide>,
    book: Book,
}

/// Two runs are printed at their start, when the first of them ends, and when both have ended.
#[function_component]
fn PairSlides(PairSlidesProps { slide, book }: &PairSlidesProps) -> Html {
    let page = use_page();
    let pair = match side_by_side::of_slide(slide, *book) {
        Ok(pair) => pair,
        Err(problem) => {
            return html! { <div class="deck-page">{ lecture::slide::view(&page, &Default::default(), slide, false, Some(&problem)) }</div> };
        }
    };
    let mut positions = vec![0, pair.runs.first_end(), pair.runs.last_position()];
    positions.dedup();
    html! {
        for position in positions {
            <div class="deck-page">{ lecture::side_by_side::view(&page, &SideBySide { position, ..pair.clone() }, Some(slide)) }</div>
        }
    }
}

#[derive(Properties, PartialEq)]
struct LessonSlidesProps {
    source: SlideSource,
}

#[function_component]
fn LessonSlides(LessonSlidesProps { source }: &LessonSlidesProps) -> Html {
    let page = use_page();
    let Some(Deck { title, pages }) = source.deck() else { return html! {} };
    html! {
        for (number, each) in (1..).zip(&pages) {
            <div class="deck-page">
                { body(&page, source, &title, each) }
                <p class="foot">{ format!("{number} / {}", pages.len()) }</p>
            </div>
        }
    }
}

fn body(page: &PageContext, source: &SlideSource, title: &Phrase, DeckPage { note, shown }: &DeckPage) -> Html {
    let words = |heading: Option<Course>, text: &Phrase| {
        html! {
            <section class="card slide takeaway">
                if let Some(heading) = heading { <h2>{ page.say(heading) }</h2> }
                <p>{ page.prose(text) }</p>
            </section>
        }
    };
    let (count, picture, sentence) = match shown {
        &SlideContent::Step(ref run, step) => {
            let (count, size) = match run {
                Run::Join(run) => (big_number(page, source.headline(run), &run.at(step)), DIAGRAM_SIZE),
                Run::Query(run) => (query::big_number(page, run, run.step(step)), PLAN_SIZE),
                Run::Rows(_) => (html! {}, TABLES_SIZE),
            };
            (count, still(page, run, step, size), Some(narration::sentence(run, step)))
        }
        SlideContent::Count(run) => (html! {}, slides::count(page, &run.at(u32::MAX), source.headline(run)), None),
        SlideContent::Words(text) => (html! {}, words(None, text), None),
        SlideContent::Takeaway(text) => (html! {}, words(Some(Course::Takeaway), text), None),
    };
    html! {
        <>
            <div class="banner"><div class="guide"><p>{ page.prose(&title.clone().strong()) }</p></div>{ count }</div>
            { picture }
            if let Some(text) = note.as_ref().or(sentence.as_ref()) {
                <div class={classes!("caption", note.is_some().then_some("note"))}><p>{ page.prose(text) }</p></div>
            }
        </>
    }
}
