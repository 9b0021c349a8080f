//! The files that a query's tables are kept in, and the statement that writes new ones.

use crate::data::{Choice, choices};

choices!(Compression { None = "none", Gzip = "gzip", Blocks = "blocks", });

/// A row group's or a split's size, where none is given.
pub const USUAL_PAGES: u32 = 10;
pub const USUAL_TASKS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// Of whole rows, as a database has them.
    Pages,
    Text {
        compression: Compression,
        rows_per_split: u32,
    },
    Parquet {
        row_group: u32,
        /// Without it, every chunk is plain.
        dictionary: bool,
    },
}

/// Hive's `FROM … INSERT … INSERT …`. With one target it is also Spark's `write.partitionBy`.
#[derive(Clone, Debug, PartialEq)]
pub struct Insert {
    /// A SELECT.
    pub from: String,
    pub into: Vec<Target>,
    pub tasks: u32,
    pub repartition: bool,
    /// Without it, each target is a statement of its own.
    pub multi_insert: bool,
}

/// A table that is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    /// SQL, on the columns of the SELECT.
    pub condition: Option<String>,
    pub partition_by: Option<String>,
}

impl Compression {
    /// The rows that one mapper can take. Nobody can start to read in the middle of a gzip file.
    pub fn split(self, rows_per_split: u32) -> usize {
        if self == Compression::Gzip { usize::MAX } else { rows_per_split as usize }
    }
}

impl Format {
    /// The rows of a split or a row group.
    pub fn rows_together(self) -> Option<u32> {
        match self {
            Format::Pages => None,
            Format::Text { rows_per_split: rows, .. } | Format::Parquet { row_group: rows, .. } => Some(rows),
        }
    }

    /// Each that there is, with so many rows together.
    pub fn all(rows: u32) -> [Format; 6] {
        let text = |compression| Format::Text { compression, rows_per_split: rows };
        let parquet = |dictionary| Format::Parquet { row_group: rows, dictionary };
        let (plain, gzip, blocks) = (text(Compression::None), text(Compression::Gzip), text(Compression::Blocks));
        [Format::Pages, plain, gzip, blocks, parquet(true), parquet(false)]
    }
}

impl Insert {
    pub fn of(select: String) -> Insert {
        let mut insert =
            Insert { from: select, into: Vec::new(), tasks: USUAL_TASKS, repartition: false, multi_insert: true };
        insert.add_target();
        insert
    }

    pub fn add_target(&mut self) {
        let mut names = (1..).map(|number| format!("out{number}"));
        let name = names.find(|name| self.into.iter().all(|target| target.name != *name)).unwrap_or_default();
        self.into.push(Target { name, condition: None, partition_by: None });
    }

    /// The query that fills one target by itself. Either part may end in a comment.
    pub fn select_for(&self, target: &Target) -> String {
        match &target.condition {
            Some(condition) => format!("SELECT * FROM ({}\n) t WHERE ({condition}\n)", self.select()),
            None => self.from.clone(),
        }
    }

    pub fn select(&self) -> &str {
        self.from.trim().trim_end_matches(';')
    }
}
