//! Every sentence that a user reads. `english/` declares the messages, an enum for each subject.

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
            fn text(self, language: $crate::text::Language) -> &'static str {
                match language {
                    $crate::text::Language::English => match self { $($name::$variant => $template,)* },
                }
            }
        }
    };
}

mod english;
mod particle;
mod phrase;

pub use english::*;
pub use phrase::{Fill, Message, Phrase, grouped, tenths};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
}

impl Language {
    pub const ALL: [Language; 1] = [Language::English];
}
