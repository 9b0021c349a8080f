//! Putting lessons into a running order.

use super::{button, choosable, options, uses};
use crate::app::teaching::TeachAction;
use crate::app::{Action, State};
use crate::study::lessons::{AnyLesson, Material, Order};
use crate::text::Teach;
use crate::ui::context::Page;
use crate::ui::widgets::{DeleteButton, Field, IconButton, Labelled, Select, When, icon};
use std::rc::Rc;
use yew::prelude::*;

pub fn orders(page: &Page, state: &State) -> Html {
    let mut orders: Vec<_> = state.library.orders().collect();
    let open = state.teaching.order.as_ref();
    orders.extend(open.filter(|open| orders.iter().all(|saved| saved.id != open.id)).cloned());
    let titles: Vec<_> = orders.iter().map(|order| page.say(Material::Order(order.clone()).title())).collect();
    let chosen = orders.iter().position(|order| open.is_some_and(|open| open.id == order.id)).unwrap_or(0);
    html! {
        <>
            <p class="muted">{ page.say(Teach::OrderHint) }</p>
            <div class="toolbar">
                { button(page, Teach::NewOrder, TeachAction::NewOrder) }
                if orders.len() > 1 {
                    <Select
                        name={page.say(Teach::Orders)}
                        options={titles}
                        {chosen}
                        on_choose={page.send(move |at: usize| Action::Teach(TeachAction::ChooseOrder(orders[at].clone())))}
                    />
                }
            </div>
            if let Some(order) = open {
                { one_order(page, state, order) }
            }
        </>
    }
}

fn changed(order: &Order, change: impl FnOnce(&mut Order)) -> Action {
    let mut order = order.clone();
    change(&mut order);
    Action::Teach(TeachAction::ChangeOrder(order))
}

fn one_order(page: &Page, state: &State, order: &Rc<Order>) -> Html {
    let mut others = choosable(state);
    others.retain(|lesson| order.lessons.iter().all(|listed| listed.id() != lesson.id()));
    let (to_name, to_extend, choices) = (order.clone(), order.clone(), options(page, &others, 1));
    let accept = move |title| Ok(Some(changed(&to_name, |order| order.title = title)));
    let on_choose = page.send(move |at: usize| {
        let lesson = others.get(at.checked_sub(1)?)?.clone();
        Some(changed(&to_extend, |order| order.lessons.push(lesson)))
    });
    html! {
        <section class="order" key={&*order.id}>
            <Labelled id="order-title" label={page.say(Teach::Title)}>
                <Field id="order-title" value={order.title.clone()} {accept} when={When::AfterAPause} />
            </Labelled>
            <ol class="listed">{ for order.lessons.iter().enumerate().map(|(at, lesson)| entry(page, order, at, lesson)) }</ol>
            if !order.is_full() {
                <Select id="add-lesson" name={page.say(Teach::AddLesson)} options={vec![page.say(Teach::AddLesson)]} chosen={0} {on_choose}>
                    { choices }
                </Select>
            }
            <div class="toolbar">
                if !order.lessons.is_empty() {
                    { uses(page, &Material::Order(order.clone())) }
                }
                <DeleteButton action={page.single_click(Action::DeleteSaved { id: order.id.clone() })} />
            </div>
        </section>
    }
}

fn entry(page: &Page, order: &Order, at: usize, lesson: &AnyLesson) -> Html {
    let title = lesson.words().title();
    let tool = |path, name: Teach, action| html! { <IconButton {path} name={page.say(name)} is_quiet=true onclick={page.click(action)} /> };
    let swap = |other: usize| changed(order, |order| order.lessons.swap(at, other));
    html! {
        <li key={lesson.id()}>
            <b>{ format!("{}. ", at + 1) }{ page.say(title.clone()) }</b>
            if at > 0 {
                { tool(icon::UP, Teach::Earlier { title: title.clone() }, swap(at - 1)) }
            }
            if at + 1 < order.lessons.len() {
                { tool(icon::DOWN, Teach::Later { title: title.clone() }, swap(at + 1)) }
            } else {
                <span class="square" />
            }
            { tool(icon::CLOSE, Teach::TakeOut { title }, changed(order, |order| _ = order.lessons.remove(at))) }
        </li>
    }
}
