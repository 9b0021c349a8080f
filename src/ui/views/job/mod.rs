//! A cluster job's timeline, with the earlier run above it at the same scale.

mod chart;
mod suspects;

use crate::app::change::Change;
use crate::app::state::session::LessonState;
use crate::app::{Action, State};
use crate::data::Shared;
use crate::engine::cluster::time::Schedule;
use crate::scenario::Algorithm;
use crate::text::{Diagnosis, JobText};
use crate::ui::context::use_page;
use chart::Chart;
use suspects::Suspects;
use yew::prelude::*;

/// Renders the timeline of the session's job, if it has one. A join of real size has no diagram, so its timeline is large.
pub fn timeline(state: &State) -> Html {
    let session = &state.session;
    let Some((schedule, run)) = session.schedule.clone().zip(session.run.as_ref()) else { return html! {} };
    let is_underway = (1..run.last_step()).contains(&session.step);
    let now = is_underway.then(|| run.seconds_at(session.step));
    let real_size = session.join_run().filter(|_| schedule.cluster.is_scaled());
    let is_own = matches!(session.lesson_state(), None | Some(LessonState::Changed)) && !state.layout.is_bare();
    let sample = session.join().filter(|join| is_own && join.algorithm() == Algorithm::Spark && real_size.is_none());
    let diagnosis_scale = sample.map(|join| join.typical_scale());
    html! {
        <>
            <JobTimeline {schedule} earlier={session.earlier_schedule.clone()} {now} is_large={real_size.is_some()} {diagnosis_scale} />
            if let Some(run) = real_size.filter(|_| !state.layout.is_presenting) {
                <Suspects run={run.clone()} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct JobTimelineProps {
    pub schedule: Shared<Schedule>,
    pub earlier: Option<Shared<Schedule>>,
    /// The modelled seconds that have passed, or `None` to show the whole job.
    pub now: Option<f64>,
    pub is_large: bool,
    /// The least seconds that the axis stands for, so that another timeline can have the same scale.
    #[prop_or_default]
    pub least_axis: f64,
    /// For a Spark join of the user's own tables, the scale at which a button offers to look for causes of slowness.
    #[prop_or_default]
    pub diagnosis_scale: Option<u32>,
}

#[function_component]
pub fn JobTimeline(
    JobTimelineProps { schedule, earlier, now, is_large, least_axis, diagnosis_scale }: &JobTimelineProps,
) -> Html {
    let (page, is_enlarged) = (use_page(), use_state(|| false));
    let axis = earlier.iter().fold(schedule.total.max(*least_axis), |axis, earlier| axis.max(earlier.total));
    let (size, toggle) = match (*is_large, *is_enlarged) {
        (true, _) => ("large", None),
        (false, true) => ("large enlarged", Some((JobText::Shrink, "✕"))),
        (false, false) => ("small", Some((JobText::Enlarge, "⤢"))),
    };
    let style = now.filter(|_| axis > 0.0).map(|now| format!("--now-at: {:.2}%", 100.0 * now / axis));
    let is_large = size != "small";
    html! {
        <section class={classes!("job", "card", size)} aria-label={page.say(JobText::Timeline)}>
            if let Some(earlier) = earlier {
                <div class="job-run earlier"><Chart schedule={earlier.clone()} {axis} title={JobText::Before} {is_large} /></div>
            }
            <div class="job-run" data-underway={style.is_some().then_some("")} {style}>
                <Chart schedule={schedule.clone()} {axis} title={if earlier.is_some() { JobText::After } else { JobText::ThisJob }} {is_large} />
            </div>
            if let Some(scale) = diagnosis_scale.filter(|_| !is_large) {
                <button type="button" class="why" onclick={page.click(Action::TakeAdvice(Change::Setting("scale", scale.into())))}>
                    { page.say(Diagnosis::Question) }
                </button>
            }
            if let Some((name, sign)) = toggle {
                <button type="button" class="quiet square" aria-label={page.say(name.clone())} title={page.say(name)} onclick={move |_| is_enlarged.set(!*is_enlarged)}>{ sign }</button>
            }
        </section>
    }
}
