//! The trace: a line of JSON for each 0.1 s of a run.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;
use serde::Serialize;

use super::files::{cannot_write, check_output};
use crate::{
    controller::Inspection,
    file::{Diagnostic, LineFile},
    plugin::{Bot, inspect, name_of, world_position},
};

/// The file that `--trace` writes. It is a resource of the run's world.
///
/// A game that [writes its own lines](super::Scenario::writes_trace) does so between
/// `GanasSystems::Decide` and `GanasSystems::Act`, where a bot's inputs are those that it decided on.
#[derive(Resource, Debug)]
pub struct Trace {
    path: PathBuf,
    /// The first failure ends the writing, and is reported when the trace is closed.
    file: io::Result<LineFile>,
    has_inputs: bool,
}

/// A bot's part of a line: its name, its position and its node.
#[derive(Debug, Serialize)]
pub struct TracedBot {
    name: String,
    #[serde(flatten)]
    position: Option<Position>,
    node: Option<String>,
    #[serde(flatten)]
    inputs: Option<TracedInputs>,
}

#[derive(Debug, Serialize)]
struct Position {
    x: f32,
    y: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    z: Option<f32>,
}

/// What `--trace-inputs` adds for a bot: its inputs and its nodes' values.
#[derive(Debug, Default, Serialize)]
pub struct TracedInputs {
    inputs: BTreeMap<String, f32>,
    /// The inputs of each candidate target, under `INPUT@NUMBER`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    candidates: BTreeMap<String, f32>,
    values: BTreeMap<String, f32>,
}

impl Trace {
    /// The game time between two lines.
    pub const INTERVAL: Duration = Duration::from_millis(100);

    /// Starts a trace, whose first line replaces the file. With `has_inputs`, each bot's inputs and its nodes'
    /// values are written too.
    pub fn create(path: &Path, has_inputs: bool) -> Result<Self, Diagnostic> {
        check_output(path)?;
        Ok(Self { path: path.to_owned(), file: Ok(LineFile::replacing(path)), has_inputs })
    }

    /// Ends the world's trace, if it has one, and reports a failure to write any of it.
    pub fn close(world: &mut World) -> Result<(), Diagnostic> {
        let Some(Self { path, file, .. }) = world.remove_resource() else { return Ok(()) };
        file.and_then(LineFile::close).map_err(|cause| cannot_write(&path, cause))
    }

    /// Whether a line is due in the step that ends at this time.
    pub fn is_due(time: &Time) -> bool {
        let intervals_until = |moment: Duration| moment.as_nanos() / Self::INTERVAL.as_nanos();
        intervals_until(time.elapsed()) > intervals_until(time.elapsed() - time.delta())
    }

    /// Describes a bot. Its `z` is left out if that is 0.
    pub fn bot(&self, world: &mut World, bot: Entity) -> TracedBot {
        let position = world_position(world, bot).map(|position| {
            let [x, y, z] = position.to_array();
            Position { x, y, z: (z != 0.0).then_some(z) }
        });
        TracedBot {
            name: name_of(world, bot),
            position,
            node: world.get::<Bot>(bot).and_then(Bot::activity).map(str::to_owned),
            inputs: self.inputs(world, bot),
        }
    }

    /// Reads a bot's inputs and its nodes' values, if the trace is to have them.
    pub fn inputs(&self, world: &mut World, bot: Entity) -> Option<TracedInputs> {
        self.has_inputs.then(|| inspect(world, bot).as_ref().map(TracedInputs::of).unwrap_or_default())
    }

    /// Writes one line.
    pub fn write(&mut self, line: &impl Serialize) {
        let Ok(file) = &mut self.file else { return };
        if let Err(error) = file.write(line) {
            self.file = Err(error);
        }
    }
}

impl TracedInputs {
    fn of(inspection: &Inspection) -> Self {
        let inputs = inspection.inputs();
        let mut traced = Self::default();
        for input in inputs.brain().inputs() {
            let name = input.name();
            let column = inputs.column(name).unwrap_or_default();
            if input.of().is_some() {
                let numbered = column.iter().zip(1_usize..);
                traced
                    .candidates
                    .extend(numbered.map(|(value, number)| (format!("{name}@{number}"), *value)));
            } else if let Some(value) = column.first() {
                traced.inputs.insert(name.to_owned(), *value);
            }
        }
        let explanation = inspection.explanation();
        for node in inputs.brain().nodes() {
            if let Some(value) = explanation.value(node) {
                traced.values.insert(node.path().to_owned(), value);
            }
        }
        traced
    }
}

/// Writes the standard line, which lists every bot.
pub(super) fn write_standard_line(world: &mut World) {
    #[derive(Serialize)]
    struct Line {
        t: f64,
        bots: Vec<TracedBot>,
    }

    let time = world.resource::<Time>();
    if !Trace::is_due(time) {
        return;
    }
    let t = time.elapsed().as_millis() as f64 / 1000.0;
    world.try_resource_scope(|world, mut trace: Mut<Trace>| {
        let bots = super::activity::bots_in_order(world);
        let bots = bots.into_iter().map(|bot| trace.bot(world, bot)).collect();
        trace.write(&Line { t, bots });
    });
}
