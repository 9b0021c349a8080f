//! The database that a script is building: its tables and its sequences.

use super::Loaded;
use super::dialect::Flavour;
use super::insert::Target;
use crate::data::calendar::DateOrder;
use crate::data::{Grid, Value, same_name};
use crate::query::Span;
use crate::query::sql::{Binding, SqlError, Tokens, suggesting};
use crate::scenario::{Contents, NamedTable, Sequence, limits};
use crate::text::{Phrase, Script, SqlProblem};
use sqlparser::tokenizer::Token;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub struct Database {
    pub tables: Vec<Rc<NamedTable>>,
    pub flavour: Flavour,
    /// While a script runs, these hold each sequence's position. The tables get it back at the end.
    pub sequences: Vec<Sequence>,
    /// Nothing until the script states an order.
    pub date_order: Option<DateOrder>,
    /// In MySQL a 0 asks for the next number, unless a dump turns that off.
    pub numbers_zeros: bool,
    /// The INSERT or COPY whose rows may go on in the next piece.
    pub target: Option<Target>,
    /// The values that each of a table's keys has, for the tables that rows have been added to.
    pub keys_in_use: HashMap<String, Vec<HashSet<Vec<Value>>>>,
    /// Whether a T-SQL IF governs the next statement.
    pub is_conditional: bool,
    pub created: Vec<String>,
    pub routines: Vec<String>,
    pub views: Vec<String>,
    pub notices: Vec<Phrase>,
}

/// A name in a statement.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    /// Reads a name that may have a schema's name before it, and moves past it.
    pub fn read(tokens: &Tokens, at: &mut usize) -> Binding<Name> {
        while *tokens.token(*at + 1) == Token::Period {
            *at += 2;
        }
        let text = match tokens.token(*at) {
            Token::Word(word) => &word.value,
            Token::SingleQuotedString(text) | Token::DoubleQuotedString(text) => text,
            _ => return Err(tokens.unexpected(*at)),
        };
        *at += 1;
        Ok(Name { text: text.clone(), span: tokens.span_at(*at - 1) })
    }

    /// The last part of a name that the parser has read.
    pub fn of(name: &sqlparser::ast::ObjectName, tokens: &Tokens) -> Binding<Name> {
        let last = name.0.last().and_then(|part| part.as_ident()).ok_or_else(|| tokens.unexpected(0))?;
        Ok(Name { text: last.value.clone(), span: tokens.span(last.span) })
    }

    pub fn error(&self, problem: impl Into<Phrase>) -> SqlError {
        SqlError::new(self.span, problem)
    }
}

impl Database {
    pub fn new(tables: Vec<Rc<NamedTable>>, flavour: Flavour) -> Database {
        let numbers = tables.iter().flat_map(|table| &table.definition.auto_numbers);
        Database {
            sequences: numbers.map(|auto| auto.sequence.clone()).collect(),
            tables,
            flavour,
            date_order: (flavour == Flavour::MySql).then_some(DateOrder::YearMonthDay),
            numbers_zeros: flavour == Flavour::MySql,
            target: None,
            keys_in_use: HashMap::new(),
            is_conditional: false,
            created: Vec::new(),
            routines: Vec::new(),
            views: Vec::new(),
            notices: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Loaded {
        for table in &mut self.tables {
            for at in 0..table.definition.auto_numbers.len() {
                let stored = &table.definition.auto_numbers[at].sequence;
                if let Some(moved) = self.sequences.iter().find(|it| it.name == stored.name && *it != stored) {
                    Rc::make_mut(table).definition.auto_numbers[at].sequence = moved.clone();
                }
            }
        }
        self.views.dedup();
        self.notices
            .extend((!self.views.is_empty()).then(|| Script::ViewsLeftOut { names: self.views.join(", ") }.phrase()));
        Loaded { tables: self.tables, notices: self.notices }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.tables.iter().position(|table| same_name(&table.name, name))
    }

    /// The place of a table whose rows can be changed.
    pub fn find(&self, name: &Name) -> Binding<usize> {
        let Some(at) = self.position(&name.text) else {
            let known = self.tables.iter().map(|table| &*table.name);
            return Err(name.error(suggesting(Script::NotCreated { name: name.text.clone() }, &name.text, known)));
        };
        self.tables[at]
            .contents()
            .grid()
            .map(|_| at)
            .ok_or_else(|| name.error(Script::NotListed { name: name.text.clone() }))
    }

    /// The rows of a table that `find` has found.
    pub fn grid(&self, table: usize) -> &Grid {
        self.tables[table].contents().grid().expect("`find` gives only tables that list their rows")
    }

    pub fn table_mut(&mut self, table: usize) -> &mut NamedTable {
        Rc::make_mut(&mut self.tables[table])
    }

    /// Any change but adding rows has to use this, as it may change the table's keys.
    pub fn change_grid(&mut self, table: usize, change: impl FnOnce(&mut Grid)) {
        self.keys_in_use.remove(&self.tables[table].name);
        self.extend_grid(table, change);
    }

    pub fn extend_grid(&mut self, table: usize, change: impl FnOnce(&mut Grid)) {
        self.table_mut(table).change_contents(|contents| {
            if let Contents::Rows(grid) = contents {
                change(Rc::make_mut(grid));
            }
        });
    }

    pub fn column_named(&self, table: usize, name: &str) -> Option<usize> {
        self.grid(table).columns.iter().position(|known| same_name(known, name))
    }

    pub fn column(&self, table: usize, name: &Name) -> Binding<usize> {
        self.column_named(table, &name.text).ok_or_else(|| {
            let known = self.grid(table).columns.iter().map(String::as_str);
            name.error(suggesting(SqlProblem::NoColumn { name: name.text.clone() }, &name.text, known))
        })
    }

    /// Nothing if one of the columns is no longer there.
    pub fn columns_named(&self, table: usize, names: &[String]) -> Option<Vec<usize>> {
        names.iter().map(|name| self.column_named(table, name)).collect()
    }

    /// A table from before this script gives way to a new one of its name, so that a corrected script can be run again.
    pub fn add_table(&mut self, name: &Name, table: NamedTable) -> Binding<usize> {
        if self.position(&name.text).is_some() && self.created.iter().any(|known| same_name(known, &name.text)) {
            return Err(name.error(Script::CreatedTwice { name: name.text.clone() }));
        }
        let at = self.position(&name.text).unwrap_or(self.tables.len());
        self.drop_table(&name.text);
        if self.tables.len() == limits::TABLES {
            return Err(name.error(SqlProblem::DatabaseTooLarge { limit: limits::TABLES }));
        }
        self.created.push(name.text.clone());
        self.tables.insert(at, Rc::new(table));
        Ok(at)
    }

    pub fn drop_table(&mut self, name: &str) {
        if let Some(at) = self.position(name) {
            self.keys_in_use.remove(&self.tables.remove(at).name);
        }
    }

    pub fn sequence(&mut self, name: &str) -> Option<&mut Sequence> {
        self.sequences.iter_mut().find(|sequence| same_name(&sequence.name, name))
    }

    /// It takes the place of a sequence of the same name.
    pub fn add_sequence(&mut self, sequence: Sequence) {
        self.sequences.retain(|known| !same_name(&known.name, &sequence.name));
        self.sequences.push(sequence);
    }

    pub fn notice(&mut self, notice: Script) {
        let notice = notice.phrase();
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}
