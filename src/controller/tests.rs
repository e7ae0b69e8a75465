mod agreement;
pub(crate) mod generator;
mod lint;
mod machines;
mod rules;
mod why;
