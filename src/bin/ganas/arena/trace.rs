//! The arena's lines of a trace.

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;

use super::{
    Stage,
    health::Health,
    journal::{Event, Journal},
    player::Player,
};
use crate::trace::{Reasons, TRACE_INTERVAL, Trace};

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

/// Runs between deciding and acting, so that a line's inputs are those that its nodes won on.
pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Journal>().events);
    let Some(mut trace) = world.remove_resource::<Trace>() else { return };
    let stage = world.resource::<Stage>();
    let player = world.get::<Transform>(stage.player).zip(world.get::<Player>(stage.player));
    let player =
        player.map(|(at, player)| PlayerLine { x: at.translation.x, y: at.translation.y, size: player.size });
    let bots = stage.bots.clone().into_iter().filter_map(|bot| bot_line(world, bot, &trace)).collect();
    trace.write(&Line { t: now.as_millis() as f64 / 1000.0, player, bots, events });
    world.insert_resource(trace);
}

fn bot_line(world: &mut World, bot: Entity, trace: &Trace) -> Option<BotLine> {
    let reasons = trace.reasons(world, bot);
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
