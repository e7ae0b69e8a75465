mod agreement;
pub(crate) mod generator;
mod lint;
mod rules;
mod why;
