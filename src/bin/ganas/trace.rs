//! The trace: a line of JSON for each 0.1 s.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
    time::Duration,
};

use bevy::prelude::*;
use ganas::{file::Diagnostic, prelude::*};
use serde::Serialize;

/// A trace has a line this often, so a step must divide it.
pub const TRACE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Resource)]
pub struct Trace {
    path: String,
    /// The first failure ends the writing, and is reported at the close.
    file: io::Result<BufWriter<File>>,
    with_inputs: bool,
}

#[derive(Serialize, Default)]
pub struct Reasons {
    inputs: BTreeMap<String, f32>,
    /// As `INPUT@NUMBER`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    candidates: BTreeMap<String, f32>,
    values: BTreeMap<String, f32>,
}

/// A bot that goes on foot.
#[derive(Serialize)]
pub struct BotLine {
    name: String,
    x: f32,
    y: f32,
    node: Option<String>,
    #[serde(flatten)]
    reasons: Option<Reasons>,
}

fn cannot_write(path: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(path, format!("cannot write {path}: {error}"))
        .with_help("choose another place for the trace")
}

impl Trace {
    pub fn create(path: &Path, with_inputs: bool) -> Result<Self, Diagnostic> {
        let name = path.to_string_lossy().into_owned();
        let file = crate::files::create_output(path)?;
        Ok(Self { path: name, file: Ok(BufWriter::new(file)), with_inputs })
    }

    /// Ends the world's trace, if it has one, and says whether all of it was written.
    pub fn close(world: &mut World) -> Result<(), Diagnostic> {
        let Some(Self { path, file, .. }) = world.remove_resource() else { return Ok(()) };
        file.map(drop).map_err(|error| cannot_write(&path, &error))
    }

    /// A bot's inputs and its nodes' values, if the trace is to have them.
    pub fn reasons(&self, world: &mut World, bot: Entity) -> Option<Reasons> {
        self.with_inputs
            .then(|| inspect(world, bot).map(|inspection| reasons(&inspection)).unwrap_or_default())
    }

    pub fn bot_line(&self, world: &mut World, bot: Entity) -> Option<BotLine> {
        let reasons = self.reasons(world, bot);
        let [x, y] = world.get::<Transform>(bot)?.translation.xy().into();
        let node = world.get::<Bot>(bot).and_then(Bot::activity).map(str::to_owned);
        Some(BotLine { name: world.get::<Name>(bot)?.to_string(), x, y, node, reasons })
    }

    pub fn write(&mut self, line: &impl Serialize) {
        let Ok(file) = &mut self.file else { return };
        let written = serde_json::to_writer(&mut *file, line).map_err(io::Error::from);
        // Flushed line by line, so that the trace of a running window can be followed.
        if let Err(error) = written.and_then(|()| writeln!(file)).and_then(|()| file.flush()) {
            self.file = Err(error);
        }
    }
}

fn reasons(inspection: &Inspection) -> Reasons {
    let inputs = inspection.inputs();
    let explanation = inspection.explanation();
    let own = inputs.brain().inputs().iter().filter(|input| input.of().is_none());
    let candidates = inputs.brain().inputs().iter().filter(|input| input.of().is_some()).flat_map(|input| {
        let column = (1..).zip(inputs.column(input.name()).unwrap_or_default());
        column.map(|(number, value): (usize, _)| (format!("{}@{number}", input.name()), *value))
    });
    let nodes = inputs.brain().nodes().iter();
    Reasons {
        inputs: own
            .filter_map(|input| Some((input.name().to_owned(), inputs.column(input.name())?[0])))
            .collect(),
        candidates: candidates.collect(),
        values: nodes.filter_map(|node| Some((node.path().to_owned(), explanation.value(node)?))).collect(),
    }
}
