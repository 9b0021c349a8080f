//! The question "Why is this job slow?": the student picks a suspect, and the run says whether it is to blame.

use crate::app::Action;
use crate::app::change::Change;
use crate::data::Shared;
use crate::replay::JoinRun;
use crate::study::diagnosis::Suspect;
use crate::text::Diagnosis;
use crate::ui::context::use_page;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SuspectsProps {
    pub run: Shared<JoinRun>,
}

#[function_component]
pub fn Suspects(SuspectsProps { run }: &SuspectsProps) -> Html {
    let (page, chosen) = (use_page(), use_state(|| None::<Suspect>));
    if run.outcome.details.spark_plan().is_none() {
        return html! {};
    }
    let button = |suspect: Suspect| {
        let (is_chosen, chosen) = (*chosen == Some(suspect), chosen.setter());
        html! {
            <button type="button" aria-pressed={is_chosen.to_string()} onclick={move |_| chosen.set(Some(suspect))}>
                { page.say(suspect.name()) }
            </button>
        }
    };
    html! {
        <section class="suspects" aria-label={page.say(Diagnosis::Question)}>
            <div class="toolbar"><b>{ page.say(Diagnosis::Question) }</b>{ for Suspect::ALL.map(button) }</div>
            <div class="toolbar finding" aria-live="polite">
                if let Some((suspect, finding)) = chosen.and_then(|suspect| Some((suspect, suspect.check(run)?))) {
                    <p data-guilty={finding.is_guilty.then_some("")}>{ page.prose(&finding.evidence) }</p>
                    if let Some((name, setting, value)) = finding.fix {
                        <button type="button" class="primary" onclick={page.single_click(Action::TakeAdvice(Change::Setting(setting, value)))}>{ page.say(name) }</button>
                    }
                    <a class="button" target="_blank" href={format!("#example={}&lang={}", suspect.miniature(), page.language.code())}>
                        { page.say(Diagnosis::Miniature) }{ " ↗" }
                    </a>
                } else {
                    <p class="muted">{ page.say(Diagnosis::Choose) }</p>
                }
            </div>
        </section>
    }
}
