//! A term that is always true goes. One that is never true leaves nothing to read.

use super::{Change, Context};
use crate::data::Side;
use crate::query::node::{Node, Operator};
use crate::text::Rewriting;
use std::rc::Rc;

pub fn apply(node: &Node, context: &mut Context) -> Option<Change> {
    let needs_a_match = node.join_kind().is_none_or(|kind| !kind.keeps_either());
    for (at, term) in node.terms().iter().enumerate() {
        let (after, why) = match term.expr.literal() {
            Some(value) if value.is_true() => (node.without_term(at), Rewriting::AlwaysTrue),
            Some(_) if needs_a_match => (empty(node), Rewriting::NeverTrue),
            _ if node.terms()[..at].iter().any(|earlier| earlier.expr.is_same_condition(&term.expr)) => {
                (node.without_term(at), Rewriting::Repeated { term: context.text(&term.expr) })
            }
            _ => continue,
        };
        return Some(Change::new(after, why, term.span));
    }
    let is_empty = |side: Side| matches!(node.input(side).operator, Operator::Empty { .. });
    let gives_nothing = match node.operator {
        Operator::Filter(_) | Operator::Subquery(_) => is_empty(Side::Left),
        Operator::Join { kind, .. } => Side::BOTH.into_iter().any(|side| is_empty(side) && !kind.keeps(side.other())),
        _ => false,
    };
    gives_nothing.then(|| Change { node: empty(node), why: Rewriting::EmptyInput.phrase(), span: None })
}

fn empty(node: &Node) -> Rc<Node> {
    Rc::new(Node { operator: Operator::Empty { columns: node.columns() }, inputs: Vec::new(), ..node.clone() })
}
