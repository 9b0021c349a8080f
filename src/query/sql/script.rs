//! Tables from the CREATE TABLE, CREATE INDEX and INSERT statements that a course hands out.

use super::expression::{cast_type, literal};
use super::scope::suggesting;
use super::tokens::Tokens;
use super::{Binding, SqlError};
use crate::data::{Cell, Grid, Type, Value, same_name};
use crate::query::expr::Span;
use crate::scenario::{Contents, Index, IndexKind, NamedTable, limits};
use crate::text::{Phrase, SqlProblem};
use sqlparser::ast::{self, ColumnDef, ColumnOption, Ident, TableConstraint, UnaryOperator};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{IsOptional, Parser, ParserError};
use sqlparser::tokenizer::Token;
use std::rc::Rc;

/// The parser's tree of a script takes some hundred times its bytes.
const MOST_BYTES: usize = 1_000_000;
/// A dump may have comments and functions above its first table.
const OPENING_LINES: usize = 20_000;

enum Statement {
    Table {
        name: Ident,
        columns: Vec<ColumnDef>,
        constraints: Vec<TableConstraint>,
    },
    Index {
        table: Ident,
        column: Ident,
        kind: IndexKind,
    },
    Insert {
        table: Ident,
        columns: Vec<Ident>,
        rows: Vec<ast::Parens<Vec<ast::Expr>>>,
    },
    Clear(Ident),
    /// One that would change the rows in a way that is not followed.
    Refused(sqlparser::tokenizer::Span),
}

struct Draft {
    name: String,
    columns: Vec<ColumnDef>,
    rows: Vec<Vec<Cell>>,
    indexes: Vec<(usize, IndexKind)>,
}

/// Whether pasted text is such statements, and not a table's rows.
pub fn is_script(text: &str) -> bool {
    let start_of = |line: &str| line.split_whitespace().take(2).collect::<Vec<_>>().join(" ").to_uppercase();
    let mut lines = text.lines().take(OPENING_LINES);
    lines.any(|line| matches!(&*start_of(line), "CREATE TABLE" | "INSERT INTO"))
}

/// A primary key of one column gets a B+ tree, as it would in a database.
pub fn tables(script: &str, rows_per_page: u32) -> Result<Vec<NamedTable>, Phrase> {
    if script.len() > MOST_BYTES {
        return Err(SqlProblem::ScriptTooLong { limit: MOST_BYTES }.phrase());
    }
    let drafts = drafts(script).map_err(|error| error.message(script))?;
    Ok(drafts.into_iter().map(|draft| draft.finish(rows_per_page)).collect())
}

fn drafts(script: &str) -> Binding<Vec<Draft>> {
    let tokens = Tokens::of(script)?;
    let mut drafts: Vec<Draft> = Vec::new();
    for statement in tokens.parse(statements)? {
        match statement {
            Statement::Table { name, columns, constraints } => {
                drafts.retain(|draft| !same_name(&draft.name, &name.value));
                if drafts.len() == limits::TABLES {
                    return Err(SqlError::new(
                        tokens.span(name.span),
                        SqlProblem::TooManyTables { limit: limits::TABLES },
                    ));
                }
                if columns.is_empty() || columns.len() > limits::COLUMNS as usize {
                    return Err(SqlError::new(
                        tokens.span(name.span),
                        SqlProblem::TableColumns { limit: limits::COLUMNS },
                    ));
                }
                drafts.push(Draft::new(name.value, columns, &constraints));
            }
            Statement::Index { table, column, kind } => {
                let draft = find(&mut drafts, &table, &tokens)?;
                let column = draft.column(&column, &tokens)?;
                draft.indexes.retain(|&(indexed, _)| indexed != column);
                draft.indexes.push((column, kind));
            }
            Statement::Insert { table, columns, rows } => {
                find(&mut drafts, &table, &tokens)?.insert(&columns, &rows, &tokens)?
            }
            Statement::Clear(table) => find(&mut drafts, &table, &tokens)?.rows.clear(),
            Statement::Refused(span) => return Err(tokens.not_supported(tokens.span(span))),
        }
    }
    Ok(drafts)
}

fn find<'a>(drafts: &'a mut [Draft], name: &Ident, tokens: &Tokens) -> Binding<&'a mut Draft> {
    let problem = || SqlError::new(tokens.span(name.span), SqlProblem::NotCreated { name: name.value.clone() });
    drafts.iter_mut().find(|draft| same_name(&draft.name, &name.value)).ok_or_else(problem)
}

/// What a dump has besides, such as DROP, SET and a table's options, is passed over.
fn statements(parser: &mut Parser) -> Result<Vec<Statement>, ParserError> {
    let mut statements = Vec::new();
    while parser.peek_token_ref().token != Token::EOF {
        let start = parser.peek_token_ref().span;
        if parser.parse_keywords(&[Keyword::CREATE, Keyword::TABLE]) {
            _ = parser.parse_keywords(&[Keyword::IF, Keyword::NOT, Keyword::EXISTS]);
            let (name, (columns, constraints)) = (name(parser)?, parser.parse_columns()?);
            statements.push(Statement::Table { name, columns, constraints });
        } else if parser.parse_keywords(&[Keyword::CREATE, Keyword::INDEX])
            || parser.parse_keywords(&[Keyword::CREATE, Keyword::UNIQUE, Keyword::INDEX])
        {
            statements.push(index(parser)?);
        } else if parser.parse_keywords(&[Keyword::INSERT, Keyword::INTO]) {
            let (table, columns) =
                (name(parser)?, parser.parse_parenthesized_column_list(IsOptional::Optional, false)?);
            parser.expect_keyword(Keyword::VALUES)?;
            statements.push(Statement::Insert { table, columns, rows: parser.parse_values(false, false)?.rows });
        } else if parser.parse_keywords(&[Keyword::DELETE, Keyword::FROM]) {
            let table = name(parser)?;
            statements.push(if parser.peek_keyword(Keyword::WHERE) {
                Statement::Refused(start)
            } else {
                Statement::Clear(table)
            });
        } else if parser
            .parse_one_of_keywords(&[Keyword::UPDATE, Keyword::COPY, Keyword::LOAD, Keyword::INSERT])
            .is_some()
        {
            statements.push(Statement::Refused(start));
        } else {
            parser.advance_token();
        }
        skip_the_rest(parser);
    }
    Ok(statements)
}

/// Up to the next statement, whether or not a semicolon comes before it.
fn skip_the_rest(parser: &mut Parser) {
    let is_at_next = |parser: &Parser| parser.peek_keyword(Keyword::CREATE) || parser.peek_keyword(Keyword::INSERT);
    while parser.get_current_token().token != Token::SemiColon
        && parser.peek_token_ref().token != Token::EOF
        && !is_at_next(parser)
    {
        parser.advance_token();
    }
}

/// Without its schema.
fn name(parser: &mut Parser) -> Result<Ident, ParserError> {
    let mut name = parser.parse_identifier()?;
    while parser.consume_token(&Token::Period) {
        name = parser.parse_identifier()?;
    }
    Ok(name)
}

/// An index of several columns serves as one on its first.
fn index(parser: &mut Parser) -> Result<Statement, ParserError> {
    _ = parser.parse_keywords(&[Keyword::IF, Keyword::NOT, Keyword::EXISTS]);
    if !parser.parse_keyword(Keyword::ON) {
        name(parser)?;
        parser.expect_keyword(Keyword::ON)?;
    }
    let table = name(parser)?;
    let kind = if parser.parse_keywords(&[Keyword::USING, Keyword::HASH]) { IndexKind::Hash } else { IndexKind::BTree };
    _ = parser.parse_keywords(&[Keyword::USING, Keyword::BTREE]);
    parser.expect_token(&Token::LParen)?;
    Ok(Statement::Index { table, column: parser.parse_identifier()?, kind })
}

impl Draft {
    fn new(name: String, columns: Vec<ColumnDef>, constraints: &[TableConstraint]) -> Draft {
        let named_key = constraints.iter().find_map(|constraint| match constraint {
            TableConstraint::PrimaryKey(key) if key.columns.len() == 1 => Some(&key.columns[0].column.expr),
            _ => None,
        });
        let is_key = |column: &ColumnDef| {
            column.options.iter().any(|each| matches!(each.option, ColumnOption::PrimaryKey(_)))
                || matches!(named_key, Some(ast::Expr::Identifier(key)) if same_name(&key.value, &column.name.value))
        };
        let indexes = columns.iter().position(is_key).map(|key| (key, IndexKind::BTree)).into_iter().collect();
        Draft { name, columns, rows: Vec::new(), indexes }
    }

    fn column(&self, name: &Ident, tokens: &Tokens) -> Binding<usize> {
        let names = || self.columns.iter().map(|column| &*column.name.value);
        names().position(|known| same_name(known, &name.value)).ok_or_else(|| {
            let problem = suggesting(SqlProblem::NoColumn { name: name.value.clone() }, &name.value, names());
            SqlError::new(tokens.span(name.span), problem)
        })
    }

    fn insert(&mut self, named: &[Ident], rows: &[ast::Parens<Vec<ast::Expr>>], tokens: &Tokens) -> Binding<()> {
        let places: Vec<usize> = match named {
            [] => (0..self.columns.len()).collect(),
            _ => named.iter().map(|name| self.column(name, tokens)).collect::<Binding<_>>()?,
        };
        let defaults: Vec<Cell> = self.columns.iter().map(default).collect();
        for values in rows {
            let span: Span = tokens.span(values.opening_token.0.span);
            if values.content.len() != places.len() {
                return Err(SqlError::new(
                    span,
                    SqlProblem::RowLength { found: values.content.len(), wanted: places.len() },
                ));
            }
            if (self.rows.len() * defaults.len()) as u64 > limits::CELLS {
                return Err(SqlError::new(span, SqlProblem::ScriptTooLong { limit: MOST_BYTES }));
            }
            let mut row = defaults.clone();
            for (&at, value) in places.iter().zip(&values.content) {
                row[at] =
                    cell(value, &self.columns[at]).ok_or_else(|| SqlError::new(span, SqlProblem::NotConstants))?;
            }
            self.rows.push(row);
        }
        Ok(())
    }

    fn finish(self, rows_per_page: u32) -> NamedTable {
        let grid =
            Grid { columns: self.columns.into_iter().map(|column| column.name.value).collect(), rows: self.rows };
        let mut table = NamedTable::new(&self.name, Contents::Rows(Rc::new(grid)), rows_per_page);
        let fanout = table.usual_fanout();
        table.indexes = self.indexes.into_iter().map(|(column, kind)| Index { column, kind, fanout }).collect();
        table
    }
}

fn default(column: &ColumnDef) -> Cell {
    let given = column.options.iter().find_map(|each| match &each.option {
        ColumnOption::Default(value) => cell(value, column),
        _ => None,
    });
    given.unwrap_or(Cell::Null)
}

/// In its column's type, as `'70000'` is a number in a column of numbers.
fn cell(expr: &ast::Expr, column: &ColumnDef) -> Option<Cell> {
    let (sign, value) = match expr {
        ast::Expr::UnaryOp { op: UnaryOperator::Minus, expr } => ("-", constant(expr)?),
        other => ("", constant(other)?),
    };
    let Some(text) = value.to_cell().written().map(|text| format!("{sign}{text}")) else { return Some(Cell::Null) };
    Some(match cast_type(&column.data_type) {
        Some(Type::Decimal) => Value::decimal_in(&text).map_or(Cell::typed(&text), |number| number.to_cell()),
        Some(Type::Integer) => Cell::typed(&text),
        None if value.kind() != Type::Text => Cell::typed(&text),
        _ => Cell::Text(text.into()),
    })
}

fn constant(expr: &ast::Expr) -> Option<Value> {
    match expr {
        ast::Expr::Value(value) => literal(&value.value),
        ast::Expr::TypedString(typed) => literal(&typed.value.value),
        // MySQL and SQLite take double quotes for text.
        ast::Expr::Identifier(name) if name.quote_style == Some('"') => Some(Value::Text(name.value.as_str().into())),
        _ => None,
    }
}
