//! The model as HTML: a function for each part of the page.

mod compare;
mod controls;
mod data;
mod dialogs;
mod generator;
mod guide;
mod header;
mod homework;
mod import;
mod meter;
mod predict;
mod settings;
mod storage;
mod watch;
mod widgets;

pub use controls::timeline_marks;

use super::html::{Node, div, tag};
use super::model::Model;
use crate::app::address::View;

pub fn page(model: &Model) -> Node {
    let is_bare = model.is_presenting || model.is_embedded;
    let main = match model.view {
        View::Watch | View::Predict => watch::view(model, is_bare),
        View::Compare => compare::view(model),
        View::Homework => homework::view(model),
    };
    div("page")
        .flag("data-presenting", model.is_presenting)
        .flag("data-bare", is_bare)
        .maybe((!is_bare).then(|| header::view(model)))
        .child(div("body").child(main).maybe(model.shows_data.then(|| data::view(model))))
        .child(dialogs::view(model))
        .child(tag("i", "").fixed("id", "rem"))
}
