//! The IO that an algorithm should take, in plain numbers, as the search asks many thousands of times. These are the
//! textbook's formulas, with the part-filled pages and the uneven partitions that partitioning leaves.

use crate::data::{Both, Type};
use crate::engine::operators::{btree, sort};
use crate::query::node::pages;
use crate::scenario::{Compression, Format, Index, IndexKind, NamedTable};
use std::f64::consts::SQRT_2;

/// A share of GRACE's partitions that is too small to count another pass for.
const NEGLIGIBLE: f64 = 0.05;

/// One input of a join.
#[derive(Clone, Copy)]
pub struct Input {
    /// Those that pass its filter.
    pub rows: f64,
    pub pages: f64,
    pub rows_per_page: f64,
    /// The IO of reading it once, which is none if it is piped in.
    pub read: f64,
    /// The different keys among its rows.
    pub keys: f64,
    pub is_sorted: bool,
}

/// The frames for a block or a hash table.
pub fn room(frames: u32) -> f64 {
    f64::from(frames - 2)
}

/// The pages from an index's root to a leaf, or the one of a hash bucket.
pub fn index_levels(index: Index, entries: u64) -> f64 {
    if index.kind == IndexKind::Hash { 1.0 } else { btree::height(entries, index.fanout.into()) as f64 }
}

fn sorting_passes(pages: f64, frames: u32) -> f64 {
    sort::runs_after_each_pass(pages as u64, frames.into(), (frames - 1).into()).len() as f64
}

/// Of rows that are piped in and out.
pub fn of_sorting(pages: f64, frames: u32) -> f64 {
    2.0 * pages * (sorting_passes(pages, frames) - 1.0).max(0.0)
}

pub fn of_loops(inputs: Both<Input>, scans: f64) -> f64 {
    inputs.left.read + scans * inputs.right.read
}

pub fn of_merge(inputs: Both<Input>, frames: u32) -> f64 {
    let of = |input: Input| {
        input.read + if input.is_sorted { 0.0 } else { 2.0 * input.pages * sorting_passes(input.pages, frames) }
    };
    of(inputs.left) + of(inputs.right)
}

/// The pages that a share of an input takes in so many partitions, each of which ends in a part-filled page.
pub fn partitioned(input: Input, share: f64, partitions: f64) -> f64 {
    let used = partitions * (1.0 - libm::pow(1.0 - 1.0 / partitions, input.keys * share));
    let pages = input.rows * share / input.rows_per_page;
    (pages + used * (1.0 - 1.0 / input.rows_per_page) / 2.0).max(used)
}

pub fn of_grace(inputs: Both<Input>, frames: u32) -> f64 {
    let Both { left, right } = inputs;
    let (fanout, smaller) = (f64::from(frames - 1), if left.pages <= right.pages { left } else { right });
    let (mut io, mut partitions, mut share) = (left.read + right.read, 1.0, 1.0);
    loop {
        partitions *= fanout;
        io += share * 2.0 * (partitioned(left, 1.0, partitions) + partitioned(right, 1.0, partitions));
        share *= too_large(smaller, partitions, room(frames));
        if share < NEGLIGIBLE || partitions >= smaller.keys {
            return io;
        }
    }
}

/// The share of partitions that do not fit. A hash spreads keys unevenly, so half are over where the mean just fits.
fn too_large(input: Input, partitions: f64, room: f64) -> f64 {
    let mean = input.rows / input.rows_per_page / partitions;
    let deviation = mean * libm::sqrt((partitions - 1.0) / input.keys);
    if mean > 0.0 { libm::erfc((room - mean) / (deviation * SQRT_2)) / 2.0 } else { 0.0 }
}

/// It builds on the left input.
pub fn of_hybrid(inputs: Both<Input>, frames: u32) -> f64 {
    let (Both { left, right }, room) = (inputs, room(frames));
    if left.pages <= room {
        return left.read + right.read;
    }
    let partitions = ((left.pages - room) / (room - 1.0)).ceil();
    if partitions >= room {
        return of_grace(inputs, frames);
    }
    let spilled = 1.0 - (room - partitions) / left.pages;
    left.read + right.read + 2.0 * (partitioned(left, spilled, partitions) + partitioned(right, spilled, partitions))
}

/// A guess at how much of its size text keeps when it is compressed.
const COMPRESSED: f64 = 0.4;
/// What a footer says of a chunk, besides its least and greatest value.
const FOOTER_ENTRY: f64 = 5.0;

/// Of reading some columns of a table, in a share of its directories, and in a share of the groups there.
pub fn of_files(table: &NamedTable, columns: &[usize], directories: f64, groups: f64) -> f64 {
    let whole = table.pages() as f64 * directories;
    let all_files = table.partition_by.map_or(1.0, |column| table.profile(column).distinct.max(1) as f64);
    let files = pages(all_files * directories, 1);
    let (row_group, dictionary) = match table.format {
        Format::Pages | Format::Text { compression: Compression::None, .. } => return pages(whole, 1),
        Format::Text { .. } => return pages(whole * COMPRESSED, 1).max(files),
        Format::Parquet { row_group, dictionary } => (row_group, dictionary),
    };
    let rows = (table.row_count() as f64).max(1.0);
    let (group, page) = ((rows / all_files).min(row_group.into()), table.page_bytes() as f64);
    let width = |column: usize| match table.profile(column) {
        profile if profile.kind == Type::Text => profile.bytes / rows + 3.0,
        profile if profile.kind == Type::Integer && profile.is_narrow() => 4.0,
        _ => 8.0,
    };
    let chunk = |&column: &usize| {
        let distinct = (table.profile(column).distinct.max(1) as f64).min(group);
        let coded = distinct * width(column) + group * libm::log2(distinct).ceil() / 8.0;
        if dictionary { coded.min(group * width(column)) } else { group * width(column) }
    };
    let groups_a_file = rows / all_files / group;
    let entries: f64 = (0..table.columns().len()).map(|column| 2.0 * width(column) + FOOTER_ENTRY).sum();
    let chunks: f64 = columns.iter().map(chunk).sum();
    files * (pages(entries * groups_a_file / page, 1) + pages(chunks * groups_a_file * groups / page, 1))
}
