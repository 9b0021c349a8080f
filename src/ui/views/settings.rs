//! The settings of the algorithm on screen. The rarer ones wait behind "More".

use super::rows_per_page::RowsPerPage;
use super::storage::StorageControl;
use crate::app::Action;
use crate::app::change::Change;
use crate::app::controls::{self, Control};
use crate::scenario::{Domain, Family, Scenario, limits};
use crate::text::Ui;
use crate::ui::context::{Page, use_page};
use crate::ui::widgets::{Chooser, Stepper, Switch};
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SettingsProps {
    pub scenario: Rc<Scenario>,
    pub shows_more: bool,
}

#[function_component]
pub fn Settings(&SettingsProps { ref scenario, shows_more }: &SettingsProps) -> Html {
    let page = use_page();
    let (all, always_shown) = (controls::of_stage(scenario), controls::always_shown(scenario));
    html! {
        <section class="card settings">
            <div class="heading">
                <h2>{ page.say(Ui::Settings) }</h2>
                if all.len() > always_shown {
                    <button
                        type="button"
                        class="link"
                        aria-expanded={shows_more.to_string()}
                        onclick={page.click(Action::ToggleMore)}
                    >
                        { page.say(if shows_more { Ui::Fewer } else { Ui::More }) }
                    </button>
                }
            </div>
            for &control in all.iter().take(if shows_more { all.len() } else { always_shown }) {
                <ScenarioControl {scenario} {control} />
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct ScenarioControlProps {
    pub scenario: Rc<Scenario>,
    pub control: Control,
}

#[function_component]
pub fn ScenarioControl(&ScenarioControlProps { ref scenario, control }: &ScenarioControlProps) -> Html {
    let page = use_page();
    let has_outer = scenario.algorithm().family() == Family::NestedLoops;
    match control {
        Control::Frames => html! {
            <Stepper
                id="frames"
                label={page.say(Ui::Frames)}
                value={scenario.frames}
                range={limits::MIN_FRAMES..=limits::FRAMES}
                action={|frames| Action::Change(Change::Frames(frames))}
            />
        },
        Control::RowsPerPage => html! { <RowsPerPage {scenario} /> },
        Control::Setting(name) => setting(&page, scenario, name),
        Control::Swap => html! {
            <button type="button" class="whole" onclick={page.click(Action::Change(Change::Swap))}>
                { page.say(if has_outer { Ui::SwapOuter } else { Ui::Swap }) }
            </button>
        },
        Control::Table(side, storage) => html! { <StorageControl {scenario} {side} {storage} /> },
    }
}

fn setting(page: &Page, scenario: &Scenario, id: &'static str) -> Html {
    let setting = scenario.settings().into_iter().find(|setting| setting.name == id).expect("one of its settings");
    let (label, value) = (page.say(setting.label.clone()), setting.value());
    let set = move |value: Value| Action::Change(Change::Setting(id, value));
    match setting.domain.clone() {
        Domain::Flag => html! {
            <Switch {id} {label} is_on={value == true} on_change={page.send(move |is_on: bool| set(is_on.into()))} />
        },
        Domain::Words(words) => {
            let options: Vec<_> = words.iter().map(|(_, name)| page.say(name.clone())).collect();
            let chosen = words.iter().position(|(word, _)| value == *word).unwrap_or(0);
            let on_choose = page.send(move |index: usize| set(words[index].0.into()));
            html! { <Chooser {id} {label} {options} {chosen} {on_choose} /> }
        }
        Domain::Count { min, max, steps } => {
            let value = controls::shown_count(scenario, &setting).unwrap_or(min);
            let (neighbours, action) = (controls::neighbours(steps, value, min), move |count: i64| set(count.into()));
            html! { <Stepper<i64> {id} {label} {value} range={min..=max} {neighbours} {action} /> }
        }
    }
}
