//! A table that a query can name: its rows, and how it is stored.

use super::Profile;
use super::storage::{Format, USUAL_PAGES};
use crate::data::{Grid, Type, Value};
use crate::scenario::{IndexKind, limits};
use crate::text::Phrase;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct NamedTable {
    pub name: String,
    contents: Contents,
    pub rows_per_page: u32,
    /// An index on this column is clustered.
    pub sorted: Option<usize>,
    pub indexes: Vec<Index>,
    pub buckets: Option<Buckets>,
    pub partition_by: Option<usize>,
    pub format: Format,
    /// Of a table that an insert has made.
    pub written: Option<WrittenFiles>,
    /// Each column's bytes. With these, leaving columns out puts more rows on a page.
    pub widths: Option<Vec<u32>>,
    /// What reading its file turned up.
    pub notices: Vec<Phrase>,
    profiles: Profiles,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Rows(Rc<Grid>),
    /// Row i holds offset + i mod distinct.
    Generated {
        rows: u64,
        columns: Vec<Series>,
    },
    /// The same values, with each column shuffled by itself, so that the columns are independent.
    Statistics {
        rows: u64,
        columns: Vec<Series>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenFiles {
    /// The one that wrote each row.
    pub tasks: Vec<u32>,
    pub pages: u64,
}

/// A column of consecutive integers, each as common as the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub distinct: u64,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Index {
    pub column: usize,
    pub kind: IndexKind,
    /// The entries on a page.
    pub fanout: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buckets {
    pub column: usize,
    pub count: u32,
}

/// Each is worked out when it is first asked for. They follow from the contents, so never tell two tables apart.
#[derive(Clone, Debug)]
struct Profiles(Vec<OnceCell<Profile>>);

impl PartialEq for Profiles {
    fn eq(&self, _: &Profiles) -> bool {
        true
    }
}

impl Contents {
    pub fn columns(&self) -> Vec<String> {
        match self {
            Contents::Rows(grid) => grid.columns.clone(),
            Contents::Generated { columns, .. } | Contents::Statistics { columns, .. } => {
                columns.iter().map(|series| series.name.clone()).collect()
            }
        }
    }
}

impl NamedTable {
    pub fn new(name: &str, contents: Contents, rows_per_page: u32) -> NamedTable {
        NamedTable {
            name: name.to_owned(),
            profiles: Profiles(vec![OnceCell::new(); contents.columns().len()]),
            contents,
            rows_per_page,
            sorted: None,
            indexes: Vec::new(),
            buckets: None,
            partition_by: None,
            format: Format::Pages,
            written: None,
            widths: None,
            notices: Vec::new(),
        }
    }

    /// Its columns keep these types, whatever their cells look like.
    pub fn typed(name: &str, grid: Grid, kinds: &[Type], rows_per_page: u32) -> NamedTable {
        let profiles = kinds.iter().enumerate().map(|(at, &kind)| Profile::of_column(&grid, at, kind)).collect();
        NamedTable::new(name, Contents::Rows(grid.into()), rows_per_page).with_profiles(profiles)
    }

    /// Spares it working out those of its first columns.
    pub fn with_profiles(mut self, profiles: Vec<Profile>) -> NamedTable {
        self.profiles.0.iter_mut().zip(profiles).for_each(|(kept, profile)| *kept = profile.into());
        self
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// Changes its rows, or adds columns. It is stored as it was.
    pub fn change_contents(&mut self, change: impl FnOnce(&mut Contents)) {
        change(&mut self.contents);
        self.profiles = Profiles(vec![OnceCell::new(); self.columns().len()]);
        self.widths.take_if(|widths| widths.len() != self.profiles.0.len());
    }

    pub fn columns(&self) -> Vec<String> {
        self.contents.columns()
    }

    pub fn row_count(&self) -> u64 {
        match &self.contents {
            Contents::Rows(grid) => grid.rows.len() as u64,
            Contents::Generated { rows, .. } | Contents::Statistics { rows, .. } => *rows,
        }
    }

    pub fn pages(&self) -> u64 {
        self.written.as_ref().map_or(self.row_count().div_ceil(self.rows_per_page.into()), |files| files.pages)
    }

    /// A larger table can only be estimated.
    pub fn can_be_run(&self) -> bool {
        self.row_count() <= limits::ROWS.into() && self.cells() <= limits::CELLS
    }

    pub fn cells(&self) -> u64 {
        self.row_count() * self.profiles.0.len() as u64
    }

    /// As many entries as late materialisation puts on a page.
    pub fn usual_fanout(&self) -> u32 {
        (4 * self.rows_per_page).min(limits::ROWS)
    }

    /// Whether there is more to its storage than pages of rows.
    pub fn is_in_files(&self) -> bool {
        self.format != Format::Pages || self.partition_by.is_some()
    }

    pub fn usual_rows_together(&self) -> u32 {
        (USUAL_PAGES * self.rows_per_page).min(limits::ROWS)
    }

    /// As a text file.
    pub fn bytes(&self) -> f64 {
        (0..self.profiles.0.len()).map(|at| self.profile(at).bytes).sum()
    }

    /// What a page of its rows takes as text, on average. Any other format is cut into pages of that size.
    pub fn page_bytes(&self) -> u64 {
        (self.bytes() / self.row_count().max(1) as f64 * f64::from(self.rows_per_page)).ceil().max(1.0) as u64
    }

    pub fn profile(&self, column: usize) -> Profile {
        *self.profiles.0[column].get_or_init(|| match &self.contents {
            Contents::Rows(grid) => Profile::of_column(grid, column, Type::of_cells(grid.column(column))),
            Contents::Generated { rows, columns } | Contents::Statistics { rows, columns } => {
                Profile::of_series(*rows, columns[column].offset, columns[column].distinct)
            }
        })
    }

    /// In the order given, whatever the table is sorted on.
    pub fn values(&self, column: usize) -> Vec<Value> {
        let cycle = |rows: u64, series: &Series| -> Vec<Value> {
            (0..rows).map(|row| Value::Integer(series.offset + (row % series.distinct) as i64)).collect()
        };
        match &self.contents {
            Contents::Rows(grid) => {
                let kind = self.profile(column).kind;
                grid.column(column).map(|cell| Value::of_cell(cell, kind)).collect()
            }
            Contents::Generated { rows, columns } => cycle(*rows, &columns[column]),
            Contents::Statistics { rows, columns } => {
                let (mut values, mut random) = (cycle(*rows, &columns[column]), Pcg32::seed_from_u64(column as u64));
                for last in 1..values.len() {
                    values.swap(last, (random.next_u64() % (last as u64 + 1)) as usize);
                }
                values
            }
        }
    }
}
