//! The marks of a lab: the button that takes the hand-ins, the class's common mistakes, and the gradebook.

use crate::app::Action;
use crate::app::labs::LabAction;
use crate::study::practice::labs::Gradebook;
use crate::text::LabText;
use crate::ui::browser;
use crate::ui::context::{PageContext, use_page};
use crate::ui::views::StateProps;
use gloo::timers::callback::Timeout;
use std::rc::Rc;
use web_sys::HtmlElement;
use yew::prelude::*;

#[function_component]
pub fn Grading(StateProps { state }: &StateProps) -> Html {
    let (page, waiting, element) = (use_page(), state.labs.ungraded.len(), use_node_ref());
    // A few hand-ins are graded in each browser task, so that a large class does not freeze the page.
    use_effect_with((waiting, state.labs.gradebook.is_some()), {
        let (page, element) = (page.clone(), element.clone());
        move |&(waiting, has_marks)| {
            element.cast::<HtmlElement>().filter(|_| has_marks).inspect(|marks| marks.scroll_into_view());
            let timer =
                (waiting > 0).then(|| Timeout::new(0, move || page.dispatch(Action::Lab(LabAction::GradeMore))));
            move || drop(timer)
        }
    });
    let onchange = {
        let page = page.clone();
        move |event: Event| page.open_files(None, browser::chosen_files(&event.target_unchecked_into()))
    };
    html! {
        <section class="grading" ref={element}>
            <div class="toolbar">
                <label class="file">{ page.say(LabText::Grade) }<input id="hand-ins" type="file" multiple=true {onchange} /></label>
                <p class="muted">{ page.say(LabText::GradeHint) }</p>
            </div>
            if waiting > 0 {
                <p role="status">{ page.say(LabText::Grading { files: waiting }) }</p>
            } else if let Some(gradebook) = &state.labs.gradebook {
                { marks(&page, gradebook) }
            }
        </section>
    }
}

fn marks(page: &PageContext, gradebook: &Rc<Gradebook>) -> Html {
    let (saved, language, mistakes) = (gradebook.clone(), page.language, gradebook.common_mistakes());
    let scores = |scores: Vec<u32>| html! { for score in scores { <td>{ score.to_string() }</td> } };
    html! {
        <>
            <div class="toolbar">
                <button type="button" class="primary" onclick={move |_| browser::download("gradebook.csv", "text/csv", &saved.csv(language))}>
                    { page.say(LabText::SaveGradebook) }
                </button>
                <button type="button" onclick={page.click(Action::Lab(LabAction::ClearGrades))}>{ page.say(LabText::Clear) }</button>
                <p role="status">{ page.say(LabText::Graded { students: gradebook.students.len() }) }</p>
            </div>
            if !gradebook.problems.is_empty() {
                <ul class="warning problems" tabindex="0">for problem in &gradebook.problems { <li>{ page.prose(problem) }</li> }</ul>
            }
            if !mistakes.is_empty() {
                <h3>{ page.say(LabText::Mistakes) }</h3>
                <ol>for mistake in &mistakes { <li>{ page.prose(mistake) }</li> }</ol>
            }
            <div class="gradebook" tabindex="0" role="group" aria-label={page.say(LabText::Gradebook)}>
                <table>
                    <tr>
                        <th>{ page.say(LabText::StudentId) }</th><th>{ page.say(LabText::Name) }</th>
                        for (task, number) in gradebook.lab.tasks.iter().zip(1_usize..) {
                            <th title={page.say(task.name())}>{ page.say(LabText::Task { number }) }</th>
                        }
                        <th>{ page.say(LabText::Total) }</th>
                    </tr>
                    <tr class="means"><td /><td>{ page.say(LabText::ClassMean) }</td>{ scores(gradebook.means()) }</tr>
                    for graded in gradebook.students.values() {
                        <tr><td>{ &graded.student }</td><td>{ &graded.name }</td>{ scores([&graded.scores[..], &[graded.total()]].concat()) }</tr>
                    }
                </table>
            </div>
        </>
    }
}
