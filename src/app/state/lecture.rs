//! What a lecture shows besides lessons: a playlist's slides, and two runs side by side.

use super::comparing::Comparing;
use crate::data::Shared;
use crate::replay::RunPair;
use crate::scenario::{Book, Scenario};
use crate::study::compare::Comparison;
use crate::study::lessons::{PlaylistSlide, SlideKind};
use crate::text::Phrase;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Lecture {
    /// The slide that covers the session.
    pub shown: Option<ShownSlide>,
    /// The measurements for the slides' charts and tables. Only the last one can still be under way.
    pub measured: Vec<MeasuredSlide>,
    /// The textbook whose letters those measurements have.
    pub book: Option<Book>,
}

#[derive(Clone)]
pub struct ShownSlide {
    /// The slide's position in the open playlist.
    pub at: usize,
    pub slide: Rc<PlaylistSlide>,
    pub shows_answer: bool,
    /// The reason why the slide's runs cannot be shown.
    pub problem: Option<Phrase>,
}

#[derive(Clone)]
pub struct MeasuredSlide {
    pub scenario: Scenario,
    pub on_cluster: bool,
    pub comparing: Result<Comparing, Phrase>,
}

#[derive(Clone, PartialEq)]
pub struct SideBySide {
    pub runs: Shared<RunPair>,
    pub scenarios: [Scenario; 2],
    pub names: [Phrase; 2],
    pub position: u32,
    /// The positions at which Present stops.
    pub stops: Vec<u32>,
}

impl Lecture {
    /// The comparison that a slide shows, or the reason why it has none. Returns `None` until measuring has begun.
    pub fn comparison(&self, slide: &PlaylistSlide) -> Option<Result<&Comparison, &Phrase>> {
        let (scenario, on_cluster) = (&slide.runs.first()?.scenario, slide.kind == SlideKind::ClusterCosts);
        let measured = self.measured.iter().find(|it| it.on_cluster == on_cluster && it.scenario == *scenario)?;
        measured.comparing.as_ref().map(|comparing| comparing.comparison.as_ref()).transpose()
    }
}
