//! The lines of a trace of the lab or the campus.

use bevy::prelude::*;
use ganas::scenario::{Trace, TracedBot};
use serde::Serialize;

use super::Roster;

#[derive(Serialize)]
pub struct Event {
    pub kind: &'static str,
    pub bot: String,
}

#[derive(Serialize)]
struct Line {
    t: f64,
    bots: Vec<TracedBot>,
    events: Vec<Event>,
}

pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !Trace::is_due(world.resource()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Roster>().events);
    let Some(mut trace) = world.remove_resource::<Trace>() else { return };
    let people = world.resource::<Roster>().people.clone();
    let bots = people.into_iter().map(|person| trace.bot(world, person)).collect();
    trace.write(&Line { t: now.as_millis() as f64 / 1000.0, bots, events });
    world.insert_resource(trace);
}
