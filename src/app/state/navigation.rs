//! What the browser's address holds, and when it may be written next.

use crate::app::address::Address;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Navigation {
    /// The fragment that is in the browser's address bar.
    pub shown: Rc<str>,
    /// The scenario encoded for a link, computed on first use. It is `None` if the scenario is too large for a link.
    pub packed: Rc<OnceCell<Option<String>>>,
    pub adds_entry: bool,
    /// The fragment of what is shown instead of a link that failed to open. The failed link stays in the address bar
    /// until the page shows something else.
    pub stand_in: Option<String>,
    /// Whether writing the address must wait. Browsers limit how often it may change, so not every step is written.
    pub is_paused: bool,
}

/// A query or a distributed join, as the user left it to open one of its joins.
#[derive(Clone)]
pub struct Parent {
    pub address: Box<Address>,
    pub is_query: bool,
    /// The join's index in the query's plan, or the number of the machine that runs it.
    pub index: usize,
}

impl Navigation {
    pub fn end_pause(&mut self) {
        self.is_paused = false;
    }

    /// Drops the encoded scenario and ends the pause.
    /// A new scenario must be written at once, or a reload would lose it.
    pub fn forget_link(&mut self) {
        self.packed = Rc::default();
        self.end_pause();
    }
}
