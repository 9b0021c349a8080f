//! The page's logic, apart from the browser.

pub mod address;
