//! The fields of one slide in the playlist editor.

use super::options;
use crate::app::{Action, State};
use crate::study::lessons::{PlaylistSlide, SlideKind, SlideRun, Wording, course};
use crate::text::LectureText;
use crate::ui::context::PageContext;
use crate::ui::views::lecture::markdown;
use crate::ui::widgets::{Field, Labelled, Select, When};
use std::rc::Rc;
use yew::prelude::*;

type Part = fn(&mut PlaylistSlide) -> &mut Wording;

/// The runs on the page that a slide of this kind could show.
pub fn runs_on_page(state: &State, kind: SlideKind) -> Option<Vec<SlideRun>> {
    let scenarios = match (kind.runs(), &state.side_by_side) {
        _ if state.shows_start || state.lecture.shown.is_some() => return None,
        (1, _) if state.session.join().is_some() => std::slice::from_ref(&state.session.scenario),
        (2, Some(pair)) => &pair.scenarios,
        _ => return None,
    };
    Some(scenarios.iter().map(|scenario| SlideRun::of_scenario(scenario, state.query_view)).collect())
}

/// `save` makes the action that stores a changed slide.
pub fn fields(
    page: &PageContext,
    state: &State,
    slide: &PlaylistSlide,
    save: impl Fn(PlaylistSlide) -> Action + 'static,
) -> Html {
    let save = Rc::new(save);
    let field = |id: &'static str, label: LectureText, part: Part| {
        let (mut slide, save, language) = (slide.clone(), save.clone(), page.language);
        let value = part(&mut slide).written_in(language).to_owned();
        let accept = move |text| {
            let mut slide = slide.clone();
            part(&mut slide).rewrite(language, text);
            Ok(Some(save(slide)))
        };
        html! {
            <Labelled {id} label={page.say(label)}>
                <Field {id} {value} {accept} when={When::AtEachKey} is_long={id != "slide-title"} />
            </Labelled>
        }
    };
    let with_runs = {
        let (slide, save) = (slide.clone(), save.clone());
        move |runs| save(PlaylistSlide { runs, ..slide.clone() })
    };
    html! {
        <div class="slide-editor">
            <div>
                { field("slide-title", LectureText::SlideTitle, |slide| &mut slide.title) }
                if !slide.runs.is_empty() {
                    { runs(page, state, slide, with_runs) }
                }
                { field("slide-text", LectureText::SlideText, |slide| &mut slide.text) }
                if slide.kind.has_answer() {
                    { field("slide-answer", LectureText::SlideAnswer, |slide| &mut slide.answer) }
                }
                <p class="muted">{ page.say(LectureText::MarkdownHint) }</p>
            </div>
            <div class="card">
                if let Some(lesson) = slide.runs.get(1).filter(|run| run.name.is_empty()).and_then(|run| run.lesson.as_ref().filter(|it| it.tried() == run.scenario)) {
                    <p class="muted">{ page.say(LectureText::Before) }{ " | " }{ page.say(LectureText::AfterTrying { change: lesson.words.to_try() }) }</p>
                }
                for text in [&slide.text, &slide.answer] { { markdown::view(page, text.shown_in(page.language)) } }
            </div>
        </div>
    }
}

fn runs(
    page: &PageContext,
    state: &State,
    slide: &PlaylistSlide,
    with_runs: impl Fn(Vec<SlideRun>) -> Action + 'static,
) -> Html {
    let count = slide.kind.runs();
    let lessons: Vec<_> = course().filter(|lesson| count == 2 || lesson.scenario().join().is_some()).collect();
    let chosen = lessons.iter().position(|lesson| slide.runs[0].lesson.as_ref() == Some(lesson));
    let from_page = runs_on_page(state, slide.kind).map(|runs| page.click(with_runs(runs)));
    let choices = options(page, &lessons, 1);
    let on_choose =
        page.send(move |at: usize| Some(with_runs(SlideRun::of_lesson(&lessons[at.checked_sub(1)?], count))));
    html! {
        <Labelled id="slide-runs" label={page.say(if count == 2 { LectureText::SlideRuns } else { LectureText::SlideTables })}>
            <Select id="slide-runs" chosen={chosen.map_or(0, |at| at + 1)} {on_choose}>
                <option value="0" hidden={chosen.is_some()}>{ page.say(LectureText::OwnRuns) }</option>
                { choices }
            </Select>
            if let Some(onclick) = from_page {
                <button type="button" {onclick}>{ page.say(LectureText::UsePage) }</button>
            }
        </Labelled>
    }
}
