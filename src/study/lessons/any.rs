//! A lesson of either kind.

use super::{Chapter, Lesson, Words, find_any};
use crate::scenario::{AnyScenario, Query, Refusal};
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum AnyLesson {
    Join(Rc<Lesson>),
    Query(Rc<Lesson<Query>>),
}

/// The same expression of whichever kind of lesson it is.
macro_rules! either {
    ($any:expr, $lesson:ident => $value:expr) => {
        match $any {
            $crate::study::lessons::AnyLesson::Join($lesson) => $value,
            $crate::study::lessons::AnyLesson::Query($lesson) => $value,
        }
    };
}
pub(super) use either;

impl AnyLesson {
    /// One that is not built in.
    pub(super) fn from_value(value: &Value) -> Result<AnyLesson, Refusal> {
        let file = Some(value.to_string().into());
        Ok(if AnyScenario::is_query(&value["scenario"]) {
            AnyLesson::Query(Rc::new(Lesson { file, ..Lesson::from_value(value)? }))
        } else {
            AnyLesson::Join(Rc::new(Lesson { file, ..Lesson::from_value(value)? }))
        })
    }

    pub fn on_join(self) -> Option<Rc<Lesson>> {
        if let AnyLesson::Join(lesson) = self { Some(lesson) } else { None }
    }

    pub fn on_query(self) -> Option<Rc<Lesson<Query>>> {
        if let AnyLesson::Query(lesson) = self { Some(lesson) } else { None }
    }

    pub fn id(&self) -> &str {
        either!(self, lesson => &lesson.id)
    }

    /// Nothing for a built-in one.
    pub fn file(&self) -> Option<&Rc<str>> {
        either!(self, lesson => lesson.file.as_ref())
    }

    pub fn words(&self) -> &Words {
        either!(self, lesson => &lesson.words)
    }

    pub fn chapter(&self) -> Chapter {
        either!(self, lesson => lesson.chapter)
    }

    pub fn is_core(&self) -> bool {
        either!(self, lesson => lesson.is_core)
    }

    pub fn merged_into(&self) -> Option<AnyLesson> {
        find_any(either!(self, lesson => lesson.merged_into.as_ref())?)
    }

    pub fn has_try(&self) -> bool {
        either!(self, lesson => lesson.has_try())
    }

    pub fn scenario(&self) -> AnyScenario {
        either!(self, lesson => lesson.scenario().into())
    }

    pub fn tried(&self) -> AnyScenario {
        either!(self, lesson => lesson.tried().into())
    }
}
