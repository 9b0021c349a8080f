//! The browser's own facilities, each behind one small function. Those that a browser may refuse fail quietly here.

use super::action::Action;
use super::dispatch;
use crate::text::{Language, Ui};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, document_element, window};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, HtmlAnchorElement, HtmlDialogElement, ScrollIntoViewOptions, ScrollLogicalPosition, Url,
};

const LANGUAGE_KEY: &str = "joinscope.language";
const THEME_KEY: &str = "joinscope.theme";
/// Makes the stage's keys 24 px in a 1280×720 window.
const PRESENTING_SCALE: f64 = 1.28;
/// A stage with less room than this is drawn smaller, not tighter.
const LEAST_HEIGHT: f64 = 420.0;
const LEAST_WIDTH: f64 = 640.0;
/// As in `page.css`.
const PHONE_WINDOW: f64 = 663.0;
const PHONE_LINE_HEIGHT: i32 = 340;

pub fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

pub fn store(key: &str, value: &str) -> bool {
    window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn preferred_language() -> Language {
    let spoken = window().navigator().languages().iter().filter_map(|tag| tag.as_string()).collect::<Vec<_>>();
    recall(LANGUAGE_KEY).iter().chain(&spoken).find_map(|tag| Language::of_code(tag)).unwrap_or_default()
}

pub fn prefer_language(language: Language) {
    store(LANGUAGE_KEY, language.code());
}

pub fn apply_theme() {
    if let Some(theme) = recall(THEME_KEY) {
        _ = document_element().set_attribute("data-theme", &theme);
    }
}

pub fn toggle_theme() {
    let prefers_dark =
        || window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
    let is_dark = document_element().get_attribute("data-theme").map_or_else(prefers_dark, |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    store(THEME_KEY, theme);
    _ = document_element().set_attribute("data-theme", theme);
}

pub fn set_document(language: Language, lesson: Option<String>) {
    let title = lesson.map_or("JoinScope".to_owned(), |lesson| format!("{lesson} · JoinScope"));
    if document().title() != title || document_element().get_attribute("lang").as_deref() != Some(language.code()) {
        document().set_title(&title);
        _ = document_element().set_attribute("lang", language.code());
    }
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The page's address without its fragment.
pub fn site() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

/// Whether the address had to change.
pub fn write_address(wanted: &str, adds_entry: bool) -> bool {
    let Some(history) = window().history().ok().filter(|_| fragment() != wanted) else { return false };
    _ = match adds_entry {
        true => history.push_state_with_url(&JsValue::NULL, "", Some(wanted)),
        false => history.replace_state_with_url(&JsValue::NULL, "", Some(wanted)),
    };
    true
}

pub fn set_full_screen(on: bool) {
    if on && document().fullscreen_enabled() {
        _ = document_element().request_fullscreen();
    } else if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
}

pub fn show_dialog(is_open: bool) {
    match document().get_element_by_id("dialog").map(JsCast::unchecked_into::<HtmlDialogElement>) {
        Some(dialog) if is_open && !dialog.open() => _ = dialog.show_modal(),
        Some(dialog) if !is_open && dialog.open() => dialog.close(),
        _ => {}
    }
}

/// The room in the picture's box, in units that grow with the page's text.
pub fn picture_room(is_stage: bool, is_presenting: bool) -> Option<(i32, i32)> {
    let size = |id| document().get_element_by_id(id).map(|element| element.get_bounding_client_rect());
    let (picture, rem) = (size("picture")?, size("rem")?.width());
    let (width, height) = (picture.width(), picture.height());
    if is_phone() {
        return (width > 0.0).then_some((width as i32, PHONE_LINE_HEIGHT));
    }
    let least_width = if is_stage { LEAST_WIDTH } else { LEAST_WIDTH / 2.0 };
    let scale = (rem / 16.0 * if is_presenting { PRESENTING_SCALE } else { 1.0 })
        .min(height / LEAST_HEIGHT)
        .min(width / least_width)
        .max(0.4);
    Some(((width / scale).max(least_width) as i32, (height / scale).max(LEAST_HEIGHT) as i32))
}

fn is_phone() -> bool {
    window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width <= PHONE_WINDOW)
}

/// On a phone the stage is taller than the screen, so it scrolls to where the step happened.
pub fn show_the_step() {
    let lit = |selector| document().query_selector(selector).ok().flatten();
    if let Some(shape) = is_phone().then(|| lit(".s-head").or_else(|| lit(".s-chip:is(.s-now, .s-trouble)"))).flatten()
    {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        shape.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

pub fn copy(text: &str) {
    // Only a secure page has a clipboard.
    let written = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    wasm_bindgen_futures::spawn_local(async move {
        let is_copied = match written {
            Some(promise) => wasm_bindgen_futures::JsFuture::from(promise).await.is_ok(),
            None => false,
        };
        dispatch(Action::Say(Some(if is_copied { Ui::Copied } else { Ui::CannotCopy }.phrase())));
    });
}

pub fn download(name: &str, kind: &str, text: &str) -> Option<()> {
    let options = BlobPropertyBag::new();
    options.set_type(kind);
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &options).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let anchor: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(60_000, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}
