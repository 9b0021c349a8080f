//! Keeps the browser's address and the page in step, in both directions.

use super::action::Action;
use super::model::Model;
use super::session::{Course, Position};
use super::{browser, dispatch};
use crate::app::address::{Address, Subject, View};
use crate::scenario::{Refusal, Scenario, limits, link};
use crate::study::lessons;
use crate::text::{Problem, Ui};
use gloo::timers::callback::Timeout;
use std::cell::OnceCell;

/// Safari allows a hundred changes of address in thirty seconds.
const PAUSE_MILLISECONDS: u32 = 320;

#[derive(Default)]
pub struct Navigation {
    /// The scenario as a link holds it, unless it is too large for one.
    packed: OnceCell<Option<String>>,
    adds_entry: bool,
    /// What is shown in place of a link that did not open. The link stays in the address until that changes.
    stand_in: Option<String>,
    /// Runs while the address may not be written again.
    pause: Option<Timeout>,
}

impl Navigation {
    pub fn add_entry(&mut self) {
        (self.adds_entry, self.pause) = (true, None);
    }

    /// Another scenario is written at once, or a reload would lose it.
    pub fn forget_link(&mut self) {
        (self.packed, self.pause) = (OnceCell::new(), None);
    }
}

impl Model {
    pub fn address(&self) -> Address {
        let scenario = &self.session.scenario;
        // A listed row takes at least four bytes, so this spares writing out what cannot fit.
        let pack = || (4 * scenario.listed_rows() <= limits::LINK_BYTES).then(|| link::pack(scenario))?;
        let (subject, lesson) = match self.session.lesson {
            Some((lesson, Course::AsTaught)) => (Subject::Example(lesson.id.to_owned()), None),
            lesson => (
                self.navigation.packed.get_or_init(pack).clone().map_or(Subject::Saved, Subject::Packed),
                lesson.map(|(lesson, _)| lesson.id.to_owned()),
            ),
        };
        let step = if self.quiz.is_some() { 0 } else { self.session.wanted_step() };
        Address {
            subject,
            lesson,
            step,
            view: self.view,
            seed: self.seed,
            index_cost: self.index_cost.filter(|_| self.view == View::Homework),
            language: Some(self.language),
            embed: self.is_embedded,
        }
    }

    pub fn keep_address(&mut self) {
        if self.navigation.pause.is_none() {
            self.write_address();
        }
    }

    pub fn write_address(&mut self) {
        let (fragment, navigation) = (self.address().fragment(), &mut self.navigation);
        let adds_entry = navigation.stand_in.take_if(|stand_in| *stand_in != fragment).is_some()
            | std::mem::take(&mut navigation.adds_entry);
        let is_written = navigation.stand_in.is_none() && browser::write_address(&fragment, adds_entry);
        self.navigation.pause = is_written.then(|| Timeout::new(PAUSE_MILLISECONDS, || dispatch(Action::WriteAddress)));
        browser::set_document(self.language, self.lesson().map(|lesson| lesson.title().plain(self.language)));
    }

    /// An address that cannot be opened leaves a working page, and says why.
    pub fn follow_address(&mut self) {
        let address = Address::parse(&browser::fragment());
        (self.language, self.is_embedded) = (address.language.unwrap_or(self.language), address.embed);
        (self.dialog, self.draft, self.seed, self.navigation.pause) = (None, None, address.seed, None);
        self.index_cost = address.index_cost;
        self.undo.clear();
        match self.subject(&address) {
            Ok((scenario, lesson)) => self.start(scenario, lesson, Position::Step(address.step)),
            Err(refusal) => {
                self.start(lessons::opening().scenario(), Some(lessons::opening()), Position::Step(0));
                self.message = Some(refusal.message);
            }
        }
        self.show(address.view);
        self.navigation.stand_in = self.message.is_some().then(|| self.address().fragment());
    }

    fn subject(&mut self, address: &Address) -> Result<(Scenario, Option<&'static lessons::Lesson>), Refusal> {
        let lesson = match &address.subject {
            Subject::Opening => lessons::opening(),
            Subject::Example(id) => lessons::find(id).ok_or_else(|| {
                Refusal::new("example", Problem::NoSuchExample { id: crate::narration::names::cut(id) })
            })?,
            Subject::Packed(packed) => {
                return Ok((link::unpack(packed)?, address.lesson.as_deref().and_then(lessons::find)));
            }
            Subject::Saved => {
                self.library.refresh();
                return Ok((
                    self.library.open(0).ok_or_else(|| Refusal::new("link", Ui::NothingSaved.phrase()))?,
                    None,
                ));
            }
        };
        Ok((lesson.scenario(), Some(lesson)))
    }
}
