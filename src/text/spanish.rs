//! The Spanish messages, read by Fluent.

use std::{collections::HashMap, fmt::Display, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};

pub(super) const MESSAGES: &str = include_str!("es.ftl");
const WORDS_IN_AN_ID: usize = 10;

static BUNDLE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let mut bundle = FluentBundle::new_concurrent(vec!["es".parse().expect("that is a language's tag")]);
    // egui's fonts draw the marks that isolate right-to-left text as boxes.
    bundle.set_use_isolating(false);
    let messages = FluentResource::try_new(MESSAGES.to_owned()).expect("es.ftl is valid Fluent");
    bundle.add_resource(messages).expect("es.ftl has no id twice");
    bundle
});

/// The messages that take no values, by id.
static FIXED: LazyLock<HashMap<&str, String>> =
    LazyLock::new(|| ids().filter_map(|id| Some((id, format(id, None)?))).collect());

pub(super) fn ids() -> impl Iterator<Item = &'static str> {
    let unindented = MESSAGES.lines().filter(|line| line.starts_with(char::is_alphabetic));
    unindented.filter_map(|line| Some(line.split_once(" =")?.0))
}

pub(super) fn id_of(english: &str) -> String {
    let words = english.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(WORDS_IN_AN_ID).collect::<Vec<_>>().join("-")
}

fn format(id: &str, values: Option<&FluentArgs>) -> Option<String> {
    let mut errors = Vec::new();
    let text = BUNDLE.format_pattern(BUNDLE.get_message(id)?.value()?, values, &mut errors);
    errors.is_empty().then(|| text.into_owned())
}

pub(super) fn fixed(english: &str) -> Option<&'static str> {
    let spanish = FIXED.get(id_of(english).as_str()).map(String::as_str);
    #[cfg(test)]
    assert!(spanish.is_some() || english.is_empty(), "es.ftl lacks {english:?}");
    spanish
}

pub(super) fn filled(english: &str, values: &[(&str, &dyn Display)]) -> Option<String> {
    let values: FluentArgs = values.iter().map(|(name, value)| (*name, value.to_string())).collect();
    let spanish = format(&id_of(english), Some(&values));
    #[cfg(test)]
    assert!(spanish.is_some(), "es.ftl lacks {english:?}, or names a value that it does not have");
    spanish
}
