//! One module for each command.

pub mod check;
pub mod compare;
pub mod curve;
pub mod decide;
pub mod examples;
pub mod fit;
pub mod new;
pub mod path;
pub mod play;
pub mod report;
pub mod sim;
pub mod tree;
pub mod tune;
pub mod tutorial;

use std::{
    fmt::Display,
    io::{self, BufWriter, Stdout, Write},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use crate::failure::Failure;

/// Standard output, whose closing is not a panic.
pub struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        writeln!(self.0, "{text}").map_err(Failure::Output)
    }

    fn json(&mut self, object: &impl Serialize) -> Result<(), Failure> {
        serde_json::to_writer(&mut self.0, object).map_err(|error| Failure::Output(error.into()))?;
        self.line("")
    }

    fn either(&mut self, is_json: bool, result: &(impl Serialize + Display)) -> Result<(), Failure> {
        if is_json { self.json(result) } else { self.line(result) }
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.0.flush().map_err(Failure::Output)
    }
}

/// On standard error, and only if that is a terminal.
fn progress(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}

/// Reads `NAME=N` from the command line.
fn assignment(text: &str) -> Result<(String, f32), &'static str> {
    let parsed = text
        .split_once('=')
        .and_then(|(name, number)| Some((name.trim().to_owned(), number.trim().parse().ok()?)));
    parsed.ok_or("write a name and a number, like health=40, with spaces between several")
}

/// Reads `CONTENDER=FILE` from the command line.
fn swap(text: &str) -> Result<(String, String), &'static str> {
    let (contender, file) =
        text.split_once('=').ok_or("write a contender's name and a file, like tree=mine.tree.ron")?;
    Ok((contender.to_owned(), crate::files::tidy(file)))
}

/// Reads a length of time from the command line.
fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    match text.parse::<f64>() {
        Ok(seconds) if (0.0..=YEAR).contains(&seconds) => Ok(Duration::from_secs_f64(seconds.abs())),
        _ => Err("write a number of seconds, from 0 up to a year".to_owned()),
    }
}
