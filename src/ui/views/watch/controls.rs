//! Stepping and playing.

use super::timeline::{StepCount, Timeline};
use crate::app::player::{Player, SPEEDS, STEP_SIZES};
use crate::app::{Action, Shared};
use crate::replay::{Run, StepSize};
use crate::text::Ui;
use crate::ui::context::use_page;
use crate::ui::views::menu::Menu;
use crate::ui::widgets::{Chooser, Icon, IconButton, icon};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub run: Option<Shared<Run>>,
    pub step: u32,
    pub bookmarks: Vec<u32>,
    pub step_size: StepSize,
    pub player: Player,
}

#[function_component]
pub fn Controls(&ControlsProps { ref run, step, ref bookmarks, step_size, player }: &ControlsProps) -> Html {
    html! {
        <div class="controls">
            <Buttons is_playing={player.is_playing} is_finished={run.as_ref().is_some_and(|run| step == run.last_step())} />
            if let Some(run) = run {
                <Timeline run={run.clone()} {step} bookmarks={bookmarks.clone()} />
                <StepCount run={run.clone()} {step} />
            }
            <Stepping {step_size} speed={player.speed} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct ButtonsProps {
    pub is_playing: bool,
    pub is_finished: bool,
}

#[function_component]
pub fn Buttons(&ButtonsProps { is_playing, is_finished }: &ButtonsProps) -> Html {
    let page = use_page();
    let (play_icon, play_name) = if is_playing { (icon::PAUSE, Ui::Pause) } else { (icon::PLAY, Ui::Play) };
    html! {
        <>
            <IconButton path={icon::BACK} name={page.say(Ui::Back)} onclick={page.click(Action::BACK)} />
            <button type="button" class="primary next" data-spent={is_finished.then_some("")} onclick={page.click(Action::NEXT)}>
                { page.say(Ui::Next) }<Icon path={icon::NEXT} />
            </button>
            <IconButton path={play_icon} name={page.say(play_name)} onclick={page.click(Action::TogglePlay)} />
        </>
    }
}

#[derive(Properties, PartialEq)]
struct SteppingProps {
    step_size: StepSize,
    speed: usize,
}

#[function_component]
fn Stepping(&SteppingProps { step_size, speed }: &SteppingProps) -> Html {
    let page = use_page();
    let sizes = STEP_SIZES.map(|(_, name)| page.say(name));
    let size = &sizes[step_size as usize];
    let name = format!("{size}: {}", page.say(Ui::Stepping));
    html! {
        <Menu id="stepping" {name} face={html! { <>{ size }<Icon path={icon::UP} /></> }}>
            <Chooser
                id="step-size"
                label={page.say(Ui::StepSize)}
                options={sizes.to_vec()}
                chosen={step_size as usize}
                on_choose={page.send(|index: usize| Action::StepSize(STEP_SIZES[index].0))}
            />
            <Chooser
                id="speed"
                label={page.say(Ui::Speed)}
                options={SPEEDS.map(|(name, _)| AttrValue::from(name)).to_vec()}
                chosen={speed}
                on_choose={page.send(Action::Speed)}
            />
            <button type="button" onclick={page.click(Action::Seek(0))}>
                { page.say(Ui::First) }<Icon path={icon::FIRST} />
            </button>
            <button type="button" onclick={page.click(Action::Seek(u32::MAX))}>
                { page.say(Ui::Last) }<Icon path={icon::LAST} />
            </button>
        </Menu>
    }
}
