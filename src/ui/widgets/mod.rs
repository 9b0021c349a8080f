//! The controls and pictures that the views share. They know nothing of the page's state.

mod copy;
mod delete;
mod field;
pub mod icon;
mod labelled;
mod mover;
mod number;
mod optional;
mod picture;
mod select;
mod shape;
mod svg;

pub use copy::CopyButton;
pub use delete::DeleteButton;
pub use field::{Field, When};
pub use icon::{Icon, IconButton};
pub use labelled::{Labelled, LabelledValue, Switch, subscripted};
pub use number::{LabelledNumber, NumberField, Stepper};
pub use optional::{OptionalField, OptionalNumber, Unit};
pub use picture::{Picture, use_size};
pub use select::{Chooser, Select};
pub use svg::Svg;
