//! The fields of a question on a distributed join. A field is shown only if the strategy or the result's site needs it.

use super::form::{self, FormContext};
use super::givens::{self, NumberField, decimal, whole};
use super::sizes;
use crate::app::controls::{Control, PlacementPart};
use crate::data::Side;
use crate::scenario::{JoinScenario, Movement, PlacedBy, limits};
use crate::study::calculator::network::NetworkCase;
use crate::study::calculator::stated::{MOST_RESULT_ROWS, MOST_ROWS, Matches};
use crate::study::calculator::{NetworkGivens, Stated, WHOLE_PERCENT};
use crate::text::{NetworkText, Phrase, SettingName};
use crate::ui::context::use_page;
use crate::ui::views::placement;
use crate::ui::views::settings::ScenarioControl;
use crate::ui::widgets::Chooser;
use std::ops::RangeInclusive;
use std::rc::Rc;
use yew::prelude::*;

const BYTES: RangeInclusive<u64> = 1..=limits::ROW_BYTES as u64;

pub fn fields(form: &FormContext, case: &NetworkCase, scenario: &Rc<JoinScenario>) -> Html {
    let (options, is_in_rows) = (case.options, !case.is_in_pages);
    let form = &FormContext { stated: form.stated.given_in(is_in_rows), ..*form };
    let control = |control: Control| html! { <ScenarioControl key={format!("{control:?}")} {scenario} {control} /> };
    let has_joiners = options.strategy.partitions() && (form.shows_more || options.join_machines.is_some());
    html! {
        <>
            <Units stated={form.stated} {is_in_rows} on_restate={form.page.send(form.restate(|stated, new| *stated = new))} />
            { sizes::for_network(form, is_in_rows) }
            if case.is_in_pages { { sizes::page_size(form) } }
            { control(Control::Setting("machines")) }
            { for Side::BOTH.map(|side| placement_of(form, scenario, side)) }
            { control(Control::Setting("strategy")) }
            if options.strategy == Movement::Ship { { control(Control::Setting("ship")) } }
            if has_joiners { { control(Control::Setting("join_machines")) } }
            { for reduction(form, case) }
            { control(Control::Setting("result_at")) }
            if options.result_at.is_some() || options.strategy.reduces() { { for result(form, case) } }
            { form::condition(form) }
            { control(Control::Swap) }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct UnitsProps {
    stated: Stated,
    is_in_rows: bool,
    on_restate: Callback<Stated>,
}

/// The choice between pages and rows. Converting the sizes loses some, so switching back restores the earlier ones.
#[function_component]
fn Units(&UnitsProps { stated, is_in_rows, ref on_restate }: &UnitsProps) -> Html {
    let (page, earlier, on_restate) = (use_page(), use_mut_ref(|| None::<Stated>), on_restate.clone());
    let on_choose = move |_| {
        let unchanged = earlier.replace(Some(stated)).filter(|earlier| earlier.given_in(is_in_rows) == stated);
        on_restate.emit(unchanged.unwrap_or(stated).given_in(!is_in_rows));
    };
    let options = vec![page.say(NetworkText::InPages), page.say(NetworkText::InRows)];
    html! { <Chooser id="units" label={page.say(NetworkText::SizesIn)} {options} chosen={usize::from(is_in_rows)} {on_choose} /> }
}

fn placement_of(form: &FormContext, scenario: &JoinScenario, side: Side) -> Html {
    let (page, placed) = (form.page, scenario.placement(side));
    let name = |by: PlacedBy| match by {
        PlacedBy::RoundRobin => NetworkText::RoundRobinOrOther.phrase(),
        PlacedBy::Hash => NetworkText::HashOnKey.phrase(),
        PlacedBy::Range => NetworkText::RangeOnKey.phrase(),
        PlacedBy::Single | PlacedBy::Replicated => placement::name(by),
    };
    html! {
        <>
            { placement::chooser(page, scenario, side, name) }
            if placed.by == PlacedBy::Single {
                { placement::control(page, scenario, side, PlacementPart::Machine) }
            } else if placed.is_spread() && (form.shows_more || placed.machines.is_some()) {
                { placement::control(page, scenario, side, PlacementPart::Spread) }
            }
        </>
    }
}

/// Renders the field for one of the `NetworkGivens`.
fn given(
    form: &FormContext,
    (id, name): (&'static str, Phrase),
    usual: u64,
    range: RangeInclusive<u64>,
    field: fn(&mut NetworkGivens) -> &mut Option<u64>,
) -> Html {
    let number = NumberField { id, name, given: *field(&mut form.question.givens.network.clone()), usual: Some(usual) };
    whole(form, number, range, form.give(move |it, value| *field(&mut it.network) = value))
}

fn reduction(form: &FormContext, case: &NetworkCase) -> Vec<Html> {
    let mut fields = match case.options.strategy {
        Movement::Semijoin => {
            vec![given(form, ("key-bytes", SettingName::KeyBytes.phrase()), case.key_bytes(), BYTES, |it| {
                &mut it.key_bytes
            })]
        }
        Movement::Bloom => {
            let usual = Some((case.false_positive_rate() * WHOLE_PERCENT as f64).round() as u64);
            let rate = NumberField {
                id: "false-positives",
                name: NetworkText::FalsePositives.phrase(),
                given: case.givens.network.false_positives,
                usual,
            };
            vec![
                given(form, ("filter-bits", SettingName::BloomBits.phrase()), case.bloom_bits(), 1..=MOST_ROWS, |it| {
                    &mut it.bloom_bits
                }),
                decimal(
                    form,
                    rate,
                    form.give(|it, rate: Option<u64>| {
                        it.network.false_positives = rate.map(|rate| rate.min(WHOLE_PERCENT))
                    }),
                ),
            ]
        }
        _ => return Vec::new(),
    };
    fields.extend([
        given(form, ("keys-sent", NetworkText::KeysSent.phrase()), case.keys, 0..=case.rows.left, |it| {
            &mut it.keys_sent
        }),
        given(
            form,
            ("matching-rows", NetworkText::MatchingRows.phrase()),
            case.matching_rows,
            0..=case.rows.right,
            |it| &mut it.matching_rows,
        ),
        given(
            form,
            ("returned-bytes", NetworkText::ReturnedRowBytes.phrase()),
            case.returned_row_bytes(),
            BYTES,
            |it| &mut it.returned_row_bytes,
        ),
    ]);
    fields
}

fn result(form: &FormContext, case: &NetworkCase) -> Vec<Html> {
    if case.is_in_pages {
        let given = if let Some(Matches::InAll(pages)) = form.stated.matches { Some(pages) } else { None };
        let number = NumberField {
            id: "result-rows",
            name: NetworkText::ResultPages.phrase(),
            given,
            usual: Some(case.result_rows),
        };
        return vec![whole(
            form,
            number,
            0..=MOST_RESULT_ROWS,
            form.restate(|it, pages: Option<u64>| it.matches = pages.map(Matches::InAll)),
        )];
    }
    let name = ("result-bytes", SettingName::ResultRowBytes.phrase());
    let size = case
        .options
        .result_at
        .map(|_| given(form, name, case.result_row_bytes(), BYTES, |it| &mut it.result_row_bytes));
    givens::result_rows(form, true).into_iter().chain(size).collect()
}
