//! The page. Every event becomes an `Action`, one reducer applies it to the `Model`, and `views` draws the model.

mod action;
mod api;
mod browser;
mod comparing;
mod editing;
mod html;
mod import;
mod keys;
mod library;
mod model;
mod navigation;
mod session;
mod svg;
mod views;
mod worker;

use action::Action;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use model::Model;
use std::cell::{OnceCell, RefCell};
use yew::{Callback, Component, Context, Html};

thread_local! {
    static MODEL: RefCell<Model> = RefCell::new(Model::new());
    static REDRAW: OnceCell<Callback<()>> = const { OnceCell::new() };
}

/// Starts the page. The worker loads the same program, and has no page to start.
#[doc(hidden)]
pub fn page() {
    let Some(root) = web_sys::window().and_then(|_| document().get_element_by_id("page")) else { return };
    dispatch(Action::FollowAddress);
    api::install();
    listen(&window(), "popstate", |_| Some(Action::FollowAddress));
    listen(&window(), "resize", |_| Some(Action::Redraw));
    listen(&document(), "fullscreenchange", |_| {
        document().fullscreen_element().is_none().then_some(Action::Present(false))
    });
    listen(&document(), "keydown", keys::pressed);
    listen(&document(), "paste", import::pasted);
    listen(&document(), "dragover", import::dragged);
    listen(&document(), "drop", import::dropped);
    yew::Renderer::<App>::with_root(root).render();
}

fn dispatch(action: Action) {
    MODEL.with_borrow_mut(|model| model.update(action));
    REDRAW.with(|redraw| redraw.get().inspect(|redraw| redraw.emit(())).is_some());
}

fn listen(target: &web_sys::EventTarget, kind: &'static str, act: fn(&web_sys::Event) -> Option<Action>) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, kind, options, move |event| act(event).into_iter().for_each(dispatch))
        .forget();
}

#[derive(Default)]
struct App {
    step_in_view: u32,
    shows_dialog: bool,
}

impl Component for App {
    type Message = ();
    type Properties = ();

    fn create(context: &Context<Self>) -> App {
        REDRAW.with(|redraw| _ = redraw.set(context.link().callback(|()| ())));
        App::default()
    }

    fn view(&self, _: &Context<Self>) -> Html {
        MODEL.with_borrow(views::page).into()
    }

    /// A picture is laid out for the room that the page turns out to give it.
    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let has_dialog = MODEL.with_borrow(|model| model.dialog.is_some());
        if std::mem::replace(&mut self.shows_dialog, has_dialog) != has_dialog {
            browser::show_dialog(has_dialog);
        }
        let changed = |model: &Model| {
            browser::picture_room(model.view.has_stage(), model.is_presenting).filter(|&room| Some(room) != model.room)
        };
        if let Some(room) = MODEL.with_borrow(changed) {
            dispatch(Action::Room(room));
        }
        let step = MODEL.with_borrow(|model| model.session.step);
        if std::mem::replace(&mut self.step_in_view, step) != step {
            browser::show_the_step();
        }
    }
}
