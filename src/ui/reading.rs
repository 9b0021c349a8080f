//! Reads a file as text, and parses a long text as a table or a script. The work is done in short turns, so the page
//! stays responsive. Each function gives `None` if it is cancelled.

use super::browser;
use super::turns::Turns;
use crate::app::state::labs::ReadFile;
use crate::data::Grid;
use crate::data::import::{ImportError, ImportFormat, PartialImport, Sheet};
use crate::query::script::{Loaded, Loading};
use crate::scenario::{ColumnProfile, NamedTable, ProfileBuilder, ProfiledType};
use crate::study::practice::labs::MOST_HAND_IN_BYTES;
use crate::text::Phrase;
use crate::text::{Data, LabText};
use std::rc::Rc;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

const ROWS_AT_A_TIME: usize = 100;
const CHARACTERS_AT_A_TIME: u32 = 100_000;

/// Returns the file's text, or `Some(None)` if the file cannot be read.
pub async fn file(file: &File, encoding: &str, turns: &mut Turns) -> Option<Option<String>> {
    let Some(decoded) = browser::read_file(file, encoding).await else { return Some(None) };
    let (mut text, mut start) = (String::with_capacity(decoded.length() as usize), 0);
    while start < decoded.length() {
        turns.go_on().await?;
        // Cutting at the end of a line never splits a UTF-16 surrogate pair, such as an emoji.
        let line_end = decoded.index_of("\n", (start + CHARACTERS_AT_A_TIME) as i32);
        let end = u32::try_from(line_end).unwrap_or(decoded.length());
        text.push_str(&String::from(decoded.slice(start, end)));
        start = end;
    }
    Some(Some(text))
}

pub async fn table(
    text: &str,
    format: &ImportFormat<'_>,
    with_profiles: bool,
    turns: &mut Turns,
) -> Result<Option<(Sheet, Vec<ColumnProfile>)>, ImportError> {
    let mut reading = PartialImport::start(text, format)?;
    while turns.go_on().await.is_some() {
        if !reading.advance(ROWS_AT_A_TIME)? {
            let sheet = reading.finish()?;
            let profiles = if with_profiles { profiles(&sheet.grid, turns).await } else { Some(Vec::new()) };
            return Ok(profiles.map(|profiles| (sheet, profiles)));
        }
    }
    Ok(None)
}

pub async fn script(text: &str, tables: Vec<Rc<NamedTable>>, turns: &mut Turns) -> Result<Option<Loaded>, Phrase> {
    let mut loading = Loading::start(text, tables)?;
    while turns.go_on().await.is_some() {
        if !loading.advance()? {
            return Ok(Some(loading.finish()));
        }
    }
    Ok(None)
}

async fn profiles(grid: &Grid, turns: &mut Turns) -> Option<Vec<ColumnProfile>> {
    let mut profiles = Vec::new();
    for column in 0..grid.columns.len() {
        let mut tally = ProfileBuilder::new(ProfiledType::of_column(grid, column), grid.rows.len());
        for rows in grid.rows.chunks(ROWS_AT_A_TIME) {
            turns.go_on().await?;
            rows.iter().for_each(|row| tally.add(&row[column]));
        }
        profiles.push(tally.profile());
    }
    Some(profiles)
}

/// Reads many small files at the same time.
pub async fn hand_ins(files: &[File], turns: &mut Turns) -> Option<Vec<ReadFile>> {
    let mut readings = Vec::new();
    for file in files {
        turns.go_on().await?;
        readings.push((file.size() <= MOST_HAND_IN_BYTES as f64).then(|| JsFuture::from(file.text())));
    }
    let mut read = Vec::new();
    for (file, reading) in files.iter().zip(readings) {
        let text = match reading {
            Some(reading) => reading.await.ok().and_then(|text| text.as_string()).ok_or(Data::Unreadable.phrase()),
            None => Err(LabText::Damaged.phrase()),
        };
        read.push((file.name(), text));
    }
    Some(read)
}
