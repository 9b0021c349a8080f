//! The hint for a filter that no row passes.

use super::Table;
use crate::text::{Notice, Phrase};

pub fn explain(table: &Table) -> Option<Phrase> {
    let filter = table.spec.filter.as_ref().filter(|_| table.selected_count() == 0 && table.row_count() > 0)?;
    let (column, value) = (table.columns[filter.column].clone(), filter.equals.shown());
    let loosely = |text: &str| text.trim().to_lowercase();
    let wanted = loosely(&value);
    let similar = table
        .column(filter.column)
        .find_map(|cell| cell.written().filter(|text| loosely(text) == wanted).map(|text| text.into_owned()));
    let hint = Notice::NoRowPasses { table: table.spec.name.clone(), column, value }.phrase();
    Some(similar.into_iter().fold(hint, |hint, value| hint.then(Notice::SimilarValue { value })))
}
