//! A pointer that walks sorted runs as one sorted sequence, with a frame for each run.
//!
//! It can be marked and rewound. The pages from the mark on stay in memory while the spare frames hold them; once they
//! do not, only the pointer's pages do, and a rewind reads again.

use crate::data::Side;
use crate::engine::record::{Event, Location, PileId};
use crate::engine::storage::{Page, Pool, Row};
use crate::engine::tables::Key;

pub struct Cursor {
    lanes: Vec<Lane>,
    /// A tournament over the lanes' next rows: the leaves are in the second half, and the winner is at 1.
    tournament: Vec<Entrant>,
    /// The pointer that the picture shows for this cursor.
    pointer: Option<Side>,
    rank: u32,
    spare_frames: u32,
    mark: Option<Mark>,
}

/// A key and then a lane, so the least wins and an earlier run wins a tie.
type Entrant = (Key, u32);

const EXHAUSTED: Entrant = (Key::MAX, u32::MAX);

struct Lane {
    run: PileId,
    at: u32,
    /// Consecutive pages of the run.
    pages: Vec<Page>,
    marked_at: Option<u32>,
}

struct Mark {
    rank: u32,
    moved_lanes: Vec<usize>,
    spare_frames_used: u32,
    overflowed: bool,
}

impl Lane {
    fn page_with(&self, pool: &Pool, at: u32) -> Option<&Page> {
        let first = self.pages.first()?.id.number;
        let page = self.pages.get(pool.page_of(self.run.location(at)).number.checked_sub(first)? as usize)?;
        page.rows.contains(&at).then_some(page)
    }

    fn head(&self, pool: &Pool) -> Option<Row> {
        self.page_with(pool, self.at).map(|page| pool.row(page, self.at))
    }

    fn keep_last(&mut self, pool: &mut Pool, pages: usize) {
        pool.release_all(self.pages.drain(..self.pages.len().saturating_sub(pages)));
    }

    fn read_page(&mut self, pool: &mut Pool) {
        self.pages.push(pool.read(pool.page_of(self.run.location(self.at))));
    }
}

impl Cursor {
    /// Reads the first page of each run. No run is empty.
    pub fn open(pool: &mut Pool, runs: &[PileId], pointer: Option<Side>, spare_frames: u32) -> Cursor {
        let lanes = runs.iter().map(|&run| Lane { run, at: 0, pages: Vec::new(), marked_at: None }).collect();
        let tournament = vec![EXHAUSTED; 2 * runs.len()];
        let mut cursor = Cursor { lanes, tournament, pointer, rank: 0, spare_frames, mark: None };
        for (lane, run) in runs.iter().enumerate() {
            cursor.point(pool, Some(run.location(0)));
            cursor.lanes[lane].read_page(pool);
            cursor.replay(pool, lane);
        }
        cursor.point_at_winner(pool);
        cursor
    }

    pub fn row(&self, pool: &Pool) -> Option<Row> {
        self.lanes[self.winner()?].head(pool)
    }

    /// The position in the whole sorted sequence.
    pub fn rank(&self) -> u32 {
        self.rank
    }

    pub fn advance(&mut self, pool: &mut Pool) {
        let index = self.winner().expect("the cursor is on a row");
        let lane = &mut self.lanes[index];
        if let (Some(mark), None) = (&mut self.mark, lane.marked_at) {
            lane.marked_at = Some(lane.at);
            mark.moved_lanes.push(index);
        }
        lane.at += 1;
        self.rank += 1;
        let next = lane.run.location(lane.at);
        if next.at == pool.len(next.pile) {
            if self.mark.is_none() {
                lane.keep_last(pool, 0);
            }
        } else if lane.page_with(pool, next.at).is_none() {
            self.make_room(pool, index);
            self.point(pool, Some(next));
            self.lanes[index].read_page(pool);
        }
        self.replay(pool, index);
        self.point_at_winner(pool);
    }

    pub fn mark(&mut self) {
        self.mark = Some(Mark { rank: self.rank, moved_lanes: Vec::new(), spare_frames_used: 0, overflowed: false });
    }

    /// How many pages a rewind has to read to get back to the mark.
    pub fn rewind_reads(&self, pool: &Pool) -> u32 {
        let moved = self.mark.iter().flat_map(|mark| &mark.moved_lanes).map(|&index| &self.lanes[index]);
        moved.filter(|lane| lane.marked_at.is_some_and(|at| lane.page_with(pool, at).is_none())).count() as u32
    }

    pub fn rewind(&mut self, pool: &mut Pool) {
        let mark = self.mark.take().expect("the cursor is marked");
        self.rank = mark.rank;
        for &index in &mark.moved_lanes {
            let lane = &mut self.lanes[index];
            lane.at = lane.marked_at.expect("a lane that moved is marked");
            if lane.page_with(pool, lane.at).is_none() {
                lane.keep_last(pool, 0);
                lane.read_page(pool);
            }
            self.replay(pool, index);
        }
        self.mark = Some(mark);
        self.point_at_winner(pool);
    }

    pub fn unmark(&mut self, pool: &mut Pool) {
        for index in self.mark.take().into_iter().flat_map(|mark| mark.moved_lanes) {
            let lane = &mut self.lanes[index];
            lane.marked_at = None;
            lane.keep_last(pool, usize::from(lane.at < pool.len(lane.run)));
        }
    }

    pub fn close(self, pool: &mut Pool) {
        pool.release_all(self.lanes.into_iter().flat_map(|lane| lane.pages));
    }

    /// Frees a frame for the lane's next page, unless a spare one lets it keep the marked pages too.
    fn make_room(&mut self, pool: &mut Pool, index: usize) {
        if let Some(mark) = self.mark.as_mut().filter(|mark| !mark.overflowed) {
            if mark.spare_frames_used < self.spare_frames {
                mark.spare_frames_used += 1;
                return;
            }
            mark.overflowed = true;
            mark.moved_lanes.iter().for_each(|&moved| self.lanes[moved].keep_last(pool, 1));
        }
        self.lanes[index].keep_last(pool, 0);
    }

    fn winner(&self) -> Option<usize> {
        Some(self.tournament[1]).filter(|&entrant| entrant != EXHAUSTED).map(|(_, lane)| lane as usize)
    }

    /// Replays the matches on the way from a lane's leaf to the top.
    fn replay(&mut self, pool: &Pool, lane: usize) {
        let mut at = self.lanes.len() + lane;
        self.tournament[at] = self.lanes[lane].head(pool).map_or(EXHAUSTED, |row| (row.key, lane as u32));
        while at > 1 {
            at /= 2;
            self.tournament[at] = self.tournament[2 * at].min(self.tournament[2 * at + 1]);
        }
    }

    fn point_at_winner(&self, pool: &mut Pool) {
        self.point(pool, self.winner().map(|lane| self.lanes[lane].run.location(self.lanes[lane].at)));
    }

    fn point(&self, pool: &mut Pool, to: Option<Location>) {
        if let Some(side) = self.pointer {
            pool.recorder.record(Event::Point { side, to, rank: self.rank });
        }
    }
}
