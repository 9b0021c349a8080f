//! Adapts a pseudocode listing to a join type and to a textbook's notation.

use crate::data::Side;
use crate::scenario::{JoinKind, JoinScenario};
use crate::text::{Code, CodeLine, Language, Listing, Notation, Phrase};

/// The properties of a scenario that its pseudocode depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    kind: JoinKind,
    has_key: bool,
    has_condition: bool,
    notation: Notation,
}

impl Dialect {
    pub fn of(scenario: &JoinScenario) -> Dialect {
        Dialect {
            kind: scenario.join,
            has_key: scenario.has_key(),
            has_condition: !scenario.condition.is_empty(),
            notation: scenario.notation(),
        }
    }

    pub fn lines(self, listing: Listing, language: Language) -> Vec<(CodeLine, String)> {
        let values = self.values();
        let filled = |template: &'static str| {
            Phrase::filled(Language::ALL.map(|_| template.into()), values.to_vec())
                .with_notation(self.notation)
                .plain(language)
        };
        self.templates(listing, language).map(|(line, template)| (line, filled(template))).collect()
    }

    /// The first of these lines that the listing has.
    pub fn first_of(self, listing: Listing, wanted: &[CodeLine]) -> Option<CodeLine> {
        let has = |&wanted: &CodeLine| self.templates(listing, Language::English).any(|(line, _)| line == wanted);
        wanted.iter().copied().find(has)
    }

    fn templates(self, listing: Listing, language: Language) -> impl Iterator<Item = (CodeLine, &'static str)> {
        let (lines, kind) = (listing.lines(language), self.kind);
        let is_plain = kind == JoinKind::Inner && self.has_key && !self.has_condition;
        let has_meet = lines.iter().any(|&(line, _)| line == CodeLine::Meet);
        let applies = move |line: CodeLine| match line {
            CodeLine::Emit => is_plain || !has_meet,
            CodeLine::Meet | CodeLine::Group => !is_plain,
            CodeLine::Test => self.has_condition,
            CodeLine::Stop => kind.tests_existence(),
            CodeLine::EachUnmatchedLeft | CodeLine::UnmatchedLeft => kind.preserves(Side::Left),
            CodeLine::EachUnmatchedRight | CodeLine::UnmatchedRight => kind.preserves(Side::Right),
            CodeLine::EmitUnmatched | CodeLine::ScanUnmatched | CodeLine::Rest => kind.preserves_either(),
            CodeLine::ScanGroupForUnmatched => kind.preserves(Side::Right) && self.has_condition,
            _ => true,
        };
        let shown = lines.iter().filter(move |&&(line, _)| applies(line));
        shown.map(|&(line, template)| (if line == CodeLine::Meet { CodeLine::Emit } else { line }, template))
    }

    fn values(self) -> [(std::borrow::Cow<'static, str>, Phrase); 5] {
        let test = if self.has_key && !self.has_condition { Code::KeysEqual } else { Code::OnHolds };
        let (emit, unmatched) = match self.kind {
            JoinKind::Inner => (Code::Emit, Code::EmitPadded),
            JoinKind::Left | JoinKind::Right | JoinKind::Full => (Code::FlagAndEmit, Code::EmitPadded),
            JoinKind::Semi => (Code::EmitLeft, Code::EmitLeft),
            JoinKind::Anti => (Code::FlagLeft, Code::EmitLeft),
        };
        let emit_in_full = if emit == Code::FlagAndEmit { Code::FlagAndEmitInFull } else { emit.clone() };
        let null_keys = match Side::BOTH.map(|side| self.kind.preserves(side) && self.kind != JoinKind::Semi) {
            [false, false] => Code::DropNulls,
            [true, false] => Code::DropNullsOf { table: "S" },
            [false, true] => Code::DropNullsOf { table: "R" },
            [true, true] => Code::KeepNulls,
        };
        [
            ("null_keys", null_keys),
            ("test", test),
            ("emit", emit),
            ("emit_in_full", emit_in_full),
            ("unmatched", unmatched),
        ]
        .map(|(slot, words)| (slot.into(), words.phrase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::template::slot_names;

    /// The compiler checks the slots of a message, but not those of a listing. A slot with no value prints “?”.
    #[test]
    fn every_slot_of_every_listing_has_a_value() {
        let dialect =
            Dialect { kind: JoinKind::Inner, has_key: true, has_condition: false, notation: Notation::default() };
        let filled = dialect.values().map(|(slot, _)| slot);
        let sources: [&str; Language::ALL.len()] =
            [include_str!("../text/english/code.rs"), include_str!("../text/korean/code.rs")];
        for source in sources {
            let templates = source.lines().filter_map(|line| line.split_once(" => ")).map(|(_, template)| template);
            let mut slots: Vec<&str> = templates.flat_map(|template| slot_names(template).unwrap()).collect();
            slots.sort_unstable();
            slots.dedup();
            assert!(slots.len() == filled.len() && filled.iter().all(|slot| slots.contains(&&**slot)), "{slots:?}");
        }
    }
}
