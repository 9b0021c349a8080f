//! A cluster job's timeline, with the earlier run above it at the same scale.

mod chart;
mod suspects;

use crate::app::State;
use crate::app::state::session::LessonState;
use crate::data::Shared;
use crate::engine::cluster::time::Schedule;
use crate::replay::JoinRun;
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
    let is_own = matches!(session.lesson_state(), None | Some(LessonState::Changed));
    let diagnosed = session.join_run().filter(|run| is_own && run.outcome.details.spark_plan().is_some()).cloned();
    html! {
        <>
            <JobTimeline {schedule} earlier={session.earlier_schedule.clone()} {now} is_large={real_size.is_some()} {diagnosed} />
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
    /// A Spark join whose possible causes of slowness are offered when the timeline is enlarged.
    #[prop_or_default]
    pub diagnosed: Option<Shared<JoinRun>>,
}

#[function_component]
pub fn JobTimeline(
    JobTimelineProps { schedule, earlier, now, is_large, least_axis, diagnosed }: &JobTimelineProps,
) -> Html {
    let (page, is_enlarged) = (use_page(), use_state(|| false));
    let axis = earlier.iter().fold(schedule.total.max(*least_axis), |axis, earlier| axis.max(earlier.total));
    let toggle = {
        let is_enlarged = is_enlarged.clone();
        Callback::from(move |_| is_enlarged.set(!*is_enlarged))
    };
    let sign = |name: JobText, sign: &'static str| {
        html! { <button type="button" class="quiet square" aria-label={page.say(name.clone())} title={page.say(name)} onclick={&toggle}>{ sign }</button> }
    };
    let (size, button) = match (*is_large, *is_enlarged, diagnosed) {
        (true, ..) => ("large", Html::default()),
        (false, true, _) => ("large enlarged", sign(JobText::Shrink, "✕")),
        (false, false, None) => ("small", sign(JobText::Enlarge, "⤢")),
        (false, false, Some(_)) => (
            "small",
            html! { <button type="button" class="why" onclick={&toggle}>{ page.say(Diagnosis::Question) }</button> },
        ),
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
            { button }
            if let Some(run) = diagnosed.clone().filter(|_| size == "large enlarged") {
                <Suspects {run} />
            }
        </section>
    }
}
