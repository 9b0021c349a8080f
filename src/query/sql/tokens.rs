//! The SQL as tokens, which say where things are, and the parser's bounds.

use super::{Binding, SqlError};
use crate::query::expr::Span;
use crate::scenario::limits;
use crate::text::SqlProblem;
use sqlparser::ast::Expr;
use sqlparser::dialect::Dialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan, Tokenizer, Whitespace};
use std::cell::Cell;
use unicode_normalization::char::is_combining_mark;

const OUR_WORDS: &str = "ALL AND ANTI AS ASC AVG BETWEEN BY CAST COUNT CROSS DESC DISTINCT EXISTS FALSE FIRST FROM FULL \
    GROUP HAVING IN INNER IS JOIN LAST LEFT LIKE LIMIT MAX MIN NATURAL NOT NULL NULLS ON OR ORDER OUTER RIGHT SELECT SEMI \
    SUM TRUE USING WHERE";
const OUR_SIGNS: &str = ", . ; ( ) = == <> != < <= > >= <=> + - * / % ::";
/// The parser may read a stretch twice over at each level of nesting, so its work has a bound, for each token.
const STEPS_A_TOKEN: usize = 20;
/// An operator and its parentheses take a level each, as do a subquery and its WHERE.
const PARSER_DEPTH: usize = 2 * limits::SQL_DEPTH + 5;

#[derive(Debug)]
struct CourseSql {
    steps_left: Cell<usize>,
}

impl Dialect for CourseSql {
    fn is_identifier_start(&self, letter: char) -> bool {
        letter.is_alphabetic() || letter == '_'
    }

    fn is_identifier_part(&self, letter: char) -> bool {
        // Hangul that macOS has decomposed is alphabetic too, but an accent is not.
        letter.is_alphanumeric() || letter == '_' || is_combining_mark(letter)
    }

    fn parse_prefix(&self, _: &mut Parser) -> Option<Result<Expr, ParserError>> {
        self.steps_left.set(self.steps_left.get().saturating_sub(1));
        (self.steps_left.get() == 0).then_some(Err(ParserError::RecursionLimitExceeded))
    }
}

pub struct Tokens<'a> {
    sql: &'a str,
    /// Without spaces and comments.
    tokens: Vec<TokenWithSpan>,
    spans: Vec<Span>,
}

/// Where the keywords are, for an editor. Of text that cannot be split into tokens, none.
pub fn highlights(sql: &str) -> Vec<Span> {
    let Ok(tokens) = Tokens::of(sql) else { return Vec::new() };
    tokens.spans.iter().copied().filter(|&span| is_among(tokens.text(span), OUR_WORDS)).collect()
}

/// Whether it has a comment that Spark or Oracle would take as a hint.
pub fn has_hint(sql: &str) -> bool {
    let is_hint =
        |token: &Token| matches!(token, Token::Whitespace(Whitespace::MultiLineComment(it)) if it.starts_with('+'));
    let dialect = CourseSql { steps_left: Cell::new(0) };
    sql.contains("/*+") && Tokenizer::new(&dialect, sql).tokenize().is_ok_and(|tokens| tokens.iter().any(is_hint))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Each of these places, which are in order, in bytes.
fn offsets(sql: &str, places: impl Iterator<Item = Location>) -> impl Iterator<Item = usize> {
    let (mut letters, mut here) = (sql.chars(), Location::new(1, 1));
    places.map(move |place| {
        while here < place
            && let Some(letter) = letters.next()
        {
            here = if letter == '\n' {
                Location::new(here.line + 1, 1)
            } else {
                Location::new(here.line, here.column + 1)
            };
        }
        sql.len() - letters.as_str().len()
    })
}

impl<'a> Tokens<'a> {
    pub fn of(sql: &'a str) -> Binding<Tokens<'a>> {
        let dialect = CourseSql { steps_left: Cell::new(0) };
        let mut tokens = Tokenizer::new(&dialect, sql).tokenize_with_location().map_err(|error| {
            let start = offsets(sql, [error.location].into_iter()).sum();
            SqlError::new(Span { start, end: sql.len() }, SqlProblem::NeverClosed)
        })?;
        tokens.retain(|token| !matches!(token.token, Token::Whitespace(_) | Token::Char('\u{feff}')));
        let ends: Vec<usize> =
            offsets(sql, tokens.iter().flat_map(|token| [token.span.start, token.span.end])).collect();
        let spans = ends.chunks(2).map(|pair| Span { start: pair[0], end: pair[1] }).collect();
        Ok(Tokens { sql, tokens, spans })
    }

    pub fn check_start(&self) -> Binding<()> {
        match self.tokens.iter().position(|token| token.token != Token::LParen) {
            Some(at) if self.keyword(at) == Keyword::SELECT => Ok(()),
            Some(at) if self.keyword(at) != Keyword::NoKeyword => Err(self.not_supported(self.spans[at])),
            _ => Err(SqlError::new(self.spans.first().copied().unwrap_or_default(), SqlProblem::NotASelect)),
        }
    }

    pub fn parse<T>(&self, read: impl FnOnce(&mut Parser) -> Result<T, ParserError>) -> Binding<T> {
        // Where the parser runs out of depth under a NOT, it takes that for a name and blames the next word.
        let (mut depth, mut nots) = (0, 0);
        for at in 0..self.tokens.len() {
            depth += self.nesting(at);
            nots = if self.keyword(at) == Keyword::NOT { nots + 1 } else { 0 };
            if depth.max(nots) > limits::SQL_DEPTH as i32 {
                return Err(too_deep(self.spans[at]));
            }
        }
        let dialect = CourseSql { steps_left: Cell::new(STEPS_A_TOKEN * (self.tokens.len() + 1)) };
        let parser = Parser::new(&dialect).with_recursion_limit(PARSER_DEPTH);
        let mut parser = parser.with_tokens_with_locations(self.tokens.clone());
        read(&mut parser).map_err(|error| match error {
            ParserError::RecursionLimitExceeded => too_deep(self.span(parser.peek_token_ref().span)),
            ParserError::ParserError(message) | ParserError::TokenizerError(message) => self.unexpected(&message),
        })
    }

    /// The parser says where only in its message, which ends “at Line: 1, Column: 8”, unless the text has run out.
    fn unexpected(&self, message: &str) -> SqlError {
        let place = message.rsplit_once("Line: ").and_then(|(_, place)| place.split_once(", Column: "));
        let place = place.and_then(|(line, column)| Some(Location::new(line.parse().ok()?, column.parse().ok()?)));
        let Some(at) = place.and_then(|place| self.at(place)) else {
            return SqlError::new(self.spans.last().copied().unwrap_or_default(), SqlProblem::EndsEarly);
        };
        let (span, found) = (self.spans[at], self.text(self.spans[at]).to_owned());
        let problem = match self.tokens[at].token {
            Token::Char('‘' | '’' | '“' | '”') => SqlProblem::CurlyQuote,
            _ if at > 0 && self.tokens[at - 1].token == Token::SemiColon => SqlProblem::OneStatement,
            _ if self.is_foreign(at) => SqlProblem::NotSupported { what: found },
            _ => SqlProblem::Unexpected { found },
        };
        SqlError::new(span, problem)
    }

    fn is_foreign(&self, at: usize) -> bool {
        match &self.tokens[at].token {
            Token::Word(word) => word.keyword != Keyword::NoKeyword && !is_among(&word.value, OUR_WORDS),
            Token::Number(..) | Token::SingleQuotedString(_) => false,
            _ => !is_among(self.text(self.spans[at]), OUR_SIGNS),
        }
    }

    /// `names` may be words of SQL too, as may whatever follows AS or a dot.
    pub fn first_foreign(&self, names: &[String]) -> SqlError {
        let is_name = |at: usize| {
            names.iter().any(|name| name.eq_ignore_ascii_case(self.text(self.spans[at])))
                || at > 0 && (self.keyword(at - 1) == Keyword::AS || self.tokens[at - 1].token == Token::Period)
        };
        match (0..self.tokens.len()).find(|&at| self.is_foreign(at) && !is_name(at)) {
            Some(at) => self.not_supported(self.spans[at]),
            None => SqlError::new(self.spans[0], SqlProblem::FormNotSupported),
        }
    }

    pub fn not_supported(&self, span: Span) -> SqlError {
        SqlError::new(span, SqlProblem::NotSupported { what: self.text(span).to_owned() })
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.sql[span.start..span.end]
    }

    /// Of the token that starts here.
    pub fn span(&self, span: tokenizer::Span) -> Span {
        self.at(span.start).map(|at| self.spans[at]).unwrap_or_default()
    }

    /// Of the token so many on from this one.
    pub fn following(&self, span: Span, tokens: usize) -> Span {
        self.spans.get(self.spans.partition_point(|&other| other < span) + tokens).copied().unwrap_or(span)
    }

    /// Of the first of these keywords.
    pub fn span_of(&self, keyword: Keyword) -> Span {
        (0..self.tokens.len()).find(|&at| self.keyword(at) == keyword).map(|at| self.spans[at]).unwrap_or_default()
    }

    /// The whole of an expression whose names and constants lie in `leaves`. The parser notes where only those are.
    pub fn around(&self, leaves: Span) -> Span {
        let mut first = self.spans.partition_point(|span| span.start < leaves.start);
        let mut end = self.spans.partition_point(|span| span.end <= leaves.end);
        if first >= end {
            return leaves;
        }
        let leads = |at: usize| self.nesting(at) > 0 || matches!(self.keyword(at), Keyword::NOT | Keyword::CAST);
        while first > 0 && leads(first - 1) {
            first -= 1;
        }
        let mut open: i32 = (first..end).map(|at| self.nesting(at)).sum();
        let follows = |at: usize, open| match self.keyword(at) {
            Keyword::IS | Keyword::NOT | Keyword::NULL => true,
            Keyword::AND | Keyword::OR => false,
            _ => open > 0,
        };
        while end < self.tokens.len() && follows(end, open) {
            open += self.nesting(end);
            end += 1;
        }
        while open > 0 && first + 1 < end && leads(first) {
            open -= self.nesting(first);
            first += 1;
        }
        Span { start: self.spans[first].start, end: self.spans[end - 1].end }
    }

    fn at(&self, place: Location) -> Option<usize> {
        self.tokens.binary_search_by_key(&place, |token| token.span.start).ok()
    }

    fn keyword(&self, at: usize) -> Keyword {
        if let Token::Word(word) = &self.tokens[at].token { word.keyword } else { Keyword::NoKeyword }
    }

    fn nesting(&self, at: usize) -> i32 {
        i32::from(self.tokens[at].token == Token::LParen) - i32::from(self.tokens[at].token == Token::RParen)
    }
}

pub fn too_deep(span: Span) -> SqlError {
    SqlError::new(span, SqlProblem::TooDeep { limit: limits::SQL_DEPTH })
}
