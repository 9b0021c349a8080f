//! The other plans that a query might have had: each order of its tables, and the query as it is written.

use crate::query::{Node, Operator, Planned, whole};
use crate::scenario::{QueryOptions, Rule};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// With more tables than this there are too many orders to list, so it lists those of the search's last pass.
const TABLES_IN_ANY_ORDER: usize = 4;
const MOST_ORDERS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    pub outline: String,
    pub estimated_io: u64,
    pub pins: Pins,
    pub is_chosen: bool,
}

/// The options that make a query take one plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pins {
    pub rewrite: bool,
    rules_off: Vec<Rule>,
    order: Vec<String>,
    write: Option<Vec<String>>,
}

impl Pins {
    fn of(options: &QueryOptions) -> Pins {
        let QueryOptions { rewrite, rules_off, order, write, .. } = options.clone();
        Pins { rewrite, rules_off, order, write }
    }

    pub fn on(&self, options: &QueryOptions) -> QueryOptions {
        let Pins { rewrite, rules_off, order, write } = self.clone();
        QueryOptions { rewrite, rules_off, order, write, ..options.clone() }
    }
}

/// The cheapest first, by their estimates. An order with a cross product that the chosen plan does without is left out.
pub fn orders(planned: &Planned) -> Vec<Rival> {
    let (catalog, options) = (&planned.catalog, &planned.query.options);
    let tables = catalog.order(planned.rewritten());
    let orders: Vec<Vec<String>> = if tables.len() <= TABLES_IN_ANY_ORDER {
        permutations(&tables)
    } else {
        let last = planned.passes.last().into_iter().flat_map(|pass| &pass.contests);
        let tried = last.flat_map(|contest| contest.kept.iter().map(|(plan, _)| plan).chain(&contest.dropped));
        tried.take(MOST_ORDERS).map(|plan| catalog.order(plan)).chain([tables]).collect()
    };
    let rival = |plan: &Node, pins, is_chosen| Rival {
        outline: catalog.outline(plan),
        estimated_io: whole(plan.estimate.total_io),
        pins,
        is_chosen,
    };
    let mut rivals = vec![rival(&planned.plan, Pins::of(options), true)];
    let plans = orders.into_iter().filter_map(|order| planned.in_order(order));
    let fewest = planned.in_order(Vec::new()).map_or(0, |free| cross_products(&free));
    for plan in plans.filter(|plan| cross_products(plan) <= fewest) {
        let is_written_table = |node: &&Node| node.operator == Operator::Write && node.sources.iter().count() == 1;
        let write: Vec<_> =
            plan.bottom_up().into_iter().filter(is_written_table).map(|node| catalog.aliases(node.sources)).collect();
        let pins =
            Pins { order: catalog.order(&plan), write: (!write.is_empty()).then_some(write), ..Pins::of(options) };
        if rivals.iter().all(|known| known.outline != catalog.outline(&plan)) {
            rivals.push(rival(&plan, pins, false));
        }
    }
    rivals.sort_by_key(|rival| rival.estimated_io);
    let mut place = 0..;
    rivals.retain(|rival| place.next() < Some(MOST_ORDERS) || rival.is_chosen);
    rivals
}

/// Those, and then the query as it is written.
pub fn all(planned: &Planned) -> Vec<Rival> {
    let pins = Pins::of(&planned.query.options.as_written());
    let as_written = planned.with(pins.on(&planned.query.options)).ok().filter(|_| planned.query.options.rewrite);
    let rival = |it: Planned| Rival {
        outline: it.catalog.outline(&it.plan),
        estimated_io: it.estimated_io(),
        pins,
        is_chosen: false,
    };
    orders(planned).into_iter().chain(as_written.map(rival)).collect()
}

fn cross_products(plan: &Rc<Node>) -> usize {
    plan.bottom_up().iter().filter(|node| node.join_kind().is_some() && node.terms().is_empty()).count()
}

fn permutations(items: &[String]) -> Vec<Vec<String>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let starting_with = |first: usize| {
        let rest = permutations(&[&items[..first], &items[first + 1..]].concat());
        rest.into_iter().map(move |rest| [&items[first..=first], &rest].concat())
    };
    (0..items.len()).flat_map(starting_with).collect()
}
