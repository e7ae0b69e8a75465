//! The trace: a line of JSON for each 0.1 s.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use bevy::prelude::*;
use ganas::{file::Diagnostic, prelude::*};
use serde::Serialize;

use super::{
    Stage,
    health::Health,
    journal::{Event, Journal},
    map::TRACE_INTERVAL,
    player::Player,
};

#[derive(Resource)]
pub struct Trace {
    path: String,
    /// The first failure ends the writing, and is reported at the close.
    file: io::Result<BufWriter<File>>,
    with_inputs: bool,
}

#[derive(Serialize)]
struct Line {
    t: f64,
    player: Option<PlayerLine>,
    bots: Vec<BotLine>,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct PlayerLine {
    x: f32,
    y: f32,
    size: f32,
}

#[derive(Serialize)]
struct BotLine {
    name: String,
    x: f32,
    y: f32,
    node: Option<String>,
    health: f32,
    #[serde(flatten)]
    reasons: Option<Reasons>,
}

#[derive(Serialize, Default)]
struct Reasons {
    inputs: BTreeMap<String, f32>,
    values: BTreeMap<String, f32>,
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

    fn write(&mut self, line: &Line) {
        let Ok(file) = &mut self.file else { return };
        let written = serde_json::to_writer(&mut *file, line).map_err(io::Error::from);
        // Flushed line by line, so that the trace of a running window can be followed.
        if let Err(error) = written.and_then(|()| writeln!(file)).and_then(|()| file.flush()) {
            self.file = Err(error);
        }
    }
}

/// Runs between deciding and acting, so that a line's inputs are those that its nodes won on.
pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Journal>().events);
    let Some(with_inputs) = world.get_resource::<Trace>().map(|trace| trace.with_inputs) else { return };
    let stage = world.resource::<Stage>();
    let player = world.get::<Transform>(stage.player).zip(world.get::<Player>(stage.player));
    let player =
        player.map(|(at, player)| PlayerLine { x: at.translation.x, y: at.translation.y, size: player.size });
    let bots = stage.bots.clone().into_iter().filter_map(|bot| bot_line(world, bot, with_inputs)).collect();
    world.resource_mut::<Trace>().write(&Line { t: now.as_millis() as f64 / 1000.0, player, bots, events });
}

fn bot_line(world: &mut World, bot: Entity, with_inputs: bool) -> Option<BotLine> {
    let reasons =
        with_inputs.then(|| inspect(world, bot).map(|inspection| reasons(&inspection)).unwrap_or_default());
    let [x, y] = world.get::<Transform>(bot)?.translation.xy().into();
    let node = world.get::<Bot>(bot).and_then(Bot::activity).map(str::to_owned);
    Some(BotLine {
        name: world.get::<Name>(bot)?.to_string(),
        x,
        y,
        node,
        health: world.get::<Health>(bot)?.0,
        reasons,
    })
}

fn reasons(inspection: &Inspection) -> Reasons {
    let (inputs, explanation) = (inspection.inputs(), inspection.explanation());
    let own = inputs.brain().inputs().iter().filter(|input| input.of().is_none());
    let nodes = inputs.brain().nodes().iter();
    Reasons {
        inputs: own
            .filter_map(|input| Some((input.name().to_owned(), inputs.column(input.name())?[0])))
            .collect(),
        values: nodes.filter_map(|node| Some((node.path().to_owned(), explanation.value(node)?))).collect(),
    }
}
