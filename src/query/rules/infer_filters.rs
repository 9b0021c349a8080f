//! Spark's filters that nobody wrote: a row that a null keeps from matching need not reach its join, and what holds of
//! a key on one side must hold of its partner on the other.

use super::{Change, Context, push_down};
use crate::data::Side;
use crate::query::expr::{Expr, Op, Term};
use crate::query::node::{Node, Operator};
use crate::scenario::JoinKind;
use crate::text::Rewriting;

pub fn apply(join: &Node, context: &mut Context) -> Option<Change> {
    let kind = join.join_kind()?;
    let sides = || Side::BOTH.into_iter().filter(|&side| !kind.keeps(side));
    let carried = sides().flat_map(|side| carried(join, side, context).into_iter().map(move |found| (side, found)));
    let not_null = sides().flat_map(|side| not_null(join, side, context).into_iter().map(move |found| (side, found)));
    let (side, (term, why)) = carried.chain(not_null).find(|(_, (term, _))| !context.derived.contains(&term.expr))?;
    context.derived.push(Expr::clone(&term.expr));
    let input = push_down::placed(join.input(side), &term, context.catalog);
    Some(Change::new(join.with_input(side as usize, input), why, term.span))
}

/// The terms that every row of an operator is known to pass.
fn facts(node: &Node) -> Vec<&Term> {
    match node.operator {
        Operator::Join { kind, .. } => {
            let unpadded = kind.result_sides().iter().filter(|side| !kind.keeps(side.other()));
            let own = node.terms().iter().filter(|_| kind == JoinKind::Inner);
            unpadded.flat_map(|&side| facts(node.input(side))).chain(own).collect()
        }
        _ => node.inputs.iter().take(1).flat_map(|input| facts(input)).chain(node.terms()).collect(),
    }
}

fn carried(join: &Node, to: Side, context: &Context) -> Vec<(Term, Rewriting)> {
    let (catalog, known, mut found) = (context.catalog, facts(join.input(to)), Vec::new());
    for equality in join.terms() {
        let Some([one, other]) = equality.expr.equal_columns() else { continue };
        let (key, partner) =
            if catalog[one].sources.is_within(join.input(to).sources) { (other, one) } else { (one, other) };
        let is_alike = catalog.kind(&Expr::Column(key)) == catalog.kind(&Expr::Column(partner));
        if !is_alike || !catalog[partner].sources.is_within(join.input(to).sources) {
            continue;
        }
        for fact in facts(join.input(to.other())).into_iter().filter(|fact| fact.expr.columns() == [key]) {
            let implied = fact.expr.replacing(key, &Expr::Column(partner));
            if implied != is_not_null(Expr::Column(partner)) && known.iter().all(|known| *known.expr != implied) {
                let (fact_words, equality) = (context.text(&fact.expr), context.text(&equality.expr));
                let why = Rewriting::Carried { fact: fact_words, equality, term: context.text(&implied) };
                found.push((Term::new(implied, fact.span), why));
            }
        }
    }
    found
}

/// Unless a filter drops the column's nulls already.
fn not_null(join: &Node, side: Side, context: &Context) -> Vec<(Term, Rewriting)> {
    let (known, mut found) = (facts(join.input(side)), Vec::new());
    for term in join.terms() {
        for id in term
            .expr
            .columns()
            .into_iter()
            .filter(|&id| context.catalog[id].sources.is_within(join.input(side).sources))
        {
            let rejects = |term: &Term| term.expr.rejects_nulls_in(&|column| column == id);
            if rejects(term) && !known.iter().any(|fact| rejects(fact)) {
                let inferred = is_not_null(Expr::Column(id));
                let why = Rewriting::NotNull { condition: context.text(&term.expr), term: context.text(&inferred) };
                found.push((Term::new(inferred, term.span), why));
            }
        }
    }
    found
}

fn is_not_null(expr: Expr) -> Expr {
    Expr::Call(Op::IsNull, vec![expr]).negated()
}
