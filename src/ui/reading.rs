//! Reading a long text as a table, in turns. Each gives nothing if it is stopped.

use super::turns::Turns;
use crate::data::import::{Fault, Format, Reading, Sheet};
use crate::data::{Grid, Type};
use crate::scenario::{Profile, Tally};

const ROWS_AT_A_TIME: usize = 100;

pub async fn sheet(text: &str, format: &Format<'_>, turns: &mut Turns) -> Result<Option<Sheet>, Fault> {
    let mut reading = Reading::start(text, format)?;
    while turns.go_on().await.is_some() {
        if !reading.advance(ROWS_AT_A_TIME)? {
            return reading.finish().map(Some);
        }
    }
    Ok(None)
}

pub async fn profiled_sheet(text: &str, turns: &mut Turns) -> Result<Option<(Sheet, Vec<Profile>)>, Fault> {
    let Some(sheet) = sheet(text, &Format::default(), turns).await? else { return Ok(None) };
    Ok(profiles(&sheet.grid, turns).await.map(|profiles| (sheet, profiles)))
}

async fn profiles(grid: &Grid, turns: &mut Turns) -> Option<Vec<Profile>> {
    let mut profiles = Vec::new();
    for column in 0..grid.columns.len() {
        let mut tally = Tally::new(Type::of_cells(grid.column(column)), grid.rows.len());
        for rows in grid.rows.chunks(ROWS_AT_A_TIME) {
            turns.go_on().await?;
            rows.iter().for_each(|row| tally.add(&row[column]));
        }
        profiles.push(tally.profile());
    }
    Some(profiles)
}
