//! Stepping and playing.

use super::timeline::{StepCount, Timeline};
use crate::app::player::{Player, SPEEDS, STEP_SIZES};
use crate::app::{Action, Shared};
use crate::replay::{Run, StepSize};
use crate::text::Ui;
use crate::ui::context::use_page;
use crate::ui::widgets::{Icon, IconButton, Select, icon};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub run: Option<Shared<Run>>,
    pub step: u32,
    pub step_size: StepSize,
    pub player: Player,
}

#[function_component]
pub fn Controls(&ControlsProps { ref run, step, step_size, player }: &ControlsProps) -> Html {
    html! {
        <div class="controls">
            <Buttons {step_size} {player} />
            if let Some(run) = run {
                <Timeline run={run.clone()} {step} />
                <StepCount run={run.clone()} {step} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ButtonsProps {
    step_size: StepSize,
    player: Player,
}

#[function_component]
fn Buttons(&ButtonsProps { step_size, player }: &ButtonsProps) -> Html {
    let page = use_page();
    let (play_icon, play_name) = if player.is_playing { (icon::PAUSE, Ui::Pause) } else { (icon::PLAY, Ui::Play) };
    html! {
        <>
            <IconButton path={icon::FIRST} name={page.say(Ui::First)} onclick={page.click(Action::Seek(0))} />
            <IconButton path={icon::BACK} name={page.say(Ui::Back)} onclick={page.click(Action::BACK)} />
            <button type="button" class="primary next" onclick={page.click(Action::NEXT)}>
                { page.say(Ui::Next) }<Icon path={icon::NEXT} />
            </button>
            <IconButton path={icon::LAST} name={page.say(Ui::Last)} onclick={page.click(Action::Seek(u32::MAX))} />
            <Select
                class="step-size"
                name={page.say(Ui::StepSize)}
                title={page.say(Ui::StepSize)}
                options={STEP_SIZES.map(|(_, name)| page.say(name)).to_vec()}
                chosen={step_size as usize}
                on_choose={page.send(|index: usize| Action::StepSize(STEP_SIZES[index].0))}
            />
            <IconButton path={play_icon} name={page.say(play_name)} onclick={page.click(Action::TogglePlay)} />
            <Select
                class="speed"
                name={page.say(Ui::Speed)}
                title={page.say(Ui::Speed)}
                options={SPEEDS.map(|(name, _)| AttrValue::from(name)).to_vec()}
                chosen={player.speed}
                on_choose={page.send(Action::Speed)}
            />
        </>
    }
}
