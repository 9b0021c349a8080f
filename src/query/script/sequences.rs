//! The sequences that number a table's rows.

use super::create::integer_at;
use super::database::{Database, Name};
use super::statement::{after, comma_separated, refused, skip};
use crate::data::{Type, Value};
use crate::query::evaluate;
use crate::query::sql::{Binding, CourseSql, SqlError, Tokens};
use crate::scenario::Sequence;
use sqlparser::tokenizer::Token;
use std::ops::Range;

/// A new sequence with the START and INCREMENT that are among these tokens.
pub fn sequence(name: String, tokens: &Tokens, options: Range<usize>) -> Sequence {
    let option = |word| integer_at(tokens, after(tokens, options.clone(), word)?);
    let step = option("INCREMENT").unwrap_or(1);
    let start = option("START").or(option(if step < 0 { "MAXVALUE" } else { "MINVALUE" }));
    let start = start.unwrap_or(if step < 0 { -1 } else { 1 });
    Sequence { name, start, step, next: start }
}

/// Refuses a sequence that starts again at its limit.
pub fn check_no_cycle(tokens: &Tokens) -> Binding<()> {
    let cycle = (1..tokens.len()).find(|&at| tokens.is_one_of(at, "CYCLE") && !tokens.is_one_of(at - 1, "NO"));
    cycle.map_or(Ok(()), |at| Err(refused(tokens, at..at + 1)))
}

/// Applies START, INCREMENT and RESTART.
pub fn change_sequence(sequence: &mut Sequence, tokens: &Tokens, options: Range<usize>) {
    let option = |word| integer_at(tokens, after(tokens, options.clone(), word)?);
    let step = option("INCREMENT").unwrap_or(sequence.step);
    if sequence.next != sequence.start {
        sequence.next = sequence.next.saturating_sub(sequence.step).saturating_add(step);
    }
    (sequence.start, sequence.step) = (option("START").unwrap_or(sequence.start), step);
    if after(tokens, options.clone(), "RESTART").is_some() {
        sequence.next = option("RESTART").unwrap_or(sequence.start);
    }
}

/// The sequence that `nextval` or `setval` names in quotes, as in `'public.ports_id_seq'`.
pub fn sequence_in(text: &str) -> &str {
    text.rsplit('.').next().unwrap_or(text).trim_matches('"')
}

impl Database {
    pub fn alter_sequence(&mut self, tokens: &Tokens, mut at: usize) -> Binding<()> {
        check_no_cycle(tokens)?;
        skip(tokens, &mut at, "IF EXISTS");
        let name = Name::read(tokens, &mut at)?;
        if let Some(sequence) = self.sequence(&name.text) {
            change_sequence(sequence, tokens, at..tokens.len());
        }
        Ok(())
    }

    /// `setval('name', n)` makes n + 1 the next number. With `false` as its third argument, n itself is next.
    pub fn set_sequence(&mut self, tokens: &Tokens, open: usize) -> Binding<()> {
        let (close, refusal) = (tokens.closing(open), || refused(tokens, open - 1..open));
        let arguments = comma_separated(tokens, open + 1..close);
        let (Some(name), Some(second)) = (self.named_sequence(tokens, open + 1), arguments.get(1)) else {
            return Err(refusal());
        };
        // The arguments may be aggregates of the statement's own FROM.
        let from =
            after(tokens, close..tokens.len(), "FROM").map(|at| tokens.text(tokens.span_of(at - 1..tokens.len())));
        let select =
            format!("SELECT {} {}", tokens.text(tokens.span_of(second.start..close)), from.unwrap_or_default());
        let row = self.first_row(&select).map_err(|error| SqlError::new(tokens.span_at(open), error.problem))?;
        let argument = |at: usize, kind: Type| row.get(at)?.clone().cast(kind.into());
        let is_used = argument(1, Type::Boolean).is_none_or(|flag| flag.is_true());
        if let Some((sequence, Value::Integer(number))) = self.sequence(&name).zip(argument(0, Type::Integer)) {
            sequence.next = if is_used { number.saturating_add(sequence.step) } else { number };
        }
        Ok(())
    }

    /// Reads `'name'`, or `pg_get_serial_sequence('table', 'column')`.
    fn named_sequence(&self, tokens: &Tokens, at: usize) -> Option<String> {
        let quoted =
            |at| if let Token::SingleQuotedString(text) = tokens.token(at) { Some(sequence_in(text)) } else { None };
        if !tokens.is_one_of(at, "pg_get_serial_sequence") {
            return quoted(at).map(String::from);
        }
        let table = &self.tables[self.position(quoted(at + 2)?)?];
        Some(table.definition.auto_number_of(quoted(at + 4)?)?.sequence.name.clone())
    }

    fn first_row(&self, select: &str) -> Binding<Vec<Value>> {
        let tokens = Tokens::of(select, &CourseSql)?;
        let query = tokens.parse(0..tokens.len(), |parser| parser.parse_query())?;
        let rows = evaluate(self.binder(&tokens).whole_query(&query)?, false);
        Ok(rows.map_err(|problem| SqlError::new(tokens.span_at(0), problem))?.into_iter().next().unwrap_or_default())
    }
}
