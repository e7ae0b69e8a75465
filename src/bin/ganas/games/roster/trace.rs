//! A venue's lines of a trace.

use bevy::prelude::*;
use serde::Serialize;

use super::Roster;
use crate::trace::{BotLine, TRACE_INTERVAL, Trace};

#[derive(Serialize)]
pub struct Event {
    pub kind: &'static str,
    pub bot: String,
}

#[derive(Serialize)]
struct Line {
    t: f64,
    bots: Vec<BotLine>,
    events: Vec<Event>,
}

pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Roster>().events);
    let Some(mut trace) = world.remove_resource::<Trace>() else { return };
    let people = world.resource::<Roster>().people.clone();
    let bots = people.into_iter().filter_map(|person| trace.bot_line(world, person)).collect();
    trace.write(&Line { t: now.as_millis() as f64 / 1000.0, bots, events });
    world.insert_resource(trace);
}
