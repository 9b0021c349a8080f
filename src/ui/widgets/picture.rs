//! The box that a scene is laid out for, with the whole of any value that is pointed at.

use super::svg::Svg;
use crate::stage::{Room, Scene};
use crate::ui::context::use_page;
use crate::ui::room::{self, Fit};
use gloo::events::EventListener;
use gloo::utils::window;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PictureProps {
    pub name: AttrValue,
    pub fit: Fit,
    pub draw: Callback<Room, Scene>,
}

#[function_component]
pub fn Picture(PictureProps { name, fit, draw }: &PictureProps) -> Html {
    let (language, element) = (use_page().language, use_node_ref());
    let size = use_size(&element, *fit);
    let room = size.map(|(width, height)| Room { width, height, language });
    let scene = use_memo((draw.clone(), room), |(draw, room)| room.map(|room| Rc::new(draw.emit(room))));

    let peek = use_state_eq(|| None::<String>);
    let on_peek = use_callback(peek.setter(), |whole, peek| peek.set(whole));
    use_effect_with(scene.clone(), {
        let on_peek = on_peek.clone();
        move |_| on_peek.emit(None)
    });
    html! {
        <div ref={element} class="picture" id="picture">
            if let Some(scene) = &*scene {
                <Svg scene={scene.clone()} {name} {on_peek} />
            }
            if let Some(whole) = &*peek {
                <span class="peek">{ whole }</span>
            }
        </div>
    }
}

/// The room that the page turns out to give an element. Any draw of the page may change it, as may the window.
#[hook]
fn use_size(element: &NodeRef, fit: Fit) -> Option<(i32, i32)> {
    let (size, redraw) = (use_state_eq(|| None), use_force_update());
    use_memo((), |()| EventListener::new(&window(), "resize", move |_| redraw.force_update()));
    use_effect({
        let (size, element) = (size.clone(), element.clone());
        move || {
            if let Some(measured) = element.cast().and_then(|element| room::measure(&element, fit)) {
                size.set(Some(measured));
            }
        }
    });
    *size
}
