//! The bar at the top: what to run, how to look at it, and the page's own switches.

use super::convention::BookChooser;
use super::menu::Menu;
use crate::app::address::View;
use crate::app::change::{Change, QueryChange};
use crate::app::{Action, Dialog};
use crate::data::Choice;
use crate::narration::names;
use crate::scenario::{Algorithm, Book, Engine, Family, JoinKind, Scenario};
use crate::text::{Course, Name, Querying, Teach, Ui};
use crate::ui::browser;
use crate::ui::context::{PageContext, use_page};
use crate::ui::widgets::{Icon, Select, icon};
use std::collections::BTreeSet;
use yew::prelude::*;

const TABS: [(View, Ui); 4] = [
    (View::Watch, Ui::Watch),
    (View::Practice, Ui::Practice),
    (View::Compare, Ui::Compare),
    (View::Calculator, Ui::Calculator),
];

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub scenario: Scenario,
    pub book: Book,
    pub view: View,
    pub shows_data: bool,
    pub is_in_playlist: bool,
    /// Whether a query is in its Rows view, to which the engine and the rival plans make no difference.
    pub is_in_rows: bool,
}

#[function_component]
pub fn Header(&HeaderProps { ref scenario, book, view, shows_data, is_in_playlist, is_in_rows }: &HeaderProps) -> Html {
    let page = use_page();
    let families: BTreeSet<Family> = Algorithm::ALL.iter().map(|algorithm| algorithm.family()).collect();
    let open = |dialog| page.click(Action::OpenDialog(dialog));
    let on_choose = page.send(|index: usize| match Algorithm::ALL.get(index) {
        Some(&algorithm) => Action::Change(Change::Algorithm(algorithm)),
        None => Action::ToQuery,
    });
    let chosen = scenario.join().map_or(Algorithm::ALL.len(), |join| join.algorithm() as usize);
    let has_tab = |tab| match tab {
        View::Watch | View::Practice => true,
        View::Compare => !is_in_rows,
        View::Calculator => scenario.join().is_some(),
    };
    html! {
        <header>
            <h1><Icon path={icon::JOIN} /><span>{ "JoinScope" }</span></h1>
            <button type="button" onclick={if is_in_playlist { open(Dialog::Playlist) } else { page.click(Action::ShowStart) }}>{ page.say(Ui::Lessons) }</button>
            // Practice has its own list of what to do.
            if view != View::Practice {
                <Select id="algorithm" name={page.say(Ui::Algorithm)} {chosen} {on_choose}>
                    for family in families {
                        <optgroup label={page.say(names::family(family))}>
                            for &member in Algorithm::ALL.iter().filter(|member| member.family() == family) {
                                <option value={(member as usize).to_string()}>
                                    { page.say(names::algorithm(member)) }
                                </option>
                            }
                        </optgroup>
                    }
                    <optgroup label={page.say(Name::Queries)}>
                        <option value={Algorithm::ALL.len().to_string()}>{ page.say(Querying::Choice) }</option>
                    </optgroup>
                </Select>
                if let Some(options) = scenario.query().filter(|_| !is_in_rows).map(|query| query.options.clone()) {
                    <Select
                        id="engine"
                        name={page.say(Querying::Engine)}
                        options={vec![page.say(Querying::OneMachine), page.say(Name::SparkFamily)]}
                        chosen={options.engine as usize}
                        on_choose={page.send(move |index: usize| {
                            Action::query(QueryChange::Options(options.clone().on(Engine::ALL[index])))
                        })}
                    />
                } else if let Some(join) = scenario.join() {
                    <Select
                        id="kind"
                        name={page.say(Ui::Kind)}
                        options={JoinKind::ALL.iter().map(|&kind| page.say(names::kind(kind))).collect::<Vec<_>>()}
                        chosen={join.join as usize}
                        on_choose={page.send(|index: usize| Action::Change(Change::Kind(JoinKind::ALL[index])))}
                    />
                }
            }
            <nav aria-label={page.say(Ui::Views)}>
                for (tab, name) in TABS.into_iter().filter(|&(tab, _)| has_tab(tab)) {
                    <button
                        type="button"
                        class="tab"
                        aria-pressed={(tab == view).to_string()}
                        onclick={page.click(Action::Show(tab))}
                    >
                        { page.say(name) }
                    </button>
                }
            </nav>
            <div class="tools">
                <button type="button" aria-expanded={shows_data.to_string()} onclick={page.click(Action::ToggleData)}>
                    { page.say(Ui::Data) }
                </button>
                <button type="button" onclick={open(Dialog::Share)}>{ page.say(Ui::Share) }</button>
                <button
                    type="button"
                    class="wide-only"
                    disabled={view == View::Calculator}
                    onclick={page.click(Action::Present(true))}
                >
                    { page.say(Ui::Present) }
                </button>
                { menu(&page, Some(book)) }
            </div>
        </header>
    }
}

/// Renders the menu. A page that shows no scenario has no textbook to choose.
pub fn menu(page: &PageContext, book: Option<Book>) -> Html {
    let open = |dialog| page.click(Action::OpenDialog(dialog));
    html! {
        <Menu id="menu" name={page.say(Ui::Menu)} face={html! { <Icon path={icon::MENU} /> }}>
            <button type="button" lang={page.language.next().code()} onclick={page.click(Action::NextLanguage)}>
                { page.say(Ui::OtherLanguage) }
            </button>
            if let Some(book) = book {
                <BookChooser id="menu-book" {book} />
            }
            <button type="button" onclick={open(Dialog::Teach)}>{ page.say(Teach::Entry) }</button>
            // `static/start.js` switches the theme, because the start screen has this button too.
            <button type="button" data-switches-theme="" onclick={|click| browser::release_focus(&click)}>
                { page.say(Ui::Theme) }<Icon path={icon::THEME} />
            </button>
            <a class="button" href={page.say(Course::ManualAddress)} target="_blank">{ page.say(Course::Manual) }</a>
            <button type="button" class="wide-only" onclick={open(Dialog::Keys)}>
                { page.say(Ui::Keys) }<kbd aria-hidden="true">{ "?" }</kbd>
            </button>
        </Menu>
    }
}
