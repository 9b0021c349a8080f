//! The bar at the top: what to run, how to look at it, and the page's own switches.

use super::widgets::{option, select};
use crate::app::address::View;
use crate::data::Choice;
use crate::narration::names;
use crate::scenario::{Algorithm, Family};
use crate::text::{Language, Ui};
use crate::ui::action::{Action, Change, Dialog};
use crate::ui::html::{Node, button, div, icon, tag};
use crate::ui::model::Model;

const JOIN: &str = "M3 5v14L21 5v14z";
const THEME: &str = "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z";

pub fn view(model: &Model) -> Node {
    let family = |family: Family| {
        let members = Algorithm::ALL.iter().enumerate().filter(|(_, algorithm)| algorithm.family() == family);
        let member = |(at, &algorithm)| {
            option(at, model.say(names::algorithm(algorithm)), algorithm == model.session.scenario.algorithm())
        };
        tag("optgroup", "").attr("label", model.say(names::family(family))).children(members.map(member))
    };
    let algorithms = select(Box::new(|at| Action::Change(Change::Algorithm(Algorithm::ALL[at]))))
        .fixed("id", "algorithm")
        .attr("aria-label", model.say(Ui::Algorithm))
        .children(Family::ALL.map(family));
    let tab = |(view, name): (View, Ui)| {
        button("tab", Action::Show(view)).state("aria-pressed", view == model.view).text(model.say(name))
    };
    let tabs = View::ALL.into_iter().zip([Ui::Watch, Ui::Predict, Ui::Compare, Ui::Homework]).map(tab);
    let other_language = Language::ALL[(model.language as usize + 1) % Language::ALL.len()];

    let tools = div("tools")
        .child(button("", Action::ToggleData).state("aria-expanded", model.shows_data).text(model.say(Ui::Data)))
        .child(button("", Action::Dialog(Some(Dialog::Share))).text(model.say(Ui::Share)))
        .child(
            button("wide-only", Action::Present(true))
                .flag("disabled", !model.view.has_stage())
                .text(model.say(Ui::Present)),
        )
        .child(
            button("quiet", Action::ToggleLanguage)
                .fixed("lang", other_language.code())
                .text(model.say(Ui::OtherLanguage)),
        )
        .child(model.icon_button(THEME, Ui::Theme, Action::ToggleTheme).fixed("class", "square quiet"))
        .child(
            button("square quiet wide-only", Action::Dialog(Some(Dialog::Keys)))
                .named(model.say(Ui::Keys))
                .text("?".into()),
        );
    tag("header", "")
        .child(tag("h1", "").child(icon(JOIN)).child(tag("span", "").text("JoinScope".into())))
        .child(button("", Action::Dialog(Some(Dialog::Lessons))).text(model.say(Ui::Lessons)))
        .child(algorithms)
        .child(tag("nav", "").attr("aria-label", model.say(Ui::Views)).children(tabs))
        .child(tools)
}
