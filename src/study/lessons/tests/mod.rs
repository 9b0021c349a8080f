//! Each lesson's test measures every figure in its text, and asserts what the words claim.

mod case;
mod hadoop;
mod hashing;
mod hive;
mod loops;
mod sorting;
mod spark;

use super::{all, find, opening};
use crate::data::Choice;
use crate::data::Side::{self, Left, Right};
use crate::engine::joins::Cause;
use crate::engine::operators::Fate;
use crate::engine::record::{Counter, Event, Phase};
use crate::scenario::{Algorithm, Family, Setting, Source};
use crate::text::Language;
use case::{Case, Measured};

#[test]
fn each_id_finds_its_own_lesson() {
    assert!(all().all(|lesson| find(&lesson.id).is_some_and(|found| found == lesson)));
    assert!(find("no-such-lesson").is_none());
    assert_eq!(opening().id, "rewind");
}

#[test]
fn every_algorithm_has_a_lesson() {
    for algorithm in Algorithm::ALL {
        assert!(all().any(|lesson| lesson.scenario().algorithm() == *algorithm), "{algorithm:?}");
    }
}

#[test]
fn the_course_goes_a_family_at_a_time() {
    let mut families: Vec<Family> = all().map(|lesson| lesson.scenario().algorithm().family()).collect();
    families.dedup();
    assert_eq!(families, Family::ALL);
}

#[test]
fn every_lesson_has_its_claims_tested() {
    let tests = [
        include_str!("hadoop.rs"),
        include_str!("hashing.rs"),
        include_str!("hive.rs"),
        include_str!("loops.rs"),
        include_str!("sorting.rs"),
        include_str!("spark.rs"),
    ]
    .concat();
    for lesson in all() {
        assert!(tests.contains(&format!("Case::of(\"{}\")", lesson.id)), "{}", lesson.id);
    }
}

#[test]
fn text_fits_the_room_that_the_page_keeps() {
    for lesson in all() {
        let notes = lesson.entry().bookmarks.iter().map(|(_, _, note)| (note.say(), 150));
        let others = [
            (lesson.title(), 34),
            (lesson.question(), 110),
            (lesson.takeaway(), 170),
            (lesson.to_try(), 34),
            (lesson.tried_note(), 150),
        ];
        for (phrase, limit) in notes.chain(others) {
            // Hangul is wider.
            for (language, limit) in [(Language::English, limit), (Language::Korean, limit * 3 / 5)] {
                let text = phrase.plain(language);
                assert!(text.chars().count() <= limit, "“{text}” is over {limit} characters");
            }
        }
    }
}

#[test]
fn tables_fit_the_stage() {
    for lesson in all() {
        let scenario = lesson.scenario();
        for table in Side::BOTH.map(|side| &scenario.tables[side]) {
            let Source::Rows(grid) = &table.source else { continue };
            assert!(table.name.len() <= 10 && grid.rows.len() <= 10 && scenario.frames <= 6, "{}", lesson.id);
            assert!(grid.rows.iter().flatten().all(|cell| cell.shown().len() <= 8), "{}", lesson.id);
        }
    }
}

#[test]
fn bookmarks_are_all_found_and_rise() {
    for lesson in all() {
        let case = Case::of(&lesson.id);
        let steps = [&[0], &case.steps[..], &[case.run.last_step()]].concat();
        assert!(
            (2..=4).contains(&case.steps.len()) && case.steps.len() == lesson.entry().bookmarks.len(),
            "{}",
            lesson.id
        );
        assert!(steps.is_sorted_by(|step, next| step < next), "{}: {steps:?}", lesson.id);
    }
}

#[test]
fn the_thing_to_try_changes_the_scenario() {
    for lesson in all() {
        assert_ne!(lesson.tried(), lesson.scenario(), "{}", lesson.id);
    }
}
