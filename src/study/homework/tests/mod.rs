mod published;
mod sums;
mod sweeps;
mod working;

use super::stated::{Measure, StatedTable};
use super::{Case, Givens, Method, Question, Stated};
use crate::data::Both;
use crate::properties::recorded;
use crate::replay::Run;
use crate::scenario::{Book, Convention, Scenario};
use crate::study::lessons;
use Measure::{Pages, RowBytes, Rows, RowsAPage};

/// A question, and the settings beside it in the form.
#[derive(Clone, Debug)]
struct Asked {
    stated: Stated,
    givens: Givens,
    settings: Scenario,
}

fn ask(method: Method, left: [Measure; 2], right: [Measure; 2], frames: u32) -> Asked {
    let settings = method.applied_to(&lessons::find("classic").unwrap().join());
    let table = |measures| StatedTable { measures, passing: None, is_written: false };
    let stated = Stated { tables: Both { left: table(left), right: table(right) }, frames, ..Stated::of(&settings) };
    Asked { stated, givens: Givens::default(), settings }
}

fn in_pages(method: Method, [left, right]: [u64; 2], frames: u32) -> Asked {
    ask(method, [Pages(left), RowsAPage(10)], [Pages(right), RowsAPage(10)], frames)
}

impl Asked {
    fn with(mut self, change: impl FnOnce(&mut Asked)) -> Asked {
        change(&mut self);
        self
    }

    fn under(self, book: Book) -> Asked {
        self.with(|it| it.settings.convention = Convention::of(book))
    }

    fn question(&self) -> Question {
        Question { stated: Some(self.stated), givens: self.givens }
    }

    fn case(&self) -> Case {
        assert!(self.question().is_within_limits());
        Case::new(&self.question(), &self.settings, None)
    }

    fn io(&self) -> u64 {
        self.case().total().unwrap()
    }

    fn run(&self) -> Run {
        recorded(&self.case().to_run(), 0).unwrap()
    }
}
