//! Which pages stay in their frames once they are let go, and which of them gives way.

use crate::engine::record::{FrameId, PageId};
use crate::scenario::Replacement;
use std::collections::BinaryHeap;

/// LRU gives up the page that was asked for longest ago; MRU gives up the one that was let go last.
pub struct Replacer {
    policy: Replacement,
    clock: i64,
    /// By pile and page number, the frame that keeps the page and its urgency.
    kept: Vec<Vec<Option<(FrameId, i64)>>>,
    kept_count: usize,
    /// The next to go is on top. An entry whose page has since been taken is skipped when it comes up.
    victims: BinaryHeap<(i64, PageId)>,
}

impl Replacer {
    pub fn new(policy: Replacement) -> Replacer {
        Replacer { policy, clock: 0, kept: Vec::new(), kept_count: 0, victims: BinaryHeap::new() }
    }

    pub fn now(&mut self) -> i64 {
        self.clock += 1;
        self.clock
    }

    /// Whether the page stays in its frame.
    pub fn keep(&mut self, page: PageId, frame: FrameId, asked_at: i64) -> bool {
        let urgency = match self.policy {
            Replacement::None => return false,
            Replacement::Lru => -asked_at,
            Replacement::Mru => self.now(),
        };
        let (pile, number) = (page.pile.0 as usize, page.number as usize);
        self.kept.resize(self.kept.len().max(pile + 1), Vec::new());
        let pages = &mut self.kept[pile];
        pages.resize(pages.len().max(number + 1), None);
        pages[number] = Some((frame, urgency));
        self.kept_count += 1;
        self.victims.push((urgency, page));
        if self.victims.len() > 2 * self.kept_count + 16 {
            let mut victims = std::mem::take(&mut self.victims);
            victims.retain(|&victim| self.is_current(victim));
            self.victims = victims;
        }
        true
    }

    /// Takes a kept page back into use.
    pub fn take(&mut self, page: PageId) -> Option<FrameId> {
        let (frame, _) = self.kept.get_mut(page.pile.0 as usize)?.get_mut(page.number as usize)?.take()?;
        self.kept_count -= 1;
        Some(frame)
    }

    pub fn evict(&mut self) -> Option<FrameId> {
        loop {
            let victim = self.victims.pop()?;
            if self.is_current(victim) {
                return self.take(victim.1);
            }
        }
    }

    fn is_current(&self, (urgency, page): (i64, PageId)) -> bool {
        self.kept[page.pile.0 as usize][page.number as usize].is_some_and(|(_, current)| current == urgency)
    }
}
