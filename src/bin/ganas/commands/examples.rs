//! `ganas examples`

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

use ganas::file::{Diagnostic, MAX_TABLE_BYTES, Source};
use serde::Deserialize;

use super::Output;
use crate::{failure::Failure, files};

#[derive(clap::Args)]
pub struct Options {
    /// Written by `ganas sim --trace FILE --trace-inputs`
    trace: PathBuf,
    /// The bot to imitate, by its name
    #[arg(long, value_name = "NAME")]
    bot: String,
}

#[derive(Deserialize)]
struct Line {
    bots: Vec<BotLine>,
}

#[derive(Deserialize)]
struct BotLine {
    name: String,
    node: Option<String>,
    /// JSON has no NaN.
    #[serde(default)]
    inputs: BTreeMap<String, Option<f32>>,
    #[serde(default)]
    candidates: BTreeMap<String, Option<f32>>,
}

/// The header names every candidate that any line has, so the rows wait until the trace has been read.
#[derive(Default)]
struct Rows {
    titles: Vec<String>,
    /// With the node that was running, and the one that won. A row ends at the last title that was known by then.
    rows: Vec<(Vec<Option<f32>>, [String; 2])>,
}

impl Rows {
    fn add(&mut self, bot: &BotLine, nodes: [String; 2]) {
        for title in bot.inputs.keys().chain(bot.candidates.keys()) {
            if !self.titles.contains(title) {
                self.titles.push(title.clone());
            }
        }
        let value =
            |title: &String| Some(bot.inputs.get(title).or(bot.candidates.get(title))?.unwrap_or(f32::NAN));
        self.rows.push((self.titles.iter().map(value).collect(), nodes));
    }

    fn write(self, output: &mut Output) -> Result<(), Failure> {
        let mut table = csv::Writer::from_writer(&mut output.0);
        let closed = |cause: csv::Error| match cause.into_kind() {
            csv::ErrorKind::Io(cause) => Failure::Output(cause),
            other => Failure::Output(std::io::Error::other(format!("{other:?}"))),
        };
        table
            .write_record(self.titles.iter().map(String::as_str).chain(["running", "expect"]))
            .map_err(closed)?;
        for (mut values, nodes) in self.rows {
            values.resize(self.titles.len(), None);
            let cells = values.iter().map(|value| value.map(|value| value.to_string()).unwrap_or_default());
            table.write_record(cells.chain(nodes)).map_err(closed)?;
        }
        table.flush().map_err(Failure::Output)
    }
}

/// Line by line, since a trace can be gigabytes.
pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let path = files::tidy(&options.trace);
    let error = |message: String| Diagnostic::error(&path, message);
    let mut trace = BufReader::new(
        File::open(&options.trace)
            .map_err(|cause| error(format!("cannot read {path}: {cause}")).with_help("check the path"))?,
    );
    let mut table = Rows::default();
    let mut names = BTreeSet::new();
    let mut running = String::new();
    for number in 1.. {
        let mut bytes = Vec::new();
        let length = trace
            .by_ref()
            .take(MAX_TABLE_BYTES)
            .read_until(b'\n', &mut bytes)
            .map_err(|cause| error(format!("cannot read {path}: {cause}")))?;
        let text = Source::decode(&path, &bytes)?;
        if length == 0 {
            break;
        } else if text.text().trim().is_empty() {
            continue;
        }
        let line: Line = serde_json::from_str(text.text()).map_err(|cause| {
            error(format!("line {number} of {path} is not a line of a trace: {cause}"))
                .with_help("write one with `ganas sim --trace`")
        })?;
        names.extend(line.bots.iter().filter(|_| number == 1).map(|bot| bot.name.clone()));
        let Some(bot) = line.bots.into_iter().find(|bot| bot.name == options.bot) else { continue };
        let before = std::mem::replace(&mut running, bot.node.clone().unwrap_or_default());
        // With no node it is dead, or between two actions.
        let Some(node) = bot.node.clone().filter(|_| !bot.inputs.is_empty()) else { continue };
        table.add(&bot, [before, node]);
    }
    match (table.rows.is_empty(), names.contains(&options.bot)) {
        (false, _) => table.write(output),
        (true, true) => {
            Err(error(format!("{path} has no inputs")).with_help("write it again with --trace-inputs").into())
        }
        (true, false) => Err(error(format!("there is no bot {:?}", options.bot))
            .with_choices("the bots are", &options.bot, names.iter().map(String::as_str))
            .into()),
    }
}
