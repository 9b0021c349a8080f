//! Icons, as SVG outlines on a 24×24 grid.

use yew::prelude::*;

pub const JOIN: &str = "M3 5v14L21 5v14z";
pub const THEME: &str = "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z";
pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";
pub const FIRST: &str = "M6 5v14M18 6l-7 6 7 6";
pub const LAST: &str = "M18 5v14M6 6l7 6-7 6";
pub const BACK: &str = "M19 12H5m6-6l-6 6 6 6";
pub const NEXT: &str = "M5 12h14m-6-6l6 6-6 6";
pub const CHECK: &str = "M5 13l5 5 9-11";
pub const CODE: &str = "M8 7l-5 5 5 5M16 7l5 5-5 5";
pub const SIDE_BY_SIDE: &str = "M3 6h7.5v12H3zM13.5 6H21v12h-7.5z";
pub const MENU: &str = "M4 7h16M4 12h16M4 17h16";
pub const UP: &str = "M7 14l5-5 5 5";
pub const PLAY: &str = "M8 5v14l11-7z";
pub const PAUSE: &str = "M8 5v14M16 5v14";

#[derive(Properties, PartialEq)]
pub struct IconProps {
    pub path: &'static str,
}

#[function_component]
pub fn Icon(&IconProps { path }: &IconProps) -> Html {
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
}

#[derive(Properties, PartialEq)]
pub struct IconButtonProps {
    pub path: &'static str,
    /// The button's name for a screen reader, which is also its tooltip.
    pub name: AttrValue,
    pub onclick: Callback<MouseEvent>,
    #[prop_or_default]
    pub is_quiet: bool,
}

#[function_component]
pub fn IconButton(IconButtonProps { path, name, onclick, is_quiet }: &IconButtonProps) -> Html {
    html! {
        <button
            type="button"
            class={classes!("square", is_quiet.then_some("quiet"))}
            title={name}
            aria-label={name}
            {onclick}
        >
            <Icon path={*path} />
        </button>
    }
}
