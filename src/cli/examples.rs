//! `examples`

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::PathBuf,
};

use serde::Deserialize;

use super::{Failure, output::Output};
use crate::{
    file::{Diagnostic, MAX_TABLE_BYTES, Source},
    scenario::Files,
};

#[derive(clap::Args)]
pub struct Options {
    /// Written by `ganas sim --trace FILE --trace-inputs`
    trace: PathBuf,
    /// The bot to imitate, by its name
    #[arg(long, value_name = "NAME")]
    bot: String,
}

#[derive(Deserialize)]
struct TraceLine {
    bots: Vec<TracedBot>,
}

#[derive(Deserialize)]
struct TracedBot {
    name: String,
    /// `None` while the bot is dead, or between two actions.
    node: Option<String>,
    /// A value of `None` stands for NaN, which JSON cannot hold.
    #[serde(default)]
    inputs: BTreeMap<String, Option<f32>>,
    #[serde(default)]
    candidates: BTreeMap<String, Option<f32>>,
}

/// The table to print. Its header names every candidate in the trace, so no row can be printed until the end.
#[derive(Default)]
struct ExampleTable {
    titles: Vec<String>,
    known_titles: BTreeSet<String>,
    rows: Vec<ExampleRow>,
}

struct ExampleRow {
    /// A value for each title that was known when the row was added.
    values: Vec<Option<f32>>,
    running: String,
    expect: String,
}

impl ExampleTable {
    fn add(&mut self, bot: &TracedBot, running: String, expect: String) {
        for title in bot.inputs.keys().chain(bot.candidates.keys()) {
            if !self.known_titles.contains(title) {
                self.known_titles.insert(title.clone());
                self.titles.push(title.clone());
            }
        }
        let value_under = |title: &String| {
            let value = bot.inputs.get(title).or(bot.candidates.get(title))?;
            Some(value.unwrap_or(f32::NAN))
        };
        let values = self.titles.iter().map(value_under).collect();
        self.rows.push(ExampleRow { values, running, expect });
    }

    fn write(self, output: &mut Output) -> Result<(), Failure> {
        let mut writer = csv::Writer::from_writer(output.writer());
        let header = self.titles.iter().map(String::as_str).chain(["running", "expect"]);
        writer.write_record(header).map_err(output_failure)?;
        for mut row in self.rows {
            row.values.resize(self.titles.len(), None);
            let cells =
                row.values.iter().map(|value| value.map(|value| value.to_string()).unwrap_or_default());
            writer.write_record(cells.chain([row.running, row.expect])).map_err(output_failure)?;
        }
        writer.flush().map_err(Failure::Output)
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still recognised.
fn output_failure(error: csv::Error) -> Failure {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => Failure::Output(cause),
        other => Failure::Output(io::Error::other(format!("{other:?}"))),
    }
}

/// Reads a trace a line at a time, since it can be gigabytes.
struct TraceReader<'a> {
    path: &'a str,
    file: BufReader<File>,
    /// The number of the last line that was read, counted from 1.
    line_number: usize,
}

impl TraceReader<'_> {
    /// The next line that is not blank.
    fn next_line(&mut self) -> Result<Option<TraceLine>, Diagnostic> {
        let path = self.path;
        loop {
            let mut bytes = Vec::new();
            let read = self.file.by_ref().take(MAX_TABLE_BYTES).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| unreadable(path, &cause))? == 0 {
                return Ok(None);
            }
            self.line_number += 1;

            let line = Source::decode(path, &bytes)?;
            if line.text().trim().is_empty() {
                continue;
            }
            return serde_json::from_str(line.text()).map(Some).map_err(|cause| {
                let message =
                    format!("line {} of {path} is not a line of a trace: {cause}", self.line_number);
                Diagnostic::error(path, message).with_help("write one with `ganas sim --trace`")
            });
        }
    }
}

fn unreadable(path: &str, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(path, format!("cannot read {path}: {cause}"))
}

pub(super) fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let path = Files::tidy(&options.trace);
    let file =
        File::open(&options.trace).map_err(|cause| unreadable(&path, &cause).with_help("check the path"))?;
    let mut trace = TraceReader { path: &path, file: BufReader::new(file), line_number: 0 };

    let mut table = ExampleTable::default();
    let mut bot_names = BTreeSet::new();
    let mut last_node = String::new();
    while let Some(line) = trace.next_line()? {
        // The names are for an error that only a trace with no examples gets. Bots may appear in any line.
        if table.rows.is_empty() {
            bot_names.extend(line.bots.iter().map(|bot| bot.name.clone()));
        }
        let Some(bot) = line.bots.iter().find(|bot| bot.name == options.bot) else { continue };
        let running = std::mem::replace(&mut last_node, bot.node.clone().unwrap_or_default());
        if let Some(node) = &bot.node
            && !bot.inputs.is_empty()
        {
            table.add(bot, running, node.clone());
        }
    }

    if !table.rows.is_empty() {
        return table.write(output);
    }
    if bot_names.contains(&options.bot) {
        let error = Diagnostic::error(&path, format!("{path} has no inputs"));
        return Err(error.with_help("write it again with --trace-inputs").into());
    }
    let error = Diagnostic::error(&path, format!("there is no bot {:?}", options.bot));
    Err(error.with_choices("the bots are", &options.bot, bot_names.iter().map(String::as_str)).into())
}
