//! A textbook's letters for pages, rows and frames. A template refers to a letter by the default textbook's letter, as
//! in `{$M}`.

const LETTER_SLOTS: [&str; 5] = ["$M", "$N", "$m", "$n", "$B"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letters {
    pub left_pages: &'static str,
    pub right_pages: &'static str,
    pub left_rows: &'static str,
    pub right_rows: &'static str,
    pub frames: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    pub letters: Letters,
    pub has_output_frame: bool,
}

impl Default for Letters {
    fn default() -> Letters {
        Letters { left_pages: "M", right_pages: "N", left_rows: "m", right_rows: "n", frames: "B" }
    }
}

impl Default for Notation {
    fn default() -> Notation {
        Notation { letters: Letters::default(), has_output_frame: true }
    }
}

impl Notation {
    /// Returns the text for a `$` slot. `$room` is the number of frames for a block or a hash table, and `$refill` is
    /// the number for a hash table that is refilled.
    pub fn symbol(self, slot: &str) -> Option<String> {
        let (letters, output) = (self.letters, u32::from(self.has_output_frame));
        Some(match slot {
            "$M" => letters.left_pages.to_owned(),
            "$N" => letters.right_pages.to_owned(),
            "$m" => letters.left_rows.to_owned(),
            "$n" => letters.right_rows.to_owned(),
            "$B" => letters.frames.to_owned(),
            "$room" => format!("{} − {}", letters.frames, 1 + output),
            "$refill" => format!("{} − {}", letters.frames, 2 + output),
            _ => return None,
        })
    }

    /// Replaces each `{$M}` and the like in a slide's Markdown.
    pub fn fill(self, text: &str) -> String {
        // In Markdown, the bars of |R| would end a table's cell, so a sign that looks the same takes their place.
        let symbol = |slot: &str| self.symbol(slot).unwrap_or_default().replace('|', "∣");
        LETTER_SLOTS.iter().fold(text.to_owned(), |text, slot| text.replace(&format!("{{{slot}}}"), &symbol(slot)))
    }

    /// The position of the first underscore that belongs to one of the letters, such as `b_r`, and not to a longer name.
    pub fn find_subscript(self, text: &str) -> Option<usize> {
        let is_in_name = |sign: char| sign.is_ascii_alphabetic() || sign == '_';
        text.match_indices('_').map(|(at, _)| at).find(|&at| {
            let start = text[..at].trim_end_matches(is_in_name).len();
            let end = text.len() - text[at..].trim_start_matches(is_in_name).len();
            LETTER_SLOTS.iter().any(|slot| self.symbol(slot).as_deref() == Some(&text[start..end]))
        })
    }
}

/// Splits a text at each subscript, as in `b_r`. Each item is a subscript letter and the text that follows it. The
/// first item has no subscript.
pub fn subscripts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut pieces = text.split('_');
    let first = pieces.next().map(|first| ("", first));
    first.into_iter().chain(pieces.map(|piece| piece.split_at(piece.chars().next().map_or(0, char::len_utf8))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_letter_of_the_textbook_has_a_subscript() {
        let notation = Notation { letters: Letters { left_pages: "b_r", ..Letters::default() }, ..Notation::default() };
        let found =
            ["2b_r + 1", "b_r입니다", "job_r", "b_rows", "user_id, b_r"].map(|text| notation.find_subscript(text));
        assert_eq!(found, [Some(2), Some(1), None, None, Some(10)]);
        assert_eq!(notation.fill("${$M}·{$N}$, {M}"), "$b_r·N$, {M}");
    }
}
