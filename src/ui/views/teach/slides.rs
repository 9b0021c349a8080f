//! A lesson's key moments as 16:9 pages, in place of the whole page, to print.

use crate::app::teaching::TeachAction;
use crate::app::teaching::slides::{Deck, DeckPage, Shown};
use crate::app::{Action, Shared, State};
use crate::narration;
use crate::replay::Run;
use crate::stage::{self, Room};
use crate::text::{Course, Phrase, Teach, Ui};
use crate::ui::context::{Page, use_page};
use crate::ui::views::big_number::big_number;
use crate::ui::views::watch::slides;
use crate::ui::views::{StateProps, query};
use crate::ui::widgets::Svg;
use gloo::utils::window;
use std::rc::Rc;
use yew::prelude::*;

/// As Present has it in a 1280×720 window.
const STAGE: (i32, i32) = (980, 420);

#[function_component]
pub fn Slides(StateProps { state }: &StateProps) -> Html {
    let page = use_page();
    let runs = (state.session.run().cloned(), state.query.as_ref().and_then(|query| query.settled_run().cloned()));
    let deck = use_memo(runs, |_| Deck::of(state));
    let status = match (&*deck, &state.query) {
        (Some(deck), _) => Teach::SlideCount { slides: deck.pages.len() }.phrase(),
        (None, Some(query)) if !query.is_running() => query.sentence(),
        (None, Some(_)) => Ui::Running.phrase(),
        (None, None) => state.session.excuse(),
    };
    html! {
        <main class="deck" data-presenting="">
            <style>{ "@page { size: 1280px 720px; margin: 0; }" }</style>
            <div class="toolbar">
                <h1>{ page.say(Teach::Slides) }</h1>
                <p role="status">{ page.say(status) }</p>
                <button type="button" class="primary" disabled={deck.is_none()} onclick={|_| _ = window().print()}>
                    { page.say(Teach::Print) }
                </button>
                <button type="button" onclick={page.click(Action::Teach(TeachAction::Slides(false)))}>{ page.say(Ui::Close) }</button>
            </div>
            if let Some(deck) = &*deck {
                for (number, each) in (1..).zip(&deck.pages) {
                    <div class="deck-page">
                        { body(&page, state, each) }
                        <p class="foot"><span>{ page.say(deck.title.clone()) }</span>{ format!("{number} / {}", deck.pages.len()) }</p>
                    </div>
                }
            }
        </main>
    }
}

fn body(page: &Page, state: &State, DeckPage { above, is_note, shown }: &DeckPage) -> Html {
    let words = |heading: Option<Course>, text: &Phrase| {
        html! {
            <section class="card slide takeaway">
                if let Some(heading) = heading { <h2>{ page.say(heading) }</h2> }
                <p>{ page.prose(text) }</p>
            </section>
        }
    };
    let (count, picture) = match shown {
        Shown::Join(run, step) => {
            (big_number(page, state.headline_of(&run.scenario), &run.at(*step)), join(page, run, *step))
        }
        Shown::Query(run, step) => {
            (query::big_number(page, run, run.step(*step)), query::still(page, run, run.step(*step)))
        }
        Shown::Count(run) => (html! {}, slides::count(page, &run.at(u32::MAX), state.headline())),
        Shown::Words(text) => (html! {}, words(None, text)),
        Shown::Takeaway(text) => (html! {}, words(Some(Course::Takeaway), text)),
    };
    html! {
        <>
            <div class="banner">
                <div class={classes!("guide", is_note.then_some("note"))}><p>{ page.prose(above) }</p></div>
                { count }
            </div>
            { picture }
        </>
    }
}

fn join(page: &Page, run: &Shared<Run>, step: u32) -> Html {
    let moment = run.at(step);
    let caption = narration::caption(&moment);
    let room = Room { width: STAGE.0, height: STAGE.1, language: page.language };
    let scene = Rc::new(stage::scene(&moment, room, caption.trouble, None));
    html! {
        <>
            <div class="still"><Svg {scene} name={page.say(Ui::Stage)} on_peek={Callback::noop()} /></div>
            <div class="caption" data-trouble={caption.trouble.then_some("")}><p>{ page.prose(&caption.sentence) }</p></div>
        </>
    }
}
