//! Homework: a question's sizes, the textbook's answer with its working, and a real run beside it.

use super::settings::{self, Control};
use super::widgets::{card, figure, labelled};
use super::{guide, meter, watch};
use crate::app::address::View;
use crate::data::Side;
use crate::engine::joins::Sizes;
use crate::engine::operators::Fate;
use crate::engine::record::Counter;
use crate::narration::names;
use crate::replay::Run;
use crate::scenario::{Algorithm, limits};
use crate::study::homework::{self, Assignment, MOST_INDEX_COST, MOST_PAGES, MOST_ROWS_A_PAGE};
use crate::text::{Study, Ui, grouped, hundredths, one_decimal};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, tag};
use crate::ui::model::Model;
use std::rc::Rc;

/// More partitions than this are given as a range.
const PARTITIONS_LISTED: usize = 12;

type Set = dyn Fn(&mut Assignment, u32);

pub fn view(model: &Model) -> Node {
    let question = model.too_large.unwrap_or(Assignment::of(&model.session.scenario));
    let run = model.session.run().filter(|_| model.too_large.is_none());
    let counted = match (run, model.too_large) {
        (Some(run), _) => counted(model, run),
        (_, Some(_)) => card("card", model.say(Ui::ThisRun))
            .child(tag("p", "").text(model.say(Study::TooLargeToRun { limit: limits::ROWS }))),
        _ => watch::waiting(model),
    };
    let sizes = run.map_or(question.sizes(), |run| Sizes::of(&run.tables));
    tag("main", "homework")
        .maybe(guide::message(model))
        .child(div("cards").child(form(model, question)).child(answer(model, sizes)).child(counted))
}

fn form(model: &Model, question: Assignment) -> Node {
    let algorithm = model.session.scenario.algorithm();
    let size = |id: String, name: String, value: u32, least: u32, most: u32, set: Rc<Set>| {
        let act = move |typed: i64| {
            let mut question = question;
            set(&mut question, typed as u32);
            Action::Homework(question)
        };
        labelled(
            id.clone(),
            name.clone(),
            model.number(id, &name, value.into(), least.into()..=most.into(), Rc::new(act)),
        )
    };
    let pages = |side: Side| {
        let name = model.say(side.pick(Study::LeftPages, Study::RightPages));
        size(
            format!("{}-pages", side.field()),
            name,
            question.pages[side],
            0,
            MOST_PAGES,
            Rc::new(move |asked, pages| asked.pages[side] = pages),
        )
    };
    let rows = |side: Side| {
        let (name, set) =
            (model.say(Study::RowsAPageOf { table: side.pick("R", "S") }), move |asked: &mut Assignment, rows| {
                asked.rows_per_page[side] = rows
            });
        size(
            format!("{}-page-rows", side.field()),
            name,
            question.rows_per_page[side],
            1,
            MOST_ROWS_A_PAGE,
            Rc::new(set),
        )
    };
    let accept = |text: &str| match (text.trim(), homework::parse_index_cost(text.trim())) {
        ("", _) => Ok(Action::IndexCost(None)),
        (_, Some(cost)) => Ok(Action::IndexCost(Some(cost))),
        _ => Err(Study::NotACost { max: MOST_INDEX_COST, typed: text.to_owned() }.phrase()),
    };
    let cost = model.field(
        "cost".into(),
        model.index_cost.map(|cost| hundredths(cost.into())).unwrap_or_default(),
        false,
        Box::new(accept),
    );
    let cost = labelled(
        "cost".into(),
        model.say(Study::IndexCost),
        cost.fixed("class", "number").fixed("inputmode", "decimal"),
    );
    let classic = crate::study::lessons::find("classic")
        .map(|lesson| button("whole", Action::Lesson(lesson)).text(model.say(Study::Classic)));
    card("card settings", model.say(Study::Question))
        .child(tag("p", "muted").text(model.say(Study::QuestionHint)))
        .children(Side::BOTH.map(pages))
        .children(Side::BOTH.map(rows))
        .child(settings::control(model, Control::Frames))
        .maybe((algorithm == Algorithm::IndexNestedLoop).then_some(cost))
        .children(
            settings::costing(&model.session.scenario).into_iter().map(|control| settings::control(model, control)),
        )
        .maybe(classic)
}

fn answer(model: &Model, sizes: Sizes) -> Node {
    let scenario = &model.session.scenario;
    let mut card = card("card", model.say(Ui::Textbook));
    if let Some(textbook) = homework::answer(scenario, sizes.clone(), model.index_cost) {
        let given = model.say(Study::Symbols {
            left_pages: sizes.pages.left,
            left_rows: sizes.rows.left,
            right_pages: sizes.pages.right,
            right_rows: sizes.rows.right,
            frames: scenario.frames,
        });
        let misfit = crate::engine::misfit(scenario, &sizes);
        let working = textbook.working.iter().chain(misfit.as_ref().map(|refusal| &refusal.message));
        card = card
            .child(
                div("total")
                    .child(tag("b", "").fixed("id", "textbook").text(grouped(textbook.total)))
                    .text(model.say(Ui::Io)),
            )
            .child(tag("p", "sum").text(format!(
                "{}\n= {}",
                textbook.symbols.plain(model.language),
                textbook.numbers.clone()
            )))
            .child(tag("p", "muted").text(given))
            .children(working.map(|line| model.prose(tag("p", ""), line)));
    } else {
        card = card.child(tag("p", "").text(model.say(Study::NoFormula)));
    }
    let pitfalls: Vec<Node> = homework::pitfalls(scenario.algorithm())
        .iter()
        .map(|pitfall| tag("li", "").text(model.say(pitfall.clone())))
        .collect();
    card.maybe((!pitfalls.is_empty()).then(|| {
        div("pitfalls").child(tag("h2", "").text(model.say(Study::Pitfalls))).child(tag("ul", "").children(pitfalls))
    }))
}

fn counted(model: &Model, run: &Run) -> Node {
    let outcome = &run.outcome;
    let starting_point =
        outcome.formula.as_ref().filter(|formula| !formula.differences.is_empty()).and_then(|formula| {
            let symbols = crate::engine::textbook(&run.scenario, &Sizes::of(&run.tables))?.symbols;
            Some(figure(symbols.plain(model.language), grouped(formula.total)))
        });
    let line =
        |cell: &'static str, texts: [String; 3]| tag("tr", "").children(texts.map(|text| tag(cell, "").text(text)));
    let phase = |&(phase, io): &(_, crate::engine::record::Io)| {
        line("td", [names::phase(phase, &run.tables).plain(model.language), grouped(io.reads), grouped(io.writes)])
    };
    let phases = tag("table", "phase-io")
        .child(
            tag("thead", "").child(line("th", [Study::Phase, Study::Reads, Study::Writes].map(|name| model.say(name)))),
        )
        .child(tag("tbody", "").children(outcome.phases.iter().map(phase)));
    card("card", model.say(Ui::ThisRun))
        .child(
            div("total")
                .child(tag("b", "").fixed("id", "io").text(grouped(outcome.io.total())))
                .text(model.say(Ui::Io)),
        )
        .child(phases)
        .children(findings(model, run).into_iter().map(|finding| tag("p", "").text(finding)))
        .maybe(starting_point)
        .maybe(outcome.formula.as_ref().and_then(|formula| meter::differences(model, formula, outcome.io.total())))
        .child(button("primary", Action::Show(View::Watch)).text(model.say(Study::Watch)))
}

/// The runs after each pass, the partitions' sizes, and the measured C.
fn findings(model: &Model, run: &Run) -> Vec<String> {
    let (details, counters, mut findings) = (&run.outcome.details, &run.outcome.counters, Vec::new());
    let listed =
        |counts: &[u32], between: &str| counts.iter().map(|&count| grouped(count)).collect::<Vec<_>>().join(between);
    for side in Side::BOTH {
        let name = names::cut(run.tables.name(side));
        if !details.runs_after_each_pass(side).is_empty() {
            findings.push(model.say(Study::RunsAfterPasses {
                table: name.clone(),
                runs: listed(details.runs_after_each_pass(side), " → "),
            }));
        }
        let on_disk = details.partitions().iter().filter(|node| !matches!(node.fate, Fate::Split | Fate::Resident));
        let pages: Vec<u32> = on_disk.map(|node| node.pages[side]).collect();
        match (pages.iter().min(), pages.iter().max()) {
            (Some(least), Some(most)) if pages.len() > PARTITIONS_LISTED => {
                findings.push(model.say(Study::PartitionRange {
                    partitions: pages.len(),
                    table: name,
                    least: *least,
                    most: *most,
                }))
            }
            (Some(_), _) => {
                findings.push(model.say(Study::PartitionSizes { table: name, sizes: listed(&pages, ", ") }))
            }
            _ => {}
        }
    }
    if counters[Counter::IndexProbes] > 0 {
        let cost = one_decimal(counters[Counter::IndexProbeReads] as f64 / counters[Counter::IndexProbes] as f64);
        findings.push(model.say(Study::MeasuredCost { cost, levels: details.index_levels().len() }));
    }
    findings
}
