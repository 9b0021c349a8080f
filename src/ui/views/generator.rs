//! The form of a generated table, with a histogram of its keys.

use super::widgets::{chooser, labelled};
use crate::data::{Choice, Distribution, Generator, Side};
use crate::engine::tables::Tables;
use crate::scenario::{Edit, Source, limits};
use crate::text::{Ask, Data};
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div};
use crate::ui::model::Model;
use std::rc::Rc;

const BARS: usize = 40;

type Set = fn(&mut Generator, i64);

pub fn view(model: &Model, side: Side, generator: Generator) -> Node {
    let id = |what: &str| format!("{}-{what}", side.field());
    let other = if let Source::Generated(other) = model.session.scenario.tables[side.other()].source {
        Some(other)
    } else {
        None
    };
    let changed = move |change: &dyn Fn(&mut Generator)| {
        let mut next = generator;
        change(&mut next);
        next.distinct = next.distinct.min(next.keys.max_distinct());
        Action::edit(side, Edit::Generate(next))
    };
    let field = |what: &str, name: String, value: i64, least: i64, most: i64, act: Rc<dyn Fn(i64) -> Action>| {
        labelled(id(what), name.clone(), model.number(id(what), &name, value, least..=most, act))
    };
    let number = |what, name, value, least, most, set: Set| {
        field(what, name, value, least, most, Rc::new(move |typed| changed(&|next| set(next, typed))))
    };
    let names = [Data::Cycle, Data::Uniform, Data::Zipf].map(|name| model.say(name)).into();
    let set_keys = Box::new(move |at: usize| changed(&|next| next.keys = Distribution::ALL[at]));
    let matching = other.map(|other| {
        let act = Rc::new(move |share| changed(&|next| next.offset = next.offset_matching(other, share as u32)));
        field("matching", model.say(Data::Matching), generator.percent_matching(other).into(), 0, 100, act)
    });
    let skew = number("skew", model.say(Data::Skew), (generator.skew * 10.0 + 0.5) as i64, 0, 100, |next, tenths| {
        next.skew = tenths as f64 / 10.0
    });
    let seed =
        number("seed", model.say(Ask::Seed), generator.seed as i64, 0, i64::MAX, |next, seed| next.seed = seed as u64);
    let fields = div("fields")
        .child(number("rows", model.say(Data::Rows), generator.rows.into(), 0, limits::ROWS.into(), |next, rows| {
            next.rows = rows as u32
        }))
        .child(number(
            "distinct",
            model.say(Data::Distinct),
            generator.distinct.into(),
            1,
            generator.keys.max_distinct().into(),
            |next, keys| next.distinct = keys as u32,
        ))
        .child(chooser(id("distribution"), model.say(Data::Distribution), names, generator.keys as usize, set_keys))
        .maybe(matching)
        .maybe((generator.keys != Distribution::Cycle).then_some(seed))
        .maybe((generator.keys == Distribution::Zipf).then_some(skew));
    div("")
        .child(fields)
        .maybe(model.session.run().map(|run| histogram(model, &run.tables, side)))
        .child(div("toolbar").child(button("", Action::edit(side, Edit::List)).text(model.say(Data::List))))
}

/// Both tables' histograms are over the same keys, so they also show where the tables overlap.
fn histogram(model: &Model, tables: &Tables, side: Side) -> Node {
    let counts = &tables[side].key_counts[1..];
    let bars: Vec<u32> = counts.chunks(counts.len().div_ceil(BARS).max(1)).map(|keys| keys.iter().sum()).collect();
    let tallest = bars.iter().copied().max().unwrap_or(0).max(1);
    let bar = |&rows: &u32| div("").attr("style", format!("height:{}%", (rows * 100).div_ceil(tallest)));
    div("histogram").fixed("role", "img").named(model.say(Data::Histogram)).children(bars.iter().map(bar))
}
