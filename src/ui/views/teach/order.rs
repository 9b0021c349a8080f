//! Putting lessons into a running order.

use super::{button, choosable, options, uses};
use crate::app::teaching::TeachAction;
use crate::app::{Action, State};
use crate::study::lessons::{Lesson, Material, Order};
use crate::text::Teach;
use crate::ui::context::{Page, use_page};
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
                <OneOrder key={&*order.id} {order} choosable={choosable(state)} />
            }
        </>
    }
}

fn changed(order: &Order, change: impl FnOnce(&mut Order)) -> Action {
    let mut order = order.clone();
    change(&mut order);
    Action::Teach(TeachAction::ChangeOrder(order))
}

#[derive(Properties, PartialEq)]
struct OneOrderProps {
    order: Rc<Order>,
    choosable: Vec<Rc<Lesson>>,
}

#[function_component]
fn OneOrder(OneOrderProps { order, choosable }: &OneOrderProps) -> Html {
    let (page, picked, taken_out) = (&use_page(), use_state(|| None), use_state(|| None::<(usize, Rc<Lesson>)>));
    let is_unlisted = |lesson: &Rc<Lesson>| order.lessons.iter().all(|listed| listed.id != lesson.id);
    let others: Vec<_> = choosable.iter().filter(|lesson| is_unlisted(lesson)).cloned().collect();
    let (to_name, choices) = (order.clone(), options(page, &others, 1));
    let accept = move |title| Ok(Some(changed(&to_name, |order| order.title = title)));
    let chosen = others.iter().position(|lesson| Some(lesson) == picked.as_ref());
    let add = chosen.map(|at| page.click(changed(order, |order| order.lessons.push(others[at].clone()))));
    let on_choose = move |at: usize| picked.set(at.checked_sub(1).map(|at| others[at].clone()));
    let put_back = taken_out.as_ref().filter(|(_, lesson)| is_unlisted(lesson) && !order.is_full()).map(|(at, lesson)| {
        let action = changed(order, |order| order.lessons.insert(order.lessons.len().min(*at), lesson.clone()));
        html! { <button type="button" onclick={page.click(action)}>{ page.say(Teach::PutBack { title: lesson.words.title() }) }</button> }
    });
    let entries =
        order.lessons.iter().enumerate().map(|(at, lesson)| entry(page, order, at, lesson, taken_out.setter()));
    html! {
        <section class="order">
            <Labelled id="order-title" label={page.say(Teach::Title)}>
                <Field id="order-title" value={order.title.clone()} {accept} when={When::AfterAPause} />
            </Labelled>
            <ol class="listed">{ for entries }</ol>
            <div class="toolbar">
                if !order.is_full() {
                    <Select id="add-lesson" name={page.say(Teach::AddLesson)} options={vec![page.say(Teach::AddLesson)]} chosen={chosen.map_or(0, |at| at + 1)} {on_choose}>
                        { choices }
                    </Select>
                    <button type="button" id="add-to-order" disabled={add.is_none()} onclick={add}>{ page.say(Teach::Add) }</button>
                }
                { put_back }
            </div>
            <div class="toolbar">
                if !order.lessons.is_empty() {
                    { uses(page, &Material::Order(order.clone())) }
                }
                <DeleteButton action={page.single_click(Action::DeleteSaved { id: order.id.clone() })} />
            </div>
        </section>
    }
}

fn entry(
    page: &Page,
    order: &Order,
    at: usize,
    lesson: &Rc<Lesson>,
    taken_out: UseStateSetter<Option<(usize, Rc<Lesson>)>>,
) -> Html {
    let title = lesson.words.title();
    let tool = |path, name: Teach, action| html! { <IconButton {path} name={page.say(name)} is_quiet=true onclick={page.click(action)} /> };
    let (gone, remove) = (lesson.clone(), page.single_click(changed(order, |order| _ = order.lessons.remove(at))));
    let take_out = move |event: MouseEvent| {
        if event.detail() < 2 {
            taken_out.set(Some((at, gone.clone())));
        }
        remove.emit(event);
    };
    let swap = |other: usize| changed(order, |order| order.lessons.swap(at, other));
    html! {
        <li key={&*lesson.id}>
            <b>{ format!("{}. ", at + 1) }{ page.say(title.clone()) }</b>
            if at > 0 {
                { tool(icon::UP, Teach::Earlier { title: title.clone() }, swap(at - 1)) }
            }
            if at + 1 < order.lessons.len() {
                { tool(icon::DOWN, Teach::Later { title: title.clone() }, swap(at + 1)) }
            } else {
                <span class="square" />
            }
            <IconButton path={icon::CLOSE} name={page.say(Teach::TakeOut { title })} is_quiet=true onclick={take_out} />
        </li>
    }
}
