mod agreement;
mod dither;
pub(crate) mod generator;
mod lint;
mod machines;
mod rules;
mod test_bot;
mod why;
