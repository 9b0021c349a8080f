//! The run from end to end: its phases, IOs, rewinds and bookmarks, and the step that is shown.

use crate::app::{Action, Shared};
use crate::engine::record::Phase;
use crate::narration::names;
use crate::replay::Run;
use crate::scenario::Options;
use crate::text::Ui;
use crate::ui::context::use_page;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The timeline's width in its own units. Marks closer than one are drawn once.
const WIDTH: u64 = 400;
/// A pointer within this share of the timeline from a bookmark means the bookmark.
const SNAP: f64 = 0.015;

#[derive(Properties, PartialEq)]
pub struct TimelineProps {
    pub run: Shared<Run>,
    pub step: u32,
    #[prop_or_default]
    pub bookmarks: Vec<u32>,
}

#[function_component]
pub fn Timeline(&TimelineProps { ref run, step, ref bookmarks }: &TimelineProps) -> Html {
    let (page, phases, last) = (use_page(), &run.timeline.phases, run.last_step());
    let ios = use_memo(run.clone(), |run| marks(run, &run.timeline.io_steps, "14v6"));
    let rewinds = use_memo(run.clone(), |run| marks(run, &run.timeline.rewinds, "7v0"));
    let name = |phase: Phase| page.say(names::phase(phase, &run.tables));
    let span = |(index, &(start, phase)): (usize, &(u32, Phase))| {
        let start = if index == 0 { 0 } else { start };
        let end = phases.get(index + 1).map_or(last, |&(next, _)| next);
        html! {
            <div
                data-now={(start..end).contains(&step).then_some("")}
                data-narrow={(along(run, end - start) < WIDTH / 4).then_some("")}
                style={format!("flex-grow:{}", end - start)}
            >
                <span>{ name(phase) }</span>
            </div>
        }
    };
    let now = phases.iter().rfind(|&&(start, _)| start <= step).map(|&(_, phase)| name(phase));
    let share_of = move |step: u32| f64::from(step) / f64::from(last);
    let oninput = page.send({
        let bookmarks = bookmarks.clone();
        move |event: InputEvent| {
            let share = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
            let pointed = (share * f64::from(last)).round() as u32;
            let near = bookmarks.iter().copied().filter(|&bookmark| (share_of(bookmark) - share).abs() < SNAP);
            Action::Seek(near.min_by_key(|bookmark| bookmark.abs_diff(pointed)).unwrap_or(pointed))
        }
    });
    let bookmark = |(&at, number): (&u32, u32)| {
        html! {
            <span
                class="bookmark"
                role="img"
                aria-label={page.say(Ui::Bookmark { number, step: at })}
                aria-current={(at == step).to_string()}
                style={format!("left:{}%", 100.0 * share_of(at))}
            >
                { number }
            </span>
        }
    };
    html! {
        <div class="timeline">
            <div class="phases" aria-hidden="true">{ for phases.iter().enumerate().map(span) }</div>
            <svg viewBox={format!("0 0 {WIDTH} 20")} preserveAspectRatio="none" aria-hidden="true">
                <path class="ios" d={&*ios} />
                <path class="rewinds" d={&*rewinds} />
            </svg>
            <input
                type="range"
                step="any"
                max="1"
                aria-label={page.say(Ui::Timeline)}
                title={now.unwrap_or_default()}
                aria-valuetext={page.say(Ui::StepOf { step, steps: last })}
                value={share_of(step).to_string()}
                {oninput}
            />
            <div class="bookmarks">{ for bookmarks.iter().zip(1..).map(bookmark) }</div>
        </div>
    }
}

fn along(run: &Run, step: u32) -> u64 {
    u64::from(step) * WIDTH / u64::from(run.last_step())
}

/// Path data. `mark` is what follows each step's x.
fn marks(run: &Run, steps: &[u32], mark: &str) -> AttrValue {
    let mut places: Vec<u64> = steps.iter().map(|&step| along(run, step)).collect();
    places.dedup();
    places.iter().map(|x| format!("M{x} {mark}")).collect::<String>().into()
}

/// The step's number, and the legend of the timeline's marks.
#[function_component]
pub fn StepCount(&TimelineProps { ref run, step, .. }: &TimelineProps) -> Html {
    let (page, steps) = (use_page(), run.last_step());
    let skips_rewinds = matches!(run.scenario.options, Options::SortMerge(merge) if !merge.rewind);
    html! {
        <div class="position">
            <div class="step" data-widest={page.say(Ui::StepOf { step: steps, steps })}>
                { page.say(Ui::StepOf { step, steps }) }
            </div>
            <div class="legend">
                <span class="io-mark">{ page.say(Ui::Io) }</span>
                if !run.timeline.rewinds.is_empty() {
                    <span class="rewind-mark">
                        { page.say(if skips_rewinds { Ui::NoRewindMark } else { Ui::RewindMark }) }
                    </span>
                }
            </div>
        </div>
    }
}
