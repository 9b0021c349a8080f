//! What the browser's address holds, and when it may be written next.

use crate::app::address::Address;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Navigation {
    /// The fragment that the browser has.
    pub shown: Rc<str>,
    /// The scenario as a link holds it, unless it is too large for one.
    pub packed: Rc<OnceCell<Option<String>>>,
    pub adds_entry: bool,
    /// The address of the query that a join was last opened from.
    pub query: Option<Box<Address>>,
    /// What is shown in place of a link that did not open. The link stays in the address until that changes.
    pub stand_in: Option<String>,
    /// Browsers limit how often the address may change, so steps are written only now and then.
    pub is_paused: bool,
}

impl Navigation {
    pub fn end_pause(&mut self) {
        self.is_paused = false;
    }

    /// Another scenario is written at once, or a reload would lose it.
    pub fn forget_link(&mut self) {
        self.packed = Rc::default();
        self.end_pause();
    }
}
