//! The Korean of every message in `english/`, file for file.
//!
//! A particle after a slot depends on the value, so it is a slot too: `{0}{0~이/가}`.

mod cluster_steps;
mod code;
mod data;
mod labels;
mod lessons;
mod names;
mod page;
mod problems;
mod questions;
mod settings;
mod steps;
mod study;
mod working;

#[cfg(test)]
mod tests {
    use crate::text::*;
    use std::collections::BTreeSet;
    use std::fmt::Debug;

    const PARTICLES: [&str; 10] = ["이", "가", "을", "를", "은", "는", "과", "와", "으로", "로"];
    /// In Latin characters.
    const CODE_WIDTH: usize = 31;

    /// Each slot's inside, and the text from it to the next slot.
    fn slots(template: &str) -> impl Iterator<Item = (&str, &str)> {
        template.split('{').skip(1).map(|rest| rest.split_once('}').expect("templates close their slots"))
    }

    /// The values that are shown. A particle's slot does not show its value.
    fn shown(template: &str) -> BTreeSet<&str> {
        slots(template).filter(|(slot, _)| !slot.contains('~')).map(|(slot, _)| &slot[..1]).collect()
    }

    fn starts_with_particle(text: &str) -> bool {
        let text = text.trim_start_matches(['*', '”', '’', '"', '\'', ')']);
        PARTICLES.iter().filter_map(|particle| text.strip_prefix(particle)).any(|rest| !rest.starts_with(is_hangul))
    }

    fn is_hangul(letter: char) -> bool {
        ('가'..='힣').contains(&letter)
    }

    fn check(all: &[impl Message + Debug]) {
        for message in all {
            let (english, korean) = (message.text(Language::English), message.text(Language::Korean));
            assert_eq!(shown(korean), shown(english), "{message:?} shows other values than its English");
            assert!(korean.matches('*').count().is_multiple_of(2), "{message:?} leaves emphasis open");
            for (slot, after) in slots(korean) {
                let agrees = slot[1..].starts_with('~') && slot.contains('/') && shown(korean).contains(&slot[..1]);
                assert!(slot.len() == 1 || agrees, "{message:?}: {{{slot}}} is neither a value nor its particle");
                assert!(!starts_with_particle(after), "{message:?} has a fixed particle after {{{slot}}}");
            }
        }
    }

    #[test]
    fn templates_are_well_formed() {
        check(ClusterStep::ALL);
        check(Ask::ALL);
        check(Code::ALL);
        check(Data::ALL);
        check(Label::ALL);
        check(Study::ALL);
        check(Ui::ALL);
        check(HashStep::ALL);
        check(Name::ALL);
        check(SettingName::ALL);
        check(Notice::ALL);
        check(Problem::ALL);
        check(SortStep::ALL);
        check(Step::ALL);
        check(Working::ALL);

        check(HadoopLesson::ALL);
        check(HashLesson::ALL);
        check(HiveLesson::ALL);
        check(LoopLesson::ALL);
        check(SortLesson::ALL);
        check(SparkLesson::ALL);
    }

    #[test]
    fn a_fixed_particle_is_told_from_a_word_that_starts_like_one() {
        assert!(["이 ", "*를 ", "”으로,", ")은"].into_iter().all(starts_with_particle));
        assert!(!["이므로 ", "개가 ", " 이 키"].into_iter().any(starts_with_particle));
    }

    #[test]
    fn pseudocode_has_the_same_lines_and_fits() {
        for code in Code::ALL {
            let indents = |language| -> Vec<usize> {
                code.text(language).lines().map(|line| line.len() - line.trim_start().len()).collect()
            };
            assert_eq!(indents(Language::Korean), indents(Language::English), "{code:?}");
            for line in code.text(Language::Korean).lines() {
                let width: usize = line.chars().map(|letter| 1 + usize::from(is_hangul(letter))).sum();
                assert!(width <= CODE_WIDTH, "{code:?}: “{line}” is {width} wide");
            }
        }
    }
}
