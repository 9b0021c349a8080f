//! The bound on every count. Each is checked before anything of that size is allocated.

pub const ROWS: u32 = 1_000_000;
pub const RESULT_ROWS: u64 = 5_000_000;
pub const COMPARISONS: u64 = 20_000_000_000;
pub const MIN_FRAMES: u32 = 3;
pub const FRAMES: u32 = 1_000_000;
pub const COLUMNS: u32 = 1_000;
/// Bounds a table whose short rows are filled with nulls.
pub const CELLS: u64 = 25_000_000;
pub const DISTINCT_KEYS: u32 = 1_000_000_000;
/// Mappers, reducers, Spark partitions, buckets and directories.
pub const TASKS: u32 = 10_000;
/// Rows loaded into the mappers' hash tables, all copies together.
pub const COPIED_ROWS: u64 = 20_000_000;
pub const BLOOM_BITS: u32 = 100_000_000;
pub const BLOOM_HASHES: u32 = 16;
pub const FILE_MEGABYTES: u64 = 50;
pub const FILE_BYTES: u64 = FILE_MEGABYTES * 1_000_000;
/// What a link may inflate to.
pub const LINK_BYTES: usize = 1_000_000;
pub const RECORDED_STEPS: usize = 1_000_000;
