//! What the Data panel can do to a query's tables.

use super::{Contents, Format, Index, NamedTable, Query, Series};
use crate::data::{Cell, ColumnType, same_name};
use crate::scenario::types::{misfit, misfit_in_row};
use crate::scenario::{IndexKind, limits};
use crate::text::{Phrase, SqlProblem};
use std::rc::Rc;

#[derive(Clone)]
pub enum TableEdit {
    Name(String),
    RowsPerPage(u32),
    Sorted(Option<usize>),
    PartitionBy(Option<usize>),
    Format(Format),
    Index(usize, Option<IndexKind>),
    /// Of all of its indexes.
    Fanout(u32),
    ColumnName(usize, String),
    AddColumn,

    // Of listed rows.
    Cell {
        row: usize,
        column: usize,
        text: String,
    },
    /// With no type, the type is inferred from the cells.
    Type(usize, Option<ColumnType>),
    AddRow,
    RemoveRow(usize),

    // Of a table that is generated.
    Rows(u64),
    Distinct(usize, u64),
    Least(usize, i64),
}

impl Query {
    /// A table takes the place of its namesake.
    pub fn add_table(&mut self, table: NamedTable) -> Result<(), Phrase> {
        match self.table_named(&table.name) {
            Some(at) => self.tables[at] = Rc::new(table),
            None if self.tables.len() < limits::TABLES => self.tables.push(Rc::new(table)),
            None => return Err(SqlProblem::DatabaseTooLarge { limit: limits::TABLES }.phrase()),
        }
        Ok(())
    }

    pub fn table_named(&self, name: &str) -> Option<usize> {
        self.tables.iter().position(|table| same_name(&table.name, name))
    }

    /// The first of R, S, T and so on that no table has.
    pub fn unused_name(&self) -> String {
        ('R'..='Z')
            .map(String::from)
            .chain((1..).map(|number| format!("T{number}")))
            .find(|name| self.table_named(name).is_none())
            .unwrap_or_default()
    }

    pub fn edit(&mut self, at: usize, edit: TableEdit) -> Result<(), Phrase> {
        if let TableEdit::Name(name) = &edit
            && self.table_named(name).is_some_and(|other| other != at)
        {
            return Err(SqlProblem::TableTwice { name: name.clone() }.phrase());
        }
        let table = Rc::make_mut(&mut self.tables[at]);
        match edit {
            TableEdit::Name(name) => table.name = name,
            TableEdit::RowsPerPage(rows) => table.rows_per_page = rows,
            TableEdit::Sorted(column) => table.sorted = column,
            TableEdit::PartitionBy(column) => table.partition_by = column,
            TableEdit::Format(format) => table.format = format,
            TableEdit::Index(column, kind) => {
                let fanout = table.indexes.first().map_or(table.usual_fanout(), |index| index.fanout);
                table.indexes.retain(|index| index.column != column);
                table.indexes.extend(kind.map(|kind| Index { column, kind, fanout }));
            }
            TableEdit::Fanout(fanout) => table.indexes.iter_mut().for_each(|index| index.fanout = fanout),
            edit => {
                if let TableEdit::ColumnName(column, name) = &edit {
                    let columns = table.columns();
                    if columns.iter().enumerate().any(|(at, other)| at != *column && same_name(other, name)) {
                        return Err(SqlProblem::ColumnTwice { name: name.clone() }.phrase());
                    }
                    table.definition.rename_column(&columns[*column], name);
                }
                table.change_contents(|contents| contents.edit(edit))?;
            }
        }
        Ok(())
    }
}

impl Contents {
    fn edit(&mut self, edit: TableEdit) -> Result<(), Phrase> {
        let known = self.columns();
        let new_name = (1..).map(|number| format!("c{number}")).find(|name| !known.contains(name)).unwrap_or_default();
        // Only statistics may be more than can be generated.
        if let (TableEdit::Rows(rows), Contents::Generated { columns, .. }) = (&edit, &*self)
            && *rows > limits::ROWS.into()
        {
            *self = Contents::Statistics { rows: *rows, columns: columns.clone() };
        }
        match self {
            Contents::Rows(grid) => {
                let grid = Rc::make_mut(grid);
                match edit {
                    TableEdit::ColumnName(column, name) => grid.columns[column] = name,
                    TableEdit::AddColumn => grid.add_column(new_name),
                    TableEdit::Cell { row, column, text } => {
                        grid.set_cell(row, column, Cell::entered(&text)).map_err(|declared| misfit(&text, declared))?;
                    }
                    TableEdit::Type(column, declared) => {
                        if let Some((row, declared)) =
                            declared.and_then(|it| Some((grid.first_misfit(column, it)?, it)))
                        {
                            return Err(misfit_in_row(grid, row, column, declared));
                        }
                        grid.types[column] = declared;
                    }
                    TableEdit::AddRow => grid.rows.push(vec![Cell::Null; known.len()]),
                    TableEdit::RemoveRow(row) => _ = grid.rows.remove(row),
                    _ => {}
                }
            }
            Contents::Generated { rows, columns } | Contents::Statistics { rows, columns } => match edit {
                TableEdit::ColumnName(column, name) => columns[column].name = name,
                TableEdit::AddColumn => columns.push(Series { name: new_name, distinct: (*rows).max(1), offset: 1 }),
                TableEdit::Rows(count) => {
                    // A key stays a key.
                    columns.iter_mut().filter(|it| it.distinct == *rows).for_each(|it| it.distinct = count.max(1));
                    *rows = count;
                }
                TableEdit::Distinct(column, distinct) => columns[column].distinct = distinct,
                TableEdit::Least(column, offset) => columns[column].offset = offset,
                _ => {}
            },
        }
        Ok(())
    }
}
