//! Where the page stands in its lesson, and where that stands in the course or in a running order.

use super::state::State;
use super::state::session::LessonState;
use crate::study::lessons::{self, Lesson, Material};
use crate::text::{Phrase, Teach};
use std::rc::Rc;

pub struct Taught {
    pub lesson: Rc<Lesson>,
    pub standing: LessonState,
    /// The title, after its number unless the lesson stands alone.
    pub heading: Phrase,
    pub is_alone: bool,
    /// Its place in a running order, with that order's title.
    pub in_order: Option<Phrase>,
    pub previous: Option<Rc<Lesson>>,
    pub next: Option<Rc<Lesson>>,
    /// That of the step that is shown.
    pub note: Option<Phrase>,
    pub is_finished: bool,
}

impl State {
    /// The user's own lesson or running order, while the page shows a lesson of it.
    pub fn material(&self) -> Option<&Material> {
        self.teaching.own.as_ref().filter(|_| self.session.origin.is_some()).map(|own| &own.material)
    }

    pub fn taught(&self) -> Option<Taught> {
        let (lesson, standing) = self.session.origin.clone()?;
        let route = self.material().map_or_else(|| lessons::course().collect(), |own| own.lessons().to_vec());
        let place = route.iter().position(|other| *other == lesson).filter(|_| route.len() > 1);
        let number = place.map(|place| Phrase::from(place + 1));
        Some(Taught {
            heading: Phrase::join(number.into_iter().chain([lesson.words.title()]), ". "),
            is_alone: place.is_none(),
            in_order: self.material().zip(place).map(|(order, place)| {
                Teach::PlaceInOrder { title: order.title(), number: place + 1, lessons: route.len() }.phrase()
            }),
            previous: place.and_then(|place| route.get(place.checked_sub(1)?).cloned()),
            next: place.and_then(|place| route.get(place + 1).cloned()),
            note: lessons::note_at(&self.session.bookmarks, self.session.step),
            is_finished: self.session.is_finished(),
            lesson,
            standing,
        })
    }
}
