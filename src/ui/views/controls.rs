//! Stepping, playing, and the timeline.

use super::widgets::choose;
use crate::narration::names;
use crate::replay::{Run, StepSize};
use crate::scenario::Options;
use crate::text::Ui;
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, icon, span, tag, value_of};
use crate::ui::model::{Model, SPEEDS};
use yew::AttrValue;
use yew::virtual_dom::ListenerKind;

const FIRST: &str = "M6 5v14M18 6l-7 6 7 6";
const LAST: &str = "M18 5v14M6 6l7 6-7 6";
const BACK: &str = "M19 12H5m6-6l-6 6 6 6";
pub const NEXT: &str = "M5 12h14m-6-6l6 6-6 6";
const PLAY: &str = "M8 5v14l11-7z";
const PAUSE: &str = "M8 5v14M16 5v14";
/// The timeline's width in its own units. Marks closer than one are drawn once.
const WIDTH: u64 = 400;

pub fn view(model: &Model) -> Node {
    let step = |forward| Action::Step { forward, step_size: None };
    let (play_icon, play_name) = if model.playing.is_some() { (PAUSE, Ui::Pause) } else { (PLAY, Ui::Play) };
    let step_sizes = [Ui::ByRow, Ui::ByIo, Ui::ByKeyMoment, Ui::ByPhase].map(|name| model.say(name)).into();
    let speeds = SPEEDS.map(|(name, _)| name.to_owned()).into();
    div("controls")
        .child(model.icon_button(FIRST, Ui::First, Action::Seek(0)))
        .child(model.icon_button(BACK, Ui::Back, step(false)))
        .child(button("primary next", step(true)).text(model.say(Ui::Next)).child(icon(NEXT)))
        .child(model.icon_button(LAST, Ui::Last, Action::Seek(u32::MAX)))
        .child(
            choose(step_sizes, model.step_size() as usize, Box::new(|at| Action::StepSize(StepSize::ALL[at])))
                .fixed("class", "stride")
                .named(model.say(Ui::Stride)),
        )
        .child(model.icon_button(play_icon, play_name, Action::TogglePlay))
        .child(choose(speeds, model.speed, Box::new(Action::Speed)).fixed("class", "speed").named(model.say(Ui::Speed)))
        .maybe(model.session.run().map(|run| timeline(model, run)))
        .maybe(model.session.run().map(|run| position(model, run)))
}

fn along(run: &Run, step: u32) -> u64 {
    u64::from(step) * WIDTH / u64::from(run.last_step())
}

/// Path data for the IOs and for the rewinds.
pub fn timeline_marks(run: &Run) -> [AttrValue; 2] {
    [(&run.timeline.io_steps, " 14v6"), (&run.timeline.rewinds, " 7v0")].map(|(steps, mark)| {
        let mut places: Vec<u64> = steps.iter().map(|&step| along(run, step)).collect();
        places.dedup();
        places.iter().map(|x| format!("M{x}{mark}")).collect::<String>().into()
    })
}

fn timeline(model: &Model, run: &Run) -> Node {
    let phases = &run.timeline.phases;
    let phase = |(at, &(start, phase)): (usize, &(u32, _))| {
        let (start, end) =
            (if at == 0 { 0 } else { start }, phases.get(at + 1).map_or(run.last_step(), |&(next, _)| next));
        div("")
            .flag("data-now", (start..end).contains(&model.session.step))
            .flag("data-narrow", along(run, end - start) < WIDTH / 4)
            .attr("style", format!("flex-grow:{}", end - start))
            .child(span("", names::phase(phase, &run.tables).plain(model.language)))
    };
    let [ios, rewinds] = model.session.marks.clone();
    let marks = tag("svg", "")
        .attr("viewBox", format!("0 0 {WIDTH} 20"))
        .fixed("preserveAspectRatio", "none")
        .child(tag("path", "ios").shared("d", ios))
        .child(tag("path", "rewinds").shared("d", rewinds));
    let step = model.session.step;
    let now = phases[..phases.partition_point(|&(start, _)| start <= step)]
        .last()
        .map(|&(_, phase)| names::phase(phase, &run.tables).plain(model.language));
    let slider = tag("input", "")
        .fixed("type", "range")
        .fixed("step", "any")
        .fixed("max", "1")
        .attr("aria-label", model.say(Ui::Timeline))
        .attr("title", now.unwrap_or_default())
        .attr("aria-valuetext", model.say(Ui::StepOf { step, steps: run.last_step() }))
        .value(format!("{}e-6", u64::from(step) * 1_000_000 / u64::from(run.last_step())));
    let last = f64::from(run.last_step());
    let seek = move |event: &_| Some(Action::Seek((js_sys::parse_float(&value_of(event)) * last + 0.5) as u32));
    div("timeline")
        .child(div("phases").fixed("aria-hidden", "true").children(phases.iter().enumerate().map(phase)))
        .child(marks.fixed("aria-hidden", "true"))
        .child(slider.on(ListenerKind::oninput, Box::new(seek)))
}

fn position(model: &Model, run: &Run) -> Node {
    let rewinds = if matches!(run.scenario.options, Options::SortMerge(merge) if !merge.rewind) {
        Ui::NoRewindMark
    } else {
        Ui::RewindMark
    };
    let legend = div("legend")
        .child(span("io-mark", model.say(Ui::Io)))
        .maybe((!run.timeline.rewinds.is_empty()).then(|| span("rewind-mark", model.say(rewinds))));
    let widest = model.say(Ui::StepOf { step: run.last_step(), steps: run.last_step() });
    let step = div("step")
        .attr("data-widest", widest)
        .text(model.say(Ui::StepOf { step: model.session.step, steps: run.last_step() }));
    div("position").child(step).child(legend)
}
