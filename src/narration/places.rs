//! The names of the places in a run at one moment: its rows, pages, piles, files and tasks.

use super::names::{cut, row, table};
use crate::data::Side;
use crate::engine::cluster::{DRIVER, TaskKind};
use crate::engine::record::{Location, PageId, Phase, PileId};
use crate::engine::storage::{Pile, Role};
use crate::replay::Moment;
use crate::scenario::Family;
use crate::text::{DistributedText, Name, Phrase};

/// Where an input file is in its table.
struct FilePlace {
    /// The table, and the directory if the table is partitioned.
    path: Phrase,
    bucket: Option<u32>,
    split: Option<usize>,
}

impl Moment<'_> {
    pub fn table(&self, side: Side) -> String {
        table(&self.run.tables, side)
    }

    pub fn side(&self, location: Location) -> Side {
        self.run.row(location).id.side().unwrap_or(Side::Left)
    }

    pub fn key(&self, location: Location) -> String {
        super::condition::key(self.run, self.run.row(location).id)
    }

    pub fn who(&self, location: Location) -> String {
        row(&self.run.tables, self.run.row(location).id)
    }

    /// Returns a partition's number. For example, `1.0` is partition 0 of partition 1.
    pub fn partition_number(&self, pair: u32) -> String {
        let pair = &self.run.outcome.details.partitions()[pair as usize];
        pair.parent
            .map_or(pair.number.to_string(), |parent| format!("{}.{}", self.partition_number(parent), pair.number))
    }

    /// Spark has tasks, partitions and blocks where MapReduce has mappers, reducers and segments.
    pub fn uses_spark_terms(&self) -> bool {
        match self.run.scenario.algorithm().family() {
            Family::Spark => true,
            Family::Hadoop
            | Family::Hive
            | Family::NestedLoops
            | Family::Sorting
            | Family::Hashing
            | Family::Distributed => false,
        }
    }

    pub fn task_name(&self, task: u32) -> Phrase {
        if task == DRIVER {
            return Name::Driver.phrase();
        }
        let task = &self.run.outcome.details.tasks()[task as usize];
        let number = task.number;
        if self.run.scenario.distributed().is_some() {
            return DistributedText::Machine { number }.phrase();
        }
        let name = match (self.uses_spark_terms(), task.kind) {
            (true, TaskKind::Mapper) => Name::ScanTask { number },
            (true, _) => task.part.map_or(Name::Task { number }, |part| Name::TaskPart { number, part }),
            (false, TaskKind::Reducer) => Name::Reducer { number },
            (false, _) => Name::Mapper { number },
        };
        name.phrase()
    }

    pub fn pile_name(&self, id: PileId) -> Phrase {
        let pile = self.run.pile(id);
        let table = match pile.side {
            Some(side) => self.table(side).into(),
            None => Name::JoinedTable { left: self.table(Side::Left), right: self.table(Side::Right) }.phrase(),
        };
        match pile.role {
            Role::IndexBuckets => Name::TheHashIndex.phrase(),
            _ if self.run.outcome.details.index_levels().first() == Some(&id) => Name::Leaves.phrase(),
            Role::Run { .. } if pile.side.is_some_and(|side| self.run.outcome.details.merged(side) == [id]) => {
                Name::SortedTable { table }.phrase()
            }
            Role::Run { number, .. } if self.state.phase == Some(Phase::Merge) => {
                Name::RunOf { table, number: number + 1 }.phrase()
            }
            Role::Run { number, .. } => Name::Run { number: number + 1 }.phrase(),
            Role::Partition { node: pair } => Name::PartitionOf { table, number: self.partition_number(pair) }.phrase(),
            Role::Filtered => Name::Filtered { table }.phrase(),
            Role::IndexEntries => Name::IndexEntries.phrase(),
            Role::IndexLevel { height } => Name::IndexLevel { height }.phrase(),
            Role::HashTable { .. } => Name::HashTable.phrase(),
            Role::Segment { reducer: number, .. } if self.uses_spark_terms() => {
                Name::Block { task: Name::Task { number }.phrase() }.phrase()
            }
            Role::Segment { reducer: number, .. } => Name::Segment { task: Name::Reducer { number }.phrase() }.phrase(),
            Role::Copy { .. } => Name::CopyOf { table }.phrase(),
            Role::Fragment { machine }
            | Role::Outbox { machine }
            | Role::Inbox { machine }
            | Role::Keys { machine } => DistributedText::FragmentOf { table, machine }.phrase(),
            Role::Gathered { machine } => DistributedText::FileOf { table, machine }.phrase(),
            Role::Input { .. } => {
                let FilePlace { path, bucket, split } = self.file_place(id, table);
                let file = bucket.into_iter().fold(path, |file, number| Name::BucketOf { file, number }.phrase());
                split.into_iter().fold(file, |file, number| Name::InputSplitOf { file, number }.phrase())
            }
            Role::Table | Role::Emitted { .. } | Role::Fetched { .. } | Role::Merged { .. } | Role::Held { .. } => {
                table
            }
        }
    }

    /// Returns a name for an input file that still makes sense without its start, as in `orders, bucket 1, split 0`.
    pub fn short_file_name(&self, id: PileId) -> Phrase {
        let (Role::Input { .. }, Some(side)) = (self.run.pile(id).role, self.run.pile(id).side) else {
            return self.pile_name(id);
        };
        let FilePlace { path, bucket, split } = self.file_place(id, self.table(side).into());
        let parts = [bucket.map(|number| Name::Bucket { number }), split.map(|number| Name::InputSplit { number })];
        Phrase::join([path].into_iter().chain(parts.into_iter().flatten().map(Name::phrase)), ", ")
    }

    fn file_place(&self, id: PileId, table: Phrase) -> FilePlace {
        let pile = self.run.pile(id);
        let Role::Input { directory, bucket, .. } = pile.role else { unreachable!("only an input is a file") };
        let directory = directory.zip(pile.side).and_then(|(row, side)| {
            let (table, column) = (&self.run.tables[side], self.run.tables[side].spec.partition_by?);
            Some(format!("{}={}", cut(&table.columns[column]), cut(&table.cell(row, column).shown())).into())
        });
        FilePlace {
            path: Phrase::join([table].into_iter().chain(directory), "/"),
            // A table with only one bucket is named as if it had no buckets.
            bucket: bucket.filter(|_| pile.side.is_some_and(|side| self.run.tables[side].spec.buckets != Some(1))),
            split: self.split_number(id),
        }
    }

    /// Returns a file's input split number, or `None` unless it is one of several splits. The splits of a file are
    /// stored next to each other.
    fn split_number(&self, file: PileId) -> Option<usize> {
        let (pile, (before, after)) = (self.run.pile(file), self.run.outcome.piles.split_at(file.0 as usize));
        let is_sibling = |other: &&Pile| other.side == pile.side && other.role == pile.role;
        let number = before.iter().rev().take_while(is_sibling).count();
        (number > 0 || after.get(1).filter(is_sibling).is_some()).then_some(number)
    }

    /// Returns the name of a node of a B+ tree, or `None` for any other page.
    pub fn node_name(&self, page: PageId) -> Option<Name> {
        let (levels, number) = (self.run.outcome.details.index_levels(), page.number + 1);
        Some(match levels.iter().position(|&level| level == page.pile)? {
            0 => Name::Leaf { number },
            height if height + 1 == levels.len() => Name::Root,
            height => Name::Node { number, height },
        })
    }

    pub fn page_name(&self, page: PageId) -> Phrase {
        if let Some(node) = self.node_name(page) {
            return node.phrase();
        }
        match self.run.outcome.details.hash_index().filter(|index| index.pile == page.pile) {
            Some(index) if page.number < index.buckets => Name::Bucket { number: page.number },
            Some(index) => Name::OverflowPage { number: index.owner(page) },
            None => Name::PageOf { file: self.pile_name(page.pile), number: page.number + 1 },
        }
        .phrase()
    }

    pub fn is_full(&self, page: PageId) -> bool {
        let pile = self.run.pile(page.pile);
        pile.page_rows(page.number).len() == pile.page_size() as usize
    }
}
