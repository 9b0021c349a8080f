//! The component at the top, which draws the store's state and holds the page's listeners and its clock.

use super::context::PageContext;
use super::store::Store;
use super::views::{
    Calculator, Compare, DataPanel, Dialogs, Header, LabPage, LecturePage, Practice, QueryPage, Slides, Watch, Writer,
};
use super::widgets::{IconButton, icon};
use super::{browser, events};
use crate::app::Action;
use crate::app::address::View;
use crate::study::lessons::Document;
use crate::text::Ui;
use gloo::timers::callback::Interval;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub store: Store,
}

#[function_component]
pub fn App(AppProps { store }: &AppProps) -> Html {
    let redraw = use_force_update();
    use_memo(store.clone(), |store| {
        store.subscribe(Callback::from(move |()| redraw.force_update()));
        events::listen(store)
    });
    let (state, page) = (store.state(), PageContext::new(store));

    use_effect_with((page.clone(), state.player.tick_interval()), |(page, interval)| {
        let page = page.clone();
        let clock = interval.map(|milliseconds| Interval::new(milliseconds, move || page.dispatch(Action::Tick)));
        move || drop(clock)
    });
    use_effect_with((page.clone(), state.player.glide), |(page, glide)| {
        if glide.is_some() && browser::prefers_stillness() {
            page.dispatch(Action::EndGlide);
        }
    });
    let slide = state.lecture.shown.as_ref().map(|shown| shown.slide.heading());
    let lesson = slide.or(state.session.lesson().map(|lesson| lesson.words.title())).filter(|_| !state.shows_start);
    let lesson = state.labs.sitting.as_ref().map(|sitting| sitting.lab.name()).or(lesson).map(|title| page.say(title));
    use_effect_with((state.language, lesson), |(language, lesson)| browser::set_document(*language, lesson.as_deref()));

    // On a phone, the last lesson may have been left far down the page.
    use_effect_with(state.opened, |_| gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0));
    use_effect_with(state.shows_start, |&is_shown| browser::show_start_screen(is_shown));

    if state.shows_start {
        return html! { <ContextProvider<PageContext> context={page}><Dialogs state={state.clone()} /></ContextProvider<PageContext>> };
    }
    if state.labs.sitting.is_some() {
        return html! {
            <ContextProvider<PageContext> context={page}>
                <div class="page"><LabPage state={state.clone()} /><Dialogs state={state.clone()} /></div>
            </ContextProvider<PageContext>>
        };
    }
    if state.teaching.shows_slides {
        return html! { <ContextProvider<PageContext> context={page}><Slides state={state.clone()} /></ContextProvider<PageContext>> };
    }
    let is_in_playlist = matches!(state.document(), Some(Document::Playlist(_)));
    let (layout, session) = (state.layout, &state.session);
    let is_in_rows = state.is_in_rows();
    html! {
        <ContextProvider<PageContext> context={page.clone()}>
            <div
                class="page"
                data-presenting={layout.is_presenting.then_some("")}
                data-bare={layout.is_bare().then_some("")}
            >
                if !layout.is_bare() && !state.shows_parts() {
                    <Header scenario={session.scenario.clone()} book={session.scenario.book().unwrap_or(state.book)} view={state.view} shows_data={layout.shows_data} {is_in_playlist} {is_in_rows} />
                }
                <div class="body">
                    { match state.view {
                        _ if state.shows_parts() => html! { <LecturePage state={state.clone()} /> },
                        View::Practice => html! { <Practice state={state.clone()} /> },
                        _ if session.query().is_some() => html! { <QueryPage state={state.clone()} /> },
                        View::Watch => html! { <Watch state={state.clone()} /> },
                        View::Compare => html! { <Compare state={state.clone()} /> },
                        View::Calculator => html! { <Calculator state={state.clone()} /> },
                    } }
                    if layout.shows_data {
                        <DataPanel
                            scenario={session.scenario.clone()}
                            run={session.run.clone()}
                            has_saved={!state.library.is_empty()}
                            can_undo={!state.undo.is_empty()}
                            {is_in_rows}
                        />
                    } else if state.teaching.writing.is_some() {
                        <Writer state={state.clone()} />
                    }
                </div>
                if layout.is_presenting {
                    <div class="way-out">
                        <IconButton
                            path={icon::CLOSE}
                            name={page.say(Ui::StopPresenting)}
                            is_quiet=true
                            onclick={page.click(Action::Present(false))}
                        />
                    </div>
                }
                <Dialogs state={state.clone()} />
                <i id="rem" />
            </div>
        </ContextProvider<PageContext>>
    }
}
