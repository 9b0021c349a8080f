//! Going through a playlist's slides, and measuring the runs that their charts and tables show.

use super::address::View;
use super::state::State;
use super::state::comparing::Comparing;
use super::state::lecture::{MeasuredSlide, ShownSlide};
use super::work::{Reply, WorkerSlot};
use super::{editing, side_by_side};
use crate::engine;
use crate::engine::joins::TableSizes;
use crate::replay::Position;
use crate::study::compare::Variant;
use crate::study::lessons::{Entry, PlaylistSlide, SlideKind};
use std::rc::Rc;

/// The part of a slide that is shown last.
pub(super) const LAST_PART: u32 = u32::MAX;

impl State {
    /// The lessons and slides of the open playlist.
    pub fn entries(&self) -> Vec<Entry> {
        self.document().map(|document| document.entries()).unwrap_or_default()
    }

    /// How far the slide or the two runs have been shown.
    pub fn part(&self) -> u32 {
        let of_slide = self.lecture.shown.as_ref().map_or(0, |shown| shown.shows_answer.into());
        self.side_by_side.as_ref().map_or(of_slide, |pair| pair.position)
    }

    pub fn last_part(&self) -> u32 {
        let is_question =
            |shown: &ShownSlide| shown.slide.kind == SlideKind::Question && !shown.slide.answer.is_empty();
        let of_slide = self.lecture.shown.as_ref().is_some_and(is_question).into();
        self.side_by_side.as_ref().map_or(of_slide, |pair| pair.runs.last_position())
    }

    /// Whether a slide or two runs are shown, in place of the session.
    pub fn shows_parts(&self) -> bool {
        self.lecture.shown.is_some() || self.side_by_side.is_some()
    }

    pub(super) fn show_part(&mut self, part: u32) {
        let part = part.min(self.last_part());
        match (&mut self.side_by_side, &mut self.lecture.shown) {
            (Some(pair), _) => pair.position = part,
            (_, Some(shown)) => shown.shows_answer = part > 0,
            _ => {}
        }
    }

    /// The entry before or after the slide that is shown.
    pub fn beside_slide(&self, forward: bool) -> Option<Entry> {
        let at = self.lecture.shown.as_ref()?.at.checked_add_signed(if forward { 1 } else { -1 })?;
        self.entries().get(at).cloned()
    }

    pub fn is_measuring_slides(&self) -> bool {
        self.effects.is_working(WorkerSlot::Slides)
    }
}

/// Opens an entry of the open playlist, as a new entry in the browser's history. `part` matters only to a slide.
pub(super) fn open(state: &mut State, entry: Entry, part: u32) {
    match entry {
        Entry::Lesson(lesson) => editing::open_lesson(state, lesson),
        Entry::Slide(slide) => {
            let is_it = |entry: &Entry| entry.slide().is_some_and(|other| Rc::ptr_eq(other, &slide));
            if let Some(at) = state.entries().iter().position(is_it) {
                editing::leave(state);
                show(state, at, slide, part);
            }
        }
    }
}

pub(super) fn show(state: &mut State, at: usize, slide: Rc<PlaylistSlide>, part: u32) {
    state.show(View::Watch);
    state.layout.shows_data = false;
    let pair = (slide.kind == SlideKind::SideBySide).then(|| side_by_side::of_slide(&slide, state.book)).transpose();
    state.side_by_side = pair.clone().ok().flatten();
    state.lecture.shown = Some(ShownSlide { at, slide, shows_answer: false, problem: pair.err() });
    state.show_part(part);
}

/// Opens one of the runs of the slide's chart or table.
pub(super) fn open_variant(state: &mut State, variant: Variant) {
    let join = state.lecture.shown.as_ref().and_then(|shown| shown.slide.runs.first()?.scenario.join());
    if let Some(scenario) = join.map(|join| variant.of(join)) {
        editing::open(state, scenario.with_notation(state.book).into(), None, Position::START);
    }
}

/// Follows a change to the open playlist, and measures what its slides show.
pub(super) fn settle(state: &mut State) {
    if let Some(ShownSlide { at, slide, .. }) = state.lecture.shown.clone() {
        let entries = state.entries();
        let is_same = |&at: &usize| entries.get(at).and_then(Entry::slide) == Some(&slide);
        let at =
            [at].into_iter().chain(0..entries.len()).find(is_same).unwrap_or(at.min(entries.len().saturating_sub(1)));
        match entries.get(at).and_then(Entry::slide) {
            Some(now) if *now == slide => state.lecture.shown.iter_mut().for_each(|shown| shown.at = at),
            Some(now) => show(state, at, now.clone(), 0),
            None => state.show(View::Watch),
        }
    }
    if state.lecture.book.replace(state.book) != Some(state.book) {
        state.effects.stop(WorkerSlot::Slides);
        state.lecture.measured.clear();
    }
    while !state.is_measuring_slides()
        && let Some(slide) = next_to_measure(state)
    {
        measure(state, &slide);
    }
}

/// A lecture's slides are measured as soon as it is presented or printed, so that the hall does not wait for them.
fn next_to_measure(state: &State) -> Option<Rc<PlaylistSlide>> {
    let shown = state.lecture.shown.iter().map(|shown| shown.slide.clone());
    let entries = if state.layout.is_presenting || state.teaching.shows_slides { state.entries() } else { Vec::new() };
    let mut slides = shown.chain(entries.iter().filter_map(Entry::slide).cloned());
    slides.find(|slide| slide.kind.runs() == 1 && state.lecture.comparison(slide).is_none())
}

fn measure(state: &mut State, slide: &PlaylistSlide) {
    let (scenario, on_cluster) = (slide.runs[0].scenario.clone(), slide.kind == SlideKind::ClusterCosts);
    let lettered = scenario.clone().with_notation(state.book);
    let join = lettered.join().expect("a chart or a table is about a join");
    let comparing = engine::prepare(join).map_err(|refusal| refusal.message).map(|tables| {
        let mut comparing = Comparing { on_cluster, slot: WorkerSlot::Slides, ..Comparing::default() };
        comparing.measure_join(join, TableSizes::of(&tables), &mut state.effects);
        comparing
    });
    state.lecture.measured.push(MeasuredSlide { scenario, on_cluster, comparing });
}

pub(super) fn handle_reply(state: &mut State, reply: Reply) {
    if let Some(MeasuredSlide { comparing: Ok(comparing), .. }) = state.lecture.measured.last_mut() {
        comparing.handle_reply(reply, &mut state.effects);
    }
}
