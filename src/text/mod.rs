//! Every sentence that a user reads. `english/` declares the messages, an enum for each subject, and `korean/`
//! translates them.

/// Declares an enum of messages with their English templates.
macro_rules! messages {
    ($(#[$doc:meta])* $name:ident { $($variant:ident => $template:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            #[cfg(test)]
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }

        impl $crate::text::Message for $name {
            fn entry(self) -> (&'static $crate::text::Catalogues, usize) {
                const CATALOGUES: $crate::text::Catalogues = [catalogue!($($template)*), $name::KOREAN];
                (&CATALOGUES, self as usize)
            }
        }
    };
}

/// Gives an enum of messages its Korean templates. One that is missing or out of order does not compile.
macro_rules! korean {
    ($name:ident { $($variant:ident => $template:literal,)* }) => {
        impl $crate::text::$name {
            pub(in crate::text) const KOREAN: $crate::text::Catalogue = {
                let mut at = 0;
                let order = [$(Self::$variant,)*];
                while at < order.len() {
                    match order[at] { $(Self::$variant)|* => assert!(order[at] as usize == at, "not in the English order") }
                    at += 1;
                }
                catalogue!($($template)*)
            };
        }
    };
}

macro_rules! catalogue {
    ($($template:literal)*) => {
        $crate::text::Catalogue { joined: concat!($($template),*), lengths: &[$($template.len() as u16),*] }
    };
}

mod english;
mod korean;
mod particle;
mod phrase;

pub use english::*;
pub use phrase::{Catalogue, Catalogues, Fill, Message, Phrase, grouped, hundredths, one_decimal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Korean,
}

impl Language {
    pub const ALL: [Language; 2] = [Language::English, Language::Korean];

    pub fn code(self) -> &'static str {
        match self {
            Language::English => "en",
            Language::Korean => "ko",
        }
    }

    /// The language of a tag such as `ko` or `en-GB`, in any letter case.
    pub fn of_code(tag: &str) -> Option<Language> {
        let code = tag.split('-').next()?;
        Language::ALL.into_iter().find(|language| language.code().eq_ignore_ascii_case(code))
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn a_tag_names_its_language_whatever_its_region_or_case() {
        assert_eq!(["ko", "ko-KR", "KO-kr"].map(Language::of_code), [Some(Language::Korean); 3]);
        assert_eq!(["en", "en-GB"].map(Language::of_code), [Some(Language::English); 2]);
        assert_eq!(["", "kok", "fr-KO"].map(Language::of_code), [None; 3]);
    }
}
