//! A playlist's slide: a text, a question, a chart or a table of costs.

use super::{formulas, markdown};
use crate::app::state::lecture::Lecture;
use crate::diagram::Room;
use crate::study::compare::{Comparison, chart};
use crate::study::lessons::{PlaylistSlide, SlideKind, Wording};
use crate::text::{CompareText, LectureText, Phrase};
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::compare::costs;
use crate::ui::widgets::Svg;
use gloo::events::EventListener;
use gloo::utils::window;
use std::rc::Rc;
use web_sys::HtmlElement;
use yew::prelude::*;

const CHART_SIZE: (i32, i32) = (500, 420);
/// The sizes that are tried for a text that does not fit, in percent.
const TEXT_SIZES: [u32; 6] = [100, 90, 80, 70, 60, 50];

/// `problem` is the reason why the slide's runs cannot be shown.
pub fn view(
    page: &PageContext,
    lecture: &Lecture,
    slide: &PlaylistSlide,
    shows_answer: bool,
    problem: Option<&Phrase>,
) -> Html {
    if slide.kind.runs() == 0 {
        let [title, text, answer] =
            [&slide.title, &slide.text, &slide.answer].map(|it| it.shown_in(page.language).to_owned());
        let question = (slide.kind == SlideKind::Question).then(|| page.say(LectureText::QuestionSlide));
        return html! { <TextSlide {title} {text} {answer} {question} {shows_answer} /> };
    }
    let comparison = problem.map(Err).or(lecture.comparison(slide));
    let verdict =
        comparison.and_then(Result::ok).filter(|_| slide.kind != SlideKind::Formulas).and_then(Comparison::verdict);
    html! {
        <>
            <h2 class="slide-title">{ page.say(slide.heading()) }</h2>
            <div class="compare cards">
                { match comparison {
                    Some(Ok(comparison)) => measured(page, slide.kind, comparison),
                    Some(Err(problem)) => html! { <p class="card warning" role="alert">{ page.prose(problem) }</p> },
                    None => html! { <p class="card" role="status">{ page.say(LectureText::MeasuringSlides) }</p> },
                } }
            </div>
            { caption(page, Some(&slide.text), verdict) }
        </>
    }
}

/// Renders the lecturer's words if there are any, and otherwise the sentence.
pub fn caption(page: &PageContext, words: Option<&Wording>, sentence: Option<Phrase>) -> Html {
    html! {
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            <div class="caption note" aria-live="polite">{ markdown::view(page, words.shown_in(page.language)) }</div>
        } else if let Some(sentence) = sentence {
            <div class="caption" aria-live="polite"><p id="caption">{ page.prose(&sentence) }</p></div>
        }
    }
}

fn measured(page: &PageContext, kind: SlideKind, comparison: &Comparison) -> Html {
    let (is_counting, (width, height)) = (!comparison.is_done(), CHART_SIZE);
    match kind {
        SlideKind::ClusterCosts => costs::table(page, comparison, is_counting),
        SlideKind::Formulas => formulas::table(page, comparison),
        _ => {
            let scene = Rc::new(chart::draw(comparison, Room { width, height, language: page.language }));
            html! {
                <>
                    { costs::bars(page, comparison, is_counting) }
                    <section class="card">
                        <h2>{ page.say(CompareText::Chart) }</h2>
                        <div class="still"><Svg {scene} name={page.say(CompareText::Chart)} on_peek={Callback::noop()} /></div>
                    </section>
                </>
            }
        }
    }
}

#[derive(Properties, PartialEq)]
struct TextSlideProps {
    title: AttrValue,
    text: AttrValue,
    answer: AttrValue,
    /// The label of a question.
    question: Option<AttrValue>,
    shows_answer: bool,
}

/// The answer keeps its room while it is hidden, so that the question does not move when the answer appears.
#[function_component]
fn TextSlide(TextSlideProps { title, text, answer, question, shows_answer }: &TextSlideProps) -> Html {
    let (page, element) = (&use_page(), use_node_ref());
    use_effect({
        let element = element.clone();
        move || {
            shrink_to_fit(&element);
            let listener = EventListener::new(&window(), "resize", move |_| shrink_to_fit(&element));
            move || drop(listener)
        }
    });
    html! {
        <section ref={element} class="card text-slide" aria-live="polite">
            if let Some(label) = question { <p class="question-label">{ label }</p> }
            if !title.is_empty() { <h2>{ title }</h2> }
            { markdown::view(page, text) }
            if question.is_some() && !answer.is_empty() {
                <div class="answer" data-hidden={(!shows_answer).then_some("")}>{ markdown::view(page, answer) }</div>
            }
        </section>
    }
}

fn shrink_to_fit(element: &NodeRef) {
    let Some(slide) = element.cast::<HtmlElement>() else { return };
    for percent in TEXT_SIZES {
        _ = slide.style().set_property("--text-size", &(f64::from(percent) / 100.0).to_string());
        if slide.scroll_height() <= slide.client_height() && slide.scroll_width() <= slide.client_width() {
            break;
        }
    }
}
