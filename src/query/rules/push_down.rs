//! A term moves to the lowest place that is safe. From above a join it may not go under a side that is padded, and from
//! the join's ON not under a side that is kept.

use super::{Change, Context};
use crate::data::Side;
use crate::query::catalog::Catalog;
use crate::query::expr::Term;
use crate::query::node::{Node, Operator};
use crate::scenario::JoinKind;
use crate::text::Rewriting;
use std::rc::Rc;

pub fn apply(node: &Node, context: &mut Context) -> Option<Change> {
    let catalog = context.catalog;
    node.terms().iter().enumerate().find_map(|(at, term)| {
        let (words, sources) = (context.text(&term.expr), catalog.sources_of(&term.expr));
        let table = catalog.aliases(sources);
        let (side, input, why) = match node.join_kind() {
            Some(kind) => {
                let side = side_of(node, term, catalog).find(|&side| !kind.keeps(side))?;
                let why = match kind {
                    JoinKind::Inner | JoinKind::Semi => Rewriting::Pushed { term: words, table },
                    _ => Rewriting::PushedFromOn { term: words, table },
                };
                (side, placed(node.input(side), term, catalog), why)
            }
            None if sources.iter().count() > 1 => (
                Side::Left,
                sunk(&node.inputs[0], term, catalog)?,
                Rewriting::PushedToJoin { term: words, tables: table },
            ),
            None => (Side::Left, sunk(&node.inputs[0], term, catalog)?, Rewriting::Pushed { term: words, table }),
        };
        Some(Change::new(node.with_input(side as usize, input).without_term(at), why, term.span))
    })
}

/// The inputs of a join that have all of a term's columns.
fn side_of(join: &Node, term: &Term, catalog: &Catalog) -> impl Iterator<Item = Side> {
    let sources = catalog.sources_of(&term.expr);
    Side::BOTH.into_iter().filter(move |&side| sources.is_within(join.input(side).sources))
}

/// An operator with a term applied to its rows, as low as it can go.
pub fn placed(node: &Rc<Node>, term: &Term, catalog: &Catalog) -> Rc<Node> {
    sunk(node, term, catalog).unwrap_or_else(|| match node.operator {
        Operator::Filter(_) => with_term(node, term),
        _ => Node::filter(vec![term.clone()], node.clone()),
    })
}

fn with_term(node: &Node, term: &Term) -> Rc<Node> {
    node.with_terms([node.terms(), std::slice::from_ref(term)].concat())
}

/// Nothing if the term has to stay above the operator.
fn sunk(node: &Node, term: &Term, catalog: &Catalog) -> Option<Rc<Node>> {
    let under = |side: Side| node.with_input(side as usize, placed(node.input(side), term, catalog));
    let uses_only_input = || term.expr.columns().iter().all(|id| node.inputs[0].columns().contains(id));
    match &node.operator {
        Operator::Filter(_) => Some(node.with_input(0, sunk(&node.inputs[0], term, catalog)?)),
        Operator::Join { kind, .. } => match side_of(node, term, catalog).find(|side| !kind.keeps(side.other())) {
            Some(side) => Some(under(side)),
            None => (*kind == JoinKind::Inner).then(|| with_term(node, term)),
        },
        // With no key there is one group, however few rows there are.
        Operator::Group { keys, .. } if keys.is_empty() => None,
        Operator::Group { .. } | Operator::Project(_) | Operator::Sort { .. } | Operator::Subquery(_) => {
            uses_only_input().then(|| under(Side::Left))
        }
        _ => None,
    }
}

/// For each term about one side of an outer join that could not go under it, why not.
pub fn stuck(plan: &Rc<Node>, catalog: &Catalog) -> Vec<Change> {
    let mut reasons = Vec::new();
    for node in plan.bottom_up() {
        for term in node.terms().iter().filter(|term| term.expr.literal().is_none()) {
            let (words, table) = (catalog.brief(&term.expr), catalog.aliases(catalog.sources_of(&term.expr)));
            let is_one_sided =
                |join: &Node| join.join_kind().is_some() && side_of(join, term, catalog).next().is_some();
            let why = match node.operator {
                Operator::Join { .. } if is_one_sided(node) => Rewriting::StaysInOn { term: words, table },
                Operator::Filter(_) if is_one_sided(&node.inputs[0]) => Rewriting::StaysAbove { term: words, table },
                _ => continue,
            };
            reasons.push(Change::new(plan.clone(), why, term.span));
        }
    }
    reasons
}
