//! Which pages stay in their frames once they are let go, and which of them gives way.

use super::{FrameId, PageId};
use crate::scenario::Replacement;
use std::collections::BTreeMap;

/// LRU gives up the page that was asked for longest ago; MRU gives up the one that was let go last.
pub struct Replacer {
    policy: Replacement,
    clock: u64,
    kept: BTreeMap<PageId, (FrameId, u64)>,
    by_time: BTreeMap<u64, PageId>,
}

impl Replacer {
    pub fn new(policy: Replacement) -> Replacer {
        Replacer { policy, clock: 0, kept: BTreeMap::new(), by_time: BTreeMap::new() }
    }

    pub fn now(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Whether the page stays in its frame.
    pub fn keep(&mut self, page: PageId, frame: FrameId, asked_at: u64) -> bool {
        let time = match self.policy {
            Replacement::None => return false,
            Replacement::Lru => asked_at,
            Replacement::Mru => self.now(),
        };
        self.kept.insert(page, (frame, time));
        self.by_time.insert(time, page);
        true
    }

    /// Takes a kept page back into use.
    pub fn take(&mut self, page: PageId) -> Option<FrameId> {
        if self.kept.is_empty() {
            return None;
        }
        let (frame, time) = self.kept.remove(&page)?;
        self.by_time.remove(&time);
        Some(frame)
    }

    pub fn evict(&mut self) -> Option<FrameId> {
        let mut oldest_first = self.by_time.values();
        let victim = if self.policy == Replacement::Mru { oldest_first.next_back() } else { oldest_first.next() };
        self.take(*victim?)
    }
}
