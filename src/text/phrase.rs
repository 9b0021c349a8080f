//! A message with its values, and how a template turns it into text.
//!
//! In a template `{0}` is the first value and `*...*` is emphasis. `{0:row/rows}` is a count followed by the noun that
//! agrees with it, and `{0~이/가}` is the Korean particle that agrees with the value. Values are never read as markup.

use super::{Language, particle};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::rc::Rc;

/// The templates of one enum in one language, end to end, which downloads smaller than a table of slices.
#[derive(Debug, PartialEq)]
pub struct Catalogue {
    pub joined: &'static str,
    pub lengths: &'static [u16],
}

pub type Catalogues = [Catalogue; Language::ALL.len()];

impl Catalogue {
    fn template(&self, index: usize) -> &'static str {
        let start: usize = self.lengths[..index].iter().map(|&length| usize::from(length)).sum();
        &self.joined[start..start + usize::from(self.lengths[index])]
    }
}

/// A message that is not yet in any one language.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase(Rc<([&'static str; Language::ALL.len()], Vec<Value>)>);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Phrase(Phrase),
}

/// A phrase leaves the worker as its text in each language.
impl Serialize for Phrase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.plain(Language::English), self.plain(Language::Korean)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Phrase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Phrase, D::Error> {
        let (english, korean): (String, String) = Deserialize::deserialize(deserializer)?;
        Ok(Phrase::new(["{0}", "{1}"], &[&english, &korean]))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub text: String,
    pub strong: bool,
}

pub trait Message: Copy {
    fn entry(self) -> (&'static Catalogues, usize);

    fn text(self, language: Language) -> &'static str {
        let (catalogues, index) = self.entry();
        catalogues[language as usize].template(index)
    }

    fn with(self, values: &[&dyn Fill]) -> Phrase {
        Phrase::of(self.entry(), values)
    }

    fn phrase(self) -> Phrase {
        self.with(&[])
    }
}

impl Phrase {
    fn new(templates: [&'static str; Language::ALL.len()], values: &[&dyn Fill]) -> Phrase {
        Phrase(Rc::new((templates, values.iter().map(|value| value.fill()).collect())))
    }

    fn of(([english, korean], index): (&Catalogues, usize), values: &[&dyn Fill]) -> Phrase {
        Phrase::new([english.template(index), korean.template(index)], values)
    }

    /// Notation that is the same in every language, such as a formula.
    pub fn notation(template: &'static str, values: &[&dyn Fill]) -> Phrase {
        Phrase::new([template; Language::ALL.len()], values)
    }

    /// This sentence, then another.
    pub fn then(self, next: Phrase) -> Phrase {
        Phrase::notation("{0} {1}", &[&self, &next])
    }

    pub fn plain(&self, language: Language) -> String {
        self.spans(language).iter().map(|span| span.text.as_str()).collect()
    }

    pub fn spans(&self, language: Language) -> Vec<Span> {
        let mut spans = Vec::new();
        self.write(language, false, &mut spans);
        spans
    }

    fn write(&self, language: Language, mut strong: bool, spans: &mut Vec<Span>) {
        let mut rest: &str = self.0.0[language as usize];
        while let Some(at) = rest.find(['{', '*']) {
            append(spans, &rest[..at], strong);
            if rest[at..].starts_with('*') {
                strong = !strong;
                rest = &rest[at + 1..];
            } else {
                let (slot, after) = rest[at + 1..].split_once('}').expect("templates close their slots");
                self.write_slot(slot, language, strong, spans);
                rest = after;
            }
        }
        append(spans, rest, strong);
    }

    fn write_slot(&self, slot: &str, language: Language, strong: bool, spans: &mut Vec<Span>) {
        let value = &self.0.1[usize::from(slot.as_bytes()[0] - b'0')];
        match (value, slot.as_bytes().get(1)) {
            (_, Some(b'~')) => append(spans, particle::agreeing(&value.plain(language), &slot[2..]), strong),
            (_, Some(_)) => {
                let (one, many) = slot[2..].split_once('/').expect("a noun has two forms");
                let count = value.plain(language);
                append(spans, &format!("{count} {}", if count == "1" { one } else { many }), strong);
            }
            (Value::Text(text), None) => append(spans, text, strong),
            (Value::Phrase(phrase), None) => phrase.write(language, strong, spans),
        }
    }
}

impl Value {
    pub fn plain(&self, language: Language) -> String {
        match self {
            Value::Text(text) => text.clone(),
            Value::Phrase(phrase) => phrase.plain(language),
        }
    }
}

fn append(spans: &mut Vec<Span>, text: &str, strong: bool) {
    match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.strong == strong => last.text.push_str(text),
        _ => spans.push(Span { text: text.to_owned(), strong }),
    }
}

/// What can stand in a template's slot.
pub trait Fill {
    fn fill(&self) -> Value;
}

impl Fill for Phrase {
    fn fill(&self) -> Value {
        Value::Phrase(self.clone())
    }
}

impl Fill for String {
    fn fill(&self) -> Value {
        Value::Text(self.clone())
    }
}

impl Fill for &str {
    fn fill(&self) -> Value {
        Value::Text((*self).to_owned())
    }
}

macro_rules! fill_with_counts {
    ($($count:ty),*) => {$(
        impl Fill for $count {
            fn fill(&self) -> Value {
                Value::Text(grouped(*self as i64))
            }
        }
    )*};
}
fill_with_counts!(u8, u32, u64, usize, i32, i64);

/// A count with its thousands set apart.
pub fn grouped(count: i64) -> String {
    let digits = count.unsigned_abs().to_string();
    let mut text = String::from(if count < 0 { "−" } else { "" });
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Rounded as by hand, where the formatter alone would take 2.25 to 2.2.
pub fn one_decimal(number: f64) -> String {
    format!("{:.1}", (number * 10.0).round() / 10.0)
}

/// A count of hundredths, with as few decimals as it needs.
pub fn hundredths(count: u64) -> String {
    let number = format!("{}.{:02}", count / 100, count % 100);
    number.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_never_read_as_markup() {
        let phrase = Phrase::notation("*{0}* in {1:page/pages}", &[&"*{1}", &1_000u32]);
        let spans = phrase.spans(Language::English);
        assert_eq!(spans[0], Span { text: "*{1}".into(), strong: true });
        assert_eq!(spans[1], Span { text: " in 1,000 pages".into(), strong: false });
    }

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(Phrase::notation("{0:row/rows}", &[&1u32]).plain(Language::English), "1 row");
        assert_eq!(grouped(-1_234_567), "−1,234,567");
        assert_eq!([2.0 / 3.0, 2.25, 3.0].map(one_decimal), ["0.7", "2.3", "3.0"]);
        assert_eq!([1_000, 220, 5].map(hundredths), ["10", "2.2", "0.05"]);
    }
}
