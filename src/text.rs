//! The language of the text that the editor shows.
//!
//! English is written in the code, inside [`t`] or [`tr!`]. Its translation is the Fluent message whose id is its
//! first ten words. The language is set only while the editor draws, so commands, logs and files stay in English.

#[cfg(feature = "editor")]
mod spanish;
#[cfg(all(test, feature = "editor"))]
mod tests;

use std::{cell::Cell, fmt::Display};

use serde::{Deserialize, Serialize};

/// A language that the editor speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Spanish.
    Spanish,
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
}

impl Language {
    pub(crate) fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Spanish => "Español",
        }
    }

    /// Runs a function in which this thread's text is in this language.
    pub(crate) fn speak<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(self);
        let result = work();
        CURRENT.set(outer);
        result
    }
}

/// Translates a fixed text of the editor's. Never give it a user's text, such as the name of a node.
pub(crate) fn t(english: &str) -> &str {
    #[cfg(feature = "editor")]
    if CURRENT.get() == Language::Spanish {
        return spanish::fixed(english).unwrap_or(english);
    }
    english
}

/// The translation of a text with named values in it, or `None` if it is to stay in English.
#[cfg_attr(not(feature = "editor"), expect(unused_variables))]
pub(crate) fn translate(english: &str, values: &[(&str, &dyn Display)]) -> Option<String> {
    #[cfg(feature = "editor")]
    if CURRENT.get() == Language::Spanish {
        return spanish::filled(english, values);
    }
    None
}

/// Like `format!`, in the current language. Each value must be listed, as `name` or as `name = value`.
macro_rules! tr {
    ($english:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        match ($(&$crate::text::tr!(@value $name $(= $value)?),)+) {
            ($($name,)+) => $crate::text::translate($english, &[$((stringify!($name), $name)),+])
                .unwrap_or_else(|| format!($english, $($name = $name),+)),
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident = $value:expr) => { $value };
}
pub(crate) use tr;
