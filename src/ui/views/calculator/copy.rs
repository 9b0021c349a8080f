//! Buttons that copy the solution steps, as text or as LaTeX.

use crate::study::calculator::CostCase;
use crate::study::calculator::summary::{self, SummaryFormat};
use crate::text::CalculatorText;
use crate::ui::context::PageContext;
use crate::ui::widgets::CopyButton;
use std::rc::Rc;
use yew::prelude::*;

pub fn buttons(page: &PageContext, case: &Rc<CostCase>, has_all_methods: bool) -> Html {
    let write = if has_all_methods { summary::table } else { summary::solution_steps };
    let button = |name: CalculatorText, format: SummaryFormat| {
        let (case, language) = (case.clone(), page.language);
        html! { <CopyButton name={page.say(name)} text={move |()| write(&case, language, format)} /> }
    };
    html! { <>{ button(CalculatorText::CopyText, SummaryFormat::Text) }{ button(CalculatorText::CopyLatex, SummaryFormat::Latex) }</> }
}
