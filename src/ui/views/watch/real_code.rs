//! The real code in the code panel: the exported program, scrolled to the line that does the current step.

use super::running_line::use_running_line;
use crate::data::Shared;
use crate::export::Target;
use crate::export::script::{self, Line};
use crate::replay::JoinRun;
use crate::text::{RealCode, Ui};
use crate::ui::context::use_page;
use crate::ui::widgets::CopyButton;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RealCodeProps {
    pub run: Shared<JoinRun>,
    pub target: Target,
    pub step: u32,
}

#[function_component]
pub fn RealCodeLines(&RealCodeProps { ref run, target, step }: &RealCodeProps) -> Html {
    let page = use_page();
    let scroller = use_running_line((run.clone(), step, page.language));
    let code =
        use_memo((run.clone(), page.language), |(run, language)| script::for_panel(&run.scenario, target, *language));
    let running = code.as_ref().as_ref().ok().and_then(|code| code.running_line(&run.at(step)));
    let lines = match &*code {
        Ok(code) => code.lines.iter().enumerate().collect::<Vec<_>>(),
        Err(refusal) => return html! { <p class="muted">{ page.say(refusal.message.clone()) }</p> },
    };
    let shown: Vec<&str> = lines.iter().filter(|(_, line)| line.is_shown).map(|(_, line)| &*line.text).collect();
    let shown = shown.join("\n");
    html! {
        <>
            <CopyButton name={page.say(Ui::CopySnippet)} class="link" text={move |()| shown.clone()} />
            <div ref={scroller} class="code-lines" tabindex="0" role="group" aria-label={target.language_name()}>
                for group in lines.chunk_by(|(_, one), (_, next)| !one.is_shown && !next.is_shown) {
                    if group[0].1.is_shown {
                        { line(group[0].1, running == Some(group[0].0)) }
                    } else {
                        <div class="omitted" title={page.say(RealCode::Omitted)}>{ "⋯" }</div>
                    }
                }
            </div>
        </>
    }
}

/// Renders a line so that it can wrap under its own indentation, after a space, an opening bracket or an equals sign.
fn line(line: &Line, is_running: bool) -> Html {
    let text = line.text.trim_start();
    html! {
        <div
            class={(line.is_comment && line.duties.is_empty()).then_some("comment")}
            style={format!("--indent: {}", line.text.len() - text.len())}
            aria-current={is_running.to_string()}
        >
            for piece in text.split_inclusive(['(', '<', '=']) {
                { piece }<wbr />
            }
        </div>
    }
}
