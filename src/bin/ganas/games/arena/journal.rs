//! Keeping count of what happens in a run.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;

use super::{
    ArenaRun,
    player::{ArenaPlayer, PLAYER},
};
use crate::games::grid_game::BotStats;

/// A player that is sensed within this distance calls for a reaction.
const NEAR_METRES: f32 = 5.0;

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
pub struct CombatStats {
    pub hits: u32,
    pub damage: f32,
    pub medkits: u32,
    pub deaths: u32,
}

#[derive(Resource, Default)]
pub struct ArenaLog {
    /// Since the trace's last line.
    pub events: Vec<Event>,
    /// By the bot's name.
    pub counts: BTreeMap<String, CombatStats>,
}

impl ArenaLog {
    pub fn note(&mut self, event: Event) {
        match &event {
            Event::Hit { bot, damage, .. } => {
                let counts = self.counts.entry(bot.clone()).or_default();
                counts.hits += 1;
                counts.damage += damage;
            }
            Event::Heal { bot } => self.counts.entry(bot.clone()).or_default().medkits += 1,
            Event::Death { bot } => self.counts.entry(bot.clone()).or_default().deaths += 1,
            _ => {}
        }
        self.events.push(event);
    }
}

pub fn note_decisions(
    time: Res<Time>,
    arena: Res<ArenaRun>,
    mut journal: ResMut<ArenaLog>,
    mut bots: Query<(&Name, Option<&Bot>, &mut BotStats)>,
) {
    for &entity in &arena.bots {
        let Ok((name, bot, mut tally)) = bots.get_mut(entity) else { continue };
        let node = bot.and_then(Bot::activity);
        if let Some(from) = tally.note_node(node, &time) {
            journal.note(Event::Switch { bot: name.to_string(), from, to: node.map(str::to_owned) });
        }
    }
}

/// For each time that a bot sensed a near player and then fled, how long that took.
#[derive(Component, Clone, Default)]
pub struct ReactionTimes {
    pub times: Vec<Duration>,
    /// Since when a near player has been sensed, and whether it has fled since.
    alarm: Option<(Duration, bool)>,
}

pub fn note_reactions(
    time: Res<Time>,
    player: Single<&Transform, With<ArenaPlayer>>,
    mut bots: Query<(&Transform, &Memory, Has<RunAway>, &mut ReactionTimes)>,
) {
    for (transform, memory, is_fleeing, mut reactions) in &mut bots {
        let sensed = (memory.awareness(PLAYER) >= 1.0).then_some((time.elapsed(), false));
        reactions.alarm = reactions
            .alarm
            .or(sensed)
            .filter(|_| transform.translation.distance(player.translation) < NEAR_METRES);
        if let Some((since, false)) = reactions.alarm.filter(|_| is_fleeing) {
            reactions.alarm = Some((since, true));
            reactions.times.push(time.elapsed() - since);
        }
    }
}
