//! Keeping count of what happens in a run.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;

use super::{
    Stage,
    player::{PLAYER, Player},
};

/// A switch back to the node that was left less than this ago is dithering.
const UNDONE_WITHIN: Duration = Duration::from_secs(1);
/// A player that is sensed within this distance calls for a reaction.
const NEAR_METRES: f32 = 5.0;
/// A bot is stuck if it has a destination, yet stays within this distance for this long.
const STUCK_METRES: f32 = 0.5;
const STUCK_AFTER: Duration = Duration::from_secs(5);

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Switch { bot: String, from: Option<String>, to: Option<String> },
    Shot,
    Hit { bot: String, damage: f32, health: f32 },
    Heal { bot: String },
    Death { bot: String },
    Respawn { bot: String },
    Resize { size: f32 },
    Caption { text: String },
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub hits: u32,
    pub damage: f32,
    pub medkits: u32,
    pub deaths: u32,
}

#[derive(Resource, Default)]
pub struct Journal {
    /// Since the trace's last line.
    pub events: Vec<Event>,
    /// By the bot's name.
    pub counts: BTreeMap<String, Counts>,
}

impl Journal {
    pub fn note(&mut self, event: Event) {
        match &event {
            Event::Hit { bot, damage, .. } => {
                let counts = self.counts.entry(bot.clone()).or_default();
                (counts.hits, counts.damage) = (counts.hits + 1, counts.damage + damage);
            }
            Event::Heal { bot } => self.counts.entry(bot.clone()).or_default().medkits += 1,
            Event::Death { bot } => self.counts.entry(bot.clone()).or_default().deaths += 1,
            _ => {}
        }
        self.events.push(event);
    }
}

/// How one bot has spent the run.
#[derive(Component, Default)]
pub struct Tally {
    pub time_in_nodes: BTreeMap<String, Duration>,
    pub switches: u32,
    pub undone_switches: u32,
    pub was_in_a_wall: bool,
    pub was_stuck: bool,
    /// For each time that it sensed a near player and then fled, how long that took.
    pub reactions: Vec<Duration>,
    /// Since when a near player has been sensed, and whether it has fled since.
    alarm: Option<(Duration, bool)>,
    node: Option<String>,
    /// The node before this one, and when it was left.
    left: Option<(Option<String>, Duration)>,
    /// Where it has lingered since when.
    anchor: (Vec3, Duration),
}

pub fn note_decisions(
    time: Res<Time>,
    stage: Res<Stage>,
    mut journal: ResMut<Journal>,
    mut bots: Query<(&Name, Option<&Bot>, &mut Tally)>,
) {
    let is_first_step = time.elapsed() == time.delta();
    for &entity in &stage.bots {
        let Ok((name, bot, mut tally)) = bots.get_mut(entity) else { continue };
        let node = bot.and_then(Bot::activity);
        if tally.node.as_deref() != node {
            let from = std::mem::replace(&mut tally.node, node.map(str::to_owned));
            journal.note(Event::Switch { bot: name.to_string(), from: from.clone(), to: tally.node.clone() });
            if !is_first_step {
                let before = tally.left.replace((from, time.elapsed()));
                let is_undone = before
                    .is_some_and(|(left, when)| left == tally.node && time.elapsed() - when <= UNDONE_WITHIN);
                tally.switches += 1;
                tally.undone_switches += u32::from(is_undone);
            }
        }
        let Some(node) = node else { continue };
        match tally.time_in_nodes.get_mut(node) {
            Some(total) => *total += time.delta(),
            None => _ = tally.time_in_nodes.insert(node.to_owned(), time.delta()),
        }
    }
}

pub fn note_reactions(
    time: Res<Time>,
    player: Single<&Transform, With<Player>>,
    mut bots: Query<(&Transform, &Memory, Has<RunAway>, &mut Tally)>,
) {
    for (transform, memory, is_fleeing, mut tally) in &mut bots {
        let sensed = (memory.awareness(PLAYER) >= 1.0).then_some((time.elapsed(), false));
        tally.alarm = tally
            .alarm
            .or(sensed)
            .filter(|_| transform.translation.distance(player.translation) < NEAR_METRES);
        if let Some((since, false)) = tally.alarm.filter(|_| is_fleeing) {
            tally.alarm = Some((since, true));
            tally.reactions.push(time.elapsed() - since);
        }
    }
}

pub fn note_movement(
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut bots: Query<(&Transform, &Mover, &mut Tally)>,
) {
    for (transform, mover, mut tally) in &mut bots {
        let here = transform.translation;
        tally.was_in_a_wall |= !terrain.grid().is_floor(Grid::cell_at(here.xy().into()));
        if mover.destination().is_none() || here.distance(tally.anchor.0) >= STUCK_METRES {
            tally.anchor = (here, time.elapsed());
        }
        tally.was_stuck |= time.elapsed() - tally.anchor.1 >= STUCK_AFTER;
    }
}
