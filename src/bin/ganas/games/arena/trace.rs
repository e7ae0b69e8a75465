//! The arena's lines of a trace.

use bevy::prelude::*;
use ganas::scenario::{Trace, TracedBot};
use serde::Serialize;

use super::{
    ArenaRun,
    health::Health,
    journal::{ArenaLog, Event},
    player::ArenaPlayer,
};

#[derive(Serialize)]
struct Line {
    t: f64,
    player: Option<PlayerLine>,
    bots: Vec<HealthLine>,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct PlayerLine {
    x: f32,
    y: f32,
    size: f32,
}

#[derive(Serialize)]
struct HealthLine {
    #[serde(flatten)]
    bot: TracedBot,
    health: f32,
}

/// Runs between deciding and acting, so that a line's inputs are those that its nodes won on.
pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !Trace::is_due(world.resource()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<ArenaLog>().events);
    let Some(mut trace) = world.remove_resource::<Trace>() else { return };
    let arena = world.resource::<ArenaRun>();
    let player = world.get::<Transform>(arena.player).zip(world.get::<ArenaPlayer>(arena.player));
    let player =
        player.map(|(at, player)| PlayerLine { x: at.translation.x, y: at.translation.y, size: player.size });
    let mut bots = Vec::new();
    for bot in arena.bots.clone() {
        let Some(&Health(health)) = world.get(bot) else { continue };
        bots.push(HealthLine { bot: trace.bot(world, bot), health });
    }
    trace.write(&Line { t: now.as_millis() as f64 / 1000.0, player, bots, events });
    world.insert_resource(trace);
}
